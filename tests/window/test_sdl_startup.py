import json
import os
import signal
import subprocess
import sys

import pytest

from tests.window.harness import TIMEOUT_S, VirtualDisplay


@pytest.mark.parametrize("has_library", [True, False])
def test_sdl_starts_after_the_first_frame_silently_and_is_optional(has_library):
    with VirtualDisplay() as display:
        process = subprocess.run(
            [sys.executable, "-m", "tests.window.start_sdl", str(has_library)],
            env=os.environ | {"DISPLAY": display.name},
            capture_output=True,
            text=True,
            timeout=TIMEOUT_S,
        )
    assert (process.returncode, process.stderr) == (-signal.SIGTERM, "")
    assert json.loads(process.stdout) == {
        "loaded_for_first_frame": False,
        "menu_actions": ["accept"],
        "device_count": int(has_library),
    }
