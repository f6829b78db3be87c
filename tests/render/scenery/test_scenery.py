"""Tests of the rendered scenery, read back from the colour and depth buffers."""

import dataclasses
import math
import time
from types import SimpleNamespace

import numpy as np
import pytest
from msgspec.structs import replace
from panda3d.core import GraphicsOutput, LVecBase4f, PTA_LVecBase4f, Texture

from game.render.quality import LOW
from game.render.scenery.draw_order import DrawLayer
from game.render.scenery.scenery import Scenery
from game.render.scenery.terrain_lod import PatchSelector, TerrainFeature
from game.render.shader_loader import FAR_PLANE_M
from game.world import grid
from game.world.environment import Environment
from game.world.flat_terrain import FlatTerrain
from game.world.sun import compute_sun_direction
from game.world.wind import Wind
from tests.region_helpers import get_shared_region
from tools.offscreen_renderer import OffscreenRenderer

TERRAIN_LAYERS = (DrawLayer.DETAIL_TERRAIN, DrawLayer.NEAR_TERRAIN, DrawLayer.FAR_TERRAIN)
NEAR_M = 2.0
HORIZON_M = 90_000.0


class DepthProbe:
    """Renders parts of the scenery, and measures them with the depth buffer."""

    def __init__(self, terrain, quality=LOW, size=(192, 128)):
        self.terrain, self.renderer = terrain, OffscreenRenderer(size)
        renderer = self.renderer
        renderer.lens.set_near(NEAR_M)
        self.scenery = Scenery(
            renderer.root, renderer.window, renderer.camera, terrain, quality, Environment(13)
        )
        self._visible_names = ("scenery",)
        self._depths = Texture()
        renderer.window.add_render_texture(
            self._depths, GraphicsOutput.RTM_copy_ram, GraphicsOutput.RTP_depth
        )

    def show_only(self, *names):
        self._visible_names = names
        for part in self.renderer.root.find_all_matches("**/+GeomNode;+s"):
            visible = any(node.name in names for node in part.ancestors)
            part.show() if visible else part.hide()

    def read_positions(self, camera, target, lod_position=None, snapshot=None, **frame_fields):
        """Return each pixel's world position, bottom row first, or NaN for the background."""
        self.scenery.update_frame(
            replace(
                self.renderer.aim_camera(camera, target, snapshot),
                camera_position=lod_position or camera,
                **frame_fields,
            )
        )
        self.show_only(*self._visible_names)  # The update can add a settlement's nodes.
        self.renderer.engine.render_frame()
        width, height = self.renderer.window.size
        dtype = np.float32 if self._depths.component_type == Texture.T_float else np.uint32
        depth = np.frombuffer(self._depths.get_ram_image(), dtype).astype(float)
        depth = depth.reshape(height, width) / (1 if dtype is np.float32 else 2**32 - 1)
        forward_m = np.where(depth < 1, NEAR_M / (1 - depth * (1 - NEAR_M / FAR_PLANE_M)), np.nan)
        tan_x, tan_y = np.tan(np.radians(np.array(self.renderer.lens.get_fov()) / 2))
        x = ((np.arange(width) + 0.5) / width * 2 - 1)[None, :, None] * tan_x
        y = ((np.arange(height) + 0.5) / height * 2 - 1)[:, None, None] * tan_y
        rotation = self.renderer.camera.get_quat()
        rays = (
            x * np.array(rotation.get_right())
            + y * np.array(rotation.get_up())
            + np.array(rotation.get_forward())
        )
        return np.array(camera) + rays * forward_m[..., None]

    def measure_max_error_m(self, east_m, north_m):
        """Return the largest height error within 6 m of the point, seen from a chase position."""
        point = (east_m, north_m, self.terrain.get_elevation_m(east_m, north_m))
        camera_alt_m = max(self.terrain.get_elevation_m(east_m + 9, north_m + 13), point[2]) + 7
        east, north, up = (
            self.read_positions((east_m + 9, north_m + 13, camera_alt_m), point).reshape(-1, 3).T
        )
        near = np.hypot(east - east_m, north - north_m) < 6
        assert near.sum() > 30
        return np.abs(up[near] - self.terrain.get_elevations_m(east[near], north[near])).max()

    def close(self):
        self.scenery.destroy_nodes()
        self.renderer.close()


@pytest.fixture(scope="class")
def probe():
    # Each measurement teleports the camera, which loads every tree in range.
    ranges = LOW.tree_ranges._replace(impostor_m=400.0)
    probe = DepthProbe(get_shared_region(), dataclasses.replace(LOW, tree_ranges=ranges))
    yield probe
    probe.close()


def sample_land_points(region, count, seed):
    rows, columns = ((region.heights > 5) & (region.shore > 0)).nonzero()
    rng = np.random.default_rng(seed)
    indices = rng.integers(len(rows), size=count)
    cells = np.column_stack([columns[indices], rows[indices]]) + rng.random((count, 2))
    return (cells * grid.CELL_SIZE_M - grid.HALF_EXTENT_M).tolist()


