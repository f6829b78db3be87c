import numpy as np
import pytest
from msgspec.structs import replace

from game.aircraft.aircraft_file import load_aircraft
from game.physics.gear.contact import ContactSnapshot
from game.render.effects.effects import EffectSystem
from game.render.effects.wheel_tracks import MAX_SEGMENT_COUNT, SEGMENT_LENGTH_M
from game.render.quality import LOW
from game.sim.snapshot import Snapshot
from game.world.environment import Environment
from game.world.flat_terrain import FlatTerrain
from game.world.surface_materials import SURFACE_MATERIALS
from tests.render.empty_scene import open_empty_scene

SIDE_PX = 160
EAST_M = 20_000.0
CAMERA_HEIGHT_M = 8.0
MAIN_WHEELS = (ContactSnapshot("left", 2e3), ContactSnapshot("right", 2e3))
ROLLING = Snapshot(east_m=EAST_M, alt_m=1.5, agl_m=1.5, wheels_down=2, contacts=MAIN_WHEELS)
FLYING = replace(ROLLING, wheels_down=0, contacts=())


class TrackScene:
    """Moves the Pipit north over uniform ground, and looks down at it."""

    def __init__(self, renderer):
        self.renderer, self.terrain, self.aircraft = renderer, FlatTerrain(), load_aircraft("pipit")
        self.effects = EffectSystem(renderer.root, self.terrain, self.aircraft, LOW, Environment())

    def move_aircraft(self, snapshot, positions_m, view_north_m=0.0):
        eye, target = (EAST_M, view_north_m, CAMERA_HEIGHT_M), (EAST_M, view_north_m + 0.001, 0)
        frame = self.renderer.aim_camera(eye, target, snapshot)
        for north_m in positions_m:
            moved = replace(frame, dt_s=0.0, snapshot=replace(snapshot, north_m=float(north_m)))
            self.effects.update_emitters(moved, ())
        return self.renderer.measure_contrast((0.6, 0.6, 0.6)) > 0.04


@pytest.fixture
def scene():
    with open_empty_scene((SIDE_PX, SIDE_PX)) as renderer:
        yield TrackScene(renderer)


def test_each_loaded_wheel_leaves_an_unbroken_track_behind_it(scene):
    is_track = scene.move_aircraft(ROLLING, np.arange(-10, 0.1, 0.4))
    pixel_m = 2 * CAMERA_HEIGHT_M * np.tan(np.radians(scene.renderer.lens.get_hfov() / 2)) / SIDE_PX
    right_m, ahead_m, _ = next(
        contact.position_m
        for contact in scene.aircraft.gear.list_contacts()
        if contact.name == "right"
    )
    wheel_row = round(SIDE_PX / 2 - ahead_m / pixel_m)
    assert not is_track[: wheel_row - 2].any()
    for side in (-1, 1):
        assert is_track[wheel_row + 2 :, int(SIDE_PX / 2 + side * right_m / pixel_m)].all()
    assert not is_track[:, SIDE_PX // 2].any()  # The tail wheel bears no load.


@pytest.mark.parametrize("name", SURFACE_MATERIALS)
def test_only_soft_ground_takes_tracks(scene, name):
    scene.terrain.get_surface = lambda *_: SURFACE_MATERIALS[name]
    assert scene.move_aircraft(ROLLING, range(-8, 8)).any() == (name not in ("rock", "water"))


def test_a_bounce_leaves_a_gap(scene):
    scene.move_aircraft(ROLLING, range(-8, -2))
    scene.move_aircraft(FLYING, range(-2, 2))
    rows = scene.move_aircraft(ROLLING, range(2, 8)).any(axis=1)
    assert rows[0]
    assert rows[-1]
    assert not rows[SIDE_PX // 2]


def test_tracks_stay_after_take_off_and_clear_with_the_flight(scene):
    scene.move_aircraft(ROLLING, range(-8, 8))
    assert scene.move_aircraft(FLYING, [50]).any()
    scene.effects.clear()
    assert not scene.move_aircraft(ROLLING, [0]).any()


def test_a_long_roll_replaces_the_oldest_tracks(scene):
    positions_m = np.arange(MAX_SEGMENT_COUNT * 0.6) * (SEGMENT_LENGTH_M + 0.1)
    assert not scene.move_aircraft(ROLLING, positions_m, view_north_m=10.0).any()
    assert scene.move_aircraft(FLYING, [0], view_north_m=float(positions_m[-10])).any(axis=1).all()
