import pytest
from pytest import approx

from game.app.file_check import check_files
from game.common.controls import split_brakes
from game.screens.controls.live_view import build_live_view
from game.screens.controls.menu import ControlsScreen
from game.screens.device_setup.offer import SetupOffer
from game.screens.device_setup.screens import CalibrationScreen, DeviceKindScreen
from game.screens.launch import DEFAULT_SEED
from game.screens.title import TitleScreen
from game.ui.labels import KeyCap
from game.ui.layout import Row
from game.ui.pages import Dialog
from tests.app.app_driver import choose_item, click_on, start_run, tap_keys
from tests.input.input_harness import InputHarness
from tests.input.setup_player import ALL_AXES, RandomLayout, SetupPlayer
from tests.input.virtual_device import (
    VirtualDevice,
    make_dualsense,
    make_pedals,
    make_stick,
    make_tfrp_pedals,
)

SEED = DEFAULT_SEED
FRAME_S = 1 / 15
MENU_CHOICE_S = 2.0  # for the player to read a page and choose
PEDAL_AXES = ("rudder", "brake_left", "brake_right")


class UnknownDevice(VirtualDevice):
    def __init__(self, app, seed, names=ALL_AXES, button_count=4, hat_count=0):
        self.app, self.layout = app, RandomLayout(seed, names)
        self.elapsed_s = 0.0
        axes = {str(index): value for index, value in enumerate(self.layout.read_raw_axes())}
        super().__init__("Garage Rig", "1234:0042", axes, button_count, hat_count)
        self.plug_in(app.input.devices)
        self.step_frame()

    def send_axes(self, is_coupled=True):
        for index, value in enumerate(self.layout.read_raw_axes(is_coupled)):
            self.set_axis(index, value)

    def step_frame(self):
        self.send_axes()
        self.app.update_frame(FRAME_S)
        self.elapsed_s += FRAME_S

    def wait_for(self, duration_s):
        for _ in range(round(duration_s / FRAME_S)):
            self.step_frame()

    def choose_default(self):
        self.wait_for(MENU_CHOICE_S)
        self.tap_button("button_1")
        self.step_frame()

    def follow_prompts(self, last_step_index=None):
        calibration, player = self.app.stack.top_screen.calibration, SetupPlayer(self.layout)
        while not calibration.is_finished and calibration.step_index != last_step_index:
            player.follow_prompt(FRAME_S, calibration.axis_name, calibration.stage)
            self.step_frame()
            assert self.elapsed_s < 60, (calibration.axis_name, calibration.stage)

    def fly_with(self, **positions):
        """Return the controls after moving the named axes to positions in 0..1."""
        player_input = self.app.input
        for fraction in (0.0, 0.5, 1.0):
            for name, position in positions.items():
                axis = self.layout.axes[name]
                axis.position += (position - axis.position) * fraction
            self.send_axes(is_coupled=False)
            player_input.poll_input(FRAME_S, flying=True)
        return [player_input.compute_controls(None) for _ in range(240)][-1]


@pytest.fixture(autouse=True)
def freeze_title_flight(monkeypatch):
    """The autopilot's flight behind the menus would take most of each test's time."""
    monkeypatch.setattr(TitleScreen, "present_frame", lambda *_: False)


def run_frames(app, duration_s=0.4):
    return [app.update_frame(FRAME_S) for _ in range(round(duration_s / FRAME_S))]


def open_live_view(app):
    app.stack.push_screen(ControlsScreen(app.input))
    app.stack.top_screen._open_tab(3)
    app.toasts.clear()
    run_frames(app)


