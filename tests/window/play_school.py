"""Play from a first start with real key presses: `play_school SCREENSHOT_DIRECTORY WIDTH HEIGHT`.

Frames use a fixed time step and are drawn only for screenshots, so the keyboard pilot, whose keys
pass through the X server, flies identically on any machine. Prints the results as JSON.
"""

import contextlib
import json
import math
import subprocess
import sys
from pathlib import Path
from unittest.mock import patch

from game.app import window
from game.app.presenter import Presenter
from game.cli.title import create_title_screen
from game.common.units import TICK_S
from game.screens.launch import open_app
from game.storage.settings import SettingsStore
from game.ui.hud.hud import Hud
from tests.exercise_helpers import create_key_pilot
from tests.window.harness import KEYCODES

TICKS_PER_FRAME = 3
FLIGHT_TIMEOUT_S = 200
KEYS_BY_ACTION = {
    **{"throttle_up": "w", "throttle_down": "s", "pitch_up": "down", "pitch_down": "up"},
    **{"roll_left": "left", "roll_right": "right", "yaw_left": "a", "yaw_right": "d"},
    **{"flaps_down": "f", "flaps_up": "g", "brake": "space", "air_brake": "b", "reverse": "z"},
    **{"parking_brake": "x", "gear_toggle": "u", "paddle_forward": "2", "paddle_back": "1"},
}


def run_xdotool(*arguments):
    return subprocess.check_output(["xdotool", *map(str, arguments)], text=True).strip()


def _skip_call(*_):
    pass


class KeyboardDriver:
    def __init__(self, app, screenshot_directory):
        self.app, self._screenshot_directory = app, screenshot_directory
        self._held_keys, self.screens = set(), {}
        app.window.skip_frame()
        run_xdotool(
            "windowfocus", "--sync", run_xdotool("search", "--sync", "--name", "^Gravelbar$")
        )
        app.window.skip_frame()
        self.advance_time(0.2)

    def run_frame(self, dt_s=TICKS_PER_FRAME * TICK_S):
        self.app.window.poll_events()
        self.app.update_frame(dt_s)

    def advance_time(self, duration_s):
        for _ in range(round(duration_s / 0.1)):
            self.run_frame(0.1)

    def set_held_keys(self, *keys):
        key_events = [("keyup", key) for key in self._held_keys - set(keys)]
        key_events += [("keydown", key) for key in set(keys) - self._held_keys]
        self._held_keys = set(keys)
        if key_events:
            run_xdotool(
                *(
                    argument
                    for event, key in key_events
                    for argument in (event, "--delay", 0, KEYCODES[key])
                )
            )
            self.app.window.skip_frame()  # X events are read only when a frame is drawn or skipped.

    def tap_key(self, key):
        self.set_held_keys(key)
        self.run_frame()
        self.set_held_keys()
        self.run_frame()

    def activate_control(self, label):
        self.advance_time(self.app.stack.top_screen.input_delay_s + 0.1)
        for key in ("down",) * 12 + ("left",) * 6 + ("up", "left", "left", "left") * 3:
            if getattr(self.app.stack.screen_state.focused_target.control, "label", "") == label:
                return self.tap_key("enter")
            self.tap_key(key)
        raise AssertionError(f"the arrow keys did not reach the control {label!r}")

    def save_screenshot(self, name):
        self.screens[name] = type(self.app.stack.top_screen).__name__
        self.app.window.save_screenshot(
            self._screenshot_directory / f"{len(self.screens):02}-{name}.png"
        )

    @contextlib.contextmanager
    def suppress_rendering(self):
        """Skip updates of the scene and the HUD, which take half of the run time."""
        with (
            patch.object(Presenter, "present_snapshot", _skip_call),
            patch.object(Hud, "update_hud", _skip_call),
        ):
            yield

    def fly_mission(self):
        """Fly the current mission and any later stages, until another screen is on top."""
        screen, mission = self.app.stack.top_screen, None
        for _ in range(round(FLIGHT_TIMEOUT_S / TICK_S / TICKS_PER_FRAME)):
            if self.app.stack.top_screen is not screen:
                break
            if getattr(screen.flight.mission, "in_circuit", False):
                self.tap_key("f5")
            if screen.flight.mission is not mission:
                mission, pilot = screen.flight.mission, create_key_pilot(screen.flight.mission)
            snapshot = screen.flight.session.simulation.snapshot
            for _ in range(TICKS_PER_FRAME):
                pilot.compute_controls(snapshot)
            self.set_held_keys(
                *(KEYS_BY_ACTION[action] for action in pilot._held_keys if not mission.result)
            )
            with self.suppress_rendering():
                self.run_frame()
        self.set_held_keys()
        return screen


def play_scenario(driver):
    app = driver.app
    driver.save_screenshot("welcome")
    driver.tap_key("enter")
    lesson_screen = driver.fly_mission()
    passed = lesson_screen.flight.mission.result.succeeded
    driver.save_screenshot("lesson-passed")
    driver.activate_control("Next lesson")
    driver.save_screenshot("lesson-briefing")
    driver.tap_key("escape")
    driver.tap_key("escape")
    driver.save_screenshot("title")
    driver.activate_control("School")
    driver.save_screenshot("school")
    driver.tap_key("escape")

    driver.activate_control("Challenges")
    driver.activate_control("Short take-off and landing")
    driver.save_screenshot("challenge-briefing")
    driver.tap_key("enter")
    first_ghost = app.stack.top_screen.flight.config.ghost
    challenge_screen = driver.fly_mission()
    result_value = challenge_screen.flight.mission.result.value
    driver.save_screenshot("debrief")
    driver.advance_time(1.0)
    driver.tap_key("f4")
    driver.advance_time(3.0)
    driver.save_screenshot("replay")
    driver.tap_key("escape")

    driver.activate_control("Try 2 of 3")
    has_ghost = [first_ghost is not None, challenge_screen.flight.config.ghost is not None]
    driver.set_held_keys("w")
    driver.advance_time(0.2)
    driver.set_held_keys()
    driver.advance_time(3.2)
    driver.save_screenshot("ghost")
    snapshot = challenge_screen.flight.session.snapshot
    lead_m = math.dist(challenge_screen.flight.get_ghost_snapshot().position, snapshot.position)
    driver.tap_key("escape")
    driver.activate_control("Leave for the title screen")
    driver.activate_control("Challenges")
    driver.save_screenshot("challenges")
    driver.tap_key("escape")
    driver.activate_control("Free flight")
    driver.save_screenshot("free-flight")
    return {
        "passed": passed,
        "result_value": result_value,
        "ghosts": has_ghost,
        "lead_m": lead_m,
        "screens": driver.screens,
    }


def main(screenshot_directory, width_px, height_px):
    window.IDLE_FRAME_S = 0.0
    with open_app(SettingsStore(quality="low"), (int(width_px), int(height_px))) as app:
        app.replace_screen_stack(create_title_screen(app))
        print(json.dumps(play_scenario(KeyboardDriver(app, Path(screenshot_directory)))))


if __name__ == "__main__":
    main(*sys.argv[1:])
