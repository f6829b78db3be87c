"""The sources of regions."""
