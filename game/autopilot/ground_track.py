"""The horizontal track of a route: corridors, circles and a valley, joined by flyable turns."""

import math

import numpy as np

from game.autopilot.flight_path import STEP_M, resample_polyline
from game.common.math_utils import clamp_value
from game.world.terrain import FloatArray

# Distances are multiples of the turn radius.
MIN_MIDDLE_RADII, DETOUR_RADII = 10, 3
CIRCLE_RADII, LEAD_RADII = 1.1, 1.3
ENTRY_RAD, EXIT_RAD, CIRCLE_STEP_RAD = 1.0, math.pi / 3, 0.1
MAX_STEPS_PER_TARGET, EXTRA_STEPS = 3, 200  # bound the pursuit, which could orbit its last target


def build_ground_track(
    outbound: FloatArray,
    middle: FloatArray,
    inbound: FloatArray,
    circle_counts: tuple[int, int],
    radius_m: float,
) -> FloatArray:
    """Build each half outward from its strip, so that both ends stay inside their corridors."""
    half = len(middle) // 2
    legs: list[FloatArray] = [middle[: half + 1], middle[half:][::-1]]
    if len(middle) * STEP_M < MIN_MIDDLE_RADII * radius_m:
        legs = _build_detour(outbound[:, :2], middle[half], inbound[:, :2], DETOUR_RADII * radius_m)
    first = _build_half_track(outbound[:, :2], legs[0], circle_counts[0], radius_m)
    second = _build_half_track(inbound[:, :2], legs[1], circle_counts[1], radius_m)
    return resample_polyline(np.vstack([first, second[::-1]]))


def _build_detour(
    outbound: FloatArray, centre: FloatArray, inbound: FloatArray, offset_m: float
) -> list[FloatArray]:
    """Return two legs that meet further out, for corridors that end too close for a turn."""
    outbound_unit = _normalize_vector(outbound[-1] - outbound[-2])
    inbound_unit = _normalize_vector(inbound[-1] - inbound[-2])
    # Opposite directions cancel. The small perpendicular term then selects a side.
    outward = _normalize_vector(outbound_unit + inbound_unit + 1e-3 * outbound_unit[::-1] * (1, -1))
    across = np.array([outward[1], -outward[0]])
    across *= 1.0 if across @ (inbound[-1] - outbound[-1]) >= 0 else -1.0
    junction = centre + outward * offset_m
    return [np.vstack([junction - side * across * offset_m, junction]) for side in (1, -1)]


def _normalize_vector(vector: FloatArray) -> FloatArray:
    unit: FloatArray = vector / (np.hypot(*vector) + 1e-9)
    return unit


def _build_half_track(
    corridor: FloatArray, onward: FloatArray, circle_count: int, radius_m: float
) -> FloatArray:
    """Follow `corridor`, circle over its end, then follow `onward`. No turn is below `radius_m`."""
    centre, outward = corridor[-1], _normalize_vector(corridor[-1] - corridor[-2])
    prefix = corridor[: max(len(corridor) - round(radius_m / STEP_M), 2)]
    onward = onward[min(round(radius_m / STEP_M), len(onward) - 2) :]
    guide = [prefix[-1:], centre[None], onward]
    if circle_count:
        # Start at the centre, spiral out to the circle, and exit toward `onward`.
        entry_rad = math.atan2(outward[1], outward[0])
        exit_rad = math.atan2(onward[0][1] - centre[1], onward[0][0] - centre[0]) - EXIT_RAD
        end_rad = entry_rad + (exit_rad - entry_rad) % math.tau + circle_count * math.tau
        angles = np.arange(entry_rad - ENTRY_RAD, end_rad, CIRCLE_STEP_RAD)
        guide[1] = centre + CIRCLE_RADII * radius_m * np.column_stack(
            [np.cos(angles), np.sin(angles)]
        )
    return np.vstack([prefix, _follow_guide(prefix, resample_polyline(np.vstack(guide)), radius_m)])


def _follow_guide(prefix: FloatArray, guide: FloatArray, radius_m: float) -> FloatArray:
    """Follow `guide` by pure pursuit, starting at the end of `prefix`."""
    (east, north), heading = prefix[-1].tolist(), math.atan2(*(prefix[-1] - prefix[-2]))
    targets, lead_m = guide.tolist(), LEAD_RADII * radius_m
    points, index, max_turn_rad = [], 0, STEP_M / radius_m
    for _ in range(MAX_STEPS_PER_TARGET * len(targets) + EXTRA_STEPS):
        while index < len(targets) - 1 and math.dist((east, north), targets[index]) < lead_m:
            index += 1
        range_m = math.dist((east, north), targets[index])
        if index == len(targets) - 1 and range_m < radius_m / 2:
            break
        error_rad = math.remainder(
            math.atan2(targets[index][0] - east, targets[index][1] - north) - heading, math.tau
        )
        error_rad = clamp_value(error_rad, -math.pi / 2, math.pi / 2)
        curvature_per_m = 2 * math.sin(error_rad) / min(range_m, 2 * radius_m)
        heading += clamp_value(curvature_per_m * STEP_M, -max_turn_rad, max_turn_rad)
        east, north = east + math.sin(heading) * STEP_M, north + math.cos(heading) * STEP_M
        points.append((east, north))
    return np.reshape(points, (-1, 2))
