"""The render passes and their offscreen buffers."""
