"""The tick, Snapshots, events and flight cards."""
