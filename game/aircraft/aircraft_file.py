"""The schema of an aircraft file, and locating and loading one by name or path."""

import math
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta

from game.aircraft.arcade import ArcadeConfig
from game.aircraft.arcade_defaults import derive_arcade_values
from game.aircraft.balance_config import BalanceConfig
from game.aircraft.component_config import (
    ControlTravel,
    EngineConfig,
    GearConfig,
    HullBox,
    Length,
    MassConfig,
)
from game.aircraft.float_config import FloatsConfig
from game.aircraft.float_statics import compute_flotation
from game.aircraft.gear_config import ContactConfig
from game.aircraft.ground_attitude import (
    RotationLimit,
    compute_lift_off_pitch_deg,
    compute_rotation_limit,
)
from game.aircraft.optional_keys import fill_optional_keys
from game.aircraft.realistic import RealisticConfig
from game.aircraft.ski_config import SkisConfig, SkiSet, derive_ski_set
from game.common.enums import GearKind
from game.common.errors import InputError
from game.common.extra_suffixes import find_extra_suffixes, has_extra_suffix
from game.common.paths import (
    expand_home,
    find_toml_file,
    get_asset_directory,
    get_user_data_directory,
)
from game.common.toml_schema import (
    convert_table,
    format_suggestion,
    get_array_names,
    normalize_name,
    read_table,
)

# Range of gear.part_kg / gross_kg. Below it, Bullet's hinges collapse; above it, the fuselage is
# left with too little mass.
GEAR_PART_MASS_FRACTIONS = (0.008, 0.025)
MAX_MODEL_BYTES = 64_000_000
MAX_NAME_LENGTH = 40


class AircraftFile(msgspec.Struct, frozen=True):
    name: Annotated[str, Meta(min_length=1, max_length=MAX_NAME_LENGTH)]
    description: Annotated[str, Meta(max_length=200)]
    model: Annotated[str, Meta(max_length=200)]
    span_m: Length
    length_m: Length
    mass: MassConfig
    engine: EngineConfig
    gear: GearConfig
    travel: ControlTravel
    hull: Annotated[tuple[HullBox, ...], Meta(min_length=1, max_length=16)]
    arcade: ArcadeConfig
    realistic: RealisticConfig
    balance: BalanceConfig = BalanceConfig()
    floats: FloatsConfig | None = None
    skis: SkisConfig = SkisConfig()

    def __post_init__(self) -> None:
        min_kg, max_kg = (fraction * self.mass.gross_kg for fraction in GEAR_PART_MASS_FRACTIONS)
        max_kg = min(max_kg, self.mass.empty_kg / 10)
        if not min_kg <= self.gear.part_kg <= max_kg:
            raise ValueError(
                f"gear.part_kg: must be {min_kg:.1f} to {max_kg:.1f} for this [mass] table, "
                f"found {self.gear.part_kg:g}"
            )
        self._check_ground_clearance()

    @property
    def has_flaps(self) -> bool:
        return (
            self.travel.flaps_deg > 0 or self.arcade.flaps_lift != 1 or self.arcade.flaps_drag != 1
        )

    @property
    def standing_pitch_deg(self) -> float:
        return self.gear.standing_pitch_deg

    @property
    def lift_off_pitch_deg(self) -> float:
        return compute_lift_off_pitch_deg(self.gear, self.hull)

    def _check_ground_clearance(self) -> None:
        """Reject a part that is below the ground at rest: every flight would start with a crash."""
        pitch, gear, engine = math.radians(self.gear.standing_pitch_deg), self.gear, self.engine
        sin, cos = math.sin(pitch), math.cos(pitch)
        # Each part's centre and its downward extent, by TOML key.
        parts = {"engine.propeller_radius_m": (engine.propeller_m, engine.propeller_radius_m * cos)}
        for index, box in enumerate(self.hull):
            _, length_m, height_m = box.size_m
            parts[f"hull[{index}]"] = (box.centre_m, (length_m * abs(sin) + height_m * cos) / 2)
        for key, ((_, forward_m, up_m), extent_m) in parts.items():
            above_axle_m = (forward_m - gear.wheel_m[1]) * sin + (up_m - gear.wheel_m[2]) * cos
            if (penetration_m := extent_m - above_axle_m - gear.wheel_radius_m) > 0:
                raise ValueError(
                    f"{key}: reaches {penetration_m:.2f} m into the ground with the aircraft "
                    "standing; raise it, make it smaller, or lower the wheels"
                )


