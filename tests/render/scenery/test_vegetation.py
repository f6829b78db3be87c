"""Tests of the species, the understorey, the changes of detail and the wind."""

import dataclasses

import numpy as np
import pytest
from msgspec.structs import replace

from game.render.quality import LOW
from game.render.scenery.vegetation_chunks import pack_instances, unpack_kinds
from game.render.scenery.vegetation_species import (
    TREE_KINDS,
    PlantKind,
    classify_trees,
    scatter_understorey,
)
from game.render.scenery.vegetation_wind import compute_wash_strength
from game.sim.snapshot import Snapshot
from game.world import grid
from game.world.environment import Environment
from game.world.scatter import BIRCH, TILE_SIZE_M
from game.world.wind import Wind
from tests.region_helpers import get_shared_region
from tests.render.scenery.test_scenery import DepthProbe
from tools.review_sites import find_birch_stand

TILE_COUNT = 24


@pytest.fixture(scope="module")
def trees():
    home = get_shared_region().strips[0]
    i, j = (round(value / TILE_SIZE_M) - TILE_COUNT // 2 for value in (home.east_m, home.north_m))
    return get_shared_region().generate_trees(i, j, TILE_COUNT)


def test_every_species_grows_and_matches_its_collision_shape(trees):
    kinds = classify_trees(get_shared_region(), trees)
    assert set(kinds) == set(TREE_KINDS)
    assert ((kinds >= PlantKind.BIRCH) == (trees.species == BIRCH)).all()
    assert sorted(unpack_kinds(pack_instances(trees, kinds))) == sorted(kinds)


def test_the_understorey_is_clear_of_strips_and_water(trees):
    region = get_shared_region()
    plants, kinds = scatter_understorey(region, trees.east_m, trees.north_m)
    assert set(kinds) == set(PlantKind) - set(TREE_KINDS)
    assert np.percentile(grid.sample_bilinear(region.shore, *plants[:2]), 0.01) > 0
    for strip in region.strips:
        along_m, right_m = strip.compute_offsets_m(plants.east_m, plants.north_m)
        is_beside = np.abs(right_m) > strip.width_m / 2 + plants.radius_m
        assert (is_beside | (np.abs(along_m) > strip.length_m / 2 + plants.radius_m)).all()


def test_the_wash_follows_the_power_and_needs_a_running_engine_near_the_ground():
    full_power = Snapshot(engine_spool=1.0)
    assert compute_wash_strength(full_power) > compute_wash_strength(Snapshot()) > 0
    assert compute_wash_strength(replace(full_power, clearance_m=10.0)) == 0
    assert compute_wash_strength(replace(full_power, engine_state="failed")) == 0


@pytest.fixture(scope="module")
def probe():
    ranges = LOW.tree_ranges._replace(impostor_m=600.0)
    probe = DepthProbe(get_shared_region(), dataclasses.replace(LOW, tree_ranges=ranges))
    yield probe
    probe.close()


@pytest.fixture(scope="module")
def base(probe):
    stand = find_birch_stand(probe.terrain)
    return np.array([column[len(stand.east_m) // 2] for column in stand[:3]])


def read_silhouette(probe, base, lod_distance_m=None):
    camera, target = tuple(np.add(base, (0, -18, 12))), tuple(np.add(base, (0, 0, 9)))
    lod_position = lod_distance_m and tuple(np.add(base, (0, -lod_distance_m, 12)))
    return ~np.isnan(probe.read_positions(camera, target, lod_position)[..., 0])


def test_trees_move_in_a_wind_and_not_in_a_calm(probe, base):
    probe.show_only("forest")

    def count_changed_pixels(wind):
        probe.scenery.set_environment(Environment(13, wind))
        frames = [read_silhouette(probe, base) for _ in range(12)]
        return (frames[0] != frames[-1]).sum()

    assert count_changed_pixels(Wind(270, 9)) > 50
    assert count_changed_pixels(Wind()) == 0


@pytest.mark.sweep
def test_no_tree_pops_between_its_meshes_and_its_impostor(probe, base):
    probe.show_only("forest")
    probe.scenery.set_environment(Environment(13))
    distances_m = np.arange(12.0, LOW.tree_ranges.middle_mesh_m + 4, 0.25).tolist()
    frames = np.array([read_silhouette(probe, base, value) for value in distances_m])
    changed_counts = (frames[1:] != frames[:-1]).sum(axis=(1, 2))
    # A pop changes one frame far more than its neighbours.
    neighbour_counts = changed_counts[:-2] + changed_counts[2:]
    assert changed_counts.sum() > 1000
    assert (changed_counts[1:-1] < neighbour_counts + 20).all()


def test_the_wash_bends_the_grass_behind_the_aircraft_only(probe, base):
    probe.show_only("ground_clutter")
    east_m, north_m, alt_m = base

    def render_grass(heading_deg, engine_state):
        snapshot = Snapshot(
            east_m=east_m,
            north_m=north_m - 4,
            heading_deg=heading_deg,
            engine_spool=1.0,
            engine_state=engine_state,
        )
        eye, target = (east_m, north_m, alt_m + 3), (east_m, north_m + 5, alt_m)
        frame = probe.renderer.aim_camera(eye, target, snapshot)
        probe.scenery.update_frame(replace(frame, dt_s=0.0))
        return np.asarray(probe.renderer.render_image())

    still = render_grass(180, "failed")
    assert (render_grass(180, "running") != still).sum() > 50
    assert (render_grass(0, "running") == still).all()
