"""The school: its list of lessons, and their flights."""