class TestInARegion:
    def test_the_drawn_ground_is_within_5_cm_of_the_collision_surface(self, probe):
        region = probe.terrain
        probe.show_only(*(layer.name for layer in TERRAIN_LAYERS))
        points = [(s.east_m, s.north_m) for s in region.strips] + sample_land_points(region, 60, 1)
        assert max(probe.measure_max_error_m(*point) for point in points) < 0.05

    @pytest.mark.parametrize("height_m", [6, 45, 300, 2500])
    def test_no_sky_shows_through_the_ground(self, probe, height_m):
        probe.show_only(*(layer.name for layer in TERRAIN_LAYERS))
        region = probe.terrain
        for index, (east, north) in enumerate([*sample_land_points(region, 8, 2), (90e3, -70e3)]):
            alt_m = region.get_elevation_m(east, north) + height_m
            target = (east + math.sin(index), north + math.cos(index), alt_m)
            drawn = ~np.isnan(probe.read_positions((east, north, alt_m), target)[..., 0])
            # Check only the rows that are nearer than HORIZON_M, even in the image's corners.
            dip = math.ceil(alt_m / HORIZON_M * drawn.shape[1] / 2 / math.sin(math.radians(37.5)))
            assert drawn[: len(drawn) // 2 - dip].all()
            assert not (drawn[1:] & ~drawn[:-1]).any()  # no gap below the skyline

    def test_the_ground_never_pops_as_the_camera_moves(self, probe):
        probe.show_only(*(layer.name for layer in TERRAIN_LAYERS))
        region = probe.terrain
        row, column = np.unravel_index(region.heights.argmax(), region.heights.shape)
        east, north = (np.array([column, row]) * grid.CELL_SIZE_M - grid.HALF_EXTENT_M).tolist()
        camera = (east, north, float(region.heights.max()) + 150)
        below = (east, north + 1, camera[2] - 9)
        before = None
        for step in range(60):  # Move the LOD position while the camera stays fixed.
            drawn_m = probe.read_positions(camera, below, (east, north - step / 2, camera[2]))[
                8:-8, :, 2
            ]
            if before is not None:
                assert np.nanpercentile(np.abs(drawn_m - before), 99.9) < 0.5
            before = drawn_m

    def test_trees_are_drawn_where_they_are_solid_and_nowhere_else(self, probe):
        region = probe.terrain
        probe.show_only("forest")
        points = sample_land_points(region, 40, 3)
        east, north = max(points, key=lambda point: len(region.find_obstacles(*point, 40)))
        camera = (east, north, region.get_elevation_m(east, north) + 110)
        drawn = probe.read_positions(camera, (east, north + 1, 0)).reshape(-1, 3)
        drawn = drawn[np.hypot(drawn[:, 0] - east, drawn[:, 1] - north) < 40]
        solids = np.array([solid[1:] for solid in region.find_obstacles(east, north, 50)])
        relative_distances = np.hypot(*(drawn[:, None, :2] - solids[:, :2]).T) / solids[:, 4:]
        assert relative_distances.min(axis=0).max() < 1.6
        inner = np.hypot(solids[:, 0] - east, solids[:, 1] - north) < 30
        assert inner.sum() > 8
        assert relative_distances.min(axis=1)[inner].max() < 0.8

    def test_foliage_clears_the_view_when_the_camera_is_inside_a_crown(self, probe):
        region = probe.terrain
        probe.show_only("forest")
        near = (region.find_obstacles(*point, 20) for point in sample_land_points(region, 40, 3))
        trees = [tree for obstacles in near for tree in obstacles if tree.kind == "tree"]
        _, east, north, base_m, height_m, radius_m = max(trees, key=lambda tree: tree.height_m)

        centre = (east, north, base_m + height_m / 2)

        def count_foliage_pixels(distance_m):
            """Count those within 2.5 m of the point that is 1.8 m east of `centre`."""
            drawn = probe.read_positions((east + distance_m, north, centre[2]), centre) - centre
            is_foliage = np.hypot(drawn[..., 0], drawn[..., 1]) > radius_m / 8
            return (is_foliage & (np.linalg.norm(drawn - (1.8, 0, 0), axis=-1) < 2.5)).sum()

        assert count_foliage_pixels(12.0) > 200
        assert count_foliage_pixels(1.8) == 0

    def test_leaving_features_out_of_a_shader_changes_nothing_seen(self, probe):
        region, renderer = probe.terrain, probe.renderer
        views = [
            (*point, region.get_elevation_m(*point)) for point in sample_land_points(region, 12, 4)
        ]

        def render_images():
            for east, north, elevation_m in views:
                frame = renderer.aim_camera(
                    (east, north - 90, elevation_m + 90), (east, north, elevation_m + 50)
                )
                probe.scenery.update_frame(replace(frame, dt_s=0.0))
                probe.show_only(*(layer.name for layer in TERRAIN_LAYERS))
                yield np.asarray(renderer.render_image(), int)

        specialized = list(render_images())
        with pytest.MonkeyPatch.context() as patch:
            select_patches = PatchSelector.select_patches

            def select_all_features(*args):
                patches = select_patches(*args)
                return patches._replace(features=patches.features | np.uint8(~TerrainFeature(0)))

            patch.setattr(PatchSelector, "select_patches", select_all_features)
            differences = np.abs(np.array(list(render_images())) - specialized)
        assert (differences > 8).mean() < 1e-3

    @pytest.mark.parametrize(("from_deg", "speed_mps"), [(270, 9), (30, 9), (180, 0)])
    def test_the_windsock_points_downwind_and_hangs_in_a_calm(self, probe, from_deg, speed_mps):
        east, north, base_m = next(p for p in probe.terrain.props if p.kind == "windsock").position
        probe.show_only("windsock")
        probe.scenery.set_environment(Environment(13, Wind(from_deg, speed_mps)))
        sock = probe.read_positions((east + 3, north - 7, base_m + 12), (east, north, base_m + 4))
        offset = np.nanmean(sock, axis=(0, 1)) - (east, north, base_m)
        if speed_mps:
            assert math.degrees(math.atan2(*-offset[:2])) % 360 == pytest.approx(from_deg, abs=15)
            assert offset[2] > 4.8
        else:
            assert math.hypot(*offset[:2]) < 0.9
            assert offset[2] < 4.3

    @pytest.mark.sweep
    def test_the_drawn_ground_is_true_on_crests_and_in_gullies(self, probe):
        probe.show_only(*(layer.name for layer in TERRAIN_LAYERS))
        heights = probe.terrain.heights
        north_slope, east_slope = np.gradient(heights, grid.CELL_SIZE_M)
        curvature = sum(np.abs(np.diff(heights, 2, axis, prepend=0, append=0)) for axis in (0, 1))
        curvature *= np.hypot(north_slope, east_slope) < 0.2
        rows, columns = np.unravel_index(
            np.argsort(curvature, axis=None)[-20_000::500], curvature.shape
        )
        points = (np.column_stack([columns, rows]) * grid.CELL_SIZE_M - grid.HALF_EXTENT_M).tolist()
        assert max(probe.measure_max_error_m(*point) for point in points) < 0.05

    @pytest.mark.sweep
    def test_a_long_flight_leaks_no_nodes(self, probe):
        def count_nodes_after_crossing():
            for east in np.arange(-9000.0, 9000.0, 120.0).tolist():
                camera = (east, 500.0, probe.terrain.get_elevation_m(east, 500.0) + 60)
                probe.scenery.update_frame(
                    probe.renderer.aim_camera(camera, (east + 1, 500.0, camera[2]))
                )
            return len(probe.renderer.root.find_all_matches("**;+s"))

        assert count_nodes_after_crossing() == count_nodes_after_crossing()

    def test_evening_is_darker_and_warmer_than_noon(self, probe):
        probe.show_only("scenery")
        means = []
        for hour in (13, 20.5):
            probe.scenery.set_environment(Environment(hour))
            probe.scenery.update_frame(probe.renderer.aim_camera((0, 0, 3000), (-900, 400, 2900)))
            means.append(np.asarray(probe.renderer.render_image()).mean(axis=(0, 1)))
        (noon_red, _, noon_blue), (red, _, blue) = means
        assert means[1].sum() < means[0].sum()
        assert red / blue > 1.2 * noon_red / noon_blue

    def test_an_asynchronous_light_bake_is_applied_in_a_later_frame(self, probe):
        scenery, frame = probe.scenery, probe.renderer.aim_camera((0, 0, 3000), (-900, 400, 2900))
        scenery.set_environment(Environment(13))
        scenery.set_environment(Environment(8), wait=False)
        assert scenery.sun_direction == compute_sun_direction(13)
        for _ in range(3000):
            scenery.update_frame(frame)
            if scenery.sun_direction != compute_sun_direction(13):
                break
            time.sleep(0.01)
        assert scenery.sun_direction == compute_sun_direction(8)


def test_a_sloping_field_is_drawn_true_however_far_out():
    probe = DepthProbe(FlatTerrain(slope_deg=10))
    probe.show_only(*(layer.name for layer in TERRAIN_LAYERS))
    assert max(probe.measure_max_error_m(*point) for point in ((0, 0), (30_000, -30_000))) < 0.05
    probe.close()


@pytest.mark.sweep
def test_a_field_without_strips_shows_none_whatever_new_memory_holds(monkeypatch):
    def allocate_dirty_array(length):
        return PTA_LVecBase4f([LVecBase4f(1, 1, 0, 0)] * length)

    allocator = SimpleNamespace(empty_array=allocate_dirty_array)
    monkeypatch.setattr("game.render.scenery.terrain_textures.PTA_LVecBase4f", allocator)

    def render_origin(field):
        probe = DepthProbe(field)
        probe.scenery.update_frame(probe.renderer.aim_camera((0, 0, 20), (0, 1, 0)))
        image = np.asarray(probe.renderer.render_image())
        probe.close()
        return image

    distant_strip = replace(get_shared_region().strips[0], east_m=9000.0)
    assert (
        render_origin(FlatTerrain()) == render_origin(FlatTerrain(strips=[distant_strip]))
    ).all()
