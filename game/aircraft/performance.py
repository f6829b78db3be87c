"""Performance estimates computed from a flight model's forces, without running a simulation.

Stall points, best climb and top speed are computed on first use, in a few milliseconds, and cached.
"""

import functools
import math
from collections.abc import Callable
from typing import NamedTuple

from game.aircraft.aircraft_file import Aircraft
from game.aircraft.forces import Airflow, sum_forces
from game.aircraft.model_factory import create_flight_model, create_systems
from game.common.controls import Controls
from game.common.coordinates import ZERO, Vector
from game.common.enums import FlightModelName
from game.common.math_utils import clamp_value
from game.common.units import GRAVITY_MPS2
from game.world.atmosphere import STANDARD_TEMPERATURE_C, compute_air_density_kg_m3

MIN_SPEED_MPS, MAX_SPEED_MPS = 3.0, 250.0
PROBE_MPS, PROBE_THROTTLE = 30.0, 0.3
MIN_AOA_DEG, MAX_AOA_DEG = -20.0, 40.0
STALL_AOA_RANGE_DEG, STALL_PITCH_INPUT = (4.0, 30.0), 0.8
BEST_CLIMB_STALL_MULTIPLES = (1.1, 3.0)
CRUISE_AOA_DEG = 2.0
PITCH_STEP = 0.02  # finite-difference step of the pitch input
AOA_TOLERANCE_DEG, PITCH_TOLERANCE = 0.01, 0.001
PERTURBATION = 0.2  # finite-difference step of a control input, and of a rotation rate in rad/s
INVERSE_GOLDEN_RATIO = (math.sqrt(5) - 1) / 2


class TrimState(NamedTuple):
    """Steady, straight flight with the wings level."""

    aoa_deg: float
    pitch: float  # the pitch input that holds this state, with the trim at 0
    climb_mps: float


class StallPoint(NamedTuple):
    speed_mps: float
    aoa_deg: float


class ControlPower(NamedTuple):
    """Control response in pitch, roll and yaw.

    Angular acceleration = input × acceleration_dps2 - rate × damping_per_s.
    """

    acceleration_dps2: Vector
    damping_per_s: Vector


def _find_maximum(function: Callable[[float], float], low: float, high: float) -> float:
    """Return the argument that maximises the unimodal `function`, by golden-section search."""
    left = high - INVERSE_GOLDEN_RATIO * (high - low)
    right = low + INVERSE_GOLDEN_RATIO * (high - low)
    left_value, right_value = function(left), function(right)
    for _ in range(9):
        if left_value > right_value:
            high, right, right_value = right, left, left_value
            left = high - INVERSE_GOLDEN_RATIO * (high - low)
            left_value = function(left)
        else:
            low, left, left_value = left, right, right_value
            right = low + INVERSE_GOLDEN_RATIO * (high - low)
            right_value = function(right)
    return (left + right) / 2


def _find_bracket(
    predicate: Callable[[float], bool], low: float, high: float, iterations: int
) -> tuple[float, float]:
    """Bisect to the interval in which `predicate` changes from False (at `low`) to True."""
    for _ in range(iterations):
        middle = (low + high) / 2
        low, high = (low, middle) if predicate(middle) else (middle, high)
    return low, high


