"""A rewind restores only what a mission declares, so the declarations must be complete."""

import copy
from collections import deque

import pytest

from game.gameplay.challenges.registry import CHALLENGES
from game.gameplay.flight_config import FlightConfig, FlightOptions
from game.gameplay.free_flight import FreeFlight
from game.gameplay.lessons.lesson import Lesson
from game.gameplay.lessons.lesson_config import list_lesson_files, load_lesson
from game.gameplay.saved_state import Stateful
from game.gameplay.session import Session
from game.world.environment import Environment
from tests.exercise_helpers import make_pipit_envelope
from tests.region_helpers import get_shared_region
from tests.sweep_helpers import mark_sweep_cases


def copy_attributes(value):
    """Every attribute, declared or not, in a form that compares by value."""
    if isinstance(value, Stateful):
        return {name: copy_attributes(item) for name, item in vars(value).items()}
    return copy.copy(value) if isinstance(value, list | deque | set | dict) else value


def create_mission(key):
    region, envelope = get_shared_region(), make_pipit_envelope()
    if key == "free_flight":
        mission = FreeFlight(region, envelope, region.strips[0], Environment())
        return mission, FlightConfig(region, envelope.aircraft, None)
    if key in CHALLENGES:
        mission = CHALLENGES[key].create_exercise(region, envelope)
    else:
        mission = Lesson(region, load_lesson(key), envelope.model)
    return mission, mission.create_config()


@pytest.mark.parametrize(
    "key",
    mark_sweep_cases(
        ["free_flight", *CHALLENGES, *list_lesson_files()],
        ["free_flight", "short-strip"],
    ),
)
def test_restoring_a_saved_state_undoes_every_change_of_a_whole_flight(key):
    mission, config = create_mission(key)
    expected, state = copy_attributes(mission), mission.save_state()
    for _ in range(2):
        if key == "free_flight":
            mission.set_destination(mission.terrain.strips[1])
        simulation = config.create_simulation(mission, FlightOptions())
        end_t = 40 if key == "free_flight" else 600
        Session.from_mission(simulation, mission, mission.create_autopilot(), end_t).run_headless()
        assert copy_attributes(mission) != expected
        mission.restore_state(state)
        assert copy_attributes(mission) == expected
