"""Detect and grade landings."""

import math
from collections import deque
from collections.abc import Sequence
from typing import Literal

import msgspec

from game.autopilot.glide_path import compute_touchdown_mark_m
from game.common.coordinates import Vector, compute_bearing_deg, wrap_angle_deg
from game.common.enums import GearKind
from game.common.math_utils import map_to_unit
from game.gameplay.saved_state import State, Stateful
from game.sim.contact_events import DAMAGE_SINK_MPS, SMOOTH_SINK_MPS
from game.sim.events import Crash, Damage, Event, Liftoff, Touchdown
from game.sim.gear_selector import WHEELS_UP_SURFACES
from game.sim.snapshot import Snapshot
from game.world.sites.availability import SNOW_GEAR, WATER_GEAR
from game.world.strip import Strip
from game.world.terrain import Terrain

Grade = Literal["A", "B", "C", "D", "E"]
LandingFault = Literal[
    "none",
    "damaged",
    "firm",
    "short",
    "long",
    "bounced",
    "sideways",
    "long_roll",
    "off_strip",
    "nose_first",
    "on_fall_line",
]
LandingSurface = Literal["land", "water", "snow"]  # "snow" is snow or ice under skis

STOPPED_MPS, TAXI_MPS = 0.3, 8.0
MIN_FLIGHT_HEIGHT_M = 5.0  # a lower bounce is part of a take-off or a landing
GO_AROUND_S = 8.0
APPROACH_HISTORY_S, APPROACH_STEP_S = 45.0, 0.15
STRIP_MARGIN_M, LANE_MARGIN_M = 5.0, 25.0
OFF_STEP_MPS = 5.0  # floats never stop, so a landing on water ends at this speed
# Skis slide away on a slope above the first angle, if the nose is within the second of uphill.
MIN_SLIDING_SLOPE_DEG, FALL_LINE_DEG = 2.5, 50.0

SINK_POINTS, MARK_POINTS, ROLL_POINTS = 45, 35, 20
# Each penalty rises from zero at the first value to its maximum at the second.
SHORT_M, LONG_M, SIDEWAYS_MPS, ROLL_RATIOS = (10.0, 60.0), (10.0, 130.0), (1.0, 5.0), (1.0, 3.0)
REFERENCE_ROLL_M, REFERENCE_MASS_KG = 80.0, 500.0  # the allowed roll increases with mass
BOUNCE_POINTS, MAX_SIDEWAYS_POINTS, OFF_STRIP_POINTS, DAMAGE_POINTS = 12, 20, 25, 25
NOSE_FIRST_POINTS = FALL_LINE_POINTS = 15
# Without brakes, the aircraft needs more room: multipliers of LONG_M and REFERENCE_ROLL_M.
DISTANCE_SCALES: dict[LandingSurface, float] = {"land": 1.0, "water": 2.0, "snow": 2.0}
MIN_REPORTED_POINTS = 4
GRADES: tuple[tuple[int, Grade], ...] = ((93, "A"), (75, "B"), (55, "C"), (35, "D"), (0, "E"))

ADVICE: dict[LandingFault, str] = {
    "none": "Nothing to put right. That is how it is done.",
    "damaged": "That broke something. Check the sink with a touch of power before the wheels meet.",
    "firm": "A firm arrival. Raise the nose a little, about a wingspan above the ground.",
    "short": "Short of the mark. Hold a little more power on final, and aim further in.",
    "long": "Past the mark. Slow down earlier, and aim a little before it.",
    "bounced": "It bounced. Close the throttle as the wheels touch, and keep the nose still.",
    "sideways": "You touched down drifting. Line up early, and straighten the nose with rudder.",
    "nose_first": "Nose wheel first. Arrive slower, and hold the nose up until the mains touch.",
    "long_roll": "A long roll. Arrive slower with full flaps, then use every brake at once.",
    "off_strip": "You left the strip. Line up from further out, and go around if it looks wrong.",
    "on_fall_line": "Stopped facing uphill. Keep power on, and turn across the slope to stop.",
}
SURFACE_ADVICE: dict[tuple[LandingSurface, LandingFault], str] = {
    (
        "water",
        "firm",
    ): "A firm arrival. Water hides your height, so keep a little power on.",
    ("water", "bounced"): "It skipped. Arrive slower, and hold the nose a little up and still.",
    ("water", "long_roll"): "A long run. Close the throttle at the touch, and hold the nose up.",
    ("water", "off_strip"): "You left the lane. Outside the buoys there may be shallows.",
    ("snow", "firm"): "A firm arrival. Rising snow comes up fast: flare earlier, with power on.",
    ("snow", "bounced"): "It bounced. Arrive slower, and keep the nose still as the skis touch.",
    ("snow", "long_roll"): "A long slide. Skis have no brakes, so arrive slower, with full flaps.",
    ("snow", "off_strip"): "You left the lane. Line up early, and keep between the markers.",
}
# No other fault has a penalty small enough for grade A.
GRADE_A_ADVICE: dict[LandingFault, str] = {
    "firm": "A fine landing. A moment more of flare would make it a perfect one.",
    "short": "A fine landing. A breath more power would have carried it right to the mark.",
    "long": "A fine landing. Aim a few paces earlier, and it is a perfect one.",
    "sideways": "A fine landing. A touch more rudder would take out the last of the drift.",
    "long_roll": "A fine landing. A little slower over the threshold, and it stops sooner still.",
}


