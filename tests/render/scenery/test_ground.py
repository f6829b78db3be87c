"""Tests of the rock, the loose objects on the ground, and the water."""

import dataclasses
import itertools
import math

import numpy as np
import pytest
from msgspec.structs import replace

from game.render.quality import LOW
from game.render.scenery.ground_materials import compute_sunlight
from game.render.shader_constants import CURRENT_STEP_MPS
from game.world import grid
from game.world.river_currents import get_current_map
from tests.region_helpers import get_shared_region
from tests.render.scenery.test_scenery import TERRAIN_LAYERS, DepthProbe

TERRAIN_NAMES = [layer.name for layer in TERRAIN_LAYERS]
SIDE_PX = 160
MAX_HARMLESS_HEIGHT_M = 0.3  # less than the radius of any shipped aircraft's main wheel
MAX_LANDABLE_SLOPE = math.tan(math.radians(17))


@pytest.fixture(scope="module")
def probe():
    ranges = LOW.tree_ranges._replace(impostor_m=400.0)
    probe = DepthProbe(
        get_shared_region(), dataclasses.replace(LOW, tree_ranges=ranges), (SIDE_PX, SIDE_PX)
    )
    yield probe
    probe.close()


def sample_nodes(region, mask, count):
    rows, columns = mask.nonzero()
    indices = np.random.default_rng(1).integers(len(rows), size=count)
    cells = np.column_stack([columns[indices], rows[indices]])
    points = (cells * grid.CELL_SIZE_M - grid.HALF_EXTENT_M).tolist()
    return [np.array([*point, region.get_elevation_m(*point)]) for point in points]


def find_cliffs(region, heading_deg, count):
    """Return points on bare rock steeper than 55°, which rises toward `heading_deg`."""
    north, east = np.gradient(region.heights, grid.CELL_SIZE_M)
    heading = math.radians(heading_deg)
    mask = east * math.sin(heading) + north * math.cos(heading) > 1.45
    mask &= (region.cover.rock[:] == 255) & (region.cover.snow[:] == 0)
    for axis in (0, 1):
        mask &= np.roll(mask, 1, axis) & np.roll(mask, -1, axis)
    return sample_nodes(region, mask, count)


def compute_normal(region, point):
    _, east, north = region.get_tangent_plane(*point[:2])
    return np.array([-east, -north, 1.0]) / math.hypot(east, north, 1.0)


def render_brightness(probe, camera, target, dt_s=0.0, lod_position=None, names=TERRAIN_NAMES):
    frame = probe.renderer.aim_camera(tuple(camera), tuple(target))
    lod_position = camera if lod_position is None else lod_position
    probe.scenery.update_frame(replace(frame, dt_s=dt_s, camera_position=tuple(lod_position)))
    probe.show_only(*names)
    return np.asarray(probe.renderer.render_image()).mean(axis=2)


@pytest.mark.parametrize("heading_deg", [0, 45, 90, 225, 270])
def test_rock_is_not_stretched_down_a_cliff_of_any_aspect(probe, heading_deg):
    vertical = horizontal = 0.0
    for point in find_cliffs(probe.terrain, heading_deg, 2):
        image = render_brightness(probe, point + 30 * compute_normal(probe.terrain, point), point)
        image /= image.mean()
        vertical += np.abs(np.diff(image, axis=0)).mean()
        horizontal += np.abs(np.diff(image, axis=1)).mean()
    # Level beds make the brightness change faster up the face than along it.
    assert 1.0 < vertical / horizontal < 3.0
    assert horizontal > 0.03


def test_rock_changes_its_level_of_detail_unseen(probe):
    (point,) = find_cliffs(probe.terrain, 0, 1)
    camera = point + 120 * compute_normal(probe.terrain, point)
    names = [*TERRAIN_NAMES, "outcrops", "talus"]
    # The camera stays fixed while the position that selects the detail moves 52 m, which is past
    # the next collection of outcrops.
    images = [
        render_brightness(probe, camera, point, lod_position=camera - [0, step, 0], names=names)
        for step in np.arange(0.0, 52.0, 1.0)
    ]
    assert (np.abs(np.diff(images, axis=0)) > 24).mean(axis=(1, 2)).max() < 0.003


def test_culling_patches_behind_ridges_changes_no_pixel(probe, monkeypatch):
    region = probe.terrain
    points = sample_nodes(region, (region.heights > 2) & (region.shore < 20), 8)

    def render_views():
        images, patch_count = [], 0
        for index, point in enumerate(points):
            camera = point + np.array([0.0, 0.0, 3.0 * 2**index])
            direction = np.array([math.sin(index), math.cos(index), 0.0])
            images.append(render_brightness(probe, camera, camera + direction))
            batches = probe.renderer.root.find_all_matches("**/FAR_TERRAIN")
            patch_count += sum(batch.get_instance_count() for batch in batches)
        return np.array(images), patch_count

    culled_images, culled_count = render_views()
    monkeypatch.setattr(
        "game.render.scenery.terrain.find_hidden_boxes",
        lambda boxes, *_: np.zeros(boxes.shape[1], bool),
    )
    images, patch_count = render_views()
    assert np.abs(images - culled_images).max() <= 2
    assert culled_count < 0.85 * patch_count


