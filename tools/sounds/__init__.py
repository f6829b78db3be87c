"""Synthesize the files in sounds/."""
