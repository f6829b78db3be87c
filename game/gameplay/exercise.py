"""A mission with fixed conditions and an autopilot program: a lesson or a challenge."""

from abc import abstractmethod
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from game.autopilot.autopilot import Autopilot, take_off_ahead
from game.autopilot.flight_envelope import FlightEnvelope
from game.autopilot.ground_manoeuvres import ControlSequence
from game.autopilot.manoeuvres import FlightController
from game.common.controls import Controls
from game.common.enums import FlightModelName
from game.gameplay.flight_config import FlightConfig, run_mission
from game.gameplay.landing import MIN_FLIGHT_HEIGHT_M, Landing, is_on_site
from game.gameplay.mission import Mission
from game.gameplay.mission_types import Marker, MissionResult, Pilot
from game.gameplay.saved_state import State
from game.sim.initial_conditions import InitialConditions
from game.sim.snapshot import Snapshot
from game.world.environment import DEFAULT_ENVIRONMENT, Environment
from game.world.strip import Strip
from game.world.terrain import Terrain

TOUCHDOWN_MARGIN_M = 2.0


class Exercise(Mission):
    fuel_kg: float | None = None
    completed_count: State[int]  # gates or steps

    def __init__(
        self,
        title: str,
        terrain: Terrain,
        envelope: FlightEnvelope,
        start: InitialConditions,
        markers: Sequence[Marker],
        environment: Environment = DEFAULT_ENVIRONMENT,
    ) -> None:
        super().__init__(title, terrain, start, markers, environment, envelope.aircraft.gear_kind)
        self.envelope = envelope
        self.completed_count = 0

    @abstractmethod
    def fly_program(self, controller: FlightController) -> ControlSequence: ...

    def create_autopilot(self) -> Autopilot:
        return Autopilot(self.envelope, self.fly_program)

    def wrap_player(self, player: Pilot) -> Pilot:
        return _ClimbAwayPilot(player, self)

    def create_config(self) -> FlightConfig:
        """The flight model is fixed, because the exercise is laid out for it."""
        return FlightConfig(
            self.terrain,
            self.envelope.aircraft,
            lambda _: self,
            self.environment,
            fuel_kg=self.fuel_kg,
            model=self.envelope.model,
        )

    def create_next_stage(self) -> Exercise | None:
        """After the exercise has ended, return the stage that continues it, if any."""
        return None

    def set_failure(self, headline: str, advice: str, landing: Landing | None = None) -> None:
        self.result = MissionResult(False, headline, landing=landing, advice=advice)

    def accept_landing(self, landing: Landing, strip: Strip) -> bool:
        """Fail the exercise unless `landing` touched down and stopped on `strip`, undamaged."""
        if landing.fault == "damaged":
            self.set_failure("That landing broke something", "", landing)
        elif landing.surface != "land":
            if not (landing.strip == strip and is_on_site(strip, landing.touchdown.position)):
                advice = "Line up early, and keep straight with {yaw_left} and {yaw_right}."
                self.set_failure("Left the marked lane", advice, landing)
        elif not strip.contains_point(*landing.touchdown.position[:2], TOUCHDOWN_MARGIN_M):
            advice = "Line up early, and keep the mark still in the windscreen."
            self.set_failure("Touched down off the strip", advice, landing)
        elif landing.strip != strip:
            advice = "Close the throttle, hold {brake}, and steer with {yaw_left} and {yaw_right}."
            self.set_failure("Ran off the strip", advice, landing)
        return not self.result


class _ClimbAwayPilot:
    """Takes over if the exercise ends in the air, while the result screen receives the input."""

    def __init__(self, player: Pilot, exercise: Exercise) -> None:
        self._player, self._exercise = player, exercise
        self._autopilot = Autopilot(exercise.envelope, take_off_ahead)

    def compute_controls(self, snapshot: Snapshot) -> Controls:
        ended_airborne = self._exercise.result and snapshot.clearance_m > MIN_FLIGHT_HEIGHT_M
        return (self._autopilot if ended_airborne else self._player).compute_controls(snapshot)


def create_exercise_config(
    create_exercise: Callable[[FlightModelName], Exercise], model: FlightModelName
) -> FlightConfig:
    """As `Exercise.create_config`, with a new exercise for each start."""
    return replace(create_exercise(model).create_config(), create_mission=create_exercise)


def run_exercise(
    exercise: Exercise, create_pilot: Callable[[Exercise], Pilot] = Exercise.create_autopilot
) -> tuple[MissionResult, float]:
    """Fly all stages with no window. Return the last result and the total time in seconds."""
    result, duration_s = run_mission(exercise.create_config(), exercise, create_pilot(exercise))
    if next_stage := exercise.create_next_stage():
        next_result, next_duration_s = run_exercise(next_stage, create_pilot)
        result = replace(
            next_result, damage_events=result.damage_events + next_result.damage_events
        )
        duration_s += next_duration_s
    return result, duration_s
