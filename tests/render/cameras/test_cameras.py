import math
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from panda3d.core import LVector3d

from game.render.cameras.camera_pose import REFERENCE_ASPECT, make_rotation
from game.render.cameras.rig import CameraRig
from game.sim.events import Crash
from game.sim.snapshot import Snapshot
from game.world.flat_terrain import FlatTerrain
from game.world.terrain import Obstacle

SPAN_M = 10.73
PILOT_EYE = (0.0, 0.0, 0.45)
angles = st.floats(-180, 180)


class HillyTerrain(FlatTerrain):
    """Slopes of up to 50 degrees, 130 m from crest to crest."""

    def get_elevation_m(self, east_m, north_m):
        return 18 * (math.sin(east_m / 21) + math.sin(north_m / 21))


def make_snapshot(
    position=(0, 0, 500), heading=0.0, pitch=0.0, roll=0.0, speed=40.0, path=None, **fields
):
    east, north, up = make_rotation(heading, pitch if path is None else path).get_forward() * speed
    return Snapshot(
        east_m=position[0],
        north_m=position[1],
        alt_m=position[2],
        v_east_mps=east,
        v_north_mps=north,
        v_up_mps=up,
        attitude=tuple(make_rotation(heading, pitch, roll)),
        heading_deg=heading % 360,
        pitch_deg=pitch,
        roll_deg=roll,
        airspeed_mps=abs(speed),
        **{"clearance_m": 100.0, **fields},
    )


def make_rig(mode="chase", terrain=None, span_m=SPAN_M):
    cameras = CameraRig(terrain or FlatTerrain(), span_m, PILOT_EYE)
    cameras.mode = mode
    return cameras


def record_poses(cameras, get_state, duration_s, frame_rate=60):
    states = [get_state(frame / frame_rate) for frame in range(round(duration_s * frame_rate) + 1)]
    return [(snapshot, cameras.update_pose(1 / frame_rate, snapshot, ())) for snapshot in states]


def settle_camera(cameras, snapshot, duration_s=3):
    return record_poses(cameras, lambda t: snapshot, duration_s, frame_rate=20)[-1][1]


def is_in_view(pose, position):
    x, y, in_front = pose.project_point(position, REFERENCE_ASPECT)
    return in_front and abs(x) < 0.9 and abs(y) < 0.9


def compute_angle_deg(a, b):
    return math.degrees(2 * math.acos(min(1.0, abs(a.attitude.dot(b.attitude)))))


@pytest.mark.parametrize("mode", ["chase", "flyby", "cinematic"])
@given(st.floats(-99, 99), st.floats(-99, 99), angles, angles, angles, angles, st.floats(-12, 4))
def test_no_hill_hides_the_aircraft(mode, east, north, heading, pitch, right, up, zoom):
    hills = HillyTerrain()
    cameras = make_rig(mode, hills)
    snapshot = make_snapshot(
        (east, north, hills.get_elevation_m(east, north) + 1.5), heading, pitch / 2, speed=10
    )
    cameras.update_pose(0.02, snapshot, ())
    cameras.rotate_view(right, up)
    cameras.adjust_zoom(zoom)
    for _, pose in record_poses(cameras, lambda t: snapshot, 0.5, frame_rate=20):
        assert pose.position[2] >= hills.get_elevation_m(*pose.position[:2]) + 1.0
        assert is_in_view(pose, snapshot.position)
        for step in range(1, 40):
            x, y, z = LVector3d(*snapshot.position) + (
                LVector3d(*pose.position) - snapshot.position
            ) * (step / 40)
            assert z > hills.get_elevation_m(x, y)


@pytest.mark.parametrize("nose_deg", [-6, 0, 8])
def test_the_strip_shows_above_the_wing_on_a_six_degree_approach(nose_deg):
    snapshot = make_snapshot((0, -200, 21 + 1.5), pitch=nose_deg, path=-6, speed=20)
    pose = settle_camera(make_rig(), snapshot)
    wing_y = pose.project_point((0, -199.5, snapshot.alt_m + 0.9), REFERENCE_ASPECT)[1]
    assert wing_y < -0.1
    assert wing_y + 0.12 < pose.project_point((0, 0, 0), REFERENCE_ASPECT)[1] < 0.3


@pytest.mark.parametrize("slope_deg", [-8, 0, 12])
def test_the_strip_ahead_shows_when_standing_nose_high(slope_deg):
    field = FlatTerrain(slope_deg)
    snapshot = make_snapshot((0, 0, 1.4), pitch=11 + slope_deg, speed=0, clearance_m=0.0)
    pose = settle_camera(make_rig(terrain=field), snapshot)
    wing_y = pose.project_point((0, 0.3, 2.4), REFERENCE_ASPECT)[1]
    assert (
        wing_y
        < pose.project_point((0, 30, field.get_elevation_m(0, 30)), REFERENCE_ASPECT)[1]
        < 0.3
    )


