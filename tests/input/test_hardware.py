"""Real devices' layouts, identities and labels, on SDL's virtual devices."""

import pytest
from pytest import approx

from game.benchmark.device_polling import time_device_polling
from game.common.controls import Controls
from game.input.pad_labels import PAD_LABELS
from game.ui.font import can_draw
from tests.input.input_harness import InputHarness
from tests.input.virtual_device import (
    VirtualDevice,
    make_dualsense,
    make_gamepad,
    make_pedals,
    make_stick,
    make_switch_pro,
    make_t16000m,
    make_tfrp_pedals,
    make_twcs_throttle,
)


def get_identities(harness):
    return [device.identity for device in harness.player.devices.connected]


@pytest.mark.parametrize(
    ("make_pad", "expected"),
    [
        (make_gamepad, ["A", "B", "Y", "RT", "Start"]),
        (make_dualsense, ["Cross", "Circle", "Triangle", "R2", "Options"]),
        (make_switch_pro, ["B", "A", "X", "ZR", "+"]),
    ],
)
def test_prompts_use_the_labels_of_the_pad_last_used(make_pad, expected):
    harness = InputHarness(make_gamepad("Other", "054c:05c4"), pad := make_pad())
    pad.tap_button("a")
    assert harness.poll_menu() == ["accept"]
    actions = ("accept", "back", "camera", "throttle_up", "pause")
    assert [harness.player.get_action_labels(action)[0] for action in actions] == expected


def test_the_rudder_prompt_names_the_pedals_while_they_supersede_the_twist():
    harness = InputHarness(stick := make_t16000m(), pedals := make_tfrp_pedals())
    stick.tap_button("button_1")
    harness.poll_menu()
    assert harness.player.get_action_labels("yaw_left") == ("Rudder",)
    pedals.unplug()
    harness.poll_menu()
    stick.tap_button("button_1")
    harness.poll_menu()
    assert harness.player.get_action_labels("yaw_left") == ("Twist",)


def test_the_font_can_draw_every_pad_label():
    text = "".join(label for labels in PAD_LABELS.values() for label in labels.values())
    assert all(map(can_draw, text))


def test_rumble_reaches_the_active_device_and_is_harmless_after_unplugging():
    harness = InputHarness(other_pad := make_gamepad(), pad := make_gamepad())
    pad.set_axis("left_x", 1)
    harness.run_frame()
    device = harness.player.active_device
    device.rumble(1, 0.5, 0.2)
    device.rumble(0, 0, 0)
    assert (pad.rumble_calls, other_pad.rumble_calls) == ([(65535, 32768), (0, 0)], [])
    pad.unplug()
    harness.run_frame()
    device.rumble(1, 1, 1)
    assert len(pad.rumble_calls) == 2 and harness.player.active_device is None


@pytest.mark.parametrize("via_throttle", [False, True])
def test_toe_brakes_brake_and_never_roll_or_pitch(via_throttle):
    pedals = make_twcs_throttle() if via_throttle else make_tfrp_pedals()
    harness = InputHarness(make_t16000m(), pedals)
    assert harness.run_flight() == Controls()
    pedals.set_axis("brake_left", -1)
    left = harness.run_flight()
    pedals.set_axis("brake_right", -1)
    both = harness.run_flight()
    assert (left.roll, left.pitch, both.roll, both.pitch) == (0, 0, 0, 0)
    assert left not in (Controls(), both) and both.brake == 1


def test_a_separate_throttle_supersedes_the_sticks_slider_until_it_is_unplugged():
    harness = InputHarness(stick := make_t16000m(), throttle := make_twcs_throttle())
    stick.set_axis("throttle", -1)
    assert harness.run_flight().throttle == 0
    throttle.set_axis("throttle", -1)
    assert harness.run_flight().throttle == 1
    throttle.unplug()
    harness.run_flight()
    stick.set_axis("throttle", 1)
    assert harness.run_flight().throttle == 0


def test_pedals_supersede_the_twist_but_an_empty_pedal_socket_does_not():
    throttle = make_twcs_throttle()
    for axis in ("rudder", "brake_left", "brake_right"):
        throttle.set_axis(axis, -1)
    harness = InputHarness(stick := make_t16000m(), throttle)
    stick.set_axis("yaw", 1)
    assert harness.run_flight() == Controls(yaw=1)
    make_tfrp_pedals().plug_in()
    assert harness.run_flight() == Controls()


def test_pedals_in_the_throttles_socket_supersede_the_twist_once_they_move():
    harness = InputHarness(stick := make_t16000m(), throttle := make_twcs_throttle())
    stick.set_axis("yaw", 1)
    for rudder in (0.01, 0.5, 0.0):
        throttle.set_axis("rudder", rudder)
        harness.run_frame()
    assert harness.run_flight() == Controls()
    throttle.set_axis("rudder", -1)
    assert harness.run_flight() == Controls(yaw=-1)


