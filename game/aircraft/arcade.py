"""The Arcade flight model: five simple forces, plus control and stabilising torques."""

import math
from typing import Annotated

import msgspec
from msgspec import Meta

from game.aircraft.actuators import Actuators
from game.aircraft.component_config import (
    Angle,
    BodyPosition,
    EngineConfig,
    NonNegative,
    Positive,
    UnitFraction,
)
from game.aircraft.engine import Engine
from game.aircraft.forces import Airflow, Force, compute_air_brake_force
from game.aircraft.ground_attitude import RotationLimit
from game.aircraft.propeller import compute_reverse_thrust
from game.common.controls import Controls
from game.common.coordinates import ZERO, Vector
from game.common.math_utils import clamp_value, map_to_unit
from game.common.units import GRAVITY_MPS2

FIN_FADE_OUT_WHEEL_LOAD = 0.3  # the weight_on_wheels at which fin drag reaches zero
# Wheel brakes fade in as speed falls, so that a fast landing rolls far despite the air brake.
FULL_BRAKE_SPEED_RATIO = 0.8  # of brakes_below_mps
MIN_BANK_COS = 0.3  # limits the turn rate in a steep bank
# Each pair is the input at which an effect is 0, and the input at which it is 1.
STEER_FADE_MPS, TRACK_FADE_MPS, TURN_FADE_MPS = (0.2, 1.5), (4.0, 10.0), (5.0, 15.0)
# Back stick fades out before a tricycle aircraft strikes its tail.
ROTATION_LEAD_S, ROTATION_FADE_DEG, ROTATION_LIMIT_AGL_M = 0.3, 4.0, 5.0
# With the stick neutral, a tricycle rotates by itself. The ratio is the rotated lift / weight.
AUTO_ROTATION_LIFT_RATIO, AUTO_ROTATION_THROTTLE, AUTO_ROTATION_STICK = (0.6, 0.8), (0.5, 0.7), 0.6
NOSE_WHEEL_PUSH = 0.3  # the fraction of forward stick that acts on the ground
UPRIGHT_FADE_COS = (-0.1, 0.2)
LEVELLING_FADE_FRACTION = (1.0, 0.8)  # of level_below_deg

Rate = Annotated[float, Meta(ge=5, le=400)]
PerSecond = Annotated[float, Meta(ge=0, le=10)]
Factor = Annotated[float, Meta(ge=0, le=20)]


class ArcadeConfig(
    msgspec.Struct,
    frozen=True,
    rename={"release_damping_gain": "release_firmness", "spool_fraction": "spool_share"},
):
    """The [arcade] table. config/aircraft/pipit.toml documents each key."""

    thrust_n: NonNegative
    lift_n_per_mps: NonNegative
    drag_mps: Positive
    drag_point_m: BodyPosition
    wing_drag: NonNegative
    fin_drag: NonNegative
    flaps_lift: Factor
    flaps_drag: Factor
    air_brake_per_s: PerSecond
    torque_nm: tuple[Positive, Positive, Positive]
    rate_dps: tuple[Rate, Rate, Rate]
    release_damping_gain: Annotated[float, Meta(ge=0, le=3)]
    level_below_deg: Angle
    level_per_s: PerSecond
    weathervane_per_s: PerSecond
    ground_control_mps: tuple[NonNegative, NonNegative]
    ground_turn_mps2: Positive
    ground_track_per_s: PerSecond
    ground_guard_nm_per_deg: NonNegative
    brakes_below_mps: Annotated[float, Meta(ge=5, le=200)] = 25.0
    spool_fraction: UnitFraction = 0.0  # of the thrust; follows the engine's power, not the lever

    def __post_init__(self) -> None:
        if self.ground_control_mps[0] >= self.ground_control_mps[1]:
            raise ValueError(
                "ground_control_mps must give the lower speed first, "
                f"found {list(self.ground_control_mps)}"
            )


