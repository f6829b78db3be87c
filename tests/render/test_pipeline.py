"""The HDR passes, tested with unlit meshes that emit a known linear light."""

from dataclasses import replace

import numpy as np
import pytest
from panda3d.core import Shader

from game.render.meshes import attach_geom, make_geom, make_quad_indices
from game.render.quality import HIGH, LOW
from game.render.shader_loader import build_shader_source, make_alpha_coverage_attrib
from tools.offscreen_renderer import OffscreenRenderer

VERTEX_SHADER = """#version 330 core
uniform mat4 p3d_ModelViewProjectionMatrix;
in vec4 p3d_Vertex;
out vec3 position;
void main() {
    position = p3d_Vertex.xyz;
    gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex;
}"""
FRAGMENT_MAIN = """
uniform float light;
in vec3 position;
out vec4 frag_colour;
void main() { frag_colour = vec4(apply_tone_map(vec3(%s)), %s); }"""
KEY_LIGHT = 0.19  # Eye adaptation leaves this unchanged.
FRAME_S = 1 / 60


class Stage(OffscreenRenderer):
    """The camera is at the origin and looks along y."""

    def __init__(self, quality=HIGH):
        super().__init__((96, 64), quality)
        self.quality = replace(quality, shadow_maps=False)

    def add_quad(self, corners, light, expression="light", alpha="1.0"):
        node = attach_geom(self.root, "quad", make_geom(make_quad_indices(1), corners))
        source = build_shader_source("alpha_coverage.glsl", self.quality)
        fragment = source + FRAGMENT_MAIN % (expression, alpha)
        node.set_shader(Shader.make(Shader.SL_GLSL, VERTEX_SHADER, fragment))
        node.set_shader_input("light", light)
        node.set_two_sided(True)
        return node

    def add_wall(self, distance_m, light, half_size_m=500, **shader_parts):
        signs = ((-1, -1), (1, -1), (1, 1), (-1, 1))
        corners = [(x * half_size_m, distance_m, z * half_size_m) for x, z in signs]
        return self.add_quad(corners, light, **shader_parts)

    def render_levels(self):
        return np.asarray(self.render_image().convert("L"), float)

    def advance_and_render(self, dt_s=FRAME_S):
        self.viewport.advance_frame(dt_s)
        return self.render_levels()


@pytest.fixture
def stage():
    stage = Stage()
    yield stage
    stage.close()


@pytest.mark.parametrize("quality", [LOW, HIGH], ids=["low", "high"])
def test_the_tone_curve_and_exposure_compensation_are_the_same_at_every_level(quality):
    stage = Stage(quality)
    stage.add_wall(10, KEY_LIGHT)
    for stops in (0, 1, -2):
        stage.viewport.set_exposure_compensation(stops)
        light = KEY_LIGHT * 2**stops
        expected = 255 * (light / (0.62 + 0.8 * light**2) ** 0.5) ** 0.5
        assert stage.render_levels().mean() == pytest.approx(expected, abs=1)
    stage.close()


def test_a_very_bright_edge_is_antialiased_and_blooms(stage):
    stage.add_wall(900, 0.02, half_size_m=5000)
    unlit = stage.render_levels()
    stage.add_quad([(-2000, 800, -90), (2000, 800, 110), (2000, 800, 130), (-2000, 800, -40)], 8.0)
    image = stage.render_levels()
    # A linear resolve would saturate every pixel that has one bright sample.
    assert ((image > 160) & (image < 240)).any(axis=0).mean() > 0.6
    assert image[24].mean() > image[0].mean() + 10
    assert image[0].mean() < unlit[0].mean() + 45


def test_a_nan_stays_in_its_own_pixels(stage):
    stage.add_wall(10, KEY_LIGHT)
    expected = stage.render_levels()
    stage.add_wall(9.99, 0.0, half_size_m=0.2, expression="light / light")
    assert np.abs(stage.render_levels() - expected)[:20].max() <= 2


def test_the_eye_adapts_gradually_in_motion_and_at_once_in_a_still(stage):
    wall = stage.add_wall(10, 1.0)
    stage.advance_and_render()
    wall.set_shader_input("light", 0.03)
    levels = [stage.advance_and_render(0.3).mean() for _ in range(4)]
    settled = stage.advance_and_render(0.0).mean()
    assert (np.diff([*levels, settled]) > 0.5).all()
    assert settled < 80  # The dark scene still looks dark.

    wall.set_shader_input("light", 1.0)
    stage.advance_and_render()
    wall.set_shader_input("light", 0.03)
    stage.viewport.advance_frame(FRAME_S)  # This frame is not drawn, as before a screenshot.
    assert stage.advance_and_render().mean() == pytest.approx(settled, abs=0.1)


def test_occlusion_darkens_a_corner_but_not_a_plane_or_the_background_of_an_object(stage):
    stage.add_wall(10, 0.1)
    stage.add_quad([(-50, 1, -2), (50, 1, -2), (50, 10, -2), (-50, 10, -2)], 0.1)
    stage.add_wall(4, 0.1, half_size_m=0.3)
    image = stage.render_levels()
    open_level = np.median(image[:10])
    assert image[44:46].mean() < open_level - 6
    assert np.abs(image[:37] - open_level).max() <= 2
    assert np.abs(image[56:] - open_level).max() <= 2


def test_the_temporal_filter_reduces_shimmer_and_does_not_lag(stage):
    # A ramp of light, with stripes much finer than a pixel.
    pattern = "light * (1.0 + 0.6 * sin(position.x * 0.2) + 0.3 * sin(position.x * 91.0))"
    stage.add_wall(100, KEY_LIGHT, expression=pattern)

    def render_pass(dt_s):
        frames = []
        for index in range(8):
            stage.camera.set_x(index * 1.597)  # one pixel per frame
            stage.camera.set_x(stage.camera, index % 2 * 0.03)
            frames.append(np.roll(stage.advance_and_render(dt_s)[32], index)[12:-4])
        return np.array(frames[4:])

    stills, filtered = render_pass(0.0), render_pass(FRAME_S)
    assert filtered.std(axis=0).mean() < 0.5 * stills.std(axis=0).mean()
    shifts = [np.roll(stills.mean(axis=0), shift_px) for shift_px in (-1, 0, 1)]
    errors = [np.abs(filtered.mean(axis=0) - shifted).mean() for shifted in shifts]
    assert errors[1] < 0.5 * min(errors[0], errors[2])


def test_alpha_to_coverage_antialiases_a_cutout(stage):
    stage.add_wall(900, 0.0, half_size_m=5000)
    alpha = "apply_alpha_cutoff(position.z + 0.1 * position.x, 0.0)"
    leaf = stage.add_wall(800, KEY_LIGHT, half_size_m=5000, alpha=alpha)

    def count_edge_pixels():
        image = stage.render_levels()
        return ((image > 40) & (image < 0.9 * image.max())).sum()

    assert count_edge_pixels() == 0
    leaf.set_attrib(make_alpha_coverage_attrib(HIGH))
    assert count_edge_pixels() > 48
