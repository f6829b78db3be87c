"""The wind as terrain and weather change it. docs/mountain-air.md describes each effect."""

import copy
import math
import random
from functools import partial

from game.common.coordinates import Vector, convert_heading_to_vector
from game.common.math_utils import clamp_value, map_to_unit
from game.world.air_lattice import AirLattice
from game.world.convection import compute_air_motion
from game.world.season import Season
from game.world.strip import Strip
from game.world.terrain import Terrain
from game.world.terrain_flow import NODE_SPACING_M, TerrainFlow, compute_terrain_flow
from game.world.weather.weather import Weather
from game.world.wind import (
    REFERENCE_HEIGHT_M,
    VERTICAL_GUST_FADE_HEIGHT_M,
    Wind,
    compute_profile_factor,
    compute_ridge_lift_mps,
)

DEFLECTION_FADE_M = 400.0  # above TerrainFlow.rim_m
FULL_WAKE_DEPTH_M = 160.0
SHEAR_LAYER_DEPTH_M = 160.0
ROTOR_DEPTHS_M = (700.0, 300.0)  # below the shear layer: for the weakest rotor, and the strongest
DEEP_ROTOR_FRACTION = 0.3
SHELTER_FRACTION = 0.35  # of the speed, lost in a wake
ROTOR_WIND_RANGE_MPS = (2.0, 10.0)  # reported wind speeds for no rotor, and for a fully formed one
ROTOR_SINK_FRACTION, ROTOR_TURBULENCE_FRACTION = 0.2, 0.5  # of the reported wind speed
DRAUGHT_FADE_HEIGHT_M = 150.0  # sustained vertical motion fades to 0 at the surface
CONVECTION_FADE_M = 400.0  # centred on the cloud's top
TURBULENCE_WAVELENGTHS_M = (310.0, 130.0, 55.0)
TURBULENCE_WEIGHTS = (0.48, 0.32, 0.2)  # sum to 1, and fall as the cube root of the wavelength
TURBULENCE_WAVE_SPEED_MPS = 8.0


