"""Missions, their objectives and scoring, and the session that runs them."""
