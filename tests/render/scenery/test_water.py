import dataclasses

import numpy as np
import pytest
from msgspec.structs import replace

from game.common.coordinates import compute_bearing_deg
from game.render.quality import LOW, MEDIUM
from game.render.scenery.scenery import Scenery
from game.sim.snapshot import Snapshot
from game.world.environment import Environment
from game.world.flat_terrain import FlatTerrain
from game.world.water import Water
from game.world.wind import Wind
from tests.region_helpers import get_shared_region
from tests.render.scenery.test_scenery import DepthProbe
from tools.offscreen_renderer import OffscreenRenderer

OPEN_SEA_M = 23_000.0


def test_water_is_glassy_in_calm_air_and_rougher_as_the_wind_rises():
    renderer = OffscreenRenderer((192, 128))
    nodes = renderer.root, renderer.window, renderer.camera
    scenery = Scenery(*nodes, get_shared_region(), LOW, Environment(13))
    frame = renderer.aim_camera((OPEN_SEA_M, OPEN_SEA_M, 12), (OPEN_SEA_M, OPEN_SEA_M + 8, 0))
    contrasts = []
    for speed_mps in (0, 4, 12):
        scenery.update_frame(replace(frame, environment=Environment(13, Wind(270, speed_mps))))
        image = np.asarray(renderer.render_image().convert("L"), float)
        contrasts.append(np.abs(image[:, 3:] - image[:, :-3]).mean())
    scenery.destroy_nodes()
    renderer.close()
    calm, breezy, windy = contrasts
    assert 1.3 * calm < breezy < windy / 1.3


def measure_wave_heights(probe, environment, east_m, north_m, t):
    """Return the drawn and the simulated heights of the water around an aircraft."""
    terrain, water = probe.terrain, Water(probe.terrain, environment)
    level_m = terrain.get_elevation_m(east_m, north_m)
    snapshot = Snapshot(t=t, east_m=east_m, north_m=north_m, alt_m=level_m)
    points = probe.read_positions(
        (east_m + 5, north_m + 9, level_m + 7),
        snapshot.position,
        snapshot=snapshot,
        environment=environment,
    ).reshape(-1, 3)
    points = points[np.hypot(points[:, 0] - east_m, points[:, 1] - north_m) < 5][::5]
    expected_m = [
        water.compute_wave_offset_m(x, y, t, water.sample(x, y, t)) for x, y, _ in points.tolist()
    ]
    return points[:, 2] - terrain.get_elevations_m(*points.T[:2]), np.array(expected_m)


@pytest.mark.parametrize("quality", [LOW, pytest.param(MEDIUM, marks=pytest.mark.sweep)])
def test_the_drawn_waves_are_those_that_the_floats_feel(quality):
    region = get_shared_region()
    ranges = quality.tree_ranges._replace(impostor_m=400.0)
    probe = DepthProbe(region, dataclasses.replace(quality, tree_ranges=ranges), (128, 96))
    probe.show_only("DETAIL_TERRAIN")
    dock = next(
        d for d, s in zip(region.docks, region.water_sites, strict=True) if s.kind == "fjord"
    )
    onshore_deg = compute_bearing_deg(
        *np.subtract(dock.get_position(0.0, 50.0), dock.get_position(0.0, 0.0))[:2]
    )
    environment = Environment(13, Wind(onshore_deg, 13.0))
    # The waves have their full height at sea, and fade toward the shore beside the dock.
    for position, t in (((OPEN_SEA_M, -OPEN_SEA_M), 4321.7), (dock.get_position(0.0, 0.0), 3.2)):
        drawn_m, expected_m = measure_wave_heights(probe, environment, *position[:2], t)
        assert len(drawn_m) > 100
        assert expected_m.std() > 0.015
        assert np.abs(drawn_m - expected_m).mean() < 0.15 * expected_m.std()
    probe.close()


def test_the_subdivided_mesh_has_no_cracks_on_the_test_field():
    probe = DepthProbe(FlatTerrain(surface="water"), LOW, (256, 160))
    environment = Environment(13, Wind(20.0, 12.0))
    points = probe.read_positions((3.0, 1.0, 14.0), (14.0, 9.0, 0.0), environment=environment)
    probe.close()
    assert np.abs(points[..., 2]).max() < 0.6
    assert points[..., 2].std() > 0.05
