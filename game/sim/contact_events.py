"""Detect touchdowns, lift-offs, damage and crashes."""

import copy
import math
from collections.abc import Sequence

import msgspec

from game.aircraft.gear_config import GearDamagePart
from game.common.coordinates import Vector
from game.common.units import TICK_S
from game.physics.airframe import Airframe
from game.physics.collision_hull import CollisionHull
from game.sim.events import Crash, CrashCause, Damage, Event, Liftoff, Touchdown
from game.world.ground import Ground
from game.world.terrain import Obstacle

SMOOTH_SINK_MPS = 1.0
DAMAGE_SINK_MPS = 3.5
CRASH_SINK_MPS = 6.0
MIN_AIRBORNE_S = 0.25  # a shorter skip over a bump is not a lift-off
NOSE_FIRST_M = 0.05  # clearance of the main wheels; any less is a flat landing
MIN_SCRAPE_MPS = 5.0  # an aft load may tip the aircraft on to its tail skid without damage
OBSTACLE_QUERY_INTERVAL_S = 0.1
# A nose strike later after wheel contact, or faster, is reported as flight into the ground.
MAX_NOSE_OVER_DELAY_S, MAX_NOSE_OVER_SPEED_MPS = 1.0, 30.0


class ContactEventState(msgspec.Struct):
    is_airborne: bool
    last_contact_t: float
    last_contact_position: Vector  # of the centre of mass
    touching_mask: int  # bit i is set if Airframe.contacts[i] touched on the latest check
    propeller_struck: bool = False
    damaged_parts: tuple[GearDamagePart, ...] = ()  # already reported


