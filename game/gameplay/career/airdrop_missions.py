"""Airdrop and parachute jump missions. Each press of the drop key releases one payload."""

import math
from collections.abc import Sequence

from msgspec.structs import replace

from game.autopilot.autopilot import fly_arrival
from game.autopilot.ground_manoeuvres import ControlSequence
from game.autopilot.manoeuvres import FlightController
from game.autopilot.path_tracker import PathTracker
from game.autopilot.site_manoeuvres import leave_site, park_at_site
from game.common.controls import Controls
from game.common.math_utils import map_to_unit
from game.gameplay.career.drop_zones import RUN_IN_M
from game.gameplay.career.dropped_payload import CRATE, JUMPER, DroppedPayload
from game.gameplay.career.job_mission import JobMission, PayLine
from game.gameplay.career.mission_props import MissionProp
from game.gameplay.career.release_point import ReleasePoint, compute_release_point
from game.gameplay.commands import ReleaseLoad
from game.gameplay.mission_types import Marker, Objective, Pilot
from game.sim.events import Event
from game.sim.snapshot import Snapshot

BULLSEYE_RADIUS_M = 20.0  # a payload that lands within this radius earns full pay
HINT_RANGE_M = 2000.0
BULLSEYE_BONUS = 0.15
PROP_UPDATE_TICKS = 2
DECELERATION_M = 500.0
RUN_IN_SPEED_RATIO = 1.1  # the autopilot's run-in speed / climb speed
MAX_JUMP_SPEED_RATIO = 1.3  # maximum airspeed for a jump / climb speed

RING_RADIUS_M = 14.0  # the ring marks the release point
RING_MIN_HEIGHT_M = 35.0  # above the terrain, so that the ring is clear of trees
# The ring moves once its error exceeds RING_TOLERANCE_M plus this fraction of its range.
RING_TOLERANCE_M, RING_TOLERANCE_FRACTION = 4.0, 0.03
RING_FREEZE_RANGE_M = 60.0
COUNTDOWN_S = 5.0
REACTION_TIME_S = 0.35  # display latency plus the player's reaction time


class _ParkingBrakeDropPilot:
    """A gamepad has no spare button, so in the air the parking brake button drops the load."""

    def __init__(self, player: Pilot, mission: JobMission) -> None:
        self._player, self._mission, self._held = player, mission, False

    def compute_controls(self, snapshot: Snapshot) -> Controls:
        controls = self._player.compute_controls(snapshot)
        was_held, self._held = self._held, controls.park
        if not controls.park or snapshot.wheels_down:
            return controls
        if not was_held:
            self._mission.drop_payload()
        return replace(controls, park=False)


