import pytest

from game.gameplay.mission_types import Marker
from game.render.markers import MarkerRenderer
from game.render.quality import LOW
from game.sim.snapshot import Snapshot
from game.world.flat_terrain import FlatTerrain
from tests.render.empty_scene import open_empty_scene

BACKGROUNDS = {"snow": (0.95, 0.95, 1), "forest": (0.1, 0.25, 0.15), "sky": (0.45, 0.6, 0.85)}
RING = Marker("ring", (0, 3000, 200), 0, 36)
OTHER_RING = Marker("ring", (0, -3000, 200), 0, 36)
SPOT = Marker("spot", (0, 3000, 0), 0, 6)


@pytest.fixture
def renderer():
    with open_empty_scene((1280, 720)) as renderer:
        yield renderer


@pytest.fixture
def markers(renderer):
    return MarkerRenderer(renderer.root, FlatTerrain(), LOW)


def settle_markers(renderer, markers, upcoming, camera_position=(0, 0, 200), target=RING.position):
    for _ in range(40):
        markers.update_markers(renderer.aim_camera(camera_position, target), upcoming)


@pytest.mark.parametrize("marker", [RING, Marker("ring", RING.position, 80, 36), SPOT])
def test_the_next_marker_stands_out_from_3_km(renderer, markers, marker):
    settle_markers(renderer, markers, (marker,))
    for colour in BACKGROUNDS.values():
        assert (renderer.measure_contrast(colour) > 0.3).sum() > 150


def test_a_later_ring_is_fainter_and_a_passed_one_disappears(renderer, markers):
    contrasts = []
    for upcoming in ((OTHER_RING, RING), (RING,), ()):
        settle_markers(renderer, markers, upcoming)
        contrasts.append(renderer.measure_contrast().sum())
    later, upcoming_next, passed = contrasts
    assert 0 == passed < later < 0.7 * upcoming_next


def test_the_beacon_is_gone_by_the_flare_and_the_spot_is_not(renderer, markers):
    settle_markers(renderer, markers, (SPOT,), camera_position=(0, 2950, 6), target=(0, 3000, 6))
    image = renderer.measure_contrast()
    assert image[:360].sum() == 0 and image[360:].sum() > 200


@pytest.mark.parametrize(("north_m", "passed"), [(3005, RING), (0, None)])
def test_only_a_ring_that_is_near_when_it_goes_counts_as_passed(renderer, markers, north_m, passed):
    frame = renderer.aim_camera((0, 0, 200), RING.position, Snapshot(north_m=north_m, alt_m=200))
    assert markers.update_markers(frame, (RING, OTHER_RING)) is None
    assert markers.update_markers(frame, (RING, OTHER_RING, SPOT)) is None
    assert markers.update_markers(frame, (OTHER_RING,)) == passed
