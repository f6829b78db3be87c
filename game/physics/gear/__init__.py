"""Landing gear: one class for each kind of contact."""
