"""OGG sounds made by tools/; installed as game.sounds."""
