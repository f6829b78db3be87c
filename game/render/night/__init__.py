"""What is drawn only at night: the night sky, and lamps on the ground and on the aircraft."""
