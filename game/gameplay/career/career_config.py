"""Schemas and loaders for config/career.toml and config/jobs.toml.

Each `rename` table maps a field name to its TOML key.
"""

from functools import cache
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from game.aircraft.structural_parts import Overload
from game.aircraft.upgrades import Upgrade
from game.common.enums import GearKind
from game.common.paths import get_asset_directory
from game.common.toml_schema import read_struct
from game.world.strip import SiteKind, StripKind

JobType = Literal["freight", "fragile", "passengers", "medical", "airdrop", "jumpers", "search"]
Money = Annotated[int, Meta(ge=0, le=10**9)]
Rate = Annotated[float, Meta(ge=0, le=1e6)]
Fraction = Annotated[float, Meta(ge=0, le=1)]
NonEmpty = Meta(min_length=1)


class JobText(msgspec.Struct, frozen=True, rename={"strip_kinds": "at"}):
    text: str
    strip_kinds: tuple[Literal[StripKind, SiteKind], ...] = ()


class JobKind(
    msgspec.Struct,
    frozen=True,
    rename={
        "job_type": "manner",
        "description": "brief",
        "unit_names": "unit",
        "max_load_fraction": "most_share",
        "pay_multiplier": "rate",
        "min_reputation": "reputation",
        "texts": "lines",
        "max_units": "most_units",
    },
):
    name: Annotated[str, Meta(max_length=80)]
    job_type: JobType
    description: str
    unit_names: tuple[str, str]  # singular, plural
    unit_kg: Annotated[float, Meta(ge=1)]
    max_load_fraction: Fraction
    pay_multiplier: Rate
    min_reputation: int
    texts: tuple[JobText, ...]
    max_units: int = 1000
    aircraft: tuple[str, ...] = ()  # the keys of the aircraft that get this work; empty for all

    def __post_init__(self) -> None:
        if all(text.strip_kinds for text in self.texts):
            raise ValueError("`lines` needs at least one entry without `at`, to suit any strip")

    def format_units(self, unit_count: int) -> str:
        return f"{unit_count} {self.unit_names[unit_count != 1]}"


class PayRates(
    msgspec.Struct, frozen=True, rename={"per_flight": "flight", "difficulty_bonus": "hardest"}
):
    per_flight: Rate
    per_km: Rate
    per_kg: Rate
    per_kg_km: Rate
    difficulty_bonus: Rate
    site_bonus: Rate = 0.0


class Rank(
    msgspec.Struct,
    frozen=True,
    rename={"min_reputation": "reputation", "max_difficulty": "hardness"},
):
    name: str
    min_reputation: int
    max_difficulty: Fraction


class AircraftOffer(msgspec.Struct, frozen=True, rename={"maintenance_multiplier": "upkeep"}):
    key: str
    price: Money
    maintenance_multiplier: Rate


class UpgradeOffer(msgspec.Struct, frozen=True):
    key: Upgrade
    name: str
    price: Money
    description: str


class GearOffer(msgspec.Struct, frozen=True):
    key: GearKind
    price: Money
    description: str


class RepairPrices(msgspec.Struct, frozen=True):
    leg: Money
    propeller: Money
    wreck: Money
    recovery: Money
    wing: Money
    tail: Money
    flaps: Money
    inspection: Money
    engine_repair: Money
    engine_rebuild: Money

    def compute_overload_price(self, overload: Overload) -> int:
        part_price = {"tail": self.tail, "flaps": self.flaps}.get(overload.part, self.wing)
        return self.inspection + round(part_price * overload.damage)


class CareerConfig(
    msgspec.Struct,
    frozen=True,
    rename={
        "starting_money": "first_money",
        "fuel_burn_multiplier": "thirst",
        "ranks": "rank",
        "upgrades": "upgrade",
    },
):
    starting_money: Money
    fuel_burn_multiplier: Annotated[float, Meta(ge=0.1, le=10)]
    village_fuel_per_kg: Rate
    bush_fuel_per_kg: Rate
    sold_fuel_per_kg: Rate
    barge_per_km: Rate
    pay: PayRates
    ranks: Annotated[tuple[Rank, ...], NonEmpty]
    aircraft: Annotated[tuple[AircraftOffer, ...], NonEmpty]
    upgrades: tuple[UpgradeOffer, ...]
    repairs: RepairPrices
    gear: tuple[GearOffer, ...] = ()

    def get_rank(self, reputation: int) -> Rank:
        attained = (rank for rank in reversed(self.ranks) if reputation >= rank.min_reputation)
        return next(attained, self.ranks[0])

    def get_maintenance_multiplier(self, key: str) -> float:
        return next(
            (offer.maintenance_multiplier for offer in self.aircraft if offer.key == key), 1.0
        )


class _JobsFile(msgspec.Struct):
    kind: Annotated[tuple[JobKind, ...], NonEmpty]


# A repositioning flight with no load and no pay.
FERRY = JobKind(
    "Ferry flight",
    "freight",
    "No load and no pay, but a landing counts.",
    ("load", "loads"),
    unit_kg=1,
    max_load_fraction=0,
    pay_multiplier=0,
    min_reputation=0,
    texts=(JobText("Just you and the aircraft, from {from} to {to}."),),
)


@cache
def load_career_config() -> CareerConfig:
    return read_struct(get_asset_directory("config") / "career.toml", CareerConfig)


@cache
def load_job_kinds() -> tuple[JobKind, ...]:
    return read_struct(get_asset_directory("config") / "jobs.toml", _JobsFile).kind
