"""Converts the choices of the free-flight menu to a `FlightConfig`."""

from typing import Literal

from game.aircraft.aircraft_file import Aircraft
from game.autopilot.flight_envelope import FlightEnvelope
from game.common.enums import FlightModelName, GearKind
from game.gameplay.air_start import AirStartKind, find_air_start
from game.gameplay.flight_config import FlightConfig
from game.gameplay.free_flight import FreeFlight
from game.gameplay.free_flight_loads import LoadPreset, plan_preset_loads
from game.gameplay.site_guide import is_site
from game.gameplay.weather_choice import WeatherChoice
from game.sim.initial_conditions import make_runway_start
from game.world.season import Season
from game.world.sites.availability import list_usable_sites
from game.world.strip import Strip
from game.world.terrain import Terrain

type StartKind = Literal["strip"] | AirStartKind


def list_start_sites(region: Terrain, gear: GearKind, season: Season) -> list[Strip]:
    """Return where `gear` can start: the water or snow sites first, and then the strips."""
    return sorted(list_usable_sites(region, gear, season), key=is_site, reverse=True)


def create_free_flight_config(
    region: Terrain,
    aircraft: Aircraft,
    load: LoadPreset,
    strip: Strip,
    start_kind: StartKind,
    weather: WeatherChoice,
) -> FlightConfig:
    """`aircraft` has its gear fitted, and that gear suits `strip` in the season of `weather`."""
    heading_deg = make_runway_start(strip).heading_deg
    environment = weather.create_environment(region, strip, heading_deg)
    loads = plan_preset_loads(aircraft, load)
    mass_kg = aircraft.mass.compute_total_kg(0.0, sum(load.mass_kg for load in loads))
    air_start = None
    if start_kind != "strip":
        air_start = find_air_start(region, environment.weather, strip, heading_deg, start_kind)

    def create_mission(model: FlightModelName) -> FreeFlight:
        temperature_c = environment.weather.sea_level_temperature_c
        envelope = FlightEnvelope(aircraft, model, mass_kg, temperature_c)
        return FreeFlight(region, envelope, strip, environment, air_start)

    return FlightConfig(
        region, aircraft, create_mission, environment, loads=loads, allows_rewind=True
    )
