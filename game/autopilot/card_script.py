"""Convert a flight card's `[[at]]` entries to `Controls`."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal

import msgspec

from game.autopilot.assists import AssistController, Assists
from game.autopilot.autopilot import (
    Autopilot,
    AutopilotProgram,
    land_ahead,
    take_off_ahead,
)
from game.autopilot.flight_envelope import FlightEnvelope
from game.autopilot.hold_modes import HoldController, PitchHold, RollHold
from game.autopilot.inner_loop import UPDATE_INTERVAL_TICKS
from game.autopilot.navigator import NavigationReport, fly_to_strip
from game.autopilot.terrain_following import fly_tour
from game.common.controls import Controls
from game.common.units import TICKS_PER_S
from game.sim.card import CardEntry, FlightCard, StripReference
from game.sim.simulation import Simulation
from game.world.strip import Strip

type FlyToOutcome = Literal["arrived", "diverted", "no way"]

CONTROL_NAMES = (
    "throttle",
    "brake",
    "air_brake",
    "flaps",
    "reverse",
    "trim",
    "pitch",
    "roll",
    "yaw",
    "starter",
    "gear_down",
    "paddle",
)


def _get_control_values(entry: CardEntry) -> dict[str, float]:
    return {name: value for name in CONTROL_NAMES if (value := getattr(entry, name)) is not None}


def get_initial_controls(entries: Sequence[CardEntry]) -> Controls:
    controls = Controls()
    for entry in entries:
        if entry.t == 0:
            controls = msgspec.structs.replace(controls, **_get_control_values(entry))
    return controls


class CardScript:
    def __init__(
        self,
        card: FlightCard,
        simulation: Simulation,
        find_strip: Callable[[StripReference], Strip],
    ) -> None:
        self._simulation, self._find_strip = simulation, find_strip
        self._entries = deque(sorted(card.at, key=lambda entry: entry.t))
        self._envelope = FlightEnvelope(
            simulation.aircraft,
            card.model,
            simulation.mass_kg,
            simulation.environment.weather.sea_level_temperature_c,
        )
        assisted = card.assists and card.model == "realistic"
        self._assist_controller = (
            AssistController(simulation.aircraft, Assists()) if assisted else None
        )
        self._holds = HoldController(self._envelope)
        self._pitch_hold: PitchHold | None = None
        self._roll_hold: RollHold | None = None
        self._autopilot: Autopilot | None = None
        # these controls override the autopilot, and yaw overrides a hold
        self._overridden: set[str] = set()
        self._ends_on_arrival = False
        self.reports: list[NavigationReport] = []
        self._first_report_index = 0  # of the latest `fly_to`
        self._controls = self._manual_controls = Controls()

    @property
    def outcome(self) -> FlyToOutcome | None:
        """None unless a `fly_to` has ended without a crash."""
        done = self._autopilot is not None and self._autopilot.done
        if not (self._ends_on_arrival and done) or self._simulation.crash:
            return None
        kinds = [report.kind for report in self.reports[self._first_report_index :]]
        return "no way" if "no_way" in kinds else "diverted" if "diverting" in kinds else "arrived"

    def compute_controls(self) -> Controls:
        ticks, changed = self._simulation.tick_count, False
        while self._entries and round(self._entries[0].t * TICKS_PER_S) <= ticks:
            self._apply_entry(self._entries.popleft())
            changed = True
        if changed or not ticks % UPDATE_INTERVAL_TICKS:
            self._controls = self._combine_controls()
        return self._controls

    def _combine_controls(self) -> Controls:
        controls, assist_controller = self._manual_controls, self._assist_controller
        if not (self._autopilot or self._pitch_hold or self._roll_hold or assist_controller):
            return controls
        snapshot = self._simulation.snapshot
        if self._autopilot:
            overrides = {name: getattr(controls, name) for name in self._overridden}
            controls = msgspec.structs.replace(
                self._autopilot.compute_controls(snapshot), **overrides
            )
        hold_inputs = {}
        if self._pitch_hold:
            hold_inputs["pitch"] = self._holds.compute_pitch(snapshot, self._pitch_hold)
        if self._roll_hold and "yaw" in self._overridden:
            hold_inputs["roll"] = self._holds.compute_roll(snapshot, self._roll_hold)
        elif self._roll_hold:
            hold_inputs["roll"], hold_inputs["yaw"] = self._holds.compute_roll_and_yaw(
                snapshot, self._roll_hold
            )
        controls = msgspec.structs.replace(controls, **hold_inputs)
        if assist_controller and not self._autopilot:
            # Disable the assists that an active hold already provides.
            assist_controller.assists = Assists(
                trim=not self._pitch_hold, rudder=not self._roll_hold
            )
            controls = assist_controller.apply_assists(controls, snapshot)
            if self._roll_hold:
                controls.roll = hold_inputs["roll"]
        return controls

    def _apply_entry(self, entry: CardEntry) -> None:
        if entry.engine:
            self._simulation.set_engine_state(entry.engine)
        if entry.autopilot or entry.fly_to is not None:
            self._set_autopilot(entry)
        else:
            self._overridden |= _get_control_values(entry).keys()
        self._manual_controls = msgspec.structs.replace(
            self._manual_controls, **_get_control_values(entry)
        )

        if entry.pitch is not None:
            self._pitch_hold = None
        for pitch_kind in ("alt_m", "speed_mps", "pitch_deg"):
            if (value := getattr(entry, f"hold_{pitch_kind}")) is not None:
                self._pitch_hold = (pitch_kind, value)
                self._holds.reset_pitch()
        if entry.roll is not None:
            self._roll_hold = None
        for roll_kind in ("heading_deg", "roll_deg"):
            if (value := getattr(entry, f"hold_{roll_kind}")) is not None:
                self._roll_hold = (roll_kind, value)
                if entry.yaw is None:
                    self._overridden.discard("yaw")

    def _set_autopilot(self, entry: CardEntry) -> None:
        terrain = self._simulation.terrain
        program: AutopilotProgram | None = None
        if entry.fly_to is not None:
            self._first_report_index = len(self.reports)
            program = partial(
                fly_to_strip,
                terrain=terrain,
                strip=self._find_strip(entry.fly_to),
                environment=self._simulation.environment,
                on_report=self.reports.append,
            )
        elif entry.autopilot == "takeoff":
            program = take_off_ahead
        elif entry.autopilot == "land":
            program = partial(land_ahead, terrain=terrain, season=self._simulation.ground.season)
        elif entry.autopilot == "tour":
            program = partial(fly_tour, terrain=terrain)
        if program:
            self._pitch_hold = self._roll_hold = None
            self._overridden.clear()
        elif self._autopilot:  # Keep the autopilot's last throttle and flap settings.
            last_controls = self._controls
            self._manual_controls = msgspec.structs.replace(
                self._manual_controls, throttle=last_controls.throttle, flaps=last_controls.flaps
            )
        self._autopilot = Autopilot(self._envelope, program) if program else None
        self._ends_on_arrival = entry.fly_to is not None
