"""Monkey testing: random input for the real app, biased toward the least used controls."""

import copy
import random
import string
from collections import Counter
from types import SimpleNamespace

from msgspec.structs import replace

from game.app.window import Window
from game.gameplay.career.state import create_career
from game.render.aircraft.model import get_cached_model, load_model
from game.render.aircraft.paint import AircraftPainter
from game.screens.career.save_selection import CareersScreen
from game.screens.flight import FlightScreen
from game.storage.careers import CareerFile, inspect_save, list_career_directories
from game.storage.replays.files import list_replays, read_label
from game.ui.canvas import Canvas
from game.world.region_id import RegionId
from tests.input.virtual_device import make_gamepad, make_stick
from tests.region_helpers import get_shared_region
from tests.stress.flight_fuzzer import assert_plausible

ARROWS = ("arrow_up", "arrow_down", "arrow_left", "arrow_right")
MENU_KEYS = (*ARROWS * 3, "enter", "enter", "space", "tab", "page_up", "page_down", "escape")
FLIGHT_KEYS = (*ARROWS, *"wwwwsadfgbxz", "space")
ALL_KEYS = (
    *ARROWS,
    *string.ascii_lowercase,
    *"0123456789[]=-,./;'`\\",
    *(f"f{n}" for n in range(1, 13)),
    *("escape", "enter", "tab", "space", "backspace", "delete", "home", "end", "insert"),
    *("page_up", "page_down", "lshift", "rcontrol", "lalt", "caps_lock"),
)
TEXTS = ("7", "0", "\b", "\b" * 30, "9" * 12, " ", "{pause}", "%s", "../x", "Zoë 李 🛩", "\u202e²٣")
WINDOW_SIZES = ((427, 240), (1280, 720), (3840, 1080), (200, 200), (600, 1200), (1, 1), (1920, 30))
FRAME_TIMES_S = (0.0, 1 / 144, 1 / 60, 1 / 60, 1 / 60, 1 / 60, 1 / 30, 0.1)
# Each of these controls rebuilds the scenery.
EXPENSIVE_LABELS = ("Quality", "Vsync", "Region", "Somewhere new")
EXIT_LABELS = ("Back", "Cancel", "Resume", "Quit", "Title screen", "Leave for the title screen")
MAX_INPUTS_BEFORE_RESET = 400  # inputs without reaching the title screen
_retained_models = {}  # keeps the weak cache of `load_model` filled between scenes


def install_region_and_window_stubs(monkeypatch):
    """Generate a copy of the stored region for every seed, and skip drawing frames."""

    def generate_region(seed, progress):
        region = copy.copy(get_shared_region(1))
        region.seed, region.id = seed, RegionId(seed)
        return region

    get_shared_region(1)
    monkeypatch.setattr("game.world.sources.procedural.generate.generate_region", generate_region)
    monkeypatch.setattr(Window, "draw_frame", lambda window: None)


class _SceneryStub:
    sun_direction, is_baking = (0.0, 0.6, 0.8), False
    lighting = SimpleNamespace(darkness=0.0, lamp_uniforms=[None] * 5)

    def __init__(self, *arguments):
        self.environment = arguments[-1]

    def set_environment(self, environment, wait):
        self.environment = environment

    @property
    def hour(self):
        return self.environment.hour

    def set_hour(self, hour):
        self.environment = self.environment._replace(hour=hour)

    def update_frame(self, *_):
        pass

    destroy_nodes = update_frame


class _AircraftViewStub:
    """Has the real model, which the camera mounts and the paint shop read, but never poses it."""

    pilot_eye, radius_m = (0.0, 0.0, 0.5), 8.0

    def __init__(self, root, window, aircraft, *_):
        self.model, _ = load_model(aircraft.model_path)
        _retained_models[aircraft.model_path] = cached = get_cached_model(self.model)
        self.painter = AircraftPainter(self.model, cached.paint, cached.registration)

    def update_pose(self, *_):
        pass

    destroy_nodes = update_pose


def disable_rendering(monkeypatch):
    """Skip drawing, for speed. Layout, cameras, effects and sound still run."""
    monkeypatch.setattr("game.render.scene.Scenery", _SceneryStub)
    monkeypatch.setattr("game.render.scene.AircraftView", _AircraftViewStub)
    for method_name in ("draw_box", "draw_outline", "draw_line", "draw_polygon", "draw_text"):
        monkeypatch.setattr(Canvas, method_name, lambda *_, **__: None)
    monkeypatch.setattr("gc.collect", lambda: 0)