class Aircraft(AircraftFile, frozen=True, kw_only=True):
    key: str
    file_path: Path
    model_path: Path
    upgrades: tuple[str, ...] = ()  # the upgrades that apply_upgrades has applied
    gear_kind: GearKind = "wheels"  # set by fit_gear

    @property
    def fitted_floats(self) -> FloatsConfig | None:
        return self.floats if self.gear_kind in ("floats", "amphibious") else None

    @property
    def fitted_skis(self) -> SkiSet | None:
        if self.gear_kind not in ("skis", "wheel_skis"):
            return None
        is_retractable = self.gear_kind == "wheel_skis"
        return derive_ski_set(self.skis, self.gear, self.mass.gross_kg, is_retractable)

    @property
    def standing_pitch_deg(self) -> float:
        """On floats, this is the pitch afloat at gross mass."""
        if floats := self.fitted_floats:
            return compute_flotation(floats, self.mass.gross_kg).pitch_deg
        return self.gear.standing_pitch_deg

    @property
    def lift_off_pitch_deg(self) -> float:
        if floats := self.fitted_floats:
            return floats.lift_off_pitch_deg
        return compute_lift_off_pitch_deg(self.gear, self.hull)

    @property
    def rotation_limit(self) -> RotationLimit | None:
        """None for a taildragger. Floats rotate about the step, as a tricycle does on its mains."""
        if floats := self.fitted_floats:
            return RotationLimit(floats.lift_off_pitch_deg, -floats.step_m[2])
        return compute_rotation_limit(self.gear, self.hull)

    @property
    def has_nose_wheel(self) -> bool:
        return self.gear.is_tricycle and not self.fitted_floats

    def list_contacts(self) -> list[ContactConfig]:
        if floats := self.fitted_floats:
            return floats.list_contacts(is_amphibious=self.gear_kind == "amphibious")
        if skis := self.fitted_skis:
            return skis.attach_to_contacts(self.gear.list_contacts())
        return self.gear.list_contacts()


def _list_files(directory: Path) -> list[Path]:
    paths = sorted((directory / "aircraft").glob("[!.]*.[tT][oO][mM][lL]"))
    return [path for path in paths if not has_extra_suffix(path)]


def _index_files() -> dict[str, Path]:
    """Map a unique key to every file. Stored records use these keys, so they must be stable."""
    files = {normalize_name(path.stem): path for path in _list_files(get_asset_directory("config"))}
    shipped_keys = set(files)
    groups: dict[str, list[Path]] = {}
    for path in _list_files(get_user_data_directory()):
        groups.setdefault(normalize_name(path.stem), []).append(path)
    for name, paths in groups.items():
        # Of files with one normalised name, one gets that name and the others their own stems.
        primary = next((path for path in paths if path.stem == name), paths[-1])
        for path in sorted(paths, key=lambda path: path != primary):
            key = name if path == primary else path.stem
            while key in files or normalize_name(key) in shipped_keys:
                key = f"my_{key}"
            files[key] = path
    return files


def _find_keys(name: str, files: dict[str, Path]) -> list[str]:
    """Return the keys that `name` may mean: an exact match, or else every normalised match."""
    if name in files:
        return [name]
    keys = [key for key in files if normalize_name(key) == normalize_name(name)]
    return [key for key in keys if files[key].stem == name] or keys


def _find_file(name: str, directory: Path) -> tuple[str, Path]:
    """Return the key and the file of the installed aircraft called `name`."""
    files = _index_files()
    keys = _find_keys(name, files) or _find_keys(name.strip(), files)
    if len(keys) > 1:
        candidates = " or ".join(str(files[key]) for key in keys)
        raise InputError(f"{name[:60]!r} could mean {candidates}; give the exact name")
    if not keys:
        suggestion = format_suggestion(normalize_name(name), files)
        message = f"no aircraft is named {name[:60]!r}; {suggestion}"
        notices = find_extra_suffixes(directory, f"{name.strip()}.toml")
        raise InputError("\n".join([message, *notices]))
    return keys[0], files[keys[0]]


def list_aircraft_names() -> list[str]:
    return list(_index_files())


def is_aircraft_path(name: str) -> bool:
    return name.strip().lower().endswith(".toml")


def resolve_aircraft_reference(reference: str, directory: Path) -> str:
    """Return the absolute path of `reference`.toml in `directory`, or else `reference` itself.

    A flight card may share its aircraft's name, and an installed file stays a name so that it
    keeps its records.
    """
    path = None if is_aircraft_path(reference) else find_toml_file(reference.strip(), directory)
    if path is None or "seconds" in map(normalize_name, read_table(path)):
        return reference
    for key, installed_path in _index_files().items():
        if installed_path.resolve() == path.resolve():
            return key
    return str(path.absolute())


def _read_aircraft_file(path: Path) -> AircraftFile:
    document = read_table(path, get_array_names(AircraftFile))
    derived_keys = fill_optional_keys(document)
    config = convert_table(document, AircraftFile, path)
    values = derive_arcade_values(
        config.mass,
        config.engine,
        config.hull,
        config.realistic,
        config.span_m,
        config.travel.flaps_deg,
    )
    arcade = msgspec.structs.replace(config.arcade, **{key: values[key] for key in derived_keys})
    return msgspec.structs.replace(config, arcade=arcade)


def load_aircraft(name: str, directory: Path = Path()) -> Aircraft:
    """Load the installed aircraft called `name`, or a .toml path relative to `directory`."""
    if is_aircraft_path(name):
        path = directory / expand_home(name.strip())
        key = normalize_name(path.stem)
    else:
        key, path = _find_file(name, directory)
    config = _read_aircraft_file(path)
    candidates = [
        base / expand_home(config.model.strip())
        for base in (path.parent, get_asset_directory("models"))
    ]
    model_path = next((model for model in candidates if model.is_file()), None)
    if model_path is None:
        raise InputError(
            f"{path}: model: {config.model!r} was not found in this file's directory "
            "or among the shipped models"
        )
    fields = msgspec.structs.asdict(config)
    return Aircraft(**fields, key=key, file_path=path, model_path=model_path)
