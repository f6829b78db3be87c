"""The rendered frame agrees with `in_cloud` and `visibility_m`, measured from targets' pixels."""

import math

import numpy as np
import pytest
from panda3d.core import Shader

from game.render.meshes import attach_geom, disable_culling, make_geom, make_quad_indices
from game.render.preset_adaptation import adapt_preset
from game.render.quality import QUALITY_PRESETS
from game.render.shader_loader import build_shader_source
from game.world.environment import create_environment
from game.world.flat_terrain import FlatTerrain
from game.world.weather.config import WeatherConfig
from tests.sweep_helpers import mark_sweep_cases
from tools.review_sites import Sightline
from tools.review_weather import WeatherStage, show_sightline

CONFIGS = {
    **{n: WeatherConfig(n) for n in ("clear", "fair", "overcast", "valley_fog", "rain", "storm")},
    "snow": WeatherConfig("snow", temperature_c=-8),
    "deck": WeatherConfig(cloud_base_m=600, cloud_top_m=1100, visibility_m=3000),
    "haze": WeatherConfig(visibility_m=800),
}
CASES = [f"{quality}-{name}-25" for quality in ("low", "high") for name in CONFIGS]
DEFAULT_CASE = "low-rain-6"
SIZE_PX, FOV_DEG, ELEVATION_RAD = 96, 1.0, 0.01
T_S, HOUR = 75.0, 8.5
VISIBILITY_OPTICAL_DEPTH = -math.log(0.02)
REFERENCE_RANGE_M, REFERENCE_LIGHT = 1.5, 0.4
# At this range, fog and cloud leave under 21% of the contrast, and the heaviest snow over 60%.
CLOUD_TEST_RANGE_M, CLOUD_TEST_CONTRAST = 60.0, 0.45
TARGET_VERTEX_MAIN = """
uniform mat4 p3d_ViewProjectionMatrix;
in vec4 p3d_Vertex;
in float light;
out vec3 colour;
void main() {
    vec3 position = CAMERA_POSITION + p3d_Vertex.xyz;
    colour = compute_display_colour(vec3(light), compute_haze(position));
    gl_Position = p3d_ViewProjectionMatrix * vec4(position, 1.0);
}"""


def find_uniform_ray(weather, point, visibility_m):
    """Return the heading and the length, at most `visibility_m`, of a ray in unchanging weather.

    Billboards only approximate a cloud's outline, so the ray must be clear of any by a margin.
    """
    headings = np.linspace(0, math.tau, 8, endpoint=False)[:, None, None]
    ranges_m = np.union1d(
        np.geomspace(10.0, visibility_m, 60), np.arange(80.0, visibility_m, 80.0)
    )[:, None]
    margins_m = np.minimum(0.1 * ranges_m, 300.0)
    across_m, up_m = margins_m * (0, -1, 1, 0, 0), margins_m * (0, 0, 0, -1, 1)
    east_m = point[0] + ranges_m * np.sin(headings) + across_m * np.cos(headings)
    north_m = point[1] + ranges_m * np.cos(headings) - across_m * np.sin(headings)
    alt_m = point[2] + ranges_m * ELEVATION_RAD + up_m + 0 * east_m
    base_m, top_m, fog_top_m, _ = weather.sample_columns(east_m, north_m, T_S)
    in_cloud = (base_m <= alt_m) & (alt_m <= top_m) | (alt_m < fog_top_m)
    sample = weather.sample(*point, T_S)
    is_same = (in_cloud == sample.in_cloud).all(axis=2)
    if not sample.in_cloud:
        visibilities_m = weather.sample_visibilities_m(east_m, north_m, alt_m, T_S)
        air_m = weather.front.ahead.visibility_m
        visibilities_m = np.where(alt_m > np.maximum(base_m, top_m), air_m, visibilities_m)
        is_same &= (abs(np.log(visibilities_m / visibility_m)) < 0.15).all(axis=2)
    counts = is_same.cumprod(axis=1).sum(axis=1)
    return headings[counts.argmax()].item(), ranges_m[max(counts.max() - 1, 0)].item()


