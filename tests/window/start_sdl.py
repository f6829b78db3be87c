"""Print, as JSON, when SDL starts in a real window and whether the keyboard then works."""

import json
import signal
import sys

from game.screens.launch import open_app
from game.storage.settings import SettingsStore
from tests.window.harness import SMALL_WINDOW_SIZE, wait_until


def main(has_library):
    if not has_library:
        sys.modules["sdl2"] = None  # The import then raises ImportError, as without the library.
    with open_app(SettingsStore(quality="low"), SMALL_WINDOW_SIZE) as app:
        app.input.poll_input(0.0, flying=False)
        report = {"loaded_for_first_frame": "game.input.sdl_backend" in sys.modules}
        registry = app.input.devices
        if has_library:
            from tests.input.virtual_device import make_gamepad

            make_gamepad().plug_in()

        def has_started():
            app.input.poll_input(0.0, flying=False)
            return registry.connected or registry.backend_error

        wait_until(has_started, "SDL")
        app.input.buttons.press_button("keyboard", "enter")
        report["menu_actions"] = app.input.poll_input(0.0, flying=False).menu_actions
        report["device_count"] = len(registry.connected)
    print(json.dumps(report), flush=True)
    signal.raise_signal(signal.SIGTERM)  # SDL's handler would turn this into an event.


if __name__ == "__main__":
    main(sys.argv[1] == "True")