MANOEUVRES = {
    "loop": lambda t: make_snapshot(pitch=min(t * 60, 360)),
    "half loop and roll": lambda t: make_snapshot(
        pitch=min(t * 60, 180), roll=min(max(t - 3, 0), 2) * 90
    ),
    "split S": lambda t: make_snapshot(roll=min(t, 1) * 180, pitch=-min(max(t - 1, 0), 3) * 60),
    "roll": lambda t: make_snapshot(roll=min(t * 180, 360)),
    "tail slide": lambda t: make_snapshot(
        pitch=min(t * 45, 90) - min(max(t - 5, 0) * 90, 90),
        speed=max(40 - t * 12, abs(t - 5) * 9 - 20),
    ),
    "spin": lambda t: make_snapshot(
        heading=min(t, 5) * 150, pitch=-70 * math.sin(min(t / 2, math.pi))
    ),
}


@pytest.mark.parametrize("name", MANOEUVRES)
def test_aerobatics_are_followed_smoothly_and_end_upright(name):
    frames = record_poses(make_rig(), MANOEUVRES[name], 11)
    assert all(is_in_view(pose, snapshot.position) for snapshot, pose in frames)
    assert max(compute_angle_deg(a, b) for (_, a), (_, b) in pairwise(frames)) < 4
    assert frames[-1][1].attitude.get_up().z > 0.97


def test_the_chase_is_the_same_at_20_and_144_frames_a_second():
    def make_turn_snapshot(t):
        return make_snapshot(heading=20 * t, roll=35 * math.sin(t), pitch=8 * math.sin(2 * t))

    slow, fast = (
        record_poses(make_rig(), make_turn_snapshot, 4, frame_rate)[-1][1]
        for frame_rate in (20, 144)
    )
    assert math.dist(slow.position, fast.position) < 0.25
    assert compute_angle_deg(slow, fast) < 1


def test_the_chase_camera_rolls_slightly_with_the_bank():
    lean_deg = math.degrees(
        math.asin(-settle_camera(make_rig(), make_snapshot(roll=45)).attitude.get_right().z)
    )
    assert 4 < lean_deg < 12


def test_free_look_holds_and_then_recentres_by_the_shorter_arc():
    cameras, snapshot = make_rig(), make_snapshot()
    behind = settle_camera(cameras, snapshot)
    cameras.rotate_view(720 + 90, 0)
    assert settle_camera(cameras, snapshot, 1).attitude.get_forward().x > 0.95
    returning = record_poses(cameras, lambda t: snapshot, 6)
    assert all(pose.attitude.get_forward().x > -0.01 for _, pose in returning)
    assert math.dist(returning[-1][1].position, behind.position) < 0.05


def test_a_larger_aircraft_fills_the_same_fraction_of_the_image():
    small, large = (
        settle_camera(make_rig(span_m=span_m), make_snapshot()).project_point(
            (span_m / 2, 0, 500), REFERENCE_ASPECT
        )[0]
        for span_m in (10, 16)
    )
    assert small == pytest.approx(large, rel=0.01)


def test_speed_widens_the_view():
    assert (
        settle_camera(make_rig(), make_snapshot(speed=90)).tan_half_fov
        > 1.1 * settle_camera(make_rig(), make_snapshot(speed=20)).tan_half_fov
    )


@given(angles, angles, angles, st.floats(-1, 1), st.floats(-1, 1), st.floats(0.6, 3))
def test_a_ray_projects_back_to_its_point(heading, pitch, roll, x, y, aspect):
    pose = make_rig("cockpit").update_pose(
        0.02, make_snapshot((3e4, -3e4, 900), heading, pitch, roll), ()
    )
    position = LVector3d(*pose.position) + LVector3d(*pose.compute_view_ray(x, y, aspect)) * 50
    assert pose.project_point(tuple(position), aspect) == pytest.approx((x, y, True), abs=1e-6)


def test_a_point_behind_the_camera_projects_to_its_own_side():
    x, _, in_front = settle_camera(make_rig(), make_snapshot()).project_point(
        (100, -500, 500), REFERENCE_ASPECT
    )
    assert x > 0 and not in_front


def test_the_pilot_looks_round_but_not_through_the_seat():
    cameras, snapshot = make_rig("cockpit"), make_snapshot(heading=90, speed=0)
    assert settle_camera(cameras, snapshot).position == pytest.approx((0, 0, 500.45))
    cameras.rotate_view(400, 0)
    forward = settle_camera(cameras, snapshot).attitude.get_forward()
    assert math.degrees(math.atan2(forward.x, forward.y)) % 360 == pytest.approx(90 + 150)


def test_the_flyby_camera_is_stationary_is_passed_closely_and_moves_on():
    frames = record_poses(make_rig("flyby"), lambda t: make_snapshot((0, 40 * t, 500)), 20)
    assert len({pose.position for _, pose in frames}) == 3
    assert (
        SPAN_M
        < min(math.dist(pose.position, snapshot.position) for snapshot, pose in frames)
        < 2 * SPAN_M
    )


