"""The tiling ground and rock textures that tools/textures generates, lit for the current sun."""

import math
from collections.abc import Iterator
from enum import IntEnum

import numpy as np
from panda3d.core import PTA_uchar

from game.common.coordinates import Vector
from game.render.meshes import get_channel_views
from game.render.scenery.detail_textures import TEXTURE_SIZE_PX, compute_relief
from game.render.texture_files import load_texels
from game.world.grid import Grid, UInt8Array

# A material's alpha channel is its height, from 0 to this many texel widths.
HEIGHT_RANGE_PX = 24.0
ROCK_TEXTURE_NAME, SMALL_ROCK_TEXTURE_NAME = "rock", "rock_small"
# Below this elevation, every texel but the highest would be in a cast shadow.
_MIN_SUN_SLOPE = math.tan(math.radians(17.0))
_SHADOW_STEPS_PX = (2, 4, 8, 16)
_PENUMBRA_PX = 0.8


class GroundMaterial(IntEnum):
    """The layers of the material array. The values must match ground_layers.glsl."""

    GRASS = 0
    TUNDRA = 1
    LITTER = 2
    COBBLES = 3
    GRAVEL = 4
    SCREE = 5
    SAND = 6
    TURF_PATTERN = 7
    STONE_PATTERN = 8
    WATER_PATTERN = 9


# The rock face and the broad pattern follow the materials.
LAYER_COUNT = len(GroundMaterial) + 2


def bake_materials(sun_direction: Vector, broad_pattern: UInt8Array) -> PTA_uchar:
    """Return the image of the material array, with each height replaced by its sunlight."""
    shape = (LAYER_COUNT * TEXTURE_SIZE_PX, TEXTURE_SIZE_PX, 4)
    image = PTA_uchar.empty_array(math.prod(shape))
    channels = [np.split(view, LAYER_COUNT) for view in get_channel_views(image, shape, "uint8")]
    for index, texels in enumerate(_iter_layers(sun_direction, broad_pattern)):
        for channel, values in zip(channels, texels.transpose(2, 0, 1), strict=True):
            channel[index][:] = values
    return image


def _iter_layers(sun_direction: Vector, broad_pattern: UInt8Array) -> Iterator[UInt8Array]:
    for material in GroundMaterial:
        texels = load_texels(material.name)
        heights_px = texels[..., 3] * np.float32(HEIGHT_RANGE_PX / 255)
        texels[..., 3] = np.minimum(compute_sunlight(heights_px, sun_direction) * 128, 255)
        yield texels
    yield load_texels(SMALL_ROCK_TEXTURE_NAME)
    yield broad_pattern


def compute_sunlight(heights_px: Grid, sun_direction: Vector) -> Grid:
    """Return each texel's direct light, with cast shadows, relative to the mean of the tile."""
    horizontal = math.hypot(*sun_direction[:2])
    east, north = sun_direction[0] / horizontal, sun_direction[1] / horizontal
    sun_slope = max(sun_direction[2] / horizontal, _MIN_SUN_SLOPE)
    # Each step doubles the distance over which the occluders have been accumulated.
    shadow_heights_px = heights_px
    for step_px in _SHADOW_STEPS_PX:
        shift = -round(north * step_px), -round(east * step_px)
        occluders_px = np.roll(shadow_heights_px, shift, (0, 1)) - step_px * sun_slope
        shadow_heights_px = np.maximum(shadow_heights_px, occluders_px)
    visibility = np.maximum(1 - (shadow_heights_px - heights_px) / _PENUMBRA_PX, 0.0)
    relief = compute_relief(heights_px, (east, north, 0.0))
    sunlight = visibility * np.clip(1 + relief * (0.36 / sun_slope), 0.0, 1.7)
    return np.asarray(sunlight / sunlight.mean(), np.float32)
