"""The ground as each season and rain draw it."""

import numpy as np
import pytest
from msgspec.structs import replace

from game.render.preset_adaptation import adapt_preset
from game.render.quality import LOW
from game.render.scenery.ground_conditions import adapt_preset_to_ground
from game.render.scenery.scenery import Scenery
from game.world.environment import create_environment
from game.world.flat_terrain import FlatTerrain
from game.world.grid import CELL_SIZE_M, HALF_EXTENT_M
from game.world.ground import Ground
from game.world.weather.config import CLEAR_WEATHER, WeatherConfig
from tests.region_helpers import get_shared_region
from tools.offscreen_renderer import OffscreenRenderer


def render_from_above(terrain, season, positions, config=CLEAR_WEATHER):
    """Return the mean colour of the ground within about 4 m of each position."""
    environment = create_environment(terrain, config, season, hour=13.0)
    quality = adapt_preset_to_ground(adapt_preset(LOW, environment), terrain, season)
    renderer = OffscreenRenderer((32, 32), quality)
    scenery = Scenery(
        renderer.root, renderer.window, renderer.camera, terrain, quality, environment
    )
    colours = []
    for east_m, north_m in positions:
        alt_m = terrain.get_elevation_m(east_m, north_m)
        frame = renderer.aim_camera((east_m, north_m - 0.1, alt_m + 5), (east_m, north_m, alt_m))
        scenery.update_frame(replace(frame, environment=environment))
        colours.append(np.asarray(renderer.render_image()).mean(axis=(0, 1)))
    scenery.destroy_nodes()
    renderer.close()
    return np.array(colours)


@pytest.mark.sweep
def test_winter_is_bright_and_blue_but_not_clipped():
    ((red, _, blue),) = render_from_above(FlatTerrain(), "winter", [(0.0, 0.0)])
    assert 150 < red < blue < 245


@pytest.mark.sweep
def test_summer_tundra_is_green_and_autumn_tundra_is_not():
    terrain, positions = FlatTerrain(surface="tundra"), [(90.0 * index, 0.0) for index in range(6)]
    summer, autumn = (
        render_from_above(terrain, season, positions).mean(axis=0)
        for season in ("summer", "autumn")
    )
    assert summer[1] > summer[0]
    assert autumn[1] < autumn[0]


@pytest.mark.sweep
def test_rain_darkens_the_ground(monkeypatch):
    terrain = FlatTerrain(surface="gravel")
    wet = render_from_above(terrain, "autumn", [(0.0, 0.0)], WeatherConfig("rain"))
    monkeypatch.setattr("game.world.weather.weather.Weather._compute_wetness", lambda *_: 0.0)
    dry = render_from_above(terrain, "autumn", [(0.0, 0.0)], WeatherConfig("rain"))
    assert wet.mean() < 0.93 * dry.mean()


@pytest.mark.sweep
def test_water_is_drawn_dark_only_where_it_would_not_bear_an_aircraft():
    region = get_shared_region()
    nodes = np.argwhere((region.shore < -8) & (region.shore > -30) & (region.heights > 1))
    positions = np.random.default_rng(1).choice(nodes, 60)[:, ::-1] * CELL_SIZE_M - HALF_EXTENT_M
    ground, positions = Ground(region, "winter"), positions.tolist()
    is_ice = np.array([ground.get_surface(*position).name == "ice" for position in positions])
    reds = render_from_above(region, "winter", positions)[:, 0]
    assert 5 < is_ice.sum() < 55
    assert reds[is_ice].min() > np.percentile(reds[~is_ice], 90)
