"""The wing and wheel cameras, which are fixed to the airframe at points derived from its model."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

import numpy as np
from panda3d.core import LQuaterniond, LVector3d

from game.aircraft.aircraft_file import Aircraft
from game.common.coordinates import Vector, compute_bearing_deg
from game.render.cameras.camera_pose import CameraPose, make_rotation, to_tuple
from game.render.cameras.free_look import FreeLook
from game.sim.snapshot import Snapshot
from game.world.terrain import FloatArray, Terrain

MountName = Literal["wing", "wheel"]

MESH_CLEARANCE_M = 0.3  # contains the near plane's corners at the widest field of view
GROUND_CLEARANCE_M = 0.3
WING_FOV_SCALE, WHEEL_FOV_SCALE = 1.4, 1.25
WING_TIP_FRACTION = 0.8  # The tip is the part of the model beyond this fraction of the half span.
WING_OFFSET_SPANS = (0.11, 0.045)  # behind the trailing edge, and below or above the wing
WING_AIM_FRACTION = 0.52  # of the angle to the cabin, so that the flight path is in view too
WHEEL_OFFSET_RADII = (1.5, 3.2, 0.9)  # outboard of, behind and above the hub
SKI_OFFSET_RADII = (1.6, 4.2, 0.5)
FLOAT_OFFSET_DEPTHS = (1.7, 3.0, 1.75)  # from the keel at the step
WHEEL_OFFSET_MARGIN_M = 0.15  # added to the radius, so that a small wheel does not fill the view
WHEEL_AIM_DEG = (14.0, -7.0)  # right and up


class CameraMount(NamedTuple):
    position_m: Vector  # in body axes
    right_deg: float
    up_deg: float
    fov_scale: float


CameraMounts = Mapping[MountName, CameraMount]


def compute_camera_mounts(
    aircraft: Aircraft, triangles: FloatArray, pilot_eye: Vector
) -> CameraMounts:
    """Return the mounts on the left side. `triangles` is indexed [triangle, vertex, body axis]."""
    vertices = triangles.reshape(-1, 3)
    left_m, span_m = float(vertices[:, 0].min()), float(np.ptp(vertices[:, 0]))
    tip = vertices[vertices[:, 0] <= left_m + (1 - WING_TIP_FRACTION) * span_m / 2]
    (_, trailing_m, bottom_m), (_, _, top_m) = tip.min(0).tolist(), tip.max(0).tolist()
    behind_m, vertical_m = (span_m * fraction for fraction in WING_OFFSET_SPANS)
    # The camera is on the side of the wing from which the cabin is visible.
    is_high_wing = top_m > pilot_eye[2]
    height_m = bottom_m - vertical_m if is_high_wing else top_m + vertical_m
    wing = _move_outboard(triangles, (left_m, trailing_m - behind_m, height_m))
    cabin_deg = compute_bearing_deg(-wing[0], pilot_eye[1] - wing[1])

    wheel = _locate_gear_camera(aircraft)
    return {
        "wing": CameraMount(wing, WING_AIM_FRACTION * cabin_deg, -5.0, WING_FOV_SCALE),
        "wheel": CameraMount(_move_outboard(triangles, wheel), *WHEEL_AIM_DEG, WHEEL_FOV_SCALE),
    }


def _locate_gear_camera(aircraft: Aircraft) -> Vector:
    if floats := aircraft.fitted_floats:
        (right_m, forward_m, up_m), unit_m = floats.step_m, floats.depth_m
        factors = FLOAT_OFFSET_DEPTHS
    else:
        right_m, forward_m, up_m = aircraft.gear.wheel_m
        unit_m = aircraft.gear.wheel_radius_m + WHEEL_OFFSET_MARGIN_M
        factors = SKI_OFFSET_RADII if aircraft.fitted_skis else WHEEL_OFFSET_RADII
    outboard_m, behind_m, above_m = (unit_m * factor for factor in factors)
    return -abs(right_m) - outboard_m, forward_m - behind_m, up_m + above_m


def _move_outboard(triangles: FloatArray, position_m: Vector) -> Vector:
    """Move `position_m` left until it clears each triangle's bounds by `MESH_CLEARANCE_M`."""
    lower = triangles.min(axis=1) - MESH_CLEARANCE_M
    upper = triangles.max(axis=1) + MESH_CLEARANCE_M
    is_in_line = ((lower < position_m) & (upper > position_m))[:, 1:].all(axis=1)
    right_m = lower[is_in_line, 0].min(initial=position_m[0])
    return float(right_m), float(position_m[1]), float(position_m[2])


class MountedCamera:
    def __init__(self, terrain: Terrain, mount: CameraMount) -> None:
        self.free_look = FreeLook(max_right_deg=150, max_down_deg=60, max_up_deg=60)
        self.head_correction = LQuaterniond()  # undoes the mount's yaw, in world axes
        self._terrain, self._mount = terrain, mount

    def update_pose(self, dt_s: float, snapshot: Snapshot, tan_half_fov: float) -> CameraPose:
        self.free_look.update_angles(dt_s, recentring=snapshot.ground_speed_mps > 1.0)
        mount, look, body = self._mount, self.free_look, LQuaterniond(*snapshot.attitude)
        position = LVector3d(*snapshot.position) + body.xform(LVector3d(*mount.position_m))
        elevation_m = self._terrain.get_elevation_m(position.x, position.y)
        position.z = max(position.z, elevation_m + GROUND_CLEARANCE_M)
        up_deg = mount.up_deg + look.up_deg
        attitude = make_rotation(mount.right_deg + look.right_deg, up_deg) * body
        self.head_correction = attitude.conjugate() * (make_rotation(look.right_deg, up_deg) * body)
        return CameraPose(to_tuple(position), attitude, tan_half_fov * mount.fov_scale)
