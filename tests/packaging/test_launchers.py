"""The launchers, with fake interpreters and a fake uv on a scratch PATH."""

import json
import shutil
import subprocess
import sys
import tomllib

import pytest

from tests.packaging.build_helpers import CHECKOUT, NON_ASCII_NAME
from tests.packaging.fake_executable import create_venv, write_executable
from tests.sweep_helpers import mark_sweep_cases
from tools.interpreter import PYTHON_VERSION, probe_interpreter

OTHER_VERSION = "3.99"
LAUNCHER_FILES = [
    *(".python-version", "pyproject.toml", "play", "check"),
    *(
        "tools/__init__.py",
        "tools/bundle.py",
        "tools/virtual_environment.py",
        "tools/interpreter.py",
    ),
]
# Runs a launcher as if `sys.executable` had started it. The standard library is imported before
# `sys.platform` changes, so that only the launcher takes its Windows branches.
DRIVER_SOURCE = """
import fcntl, os, pathlib, runpy, shutil, subprocess, sys, tempfile, types
_, sys.platform, sys.executable, *sys.argv = sys.argv
sys.modules["msvcrt"] = types.SimpleNamespace(LK_NBLCK=fcntl.LOCK_EX, locking=(
    lambda descriptor, mode, size: fcntl.flock(descriptor, mode)))
shutil.which = lambda name: None  # no dpkg-query
sys.path.insert(0, os.path.dirname(sys.argv[0]))
runpy.run_path(sys.argv[0], run_name="__main__")
"""


class LauncherHarness:
    def __init__(self, root, platform):
        self.root = root
        self.platform = platform
        self.suffix = ".exe" if platform == "win32" else ""
        self.checkout = root / NON_ASCII_NAME
        (self.checkout / "tools").mkdir(parents=True)
        for name in LAUNCHER_FILES:
            shutil.copy(CHECKOUT / name, self.checkout / name)
        self.executable = self.add_executable("default/python", version=OTHER_VERSION)

    @property
    def venv(self):
        return self.checkout / ".venv"

    def add_executable(self, name, kind="python", **properties):
        return write_executable(self.root / f"{name}{self.suffix}", kind, **properties)

    def add_python(self, directory="second", **properties):
        return self.add_executable(f"{directory}/python", version=PYTHON_VERSION, **properties)

    def add_venv(self, version, directory=None):
        """Create a manually made environment, and return the path of a file in it."""
        directory = directory or self.venv
        base = self.add_executable("previous/python", version=version)
        create_venv(directory, base, version, self.suffix)
        (directory / "leftover").touch()
        return directory / "leftover"

    def start_launcher(self, launcher="play", *arguments, **variables):
        command = [self.platform, self.executable, self.checkout / launcher, *arguments]
        return subprocess.Popen(
            [sys.executable, "-IS", "-c", DRIVER_SOURCE, *command],
            env={
                "PATH": f"{self.root / 'first'}:{self.root / 'second'}",
                "TMPDIR": str(self.root),
                "FAKE_LOG": str(self.root / "events"),
                "FAKE_SUFFIX": self.suffix,
                **variables,
            },
            stderr=subprocess.PIPE,
            text=True,
        )

    def run_launcher(self, *arguments, expected_exit_code=0, **variables):
        (self.root / "events").write_text("")
        with self.start_launcher(*arguments, **variables) as process:
            stderr = process.communicate(timeout=120)[1]
        assert process.returncode == expected_exit_code, stderr
        assert "Traceback" not in stderr
        return stderr

    def read_events(self, name):
        events = map(json.loads, (self.root / "events").read_text().splitlines())
        return [details for event_name, *details in events if event_name == name]

    def assert_built_with(self, interpreter):
        assert self.read_events("venv")[-1] == [str(interpreter)]
        assert self.read_events("run") == [[PYTHON_VERSION, ["-P", "-m", "game"]]]


@pytest.fixture(params=mark_sweep_cases(["linux", "win32"], ["linux"]))
def harness(request, tmp_path):
    return LauncherHarness(tmp_path, request.param)


def test_pyproject_requires_the_version_in_the_python_version_file():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"]
    assert project["requires-python"] == f"=={PYTHON_VERSION}.*"


def test_the_probe_resolves_a_real_venv_to_its_base_interpreter():
    interpreter = probe_interpreter(sys.executable)
    assert interpreter.samefile(sys._base_executable)


def test_the_running_interpreter_is_preferred(harness):
    harness.add_python()
    harness.executable = harness.add_python("default")
    harness.run_launcher()
    harness.assert_built_with(harness.executable)


def test_unusable_candidates_are_skipped(harness):
    name = f"python{PYTHON_VERSION}"
    harness.add_executable(f"first/{name}", "shim", version=OTHER_VERSION, interpreter="")
    harness.add_executable(f"second/{name}", version=PYTHON_VERSION, free_threaded=True)
    harness.add_executable("first/python3", version=PYTHON_VERSION, has_ensurepip=False)
    harness.add_executable("second/python3", version=OTHER_VERSION)
    harness.add_python("first").write_bytes(b"\0not an executable")
    expected = harness.add_python()
    harness.run_launcher()
    harness.assert_built_with(expected)


def test_a_pyenv_shim_works_while_another_version_is_selected(tmp_path):
    harness = LauncherHarness(tmp_path, "darwin")
    expected = harness.add_python("versions")
    harness.add_executable(
        f"first/python{PYTHON_VERSION}", "shim", version=PYTHON_VERSION, interpreter=str(expected)
    )
    harness.run_launcher(PYENV_VERSION=OTHER_VERSION)
    harness.assert_built_with(expected)


