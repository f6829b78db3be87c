import itertools
import re
from functools import partial

import msgspec
import pytest

from game.common.controls import Controls
from game.common.errors import InputError
from game.common.toml_schema import read_struct
from game.gameplay.exercise import run_exercise
from game.gameplay.lessons.lesson import Lesson
from game.gameplay.lessons.lesson_config import LessonConfig, list_lesson_files, load_lesson
from game.sim.simulation import Simulation
from game.storage.actions import ACTIONS
from tests.exercise_helpers import (
    BOTH_MODELS,
    create_key_pilot,
    make_pilot_factory,
    make_stuck_controls_factory,
)
from tests.region_helpers import get_shared_region
from tests.sweep_helpers import mark_sweep_cases

LESSONS = mark_sweep_cases(list_lesson_files(), ["taxiing", "crosswind"])


def make_lesson(key, model="arcade", **changes):
    return Lesson(get_shared_region(), msgspec.structs.replace(load_lesson(key), **changes), model)


@pytest.mark.parametrize("model", BOTH_MODELS)
@pytest.mark.parametrize("key", LESSONS)
def test_a_delayed_keyboard_pilot_passes_in_the_stated_time(key, model):
    lesson = make_lesson(key, model)
    result, duration_s = run_exercise(lesson, create_key_pilot)
    assert result.succeeded, result.headline
    max_duration_s = 200 if key == "weather" else 140
    assert lesson.completed_count == len(lesson.config.steps) and 45 < duration_s < max_duration_s


@pytest.mark.sweep
@pytest.mark.parametrize("model", ["arcade", "realistic"])
@pytest.mark.parametrize("key", ["off-the-water", "to-the-dock", "snowfield"])
def test_a_delayed_keyboard_pilot_passes_on_water_and_snow_nine_times_in_ten(key, model):
    results = [
        run_exercise(make_lesson(key, model), partial(create_key_pilot, seed=seed))[0]
        for seed in range(10)
    ]
    failures = [result.headline for result in results if not result.succeeded]
    assert len(failures) <= 1, failures


def test_every_lesson_names_only_real_actions_and_lays_out_a_marker_in_the_sky():
    assert len(list_lesson_files()) == 12
    for key, path in list_lesson_files().items():
        assert set(re.findall(r"\{(\w*)\}", path.read_text("utf-8"))) <= set(ACTIONS)
        lesson, terrain = make_lesson(key), get_shared_region()
        heights_m = [
            m.position[2] - terrain.get_elevation_m(*m.position[:2]) for m in lesson.markers
        ]
        assert max(heights_m) > 40 and min(heights_m) > -0.1


@pytest.mark.parametrize(
    ("key", "stuck_controls", "headline", "advice"),
    [
        ("taxiing", {"yaw": 0.0}, "Went by outside the arch", "{yaw_left}"),
        ("taxiing", {"yaw": 0.2}, "Ran off the strip", "{yaw_left}"),
        ("taxiing", {"throttle": 1.0}, "Took off too soon|Went by", "{"),
        ("turns", {"pitch": 0.04}, "Went by above the ring", "{pitch_down}"),
        ("turns", {"pitch": -0.04}, "Went by under the ring", "{pitch_up}"),
        ("turns", {"roll": 0.0, "yaw": 0.2}, "Went by to the right of the ring", "{roll_left}"),
        ("slow-flight", {"throttle": 0.4, "air_brake": 0}, "Too fast at the ring", "{air_brake}"),
        ("slow-flight", {"flaps": 0.0}, "The flaps were not down", "{flaps_down}"),
    ],
)
def test_a_step_that_is_not_done_fails_with_a_headline_and_advice(
    key, stuck_controls, headline, advice
):
    result, _ = run_exercise(make_lesson(key), make_stuck_controls_factory(**stuck_controls))
    assert not result.succeeded
    assert re.match(headline, result.headline) and advice in result.advice


def test_rolling_through_the_circle_is_not_stopping_in_it():
    def taxi_without_stopping(exercise, controller):
        yield from controller.taxi_to_point(*exercise.markers[1].position[:2], tolerance_m=5)

    result, _ = run_exercise(
        make_lesson("taxiing", steps=load_lesson("taxiing").steps[3:]),
        make_pilot_factory(taxi_without_stopping),
    )
    assert result.headline == "Rolled past the circle"


def test_landing_is_not_going_around():
    def fly_landing(exercise, controller):
        return make_lesson("landing", steps=load_lesson("landing").steps[1:]).fly_program(
            controller
        )

    result, _ = run_exercise(make_lesson("going-around"), make_pilot_factory(fly_landing))
    assert result.headline == "The wheels touched"


def test_a_landing_below_min_score_does_not_pass():
    *rings, land = load_lesson("crosswind").steps
    strict = (rings[-1], msgspec.structs.replace(land, min_score=100))
    start = msgspec.structs.replace(load_lesson("crosswind").start, ahead_m=-600)
    result, _ = run_exercise(
        make_lesson("crosswind", steps=strict, start=start), make_stuck_controls_factory(yaw=0.0)
    )
    assert not result.succeeded and result.landing.fault == "sideways"


@pytest.mark.parametrize("model", ["arcade", "realistic"])
def test_the_throttle_limit_caps_the_taxi_speed(model):
    taxiing = make_lesson("taxiing", model)
    simulation = Simulation(taxiing.envelope.aircraft, taxiing.terrain, taxiing.start, model)
    speeds_mps = []
    for _ in itertools.takewhile(lambda _: simulation.t < 10, itertools.count()):
        simulation.step_tick(taxiing.limit_throttle(Controls(throttle=1.0), simulation.snapshot))
        speeds_mps.append(simulation.snapshot.ground_speed_mps)
    assert 4 < max(speeds_mps) < 8.5


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('kind = "land"', 'kind = "loop"', r"step\[4\].kind: 'loop' is not one of"),
        ('kind = "ring"', 'kind = "land"', "the step kinds must be in the order .*; found land, "),
        ("ahead_m = -750", "ahead_m = -1100", "the ring at ahead_m = -1100 is .*minimum is 20 m"),
        ("radius_m = 26", "raduis_m = 26", 'did you mean "radius_m"'),
    ],
)
def test_a_mistake_in_a_lesson_names_the_file_and_the_cause(tmp_path, old, new, cause):
    path = tmp_path / "mine.toml"
    path.write_text(list_lesson_files()["landing"].read_text("utf-8").replace(old, new, 1), "utf-8")
    with pytest.raises(InputError, match=f"mine.toml: .*{cause}"):
        read_struct(path, LessonConfig)
