import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.aircraft.aircraft_file import list_aircraft_names, load_aircraft
from game.render.aircraft.model import extract_exterior_triangles, load_model
from game.render.cameras import free
from game.render.cameras.camera_pose import CameraPose, make_rotation
from game.render.cameras.mounted import MESH_CLEARANCE_M, compute_camera_mounts
from game.render.cameras.rig import CameraRig
from game.sim.snapshot import Snapshot
from game.world.flat_terrain import FlatTerrain

PILOT_EYE = (0.0, 0.0, 0.5)
UNIT_FLOATS = st.floats(-1, 1)


class SlopedTerrain:
    def get_elevation_m(self, east_m, north_m):
        return 0.8 * east_m


def compute_clearance_m(triangles, position_m):
    """Return a lower bound of the distance from `position_m` to `triangles`."""
    nearest = np.clip(position_m, triangles.min(axis=1), triangles.max(axis=1))
    return np.linalg.norm(nearest - position_m, axis=1).min()


@settings(max_examples=15, deadline=None)
@given(st.lists(st.tuples(UNIT_FLOATS, UNIT_FLOATS, UNIT_FLOATS), min_size=1, max_size=3))
def test_the_free_camera_stays_above_the_ground_and_in_range(movements):
    terrain, anchor = SlopedTerrain(), (0.0, 0.0, 2.0)
    camera = free.FreeCamera(terrain, CameraPose((0, -15, 6), make_rotation(), 0.4), anchor)
    for movement in movements:
        for _ in range(80):
            camera.update_position(0.25, tuple(4 * value for value in movement))
            east_m, north_m, alt_m = position = camera.pose.position
            assert alt_m - terrain.get_elevation_m(east_m, north_m) > free.GROUND_CLEARANCE_M - 1e-6
            assert math.dist(position, anchor) < free.MAX_RANGE_M + 1e-3


@pytest.mark.parametrize("name", list_aircraft_names())
def test_mounted_cameras_clear_the_model_and_show_their_subject(name):
    aircraft = load_aircraft(name)
    triangles = extract_exterior_triangles(load_model(aircraft.model_path)[0])
    rig = CameraRig(FlatTerrain(), aircraft.span_m, PILOT_EYE)
    mounts = compute_camera_mounts(aircraft, triangles, PILOT_EYE)
    rig.get_mounts = lambda: mounts
    right_m, forward_m, up_m = aircraft.gear.wheel_m
    for subject in (PILOT_EYE, (-right_m, forward_m, up_m)):
        rig.cycle_mounted_mode()
        pose = rig.update_pose(0.0, Snapshot(alt_m=100), ())
        assert compute_clearance_m(triangles, mounts[rig.mode].position_m) >= MESH_CLEARANCE_M
        for point in (np.add(subject, (0, 0, 100)), (0, 5000, 100)):
            x, y, is_in_front = pose.project_point(tuple(point), 16 / 9)
            assert is_in_front and max(abs(x), abs(y)) < 0.8
        steering_ray = rig.remove_head_rotation(pose.compute_view_ray(0, 0, 16 / 9))
        assert steering_ray[0] == pytest.approx(0, abs=1e-6), "a centred cursor must not turn"
    rig.cycle_mounted_mode()
    assert rig.mode == "chase"


def test_mounts_clear_a_model_that_covers_their_usual_positions():
    triangles = np.random.default_rng(1).uniform(-4, 4, (300, 3, 3))
    for mount in compute_camera_mounts(load_aircraft("pipit"), triangles, PILOT_EYE).values():
        assert compute_clearance_m(triangles, mount.position_m) > MESH_CLEARANCE_M - 1e-9
