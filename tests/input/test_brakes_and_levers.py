"""Toe brakes, the flap lever and the trim wheel, from the device or key to `Controls`."""

import pytest
from pytest import approx

from game.common.controls import Controls, split_brakes
from tests.input.input_harness import InputHarness
from tests.input.virtual_device import make_tfrp_pedals, make_throttle_quadrant


def read_brakes(harness):
    controls = harness.run_flight()
    assert controls == Controls(brake=controls.brake, brake_balance=controls.brake_balance)
    return split_brakes(controls.brake, controls.brake_balance)


def test_each_wheel_takes_the_stronger_of_its_toe_brake_and_the_brake_key():
    pedals = make_tfrp_pedals()
    harness = InputHarness(pedals)
    assert read_brakes(harness) == (0, 0)
    pedals.set_axis("brake_left", -1.0)
    assert read_brakes(harness) == (1, 0)
    pedals.set_axis("brake_right", 0.01)
    assert read_brakes(harness) == approx((1, 0.5), abs=0.02)
    harness.hold_keys("space")
    assert read_brakes(harness) == (1, 1)


def test_keys_brake_one_wheel(player_home):
    (player_home / "keys.toml").write_text('[keyboard]\nbrake_left = "j"\nbrake_right = "k"')
    harness = InputHarness()
    harness.hold_keys("k")
    assert read_brakes(harness) == (0, 1)
    harness.hold_keys("j")
    assert read_brakes(harness) == (1, 1)
    harness.release_keys("k")
    assert read_brakes(harness) == (1, 0)
    harness.release_keys("j")
    assert harness.run_flight() == Controls()


@pytest.fixture
def quadrant(player_home):
    (player_home / "keys.toml").write_text(
        '[joystick]\nflaps = { input = "axis_1", invert = true }\ntrim = "axis_2"'
    )
    return make_throttle_quadrant()


def test_levers_take_over_only_when_they_move_and_keys_continue_from_them(quadrant):
    harness = InputHarness(quadrant)
    assert harness.run_flight() == Controls()  # The levers are at full flaps and full nose down.
    quadrant.set_axis("first", 0.4)
    assert harness.run_flight() == Controls(flaps=approx(0.3, abs=0.03))
    harness.tap_keys("f")
    assert harness.run_flight().flaps == 0.5
    for position in (1.0, -1.0, 0.02):
        quadrant.set_axis("second", position)
        assert harness.run_flight() == Controls(flaps=0.5, trim=round(position))
    harness.hold_keys("end")
    assert harness.run_flight(1).trim == approx(0.25)


def test_a_lever_that_moves_during_a_pause_applies_afterwards(quadrant):
    harness = InputHarness(quadrant)
    quadrant.set_axis("second", 1.0)
    harness.poll_menu()
    assert harness.run_flight().trim == 1
