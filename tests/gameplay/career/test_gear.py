"""Gear in the career: buying and changing it, the work that it opens, and getting home."""

from pathlib import Path
from typing import get_args

import pytest
from msgspec.structs import replace

from game.common.enums import GearKind
from game.gameplay.career.career_config import load_career_config
from game.gameplay.career.career_context import CareerContext
from game.gameplay.career.gear import can_move_to_gear, change_gear
from game.gameplay.career.job_board import generate_jobs
from game.gameplay.career.job_types import create_job_mission, fly_job
from game.gameplay.career.load_sheet import create_fuelled_sheet
from game.gameplay.career.state import OwnedAircraft
from game.gameplay.career.transactions import settle_job, take_barge_home
from game.gameplay.site_guide import is_site
from game.storage.career_saves import read_save
from tests.career_helpers import make_career_context

OFFERS = {offer.key: offer for offer in load_career_config().gear}
SAMPLES = Path(__file__).parents[2] / "samples"


def make_gear_context(gear, **changes):
    fleet = (OwnedAircraft("pipit", gear=gear, owned_gear=("wheels", gear)),)
    return make_career_context(fleet=fleet, **changes)


def update_context(context, career):
    return CareerContext(context.region, career, context.model)


def test_gear_is_paid_for_once_and_costs_payload():
    wheels = make_career_context(money=OFFERS["floats"].price)
    floats = update_context(wheels, change_gear(wheels, OFFERS["floats"]))
    assert floats.career.money == 0 and floats.current_strip == wheels.region.water_sites[0]
    assert floats.aircraft.mass.empty_kg > wheels.aircraft.mass.empty_kg
    assert change_gear(floats, OFFERS["skis"]) == floats.career
    restored = update_context(floats, change_gear(floats, OFFERS["wheels"]))
    assert restored.current_strip == wheels.current_strip
    assert change_gear(restored, OFFERS["floats"]) == floats.career


@pytest.mark.parametrize("gear", get_args(GearKind))
def test_a_pilot_with_no_money_gets_home_and_back_onto_wheels(gear):
    home = make_gear_context(gear, money=0)
    site = next(site for site in reversed(home.sites) if site != home.current_strip)
    location = (
        {"site_name": site.name} if is_site(site) else {"strip_index": home.sites.index(site)}
    )
    away = update_context(home, replace(home.career, **location))
    assert away.current_strip == site and change_gear(away, OFFERS["wheels"]) == away.career
    assert can_move_to_gear(away, "wheels") == (not is_site(site))
    returned = update_context(away, take_barge_home(away))
    changed = update_context(returned, change_gear(returned, OFFERS["wheels"]))
    assert changed.gear == "wheels" and changed.current_strip == home.region.strips[0]


def test_a_site_that_the_region_lacks_puts_the_aircraft_at_its_base():
    context = make_gear_context("floats", site_name="Atlantis")
    assert context.current_strip == context.region.water_sites[0]


def test_the_samples_open_with_their_gear():
    assert read_save(SAMPLES / "career-v2.json")[0].active_aircraft.owned_gear == ("wheels",)
    career, _ = read_save(SAMPLES / "career-v3.json")
    assert (career.active_aircraft.gear, career.site_name) == ("floats", "Scaup Lake")


@pytest.mark.sweep
@pytest.mark.parametrize("gear", ["floats", "skis", "amphibious", "wheel_skis"])
def test_gear_opens_work_that_can_be_flown(gear):
    context = make_gear_context(gear, money=1000)
    jobs = generate_jobs(context)
    assert all(job.destination in context.sites for job in jobs)
    job = next(job for job in jobs if is_site(job.destination))
    mission = create_job_mission(create_fuelled_sheet(context, job, job.max_units))
    result, _ = fly_job(mission)
    assert result.succeeded, result.headline
    settled = update_context(context, settle_job(context.career, mission).career)
    assert settled.current_strip == job.destination and not settled.is_unvisited(job.destination)
