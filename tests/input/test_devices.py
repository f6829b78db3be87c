from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from game.common.controls import Controls
from game.input.response_curve import apply_response_curve
from game.storage.bindings.binding import Binding
from tests.input.input_harness import InputHarness
from tests.input.virtual_device import (
    VirtualDevice,
    make_gamepad,
    make_pedals,
    make_stick,
    make_throttle_quadrant,
)

TOLERANCE = 1e-4  # SDL's axes are 16-bit integers.


def test_a_gamepad_plugged_in_mid_flight_flies():
    harness, pad = InputHarness(), make_gamepad()
    harness.run_flight()
    harness.player.devices.start_backend()
    pad.plug_in()
    harness.run_frame()
    assert harness.input_frame.notices == ["Trail Pad connected"]
    pad.set_axis("left_y", 1)
    pad.set_axis("left_x", 1)
    pad.set_axis("right_trigger", 0.51)
    pad.set_button("left_shoulder")
    pad.tap_button("dpad_down")
    controls = harness.run_flight(1)
    assert (controls.pitch, controls.roll, controls.yaw, controls.flaps) == (1, 1, -1, 0.5)
    assert controls.throttle == approx(0.5, abs=TOLERANCE)


def test_prompts_follow_the_device_last_used():
    harness = InputHarness(pad := make_gamepad(), joystick := make_stick())
    actions = ("brake", "pitch_up", "roll_left", "throttle_up", "accept", "restart")

    def get_prompts():
        harness.run_frame()
        return [harness.player.get_action_labels(action)[0] for action in actions]

    pad.tap_button("y")
    assert get_prompts() == ["A", "Left stick ↓", "Left stick ←", "RT", "A", "R"]
    harness.tap_keys("c")
    assert get_prompts() == ["Space", "↓", "←", "W", "Enter", "R"]
    joystick.set_axis("roll", 1)
    assert get_prompts() == ["Button 1", "Stick ↓", "Stick ←", "Throttle", "Button 1", "R"]


def test_the_stick_the_pad_and_the_hat_navigate_menus():
    harness = InputHarness(pad := make_gamepad(), joystick := make_stick())
    actions = []
    for y in (-0.7, -0.55, -0.65, 0.0, 0.9):  # The value jitters around the press threshold.
        pad.set_axis("left_y", y)
        actions += harness.poll_menu()
    for device, button in ((pad, "b"), (joystick, "hat_left"), (joystick, "button_1")):
        device.tap_button(button)
        actions += harness.poll_menu()
    assert actions == ["up", "down", "back", "left", "accept"]


def test_unplugging_pauses_and_releases_everything():
    harness = InputHarness(pad := make_gamepad())
    pad.set_axis("left_x", 1)
    pad.set_button("a")
    harness.run_flight()
    pad.unplug()
    assert harness.run_frame() == [Controls()]
    assert harness.input_frame.pause_reason == "Trail Pad was unplugged"
    assert harness.run_flight() == Controls()


def test_a_gamepad_is_ignored_while_another_window_has_the_focus():
    harness = InputHarness(pad := make_gamepad())
    harness.player.set_focus(False)
    pad.tap_button("a")
    pad.tap_button("start")
    assert (harness.poll_menu(), harness.input_frame.actions) == ([], [])
    harness.player.set_focus(True)
    assert harness.poll_menu() == []


def test_a_lever_has_the_throttle_once_it_moves_and_shares_it_with_the_keys():
    joystick = make_stick()
    joystick.set_axis("throttle", -1.0)
    harness = InputHarness(joystick)
    assert harness.run_flight().throttle == 0
    joystick.set_axis("throttle", -0.02)
    assert harness.run_flight().throttle == approx(0.5, abs=TOLERANCE)
    harness.hold_keys("w")
    joystick.set_axis("throttle", -0.024)
    assert harness.run_flight(0.25).throttle == approx(0.75, abs=TOLERANCE)
    harness.release_keys("w")
    joystick.set_axis("throttle", 1.0)
    assert harness.run_flight().throttle == 0


def test_a_lever_moved_during_a_pause_counts_when_the_flight_resumes():
    harness = InputHarness(joystick := make_stick())
    joystick.set_axis("throttle", -1.0)
    harness.poll_menu()
    assert harness.run_flight().throttle == 1


def test_a_lever_pushed_forward_gives_power_over_its_whole_travel():
    harness = InputHarness(joystick := make_stick())
    throttles = []
    for value in (1.0, -0.02, -1.0):
        joystick.set_axis("throttle", value)
        throttles.append(harness.run_flight().throttle)
    assert throttles == approx([0, 0.5, 1], abs=TOLERANCE)


def test_pedals_classed_as_a_gamepad_neither_roll_the_aircraft_nor_navigate_menus():
    axes = {"left_x": -1.0, "left_y": 1.0, "right_x": 0.0}
    harness = InputHarness(VirtualDevice("Pedals", "1234:0005", axes, 4, is_controller=True))
    assert harness.player.devices.connected[0].is_gamepad
    assert harness.run_flight() == Controls()
    assert harness.poll_menu(1) == []


def test_a_gamepad_plugged_in_with_its_stick_pushed_works_once_that_is_let_go():
    pad = make_gamepad()
    pad.set_axis("left_x", 1)
    harness = InputHarness(pad)
    pad.set_axis("left_x", 0)
    for _ in range(40):
        harness.run_frame()
    pad.set_axis("left_x", -1)
    assert harness.run_flight().roll == -1


@pytest.mark.parametrize("order", [1, -1])
def test_stick_throttle_and_pedals_work_together_in_any_order_of_plugging(player_home, order):
    (player_home / "keys.toml").write_text("""
        [joystick]
        throttle = { input = "axis_2", device = "Quadrant 1234:0003", invert = true }
        yaw = { input = "axis_z", device = "rudder pedals 1234:0004", curve = 0, dead_zone = 0 }
        brake = { input = "axis_x", device = "rudder pedals 1234:0004" }
        camera = { input = "axis_1", device = "quadrant 1234:0003" }
    """)
    joystick, quadrant, pedals = make_stick(), make_throttle_quadrant(), make_pedals()
    quadrant.set_axis(1, 1.0)
    harness = InputHarness(*[joystick, quadrant, pedals][::order])
    joystick.set_axis("pitch", 1)
    quadrant.set_axis(1, -1.0)
    quadrant.set_axis(0, 1.0)
    pedals.set_axis("rudder", -0.49)
    pedals.set_axis("brake_left", 0.02)
    controls = harness.run_flight()
    assert (controls.pitch, controls.roll, controls.throttle) == (1, 0, 1)
    assert (controls.yaw, controls.brake) == approx((-0.5, 0.5), abs=TOLERANCE)
    assert harness.input_frame.actions == ["camera"]
    harness.run_flight()
    assert harness.input_frame.actions == []


@given(st.floats(0, 0.5), st.floats(0, 1), st.booleans())
def test_any_curve_is_zero_in_the_dead_zone_and_rises_to_full_travel(dead_zone, curve, invert):
    binding = Binding("roll", invert=invert, dead_zone=dead_zone, curve=curve)
    sign = -1 if invert else 1
    response = [sign * apply_response_curve(step / 20, "roll", binding) for step in range(-20, 21)]
    assert (response[0], response[-1]) == approx((-1, 1))
    assert all(a <= b for a, b in pairwise(response))
    assert apply_response_curve(dead_zone, "roll", binding) == 0
