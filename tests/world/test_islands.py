"""The invariants of every generated region. Seed 1 always runs; the sweep runs thirty seeds."""

import math
from typing import get_args

import numpy as np
import pytest

from game.common.coordinates import compute_bearing_deg, wrap_angle_deg
from game.world import grid
from game.world.region import BUILDING_SIZES_M
from game.world.sources.procedural.generate import generate_region
from game.world.strip import TURNING_AREA_RADIUS_M, StripKind
from game.world.terrain import MAX_OBSTACLE_HEIGHT_M
from tests.region_helpers import get_shared_region

SEEDS = [1, *(pytest.param(seed, marks=pytest.mark.sweep) for seed in range(2, 31))]


@pytest.fixture(scope="module", params=SEEDS, ids=lambda seed: f"seed{seed:02}")
def region(request):
    return (
        get_shared_region()
        if request.param == 1
        else generate_region(request.param, lambda *_: None)
    )


def sample_runway(strip, overrun_m, shoulder_m):
    """Return the east, north and altitude arrays of a grid of points on the strip's plane."""
    along_offsets = np.linspace(-1, 1, 90) * (strip.length_m / 2 + overrun_m)
    right_offsets = np.linspace(-1, 1, 5) * (strip.width_m / 2 + shoulder_m)
    return np.array(
        [strip.get_position(along, right) for along in along_offsets for right in right_offsets]
    ).T


def sample_corridor(corridor, step_m):
    """Return the distances, positions (east + 1j * north) and altitudes, `step_m` apart."""
    east, north, alt = np.array(corridor.points).T
    positions = east + 1j * north
    knots = np.append(0, np.abs(np.diff(positions)).cumsum())
    distances = np.arange(0, knots[-1], step_m)
    return distances, np.interp(distances, knots, positions), np.interp(distances, knots, alt)


def is_connected_to_still_water(region, east_m, north_m):
    """Flood-fill the water from a position. Only a lake or the sea is more than 200 m wide."""
    steps = np.arange(-1500, 1501, 15.0)
    shore_m = grid.sample_bilinear(region.shore, east_m + steps[None, :], north_m + steps[:, None])
    reached = np.zeros(shore_m.shape, bool)
    reached[100, 100] = True
    for _ in range(100):
        for axis in (0, 1):
            reached |= np.roll(reached, 1, axis) | np.roll(reached, -1, axis)
            reached &= shore_m < 0
    return shore_m[reached].min() < -100


def list_lanes(region):
    return [*region.strips, *region.water_sites, *region.snowfields]


def list_corridors(region):
    return [(strip, corridor) for strip in list_lanes(region) for corridor in strip.corridors]


def test_there_are_strips_of_every_kind_from_long_to_short(region):
    strips = region.strips
    assert len({strip.name for strip in strips}) == len(strips) >= 16
    assert {strip.kind for strip in strips} == set(get_args(StripKind))
    assert sum(strip.length_m >= 300 for strip in strips[1:]) >= 5
    assert min(strip.length_m for strip in strips) <= 120
    for strip in strips:
        assert strip.length_m >= 180 or strip.elevation_m < 300 or strip.slope_deg >= 5, strip.name
        assert strip.slope_deg <= 3 or len(strip.corridors) == 1, strip.name


def test_home_is_long_level_two_way_and_has_neighbours(region):
    home = region.strips[0]
    assert (home.kind, home.length_m, home.slope_deg) == ("village_field", 500, 0)
    assert len(home.corridors) == 2
    for corridor in home.corridors:
        distances, positions, _ = sample_corridor(corridor, 100)
        assert distances[-1] >= 2000
        assert max(abs(home.compute_offsets_m(p.real, p.imag)[1]) for p in positions[:22]) < 0.1
    distances_m = [math.hypot(*home.compute_offsets_m(s.east_m, s.north_m)) for s in region.strips]
    assert sum(4000 <= distance <= 9000 for distance in distances_m) >= 3


def test_every_strip_is_its_stated_plane_and_dry(region):
    for strip in region.strips:
        east, north, alt = sample_runway(strip, 15, 3)
        assert np.abs(region.get_elevations_m(east, north) - alt).max() < 0.03, strip.name
        assert grid.sample_bilinear(region.shore, east, north).min() > 3, strip.name
        assert alt.min() > 0, strip.name
        east, north, _ = sample_runway(strip, 0, 0)
        assert {
            region.get_surface(*position).name for position in zip(east, north, strict=True)
        } == {strip.surface}


def test_no_obstacle_is_within_the_side_clearance_of_a_strip(region):
    for strip in region.strips:
        for obstacle in region.find_obstacles(strip.east_m, strip.north_m, strip.length_m / 2 + 60):
            along_m, right_m = strip.compute_offsets_m(obstacle.east_m, obstacle.north_m)
            if abs(along_m) - obstacle.radius_m < strip.length_m / 2 + 30:
                min_clearance_m = (
                    max(12, strip.width_m / 2 + 8) if obstacle.kind in ("tree", "boulder") else 20
                )
                assert abs(right_m) - obstacle.radius_m >= min_clearance_m, (strip.name, obstacle)


