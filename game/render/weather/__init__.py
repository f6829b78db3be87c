"""Draws the weather: its textures and light, and the clouds of the levels that do not ray-march."""
