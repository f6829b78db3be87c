"""Terrain, water, sky, vegetation and buildings."""