class MountainWind(Wind):
    def __init__(self, wind: Wind, region: Terrain | None, convection: AirLattice | None) -> None:
        """`wind` is that over the open sea, ahead of any front. `convection` holds AirMotion."""
        super().__init__(wind.from_deg, wind.speed_mps, wind.gust_mps, region, wind.seed)
        self._downwind = complex(self._east, self._north)
        self._convection, self._flow = convection, None
        if region and wind.speed_mps:
            flow = compute_terrain_flow(region, self._downwind)
            self._flow = AirLattice(partial(_read_flow_node, flow))
        rng = random.Random(f"{wind.seed} turbulence")
        self._waves = []
        for index, wavelength_m in enumerate(TURBULENCE_WAVELENGTHS_M):
            # The directions are spread, so that the air is rough on every heading.
            east, north = convert_heading_to_vector(60.0 * index + rng.uniform(-15, 15))
            k, offset = math.tau / wavelength_m, rng.uniform(0, math.tau)
            omega = k * TURBULENCE_WAVE_SPEED_MPS
            self._waves.append((TURBULENCE_WEIGHTS[index], k * east, k * north, omega, offset))

    def create_steady_wind(self) -> Wind:
        steady = copy.copy(self)
        steady.gust_mps, steady._waves = 0.0, []
        return steady

    def sample_strip_velocity(self, strip: Strip, t: float = 0.0) -> Vector:
        alt_m = strip.elevation_m + REFERENCE_HEIGHT_M
        flow, _, _ = self._sample_mean_flow(strip.east_m, strip.north_m, alt_m, t)
        return flow.real * self.speed_mps, flow.imag * self.speed_mps, 0.0

    def sample_velocity(self, east_m: float, north_m: float, alt_m: float, t: float) -> Vector:
        along, across, up = self._sample_gusts(east_m, north_m, t)
        flow, draught_mps, turbulence_mps = self._sample_mean_flow(east_m, north_m, alt_m, t)
        # A flow becomes steadier as it accelerates, so gusts grow only as the root of its speed.
        gust = complex(along - self.speed_mps, -across) / math.sqrt(abs(flow) + 1e-9)
        velocity = flow * (self.speed_mps + gust)
        agl_m, ridge_lift_mps = max(alt_m, 0.0), 0.0
        if self._terrain:
            elevation_m, east_gradient, north_gradient = self._terrain.get_tangent_plane(
                east_m, north_m
            )
            agl_m = max(alt_m - elevation_m, 0.0)
            velocity *= compute_profile_factor(agl_m)
            if speed_mps := abs(velocity):
                rise_mps = east_gradient * velocity.real + north_gradient * velocity.imag
                ridge_lift_mps = compute_ridge_lift_mps(speed_mps, rise_mps / speed_mps, agl_m)
        if agl_m < DRAUGHT_FADE_HEIGHT_M:
            draught_mps *= agl_m / DRAUGHT_FADE_HEIGHT_M
            turbulence_mps *= math.cbrt(agl_m / DRAUGHT_FADE_HEIGHT_M)
        east_mps, north_mps = velocity.real, velocity.imag
        if turbulence_mps:
            for weight, k_east, k_north, omega, offset in self._waves:
                phase = k_east * east_m + k_north * north_m + offset
                drift, amplitude_mps = omega * t, weight * turbulence_mps
                east_mps += amplitude_mps * math.sin(phase + drift)
                north_mps += amplitude_mps * math.sin(0.77 * phase - drift)
                up += amplitude_mps * math.sin(1.19 * phase + 0.83 * drift)
        if agl_m < VERTICAL_GUST_FADE_HEIGHT_M:
            up *= agl_m / VERTICAL_GUST_FADE_HEIGHT_M
        return east_mps, north_mps, up + ridge_lift_mps + draught_mps

    def _sample_mean_flow(
        self, east_m: float, north_m: float, alt_m: float, t: float
    ) -> tuple[complex, float, float]:
        """Return the horizontal velocity / `speed_mps`, the vertical speed and the peak gust."""
        flow, draught_mps, turbulence_mps, scale = self._downwind, 0.0, 0.0, 1.0
        if self._convection:
            draught_mps, turbulence_mps, top_m, scale = self._convection.sample_trilinear(
                east_m, north_m, t
            )
            weight = clamp_value((top_m - alt_m) / CONVECTION_FADE_M + 0.5, 0.0)
            draught_mps, turbulence_mps = draught_mps * weight, turbulence_mps * weight
        if self._flow:
            east, north, rim_m, wake_top_m, depth_m = self._flow.sample_bilinear(east_m, north_m)
            weight = clamp_value(1 - (alt_m - rim_m) / DEFLECTION_FADE_M, 0.0)
            flow += (complex(east, north) - flow) * weight
            below_m = wake_top_m - alt_m
            if depth_m > 0 and below_m > -SHEAR_LAYER_DEPTH_M:
                wake = min(depth_m / FULL_WAKE_DEPTH_M, 1.0)
                flow *= 1 - SHELTER_FRACTION * wake * map_to_unit(below_m, 0, SHEAR_LAYER_DEPTH_M)
                rotor_mps = wake * _compute_rotor_mps(self.speed_mps * scale, below_m)
                draught_mps -= ROTOR_SINK_FRACTION * rotor_mps
                turbulence_mps += ROTOR_TURBULENCE_FRACTION * rotor_mps
        return flow * scale, draught_mps, turbulence_mps


def _compute_rotor_mps(wind_mps: float, below_shear_layer_m: float) -> float:
    if below_shear_layer_m < 0:
        weight = 1 + below_shear_layer_m / SHEAR_LAYER_DEPTH_M
    else:
        proximity = map_to_unit(below_shear_layer_m, *ROTOR_DEPTHS_M)
        weight = DEEP_ROTOR_FRACTION + (1 - DEEP_ROTOR_FRACTION) * proximity
    return weight * wind_mps * map_to_unit(wind_mps, *ROTOR_WIND_RANGE_MPS)


def _read_flow_node(flow: TerrainFlow, east_m: float, north_m: float, _t: float) -> list[float]:
    size = len(flow.velocity)
    indexes = (round(offset_m / NODE_SPACING_M) + size // 2 for offset_m in (north_m, east_m))
    node = tuple(min(max(index, 0), size - 1) for index in indexes)
    velocity = complex(flow.velocity[node])
    return [velocity.real, velocity.imag, *(float(raster[node]) for raster in flow[1:])]


def create_local_wind(terrain: Terrain, weather: Weather, season: Season, hour: float) -> Wind:
    """Return `weather.wind` itself if neither `terrain` nor `weather` would change it."""
    wind, region = weather.wind, terrain if terrain.id else None
    has_motion = weather.has_cloud or weather.front.behind.wind_scale != 1
    convection = (
        AirLattice(partial(compute_air_motion, weather, season, hour)) if has_motion else None
    )
    if convection or (region and wind.speed_mps):
        return MountainWind(wind, region, convection)
    return wind
