"""Select the hint for the current flight state. Action names are in braces."""

import math

from game.aircraft.structural_parts import PART_BITS
from game.autopilot.flight_envelope import FlightEnvelope
from game.autopilot.glide_path import GlidePath
from game.autopilot.structure_guard import limit_flaps
from game.common.coordinates import Vector, compute_bearing_deg, wrap_angle_deg
from game.common.math_utils import clamp_value
from game.common.units import GRAVITY_MPS2
from game.gameplay.surface_hints import (
    FULL_POWER,
    get_slide_hint,
    get_water_run_out_hint,
    get_water_take_off_hint,
    is_afloat,
    is_on_skis,
)
from game.physics.gear.nose_wheel import WARNING_STRESS
from game.sim.snapshot import Snapshot

FAST_SPEED_RATIO = 1.25  # multiple of the approach speed
SLOW_SPEED_RATIO = 1.15  # multiple of the slowest approach speed
PREDICTION_S, MIN_SLOWDOWN_MPS = 3.0, 1.0
GRADIENT_LIMITS = (-0.12, 0.2)
# Arcade barely decelerates in the flare, so a small excess at the threshold causes a long float.
FINAL_FAST_SPEED_RATIO = {"arcade": 1.05, "realistic": 1.2}
PATTERN_SPEED_RATIO, MAX_PATTERN_MPS = 1.45, 38.0  # the ratio multiplies the climb speed
PATTERN_OVERSPEED_RATIO = 1.15  # multiple of the pattern speed
NOVICE_BANK_DEG, TURN_ENTRY_S = 45.0, 2.0
MIN_HINTED_TURN_DEG = 15.0
FLARED_SINK_MPS = 1.8
CLOSE_THROTTLE_S = 2.0  # time before the mark
SLOW_DOWN_M = 1700.0
FLARE_HEIGHT_M, FLARE_BEFORE_S = 6.0, 2.3  # a high sink rate needs an earlier flare
FLARE_WITHIN_M = 150.0  # distance to the mark; further out, flare height means a short landing
UPHILL_FLARE_M_PER_GRADIENT = 600.0
UPHILL_FLARE_THROTTLE = 0.4  # More carries the aircraft past the top of a short snowfield.
STEEP_CLOSURE_MPS = 4.0  # Taps cannot stop a faster closure in time.
FINAL_M, FINAL_WIDTH_M = 600.0, 120.0
LOW_HEIGHT_RATIO, HIGH_HEIGHT_RATIO = 0.55, 1.8  # multiples of the glide path's height
BOUNCE_HEIGHT_M = 0.4  # a lower bounce still counts as on the ground
FLAPS_DOWN = 0.9
LANDING_STALL_M = 2.0  # below this height, a stall is a normal landing
FULL_BACK_STICK_RATIO = 0.85  # of the rotation speed; any faster, it would strike the tail
SPIN_YAW_RATE_DPS = 40.0

STEERING_HINT = "Turn with {roll_left} {roll_right}, climb with {pitch_up}, dive with {pitch_down}"
GLIDE_HINT = "Keep a little power on, and glide down to the mark"
SLOW_DOWN_HINT = "Slow down: ease off with {throttle_down}, and hold {air_brake}"
AIR_BRAKE_HINT = "Still too fast. Hold {air_brake}"
EASE_OFF_HINT = "No hurry. Ease off with {throttle_down}, and the turns come easier"
FLAPS_HINT = "Lower the flaps fully with {flaps_down}"
SLOW_FOR_FLAPS_HINT = "Too fast for the flaps. Ease off with {throttle_down}, and hold {air_brake}"
TOO_SLOW_HINT = "Too slow, and sinking. Add power with taps of {throttle_up}"
LOW_HINT = "Low. Add power with taps of {throttle_up}, and raise the nose with {pitch_up}"
HIGH_HINT = "High. Ease off with {throttle_down}, and lower the nose with {pitch_down}"
FLARE_HINT = "Tap {pitch_up} to raise the nose"
UPHILL_FLARE_HINT = "The snow is rising fast. Hold {pitch_up}"
UPHILL_POWER_HINT = "Tap {pitch_up}, and add power with taps of {throttle_up}. The snow is rising"
SETTLE_HINT = "Keep the nose there, and let it settle"
CLOSE_THROTTLE_HINT = "Close the throttle with {throttle_down}, and let it settle"