def test_windows_finds_an_interpreter_through_py(tmp_path):
    harness = LauncherHarness(tmp_path, "win32")
    expected = harness.add_python("registered")
    harness.add_executable("first/py", "py", interpreters={f"-{PYTHON_VERSION}": str(expected)})
    harness.run_launcher()
    harness.assert_built_with(expected)


@pytest.mark.parametrize("uv_state", ["working", "failing", "missing"])
def test_uv_supplies_a_missing_interpreter(harness, uv_state):
    if uv_state != "missing":
        harness.add_executable("first/uv", "uv", fails=uv_state == "failing")
    harness.run_launcher()
    harness.assert_built_with(harness.root / f"managed/python{harness.suffix}")
    assert (["uv"] in harness.read_events("install")) == (uv_state != "working")
    assert not list(harness.root.glob("gravelbar-uv-*"))


@pytest.mark.parametrize("failure", [{"FAKE_PIP_FAILURE": "error"}, {"FAKE_UV_FAILURE": "1"}])
def test_with_no_interpreter_it_says_what_to_install_and_deletes_nothing(harness, failure):
    leftover = harness.add_venv(OTHER_VERSION)
    cause, instruction = harness.run_launcher(expected_exit_code=1, **failure).splitlines()[-2:]
    assert cause.startswith(f"Gravelbar needs Python {PYTHON_VERSION}")
    assert instruction.startswith(f"Install Python {PYTHON_VERSION}")
    assert leftover.exists()


def test_a_second_start_runs_only_the_game_with_its_arguments_and_exit_code(harness):
    harness.add_python()
    harness.run_launcher()
    assert (
        harness.run_launcher("play", "fly", "a b", expected_exit_code=3, FAKE_EXIT_CODE="3") == ""
    )
    expected = ["run", PYTHON_VERSION, ["-P", "-m", "game", "fly", "a b"]]
    assert json.loads((harness.root / "events").read_text()) == expected


def test_check_and_bundle_install_the_dev_extra_which_includes_the_game(harness):
    harness.add_python()
    harness.run_launcher("check")
    assert harness.read_events("install") == [[".[dev]"]]
    tools = sorted(event[0] for event in harness.read_events("tool"))
    assert tools == ["lint-imports", "mypy", "pytest", "ruff", "ruff"]
    assert harness.run_launcher("tools/bundle.py", "linux") == ""
    assert harness.read_events("run") == [[PYTHON_VERSION, ["-m", "tools.bundling", "linux"]]]
    assert harness.run_launcher() == ""


def test_a_working_venv_is_updated_and_keeps_its_files(harness):
    leftover = harness.add_venv(PYTHON_VERSION)
    harness.run_launcher()
    (harness.checkout / "pyproject.toml").write_text("# changed")
    harness.run_launcher()
    assert harness.read_events("install") == [["."]]
    assert leftover.exists()


def test_a_venv_of_another_version_is_rebuilt_by_a_launcher_running_from_it(harness):
    expected = harness.add_python()
    leftover = harness.add_venv(OTHER_VERSION)
    harness.executable = next(harness.venv.glob("*/python*"))
    harness.run_launcher()
    harness.assert_built_with(expected)
    assert not leftover.exists()
    assert (harness.checkout / "build/previous-python.exe").exists() == bool(harness.suffix)


@pytest.mark.parametrize("change", ["move", "copy", "remove_interpreter"])
def test_a_stale_venv_is_rebuilt(harness, change):
    expected = harness.add_python()
    harness.add_venv(PYTHON_VERSION)
    harness.run_launcher()
    if change == "move":
        harness.checkout = harness.checkout.rename(harness.root / "moved")
    elif change == "copy":
        harness.checkout = harness.checkout.copy(
            harness.root / "copied", follow_symlinks=False, preserve_metadata=True
        )
    else:
        shutil.rmtree(harness.root / "previous")
    harness.run_launcher()
    harness.assert_built_with(expected)
    assert not (harness.venv / "leftover").exists()


@pytest.mark.parametrize(("failure", "exit_code"), [("error", 1), ("kill", -9)])
def test_an_incomplete_installation_is_rebuilt(harness, failure, exit_code):
    expected = harness.add_python()
    harness.run_launcher(expected_exit_code=exit_code, FAKE_PIP_FAILURE=failure)
    (harness.venv / "leftover").touch()
    harness.run_launcher()
    harness.assert_built_with(expected)
    assert not (harness.venv / "leftover").exists()


def test_the_game_still_starts_offline_after_the_dev_extra_fails_to_install(harness):
    harness.add_python()
    harness.run_launcher()
    harness.run_launcher("check", expected_exit_code=1, FAKE_PIP_FAILURE="error")
    assert harness.run_launcher(FAKE_PIP_FAILURE="error") == ""


@pytest.mark.parametrize("name", [".venv", ".venv/notes.txt"])
def test_a_path_that_is_not_a_venv_is_never_deleted(harness, name):
    harness.add_python()
    path = harness.checkout / name
    path.parent.mkdir(exist_ok=True)
    path.write_text("user data")
    assert "is not a virtual environment" in harness.run_launcher(expected_exit_code=1)
    assert path.read_text() == "user data"


def test_the_target_of_a_symbolic_link_is_never_deleted(harness):
    expected = harness.add_python()
    leftover = harness.add_venv(OTHER_VERSION, harness.root / "other-project")
    harness.venv.symlink_to(leftover.parent)
    harness.run_launcher()
    harness.assert_built_with(expected)
    assert leftover.exists()


def test_concurrent_launchers_install_once(tmp_path):
    harness = LauncherHarness(tmp_path, "linux")
    harness.add_python()
    with harness.start_launcher() as first, harness.start_launcher() as second:
        assert (first.wait(120), second.wait(120)) == (0, 0)
    assert harness.read_events("install") == [["."]]
    assert len(harness.read_events("run")) == 2
