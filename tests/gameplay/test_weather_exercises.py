"""The weather lesson and the closing pass: cloud counts against you, and turning back does not."""

import pytest
from msgspec.structs import replace

from game.common.coordinates import convert_heading_to_vector
from game.common.units import TICKS_PER_S
from game.gameplay.challenges.closing_pass import (
    MAX_CLOUD_S,
    ClosingPass,
    compute_pass_thresholds,
)
from game.gameplay.exercise import run_exercise
from game.gameplay.lessons.lesson import Lesson
from game.gameplay.lessons.lesson_config import load_lesson
from game.gameplay.visibility_hints import CLOUD_ADVICE
from game.sim.snapshot import Snapshot
from tests.exercise_helpers import make_pilot_factory, make_pipit_envelope
from tests.hint_pilot import HintPilot
from tests.region_helpers import get_shared_region


def create_challenge(model="arcade", seed=1):
    return ClosingPass(get_shared_region(seed), make_pipit_envelope(model))


def create_lesson(model="arcade", seed=1):
    return Lesson(get_shared_region(seed), load_lesson("weather"), model)


def pass_ring(challenge, t, above_m=0.0):
    ring = challenge.markers[0]
    east, north = convert_heading_to_vector(ring.heading_deg)
    east_m, north_m, alt_m = ring.position
    challenge.update_state(Snapshot(t, east_m + east, north_m + north, alt_m + above_m, 50, 50), [])


@pytest.mark.parametrize("model", ["arcade", "realistic"])
def test_the_cloud_reaches_the_ring_in_the_pass_when_the_countdown_ends(model):
    challenge = create_challenge(model)
    course, weather = challenge.course, challenge.environment.weather
    ring = course.path.get_position(course.pass_m)
    assert not weather.sample(*ring, challenge.closing_t - 5).in_cloud
    assert weather.sample(*ring, challenge.closing_t + 5).in_cloud
    assert weather.sample(*course.mountain_pass.position, challenge.closing_t + 200).in_cloud


def test_a_missed_ring_and_time_in_cloud_are_added_to_the_time():
    challenge = create_challenge()
    for _ in range(2 * TICKS_PER_S):
        position = challenge.course.path.get_position(0.0)
        challenge.update_state(Snapshot(1.0, *position, 50, 50, in_cloud=True), [])
    pass_ring(challenge, 10.0, above_m=60.0)
    while challenge.markers:
        pass_ring(challenge, 10.0)
    assert challenge.result.value == 10 + 5 + 2 * 3
    assert (
        challenge.result.advice
        == "The time includes 5 s for missed rings and 6.0 s for entering cloud."
    )


def test_too_long_in_cloud_fails_the_challenge():
    challenge = create_challenge()
    position = challenge.course.path.get_position(0.0)
    for _ in range(round(MAX_CLOUD_S * TICKS_PER_S) + 2):
        challenge.update_state(Snapshot(1.0, *position, 50, 50, in_cloud=True), [])
    assert (challenge.result.succeeded, challenge.result.advice) == (False, CLOUD_ADVICE)


def test_a_pilot_who_cannot_make_it_is_told_to_turn_back_and_that_is_no_failure():
    challenge = create_challenge()
    path = challenge.course.path
    late = Snapshot(challenge.closing_t - 20, *path.get_position(590), 50, 50, airspeed_mps=90)
    challenge.update_state(late, [])
    assert challenge.objective.text == "Slow down to turn back"
    challenge.update_state(replace(late, airspeed_mps=45), [])
    assert challenge.objective.text == "Turn back" and not challenge.markers
    for along_m in (590, -200):
        challenge.update_state(
            Snapshot(challenge.closing_t, *path.get_position(along_m), 50, 50), []
        )
    assert challenge.result.succeeded and challenge.result.value is None


@pytest.mark.sweep
@pytest.mark.parametrize("model", ["arcade", "realistic"])
@pytest.mark.parametrize("seed", [1, 4, 6])
def test_a_late_newcomer_gets_out_of_the_valley_by_following_the_screen(seed, model):
    challenge = create_challenge(model, seed)
    challenge.closing_t *= {"arcade": 0.62, "realistic": 0.68}[model]
    result, _ = run_exercise(challenge, HintPilot)
    assert result.headline == "Turned back in good time"


@pytest.mark.sweep
def test_pressing_on_past_the_last_ring_fails_the_lesson():
    def press_on(lesson, controller):
        for controls in lesson.fly_program(controller):
            if lesson.step.kind == "turn_back":
                break
            yield controls
        while True:
            yield controller.compute_limited_controls(0.0, 0.0, 38.0, 0.0)

    result, _ = run_exercise(create_lesson(), make_pilot_factory(press_on))
    assert result.headline == "Flew into the cloud"


@pytest.mark.sweep
@pytest.mark.parametrize("model", ["arcade", "realistic"])
@pytest.mark.parametrize("seed", range(1, 11))
def test_both_pass_the_survey_on_ten_seeds(seed, model):
    lesson_result, _ = run_exercise(create_lesson(model, seed))
    assert lesson_result.succeeded and not lesson_result.damage_events
    challenge = create_challenge(model, seed)
    result, _ = run_exercise(challenge)
    thresholds = compute_pass_thresholds(challenge.terrain, challenge.envelope)
    assert thresholds.get_medal("seconds", result.value) in ("gold", "silver")
    assert not (result.damage_events or challenge.cloud_s or challenge.missed_count)
