"""A culled cell of the sky dome never uncovers the window's clear colour."""

import numpy as np
import pytest

from game.render.quality import LOW
from game.render.scenery.sky import DOME_NAME
from game.world.environment import create_environment
from game.world.flat_terrain import FlatTerrain
from game.world.weather.config import WeatherConfig
from tools.review_sites import Sightline
from tools.review_weather import WeatherStage, show_sightline


def measure_clear_colour_leak(renderer):
    """Return the greatest change of a pixel above the horizon, from a black clear to a white."""
    images = []
    for level in (0, 1):
        renderer.window.set_clear_color((level, level, level, 1))
        images.append(np.asarray(renderer.render_image(), int))
    return abs(images[0] - images[1])[:90].max()


@pytest.mark.sweep
@pytest.mark.parametrize("preset", ["storm", "overcast", "snow"])
def test_only_sky_behind_opaque_cloud_is_culled(preset):
    terrain = FlatTerrain()
    stage = WeatherStage(terrain, LOW, (160, 120))
    try:
        scene = stage.set_environment(create_environment(terrain, WeatherConfig(preset)))
        dome = stage.renderer.root.find(f"**/{DOME_NAME}").node()
        face_counts = []
        for east_m, alt_m in ((0.0, 50.0), (3000.0, 200.0), (-5000.0, 100.0), (0.0, 7000.0)):
            sightline = Sightline((east_m, 0.0, alt_m), (east_m, 1.0, alt_m + 0.7))
            show_sightline(scene, sightline, shows_aircraft=False, fov_deg=100.0)
            face_counts.append(dome.get_geom(0).get_primitive(0).get_num_faces())
            assert measure_clear_colour_leak(stage.renderer) <= 1
        assert min(face_counts[:-1]) < 0.8 * face_counts[-1]
        stage.renderer.root.find(f"**/{DOME_NAME}").hide()
        assert measure_clear_colour_leak(stage.renderer) > 200
    finally:
        stage.close()
