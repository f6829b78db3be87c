"""Enumerations and constants shared by the command line, the settings and the cards."""

from typing import Literal

FlightModelName = Literal["arcade", "realistic"]
Quality = Literal["low", "medium", "high"]

DEFAULT_AIRCRAFT = "pipit"
MAX_SEED = 2**31 - 1
GearKind = Literal["wheels", "floats", "skis", "amphibious", "wheel_skis"]
