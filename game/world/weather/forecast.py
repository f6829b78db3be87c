"""The forecast: the true weather, with a seeded error that grows with the lead time.

Each quantity has one normally distributed error for the whole flight, scaled by the lead time. A
forecast therefore converges on the truth, and asking twice gives no extra information.
"""

import math
import random
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from game.common.coordinates import Vector
from game.world.terrain import FloatArray
from game.world.weather.config import WeatherPreset
from game.world.weather.weather import LAPSE_RATE_C_PER_M, Weather, compute_visibility_m
from game.world.weather.weather_map import MAP_CELL_M, WeatherMap, locate_keyframe

MAX_LEAD_S, STEP_S = 2400.0, 60.0
LEAD_TIMES_S = np.arange(0.0, MAX_LEAD_S + 1, STEP_S)
INTERVAL_SIGMAS = 1.645  # A stated tolerance contains 90% of the outcomes.
TIMING_SIGMA = 0.1  # as a fraction of the lead time
BASE_SIGMA_M, BASE_SIGMA_MPS = 10.0, 0.02  # at a lead of 0, and its growth with the lead
POSITION_SIGMA_MPS = 0.4
WIND_SIGMA, WIND_SIGMA_DEG = 0.2, 15.0  # at MAX_LEAD_S; the first is a fraction of the speed
OPEN_CLEARANCE_M, CLOSED_CLEARANCE_M = 150.0, 40.0
CEILING_COVER = 0.5  # Sparser cloud leaves gaps to fly through.
FOG_HORIZON_S, FOG_STEP_S = 6 * 3600.0, 300.0

type CrossingStatus = Literal["open", "marginal", "closed"]


class Estimate(NamedTuple):
    value: float
    tolerance: float


class LocalForecast(NamedTuple):
    preset: WeatherPreset
    cover: float
    base_m: Estimate
    is_foggy: bool
    visibility_m: float
    wind_from_deg: float
    wind_mps: float
    gust_mps: float
    temperature_c: float
    freezing_level_m: float  # 0 if it freezes at sea level


class CrossingForecast(NamedTuple):
    """Each sequence has one element for each of `LEAD_TIMES_S`."""

    clearances_m: Sequence[float]  # from the ground to the cloud; inf with no cloud above
    statuses: Sequence[CrossingStatus]


