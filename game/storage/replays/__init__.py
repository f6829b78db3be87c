"""Replays and ghosts on disk. The formats are described in docs/files.md."""
