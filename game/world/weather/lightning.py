"""Lightning strikes: a pure function of the weather and the time."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from game.world.weather.weather import Weather

# Each interval has at most one strike, near its start. Flashes are therefore at least 4.5 s apart,
# and each is a single pulse, for the sake of photosensitive players.
STRIKE_INTERVAL_S, MAX_DELAY_S = 6.0, 1.5
RISE_S, DECAY_S, FLASH_DURATION_S = 0.04, 0.13, 0.6
CANDIDATE_COUNT, CANDIDATE_RANGE_M = 24, 19_000.0  # positions in a square around the origin
MIN_THICKNESS_M, MIN_PRECIPITATION = 2500.0, 0.3
GROUND_STRIKE_FRACTION = 0.6


class Strike(NamedTuple):
    t: float
    east_m: float
    north_m: float
    base_m: float  # of the cloud
    top_m: float
    reaches_ground: bool  # otherwise it stays within the cloud
    seed: int  # for the shape of the bolt and the sound of the thunder

    def compute_brightness(self, t: float) -> float:
        """Return 0..1. It is 0 before the strike, and from `FLASH_DURATION_S` after it."""
        age_s = t - self.t
        if not 0 < age_s < FLASH_DURATION_S:
            return 0.0
        decay = math.exp(-max(age_s - RISE_S, 0.0) / DECAY_S)
        return min(age_s / RISE_S, decay, (FLASH_DURATION_S - age_s) / DECAY_S)


def has_lightning(weather: Weather) -> bool:
    """Return whether a strike can occur at any time."""
    return any(
        air.precipitation and air.depth_m + air.tower_m >= MIN_THICKNESS_M
        for air in (weather.front.ahead, weather.front.behind)
    )


class LightningSchedule:
    """It caches recent strikes, so it is cheap to query in every frame."""

    def __init__(self, weather: Weather) -> None:
        self._weather, self._has_lightning = weather, has_lightning(weather)
        self._get_strike = lru_cache(maxsize=32)(self._compute_strike)

    def list_strikes(self, start_t: float, end_t: float) -> list[Strike]:
        """Return the strikes with `start_t` < t <= `end_t`, in order."""
        if not self._has_lightning:
            return []
        first, last = (math.floor(t / STRIKE_INTERVAL_S) for t in (start_t, end_t))
        # Interval 0 has none, so that no flight starts with a flash.
        strikes = (self._get_strike(index) for index in range(max(first, 1), last + 1))
        return [strike for strike in strikes if strike and start_t < strike.t <= end_t]

    def _compute_strike(self, interval_index: int) -> Strike | None:
        rng = np.random.default_rng((self._weather.config.seed, interval_index))
        t = interval_index * STRIKE_INTERVAL_S + rng.uniform(0.0, MAX_DELAY_S)
        east_m, north_m = rng.uniform(-CANDIDATE_RANGE_M, CANDIDATE_RANGE_M, (2, CANDIDATE_COUNT))
        base_m, top_m, _, precipitation = self._weather.sample_columns(east_m, north_m, t)
        is_active = (top_m - base_m >= MIN_THICKNESS_M) & (precipitation >= MIN_PRECIPITATION)
        if not is_active.any():
            return None
        index = int(is_active.argmax())
        return Strike(
            t,
            float(east_m[index]),
            float(north_m[index]),
            float(base_m[index]),
            float(top_m[index]),
            rng.random() < GROUND_STRIKE_FRACTION,
            int(rng.integers(2**31)),
        )
