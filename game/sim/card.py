"""A flight card: a scripted flight, read from TOML."""

from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from game.aircraft.aircraft_file import resolve_aircraft_reference
from game.aircraft.body_config import BodyConfig
from game.aircraft.component_config import Kilograms
from game.aircraft.engine import ScriptedEngineState
from game.common.enums import DEFAULT_AIRCRAFT, MAX_SEED, FlightModelName, GearKind
from game.common.errors import InputError
from game.common.paths import find_toml_file, get_asset_directory, resolve_toml_argument
from game.common.toml_schema import convert_table, get_array_names, normalize_name, read_table
from game.common.units import TICKS_PER_S
from game.sim.card_loads import LoadTable
from game.world.flat_terrain import FieldSurface
from game.world.season import DEFAULT_SEASON, Season
from game.world.sun import DEFAULT_HOUR
from game.world.weather.config import WeatherConfig

MAX_SECONDS = 86_400

UnitFraction = Annotated[float, Meta(ge=0, le=1)]
Axis = Annotated[float, Meta(ge=-1, le=1)]
Heading = Annotated[float, Meta(ge=-360, le=360)]
Pitch = Annotated[float, Meta(ge=-90, le=90)]
Roll = Annotated[float, Meta(ge=-180, le=180)]
Speed = Annotated[float, Meta(ge=-500, le=500)]
Distance = Annotated[float, Meta(ge=-1e6, le=1e6)]
Height = Annotated[float, Meta(ge=0, le=100_000)]
Seconds = Annotated[float, Meta(ge=0, le=MAX_SECONDS)]
WindSpeed = Annotated[float, Meta(ge=0, le=60)]
StripReference = Annotated[int, Meta(ge=0)] | str


def _check_exclusive(record: msgspec.Struct, *keys: str) -> None:
    given = [key for key in keys if getattr(record, key) is not None]
    if len(given) > 1:
        raise ValueError(f"give {given[0]} or {given[1]}, not both")


class WorldTable(msgspec.Struct, frozen=True):
    seed: Annotated[int, Meta(ge=0, le=MAX_SEED)] | None = None
    slope_deg: Annotated[float, Meta(ge=-45, le=45)] | None = None
    surface: FieldSurface | None = None

    def __post_init__(self) -> None:
        _check_exclusive(self, "seed", "surface")
        _check_exclusive(self, "seed", "slope_deg")
        if self.surface == "water" and self.slope_deg:
            raise ValueError('surface = "water" is level, so it cannot go with slope_deg')


class WindTable(msgspec.Struct, frozen=True):
    from_deg: Heading = 0.0
    speed_mps: WindSpeed = 0.0
    gust_mps: WindSpeed = 0.0


class WeatherTable(WeatherConfig, frozen=True):
    hour: Annotated[float, Meta(ge=0, le=24)] = DEFAULT_HOUR
    season: Season = DEFAULT_SEASON


class StartTable(msgspec.Struct, frozen=True):
    strip: StripReference | None = None
    east_m: Distance | None = None
    north_m: Distance | None = None
    height_m: Height | None = None
    heading_deg: Heading | None = None
    pitch_deg: Pitch = 0.0
    roll_deg: Roll = 0.0
    speed_mps: Speed = 0.0
    sink_mps: Speed = 0.0

    def __post_init__(self) -> None:
        _check_exclusive(self, "strip", "east_m")
        _check_exclusive(self, "strip", "north_m")
        for key in ("pitch_deg", "roll_deg", "speed_mps", "sink_mps"):
            if self.height_m is None and getattr(self, key):
                raise ValueError(f"{key} needs height_m; give height_m = 0 to start at the ground")


