"""Input bindings: input names, and the parsing, merging and editing of keys.toml files."""
