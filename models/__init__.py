"""glTF models made by tools/; installed as game.models."""
