"""A free flight's chosen weather, and its start in the air."""

from itertools import product
from typing import get_args

import pytest

from game.aircraft.aircraft_file import load_aircraft
from game.gameplay.flight_config import FlightOptions
from game.gameplay.free_flight_plan import create_free_flight_config
from game.gameplay.weather_choice import WeatherChoice
from game.world.sun import compute_sun_elevation_deg
from game.world.weather.config import WeatherPreset
from tests.region_helpers import get_shared_region
from tests.sweep_helpers import mark_sweep_cases

NAMES = (*get_args(WeatherPreset), "changing")
AIR_STARTS = mark_sweep_cases(
    ["-".join(case) for case in product(NAMES, ("below_cloud", "above_cloud"), ("0", "5", "15"))],
    ["overcast-below_cloud-15", "storm-above_cloud-0"],
)


def create_config(choice, start_kind="strip", strip_index=0):
    region = get_shared_region(7)
    strip = region.strips[strip_index]
    return create_free_flight_config(
        region, load_aircraft("pipit"), "empty", strip, start_kind, choice
    )


@pytest.mark.parametrize("case", AIR_STARTS)
def test_an_air_start_flies_on_clear_of_cloud_and_terrain_with_no_input(case):
    name, start_kind, strip_index = case.split("-")
    config = create_config(WeatherChoice(name), start_kind, int(strip_index))
    mission = config.create_mission("arcade")
    simulation = config.create_simulation(mission, FlightOptions())
    first = simulation.snapshot
    for _ in range(15):
        for _ in range(120):
            simulation.step_tick(mission.start.controls)
        snapshot = simulation.snapshot
        assert not snapshot.in_cloud and snapshot.clearance_m > 60
    column = config.environment.weather.sample_column(first.east_m, first.north_m, 0.0)
    if name == "overcast":
        assert (first.alt_m > column.top_m) == (start_kind == "above_cloud")


@pytest.mark.parametrize("season", ["summer", "autumn", "winter"])
def test_the_default_is_daylight_with_a_light_headwind(season):
    config = create_config(WeatherChoice(season=season))
    environment, start = config.environment, config.create_mission("arcade").start
    assert 5 < compute_sun_elevation_deg(environment.hour, season) < 30
    assert environment.wind.from_deg == start.heading_deg and 2 < environment.wind.speed_mps < 4


def test_changing_weather_is_fair_at_first_and_showery_within_forty_minutes():
    config = create_config(WeatherChoice("changing"))
    weather, strip = config.environment.weather, config.terrain.strips[0]
    before, after = (weather.sample_air_mass(strip.east_m, strip.north_m, t) for t in (0, 2400))
    assert before.cover < 0.3 and not before.precipitation
    assert after.cover > 0.7 and after.precipitation
