"""Builds floats and skis from an aircraft file, and fits them to its model."""