class Performance:
    """Estimates for one mass and altitude. Speeds are true airspeeds, out of ground effect."""

    def __init__(
        self,
        aircraft: Aircraft,
        model: FlightModelName,
        mass_kg: float,
        alt_m: float,
        sea_level_temperature_c: float = STANDARD_TEMPERATURE_C,
        ice: float = 0.0,
    ) -> None:
        self._aircraft = aircraft
        self._model_name = model
        self.mass_kg = mass_kg
        self._density_kg_m3 = compute_air_density_kg_m3(alt_m, sea_level_temperature_c)
        self._model = create_flight_model(aircraft, model, mass_kg)
        self._model.set_ice(ice)
        self._weight_n = mass_kg * GRAVITY_MPS2
        self._climb_cache: dict[tuple[float, float], list[float]] = {}

    def compute_loads(
        self, speed_mps: float, aoa_deg: float, controls: Controls, angular_velocity: Vector = ZERO
    ) -> tuple[float, float, Vector]:
        """Return lift, thrust minus drag, and the torque in body axes."""
        sin, cos = math.sin(math.radians(aoa_deg)), math.cos(math.radians(aoa_deg))
        air = Airflow(
            0.0,
            speed_mps * cos,
            -speed_mps * sin,
            angular_velocity,
            density_kg_m3=self._density_kg_m3,
        )
        systems = create_systems(self._aircraft, self._model_name, controls)
        forces = self._model.compute_forces(air, controls, *systems)
        (_, forward_n, up_n), torque_nm = sum_forces(forces)
        return up_n * cos + forward_n * sin, forward_n * cos - up_n * sin, torque_nm

    def compute_ground_loads(
        self, speed_mps: float, ground_mps: float, aoa_deg: float, controls: Controls
    ) -> tuple[float, float, float]:
        """Return lift, thrust minus drag, and the maximum braking force during a ground roll."""
        sin, cos = math.sin(math.radians(aoa_deg)), math.cos(math.radians(aoa_deg))
        gear, floats = self._aircraft.gear, self._aircraft.fitted_floats
        air = Airflow(
            u=speed_mps * cos,
            w=-speed_mps * sin,
            ground_velocity_mps=(0.0, ground_mps, 0.0),
            density_kg_m3=self._density_kg_m3,
            agl_m=-floats.step_m[2] if floats else gear.wheel_radius_m - gear.wheel_m[2],
            grounded=1.0,
        )
        systems = create_systems(self._aircraft, self._model_name, controls)
        (_, forward_n, up_n), _ = sum_forces(self._model.compute_forces(air, controls, *systems))
        brakes_n = 2 * gear.brake_n * controls.brake * self._model.brake_fraction
        return up_n * cos + forward_n * sin, forward_n * cos - up_n * sin, brakes_n

    def solve_trim(self, speed_mps: float, throttle: float = 0.0, flaps: float = 0.0) -> TrimState:
        """Solve by Newton's method. Below the stall speed, `aoa_deg` is limited to the stall's."""
        aoa_deg = pitch = climb_sin = 0.0
        max_aoa_deg = (
            self.get_stall_point(flaps).aoa_deg if self._model_name == "realistic" else MAX_AOA_DEG
        )
        for _ in range(8):
            controls = Controls(throttle, pitch, flaps=flaps)
            lift_n, excess_n, (moment, _, _) = self.compute_loads(speed_mps, aoa_deg, controls)
            climb_sin = clamp_value(excess_n / self._weight_n)
            deficit_n = self._weight_n * math.sqrt(1 - climb_sin**2) - lift_n
            lower_n, _, (lower_nm, _, _) = self.compute_loads(speed_mps, aoa_deg - 1, controls)
            controls.pitch -= math.copysign(PITCH_STEP, pitch)
            stepped_n, _, (stepped_nm, _, _) = self.compute_loads(speed_mps, aoa_deg, controls)
            # The Jacobian [[a, b], [c, d]] of (lift, moment), per degree and per pitch step.
            a, b = lift_n - lower_n, lift_n - stepped_n
            c, d = moment - lower_nm, moment - stepped_nm
            determinant = a * d - b * c or math.inf
            old_aoa_deg, old_pitch = aoa_deg, pitch
            aoa_deg = clamp_value(
                aoa_deg + (deficit_n * d + moment * b) / determinant, MIN_AOA_DEG, max_aoa_deg
            )
            step_count = -(moment + c * (aoa_deg - old_aoa_deg)) / (d or math.inf)
            pitch = clamp_value(pitch + step_count * math.copysign(PITCH_STEP, pitch))
            if (
                abs(aoa_deg - old_aoa_deg) < AOA_TOLERANCE_DEG
                and abs(pitch - old_pitch) < PITCH_TOLERANCE
            ):
                break
        return TrimState(aoa_deg, pitch, speed_mps * climb_sin)

    def estimate_throttle(self, speed_mps: float, climb_mps: float, flaps: float) -> float:
        """Return the throttle for `climb_mps` at `speed_mps`; negative if idle exceeds it."""
        if (speed_mps, flaps) not in self._climb_cache:
            probes = (
                self.solve_trim(speed_mps, throttle, flaps) for throttle in (0, PROBE_THROTTLE)
            )
            self._climb_cache[speed_mps, flaps] = [probe.climb_mps for probe in probes]
        idle_mps, powered_mps = self._climb_cache[speed_mps, flaps]
        # A player's aircraft may have no power at all.
        return PROBE_THROTTLE * (climb_mps - idle_mps) / (powered_mps - idle_mps or math.inf)

    def get_stall_point(self, flaps: float = 0.0) -> StallPoint:
        """Return the power-off stall. For Arcade, which cannot stall, return the slowest level
        flight at the lift-off pitch.
        """
        flaps_up, flaps_down = self._stall_points
        return StallPoint(*(a + (b - a) * flaps for a, b in zip(flaps_up, flaps_down, strict=True)))

    @functools.cached_property
    def best_climb_mps(self) -> float:
        """The airspeed of the maximum climb rate (Vy)."""
        low, high = (
            multiple * self.get_stall_point().speed_mps for multiple in BEST_CLIMB_STALL_MULTIPLES
        )
        return _find_maximum(lambda speed_mps: self.solve_trim(speed_mps, 1.0).climb_mps, low, high)

    @functools.cached_property
    def climb_rate_mps(self) -> float:
        return self.solve_trim(self.best_climb_mps, 1.0).climb_mps

    @functools.cached_property
    def top_speed_mps(self) -> float:
        def is_descending(speed_mps: float) -> bool:
            return self.solve_trim(speed_mps, 1.0).climb_mps <= 0

        bracket = _find_bracket(is_descending, self.best_climb_mps, MAX_SPEED_MPS, iterations=11)
        return sum(bracket) / 2

    def compute_net_thrust_n(self, speed_mps: float = 0.0) -> float:
        """Return full thrust minus drag at zero angle of attack."""
        return self.compute_loads(speed_mps, 0.0, Controls(throttle=1.0))[1]

    def compute_control_power(self, speed_mps: float, throttle: float = 0.0) -> ControlPower:
        """Not cached. Takes about 0.2 ms."""
        aoa_deg = CRUISE_AOA_DEG
        baseline_nm = self.compute_loads(speed_mps, aoa_deg, Controls(throttle))[2]
        acceleration, damping = [], []
        for axis, radius_m in enumerate(self._aircraft.mass.gyration_m):
            x, y, z = (PERTURBATION * (axis == other) for other in range(3))
            deflected_nm = self.compute_loads(speed_mps, aoa_deg, Controls(throttle, x, y, z))[2]
            rotating_nm = self.compute_loads(speed_mps, aoa_deg, Controls(throttle), (x, y, z))[2]
            per_nm = 1 / (PERTURBATION * self.mass_kg * radius_m**2)
            acceleration.append(math.degrees(abs(deflected_nm[axis] - baseline_nm[axis]) * per_nm))
            damping.append((baseline_nm[axis] - rotating_nm[axis]) * per_nm)
        return ControlPower(
            (acceleration[0], acceleration[1], acceleration[2]),
            (damping[0], damping[1], damping[2]),
        )

    @functools.cached_property
    def _stall_points(self) -> tuple[StallPoint, StallPoint]:
        find_stall = (
            self._find_realistic_stall
            if self._model_name == "realistic"
            else self._find_arcade_stall
        )
        return find_stall(0.0), find_stall(1.0)

    def _find_realistic_stall(self, flaps: float) -> StallPoint:
        aoa_deg = _find_maximum(
            lambda aoa: self._compute_trimmed_lift_n(aoa, flaps), *STALL_AOA_RANGE_DEG
        )
        weight_ratio = self._weight_n / max(self._compute_trimmed_lift_n(aoa_deg, flaps), 1.0)
        speed_mps = clamp_value(PROBE_MPS * math.sqrt(weight_ratio), MIN_SPEED_MPS, MAX_SPEED_MPS)
        return StallPoint(speed_mps, aoa_deg)

    def _compute_trimmed_lift_n(self, aoa_deg: float, flaps: float) -> float:
        """Return the lift at `aoa_deg` with the elevator set for zero pitching moment."""
        neutral_stick = Controls(flaps=flaps)
        neutral_n, _, (neutral_nm, _, _) = self.compute_loads(PROBE_MPS, aoa_deg, neutral_stick)
        aft_stick = Controls(pitch=STALL_PITCH_INPUT, flaps=flaps)
        aft_n, _, (aft_nm, _, _) = self.compute_loads(PROBE_MPS, aoa_deg, aft_stick)
        fraction = clamp_value(neutral_nm / (neutral_nm - aft_nm or math.inf), -2, 2)
        return neutral_n + (aft_n - neutral_n) * fraction

    def _find_arcade_stall(self, flaps: float) -> StallPoint:
        aoa_deg = self._aircraft.lift_off_pitch_deg

        def can_lift_weight(speed_mps: float) -> bool:
            return self.compute_loads(speed_mps, aoa_deg, Controls(flaps=flaps))[0] > self._weight_n

        _, speed_mps = _find_bracket(can_lift_weight, MIN_SPEED_MPS, MAX_SPEED_MPS, iterations=12)
        return StallPoint(speed_mps, aoa_deg)


@functools.lru_cache(maxsize=64)
def get_performance(
    aircraft: Aircraft,
    model: FlightModelName,
    mass_kg: float,
    alt_m: float = 0.0,
    sea_level_temperature_c: float = STANDARD_TEMPERATURE_C,
    ice: float = 0.0,
) -> Performance:
    """Results are cached, so callers should round `mass_kg` and `alt_m`."""
    return Performance(aircraft, model, mass_kg, alt_m, sea_level_temperature_c, ice)
