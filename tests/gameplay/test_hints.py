"""Hints must be correct for a pilot who follows them literally."""

import pytest
from msgspec.structs import replace

from game.aircraft.aircraft_file import load_aircraft
from game.autopilot.flight_envelope import FlightEnvelope
from game.autopilot.glide_path import GlidePath
from game.common.controls import Controls
from game.common.key_axis_filter import KeyAxisFilter
from game.gameplay import hints
from game.gameplay.challenges.engine_out import EngineOut
from game.gameplay.challenges.registry import CHALLENGES
from game.gameplay.challenges.short_field import ShortFieldContest
from game.gameplay.exercise import run_exercise
from game.gameplay.free_flight import FreeFlight
from game.gameplay.lessons.lesson import Lesson
from game.gameplay.lessons.lesson_config import list_lesson_files, load_lesson
from game.sim.snapshot import Snapshot
from game.world.environment import Environment
from tests.exercise_helpers import BOTH_MODELS, make_pipit_envelope
from tests.hint_pilot import HintPilot
from tests.region_helpers import get_shared_region
from tests.sweep_helpers import mark_sweep_cases

GLIDE_PATH = GlidePath((0.0, 0.0, 0.0), 0.0, 0.0, 60.0)


def make_final_snapshot(remaining_m, height_m, speed_mps=29.0):
    return Snapshot(
        north_m=-remaining_m,
        alt_m=height_m,
        agl_m=height_m,
        clearance_m=height_m,
        airspeed_mps=speed_mps,
        throttle=0.2,
        rpm=1000,
        flaps=1.0,
    )


@pytest.mark.parametrize(
    ("snapshot", "hint"),
    [
        (make_final_snapshot(400, GLIDE_PATH.compute_alt_m(400)), hints.GLIDE_HINT),
        (
            make_final_snapshot(400, GLIDE_PATH.compute_alt_m(400), speed_mps=20),
            hints.TOO_SLOW_HINT,
        ),
        (make_final_snapshot(400, 15), hints.LOW_HINT),
        (make_final_snapshot(700, 5), hints.LOW_HINT),
        (make_final_snapshot(400, 120), hints.HIGH_HINT),
        (replace(make_final_snapshot(50, 4), v_up_mps=-3), hints.FLARE_HINT),
        (make_final_snapshot(90, 3), hints.SETTLE_HINT),
        (make_final_snapshot(-10, 3), hints.CLOSE_THROTTLE_HINT),
    ],
)
def test_each_approach_error_has_its_hint(snapshot, hint):
    assert hints.get_landing_hint(snapshot, make_pipit_envelope(), GLIDE_PATH) == hint


def test_a_hop_on_the_take_off_run_does_not_change_the_hint():
    rolling = Snapshot(wheels_down=2, rpm=2000, throttle=1.0, airspeed_mps=15)
    hopping = replace(rolling, wheels_down=0, clearance_m=0.1)
    envelope = make_pipit_envelope()
    assert hints.get_take_off_hint(hopping, envelope) == hints.get_take_off_hint(rolling, envelope)


class RollOutHintPilot:
    """From the first touchdown, holds the actions that the hint names, with no assists."""

    def __init__(self, exercise):
        self._exercise, self._autopilot, self._levers = exercise, exercise.create_autopilot(), None

    def compute_controls(self, snapshot):
        if not (self._levers or snapshot.wheels_down):
            return self._autopilot.compute_controls(snapshot)
        self._levers = self._levers or KeyAxisFilter(Controls(snapshot.throttle, flaps=1.0))
        parts = self._exercise.objective.hint.replace("}", "{").split("{")
        return self._levers.update_controls(parts[1::2])


@pytest.mark.sweep
@pytest.mark.parametrize("name", ["pipit", "marten", "ibex", "jaeger"])
def test_the_keys_named_on_the_landing_roll_do_not_tip_it_over(name):
    landing = ShortFieldContest(
        get_shared_region(), FlightEnvelope(load_aircraft(name), "realistic"), 0.0
    )
    result, _ = run_exercise(landing, RollOutHintPilot)
    assert result.succeeded, result.headline


def test_a_lesson_stops_asking_for_the_air_brake_once_it_is_slow_enough():
    lesson = Lesson(get_shared_region(), load_lesson("slow-flight"), "arcade")
    snapshot = replace(make_final_snapshot(0, 100), t=10.0, airspeed_mps=lesson.slow_limit_mps - 1)
    assert "Let go of {air_brake}" in lesson.evaluate_objective(snapshot).hint
    assert lesson.evaluate_objective(replace(snapshot, airspeed_mps=18)).hint == hints.TOO_SLOW_HINT


