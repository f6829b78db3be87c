import pytest

from game.common.errors import InputError
from game.gameplay.card_sites import find_site
from tests.card_helpers import create_card_flight
from tests.region_helpers import get_shared_region


def make_start(gear, tables=""):
    card = f'aircraft = "pipit"\nseconds = 1\ngear = "{gear}"\n[world]\nseed = 1\n{tables}'
    return create_card_flight(card).make_start()


def test_floats_start_tied_at_the_first_berth_and_skis_on_the_first_snowfield():
    region, start = get_shared_region(), make_start("floats")
    assert (start.east_m, start.north_m) == region.docks[0].berth_position[:2]
    assert start.parking_brake
    assert not make_start("floats", "[[at]]\nt = 0\nthrottle = 1").parking_brake
    start = make_start("skis")
    assert region.snowfields[0].contains_point(start.east_m, start.north_m)


def test_floats_start_on_open_water_in_winter():
    start = make_start("floats", '[weather]\nseason = "winter"')
    region = get_shared_region()
    index = [dock.berth_position[:2] for dock in region.docks].index((start.east_m, start.north_m))
    assert region.water_sites[index].kind == "fjord"


def test_a_name_selects_the_site_that_exists_in_the_season():
    region = get_shared_region()
    lake = next(site for site in region.water_sites if site.kind == "lake")
    assert find_site(region, lake.name.upper(), "autumn") is lake
    ice = find_site(region, lake.name, "winter")
    assert ice.kind == "frozen_lake" and ice in region.snow_sites
    with pytest.raises(InputError, match='season = "winter"'):
        find_site(region, ice.name, "summer")
    with pytest.raises(InputError, match=f"no strip is named .*{lake.name}"):
        find_site(region, lake.name[:-1], "autumn")
