"""Opening every file in the player's directory in full, without changing any."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from game.aircraft.aircraft_file import load_aircraft
from game.common.errors import InputError
from game.common.paths import get_user_data_directory
from game.render.aircraft.model import load_model
from game.storage.bindings.layers import get_shipped_keys_path, get_user_keys_path, load_bindings
from game.storage.career_saves import PREVIOUS_FILENAME, REGION_FILENAME, SAVE_FILENAME, read_save
from game.storage.careers import list_career_directories
from game.storage.device_profiles import read_profile
from game.storage.liveries import LIVERIES_FILENAME, read_liveries
from game.storage.records import MARK_FORMAT, RecordFile, list_all_records
from game.storage.region_file import read_region
from game.storage.replays.files import list_replays, read_replay
from game.storage.replays.ghosts import read_ghost
from game.storage.settings import read_settings

type Details = dict[str, str | float | None]
type Reader = Callable[[Path], Details]


class FileReport(NamedTuple):
    category: str  # one of CATEGORIES
    path: Path
    details: Details  # its keys are the JSON keys of `gravelbar files`
    error: str | None = None


CATEGORIES = (
    *("keys", "settings", "aircraft", "regions", "records", "ghosts", "marks", "replays"),
    *("careers", "career_backups", "career_regions", "devices", "paint"),
)


def check_files() -> Iterator[FileReport]:
    """Lazy, so that a screen can check one file per frame."""
    root = get_user_data_directory()
    yield from _check_directories(root)
    for category, path, read in _list_files(root):
        try:
            yield FileReport(category, path, read(path))
        except InputError as error:
            yield FileReport(category, path, {}, str(error).removeprefix(f"{path}: "))


def _check_directories(root: Path) -> list[FileReport]:
    """`glob` skips a directory that it cannot list, which would hide the files in it."""
    errors: list[OSError] = []
    for _ in root.walk(on_error=errors.append):
        pass
    return [
        FileReport("directories", Path(error.filename), {}, error.strerror)
        for error in errors
        if not isinstance(error, FileNotFoundError)
    ]


def _list_files(root: Path) -> Iterator[tuple[str, Path, Reader]]:
    for category, pattern, read in (
        ("keys", get_user_keys_path().name, _read_keys),
        ("settings", "settings.toml", _read_settings),
        ("paint", LIVERIES_FILENAME, _read_paint),
        ("devices", "devices/*.toml", _read_device_profile),
        ("aircraft", "aircraft/[!.]*.toml", _read_aircraft),
        ("regions", "regions/[!.]*.region", _read_region),
        ("ghosts", "records/*/*/[!.]*.ghost", _read_ghost),
        ("marks", "records/**/[!.]*.mark", _read_mark),
    ):
        for path in sorted(root.glob(pattern, case_sensitive=False)):
            yield category, path, read
    records = list_all_records()
    for file in records.files:
        yield "records", file.path, partial(_describe_record, file)
    for path, message in records.errors.items():
        yield "records", path, partial(_raise_error, message)
    for path in list_replays():
        yield "replays", path, _read_replay
    for directory in list_career_directories():
        yield "careers", directory / SAVE_FILENAME, _read_career
        for path in sorted(
            [*directory.glob(PREVIOUS_FILENAME), *directory.glob("[!.]*.v[0-9]*.json")]
        ):
            yield "career_backups", path, _read_career
        yield "career_regions", directory / REGION_FILENAME, _read_region


def _raise_error(message: str, _path: Path) -> Details:
    raise InputError(message)


def _read_keys(path: Path) -> Details:
    _, problems = load_bindings([get_shipped_keys_path(), path], layout={})
    return _raise_error("\n".join(problems), path) if problems else {}


def _read_settings(path: Path) -> Details:
    _, problems = read_settings(path)
    return _raise_error("\n".join(problems), path) if problems else {}


def _read_paint(path: Path) -> Details:
    _, problems = read_liveries(path)
    return _raise_error("\n".join(problems), path) if problems else {}


def _read_device_profile(path: Path) -> Details:
    profile = next(iter(read_profile(path).values()))
    return {"name": profile.name, "axis_count": len(profile.axes)}


def _read_aircraft(path: Path) -> Details:
    aircraft = load_aircraft(str(path))
    load_model(aircraft.model_path)
    return {"name": aircraft.name, "model": str(aircraft.model_path)}


def _read_region(path: Path) -> Details:
    region = read_region(path)
    return {"name": region.name, "seed": region.seed}


def _read_ghost(path: Path) -> Details:
    track = read_ghost(path)
    return {"seconds": track.end_t - track.start_t}


def _read_mark(path: Path) -> Details:
    MARK_FORMAT.read_json(path, dict[str, object])
    return {}


def _describe_record(file: RecordFile, _path: Path) -> Details:
    return {
        "challenge": file.challenge,
        "aircraft": file.aircraft_key,
        "value": file.record.value,
        "medal": file.record.medal,
        "ghost_count": len(file.list_ghost_paths()),
    }


def _read_replay(path: Path) -> Details:
    replay = read_replay(path)
    load_model(replay.aircraft.model_path)
    return {"title": replay.title, "seconds": replay.track.end_t - replay.track.start_t}


def _read_career(path: Path) -> Details:
    career, _ = read_save(path)
    return {"pilot": career.pilot, "money": career.money, "flight_count": career.flight_count}
