"""Hints for floats on water and skis on snow. Action names are in braces."""

from game.autopilot.flight_envelope import FlightEnvelope
from game.common.enums import GearKind
from game.gameplay.engine_hints import can_restart_engine
from game.gameplay.landing import OFF_STEP_MPS
from game.sim.snapshot import Snapshot
from game.world.sites.availability import SNOW_GEAR, WATER_GEAR

FULL_POWER = 0.9
PITCH_TOLERANCE_DEG = 2.5
AGROUND_MPS = 0.5
STEERING = "{yaw_left} {yaw_right}"
CAST_OFF_HINT = "Press {parking_brake} to cast off"


def is_afloat(snapshot: Snapshot, envelope: FlightEnvelope) -> bool:
    """Includes a skip off the water. The caller has checked that the aircraft is not flying."""
    return envelope.aircraft.gear_kind in WATER_GEAR and snapshot.surface == "water"


def has_brakes(snapshot: Snapshot, gear: GearKind) -> bool:
    return gear == "wheels" or (snapshot.gear_down and not snapshot.on_water)


def is_on_skis(snapshot: Snapshot, envelope: FlightEnvelope) -> bool:
    return envelope.aircraft.gear_kind in SNOW_GEAR and not snapshot.gear_down


def get_mooring_hint(snapshot: Snapshot) -> str:
    """Return "" unless the aircraft is tied up or at anchor."""
    if not snapshot.parking_brake:
        return ""
    return CAST_OFF_HINT if snapshot.is_tied else "Press {parking_brake} to raise the anchor"


def get_stranded_hint(snapshot: Snapshot, gear: GearKind) -> str:
    """Return "" unless floats are aground, or adrift with an engine that will not start."""
    if gear not in WATER_GEAR or snapshot.parking_brake or snapshot.ground_speed_mps > OFF_STEP_MPS:
        return ""
    if snapshot.is_aground and snapshot.ground_speed_mps < AGROUND_MPS:
        if snapshot.throttle:
            return "Aground. Close the throttle with {throttle_down}, and hold {paddle_back}"
        return "Aground. Hold {paddle_back} or {paddle_forward} to push off"
    if snapshot.on_water and not snapshot.is_engine_running and not can_restart_engine(snapshot):
        return f"No engine. Paddle with {{paddle_forward}}, and steer with {STEERING}"
    return ""


def get_water_take_off_hint(snapshot: Snapshot, envelope: FlightEnvelope) -> str:
    technique = envelope.float_technique
    assert technique, "requires floats"
    if hint := get_mooring_hint(snapshot):
        return hint
    if snapshot.throttle < FULL_POWER:
        return "Hold {throttle_up} to open the throttle"
    if snapshot.ground_speed_mps < technique.step_mps:
        if snapshot.ground_speed_mps < technique.ploughing_mps:
            return "Hold {pitch_up} to get the nose up, and climb the bow wave"
        return "This is the hump. Let go of {pitch_up}, and let it roll onto the step"
    if snapshot.airspeed_mps > envelope.get_rotation_speed_mps(snapshot.alt_m):
        return "Ease the nose up with {pitch_up}"
    if envelope.model == "realistic":
        if snapshot.pitch_deg < technique.planing_pitch_deg - PITCH_TOLERANCE_DEG:
            return "The bows are low. Tap {pitch_up}, or they will dig in"
        if snapshot.pitch_deg > technique.lift_off_pitch_deg + PITCH_TOLERANCE_DEG:
            return "The heels are dragging. Tap {pitch_down}"
    return f"On the step. Keep straight with {STEERING}"


def get_water_run_out_hint(snapshot: Snapshot) -> str:
    if snapshot.throttle:
        return "Close the throttle with {throttle_down}. The water will slow you"
    return "Keep the nose up with {pitch_up}, until it settles off the step"


def get_slide_hint(snapshot: Snapshot) -> str:
    """The hint for a landing run on level snow or ice."""
    if snapshot.throttle:
        return "Close the throttle with {throttle_down}. Skis have no brakes"
    return f"Keep straight with {STEERING}, and let it slide to a stop"
