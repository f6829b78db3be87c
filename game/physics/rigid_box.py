"""A free box as a Bullet body: a crate, a jumper, or a card's [body]."""

from panda3d.bullet import BulletBoxShape
from panda3d.core import LQuaternionf, LVector3f

from game.common.coordinates import ZERO, Quaternion, Vector
from game.physics.physics_world import PhysicsSpace, PhysicsWorld
from game.physics.static_colliders import HalfSpace, ObstacleColliders
from game.world.terrain import Terrain

LAYER_COUNT = 32


class BoxWorld(PhysicsWorld):
    """A world shared by the boxes of one drop. Each has its own layer, so none collide."""

    def __init__(self) -> None:
        super().__init__()
        self.free_layers = [1 << bit for bit in range(LAYER_COUNT)]


class RigidBox:
    def __init__(
        self,
        world: BoxWorld,
        size_m: Vector,
        mass_kg: float,
        terrain: Terrain,
        position: Vector,
        attitude: Quaternion,
        velocity: Vector,
    ) -> None:
        self._space = space = PhysicsSpace(position, world)
        layer = world.free_layers.pop()
        x, y, z = (mass_kg * side_m**2 / 12 for side_m in size_m)
        shape = BulletBoxShape(LVector3f(*size_m) / 2)
        self._body = space.add_dynamic_body([(shape, ZERO)], mass_kg, (y + z, x + z, x + y), layer)
        self._body.set_quat(LQuaternionf(*attitude))
        self._body.node().set_linear_velocity(velocity)
        self._ground_plane = HalfSpace(space, terrain, layer)
        self._ground_plane.move_under(position)
        self._obstacles = ObstacleColliders(space, terrain, layer)
        self.pose = space.get_pose(self._body)

    def apply_force(self, force_n: Vector, is_near_ground: bool) -> None:
        """`force_n` is in body axes. Obstacle colliders are updated only if `is_near_ground`."""
        self._ground_plane.move_under(self.pose.position)
        if is_near_ground:
            self._obstacles.update_nearby(self.pose.position)
        self._body.node().apply_central_force(self.pose.to_world(force_n))
        self._space.update_origin(self.pose.position)

    def read_pose(self) -> None:
        """Call after each step of the world."""
        self.pose = self._space.get_pose(self._body)

    def freeze_body(self) -> None:
        """Fix the pose permanently, and remove the box and its colliders from the world."""
        self._body.node().set_linear_velocity(ZERO)
        self._body.node().set_angular_velocity(ZERO)
        self.read_pose()
        self._space.remove_all_bodies()
