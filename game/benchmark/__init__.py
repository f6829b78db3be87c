"""Timing the game, for `gravelbar bench`."""
