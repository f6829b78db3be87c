"""Track progress through a sequence of rings."""

import math
from collections.abc import Sequence

from game.autopilot.flight_path import compute_offsets
from game.gameplay.mission_types import Marker
from game.gameplay.saved_state import State, Stateful
from game.sim.snapshot import Snapshot

WING_MARGIN_M = 5.0  # a ring counts if a wing passes through it
MISS_RADIUS_M = 300.0  # a crossing further from the ring is ignored and is not a miss


class RingTracker(Stateful):
    remaining: State[tuple[Marker, ...]]
    passed_count: State[int]
    missed_count: State[int]
    _previous_past_m: State[float]

    def __init__(self, rings: Sequence[Marker], on_ground: bool = False) -> None:
        """If `on_ground` is true, the rings are arches and count only with the wheels down."""
        self.remaining, self._on_ground = tuple(rings), on_ground
        self.total_count = len(rings)
        self.passed_count = self.missed_count = 0
        self._previous_past_m = 0.0

    def check_crossing(self, snapshot: Snapshot) -> bool:
        """Return whether the next ring has just been passed or missed."""
        if not self.remaining:
            return False
        ring = self.remaining[0]
        past_m, _ = compute_offsets(ring.position, ring.heading_deg, snapshot.position)
        previous_past_m, self._previous_past_m = self._previous_past_m, past_m
        if previous_past_m * past_m >= 0:
            return False
        distance_m = math.dist(snapshot.position, ring.position)
        margin_m = 0.0 if self._on_ground else WING_MARGIN_M
        if distance_m <= ring.radius_m + margin_m and bool(snapshot.wheels_down) == self._on_ground:
            self.passed_count += 1
        elif distance_m <= MISS_RADIUS_M and past_m > 0:
            self.missed_count += 1
        else:
            return False
        self.remaining, self._previous_past_m = self.remaining[1:], 0.0
        return True


def describe_miss(ring: Marker, snapshot: Snapshot) -> tuple[str, str]:
    """Return the direction of the miss and the advice for it, for an aircraft abeam `ring`."""
    _, right_m = compute_offsets(ring.position, ring.heading_deg, snapshot.position)
    above_m = snapshot.alt_m - ring.position[2]
    if abs(right_m) > abs(above_m):
        side, key = ("right", "{roll_left}") if right_m > 0 else ("left", "{roll_right}")
        return f"to the {side} of", f"Turn toward it sooner with {key}, and arrive slower."
    if above_m > 0:
        return "above", "Lower the nose with {pitch_down}, and take off some power."
    return "under", "Raise the nose with {pitch_up}, and add power with {throttle_up}."
