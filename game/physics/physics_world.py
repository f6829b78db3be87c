"""A Bullet world, and groups of bodies in it that each have a floating origin."""

from collections.abc import Sequence
from typing import cast

from panda3d.bullet import BulletRigidBodyNode, BulletShape, BulletWorld
from panda3d.core import (
    BitMask32,
    LPoint3f,
    LQuaternionf,
    NodePath,
    TransformState,
    load_prc_file_data,
)

from game.common.coordinates import ZERO, Vector
from game.common.units import GRAVITY_MPS2, TICK_S
from game.physics.pose import Pose, compute_body_axes, compute_point_velocity

load_prc_file_data(
    "physics",
    # With fewer iterations the legs exceed their hinge limits. Split impulse resolves a wreck's
    # penetration without adding velocity. Each step creates transforms, which would accumulate in
    # the cache.
    "bullet-solver-iterations 30\nbullet-split-impulse true\ntransform-cache false",
)

# Bullet is single precision: 32 km from the origin, a slow body's step would round to zero.
RECENTRE_DISTANCE_M = 100.0
WRECK_FRICTION = 0.9

type Body = "NodePath[BulletRigidBodyNode]"
Shapes = Sequence[tuple[BulletShape, Vector]]  # each with its position in the body's frame


class PhysicsWorld:
    """A Bullet world with gravity. Each instance allocates 8 MB, even when empty."""

    def __init__(self) -> None:
        self.bullet = BulletWorld()
        self.bullet.set_gravity(0, 0, -GRAVITY_MPS2)

    def step_tick(self) -> None:
        self.bullet.do_physics(TICK_S, 0)


class PhysicsSpace:
    """A group of bodies with a floating origin.

    Spaces can share a world if their bodies share no collision layer.
    """

    def __init__(self, origin: Vector, world: PhysicsWorld) -> None:
        self.origin, self.world = origin, world
        self._root = NodePath("space")

    def _attach_node(self, node: BulletRigidBodyNode, layers: int) -> Body:
        """Two bodies collide only if they share a bit of `layers`."""
        node.set_into_collide_mask(BitMask32(layers))
        node.set_friction(WRECK_FRICTION)
        self.world.bullet.attach(node)
        return self._root.attach_new_node(node)

    def add_dynamic_body(
        self, shapes: Shapes, mass_kg: float, inertia: Vector, layers: int
    ) -> Body:
        node = BulletRigidBodyNode("moving")
        for shape, position in shapes:
            node.add_shape(shape, TransformState.make_pos(position))
        node.set_mass(mass_kg)
        node.set_inertia(inertia)
        node.set_linear_damping(0.0)
        node.set_angular_damping(0.0)
        node.set_deactivation_enabled(False)
        return self._attach_node(node, layers)

    def add_static_body(self, shape: BulletShape, layers: int) -> Body:
        node = BulletRigidBodyNode("fixed")
        node.add_shape(shape)
        return self._attach_node(node, layers)

    def remove_body(self, body: Body) -> None:
        self.world.bullet.remove(body.node())
        body.remove_node()

    def remove_all_bodies(self) -> None:
        for body in self._root.get_children():
            self.remove_body(cast(Body, body))

    def to_local(self, position: Vector) -> LPoint3f:
        origin = self.origin
        return LPoint3f(position[0] - origin[0], position[1] - origin[1], position[2] - origin[2])

    def get_position(self, body: Body) -> Vector:
        local, origin = body.get_pos(), self.origin
        return origin[0] + local[0], origin[1] + local[1], origin[2] + local[2]

    def get_pose(self, body: Body, point_m: Vector = ZERO) -> Pose:
        """Return the world pose of `point_m`, which is given in the frame of `body`."""
        node, q = body.node(), body.get_quat()
        v, w = node.get_linear_velocity(), node.get_angular_velocity()
        attitude, angular_velocity = (q[0], q[1], q[2], q[3]), (w[0], w[1], w[2])
        right, forward, up = compute_body_axes(attitude)
        _, y, z = point_m  # x must be 0
        arm = (y * forward[0] + z * up[0], y * forward[1] + z * up[1], y * forward[2] + z * up[2])
        east, north, alt = self.get_position(body)
        position = (east + arm[0], north + arm[1], alt + arm[2])
        velocity = compute_point_velocity((v[0], v[1], v[2]), angular_velocity, arm)
        return Pose(position, velocity, angular_velocity, attitude, right, forward, up)

    def update_origin(self, position: Vector) -> None:
        """Move the origin to `position` if it is far away. Call before each world step."""
        origin = self.origin
        east, north, up = position[0] - origin[0], position[1] - origin[1], position[2] - origin[2]
        if abs(east) + abs(north) + abs(up) > RECENTRE_DISTANCE_M:
            shift = LPoint3f(round(east), round(north), round(up))
            self.origin = (origin[0] + shift[0], origin[1] + shift[1], origin[2] + shift[2])
            for body in self._root.get_children():
                body.set_pos_quat(LPoint3f(body.get_pos() - shift), LQuaternionf(body.get_quat()))
