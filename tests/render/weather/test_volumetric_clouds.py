"""The volumetric pass and the lightning, in a scene with no terrain and a magenta background."""

from dataclasses import replace

import numpy as np
import pytest
from msgspec.structs import replace as replace_fields
from panda3d.core import NodePath, TransparencyAttrib

from game.render.meshes import attach_geom, make_geom, make_quad_indices
from game.render.quality import HIGH
from game.render.scenery.instancing import Frustum
from game.render.scenery.lighting import Lighting
from game.render.shader_loader import load_shader
from game.render.uniform_arrays import make_vector_array
from game.render.weather.lightning import LightningRenderer
from game.render.weather.view import WeatherView
from game.render.weather.volumetric_clouds import VolumetricClouds
from game.sim.snapshot import Snapshot
from game.world.environment import create_environment
from game.world.flat_terrain import FlatTerrain
from game.world.weather.config import WeatherConfig
from game.world.weather.lightning import RISE_S, LightningSchedule
from tools.offscreen_renderer import OffscreenRenderer

SIZE_PX, BASE_M, TOP_M, HOUR = 48, 600.0, 1100.0, 14.0
MAX_DISPLACEMENT_M = 90.0
QUALITY = replace(
    HIGH, weather=True, cloud=True, shadow_maps=False, volumetric_cloud_rows=SIZE_PX // 2
)
TERRAIN = FlatTerrain()
DECK = create_environment(TERRAIN, WeatherConfig(cloud_base_m=BASE_M, cloud_top_m=TOP_M), hour=HOUR)


class CloudStage(OffscreenRenderer):
    def __init__(self):
        super().__init__((SIZE_PX, SIZE_PX), QUALITY)
        self.root.set_shader_input("reflection_plane", make_vector_array(1))
        self.lighting = Lighting(self.root, self.window, QUALITY, HOUR, DECK.season)
        self.weather_view = WeatherView(self.root, NodePath("unused"), TERRAIN, QUALITY)
        self.weather_view.set_weather(DECK.weather)
        self.effects = (
            LightningRenderer(self.root, TERRAIN, QUALITY),
            VolumetricClouds(self.root, self.window, self.camera, QUALITY),
        )
        for output in self.engine.windows:
            if output.name == "scene":
                output.set_clear_color((1, 0, 1, 1))

    def render_view(self, eye, direction=(0, 1, 0), environment=DECK, t=0.0):
        snapshot = Snapshot(t=t, east_m=eye[0], north_m=eye[1], alt_m=eye[2])
        frame = self.aim_camera(eye, tuple(np.add(eye, direction)), snapshot)
        frame = replace_fields(frame, environment=environment)
        self.lighting.update_uniforms(frame)
        self.weather_view.update_frame(
            frame, self.lighting, Frustum(self.camera, self.root, frame, None)
        )
        for effect in self.effects:
            effect.update_frame(frame)
        return np.asarray(self.render_image(), float)

    def render_target(self, alt_m, range_m, is_transparent=False):
        """Return a view with a black diamond at `range_m`, whose edges cut across the pixels."""
        corners = np.array([(-0.3, 1, 0), (0, 1, -0.4), (0.3, 1, 0), (0, 1, 0.4)]) * range_m
        columns = {"normal": [(0, -1, 0)] * 4, "color": [(0, 0, 0, 1)] * 4}
        node = attach_geom(
            self.camera, "target", make_geom(make_quad_indices(1), corners, **columns)
        )
        node.set_shader(load_shader("vertex_colour", QUALITY))
        if is_transparent:
            node.set_transparency(TransparencyAttrib.M_alpha)
            node.set_depth_write(False)
        pixels = self.render_view((0.0, 0.0, alt_m))
        node.remove_node()
        return pixels


@pytest.fixture(scope="module")
def stage():
    stage = CloudStage()
    yield stage
    stage.weather_view.stop_worker()
    stage.close()


def get_centre_level(pixels):
    return pixels[SIZE_PX // 2, SIZE_PX // 2, 1]


def test_cloud_hides_a_far_target_and_not_a_near_one(stage):
    near, far = (stage.render_target(850.0, range_m) for range_m in (2.0, 120.0))
    assert get_centre_level(near) < 0.4 * near[0, 0, 1]
    assert get_centre_level(far) == pytest.approx(far[0, 0, 1], rel=0.1)


def test_no_background_leaks_around_a_silhouette_in_cloud(stage):
    pixels = stage.render_target(850.0, 4.0)
    assert (pixels[..., 0] - pixels[..., 1]).max() < 6


def test_a_transparent_surface_is_drawn_over_the_cloud_behind_it(stage):
    pixels = stage.render_target(850.0, 3.0, is_transparent=True)
    assert get_centre_level(pixels) < 0.4 * pixels[0, 0, 1]


@pytest.mark.parametrize(("surface_m", "inward"), [(BASE_M, 1), (TOP_M, -1)])
def test_a_target_fades_gradually_within_tens_of_metres_of_the_surface(stage, surface_m, inward):
    def measure_level(depth_m):
        return get_centre_level(stage.render_target(surface_m + inward * depth_m, 40.0))

    depths_m = [-MAX_DISPLACEMENT_M, MAX_DISPLACEMENT_M]
    levels = [measure_level(depth_m) for depth_m in depths_m]
    # Bloom from sunlit cloud brightens even a target that is too near for any cloud to cover it.
    clear_level = get_centre_level(stage.render_target(surface_m + inward * depths_m[0], 1.0))
    assert levels[0] == pytest.approx(clear_level, abs=3)
    assert levels[1] > 110
    # Bisection toward the greater change would converge on a discontinuity.
    while depths_m[1] - depths_m[0] > 0.1:
        middle_m = sum(depths_m) / 2
        level = measure_level(middle_m)
        index = int(abs(level - levels[0]) > abs(level - levels[1]))
        depths_m[index], levels[index] = middle_m, level
    assert abs(levels[1] - levels[0]) < 8


def test_a_frame_depends_only_on_the_time_and_the_view(stage):
    first, later, repeated = (
        stage.render_view((0.0, 0.0, TOP_M + 200), (0, 1, -1), t=t) for t in (5.0, 40.0, 5.0)
    )
    assert (first == repeated).all()
    assert abs(first - later).mean() > 1


def test_a_strike_lights_the_cloud_and_shows_a_bolt(stage):
    storm = create_environment(TERRAIN, WeatherConfig("storm"), hour=HOUR)
    strike = next(
        s for s in LightningSchedule(storm.weather).list_strikes(0, 90) if s.reaches_ground
    )
    eye = (strike.east_m, strike.north_m - 600, strike.base_m / 2)
    before, during = (
        stage.render_view(eye, environment=storm, t=strike.t + age_s)[..., 1]
        for age_s in (0.0, RISE_S)
    )
    assert np.median(during) > np.median(before) + 15
    middle_row = during[SIZE_PX // 2 - 4 : SIZE_PX // 2 + 4]
    assert middle_row.max() > np.median(middle_row) + 5
