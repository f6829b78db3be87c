"""The wind velocity as a function of position and time."""

import math
import random

from game.common.coordinates import ZERO, Vector, convert_heading_to_vector
from game.common.math_utils import clamp_value
from game.world.strip import Strip
from game.world.terrain import Terrain

# `speed_mps` applies at this height. Over terrain, the speed follows a logarithmic profile.
REFERENCE_HEIGHT_M = 10.0
ROUGHNESS_LENGTH_M = 0.05
REFERENCE_LOG_PROFILE = math.log1p(REFERENCE_HEIGHT_M / ROUGHNESS_LENGTH_M)
BOUNDARY_LAYER_HEIGHT_M = 100.0
RIDGE_LIFT_SCALE_HEIGHT_M = 250.0  # ridge lift decays exponentially with height
MAX_RIDGE_GRADIENT = 0.7
LEE_SINK_FACTOR = 0.8  # the flow separates behind a ridge, so sink is weaker than lift

GUST_PERIODS_S = (17.0, 7.0, 2.9)
GUST_WEIGHTS = (0.5, 0.32, 0.18)  # sum to 1, so that gust_mps is the peak gust
LATERAL_GUST_FACTOR, VERTICAL_GUST_FACTOR = 0.5, 0.3
VERTICAL_GUST_FADE_HEIGHT_M = 30.0  # vertical gusts fade to 0 at the surface
EDDY_SPEED_MPS = 25.0  # wavelength / period


def compute_profile_factor(agl_m: float) -> float:
    """Return the wind speed at `agl_m` / the speed at REFERENCE_HEIGHT_M."""
    height_m = min(agl_m, BOUNDARY_LAYER_HEIGHT_M)
    return math.log1p(height_m / ROUGHNESS_LENGTH_M) / REFERENCE_LOG_PROFILE


def compute_ridge_lift_mps(speed_mps: float, gradient: float, agl_m: float) -> float:
    """`gradient` is that of the terrain, along the wind."""
    gradient = clamp_value(gradient, -MAX_RIDGE_GRADIENT, MAX_RIDGE_GRADIENT)
    return (
        speed_mps
        * (gradient if gradient > 0 else gradient * LEE_SINK_FACTOR)
        * math.exp(-agl_m / RIDGE_LIFT_SCALE_HEIGHT_M)
    )


class Wind:
    """A steady wind with seeded gusts. If `terrain` is None, the steady component is uniform."""

    def __init__(
        self,
        from_deg: float = 0.0,
        speed_mps: float = 0.0,
        gust_mps: float = 0.0,
        terrain: Terrain | None = None,
        seed: int = 0,
    ) -> None:
        self.from_deg, self.speed_mps, self.gust_mps = from_deg, speed_mps, gust_mps
        self._east, self._north = convert_heading_to_vector(from_deg + 180.0)
        self._terrain, self.seed = terrain, seed
        rng = random.Random(seed)
        self._eddies = []
        for period_s, weight in zip(GUST_PERIODS_S, GUST_WEIGHTS, strict=True):
            omega = math.tau / (period_s * rng.uniform(0.8, 1.25))
            east, north = (
                component * omega / EDDY_SPEED_MPS
                for component in convert_heading_to_vector(rng.uniform(0, 360))
            )
            phases = (rng.uniform(0, math.tau) for _ in range(3))
            self._eddies.append((weight * gust_mps, omega, east, north, *phases))

    def create_steady_wind(self) -> Wind:
        """Return this wind without gusts or turbulence."""
        return Wind(self.from_deg, self.speed_mps, terrain=self._terrain)

    def sample_strip_velocity(self, strip: Strip, t: float = 0.0) -> Vector:
        """Return the reported wind: horizontal, without gusts, REFERENCE_HEIGHT_M above `strip`."""
        return self._east * self.speed_mps, self._north * self.speed_mps, 0.0

    def compute_strip_components_mps(
        self, strip: Strip, heading_deg: float, t: float = 0.0
    ) -> tuple[float, float]:
        """Return the reported headwind and absolute crosswind at `strip`, on `heading_deg`."""
        east_mps, north_mps, _ = self.sample_strip_velocity(strip, t)
        east, north = convert_heading_to_vector(heading_deg)
        return -(east_mps * east + north_mps * north), abs(east_mps * north - north_mps * east)

    def sample_velocity(self, east_m: float, north_m: float, alt_m: float, t: float) -> Vector:
        if not (self.speed_mps or self.gust_mps):
            return ZERO
        along, across, up = self._sample_gusts(east_m, north_m, t)
        east, north = self._east, self._north
        if self._terrain is None:
            up *= clamp_value(alt_m / VERTICAL_GUST_FADE_HEIGHT_M, 0.0)
            return east * along + north * across, north * along - east * across, up

        elevation_m, east_gradient, north_gradient = self._terrain.get_tangent_plane(
            east_m, north_m
        )
        agl_m = max(alt_m - elevation_m, 0.0)
        profile_factor = compute_profile_factor(agl_m)
        along, across = along * profile_factor, across * profile_factor
        gradient = east_gradient * east + north_gradient * north
        ridge_lift = compute_ridge_lift_mps(along, gradient, agl_m)
        up = up * min(agl_m / VERTICAL_GUST_FADE_HEIGHT_M, 1.0) + ridge_lift
        return east * along + north * across, north * along - east * across, up

    def _sample_gusts(self, east_m: float, north_m: float, t: float) -> Vector:
        """Return the steady wind plus its gusts: downwind, to the right of that, and upward."""
        along, across, up = self.speed_mps, 0.0, 0.0
        if self.gust_mps:
            for amplitude_mps, omega, k_east, k_north, phase_x, phase_y, phase_z in self._eddies:
                phase = omega * t - k_east * east_m - k_north * north_m
                along += amplitude_mps * math.sin(phase + phase_x)
                across += amplitude_mps * LATERAL_GUST_FACTOR * math.sin(1.31 * phase + phase_y)
                up += amplitude_mps * VERTICAL_GUST_FACTOR * math.sin(1.73 * phase + phase_z)
        return along, across, up
