"""Development scripts: launcher support, bundling, and generators of models, sounds and images."""