def is_on_ground(snapshot: Snapshot) -> bool:
    """Includes small bounces, which would otherwise make hints flicker on a rough strip."""
    return bool(snapshot.wheels_down) or snapshot.clearance_m < BOUNCE_HEIGHT_M


def get_stall_hint(snapshot: Snapshot) -> str:
    """Return "" unless the wing is fully stalled."""
    if snapshot.stall < 1 or snapshot.clearance_m < LANDING_STALL_M:
        return ""
    if snapshot.aoa_deg < 0:
        return "Stalled by pushing! Let go of {pitch_down}"
    if abs(snapshot.yaw_rate_dps) > SPIN_YAW_RATE_DPS:
        rudder = "{yaw_left}" if snapshot.yaw_rate_dps > 0 else "{yaw_right}"
        return f"Spinning! Hold {rudder} and {{pitch_down}} until it stops"
    return "Stalled! Let go of {pitch_up}, and lower the nose with {pitch_down}"


def _predict_airspeed_mps(
    snapshot: Snapshot, envelope: FlightEnvelope, reference_mps: float
) -> float:
    """Return the airspeed after `PREDICTION_S` at the current throttle.

    A hint based on the current airspeed would persist after the pilot had corrected enough.
    """
    gradient = clamp_value(snapshot.v_up_mps / max(snapshot.airspeed_mps, 1.0), *GRADIENT_LIMITS)
    trim_throttle = envelope.get_performance(snapshot.alt_m).estimate_throttle(
        reference_mps, gradient * reference_mps, round(snapshot.flaps)
    )
    return (
        snapshot.airspeed_mps
        + (snapshot.throttle - trim_throttle) * envelope.thrust_mps2 * PREDICTION_S
    )


def is_too_slow(snapshot: Snapshot, envelope: FlightEnvelope) -> bool:
    """Whether the airspeed is near the minimum, with too little throttle and more available."""
    if not snapshot.is_engine_running or snapshot.throttle >= FULL_POWER:
        return False
    min_mps = envelope.get_approach_speed_mps(snapshot.alt_m, short_field=1.0)
    near_minimum = snapshot.airspeed_mps < SLOW_SPEED_RATIO * min_mps
    return near_minimum and _predict_airspeed_mps(snapshot, envelope, min_mps) < min_mps


def get_slow_down_hint(snapshot: Snapshot, envelope: FlightEnvelope, max_mps: float) -> str:
    """Above `max_mps`, ask for less throttle and then for the air brake. Otherwise return ""."""
    if snapshot.airspeed_mps <= max_mps:
        return ""
    predicted_mps = _predict_airspeed_mps(snapshot, envelope, max_mps)
    not_slowing = predicted_mps > snapshot.airspeed_mps - MIN_SLOWDOWN_MPS
    return SLOW_DOWN_HINT if snapshot.throttle and not_slowing else AIR_BRAKE_HINT


def get_flaps_down_hint(snapshot: Snapshot, envelope: FlightEnvelope) -> str:
    """Ask for full flaps, or first for a speed within their limit. Return "" if they are down."""
    has_working_flaps = (
        envelope.aircraft.has_flaps and not snapshot.damaged_parts & PART_BITS["flaps"]
    )
    if snapshot.flaps >= FLAPS_DOWN or not has_working_flaps:
        return ""
    return FLAPS_HINT if can_lower_flaps(snapshot, envelope) else SLOW_FOR_FLAPS_HINT