class AirdropMission(JobMission):
    payload_config = CRATE
    max_miss_m = 150.0
    release_tolerance_m = 50.0
    min_height_m = 8.0
    drop_interval_s = 0.25
    run_in_hint = "Fly low and slow through the ring, and press {drop} there"

    def init_state(self) -> None:
        assert self.job.drop_zone, f"a {self.job.kind.job_type} job requires a drop_zone"
        self.drop_zone = zone = self.job.drop_zone
        self.dropped: list[DroppedPayload] = []
        self._last_drop_t, self._tick_count = -math.inf, 0
        self._static_props = (MissionProp("target", zone.position),)
        self.props = self._static_props
        heading_deg = self.job.course.route.path.get_heading_deg(zone.along_m)
        self._bullseye = Marker("spot", zone.position, heading_deg, BULLSEYE_RADIUS_M)
        self._ring: Marker | None = None
        self.markers = (self._bullseye, self._touchdown_marker)

    @property
    def units_aboard(self) -> int:
        return self.sheet.unit_count - len(self.dropped)

    def wrap_player(self, player: Pilot) -> Pilot:
        return _ParkingBrakeDropPilot(player, self)

    def get_drop_refusal(self, snapshot: Snapshot) -> str:
        return "Too low to drop" if snapshot.clearance_m < self.min_height_m else ""

    def drop_payload(self) -> None:
        snapshot = self.snapshot
        is_too_soon = snapshot.t - self._last_drop_t < self.drop_interval_s
        if self.result or not self.units_aboard or is_too_soon:
            return
        if refusal := self.get_drop_refusal(snapshot):
            self.notifications.append((refusal, ""))
            return
        self._last_drop_t = snapshot.t
        self.dropped.append(self._create_payload(snapshot))
        self.commands.append(ReleaseLoad())
        if not self.units_aboard:
            self.markers = (self._gate, self._touchdown_marker)

    def on_tick(self, snapshot: Snapshot, events: Sequence[Event]) -> None:
        moving = [payload for payload in self.dropped if not payload.body.is_at_rest]
        airborne = [payload for payload in moving if payload.miss_m is None]
        DroppedPayload.step_payloads(moving)
        for payload in airborne:
            if payload.miss_m is not None:
                name = self.job.kind.unit_names[0].capitalize()
                self.notifications.append((f"{name} down", self._describe_miss(payload.miss_m)))
        self._tick_count += 1
        if moving and self._tick_count % PROP_UPDATE_TICKS == 0:
            self.props = (*self._static_props, *(payload.prop for payload in self.dropped))

    def has_arrived(self, snapshot: Snapshot) -> bool:
        have_all_landed = all(payload.miss_m is not None for payload in self.dropped)
        return have_all_landed and super().has_arrived(snapshot)

    def evaluate_objective(self, snapshot: Snapshot) -> Objective:
        if not self.units_aboard:
            return super().evaluate_objective(snapshot)
        if objective := self.evaluate_site_departure(snapshot):
            return objective
        hint = self.get_general_hint(snapshot)
        if math.dist(snapshot.position[:2], self.drop_zone.position[:2]) < HINT_RANGE_M:
            release = self.compute_release(snapshot)
            self._update_ring(snapshot, release)
            hint = hint or self.get_drop_refusal(snapshot) or self._get_drop_hint(snapshot, release)
        task = f"Drop {self.job.kind.format_units(self.units_aboard)}"
        return Objective(task, self.drop_zone.position, hint)

    def compute_release(self, snapshot: Snapshot) -> ReleasePoint:
        environment, mass_kg = self.sheet.context.environment, self.job.kind.unit_kg
        target = self.drop_zone.position
        return compute_release_point(self.payload_config, mass_kg, environment, snapshot, target)

    def compute_adjustment(self) -> PayLine:
        misses_m = [payload.miss_m for payload in self.dropped if payload.miss_m is not None]
        scores = [
            map_to_unit(miss_m, self.max_miss_m, BULLSEYE_RADIUS_M)
            + BULLSEYE_BONUS * (miss_m <= BULLSEYE_RADIUS_M)
            for miss_m in misses_m
        ]
        found_count = sum(map(bool, scores))
        bullseye_count = sum(miss_m <= BULLSEYE_RADIUS_M for miss_m in misses_m)
        detail = f"{found_count} of {self.sheet.unit_count} found, {bullseye_count} in the circle"
        return "The drop", detail, round(self.fee * (sum(scores) / self.sheet.unit_count - 1))

    def fly_route(self, manoeuvres: FlightController) -> ControlSequence:
        course, envelope = self.job.course, manoeuvres.envelope
        path, speed_mps = course.route.path, envelope.climb_speed_mps * RUN_IN_SPEED_RATIO
        yield from leave_site(manoeuvres, self.terrain, course.departure, course.outbound)
        tracker = PathTracker(manoeuvres, path)
        tracker.along_m = self.drop_zone.along_m - RUN_IN_M - DECELERATION_M
        yield from manoeuvres.follow_path(
            path, path.length_m - tracker.along_m, envelope.climb_speed_mps
        )
        while self.units_aboard and tracker.along_m < self.drop_zone.along_m + RUN_IN_M:
            snapshot = manoeuvres.snapshot
            is_running_in = tracker.along_m > self.drop_zone.along_m - RUN_IN_M
            if (
                is_running_in
                and not self.get_drop_refusal(snapshot)
                and self._compute_time_to_drop_s(snapshot, self.compute_release(snapshot)) <= 0
            ):
                self.drop_payload()
            yield tracker.compute_controls(speed_mps, flaps=0.0)
        manoeuvres.envelope = manoeuvres.inner_loop.envelope = self.sheet.arrival_envelope
        yield from fly_arrival(
            manoeuvres, course.route, course.destination, course.inbound, tracker.along_m
        )
        yield from park_at_site(manoeuvres, self.terrain, course.destination)

    def _compute_time_to_drop_s(self, snapshot: Snapshot, release: ReleasePoint) -> float:
        """Return the time until the first release, so that all releases centre on `release`."""
        to_centre_s = release.along_track_m / max(snapshot.ground_speed_mps, 1.0)
        return to_centre_s - self.drop_interval_s * (self.units_aboard - 1) / 2

    def _get_drop_hint(self, snapshot: Snapshot, release: ReleasePoint) -> str:
        time_to_drop_s = self._compute_time_to_drop_s(snapshot, release)
        if release.along_track_m < -self.release_tolerance_m:
            return "The ring is behind you. Turn back to it"
        if release.cross_track_m > self.release_tolerance_m or time_to_drop_s > COUNTDOWN_S:
            return self.run_in_hint
        if time_to_drop_s > REACTION_TIME_S:
            return f"Get ready: {{drop}} in {math.ceil(time_to_drop_s - REACTION_TIME_S)}"
        return f"Now! Press {{drop}} for each {self.job.kind.unit_names[0]}"

    def _update_ring(self, snapshot: Snapshot, release: ReleasePoint) -> None:
        east_m, north_m, alt_m = release.position
        elevation_m = self.terrain.get_elevation_m(east_m, north_m)
        min_alt_m = elevation_m + max(RING_MIN_HEIGHT_M, self.min_height_m)
        position = (east_m, north_m, max(alt_m, min_alt_m))
        if self._ring:
            range_m = math.dist(snapshot.position, self._ring.position)
            error_m = math.dist(position, self._ring.position)
            tolerance_m = RING_TOLERANCE_M + RING_TOLERANCE_FRACTION * range_m
            if range_m < RING_FREEZE_RANGE_M or error_m < tolerance_m:
                return
        self._ring = Marker("ring", position, release.heading_deg, RING_RADIUS_M)
        self.markers = (self._bullseye, self._ring, self._touchdown_marker)

    def _create_payload(self, snapshot: Snapshot) -> DroppedPayload:
        environment, mass_kg = self.sheet.context.environment, self.job.kind.unit_kg
        previous = self.dropped[-1] if self.dropped else None
        return DroppedPayload(
            self.payload_config,
            mass_kg,
            self.terrain,
            environment,
            snapshot,
            self.drop_zone.position,
            previous,
        )

    def _describe_miss(self, miss_m: float) -> str:
        if miss_m <= BULLSEYE_RADIUS_M:
            return "In the circle!"
        if math.isinf(miss_m):
            return "In the water"
        return "A walk from the target" if miss_m < self.max_miss_m else "Far from the target"


class JumpMission(AirdropMission):
    payload_config = JUMPER
    max_miss_m = 300.0
    release_tolerance_m = 120.0
    min_height_m = 250.0
    drop_interval_s = 0.6
    run_in_hint = "Fly through the ring, and press {drop} there"

    def get_drop_refusal(self, snapshot: Snapshot) -> str:
        if snapshot.agl_m < self.min_height_m:
            return "Too low to jump: keep climbing"
        max_speed_mps = MAX_JUMP_SPEED_RATIO * self.sheet.envelope.climb_speed_mps
        is_too_fast = snapshot.indicated_airspeed_mps > max_speed_mps
        return "Too fast to open the door: slow down" if is_too_fast else ""

    def get_general_hint(self, snapshot: Snapshot) -> str:
        """Prompt for the climb from take-off onward, because reaching jump height is slow."""
        is_too_low = bool(self.units_aboard) and snapshot.agl_m < self.min_height_m
        climb_hint = "Climb: they jump from [height] above the ground"
        return super().get_general_hint(snapshot) or climb_hint * is_too_low
