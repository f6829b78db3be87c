"""Unexpected errors, old drivers and the log."""

import io
import json
import os
import subprocess
import sys

import pytest
from msgspec.structs import replace

from game import __version__
from game.cli import keys, title
from game.cli.main import main
from game.common.log import MAX_LOG_BYTES, get_log_path, write_log
from game.gameplay.career.state import create_career
from game.screens.career.save_selection import open_career
from game.storage import careers
from tests.app.app_driver import open_offscreen_app
from tests.region_helpers import get_shared_region
from tests.stress.monkey import disable_rendering
from tests.window.harness import TIMEOUT_S, VirtualDisplay, wait_until


def raise_error(args):
    raise ZeroDivisionError("in the café \udce9")


@pytest.fixture
def dialog_log(tmp_path, monkeypatch):
    """Install a fake zenity, and return the path of the file where it records its arguments."""
    log_file, program = tmp_path / "shown.json", tmp_path / "zenity"
    program.write_text(
        f"#!{sys.executable}\nimport json, os, sys\n"
        f"with open('{log_file}~', 'w') as file: json.dump(sys.argv, file)\n"
        f"os.rename('{log_file}~', '{log_file}')\n"
    )
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    return log_file


def test_an_unexpected_error_goes_to_the_log_and_the_player_is_told_where(monkeypatch, capsys):
    monkeypatch.setattr(keys, "run_command", raise_error)
    monkeypatch.setattr(subprocess, "Popen", lambda *_, **__: pytest.fail("opened a dialog"))
    assert main(["keys"]) == 1
    stderr, log = capsys.readouterr().err, get_log_path().read_text("utf-8")
    assert str(get_log_path()) in stderr and "Traceback" not in stderr
    assert "ZeroDivisionError: in the café" in log
    assert "in raise_error" in log and __version__ in log


def test_an_unexpected_error_saves_what_the_career_had_not(player_home, dialog_log, monkeypatch):
    disable_rendering(monkeypatch)
    career = create_career("Ada", get_shared_region(), 5)
    file = careers.CareerFile.create_new(career, get_shared_region())
    file.save_career(career)
    file.release_lock()
    changed_career = replace(career, money=career.money + 77)

    def fail_during_save(args):
        with open_offscreen_app(player_home) as app:
            app.show_title()
            open_career(app, file.directory)
            app.update_frame(0.0)
            with monkeypatch.context() as patch:  # Raise the error during a save.
                patch.setattr(
                    careers.CareerFile, "_write_files", lambda *_, **__: raise_error(args)
                )
                app.stack.top_screen.session.save_career(changed_career)

    monkeypatch.setattr(title, "run_command", fail_during_save)
    assert main([]) == 1
    assert careers.inspect_save(file.directory).career == changed_career
    assert "in raise_error" in get_log_path().read_text("utf-8")


@pytest.mark.parametrize("has_stderr", [True, False])
def test_after_a_double_click_the_error_appears_in_a_dialog(has_stderr, dialog_log, monkeypatch):
    monkeypatch.setattr(title, "run_command", raise_error)
    if not has_stderr:
        monkeypatch.setattr(sys, "stderr", None)
    assert main([]) == 1
    wait_until(dialog_log.exists, "the dialog")
    assert str(get_log_path()) in json.loads(dialog_log.read_text())[-1]


def test_with_nowhere_to_write_the_details_are_shown_instead(player_home, monkeypatch, capfd):
    player_home.rmdir()
    player_home.write_text("a file, in place of the directory")
    monkeypatch.setattr(keys, "run_command", lambda args: 1 / 0)
    assert main(["keys"]) == 1
    assert "ZeroDivisionError: division by zero" in capfd.readouterr().err


def test_an_unencodable_character_in_the_output_is_replaced(monkeypatch):
    monkeypatch.setattr(sys, "stdout", pipe := io.TextIOWrapper(io.BytesIO(), "cp1252"))
    monkeypatch.setattr(keys, "run_command", lambda args: print("Zoë 李", flush=True) or 0)
    assert main(["keys"]) == 0
    assert pipe.buffer.getvalue() == b"Zo\xeb ?\n"


def test_a_full_log_is_rotated(player_home):
    write_log("x" * MAX_LOG_BYTES)
    write_log("second")
    write_log("third")
    assert get_log_path().stat().st_size < 500 and "second" in get_log_path().read_text()
    assert (player_home / "gravelbar.old.log").stat().st_size > MAX_LOG_BYTES


def test_a_fault_outside_python_leaves_a_traceback_in_the_log():
    script = "import os, resource\nfrom game.common.log import log_native_crashes\n"
    script += "resource.setrlimit(resource.RLIMIT_CORE, (0, 0))\n"
    script += "with log_native_crashes(): os.abort()"
    assert subprocess.run([sys.executable, "-c", script], timeout=TIMEOUT_S).returncode
    assert "Fatal Python error" in get_log_path().read_text()


def test_a_driver_that_is_too_old_gets_a_plain_message():
    with VirtualDisplay() as display:
        process = subprocess.run(
            [sys.executable, "-m", "game", "fly"],
            env=os.environ | {"DISPLAY": display.name, "MESA_GL_VERSION_OVERRIDE": "2.1"},
            capture_output=True,
            text=True,
            timeout=TIMEOUT_S,
        )
    assert process.returncode == 1 and process.stderr.count("\n") == 1
    assert "driver is too old" in process.stderr and "OpenGL 3.3" in process.stderr


def test_no_engine_thread_is_left_at_exit_for_windows_to_wait_on():
    script = (
        "import atexit\nfrom panda3d.core import AsyncTaskManager\n"
        "from game.audio.device import AudioDevice\n"
        "chains = AsyncTaskManager.get_global_ptr()\n"
        "atexit.register(lambda: print(chains.find_task_chain('sounds').is_started()))\n"
        "AudioDevice().request_sound('click')"
    )
    process = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=TIMEOUT_S)
    assert process.stdout == b"False\n"
