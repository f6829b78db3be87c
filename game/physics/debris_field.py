"""The parts that have detached from an aircraft, and the obstacles within their reach."""

import math
import random
from collections.abc import Sequence

import msgspec
from panda3d.bullet import BulletCapsuleShape, Z_up
from panda3d.core import LVector3f

from game.aircraft.breakup_layout import PART_NAMES, PartName, compute_breakup_layout
from game.aircraft.structural_parts import list_parts
from game.common.coordinates import Quaternion, Vector
from game.common.units import TICK_S
from game.physics.airframe import Airframe
from game.physics.collision_hull import CollisionHull
from game.physics.physics_world import Body
from game.physics.pose import Pose
from game.physics.static_colliders import add_obstacle_collider
from game.physics.wreck_body import WRECK_LAYER, WreckBody
from game.world.ground import Ground
from game.world.terrain import MAX_OBSTACLE_HEIGHT_M, Obstacle

FIRST_GROUND_LAYER = 1 << 16  # An Airframe uses lower bits.
OBSTACLE_QUERY_INTERVAL_TICKS = 12
# A trunk is rounded at the top, so that no part comes to rest on a treetop.
TRUNK_RADIUS_M, TRUNK_HEIGHT_FRACTION = 0.3, 0.85
SCATTER_FRACTION, MAX_SCATTER_MPS = 0.13, 9.0  # of the speed before the break
REBOUND_HEIGHT_M = 3.0  # Below this, the ground stops the descent of a part as it detaches.
SPIN_RAD_PER_M = 1.2  # the angular velocity for each m/s of scatter


class PartPose(msgspec.Struct, frozen=True, gc=False):
    name: PartName
    position: Vector  # of PartLayout.centre_m
    attitude: Quaternion


class DebrisField:
    """Its bodies are in the world of `airframe`, so they advance whenever that is stepped."""

    def __init__(self, airframe: Airframe, ground: Ground) -> None:
        self.layout = compute_breakup_layout(airframe.aircraft)
        self.bodies: dict[PartName, WreckBody] = {}
        self._airframe, self._ground, self._space = airframe, ground, airframe.space
        self._colliders: dict[Obstacle, Body] = {}
        self._ticks_until_query = 0
        self._rng = random.Random(round(math.hypot(*airframe.pose.velocity) * 10))
        self.poses: tuple[PartPose, ...] = ()  # in the order of PART_NAMES

    def shed_failed_parts(self, failed_parts: int, hull: CollisionHull) -> None:
        """`failed_parts` is a mask of PART_BITS. Flaps stay on their wing."""
        for name in list_parts(failed_parts):
            if name != "flaps" and name in self.layout.parts and name not in self.bodies:
                self.detach_part(name, self._airframe.pose, 1.0)
                attached = [p for n, p in self.layout.parts.items() if n not in self.bodies]
                hull.set_boxes([*self.layout.cabin.boxes, *(p.boxes[0] for p in attached if p.cut)])

    def detach_part(self, name: PartName, aircraft_pose: Pose, speed_fraction: float) -> None:
        """The part keeps `speed_fraction` of its velocity, and is thrown outward and upward."""
        part, layer = self.layout.parts[name], FIRST_GROUND_LAYER << 1 + PART_NAMES.index(name)
        body = WreckBody(self._space, self._ground, [part], aircraft_pose, layer)
        velocity = LVector3f(*body.pose.velocity)
        scatter_mps = min(SCATTER_FRACTION * velocity.length(), MAX_SCATTER_MPS)
        outward = LVector3f(*aircraft_pose.to_world(part.centre_m)).normalized()
        direction = outward * 0.6 + LVector3f(0, 0, 0.6) + self._sample_vector() * 0.4
        east_m, north_m, alt_m = body.pose.position
        if alt_m - self._ground.terrain.get_elevation_m(east_m, north_m) < REBOUND_HEIGHT_M:
            velocity.z = max(velocity.z, 0.0)
        spin = self._sample_vector() * (SPIN_RAD_PER_M * scatter_mps)
        body.set_velocities(
            velocity * speed_fraction + direction * scatter_mps,
            LVector3f(*aircraft_pose.angular_velocity) + spin,
        )
        self.bodies[name], self._ticks_until_query = body, 0
        self._update_poses()

    def prepare_tick(self, wind_mps: Vector, cabin: WreckBody | None = None) -> bool:
        """Call before each step of the world. Return whether any body is still moving."""
        bodies = [body for body in (cabin, *self.bodies.values()) if body and not body.is_frozen]
        self._ticks_until_query -= 1
        if bodies and self._ticks_until_query < 0:
            self._ticks_until_query = OBSTACLE_QUERY_INTERVAL_TICKS - 1
            self._update_obstacles(bodies)
        for body in bodies:
            body.prepare_tick(wind_mps)
        return bool(bodies)

    def read_poses(self) -> None:
        """Call after each step of the world."""
        for body in self.bodies.values():
            if not body.is_frozen:
                body.read_pose()
        self._update_poses()

    def remove_bodies(self) -> None:
        self._update_obstacles(())
        for body in self.bodies.values():
            body.remove_body()

    def _update_poses(self) -> None:
        self.poses = tuple(
            PartPose(name, body.pose.position, body.pose.attitude)
            for name in PART_NAMES
            if (body := self.bodies.get(name))
        )

    def _sample_vector(self) -> LVector3f:
        return LVector3f(*(self._rng.uniform(-1, 1) for _ in range(3)))

    def _update_obstacles(self, bodies: Sequence[WreckBody]) -> None:
        """Keep a collider for each obstacle that one of `bodies` can reach by the next query."""
        for body in bodies:
            east_m, north_m, alt_m = body.pose.position
            travel_m = math.hypot(*body.pose.velocity) * OBSTACLE_QUERY_INTERVAL_TICKS * TICK_S
            range_m = body.radius_m + travel_m + 1.0
            height_m = alt_m - self._ground.terrain.get_elevation_m(east_m, north_m)
            is_low = height_m < MAX_OBSTACLE_HEIGHT_M + range_m
            body.obstacles = [
                obstacle
                for obstacle in (
                    self._ground.terrain.find_obstacles(east_m, north_m, range_m) if is_low else ()
                )
                if math.hypot(obstacle.east_m - east_m, obstacle.north_m - north_m)
                < range_m + obstacle.radius_m
            ]
        nearby = dict.fromkeys(obstacle for body in bodies for obstacle in body.obstacles)
        for stale in [obstacle for obstacle in self._colliders if obstacle not in nearby]:
            self._space.remove_body(self._colliders.pop(stale))
        for obstacle in nearby:
            if obstacle not in self._colliders:
                self._colliders[obstacle] = self._create_collider(obstacle)

    def _create_collider(self, obstacle: Obstacle) -> Body:
        if obstacle.kind != "tree":
            return add_obstacle_collider(self._space, obstacle, WRECK_LAYER)
        length_m = TRUNK_HEIGHT_FRACTION * obstacle.height_m
        shape = BulletCapsuleShape(TRUNK_RADIUS_M, length_m, Z_up)
        body = self._space.add_static_body(shape, WRECK_LAYER)
        centre = (obstacle.east_m, obstacle.north_m, obstacle.base_m + length_m / 2)
        body.set_pos(self._space.to_local(centre))
        return body
