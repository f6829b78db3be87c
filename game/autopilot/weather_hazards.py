"""Find where a route meets cloud, fog or a heavy shower, at the time that it is flown."""

import math
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from game.autopilot.flight_envelope import FlightEnvelope
from game.autopilot.manoeuvres import CRUISE_BANK_DEG, DECELERATION_MPS2, STABILISED_M
from game.autopilot.route import CLEARANCE_M
from game.common.coordinates import Vector, convert_heading_to_vector
from game.common.units import GRAVITY_MPS2
from game.world.grid import Mask
from game.world.terrain import FloatArray
from game.world.weather.weather import Weather
from game.world.weather.weather_map import WeatherColumns
from game.world.wind import Wind

TIME_STEP_S = 15.0
EARLY_RATIO, LATE_RATIO = 0.88, 1.2  # bounds of the flight time, as multiples of its estimate
MIN_GROUND_SPEED_MPS = 10.0
FOG_MARGIN_M = 5.0  # small, so that a strip just above the fog is open
DETOUR_RATIO = 1.25  # the assumed length of a route to a grid cell / the direct distance
BLOCKED_COST, MARGINAL_COST = 2000.0, 8.0  # multiples of the cost of a step over low ground

type HazardKind = Literal["cloud", "fog", "a heavy shower"]


class Margins(NamedTuple):
    vertical_m: float
    thickness_m: float  # a column counts as cloud down to this negative thickness
    max_precipitation: float
    shower_horizon_s: float  # a later shower is ignored: it moves, and is avoided in flight


PLANNING_MARGINS = Margins(40.0, 80.0, 0.5, 240.0)
# These are smaller, so that a route is not abandoned for a small change in its timing.
FLIGHT_MARGINS = Margins(20.0, 30.0, 0.58, 150.0)


class Hazard(NamedTuple):
    kind: HazardKind
    position: Vector

    @property
    def is_shower(self) -> bool:
        return self.kind == "a heavy shower"


def estimate_times_s(points: FloatArray, envelope: FlightEnvelope, wind: Wind) -> FloatArray:
    """Return the time at which `follow_path` reaches each of `points`, counted from the first."""
    east_m, north_m, _ = np.diff(points, axis=0).T
    steps_m = np.hypot(east_m, north_m) + 1e-6
    headings_rad = np.unwrap(np.arctan2(east_m, north_m))
    curvatures_per_m = np.abs(np.diff(headings_rad, append=headings_rad[-1])) / steps_m
    lateral_mps2 = GRAVITY_MPS2 * math.tan(math.radians(CRUISE_BANK_DEG))
    squared_speeds = lateral_mps2 / (curvatures_per_m + 1e-9)
    squared_speeds = squared_speeds.clip(envelope.climb_speed_mps**2, envelope.cruise_speed_mps**2)
    remaining_m = np.cumsum(steps_m[::-1])[::-1]
    arrival_limits = 2 * DECELERATION_MPS2 * (remaining_m - STABILISED_M).clip(0.0)
    arrival_limits += envelope.get_approach_speed_mps(points[-1, 2]) ** 2
    wind_east, wind_north = convert_heading_to_vector(wind.from_deg)
    headwinds_mps = wind.speed_mps * (wind_east * east_m + wind_north * north_m) / steps_m
    airspeeds_mps = np.sqrt(np.minimum(squared_speeds, arrival_limits))
    durations_s = steps_m / (airspeeds_mps - headwinds_mps).clip(MIN_GROUND_SPEED_MPS)
    return np.concatenate([[0.0], np.cumsum(durations_s)])


def iter_hazards(
    weather: Weather,
    points: FloatArray,
    times_s: FloatArray,
    start_t: float,
    margins: Margins,
    max_delay_s: float = 0.0,
) -> Iterator[Hazard | None]:
    """Yield the first hazard, or None, of each time step. A caller can spread them over frames.

    `points` are reached `times_s` after a start between `start_t` and `max_delay_s` later.
    """
    earliest_s, latest_s = EARLY_RATIO * times_s, LATE_RATIO * times_s + max_delay_s
    for elapsed_s in np.arange(0.0, latest_s[-1] + TIME_STEP_S / 2, TIME_STEP_S).tolist():
        is_due = earliest_s <= elapsed_s + TIME_STEP_S
        is_due &= latest_s >= elapsed_s - TIME_STEP_S
        if elapsed_s > margins.shower_horizon_s + max_delay_s:
            margins = margins._replace(max_precipitation=1.0)
        if is_due.any():
            yield _find_hazard(weather, points[is_due], start_t + elapsed_s, margins)


def _find_hazard(weather: Weather, points: FloatArray, t: float, margins: Margins) -> Hazard | None:
    east_m, north_m, alts_m = points.T
    base_m, top_m, fog_top_m, precipitation = weather.sample_columns(east_m, north_m, t)
    is_below_top = alts_m < np.maximum(base_m, top_m) + margins.vertical_m
    is_cloud = (top_m - base_m > -margins.thickness_m) & (alts_m > base_m - margins.vertical_m)
    masks: dict[HazardKind, Mask] = {
        "fog": alts_m < fog_top_m + FOG_MARGIN_M,
        "cloud": is_cloud & is_below_top,
        "a heavy shower": (precipitation > margins.max_precipitation) & is_below_top,
    }
    for kind, mask in masks.items():
        if mask.any():
            return Hazard(kind, tuple(points[mask.argmax()].tolist()))
    return None


class WeatherAvoidance(NamedTuple):
    """Implements `RouteAvoidance` for a flight that leaves `start` at `start_t`."""

    weather: Weather
    start: Vector
    start_t: float
    speed_mps: float
    headroom_m: float  # a cell has an extra cost unless the cloud leaves this much spare height
    shower_margin_cells: int

    def compute_costs(
        self, east_m: FloatArray, north_m: FloatArray, elevations_m: FloatArray
    ) -> FloatArray:
        base_m, top_m, _, precipitation = self._sample_on_arrival(east_m, north_m)
        margins = PLANNING_MARGINS
        spare_m = base_m - margins.vertical_m - CLEARANCE_M - elevations_m
        is_cloud = top_m - base_m > -margins.thickness_m
        is_cloud &= np.maximum(base_m, top_m) + margins.vertical_m > elevations_m + CLEARANCE_M
        # A shower is widened, because the time of arrival is uncertain and the shower drifts.
        window = 2 * self.shower_margin_cells + 1
        padded = np.pad(precipitation, self.shower_margin_cells, mode="edge")
        nearby = np.lib.stride_tricks.sliding_window_view(padded, (window, window)).max(axis=(2, 3))
        # Each severity is 1 at its limit.
        severity = np.maximum(
            is_cloud * (1 - spare_m / self.headroom_m),
            nearby.clip(0, margins.max_precipitation) / margins.max_precipitation,
        )
        is_blocked = (severity > 1) | (precipitation > margins.max_precipitation)
        costs: FloatArray = MARGINAL_COST * severity.clip(0, 1) + BLOCKED_COST * is_blocked
        return costs

    def compute_floors_m(self, track: FloatArray) -> FloatArray:
        return self._sample_on_arrival(*track.T).fog_top_m + PLANNING_MARGINS.vertical_m

    def _sample_on_arrival(self, east_m: FloatArray, north_m: FloatArray) -> WeatherColumns:
        distances_m = np.hypot(east_m - self.start[0], north_m - self.start[1])
        times = self.start_t + DETOUR_RATIO * distances_m / self.speed_mps
        return self.weather.sample_columns(east_m, north_m, times)