def measure_contrasts(stage, scene, shader, point, heading, targets, white_row):
    """Return the contrast of a black and a white square at each (range, white's light)."""
    forward = np.array([math.sin(heading), math.cos(heading), ELEVATION_RAD])
    right, cell = np.array([forward[1], -forward[0], 0]), math.radians(FOV_DEG) / 3
    vertices, lights = [], []
    for column, (range_m, light) in enumerate([(REFERENCE_RANGE_M, REFERENCE_LIGHT), *targets]):
        for row in (0, 1):
            for x, y in ((0, 0), (1, 0), (1, 1), (0, 1)):
                offset = right * (column + x - 1.5) + np.array([0, 0, row + y - 1])
                vertices.append((forward + offset * cell) * range_m)
                lights.append((row == white_row) * light)
    mesh = make_geom(make_quad_indices(len(vertices) // 4), vertices, light=lights)
    node = attach_geom(stage.renderer.root, "targets", mesh)
    node.set_shader(shader)
    disable_culling(node)
    sightline = Sightline(point, tuple(point + forward))
    show_sightline(scene, sightline, T_S, shows_aircraft=False, fov_deg=FOV_DEG * 16 / 9)
    pixels = np.asarray(stage.renderer.render_image())[..., 1] / 255
    node.remove_node()
    mapped = pixels**2
    linear = mapped / np.sqrt(1 - 0.8 * mapped**2)  # inverts tone_curve.glsl, up to the exposure
    sixth = SIZE_PX // 6
    upper, lower = (
        np.array(
            [linear[y - 3 : y + 3, x - 3 : x + 3].mean() for x in (sixth, 3 * sixth, 5 * sixth)]
        )
        for y in (2 * sixth, 4 * sixth)
    )
    ratios = (upper - lower) / (REFERENCE_LIGHT, *(light for _, light in targets))
    return ratios[1:] / ratios[0]


@pytest.fixture
def open_stage():
    stages = []
    yield (
        lambda quality: (
            stages.append(WeatherStage(FlatTerrain(), quality, (SIZE_PX, SIZE_PX))) or stages[0]
        )
    )
    stages[0].close()


@pytest.mark.parametrize("case", mark_sweep_cases([DEFAULT_CASE, *CASES], [DEFAULT_CASE]))
def test_the_frame_shows_the_simulated_cloud_and_visibility(open_stage, case):
    quality_name, name, point_count = case.split("-")
    quality = QUALITY_PRESETS[quality_name]
    environment = create_environment(FlatTerrain(), CONFIGS[name], hour=HOUR)
    weather, stage = environment.weather, open_stage(quality)
    scene, preset = stage.set_environment(environment), adapt_preset(quality, environment)
    # The rays pass above the land, whose shaders would take most of the test's time to compile.
    for node in (
        *stage.renderer.root.find("scenery").children,
        stage.renderer.root.find("aircraft"),
    ):
        if node.name != "weather clouds":
            node.hide()
    shader = Shader.make(
        Shader.SL_GLSL,
        build_shader_source("light.glsl", preset) + TARGET_VERTEX_MAIN,
        build_shader_source("haze_backdrop.frag", preset),
    )
    rng, disagreements, cloud_states = np.random.default_rng(2), [], set()
    max_alt_m = 200 if weather.has_fog else 2400
    for index in range(int(point_count)):
        alt_m = 10 + (index + rng.random()) / int(point_count) * max_alt_m
        point = (*rng.uniform(-15_000, 15_000, 2).tolist(), alt_m)
        sample = weather.sample(*point, T_S)
        heading, range_m = find_uniform_ray(weather, point, sample.visibility_m)
        expected_depth = VISIBILITY_OPTICAL_DEPTH * range_m / sample.visibility_m
        # The far target is in the middle column, on the ray that was checked.
        # A brighter target keeps a contrast of 2% well above the quantisation of the pixels.
        targets = [(range_m, 0.1 * math.exp(expected_depth)), (CLOUD_TEST_RANGE_M, REFERENCE_LIGHT)]
        # Exchanging black and white cancels the haze's own vertical gradient.
        far, near = np.mean(
            [measure_contrasts(stage, scene, shader, point, heading, targets, r) for r in (0, 1)], 0
        )
        error = -math.log(max(far, 1e-4)) - expected_depth
        if not preset.weather:  # A clear day's haze thins with altitude, so the view may be longer.
            error = max(error, 0.0)
        # Haze is thinned at short range, which changes the optical depth by up to 0.5.
        tolerance = 0.15 * expected_depth if range_m > 0.8 * sample.visibility_m else 0.5
        if (near < CLOUD_TEST_CONTRAST) != sample.in_cloud or abs(error) > tolerance:
            disagreements.append(
                (point, sample.in_cloud, sample.visibility_m, range_m, near, error)
            )
        cloud_states.add(sample.in_cloud)
    assert not disagreements, "\n".join(map(str, disagreements))
    assert len(cloud_states) == 2 or name in ("clear", "fair", "haze")
