"""Water and snow sites. test_islands.py checks their corridors with those of the strips."""

import math
from pathlib import Path

import numpy as np
import pytest

from game.storage.region_file import decode_region, encode_region, read_region
from game.world.environment import Environment
from game.world.ground import Ground
from game.world.sites.availability import get_small_lake, list_usable_sites
from game.world.sites.camp import SiteCamp
from game.world.water import Water
from tests.region_helpers import get_shared_region
from tests.sweep_helpers import mark_sweep_cases


@pytest.fixture(scope="module", params=mark_sweep_cases(range(1, 11), [1]))
def region(request):
    return get_shared_region(request.param)


def sample_lane(site, margin_m=0.0):
    """Return a grid of positions on the plane of `site`, from its first threshold."""
    return [
        site.get_position(along * (site.length_m / 2 + margin_m), right * site.width_m / 2)
        for along in np.linspace(-1, 1, 30)
        for right in (-1, 0, 1)
    ]


def test_a_region_has_sites_of_each_kind_with_distinct_names(region):
    home, kinds = region.strips[0], [site.kind for site in region.water_sites]
    assert len(kinds) >= 6 and {"lake", "fjord"} <= set(kinds)
    assert math.dist(region.water_sites[0].get_position(0), home.get_position(0)) < 7000
    assert get_small_lake(region).length_m == 450
    assert [site.slope_deg for site in region.snowfields] == [4, 6, 8, 10]
    assert len(region.snow_sites) == 4 + kinds.count("lake")
    names = [site.name for site in (*region.strips, *region.water_sites, *region.snow_sites)]
    assert len(set(names)) == len(names)


def test_lanes_and_berths_are_open_water_a_metre_deep(region):
    water = Water(region, Environment())
    for site, dock in zip(region.water_sites, region.docks, strict=True):
        berth = [dock.get_position(along_m, 3.5) for along_m in range(-15, 61, 5)]
        assert dock.site_name == site.name and dock.berth_position == berth[3]
        for east_m, north_m, _ in (*sample_lane(site, 30), *berth):
            assert water.sample(east_m, north_m, 0.0).depth_m >= 1, site.name
        for east_m, north_m, alt_m in (*sample_lane(site), dock.berth_position):
            assert region.get_elevation_m(east_m, north_m) == pytest.approx(alt_m, abs=0.3)
        assert not region.find_obstacles(*dock.berth_position[:2], 5.0), site.name
        assert not site.contains_point(dock.east_m, dock.north_m, 5.0)


def test_a_snowfield_is_an_even_ramp_with_a_level_top(region):
    for site in region.snowfields:
        for east_m, north_m, alt_m in sample_lane(site)[:63]:
            assert region.get_elevation_m(east_m, north_m) == pytest.approx(alt_m, abs=0.5)
        for along_m, right_m in ((-15, -20), (-15, 20), (0, 0), (30, 0)):
            east_m, north_m, _ = site.get_position(site.length_m / 2 + along_m, right_m)
            assert math.hypot(*region.get_tangent_plane(east_m, north_m)[1:]) < 0.04, site.name
        for obstacle in region.find_obstacles(site.east_m, site.north_m, site.length_m):
            assert not site.contains_point(obstacle.east_m, obstacle.north_m, 9.0)


@pytest.mark.parametrize("season", ["summer", "autumn", "winter"])
def test_each_usable_site_has_the_surface_that_its_gear_needs(region, season):
    ground = Ground(region, season)
    for gear, expected in (
        ("floats", {"water"}),
        ("skis", {"snow", "powder", "packed_snow", "ice"}),
    ):
        sites = list_usable_sites(region, gear, season)
        assert len(sites) >= 3
        for site in sites:
            assert {ground.get_surface(*point[:2]).name for point in sample_lane(site)} <= expected
    assert list_usable_sites(region, "wheels", season) == list(region.strips)


def test_a_cabin_stands_on_land_and_each_buoy_floats(region):
    for site, dock in zip(region.water_sites, region.docks, strict=True):
        fixtures = SiteCamp(region, site, dock).get_layout().fixtures
        assert {"dock", "gangway", "cabin", "windsock", "buoy"} <= {f.kind for f in fixtures}
        for kind, position, *_ in fixtures:
            surface = region.get_surface(position.real, position.imag).name
            assert kind not in ("cabin", "buoy") or (surface == "water") == (kind == "buoy")


def test_snowfields_are_mostly_cut_and_are_far_from_every_strip(region):
    rise_m = region.heights - region.copy_stored_layers()[0]
    assert rise_m.max() < 35
    assert rise_m[rise_m > 0].sum() < -0.2 * rise_m[rise_m < 0].sum()
    for site in region.snowfields:
        assert min(math.dist(site.get_position(0), s.get_position(0)) for s in region.strips) > 1500


@pytest.mark.sweep
def test_a_stored_region_has_no_snowfields_and_gains_the_same_sites():
    region = get_shared_region()
    data = encode_region(region)
    decoded = decode_region(data, "test")
    assert not decoded.are_water_sites_derived
    assert np.array_equal(decoded.heights, region.heights) and encode_region(decoded) == data
    assert (decoded.snow_sites, decoded.docks) == (region.snow_sites, region.docks)


def test_a_region_with_no_mountains_or_lakes_has_no_sites():
    region = read_region(Path(__file__).parents[1] / "samples" / "v1.region")
    assert (region.water_sites, region.snow_sites) == ((), ())
