"""The current strip, aircraft and weather, derived from a `Career` for its current turn."""

import math
import random
from functools import partial

from msgspec.structs import replace

from game.aircraft.aircraft_file import Aircraft, load_aircraft
from game.aircraft.gear_fitting import fit_gear
from game.aircraft.upgrades import apply_upgrades
from game.autopilot.flight_envelope import FlightEnvelope
from game.common.enums import FlightModelName, GearKind
from game.gameplay.career.career_config import load_career_config
from game.gameplay.career.job import compute_strip_distance_m
from game.gameplay.career.state import Career, OwnedAircraft
from game.gameplay.course import Course
from game.gameplay.parking import create_parked_snapshot
from game.gameplay.site_guide import is_site
from game.sim.snapshot import Snapshot
from game.world.environment import create_environment
from game.world.region import Region
from game.world.season import DEFAULT_SEASON
from game.world.sites.availability import is_usable, list_usable_sites
from game.world.strip import Strip
from game.world.wind import Wind

WIND_RANGE_MPS = (0.5, 6.0)
INITIAL_MAX_WIND_MPS, WIND_GAIN_PER_TURN_MPS = 2.0, 0.5  # early turns have light wind
GUST_FRACTION = 0.1
TURNS_PER_FRONT = 4  # the prevailing wind direction is constant for this many turns
MAX_VEER_DEG = 30.0


def build_owned_aircraft(owned: OwnedAircraft) -> Aircraft:
    aircraft = fit_gear(apply_upgrades(load_aircraft(owned.key), owned.upgrades), owned.gear)
    burn_kg_per_h = aircraft.engine.burn_kg_per_h * load_career_config().fuel_burn_multiplier
    return replace(aircraft, engine=replace(aircraft.engine, burn_kg_per_h=burn_kg_per_h))


class CareerContext:
    def __init__(self, region: Region, career: Career, model: FlightModelName) -> None:
        self.region, self.career, self.model = region, career, model
        self.gear = career.active_aircraft.gear
        self.sites = list_usable_sites(region, self.gear, DEFAULT_SEASON)  # strips included
        location = self._find_location()
        # The gear can always leave `current_strip`, whatever the save says.
        self.current_strip = location if location in self.sites else self.find_base(self.gear)
        self.aircraft = build_owned_aircraft(career.active_aircraft)
        self.fuel_kg = min(career.active_aircraft.fuel_kg, self.aircraft.mass.fuel_capacity_kg)
        self.course_cache: dict[Strip, Course] = {}  # by destination, planned with no load
        rng, turn = self.make_rng("wind"), career.turn
        front_rng = random.Random(f"{career.rng_seed} front {turn // TURNS_PER_FRONT}")
        front_deg = front_rng.uniform(0, 360)
        from_deg = (front_deg + rng.uniform(-MAX_VEER_DEG, MAX_VEER_DEG)) % 360
        max_speed_mps = min(INITIAL_MAX_WIND_MPS + WIND_GAIN_PER_TURN_MPS * turn, WIND_RANGE_MPS[1])
        speed_mps = rng.uniform(WIND_RANGE_MPS[0], max_speed_mps)
        wind = Wind(from_deg, speed_mps, GUST_FRACTION * speed_mps, region, turn)
        self.environment = create_environment(region, hour=career.hour, wind=wind)
        # Load sheets ignore gusts.
        steady_wind = self.environment.wind.create_steady_wind()
        self.steady_environment = self.environment._replace(wind=steady_wind)

    def _find_location(self) -> Strip:
        name, strips = self.career.site_name, self.region.strips
        if not name:
            return strips[self.career.strip_index]
        return next((site for site in self.sites if site.name == name), strips[0])

    def is_usable(self, site: Strip, gear: GearKind) -> bool:
        return is_usable(site, gear, DEFAULT_SEASON)

    def find_base(self, gear: GearKind) -> Strip:
        """Return the home of an aircraft on `gear`: the home strip, dock or snowfield."""
        home = self.region.strips[0]
        sites = list_usable_sites(self.region, gear, DEFAULT_SEASON)
        if gear == "skis":
            sites.sort(key=partial(compute_strip_distance_m, home))
        return next(iter(sites), home)

    @property
    def is_at_home(self) -> bool:
        return self.current_strip == self.find_base(self.gear)

    def make_envelope(self, mass_kg: float | None = None) -> FlightEnvelope:
        temperature_c = self.environment.weather.sea_level_temperature_c
        return FlightEnvelope(self.aircraft, self.model, mass_kg, temperature_c)

    def make_rng(self, purpose: str) -> random.Random:
        """Return an RNG seeded by the career, `purpose` and turn, so a reload repeats it."""
        return random.Random(f"{self.career.rng_seed} {purpose} {self.career.turn}")

    def create_parked_snapshot(self, aircraft: Aircraft) -> Snapshot:
        """Return a snapshot of `aircraft` parked on `current_strip`, or ashore if it would sink."""
        strip = self.current_strip
        if strip.surface == "water" and not aircraft.fitted_floats:
            strip = self.region.strips[0]
        return create_parked_snapshot(aircraft, self.region, strip)

    def is_unvisited(self, strip: Strip) -> bool:
        if is_site(strip):
            return strip.name not in self.career.visited_site_names
        return self.region.strips.index(strip) not in self.career.visited_indexes

    @property
    def is_in_village(self) -> bool:
        return self.current_strip.kind == "village_field" or self.is_at_home

    @property
    def fuel_price_per_kg(self) -> float:
        config = load_career_config()
        return config.village_fuel_per_kg if self.is_in_village else config.bush_fuel_per_kg

    @property
    def affordable_fuel_kg(self) -> float:
        """The fuel mass on board if all of the career's money were spent on fuel."""
        price = self.fuel_price_per_kg
        return self.fuel_kg + self.career.money / price if price else math.inf

    def compute_fuel_cost(self, fuel_kg: float) -> int:
        """Return the cost of changing the fuel on board to `fuel_kg`; negative if fuel is sold."""
        added_kg = fuel_kg - self.fuel_kg
        price = self.fuel_price_per_kg if added_kg > 0 else load_career_config().sold_fuel_per_kg
        return round(added_kg * price)
