"""Place a flight pattern at a strip where the terrain leaves enough clearance."""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import msgspec
import numpy as np

from game.aircraft.actuators import TRIM_AUTHORITY
from game.autopilot.flight_envelope import FlightEnvelope
from game.autopilot.flight_path import FlightPath, compute_offsets
from game.autopilot.glide_path import GlidePath, make_glide_path
from game.common.controls import Controls
from game.common.coordinates import Vector, convert_heading_to_vector, wrap_angle_deg
from game.common.math_utils import clamp_value
from game.sim.initial_conditions import InitialConditions
from game.world.obstacle_clearance import STRAIGHT_SEGMENT_M
from game.world.strip import Corridor, Strip
from game.world.terrain import MAX_OBSTACLE_HEIGHT_M, Terrain
from game.world.wind import Wind

HALF_WIDTH_M = 45.0
CLEARANCE_M = MAX_OBSTACLE_HEIGHT_M + 8.0
CENTRELINE_TOLERANCE_M = 12.0
MAX_STRIP_SLOPE_DEG = 2.5
EXCESS_LENGTH_WEIGHT = 0.25  # cost of excess strip length, relative to missing length
_POINTS_PER_CURVE = 40


class Waypoint(NamedTuple):
    position: Vector
    heading_deg: float


class PatternFrame(NamedTuple):
    """A coordinate frame with its origin at a strip's threshold, facing the landing direction."""

    strip: Strip
    corridor: Corridor
    mirror_sign: int = 1  # -1 mirrors the pattern

    @property
    def glide_path(self) -> GlidePath:
        return make_glide_path(self.strip, self.corridor)

    def make_glide_path_at(self, ahead_m: float) -> GlidePath:
        """Return a glide path whose mark is `ahead_m` past the threshold."""
        glide_path = self.glide_path
        return msgspec.structs.replace(
            glide_path, mark=self.get_position(ahead_m, 0.0, glide_path.terrain_gradient * ahead_m)
        )

    def get_heading_deg(self, relative_deg: float = 0.0) -> float:
        return (self.corridor.landing_heading_deg + self.mirror_sign * relative_deg) % 360.0

    def get_position(self, ahead_m: float, right_m: float = 0.0, height_m: float = 0.0) -> Vector:
        east_m, north_m, alt_m = self.corridor.points[0]
        east, north = convert_heading_to_vector(self.get_heading_deg())
        right_m *= self.mirror_sign
        return (
            east_m + east * ahead_m + north * right_m,
            north_m + north * ahead_m - east * right_m,
            alt_m + height_m,
        )

    def compute_ahead_m(self, position: Vector) -> float:
        return compute_offsets(self.corridor.points[0], self.get_heading_deg(), position)[0]

    def make_waypoint(
        self, ahead_m: float, right_m: float, height_m: float | None, relative_deg: float = 0.0
    ) -> Waypoint:
        """If `height_m` is None, the waypoint is on the glide path."""
        east_m, north_m, alt_m = self.get_position(ahead_m, right_m, height_m or 0.0)
        if height_m is None:
            glide_path = self.glide_path
            alt_m = glide_path.compute_alt_m(glide_path.compute_offsets_m(east_m, north_m)[0])
        return Waypoint((east_m, north_m, alt_m), self.get_heading_deg(relative_deg))

    def make_wind(
        self, terrain: Terrain, from_deg: float, speed_mps: float, gust_mps: float = 0
    ) -> Wind:
        """`from_deg` is 0 for a headwind on final."""
        return Wind(self.get_heading_deg(from_deg), speed_mps, gust_mps, terrain)


def build_curve(waypoints: Sequence[Waypoint]) -> FlightPath:
    """Join `waypoints` with cubic Bézier curves that match their headings and approximate arcs."""
    fractions = np.linspace(0.0, 1.0, _POINTS_PER_CURVE)[1:, None]
    segments = [np.array([waypoints[0].position])]
    for (start, start_deg), (end, end_deg) in itertools.pairwise(waypoints):
        turn_rad = math.radians(wrap_angle_deg(end_deg - start_deg))
        handle_m = math.dist(start[:2], end[:2]) / (3 * math.cos(turn_rad / 4) ** 2)
        rise_m = (end[2] - start[2]) / 3
        lead_out, lead_in = (
            np.array([*np.multiply(convert_heading_to_vector(heading_deg), handle_m), rise_m])
            for heading_deg in (start_deg, end_deg)
        )
        control_points = np.array([start, start + lead_out, end - lead_in, end])
        weights = [math.comb(3, k) * fractions**k * (1 - fractions) ** (3 - k) for k in range(4)]
        segments.append(np.hstack(weights) @ control_points)
    return FlightPath(np.vstack(segments))


