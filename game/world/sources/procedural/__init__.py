"""Generate a region from a seed. `generate.generate_region` runs the stages in order."""
