"""The HUD and the widget toolkit for the screens."""
