"""Terrain, strips, vegetation, atmosphere and wind."""
