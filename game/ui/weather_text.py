"""The wording of a forecast."""

import math
from collections.abc import Mapping

from game.common.coordinates import Vector
from game.ui.unit_formatting import UnitFormatter, format_hour, format_temperature
from game.world.environment import Environment
from game.world.sun import compute_sun_elevation_deg, get_sunrise_hour, get_sunset_hour
from game.world.weather.forecast import (
    STEP_S,
    CrossingForecast,
    CrossingStatus,
    Estimate,
    Forecast,
    LocalForecast,
)

WEATHER_LABELS: Mapping[str, str] = {
    "clear": "Clear",
    "fair": "Fair",
    "overcast": "Overcast",
    "valley_fog": "Valley fog",
    "rain": "Rain",
    "snow": "Snow",
    "storm": "Storm",
    "changing": "Changing",
}
COMPASS_POINTS = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")
_COVER_LABELS = ((0.15, "Few clouds"), (0.5, "Scattered"), (0.95, "Broken"), (math.inf, "Solid"))
_STATUS_CHANGES: dict[CrossingStatus, str] = {
    "open": "opens",
    "marginal": "marginal",
    "closed": "closes",
}
_GOOD_VISIBILITY_M = 10_000.0
_CALM_MPS = 0.3


def format_height(height_m: float, units: UnitFormatter) -> str:
    """Round to 50 ft or 20 m, which is as exact as a forecast is."""
    return _round_heights(units).height.format_quantity(height_m)


def format_wind(from_deg: float, speed_mps: float, units: UnitFormatter) -> str:
    return f"{units.speed.format_quantity(speed_mps)} from {round(from_deg / 10) * 10 % 360:03}°"


def describe_conditions(local: LocalForecast, units: UnitFormatter) -> list[tuple[str, str]]:
    """Return (label, value) rows."""
    cloud = "None"
    if local.cover:
        amount = next(label for limit, label in _COVER_LABELS if local.cover < limit)
        height = _round_heights(units).height
        tolerance_m = max(local.base_m.tolerance, height.step / height.per_si)
        base = height.format_number(local.base_m.value)
        cloud = f"{amount}, base {base} ± {height.format_quantity(tolerance_m)}"
    sky = WEATHER_LABELS[local.preset]
    if local.is_foggy:
        sky = "Fog on the ground"
    elif local.visibility_m < _GOOD_VISIBILITY_M:
        sky += f", visibility {units.format_distance(local.visibility_m)}"
    elif local.preset == "valley_fog":
        sky += ", none here"
    freezing = "freezing at all heights"
    if local.freezing_level_m:
        freezing = f"freezing above {format_height(local.freezing_level_m, units)}"
    temperature = format_temperature(local.temperature_c)
    return [
        ("Sky", sky),
        ("Cloud", cloud),
        ("Wind", _describe_wind(local, units)),
        ("Air", f"{temperature}, {freezing}"),
    ]


def describe_outlook(
    forecast: Forecast, environment: Environment, ground: Vector, t: float
) -> list[tuple[str, str]]:
    """Return (label, value) rows for the changes that are coming at `ground`."""
    rows, hour, season = [], environment.get_hour(t), environment.season
    front = forecast.weather.config.front
    if front and (arrival := forecast.predict_front_arrival_s(ground[0], ground[1])):
        direction = COMPASS_POINTS[round(front.from_deg / 45) % 8]
        name = WEATHER_LABELS[front.preset]
        rows.append(("Front", f"{name} from the {direction} in {_format_interval(arrival)}"))
    if clearance := forecast.predict_fog_clearance_s(ground):
        rows.append(("Fog", f"Clears in {_format_interval(clearance)}"))
    if compute_sun_elevation_deg(hour, season) > 0:
        return [*rows, ("Sun", f"Sets at {format_hour(get_sunset_hour(season))}")]
    return [*rows, ("Sun", f"Rises at {format_hour(get_sunrise_hour(season))}")]


def describe_crossing(crossing: CrossingForecast, step_index: int, units: UnitFormatter) -> str:
    """Describe the state at `step_index`, and the next time that it closes or opens."""
    clearance_m, status = crossing.clearances_m[step_index], crossing.statuses[step_index]
    if status == "closed":
        text = "Closed"
    elif math.isinf(clearance_m):
        text = "Open, no cloud above" if status == "open" else "Only from above the cloud"
    elif clearance_m < 20:
        text = "Among clouds"
    else:
        text = f"{status.capitalize()}, {format_height(clearance_m, units)} below cloud"
    for index, later in enumerate(crossing.statuses[step_index:], step_index):
        if (later == "closed") != (status == "closed"):
            return f"{text}; {_STATUS_CHANGES[later]} in {index * STEP_S / 60:.0f} min"
    return text


def _round_heights(units: UnitFormatter) -> UnitFormatter:
    return units._replace(height=units.height._replace(step=20 if units.height.per_si == 1 else 50))


def _describe_wind(local: LocalForecast, units: UnitFormatter) -> str:
    if local.wind_mps < _CALM_MPS:
        return "Calm"
    text = f"At sea, {format_wind(local.wind_from_deg, local.wind_mps, units)}"
    if local.gust_mps < _CALM_MPS:
        return text
    return f"{text}, gusting {units.speed.format_number(local.wind_mps + local.gust_mps)}"


def _format_interval(lead_s: Estimate) -> str:
    earliest_min = math.floor((lead_s.value - lead_s.tolerance) / 60)
    latest_min = math.ceil((lead_s.value + lead_s.tolerance) / 60)
    if latest_min > 120:
        return f"{earliest_min // 30 / 2:g} to {math.ceil(latest_min / 30) / 2:g} h"
    return f"{earliest_min} to {latest_min} min"