def test_a_glide_is_led_to_the_centreline_before_the_mark():
    exercise, objectives = EngineOut(get_shared_region(), make_pipit_envelope()), []
    autopilot = exercise.create_autopilot()

    class ObjectiveRecorder:
        def compute_controls(self, snapshot):
            objectives.append(exercise.objective.text.split()[0])
            return autopilot.compute_controls(snapshot)

    assert run_exercise(exercise, lambda _: ObjectiveRecorder())[0].succeeded
    assert (objectives[1], objectives[-1]) == ("Line", "Glide")


def test_a_hint_stops_asking_for_power_once_there_is_enough():
    slow, fast = (
        make_final_snapshot(400, GLIDE_PATH.compute_alt_m(400), speed_mps) for speed_mps in (21, 36)
    )
    actual_hints = [
        hints.get_landing_hint(
            replace(snapshot, throttle=throttle), make_pipit_envelope(), GLIDE_PATH
        )
        for snapshot, throttle in ((slow, 0.1), (slow, 0.6), (fast, 0.5), (fast, 0.05))
    ]
    assert actual_hints == [
        hints.TOO_SLOW_HINT,
        hints.GLIDE_HINT,
        hints.SLOW_DOWN_HINT,
        hints.AIR_BRAKE_HINT,
    ]


@pytest.mark.parametrize(
    ("next_east_m", "speed_mps", "prefix"),
    [(20, 60, ""), (100, 35, "Then right"), (-100, 35, "Then left"), (-100, 60, "Sharp left")],
)
def test_the_turn_beyond_a_gate_is_called(next_east_m, speed_mps, prefix):
    gates = (0, 0, 20), (0, 230, 20), (next_east_m, 440, 20)
    hint = hints.get_turn_hint(make_final_snapshot(0, 20, speed_mps), make_pipit_envelope(), *gates)
    assert hint.startswith(prefix) and bool(hint) == bool(prefix)


@pytest.mark.parametrize("model", BOTH_MODELS)
@pytest.mark.parametrize(
    "key", mark_sweep_cases([*list_lesson_files(), *CHALLENGES], ("short-strip",))
)
def test_a_newcomer_who_does_only_what_the_screen_says_gets_through(key, model):
    region = get_shared_region()
    if key in CHALLENGES:
        exercise = CHALLENGES[key].create_exercise(region, make_pipit_envelope(model))
    else:
        exercise = Lesson(region, load_lesson(key), model)
    result, _ = run_exercise(exercise, HintPilot)
    assert result.succeeded, result.headline


def test_going_around_is_never_answered_with_a_call_to_ease_off():
    lesson = Lesson(get_shared_region(), load_lesson("going-around"), "arcade")
    lesson.completed_count = [step.goal for step in lesson.config.steps].index("Go around")
    climbing = replace(make_final_snapshot(0, 40, speed_mps=55), t=10.0, throttle=1.0)
    assert lesson.evaluate_objective(climbing).hint == lesson.step.prompt


def test_the_call_to_spend_speed_stands_until_it_is_well_spent():
    exercise = EngineOut(get_shared_region(), make_pipit_envelope())
    start = exercise.start
    alt_m = get_shared_region().get_elevation_m(start.east_m, start.north_m) + start.height_m
    approach_mps = make_pipit_envelope().get_approach_speed_mps(alt_m)
    hint_shown = []
    for speed_ratio in (1.2, 1.3, 1.2, 1.05, 1.2):
        snapshot = Snapshot(0.0, start.east_m, start.north_m, alt_m, clearance_m=100.0)
        exercise.objective = exercise.evaluate_objective(
            replace(snapshot, airspeed_mps=speed_ratio * approach_mps)
        )
        hint_shown.append("Spend" in exercise.objective.hint)
    assert hint_shown == [False, True, True, False, False]


def test_free_flight_points_back_to_the_strip_just_left_only_once_turned_toward_it():
    region = get_shared_region()
    home = region.strips[0]
    flight = FreeFlight(region, make_pipit_envelope(), home, Environment())
    away = Snapshot(9.0, *home.get_position(600.0), clearance_m=50.0, heading_deg=home.heading_deg)
    assert home.name not in flight.evaluate_objective(away).text
    assert (
        home.name
        in flight.evaluate_objective(replace(away, heading_deg=home.heading_deg + 120)).text
    )
