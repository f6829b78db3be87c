"""The player's files on disk."""
