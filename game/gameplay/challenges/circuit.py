"""The traffic circuit from a take-off to a landing on the same strip."""

from game.autopilot.flight_path import FlightPath, compute_offsets
from game.gameplay.pattern_placement import PatternFrame, Waypoint, build_curve, find_pattern_frame
from game.gameplay.region_cache import cache_last_result
from game.gameplay.saved_state import State, Stateful
from game.sim.snapshot import Snapshot
from game.world.terrain import Terrain

STRIP_LENGTH_M = (340.0, 2000.0)
LIFT_OFF_M = 110.0
# Each leg's name and end corner, as arguments of `PatternFrame.make_waypoint`.
LEGS = (
    ("Climb straight ahead", (440.0, 0.0, 50.0, 0.0)),
    ("Turn crosswind", (660.0, 220.0, 75.0, 90.0)),
    ("Turn downwind", (440.0, 440.0, 85.0, 180.0)),
    ("Fly back alongside", (-440.0, 440.0, 85.0, 180.0)),
    ("Turn base", (-660.0, 220.0, 74.0, 270.0)),
    ("Turn final", (-440.0, 0.0, None, 0.0)),
)
DOWNWIND_LEG = 3
CORNER_TOLERANCE_M = 60.0


def _make_corners(frame: PatternFrame) -> list[Waypoint]:
    return [frame.make_waypoint(*corner) for _, corner in LEGS]


def build_circuit_path(frame: PatternFrame) -> FlightPath:
    lift_off, mark = frame.make_waypoint(LIFT_OFF_M, 0.0, 0.0), frame.glide_path.mark
    return build_curve([lift_off, *_make_corners(frame), Waypoint(mark, frame.get_heading_deg())])


@cache_last_result
def find_circuit_frame(terrain: Terrain) -> PatternFrame:
    return find_pattern_frame(terrain, STRIP_LENGTH_M, build_circuit_path, "village_field")


class CircuitTracker(Stateful):
    """Tracks the current leg. The corners are guidance only, and need not be flown through."""

    leg_index: State[int]

    def __init__(self, frame: PatternFrame) -> None:
        self.corners, self.leg_index = _make_corners(frame), 0

    def update_leg(self, snapshot: Snapshot) -> None:
        if self.leg_index == len(LEGS) - 1:
            return
        past_m, _ = compute_offsets(*self.corners[self.leg_index], snapshot.position)
        if past_m > -CORNER_TOLERANCE_M:
            self.leg_index += 1
