"""Helpers that copy the checkout for a build, and run the built game."""

import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import soundfile
from PIL import Image

from game.screens.launch import DEFAULT_SEED
from tests.region_helpers import store_shared_region
from tests.window.harness import VirtualDisplay

CHECKOUT = Path(__file__).parents[2]
NON_ASCII_NAME = "Mes jeux d'été"
TIMEOUT_S = 900


def run_command(*command, **options):
    process = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, timeout=TIMEOUT_S, **options
    )
    assert process.returncode == 0, process.stdout + process.stderr
    return process.stdout


def copy_checkout(destination):
    """Copy without build outputs: a build writes into its source tree and reuses stale files."""
    ignore = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "dist")
    shutil.copytree(CHECKOUT, destination, ignore=ignore)
    shutil.copy(CHECKOUT / ".python-version", destination)
    return destination


def assert_game_runs(command, home, **environment):
    """Run a shipped card, then fly for one second in a window while recording the audio."""
    store_shared_region(home, DEFAULT_SEED)
    (home / "alsoft.conf").write_text(f"[wave]\nfile={home / 'mix.wav'}\n")
    environment = {
        "PATH": os.devnull,
        "GRAVELBAR_HOME": str(home),
        "ALSOFT_DRIVERS": "wave",
        "ALSOFT_CONF": str(home / "alsoft.conf"),
        **environment,
    }
    assert "lift-off" in run_command(*command, "run", "take-off", env=environment, cwd=home)
    with VirtualDisplay() as display:
        environment["DISPLAY"] = display.name
        options = ("--size", "320x200", "--quality", "low", "--screenshot", "last.png")
        run_command(
            *command, "fly", "--autopilot", "--seconds", 1, *options, env=environment, cwd=home
        )
    assert len(Image.open(home / "last.png").getcolors(64_000)) > 2000
    assert np.abs(soundfile.read(home / "mix.wav")[0]).max() > 0.01
    log = (home / "gravelbar.log").read_text()
    assert "Opened a window" in log and "error" not in log, log
