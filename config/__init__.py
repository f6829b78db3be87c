"""Shipped keys, aircraft and cards; installed as game.config."""
