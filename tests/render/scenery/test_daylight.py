import math

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from game.render import shader_constants as constants
from game.render.scenery.atmosphere import Atmosphere
from game.render.scenery.clouds import CLOUD_ATLAS_NAME
from game.render.scenery.daylight import compute_daylight
from game.render.scenery.mist import compute_mist_amount, compute_mist_tops
from game.render.texture_files import load_texels
from game.world.sun import compute_sun_direction
from game.world.valleys import NODE_STRIDE


def get_palette(elevation_deg):
    return compute_daylight(math.sin(math.radians(elevation_deg))).palette


@settings(max_examples=15)
@given(st.floats(0, 24))
@example(5.0)
@example(21.0)
def test_light_changes_smoothly_and_is_never_black(hour):
    current, later = (compute_daylight(compute_sun_direction(h)[2]) for h in (hour, hour + 0.002))
    assert math.hypot(*compute_sun_direction(hour)) == pytest.approx(1)
    assert min(current.sky_table.min(), *current.palette.sky_light, *current.palette.haze) > 0
    assert np.abs(np.subtract(later.palette, current.palette)).max() < 0.05


@pytest.mark.parametrize("visibility_m", [200, 37_000, 200_000])
def test_every_sun_elevation_gives_finite_light_at_any_visibility(visibility_m):
    for sun_sine in (-1.0, -0.1, -0.02, 0.0, 0.3, 1.0):
        palette, sky_table = compute_daylight(sun_sine, visibility_m)
        for colours in (np.array(palette), sky_table):
            assert 0 <= colours.min() <= colours.max() < 8


def test_the_sun_reddens_and_sets_last_on_the_highest_clouds():
    noon, evening, twilight, night = map(get_palette, (36, 4, -2, -20))
    assert evening.sun[0] / evening.sun[2] > 3 * noon.sun[0] / noon.sun[2] > 3
    for palette in (noon, evening, twilight, night):
        assert palette.sky_light[2] > palette.sky_light[0]
    assert max(twilight.sun) == 0 < twilight.cirrus_sun[0]
    assert twilight.glow[0] > 2 * twilight.glow[2]
    assert max(night.sky_light) < 0.1 * max(noon.sky_light)


def test_the_zenith_transmittance_matches_the_closed_form():
    # Each layer's coefficient times its equivalent thickness, for green light.
    expected = math.exp(-(13.8e-3 * 8 + 0.012 * 1.4 + 2.1e-3 * 15))
    assert Atmosphere().compute_transmittance(0.0, 1.0)[1] == pytest.approx(expected, rel=0.01)


def test_mist_lies_in_a_valley_at_dawn_and_not_on_ridges_or_plains():
    heights = np.tile(np.abs(np.arange(513, dtype=np.float32) - 256) * 8 + 300, (513, 1))
    depths_m = compute_mist_tops(heights) - heights[::NODE_STRIDE, ::NODE_STRIDE]
    assert depths_m[:, 32].mean() > 40
    assert depths_m[:, :28].max() < 0
    assert compute_mist_tops(np.zeros_like(heights)).max() < 0
    assert compute_mist_amount(6) == 1
    assert compute_mist_amount(12) == 0


def test_no_mist_lies_on_the_sea_beside_a_steep_coast():
    heights = np.tile((np.arange(513, dtype=np.float32) - 256) * 8, (513, 1))
    assert compute_mist_tops(heights)[:, :32].max() < 0


def test_every_cloud_fits_its_quad_and_has_a_shaded_base():
    atlas = load_texels(CLOUD_ATLAS_NAME) / 255
    rows = np.vsplit(atlas, constants.CLOUD_ATLAS_ROWS)
    cells = [cell for row in rows for cell in np.hsplit(row, constants.CLOUD_ATLAS_COLUMNS)]
    for index, cell in enumerate(cells):
        top_row = int(
            len(cell) * (constants.CLOUD_MIN_HEIGHT + constants.CLOUD_HEIGHT_STEP * index)
        )
        thickness, top_light = cell[..., 3], cell[..., 2]
        assert thickness[top_row:].max() == thickness[0].max() == thickness[:, [0, -1]].max() == 0
        is_solid = thickness > 0.3
        assert top_light[:34][is_solid[:34]].mean() < 0.6 * top_light[60:][is_solid[60:]].mean()
