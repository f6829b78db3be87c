"""Mountain passes are saddles of the terrain, with unique names."""

import itertools
import math

import numpy as np

from game.world.flat_terrain import FlatTerrain
from game.world.passes import MIN_SEPARATION_M, find_passes
from tests.region_helpers import get_shared_region


def sample_profile_m(region, mountain_pass, turn_deg, distances_m):
    heading_rad = math.radians(mountain_pass.heading_deg + turn_deg)
    return region.get_elevations_m(
        mountain_pass.east_m + math.sin(heading_rad) * distances_m,
        mountain_pass.north_m + math.cos(heading_rad) * distances_m,
    )


def test_each_pass_is_the_crest_of_its_crossing_and_lower_than_the_ridge_on_both_sides():
    region = get_shared_region()
    passes = find_passes(region)
    assert len(passes) >= 6
    for mountain_pass in passes:
        crossing_m = sample_profile_m(region, mountain_pass, 0, np.arange(-300.0, 301.0, 50.0))
        assert abs(crossing_m.max() - mountain_pass.elevation_m) < 1
        for side_deg in (90, -90):
            ridge_m = max(
                sample_profile_m(
                    region, mountain_pass, side_deg + fan_deg, np.arange(0, 1500, 50)
                ).max()
                for fan_deg in (-45, 0, 45)
            )
            assert ridge_m > mountain_pass.elevation_m + 30


def test_passes_have_unique_names_and_are_separated():
    passes = find_passes(get_shared_region())
    for first, second in itertools.combinations(passes, 2):
        assert first.name != second.name
        assert math.dist(first.position[:2], second.position[:2]) >= MIN_SEPARATION_M


def test_the_test_field_has_no_passes():
    assert find_passes(FlatTerrain(0.0)) == ()
