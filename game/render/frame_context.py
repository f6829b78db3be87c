"""The per-frame state that every renderer receives."""

import msgspec
from panda3d.core import LPoint3f

from game.common.coordinates import ZERO, Vector
from game.sim.snapshot import Snapshot
from game.world.environment import DEFAULT_ENVIRONMENT, Environment

ORIGIN_STEP_M = 512.0


def compute_floating_origin(east_m: float, north_m: float) -> tuple[float, float]:
    """Return the scene graph's origin in world coordinates.

    It follows the aircraft, because 32-bit vertex positions jitter 20 km from the origin.
    """
    return (
        round(east_m / ORIGIN_STEP_M) * ORIGIN_STEP_M,
        round(north_m / ORIGIN_STEP_M) * ORIGIN_STEP_M,
    )


class FrameContext(msgspec.Struct, frozen=True):
    dt_s: float  # simulation time: 0 while paused
    snapshot: Snapshot
    camera_position: Vector  # in world coordinates
    origin: tuple[float, float]
    camera_forward: Vector = ZERO  # a unit vector
    aircraft_radius_m: float = 8.0  # of a sphere at the snapshot's position that bounds the model
    environment: Environment = DEFAULT_ENVIRONMENT

    def to_scene_position(self, position: Vector) -> LPoint3f:
        """Convert `position` from world to scene graph coordinates."""
        return LPoint3f(position[0] - self.origin[0], position[1] - self.origin[1], position[2])
