"""The autopilot and the assists."""
