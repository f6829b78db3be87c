"""Wind waves, as a sum of sinusoids that physics and the water's shader both evaluate.

Every sinusoid belongs to one fixed set, with a wavelength, direction and phase that never change.
The sea state only sets their amplitudes, so the surface is continuous in position and time.
"""

import math
import random
from functools import cache
from typing import NamedTuple

from game.common.coordinates import convert_heading_to_vector
from game.common.math_utils import map_to_unit
from game.common.units import GRAVITY_MPS2

MAX_FETCH_M = 5000.0
MAX_WAVE_COUNT = 6  # two wavelength bands of three directions
MIN_WAVELENGTH_M, BAND_RATIO = 1.8, 1.5
WAVELENGTH_JITTER = 0.16  # keeps the sum from repeating visibly
DIRECTION_COUNT = 9
WAVE_WIND_RANGE_MPS = (1.0, 3.0)  # for no waves, and for the fetch law's full height


class Wave(NamedTuple):
    """The height is amplitude × sin(k_east × east + k_north × north − omega × t + phase)."""

    amplitude_m: float
    k_east: float  # radians per metre
    k_north: float
    omega: float  # radians per second
    phase: float


class SeaState(NamedTuple):
    """The waves in deep water, at one position and time."""

    wind_east_mps: float = 0.0  # steady, at the reference height
    wind_north_mps: float = 0.0
    fetch_m: float = 0.0  # the length of open water upwind

    @property
    def wind_mps(self) -> float:
        return math.hypot(self.wind_east_mps, self.wind_north_mps)

    @property
    def wave_height_m(self) -> float:
        """The significant height: JONSWAP's fetch law, limited to a fully developed sea."""
        wind_mps = self.wind_mps
        height_m = 0.0016 * wind_mps * math.sqrt(self._effective_fetch_m / GRAVITY_MPS2)
        return height_m * map_to_unit(wind_mps, *WAVE_WIND_RANGE_MPS)

    @property
    def wavelength_m(self) -> float:
        """At the spectrum's peak, from JONSWAP's period and the deep-water dispersion relation."""
        period_s = 0.286 * math.cbrt(self.wind_mps * self._effective_fetch_m / GRAVITY_MPS2**2)
        return max(GRAVITY_MPS2 * period_s**2 / math.tau, MIN_WAVELENGTH_M)

    @property
    def _effective_fetch_m(self) -> float:
        return max(min(self.fetch_m, 23_000 * self.wind_mps**2 / GRAVITY_MPS2), 0.0)

    def list_waves(self, scale: float = 1.0) -> tuple[Wave, ...]:
        """Return at most MAX_WAVE_COUNT waves, of significant height `scale` × `wave_height_m`."""
        amplitude_m = scale * self.wave_height_m / math.sqrt(8)
        if not amplitude_m:
            return ()
        band, fraction = divmod(math.log(self.wavelength_m / MIN_WAVELENGTH_M, BAND_RATIO), 1.0)
        turns = math.atan2(self.wind_east_mps, self.wind_north_mps) / math.tau
        waves = []
        for band_index, band_gain in (
            (int(band), math.cos(fraction * math.pi / 2)),
            (int(band) + 1, math.sin(fraction * math.pi / 2)),
        ):
            # The energy is shared between three directions by a quadratic B-spline.
            nearest, u = divmod(turns * DIRECTION_COUNT - band_index % 2 / 2 + 0.5, 1.0)
            for step, weight in enumerate(((1 - u) ** 2 / 2, 0.5 + u - u * u, u * u / 2), -1):
                shape = _compute_wave_shape(band_index, (int(nearest) + step) % DIRECTION_COUNT)
                waves.append(Wave(amplitude_m * band_gain * math.sqrt(weight), *shape))
        return tuple(waves)


@cache
def _compute_wave_shape(band_index: int, direction_index: int) -> tuple[float, float, float, float]:
    """Return the fields of a Wave after its amplitude. Odd bands lie between the directions."""
    rng = random.Random(band_index * DIRECTION_COUNT + direction_index)
    jitter = 1 + WAVELENGTH_JITTER * (direction_index % 3 - 1 + rng.uniform(-0.3, 0.3))
    k = math.tau / (MIN_WAVELENGTH_M * BAND_RATIO**band_index * jitter)
    east, north = convert_heading_to_vector(
        (direction_index + band_index % 2 / 2) * 360 / DIRECTION_COUNT
    )
    return k * east, k * north, math.sqrt(GRAVITY_MPS2 * k), rng.uniform(0, math.tau)
