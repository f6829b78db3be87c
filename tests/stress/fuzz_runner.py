"""Pass mutated files to the game's loaders, under memory and CPU time limits.

`python -m tests.stress.fuzz_runner SEED COUNT KIND...` prints counts and faults as JSON.
"""

import contextlib
import json
import math
import os
import resource
import signal
import sys
import tempfile
import traceback
from collections import Counter
from pathlib import Path

import msgspec

from game.common.errors import InputError
from game.common.paths import get_asset_directory, get_user_data_directory
from game.gameplay.card_session import CardSession
from game.gameplay.career.career_context import CareerContext
from game.gameplay.career.state import LogEntry, create_career
from game.render.aircraft.model import apply_shaders, load_model
from game.render.quality import LOW
from game.sim.card import FlightCard, load_card
from game.storage.bindings.layers import get_shipped_keys_path, load_bindings
from game.storage.career_saves import CAREER_FORMAT, SAVE_FILENAME
from game.storage.careers import inspect_save
from game.storage.records import RECORD_FORMAT, Record
from game.storage.region_file import encode_region, read_region
from game.storage.replays.files import read_replay
from game.storage.replays.ghosts import read_ghost
from game.storage.settings import Settings, SettingsStore
from tests.region_helpers import get_shared_region, open_shared_region
from tests.stress import file_mutations

MAX_MEMORY_BYTES = 1_500_000_000
CPU_TIMEOUT_S = 5.0  # per file; detects a hang, and is not a benchmark
MAX_MESSAGE_LENGTH = 1000
OVERSIZE_BYTES = 3_000_000_000
SAMPLES = Path(__file__).parents[1] / "samples"
FLIGHT_CARD = b"""
seconds = 1
aircraft = "pipit"
model = "realistic"
mass_kg = 600
assists = true
samples_per_s = 10
world = {slope_deg = 2}
wind = {from_deg = 270, speed_mps = 5, gust_mps = 1}
start = {east_m = 0, height_m = 3, heading_deg = 0, pitch_deg = 0, speed_mps = 40, sink_mps = 0}
at = [
  {t = 0, throttle = 1, flaps = 0.5, hold_alt_m = 300, hold_heading_deg = 90},
  {t = 0.1, hold_speed_mps = 30, hold_roll_deg = 5},
  {t = 0.2, autopilot = "land"},
]
"""
BOX_CARD = b"""
seconds = 1
start = {height_m = 1, speed_mps = 40}
body = {mass_kg = 90, size_m = [0.4, 1.6, 0.4], drag_scale = 1, thrust_n = 0}
"""


class HangError(BaseException):
    pass


def fly_card(card, path):
    flight = CardSession(card, path, open_shared_region)
    for _ in range(40):
        flight.step_tick()
    snapshot = flight.simulation.snapshot
    assert math.isfinite(sum(v for v in msgspec.structs.astuple(snapshot) if isinstance(v, float)))


def raise_first_problem(problems):
    if problems:
        raise InputError(problems[0])


def load_settings(path):
    """Also check that changing a setting does not overwrite an invalid file."""
    store = SettingsStore()
    if problems := store.errors:
        store.update_settings(units="metric")
        assert store.current.units == "metric"
    raise_first_problem(problems)


def load_career(path):
    save_info = inspect_save(path.parent)
    raise_first_problem([] if save_info.career else [save_info.error_message])


def load_replay(path):
    replay = read_replay(path)
    assert math.isfinite(replay.track.sample_at(replay.track.end_t / 2).alt_m)
    assert math.isfinite(sum(replay.environment.wind.sample_velocity(0, 0, 100, 1)))


def make_valid_settings():
    settings = msgspec.to_builtins(Settings(quality="low"))
    assists = settings.pop("assists")
    lines = [f"{key} = {json.dumps(value)}" for key, value in (settings | assists).items()]
    return "\n".join([*lines[: len(settings)], "[assists]", *lines[len(settings) :]]).encode()


def make_valid_career():
    entry = LogEntry(1, "Mail", "Pipit", "Here", "There", 100.0, 50, "A")
    career = msgspec.structs.replace(create_career("Ada", get_shared_region(), 5), log=(entry,))
    assert CareerContext(get_shared_region(), career, "arcade")
    CAREER_FORMAT.write_json(get_user_data_directory() / SAVE_FILENAME, career)
    return (get_user_data_directory() / SAVE_FILENAME).read_bytes()


