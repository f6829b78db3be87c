"""Full screen under a window manager, two monitors, and a window destroyed from outside."""

import contextlib
import os
import re
import subprocess

import pytest

from tests.window.harness import SMALL_WINDOW_SIZE, GameProcess, VirtualDisplay, wait_until

LEFT_MONITOR, RIGHT_MONITOR = (0, 0, 560, 480), (560, 0, 640, 450)


@contextlib.contextmanager
def run_openbox(display, home):
    environment = {"DISPLAY": display.name, "HOME": str(home), "PATH": os.environ["PATH"]}
    ready_path = home / "openbox-ready"
    command = ["openbox", "--sm-disable", "--startup", f"touch '{ready_path}'"]
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        try:
            wait_until(ready_path.exists, "Openbox")
            yield
        finally:
            process.kill()


@pytest.fixture
def dual_display():
    """Two monitors of different sizes. The right one is primary."""
    with VirtualDisplay((1200, 480)) as display:
        for name, (x, y, width, height), output in (
            ("left", LEFT_MONITOR, "screen"),
            ("*right", RIGHT_MONITOR, "none"),
        ):
            geometry = f"{width}/100x{height}/100+{x}+{y}"
            display.run_command("xrandr", "--setmonitor", name, geometry, output)
        yield display


def get_rectangle(game):
    """Return the window's x, y, width and height without its frame, or None if there is none."""
    if not (window_id := game.find_window_ids()):
        return None
    output = game.display.run_command("xwininfo", "-id", window_id, check=False)
    pattern = r"(?:Absolute upper-left [XY]|Width|Height): +(-?\d+)"
    return tuple(map(int, re.findall(pattern, output))) or None


def wait_for_rectangle(game, rectangle):
    game.wait_until(lambda: get_rectangle(game) == rectangle, f"the rectangle {rectangle}")


def wait_for_size(game, size):
    game.wait_until(lambda: (get_rectangle(game) or ())[2:] == size, f"the size {size}")


def is_on_monitor(game, monitor):
    x, y, width, height = get_rectangle(game)
    return monitor[0] <= x <= monitor[0] + monitor[2] - width and 0 <= y <= monitor[3] - height


def write_settings(home, **values):
    lines = [f"{name} = {str(value).lower()}" for name, value in values.items()]
    (home / "settings.toml").write_text("\n".join(['quality = "low"', *lines, ""]))


@pytest.mark.sweep
def test_full_screen_covers_one_monitor_from_the_start_and_can_be_left(dual_display, player_home):
    write_settings(player_home, fullscreen=True)
    with run_openbox(dual_display, player_home), GameProcess(dual_display, player_home) as game:
        wait_for_rectangle(game, RIGHT_MONITOR)
        write_settings(player_home, fullscreen=False)
        wait_for_size(game, (608, 342))
        assert is_on_monitor(game, RIGHT_MONITOR) and game.output == ""


@pytest.mark.sweep
def test_full_screen_survives_the_hidden_pointer_and_a_new_window(dual_display, player_home):
    with (
        run_openbox(dual_display, player_home),
        GameProcess(dual_display, player_home, "fly", size=None) as game,
    ):
        assert is_on_monitor(game, RIGHT_MONITOR)
        game.resize_window(*SMALL_WINDOW_SIZE)  # This also moves it to the left monitor.
        game.collect_rows(0.3)
        write_settings(player_home, fullscreen=True)
        wait_for_rectangle(game, LEFT_MONITOR)
        game.move_pointer(100, 100)
        game.collect_rows(2)  # The pointer hides after 1.5 s.
        assert get_rectangle(game) == LEFT_MONITOR

        write_settings(player_home, fullscreen=True, vsync=False)
        game.wait_until(lambda: game.find_window_ids() not in ("", game.window_id), "a new window")
        wait_for_rectangle(game, LEFT_MONITOR)
        write_settings(player_home, fullscreen=False, vsync=False)
        wait_for_size(game, SMALL_WINDOW_SIZE)
        assert is_on_monitor(game, LEFT_MONITOR) and game.output == ""


@pytest.mark.sweep
def test_full_screen_needs_no_window_manager(dual_display, player_home):
    write_settings(player_home, fullscreen=True)
    with GameProcess(dual_display, player_home) as game:
        wait_for_rectangle(game, RIGHT_MONITOR)
        write_settings(player_home, fullscreen=False)
        wait_for_rectangle(game, (576, 54, 608, 342))


@pytest.mark.sweep
@pytest.mark.parametrize("is_paused", [False, True])
def test_a_destroyed_window_exits_with_complete_telemetry(display, player_home, is_paused):
    path = player_home / "flight.csv"
    options = ("--size", "480x270", "--quality", "low", "--telemetry", path)
    with GameProcess(display, player_home, "fly", *options, reads_telemetry=False) as game:
        game.wait_until(lambda: path.exists() and path.read_text().count("\n") > 5, "telemetry")
        if is_paused:
            game.tap_keys("escape")
        display.run_xdotool("windowclose", game.window_id)
        assert game.wait_for_exit() == 0 and game.output == ""
    lines = path.read_text().splitlines(keepends=True)
    assert lines[-1].endswith("\n") and lines[-1].count(",") == lines[0].count(",")
