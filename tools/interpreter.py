"""Find or download the Python version that `.python-version` names.

The launchers import this on whichever Python starts them, so it uses the standard library only.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
PYTHON_VERSION = (CHECKOUT / ".python-version").read_text(encoding="utf-8").strip()
BIN_DIRECTORY_NAME = "Scripts" if sys.platform == "win32" else "bin"
EXECUTABLE_SUFFIX = ".exe" if sys.platform == "win32" else ""

_PROBE_TIMEOUT_S = 30
# Free-threaded builds lack some wheels. Debian's Python has no ensurepip without python3-venv.
_PROBE_SOURCE = (
    "import ensurepip, json, sys, sysconfig;"
    f"assert '%d.%d' % sys.version_info[:2] == '{PYTHON_VERSION}';"
    "assert sys.implementation.name == 'cpython';"
    "assert not sysconfig.get_config_var('Py_GIL_DISABLED');"
    "print(json.dumps(sys._base_executable))"
)


def get_interpreter() -> Path:
    """Return a base interpreter of `PYTHON_VERSION`, or exit with installation instructions."""
    interpreter = _find_installed_interpreter() or _download_interpreter()
    if interpreter is None:
        sys.exit(
            f"Gravelbar needs Python {PYTHON_VERSION}; none was found, and the download failed.\n"
            f"Install Python {PYTHON_VERSION} (with venv) from https://www.python.org/downloads/"
            " or your package manager, then run this again."
        )
    return interpreter


def probe_interpreter(*command: str | Path) -> Path | None:
    """Run `command` and return its base interpreter, or None if it cannot run the game."""
    try:
        result = subprocess.run(
            [*map(str, command), "-I", "-c", _PROBE_SOURCE],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            # A pyenv shim runs only the selected version, and the launcher may inherit another.
            env={**os.environ, "PYENV_VERSION": PYTHON_VERSION},
            timeout=_PROBE_TIMEOUT_S,
            check=True,
        )
        return Path(json.loads(result.stdout)).resolve()
    except (OSError, ValueError, subprocess.SubprocessError):
        return None


def run_command(*command: str | Path) -> bool:
    """Run `command` in the checkout and return whether it succeeded. Its output goes to stderr."""
    try:
        return subprocess.call(list(map(str, command)), cwd=CHECKOUT, stdout=sys.stderr) == 0
    except OSError as error:
        print(error, file=sys.stderr)
        return False


def _find_executables(name: str) -> Iterator[Path]:
    """Yield every match for `name` on PATH: a broken shim can precede a working executable."""
    for directory in os.get_exec_path():
        path = Path(directory, name + EXECUTABLE_SUFFIX)
        if path.is_absolute() and os.access(path, os.X_OK):
            yield path


def _find_installed_interpreter() -> Path | None:
    commands = [[sys.executable]]
    if sys.platform == "win32":
        commands += [[str(path), f"-{PYTHON_VERSION}"] for path in _find_executables("py")]
    for name in (f"python{PYTHON_VERSION}", "python3", "python"):
        commands += [[str(path)] for path in _find_executables(name)]
    return next(filter(None, (probe_interpreter(*command) for command in commands)), None)


def _download_interpreter() -> Path | None:
    print(f"Python {PYTHON_VERSION} was not found; getting it through uv.", file=sys.stderr)
    for uv in _find_executables("uv"):
        interpreter = _install_with_uv(uv)
        if interpreter:
            return interpreter
    # An installed uv can be too old to know this version. The interpreter outlives this one.
    with tempfile.TemporaryDirectory(prefix="gravelbar-uv-") as bootstrap_directory:
        bin_directory = Path(bootstrap_directory, BIN_DIRECTORY_NAME)
        python = bin_directory / f"python{EXECUTABLE_SUFFIX}"
        if run_command(sys.executable, "-m", "venv", bootstrap_directory) and run_command(
            python, "-m", "pip", "install", "--quiet", "--only-binary=:all:", "uv"
        ):
            return _install_with_uv(bin_directory / f"uv{EXECUTABLE_SUFFIX}")
    return None


def _install_with_uv(uv: Path) -> Path | None:
    # These options keep the user's PATH and the Windows registry unchanged.
    if not run_command(uv, "python", "install", "--no-bin", "--no-registry", PYTHON_VERSION):
        return None
    result = subprocess.run(
        [str(uv), "python", "find", "--system", "--managed-python", PYTHON_VERSION],
        stdout=subprocess.PIPE,
    )
    return probe_interpreter(os.fsdecode(result.stdout.strip()))
