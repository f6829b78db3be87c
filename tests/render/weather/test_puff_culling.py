from types import SimpleNamespace

import numpy as np
import pytest

from game.render.texture_files import load_texels
from game.render.weather.camera_weather import sample_camera_weather
from game.render.weather.cloud_renderer import PUFF_ATLAS_NAME
from game.render.weather.maps import WeatherMaps
from game.render.weather.puff_occlusion import compute_exposures
from game.render.weather.puff_outlines import (
    CELL_SIZE,
    MIN_OPACITY,
    UNIT_RADIUS,
    compute_opacities,
    fit_outlines,
)
from game.world.flat_terrain import FlatTerrain
from game.world.weather.config import WeatherConfig
from game.world.weather.weather import Weather


def rasterise_fan(corners):
    axis = (np.arange(CELL_SIZE) + 0.5 - CELL_SIZE / 2) / UNIT_RADIUS
    points, corners = axis + 1j * axis[:, None], corners @ (1, 1j)
    mask = np.zeros(points.shape, bool)
    for index in range(2, len(corners)):
        a, b, c = corners[[0, index - 1, index]]
        edges = (a, b), (b, c), (c, a)
        mask |= np.all([((points - start) / (end - start)).imag >= 0 for start, end in edges], 0)
    return mask


def test_an_outline_encloses_its_puff_and_a_core_is_opaque():
    atlas = load_texels(PUFF_ATLAS_NAME)
    for opacities, corners in zip(compute_opacities(atlas), fit_outlines(atlas), strict=True):
        outline, core = rasterise_fan(corners[:, :2] * 1.001), rasterise_fan(corners[:, 2:])
        assert opacities[~outline].max() <= MIN_OPACITY
        assert opacities[core].min() == 1.0
        assert outline.sum() < 2.6 * core.sum()


@pytest.mark.parametrize(("cover", "expected_exposure"), [(1.0, 0.0), (0.001, 1.0)])
def test_a_deck_hides_the_billboards_just_above_its_base(cover, expected_exposure):
    config = WeatherConfig(cloud_cover=cover, cloud_base_m=1000.0, cloud_top_m=1600.0)
    weather, position = Weather(config), (0.0, 0.0, 500.0)
    maps = WeatherMaps(weather, FlatTerrain(), 0.0)
    maps.advance_time(0.0)
    maps.stop_worker()
    offsets_m = np.array([[4000.0], [0.0], [560.0]], np.float32)
    exposures = compute_exposures(
        SimpleNamespace(camera_position=position),
        maps,
        offsets_m,
        np.linalg.norm(offsets_m, axis=0),
        np.array([165.0], np.float32),
        np.array([False]),
        sample_camera_weather(weather, maps, position, 0.0),
    )
    assert exposures.tolist() == [expected_exposure]
