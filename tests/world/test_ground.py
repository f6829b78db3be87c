import numpy as np
import pytest

from game.world import grid
from game.world.chart import ICE_COLOUR, convert_to_chart_pixel, draw_chart
from game.world.environment import create_environment
from game.world.flat_terrain import FlatTerrain
from game.world.grid import CELL_SIZE_M, HALF_EXTENT_M
from game.world.ground import PACKED_MARGIN_M, Ground, get_strip_surface
from game.world.seasonal_cover import sample_layer
from game.world.weather.config import WeatherConfig
from tests.region_helpers import get_shared_region


@pytest.fixture(scope="module")
def region():
    return get_shared_region()


def sample_positions(mask, count=200):
    nodes = np.random.default_rng(1).choice(np.argwhere(mask), count)
    return (nodes[:, ::-1] * CELL_SIZE_M - HALF_EXTENT_M).tolist()


def list_surface_names(ground, positions):
    return [ground.get_surface(*position[:2]).name for position in positions]


def find_lake_mask(region):
    return (region.shore < -90) & (region.heights > 1)


def test_dry_autumn_is_the_terrain_itself(region):
    ground = Ground(region)
    for position in sample_positions(region.heights >= 0):
        assert ground.get_surface(*position) is region.get_surface(*position)


def test_lakes_freeze_to_their_shores(region):
    levels_m, counts = np.unique(region.heights[find_lake_mask(region)], return_counts=True)
    is_lake = np.isin(region.heights, levels_m[counts > 200]) & (region.shore < -2)
    names = list_surface_names(Ground(region, "winter"), sample_positions(is_lake, 500))
    assert names.count("ice") > 490  # The others are rivers at a lake's level.


def test_the_sea_and_sloping_rivers_stay_open(region):
    ground = Ground(region, "winter")
    sea = sample_positions((region.shore < 0) & (region.heights <= 0))
    assert set(list_surface_names(ground, sea)) == {"water"}
    is_sloping = np.abs(np.gradient(region.heights)).sum(axis=0) > 0.05
    rivers = list_surface_names(ground, sample_positions((region.shore < -2) & is_sloping))
    assert rivers.count("water") > 190  # The others are at a lake's edge.


def test_strips_and_villages_are_packed_snow(region):
    ground = Ground(region, "winter")
    for strip in region.strips:
        corner = strip.get_position(strip.length_m / 2, strip.width_m / 2 + PACKED_MARGIN_M - 0.1)
        assert ground.get_surface(*strip.get_position(0)[:2]).name == "packed_snow"
        assert ground.get_surface(*corner[:2]).name in ("packed_snow", "water", "ice")
    buildings = [prop.position for prop in region.props if prop.kind in ("house", "hangar")]
    assert set(list_surface_names(ground, buildings)) == {"packed_snow"}


def test_other_land_is_powder_or_steep_rock(region):
    ground, slopes = Ground(region, "winter"), np.hypot(*np.gradient(region.heights, CELL_SIZE_M))
    gentle = sample_positions((slopes < 0.4) & (region.heights > 300) & (region.shore > 0))
    assert list_surface_names(ground, gentle).count("powder") > 190
    cliffs = sample_positions((slopes > 1.4) & (region.cover.rock[:] > 200))
    assert set(list_surface_names(ground, cliffs)) <= {"rock", "powder"}
    assert list_surface_names(ground, cliffs).count("rock") > 100


def test_summer_melts_most_of_the_snow(region):
    snowfields = sample_positions(region.cover.snow[:] > 200, 10_000)
    names = list_surface_names(Ground(region, "summer"), snowfields)
    assert set(names) == {"snow", "rock"}
    assert names.count("snow") < names.count("rock")


def test_the_scalar_sample_matches_the_array_sample(region):
    east_m, north_m = np.random.default_rng(2).uniform(-15_000, 15_000, (2, 300))
    expected = grid.sample_bilinear(region.summer_snow, east_m, north_m)
    actual = [
        sample_layer(region.summer_snow, *point) for point in zip(east_m, north_m, strict=True)
    ]
    assert expected.any()
    assert actual == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(("preset", "season"), [("rain", "autumn"), ("clear", "winter")])
def test_planning_has_the_surface_that_the_tyres_get(region, preset, season):
    environment, ground = (
        create_environment(region, WeatherConfig(preset), season),
        Ground(region, season),
    )
    for strip in region.strips:
        position = strip.get_position(0)
        ground.wetness = environment.weather.sample(*position, 0.0).wetness
        assert get_strip_surface(strip, environment) == ground.get_surface(*position[:2])


@pytest.mark.parametrize("season", ["summer", "autumn", "winter"])
def test_the_ice_field_is_ice_in_every_season(season):
    assert Ground(FlatTerrain(surface="ice"), season).get_surface(1e5, -1e5).name == "ice"


def test_the_winter_chart_shows_ice_on_lakes(region):
    chart = draw_chart(region, 256, "winter")
    positions = sample_positions(find_lake_mask(region) & (region.shore < -300), 20)
    x, y = np.array([convert_to_chart_pixel(*position, 256) for position in positions], int).T
    assert np.median(chart[y, x], axis=0) == pytest.approx(ICE_COLOUR, abs=8)