class Landing(msgspec.Struct, frozen=True):
    grade: Grade
    score: int  # 0..100
    fault: LandingFault  # the fault with the greatest penalty
    touchdown: Touchdown
    sink_mps: float  # the maximum over all touchdowns
    past_mark_m: float | None  # negative is short; None away from any strip
    roll_m: float
    bounce_count: int
    sideways_mps: float
    strip: Strip | None  # the strip at `stop_position`
    stop_position: Vector
    approach: tuple[Vector, ...]  # wheel positions from the approach to the stop
    touchdown_positions: tuple[Vector, ...] = ()
    penalties: tuple[tuple[LandingFault, int], ...] = ()  # points deducted for each fault
    surface: LandingSurface = "land"

    @property
    def advice(self) -> str:
        if self.grade == "A" and self.fault in GRADE_A_ADVICE:
            return GRADE_A_ADVICE[self.fault]
        return SURFACE_ADVICE.get((self.surface, self.fault), ADVICE[self.fault])


def is_on_site(site: Strip, position: Vector) -> bool:
    has_lane = site.surface == "water" or site.kind in ("snowfield", "frozen_lake")
    margin_m = LANE_MARGIN_M if has_lane else STRIP_MARGIN_M
    return site.contains_point(position[0], position[1], margin_m)


def find_strip_at(terrain: Terrain, position: Vector, sites: Sequence[Strip] = ()) -> Strip | None:
    """Search the strips of `terrain`, then `sites`."""
    return next((s for s in (*terrain.strips, *sites) if is_on_site(s, position)), None)


def is_facing_uphill(terrain: Terrain, snapshot: Snapshot) -> bool:
    """Whether the ground below slopes enough for skis to slide back, with the nose up it."""
    _, *gradient = terrain.get_tangent_plane(snapshot.east_m, snapshot.north_m)
    is_sloping = math.hypot(*gradient) > math.tan(math.radians(MIN_SLIDING_SLOPE_DEG))
    error_deg = wrap_angle_deg(snapshot.heading_deg - compute_bearing_deg(*gradient))
    return is_sloping and abs(error_deg) < FALL_LINE_DEG


def _classify_surface(touchdown: Touchdown, stop: Snapshot, gear: GearKind) -> LandingSurface:
    if stop.on_water and gear in WATER_GEAR:
        return "water"
    is_on_skis = gear in SNOW_GEAR and not stop.gear_down
    return (
        "snow" if is_on_skis and touchdown.surface in WHEELS_UP_SURFACES["wheel_skis"] else "land"
    )


