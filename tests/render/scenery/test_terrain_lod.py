import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.render.quality import QUALITY_PRESETS
from game.render.scenery.terrain_lod import RESELECT_DISTANCE_M, PatchSelector, TerrainFeature
from game.world.grid import HALF_EXTENT_M

HORIZON_M = 90_000  # where the haze is opaque
FLAT = np.zeros((129, 129), np.float32)
SELECTORS = {
    quality: PatchSelector(FLAT, np.zeros((64, 64), np.uint8), (0.0, 0.0), (), preset)
    for quality, preset in QUALITY_PRESETS.items()
}
coordinates_m = st.floats(-60_000, 60_000)
heights_m = st.floats(0, 60) | st.floats(0, 4000)


@pytest.mark.parametrize("quality", QUALITY_PRESETS)
def test_each_level_has_a_morph_range(quality):
    assert all(end - start > 4 for start, end in SELECTORS[quality].compute_morph_ranges_m())


@given(st.sampled_from(list(QUALITY_PRESETS)), coordinates_m, coordinates_m, heights_m)
def test_patches_cover_the_ground_once_to_the_horizon(quality, east_m, north_m, height_m):
    east, north, _, half, _, _ = SELECTORS[quality].select_patches(east_m, north_m, height_m).boxes
    spiral = np.geomspace(1, 0.99 * HORIZON_M, 300) * np.exp(2.4j * np.arange(300))
    x, y = (east_m + spiral.real)[:, None] - east, (north_m + spiral.imag)[:, None] - north
    assert (((-half <= x) & (x < half) & (-half <= y) & (y < half)).sum(axis=1) == 1).all()


@given(st.sampled_from(list(QUALITY_PRESETS)), coordinates_m, coordinates_m, heights_m)
def test_levels_meet_only_where_they_have_the_same_vertices(quality, east_m, north_m, height_m):
    """The finer level's morph has ended and the coarser's has not begun, until reselection."""
    selector = SELECTORS[quality]
    patches = selector.select_patches(east_m, north_m, height_m)
    east, north, _, half, _, _ = patches.boxes.astype(float)
    starts_m, ends_m = np.array(selector.compute_morph_ranges_m()).T
    for level in np.unique(patches.levels)[:-1]:
        fine, coarse = patches.levels == level, patches.levels > level
        touch_distance = half[fine, None] + half[coarse]
        dx, dy = (
            np.abs(axis[fine, None] - axis[coarse]) - touch_distance for axis in (east, north)
        )
        small, large = ((np.maximum(dx, dy) == 0) & (dx != dy)).nonzero()
        assert (patches.levels[coarse][large] == level + 1).all()
        for corner in (-1, 1):
            x, y = (
                np.clip(
                    axis[fine][small] + corner * half[fine][small],
                    (axis - half)[coarse][large],
                    (axis + half)[coarse][large],
                )
                for axis in (east, north)
            )
            distance_m = np.sqrt((x - east_m) ** 2 + (y - north_m) ** 2 + height_m**2)
            assert (distance_m - RESELECT_DISTANCE_M >= ends_m[level] - 1e-6).all()
            assert (distance_m + RESELECT_DISTANCE_M <= starts_m[level + 1] + 1e-6).all()


def test_patches_beyond_the_region_have_the_bounds_and_cover_of_its_border():
    heights, features = FLAT.copy(), np.full((64, 64), TerrainFeature.SHORE, np.uint8)
    heights[4:-4, 4:-4], features[2:-2, 2:-2] = 2000.0, TerrainFeature.UPLAND
    selector = PatchSelector(heights, features, (0.0, 0.0), (), QUALITY_PRESETS["low"])
    patches = selector.select_patches(0.0, 0.0, 0.0)
    tops_m = patches.boxes[2] + patches.boxes[5]
    is_outside = np.abs(patches.boxes[:2]).max(axis=0) > HALF_EXTENT_M
    assert tops_m[is_outside].max() < 20 and tops_m[~is_outside].min() >= 2000
    assert (patches.features[is_outside] == TerrainFeature.SHORE).all()
