"""The rows that choose a flight's weather, season, hour and wind."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from game.common.coordinates import compute_bearing_deg
from game.gameplay.weather_choice import WeatherChoice, WeatherName
from game.ui.fields import Selector, Slider
from game.ui.unit_formatting import UnitFormatter, format_hour
from game.ui.weather_text import WEATHER_LABELS, format_wind
from game.ui.widget import Widget
from game.world.season import Season
from game.world.strip import Strip
from game.world.sun import HOUR_RANGE
from game.world.wind import Wind

MAX_WIND_MPS = 12.0
_WEATHER_HELP: dict[WeatherName, str] = {
    "clear": "Calm air, and nothing in the way.",
    "fair": "Cumulus to fly between, with lift beneath it.",
    "overcast": "Cloud sits on the ridges. Follow the valleys, or go over the top.",
    "valley_fog": "Fog fills the valleys at night, and the morning sun clears it.",
    "rain": "Low cloud and wet strips. Fly round the showers.",
    "snow": "Snow showers hide everything, and the cloud ices the wings.",
    "storm": "Towering cells, downpours and violent gusts.",
    "changing": "Fair now, but a front is coming. The chart has the forecast.",
}
_SEASONS: dict[Season, str] = {"summer": "Summer", "autumn": "Autumn", "winter": "Winter"}
_COMPASS_POINTS = "North, North-east, East, South-east, South, South-west, West, North-west"
_WIND_FROM: dict[float | None, str] = {None: "Ahead"} | {
    45.0 * index: name for index, name in enumerate(_COMPASS_POINTS.split(", "))
}
_GUSTS = {0.0: "Steady", 0.35: "Gusty", 0.6: "Rough"}  # gust speed / wind speed


def build_weather_rows(
    choice: WeatherChoice,
    wind: Wind,
    strip: Strip,
    units: UnitFormatter,
    on_change: Callable[[WeatherChoice], object],
) -> list[Widget]:
    """`wind` is the one that results from `choice`."""

    def set_field(name: str, value: Any) -> None:
        on_change(choice._replace(**{name: value}))

    def set_weather(name: WeatherName) -> None:
        # Each weather brings its own wind. A new seed gives other clouds on returning to it.
        on_change(
            choice._replace(name=name, wind_mps=None, gust_fraction=None, seed=choice.seed + 1)
        )

    is_windy = wind.speed_mps > 0
    gust_fraction = wind.gust_mps / (wind.speed_mps or 1.0)
    east_mps, north_mps, _ = wind.sample_strip_velocity(strip, 0.0)
    strip_wind = format_wind(
        compute_bearing_deg(-east_mps, -north_mps), math.hypot(east_mps, north_mps), units
    )
    wind_help = f"The terrain makes it {strip_wind} at {strip.name}." if is_windy else ""
    return [
        Selector(
            "Weather",
            {name: WEATHER_LABELS[name] for name in _WEATHER_HELP},
            choice.name,
            set_weather,
            help_text=_WEATHER_HELP[choice.name],
        ),
        Selector("Season", _SEASONS, choice.season, partial(set_field, "season")),
        Slider(
            "Time", choice.get_hour(), *HOUR_RANGE, 0.5, partial(set_field, "hour"), format_hour
        ),
        Slider(
            "Wind",
            wind.speed_mps,
            0.0,
            MAX_WIND_MPS,
            1.0,
            partial(set_field, "wind_mps"),
            lambda speed_mps: units.speed.format_quantity(speed_mps) if speed_mps else "Calm",
            help_text=wind_help,
        ),
        Selector(
            "Wind from",
            _WIND_FROM,
            choice.wind_from_deg,
            partial(set_field, "wind_from_deg"),
            help_text=wind_help,
            enabled=is_windy,
        ),
        Selector(
            "Air",
            _GUSTS,
            min(_GUSTS, key=lambda fraction: abs(fraction - gust_fraction)),
            partial(set_field, "gust_fraction"),
            enabled=is_windy,
        ),
    ]
