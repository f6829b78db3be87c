"""Dust, spray, smoke and debris: one particle pool and its emitters."""
