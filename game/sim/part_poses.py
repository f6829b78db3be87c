"""Interpolates the poses of detached parts, and converts them to and from trajectory columns."""

import math
from collections.abc import Sequence

from game.aircraft.breakup_layout import PART_NAMES
from game.common.coordinates import Quaternion
from game.physics.debris_field import PartPose

POSE_COLUMN_SUFFIXES = ("east_m", "north_m", "altitude_m", *(f"attitude_{axis}" for axis in "wxyz"))
_POSE_LENGTH = len(POSE_COLUMN_SUFFIXES)


def interpolate_attitude(earlier: Quaternion, later: Quaternion, fraction: float) -> Quaternion:
    # q and -q are the same attitude: interpolate toward the nearer one.
    components = list(zip(earlier, later, strict=True))
    signed_fraction = math.copysign(fraction, sum(a * b for a, b in components))
    w, x, y, z = [a * (1.0 - fraction) + b * signed_fraction for a, b in components]
    length = math.hypot(w, x, y, z)
    return w / length, x / length, y / length, z / length


def interpolate_part_poses(
    earlier: Sequence[PartPose], later: Sequence[PartPose], fraction: float
) -> tuple[PartPose, ...]:
    """A part that is only in `later` remains attached until `fraction` reaches 1."""
    if fraction >= 1 or earlier == later:
        return tuple(later)
    starts, poses = {pose.name: pose for pose in earlier}, []
    for end in later:
        if start := starts.get(end.name):
            pairs = zip(start.position, end.position, strict=True)
            x, y, z = [a + (b - a) * fraction for a, b in pairs]
            attitude = interpolate_attitude(start.attitude, end.attitude, fraction)
            poses.append(PartPose(end.name, (x, y, z), attitude))
    return tuple(poses)


def encode_part_poses(poses: Sequence[PartPose]) -> list[float]:
    """Return the values of POSE_COLUMN_SUFFIXES for each of PART_NAMES: zeros if it is attached."""
    values = [0.0] * (_POSE_LENGTH * len(PART_NAMES))
    for pose in poses:
        start = _POSE_LENGTH * PART_NAMES.index(pose.name)
        values[start : start + _POSE_LENGTH] = (*pose.position, *pose.attitude)
    return values


def decode_part_poses(values: Sequence[float]) -> tuple[PartPose, ...]:
    poses = []
    for index, name in enumerate(PART_NAMES):
        east_m, north_m, alt_m, w, x, y, z = values[_POSE_LENGTH * index :][:_POSE_LENGTH]
        if length := math.hypot(w, x, y, z):
            attitude = (w / length, x / length, y / length, z / length)
            poses.append(PartPose(name, (east_m, north_m, alt_m), attitude))
    return tuple(poses)
