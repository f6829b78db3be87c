import numpy as np
import pytest

from game.world import grid
from game.world.obstacle_clearance import compute_obstacle_ceiling_m
from game.world.settlements.settlement import Settlement
from tests.region_helpers import get_shared_region
from tests.sweep_helpers import mark_sweep_cases

WATERFRONT_KINDS = {"jetty", "skiff", "canoe", "fish_rack"}


@pytest.fixture(scope="module", params=mark_sweep_cases([1, 7, 42], [1]))
def region(request):
    return get_shared_region(request.param)


def list_added_fixtures(settlement):
    prop_positions = {complex(*prop.position[:2]) for prop in settlement.props}
    return [f for f in settlement.get_layout().fixtures if f.position not in prop_positions]


def test_the_home_village_has_its_landmarks_and_every_camp_has_a_path(region):
    kinds = {fixture.kind for fixture in region.settlements[0].get_layout().fixtures}
    assert {"store", "hangar", "aircraft", "garden", "fence", "woodpile", "outhouse"} <= kinds
    assert all(settlement.get_layout().paths for settlement in region.settlements)


def test_a_parked_aircraft_is_its_own_kind_of_obstacle(region):
    village = region.settlements[0]
    kinds = {complex(o.east_m, o.north_m): o.kind for o in village.obstacles}
    aircraft = [f for f in village.get_layout().fixtures if f.kind == "aircraft"]
    assert {kinds[fixture.position] for fixture in aircraft} == {"parked_aircraft"}


def test_no_fixture_enters_the_clearance_of_any_strip(region):
    fixtures = [f for settlement in region.settlements for f in list_added_fixtures(settlement)]
    positions = np.array([fixture.position for fixture in fixtures])
    radii_m = np.array([fixture.size.radius_m for fixture in fixtures])
    for strip in region.strips:
        ceilings_m = compute_obstacle_ceiling_m(strip, positions.real, positions.imag, radii_m)
        assert (ceilings_m == np.inf).all(), strip.name


def test_fixtures_are_dry_and_clear_of_obstacles_and_solid_ones_have_collision(region):
    for settlement in region.settlements:
        for fixture in list_added_fixtures(settlement):
            east_m, north_m = fixture.position.real, fixture.position.imag
            if fixture.kind not in WATERFRONT_KINDS:
                assert grid.sample_bilinear(region.shore, east_m, north_m) > fixture.size.radius_m
            overlapping = [
                obstacle
                for obstacle in region.find_obstacles(east_m, north_m, fixture.size.radius_m)
                if abs(complex(obstacle.east_m, obstacle.north_m) - fixture.position)
                < obstacle.radius_m + fixture.size.radius_m
            ]
            expected_heights_m = [m for m in [fixture.size.obstacle_height_m] if m]
            assert [obstacle.height_m for obstacle in overlapping] == expected_heights_m, fixture


def test_paths_stay_off_the_strip_and_out_of_buildings(region):
    for settlement in region.settlements:
        fixtures, paths = settlement.get_layout()
        points = np.concatenate([path.points for path in paths])
        assert not any(settlement.strip.contains_point(p.real, p.imag, -1.0) for p in points)
        for fixture in fixtures:
            assert np.abs(points - fixture.position).min() >= fixture.size.obstacle_radius_m, (
                fixture
            )


def test_a_layout_is_the_same_when_it_is_made_again_in_steps(region):
    original = region.settlements[0]
    scatter = region._scatter
    copy = Settlement(original.strip, original.props, region.heights, region.shore, scatter)
    assert not copy.advance_layout()
    assert copy.get_layout().fixtures == original.get_layout().fixtures


def test_every_hangar_faces_its_strip(region):
    for settlement in region.settlements:
        for hangar in (f for f in settlement.get_layout().fixtures if f.kind == "hangar"):
            centre_m, door_m = (
                abs(settlement.strip.compute_offsets_m(point.real, point.imag)[1])
                for point in (hangar.position, hangar.to_world(0, 7))
            )
            assert door_m < centre_m - 5
