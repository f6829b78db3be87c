"""The canyon race: a timed flight through gates along a river."""

from collections.abc import Sequence

from game.autopilot.flight_envelope import FlightEnvelope
from game.autopilot.flight_path import STEP_M, FlightPath
from game.autopilot.ground_manoeuvres import ControlSequence
from game.autopilot.manoeuvres import FlightController
from game.autopilot.racing_line import compute_racing_speeds_mps, fly_racing_line
from game.gameplay.challenges.canyon_course import RUN_OUT_M, find_canyon_path
from game.gameplay.challenges.medals import MedalThresholds
from game.gameplay.course import place_rings
from game.gameplay.exercise import Exercise
from game.gameplay.hints import TOO_SLOW_HINT, get_turn_hint, is_too_slow
from game.gameplay.landing import Landing
from game.gameplay.mission_types import MissionResult, Objective
from game.gameplay.pattern_placement import make_airborne_start
from game.gameplay.ring_tracker import RingTracker, describe_miss
from game.gameplay.saved_state import State
from game.sim.events import Event
from game.sim.snapshot import Snapshot
from game.world.environment import Environment
from game.world.region import Region

HOUR = 14.0
GATE_RADIUS_M, GATE_SPACING_M, FIRST_GATE_M = 13.0, 230.0, 280.0
PAR_RATIOS = MedalThresholds(1.03, 1.2, 1.7)
START_PAR_RATIO = 1.45  # the initial throttle is slow enough for a novice, and earns bronze


def _compute_par(path: FlightPath, envelope: FlightEnvelope) -> tuple[float, float]:
    """Return the time and the mean speed of an ideally flown racing line."""
    step_count = round((path.length_m - RUN_OUT_M) / STEP_M)
    speeds_mps = compute_racing_speeds_mps(envelope, path)[:step_count]
    par_s = sum(STEP_M / speed_mps for speed_mps in speeds_mps)
    return par_s, STEP_M * len(speeds_mps) / par_s


def compute_race_thresholds(region: Region, envelope: FlightEnvelope) -> MedalThresholds:
    par_s, _ = _compute_par(find_canyon_path(region), envelope)
    return MedalThresholds(*(round(par_s * ratio) for ratio in PAR_RATIOS))


class CanyonRace(Exercise):
    gates: State[RingTracker]

    def __init__(self, region: Region, envelope: FlightEnvelope) -> None:
        self._path = path = find_canyon_path(region)
        last_m = path.length_m - RUN_OUT_M
        self.gates = RingTracker(
            place_rings(path, FIRST_GATE_M, last_m, GATE_SPACING_M, GATE_RADIUS_M)
        )
        self._gate_positions = [gate.position for gate in self.gates.remaining]
        speed_mps = max(_compute_par(path, envelope)[1] / START_PAR_RATIO, envelope.climb_speed_mps)
        start = make_airborne_start(region, envelope, path, speed_mps, flaps=0.0)
        super().__init__(
            "Canyon race", region, envelope, start, self.gates.remaining, Environment(HOUR)
        )

    def fly_program(self, controller: FlightController) -> ControlSequence:
        return fly_racing_line(controller, self._path)

    def update_progress(
        self, snapshot: Snapshot, events: Sequence[Event], landing: Landing | None
    ) -> None:
        gates, gate = self.gates, self.markers[0]
        if landing:
            self.set_failure("Landed on the course", "The gates count only in the air.")
        elif not gates.check_crossing(snapshot):
            return
        elif gates.missed_count:
            miss_direction, advice = describe_miss(gate, snapshot)
            self.set_failure(
                f"Went by {miss_direction} gate {gates.passed_count + 1} of {gates.total_count}",
                advice,
            )
        else:
            self.markers, self.completed_count = gates.remaining, gates.passed_count
            if not gates.remaining:
                self.result = MissionResult(True, "Through every gate", value=round(snapshot.t, 1))

    def evaluate_objective(self, snapshot: Snapshot) -> Objective:
        gates = self.gates
        hint = TOO_SLOW_HINT if is_too_slow(snapshot, self.envelope) else ""
        if not gates.passed_count:
            hint = "The clock is running. Bank early, and look one gate ahead"
        elif not hint and len(gates.remaining) > 1:
            hint = get_turn_hint(
                snapshot,
                self.envelope,
                *self._gate_positions[gates.passed_count - 1 : gates.passed_count + 2],
            )
        return Objective(
            f"Gate {gates.passed_count + 1} of {gates.total_count}",
            gates.remaining[0].position,
            hint,
        )
