"""A dock as the floats meet it: a solid deck and gangway, with a berth on the offshore side."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from game.aircraft.float_config import FloatsConfig, compute_hull_shape
from game.common.coordinates import (
    Vector,
    compute_bearing_deg,
    convert_heading_to_vector,
    wrap_angle_deg,
)
from game.common.math_utils import clamp_value
from game.physics.airframe import Airframe
from game.physics.pose import Pose, compute_point_velocity
from game.sim.planar_forces import apply_horizontal_force
from game.world.sites.dock import BERTH_OFFSET_M, DECK_HEIGHT_M, Dock

SEARCH_RADIUS_M = 45.0
GANGWAY_WIDTH_M = 1.2
FENDER_COUNT = 7  # circles along each float, which stand in for its outline
FENDER_SPRING_PER_S2, FENDER_DAMPER_PER_S = 40.0, 2.5
GLANCING_SPEED_FRACTION = 0.3  # of the speed along the edge, which counts as impact speed
BERTH_GAP_M, BERTH_END_MARGIN_M = 0.2, 3.0


class DockingLimits(NamedTuple):
    """How close an aircraft must come to tie up, and what impact the floats survive."""

    speed_mps: float
    gap_m: float
    angle_deg: float
    impact_mps: float


REALISTIC_LIMITS, ARCADE_LIMITS = (
    DockingLimits(2.2, 2.5, 35.0, 2.5),
    DockingLimits(3.0, 4.0, 50.0, 4.0),
)


class Berth(NamedTuple):
    east_m: float
    north_m: float
    heading_deg: float | None  # None at anchor, where the aircraft swings freely


def find_nearby_dock(docks: Sequence[Dock], position: Vector) -> Dock | None:
    for dock in docks:
        if math.hypot(dock.east_m - position[0], dock.north_m - position[1]) < SEARCH_RADIUS_M:
            return dock
    return None


def _get_dock_axes(dock: Dock) -> tuple[float, float, float, float]:
    """Return the east and north components of the long axis, then of the offshore direction."""
    east, north = convert_heading_to_vector(dock.heading_deg)
    return east, north, north * dock.berth_side, -east * dock.berth_side


def find_berth(dock: Dock, floats: FloatsConfig, pose: Pose, limits: DockingLimits) -> Berth | None:
    """Return where the lines will pull the aircraft, or None if it is not alongside."""
    along_east, along_north, out_east, out_north = _get_dock_axes(dock)
    east_m, north_m = pose.position[0] - dock.east_m, pose.position[1] - dock.north_m
    along_m = east_m * along_east + north_m * along_north
    offset_m = east_m * out_east + north_m * out_north - dock.width_m / 2
    half_width_m = floats.step_m[0] + floats.beam_m / 2
    turn_deg = abs(wrap_angle_deg(compute_bearing_deg(*pose.forward_axis[:2]) - dock.heading_deg))
    if (
        abs(along_m) > dock.length_m / 2
        or not 0 < offset_m < half_width_m + limits.gap_m
        or min(turn_deg, 180 - turn_deg) > limits.angle_deg
    ):
        return None
    reach_m = dock.length_m / 2 - BERTH_END_MARGIN_M
    east_m, north_m, _ = dock.get_position(
        clamp_value(along_m, -reach_m, reach_m),
        dock.width_m / 2 + max(BERTH_OFFSET_M, half_width_m + BERTH_GAP_M),
    )
    return Berth(east_m, north_m, dock.heading_deg + 180.0 * (turn_deg > 90))


def list_fenders(floats: FloatsConfig) -> list[Vector]:
    """Return the centres, in body axes, of circles whose diameter is the beam."""
    shape, (x, y, z) = compute_hull_shape(floats), floats.step_m
    first_m = y - shape.afterbody_m + floats.beam_m / 2
    spacing_m = (floats.length_m - floats.beam_m) / (FENDER_COUNT - 1)
    return [
        (side * x, first_m + index * spacing_m, z + floats.depth_m)
        for side in (-1, 1)
        for index in range(FENDER_COUNT)
    ]


def apply_dock_forces(
    dock: Dock, airframe: Airframe, floats: FloatsConfig, fenders: Sequence[Vector], mass_kg: float
) -> float:
    """Push the floats out of `dock`. Return the highest impact speed, or 0 with no contact."""
    pose, impact_mps = airframe.pose, 0.0
    if pose.position[2] + floats.step_m[2] > dock.elevation_m + DECK_HEIGHT_M:
        return 0.0
    for fender, depth_m, east, north in _find_overlaps(dock, pose, fenders, floats.beam_m / 2):
        vx, vy, _ = compute_point_velocity(
            pose.velocity, pose.angular_velocity, pose.to_world(fender)
        )
        closing_mps = -(vx * east + vy * north)
        impact_mps = max(impact_mps, closing_mps, GLANCING_SPEED_FRACTION * math.hypot(vx, vy))
        push_n = mass_kg * max(
            FENDER_SPRING_PER_S2 * depth_m + FENDER_DAMPER_PER_S * closing_mps, 0.0
        )
        apply_horizontal_force(airframe, push_n * east, push_n * north, fender)
    return impact_mps


def _find_overlaps(
    dock: Dock, pose: Pose, fenders: Sequence[Vector], radius_m: float
) -> Iterator[tuple[Vector, float, float, float]]:
    """Yield each fender that overlaps the dock, the depth, and the outward normal."""
    along_east, along_north, out_east, out_north = _get_dock_axes(dock)
    (right_east, right_north, _), (ahead_east, ahead_north, _) = pose.right_axis, pose.forward_axis
    east_m, north_m = pose.position[0] - dock.east_m, pose.position[1] - dock.north_m
    side_m, end_m = fenders[0][0], max(-fenders[0][1], fenders[-1][1])
    extent_m = abs(side_m * (right_east * out_east + right_north * out_north))
    extent_m += abs(end_m * (ahead_east * out_east + ahead_north * out_north))
    if east_m * out_east + north_m * out_north - extent_m > dock.width_m / 2 + radius_m:
        return
    half_gangway_m = dock.shore_distance_m / 2
    # Each rectangle's offshore centre, and its half sizes along and across the dock's axis.
    rectangles = (
        (0.0, dock.length_m / 2, dock.width_m / 2),
        (-half_gangway_m, GANGWAY_WIDTH_M / 2, half_gangway_m),
    )
    for fender in fenders:
        x = east_m + fender[0] * right_east + fender[1] * ahead_east
        y = north_m + fender[0] * right_north + fender[1] * ahead_north
        along_m, offshore_m = x * along_east + y * along_north, x * out_east + y * out_north
        if offshore_m > dock.width_m / 2 + radius_m:
            continue
        for centre_m, half_length_m, half_width_m in rectangles:
            along_gap_m = abs(along_m) - half_length_m
            out_gap_m = abs(offshore_m - centre_m) - half_width_m
            along, out = max(along_gap_m, 0.0), max(out_gap_m, 0.0)
            if distance_m := math.hypot(along, out):
                along, out = along / distance_m, out / distance_m
            else:  # The centre is inside, and leaves by the nearest edge.
                along, out = (1.0, 0.0) if along_gap_m > out_gap_m else (0.0, 1.0)
            if distance_m < radius_m:
                along, out = (
                    math.copysign(along, along_m),
                    math.copysign(out, offshore_m - centre_m),
                )
                normal = along * along_east + out * out_east, along * along_north + out * out_north
                yield fender, radius_m - distance_m, *normal
