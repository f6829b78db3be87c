from types import SimpleNamespace

import numpy as np
import pytest
from msgspec.structs import replace
from panda3d.core import Shader

from game.render.meshes import attach_geom, make_geom, make_quad_indices
from game.render.quality import HIGH
from game.render.scenery.lighting import Lighting
from game.render.scenery.planar_reflection import PlanarReflection, find_water_level
from game.render.shader_loader import build_shader_source, enable_shadow_casting, load_shader
from game.sim.snapshot import Snapshot
from game.world.flat_terrain import FlatTerrain
from tools.offscreen_renderer import OffscreenRenderer

RECEIVER_BIAS_M = 0.08  # in vertex_lighting.glsl
MIRROR_VERTEX_SHADER = """#version 330 core
uniform mat4 p3d_ModelViewProjectionMatrix;
in vec4 p3d_Vertex;
out vec3 position;
void main() {
    position = p3d_Vertex.xyz;
    gl_Position = p3d_ModelViewProjectionMatrix * p3d_Vertex;
}"""
MIRROR_FRAGMENT_MAIN = """
in vec3 position;
out vec4 frag_colour;
void main() { frag_colour = sample_planar_reflection(position, vec3(0.0, 0.0, 1.0)); }"""


@pytest.fixture
def renderer():
    renderer = OffscreenRenderer((64, 64), HIGH)
    renderer.lighting = Lighting(renderer.root, renderer.window, HIGH, 15.0)
    yield renderer
    renderer.close()


def add_quad(renderer, corners, colour=(0.5, 0.5, 0.5, 1)):
    geom = make_geom(make_quad_indices(1), corners, normal=[(0, 0, 1)] * 4, color=[colour] * 4)
    node = attach_geom(renderer.root, "quad", geom)
    node.set_shader(load_shader("vertex_colour", HIGH))
    return node


def add_square(renderer, half_width_m, height_m):
    signs = ((-1, -1), (1, -1), (1, 1), (-1, 1))
    return add_quad(renderer, [(x * half_width_m, y * half_width_m, height_m) for x, y in signs])


def locate_shadow(renderer, height_m):
    east, north, up = renderer.lighting.sun_direction
    return np.array([-east, -north, 0]) * height_m / up


def make_lake(level_m):
    return SimpleNamespace(shore=np.full((65, 65), -9.0), heights=np.full((65, 65), level_m))


@pytest.mark.parametrize(
    ("size_m", "distance_m", "is_aircraft"), [(0.02, 0.3, True), (12.0, 2000.0, False)]
)
def test_a_window_frame_and_a_far_tree_both_cast_shadows(renderer, size_m, distance_m, is_aircraft):
    add_square(renderer, 40 * size_m, 0)
    enable_shadow_casting(add_square(renderer, size_m, 9 * size_m), is_aircraft=is_aircraft)
    target = locate_shadow(renderer, 9 * size_m - RECEIVER_BIAS_M)
    eye = tuple(target + np.array([0, -0.6, 0.8]) * distance_m)
    renderer.lens.set_near(0.1 * distance_m)
    renderer.lens.set_fov(np.degrees(10 * size_m / distance_m))
    frame = renderer.aim_camera(eye, tuple(target), Snapshot())
    renderer.lighting.update_uniforms(frame)
    image = np.asarray(renderer.render_image().convert("L"), float)
    assert image[32, 32] < 0.7 * image[32, 8]


def test_a_shadow_edge_does_not_move_with_the_cascades_or_the_floating_origin(renderer):
    nodes = add_square(renderer, 90, 0), add_square(renderer, 0.4, 12)
    enable_shadow_casting(nodes[1])
    target = locate_shadow(renderer, 12)
    eye = tuple(target + np.array([0, -0.1, 2]))
    frame, images = renderer.aim_camera(eye, tuple(target)), []
    for east_m, forward in ((0.0, (0.0, 1.0, 0.0)), (512.0, (0.6, 0.8, 0.0))):
        frame = replace(frame, origin=(east_m, 0.0), camera_forward=forward)
        renderer.camera.set_pos(frame.to_scene_position(eye))
        for node in nodes:
            node.set_x(-east_m)
        renderer.lighting.update_uniforms(frame)
        images.append(np.asarray(renderer.render_image().convert("L"), float))
    assert np.ptp(images[0]) > 30
    assert np.abs(images[0] - images[1]).max() <= 2


def test_water_mirrors_what_is_above_it_and_not_what_is_below(renderer):
    reflection = PlanarReflection(
        renderer.root, renderer.window, renderer.camera, make_lake(50), HIGH
    )
    source = build_shader_source("planar_reflection.glsl", HIGH) + MIRROR_FRAGMENT_MAIN
    add_square(renderer, 200, 50).set_shader(
        Shader.make(Shader.SL_GLSL, MIRROR_VERTEX_SHADER, source)
    )
    add_quad(renderer, [(4, 40, 56), (12, 40, 56), (12, 40, 62), (4, 40, 62)], (1, 0, 0, 1))
    add_quad(renderer, [(-30, 9, 30), (30, 9, 30), (30, 9, 47), (-30, 9, 47)], (0, 1, 0, 1))
    frame = renderer.aim_camera((0, 0, 55), (0, 40, 55))
    renderer.lighting.update_uniforms(frame)
    assert reflection.update_camera(frame) == pytest.approx(50)
    red, green, blue = np.asarray(renderer.render_image(), float).transpose(2, 0, 1)
    rows, columns = (red > green + 90)[36:].nonzero()
    pixels_per_m = 32 / np.tan(np.radians(renderer.lens.get_hfov() / 2)) / 40
    # The centre of the red quad's mirror image is 8 m right of the eye and 14 m below it.
    assert columns.mean() + 0.5 == pytest.approx(32 + 8 * pixels_per_m, abs=1)
    assert rows.mean() + 36.5 == pytest.approx(32 + 14 * pixels_per_m, abs=1)
    assert not (green > blue + 60).any()


def test_the_mirror_follows_the_nearest_water_continuously():
    terrain = make_lake(10.0)
    terrain.shore[:, 24:41], terrain.heights[:, 41:] = 9.0, 90.0
    levels_m = [
        find_water_level(terrain, (east_m, 0, 120), (0, 1, 0))[0] for east_m in range(-400, 401, 4)
    ]
    assert (levels_m[0], levels_m[-1]) == pytest.approx((10, 90), abs=0.5)
    assert np.abs(np.diff(levels_m)).max() < 3
    assert find_water_level(FlatTerrain(), (0, 0, 9), (0, 1, 0))[1] == np.inf
    assert find_water_level(terrain, (-9e4, 9e4, 9), (0, 1, 0))[1] == np.inf
