import math

import numpy as np
import pytest

from game.world import grid
from game.world.environment import Environment
from game.world.flat_terrain import FlatTerrain
from game.world.water import MAX_RIVER_DEPTH_M, Water, WaterSample
from game.world.waves import MAX_WAVE_COUNT, SeaState
from game.world.wind import Wind
from tests.region_helpers import get_shared_region

LAKE_RADIUS_M = 4000.0


def create_round_lake():
    terrain = FlatTerrain(surface="water")
    nodes_m = np.linspace(-grid.HALF_EXTENT_M, grid.HALF_EXTENT_M, 513)
    shore_m = np.hypot(nodes_m, nodes_m[:, None]) - LAKE_RADIUS_M
    terrain.shore = shore_m.clip(-400, 400).astype(np.float16)
    return terrain


def create_water(terrain, wind_mps=0.0, from_deg=270.0, season="autumn"):
    return Water(terrain, Environment(wind=Wind(from_deg, wind_mps), season=season))


def compute_offsets_m(water, points):
    return np.array([water.compute_wave_offset_m(*point, water.sample(*point)) for point in points])


def test_the_calm_test_field_is_deep_level_and_glassy():
    sample = create_water(FlatTerrain(surface="water")).sample(10.0, 20.0, 3.0)
    assert sample == WaterSample(depth_m=pytest.approx(30.0, abs=0.1), wave_scale=1.0)


@pytest.mark.parametrize("surface", ["grass", "ice"])
def test_land_and_ice_have_no_water(surface):
    assert create_water(FlatTerrain(surface=surface), 10.0).sample(0.0, 0.0, 0.0) == WaterSample()


def test_the_bed_shelves_smoothly_and_the_waves_fade_toward_the_shore():
    water = create_water(create_round_lake(), 10.0)
    samples = [water.sample(LAKE_RADIUS_M - m, 0.0, 0.0) for m in np.arange(-2.0, 60.0, 0.5)]
    depth_steps_m = np.diff([sample.depth_m for sample in samples])
    assert samples[3].depth_m == samples[7].wave_height_m == 0.0
    assert 0.0 <= depth_steps_m.min() <= depth_steps_m.max() < 0.13
    assert samples[-1].depth_m > 5.0
    assert samples[-1].wave_height_m > 0.3


def test_waves_grow_higher_and_longer_with_fetch_and_with_wind():
    lake = create_round_lake()
    by_fetch = [create_water(lake, 8.0).sample_sea_state(m, 0.0, 0.0) for m in (-3850, -3000, 2000)]
    by_wind = [create_water(lake, mps).sample_sea_state(0.0, 0.0, 0.0) for mps in (3.0, 6.0, 12.0)]
    for small, medium, large in (by_fetch, by_wind):
        assert 0 < small.wave_height_m < medium.wave_height_m / 1.8 < large.wave_height_m / 1.8**2
        assert small.wavelength_m < medium.wavelength_m < large.wavelength_m
    assert by_fetch[1].fetch_m == pytest.approx(1000.0, rel=0.15)


def test_the_surface_has_the_significant_height_of_its_sample():
    water = create_water(FlatTerrain(surface="water"), 9.0)
    points = np.random.default_rng(1).uniform(0, 150, (1500, 3)).tolist()
    expected_m = water.sample(0.0, 0.0, 0.0).wave_height_m
    assert 4 * compute_offsets_m(water, points).std() == pytest.approx(expected_m, rel=0.06)


@pytest.mark.parametrize("heading_deg", range(0, 360, 50))
def test_waves_travel_downwind(heading_deg):
    east, north = math.sin(math.radians(heading_deg)), math.cos(math.radians(heading_deg))
    waves = SeaState(7 * east, 7 * north, 2000.0).list_waves()
    assert len(waves) == MAX_WAVE_COUNT
    for wave in waves:
        k = math.hypot(wave.k_east, wave.k_north)
        assert (wave.k_east * east + wave.k_north * north) / k > 0.49
        assert wave.omega**2 == pytest.approx(9.81 * k, rel=0.001)


def test_the_surface_is_continuous_as_the_sea_state_changes():
    water, offsets_m = create_water(FlatTerrain(surface="water")), []
    for fraction in np.linspace(0, 1, 3000):
        wind_mps, angle_rad = 12 * fraction, 7 * fraction
        state = SeaState(wind_mps * math.sin(angle_rad), wind_mps * math.cos(angle_rad), 4000.0)
        sample = WaterSample(waves=state.list_waves())
        offsets_m.append(water.compute_wave_offset_m(5000.0, -900.0, 77.0, sample))
    assert np.abs(np.diff(offsets_m)).max() < 0.003 < np.ptp(offsets_m) / 50


def test_a_river_is_shallow_rippled_and_flows_downstream():
    region = get_shared_region()
    water, river = create_water(region), max(region.rivers, key=len)
    is_reach = np.abs(grid.sample_bilinear(region.shore, *river.T) + 22) < 8
    samples = np.array([water.sample(*point, 0.0)[:4] for point in river[is_reach].tolist()])
    tangents = np.gradient(river, axis=0)[is_reach]
    downstream_mps = (samples[:, 1:3] * tangents).sum(axis=1) / np.hypot(*tangents.T)
    assert np.median(downstream_mps) > 1.2
    assert 1.0 < np.median(samples[:, 0]) < 1.2 * MAX_RIVER_DEPTH_M
    assert np.median(samples[:, 3]) > 0.9


def test_only_a_river_has_a_current_at_its_dock():
    region = get_shared_region()
    water = create_water(region)
    for site, dock in zip(region.water_sites, region.docks, strict=True):
        current_mps = math.hypot(*water.sample(*dock.berth_position[:2], 0.0)[1:3])
        assert (current_mps > 0.3) == (site.kind == "river_reach")
