"""Plan a flyable route between strips: outbound corridor, valleys, inbound corridor."""

import math
from collections.abc import Sequence

import msgspec
import numpy as np

from game.autopilot.flight_path import STEP_M, FlightPath, compute_right_normals, resample_polyline
from game.autopilot.ground_track import build_ground_track
from game.autopilot.pathfinding import RouteAvoidance, find_valley_path
from game.common.coordinates import (
    Vector,
    compute_bearing_deg,
    convert_heading_to_vector,
    wrap_angle_deg,
)
from game.world.strip import TURNING_AREA_RADIUS_M, Corridor, Strip
from game.world.terrain import MAX_OBSTACLE_HEIGHT_M, FloatArray, Terrain

CLEARANCE_M = MAX_OBSTACLE_HEIGHT_M + 30.0
HALF_WIDTH_M, LATERAL_SAMPLE_COUNT = 70.0, 7
DESCENT_GRADIENT = 0.12
MAX_CLIMB_FACTOR, MAX_DESCENT_FACTOR = 1.3, 1.15  # multiples of the planned gradients
SMOOTHING_WINDOW = 31
TAKE_OFF_M, CLIMB_OUT_GRADIENT = 70.0, 0.145
MAX_CIRCLES, CIRCLES_PER_ITERATION = 24, 2
CLEARANCE_TOLERANCE_M = 12.0  # clearance that a route may lose to avoid another circle
TURN_COST_M_PER_DEG = 8.0
TAILWIND_COST_M_PER_MPS = 2500.0
REVERSAL_COST_M = 4000.0


class RouteLimits(msgspec.Struct, frozen=True):
    """Performance limits of a route. The defaults suit every shipped aircraft with no load."""

    turn_radius_m: float = 240.0
    climb_gradient: float = 0.10


class Route(msgspec.Struct, frozen=True):
    path: FlightPath
    circle_count: int  # flown to gain or lose height


def compute_tailwind_mps(corridor: Corridor, wind_mps: Vector, departing: bool) -> float:
    east, north = convert_heading_to_vector(corridor.landing_heading_deg + 180.0 * departing)
    return wind_mps[0] * east + wind_mps[1] * north


def choose_corridor(
    strip: Strip,
    other_end: Vector,
    wind_mps: Vector,
    departing: bool,
    facing_deg: float | None = None,
) -> Corridor:
    """Return the corridor with the lowest cost in distance, turning and tailwind."""

    def compute_cost_m(corridor: Corridor) -> float:
        *_, inner, outer = corridor.points
        outward_deg = compute_bearing_deg(outer[0] - inner[0], outer[1] - inner[1])
        onward_deg = compute_bearing_deg(other_end[0] - outer[0], other_end[1] - outer[1])
        tailwind_mps = max(compute_tailwind_mps(corridor, wind_mps, departing), 0.0)
        needs_reversal = (
            facing_deg is not None
            and abs(wrap_angle_deg(facing_deg - corridor.landing_heading_deg)) < 90
        )
        return (
            REVERSAL_COST_M * needs_reversal
            + math.dist(outer[:2], other_end[:2])
            + abs(wrap_angle_deg(onward_deg - outward_deg)) * TURN_COST_M_PER_DEG
            + tailwind_mps * TAILWIND_COST_M_PER_MPS
        )

    return min(strip.corridors, key=compute_cost_m)


def make_climb_out(strip: Strip, corridor: Corridor) -> list[Vector]:
    """Return points from the far end of `strip` out along `corridor`, with an early climb."""
    threshold, top_m = corridor.points[0], corridor.points[-1][2]
    along_m, _ = strip.compute_offsets_m(threshold[0], threshold[1])
    points, flown_m = [strip.get_position(-along_m)], -TAKE_OFF_M
    for east_m, north_m, alt_m in corridor.points:
        flown_m += math.dist(points[-1][:2], (east_m, north_m))
        climbed_m = min(points[0][2] + CLIMB_OUT_GRADIENT * flown_m, top_m)
        points.append((east_m, north_m, max(alt_m, climbed_m)))
    return points


def make_straight_segment(
    position: Vector, heading_deg: float, length_m: float, gradient: float = 0.0
) -> list[Vector]:
    east, north = convert_heading_to_vector(heading_deg)
    return [
        position,
        (
            position[0] + east * length_m,
            position[1] + north * length_m,
            position[2] + gradient * length_m,
        ),
    ]


