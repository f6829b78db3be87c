"""The meshes, textures and paths of villages and camps."""