@pytest.mark.parametrize(
    "seed", [pytest.param(n, marks=[pytest.mark.sweep] * (n >= 2)) for n in range(20)]
)
@pytest.mark.sweep
def test_the_device_alone_sets_up_eight_axes_in_under_a_minute_and_then_flies(app, seed):
    device = UnknownDevice(app, seed)
    device.choose_default()
    device.follow_prompts()
    device.choose_default()
    assert device.elapsed_s < 60 and isinstance(app.stack.top_screen, TitleScreen)

    controls = device.fly_with(pitch=1, roll=0, rudder=1, throttle=1, brake_left=1, flaps=1, trim=1)
    assert (controls.pitch, controls.roll, controls.yaw) == approx((1, -1, 1), abs=0.1)
    assert (controls.throttle, controls.flaps, controls.trim) == approx((1, 1, 1), abs=0.1)
    assert split_brakes(controls.brake, controls.brake_balance) == approx((1, 0), abs=0.1)
    rest = {name: device.layout.axes[name].rest_fraction for name in ("pitch", "roll", "rudder")}
    controls = device.fly_with(**rest, throttle=0, brake_left=0, brake_right=1, flaps=0, trim=0)
    assert (controls.pitch, controls.roll, controls.yaw) == (0, 0, 0)
    assert (controls.throttle, controls.flaps, controls.trim) == approx((0, 0, -1), abs=0.1)
    assert split_brakes(controls.brake, controls.brake_balance) == approx((0, 1), abs=0.1)


def test_an_unknown_device_moves_no_control():
    harness = InputHarness(pedals := make_pedals())
    for value in (1.0, -1.0):
        for index in range(3):
            pedals.set_axis(index, value)
        assert harness.run_flight() == InputHarness().run_flight()


def test_unplugging_resumes_at_the_same_step_and_the_profile_outlives_the_launch(app):
    device = UnknownDevice(app, 3, PEDAL_AXES)
    device.wait_for(0.4)
    choose_item(app, "Pedals")
    device.follow_prompts(last_step_index=1)
    device.unplug()
    device.wait_for(10)
    device.plug_in()
    device.step_frame()
    assert app.stack.top_screen.calibration.axis_name == "brake_left"
    assert app.stack.screen_state.focused_target.control.label == "Skip"
    device.follow_prompts()
    click_on(app, "Save")
    profile = app.input.devices.connected[0].profile
    assert set(profile.axes) == set(PEDAL_AXES)
    assert InputHarness(device).player.devices.connected[0].profile == profile
    assert [(r.details, r.error) for r in check_files() if r.category == "devices"] == [
        ({"name": "Garage Rig", "axis_count": 3}, None)
    ]


def test_pedals_with_no_buttons_start_skip_and_save_by_themselves(app):
    pedals = make_pedals().plug_in(app.input.devices)

    def move_rudder(*values):
        for value in values:
            pedals.set_axis("rudder", value)
            run_frames(app, 0.6)

    move_rudder(0.01, 1.0, 0.01)
    assert app.stack.top_screen.calibration.axis_names == PEDAL_AXES
    move_rudder(-1.0, 1.0, 0.01)
    run_frames(app, 26)
    assert isinstance(app.stack.top_screen, TitleScreen)
    (axis,) = app.input.devices.connected[0].profile.axes.values()
    assert (axis.index, axis.start, axis.end) == (2, 1, -1)


def test_a_declined_device_is_not_offered_again(app):
    pedals = make_pedals().plug_in(app.input.devices)
    run_frames(app)
    assert isinstance(app.stack.top_screen, DeviceKindScreen)
    tap_keys(app, "escape")
    pedals.unplug()
    run_frames(app)
    pedals.plug_in()
    run_frames(app)
    SetupOffer(app).offer_setup()  # as at the next launch
    assert isinstance(app.stack.top_screen, TitleScreen)


def test_known_devices_are_not_offered(app):
    for device in (make_stick(), make_dualsense(), make_tfrp_pedals()):
        device.plug_in(app.input.devices)
    run_frames(app)
    assert isinstance(app.stack.top_screen, TitleScreen)


def test_in_flight_a_toast_points_to_the_pause_menu(app):
    flight_screen = start_run(app)
    make_pedals().plug_in(app.input.devices)
    run_frames(app)
    assert app.stack.top_screen is flight_screen
    assert "Set up a controller" in app.toasts.visible_toasts[-1].detail
    tap_keys(app, "escape")
    choose_item(app, "Set up a controller")
    assert isinstance(app.stack.top_screen, DeviceKindScreen)