def plan_route(
    terrain: Terrain,
    outbound_points: Sequence[Vector],
    inbound_points: Sequence[Vector],
    limits: RouteLimits,
    outbound_clear: bool = True,
    avoidance: RouteAvoidance | None = None,
) -> Route:
    """Both point sequences are obstacle-free and lead outward, like `Corridor.points`.

    `outbound_clear` is whether the turning area at the end of `outbound_points` is known to be
    clear.
    """
    outbound = resample_polyline(np.array(outbound_points))
    inbound = resample_polyline(np.array(inbound_points))
    middle = resample_polyline(
        find_valley_path(terrain, outbound_points[-1][:2], inbound_points[-1][:2], avoidance)
    )
    circle_m = math.tau * limits.turn_radius_m
    climb_circles = descent_circles = 0
    while True:
        track = build_ground_track(
            outbound, middle, inbound, (climb_circles, descent_circles), limits.turn_radius_m
        )
        alts_m, deficit_m, excess_m = _compute_profile(
            terrain, track, outbound, inbound, limits, outbound_clear, avoidance
        )
        extra_climb = math.ceil(
            max(deficit_m - CLEARANCE_TOLERANCE_M, 0) / (circle_m * limits.climb_gradient)
        )
        extra_descent = math.ceil(
            max(excess_m - CLEARANCE_TOLERANCE_M, 0) / (circle_m * DESCENT_GRADIENT)
        )
        if not (extra_climb or extra_descent) or climb_circles + descent_circles >= MAX_CIRCLES:
            return Route(
                FlightPath(np.column_stack([track, alts_m])), climb_circles + descent_circles
            )
        climb_circles += min(extra_climb, CIRCLES_PER_ITERATION)
        descent_circles += min(extra_descent, CIRCLES_PER_ITERATION)


def _compute_profile(
    terrain: Terrain,
    track: FloatArray,
    outbound: FloatArray,
    inbound: FloatArray,
    limits: RouteLimits,
    outbound_clear: bool,
    avoidance: RouteAvoidance | None,
) -> tuple[FloatArray, float, float]:
    """Return the altitudes, the height deficit at the start and the height excess at the end."""
    across_m = np.linspace(-HALF_WIDTH_M, HALF_WIDTH_M, LATERAL_SAMPLE_COUNT)[:, None, None]
    swath = track + across_m * compute_right_normals(track)
    alts_m = (
        terrain.get_elevations_m(swath[..., 0], swath[..., 1]).max(axis=0).astype(float)
        + CLEARANCE_M
    )
    # A corridor's turning area is clear at the altitude of the corridor's last point.
    for corridor in (outbound, inbound) if outbound_clear else (inbound,):
        inside = np.hypot(*(track - corridor[-1, :2]).T) < TURNING_AREA_RADIUS_M - HALF_WIDTH_M / 2
        alts_m[inside] = np.minimum(alts_m[inside], corridor[-1, 2])
    if avoidance:
        alts_m = np.maximum(alts_m, avoidance.compute_floors_m(track))

    overlap_count = round(limits.turn_radius_m / STEP_M)
    first = max(len(outbound) - overlap_count, 2) - 1
    last = len(track) - max(len(inbound) - overlap_count, 2)
    enroute_m = alts_m[first : last + 1]
    start_m, end_m = outbound[first, 2], inbound[len(track) - 1 - last, 2]
    enroute_m[0], enroute_m[-1] = start_m, end_m

    # Start each climb early enough for the terrain ahead, and limit the descent gradient.
    along_m = np.arange(len(enroute_m)) * STEP_M
    rise_m, fall_m = along_m * limits.climb_gradient, along_m * DESCENT_GRADIENT
    climb_floor_m = np.maximum.accumulate((enroute_m - rise_m)[::-1])[::-1] + rise_m
    descent_floor_m = np.maximum.accumulate(enroute_m + fall_m) - fall_m
    required_m = smooth_upward(np.maximum(climb_floor_m, descent_floor_m))
    reachable_m = np.minimum(
        start_m + rise_m * MAX_CLIMB_FACTOR, end_m + (fall_m[-1] - fall_m) * MAX_DESCENT_FACTOR
    )
    segments_m = [
        outbound[:first, 2],
        np.minimum(required_m, reachable_m),
        inbound[: len(track) - 1 - last, 2][::-1],
    ]
    return (
        np.concatenate(segments_m),
        float(climb_floor_m[0] - start_m),
        float(descent_floor_m[-1] - end_m),
    )


def smooth_upward(alts_m: FloatArray) -> FloatArray:
    """Smooth `alts_m` without lowering any value."""
    windows, window = np.lib.stride_tricks.sliding_window_view, SMOOTHING_WINDOW
    maxima = windows(np.pad(alts_m, window // 2, mode="edge"), window).max(axis=1)
    smoothed: FloatArray = windows(np.pad(maxima, window // 2, mode="edge"), window).mean(axis=1)
    return smoothed
