"""The wind as terrain and weather change it."""

import cmath
import math

import numpy as np
import pytest

from game.world.environment import create_environment
from game.world.flat_terrain import FlatTerrain
from game.world.grid import CELL_SIZE_M, GRID_SIZE, HALF_EXTENT_M
from game.world.passes import find_passes
from game.world.region import Region
from game.world.terrain_flow import solve_layer_flow
from game.world.weather.config import FrontConfig, WeatherConfig
from game.world.wind import Wind
from tests.region_helpers import get_shared_region

POINTS_M = np.random.default_rng(0).uniform(-2500, 2500, (500, 2)).tolist()


def build_region(compute_elevation_m):
    """Return a region with the elevation `compute_elevation_m(east_m, north_m)`."""
    template = get_shared_region()
    axis_m = np.arange(GRID_SIZE, dtype=np.float32) * CELL_SIZE_M - HALF_EXTENT_M
    heights = np.broadcast_to(compute_elevation_m(axis_m, axis_m[:, None]), template.heights.shape)
    layers = {"shore": template.shore, "cover_pairs": template.cover_pairs}
    return Region(seed=0, name="", heights=heights, strips=(), props=(), rivers=(), **layers)


@pytest.fixture(scope="module")
def ridge():
    """A ridge 800 m high along east_m = 0, with a pass at north_m = 6000."""
    return build_region(
        lambda east_m, north_m: (
            np.exp(-((east_m / 1000) ** 2)) * (800 - 400 * np.exp(-(((north_m - 6000) / 800) ** 2)))
        )
    )


def create_wind(terrain, from_deg, speed_mps, gust_mps=0.0):
    return create_environment(terrain, wind=Wind(from_deg, speed_mps, gust_mps, terrain)).wind


def sample_horizontal(wind, east_m, north_m, alt_m, t=0.0):
    return complex(*wind.create_steady_wind().sample_velocity(east_m, north_m, alt_m, t)[:2])


def measure_vertical_mps(wind, east_m, north_m, alt_m):
    """Return the mean and the standard deviation over two minutes."""
    speeds_mps = [wind.sample_velocity(east_m, north_m, alt_m, t)[2] for t in range(120)]
    return np.mean(speeds_mps), np.std(speeds_mps)


def test_the_layer_flow_matches_the_exact_solution_for_parallel_valleys():
    depth = np.tile(np.exp(np.sin(np.arange(32) * math.tau / 16)), (32, 1)).astype(np.float32)
    assert solve_layer_flow(depth, 1j) == pytest.approx(np.full(depth.shape, 1j), abs=0.01)
    assert solve_layer_flow(depth, 1) == pytest.approx(1 / depth / np.mean(1 / depth), abs=0.01)


def test_the_wind_turns_along_a_valley_and_funnels_through_it():
    valley = build_region(lambda east_m, _: 600 - 600 * np.exp(-((east_m / 800) ** 2)))
    oblique = create_wind(valley, 225, 6)
    low, high = (sample_horizontal(oblique, 0, 0, alt_m) for alt_m in (10, 2000))
    assert math.degrees(cmath.phase(low)) > 72
    assert math.degrees(cmath.phase(high)) == pytest.approx(45)
    assert abs(sample_horizontal(create_wind(valley, 180, 6), 0, 0, 10)) > 1.3 * 6
    assert abs(sample_horizontal(create_wind(valley, 270, 6), 0, 0, 10)) < 0.3 * 6


def test_the_wind_is_faster_on_a_crest_and_fastest_in_a_pass(ridge):
    wind = create_wind(ridge, 270, 6)
    plain, crest, saddle = (
        abs(sample_horizontal(wind, *point, ridge.get_elevation_m(*point) + 10))
        for point in ((-15_000, 0), (0, 0), (0, 6000))
    )
    assert 5 < plain < 6.2 < 7 < crest < 1.2 * crest < saddle < 1.85 * 6


def test_a_ridge_has_smooth_lift_upwind_and_rough_sink_and_shelter_in_its_lee(ridge):
    wind = create_wind(ridge, 270, 10)
    lift_mps, upwind_roughness_mps = measure_vertical_mps(wind, -1000, 0, 500)
    sink_mps, lee_roughness_mps = measure_vertical_mps(wind, 1600, 0, 400)
    assert lift_mps > 1.5 > -1.5 > sink_mps
    assert lee_roughness_mps > 1 > 0.01 > upwind_roughness_mps
    assert measure_vertical_mps(wind, 1600, 0, 1200) == pytest.approx((0, 0), abs=0.1)
    lee, windward = (abs(sample_horizontal(wind, east_m, 0, 100)) for east_m in (1600, -1600))
    assert lee < 0.75 * windward
    assert measure_vertical_mps(create_wind(ridge, 270, 3), 1600, 0, 400)[1] < 0.1


