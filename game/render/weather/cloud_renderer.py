"""Draws cloud without ray marching: a sheet for the base, one for a deck's top, and billboards."""

import math

import numpy as np
from panda3d.core import (
    ColorWriteAttrib,
    Geom,
    LVecBase4f,
    NodePath,
    SamplerState,
    TransparencyAttrib,
)

from game.render.frame_context import FrameContext
from game.render.meshes import (
    attach_geom,
    disable_culling,
    make_geom,
    make_grid_indices,
    make_quad_indices,
    make_texture,
)
from game.render.quality import QualityPreset
from game.render.scenery.draw_order import DrawLayer
from game.render.scenery.instancing import NO_INSTANCES, Frustum, InstanceArray, InstanceBatch
from game.render.scenery.sky import DOME_NAME
from game.render.shader_constants import BASE_TILE_RANGE_M, PUFF_CORNER_COUNT
from game.render.shader_loader import load_shader
from game.render.texture_files import load_texels
from game.render.weather.camera_weather import CameraWeather
from game.render.weather.keyframes import is_scattered
from game.render.weather.maps import WeatherMaps
from game.render.weather.puff_outlines import fit_outlines
from game.render.weather.puff_selection import PuffSelector
from game.render.weather.sky_culling import SkyCuller
from game.world.weather.weather_map import MAP_WIDTH_M

PUFF_ATLAS_NAME, SHEET_PATTERN_NAME = "puff_atlas", "cloud_pattern"  # from tools/puff_atlas.py
WISP_COUNT = 20
IMMERSED_RANGE_M = 250.0  # With a shorter range of view, the sheets cannot be seen.
_BASE_RELIEF_M = 300.0
_MAX_CORE_COUNT = 96  # of the nearest billboards
_TILES_PER_INSTANCE = 32
_PUFFS_PER_INSTANCE, _TEXELS_PER_PUFF = 16, 2
_SHEET_RADII_M = np.array([0.0, *np.geomspace(100.0, 90_000.0, 30)])
_SHEET_SECTOR_COUNT = 56


class CloudRenderer:
    def __init__(self, parent: NodePath, quality: QualityPreset) -> None:
        self._node = node = parent.attach_new_node("weather clouds")
        node.set_transparency(TransparencyAttrib.M_alpha)
        node.set_depth_write(False)
        pattern = make_texture(
            SHEET_PATTERN_NAME, load_texels(SHEET_PATTERN_NAME), repeat=True, mipmaps=True
        )
        if not quality.terrain_trilinear_filtering:
            pattern.minfilter = SamplerState.FT_linear_mipmap_nearest
        atlas = load_texels(PUFF_ATLAS_NAME)
        node.set_shader_inputs(
            puff_atlas=make_texture(PUFF_ATLAS_NAME, atlas, repeat=True),
            puff_outlines=[LVecBase4f(*row) for row in fit_outlines(atlas).reshape(-1, 4).tolist()],
            cloud_pattern=pattern,
        )
        self._selector = PuffSelector()
        puffs = _build_puff_mesh(_PUFFS_PER_INSTANCE)
        self._lower_puffs, self._upper_puffs = (
            InstanceBatch(node, name, puffs, _PUFFS_PER_INSTANCE * _TEXELS_PER_PUFF)
            for name in ("lower puffs", "upper puffs")
        )
        self._cores = InstanceBatch(node, "cores", puffs, _PUFFS_PER_INSTANCE * _TEXELS_PER_PUFF)
        self._tiles = InstanceBatch(node, "base tiles", _build_tile_mesh(), _TILES_PER_INSTANCE)
        underside, upper_side = (_build_sheet_mesh(faces_up) for faces_up in (False, True))
        self._base = attach_geom(node, "base sheet", underside)
        self._top = attach_geom(node, "top sheet", upper_side)
        self._top_occluder = attach_geom(node, "top occluder", upper_side)
        self._wisps = attach_geom(node, "wisps", _build_puff_mesh(WISP_COUNT))
        for part, layer, name, *defines in (
            (self._cores.node, DrawLayer.CLOUD_OCCLUDERS, "cloud_puff", "OCCLUDER"),
            (self._top_occluder, DrawLayer.CLOUD_OCCLUDERS, "cloud_sheet", "OCCLUDER", "TOP"),
            (self._lower_puffs.node, DrawLayer.LOWER_PUFFS, "cloud_puff"),
            (self._top, DrawLayer.TOP_SHEET, "cloud_sheet", "TOP"),
            (self._upper_puffs.node, DrawLayer.UPPER_PUFFS, "cloud_puff"),
            (self._base, DrawLayer.NEAR_BASE_SHEET, "cloud_sheet"),
            (self._tiles.node, DrawLayer.NEAR_BASE_SHEET, "cloud_sheet", "TILED"),
            (self._wisps, DrawLayer.WISPS, "cloud_wisp"),
        ):
            part.set_shader(load_shader(name, quality, *defines))
            layer.assign_node(part)
            disable_culling(part)
            if layer == DrawLayer.CLOUD_OCCLUDERS:
                # The depth of opaque cloud rejects the terrain and the billboards behind it.
                part.set_transparency(TransparencyAttrib.M_none)
                part.set_depth_write(True)
                part.set_attrib(ColorWriteAttrib.make(ColorWriteAttrib.C_off))
        self._is_below_base = True
        # A reflection's camera sees the sky through other parts of the base.
        is_mirrored = quality.planar_reflections
        self._sky_culler = None if is_mirrored else SkyCuller(parent.find(DOME_NAME))

    def update_frame(
        self, frame: FrameContext, maps: WeatherMaps, camera: CameraWeather, frustum: Frustum
    ) -> None:
        weather = frame.environment.weather
        # Along a ray from below, the base is nearer than every billboard.
        if (camera.base_depth_m < 0) != self._is_below_base:
            self._is_below_base = not self._is_below_base
            layer = DrawLayer.NEAR_BASE_SHEET if self._is_below_base else DrawLayer.FAR_BASE_SHEET
            layer.assign_node(self._base)
            layer.assign_node(self._tiles.node)
        has_sheets = weather.has_cloud and frustum.max_range_m > IMMERSED_RANGE_M
        has_deck = any(keyframe.has_deck for keyframe in maps.keyframes)
        has_holes = has_deck and not all(keyframe.is_solid for keyframe in maps.keyframes)
        shows_base = has_sheets and camera.base_depth_m < _BASE_RELIEF_M
        shows_top = has_sheets and has_deck and camera.base_depth_m > 0
        set_visible(self._base, shows_base and not is_scattered(weather))
        if self._sky_culler:
            base_height_m = 0.0 if self._base.is_hidden() else -camera.base_depth_m
            self._sky_culler.update_cells(maps, frame.camera_position, base_height_m)
        set_visible(self._top, shows_top)
        set_visible(self._top_occluder, shows_top and has_holes and camera.sheet_height_m > 0)
        set_visible(self._wisps, camera.proximity > 0 or camera.fog_depth_m > -20.0)
        is_tiled = shows_base and is_scattered(weather)
        self._tiles.set_instances(_select_tiles(frame, maps, frustum) if is_tiled else NO_INSTANCES)
        lower, upper = self._selector.select_puffs(frame, maps, camera, frustum)
        self._lower_puffs.set_instances(lower.reshape(-1, 4))
        self._upper_puffs.set_instances(upper.reshape(-1, 4))
        has_core = upper[:, 5] >= 1
        self._cores.set_instances(upper[has_core][: -_MAX_CORE_COUNT - 1 : -1].reshape(-1, 4))


