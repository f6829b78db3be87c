"""Finds where a free flight can start in the air, with a clear track ahead."""

from typing import Literal, NamedTuple

import numpy as np

from game.autopilot.flight_envelope import FlightEnvelope
from game.autopilot.flight_path import FlightPath
from game.common.coordinates import Vector, convert_heading_to_vector
from game.gameplay.pattern_placement import make_airborne_start
from game.sim.initial_conditions import InitialConditions
from game.world.strip import Strip
from game.world.terrain import FloatArray, Terrain
from game.world.weather.weather import Weather

type AirStartKind = Literal["below_cloud", "above_cloud"]

TERRAIN_CLEARANCE_M, CLOUD_CLEARANCE_M = 120.0, 60.0
PREFERRED_HEIGHT_M = 300.0
TRACK_SPEED_MPS = 45.0
MAX_PRECIPITATION = 0.2
_RING_RADII_M = (0.0, 1500.0, 3000.0, 6000.0, 12_000.0)
_BEARINGS_DEG = np.arange(0.0, 360.0, 45.0)
_TURNS_DEG = np.arange(0.0, 360.0, 30.0)
# From behind the chase camera to about 50 s ahead.
_AHEAD_M, _RIGHT_M = np.meshgrid(np.arange(-100.0, 2301.0, 75.0), (-120.0, 0.0, 120.0))


class AirStart(NamedTuple):
    position: Vector
    heading_deg: float

    def create_initial_conditions(
        self, terrain: Terrain, envelope: FlightEnvelope
    ) -> InitialConditions:
        """Return level flight at cruising speed, in trim."""
        east, north = convert_heading_to_vector(self.heading_deg)
        path = FlightPath(self.position + np.outer((0.0, 500.0), (east, north, 0.0)))
        return make_airborne_start(terrain, envelope, path, envelope.cruise_speed_mps, flaps=0.0)


def find_air_start(
    terrain: Terrain, weather: Weather, strip: Strip, heading_deg: float, kind: AirStartKind
) -> AirStart:
    """Return a start near `strip`, on a heading near `heading_deg` if that is clear.

    If there is no room below the cloud within 12 km, the start is above it.
    """
    if kind == "below_cloud":
        for radius_m in _RING_RADII_M:
            if start := _search_ring(terrain, weather, strip, heading_deg, radius_m, kind):
                return start
    start = _search_ring(terrain, weather, strip, heading_deg, _RING_RADII_M[1], "above_cloud")
    assert start, "the altitude above the cloud has no upper limit"
    return start


def _search_ring(
    terrain: Terrain,
    weather: Weather,
    strip: Strip,
    heading_deg: float,
    radius_m: float,
    kind: AirStartKind,
) -> AirStart | None:
    bearings_deg, turns_deg = np.meshgrid(_BEARINGS_DEG if radius_m else [0.0], _TURNS_DEG)
    bearings, headings = (
        np.radians(bearings_deg.ravel()),
        np.radians(heading_deg + turns_deg.ravel()),
    )
    start_east_m = strip.east_m + radius_m * np.sin(bearings)
    start_north_m = strip.north_m + radius_m * np.cos(bearings)
    sines, cosines = np.sin(headings)[:, None], np.cos(headings)[:, None]
    ahead_m, right_m = _AHEAD_M.ravel(), _RIGHT_M.ravel()
    east_m = start_east_m[:, None] + ahead_m * sines + right_m * cosines
    north_m = start_north_m[:, None] + ahead_m * cosines - right_m * sines

    columns = weather.sample_columns(east_m, north_m, np.abs(ahead_m) / TRACK_SPEED_MPS)
    ground_m = terrain.get_elevations_m(east_m, north_m).max(axis=1)
    fog_m = columns.fog_top_m.max(axis=1)
    floor_m = np.maximum(ground_m + TERRAIN_CLEARANCE_M, fog_m + CLOUD_CLEARANCE_M)
    has_cloud = columns.top_m > columns.base_m - CLOUD_CLEARANCE_M
    alt_m: FloatArray = np.maximum(floor_m, ground_m + PREFERRED_HEIGHT_M)
    if kind == "below_cloud":
        ceiling_m = columns.base_m.min(axis=1, where=has_cloud, initial=np.inf) - CLOUD_CLEARANCE_M
        is_usable = (ceiling_m >= floor_m) & (columns.precipitation.max(axis=1) < MAX_PRECIPITATION)
        alt_m = np.minimum(alt_m, ceiling_m)
    else:
        air = weather.sample_air_mass(strip.east_m, strip.north_m, 0.0)
        layer_top_m = air.base_m + air.depth_m * 0.7 if air.cover else 0.0
        tops_m = columns.top_m.max(axis=1, where=has_cloud, initial=layer_top_m)
        alt_m = np.maximum(alt_m, tops_m + 2 * CLOUD_CLEARANCE_M)
        is_usable = np.ones(len(alt_m), bool)
    if not is_usable.any():
        return None
    # Prefer low ground, which leads along a valley, and then the smallest turn.
    costs = np.maximum(floor_m, alt_m - PREFERRED_HEIGHT_M) - 60.0 * np.cos(
        np.radians(turns_deg.ravel())
    )
    best = int(np.argmin(np.where(is_usable, costs, np.inf)))
    position = float(start_east_m[best]), float(start_north_m[best]), float(alt_m[best])
    return AirStart(position, float(np.degrees(headings[best])) % 360)
