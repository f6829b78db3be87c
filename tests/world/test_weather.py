"""The weather field: overrides, presets, fronts, and its agreement with the renderer's maps."""

from typing import get_args

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.common.coordinates import convert_heading_to_vector
from game.common.errors import InputError
from game.world.flat_terrain import FlatTerrain
from game.world.weather.config import CloudLowering, FrontConfig, WeatherConfig, WeatherPreset
from game.world.weather.weather import Weather, WeatherSample
from game.world.weather.weather_map import MAP_SIZE, MAP_WIDTH_M, locate_keyframe
from game.world.wind import Wind
from tests.card_helpers import create_card_flight
from tests.region_helpers import get_shared_region

PRESETS = get_args(WeatherPreset)


@pytest.fixture(params=["field", "region"])
def terrain(request):
    return FlatTerrain() if request.param == "field" else get_shared_region(7)


def generate_points(count, half_width_m=24_000.0):
    return np.random.default_rng(1).uniform(-half_width_m, half_width_m, (2, count))


def read_texture(raster, east_m, north_m, mode):
    """Read `raster` as a graphics card does, with linear filtering."""
    x, y = ((m / MAP_WIDTH_M + 0.5) * MAP_SIZE - 0.5 for m in (east_m, north_m))
    total = 0.0
    for row in (np.floor(y), np.floor(y) + 1):
        for column in (np.floor(x), np.floor(x) + 1):
            index = np.ravel_multi_index((int(row), int(column)), raster.shape, mode)
            total += float(raster.flat[index]) * (1 - abs(y - row)) * (1 - abs(x - column))
    return total


def test_the_default_is_clear_and_standard():
    weather = Weather()
    assert weather.is_clear and weather.sample(5.0, 9.0, 0.0, 100.0) == WeatherSample()
    assert weather.sample(0.0, 0.0, 1000.0, 0.0).temperature_c == pytest.approx(8.5)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_solid_layer_and_the_visibility_are_exactly_as_overridden(preset, terrain):
    config = WeatherConfig(preset, 600, 1100, 1.0, visibility_m=3000, temperature_c=3)
    weather = Weather(config, terrain, hour=13.0)
    for index, (east_m, north_m) in enumerate(generate_points(12, 90_000).T):
        samples = [
            weather.sample(east_m, north_m, alt_m, 77.0 * index)
            for alt_m in (599.99, 600.0, 1099.99, 1100.01)
        ]
        assert [sample.in_cloud for sample in samples] == [False, True, True, False]
        assert samples[0].visibility_m == samples[3].visibility_m == 3000
        assert samples[1].visibility_m < 100
        assert samples[1].temperature_c == pytest.approx(3 - 3.9)


@pytest.mark.parametrize("preset", ["clear", "storm"])
@pytest.mark.parametrize("cover", [0.0, 0.1, 0.5, 0.9])
def test_cloud_cover_is_the_fraction_of_the_area(preset, cover, terrain):
    weather = Weather(WeatherConfig(preset, 600, 1100, cover), terrain)
    base_m, top_m, _, precipitation = weather.sample_columns(*generate_points(5000), 500.0)
    assert (top_m > base_m).mean() == pytest.approx(cover, abs=0.03 if cover else 0.0)
    assert top_m.max() <= 1100.001
    # Interpolation spreads precipitation up to one texel beyond a cloud's edge.
    assert precipitation[top_m < base_m].sum() <= 0.03 * precipitation.sum()


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("cloud_base_m = 900\ncloud_top_m = 800", r"cloud_top_m \(800\) must be above"),
        ("front = {cloud_base_m = 900, cloud_top_m = 900}", "must be above cloud_base_m"),
        ("cloud_cover = 1.5", "cloud_cover"),
        ("preset = 'hail'", "preset"),
    ],
)
def test_a_contradictory_card_is_refused(table, message):
    with pytest.raises(InputError, match=message):
        create_card_flight(f"seconds = 1\n[weather]\n{table}")


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    st.sampled_from(PRESETS),
    st.none() | st.floats(0, 12_000),
    st.none() | st.floats(1, 12_000),
    st.none() | st.floats(0, 1),
    st.floats(0, 40),
)
def test_any_valid_overrides_give_finite_values_within_their_limits(
    preset, base_m, top_m, cover, wind_mps
):
    if base_m is not None and top_m is not None:
        top_m += base_m
    weather = Weather(WeatherConfig(preset, base_m, top_m, cover), wind=Wind(10.0, wind_mps))
    columns = weather.sample_columns(*generate_points(200, 1e6), 9000.0)
    assert np.isfinite(columns).all()
    assert 0 <= columns.precipitation.min() <= columns.precipitation.max() <= 1
    if top_m is not None:
        assert columns.top_m.max() <= top_m + 0.01


