"""Bullet bodies, joints and contacts."""