def test_corridors_rise_at_six_degrees_from_the_threshold_and_bend_gently(region):
    for strip in list_lanes(region):
        for end, corridor in zip((-1, 1), strip.corridors, strict=False):
            points = np.array(corridor.points)
            steps = np.diff(points[:, 0] + 1j * points[:, 1])
            assert points[0] == pytest.approx(strip.get_position(end * strip.length_m / 2))
            assert np.abs(steps) == pytest.approx(100, abs=1)
            assert len(steps) >= 15
            climb_deg = np.degrees(np.arctan(np.diff(points[:, 2]) / np.abs(steps)))
            assert climb_deg == pytest.approx(6, abs=0.05)
            assert np.abs(np.angle(steps[1:] / steps[:-1])).max() <= 100 / 400
            landing_deg = strip.heading_deg + 90 * (end + 1)
            inward_deg = [compute_bearing_deg(-step.real, -step.imag) for step in steps[:5]]
            for heading_deg in (corridor.landing_heading_deg, *inward_deg):
                assert abs(wrap_angle_deg(heading_deg - landing_deg)) < 0.01


def test_corridors_are_clear_of_ground_and_trees(region):
    for strip, corridor in list_corridors(region):
        distances, positions, alt = sample_corridor(corridor, 5)
        half_width_m = np.interp(distances, (0, 1000), (15, 70))
        ceiling_m = alt - np.minimum(distances / 20, 15)
        normals = 1j * np.gradient(positions) / 5
        sample_points = positions + normals * half_width_m * np.linspace(-1, 1, 9)[:, None]
        elevations_m = region.get_elevations_m(sample_points.real, sample_points.imag)
        assert (elevations_m - ceiling_m).max() < 0.05, strip.name
        is_low = elevations_m.max(axis=0) + MAX_OBSTACLE_HEIGHT_M + 5 > ceiling_m
        for position in positions[is_low][::12]:
            for obstacle in region.find_obstacles(position.real, position.imag, 100):
                offset = complex(obstacle.east_m, obstacle.north_m) - positions
                index = np.abs(offset).argmin()
                if index > 0 and abs(offset[index]) - obstacle.radius_m < half_width_m[index] - 0.5:
                    assert obstacle.base_m + obstacle.height_m < ceiling_m[index] + 0.3, (
                        strip.name,
                        obstacle,
                    )


def test_there_is_room_to_circle_at_the_end_of_each_corridor(region):
    disc = np.linspace(0, TURNING_AREA_RADIUS_M, 30)[:, None] * np.exp(
        1j * np.linspace(0, math.tau, 150)
    )
    for strip, corridor in list_corridors(region):
        east, north, alt = corridor.points[-1]
        max_elevation_m = region.get_elevations_m(east + disc.real, north + disc.imag).max()
        assert max_elevation_m + MAX_OBSTACLE_HEIGHT_M + 40 <= alt, strip.name


def test_every_strip_has_its_props_on_dry_ground(region):
    for index, strip in enumerate(region.strips):
        kinds = {prop.kind for prop in region.props if prop.strip == index}
        assert {"windsock", "marker", "drums", "smoke"} <= kinds, strip.name
        assert kinds & {"tent", *BUILDING_SIZES_M}, strip.name
    for prop in region.props:
        east, north, alt = prop.position
        assert grid.sample_bilinear(region.shore, east, north) > 0, prop
        assert prop.kind == "smoke" or abs(alt - region.get_elevation_m(east, north)) < 0.03, prop


def test_rivers_are_unbroken_and_never_run_uphill(region):
    assert len(region.rivers) >= 10
    for river in region.rivers:
        level_m = region.get_elevations_m(*river.T)
        # Heights are quantized to 1/64 m, so level water varies by that amount.
        assert (level_m - np.minimum.accumulate(level_m)).max() < 0.05, river[0]
        assert grid.sample_bilinear(region.shore, *river.T).max() < 0, river[0]


def test_every_river_ends_in_still_water_or_in_a_river_that_does(region):
    connected_points = np.empty(0, complex)
    for river in region.rivers:
        positions = river[:, 0] + 1j * river[:, 1]
        joins = np.abs(connected_points - positions[-1]).min(initial=np.inf) < 30
        assert joins or is_connected_to_still_water(region, *river[-1]), river[-1]
        connected_points = np.append(connected_points, positions)


def test_lakes_and_the_sea_are_level(region):
    open_water = region.shore[:-1, :-1] <= -60
    for axis in (0, 1):
        assert np.abs(np.diff(region.heights, axis=axis)[:2048, :2048][open_water]).max() < 0.05


def test_high_mountains_stand_on_a_wide_island_with_sea_all_round(region):
    assert region.heights.max() >= 2000
    assert region.heights.min() == 0
    for quarter_turns in range(4):
        assert np.rot90(region.heights, quarter_turns)[:40].max() == 0
        assert np.rot90(region.shore, quarter_turns)[:40].max() < 0
    land = region.shore > 0
    assert max(land.any(axis).sum() for axis in (0, 1)) * grid.CELL_SIZE_M >= 40_000


def test_cover_follows_height_and_water(region):
    land = region.shore > 0
    mean_m = {
        name: region.heights[land & (layer[:] > 127)].mean()
        for name, layer in region.cover._asdict().items()
    }
    assert mean_m["sand"] < mean_m["gravel"] < mean_m["forest"] < mean_m["tundra"] < mean_m["snow"]
    assert 0.3 < (region.cover.forest[land] > 127).mean() < 0.8
