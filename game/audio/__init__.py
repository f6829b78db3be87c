"""Convert snapshots and simulation events to sound."""
