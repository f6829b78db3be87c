"""Gravelbar, a bush-plane game."""

__version__ = "0.1.0"
