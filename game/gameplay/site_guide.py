"""The objective pointer and the hints while taxiing at a water or snow site."""

import math
from typing import get_args

from game.autopilot.flight_envelope import FlightEnvelope
from game.autopilot.flight_path import compute_offsets
from game.autopilot.inner_loop import compute_bearing_to
from game.common.coordinates import Vector, wrap_angle_deg
from game.common.math_utils import clamp_value
from game.gameplay.hints import get_take_off_hint
from game.gameplay.landing import (
    MIN_SLIDING_SLOPE_DEG,
    OFF_STEP_MPS,
    STOPPED_MPS,
    is_facing_uphill,
)
from game.gameplay.mission_types import Marker, Objective
from game.gameplay.surface_hints import (
    FULL_POWER,
    STEERING,
    get_mooring_hint,
    get_slide_hint,
    get_water_run_out_hint,
)
from game.sim.initial_conditions import InitialConditions, make_runway_start
from game.sim.snapshot import Snapshot
from game.world.sites.availability import get_dock
from game.world.sites.dock import Dock
from game.world.strip import Corridor, SiteKind, Strip
from game.world.terrain import Terrain

BERTH_RADIUS_M = 4.0
# The pointer leads along the berth's axis, so that the aircraft arrives parallel to the dock.
BERTH_LEAD_M, BERTH_AXIS_LIMITS_M = 14.0, (-10.0, 35.0)
DOCKING_RANGE_M, PADDLING_RANGE_M = 30.0, 14.0
MIN_TAXI_MPS, MAX_TAXI_MPS, MAX_DOCKING_MPS, MIN_DOCKING_MPS = 2.0, 6.5, 1.9, 0.6
# With more throttle than these, a slow aircraft is still accelerating.
TAXI_THROTTLE, CLIMBING_THROTTLE = 0.2, 0.3
CLIMB_OUT_M, CLIMB_OUT_HEIGHT_M = 350.0, 55.0  # the take-off's pointer, from the lane's end
LANE_LEAD_M, LINED_UP_DEG = 50.0, 25.0
TOP_MARGIN_M, TURN_RANGE_M = 25.0, 15.0  # from the lane's upper end; from that point
ACROSS_DEG, ACROSS_LEAD_M, TURN_BIAS_M = 75.0, 30.0, 8.0
MIN_CLIMBING_MPS, MAX_CLIMBING_MPS, MAX_TURNING_MPS = 4.0, 12.0, 7.0


def is_site(strip: Strip) -> bool:
    return strip.kind in get_args(SiteKind)


def make_site_start(terrain: Terrain, site: Strip, outbound: Corridor) -> InitialConditions:
    """Start tied to the dock if it faces `outbound`, and otherwise lined up."""
    start = make_runway_start(site, corridor=outbound)
    dock = get_dock(terrain, site)
    if not dock or abs(wrap_angle_deg(start.heading_deg - site.heading_deg)) > 90:
        return start
    return InitialConditions(*dock.berth_position[:2], dock.berth_heading_deg, parking_brake=True)


