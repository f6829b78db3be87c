"""Run the real command in a real window, and control it with real key presses.

with VirtualDisplay() as display, GameProcess(display, home, "fly") as game:
    with game.hold_keys("w"):
        game.wait_for_row(lambda row: row.throttle == 1)

Waits depend on the game's output, not on wall-clock delays, so a busy machine only slows a test.
"""

import contextlib
import os
import pty
import subprocess
import sys
import tempfile
import threading
import time
import tty
from pathlib import Path
from types import SimpleNamespace

from PIL import ImageGrab

from game.screens.launch import DEFAULT_SEED
from tests.region_helpers import store_shared_region

TIMEOUT_S = 180
SMALL_WINDOW_SIZE = (480, 270)
# X keycodes identify physical keys, independent of the layout. The names are the US layout's.
KEYCODES = {
    **{key: 10 + i for i, key in enumerate("1234567890-=")},
    **{key: 24 + i for i, key in enumerate("qwertyuiop[]")},
    **{key: 38 + i for i, key in enumerate("asdfghjkl;'")},
    **{key: 52 + i for i, key in enumerate("zxcvbnm,./")},
    **{f"f{n}": 66 + n for n in range(1, 11)},
    "f12": 96,
    **{"backspace": 22, "tab": 23, "enter": 36, "shift": 50, "space": 65, "caps_lock": 66},
    **{"up": 111, "page_up": 112, "left": 113, "right": 114, "down": 116, "page_down": 117},
    "escape": "Escape",  # xdotool would read its keycode, 9, as the digit key.
}