def grade_landing(
    terrain: Terrain,
    touchdowns: Sequence[Touchdown],
    stop_snapshot: Snapshot,
    damaged: bool = False,
    approach: Sequence[Vector] = (),
    gear: GearKind = "wheels",
    sites: Sequence[Strip] = (),
) -> Landing:
    first = touchdowns[0]
    surface = _classify_surface(first, stop_snapshot, gear)
    distance_scale = DISTANCE_SCALES[surface]
    sink_mps = max(touchdown.sink_mps for touchdown in touchdowns)
    roll_m = math.dist(first.position[:2], stop_snapshot.position[:2])
    stop_strip = find_strip_at(terrain, stop_snapshot.position, sites)
    target_strip = stop_strip or find_strip_at(terrain, first.position, sites)
    mass_ratio = max(stop_snapshot.mass_kg / REFERENCE_MASS_KG, 1.0)
    reference_roll_m = distance_scale * REFERENCE_ROLL_M * mass_ratio ** (1 / 3)
    first_penalty, max_penalty = (
        SINK_POINTS * map_to_unit(rate_mps, SMOOTH_SINK_MPS, DAMAGE_SINK_MPS)
        for rate_mps in (first.sink_mps, sink_mps)
    )
    penalties: dict[LandingFault, float] = {
        "damaged": DAMAGE_POINTS * damaged,
        "firm": first_penalty,
        # A harder touchdown after the first is attributed to the bounce.
        "bounced": BOUNCE_POINTS * (len(touchdowns) - 1) + max_penalty - first_penalty,
        "sideways": MAX_SIDEWAYS_POINTS * map_to_unit(abs(first.sideways_mps), *SIDEWAYS_MPS),
        "nose_first": NOSE_FIRST_POINTS * any(touchdown.is_nose_first for touchdown in touchdowns),
        "long_roll": ROLL_POINTS * map_to_unit(roll_m / reference_roll_m, *ROLL_RATIOS),
    }
    past_mark_m = None
    if target_strip:
        along_m = target_strip.compute_offsets_m(*first.position[:2])[0]
        forward = target_strip.compute_offsets_m(*stop_snapshot.position[:2])[0] >= along_m
        past_mark_m = (
            (along_m if forward else -along_m)
            + target_strip.length_m / 2
            - compute_touchdown_mark_m(target_strip)
        )
        penalties["short"] = MARK_POINTS * map_to_unit(-past_mark_m, *SHORT_M)
        penalties["long"] = MARK_POINTS * map_to_unit(past_mark_m / distance_scale, *LONG_M)
        stayed_on_strip = all(
            is_on_site(target_strip, p) for p in (first.position, stop_snapshot.position)
        )
        penalties["off_strip"] = OFF_STRIP_POINTS * (not stayed_on_strip)
        if surface == "snow" and abs(target_strip.slope_deg) > MIN_SLIDING_SLOPE_DEG:
            del penalties["long_roll"]  # Sliding on to the top is the technique.
            is_uphill = is_facing_uphill(terrain, stop_snapshot)
            penalties["on_fall_line"] = FALL_LINE_POINTS * is_uphill

    score = max(100 - sum(map(round, penalties.values())), 0)
    worst_fault = "damaged" if damaged else max(penalties, key=penalties.__getitem__)
    grade = next(grade for min_score, grade in GRADES if score >= min_score)
    is_faultless = grade == "A" and penalties[worst_fault] < MIN_REPORTED_POINTS
    return Landing(
        grade=grade,
        score=score,
        fault="none" if is_faultless else worst_fault,
        touchdown=first,
        sink_mps=sink_mps,
        past_mark_m=past_mark_m,
        roll_m=roll_m,
        bounce_count=len(touchdowns) - 1,
        sideways_mps=abs(first.sideways_mps),
        strip=stop_strip,
        stop_position=stop_snapshot.position,
        approach=tuple(approach),
        touchdown_positions=tuple(touchdown.position for touchdown in touchdowns),
        penalties=tuple(
            (fault, round(points)) for fault, points in penalties.items() if round(points)
        ),
        surface=surface,
    )


class LandingDetector(Stateful):
    """Returns a `Landing` from `detect_landing` each time the aircraft lands and stops."""

    _touchdowns: State[list[Touchdown]]
    _approach: State[deque[Vector]]
    _sampled_t: State[float]
    _liftoff_t: State[float]
    _has_flown: State[bool]
    _damaged: State[bool]

    def __init__(
        self, terrain: Terrain, gear: GearKind = "wheels", sites: Sequence[Strip] = ()
    ) -> None:
        self._terrain, self._gear, self._sites = terrain, gear, sites
        self._touchdowns = []
        self._approach = deque(maxlen=round(APPROACH_HISTORY_S / APPROACH_STEP_S))
        self._sampled_t = self._liftoff_t = -math.inf
        self._has_flown = self._damaged = False

    def detect_landing(self, snapshot: Snapshot, events: Sequence[Event]) -> Landing | None:
        for event in events:
            match event:
                case Touchdown() if self._has_flown:
                    self._touchdowns.append(event)
                case Liftoff():
                    self._liftoff_t = event.t
                case Damage():
                    self._damaged = True
                case Crash():
                    self._reset_state()
        if snapshot.crashed:
            return None
        if not snapshot.wheels_down and snapshot.clearance_m > MIN_FLIGHT_HEIGHT_M:
            self._has_flown = True
            if self._touchdowns and snapshot.t - self._liftoff_t > GO_AROUND_S:
                self._touchdowns, self._damaged = [], False
        moving = not snapshot.wheels_down or snapshot.ground_speed_mps > TAXI_MPS
        if moving and snapshot.t - self._sampled_t >= APPROACH_STEP_S:
            self._sampled_t = snapshot.t
            self._approach.append((snapshot.east_m, snapshot.north_m, snapshot.wheels_alt_m))
        if not self._touchdowns or not snapshot.wheels_down:
            return None
        is_afloat = snapshot.on_water and self._gear in WATER_GEAR
        if snapshot.ground_speed_mps > (OFF_STEP_MPS if is_afloat else STOPPED_MPS):
            return None
        landing = grade_landing(
            self._terrain,
            self._touchdowns,
            snapshot,
            self._damaged,
            self._approach,
            self._gear,
            self._sites,
        )
        self._reset_state()
        return landing

    def _reset_state(self) -> None:
        self._touchdowns = []
        self._approach.clear()
        self._has_flown = self._damaged = False
