"""What an aircraft on floats adds to a simulation: mooring, paddling and its own crashes."""

import copy
import math

import msgspec
from msgspec.structs import replace

from game.aircraft.float_config import WHEEL_DROP_BEAMS
from game.aircraft.float_statics import compute_flotation
from game.aircraft.forces import Airflow
from game.common.controls import Controls
from game.common.coordinates import ZERO
from game.common.units import TICKS_PER_S
from game.physics.airframe import Airframe
from game.physics.gear.float_contact import Float
from game.sim.arcade_water import apply_arcade_forces
from game.sim.dock_contact import (
    ARCADE_LIMITS,
    REALISTIC_LIMITS,
    Berth,
    apply_dock_forces,
    find_berth,
    find_nearby_dock,
    list_fenders,
)
from game.sim.events import Crash, CrashCause, Event
from game.sim.initial_conditions import InitialConditions
from game.sim.snapshot import Snapshot
from game.sim.water_handling import PADDLING, PUSHING, move_by_hand, pull_to_berth
from game.world.environment import Environment
from game.world.ground import Ground
from game.world.water import Water

MAX_IDLE_THROTTLE = 0.15  # Lines do not hold an aircraft under power.
AUTO_TIE_HOLD_TICKS = TICKS_PER_S  # A pilot needs this time to notice, and to release the keys.
MAX_HANDLING_MPS = 4.0  # for the anchor and the paddle, which are no brakes
MAX_PIVOT_MPS = 1.0  # Below this speed at idle the water rudders do little, so steering paddles.
MAX_GROUNDING_MPS, MAX_ARCADE_GROUNDING_MPS = 6.0, 9.0
RECENT_CONTACT_S = 0.6
HULL_CHECK_INTERVAL_TICKS, LEVEL_UP_Z = 6, math.cos(math.radians(12.0))
MAX_WHEELS_IN_WATER_MPS, MIN_DRAGGING_EXTENSION = 12.0, 0.4
WHEEL_TRIP_S = 0.6  # Lowered wheels flip the aircraft within this time, even if it skips.
MAX_TAIL_DIP_MPS, TAIL_DIP_PITCH_DEG, CAPSIZE_ROLL_DEG = 14.0, (5.0, 25.0), 12.0


class SeaplaneState(msgspec.Struct):
    berth: Berth | None = None
    was_parked: bool = False
    can_auto_tie: bool = True  # False from casting off until the aircraft has left the berth
    hold_ticks: int = 0  # remaining, in which no input casts off
    paddle: float = 0.0
    last_water_t: float = -math.inf
    last_aground_t: float = -math.inf
    wheels_tripped_t: float = math.inf


