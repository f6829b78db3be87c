"""Challenges: deterministic for a region, each scored by one metric and awarded a medal."""
