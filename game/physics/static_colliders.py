"""Static terrain and obstacle colliders for wrecks and free bodies.

A fast body tunnels through a heightfield, but never through a half-space. Each part therefore has
its own half-space, which is tangent to the terrain under the part and follows it.
"""

import math

from panda3d.bullet import BulletCylinderShape, BulletPlaneShape, Z_up
from panda3d.core import LQuaternionf, LVector3f

from game.common.coordinates import Vector
from game.physics.collision_hull import compute_solid_radius_m
from game.physics.gear.tyre import measure_ground_plane
from game.physics.physics_world import Body, PhysicsSpace
from game.world.terrain import Obstacle, Terrain

# Moving a half-space discards its contacts, so it moves only when its error exceeds this.
PLANE_TOLERANCE_M = 0.01
OBSTACLE_RANGE_M = 24.0
RADIUS_HEIGHT_FRACTION = 0.8  # A tree's cylinder has its solid radius at this relative height.


class HalfSpace:
    def __init__(self, space: PhysicsSpace, terrain: Terrain, layers: int) -> None:
        self._space, self._terrain = space, terrain
        self._body = space.add_static_body(BulletPlaneShape(LVector3f(0, 0, 1), 0), layers)
        self._anchor: Vector | None = None
        self._normal: Vector = (0.0, 0.0, 1.0)

    def remove_body(self) -> None:
        self._space.remove_body(self._body)

    def move_under(self, position: Vector, depth_m: float = 0.0) -> None:
        """Place the plane `depth_m` below the terrain's surface at `position`."""
        east_m, north_m, _ = position
        anchor = (east_m, north_m, self._terrain.get_elevation_m(east_m, north_m) - depth_m)
        if self._anchor:
            offsets = zip(anchor, self._anchor, self._normal, strict=True)
            if abs(sum((new - old) * normal for new, old, normal in offsets)) < PLANE_TOLERANCE_M:
                return
        self._anchor = anchor
        _, self._normal = measure_ground_plane(self._terrain, position)
        x, y, z = self._normal
        rotation = LQuaternionf(1 + z, -y, x, 0)  # the shortest arc from +z to the normal
        rotation.normalize()
        self._body.set_pos_quat(self._space.to_local(anchor), rotation)


class ObstacleColliders:
    """Cylinder colliders for the obstacles within OBSTACLE_RANGE_M of a moving position."""

    def __init__(self, space: PhysicsSpace, terrain: Terrain, layers: int) -> None:
        self._space, self._terrain, self._layers = space, terrain, layers
        self._bodies: dict[Obstacle, Body] = {}
        self._query_position = (math.inf, math.inf)

    def update_nearby(self, position: Vector) -> None:
        if math.dist(self._query_position, position[:2]) < OBSTACLE_RANGE_M / 2:
            return
        self._query_position = position[:2]
        nearby = self._terrain.find_obstacles(position[0], position[1], OBSTACLE_RANGE_M)
        for stale in [obstacle for obstacle in self._bodies if obstacle not in nearby]:
            self._space.remove_body(self._bodies.pop(stale))
        for obstacle in nearby:
            if obstacle not in self._bodies:
                self._bodies[obstacle] = add_obstacle_collider(self._space, obstacle, self._layers)


def add_obstacle_collider(space: PhysicsSpace, obstacle: Obstacle, layers: int) -> Body:
    radius_m = compute_solid_radius_m(
        obstacle, obstacle.base_m + RADIUS_HEIGHT_FRACTION * obstacle.height_m
    )
    body = space.add_static_body(BulletCylinderShape(radius_m, obstacle.height_m, Z_up), layers)
    centre = (obstacle.east_m, obstacle.north_m, obstacle.base_m + obstacle.height_m / 2)
    body.set_pos(space.to_local(centre))
    return body