def wait_until(condition, description):
    deadline = time.monotonic() + TIMEOUT_S
    while not (result := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {description}"
        time.sleep(0.02)
    return result


class VirtualDisplay:
    """A private Xvfb server."""

    def __init__(self, size=(1280, 720), layout="us"):
        reader, writer = os.pipe()
        screen_options = ["-screen", "0", f"{size[0]}x{size[1]}x24"]
        self._server = subprocess.Popen(
            ["Xvfb", "-displayfd", str(writer), "-noreset", "-nolisten", "tcp", *screen_options],
            pass_fds=[writer],
            stderr=subprocess.DEVNULL,
        )
        os.close(writer)
        with os.fdopen(reader) as display_pipe:
            self.name = f":{int(display_pipe.readline())}"
        self.run_xdotool("key", KEYCODES["shift"])  # The first XTEST press resets the layout.
        self.set_layout(layout)

    def run_command(self, *command, check=True):
        environment = os.environ | {"DISPLAY": self.name}
        process = subprocess.run(
            list(map(str, command)), env=environment, capture_output=True, text=True, check=check
        )
        return process.stdout.strip()

    def run_xdotool(self, *arguments):
        return self.run_command("xdotool", *arguments)

    def set_layout(self, layout):
        self.run_command("setxkbmap", layout)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._server.terminate()
        self._server.wait()


class GameProcess:
    """Runs `gravelbar ARGUMENTS`. "fly" uses a small window and Low quality, and fills `rows`."""

    def __init__(
        self,
        display,
        home,
        *arguments,
        size=SMALL_WINDOW_SIZE,
        cwd=None,
        should_focus=True,
        reads_telemetry=True,
    ):
        self.display, self.rows, self._held_keys = display, [], set()
        store_shared_region(Path(home), DEFAULT_SEED)
        # Python line-buffers a terminal, so each telemetry row arrives immediately, not once a
        # second.
        self._pty_master, self._pty_slave = pty.openpty()
        tty.setraw(self._pty_slave)
        is_fly_command = reads_telemetry and arguments[:1] == ("fly",)
        if is_fly_command:
            defaults = ("--quality", "low", *(("--size", f"{size[0]}x{size[1]}") if size else ()))
            telemetry = ("--telemetry", os.ttyname(self._pty_slave))
            arguments = ("fly", *defaults, *telemetry, *arguments[1:])
        self._output = tempfile.TemporaryFile("w+")  # noqa: SIM115
        self.process = subprocess.Popen(
            [sys.executable, "-m", "game", *map(str, arguments)],
            env=os.environ
            | {"DISPLAY": display.name, "GRAVELBAR_HOME": str(home), "LP_NUM_THREADS": "1"},
            cwd=cwd,
            stdout=self._output,
            stderr=self._output,
        )
        threading.Thread(target=self._read_rows, daemon=True).start()
        try:
            if is_fly_command:
                self.wait_until(lambda: len(self.rows) > 1, "the start of the flight")
            if should_focus:
                self.focus_window()
        except BaseException:
            self.close()
            raise

    @property
    def last_row(self):
        return self.rows[-1]

    @property
    def output(self):
        """The process's stdout and stderr so far."""
        self._output.seek(0)
        return self._output.read()

    def wait_until(self, condition, description):
        def check_condition():
            is_running = self.process.poll() is None
            result = condition()
            assert result or is_running, f"exited before {description}:\n{self.output}"
            return result

        return wait_until(check_condition, description)

    def wait_for_row(self, condition, timeout_s=30):
        """Return the first new row that meets `condition`, within `timeout_s` of flight time."""
        first_index, index = len(self.rows), len(self.rows)
        while True:
            self.wait_until(lambda index=index: len(self.rows) > index, "telemetry")
            if condition(row := self.rows[index]):
                return row
            index += 1
            assert index - first_index < timeout_s * 10, f"no match in {timeout_s} s: {row}"

    def collect_rows(self, duration_s):
        """Wait for `duration_s` of flight time, and return its rows."""
        first_index = len(self.rows)
        self.wait_until(lambda: len(self.rows) >= first_index + duration_s * 10, "telemetry")
        return self.rows[first_index:]

    def find_window_ids(self):
        command = ("xdotool", "search", "--onlyvisible", "--name", "^Gravelbar$")
        return self.display.run_command(*command, check=False)

    def focus_window(self):
        self.window_id = self.wait_until(self.find_window_ids, "the window")
        self.display.run_xdotool("windowfocus", "--sync", self.window_id)

    def clear_focus(self):
        root_window_id = self.display.run_xdotool("search", "--maxdepth", "0", "--name", "")
        self.display.run_xdotool("windowfocus", root_window_id)

    def set_held_keys(self, *keys):
        key_events = [("keyup", key) for key in self._held_keys - set(keys)]
        key_events += [("keydown", key) for key in keys if key not in self._held_keys]
        self._held_keys = set(keys)
        if key_events:
            arguments = [
                argument
                for event, key in key_events
                for argument in (event, "--delay", 0, KEYCODES[key])
            ]
            self.display.run_xdotool(*arguments)

    @contextlib.contextmanager
    def hold_keys(self, *keys):
        previous_keys = tuple(self._held_keys)
        self.set_held_keys(*previous_keys, *keys)
        yield
        self.set_held_keys(*previous_keys)

    def tap_keys(self, *keys):
        for key in keys:
            self.display.run_xdotool("key", KEYCODES[key])

    def move_pointer(self, x_px, y_px):
        self.display.run_xdotool("mousemove", "--window", self.window_id, x_px, y_px)

    def resize_window(self, width_px, height_px):
        self.display.run_xdotool("windowmove", self.window_id, 0, 0)
        self.display.run_xdotool("windowsize", "--sync", self.window_id, width_px, height_px)

    def capture_window(self):
        """Return the window's image from the X server."""
        output = self.display.run_xdotool("getwindowgeometry", "--shell", self.window_id)
        geometry = dict(line.split("=") for line in output.splitlines())
        x, y, width, height = (int(geometry[name]) for name in ("X", "Y", "WIDTH", "HEIGHT"))
        box = x, y, x + width, y + height
        return ImageGrab.grab(box, xdisplay=self.display.name)

    def wait_for_exit(self):
        return self.process.wait(TIMEOUT_S)

    def close(self):
        self.set_held_keys()
        self.process.kill()
        self.process.wait()
        self._output.close()
        os.close(self._pty_slave)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def _read_rows(self):
        with contextlib.suppress(OSError), os.fdopen(self._pty_master) as lines:
            column_names = lines.readline().strip().split(",")
            for line in lines:
                values = map(float, line.split(","))
                self.rows.append(SimpleNamespace(**dict(zip(column_names, values, strict=False))))
