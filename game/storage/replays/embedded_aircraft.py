"""The aircraft data embedded in a replay: enough for rendering and audio, but not simulation."""

import base64
import mimetypes
import tempfile
import zlib
from functools import cache
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import unquote

import msgspec
from msgspec import Meta

from game.aircraft.aircraft_file import MAX_MODEL_BYTES, Aircraft, load_aircraft
from game.aircraft.component_config import EngineConfig, GearConfig, Length, MassConfig
from game.aircraft.float_config import FloatsConfig
from game.aircraft.ski_config import SkisConfig
from game.common.enums import DEFAULT_AIRCRAFT, GearKind
from game.common.errors import InputError
from game.common.gltf_container import join_gltf, split_gltf
from game.common.paths import get_asset_directory
from game.storage.container_format import check_length

_EMBEDDED_BUFFER_PREFIXES = (
    "data:application/octet-stream;base64",
    "data:application/gltf-buffer;base64",
)


class EmbeddedAircraft(msgspec.Struct, frozen=True):
    name: Annotated[str, Meta(max_length=40)]
    span_m: Length
    length_m: Length
    mass: MassConfig
    engine: EngineConfig
    gear: GearConfig
    shipped_model: str | None  # None if the replay holds the model
    gear_kind: GearKind = "wheels"
    floats: FloatsConfig | None = None  # only if fitted
    skis: SkisConfig = SkisConfig()


class ModelReadError(InputError):
    """A model file, or a file that it refers to, is missing, truncated or too large."""


def read_embedded_model(aircraft: Aircraft) -> bytes:
    """The self-contained model that a replay stores. Empty for a shipped model."""
    path = aircraft.model_path
    if path.parent.resolve() == get_asset_directory("models").resolve():
        return b""
    try:
        model = _embed_external_files(path)
        _check_size(len(model))
    except (OSError, ValueError, RecursionError) as error:
        raise ModelReadError(f"{path}: the aircraft's model cannot be read: {error}") from None
    return model


def pack_aircraft(aircraft: Aircraft, model: bytes | None) -> tuple[EmbeddedAircraft, bytes]:
    """If `model` is None, it is read from `aircraft.model_path` now."""
    model = read_embedded_model(aircraft) if model is None else model
    embedded = EmbeddedAircraft(
        aircraft.name,
        aircraft.span_m,
        aircraft.length_m,
        aircraft.mass,
        aircraft.engine,
        aircraft.gear,
        None if model else aircraft.model_path.name,
        aircraft.gear_kind,
        aircraft.fitted_floats,
        aircraft.skis,
    )
    return embedded, model


def unpack_aircraft(embedded: EmbeddedAircraft, model: bytes) -> Aircraft:
    fields = msgspec.structs.asdict(embedded)
    if (name := fields.pop("shipped_model")) is not None:
        shipped_paths = get_asset_directory("models").iterdir()
        model_path = next((path for path in shipped_paths if path.name == name), None)
        if not model_path:
            raise ValueError(f"shipped_model {name[:60]!r} is not part of this game")
    else:
        if _find_external_references(split_gltf(model)[0]):
            raise ValueError("the embedded aircraft model refers to other files")
        model_path = Path(_get_temp_directory().name) / f"{zlib.crc32(model):08x}.glb"
        model_path.write_bytes(model)
    base_aircraft = load_aircraft(
        f"{DEFAULT_AIRCRAFT}.toml", get_asset_directory("config") / "aircraft"
    )
    return msgspec.structs.replace(base_aircraft, **fields, model_path=model_path)


@cache
def _get_temp_directory() -> tempfile.TemporaryDirectory[str]:
    """Return a directory that lasts until exit, because the glTF loader reads only files."""
    return tempfile.TemporaryDirectory(prefix="gravelbar-")


def _embed_external_files(path: Path) -> bytes:
    """Return the model at `path`, with its external buffers and images embedded as data URIs."""
    data = _read_limited(path)
    if data.startswith(b"glTF"):
        check_length(path.name, len(data), int.from_bytes(data[8:12], "little"))
    document, binary = split_gltf(data)
    for item in _find_external_references(document):
        file = path.parent / unquote(str(item["uri"]))
        mime_type = mimetypes.guess_type(file)[0] or "application/octet-stream"
        data = _read_limited(file)
        check_length(file.name, len(data), msgspec.convert(item.get("byteLength", 1), int))
        item["uri"] = f"data:{mime_type};base64,{base64.b64encode(data).decode()}"
    return join_gltf(document, binary)


def _read_limited(path: Path) -> bytes:
    _check_size(path.stat().st_size)
    return path.read_bytes()


def _check_size(size_bytes: int) -> None:
    if size_bytes > MAX_MODEL_BYTES:
        raise ValueError(
            f"{size_bytes:,} bytes is larger than the limit of {MAX_MODEL_BYTES / 1e6:g} MB"
        )


def _find_external_references(document: dict[str, Any]) -> list[dict[str, Any]]:
    references = []
    for key, embedded_prefix in (("buffers", _EMBEDDED_BUFFER_PREFIXES), ("images", "data:")):
        items = document.get(key, [])
        msgspec.convert(items, list[dict[str, Any]])
        references += [
            item
            for item in items
            if "uri" in item and not str(item["uri"]).startswith(embedded_prefix)
        ]
    return references
