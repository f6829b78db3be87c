import numpy as np
import pytest
from panda3d.core import LPoint2f

from game.aircraft.aircraft_file import list_aircraft_names, load_aircraft
from game.gameplay.mission_types import Marker
from game.render.frame_context import compute_floating_origin
from game.render.quality import LOW
from game.render.scene import Scene
from game.render.warmup_draw import attach_warmup_draw
from game.sim.snapshot import Snapshot
from game.world.environment import Environment
from game.world.flat_terrain import FlatTerrain
from tools.offscreen_renderer import OffscreenRenderer

SNAPSHOT = Snapshot(
    east_m=30_000, north_m=-30_000, alt_m=80, agl_m=80, clearance_m=78, v_north_mps=30
)
RING = Marker("ring", (30_020, -29_800, 90), 0, 36)


@pytest.fixture
def renderer_and_scene(request):
    renderer = OffscreenRenderer(getattr(request, "param", (320, 180)))
    pipit = load_aircraft("pipit")
    yield (
        renderer,
        Scene(
            renderer.root,
            renderer.window,
            renderer.camera,
            FlatTerrain(),
            pipit,
            LOW,
            Environment(16),
        ),
    )
    renderer.close()


@pytest.mark.parametrize("renderer_and_scene", [(420, 180), (200, 240)], indirect=True)
def test_projecting_agrees_with_the_real_lens_in_every_view(renderer_and_scene):
    renderer, scene = renderer_and_scene
    east_m, north_m = compute_floating_origin(SNAPSHOT.east_m, SNAPSHOT.north_m)
    local = (RING.position[0] - east_m, RING.position[1] - north_m, RING.position[2])
    for _ in range(3):
        scene.update_frame(0.02, SNAPSHOT, (), (RING,))
        projected = LPoint2f()
        renderer.lens.project(renderer.camera.get_relative_point(renderer.root, local), projected)
        if scene.cameras.mode != "flyby":
            assert scene.project_point(RING.position) == pytest.approx((*projected, True), abs=1e-3)
        assert scene.project_point(
            tuple(np.add(scene.camera_position, scene.compute_view_ray(0.5, -0.5)))
        )[:2] == pytest.approx((0.5, -0.5), abs=1e-6)
        scene.cameras.cycle_mode()
    assert scene.cameras.mode == "chase"


def test_each_aircraft_is_shown_and_nothing_outlives_the_scene(renderer_and_scene):
    renderer, scene = renderer_and_scene
    images = set()
    for name in list_aircraft_names():
        scene.set_aircraft(load_aircraft(name))
        scene.reset_flight_state()
        scene.update_frame(0.02, SNAPSHOT, (), (RING,))
        images.add(renderer.render_image().tobytes())
    assert len(images) == len(list_aircraft_names())
    scene.destroy_nodes()
    assert not renderer.root.find_all_matches("**/+GeomNode")


def test_a_crate_replaces_the_aircraft_until_it_is_removed(renderer_and_scene):
    renderer, scene = renderer_and_scene
    images = []
    for size_m in (None, (1, 2, 0.5), None):
        scene.show_box(size_m)
        scene.update_frame(0.0, SNAPSHOT, (), ())
        images.append(np.asarray(renderer.render_image(), int))
    before, crate, after = images
    assert abs(before - after).mean() < 0.1 < abs(before - crate).mean()


def test_the_warmup_draw_is_invisible_and_is_removed_by_its_frame(renderer_and_scene):
    renderer, scene = renderer_and_scene
    root, child_count = renderer.root, renderer.root.get_num_children()
    attach_warmup_draw(root, root.find_all_matches("scenery"), renderer.window, LOW)
    attach_warmup_draw(root, root.find_all_matches("aircraft"), renderer.window, LOW)
    scene.update_frame(0.0, Snapshot(alt_m=2, agl_m=2), (), ())
    first_image = np.asarray(renderer.render_image())
    assert root.get_num_children() == child_count
    assert np.array_equal(first_image, renderer.render_image())
