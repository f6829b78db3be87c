import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.common.coordinates import convert_heading_to_vector
from game.render.meshes import attach_geom, make_geom
from game.render.quality import HIGH
from game.render.scenery.lighting import Lighting
from game.render.scenery.terrain_lighting import (
    bake_sunlight,
    compute_shadow_heights,
    compute_sky_visibility,
)
from game.render.shader_loader import enable_shadow_casting, load_shader
from tools.offscreen_renderer import OffscreenRenderer

CELL_M = 24.0
STEPS_M = (np.arange(129) - 64) * CELL_M
PEAK = np.maximum(600 - 2 * np.hypot(STEPS_M, STEPS_M[:, None]), 0).astype(np.float32)


@given(st.floats(0, 360))
def test_a_peak_shades_the_land_away_from_the_sun_and_no_other(bearing_deg):
    east, north = convert_heading_to_vector(bearing_deg)
    sun = (east * 0.95, north * 0.95, 0.312)
    light = np.empty_like(PEAK[1:, 1:], np.uint8)
    bake_sunlight(
        PEAK, CELL_M, compute_shadow_heights(PEAK[1::2, 1::2], 2 * CELL_M, sun), sun, light
    )

    def get_light(x, y):
        return light[64 + round(y * 28), 64 + round(x * 28)]

    assert get_light(-east, -north) == 0
    assert min(get_light(east, north), get_light(north, -east), get_light(-north, east)) > 140
    assert get_light(east / 4, north / 4) > get_light(east, north)  # the slope that faces the sun


def test_a_pit_sees_less_sky_than_a_plain_and_a_peak_more():
    assert (
        compute_sky_visibility(-PEAK, CELL_M)[64, 64]
        < compute_sky_visibility(PEAK, CELL_M)[0, 0]
        < compute_sky_visibility(PEAK, CELL_M)[64, 64]
    )


@pytest.mark.sweep
def test_on_high_a_roof_casts_its_shadow_where_the_sun_puts_it():
    renderer = OffscreenRenderer((64, 64), HIGH)
    lighting = Lighting(renderer.root, renderer.window, HIGH, 15.0)
    for half_width_m, height_m in ((90, 0), (2, 12)):
        corners = [
            (x * half_width_m, y * half_width_m, height_m)
            for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))
        ]
        columns = {"normal": [(0, 0, 1)] * 4, "color": [(0.5, 0.5, 0.5, 1)] * 4}
        square = attach_geom(
            renderer.root, "square", make_geom([0, 1, 2, 0, 2, 3], corners, **columns)
        )
        square.set_shader(load_shader("vertex_colour", HIGH))
        enable_shadow_casting(square)
    east, north = -12 * np.array(lighting.sun_direction[:2]) / lighting.sun_direction[2]
    lighting.update_uniforms(renderer.aim_camera((east, north - 0.1, 9), (east, north, 0)))
    image = np.asarray(renderer.render_image().convert("L"))
    assert image[32, 32] < 0.7 * image[2, 2]
    lighting.destroy_shadow_maps()
    renderer.close()