class Seaplane:
    """Each tick calls `prepare_tick`, then the contacts, `apply_forces` and `add_crashes`."""

    def __init__(
        self,
        airframe: Airframe,
        ground: Ground,
        environment: Environment,
        start: InitialConditions,
        mass_kg: float,
    ) -> None:
        """For a start at rest, this moves `airframe` to the height at which it will settle."""
        config = airframe.aircraft.fitted_floats
        assert config
        self._config, self._fenders = config, list_fenders(config)
        self._water, self._docks = Water(ground.terrain, environment), ground.terrain.docks
        self._is_arcade, self._has_hit_dock = False, False
        self.restore_state(airframe, SeaplaneState())
        if start.height_m is not None:
            return
        depth_m = self._water.sample(start.east_m, start.north_m, 0.0).depth_m
        wheels_m = WHEEL_DROP_BEAMS * config.beam_m * self._floats[0].gear_extension
        rise_m = max(wheels_m - depth_m, -compute_flotation(config, mass_kg).draught_m)
        east_m, north_m, alt_m = airframe.space.origin
        airframe.space.origin = (east_m, north_m, alt_m + rise_m)
        airframe.set_velocity(ZERO)
        if dock := find_nearby_dock(self._docks, airframe.pose.position):
            self._state.berth = find_berth(dock, config, airframe.pose, REALISTIC_LIMITS)
        self._state.was_parked = start.parking_brake

    def save_state(self) -> SeaplaneState:
        return copy.copy(self._state)

    def restore_state(self, airframe: Airframe, saved: SeaplaneState) -> None:
        self._airframe, self._state = airframe, copy.copy(saved)
        self._floats = [contact for contact in airframe.contacts if isinstance(contact, Float)]
        for contact in self._floats:
            contact.water = self._water

    def prepare_tick(self, t: float, is_arcade: bool) -> None:
        self._is_arcade = is_arcade
        for contact in self._floats:
            contact.t, contact.is_forgiving = t, is_arcade

    def is_hull_check_due(self, tick_count: int) -> bool:
        """A level aircraft afloat has its fuselage well clear, so it is checked less often."""
        return (
            tick_count % HULL_CHECK_INTERVAL_TICKS == 0
            or self._airframe.pose.up_axis[2] < LEVEL_UP_Z
            or not self._floats[0].state.is_in_water
        )

    def apply_forces(
        self, controls: Controls, steering: float, air: Airflow, mass_kg: float, is_parked: bool
    ) -> bool:
        """Return the parking brake's new state. Afloat, it means tied up or at anchor."""
        state, airframe, config = self._state, self._airframe, self._config
        left, right = self._floats[0].state, self._floats[1].state
        pose, is_afloat = airframe.pose, left.is_in_water or right.is_in_water
        speed_mps = math.hypot(pose.velocity[0], pose.velocity[1])
        limits = ARCADE_LIMITS if self._is_arcade else REALISTIC_LIMITS
        alongside, self._has_hit_dock = None, False
        if dock := find_nearby_dock(self._docks, pose.position):
            impact_mps = apply_dock_forces(dock, airframe, config, self._fenders, mass_kg)
            self._has_hit_dock = impact_mps > limits.impact_mps
            alongside = state.berth or find_berth(dock, config, pose, limits)
        if alongside is None:
            state.can_auto_tie = True
        elif speed_mps > limits.speed_mps:
            alongside = None

        is_slow, is_idle = speed_mps < MAX_HANDLING_MPS, controls.throttle <= MAX_IDLE_THROTTLE
        is_supported = is_afloat or self._floats[0].patch.load_n + self._floats[1].patch.load_n > 0
        state.paddle = controls.paddle if is_slow and is_supported else 0.0
        if is_afloat or state.berth:
            can_moor = is_slow and is_idle and not state.paddle and not controls.reverse
            is_parked = self._update_mooring(is_parked, can_moor, alongside)
        state.was_parked = is_parked = is_parked and not state.paddle

        is_grounded = left.is_aground or right.is_aground or not is_afloat
        keel_m = (0.0, 0.0, config.step_m[2])
        if state.berth:
            pull_to_berth(airframe, mass_kg, state.berth, (0.0, 0.0, keel_m[2] + config.depth_m))
        elif state.paddle or (
            steering
            and is_idle
            and speed_mps < MAX_PIVOT_MPS
            and is_supported
            and not (left.is_on_wheels and not is_afloat)
        ):
            effort = PUSHING if is_grounded or left.is_on_wheels else PADDLING
            move_by_hand(airframe, mass_kg, effort, state.paddle, steering, keel_m)
        if self._is_arcade and self._floats[0].t - state.last_water_t < RECENT_CONTACT_S:
            apply_arcade_forces(airframe, config, air, controls, mass_kg)
        return is_parked

    def add_crashes(self, t: float, events: list[Event]) -> list[Event]:
        """Name the cause of a crash on water, and add the crashes that only floats have."""
        state, pose = self._state, self._airframe.pose
        left, right = self._floats[0].state, self._floats[1].state
        speed_mps = math.hypot(pose.velocity[0], pose.velocity[1])
        if left.is_in_water or right.is_in_water:
            state.last_water_t = t
            is_dragging = self._floats[0].gear_extension > MIN_DRAGGING_EXTENSION
            if is_dragging and speed_mps > MAX_WHEELS_IN_WATER_MPS:
                state.wheels_tripped_t = min(state.wheels_tripped_t, t)
        was_on_water = t - state.last_water_t < RECENT_CONTACT_S
        cause: CrashCause | None = "dock" if self._has_hit_dock else None
        if left.is_aground or right.is_aground:
            limit_mps = MAX_ARCADE_GROUNDING_MPS if self._is_arcade else MAX_GROUNDING_MPS
            if (
                was_on_water
                and speed_mps > limit_mps
                and t - state.last_aground_t > RECENT_CONTACT_S
            ):
                cause = "ran_aground"
            state.last_aground_t = t
        if t - state.wheels_tripped_t > WHEEL_TRIP_S:
            cause = "wheels_down_on_water"
        for event in events:
            if isinstance(event, Crash):
                if event.cause != "water" or not was_on_water:
                    return events
                events = [other for other in events if other is not event]
                cause = self._classify_water_strike(speed_mps) or cause
        return [Crash(t, pose.position, pose.velocity, cause)] if cause else events

    def complete_snapshot(self, snapshot: Snapshot) -> Snapshot:
        left, right, berth = self._floats[0].state, self._floats[1].state, self._state.berth
        return replace(
            snapshot,
            planing=(left.planing_fraction + right.planing_fraction) / 2,
            water_drag_n=left.water_drag_n + right.water_drag_n,
            is_aground=left.is_aground or right.is_aground,
            is_tied=berth is not None and berth.heading_deg is not None,
            parking_brake=snapshot.parking_brake or berth is not None,
            paddle=self._state.paddle,
        )

    def _update_mooring(self, is_parked: bool, can_moor: bool, alongside: Berth | None) -> bool:
        """Tie up, drop anchor or cast off. Return whether the aircraft is secured."""
        state = self._state
        if state.hold_ticks:
            state.hold_ticks -= 1
        elif not can_moor or (state.was_parked and not is_parked):
            state.can_auto_tie = state.can_auto_tie and not state.berth
            state.berth = None
        elif not state.berth:
            if alongside and (is_parked or state.can_auto_tie):
                state.berth, state.hold_ticks = alongside, AUTO_TIE_HOLD_TICKS * (not is_parked)
            elif is_parked:
                state.berth = Berth(*self._airframe.pose.position[:2], heading_deg=None)
        return state.berth is not None

    def _classify_water_strike(self, speed_mps: float) -> CrashCause | None:
        """A part of the fuselage or a wing is in the water. Return None if that is harmless."""
        pose = self._airframe.pose
        pitch_deg = math.degrees(math.atan2(pose.forward_axis[2], pose.up_axis[2]))
        if self._state.wheels_tripped_t < math.inf:
            return "wheels_down_on_water"
        if abs(pose.right_axis[2]) > max(
            math.sin(math.radians(CAPSIZE_ROLL_DEG)), -pose.forward_axis[2]
        ):
            return "capsize"
        if pitch_deg < 0:
            return "float_dig_in"
        is_tail_dip = TAIL_DIP_PITCH_DEG[0] < pitch_deg < TAIL_DIP_PITCH_DEG[1]
        return None if is_tail_dip and speed_mps < MAX_TAIL_DIP_MPS else "water"