# Each value is (file name, valid data factory, format-specific mutator, loader).
FUZZ_TARGETS = {
    "keys": (
        "keys.toml",
        get_shipped_keys_path().read_bytes,
        file_mutations.mutate_text,
        lambda path: raise_first_problem(load_bindings([get_shipped_keys_path(), path], {})[1]),
    ),
    "settings": ("settings.toml", make_valid_settings, file_mutations.mutate_text, load_settings),
    "aircraft": (
        "mine.toml",
        (get_asset_directory("config") / "aircraft" / "pipit.toml").read_bytes,
        file_mutations.mutate_text,
        lambda path: fly_card(FlightCard(1, str(path), "realistic"), path),
    ),
    "model": (
        "mine.glb",
        (get_asset_directory("models") / "pipit.glb").read_bytes,
        file_mutations.mutate_model,
        lambda path: apply_shaders(load_model(path)[0], LOW),
    ),
    "card": (
        "card.toml",
        lambda: FLIGHT_CARD,
        file_mutations.mutate_text,
        lambda p: fly_card(load_card(p), p),
    ),
    "box": (
        "box.toml",
        lambda: BOX_CARD,
        file_mutations.mutate_text,
        lambda p: fly_card(load_card(p), p),
    ),
    "record": (
        "best.record",
        (SAMPLES / "version-1.record").read_bytes,
        file_mutations.mutate_text,
        lambda path: RECORD_FORMAT.read_json(path, Record),
    ),
    "career": (SAVE_FILENAME, make_valid_career, file_mutations.mutate_text, load_career),
    "region": (
        "a.region",
        lambda: encode_region(get_shared_region()),
        file_mutations.mutate_region,
        read_region,
    ),
    "replay": (
        "a.replay",
        (SAMPLES / "v1.replay").read_bytes,
        file_mutations.mutate_replay,
        load_replay,
    ),
    "ghost": (
        "a.ghost",
        (SAMPLES / "v1.ghost").read_bytes,
        file_mutations.mutate_nothing,
        read_ghost,
    ),
}


def classify_load(load, path):
    """Return "accepted", "rejected" or a description of the fault."""
    before = path.lstat()
    signal.setitimer(signal.ITIMER_PROF, CPU_TIMEOUT_S)
    try:
        load(path)
    except InputError as error:
        message, after = str(error), path.lstat()
        if path.name not in message or len(message) > MAX_MESSAGE_LENGTH:
            return (
                f"the message omits the file name or is too long ({len(message)}): {message[:300]}"
            )
        is_unchanged = (before.st_mtime_ns, before.st_ino) == (after.st_mtime_ns, after.st_ino)
        return "rejected" if is_unchanged else "the file was changed"
    except Exception, HangError:
        return traceback.format_exc(limit=-2)[-500:]
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return "accepted"


def install_mutations(path, mutations):
    """Write each mutation to `path` in turn, and yield its name."""
    for name, data in mutations:
        path.write_bytes(data)
        yield name
    os.truncate(path, OVERSIZE_BYTES)  # a sparse file
    yield "oversized"
    path.unlink()
    path.mkdir()
    yield "directory"
    path.rmdir()
    path.symlink_to(path)
    yield "symlink loop"
    path.unlink()


def run_fuzz_target(kind, seed, count):
    name, make_valid, mutate, load = FUZZ_TARGETS[kind]
    path, valid_data, counts, faults = get_user_data_directory() / name, make_valid(), Counter(), []
    path.write_bytes(valid_data)
    assert (baseline := classify_load(load, path)) == "accepted", baseline
    mutations = file_mutations.iter_mutations(valid_data, mutate, seed, count)
    for mutation_name in install_mutations(path, mutations):
        result = classify_load(load, path)
        if result in ("accepted", "rejected"):
            counts[result] += 1
        else:
            faults.append(f"{mutation_name}: {result}")
    return {**counts, "faults": faults}


def _on_timeout(*_):
    raise HangError


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    signal.signal(signal.SIGPROF, _on_timeout)
    seed, count, *kinds = sys.argv[1:]
    # The glTF loader prints warnings to stdout.
    with contextlib.redirect_stdout(sys.stderr), tempfile.TemporaryDirectory() as home:
        os.environ["GRAVELBAR_HOME"] = home  # protects the player's files in a manual run
        results = {kind: run_fuzz_target(kind, int(seed), int(count)) for kind in kinds}
    print(json.dumps(results))
