import pytest

from game.gameplay.engine_hints import get_engine_hint
from game.sim.snapshot import Snapshot


@pytest.mark.parametrize(
    ("state", "expected_text"),
    [
        ({"engine_warning": "overspeed"}, "{throttle_down}"),
        ({"engine_warning": "overheat"}, "{throttle_down}"),
        ({"engine_warning": "sputter", "load_g": -1}, "negative g"),
        ({"engine_warning": "sputter", "fuel_fraction": 0.001}, "somewhere to land"),
        ({"engine_state": "starved", "load_g": -1}, "negative g"),
        ({"engine_state": "starved"}, "{starter}"),
        ({"engine_state": "starved", "is_cranking": True}, "Starting"),
    ],
)
def test_the_hint_names_the_remedy(state, expected_text):
    assert expected_text in get_engine_hint(Snapshot(**state))


@pytest.mark.parametrize(
    "state",
    [
        {},
        {"engine_warning": "rough"},
        {"engine_state": "starved", "fuel_fraction": 0},
        {"engine_state": "failed"},
        {"engine_state": "seized"},
    ],
)
def test_a_condition_with_no_remedy_leaves_the_missions_hint(state):
    assert get_engine_hint(Snapshot(**state)) == ""
