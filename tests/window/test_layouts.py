"""Real key presses on real keyboard layouts. The harness names keys by their US positions."""

import json
import signal
import sys

import pytest

from game.screens.launch import DEFAULT_SEED
from game.ui import theme
from tests.region_helpers import store_shared_region
from tests.window.harness import SMALL_WINDOW_SIZE, GameProcess

# The position of the key labelled Y in each layout. Russian has none, so the US position applies.
Y_KEY_BY_LAYOUT = {"fr": "y", "de": "z", "ru": "y", "us": "y"}
# The same for Q. The French Q is at the US position of A.
Q_KEY_BY_LAYOUT = {"fr": "a", "de": "q", "ru": "q", "us": "q"}


def hold_key_until(game, key, condition):
    """Hold `key` until `condition` holds. The game detects a new layout or file within 1 s."""
    with game.hold_keys(key):
        game.wait_for_row(condition, timeout_s=5)


def has_neutral_controls(row):
    return row.brake == 0 and abs(row.rudder_deg) < 0.5


def is_page_visible(game):
    image = game.capture_window().convert("RGB")
    counts = {colour: count for count, colour in image.getcolors(1 << 24)}
    panel_colour = tuple(round(255 * channel) for channel in theme.DARK_SLATE[:3])
    return counts.get(panel_colour, 0) > image.width * image.height / 20


@pytest.mark.parametrize(
    "layouts", [("fr", "ru"), pytest.param(("fr", "de", "ru", "us"), marks=pytest.mark.sweep)]
)
@pytest.mark.sweep
def test_defaults_and_rebound_letters_fly_on_each_layout(display, player_home, layouts):
    (player_home / "keys.toml").write_text('[keyboard]\nair_brake = "y"\nbrake = "Q"')
    display.set_layout("fr")
    with GameProcess(display, player_home, "fly") as game:
        for layout in layouts:
            display.set_layout(layout)
            hold_key_until(game, Y_KEY_BY_LAYOUT[layout], lambda row: row.air_brake > 0.2)
            hold_key_until(game, Q_KEY_BY_LAYOUT[layout], lambda row: row.brake == 1)
            with game.hold_keys("w", "d", "down", "space"):
                row = game.wait_for_row(lambda row: row.throttle > 0.2, timeout_s=5)
                assert row.rudder_deg > 0 and row.elevator_deg > 0 and row.brake == 0
            hold_key_until(game, "s", lambda row: row.throttle == 0 == row.air_brake)

        # Press and release the key with the modifier in different states.
        for modifier_at_press, modifier_at_release in (
            ("shift", None),
            (None, "shift"),
            ("caps_lock", "caps_lock"),
        ):
            game.set_held_keys(*filter(None, [modifier_at_press]))
            game.set_held_keys(*filter(None, [modifier_at_press]), "q")
            game.wait_for_row(lambda row: row.brake == 1, timeout_s=5)
            game.set_held_keys("q")
            game.set_held_keys("q", *filter(None, [modifier_at_release]))
            assert all(row.brake == 1 for row in game.collect_rows(0.3))
            game.set_held_keys(*filter(None, [modifier_at_release]))
            game.wait_for_row(lambda row: row.brake == 0, timeout_s=5)

        (player_home / "keys.toml").write_text('[keyboard]\nbrake = "at:k"')
        hold_key_until(game, "k", lambda row: row.brake == 1)
        game.wait_for_row(lambda row: row.brake == 0, timeout_s=5)
        assert game.output == ""


@pytest.mark.sweep
def test_a_key_bound_on_the_controls_screen_flies_and_so_does_the_mouse(display, player_home):
    display.set_layout("de")
    with GameProcess(display, player_home, "fly") as game:
        game.tap_keys("f1")
        game.wait_until(lambda: is_page_visible(game), "the help")
        # Activate Change, then the first action, which is throttle up.
        game.tap_keys("left", "enter", "down", "enter")
        game.wait_until(
            lambda: game.tap_keys(";") or (player_home / "keys.toml").exists(), "the file"
        )
        assert 'throttle_up = "at:;"' in (player_home / "keys.toml").read_text()
        game.tap_keys("escape", "escape")
        hold_key_until(game, ";", lambda row: row.throttle > 0.2)

        game.move_pointer(SMALL_WINDOW_SIZE[0] - 40, SMALL_WINDOW_SIZE[1] // 2)
        game.tap_keys("v")
        game.wait_for_row(lambda row: row.rudder_deg > 5, timeout_s=5)
        game.move_pointer(40, SMALL_WINDOW_SIZE[1] // 2)
        game.wait_for_row(lambda row: row.rudder_deg < -5, timeout_s=5)


@pytest.mark.sweep
def test_no_key_stays_down_after_the_focus_is_lost_and_a_broken_file_still_flies(
    display, player_home
):
    invalid_files = {"keys.toml": "[keyboard]\nbrake = “t”", "settings.toml": 'units = "metric'}
    for name, text in invalid_files.items():
        (player_home / name).write_text(text, "utf-8")
    display.set_layout("ru")
    with GameProcess(display, player_home, "fly") as game:
        # With no window manager, keys go to the window under the pointer.
        game.move_pointer(900, 600)
        game.set_held_keys("space", "d")
        game.wait_for_row(lambda row: row.brake == 1 and row.rudder_deg > 5)
        game.clear_focus()
        game.wait_until(lambda: is_page_visible(game), "the pause")
        game.set_held_keys()
        game.focus_window()
        game.tap_keys("escape")
        game.wait_for_row(has_neutral_controls, timeout_s=2)

        # Lose and regain the focus between two frames, as on a slow machine.
        game.set_held_keys("d")
        game.wait_for_row(lambda row: row.rudder_deg > 5)
        game.process.send_signal(signal.SIGSTOP)
        game.clear_focus()
        game.set_held_keys()
        game.focus_window()
        game.process.send_signal(signal.SIGCONT)
        game.wait_for_row(has_neutral_controls, timeout_s=2)
    assert {
        name: (player_home / name).read_text("utf-8") for name in invalid_files
    } == invalid_files


@pytest.mark.sweep
def test_the_help_shows_the_key_labels_of_each_layout(display, player_home):
    """Thai falls back to the US labels, because the font lacks its letters."""
    (player_home / "keys.toml").write_text('[keyboard]\nair_brake = "t"')
    store_shared_region(player_home, DEFAULT_SEED)
    display.set_layout("fr")
    output = display.run_command(
        sys.executable, "-m", "tests.window.read_help", "de", "ru", "th", "us"
    )
    actions = ("Throttle up", "Rudder left", "Reverse thrust", "Chart", "Zoom out", "Air brake")
    key_labels = ["".join(labels[action][0] for action in actions) for labels in json.loads(output)]
    assert key_labels == ["ZQW,)T", "WAYMßT", "ЦФЯЬ-Е", "WAZM-T", "WAZM-T"]  # noqa: RUF001
