import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.world import grid
from game.world.land_cover import LandCover
from game.world.region import BUILDING_SIZES_M
from game.world.scatter import BIRCH, SPRUCE, TILE_SIZE_M
from game.world.terrain import MAX_OBSTACLE_HEIGHT_M
from tests.region_helpers import get_shared_region

inland_coordinates = st.floats(-15_000, 15_000)
any_coordinates = st.floats(-1e7, 1e7) | st.floats(-25_000, 25_000)


def find_node(mask):
    rows, columns = mask.nonzero()
    median_index = len(rows) // 2
    return tuple(
        float(indices[median_index]) * grid.CELL_SIZE_M - grid.HALF_EXTENT_M
        for indices in (columns, rows)
    )


def find_forest_tile(region):
    slot = next(strip for strip in region.strips if strip.kind == "forest_slot")
    return int(slot.east_m // TILE_SIZE_M), int(slot.north_m // TILE_SIZE_M)


@given(any_coordinates, any_coordinates)
def test_scalar_and_array_elevations_agree(east_m, north_m):
    region = get_shared_region()
    (height_m,) = region.get_elevations_m(np.array([east_m]), np.array([north_m]))
    assert region.get_elevation_m(east_m, north_m) == pytest.approx(height_m, abs=1e-6)


@given(inland_coordinates, inland_coordinates)
def test_the_plane_is_tangent_to_the_ground(east_m, north_m):
    region = get_shared_region()
    height_m, east_gradient, north_gradient = region.get_tangent_plane(east_m, north_m)
    nearby_m = region.get_elevation_m(east_m + 0.01, north_m - 0.02)
    assert nearby_m == pytest.approx(
        height_m + 0.01 * east_gradient - 0.02 * north_gradient, abs=2e-4
    )


@given(st.integers(-600, 600), inland_coordinates)
def test_the_gradient_is_continuous_between_cells(cell, across_m):
    get_plane, edge_m = get_shared_region().get_tangent_plane, cell * grid.CELL_SIZE_M
    for before, after in (
        (get_plane(edge_m - 1e-6, across_m), get_plane(edge_m + 1e-6, across_m)),
        (get_plane(across_m, edge_m - 1e-6), get_plane(across_m, edge_m + 1e-6)),
    ):
        assert before == pytest.approx(after, abs=1e-4)


@pytest.mark.parametrize("position", [(24_570, 0), (-24_576, 24_576), (1e5, -3e4), (-1e9, 1e9)])
def test_everything_outside_the_grid_is_sea(position):
    region = get_shared_region()
    assert region.get_tangent_plane(*position) == (0, 0, 0)
    assert region.get_surface(*position).name == "water"
    assert not region.find_obstacles(*position, 100)


def test_the_surface_is_that_of_the_topmost_layer():
    region = get_shared_region()
    cover, uncovered = LandCover._make(layer[:] for layer in region.cover), region.shore > 0
    for layer, name in (
        (cover.sand, "sand"),
        (cover.gravel, "gravel"),
        (cover.snow, "snow"),
        (np.maximum(cover.rock, cover.scree), "rock"),
        (cover.tundra, "tundra"),
    ):
        assert region.get_surface(*find_node(uncovered & (layer > 127))).name == name
        uncovered &= layer <= 127
    assert region.get_surface(*find_node(uncovered)).name == "grass"
    assert region.get_surface(*region.rivers[0][50].tolist()).name == "water"


def test_a_forest_is_thick_mixed_and_rooted_in_dry_ground():
    region = get_shared_region()
    i, j = find_forest_tile(region)
    trees = region.generate_trees(i - 2, j - 2, tile_count=5)
    assert len(trees.east_m) > 2000
    assert set(trees.species) == {SPRUCE, BIRCH}
    assert 3 < trees.height_m.min() < trees.height_m.max() <= MAX_OBSTACLE_HEIGHT_M
    assert trees.base_m == pytest.approx(region.get_elevations_m(trees.east_m, trees.north_m))
    assert grid.sample_bilinear(region.shore, trees.east_m, trees.north_m).min() > 0


def test_trees_do_not_depend_on_the_tile_count():
    region = get_shared_region()
    i, j = find_forest_tile(region)
    tiles = [region.generate_trees(i + a, j + b) for a in (-1, 0, 1) for b in (-1, 0, 1)]
    expected = {tree for tile in tiles for tree in tile.to_obstacles("tree")}
    block = region.generate_trees(i - 1, j - 1, tile_count=3)
    assert set(block.to_obstacles("tree")) == expected


@given(inland_coordinates, inland_coordinates, st.floats(0, 150))
def test_every_tree_and_boulder_that_is_drawn_is_solid(east_m, north_m, radius_m):
    region = get_shared_region()
    corner = int(east_m // TILE_SIZE_M) - 1, int(north_m // TILE_SIZE_M) - 1
    drawn = region.generate_trees(*corner, tile_count=3).to_obstacles("tree")
    drawn += region.generate_boulders(*corner, tile_count=3).to_obstacles("boulder")
    within = {
        obstacle
        for obstacle in drawn
        if math.hypot(obstacle.east_m - east_m, obstacle.north_m - north_m)
        <= radius_m + obstacle.radius_m
    }
    assert within <= set(region.find_obstacles(east_m, north_m, radius_m))


def test_buildings_are_solid_and_no_tree_grows_through_one():
    region = get_shared_region()
    buildings = [prop for prop in region.props if prop.kind in BUILDING_SIZES_M]
    assert len(buildings) > 20
    for building in buildings:
        east_m, north_m, _ = building.position
        (obstacle,) = (
            other
            for other in region.find_obstacles(east_m, north_m, 0.0)
            if other.kind in ("tree", "boulder")
            or (other.east_m, other.north_m) == (east_m, north_m)
        )
        assert (obstacle.kind, obstacle.height_m) == (
            "building",
            BUILDING_SIZES_M[building.kind][2],
        )