def test_a_rerun_that_skips_everything_keeps_the_profile(app, player_home):
    make_stick().plug_in(app.input.devices)
    open_live_view(app)
    click_on(app, "Set up")
    click_on(app, "Stick or yoke")
    assert isinstance(app.stack.top_screen, CalibrationScreen)
    tap_keys(app, *["enter"] * 5)
    assert isinstance(app.stack.top_screen, ControlsScreen)
    assert len(app.input.devices.connected[0].profile.axes) == 4
    assert not (player_home / "devices").exists()


def test_a_failed_save_keeps_the_measurements_and_a_profile_can_be_deleted(app, player_home):
    (player_home / "devices").write_text("")
    device = UnknownDevice(app, 4, PEDAL_AXES)
    click_on(app, "Pedals")
    device.follow_prompts()
    click_on(app, "Save")
    assert isinstance(app.stack.top_screen, Dialog)
    (player_home / "devices").unlink()
    click_on(app, "Close")
    click_on(app, "Save")
    assert app.input.devices.connected[0].profile
    open_live_view(app)
    for label in ("Set up", "Delete my profile", "Delete"):
        click_on(app, label)
    assert app.input.devices.connected[0].profile is None


def test_the_live_view_repaints_for_movement_but_not_for_noise(app):
    stick = make_stick().plug_in(app.input.devices)
    stick.set_axis("roll", 0.3)
    open_live_view(app)

    def has_repainted():
        app.input.poll_input(FRAME_S, flying=False)
        return app.stack.update_top_screen(FRAME_S)

    for value in (0.31, 0.29, 0.32):
        stick.set_axis("roll", value)
        assert not has_repainted()
    stick.set_axis("roll", 0.5)
    assert has_repainted() and not has_repainted()
    for button in ("button_12", "hat_up"):
        stick.set_button(button)
        assert has_repainted()
        stick.set_button(button, False)
        assert has_repainted() and not has_repainted()


def test_the_live_view_shows_released_toe_brakes_as_zero_and_numbers_identical_devices(app):
    for _ in range(2):
        make_tfrp_pedals().plug_in(app.input.devices)
    run_frames(app)
    rows = [row.children for row in build_live_view(app.input) if isinstance(row, Row)]
    assert [row[0].text for row in rows[::3]] == ["T-Rudder", "T-Rudder #2"]
    cells = [(cell.children[2].text, cell.children[1].get_value()) for cell in rows[1]]
    assert cells == [("Right toe brake", 0), ("Left toe brake", 0)]


def test_a_controller_leaves_the_live_view_only_by_holding_back(app):
    pad = make_dualsense().plug_in(app.input.devices)
    open_live_view(app)
    for button in ("b", "right_shoulder", "dpad_left"):
        pad.tap_button(button)
        run_frames(app, 1)
        assert app.stack.screen_state.focused_target.control.index == 3
    pad.set_button("b")
    run_frames(app, 1)
    assert isinstance(app.stack.top_screen, TitleScreen) and app.input.menu_input.stick_enabled


def test_help_lists_toe_brakes_only_while_pedals_are_connected(app):
    stick = make_stick().plug_in(app.input.devices)
    start_run(app)
    stick.tap_button("button_12")
    run_frames(app)
    app.stack.top_screen.get_shortcuts()["help"]()

    def get_key_caps(label):
        columns = app.stack.top_screen.build_widget().body.children[0].children
        rows = [
            row.children
            for column in columns
            for row in column.children[1:]
            if isinstance(row, Row)
        ]
        return [row[1:] for row in rows if row[0].text == label]

    assert get_key_caps("Left toe brake") == []
    make_tfrp_pedals().plug_in()
    run_frames(app)
    assert get_key_caps("Left toe brake") == [[KeyCap("Axis 2")]]