class Forecast:
    def __init__(self, weather: Weather, issue_t: float) -> None:
        self.weather, self._issue_t = weather, issue_t
        rng = random.Random(f"forecast {weather.config.seed}")
        self._timing_error, self._base_error, self._speed_error, self._direction_error = (
            rng.gauss() for _ in range(4)
        )
        self._position_error = rng.gauss(), rng.gauss()
        # True lead time / forecast lead time.
        self._time_scale = max(1 + TIMING_SIGMA * self._timing_error, 0.5)

    def predict_local(self, ground: Vector, lead_s: float) -> LocalForecast:
        """Return the conditions on the ground at `ground`, `lead_s` from now."""
        weather, (east_m, north_m, elevation_m) = self.weather, ground
        t = self._issue_t + lead_s * self._time_scale
        air = weather.sample_air_mass(east_m, north_m, t)
        column = weather.sample_column(east_m, north_m, t)
        front = weather.config.front
        is_behind = weather.front.compute_weight(east_m, north_m, t) > 0.5
        sigma_m, lead_fraction = BASE_SIGMA_M + BASE_SIGMA_MPS * lead_s, lead_s / MAX_LEAD_S
        scale = air.wind_scale * max(1 + WIND_SIGMA * self._speed_error * lead_fraction, 0.0)
        veer_deg = WIND_SIGMA_DEG * self._direction_error * lead_fraction
        return LocalForecast(
            front.preset if front and is_behind else weather.config.preset,
            air.cover,
            Estimate(
                column.base_m + sigma_m * self._base_error,
                self._compute_base_tolerance_m(east_m, north_m, lead_s, sigma_m),
            ),
            column.fog_top_m > elevation_m,
            compute_visibility_m(air, 0.0, is_snow=False),
            (weather.wind.from_deg + veer_deg) % 360,
            weather.wind.speed_mps * scale,
            weather.wind.gust_mps * scale,
            air.temperature_c - LAPSE_RATE_C_PER_M * elevation_m,
            max(air.temperature_c / LAPSE_RATE_C_PER_M, 0.0),
        )

    def predict_crossing(self, ground: Vector) -> CrossingForecast:
        """Return whether there is room between the cloud and the ground at `ground`."""
        east_m, north_m, elevation_m = ground
        times = self._issue_t + LEAD_TIMES_S * self._time_scale
        columns = self.weather.sample_columns(np.array(east_m), np.array(north_m), times)
        errors_m = (BASE_SIGMA_M + BASE_SIGMA_MPS * LEAD_TIMES_S) * self._base_error
        clearances_m, statuses = [], list[CrossingStatus]()
        for t, error_m, base_m, top_m, fog_top_m in zip(times, errors_m, *columns[:3], strict=True):
            cover = self.weather.sample_air_mass(east_m, north_m, t).cover
            is_cloud_below = cover >= CEILING_COVER and base_m < top_m < elevation_m
            clearance_m = float(base_m + error_m - elevation_m)
            if fog_top_m > elevation_m:
                clearance_m, cover = 0.0, 1.0
            elif is_cloud_below or not (cover or top_m > base_m):
                clearance_m = math.inf
            has_gaps = 0 < cover < CEILING_COVER
            clearances_m.append(clearance_m)
            if clearance_m >= OPEN_CLEARANCE_M and not is_cloud_below:
                statuses.append("open")
            else:
                is_passable = has_gaps or clearance_m >= CLOSED_CLEARANCE_M
                statuses.append("marginal" if is_passable else "closed")
        return CrossingForecast(clearances_m, statuses)

    def predict_front_arrival_s(self, east_m: float, north_m: float) -> Estimate | None:
        """Return the lead time of the front's centre line, or None if no front is coming."""
        front = self.weather.config.front
        lead_s = front.compute_arrival_s(east_m, north_m) - self._issue_t if front else 0.0
        return self._estimate_lead_s(lead_s) if lead_s > 0 else None

    def predict_fog_clearance_s(self, ground: Vector) -> Estimate | None:
        """Return the lead time at which fog at `ground` clears, if within `FOG_HORIZON_S`."""
        leads_s = np.arange(0.0, FOG_HORIZON_S, FOG_STEP_S)
        east_m, north_m = np.array(ground[0]), np.array(ground[1])
        columns = self.weather.sample_columns(east_m, north_m, self._issue_t + leads_s)
        index = int(np.argmax(columns.fog_top_m <= ground[2]))
        return self._estimate_lead_s(float(leads_s[index])) if index else None

    def predict_map(self, lead_s: float) -> WeatherMap:
        index, blend = locate_keyframe(self._issue_t + lead_s * self._time_scale)
        true_map = self.weather.build_map(index + round(blend))
        shift = [round(e * POSITION_SIGMA_MPS * lead_s / MAP_CELL_M) for e in self._position_error]
        error_m = (BASE_SIGMA_M + BASE_SIGMA_MPS * lead_s) * self._base_error
        return true_map._replace(
            base_m=true_map.base_m + error_m,
            top_m=true_map.top_m + error_m,
            precipitation=np.roll(true_map.precipitation, shift, (0, 1)),
        )

    def _estimate_lead_s(self, true_lead_s: float) -> Estimate:
        lead_s = true_lead_s / self._time_scale
        return Estimate(lead_s, INTERVAL_SIGMAS * TIMING_SIGMA * lead_s)

    def _compute_base_tolerance_m(
        self, east_m: float, north_m: float, lead_s: float, sigma_m: float
    ) -> float:
        """Add the change in the base that a timing error would cause."""
        scales = self._time_scale + TIMING_SIGMA * np.linspace(-1.5, 1.5, 7)
        times: FloatArray = self._issue_t + lead_s * scales
        bases_m = self.weather.sample_columns(np.array(east_m), np.array(north_m), times).base_m
        deviations_m = bases_m - bases_m[len(bases_m) // 2]
        return INTERVAL_SIGMAS * math.sqrt(sigma_m**2 + float(np.mean(deviations_m**2)))
