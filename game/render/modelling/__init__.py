"""Mesh primitives, materials and colours, for the shipped models and for fitted gear."""
