import pytest
from pytest import approx

from game.screens.controls.menu import ControlsScreen
from game.screens.settings import SettingsScreen
from game.storage.bindings.binding import Binding
from game.storage.bindings.layers import get_builtin_bindings
from game.storage.settings import Settings, SettingsStore
from game.ui.overlay import Overlay
from game.ui.pages import Dialog
from game.ui.screen_stack import ScreenStack
from tests.input.input_harness import InputHarness
from tests.input.virtual_device import (
    make_gamepad,
    make_pedals,
    make_stick,
    make_throttle_quadrant,
    unplug_all_devices,
)


class MenuDriver(InputHarness):
    def __init__(self, *devices):
        super().__init__(*devices)
        self.stack = ScreenStack(Overlay())
        self.stack.push_screen(SettingsScreen(self.player.settings, self.player))

    def step_frame(self, dt_s=0.02):
        for send_event in self.poll_menu(dt_s):
            self.stack.handle_nav(send_event)
        self.stack.request_rebuild()  # as the app does when the settings or the bindings change
        self.stack.update_top_screen(dt_s)

    def press_key(self, *get_keys):
        for key in get_keys:
            self.tap_keys(key)
            self.step_frame()

    def focus_label(self, label):
        labels = [
            getattr(target.control, "label", "") for target in self.stack.screen_state.targets
        ]
        self.stack.screen_state.focus_index = labels.index(label)

    def choose_item(self, label):
        self.focus_label(label)
        self.press_key("enter")

    def open_controls(self, tab=0):
        self.choose_item("Controls")
        self.press_key(*["tab"] * tab)

    def get_keys(self, action, section="keyboard"):
        return [binding.input for binding in self.player.bindings_store.bindings[section][action]]


def test_every_setting_can_be_changed_by_keys_alone_and_is_kept():
    menus = MenuDriver()
    for _ in range(3):
        menus.press_key("arrow_down")
        while menus.stack.screen_state.focused_target.scroll_state:
            menus.press_key("arrow_left", "arrow_down")
        menus.press_key("tab")
    kept, defaults = SettingsStore().current, Settings()
    same = [
        name
        for name in Settings.__struct_fields__
        if getattr(kept, name) == getattr(defaults, name)
    ]
    assert same == ["version"]
    menus.choose_item("Reset")
    menus.choose_item("Reset")
    assert SettingsStore().current == Settings(quality=kept.quality)


def test_choose_an_action_and_press_a_key():
    menus = MenuDriver()
    menus.open_controls()
    menus.choose_item("Wheel brakes")
    menus.press_key("enter")
    assert isinstance(menus.stack.top_screen, ControlsScreen)
    harness = InputHarness()
    harness.hold_keys("enter")
    assert harness.run_flight().brake == 1 and menus.get_keys("brake") == ["enter"]


@pytest.mark.parametrize(
    ("answer", "brake", "flaps"), [("Move it", ["at:f"], []), ("Cancel", ["space"], ["at:f"])]
)
def test_a_clash_is_shown_before_anything_changes(answer, brake, flaps):
    menus = MenuDriver()
    menus.open_controls()
    menus.choose_item("Wheel brakes")
    menus.press_key("f")
    assert "Flaps down" in menus.stack.top_screen.text
    menus.choose_item(answer)
    assert (menus.get_keys("brake"), menus.get_keys("flaps_down")) == (brake, flaps)
    menus.choose_item("Reset all")
    menus.choose_item("Reset")
    assert menus.player.bindings_store.bindings == get_builtin_bindings()


