"""Hints and crash advice for cloud and darkness. Action names are in braces."""

import math

from game.common.coordinates import wrap_angle_deg
from game.gameplay.saved_state import State, Stateful
from game.sim.events import Crash
from game.sim.snapshot import Snapshot
from game.world.environment import Environment
from game.world.sun import compute_darkness
from game.world.weather.weather import Weather

CLOUD_ATTRIBUTION_S = 5.0  # a crash this soon after leaving cloud is attributed to the cloud
MIN_ATTRIBUTED_DARKNESS = 0.8
REENTRY_S = 3.0  # after a shorter time in clear air, the earlier entry still applies
TURN_BACK_HINT_S = 60.0  # a longer stay is deliberate, and gets only the attitude hints
MAX_BANK_DEG, MAX_SINK_MPS, MAX_PITCH_DEG = 45.0, 3.0, 30.0
ON_HEADING_DEG = 25.0
BASE_DEPTH_M, MIN_DESCENT_AGL_M = 30.0, 60.0
LOOKAHEAD_S = 4.0
_TERRAIN_CAUSES = ("ground", "tree", "water", "radio_mast")

LEVEL_WINGS_HINT = "In cloud! Level the wings on the attitude indicator with {roll_%s}"
BLIND_DESCENT_HINT = "Do not descend blind. Raise the nose to the horizon with {pitch_up}"
STEEP_CLIMB_HINT = "In cloud! Lower the nose to the horizon with {pitch_down}"
CLOUD_BASE_HINT = "In the cloud's base, with clear air below. Ease down with {pitch_down}"
HOLD_HEADING_HINT = "Wings level, and hold your height. Clear air is this way"
CLOUD_ABOVE_HINT = "Cloud just above. Stay under it with {pitch_down}"
CLOUD_ADVICE = (
    "You were in cloud, where the ground cannot be seen in time. Stay under the base, and turn "
    "back while you can still see. Inside it, level the wings and do not descend."
)
DARKNESS_ADVICE = (
    "The dark hid the ground. At night, fly higher than the land on the chart, {chart}, trust "
    "the attitude indicator, and descend only over a strip's lights."
)


def get_cloud_above_hint(snapshot: Snapshot, weather: Weather) -> str:
    """Return a hint if the aircraft is in cloud after `LOOKAHEAD_S`, and need not be."""
    east_m = snapshot.east_m + snapshot.v_east_mps * LOOKAHEAD_S
    north_m = snapshot.north_m + snapshot.v_north_mps * LOOKAHEAD_S
    alt_m, t = snapshot.alt_m + snapshot.v_up_mps * LOOKAHEAD_S, snapshot.t + LOOKAHEAD_S
    is_avoidable = (
        weather.sample(east_m, north_m, alt_m, t).in_cloud
        and not weather.sample(east_m, north_m, snapshot.alt_m - BASE_DEPTH_M, t).in_cloud
    )
    return CLOUD_ABOVE_HINT if is_avoidable and snapshot.agl_m > MIN_DESCENT_AGL_M else ""


class CloudTracker(Stateful):
    """Tracks when, and on which heading, an airborne aircraft entered cloud."""

    _entry_t: State[float]
    _entry_heading_deg: State[float]
    _last_cloud_t: State[float]

    def __init__(self) -> None:
        self._entry_t = self._last_cloud_t = -math.inf
        self._entry_heading_deg = 0.0

    def update_hint(self, snapshot: Snapshot, weather: Weather) -> str:
        """Record `snapshot`, and return "" unless it is in cloud."""
        if not snapshot.in_cloud or snapshot.wheels_down:
            return ""
        if snapshot.t - self._last_cloud_t > REENTRY_S:
            self._entry_t, self._entry_heading_deg = snapshot.t, snapshot.heading_deg
        self._last_cloud_t = snapshot.t
        if abs(snapshot.roll_deg) > MAX_BANK_DEG:
            return LEVEL_WINGS_HINT % ("left" if snapshot.roll_deg > 0 else "right")
        if snapshot.pitch_deg > MAX_PITCH_DEG:
            return STEEP_CLIMB_HINT
        below = weather.sample(*snapshot.position[:2], snapshot.alt_m - BASE_DEPTH_M, snapshot.t)
        if not below.in_cloud and snapshot.agl_m > MIN_DESCENT_AGL_M:
            return CLOUD_BASE_HINT
        if snapshot.v_up_mps < -MAX_SINK_MPS:
            return BLIND_DESCENT_HINT
        if snapshot.t - self._entry_t > TURN_BACK_HINT_S:
            return ""
        exit_deg = round(self._entry_heading_deg + 180, -1) % 360
        if abs(wrap_angle_deg(exit_deg - snapshot.heading_deg)) < ON_HEADING_DEG:
            return HOLD_HEADING_HINT
        return f"In cloud! Turn back to {exit_deg:03.0f}°: bank gently, and hold your height"

    def get_crash_advice(self, crash: Crash, environment: Environment) -> str:
        """Return "" unless cloud or darkness caused `crash`."""
        if crash.t - self._last_cloud_t < CLOUD_ATTRIBUTION_S:
            return CLOUD_ADVICE
        darkness = compute_darkness(environment.get_hour(crash.t), environment.season)
        is_dark = darkness > MIN_ATTRIBUTED_DARKNESS
        return DARKNESS_ADVICE if is_dark and crash.cause in _TERRAIN_CAUSES else ""
