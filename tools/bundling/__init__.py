"""Build bundles: archives of the game that include a Python interpreter."""