def test_a_tumbling_wreck_is_watched_steadily_from_outside():
    cameras = make_rig("cockpit")
    settle_camera(cameras, make_snapshot())
    frames = record_poses(
        cameras, lambda t: make_snapshot((0, 0, 2), t * 500, t * 300, speed=0, crashed=True), 3
    )
    assert not cameras.in_cockpit
    assert max(compute_angle_deg(a, b) for (_, a), (_, b) in pairwise(frames)) < 1.5


def measure_shake_deg(shake_scale, snapshot, events=()):
    steady, shaken = make_rig(), make_rig()
    steady.shake_scale, shaken.shake_scale = 0.0, shake_scale
    return max(
        compute_angle_deg(
            *(c.update_pose(0.02, snapshot, () if frame else events) for c in (steady, shaken))
        )
        for frame in range(100)
    )


def test_buffet_bumps_and_crashes_shake_as_far_as_the_setting_allows():
    rolling = make_snapshot((0, 0, 1.4), speed=20, wheels_down=3, surface="gravel")
    crash = [Crash(0, (0, 0, 0), (0, 0, 0), "ground")]
    assert measure_shake_deg(1, make_snapshot()) < 1e-4
    assert (
        0.03 < measure_shake_deg(1, rolling) < measure_shake_deg(1, make_snapshot(stall=1.0)) < 0.5
    )
    assert measure_shake_deg(1, make_snapshot(), crash) > 1
    assert measure_shake_deg(0.5, make_snapshot(), crash) == pytest.approx(
        measure_shake_deg(1, make_snapshot(), crash) / 2, 0.01
    )
    assert measure_shake_deg(0, replace(rolling, stall=1.0), crash) < 1e-4


@pytest.mark.parametrize("heading", [0, 90, 200])
def test_the_title_camera_looks_away_from_a_hillside(heading):
    snapshot = make_snapshot((0, 0, 100), heading)
    frames = record_poses(
        make_rig("cinematic", FlatTerrain(slope_deg=35)), lambda t: snapshot, 30, frame_rate=10
    )
    assert all(pose.attitude.get_forward().y < 0.6 for _, pose in frames)
    assert all(
        0.2 < pose.project_point(snapshot.position, REFERENCE_ASPECT)[0] < 0.6 for _, pose in frames
    )


class DistantMountainTerrain(FlatTerrain):
    """A plain, with mountains 8 km to the south."""

    def get_elevations_m(self, east_m, north_m):
        return 1500.0 * (north_m < -8000)


@pytest.mark.parametrize("heading", [0, 90, 200])
def test_the_title_camera_looks_toward_far_mountains(heading):
    pose = settle_camera(
        make_rig("cinematic", DistantMountainTerrain()), make_snapshot((0, 0, 100), heading)
    )
    assert pose.attitude.get_forward().y < -0.4


class ForestTerrain(FlatTerrain):
    """Trees 7 m apart, with none at the origin."""

    def find_obstacles(self, east_m, north_m, radius_m):
        steps = range(-5, 6)
        return [Obstacle("tree", 7 * i, 7 * j, 0, 22, 3) for i in steps for j in steps if i or j]


@pytest.mark.parametrize("mode", ["chase", "flyby"])
def test_the_camera_settles_where_no_tree_hides_a_wreck(mode):
    wreck, terrain = make_snapshot((0, 0, 1), speed=0, crashed=True), ForestTerrain()
    cameras = make_rig(mode, terrain)
    pose = settle_camera(cameras, wreck, 6)
    for step in range(41):
        x, y, z = (coordinate * step / 40 for coordinate in pose.position)
        for tree in terrain.find_obstacles(0, 0, 50):
            radius_m = tree.radius_m * (1 - z / tree.height_m) if z > 2.5 else 0.3
            assert math.hypot(x - tree.east_m, y - tree.north_m) > radius_m
    assert math.dist(settle_camera(cameras, wreck, 2).position, pose.position) < 0.05
    assert math.dist(pose.position, wreck.position) < 30 and is_in_view(pose, wreck.position)


@pytest.mark.parametrize("heading", [0, 45, 90, 180])
def test_on_a_steep_slope_the_camera_faces_the_slope_and_shows_the_whole_fuselage(heading):
    pitch = math.degrees(math.atan(math.cos(math.radians(heading))))
    wreck = make_snapshot((0, 0, 1), heading, pitch, speed=0, crashed=True)
    pose = settle_camera(make_rig("chase", FlatTerrain(45)), wreck, 8)
    _, north_m, alt_m = pose.position
    assert (alt_m - north_m) / math.sqrt(2) > 0.8 * math.dist(pose.position, wreck.position)
    forward = make_rotation(heading, pitch).get_forward()
    for along_m in (-5.3, 2.0):
        assert is_in_view(pose, tuple(forward * along_m + wreck.position))