def test_samples_equal_the_interpolation_of_the_maps():
    front = FrontConfig("storm", from_deg=200, arrival_s=300, width_m=30_000)
    weather = Weather(WeatherConfig("valley_fog", front=front), get_shared_region(7), hour=9.0)
    t = 317.0
    index, blend = locate_keyframe(t)
    maps = weather.build_map(index), weather.build_map(index + 1)
    points = generate_points(60, 35_000)
    columns = np.array(weather.sample_columns(*points, t)).T
    for (east_m, north_m), column in zip(points.T, columns, strict=True):
        expected = np.zeros(4)
        for weight, weather_map in zip((1 - blend, blend), maps, strict=True):
            drifted = (east_m, north_m) - np.multiply(weather_map.drift_mps, t - weather_map.t)
            expected += weight * np.array(
                [
                    read_texture(weather_map.base_m, *drifted, "wrap"),
                    read_texture(weather_map.top_m, *drifted, "wrap"),
                    read_texture(weather_map.fog_top_m, east_m, north_m, "clip"),
                    read_texture(weather_map.precipitation, *drifted, "wrap"),
                ]
            )
        assert weather.sample_column(east_m, north_m, t) == pytest.approx(expected, abs=0.01)
        assert column == pytest.approx(expected, abs=0.01)


def test_a_seed_determines_the_clouds():
    first, other, repeat = (
        Weather(WeatherConfig("fair", seed=seed)).sample_columns(*generate_points(50), 60.0).top_m
        for seed in (1, 2, 1)
    )
    assert (first == repeat).all() and not np.allclose(first, other)


def test_cumulus_is_separate_and_drifts_with_the_wind():
    weather = Weather(WeatherConfig("fair"), wind=Wind(270.0, 5.0))
    assert weather.drift_mps == pytest.approx((7.0, 0.0), abs=1.0)
    east_m, north_m = np.meshgrid(np.arange(-2e4, 2e4, 50.0), np.arange(-2e4, 2e4, 4000.0))
    now = weather.sample_columns(east_m, north_m, 0.0)
    later = weather.sample_columns(east_m + 60 * weather.drift_mps[0], north_m, 60.0)
    is_cloudy = now.top_m > now.base_m
    assert (is_cloudy == (later.top_m > later.base_m)).mean() > 0.95
    mean_chord_m = 50 * is_cloudy.sum() / (np.diff(is_cloudy.astype(int)) == 1).sum()
    assert 500 < mean_chord_m < 1500
    assert np.ptp(now.base_m) < 80


def test_cloud_gathers_and_lowers_on_windward_slopes():
    region, (east_m, north_m) = get_shared_region(7), generate_points(6000)
    east, north = convert_heading_to_vector(60.0)
    downwind_m, upwind_m = (
        region.get_elevations_m(east_m + offset_m * east, north_m + offset_m * north)
        for offset_m in (1500, -1500)
    )
    is_windward, is_lee = downwind_m - upwind_m > 400, upwind_m - downwind_m > 400
    fair, overcast = (
        Weather(WeatherConfig(preset), region, wind=Wind(240.0, 6.0)).sample_columns(
            east_m, north_m, 0.0
        )
        for preset in ("fair", "overcast")
    )
    is_cloudy = fair.top_m > fair.base_m
    assert is_cloudy[is_windward].mean() > 1.4 * is_cloudy[is_lee].mean()
    assert overcast.base_m[is_windward].mean() < overcast.base_m[is_lee].mean() - 80
    elevations_m = region.get_elevations_m(east_m, north_m)
    assert 0.2 < (overcast.base_m < elevations_m)[elevations_m > 1].mean() < 0.45


