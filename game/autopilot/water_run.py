"""Take-off and landing distances on water, integrated from the floats' steady drag."""

import math

from game.aircraft.float_config import FloatsConfig
from game.aircraft.hydrodynamics import FloatHull
from game.autopilot.flight_envelope import FlightEnvelope
from game.autopilot.water_manoeuvres import OFF_STEP_MPS, WATER_TAKE_OFF_FLAPS
from game.common.controls import Controls
from game.common.coordinates import ZERO
from game.common.math_utils import clamp_value, map_to_unit
from game.common.units import GRAVITY_MPS2

SPEED_STEP_MPS, BISECTION_COUNT = 1.0, 9
MAX_RUN_M, MAX_SPEED_MPS = 2000.0, 70.0
# Empirical corrections, fitted to the autopilot's flights.
LIFT_OFF_DELAY_S = {"arcade": 0.5, "realistic": 0.6}
LANDING_RUN_FACTOR = {"arcade": 0.87, "realistic": 1.0}
RIPPLED_EXTRA_SPEED = {"arcade": 0.0, "realistic": 0.13}  # A short flare loses less speed.
PITCH_LAG_DEG = {"arcade": 1.0, "realistic": 0.5}


def estimate_water_take_off_m(
    envelope: FlightEnvelope, alt_m: float, headwind_mps: float, ripple: float = 0.0
) -> tuple[float, float]:
    """Return the run through the water, at most MAX_RUN_M, and the airspeed at lift-off."""
    run = _WaterRun(envelope, alt_m, headwind_mps, ripple)
    rotate_mps = envelope.get_rotation_speed_mps(alt_m)
    controls = Controls(1, flaps=WATER_TAKE_OFF_FLAPS[envelope.model])
    run_m, speed_mps = 0.0, SPEED_STEP_MPS / 2
    while speed_mps < MAX_SPEED_MPS:
        speed_ratio = (speed_mps + headwind_mps) / rotate_mps
        acceleration_mps2, load_n = run.compute_acceleration(speed_mps, speed_ratio, controls)
        if not load_n:
            run_m += speed_mps * LIFT_OFF_DELAY_S[envelope.model]
            return min(run_m, MAX_RUN_M), speed_mps + headwind_mps
        if acceleration_mps2 <= 0:
            break
        run_m += speed_mps * SPEED_STEP_MPS / acceleration_mps2
        speed_mps += SPEED_STEP_MPS
    return MAX_RUN_M, rotate_mps


def estimate_water_landing_m(
    envelope: FlightEnvelope, alt_m: float, headwind_mps: float, touchdown_mps: float, ripple: float
) -> float:
    """Return the run through the water from the airspeed `touchdown_mps` to OFF_STEP_MPS."""
    run = _WaterRun(envelope, alt_m, headwind_mps, ripple)
    touchdown_mps *= 1 + RIPPLED_EXTRA_SPEED[envelope.model] * ripple
    run_m, t, speed_mps = 0.0, 0.0, touchdown_mps - headwind_mps - SPEED_STEP_MPS / 2
    while speed_mps > OFF_STEP_MPS:
        flaps = clamp_value(1 - t / envelope.aircraft.travel.flaps_s, 0.0)
        controls = Controls(air_brake=1.0, flaps=flaps, reverse=1.0)
        acceleration_mps2, _ = run.compute_acceleration(speed_mps, 0.0, controls)
        if acceleration_mps2 >= 0:  # A tailwind sustains this speed.
            break
        step_s = SPEED_STEP_MPS / -acceleration_mps2
        run_m, t, speed_mps = run_m + speed_mps * step_s, t + step_s, speed_mps - SPEED_STEP_MPS
    return min(run_m * LANDING_RUN_FACTOR[envelope.model], MAX_RUN_M)


class _WaterRun:
    def __init__(
        self, envelope: FlightEnvelope, alt_m: float, headwind_mps: float, ripple: float
    ) -> None:
        floats, technique = envelope.aircraft.fitted_floats, envelope.float_technique
        assert floats and technique
        self._floats: FloatsConfig = floats
        self._technique, self._hull, self._model = technique, FloatHull(floats), envelope.model
        self._performance, self._headwind_mps = envelope.get_performance(alt_m), headwind_mps
        self._ripple = ripple
        self._standing_pitch_deg = envelope.standing_pitch_deg

    def compute_acceleration(
        self, speed_mps: float, speed_ratio: float, controls: Controls
    ) -> tuple[float, float]:
        """Return the acceleration and the floats' load, at the pitch that the autopilot holds."""
        technique, performance = self._technique, self._performance
        pitch_deg = technique.compute_run_pitch_deg(speed_mps, speed_ratio)
        # The elevator cannot raise the nose until the bow wave helps it.
        raised = map_to_unit(speed_mps, 0.0, technique.ploughing_mps)
        pitch_deg += (self._standing_pitch_deg - pitch_deg) * (1 - raised)
        pitch_deg -= PITCH_LAG_DEG[self._model] * raised
        lift_n, force_n, _ = performance.compute_ground_loads(
            speed_mps + self._headwind_mps, speed_mps, pitch_deg, controls
        )
        load_n = max(performance.mass_kg * GRAVITY_MPS2 - lift_n, 0.0)
        drag_n = 2 * self._compute_drag_n(speed_mps, pitch_deg, load_n / 2) if load_n else 0.0
        return (force_n - drag_n) / performance.mass_kg, load_n

    def _compute_drag_n(self, speed_mps: float, pitch_deg: float, load_n: float) -> float:
        """Return one float's drag at the draught at which it carries `load_n`."""
        trim_rad, shape = math.radians(pitch_deg - self._floats.rigging_deg), self._hull.shape
        sin, cos = math.sin(trim_rad), math.cos(trim_rad)
        low_m, high_m, drag_n = 0.0, self._floats.depth_m, 0.0
        for _ in range(BISECTION_COUNT):
            draught_m = (low_m + high_m) / 2
            loads = self._hull.compute_loads(
                (
                    draught_m - sin * shape.forebody_m,
                    draught_m,
                    draught_m + sin * shape.afterbody_m,
                ),
                (0.0, sin, cos),
                (0.0, speed_mps * cos, -speed_mps * sin),
                ZERO,
                steering=0.0,
                ripple=self._ripple,
                gear_extension=0.0,
                is_forgiving=self._model == "arcade",
            )
            _, forward_n, up_n = loads.force_n
            drag_n = up_n * sin - forward_n * cos
            is_deep = up_n * cos + forward_n * sin > load_n
            low_m, high_m = (low_m, draught_m) if is_deep else (draught_m, high_m)
        return drag_n
