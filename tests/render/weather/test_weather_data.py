import numpy as np
import pytest

from game.render.meshes import get_channel_views
from game.render.scenery.daylight import interpolate_daylight
from game.render.weather.camera_weather import sample_camera_weather
from game.render.weather.cloud_light import SkyCover, grade_palette
from game.render.weather.keyframes import build_keyframe
from game.render.weather.maps import WeatherMaps
from game.render.weather.puff_selection import pair_puffs
from game.render.weather.showers import ShowerTable
from game.world.flat_terrain import FlatTerrain
from game.world.weather.config import WeatherConfig
from game.world.weather.weather import Weather
from game.world.weather.weather_map import KEYFRAME_INTERVAL_S, MAP_CELL_M, MAP_SIZE, MAP_WIDTH_M


@pytest.fixture(scope="module")
def rain():
    weather = Weather(WeatherConfig("rain"))
    maps = WeatherMaps(weather, FlatTerrain(), puff_detail=0.0)
    yield weather, maps
    maps.stop_worker()


def read_top_m(maps, row, column):
    """Blend a texel of the cloud map as weather.glsl does."""
    image = maps.shader_inputs["cloud_map"].get_ram_image()
    _, even, _, odd = get_channel_views(image, (MAP_SIZE, MAP_SIZE, 4), "float32")
    return even[row, column] + (odd[row, column] - even[row, column]) * maps.odd_weight


@pytest.mark.parametrize("step_s", [0.02, -0.02])
def test_the_cloud_map_follows_the_simulation_across_a_keyframe(rain, step_s):
    weather, maps = rain
    for t in 2 * KEYFRAME_INTERVAL_S + step_s * np.arange(-3.5, 9):
        maps.advance_time(t)
        for row, column in ((40, 300), (256, 256), (411, 97)):
            position_m = (np.array([column, row]) + 0.5) * MAP_CELL_M - MAP_WIDTH_M / 2
            expected_m = weather.sample_column(*(position_m + maps.drift_m), t).top_m
            assert read_top_m(maps, row, column) == pytest.approx(expected_m, abs=1.0)


def test_a_new_keyframe_uploads_one_texture_per_frame(rain):
    _, maps = rain
    maps.advance_time(KEYFRAME_INTERVAL_S - 0.01)
    upload_counts = []
    for frame in range(8):
        versions = [texture.get_image_modified().seq for texture in maps.shader_inputs.values()]
        maps.advance_time(KEYFRAME_INTERVAL_S + 0.02 * frame)
        pairs = zip(maps.shader_inputs.values(), versions, strict=True)
        upload_counts.append(sum(texture.get_image_modified().seq != seq for texture, seq in pairs))
    assert upload_counts == [1, 1, 1, 1, 1, 0, 0, 0]


def test_the_shower_table_starts_at_the_precipitation_around_the_camera(rain):
    weather, maps = rain
    maps.advance_time(20.0)
    table = ShowerTable()
    for east_m in range(-9000, 9000, 1500):
        table.update_texels(maps, east_m, 700.0)
        nearest = np.frombuffer(table.texture.get_ram_image(), np.float32)[0]
        expected = weather.sample_column(east_m, 700.0, 20.0).precipitation
        assert nearest == pytest.approx(expected, abs=0.05)


def test_the_sunlight_returns_smoothly_in_a_climb_through_a_deck(rain):
    weather, maps = rain
    maps.advance_time(20.0)
    palette, _ = interpolate_daylight(25.0)
    fractions = []
    for alt_m in range(0, 3000, 4):
        camera = sample_camera_weather(weather, maps, (0.0, 0.0, alt_m), 20.0)
        cover = SkyCover(camera.overcast, camera.darkness, camera.snowfall)
        fractions.append(grade_palette(palette, 0.42, cover)[0, 1] / palette.sun[1])
    assert (fractions[0], fractions[-1]) == (0.0, 1.0)
    assert 0 <= np.diff(fractions).min() <= np.diff(fractions).max() < 0.06


def test_billboards_lie_in_the_simulated_cloud_and_keep_their_identity():
    weather = Weather(WeatherConfig("fair"))
    first, second = (build_keyframe(weather, index, 1.0).puffs for index in (0, 1))
    east_m, north_m, alt_m, radius_m = first.values_m[:4]
    base_m, top_m, _, _ = weather.sample_columns(east_m, north_m, 0.0)
    assert np.mean((top_m > base_m) & (alt_m + 0.7 * radius_m < top_m)) > 0.98
    assert len(np.unique(first.ids)) == len(first.ids)
    start, end = pair_puffs(first, second)
    assert np.hypot(*(end[:2] - start[:2])).max() < 1000
    assert np.mean(start[7] * end[7]) > 0.3
