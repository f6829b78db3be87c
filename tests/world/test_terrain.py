"""The contract of the terrain protocol, for each implementation."""

import numpy as np
import pytest

from game.world import grid
from game.world.flat_terrain import FlatTerrain
from game.world.scatter import TILE_SIZE_M
from tests.region_helpers import get_shared_region

FACTORIES = {
    "level": FlatTerrain,
    "sloping": lambda: FlatTerrain(-7.0),
    "generated": get_shared_region,
}


@pytest.fixture(params=FACTORIES)
def terrain(request):
    return FACTORIES[request.param]()


def test_the_raster_and_the_tilt_add_up_to_the_elevation(terrain):
    east_m, north_m = np.random.default_rng(1).uniform(-15_000, 15_000, (2, 50))
    plane_m = terrain.tilt[0] * east_m + terrain.tilt[1] * north_m
    expected_m = [
        terrain.get_elevation_m(*position) for position in zip(east_m, north_m, strict=True)
    ]
    actual_m = grid.sample_bicubic(terrain.heights, east_m, north_m) + plane_m
    assert actual_m == pytest.approx(expected_m, abs=1e-3)


def test_the_rasters_have_one_shape(terrain):
    rasters = [terrain.shore, *terrain.cover_pairs, *(layer[:] for layer in terrain.cover)]
    assert {raster.shape for raster in rasters} == {terrain.heights.shape}


def test_the_trees_and_boulders_of_a_tile_are_its_obstacles(terrain):
    for i in range(-40, 40, 8):
        obstacles = terrain.find_obstacles((i + 0.5) * TILE_SIZE_M, TILE_SIZE_M / 2, TILE_SIZE_M)
        expected = {
            obstacle
            for obstacle in obstacles
            if (obstacle.east_m // TILE_SIZE_M, obstacle.north_m // TILE_SIZE_M) == (i, 0)
            and obstacle.kind in ("tree", "boulder")
        }
        trees, boulders = terrain.generate_trees(i, 0), terrain.generate_boulders(i, 0)
        assert {*trees.to_obstacles("tree"), *boulders.to_obstacles("boulder")} == expected
