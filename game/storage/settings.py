"""The player's settings and their storage in settings.toml."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal, get_type_hints

import msgspec
from msgspec import Meta

from game.autopilot.assists import Assists
from game.common.enums import FlightModelName, Quality
from game.common.errors import InputError
from game.common.paths import get_user_data_directory
from game.common.toml_schema import convert_table, normalize_name, read_table
from game.storage.toml_editor import KeyPath
from game.storage.user_config_file import get_file_signature, update_toml_file

MAX_ERRORS = 20
_FILE_TEMPLATE = """\
# Gravelbar's settings. Only what differs from the defaults need be here.
version = 1
"""

Fraction = Annotated[float, Meta(ge=0, le=1)]


class Settings(msgspec.Struct, frozen=True):
    version: Literal[1] = 1
    model: FlightModelName = "arcade"
    assists: Assists = msgspec.field(default_factory=Assists)
    propeller_torque: bool = False  # Realistic only, like the assists
    invert_pitch: bool = False
    sensitivity: Annotated[float, Meta(ge=0.5, le=1.5)] = 1.0
    mouse_flight: bool = False
    rumble: Fraction = 1.0
    head_tracking: bool = False
    head_tracking_port: Annotated[int, Meta(ge=1024, le=65535)] = 4242  # opentrack's default
    quality: Quality | None = None  # None until the first launch selects it
    render_scale: Annotated[float, Meta(ge=0.5, le=1)] = 1.0
    auto_render_scale: bool = True  # lowers the scale while the frame rate is too low
    fullscreen: bool = False  # borderless
    vsync: bool = True
    # horizontal, at a 16:9 aspect ratio
    field_of_view_deg: Annotated[float, Meta(ge=55, le=100)] = 75.0
    interface_size: Annotated[float, Meta(ge=0.75, le=1.5)] = 1.0
    camera_shake: Fraction = 1.0
    master_volume: Fraction = 1.0
    engine_volume: Fraction = 1.0
    effects_volume: Fraction = 1.0
    units: Literal["knots", "metric"] = "knots"


def get_setting_range(name: str) -> tuple[float, float]:
    """Return the minimum and maximum of the numeric setting `name`."""
    (meta,) = get_type_hints(Settings, include_extras=True)[name].__metadata__
    return meta.ge, meta.le


class SettingsStore:
    """`current` is a new object after each change. Launch options override the file, unsaved."""

    current: Settings
    errors: list[str]
    _is_file_invalid: bool

    def __init__(self, **launch_options: object) -> None:
        self.path = get_user_data_directory() / "settings.toml"
        self._overrides = {
            name: value for name, value in launch_options.items() if value is not None
        }
        self._load_file()

    def update_settings(self, **fields: object) -> None:
        """Apply `fields` immediately, and save them unless the file has errors."""
        self.reload_if_edited()
        previous = self.current
        self._overrides |= fields
        self.current = msgspec.structs.replace(previous, **fields)
        if self._is_file_invalid:
            return
        try:
            self._save_fields(fields)
        except InputError as error:
            self.errors = [str(error)]
        else:
            self._overrides = {k: v for k, v in self._overrides.items() if k not in fields}
            self._file_signature, self.errors = get_file_signature(self.path), []

    def reload_if_edited(self) -> bool:
        is_edited = get_file_signature(self.path) != self._file_signature
        if is_edited:
            self._load_file()
        return is_edited

    def _load_file(self) -> None:
        self._file_signature = get_file_signature(self.path)
        stored, self.errors = read_settings(self.path) if self._file_signature else (Settings(), [])
        self._is_file_invalid = bool(self.errors)
        self.current = msgspec.structs.replace(stored, **self._overrides)

    def _save_fields(self, fields: dict[str, object]) -> None:
        changes: dict[KeyPath, object] = {}
        for name, value in msgspec.to_builtins(fields).items():
            if isinstance(value, dict):
                changes |= {(name, key): item for key, item in value.items()}
            else:
                changes[name,] = value
        update_toml_file(self.path, changes, _FILE_TEMPLATE)


def read_settings(path: Path) -> tuple[Settings, list[str]]:
    """Return the settings, with the default and an error message for each invalid entry."""
    try:
        table = read_table(path)
    except InputError as error:
        return Settings(), [str(error)]
    settings, errors = Settings(), []
    valid_table: dict[str, Any] = {}
    for key, value in _iter_single_settings(table):
        merged = valid_table.get(key, {}) | value if isinstance(value, dict) else value
        try:
            settings = convert_table(valid_table | {key: merged}, Settings, path)
            valid_table[key] = merged
        except InputError as error:
            errors.append(str(error))
            if len(errors) == MAX_ERRORS:
                break
    return settings, errors


def _iter_single_settings(table: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if normalize_name(key) == "assists" and isinstance(value, dict):
            yield from ((key, {name: item}) for name, item in value.items())
        else:
            yield key, value
