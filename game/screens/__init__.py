"""The screens. They present the game; its rules are in `game.gameplay`."""
