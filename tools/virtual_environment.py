"""Create and repair the virtual environment that the launchers use.

The launchers import this on whichever Python starts them, so it uses the standard library only.

A stamp file in the environment records each installation. It is empty from the start of the
installation until it succeeds, so an empty stamp identifies a failed or interrupted one.
"""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tools.interpreter import (
    BIN_DIRECTORY_NAME,
    EXECUTABLE_SUFFIX,
    PYTHON_VERSION,
    get_interpreter,
    probe_interpreter,
    run_command,
)
from tools.interpreter import CHECKOUT as CHECKOUT

VENV = CHECKOUT / ".venv"
VENV_BIN_DIRECTORY = VENV / BIN_DIRECTORY_NAME
VENV_PYTHON = VENV_BIN_DIRECTORY / f"python{EXECUTABLE_SUFFIX}"

_VENV_CONFIG = VENV / "pyvenv.cfg"
_STAMPS = {"": VENV / "installed-game", "dev": VENV / "installed-dev"}  # by extra
_BUILD_DIRECTORY = CHECKOUT / "build"


def ensure_installed(extra: str = "") -> None:
    """Install the checkout with `extra` in `.venv`. Starts no process if that is already done."""
    if _is_up_to_date(extra):
        return
    try:
        with _lock_installation():
            if not _is_up_to_date(extra):  # Another launcher may have held the lock.
                _install_project(extra)
    except KeyboardInterrupt:
        sys.exit("The installation was interrupted; run this again to restart it.")
    except OSError as error:
        sys.exit(f"Cannot install into {VENV}: {error}")


def _is_up_to_date(extra: str) -> bool:
    try:
        return _STAMPS[extra].read_bytes() == _compute_stamp()
    except OSError:
        return False


def _compute_stamp() -> bytes:
    """Return what an installation depends on. Raise `OSError` if its interpreter is missing."""
    interpreter = VENV_PYTHON.resolve(strict=True)
    if sys.platform == "win32":  # There, VENV_PYTHON is a redirector and not a symbolic link.
        for line in _VENV_CONFIG.read_text(encoding="utf-8", errors="replace").splitlines():
            key, _, value = line.partition("=")
            if key.strip() == "home":
                interpreter = Path(value.strip(), "python.exe").resolve(strict=True)
    header = os.fsencode(f"{CHECKOUT}\n{PYTHON_VERSION}\n{interpreter}\n")
    return header + (CHECKOUT / "pyproject.toml").read_bytes()


@contextmanager
def _lock_installation() -> Iterator[None]:
    """Without the lock, a second launcher would delete an installation that is in progress."""
    _BUILD_DIRECTORY.mkdir(exist_ok=True)
    with (_BUILD_DIRECTORY / "install.lock").open("w") as lock_file:
        if sys.platform == "win32":
            import msvcrt

            try:
                msvcrt.locking(lock_file.fileno(), msvcrt.LK_NBLCK, 1)
            except PermissionError:
                sys.exit("Another launcher is installing into .venv; run this again afterwards.")
        else:
            import fcntl

            fcntl.flock(lock_file, fcntl.LOCK_EX)
        yield


def _install_project(extra: str) -> None:
    stamp = _STAMPS[extra]
    if _is_reusable():
        print("Updating the packages in .venv.", file=sys.stderr)
        stamp.write_bytes(b"")
    else:
        _create_venv(stamp)
    project = f".[{extra}]" if extra else "."
    if not run_command(VENV_PYTHON, "-m", "pip", "install", "--quiet", "--editable", project):
        sys.exit("pip could not install Gravelbar; its error is above.")
    for path in (_STAMPS[""], stamp):  # Every extra includes the game.
        path.write_bytes(_compute_stamp())


def _is_reusable() -> bool:
    """Return whether `.venv` is intact, has the required Python and was created at this path."""
    header = os.fsencode(CHECKOUT)
    for stamp in _STAMPS.values():
        if stamp.exists() and stamp.read_bytes().splitlines()[:1] != [header]:
            return False
    if not _VENV_CONFIG.is_file() or not probe_interpreter(VENV_PYTHON):
        return False
    # A manually created environment has no stamp. Its scripts fail if it has been moved.
    try:
        command = [str(VENV_BIN_DIRECTORY / f"pip{EXECUTABLE_SUFFIX}"), "--version"]
        return subprocess.run(command, capture_output=True).returncode == 0
    except OSError:
        return False


def _create_venv(stamp: Path) -> None:
    is_venv = any(path.is_file() for path in (_VENV_CONFIG, *_STAMPS.values()))
    if VENV.exists() and not is_venv and (VENV.is_file() or any(VENV.iterdir())):
        sys.exit(f"{VENV} is not a virtual environment. Move it, then run this again.")
    interpreter = get_interpreter()  # First, so that nothing is deleted if there is none.
    print(f"Installing into .venv with {interpreter}; this happens once.", file=sys.stderr)
    if VENV.is_symlink():  # Its target may belong to another project.
        VENV.unlink()
    VENV.mkdir(exist_ok=True)
    _clear_venv(stamp)
    if not run_command(interpreter, "-m", "venv", VENV):
        sys.exit(f"{interpreter} could not create {VENV}; its error is above.")


def _clear_venv(stamp: Path) -> None:
    """Delete the contents of `.venv`, leaving an empty `stamp` to identify it if interrupted."""
    stamp.write_bytes(b"")
    for other_stamp in set(_STAMPS.values()) - {stamp}:
        with suppress(FileNotFoundError):
            other_stamp.unlink()
    if sys.platform == "win32" and VENV in Path(sys.executable).resolve().parents:
        # Windows can rename a running executable, but cannot delete it.
        Path(sys.executable).replace(_BUILD_DIRECTORY / "previous-python.exe")
    for path in set(VENV.iterdir()) - {stamp}:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()
