"""The seasons. Each changes the light, the ground cover and the temperature of the same land."""

from typing import Literal

Season = Literal["summer", "autumn", "winter"]
DEFAULT_SEASON: Season = "autumn"
