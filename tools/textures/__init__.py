"""Generates the ground and rock textures in game/render/textures."""