class ContactEventDetector:
    def __init__(self, airframe: Airframe, ground: Ground, is_standing: bool = False) -> None:
        self._airframe, self._ground, self._terrain = airframe, ground, ground.terrain
        self.hull = CollisionHull(airframe.aircraft)
        self._contact_bits = [(contact, 1 << i) for i, contact in enumerate(airframe.contacts)]
        self._main_mask = sum(bit for contact, bit in self._contact_bits if contact.config.is_main)
        is_airborne = not any(contact.patch.load_n for contact in airframe.contacts)
        self.state = ContactEventState(
            is_airborne=is_airborne,
            last_contact_t=0.0 if is_standing else -math.inf,
            last_contact_position=airframe.pose.position,
            touching_mask=0 if is_airborne else (1 << len(airframe.contacts)) - 1,
        )
        self._obstacles: Sequence[Obstacle] = ()
        self._obstacle_query_t = -math.inf

    def save_state(self) -> ContactEventState:
        return copy.copy(self.state)

    def restore_state(self, saved: ContactEventState) -> None:
        self.state = copy.copy(saved)

    def check_gear(self, t: float, ground_normal: Vector) -> list[Event]:
        """Call after Airframe.apply_ground_forces and before Airframe.step_tick."""
        state, touching_mask = self.state, 0
        for contact, bit in self._contact_bits:
            if contact.patch.clearance_m < 0:
                is_sinking = contact.patch.surface.name == "water" and not contact.is_on_water
                if is_sinking and (cause := contact.patch.water_crash):
                    return [self._create_crash(t, cause)]
                touching_mask |= bit
        previous_mask, state.touching_mask = state.touching_mask, touching_mask
        if not touching_mask:
            return self.check_liftoff(t)
        state.last_contact_t, state.last_contact_position = t, self._airframe.pose.position
        events: list[Event] = []
        if state.is_airborne or (touching_mask ^ previous_mask) & self._main_mask:
            events = self._check_impact(t, ground_normal, touching_mask & ~previous_mask)
        for contact in self._airframe.contacts:
            if contact.is_damaged:
                events += self._report_damage(t, contact.config.damage_part)
        return events

    def check_liftoff(self, t: float) -> list[Event]:
        state = self.state
        if state.is_airborne or t - max(state.last_contact_t, 0.0) < MIN_AIRBORNE_S:
            return []
        state.is_airborne = True
        return [Liftoff(t, self._locate_main_gear(state.last_contact_position))]

    def check_hull(self, t: float, height_m: float, up: Vector) -> list[Event]:
        """`up` is the ground's normal in body axes, and `height_m` the distance along it."""
        state, pose, down = self.state, self._airframe.pose, (-up[0], -up[1], -up[2])
        if box := self.hull.find_part_in_ground(pose, self._terrain, down):
            if self._ground.get_surface(pose.position[0], pose.position[1]).name == "water":
                patch = self._airframe.main_contacts[0].patch
                is_flip = box.part == "nose" and patch.load_n and not patch.water_crash
                return [self._create_crash(t, "tyre_dig_in" if is_flip else "water")]
            if box.part == "wing":
                return [self._create_crash(t, "wing_strike")]
            return [self._create_crash(t, self._classify_fuselage_strike(t, box.part))]
        if not state.propeller_struck and self.hull.is_propeller_in_ground(height_m, down):
            state.propeller_struck = True
            return [Damage(t, "propeller")]
        skid = self._airframe.tail_skid
        if skid and skid.load_n and math.hypot(*pose.velocity) > MIN_SCRAPE_MPS:
            return self._report_damage(t, "tail_skid")
        return []

    def check_obstacles(self, t: float) -> list[Event]:
        pose = self._airframe.pose
        if t - self._obstacle_query_t >= OBSTACLE_QUERY_INTERVAL_S:
            self._obstacle_query_t = t
            travel_m = math.hypot(*pose.velocity) * (OBSTACLE_QUERY_INTERVAL_S + 2 * TICK_S)
            range_m = self.hull.bounding_radius_m + travel_m
            self._obstacles = self._terrain.find_obstacles(
                pose.position[0], pose.position[1], range_m
            )
        if self._obstacles and (obstacle := self.hull.find_struck_obstacle(pose, self._obstacles)):
            return [self._create_crash(t, obstacle.kind)]
        return []

    def _check_impact(self, t: float, normal: Vector, arriving_mask: int) -> list[Event]:
        """`arriving_mask` has a bit for each contact that began to touch on this tick."""
        state, pose = self.state, self._airframe.pose
        vx, vy, vz = pose.velocity
        sink_mps = -(vx * normal[0] + vy * normal[1] + vz * normal[2])
        if sink_mps > CRASH_SINK_MPS:
            cause: CrashCause = "hard_landing" if sink_mps < 2 * CRASH_SINK_MPS else "ground"
            return [self._create_crash(t, cause)]
        events: list[Event] = []
        if state.is_airborne:
            state.is_airborne = False
            patches = (contact.patch for contact in self._airframe.contacts)
            surface = min(patches, key=lambda patch: patch.clearance_m).surface
            position, speed_mps = self._locate_main_gear(pose.position), math.hypot(vx, vy)
            sideways_mps = pose.to_body(pose.velocity)[0]
            mains_m = min(contact.patch.clearance_m for contact in self._airframe.main_contacts)
            is_nose_first = self._airframe.aircraft.has_nose_wheel and mains_m > NOSE_FIRST_M
            events.append(
                Touchdown(
                    t, position, sink_mps, speed_mps, sideways_mps, surface.name, is_nose_first
                )
            )
        if sink_mps > DAMAGE_SINK_MPS:
            for contact, bit in self._contact_bits:
                if arriving_mask & bit:
                    contact.apply_damage()
        return events

    def _report_damage(self, t: float, part: GearDamagePart | None) -> list[Event]:
        """Return a Damage event, unless `part` has been reported before."""
        if part is None or part in self.state.damaged_parts:
            return []
        self.state.damaged_parts += (part,)
        return [Damage(t, part)]

    def _classify_fuselage_strike(self, t: float, part: str) -> CrashCause:
        airframe = self._airframe
        if any(contact.is_collapsed for contact in airframe.contacts):
            return "nose_gear"
        if part == "tail" and airframe.tail_skid and airframe.tail_skid.load_n:
            return "tail_strike"
        is_nose_over = (
            part == "nose"
            and math.hypot(*airframe.pose.velocity) < MAX_NOSE_OVER_SPEED_MPS
            and t - self.state.last_contact_t < MAX_NOSE_OVER_DELAY_S
        )
        return "nose_over" if is_nose_over else "ground"

    def _create_crash(self, t: float, cause: CrashCause) -> Crash:
        return Crash(t, self._airframe.pose.position, self._airframe.pose.velocity, cause)

    def _locate_main_gear(self, centre_of_mass: Vector) -> Vector:
        """Return the point on the ground midway between the main contacts."""
        positions = [contact.config.position_m for contact in self._airframe.main_contacts]
        x, y, z = (sum(axis) / len(axis) for axis in zip(*positions, strict=True))
        east_m, north_m, _ = self._airframe.pose.to_world((x, y, z))
        east_m, north_m = centre_of_mass[0] + east_m, centre_of_mass[1] + north_m
        return east_m, north_m, self._terrain.get_elevation_m(east_m, north_m)
