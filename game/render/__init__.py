"""Renders simulation snapshots as a 3D scene."""