def set_visible(node: NodePath, is_visible: bool) -> None:
    if is_visible and node.is_hidden():
        node.show()
    elif not (is_visible or node.is_hidden()):
        node.hide()


def _select_tiles(frame: FrameContext, maps: WeatherMaps, frustum: Frustum) -> InstanceArray:
    """Return the centre, in scene coordinates, and the half width of each visible cloudy tile."""
    first, second = maps.keyframes
    size = len(first.cloudy_tiles)
    width_m, reach = MAP_WIDTH_M / size, math.ceil(BASE_TILE_RANGE_M / MAP_WIDTH_M * size)
    columns, rows = (
        np.arange(-reach, reach + 1) + math.floor((position_m - drift_m) / width_m)
        for position_m, drift_m in zip(frame.camera_position, maps.drift_m, strict=False)
    )
    is_cloudy = (first.cloudy_tiles | second.cloudy_tiles).take(rows + size // 2, 0, mode="wrap")
    row_indices, column_indices = is_cloudy.take(columns + size // 2, 1, mode="wrap").nonzero()
    tiles = np.empty((4, len(row_indices)), np.float32)
    tiles[0] = (columns[column_indices] + 0.5) * width_m + maps.drift_m[0]
    tiles[1] = (rows[row_indices] + 0.5) * width_m + maps.drift_m[1]
    tiles[2], tiles[3] = sum(first.base_range_m) / 2, width_m / 2
    tiles = tiles.compress(frustum.test_spheres(tiles[:3], width_m + _BASE_RELIEF_M), axis=1)
    tiles[:2] -= np.array(frame.origin, np.float32)[:, None]
    return tiles.T


def _build_tile_mesh() -> Geom:
    """Return squares that face down. A vertex's z is its square's index."""
    corners = ((-1, -1), (-1, 1), (1, 1), (1, -1))
    vertices = [(*corner, index) for index in range(_TILES_PER_INSTANCE) for corner in corners]
    return make_geom(make_quad_indices(_TILES_PER_INSTANCE), vertices)


def _build_puff_mesh(count: int) -> Geom:
    """Return `count` polygons. A vertex's x is its corner's index, and its z is its polygon's."""
    vertices = [(corner, 0, index) for index in range(count) for corner in range(PUFF_CORNER_COUNT)]
    fan = [(0, corner - 1, corner) for corner in range(2, PUFF_CORNER_COUNT)]
    return make_geom(np.add.outer(PUFF_CORNER_COUNT * np.arange(count), np.ravel(fan)), vertices)


def _build_sheet_mesh(faces_up: bool) -> Geom:
    """Return a disc around the camera, farthest ring first for blending."""
    angles = np.linspace(0, 2 * np.pi, _SHEET_SECTOR_COUNT + 1) * (1 if faces_up else -1)
    points = np.outer(_SHEET_RADII_M[::-1], np.exp(1j * angles)).ravel()
    indices = make_grid_indices(len(_SHEET_RADII_M), len(angles))
    return make_geom(indices, np.column_stack([points.real, points.imag, 0 * points.real]))