def find_pattern_frame(
    terrain: Terrain,
    length_m: tuple[float, float],
    build_pattern: Callable[[PatternFrame], FlightPath],
    kind: str = "",
) -> PatternFrame:
    """Return the first frame in which the pattern clears terrain and obstacles.

    Strips are tried in order of levelness, fit to the range `length_m`, and match of `kind`. The
    result is deterministic for a region.
    """

    def compute_cost(strip: Strip) -> tuple[bool, float, bool]:
        excess_m = EXCESS_LENGTH_WEIGHT * (strip.length_m - length_m[1])
        error_m = max(length_m[0] - strip.length_m, excess_m, 0.0)
        return abs(strip.slope_deg) > MAX_STRIP_SLOPE_DEG, error_m, strip.kind != kind

    frames = _iter_frames(sorted(terrain.strips, key=compute_cost))
    return select_clear_frame(terrain, frames, build_pattern)


def select_clear_frame(
    terrain: Terrain,
    frames: Iterable[PatternFrame],
    build_pattern: Callable[[PatternFrame], FlightPath],
) -> PatternFrame:
    """Return the first of `frames` in which the pattern is clear, or else the nearest to it."""
    shortfalls_m: dict[PatternFrame, float] = {}
    for frame in frames:
        shortfalls_m[frame] = _compute_shortfall_m(terrain, frame.strip, build_pattern(frame))
        if shortfalls_m[frame] <= 0:
            return frame
    return min(shortfalls_m, key=shortfalls_m.__getitem__)


def make_airborne_start(
    terrain: Terrain, envelope: FlightEnvelope, path: FlightPath, speed_mps: float, flaps: float
) -> InitialConditions:
    """Return a start at the beginning of `path`, with throttle and trim for steady flight."""
    east_m, north_m, alt_m = path.get_position(0.0)
    climb_mps = speed_mps * path.compute_gradient(50.0)
    performance = envelope.get_performance(alt_m)
    throttle = clamp_value(performance.estimate_throttle(speed_mps, climb_mps, flaps), 0.0)
    equilibrium = performance.solve_trim(speed_mps, throttle, flaps)
    trim = 0.0 if envelope.is_rate_command else clamp_value(equilibrium.pitch / TRIM_AUTHORITY)
    return InitialConditions(
        east_m,
        north_m,
        path.get_heading_deg(0.0),
        alt_m - terrain.get_elevation_m(east_m, north_m),
        pitch_deg=equilibrium.aoa_deg + math.degrees(math.atan2(climb_mps, speed_mps)),
        speed_mps=speed_mps,
        sink_mps=-climb_mps,
        controls=Controls(throttle, flaps=flaps, trim=trim),
    )


def _iter_frames(strips: Iterable[Strip]) -> Iterator[PatternFrame]:
    return (
        PatternFrame(s, corridor, mirror_sign)
        for s in strips
        for corridor in s.corridors
        for mirror_sign in (1, -1)
    )


def _compute_shortfall_m(terrain: Terrain, strip: Strip, path: FlightPath) -> float:
    """Return the greatest clearance deficit of `path`, outside the strip and its corridors."""
    east_m, north_m, alt_m = np.array(path.points).T
    along_m, right_m = strip.compute_offsets_m(east_m, north_m)
    max_along_m = strip.length_m / 2 + STRAIGHT_SEGMENT_M
    in_corridor = (np.abs(right_m) < CENTRELINE_TOLERANCE_M) & (along_m > -max_along_m)
    in_corridor &= along_m < (max_along_m if len(strip.corridors) == 2 else strip.length_m / 2)
    offsets_m = HALF_WIDTH_M * np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)])
    max_elevation_m = terrain.get_elevations_m(
        east_m + offsets_m[:, :1], north_m + offsets_m[:, 1:]
    ).max(axis=0)
    return float((max_elevation_m + CLEARANCE_M - alt_m)[~in_corridor].max(initial=0.0))
