"""The skid under a tricycle aircraft's tail. A light strike scrapes it and spares the hull."""

import math
from collections.abc import Sequence

from game.aircraft.component_config import GearConfig, HullBox
from game.aircraft.ground_attitude import locate_tail_skid
from game.common.coordinates import Vector
from game.physics.gear.tyre import measure_ground_plane
from game.physics.pose import Pose, compute_point_velocity
from game.world.terrain import Terrain

# Per kilogram of GearConfig.part_kg, like a tyre's.
SPRING_N_PER_M, DAMPER_NS_PER_M = 6000.0, 200.0
CRUSH_N = 300.0  # the skid yields at this load, so a hard strike reaches the hull
FRICTION_COEFFICIENT, FRICTION_FADE_MPS = 0.5, 1.0


class TailSkid:
    """It has no state between ticks, so there is nothing to save for a rewind."""

    def __init__(self, gear: GearConfig, hull: Sequence[HullBox]) -> None:
        self._position_m, self._scale_kg = locate_tail_skid(gear, hull), gear.part_kg
        self.load_n = 0.0  # as of the latest compute_loads call

    def compute_loads(self, terrain: Terrain, pose: Pose) -> tuple[Vector, Vector] | None:
        """Return the ground's force and torque in body axes, or None if the skid is clear."""
        self.load_n = 0.0
        height_m, normal = measure_ground_plane(terrain, pose.transform_point(self._position_m))
        if height_m >= 0:
            return None
        arm = pose.to_world(self._position_m)
        velocity = compute_point_velocity(pose.velocity, pose.angular_velocity, arm)
        closing_mps = max(-math.sumprod(velocity, normal), 0.0)
        elastic_n = DAMPER_NS_PER_M * closing_mps - SPRING_N_PER_M * height_m
        self.load_n = self._scale_kg * min(elastic_n, CRUSH_N)
        drag_s_per_m = FRICTION_COEFFICIENT / max(math.hypot(*velocity), FRICTION_FADE_MPS)
        x, y, z = (
            self.load_n * (n - drag_s_per_m * v) for n, v in zip(normal, velocity, strict=True)
        )
        x, y, z = force_n = pose.to_body((x, y, z))
        _, forward_m, up_m = self._position_m
        return force_n, (forward_m * z - up_m * y, up_m * x, -forward_m * x)
