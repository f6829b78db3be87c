"""The immutable state of a career between flights.

Each `rename` table maps a field name to its key in career.json.
"""

import unicodedata
from typing import Annotated, Self

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from game.aircraft.upgrades import Upgrade
from game.common.enums import GearKind
from game.gameplay.career.career_config import load_career_config
from game.gameplay.landing import Grade
from game.world.region import Region
from game.world.region_id import RegionId

MAX_NAME_LENGTH = 24
DEFAULT_PILOT_NAME = "Pilot"
START_HOUR = 16.5
MAX_LOG_ENTRIES = 5000
MAX_STRIPS = 200  # the strip limit of a region file
_INVISIBLE_CATEGORIES = ("Cc", "Cs", "Zl", "Zp")

Count = Annotated[int, Meta(ge=0, le=10**12)]
Amount = Annotated[float, Meta(ge=0, le=1e9)]
BoundedString = Annotated[str, Meta(max_length=200)]


class OwnedAircraft(msgspec.Struct, frozen=True):
    key: BoundedString
    upgrades: tuple[Upgrade, ...] = ()
    fuel_kg: Amount = 0.0
    gear: GearKind = "wheels"  # the fitted one of `owned_gear`
    owned_gear: Annotated[tuple[GearKind, ...], Meta(max_length=5)] = ("wheels",)


class LogEntry(
    msgspec.Struct, frozen=True, rename={"flight_time_s": "flown_s", "incident": "mishap"}
):
    day: Count
    job: BoundedString
    aircraft: BoundedString
    origin: BoundedString
    destination: BoundedString
    flight_time_s: Amount
    pay: Count
    grade: Grade | None
    incident: BoundedString = ""


class Career(
    msgspec.Struct,
    frozen=True,
    rename={
        "rng_seed": "dice",
        "strip_index": "strip",
        "visited_indexes": "visited",
        "site_name": "site",
        "visited_site_names": "visited_sites",
        "flight_count": "flights",
        "flight_time_s": "flown_s",
    },
):
    pilot: Annotated[str, Meta(max_length=MAX_NAME_LENGTH)]
    seed: int  # of the region
    generator_version: int
    rng_seed: int  # with `turn`, seeds the weather and the job board
    money: Count
    # The active aircraft is first.
    fleet: Annotated[tuple[OwnedAircraft, ...], Meta(min_length=1, max_length=50)]
    turn: Count = 0  # incremented by each flight and wait, so that a job is valid only once
    day: Count = 1
    hour: Annotated[float, Meta(ge=0, le=24)] = START_HOUR
    strip_index: Count = 0
    reputation: Count = 0
    visited_indexes: Annotated[tuple[Count, ...], Meta(max_length=MAX_STRIPS)] = (0,)
    flight_count: Count = 0
    flight_time_s: Amount = 0.0
    earned: Count = 0
    ending_seen: bool = False
    log: Annotated[tuple[LogEntry, ...], Meta(max_length=MAX_LOG_ENTRIES)] = ()
    # Water and snow sites are derived, so they are stored by name.
    site_name: BoundedString = ""  # overrides `strip_index`
    visited_site_names: Annotated[tuple[BoundedString, ...], Meta(max_length=MAX_STRIPS)] = ()

    @property
    def region_id(self) -> RegionId:
        return RegionId(self.seed, self.generator_version)

    @property
    def active_aircraft(self) -> OwnedAircraft:
        return self.fleet[0]

    def activate_aircraft(self, aircraft: OwnedAircraft) -> Self:
        """Return a career with `aircraft` active, replacing any fleet entry with its key."""
        others = (other for other in self.fleet if other.key != aircraft.key)
        return replace(self, fleet=(aircraft, *others))


def sanitize_pilot_name(raw_name: str) -> str:
    """Return `raw_name` as one line of at most MAX_NAME_LENGTH characters, in any script."""
    characters = (
        " " if unicodedata.category(c) in _INVISIBLE_CATEGORIES else c
        for c in raw_name[: 10 * MAX_NAME_LENGTH]
    )
    return " ".join("".join(characters).split())[:MAX_NAME_LENGTH].strip() or DEFAULT_PILOT_NAME


def has_valid_strip_indexes(career: Career, region: Region) -> bool:
    return max((career.strip_index, *career.visited_indexes)) < len(region.strips)


def relocate_career(career: Career, region: Region) -> Career:
    """Move `career` to a regenerated `region`. Out-of-range strip indexes become 0 (home)."""
    strip_index, *visited = (
        index if index < len(region.strips) else 0
        for index in (career.strip_index, *career.visited_indexes)
    )
    return replace(
        career,
        generator_version=region.generator_version,
        strip_index=strip_index,
        visited_indexes=tuple(dict.fromkeys(visited)),
    )


def create_career(pilot: str, region: Region, rng_seed: int) -> Career:
    fleet = (OwnedAircraft(load_career_config().aircraft[0].key),)
    name, money = sanitize_pilot_name(pilot), load_career_config().starting_money
    return Career(name, region.seed, region.generator_version, rng_seed, money, fleet)