def test_valley_fog_fills_low_ground_and_clears_during_the_morning():
    region, points = get_shared_region(7), generate_points(4000)
    elevations_m = region.get_elevations_m(*points)
    weather = Weather(WeatherConfig("valley_fog"), region, hour=7.0)
    dawn, morning, noon = (
        weather.sample_columns(*points, 3600.0 * hours).fog_top_m > elevations_m
        for hours in (0, 3.5, 5.1)
    )
    assert dawn.mean() > 1.5 * morning.mean() > 0 and not noon.any()
    assert elevations_m[dawn].max() < 500
    assert not weather.sample(60_000.0, 0.0, 5.0, 0.0).in_cloud


@pytest.mark.parametrize(("preset", "is_snow"), [("rain", False), ("snow", True), ("storm", False)])
def test_showers_are_distinct_and_reduce_the_visibility(preset, is_snow):
    weather, points = Weather(WeatherConfig(preset), FlatTerrain()), generate_points(2000)
    columns = weather.sample_columns(*points, 0.0)
    assert 0.6 < (columns.precipitation == 0).mean() < 0.85
    wettest, driest = columns.precipitation.argmax(), columns.precipitation.argmin()
    inside, outside = (weather.sample(*points[:, index], 2.0, 0.0) for index in (wettest, driest))
    assert inside.is_snow == is_snow and (inside.wetness == 0) == is_snow
    assert inside.visibility_m < 2500 and outside.visibility_m > 15_000
    assert weather.sample(*points[:, wettest], 9000.0, 0.0).precipitation == 0
    turbulence = weather.sample_convection(*points[:, wettest], 0.0).turbulence
    assert (turbulence > 0.9) == (columns.top_m.max() > 4000) == (preset == "storm")


def test_a_front_arrives_on_schedule_from_its_direction():
    front = FrontConfig("overcast", 400, 900, from_deg=270, speed_mps=10, arrival_s=1200)
    weather = Weather(WeatherConfig("overcast", 1000, 1500, front=front))
    bases_m = [weather.sample_column(0.0, 0.0, t).base_m for t in (600, 950, 1200, 1800)]
    assert bases_m == pytest.approx([1000, 850, 700, 400], abs=2)
    assert weather.sample_column(-6000.0, 3000.0, 600.0).base_m == pytest.approx(700, abs=2)
    assert front.compute_arrival_s(-6000.0, 3000.0) == pytest.approx(600)


def test_a_storm_front_brings_cloud_and_wind_to_a_clear_day():
    weather = Weather(WeatherConfig(front=FrontConfig("storm", arrival_s=3000)))
    before, after = (weather.sample_columns(*generate_points(500), t) for t in (0.0, 6000.0))
    assert (before.top_m < before.base_m).all() and (after.top_m > after.base_m).mean() > 0.7
    assert [weather.sample_convection(0.0, 0.0, t).wind_scale for t in (0, 6000)] == [1, 2.5]


def test_a_lowering_follows_its_schedule_only_within_its_radius():
    lowering = CloudLowering(1000, 2000, 2500, 900, 420, 0, 480)
    weather = Weather(WeatherConfig("overcast", 900, lowering=lowering))
    times = np.array([0.0, 100.0, 900.0])
    near, far = (
        weather.sample_columns(np.array(1000.0 + offset_m), np.array(2000.0), times).base_m
        for offset_m in (500, 3200)
    )
    assert near == pytest.approx([900, 800, 420], abs=1) and far == pytest.approx(900)