def can_lower_flaps(snapshot: Snapshot, envelope: FlightEnvelope) -> bool:
    limits = envelope.limits
    is_too_fast = limits and limit_flaps(limits, 1.0, snapshot.indicated_airspeed_mps) < 1
    return envelope.aircraft.has_flaps and not is_too_fast


def get_pattern_speed_mps(envelope: FlightEnvelope) -> float:
    return min(PATTERN_SPEED_RATIO * envelope.climb_speed_mps, MAX_PATTERN_MPS)


def get_pattern_speed_hint(snapshot: Snapshot, envelope: FlightEnvelope) -> str:
    """Return a speed hint for turns that are designed for the pattern speed, or ""."""
    if is_too_slow(snapshot, envelope):
        return TOO_SLOW_HINT
    pattern_mps = max(get_pattern_speed_mps(envelope), envelope.climb_speed_mps)
    max_mps = PATTERN_OVERSPEED_RATIO * pattern_mps  # true, because it sets the turn radius
    return (
        EASE_OFF_HINT if get_slow_down_hint(snapshot, envelope, max_mps) == SLOW_DOWN_HINT else ""
    )


def get_turn_hint(
    snapshot: Snapshot,
    envelope: FlightEnvelope,
    previous_gate: Vector,
    gate: Vector,
    next_gate: Vector,
) -> str:
    """Announce the turn after `gate`, which the pilot might otherwise enter too fast."""
    inbound_deg, outbound_deg = (
        compute_bearing_deg(end[0] - start[0], end[1] - start[1])
        for start, end in ((previous_gate, gate), (gate, next_gate))
    )
    turn_deg, speed_mps = wrap_angle_deg(outbound_deg - inbound_deg), snapshot.airspeed_mps
    if abs(turn_deg) < MIN_HINTED_TURN_DEG:
        return ""
    radius_m = speed_mps**2 / (GRAVITY_MPS2 * math.tan(math.radians(NOVICE_BANK_DEG)))
    # The chord of an arc whose initial tangent differs from the chord by `turn_deg`.
    required_m = 2 * radius_m * math.sin(math.radians(min(abs(turn_deg), 90.0)))
    required_m += TURN_ENTRY_S * speed_mps
    side = "right" if turn_deg > 0 else "left"
    can_slow = speed_mps > FAST_SPEED_RATIO * envelope.get_approach_speed_mps(snapshot.alt_m)
    if can_slow and required_m > math.dist(gate[:2], next_gate[:2]):
        return f"Sharp {side} after this one. Turn in early, or hold {{air_brake}}"
    return f"Then {side}. Bank just before the gate"


def get_roll_out_hint(snapshot: Snapshot, envelope: FlightEnvelope) -> str:
    """In Realistic, full braking causes a nose-over without back stick or the ground assist."""
    if is_afloat(snapshot, envelope):
        return get_water_run_out_hint(snapshot)
    if is_on_skis(snapshot, envelope):
        return get_slide_hint(snapshot)
    if snapshot.get_contact("nose").stress > WARNING_STRESS:
        return "Too hard on the nose wheel. Ease off {brake}, and hold {pitch_up}"
    brakes = "{brake} and {air_brake}"
    if envelope.aircraft.engine.reverse_n:
        brakes = "{brake}, {air_brake} and {reverse}"
    if envelope.is_tricycle:
        rotation_mps = envelope.get_rotation_speed_mps(snapshot.alt_m)
        if snapshot.airspeed_mps < FULL_BACK_STICK_RATIO * rotation_mps:
            brakes += ", with {pitch_up} to spare the nose wheel"
    elif envelope.model == "realistic":
        brakes += ", with {pitch_up} to keep the tail down"
    prefix = "Close the throttle with {throttle_down}, and hold" if snapshot.throttle else "Hold"
    return f"{prefix} {brakes}"


