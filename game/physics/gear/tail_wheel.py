"""A steerable tail wheel that breaks away to a free castor at the end of its steering travel."""

import math

from game.aircraft.gear_config import SteeredWheelConfig
from game.common.coordinates import wrap_angle_deg
from game.common.units import TICK_S
from game.physics.gear.contact import ContactSnapshot
from game.physics.gear.steered_wheel import SteeredWheel, SteeredWheelState
from game.physics.pose import Pose, compute_point_velocity
from game.world.ground import Ground

MIN_STEER_RANGE_DEG = 7.0
LINKAGE_TRAVEL_DEG = 25.0  # at full pedal
LINKAGE_EXPONENT = 5  # a progressive linkage keeps small pedal inputs fine at speed
BREAKAWAY_MARGIN_DEG = 5.0  # beyond the steering travel
MIN_BREAKAWAY_MPS = 1.0  # below this speed the tyre's side force cannot release the detent
TRAIL_M = 0.15  # from the swivel axis to the contact patch


class TailWheelState(SteeredWheelState):
    is_castoring: bool = False


class TailWheel(SteeredWheel[TailWheelState]):
    def __init__(self, config: SteeredWheelConfig) -> None:
        super().__init__(config, TailWheelState())

    def apply_ground_forces(
        self, ground: Ground, pose: Pose, brake: float, steering: float
    ) -> None:
        config, state = self.config, self.state
        travel_deg = range_deg = self._compute_steer_range_deg(MIN_STEER_RANGE_DEG)
        commanded_deg = steering * range_deg
        if self.can_castor:
            travel_deg = max(range_deg, min(LINKAGE_TRAVEL_DEG, config.max_steer_deg))
            commanded_deg += steering**LINKAGE_EXPONENT * (travel_deg - range_deg)
        arm, centre = pose.to_world(config.position_m), pose.position
        hub = (centre[0] + arm[0], centre[1] + arm[1], centre[2] + arm[2])
        if not self.patch.sample_ground(ground, hub):
            state.is_castoring, state.steer_deg = False, commanded_deg
            return
        velocity = compute_point_velocity(pose.velocity, pose.angular_velocity, arm)
        if self.can_castor:
            right_mps, forward_mps, _ = pose.to_body(velocity)
            self._update_castor(right_mps, forward_mps, max(travel_deg, LINKAGE_TRAVEL_DEG))
        if not (self.can_castor and state.is_castoring):
            state.steer_deg = commanded_deg
        self._apply_tyre_force(pose, velocity)

    def take_snapshot(self) -> ContactSnapshot:
        state, tyre = self.state, self.patch
        return ContactSnapshot(
            self.config.name,
            tyre.load_n,
            state.rotation_deg,
            0.0,
            0.0,
            state.steer_deg,
            0.0,
            tyre.pitch_deg,
            tyre.sinkage_m,
            tyre.spray,
        )

    def _update_castor(self, right_mps: float, forward_mps: float, detent_deg: float) -> None:
        """Release the detent when the hub's track is beyond `detent_deg`, and engage it within.

        A released wheel trails along the track, so it gives no side force to stop a swing.
        """
        state, speed_mps = self.state, math.hypot(right_mps, forward_mps)
        track_deg = math.degrees(math.atan2(-right_mps, forward_mps))
        if speed_mps > MIN_BREAKAWAY_MPS and abs(track_deg) > detent_deg + BREAKAWAY_MARGIN_DEG:
            state.is_castoring = True
        elif max(abs(track_deg), abs(state.steer_deg)) < detent_deg:
            state.is_castoring = False
        if state.is_castoring:
            error_deg = wrap_angle_deg(track_deg - state.steer_deg)
            fraction = min(speed_mps * TICK_S / TRAIL_M, 1.0)
            state.steer_deg = wrap_angle_deg(state.steer_deg + error_deg * fraction)
