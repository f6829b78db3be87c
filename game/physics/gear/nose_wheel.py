"""A steered nose wheel on an oleo strut, which bends and then collapses under overload."""

import math

from game.aircraft.gear_config import STRUT_TRAVEL_M_PER_DEG, NoseWheelConfig
from game.common.coordinates import Vector
from game.common.math_utils import clamp_value, move_toward
from game.common.units import TICK_S
from game.physics.gear.contact import ContactSnapshot
from game.physics.gear.steered_wheel import SteeredWheel, SteeredWheelState
from game.physics.pose import Pose, compute_point_velocity
from game.world.ground import Ground
from game.world.surface_materials import SurfaceMaterial

HALF_STROKE_M = 0.1
GAS_COLUMN_M = 0.25  # the gas spring's force would be infinite at this compression
DAMPING_S_PER_M = 2.2  # damper force per m/s, as a multiple of the static load
REBOUND_DAMPING_FACTOR = 2.0
TYRE_DEFLECTION_M = 0.025  # under the static load
MIN_STEER_RANGE_DEG = 2.0
# The steering bungees let the wheel trail this fraction of the way toward its track, which gives
# the nose less cornering stiffness than the main wheels and makes the aircraft stable.
BUNGEE_COMPLIANCE, MAX_TRAIL_DEG, MIN_TRAIL_MPS = 0.6, 30.0, 2.0

# Stones and ruts are finer than the simulated bumps. See compute_roughness_factor.
ROUGHNESS_S_PER_M = 220.0
LOAD_FILTER_S = 0.25
# With the nose down, part of the load bends the leg aft, and it is this much weaker in bending.
BENDING_STRESS_RATIO = 14.0
WARNING_STRESS, BEND_STRESS, COLLAPSE_STRESS = 0.9, 1.5, 2.2  # multiples of the limit load
OVERLOAD_LIFE_S = 0.5  # the integral of (stress - 1) over time that collapses the leg
BENT_DAMAGE, BENT_STRENGTH_FRACTION = 0.5, 0.85
STRESS_DECAY_PER_S = 0.5  # holds a peak for long enough to read a warning
BENT_DEG, COLLAPSED_DEG, FOLD_RATE_DPS = 8.0, 80.0, 300.0
BENT_STEER_OFFSET_DEG = 1.5


def compute_roughness_factor(surface: SurfaceMaterial, speed_mps: float, radius_m: float) -> float:
    """Return the peak load on a wheel of `radius_m` as a multiple of its mean load.

    The excess is proportional to the bumps' vertical velocity, and to their height relative to the
    wheel.
    """
    vertical_mps = abs(speed_mps) * surface.bump_height_m / surface.bump_wavelength_m
    return 1 + ROUGHNESS_S_PER_M * vertical_mps * surface.bump_height_m / radius_m


class NoseWheelState(SteeredWheelState):
    stroke_m: float = 0.0  # from full extension
    mean_load_n: float = 0.0
    stress: float = 0.0
    damage: float = 0.0  # BENT_DAMAGE is bent, and 1 is collapsed
    bend_deg: float = 0.0


