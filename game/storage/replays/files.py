"""Replay files, each self-contained so that another machine can play it."""

import itertools
import math
import re
import zlib
from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta

from game.aircraft.aircraft_file import MAX_MODEL_BYTES, Aircraft
from game.common.errors import InputError
from game.common.livery import FACTORY_LIVERY, Livery
from game.common.paths import get_user_data_directory
from game.gameplay.recording import MAX_MARKER_CHANGES, MAX_RECORDED_MARKERS, MarkerChange
from game.sim.events import Event
from game.sim.trajectory import MAX_EVENTS, Trajectory
from game.storage.atomic import convert_save_errors, write_atomically
from game.storage.container_format import decompress_section, join_sections, split_sections
from game.storage.file_format import FileFormat
from game.storage.region_cache import get_region_bytes
from game.storage.region_file import decode_region
from game.storage.replays.embedded_aircraft import EmbeddedAircraft, pack_aircraft, unpack_aircraft
from game.storage.replays.migrations import migrate_replay_v1, migrate_replay_v2
from game.storage.replays.states import pack_states, unpack_states
from game.world.environment import Environment, create_environment
from game.world.flat_terrain import FieldSurface, FlatTerrain
from game.world.mountain_wind import MountainWind
from game.world.region import Region
from game.world.season import DEFAULT_SEASON, Season
from game.world.terrain import Terrain
from game.world.weather.config import CLEAR_WEATHER, WeatherConfig
from game.world.wind import Wind

REPLAY_FORMAT = FileFormat("replay", 3, 100_000_000, (migrate_replay_v1, migrate_replay_v2))
REPLAY_SUFFIX = ".replay"

_SECTION_COUNT = 5
_LABEL_BYTES = 4_096
_MAX_METADATA_BYTES = 8_000_000
_MAX_TEXT_LENGTH = 120
_MAX_DISTANCE_M, _MAX_SPEED_MPS = 1e6, 1e3

LabelText = Annotated[str, Meta(max_length=_MAX_TEXT_LENGTH)]
WindSpeed = Annotated[float, Meta(ge=0, le=200)]
RegionReader = Callable[[memoryview, Path | str], Region]


class Replay(NamedTuple):
    title: str
    track: Trajectory
    terrain: Terrain
    aircraft: Aircraft
    environment: Environment
    markers: Sequence[MarkerChange] = ()
    outcome: str = ""
    # from `read_embedded_model` at flight start; None reads it on saving
    model: bytes | None = None
    livery: Livery = FACTORY_LIVERY


class ReplayLabel(
    msgspec.Struct, frozen=True, rename={"duration_s": "seconds", "saved_at": "saved"}
):
    """The summary shown in a replay list. It is the first section, so it can be read alone."""

    title: LabelText
    outcome: LabelText
    aircraft: LabelText
    duration_s: Annotated[float, Meta(ge=0, le=1e6)]
    saved_at: LabelText


class _ReplayMetadata(msgspec.Struct, frozen=True):
    aircraft: EmbeddedAircraft
    hour: Annotated[float, Meta(ge=0, le=24)]
    wind: tuple[Annotated[float, Meta(ge=0, le=360)], WindSpeed, WindSpeed]
    # of the flat terrain, used if there is no region
    field_slope_deg: Annotated[float, Meta(ge=-80, le=80)]
    events: Annotated[tuple[Event, ...], Meta(max_length=MAX_EVENTS)]
    markers: Annotated[tuple[MarkerChange, ...], Meta(max_length=MAX_MARKER_CHANGES)]
    field_surface: FieldSurface = "grass"
    livery: Livery = FACTORY_LIVERY
    wind_seed: int = 0
    season: Season = DEFAULT_SEASON
    weather: WeatherConfig = CLEAR_WEATHER
    clock_rate: Annotated[float, Meta(ge=0, le=3600)] = 0.0
    has_mountain_air: bool = False


def get_replays_directory() -> Path:
    return get_user_data_directory() / "replays"


def list_replays() -> list[Path]:
    """Return the replay paths, newest first: each generated file name starts with its date."""
    paths = get_replays_directory().glob("[!.]*")
    return sorted((path for path in paths if path.suffix.lower() == REPLAY_SUFFIX), reverse=True)


def save_replay(replay: Replay) -> Path:
    """Write `replay` to the replays directory under an unused name, and return its path."""
    slug = "-".join(re.findall(r"[a-z0-9]+", replay.title.lower()))[:60]
    stem = f"{datetime.now().astimezone():%Y-%m-%d-%H%M%S}-{slug}"
    names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    paths = (get_replays_directory() / f"{name}{REPLAY_SUFFIX}" for name in names)
    data = encode_replay(replay)
    with convert_save_errors(get_replays_directory()):
        path = next(path for path in paths if not path.exists())
        write_atomically(path, data)
    return path