def measure_objects(probe, name, points, camera_height_m):
    """Return the east, north and height above the terrain of each pixel of the node `name`."""
    drawn = []
    for east, north, elevation_m in points:
        camera = (east, north, elevation_m + camera_height_m)
        render_brightness(probe, camera, (east, north + 0.01, elevation_m), names=[name])
        drawn.append(probe.read_positions(camera, (east, north + 0.01, elevation_m)).reshape(-1, 3))
    east, north, up = np.vstack(drawn)[~np.isnan(np.vstack(drawn)[:, 0])].T
    return east, north, up - probe.terrain.get_elevations_m(east, north)


@pytest.mark.parametrize(
    ("name", "cover", "camera_height_m"), [("outcrops", "rock", 120), ("talus", "scree", 35)]
)
def test_large_rocks_without_collision_stay_off_landable_slopes(
    probe, name, cover, camera_height_m
):
    region = probe.terrain
    slopes = np.hypot(*np.gradient(region.heights, grid.CELL_SIZE_M))
    points = sample_nodes(region, (getattr(region.cover, cover)[:] > 200) & (slopes < 0.8), 14)
    east, north, height_m = measure_objects(probe, name, points, camera_height_m)
    is_large = height_m > MAX_HARMLESS_HEIGHT_M
    assert is_large.sum() > 30
    planes = np.array(
        list(map(region.get_tangent_plane, east[is_large], north[is_large], strict=True))
    )
    assert np.hypot(planes[:, 1], planes[:, 2]).min() > MAX_LANDABLE_SLOPE


@pytest.mark.parametrize("name", ["driftwood", "cobbles"])
def test_objects_on_gravel_bars_are_low_and_off_the_strips(probe, name):
    region = probe.terrain
    strips = [strip for strip in region.strips if strip.surface == "gravel"]
    is_bank = (region.cover.gravel[:] == 255) & (region.shore > 5) & (region.shore < 20)
    points = sample_nodes(region, is_bank, 8) + [strip.get_position(0.0) for strip in strips]
    east, north, height_m = measure_objects(probe, name, points, 14)
    assert len(height_m) > 30
    assert height_m.max() < MAX_HARMLESS_HEIGHT_M
    for strip in strips:
        assert not any(map(strip.contains_point, east, north, strict=True))


def list_river_reaches(region):
    """Return the positions and unit tangents of river samples in narrow channels above the sea."""
    points = np.vstack([river[1:-1] for river in region.rivers])
    tangents = np.vstack([river[2:] - river[:-2] for river in region.rivers])
    shore_m = grid.sample_bilinear(region.shore, *points.T)
    is_reach = (shore_m > -30) & (shore_m < -14) & (region.get_elevations_m(*points.T) > 3)
    for offset_m in itertools.product(range(-240, 241, 60), repeat=2):  # not at a lake or the sea
        is_reach &= grid.sample_bilinear(region.shore, *(points + offset_m).T) > -70
    assert is_reach.sum() > 1500
    return points[is_reach], tangents[is_reach] / np.hypot(*tangents[is_reach].T)[:, None]


def test_the_current_runs_downstream_and_rests_in_open_water():
    region = get_shared_region()
    currents_mps = (get_current_map(region) - 128.0) * CURRENT_STEP_MPS
    points, tangents = list_river_reaches(region)
    columns, rows = ((points.T / grid.HALF_EXTENT_M + 1) / 2 * len(currents_mps)).astype(int)
    assert np.percentile((currents_mps[rows, columns] * tangents).sum(axis=1), 3) > 0.8
    step = (grid.GRID_SIZE - 1) // len(currents_mps)
    is_open = region.shore[step // 2 :: step, step // 2 :: step] < -380
    # A river's outflow carries a little way beyond its mouth.
    assert np.percentile(np.abs(currents_mps[is_open]), 99.9) < 0.1


def test_ripples_are_drawn_moving_downstream(probe):
    points, tangents = list_river_reaches(probe.terrain)
    for index in np.linspace(0, len(points) - 1, 8, dtype=int)[1:-1]:
        target = np.array([*points[index], probe.terrain.get_elevation_m(*points[index].tolist())])
        camera = target + np.array([*-0.01 * tangents[index], 12.0])  # downstream is up
        # Differences in time remove the bed, and differences in space the ripples' slow fading.
        images = [render_brightness(probe, camera, target, dt_s=0.2) for _ in range(3)]
        first, second = np.diff(np.diff(images, axis=0), axis=2)
        correlations = np.fft.ifft2(np.fft.fft2(first) * np.fft.fft2(second).conj()).real
        shifts_px = np.arange(-12, 13)
        nearby = correlations[np.ix_(shifts_px, shifts_px)]
        downstream_px, across_px = shifts_px[list(np.unravel_index(nearby.argmax(), nearby.shape))]
        assert downstream_px >= max(abs(across_px), 2)


@pytest.mark.parametrize(("east", "north"), [(1, 0), (0, -1)])
def test_a_stone_in_a_material_shades_the_side_away_from_the_sun(east, north):
    heights_px = np.zeros((64, 64), np.float32)
    heights_px[29:36, 29:36] = 6.0
    sunlight = compute_sunlight(heights_px, (0.9 * east, 0.9 * north, 0.44))
    assert sunlight[32 - 8 * north, 32 - 8 * east] == 0.0
    assert sunlight[32 + 8 * north, 32 + 8 * east] == pytest.approx(1.0, abs=0.05)
    assert sunlight.mean() == pytest.approx(1.0)