def get_take_off_hint(snapshot: Snapshot, envelope: FlightEnvelope) -> str:
    if not is_on_ground(snapshot):
        return ""
    if not snapshot.is_engine_running:
        return "The engine has stopped. Press {restart} to start again"
    if is_afloat(snapshot, envelope):
        return get_water_take_off_hint(snapshot, envelope)
    if snapshot.throttle < FULL_POWER:
        return "Hold {throttle_up} to open the throttle"
    if snapshot.parking_brake:
        return "Press {parking_brake} to release the parking brake"
    if snapshot.airspeed_mps > envelope.get_rotation_speed_mps(snapshot.alt_m):
        return "Ease the nose up with {pitch_up}"
    if snapshot.get_contact("nose").stress > WARNING_STRESS:
        return "Rough ground. Hold {pitch_up} to lighten the nose wheel"
    return "Keep straight with {yaw_left} and {yaw_right}"


def get_landing_hint(
    snapshot: Snapshot,
    envelope: FlightEnvelope,
    glide_path: GlidePath,
    default_hint: str = GLIDE_HINT,
) -> str:
    """Return `default_hint` if the approach needs no correction."""
    remaining_m, right_m = glide_path.compute_offsets_m(snapshot.east_m, snapshot.north_m)
    if is_on_ground(snapshot):
        return get_roll_out_hint(snapshot, envelope)
    if max(abs(remaining_m), abs(right_m)) > SLOW_DOWN_M:
        return ""
    # A snowfield is steep, and the ground falls away before it, so the clearance warns too late.
    slope_m = UPHILL_FLARE_M_PER_GRADIENT * glide_path.terrain_gradient
    is_flare_due = (
        is_on_skis(snapshot, envelope)
        and 0 < remaining_m < min(slope_m, FLARE_WITHIN_M)
        and snapshot.wheels_alt_m - glide_path.mark[2] < 2 * FLARE_HEIGHT_M
        and abs(right_m) < FINAL_WIDTH_M
    )
    if is_flare_due or snapshot.clearance_m < max(
        FLARE_HEIGHT_M, -snapshot.v_up_mps * FLARE_BEFORE_S
    ):
        if remaining_m > FLARE_WITHIN_M:
            return LOW_HINT
        closure_mps = glide_path.terrain_gradient * snapshot.ground_speed_mps - snapshot.v_up_mps
        if is_on_skis(snapshot, envelope) and closure_mps > STEEP_CLOSURE_MPS:
            # Arcade pitches so fast that a held key would overshoot.
            if envelope.model == "realistic":
                return UPHILL_FLARE_HINT
            if snapshot.throttle < UPHILL_FLARE_THROTTLE:
                return UPHILL_POWER_HINT
        if closure_mps > FLARED_SINK_MPS:
            return FLARE_HINT
        arriving = remaining_m < CLOSE_THROTTLE_S * snapshot.ground_speed_mps
        return CLOSE_THROTTLE_HINT if arriving and snapshot.throttle else SETTLE_HINT
    if is_too_slow(snapshot, envelope):
        return TOO_SLOW_HINT
    max_ratio = (
        FINAL_FAST_SPEED_RATIO[envelope.model] if remaining_m < FINAL_M else FAST_SPEED_RATIO
    )
    if hint := get_slow_down_hint(
        snapshot, envelope, max_ratio * envelope.get_approach_speed_mps(glide_path.mark[2])
    ):
        return hint
    if hint := get_flaps_down_hint(snapshot, envelope):
        return hint
    if FLARE_WITHIN_M < remaining_m < FINAL_M and abs(right_m) < FINAL_WIDTH_M:
        slope_height_m = max(glide_path.compute_alt_m(remaining_m) - glide_path.mark[2], 1.0)
        height_ratio = (snapshot.wheels_alt_m - glide_path.mark[2]) / slope_height_m
        if not LOW_HEIGHT_RATIO < height_ratio < HIGH_HEIGHT_RATIO:
            return LOW_HINT if height_ratio <= LOW_HEIGHT_RATIO else HIGH_HINT
    return default_hint
