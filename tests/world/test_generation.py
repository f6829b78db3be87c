import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.world import grid
from game.world.land_cover import LandCover, create_cover_pairs, unpack_cover
from game.world.sources.procedural import erosion, rasters

seeds = st.integers(0, 2**32)


def make_plane(grid_size):
    positions = rasters.make_node_positions(grid_size)
    return (0.01 * positions.real - 0.02 * positions.imag).astype(np.float32)


def has_pit(heights, outlets):
    neighbours = [
        np.roll(heights, (a, b), (0, 1)) for a in (-1, 0, 1) for b in (-1, 0, 1) if a or b
    ]
    return (~outlets & (np.min(neighbours, axis=0) >= heights)).any()


@given(st.floats(-20_000, 20_000), st.floats(-20_000, 20_000))
def test_sampling_and_upsampling_preserve_a_plane(east_m, north_m):
    for layer in (make_plane(65), rasters.upsample_cubic(make_plane(65), 257)):
        for sample in (grid.sample_bilinear, grid.sample_bicubic):
            expected = 0.01 * east_m - 0.02 * north_m
            assert sample(layer, east_m, north_m) == pytest.approx(expected, abs=1e-3)


@given(seeds)
def test_nibble_layers_round_trip(seed):
    levels = np.random.default_rng(seed).integers(16, size=(len(LandCover._fields), 9, 9))
    cover = LandCover._make((levels * grid.NIBBLE_STEP).astype(np.uint8))
    layers = unpack_cover(create_cover_pairs(9))
    for written in (cover[::-1], cover):
        for packed, unpacked in zip(layers, written, strict=True):
            packed[:] = unpacked
    for packed, unpacked in zip(layers, cover, strict=True):
        assert np.array_equal(packed[2:, ::3], unpacked[2:, ::3])
        assert grid.sample_bilinear(packed, 700.0, -9000.0) == grid.sample_bilinear(
            unpacked, 700.0, -9000.0
        )


def test_edge_distance_is_signed_and_the_same_in_every_direction():
    distance_m = np.abs(rasters.make_node_positions(257)) - 9000
    near = np.abs(distance_m) < 1500
    error_m = rasters.compute_signed_distance_m(distance_m < 0) - distance_m
    assert np.abs(error_m[near]).max() < 0.6 * rasters.get_cell_size_m(257)


@given(seeds)
def test_erosion_drains_all_land_to_the_outlets_and_digs_no_pit(seed):
    heights = (
        np.maximum(20_000 - np.abs(rasters.make_node_positions(33)), 0).astype(np.float32) / 20
    )
    outlets = heights == 0
    flow_weights = erosion.draw_flow_weights(33, np.random.default_rng(seed))
    drainage = erosion.erode_heights(heights, outlets, np.ones_like(heights), 4, 0.5, flow_weights)
    outflow_area_m2 = drainage.area_m2[outlets.ravel()[drainage.receivers]].sum()
    assert outflow_area_m2 == pytest.approx(
        (~outlets).sum() * rasters.get_cell_size_m(33) ** 2, rel=1e-4
    )
    assert not has_pit(heights, outlets)
    upsampled = erosion.upsample_heights(heights, drainage)
    assert not has_pit(upsampled, upsampled == 0)
