"""Units, coordinates, paths, output files and typed TOML parsing."""