class ArcadeModel:
    stall = 0.0

    def __init__(
        self,
        config: ArcadeConfig,
        mass_kg: float,
        engine_config: EngineConfig,
        rotation_limit: RotationLimit | None = None,
    ) -> None:
        """Only a tricycle aircraft has a `rotation_limit`."""
        self._rotation_limit = rotation_limit
        self._config, self._mass_kg, self._engine_config = config, mass_kg, engine_config
        self.brake_fraction = 1.0
        self._max_rates = tuple(math.radians(rate) for rate in config.rate_dps)
        self._damping = tuple(
            torque / rate for torque, rate in zip(config.torque_nm, self._max_rates, strict=True)
        )

    def set_mass(self, mass_kg: float) -> None:
        self._mass_kg = mass_kg

    def set_ice(self, ice: float) -> None:
        """Arcade's formulas are the same in any weather."""

    def compute_steering(self, controls: Controls) -> float:
        """Roll steers like yaw and the toe brakes, because beginners use it on the ground too."""
        return clamp_value(controls.yaw + controls.roll + controls.differential_brake)

    def compute_forces(
        self, air: Airflow, controls: Controls, actuators: Actuators, engine: Engine
    ) -> list[Force]:
        config, s, u, w = self._config, air.s, air.u, air.w
        throttle = controls.throttle * engine.power_limit
        throttle += config.spool_fraction * (engine.power_fraction - throttle)
        thrust_n = config.thrust_n * throttle * (1 - engine.reverse)
        lift_n = config.lift_n_per_mps * abs(u) * (1 + (config.flaps_lift - 1) * actuators.flaps)
        drag_n = u * abs(u) / config.drag_mps**2 * (1 + (config.flaps_drag - 1) * actuators.flaps)
        # sin(atan2(w, u)) × (u² + w²) is w × hypot(u, w).
        wing_n = -config.wing_drag * w * math.hypot(u, w)
        fin_n = -config.fin_drag * s * math.hypot(u, s)
        if air.weight_on_wheels:
            fin_n *= map_to_unit(air.weight_on_wheels, FIN_FADE_OUT_WHEEL_LOAD, 0.0)
        if controls.brake:
            limit_mps = config.brakes_below_mps
            self.brake_fraction = map_to_unit(
                air.ground_velocity_mps[1], limit_mps, FULL_BRAKE_SPEED_RATIO * limit_mps
            )
        stick = self._compute_stick_input(air, controls, lift_n)
        forces = [
            Force("thrust", (0.0, thrust_n, 0.0)),
            Force("lift", (0.0, 0.0, lift_n)),
            Force("forward drag", (0.0, -drag_n, 0.0), config.drag_point_m),
            Force("wing drag", (0.0, 0.0, wing_n)),
            Force("fin drag", (fin_n, 0.0, 0.0)),
            Force("controls", ZERO, ZERO, self._compute_control_torque(stick)),
            Force("steadying", ZERO, ZERO, self._compute_damping_torque(air, stick)),
        ]
        if controls.air_brake:
            damping_per_s = config.air_brake_per_s * controls.air_brake
            forces.append(compute_air_brake_force(air, damping_per_s * self._mass_kg))
        if engine.reverse:
            forces.append(compute_reverse_thrust(self._engine_config, air, engine))
        if air.grounded:
            forces.append(Force("ground guard", ZERO, ZERO, self._compute_ground_guard_torque(air)))
        return forces

    def _compute_stick_input(self, air: Airflow, controls: Controls, lift_n: float) -> Vector:
        """Return pitch, roll and yaw input, reduced on the ground to prevent overturning."""
        grounded, pitch = air.grounded, controls.pitch
        if grounded and self._rotation_limit and not pitch and not controls.brake:
            lift_off_rad = math.radians(self._rotation_limit.lift_off_pitch_deg)
            lift_n += self._config.wing_drag * air.u * abs(air.u) * math.tan(lift_off_rad)
            pitch = map_to_unit(lift_n / self._mass_kg / GRAVITY_MPS2, *AUTO_ROTATION_LIFT_RATIO)
            pitch *= map_to_unit(controls.throttle, *AUTO_ROTATION_THROTTLE) * AUTO_ROTATION_STICK
        if self._rotation_limit and pitch > 0 and air.agl_m < ROTATION_LIMIT_AGL_M:
            max_deg = self._rotation_limit.compute_max_pitch_deg(air.agl_m)
            predicted_rad = air.ground_normal[1] + ROTATION_LEAD_S * air.angular_velocity[0]
            pitch *= map_to_unit(math.degrees(predicted_rad), max_deg, max_deg - ROTATION_FADE_DEG)
        if not grounded:
            return pitch, controls.roll, controls.yaw
        config, rolling_mps = self._config, air.ground_velocity_mps[1]
        authority = 1 - grounded * (1 - map_to_unit(air.u, *config.ground_control_mps))
        max_steer = config.ground_turn_mps2 / max(rolling_mps, 1.0) / self._max_rates[2]
        steer_gain = min(max_steer, map_to_unit(rolling_mps, *STEER_FADE_MPS))
        steer = self.compute_steering(controls) * steer_gain
        yaw = controls.yaw + (steer - controls.yaw) * grounded
        if self._rotation_limit and pitch < 0:
            authority *= 1 - grounded * (1 - NOSE_WHEEL_PUSH)
        return pitch * authority, controls.roll * (1 - grounded), yaw

    def _compute_control_torque(self, stick: Vector) -> Vector:
        pitch_nm, roll_nm, yaw_nm = self._config.torque_nm
        return pitch_nm * stick[0], roll_nm * stick[1], -yaw_nm * stick[2]

    def _compute_damping_torque(self, air: Airflow, stick: Vector) -> Vector:
        """Damp the angular velocity toward that of a coordinated turn.

        At full input the damping balances the control torque at `rate_dps`. It increases as the
        input decreases, which stops a rotation quickly and makes small inputs finer.
        """
        config, (up_x, up_y, up_z), airborne = self._config, air.up, 1 - air.grounded
        speed_mps = math.hypot(air.s, air.u, air.w) + 1e-6

        # Turn about the world vertical, not the body's up axis, to preserve the pitch angle.
        bank_tan = -up_x / max(up_z, MIN_BANK_COS)
        weathervane_rate = config.weathervane_per_s * air.s / speed_mps
        turn_rate = GRAVITY_MPS2 * bank_tan / speed_mps + weathervane_rate
        upright = map_to_unit(up_z, *UPRIGHT_FADE_COS)
        turn_rate *= airborne * upright * map_to_unit(air.u, *TURN_FADE_MPS)
        if air.grounded:
            sideways_mps, rolling_mps, _ = air.ground_velocity_mps
            skid = math.atan2(sideways_mps, abs(rolling_mps))
            skid *= map_to_unit(rolling_mps, *TRACK_FADE_MPS)
            turn_rate += air.grounded * config.ground_track_per_s * skid

        bank = math.atan2(-up_x, up_z)
        levelling_rate = 0.0
        if not stick[1] and config.level_below_deg:
            bank_fraction = math.degrees(abs(bank)) / config.level_below_deg
            fade = map_to_unit(bank_fraction, *LEVELLING_FADE_FRACTION)
            levelling_rate = -bank * config.level_per_s * fade * airborne

        (omega_x, omega_y, omega_z), (pitch, roll, yaw) = air.angular_velocity, self._damping
        gain = config.release_damping_gain
        return (
            pitch * (1 + gain * (1 - abs(stick[0]))) * (-turn_rate * up_x - omega_x),
            roll * (1 + gain * (1 - abs(stick[1]))) * (levelling_rate - turn_rate * up_y - omega_y),
            yaw * (1 + gain * (1 - abs(stick[2])) * airborne) * (-turn_rate * up_z - omega_z),
        )

    def _compute_ground_guard_torque(self, air: Airflow) -> Vector:
        """Return a spring torque that opposes nose-down pitch and roll relative to the ground."""
        up_x, up_y, _ = air.ground_normal
        stiffness = math.degrees(self._config.ground_guard_nm_per_deg) * air.grounded
        nose_down = 0.0 if self._rotation_limit else max(-up_y, 0.0)  # A nose wheel needs no help.
        return stiffness * nose_down, stiffness * up_x, 0.0