class CardEntry(msgspec.Struct, frozen=True):
    """An [[at]] table. An omitted key keeps its previous value."""

    t: Seconds
    throttle: UnitFraction | None = None
    brake: UnitFraction | None = None
    air_brake: UnitFraction | None = None
    flaps: UnitFraction | None = None
    reverse: UnitFraction | None = None
    trim: Axis | None = None
    pitch: Axis | None = None
    roll: Axis | None = None
    yaw: Axis | None = None
    hold_alt_m: Height | None = None
    hold_speed_mps: Annotated[float, Meta(ge=0, le=500)] | None = None
    hold_pitch_deg: Pitch | None = None
    hold_heading_deg: Heading | None = None
    hold_roll_deg: Roll | None = None
    autopilot: Literal["takeoff", "land", "tour", "off"] | None = None
    fly_to: StripReference | None = None
    engine: ScriptedEngineState | None = None
    starter: bool | None = None
    gear_down: bool | None = None
    paddle: Axis | None = None

    def __post_init__(self) -> None:
        _check_exclusive(self, "pitch", "hold_alt_m", "hold_speed_mps", "hold_pitch_deg")
        _check_exclusive(self, "roll", "hold_heading_deg", "hold_roll_deg")
        _check_exclusive(self, "autopilot", "fly_to")


class FlightCard(msgspec.Struct, frozen=True):
    seconds: Seconds
    aircraft: Annotated[str, Meta(max_length=400)] = DEFAULT_AIRCRAFT
    model: FlightModelName = "arcade"
    gear: GearKind = "wheels"
    mass_kg: Annotated[float, Meta(gt=0, le=100_000)] | None = None
    fuel_kg: Kilograms | None = None
    load: Annotated[tuple[LoadTable, ...], Meta(max_length=100)] = ()
    assists: bool = False
    propeller_torque: bool = False
    samples_per_s: Annotated[float, Meta(gt=0, le=TICKS_PER_S)] = 10.0
    world: WorldTable = WorldTable()
    wind: WindTable | None = None  # None for the wind of the weather's preset
    weather: WeatherTable = WeatherTable()
    start: StartTable = StartTable()
    at: tuple[CardEntry, ...] = ()
    body: BodyConfig | None = None  # if set, it replaces the aircraft

    def __post_init__(self) -> None:
        if self.fuel_kg is not None or self.load:
            key = "[[load]]" if self.load else "fuel_kg"
            if self.mass_kg is not None:
                raise ValueError(f"give mass_kg or {key}, not both: mass_kg is the total mass")
            if self.body:
                raise ValueError(f"give [body] or {key}, not both: {key} is for an aircraft")


def find_card(name: Path) -> Path:
    """Return the shipped card called `name`, or `name` itself if there is none."""
    return find_toml_file(name, get_asset_directory("config") / "cards") or name


def resolve_card_argument(argument: Path) -> Path:
    """Return the card that a player means by `argument`. A local file precedes a shipped one."""
    path = resolve_toml_argument(argument)
    return path if path.exists() and not path.is_dir() else find_card(path)


def _check_weather_preset(table: dict[str, Any], path: Path) -> None:
    """Reject "changing", which the menu and `--weather` accept, with the card's equivalent."""
    value: object = table
    for name in ("weather", "preset"):
        items = value.items() if isinstance(value, dict) else ()
        value = next((item for key, item in items if normalize_name(key) == name), None)
    if isinstance(value, str) and normalize_name(value) == "changing":
        raise InputError(
            f'{path}: weather.preset: "changing" is not a preset of a card; write preset = "fair"'
            ' and add a [weather.front] table, such as preset = "rain" and arrival_s = 600'
        )


def load_card(path: Path) -> FlightCard:
    table = read_table(path, get_array_names(FlightCard))
    _check_weather_preset(table, path)
    card = convert_table(table, FlightCard, path)
    if "aircraft" not in map(normalize_name, table):  # The default is always the shipped aircraft.
        return card
    aircraft = resolve_aircraft_reference(card.aircraft, path.parent)
    return msgspec.structs.replace(card, aircraft=aircraft)