def test_a_throttles_buttons_do_not_trigger_the_sticks_defaults():
    harness = InputHarness(stick := make_t16000m(), throttle := make_twcs_throttle())
    throttle.set_button("button_1")
    assert harness.run_flight().brake == 0
    stick.set_button("button_1")
    assert harness.run_flight().brake == 1


@pytest.mark.parametrize("placeholder", [0.0, -1.0])
def test_axes_that_have_not_reported_move_nothing_and_an_open_lever_stays_idle(placeholder):
    stick, pedals = make_stick(), make_tfrp_pedals()
    for device in (stick, pedals):
        device.axes = dict.fromkeys(device.axes, placeholder)
    harness = InputHarness(stick, pedals)
    assert harness.run_flight() == Controls()
    stick.axes = make_stick().axes
    stick.set_axis("throttle", -0.8)
    assert harness.run_flight() == Controls()
    stick.set_axis("throttle", -1)
    assert harness.run_flight().throttle == 1


def test_an_unknown_device_moves_no_control():
    harness = InputHarness(pedals := make_pedals())
    for axis in pedals.axes:
        pedals.set_axis(axis, 0.7)
    assert harness.run_flight() == Controls()


def test_a_stick_that_sdl_lists_as_a_controller_follows_its_profile():
    stick = make_t16000m()
    stick.is_controller = True
    harness = InputHarness(stick)
    (device,) = harness.player.devices.connected
    assert device.source.is_controller and not device.is_gamepad
    stick.set_axis("yaw", 1)
    stick.set_axis("throttle", -1)
    stick.tap_button("button_1")
    controls = harness.run_flight()
    assert (controls.yaw, controls.throttle, harness.input_frame.actions) == (1, 1, ["brake"])


def test_identical_devices_stay_apart_and_replugging_restores_their_bindings(player_home):
    (player_home / "keys.toml").write_text("""
        [joystick]
        roll = { input = "roll", device = "thrustmaster t.16000m 044f:b10a" }
        yaw = { input = "roll", device = "thrustmaster t.16000m 044f:b10a #2" }
    """)
    harness = InputHarness(first := make_t16000m(), second := make_t16000m())
    first.set_axis("roll", 1)
    second.set_axis("roll", -1)
    assert harness.run_flight() == Controls(roll=1, yaw=-1)
    first.unplug()
    harness.run_frame()
    assert harness.input_frame.pause_reason == "T.16000M was unplugged"
    assert harness.run_flight() == Controls(yaw=-1)
    first.plug_in()
    assert harness.run_flight() == Controls(roll=1, yaw=-1)


def test_stored_bindings_that_use_conventional_axis_names_keep_their_axes(player_home):
    (player_home / "keys.toml").write_text("""
        [joystick]
        yaw = { input = "throttle", device = "thrustmaster t-rudder 044f:b679" }
        pitch = { input = "pitch", device = "old stick 1234:0009" }
    """)
    stick = VirtualDevice("Stick", "1234:0009", {"x": 0.0, "y": 0.0})
    harness = InputHarness(pedals := make_tfrp_pedals(), stick)
    pedals.set_axis("rudder", -1)
    stick.set_axis("x", 1)
    stick.set_axis("y", 1)
    assert harness.run_flight() == Controls(pitch=1, yaw=-1)


@pytest.mark.parametrize("axis", ["throttle", "rudder", "axis_4"])
def test_a_stored_binding_that_inverts_the_slider_still_gives_power_forward(player_home, axis):
    (player_home / "keys.toml").write_text(f"""
        [joystick]
        throttle = {{ input = "{axis}", device = "t.16000m 044f:b10a", invert = true }}
    """)
    harness = InputHarness(stick := make_t16000m())
    stick.set_axis("throttle", -1)
    assert harness.run_flight() == Controls(throttle=1)


@pytest.mark.parametrize(
    ("name", "expected"),
    [(b"Pad \xff\xfe\x1b[2J\n{a}", "Pad \ufffd\ufffd [2J {a}"), (b"\x01", "A controller")],
)
def test_a_name_with_invalid_bytes_is_only_text(name, expected):
    harness = InputHarness(pad := make_gamepad(name))
    assert get_identities(harness)[0].isprintable()
    pad.set_axis("left_x", 0.98)
    assert harness.run_flight().roll == approx(1, abs=1e-3)
    pad.unplug()
    harness.run_frame()
    assert harness.input_frame.pause_reason == f"{expected} was unplugged"


def test_a_device_that_is_not_virtual_is_hidden_from_tests(monkeypatch):
    monkeypatch.setattr("sdl2.SDL_JoystickIsVirtual", lambda index: False)
    assert get_identities(InputHarness(make_gamepad())) == []


def test_the_polling_benchmark_reports_both_cases_and_detaches_its_devices():
    assert set(time_device_polling()) == {"moving", "resting"}
    assert get_identities(InputHarness(make_t16000m())) == ["t.16000m 044f:b10a"]
