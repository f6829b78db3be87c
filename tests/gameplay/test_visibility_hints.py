"""Hints inside cloud, and the advice after a crash in cloud or darkness."""

import pytest
from msgspec.structs import replace

from game.gameplay import visibility_hints as hints
from game.gameplay.crash_messages import CRASH_ADVICE
from game.gameplay.free_flight import FreeFlight
from game.sim.events import Crash
from game.sim.snapshot import Snapshot
from game.world.environment import create_environment
from game.world.weather.config import WeatherConfig
from tests.exercise_helpers import make_pipit_envelope
from tests.region_helpers import get_shared_region

IN_CLOUD = Snapshot(100.0, alt_m=900, agl_m=400, clearance_m=400, heading_deg=70, in_cloud=True)


def create_mission(hour=12.0):
    region = get_shared_region()
    environment = create_environment(region, WeatherConfig(cloud_base_m=600), hour=hour)
    return FreeFlight(region, make_pipit_envelope(), region.strips[0], environment)


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, "Turn back to 250°"),
        ({"heading_deg": 245}, hints.HOLD_HEADING_HINT),
        ({"roll_deg": 60, "v_up_mps": -8}, "attitude indicator with {roll_left}"),
        ({"v_up_mps": -8}, hints.BLIND_DESCENT_HINT),
        ({"alt_m": 610}, hints.CLOUD_BASE_HINT),
        ({"alt_m": 610, "agl_m": 30}, "Turn back"),
    ],
)
def test_the_hint_in_cloud_gives_the_most_urgent_action(changes, expected):
    mission = create_mission()
    mission.update_state(IN_CLOUD, [])
    mission.update_state(replace(IN_CLOUD, t=101.0, **changes), [])
    assert expected in mission.objective.hint


@pytest.mark.parametrize(
    ("hour", "crash_t", "cause", "expected"),
    [
        (12.0, 101.0, "ground", hints.CLOUD_ADVICE),
        (12.0, 130.0, "ground", CRASH_ADVICE["ground"]),
        (1.0, 130.0, "ground", hints.DARKNESS_ADVICE),
        (1.0, 130.0, "nose_over", CRASH_ADVICE["nose_over"]),
    ],
)
def test_crash_advice_names_cloud_or_darkness_only_if_it_was_the_cause(
    hour, crash_t, cause, expected
):
    mission = create_mission(hour)
    mission.update_state(IN_CLOUD, [])
    mission.update_state(Snapshot(crash_t), [Crash(crash_t, (0, 0, 0), (0, 40, 0), cause)])
    assert mission.result.advice == expected
