"""Pressure drag on a set of boxes: a fuselage, a wreck or a free body.

Each windward face receives a force along its normal, from the dynamic pressure of the flow
component along that normal. For one box the sum is exact and has no torque, so no rays are cast in
flight. Where boxes occlude each other, rays cast once along each axis measure the exposed area of
each face.
"""

import functools
import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

from game.aircraft.forces import Force
from game.common.coordinates import ZERO, Vector
from game.world.atmosphere import SPEED_OF_SOUND_MPS

DRAG_DIVERGENCE_MACH = 0.8
SONIC_DRAG_FACTOR = 5.0
RAYS_PER_SIDE = 5


class DragBox(NamedTuple):
    centre_m: Vector
    size_m: Vector


class RayHit(NamedTuple):
    distance_m: float
    box_index: int
    normal: Vector


def compute_mach_drag_factor(speed_mps: float) -> float:
    fraction = (speed_mps / SPEED_OF_SOUND_MPS - DRAG_DIVERGENCE_MACH) / (1 - DRAG_DIVERGENCE_MACH)
    return 1.0 if fraction <= 0 else 1 + (SONIC_DRAG_FACTOR - 1) * min(fraction, 1.0) ** 6


def cast_ray(
    boxes: Sequence[DragBox], origin: Sequence[float], direction: Sequence[float]
) -> RayHit | None:
    """Return the nearest hit of a ray whose `origin` is outside `boxes`, or None."""
    hits = []
    for index, (centre, size) in enumerate(boxes):
        t_enter, t_exit, face_axis = -math.inf, math.inf, 0
        for axis in range(3):
            offset = centre[axis] - origin[axis]
            half_size = size[axis] / 2
            step = direction[axis] or 1e-12
            near, far = sorted(((offset - half_size) / step, (offset + half_size) / step))
            if near > t_enter:
                t_enter, face_axis = near, axis
            t_exit = min(t_exit, far)
        if 0 <= t_enter < t_exit:
            x, y, z = (-math.copysign(axis == face_axis, direction[face_axis]) for axis in range(3))
            hits.append(RayHit(t_enter, index, (x, y, z)))
    return min(hits, default=None)


def _compute_exposed_area_m2(boxes: tuple[DragBox, ...], index: int, axis: int, sign: int) -> float:
    centre, size = boxes[index]
    axis_a, axis_b = (other for other in range(3) if other != axis)
    direction = [-sign * (other == axis) for other in range(3)]
    offsets = [(step + 0.5) / RAYS_PER_SIDE - 0.5 for step in range(RAYS_PER_SIDE)]
    hit_count = 0
    for offset_a, offset_b in itertools.product(offsets, offsets):
        origin = list(centre)
        origin[axis] = sign * 1000.0
        origin[axis_a] += offset_a * size[axis_a]
        origin[axis_b] += offset_b * size[axis_b]
        hit = cast_ray(boxes, origin, direction)
        hit_count += hit is not None and hit.box_index == index
    return size[axis_a] * size[axis_b] * hit_count / RAYS_PER_SIDE**2


@functools.lru_cache(maxsize=32)
def _compute_exposed_areas_m2(
    boxes: tuple[DragBox, ...], drag_scale: Vector
) -> list[tuple[float, ...]]:
    """Return each box's scaled face areas: right, left, front, back, top and bottom."""
    faces = list(itertools.product(range(3), (1, -1)))
    return [
        tuple(
            _compute_exposed_area_m2(boxes, index, axis, sign) * drag_scale[axis]
            for axis, sign in faces
        )
        for index in range(len(boxes))
    ]


class BluffBodyDrag:
    def __init__(self, name: str, boxes: Sequence[DragBox], drag_scale: Vector) -> None:
        """`drag_scale` multiplies the face areas along x, y and z, to model streamlining."""
        self._name = name
        areas_m2 = _compute_exposed_areas_m2(tuple(boxes), drag_scale)
        self._boxes = [(*box.centre_m, *faces) for box, faces in zip(boxes, areas_m2, strict=True)]

    def compute_force(
        self, s: float, u: float, w: float, angular_velocity: Vector, half_density: float
    ) -> Force:
        """Evaluate the flow at each box's own centre, which damps rotation."""
        pressure = -half_density * compute_mach_drag_factor(math.hypot(s, u, w))
        omega_x, omega_y, omega_z = angular_velocity
        fx = fy = fz = pitch = roll = yaw = 0.0
        for x, y, z, right, left, front, back, top, bottom in self._boxes:
            vx = s + omega_y * z - omega_z * y
            vy = u + omega_z * x - omega_x * z
            vz = w + omega_x * y - omega_y * x
            px = pressure * vx * vx * (right if vx > 0 else -left)
            py = pressure * vy * vy * (front if vy > 0 else -back)
            pz = pressure * vz * vz * (top if vz > 0 else -bottom)
            fx, fy, fz = fx + px, fy + py, fz + pz
            pitch += y * pz - z * py
            roll += z * px - x * pz
            yaw += x * py - y * px
        return Force(self._name, (fx, fy, fz), ZERO, (pitch, roll, yaw))
