"""Drives the real app offscreen. Frames are stepped explicitly, and drawn only on request."""

from contextlib import contextmanager
from unittest.mock import patch

from msgspec.structs import replace

from game.aircraft.aircraft_file import load_aircraft
from game.audio import device
from game.gameplay.checkpoint_run import create_checkpoint_config
from game.screens.flight import start_flight
from game.screens.launch import DEFAULT_SEED, open_app
from game.storage.settings import SettingsStore
from game.world.region_id import RegionId
from tests.region_helpers import store_shared_region

LONG_FRAME_S = 0.25


@contextmanager
def open_offscreen_app(home, size=(427, 240), seed=DEFAULT_SEED):
    store_shared_region(home, seed)
    # Each app would decode every sound again. tests/audio plays each real file.
    short_sound_path = device._get_sound_path("ratchet")
    with (
        patch.object(device, "_get_sound_path", lambda name: short_sound_path),
        open_app(SettingsStore(), size, offscreen=True) as app,
    ):
        yield app


def start_run(app, autopilot=False):
    config = create_checkpoint_config(
        app.regions.load_region(RegionId(DEFAULT_SEED)), load_aircraft("pipit")
    )
    start_flight(app, replace(config, autopilot=autopilot))
    app.update_frame(0.0)
    return app.stack.top_screen


def tap_keys(app, *keys):
    for key in keys:
        app.input.buttons.press_button("keyboard", key)
        app.update_frame(1 / 60)
        app.input.buttons.release_button("keyboard", key)
        app.update_frame(1 / 60)


def click_on(app, label):
    """Click the control with `label`, without stepping a frame."""
    target = next(
        t for t in app.stack.screen_state.targets if getattr(t.control, "label", "") == label
    )
    scale = app.overlay.font.scale
    app.stack.move_pointer((target.rect.centre_x * scale, target.rect.centre_y * scale))
    app.stack.handle_click()


def run_until(app, condition, timeout_s=60):
    for _ in range(round(timeout_s / LONG_FRAME_S)):
        if condition():
            return
        app.update_frame(LONG_FRAME_S)
    raise AssertionError(f"the condition was still false after {timeout_s} s")


def choose_item(app, label):
    """Move the focus to the control with `label` by the arrow keys, and press Enter."""
    for key in ("arrow_down", "arrow_left") * 30:
        if getattr(app.stack.screen_state.focused_target.control, "label", "") == label:
            return tap_keys(app, "enter")
        if key == "arrow_down" or not app.stack.screen_state.focused_target.scroll_state:
            tap_keys(app, key)
    raise AssertionError(f"the keys never reach {label!r}")