class NoseWheel(SteeredWheel[NoseWheelState]):
    config: NoseWheelConfig

    def __init__(self, config: NoseWheelConfig) -> None:
        super().__init__(config, NoseWheelState())

    @property
    def extended_position_m(self) -> Vector:
        x, y, z = self.config.position_m
        return x, y, z - HALF_STROKE_M

    @property
    def is_damaged(self) -> bool:
        return self.state.damage >= BENT_DAMAGE

    @property
    def is_collapsed(self) -> bool:
        return self.state.damage >= 1

    def apply_ground_forces(
        self, ground: Ground, pose: Pose, brake: float, steering: float
    ) -> None:
        state, tyre = self.state, self.patch
        if self.is_damaged:
            target_deg = COLLAPSED_DEG if self.is_collapsed else BENT_DEG
            state.bend_deg = move_toward(state.bend_deg, target_deg, FOLD_RATE_DPS * TICK_S)
        state.steer_deg = steering * self._compute_steer_range_deg(MIN_STEER_RANGE_DEG)
        arm, centre = pose.to_world(self.extended_position_m), pose.position
        hub = (centre[0] + arm[0], centre[1] + arm[1], centre[2] + arm[2])
        if tyre.sample_ground(ground, hub) and not self.is_collapsed:
            velocity = compute_point_velocity(pose.velocity, pose.angular_velocity, arm)
            right_mps, forward_mps, _ = pose.to_body(velocity)
            if forward_mps > MIN_TRAIL_MPS:
                state.steer_deg += self._compute_trail_deg(right_mps, forward_mps)
            self._apply_tyre_force(pose, velocity, self._update_strut(-tyre.clearance_m))
        else:
            state.stroke_m = tyre.load_n = 0.0
        self._update_damage(nose_down_sine=max(-math.sumprod(tyre.normal, pose.forward_axis), 0.0))

    def take_snapshot(self) -> ContactSnapshot:
        state, tyre = self.state, self.patch
        return ContactSnapshot(
            self.config.name,
            tyre.load_n,
            state.rotation_deg,
            (state.stroke_m - HALF_STROKE_M) / STRUT_TRAVEL_M_PER_DEG,
            state.bend_deg,
            state.steer_deg,
            state.stress,
            tyre.pitch_deg,
            tyre.sinkage_m,
            tyre.spray,
        )

    def enter_flight_mode(self) -> None:
        super().enter_flight_mode()
        state = self.state
        state.stroke_m = state.mean_load_n = state.stress = 0.0

    def _compute_trail_deg(self, right_mps: float, forward_mps: float) -> float:
        slip_deg = math.degrees(math.atan2(right_mps, forward_mps)) - self.state.steer_deg
        trail_deg = clamp_value(BUNGEE_COMPLIANCE * slip_deg, -MAX_TRAIL_DEG, MAX_TRAIL_DEG)
        return trail_deg + BENT_STEER_OFFSET_DEG * self.is_damaged

    def _update_strut(self, penetration_m: float) -> float:
        """Advance the stroke, and return the load.

        The strut and the tyre are massless and in series, so they share `penetration_m` and carry
        the same load. The step is implicit, about the gas spring's current stiffness.
        """
        static_n, stroke_m = self.config.static_load_n, self.state.stroke_m
        gas_n = static_n * (GAS_COLUMN_M / HALF_STROKE_M - 1)
        spring_n = gas_n * stroke_m / (GAS_COLUMN_M - stroke_m)
        spring_n_per_m = gas_n * GAS_COLUMN_M / (GAS_COLUMN_M - stroke_m) ** 2
        tyre_n_per_m = static_n / TYRE_DEFLECTION_M
        excess_n = tyre_n_per_m * (penetration_m - stroke_m) - spring_n
        damper_ns_per_m = (
            static_n * DAMPING_S_PER_M * (1 if excess_n > 0 else REBOUND_DAMPING_FACTOR)
        )
        stroke_m += excess_n / (damper_ns_per_m / TICK_S + spring_n_per_m + tyre_n_per_m)
        self.state.stroke_m = stroke_m = clamp_value(stroke_m, 0.0, 2 * HALF_STROKE_M)
        return max(tyre_n_per_m * (penetration_m - stroke_m), 0.0)

    def _update_damage(self, nose_down_sine: float) -> None:
        """An impact damages the leg at once. A lesser overload damages it over time."""
        config, state, tyre = self.config, self.state, self.patch
        state.mean_load_n += (tyre.load_n - state.mean_load_n) * TICK_S / LOAD_FILTER_S
        roughness = compute_roughness_factor(tyre.surface, tyre.rolling_mps, config.radius_m)
        limit_n = config.limit_load_n * (BENT_STRENGTH_FRACTION if self.is_damaged else 1.0)
        limit_n /= math.hypot(1.0, BENDING_STRESS_RATIO * nose_down_sine)
        impact_stress = tyre.load_n / limit_n
        stress = max(impact_stress, state.mean_load_n * roughness / limit_n)
        state.stress = max(stress, state.stress - STRESS_DECAY_PER_S * TICK_S)
        if stress > 1:
            state.damage += (stress - 1) * TICK_S / OVERLOAD_LIFE_S
            if impact_stress > BEND_STRESS:
                state.damage = max(
                    state.damage, 1.0 if impact_stress > COLLAPSE_STRESS else BENT_DAMAGE
                )
