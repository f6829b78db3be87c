"""A hash of the aircraft parameters that a flight model reads. Stored records are keyed by it.

The hashed text uses TOML key names and omits every value that equals its default, so neither a
renamed Python attribute nor a new optional key changes an existing fingerprint.
"""

import hashlib
import json
from functools import lru_cache
from typing import get_args

import msgspec

from game.aircraft.aircraft_file import Aircraft, AircraftFile
from game.common.enums import FlightModelName, GearKind

_COSMETIC_KEYS = frozenset(
    {"name", "description", "model", "engine.cylinders", "realistic.surface.name"}
)
_LOADING_KEYS = frozenset({"balance"})  # Records are flown with only the pilot aboard.
# The table that each kind of gear reads. It is hashed only while that gear is fitted.
_GEAR_KEYS: dict[GearKind, str] = {
    "floats": "floats",
    "amphibious": "floats",
    "skis": "skis",
    "wheel_skis": "skis",
}
_DIGIT_COUNT = 16


@lru_cache(maxsize=128)
def compute_fingerprint(aircraft: AircraftFile, model: FlightModelName) -> str:
    """The tables of the flight models other than `model` are excluded."""
    excluded_keys = _COSMETIC_KEYS | _LOADING_KEYS | (set(get_args(FlightModelName)) - {model})
    kind = aircraft.gear_kind if isinstance(aircraft, Aircraft) else "wheels"
    excluded_keys |= {key for key in _GEAR_KEYS.values() if key != _GEAR_KEYS.get(kind)}
    table = _encode_table(aircraft, AircraftFile, "", excluded_keys)
    if kind != "wheels":
        table["gear_kind"] = kind
    text = json.dumps(table, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()[:_DIGIT_COUNT]


def _encode_table(
    table: msgspec.Struct, schema: type[msgspec.Struct], prefix: str, excluded_keys: frozenset[str]
) -> dict[str, object]:
    encoded = {}
    for field in msgspec.structs.fields(schema):
        key_path, value = prefix + field.encode_name, getattr(table, field.name)
        has_factory = field.default_factory is not msgspec.NODEFAULT
        default = field.default_factory() if has_factory else field.default
        if key_path not in excluded_keys and value != default:
            encoded[field.encode_name] = _encode_value(value, key_path, excluded_keys)
    return encoded


def _encode_value(value: object, key_path: str, excluded_keys: frozenset[str]) -> object:
    match value:
        case msgspec.Struct():
            return _encode_table(value, type(value), f"{key_path}.", excluded_keys)
        case tuple() | list():
            return [_encode_value(item, key_path, excluded_keys) for item in value]
        case int() | float():
            return value + 0.0  # 5 and 5.0 encode alike, and so do -0.0 and 0.0.
    return value
