"""Device profiles: which raw axis of a stick, throttle or pedals is which flight control."""

import re
from functools import cache
from itertools import count
from pathlib import Path
from typing import Annotated

import msgspec
import tomlkit

from game.common.errors import InputError
from game.common.paths import get_asset_directory, get_user_data_directory
from game.common.toml_schema import convert_table, read_table
from game.storage.atomic import convert_save_errors, write_atomically

FORMAT_VERSION = 1
CENTRED_AXES = ("roll", "pitch", "yaw", "rudder")
LEVER_AXES = ("throttle", "brake_left", "brake_right", "flaps", "trim")
MIN_RANGE = 0.1  # between `start` and `end`
_MAX_STEM_LENGTH = 60

_RawValue = Annotated[float, msgspec.Meta(ge=-1, le=1)]


class AxisCalibration(msgspec.Struct, frozen=True, omit_defaults=True):
    index: Annotated[int, msgspec.Meta(ge=0, le=31)]  # into `Device.raw_axes`
    start: _RawValue = -1.0  # at left, forward, idle, released, flaps up or nose down
    end: _RawValue = 1.0
    rest: _RawValue | None = None  # of a centred axis; None is the midpoint
    optional: bool = False  # an accessory's axis, which is ignored until it moves

    def __post_init__(self) -> None:
        if abs(self.end - self.start) < MIN_RANGE:
            raise ValueError(f"start and end must differ by at least {MIN_RANGE}")

    def compute_travel_fraction(self, raw_value: float) -> float:
        return min(max((raw_value - self.start) / (self.end - self.start), 0.0), 1.0)

    def compute_centred_value(self, raw_value: float) -> float:
        """Return -1 at `start`, 0 at `rest` and 1 at `end`."""
        centre = 0.5 if self.rest is None else self.compute_travel_fraction(self.rest)
        offset = self.compute_travel_fraction(raw_value) - centre
        return offset and offset / (1 - centre if offset > 0 else centre)


class DeviceProfile(msgspec.Struct, frozen=True):
    axes: dict[str, AxisCalibration]  # by a name in CENTRED_AXES or LEVER_AXES
    name: str = ""


class _ProfileFile(msgspec.Struct):
    version: Annotated[int, msgspec.Meta(ge=1)] = FORMAT_VERSION
    name: str = ""
    usb_ids: tuple[str, ...] = ()
    identity: str = ""
    roll: AxisCalibration | None = None
    pitch: AxisCalibration | None = None
    yaw: AxisCalibration | None = None
    rudder: AxisCalibration | None = None
    throttle: AxisCalibration | None = None
    brake_left: AxisCalibration | None = None
    brake_right: AxisCalibration | None = None
    flaps: AxisCalibration | None = None
    trim: AxisCalibration | None = None


def read_profile(path: Path) -> dict[str, DeviceProfile]:
    """Return the profile in `path`, keyed by each USB id and identity that it applies to."""
    table = read_table(path)
    if isinstance(version := table.get("version"), int) and version > FORMAT_VERSION:
        raise InputError(f"{path}: version: a newer Gravelbar wrote this profile")
    contents = convert_table(table, _ProfileFile, path)
    keys = [usb_id.strip().lower() for usb_id in contents.usb_ids]
    for usb_id in keys:
        if not re.fullmatch(r"[0-9a-f]{4}:[0-9a-f]{4}", usb_id):
            raise InputError(f'{path}: usb_ids: {usb_id[:60]!r} is not of the form "044f:b10a"')
    if identity := contents.identity.strip().lower():
        keys.append(identity)
    if not keys:
        raise InputError(f"{path}: give usb_ids or identity")
    axes = {name: axis for name in CENTRED_AXES + LEVER_AXES if (axis := getattr(contents, name))}
    return dict.fromkeys(keys, DeviceProfile(axes, contents.name))


@cache
def read_shipped_profiles() -> dict[str, DeviceProfile]:
    paths = sorted((get_asset_directory("config") / "devices").glob("*.toml"))
    return {key: profile for path in paths for key, profile in read_profile(path).items()}


class ProfileStore:
    """The player's profiles, which override the shipped ones. Empty until `reload_profiles`."""

    def __init__(self) -> None:
        self.errors: tuple[str, ...] = ()
        self._directory = get_user_data_directory() / "devices"
        self._profiles: dict[str, DeviceProfile] = {}
        self._paths: dict[str, Path] = {}

    def reload_profiles(self) -> None:
        self._profiles, self._paths, self.errors = {}, {}, ()
        for path in sorted(self._directory.glob("*.toml", case_sensitive=False)):
            try:
                profiles = read_profile(path) if path.is_file() else {}
            except InputError as error:
                self.errors += (str(error),)
                continue
            self._profiles |= profiles
            self._paths |= dict.fromkeys(profiles, path)

    def find_profile(self, identity: str, usb_id: str) -> DeviceProfile | None:
        profile = self._profiles.get(identity) or self._profiles.get(usb_id)
        return profile or read_shipped_profiles().get(usb_id)

    def save_profile(self, identity: str, profile: DeviceProfile) -> None:
        self.reload_profiles()
        path = self._paths.get(identity) or self._choose_new_path(identity)
        document = tomlkit.document()
        document.update(version=FORMAT_VERSION, name=profile.name, identity=identity)
        for name, calibration in profile.axes.items():
            document[name] = tomlkit.inline_table()
            document[name].update(msgspec.to_builtins(calibration))
        with convert_save_errors(path):
            write_atomically(path, tomlkit.dumps(document).encode())
        self.reload_profiles()

    def delete_profile(self, identity: str) -> None:
        if path := self._paths.get(identity):
            with convert_save_errors(path):
                path.unlink(missing_ok=True)
        self.reload_profiles()

    def _choose_new_path(self, identity: str) -> Path:
        """Return an unused path, so that a profile with an error is never overwritten."""
        stem = "-".join(re.findall(r"[a-z0-9]+", identity))[-_MAX_STEM_LENGTH:]
        paths = (self._directory / f"{stem}{f'.{n}' if n else ''}.toml" for n in count())
        return next(path for path in paths if not path.exists())