def test_a_region_s_passes_accelerate_a_wind_that_crosses_them():
    region = get_shared_region()
    ratios = [
        abs(sample_horizontal(create_wind(region, p.heading_deg, 1), *p.position[:2], alt_m))
        for p in find_passes(region)
        for alt_m in [p.elevation_m + 10]
    ]
    assert np.median(ratios) > 1.4


def test_the_wind_reported_for_a_strip_is_the_one_flown_in():
    region = get_shared_region()
    wind = create_wind(region, 250, 6, gust_mps=2)
    reported = [complex(*wind.sample_strip_velocity(strip)[:2]) for strip in region.strips]
    for strip, velocity in zip(region.strips, reported, strict=True):
        position = strip.east_m, strip.north_m, strip.elevation_m + 10
        flown = np.mean([complex(*wind.sample_velocity(*position, t)[:2]) for t in range(200)])
        assert flown == pytest.approx(velocity, abs=0.15)
    assert min(map(abs, reported)) < 4.5 < 6.5 < max(map(abs, reported))


def test_the_wind_is_continuous_and_does_not_depend_on_earlier_samples():
    region = get_shared_region()
    track = [(step * 0.4 - 700, step * 0.2, 600, step / 120) for step in range(3000)]
    first, second = (create_environment(region, WeatherConfig("storm")).wind for _ in range(2))
    velocities = [first.sample_velocity(*point) for point in track]
    assert velocities[::-50] == [second.sample_velocity(*point) for point in track[::-50]]
    assert max(map(math.dist, velocities, velocities[1:], strict=False)) < 0.5


def test_calm_clear_air_and_the_clear_test_field_keep_the_plain_wind():
    for terrain, wind in ((get_shared_region(), Wind()), (FlatTerrain(), Wind(270, 8, 3))):
        assert create_environment(terrain, wind=wind).wind is wind


def sample_vertical_speeds(config, hour):
    """Return the mean vertical speeds at 500 m over POINTS_M, and the weather's columns."""
    environment = create_environment(FlatTerrain(), config, "summer", hour, Wind())
    wind, points_m = environment.wind.create_steady_wind(), sorted(POINTS_M)
    speeds_mps = np.array([wind.sample_velocity(*point, 500, 0)[2] for point in points_m])
    return speeds_mps, environment.weather.sample_columns(*np.array(points_m).T, 0)


def test_air_rises_under_cumulus_by_day_and_sinks_between_them():
    speeds_mps, columns = sample_vertical_speeds(WeatherConfig("fair"), 13)
    thickness_m = columns.top_m - columns.base_m
    assert speeds_mps[thickness_m > 400].mean() > 1.5
    assert speeds_mps[thickness_m <= 0].mean() < -0.3
    assert speeds_mps.mean() == pytest.approx(0, abs=0.25)
    assert not sample_vertical_speeds(WeatherConfig("fair"), 1)[0].any()


def test_a_storm_cell_has_a_downdraught_and_turbulence_that_fade_at_the_surface():
    environment = create_environment(FlatTerrain(), WeatherConfig("storm"), hour=1, wind=Wind())
    axis_m = np.arange(-8000.0, 8000.0, 400.0)
    precipitation = environment.weather.sample_columns(axis_m, axis_m[:, None], 60).precipitation
    row, column = np.unravel_index(precipitation.argmax(), precipitation.shape)
    cell = float(axis_m[column]), float(axis_m[row])
    sink_mps, roughness_mps = measure_vertical_mps(environment.wind, *cell, 400)
    assert sink_mps < -3 < 1.5 < roughness_mps
    assert measure_vertical_mps(environment.wind, *cell, 1) == pytest.approx((0, 0), abs=0.1)


def test_the_wind_rises_behind_a_front():
    front = FrontConfig(preset="overcast", arrival_s=1000, wind_scale=2.0)
    wind = create_environment(FlatTerrain(), WeatherConfig(front=front), wind=Wind(270, 4)).wind
    speeds_mps = [abs(sample_horizontal(wind, 0, 0, 50, t)) for t in (0, 1000, 3000)]
    assert speeds_mps == pytest.approx([4, 6, 8], abs=0.05)
