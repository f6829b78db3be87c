"""Convert keyboard, mouse and controller input to `Controls` and menu actions."""
