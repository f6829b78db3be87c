import pytest

from game.common.key_axis_filter import KeyAxisFilter


def hold_actions(key_filter, duration_s, *actions):
    return [key_filter.update_controls(actions) for _ in range(round(duration_s * 120))][-1]


def test_a_key_ramps_in_so_that_a_tap_is_small():
    assert hold_actions(KeyAxisFilter(), 0.05, "pitch_up").pitch == pytest.approx(0.25)
    assert hold_actions(KeyAxisFilter(), 0.2, "roll_left").roll == pytest.approx(-1)


def test_the_throttle_moves_fully_in_a_second_and_stays():
    key_filter = KeyAxisFilter()
    hold_actions(key_filter, 0.6, "throttle_up")
    assert hold_actions(key_filter, 2).throttle == pytest.approx(0.6)
    assert hold_actions(key_filter, 2, "throttle_down").throttle == 0


def test_flaps_move_a_notch_for_each_press():
    key_filter = KeyAxisFilter()
    assert hold_actions(key_filter, 1, "flaps_down").flaps == 0.5
    hold_actions(key_filter, 0.1)
    assert hold_actions(key_filter, 1, "flaps_down").flaps == 1
