import numpy as np
import pytest
from msgspec.structs import replace

from game.aircraft.aircraft_file import load_aircraft
from game.aircraft.gear_fitting import fit_gear
from game.physics.gear.contact import ContactSnapshot
from game.render.effects.effects import EffectSystem
from game.render.quality import LOW
from game.sim.events import Crash, Touchdown
from game.sim.snapshot import Snapshot
from game.world.environment import Environment
from game.world.flat_terrain import FlatTerrain
from tests.render.empty_scene import open_empty_scene

SIDE_PX, FRAME_S = 160, 0.1
LOADED = (ContactSnapshot("left", 3.9e3), ContactSnapshot("right", 3.9e3))
AFLOAT = Snapshot(
    east_m=9e3,
    alt_m=1.5,
    mass_kg=794.0,
    contacts=LOADED,
    wheels_down=2,
    on_water=True,
    surface="water",
)


class EffectScene:
    """Moves the Pipit north to the origin, and looks down at the 30 m behind it."""

    def __init__(self, renderer, surface, gear_kind):
        self.renderer, aircraft = renderer, fit_gear(load_aircraft("pipit"), gear_kind)
        terrain = FlatTerrain(surface=surface)
        self.effects = EffectSystem(renderer.root, terrain, aircraft, LOW, Environment())

    def measure_contrast(self, snapshot, duration_s, events=(), part="*"):
        frame = self.renderer.aim_camera((9e3, -10.0, 20.0), (9e3, -9.999, 0.0), snapshot)
        for t in np.arange(-duration_s, FRAME_S / 2, FRAME_S).tolist():
            moved = replace(snapshot, north_m=snapshot.v_north_mps * t)
            self.effects.update_emitters(replace(frame, dt_s=FRAME_S, snapshot=moved), events)
            events = ()
        for node in self.renderer.root.find_all_matches("**/+GeomNode;+s"):
            node.show() if part in ("*", node.name) else node.hide()
        return self.renderer.measure_contrast((0.2, 0.4, 0.6))


@pytest.fixture(scope="module")
def create_scene():
    scenes = []

    def replace_scene(surface="water", gear_kind="floats"):
        if scenes:
            scenes.pop().effects.destroy_nodes()
        scenes.append(EffectScene(renderer, surface, gear_kind))
        return scenes[0]

    with open_empty_scene((SIDE_PX, SIDE_PX)) as renderer:
        yield replace_scene


def test_a_displacement_wake_widens_at_the_kelvin_angle(create_scene):
    taxiing = replace(AFLOAT, v_north_mps=3.5)
    is_wake = create_scene().measure_contrast(taxiing, 8.0, part="wake") > 0.015
    near_px, far_px = (np.ptp(is_wake[row : row + 8].nonzero()[1]) for row in (40, 100))
    assert not is_wake[:8].any()
    assert np.degrees(np.arctan((far_px - near_px) / 2 / 60)) == pytest.approx(19.5, abs=3)


def test_foam_fades_after_lift_off_and_a_restart_clears_it(create_scene):
    scene, planing = create_scene(), replace(AFLOAT, v_north_mps=18.0)
    assert scene.measure_contrast(planing, 2.0, part="wake").max() > 0.3
    assert scene.measure_contrast(Snapshot(east_m=9e3, clearance_m=9), 1.0).max() > 0.2
    assert scene.measure_contrast(Snapshot(east_m=9e3, clearance_m=9), 9.0).max() < 0.01
    scene.measure_contrast(planing, 2.0)
    scene.effects.clear()
    assert scene.measure_contrast(Snapshot(east_m=9e3, clearance_m=9), 0.0).max() < 0.01


def test_floats_at_rest_make_rings_and_no_spray(create_scene):
    scene = create_scene()
    assert (scene.measure_contrast(AFLOAT, 4.0, part="wake") > 0.02).sum() > 100
    assert scene.measure_contrast(AFLOAT, 0.0, part="particles").max() < 0.01


def test_spray_is_heaviest_at_the_hump(create_scene):
    ploughing, hump, step = (
        create_scene()
        .measure_contrast(
            replace(AFLOAT, v_north_mps=speed_mps, water_drag_n=drag_n), 2.0, part="particles"
        )
        .sum()
        for speed_mps, drag_n in ((5.0, 500.0), (13.0, 1100.0), (20.0, 450.0))
    )
    assert 0 < ploughing < hump / 2
    assert 0 < step < hump / 1.3


def test_a_harder_touchdown_makes_a_larger_splash(create_scene):
    soft, hard = (
        create_scene()
        .measure_contrast(AFLOAT, 0.3, [Touchdown(0.0, (9e3, 0, 0), sink_mps, 20.0, 0.0, "water")])
        .sum()
        for sink_mps in (0.3, 2.5)
    )
    assert hard > 1.5 * soft


@pytest.mark.parametrize(("surface", "has_ring"), [("water", True), ("ice", False)])
def test_a_crash_makes_a_ring_only_in_open_water(create_scene, surface, has_ring):
    crash = Crash(0.0, (9e3, -10.0, 0.0), (0.0, 25.0, -9.0), "hard_landing")
    contrast = create_scene(surface, "wheels").measure_contrast(
        replace(AFLOAT, crashed=True), 1.0, [crash], "wake"
    )
    assert (contrast.max() > 0.1) == has_ring


def test_a_skimming_tyre_leaves_foam_and_a_rooster_tail(create_scene):
    tyres = tuple(replace(contact, spray=0.8) for contact in LOADED)
    skimming = replace(AFLOAT, on_water=False, v_north_mps=22.0, contacts=tyres)
    for part in ("wake", "particles"):
        scene = create_scene(gear_kind="wheels")
        assert scene.measure_contrast(skimming, 1.0, part=part).max() > 0.2


def test_a_ski_that_sinks_throws_more_snow_and_cuts_a_deeper_track(create_scene):
    def measure_total(sinkage_m, part):
        skis = tuple(replace(contact, sinkage_m=sinkage_m) for contact in LOADED)
        sliding = replace(AFLOAT, on_water=False, surface="snow", v_north_mps=9.0, contacts=skis)
        return create_scene("snow", "skis").measure_contrast(sliding, 1.0, part=part).sum()

    assert measure_total(0.15, "particles") > 1.1 * measure_total(0.0, "particles")
    assert measure_total(0.15, "wheel tracks") > 1.3 * measure_total(0.0, "wheel tracks") > 0
