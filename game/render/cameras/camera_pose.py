"""The camera pose, and the geometry that all camera controllers share."""

import math
from typing import NamedTuple

from panda3d.core import GraphicsOutput, Lens, LQuaterniond, LVecBase3d, LVector3d, look_at

from game.common.coordinates import Vector
from game.sim.snapshot import Snapshot
from game.world.terrain import Terrain

UP = LVector3d(0, 0, 1)
REFERENCE_ASPECT = 16 / 9
MIN_CLEARANCE_M = 1.2  # of an exterior camera; also keeps its near plane above the terrain
SIGHT_LINE_SAMPLE_COUNT = 10


class CameraPose(NamedTuple):
    position: Vector
    attitude: LQuaterniond  # body axes: x right, y forward, z up
    tan_half_fov: float  # of the vertical field of view

    def project_point(self, point: Vector, aspect: float) -> tuple[float, float, bool]:
        """Return the screen x and y (-1..1) of `point`, and whether it is in front.

        For a point behind the camera, x and y give the direction of the shortest turn to it.
        """
        offset = LVector3d(*point) - LVector3d(*self.position)
        right, forward, up = self.attitude.conjugate().xform(offset)
        half_height = max(abs(forward), 1e-6) * self.tan_half_fov
        return right / (half_height * aspect), up / half_height, forward > 0

    def compute_view_ray(self, x: float, y: float, aspect: float) -> Vector:
        """Return the unit world direction through the screen point (`x`, `y`)."""
        view_direction = LVector3d(
            x * self.tan_half_fov * aspect, 1, y * self.tan_half_fov
        ).normalized()
        return to_tuple(self.attitude.xform(view_direction))

    def configure_lens(self, lens: Lens, aspect: float, near_m: float, far_m: float) -> None:
        lens.set_film_size(2 * self.tan_half_fov * aspect, 2 * self.tan_half_fov)
        lens.set_focal_length(1.0)
        lens.set_near_far(near_m, far_m)


def get_aspect_ratio(window: GraphicsOutput) -> float:
    return max(window.get_x_size(), 1) / max(window.get_y_size(), 1)


def get_velocity_vector(snapshot: Snapshot) -> LVector3d:
    return LVector3d(snapshot.v_east_mps, snapshot.v_north_mps, snapshot.v_up_mps)


def to_tuple(vector: LVecBase3d) -> Vector:
    return vector.x, vector.y, vector.z


def compute_tan_half_fov(field_of_view_deg: float) -> float:
    """`field_of_view_deg` is horizontal at 16:9. A wider window shows more at the sides."""
    return math.tan(math.radians(field_of_view_deg) / 2) / REFERENCE_ASPECT


def make_rotation(
    right_deg: float = 0.0, up_deg: float = 0.0, roll_deg: float = 0.0
) -> LQuaterniond:
    """Return a rotation in body axes. Apply it as `make_rotation(...) * attitude`."""
    rotation = LQuaterniond()
    rotation.set_hpr(LVector3d(-right_deg, up_deg, roll_deg))
    return rotation


def make_look_rotation(forward: LVector3d, up: LVector3d = UP) -> LQuaterniond:
    attitude = LQuaterniond()
    look_at(attitude, forward, up)
    return attitude


def make_framing_pose(
    position: LVector3d,
    subject: LVector3d,
    tan_half_fov: float,
    screen_position: tuple[float, float],
    up: LVector3d = UP,
) -> CameraPose:
    """Return the pose at `position` that shows `subject` near `screen_position` at 16:9."""
    right_deg = math.degrees(math.atan(screen_position[0] * tan_half_fov * REFERENCE_ASPECT))
    up_deg = math.degrees(math.atan(screen_position[1] * tan_half_fov))
    return CameraPose(
        to_tuple(position),
        make_rotation(-right_deg, -up_deg) * make_look_rotation(subject - position, up),
        tan_half_fov,
    )


def find_obstacle_top_m(terrain: Terrain, position: LVector3d, radius_m: float) -> float:
    """Return the altitude of the highest obstacle within `radius_m`, or else of the terrain."""
    tops_m = [
        obstacle.base_m + obstacle.height_m
        for obstacle in terrain.find_obstacles(position.x, position.y, radius_m)
        if math.hypot(obstacle.east_m - position.x, obstacle.north_m - position.y)
        < radius_m + obstacle.radius_m
    ]
    return max([terrain.get_elevation_m(position.x, position.y), *tops_m])


def compute_sight_line_lift_m(terrain: Terrain, position: LVector3d, subject: LVector3d) -> float:
    """Return how far `position` must rise for its sight line to `subject` to clear the terrain."""
    east_m, north_m, alt_m = subject
    east_offset_m, north_offset_m = position.x - east_m, position.y - north_m
    # A wreck may be below the surface.
    alt_m = max(alt_m, terrain.get_elevation_m(east_m, north_m))
    lift_m = 0.0
    for sample in range(1, SIGHT_LINE_SAMPLE_COUNT + 1):
        fraction = sample / SIGHT_LINE_SAMPLE_COUNT
        elevation_m = terrain.get_elevation_m(
            east_m + east_offset_m * fraction, north_m + north_offset_m * fraction
        )
        required_alt_m = alt_m + (elevation_m - alt_m) / fraction + MIN_CLEARANCE_M
        lift_m = max(lift_m, required_alt_m - position.z)
    return lift_m
