"""Collision tests of an aircraft's hull boxes and propeller against terrain and obstacles."""

import itertools
import math
from collections.abc import Sequence

from game.aircraft.aircraft_file import Aircraft
from game.aircraft.component_config import HullBox
from game.common.coordinates import Vector
from game.common.math_utils import clamp_value
from game.physics.pose import Pose
from game.world.terrain import Obstacle, Terrain

# Only this inner fraction of a tree's crown radius is solid.
SOLID_CROWN_FRACTION = 0.7
TRUNK_RADIUS_M = 0.2


def find_lowest_corner(box: HullBox, down: Vector) -> Vector:
    """Return the corner of `box` that is furthest along `down`. Both are in body axes."""
    (x, y, z), (width, length, height) = box.centre_m, box.size_m
    return (
        x + math.copysign(width / 2, down[0]),
        y + math.copysign(length / 2, down[1]),
        z + math.copysign(height / 2, down[2]),
    )


def compute_solid_radius_m(obstacle: Obstacle, alt_m: float) -> float:
    """Return the collision radius of `obstacle` at `alt_m`, or -1 above its top."""
    fraction = (alt_m - obstacle.base_m) / obstacle.height_m
    if fraction > 1:
        return -1.0
    if obstacle.kind != "tree":
        return obstacle.radius_m
    return TRUNK_RADIUS_M + SOLID_CROWN_FRACTION * obstacle.radius_m * min(1 - fraction, 1.0)


def is_box_touching(pose: Pose, box: HullBox, obstacle: Obstacle) -> bool:
    """Test the point of `box` nearest the obstacle's axis, found by alternating projection."""
    east_m, north_m, alt_m = pose.position
    top_m = obstacle.base_m + obstacle.height_m
    to_top = (obstacle.east_m - east_m, obstacle.north_m - north_m, top_m - alt_m)
    (cx, cy, cz), (width, length, height) = box.centre_m, box.size_m
    nearest = pose.to_world(box.centre_m)
    for _ in range(2):
        x, y, z = pose.to_body((to_top[0], to_top[1], min(nearest[2] - height / 2, to_top[2])))
        nearest = pose.to_world(
            (
                clamp_value(x, cx - width / 2, cx + width / 2),
                clamp_value(y, cy - length / 2, cy + length / 2),
                clamp_value(z, cz - height / 2, cz + height / 2),
            )
        )
    distance_m = math.hypot(nearest[0] - to_top[0], nearest[1] - to_top[1])
    return distance_m < compute_solid_radius_m(obstacle, alt_m + nearest[2] - 1e-6)


class CollisionHull:
    def __init__(self, aircraft: Aircraft) -> None:
        self._aircraft, gear = aircraft, aircraft.gear
        self.bounding_radius_m = max(
            *(
                math.hypot(*contact.position_m) + contact.radius_m
                for contact in gear.list_contacts()
            ),
            *(math.hypot(*find_lowest_corner(box, box.centre_m)) for box in aircraft.hull),
        )
        gear_width_m, diameter_m = 2 * gear.wheel_m[0] + gear.wheel_width_m, 2 * gear.wheel_radius_m
        self._undercarriage = HullBox(
            "cabin", (0.0, *gear.wheel_m[1:]), (gear_width_m, diameter_m, diameter_m)
        )
        if floats := aircraft.fitted_floats:
            x, y, z = floats.step_m
            size_m = (2 * x + floats.beam_m, floats.length_m, floats.depth_m)
            self._undercarriage = box = HullBox("cabin", (0.0, y, z + floats.depth_m / 2), size_m)
            corner_m = math.hypot(*find_lowest_corner(box, box.centre_m))
            self.bounding_radius_m = max(self.bounding_radius_m, corner_m)
        self.set_boxes(aircraft.hull)

    def set_boxes(self, boxes: Sequence[HullBox]) -> None:
        """Replace the hull boxes, which change when a part detaches in flight."""
        self._solid_boxes = (*boxes, self._undercarriage)
        # Precomputed, because find_part_in_ground runs on every tick near the ground.
        self._lowest_corners_by_signs = {
            signs: [(box, find_lowest_corner(box, signs)) for box in boxes]
            for signs in itertools.product((-1.0, 1.0), (-1.0, 1.0), (-1.0, 1.0))
        }

    def find_part_in_ground(self, pose: Pose, terrain: Terrain, down: Vector) -> HullBox | None:
        """`down` points into the ground, in body axes."""
        (x, y, z), (east_m, north_m, alt_m) = down, pose.position
        signs = (math.copysign(1.0, x), math.copysign(1.0, y), math.copysign(1.0, z))
        for box, corner in self._lowest_corners_by_signs[signs]:
            x, y, z = pose.to_world(corner)
            if alt_m + z < terrain.get_elevation_m(east_m + x, north_m + y):
                return box
        return None

    def is_propeller_in_ground(self, height_m: float, down: Vector) -> bool:
        """`height_m` is the distance from the ground plane to the centre of mass."""
        engine = self._aircraft.engine
        x, y, z = engine.propeller_m
        hub_m = x * down[0] + y * down[1] + z * down[2]
        return hub_m + engine.propeller_radius_m * math.hypot(down[0], down[2]) > height_m

    def find_struck_obstacle(self, pose: Pose, obstacles: Sequence[Obstacle]) -> Obstacle | None:
        east_m, north_m, alt_m = pose.position
        for obstacle in obstacles:
            to_east, to_north = obstacle.east_m - east_m, obstacle.north_m - north_m
            if math.hypot(to_east, to_north) > self.bounding_radius_m + obstacle.radius_m:
                continue
            to_top = obstacle.base_m + obstacle.height_m - alt_m
            if to_top > -self.bounding_radius_m and any(
                is_box_touching(pose, box, obstacle) for box in self._solid_boxes
            ):
                return obstacle
        return None