def save_finished_career(region):
    """Save a career with enough money for the hangar and every strip visited, for the ending."""
    all_strips = tuple(range(len(region.strips)))
    career = create_career("Ada", region, 5)
    career = replace(
        career, money=500_000, reputation=500, visited_indexes=all_strips, strip_index=1, turn=9
    )
    file = CareerFile.create_new(career, region)
    assert not file.save_career(career)
    file.release_lock()


class MonkeyTester:
    expects_saves = True  # whether the saved career must match the one in memory

    def __init__(self, app, monkeypatch, seed, expensive_probability=0.0):
        self.app, self.rng = app, random.Random(seed)
        self._expensive_probability = expensive_probability
        self.input_counts, self.screen_counts = Counter(), Counter()
        self._activation_counts = Counter()
        self._devices, self._size = (make_gamepad(), make_stick()), app.window.size
        self._career_directories = set(list_career_directories())
        self._last_career = None
        self._input_count_at_title = 0
        random.seed(seed)
        monkeypatch.setattr(Window, "size", property(lambda window: self._size))
        delete = CareersScreen._delete_career

        def delete_and_record(screen, directory):
            self._career_directories.discard(directory)
            self.screen_counts["careers deleted"] += 1
            delete(screen, directory)

        monkeypatch.setattr(CareersScreen, "_delete_career", delete_and_record)
        self._menu_weights = {
            self._activate_rare_control: 18,
            self._tap_menu_key: 40,
            self._tap_random_key: 8,
            self._move_mouse: 8,
            self._press_mouse_button: 3,
            self._scroll_wheel: 5,
            self._type_text: 4,
            self._tap_device_button: 5,
            self._move_device_axis: 4,
            self._toggle_device: 0.4,
            self._resize_window: 0.3,
            self._toggle_focus: 0.4,
        }
        self._flight_weights = self._menu_weights | {
            self._activate_rare_control: 0,
            self._tap_menu_key: 0,
            self._toggle_flight_key: 70,
            self._tap_random_key: 18,
            self._trigger_crash: 0.5,
        }

    def run_frame(self):
        """Send several inputs, as at a low frame rate, then run the frame that handles them."""
        app, rng = self.app, self.rng
        top_screen = app.stack.top_screen
        if app.input.capture and rng.random() < 0.3:  # Key capture would block for seconds.
            self._tap_button("keyboard", "escape")
        weights = (
            self._flight_weights if getattr(top_screen, "is_flying", False) else self._menu_weights
        )
        for send_input in rng.choices(
            list(weights), list(weights.values()), k=rng.choice((1, 2, 4, 12))
        ):
            send_input()
            self.input_counts[send_input.__name__.strip("_")] += 1
            self.screen_counts[type(top_screen).__name__] += 1
        self._skip_expensive_controls()
        self._step_app(rng.choice(FRAME_TIMES_S))
        if type(app.stack.screens[0]).__name__ == "TitleScreen" and len(app.stack.screens) == 1:
            self._input_count_at_title = self.input_counts.total()
        elif self.input_counts.total() > self._input_count_at_title + MAX_INPUTS_BEFORE_RESET:
            app.input.capture = None
            app.show_title()
            self._input_count_at_title = self.input_counts.total()

    def check_saves(self):
        directories = set(list_career_directories())
        assert directories >= self._career_directories, "a career directory was deleted"
        self._career_directories = directories
        for save_info in map(inspect_save, directories):
            assert save_info.career and save_info.previous_career, save_info.error_message
        for path in list_replays():
            read_label(path)
        assert not self.app.input.bindings_store.errors

    def _step_app(self, dt_s):
        app = self.app
        app.window.poll_events()
        app.update_frame(dt_s)
        app.running = True  # Continue after Quit.
        root_screen = app.stack.screens[0]
        if isinstance(root_screen, FlightScreen):
            assert_plausible(root_screen.flight.session.frame_snapshot)
        career_session = getattr(getattr(root_screen, "mode", root_screen), "session", None)
        if self.expects_saves and career_session and career_session.career is not self._last_career:
            self._last_career = career_session.career
            assert career_session.career in [
                inspect_save(directory).career for directory in list_career_directories()
            ]
            self.check_saves()

    def _skip_expensive_controls(self):
        stack, buttons = self.app.stack, self.app.input.buttons
        pointer, screen_state = stack._pointer, stack.screen_state
        active_targets = [
            screen_state.focused_target,
            *(t for t in screen_state.targets if pointer and t.contains_visible_point(pointer)),
        ]
        is_expensive = any(
            getattr(target.control, "label", "") in EXPENSIVE_LABELS
            for target in active_targets
            if target
        )
        if (
            is_expensive
            and not stack.is_typing
            and self.rng.random() >= self._expensive_probability
        ):
            buttons.release_all()
            self.app.input.pointer = None
            self._tap_button("keyboard", "arrow_down")

    def _tap_button(self, section, name):
        self.app.input.buttons.press_button(section, name)
        self.app.input.buttons.release_button(section, name)

    def _toggle_button(self, section, name):
        buttons = self.app.input.buttons
        if (section, name) in buttons.held:
            buttons.release_button(section, name)
        else:
            buttons.press_button(section, name)

    def _activate_rare_control(self):
        """Focus a control that has rarely been activated on this screen, and press Enter."""
        stack = self.app.stack
        names = [
            (type(stack.top_screen), getattr(target.control, "label", ""))
            for target in stack.screen_state.targets
        ]
        if names and not stack.is_typing:
            weights = [
                (0.2 if n[1] in EXIT_LABELS else 1) / (1 + self._activation_counts[n]) ** 2
                for n in names
            ]
            (stack.screen_state.focus_index,) = self.rng.choices(range(len(names)), weights)
            self._activation_counts[names[stack.screen_state.focus_index]] += 1
            stack.request_rebuild()
        self._tap_button("keyboard", "enter")

    def _tap_menu_key(self):
        self._tap_button("keyboard", self.rng.choice(MENU_KEYS))

    def _toggle_flight_key(self):
        self._toggle_button("keyboard", self.rng.choice(FLIGHT_KEYS))

    def _tap_random_key(self):
        self._tap_button("keyboard", self.rng.choice(ALL_KEYS))

    def _trigger_crash(self):
        """Hold full power and a hard turn until the flight ends or 30 s have passed."""
        buttons, screen = self.app.input.buttons, self.app.stack.top_screen
        buttons.release_all()
        for key in ("w", self.rng.choice(ARROWS[2:]), self.rng.choice(("a", "d", "arrow_up"))):
            buttons.press_button("keyboard", key)
        for _ in range(120):
            if self.app.stack.top_screen is screen:
                self._step_app(0.25)
        buttons.release_all()

    def _move_mouse(self):
        coordinates = [self.rng.choice((self.rng.uniform(-1, 1),) * 8 + (-1, 1)) for _ in "xy"]
        self.app.input.pointer = tuple(coordinates) if self.rng.random() < 0.95 else None

    def _press_mouse_button(self):
        press = self.rng.choice((self._tap_button, self._toggle_button))
        press("mouse", self.rng.choice(("left", "left", "left", "right", "middle", "back")))

    def _scroll_wheel(self):
        self._tap_button("mouse", self.rng.choice(("wheel_up", "wheel_down")))

    def _type_text(self):
        for character in self.rng.choice(TEXTS):
            self.app.input.buttons.type_character(character)

    def _tap_device_button(self):
        device = self.rng.choice(self._devices)
        device.tap_button(self.rng.choice(device.button_names))

    def _move_device_axis(self):
        device = self.rng.choice(self._devices)
        axis = self.rng.choice(list(device.axes))
        value = self.rng.choice((0.0, 0.0, 0.0, 0.0, -1.0, 1.0, self.rng.uniform(-1, 1)))
        device.set_axis(axis, value)

    def _toggle_device(self):
        should_connect, device = self.rng.choice((True, False)), self.rng.choice(self._devices)
        if should_connect:
            self.app.input.devices.start_backend()
            device.plug_in()
        else:
            device.unplug()

    def _resize_window(self):
        self._size = self.rng.choice(WINDOW_SIZES + WINDOW_SIZES[:2] * 3)

    def _toggle_focus(self):
        self.app.input.set_focus(False)
        self.app.input.set_focus(self.rng.random() < 0.8)