class SiteGuide:
    """It has no state, so a rewind need not restore it."""

    def __init__(self, terrain: Terrain, site: Strip, envelope: FlightEnvelope) -> None:
        self.site, self.dock, self._envelope = site, get_dock(terrain, site), envelope
        self.is_snow_slope = site.kind == "snowfield" and site.slope_deg > MIN_SLIDING_SLOPE_DEG
        self._terrain = terrain
        self.top_position = self._get_ground_position(site.length_m / 2 - TOP_MARGIN_M)

    @property
    def parking_markers(self) -> tuple[Marker, ...]:
        """The berth or the top of the slope. Empty at a site that has neither."""
        if dock := self.dock:
            return (Marker("spot", dock.berth_position, dock.berth_heading_deg, BERTH_RADIUS_M),)
        top = Marker("spot", self.top_position, self.site.heading_deg, self.site.width_m / 2)
        return (top,) if self.is_snow_slope else ()

    def is_parked(self, snapshot: Snapshot) -> bool:
        """Whether the aircraft is tied up, or has stopped where it will not slide away."""
        if self.dock:
            return snapshot.is_tied
        is_stopped = bool(snapshot.wheels_down) and snapshot.ground_speed_mps <= STOPPED_MPS
        return is_stopped and not is_facing_uphill(self._terrain, snapshot)

    def is_lined_up(self, snapshot: Snapshot, outbound: Corridor) -> bool:
        error_deg = wrap_angle_deg(snapshot.heading_deg - outbound.landing_heading_deg - 180.0)
        is_aligned = abs(error_deg) < LINED_UP_DEG
        return is_aligned and self.site.contains_point(snapshot.east_m, snapshot.north_m)

    def evaluate_arrival(self, snapshot: Snapshot) -> Objective:
        """The objective from touchdown until `is_parked`."""
        if self.dock:
            return self._evaluate_docking(snapshot, self.dock)
        if not self.is_snow_slope:
            return Objective("Slide to a stop", self.top_position, get_slide_hint(snapshot))
        along_m, right_m = self.site.compute_offsets_m(snapshot.east_m, snapshot.north_m)
        speed_mps = snapshot.ground_speed_mps
        turned_deg = wrap_angle_deg(snapshot.heading_deg - self.site.heading_deg)
        # A turn that has begun continues. Otherwise it is toward the side with more room.
        is_right = turned_deg > 0 if abs(turned_deg) > LINED_UP_DEG else right_m < TURN_BIAS_M
        across = self._get_ground_position(
            along_m, right_m + ACROSS_LEAD_M * (1 if is_right else -1)
        )
        if abs(turned_deg) > ACROSS_DEG:
            hint = "Close the throttle with {throttle_down}, and let it stop across the slope"
            return Objective("Stop", across, hint)
        if along_m > self.site.length_m / 2 - TOP_MARGIN_M - TURN_RANGE_M:
            hint = f"Now turn across the slope: hold {'{yaw_right}' if is_right else '{yaw_left}'}"
            if speed_mps > MAX_TURNING_MPS:
                hint = "Too fast to turn. Close the throttle with {throttle_down}"
            elif speed_mps < MIN_TAXI_MPS:
                hint += ", with taps of {throttle_up}"
            return Objective("Turn across the slope", across, hint)
        hint = "Keep it sliding up to the circle. Do not stop facing uphill"
        if speed_mps < (
            MIN_CLIMBING_MPS if snapshot.throttle < CLIMBING_THROTTLE else MIN_TAXI_MPS
        ):
            hint = "Too slow for the slope. Add power with taps of {throttle_up}"
        elif speed_mps > MAX_CLIMBING_MPS and snapshot.throttle:
            hint = "Slow down: ease off with {throttle_down}, and let the slope brake you"
        return Objective("Up to the top", self.top_position, hint)

    def evaluate_departure(self, snapshot: Snapshot, outbound: Corridor | None = None) -> Objective:
        """The objective until lift-off. By default, `outbound` is the end with more room."""
        site = self.site
        if not outbound:
            is_fast = snapshot.ground_speed_mps > OFF_STEP_MPS
            outbound = max(
                site.corridors,
                key=lambda corridor: (
                    abs(wrap_angle_deg(corridor.landing_heading_deg - snapshot.heading_deg))
                    if is_fast
                    else math.dist(corridor.points[0], snapshot.position)
                ),
            )
        heading_deg = outbound.landing_heading_deg + 180.0
        sign = math.copysign(1, math.cos(math.radians(heading_deg - site.heading_deg)))
        east_m, north_m, _ = site.get_position(sign * (site.length_m / 2 + CLIMB_OUT_M))
        end = east_m, north_m, outbound.points[0][2] + CLIMB_OUT_HEIGHT_M
        is_committed = snapshot.ground_speed_mps > 2 * OFF_STEP_MPS
        if is_committed or self.is_lined_up(snapshot, outbound):
            return Objective("Take off", end, get_take_off_hint(snapshot, self._envelope))
        if not self.dock:
            error_deg = wrap_angle_deg(compute_bearing_to(snapshot, end) - snapshot.heading_deg)
            rudder = "{yaw_right}" if error_deg > 0 else "{yaw_left}"
            text = "Turn downhill" if self.is_snow_slope else "Line up"
            return Objective(
                text, end, f"Hold {rudder}, and add power with taps of {{throttle_up}}"
            )
        along_m = sign * site.compute_offsets_m(snapshot.east_m, snapshot.north_m)[0] + LANE_LEAD_M
        entry = site.get_position(sign * max(along_m, -site.length_m / 2))
        hint = get_mooring_hint(snapshot) or _get_taxi_hint(snapshot)
        return Objective("Taxi out to the lane", entry, hint)

    def _get_ground_position(self, along_m: float, right_m: float = 0.0) -> Vector:
        """A snowfield levels out at the top, below its lane's plane."""
        east_m, north_m, _ = self.site.get_position(along_m, right_m)
        return east_m, north_m, self._terrain.get_elevation_m(east_m, north_m)

    def _evaluate_docking(self, snapshot: Snapshot, dock: Dock) -> Objective:
        berth, speed_mps = dock.berth_position, snapshot.ground_speed_mps
        along_m, right_m = compute_offsets(berth, dock.berth_heading_deg, snapshot.position)
        lead_m = math.copysign(max(abs(along_m) - BERTH_LEAD_M, 0.0) + abs(right_m), along_m)
        lead_m = clamp_value(lead_m * (abs(along_m) > BERTH_LEAD_M), *BERTH_AXIS_LIMITS_M)
        offshore_m = math.dist(berth[:2], (dock.east_m, dock.north_m))
        range_m = math.hypot(along_m, right_m)
        if snapshot.parking_brake:
            hint = get_mooring_hint(snapshot)
        elif speed_mps > 2 * OFF_STEP_MPS and snapshot.throttle < FULL_POWER:
            # A pointer to the dock would invite a turn on the step.
            is_forward = abs(wrap_angle_deg(snapshot.heading_deg - self.site.heading_deg)) < 90
            end = self.site.get_position(self.site.length_m / 2 * (1 if is_forward else -1))
            return Objective("Slow down", end, get_water_run_out_hint(snapshot))
        elif range_m > DOCKING_RANGE_M:
            hint = _get_taxi_hint(snapshot)
        elif snapshot.throttle:
            hint = "Close the throttle with {throttle_down}, and coast in beside the dock"
        elif speed_mps > MAX_DOCKING_MPS and range_m < PADDLING_RANGE_M:
            hint = "Too fast for the dock. Hold {paddle_back}"
        elif speed_mps < MIN_DOCKING_MPS:
            hint = f"Paddle in with {{paddle_forward}}, and steer with {STEERING}"
        else:
            hint = f"Steer alongside with {STEERING}. At a slow walk, it ties up"
        return Objective("Tie up at the dock", dock.get_position(lead_m, offshore_m), hint)


def _get_taxi_hint(snapshot: Snapshot) -> str:
    if snapshot.ground_speed_mps > MAX_TAXI_MPS and snapshot.throttle:
        return "Slow down to taxi: ease off with {throttle_down}"
    if snapshot.ground_speed_mps < MIN_TAXI_MPS and snapshot.throttle < TAXI_THROTTLE:
        return f"Taxi with a tap of {{throttle_up}}, and steer with {STEERING}"
    return f"Follow the pointer with {STEERING}. There are no brakes"
