"""A steered wheel with no rigid body: its tyre forces act directly on the fuselage."""

import math

import msgspec

from game.aircraft.gear_config import SteeredWheelConfig
from game.common.coordinates import Vector
from game.common.units import TICK_S
from game.physics.gear.contact import GearContact
from game.physics.gear.ski import create_tyre_or_ski
from game.physics.gear.tyre import Tyre
from game.physics.physics_world import Body, PhysicsSpace
from game.physics.pose import Pose

TYRE_DAMPING = 4.0
TYRE_WIDTH_RADII = 0.75
FULL_STEER_ACCELERATION_MPS2 = 2.5  # lateral; it narrows the steering range as speed rises


class SteeredWheelState(msgspec.Struct):
    rotation_deg: float = 0.0
    steer_deg: float = 0.0


class SteeredWheel[State: SteeredWheelState](GearContact[State]):
    """The base class of the tail wheel and the nose wheel."""

    config: SteeredWheelConfig
    patch: Tyre

    def __init__(self, config: SteeredWheelConfig, state: State) -> None:
        super().__init__(config)
        self.state = state
        width_m = TYRE_WIDTH_RADII * config.radius_m
        self.patch = create_tyre_or_ski(config, width_m, config.unsprung_kg, TYRE_DAMPING)

    def attach_bodies(
        self, space: PhysicsSpace, fuselage: Body, centre_m: Vector, first_layer: int
    ) -> None:
        self._fuselage_node = fuselage.node()
        self.set_centre(centre_m)

    def set_centre(self, centre_m: Vector) -> None:
        x, y, z = self.config.position_m
        self._tread_m = (x, y + centre_m[1], z + centre_m[2] - self.config.radius_m)

    def _compute_steer_range_deg(self, min_deg: float) -> float:
        """Return the angle at full steering input, which is at least `min_deg` at any speed."""
        config = self.config
        range_rad = math.atan2(
            abs(config.wheelbase_m) * FULL_STEER_ACCELERATION_MPS2, self.patch.rolling_mps**2
        )
        return min(max(math.degrees(range_rad), min_deg), config.max_steer_deg)

    def _apply_tyre_force(self, pose: Pose, velocity: Vector, load_n: float | None = None) -> None:
        """`velocity` is the hub's, in world axes."""
        state, tyre = self.state, self.patch
        # In a right turn a tail wheel points left, and a nose wheel points right.
        steer_rad = math.radians(state.steer_deg) * math.copysign(1.0, self.config.wheelbase_m)
        axle = pose.to_world((math.cos(steer_rad), math.sin(steer_rad), 0.0))
        tyre.is_forgiving = not self.can_castor
        force_n = tyre.compute_force_n(velocity, axle, None, load_n)
        self._fuselage_node.apply_force(force_n, pose.to_world(self._tread_m))
        if not tyre.is_sliding:
            state.rotation_deg += math.degrees(tyre.rolling_mps / tyre.radius_m) * TICK_S