def test_add_a_mouse_button_then_clear_and_reset():
    menus = MenuDriver()
    menus.open_controls()
    menus.focus_label("Throttle up")
    menus.press_key("arrow_right", "enter")
    menus.choose_item("Add another")
    menus.tap_keys("forward", section="mouse")
    menus.step_frame()
    menus.choose_item("Add another")
    menus.press_key("t")
    assert menus.get_keys("throttle_up") == ["at:w", "page_up", "at:t"]
    assert menus.get_keys("throttle_up", "mouse") == ["forward"]
    menus.choose_item("Clear")
    assert menus.get_keys("throttle_up") == menus.get_keys("throttle_up", "mouse") == []
    menus.choose_item("Reset")
    assert menus.player.bindings_store.bindings == get_builtin_bindings()


@pytest.mark.parametrize("cancel_key", ["escape", "wait", "gamepad"])
def test_waiting_for_a_key_can_be_given_up(cancel_key):
    menus = MenuDriver(pad := make_gamepad())
    menus.open_controls()
    menus.choose_item("Wheel brakes")
    if cancel_key == "escape":
        menus.tap_keys("escape")
    elif cancel_key == "gamepad":
        pad.tap_button("b")
    menus.step_frame(9 if cancel_key == "wait" else 0.02)
    assert isinstance(menus.stack.top_screen, ControlsScreen)
    assert menus.player.bindings_store.bindings == get_builtin_bindings()


def test_a_broken_file_is_left_alone_and_the_player_is_told(player_home):
    (player_home / "keys.toml").write_text("[keyboard]\nbrake = t")
    menus = MenuDriver()
    menus.open_controls()
    menus.choose_item("Wheel brakes")
    menus.press_key("t")
    assert isinstance(menus.stack.top_screen, Dialog) and "line 2" in menus.stack.top_screen.text
    assert (player_home / "keys.toml").read_text() == "[keyboard]\nbrake = t"


def test_a_gamepad_alone_tunes_an_axis_without_the_stick_moving_the_focus():
    menus = MenuDriver(pad := make_gamepad())
    menus.open_controls(tab=1)
    for button in ("dpad_down", "a", "dpad_down", "a", "dpad_down", "dpad_right"):
        pad.tap_button(button)
        menus.step_frame()
    pad.set_axis("left_x", 1)
    menus.step_frame()
    tuned = Binding("left_y", invert=True, dead_zone=0.12)
    assert menus.player.bindings_store.bindings["gamepad"]["pitch"] == (tuned,)
    pad.tap_button("b")
    menus.step_frame()
    assert (
        isinstance(menus.stack.top_screen, ControlsScreen) and menus.player.menu_input.stick_enabled
    )


def test_moved_axes_are_found_with_their_direction_and_known_at_the_next_launch():
    quadrant, pedals = make_throttle_quadrant(), make_pedals()
    quadrant.set_axis(1, 1.0)
    pedals.set_axis("rudder", 0.01)  # A raw value of exactly 0 means that it is not yet reported.
    menus = MenuDriver(make_stick(), quadrant, pedals)
    menus.open_controls(tab=2)
    for label, device, axis, value in (
        ("Throttle lever", quadrant, 1, 0.2),
        ("Rudder", pedals, "rudder", 0.8),
        ("Wheel brakes", pedals, "brake_right", -0.5),
    ):
        menus.choose_item(label)
        if label != "Wheel brakes":
            menus.choose_item("Change")
        menus.step_frame()
        device.set_axis(axis, value)
        menus.step_frame()
        if label != "Wheel brakes":
            menus.press_key("escape")

    unplug_all_devices()
    joystick, quadrant, pedals = make_stick(), make_throttle_quadrant(), make_pedals()
    quadrant.set_axis(1, 1.0)
    harness = InputHarness(pedals, quadrant, joystick)
    assert harness.run_flight().brake == 0
    quadrant.set_axis(1, -1.0)
    pedals.set_axis("rudder", 1)
    pedals.set_axis("brake_right", -1)
    joystick.set_axis("roll", -1)
    controls = harness.run_flight()
    assert (controls.throttle, controls.yaw, controls.brake) == approx((1, 1, 1))
    assert (controls.roll, controls.pitch) == (-1, 0)
