"""Bakes the terrain textures that depend on the sun's direction."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np
from panda3d.core import PTA_uchar

from game.common.coordinates import Vector
from game.platform import trim_heap
from game.render.meshes import get_channel_views
from game.render.scenery import detail_textures, terrain_lighting
from game.render.scenery.ground_materials import bake_materials
from game.render.shader_constants import SHORE_RANGE_M
from game.world.grid import CELL_SIZE_M, Float16Array, Grid, UInt8Array, split_rows
from game.world.region import MIN_SHORE_DISTANCE_M


class BakedLighting(NamedTuple):
    broad_pattern: UInt8Array
    ground_materials: PTA_uchar
    shadow_heights: Float16Array  # at the odd nodes
    light_map: PTA_uchar  # in the channel layout of terrain.glsl

    @property
    def first_sunlight_row(self) -> UInt8Array:
        size = math.isqrt(len(self.light_map) // 4)
        return get_channel_views(self.light_map, (size, size, 4), "uint8")[0][:1].copy()


class BakedSunlight(NamedTuple):
    shadow_heights: Float16Array
    sunlight: UInt8Array  # the light map's red channel


class LightBaker:
    """Accesses no renderer state, so it can run on a worker thread."""

    def __init__(self, heights: Grid, shore: Float16Array) -> None:
        self._heights, self._shore = heights, shore

    def bake_sunlight(self, sun_direction: Vector) -> BakedSunlight:
        """Bake only what moves visibly with the sun."""
        shadow_heights = self._bake_shadow_heights(sun_direction)
        sunlight = np.empty(np.subtract(self._heights.shape, 1), np.uint8)
        terrain_lighting.bake_sunlight(
            self._heights, CELL_SIZE_M, shadow_heights, sun_direction, output=sunlight
        )
        return BakedSunlight(shadow_heights, sunlight)

    def bake_lighting(self, sun_direction: Vector) -> BakedLighting:
        """The heap is trimmed after each stage, whose temporary arrays take up to 25 MB."""
        broad = detail_textures.generate_broad_pattern(sun_direction)
        trim_heap()
        shadow_heights = self._bake_shadow_heights(sun_direction)
        trim_heap()
        light_map = self._bake_light_map(shadow_heights, sun_direction)
        trim_heap()
        materials = bake_materials(sun_direction, broad)
        trim_heap()
        return BakedLighting(broad, materials, shadow_heights, light_map)

    def _bake_shadow_heights(self, sun_direction: Vector) -> Float16Array:
        return terrain_lighting.compute_shadow_heights(
            self._heights[1::2, 1::2], 2 * CELL_SIZE_M, sun_direction
        ).astype(np.float16)

    def _bake_light_map(self, shadow_heights: Float16Array, sun_direction: Vector) -> PTA_uchar:
        size, sky_visibility = len(self._heights) - 1, self._sky_visibility
        noise = terrain_lighting.upsample_grid(
            terrain_lighting.quantize_to_bytes(
                detail_textures.generate_fractal_noise(8, 6, 200, 0.9) * 0.17 + 0.5
            )
        )
        texels = PTA_uchar.empty_array(4 * size * size)
        sunlight, sky, lushness, shore = get_channel_views(texels, (size, size, 4), "uint8")
        terrain_lighting.bake_sunlight(
            self._heights, CELL_SIZE_M, shadow_heights, sun_direction, output=sunlight
        )
        terrain_lighting.upsample_grid(sky_visibility, output=sky)
        for rows in split_rows(size):
            lushness[rows] = np.tile(noise.take(np.r_[rows], 0, mode="wrap"), 2)[:, :size]
            shore_m = self._shore[rows, :-1].astype(np.float32)
            shore[rows] = terrain_lighting.quantize_to_bytes(shore_m / SHORE_RANGE_M + 0.5)
        return texels

    @cached_property
    def _sky_visibility(self) -> UInt8Array:
        """At the odd nodes. Water is never occluded, so there the value is its shallowness."""
        sky = terrain_lighting.compute_sky_visibility(
            np.ascontiguousarray(self._heights[1::2, 1::2]), 2 * CELL_SIZE_M
        )
        depth = self._shore[1::2, 1::2].astype(np.float32) / MIN_SHORE_DISTANCE_M
        sky *= 1 - np.sqrt(np.clip(depth, 0, 1))
        return terrain_lighting.quantize_to_bytes(sky)