def delete_replay(path: Path) -> None:
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def encode_replay(replay: Replay) -> bytes:
    track, terrain, environment = replay.track, replay.terrain, replay.environment
    wind = environment.wind
    embedded, model = pack_aircraft(replay.aircraft, replay.model)
    label = ReplayLabel(
        replay.title[:_MAX_TEXT_LENGTH],
        replay.outcome[:_MAX_TEXT_LENGTH],
        embedded.name,
        track.end_t - track.start_t,
        f"{datetime.now().astimezone():%Y-%m-%d %H:%M}",
    )
    metadata = _ReplayMetadata(
        embedded,
        environment.hour % 24,
        (wind.from_deg % 360, wind.speed_mps, wind.gust_mps),
        round(math.degrees(math.atan(terrain.tilt[1])), 9),
        track.events,
        tuple(replay.markers),
        terrain.surface if isinstance(terrain, FlatTerrain) else "grass",
        replay.livery,
        wind.seed,
        environment.season,
        environment.weather.config,
        environment.clock_rate,
        isinstance(wind, MountainWind),
    )
    sections = [
        msgspec.json.encode(label),
        zlib.compress(msgspec.json.encode(metadata, enc_hook=float)),  # for numpy floats
        pack_states(track.blocks),
        zlib.compress(model, 1),
        get_region_bytes(terrain) if terrain.id else b"",
    ]
    return REPLAY_FORMAT.add_header(join_sections(sections))


def read_label(path: Path) -> ReplayLabel:
    body = REPLAY_FORMAT.read_body_prefix(path, _LABEL_BYTES)
    with REPLAY_FORMAT.convert_decode_errors(path):
        return msgspec.json.decode(split_sections(body, 1)[0], type=ReplayLabel)


def read_replay(path: Path, read_region: RegionReader = decode_region) -> Replay:
    """Raises InputError, with the cause, unless the whole file is valid."""
    read_label(path)  # Reject a file of another type before reading all of it.
    return decode_replay(REPLAY_FORMAT.read_bytes(path), path, read_region)


def decode_replay(data: bytes, source: Path | str, read_region: RegionReader) -> Replay:
    body = REPLAY_FORMAT.extract_body(data, source)
    with REPLAY_FORMAT.convert_decode_errors(source):
        packed_label, packed_metadata, states, model, region = split_sections(body, _SECTION_COUNT)
        label = msgspec.json.decode(packed_label, type=ReplayLabel)
        metadata = msgspec.json.decode(
            decompress_section(packed_metadata, _MAX_METADATA_BYTES), type=_ReplayMetadata
        )
        _validate_metadata(metadata)
        track = Trajectory(unpack_states(states), metadata.events)
        aircraft = unpack_aircraft(metadata.aircraft, decompress_section(model, MAX_MODEL_BYTES))
    terrain = (
        read_region(region, source)
        if region
        else FlatTerrain(metadata.field_slope_deg, surface=metadata.field_surface)
    )
    wind = Wind(*metadata.wind, terrain if region else None, metadata.wind_seed)
    environment = create_environment(
        terrain, metadata.weather, metadata.season, metadata.hour, wind
    )
    if not metadata.has_mountain_air:
        environment = environment._replace(wind=wind)
    return Replay(
        label.title,
        track,
        terrain,
        aircraft,
        environment._replace(clock_rate=metadata.clock_rate),
        metadata.markers,
        label.outcome,
        livery=metadata.livery,
    )


def _validate_metadata(metadata: _ReplayMetadata) -> None:
    for times in ([event.t for event in metadata.events], [t for t, _ in metadata.markers]):
        if times != sorted(times):
            raise ValueError("the events or markers are not in time order")
    if any(len(visible) > MAX_RECORDED_MARKERS for _, visible in metadata.markers):
        raise ValueError(f"more than {MAX_RECORDED_MARKERS} markers are visible at once")
    markers = [marker for _, visible in metadata.markers for marker in visible]
    if any(not 0 < marker.radius_m <= 1000 for marker in markers):
        raise ValueError("a marker's radius_m is out of range (0 to 1000)")
    for record in (*metadata.events, *markers):
        for field in msgspec.structs.fields(record):
            key, value = field.encode_name, getattr(record, field.name)
            limit = _MAX_SPEED_MPS if key.endswith("_mps") else _MAX_DISTANCE_M
            components = value if isinstance(value, tuple) else (value,)
            if any(isinstance(item, float) and abs(item) > limit for item in components):
                raise ValueError(f"the {key} of an event or marker is out of range (±{limit:,.0f})")
