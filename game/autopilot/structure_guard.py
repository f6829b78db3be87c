"""Keep the control inputs within the structural limits: load factor, airspeed and flap speed."""

import math

from msgspec.structs import replace

from game.aircraft.aircraft_file import Aircraft
from game.aircraft.limits import Limits, get_limits
from game.autopilot.derived_state import GRAVITY_DPS_MPS, DerivedState
from game.common.controls import Controls
from game.common.coordinates import wrap_angle_deg
from game.common.math_utils import clamp_value, map_to_unit
from game.common.units import GRAVITY_MPS2
from game.sim.snapshot import Snapshot

MAX_LOAD_RATIO, MIN_LOAD_RATIO = 0.8, 0.7  # of the positive and negative limit loads
LOAD_FEEDBACK_GAIN = 1.0
FLAP_SPEED_RATIO = 0.9  # of the flap limit
FLAP_LOOKAHEAD_RATIO = 0.6  # of the flaps' travel time

# Ratios of the predicted peak airspeed to the never-exceed speed, over which each measure fades in.
THROTTLE_CUT_RATIOS, AIR_BRAKE_RATIOS, ROLL_LEVEL_RATIOS = (0.93, 0.96), (0.94, 0.98), (0.94, 1.0)
PULL_OUT_RATIO, PULL_OUT_DPS_PER_MPS = 0.96, 2.0
PULL_OUT_LOAD_RATIO = 0.72  # of the limit load
PULL_OUT_DELAY_S, RECOVERY_ROLL_DPS = 0.6, 45.0
MAX_RECOVERY_PITCH_DEG = 10.0
MAX_PULL_OUT_BANK_DEG = 75.0
LEVELLING_BANK_DEG = 20.0  # full roll input above this bank


def limit_flaps(limits: Limits, flaps: float, indicated_mps: float) -> float:
    return min(flaps, limits.compute_max_flaps(indicated_mps / FLAP_SPEED_RATIO))


def compute_load_rate_limits_dps(limits: Limits, snapshot: Snapshot) -> tuple[float, float]:
    """Return the (min, max) pitch rate that keeps the load factor clear of its warnings."""
    pitch_rad, roll_rad = math.radians(snapshot.pitch_deg), math.radians(snapshot.roll_deg)
    offset_g = math.cos(pitch_rad) * math.cos(roll_rad) + LOAD_FEEDBACK_GAIN * snapshot.load_g
    dps_per_g = GRAVITY_DPS_MPS / max(snapshot.airspeed_mps, 1.0)
    gain = 1 + LOAD_FEEDBACK_GAIN
    return (
        dps_per_g * (gain * MIN_LOAD_RATIO * limits.min_load_g - offset_g),
        dps_per_g * (gain * MAX_LOAD_RATIO * limits.max_load_g - offset_g),
    )


def predict_peak_speed_mps(limits: Limits, snapshot: Snapshot, indicated_ratio: float) -> float:
    """Return the peak indicated airspeed of the best recovery from the current dive.

    Without drag, a pull-out at load factor n conserves speed × (n - cos(dive angle)).
    `indicated_ratio` is the indicated airspeed over the true airspeed.
    """
    speed_mps = snapshot.airspeed_mps * indicated_ratio
    if snapshot.v_up_mps >= 0:
        return speed_mps
    dive_sin = min(-snapshot.v_up_mps / max(snapshot.airspeed_mps, 1.0), 1.0)
    dive_cos = math.sqrt(1 - dive_sin**2)
    load_g, bank_deg = PULL_OUT_LOAD_RATIO * limits.max_load_g, abs(snapshot.roll_deg)
    delay_s = PULL_OUT_DELAY_S + bank_deg / RECOVERY_ROLL_DPS
    upright_mps = (speed_mps + GRAVITY_MPS2 * dive_sin * delay_s) * (load_g - dive_cos)
    # From inverted flight, the alternative is to pull through the vertical.
    through_mps = speed_mps * (load_g + dive_cos) if bank_deg > 90 else math.inf
    return min(upright_mps, through_mps) / (load_g - 1)


class StructureGuard:
    """Call `limit_controls` on each update, before `compute_pitch_rate_limits_dps`."""

    def __init__(self, aircraft: Aircraft, state: DerivedState) -> None:
        self._limits, self._state = get_limits(aircraft), state
        self._flap_lookahead_s = FLAP_LOOKAHEAD_RATIO * aircraft.travel.flaps_s
        self._peak_mps = 0.0

    def limit_controls(self, controls: Controls, snapshot: Snapshot) -> Controls:
        """Return `controls` with the flaps, throttle, air brake and roll input limited."""
        limits = self._limits
        indicated_ratio = math.sqrt(self._state.effectiveness.density_ratio)
        self._peak_mps = predict_peak_speed_mps(limits, snapshot, indicated_ratio)
        ratio = self._peak_mps / limits.never_exceed_mps
        if ratio < THROTTLE_CUT_RATIOS[0] and not controls.flaps:
            return controls
        gain_mps = max(self._state.acceleration_mps2, 0.0) * self._flap_lookahead_s
        roll = controls.roll
        if snapshot.v_up_mps < 0 and (weight := map_to_unit(ratio, *ROLL_LEVEL_RATIOS)):
            levelling = clamp_value(wrap_angle_deg(-snapshot.roll_deg) / LEVELLING_BANK_DEG)
            roll += (levelling - roll) * weight
        return replace(
            controls,
            flaps=limit_flaps(limits, controls.flaps, snapshot.indicated_airspeed_mps + gain_mps),
            throttle=controls.throttle * (1 - map_to_unit(ratio, *THROTTLE_CUT_RATIOS)),
            air_brake=max(controls.air_brake, map_to_unit(ratio, *AIR_BRAKE_RATIOS)),
            roll=roll,
        )

    def compute_pitch_rate_limits_dps(self, snapshot: Snapshot) -> tuple[float, float]:
        """Return the (min, max) pitch rate. The load limits take priority over the speed limit."""
        limits = self._limits
        min_dps, max_dps = compute_load_rate_limits_dps(limits, snapshot)
        excess_mps = self._peak_mps - PULL_OUT_RATIO * limits.never_exceed_mps
        nose_up_dps = min(
            PULL_OUT_DPS_PER_MPS * excess_mps, MAX_RECOVERY_PITCH_DEG - snapshot.pitch_deg
        )
        if abs(snapshot.roll_deg) < MAX_PULL_OUT_BANK_DEG:
            min_dps = clamp_value(nose_up_dps, min_dps, max_dps)
        elif abs(snapshot.roll_deg) > 90:  # Inverted, a pull steepens the dive.
            max_dps = clamp_value(-nose_up_dps, min_dps, max_dps)
        return min_dps, max_dps
