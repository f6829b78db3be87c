"""Warnings, hints and grades on floats and skis."""

import pytest
from msgspec.structs import replace

from game.aircraft.aircraft_file import load_aircraft
from game.aircraft.gear_fitting import fit_gear
from game.gameplay.flight_config import FlightOptions
from game.gameplay.free_flight_plan import create_free_flight_config, list_start_sites
from game.gameplay.gear_position import GearMonitor
from game.gameplay.landing import grade_landing
from game.gameplay.surface_hints import CAST_OFF_HINT, get_stranded_hint
from game.gameplay.weather_choice import WeatherChoice
from game.sim.events import Touchdown
from game.sim.snapshot import Snapshot
from game.storage.replays.embedded_aircraft import pack_aircraft, unpack_aircraft
from game.ui.hud.warnings import list_gear_annunciators
from tests.region_helpers import get_shared_region


def make_final_snapshot(site, **fields):
    position = site.get_position(-site.length_m / 2 - 200)
    return Snapshot(0.0, *position, clearance_m=22.0, v_up_mps=-3.0, **fields)


@pytest.mark.parametrize("gear_down", [False, True])
def test_amphibious_wheels_are_warned_of_only_if_they_do_not_suit_the_site(gear_down):
    region = get_shared_region()
    monitor = GearMonitor(region, "amphibious", "autumn")
    warnings = [
        monitor.get_warning(make_final_snapshot(site, gear_down=gear_down))
        for site in (region.water_sites[0], region.strips[0])
    ]
    assert warnings == (
        ["Wheels down over water", ""] if gear_down else ["", "Wheels up over land"]
    )


def test_a_free_flight_on_floats_starts_tied_up_and_shows_no_brakes():
    region, aircraft = get_shared_region(), fit_gear(load_aircraft("pipit"), "floats")
    site = list_start_sites(region, "floats", "autumn")[0]
    config = create_free_flight_config(region, aircraft, "empty", site, "strip", WeatherChoice())
    mission = config.create_mission("arcade")
    simulation = config.create_simulation(mission, FlightOptions())
    events = simulation.step_tick(mission.start.controls)
    mission.update_state(simulation.snapshot, events)
    assert mission.objective.hint == CAST_OFF_HINT
    assert list_gear_annunciators(replace(simulation.snapshot, brake=1.0), "floats") == ["Tied up"]


def test_floats_cannot_start_on_a_frozen_lake():
    kinds = {site.kind for site in list_start_sites(get_shared_region(), "floats", "winter")}
    assert kinds and kinds <= {"fjord", "river_reach"}


def test_a_stranded_pilot_is_told_to_paddle():
    assert "{paddle_back}" in get_stranded_hint(Snapshot(is_aground=True), "floats")
    adrift = Snapshot(on_water=True, engine_state="failed")
    assert "{paddle_forward}" in get_stranded_hint(adrift, "floats")


@pytest.mark.parametrize(("turn_deg", "fault"), [(0, "on_fall_line"), (90, "none")])
def test_a_stop_on_a_slope_is_graded_by_its_heading(turn_deg, fault):
    region = get_shared_region()
    site = region.snowfields[0]
    touchdown = Touchdown(0.0, site.get_position(60 - site.length_m / 2), 0.5, 25.0, 0.0, "snow")
    stop = Snapshot(20.0, *site.get_position(60.0), heading_deg=site.heading_deg + turn_deg)
    landing = grade_landing(region, [touchdown], stop, gear="skis", sites=region.snowfields)
    assert (landing.surface, landing.strip, landing.fault) == ("snow", site, fault)


@pytest.mark.parametrize("gear", ["amphibious", "skis"])
def test_a_replay_keeps_the_gear(gear):
    aircraft = fit_gear(load_aircraft("marten"), gear)
    replayed = unpack_aircraft(*pack_aircraft(aircraft, None))
    assert replayed.list_contacts() == aircraft.list_contacts()
