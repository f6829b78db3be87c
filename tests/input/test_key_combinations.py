"""Modifier combinations and the number pad: names, matching, capture and labels."""

import pytest

from game.common.errors import InputError
from game.input.capture import BindingCapture
from game.input.numpad import PollingNumpadReader
from game.storage.bindings.binding import get_physical_controls
from game.storage.bindings.input_names import parse_input_name
from game.storage.bindings.layers import get_builtin_bindings, get_shipped_keys_path, load_bindings
from tests.input.input_harness import InputHarness

KEYS_TOML = """\
[keyboard]
brake = "shift+f"
air_brake = "ctrl+shift+f"
reverse = "f"
camera = "8"
chart = "numpad_8"
forces = "rshift+numpad_8"
guide = "7"
pitch_up = "alt"
drop = "alt+r"
"""


@pytest.fixture
def harness(player_home):
    (player_home / "keys.toml").write_text(KEYS_TOML)
    harness = InputHarness()
    assert not harness.player.problems
    return harness


@pytest.mark.parametrize(
    ("expected", "spellings"),
    [
        ("shift+f", ["Shift+F", "shift + f", "SHIFT-F", "shift f", "shift_f"]),
        ("control+alt+r", ["ctrl+alt+r", "Alt+Ctrl+R", "ctrl-alt-r", "Control Option R"]),
        ("lshift+at:f", ["Left Shift+at:f", "at:lshift+f", "left-shift-at:F"]),
        ("shift++", ["shift + +", "shift+plus", "shift-+"]),
        ("shift+-", ["shift--", "shift+minus"]),
        ("shift+arrow_left", ["shift+left", "Shift + ←"]),
        ("control+page_up", ["ctrl+Page Up", "ctrl-page-up"]),
        ("ralt+é", ["AltGr+É", "alt gr + é"]),
        ("lshift", ["shift left", "left shift"]),
        ("numpad_8", ["numpad 8", "Num8", "KP_8", "keypad-8", "number pad 8"]),
        ("numpad_plus", ["numpad +", "num+", "KP_Add"]),
        ("numpad_minus", ["numpad -", "num-", "kp_subtract"]),
        ("numpad_decimal", ["numpad .", "num ,", "Num Del"]),
        ("alt+numpad_plus", ["alt+num+", "Alt + Numpad +"]),
        ("num_lock", ["Num Lock"]),
    ],
)
def test_spellings_have_one_canonical_name(expected, spellings):
    assert {parse_input_name("keyboard", name) for name in (expected, *spellings)} == {expected}


@pytest.mark.parametrize(
    ("name", "expected_message"),
    [
        ("f+shift", "a combination is"),
        ("a+b", "a combination is"),
        ("ctrl+shift", "a combination is"),
        ("cmd+f", "a combination is"),
        ("shift+", "a combination is"),
        ("shift+lshift+f", "twice"),
        ("shift+spcae", 'mean "space"'),
        ("numpad_10", 'mean "numpad_'),
    ],
)
def test_invalid_names_are_explained(name, expected_message):
    with pytest.raises(InputError, match=expected_message):
        parse_input_name("keyboard", name)


def test_no_default_uses_ctrl():
    for bindings in (get_builtin_bindings(), load_bindings([get_shipped_keys_path()], {})[0]):
        names = [
            name
            for action_bindings in bindings["keyboard"].values()
            for binding in action_bindings
            for _, name in get_physical_controls("keyboard", binding, {})
        ]
        assert names and not [name for name in names if "control" in name]


@pytest.mark.parametrize(
    ("keys", "expected_actions"),
    [
        (["f"], ["reverse"]),
        (["lshift", "f"], ["brake"]),
        (["rshift", "f"], ["brake"]),
        (["lshift", "rcontrol", "f"], ["air_brake"]),
        (["lcontrol", "f"], ["reverse"]),
        (["lshift", "w"], ["throttle_up"]),
        (["8"], ["camera"]),
        (["numpad_8"], ["chart"]),
        (["lshift", "numpad_8"], ["chart"]),
        (["rshift", "numpad_8"], ["forces"]),
        (["numpad_7"], ["guide"]),
        (["lalt"], ["pitch_up"]),
        (["lalt", "r"], ["pitch_up", "drop"]),
    ],
)
def test_the_most_specific_binding_wins_even_within_one_frame(harness, keys, expected_actions):
    harness.hold_keys(*keys)
    harness.release_keys(*keys)
    harness.run_frame()
    assert harness.input_frame.actions == expected_actions


def test_a_key_keeps_its_action_until_it_is_released(harness):
    def read_controls():
        controls = harness.run_flight()
        return controls.brake, controls.reverse

    harness.hold_keys("lshift", "f")
    assert read_controls() == (1, 0)
    harness.release_keys("lshift")
    harness.hold_keys("f")  # auto-repeat
    assert read_controls() == (1, 0)
    harness.release_keys("f")
    assert read_controls() == (0, 0)
    harness.hold_keys("f", "lshift")
    assert read_controls() == (0, 1)
    harness.release_keys("f")
    assert read_controls() == (0, 0)


def test_menus_and_text_entry_treat_the_number_pad_as_the_main_keys(harness):
    harness.tap_keys("numpad_8", "numpad_enter")
    input_frame = harness.player.poll_input(0.02, flying=False, typing=True)
    assert (input_frame.actions, input_frame.menu_actions) == ([], ["accept"])


@pytest.mark.parametrize(
    ("keys", "expected_name", "expected_label"),
    [
        (["lshift", "t"], "shift+at:t", "Shift+T"),
        (["lalt", "rcontrol", "f6"], "control+alt+f6", "Ctrl+Alt+F6"),
        (["lshift", "numpad_plus"], "shift+numpad_plus", "Shift+Num +"),
        (["numpad_enter"], "numpad_enter", "Num Enter"),
        (["rshift"], "rshift", "Right Shift"),
    ],
)
def test_a_captured_binding_is_saved_and_labelled(keys, expected_name, expected_label):
    harness = InputHarness()
    capture = harness.player.capture = BindingCapture("keyboard", "camera")
    for key in keys:
        assert not capture.is_finished
        harness.hold_keys(key)
        harness.poll_menu()
    harness.release_keys(*keys)
    harness.poll_menu()
    section, binding = capture.result
    assert binding.input == expected_name
    harness.player.bindings_store.bind_action(section, "camera", [binding])
    harness = InputHarness()
    harness.hold_keys(*keys)
    harness.run_frame()
    assert harness.input_frame.actions == ["camera"]
    assert harness.player.get_action_labels("camera") == (expected_label,)


def test_polling_separates_two_keys_that_are_reported_under_one_name():
    down_keys = set()
    reader = PollingNumpadReader(down_keys.__contains__)

    def send_event(is_down, *keys):
        down_keys.clear()
        down_keys.update(keys)
        return [key for key, _ in reader.resolve_event("8", is_down)]

    assert send_event(True, "numpad_8") == ["numpad_8"]
    assert "8" in send_event(True, "numpad_8", "8")
    assert send_event(False, "numpad_8") == ["8"]
    assert send_event(True) == ["numpad_8"]  # an auto-repeat in the frame of the release
    assert send_event(False) == ["numpad_8"]
    assert send_event(True) == send_event(False) == ["8"]  # a tap within one frame
