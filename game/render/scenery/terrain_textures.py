"""The textures and uniforms of terrain.glsl."""

from collections.abc import Sequence

import numpy as np
from panda3d.core import NodePath, PTA_LVecBase4f, SamplerState, Texture

from game.common.coordinates import convert_heading_to_vector
from game.render.meshes import allocate_channels, configure_texture, make_texture, set_texels
from game.render.quality import QualityPreset
from game.render.scenery.detail_textures import TEXTURE_SIZE_PX
from game.render.scenery.ground_materials import (
    LAYER_COUNT,
    ROCK_TEXTURE_NAME,
    GroundMaterial,
)
from game.render.scenery.light_map import BakedLighting
from game.render.scenery.terrain_lod import FEATURE_CELLS, TerrainFeature
from game.render.scenery.terrain_quadtree import reduce_squares
from game.render.shader_constants import MAX_STRIPS
from game.render.texture_files import load_texels
from game.render.uniform_arrays import make_vector_array
from game.world.grid import HALF_EXTENT_M, Float16Array, UInt8Array, split_rows
from game.world.land_cover import LandCover
from game.world.river_currents import CURRENT_STEP_MPS, get_current_map
from game.world.strip import Strip
from game.world.surface_materials import SurfaceName
from game.world.terrain import Terrain
from game.world.water import WAVE_CURRENT_LIMIT_MPS, WAVE_SHORE_RANGE_M

SHORE_MARGIN_M = 6.0  # the noise on the shoreline displaces it by at most this distance
_VERGE_WIDTH_M = 22.0  # beyond this distance from its edge, a strip changes no pixel

# A strip's display colour (rgb) and material.
_STRIP_MATERIALS: dict[SurfaceName, tuple[float, float, float, float]] = {
    "grass": (0.495, 0.52, 0.29, GroundMaterial.GRASS),
    "gravel": (0.69, 0.66, 0.595, GroundMaterial.GRAVEL),
    "sand": (0.79, 0.74, 0.61, GroundMaterial.SAND),
    "snow": (0.92, 0.94, 0.98, GroundMaterial.SAND),
    "tundra": (0.56, 0.48, 0.34, GroundMaterial.TUNDRA),
    "rock": (0.60, 0.57, 0.54, GroundMaterial.GRAVEL),
}
_SUMMER_STRIP_MATERIALS = _STRIP_MATERIALS | {
    "grass": (0.45, 0.54, 0.30, GroundMaterial.GRASS),
    "tundra": (0.50, 0.52, 0.34, GroundMaterial.GRASS),
}


class TerrainTextures:
    """`features` has the TerrainFeature flags of each square of FEATURE_CELLS cells a side."""

    def __init__(self, node: NodePath, terrain: Terrain, quality: QualityPreset) -> None:
        self._size = size = len(terrain.heights) - 1
        self._light_map = _make_mipmapped_texture("light", quality, repeat=False)
        self._broad_pattern = _make_mipmapped_texture("broad", quality, repeat=True)
        self._materials = _make_mipmapped_texture("materials", quality, repeat=True)
        rock_face = _make_mipmapped_texture("rock", quality, repeat=True)
        if quality.terrain_full_shading:
            set_texels(rock_face, load_texels(ROCK_TEXTURE_NAME))

        heights = make_texture("heights", terrain.heights[:-1, :-1])
        cover_map = _make_mipmapped_texture("cover", quality, repeat=False)
        channels = allocate_channels(cover_map, (size, size, 4), "uint8")
        features = np.zeros((size + 1, size + 1), np.uint8)
        for rows in split_rows(size):
            band = LandCover._make(layer[rows, :-1] for layer in terrain.cover)
            if quality.summer:
                band = _melt_snow(band, terrain.summer_snow[rows, :-1])
            if quality.winter:
                ice, packed_snow = (layer[rows, :-1] for layer in terrain.winter_cover)
                texels = _pack_winter_channels(band, ice, packed_snow)
                band = band._replace(tundra=band.rock, scree=band.rock, snow=band.rock)
            else:
                texels = _pack_cover_channels(band)
            for channel, values in zip(channels, texels, strict=True):
                channel[rows] = values
            features[rows, :-1] = _compute_feature_flags(band, terrain.shore[rows, :-1])
        self.features = reduce_squares(features, FEATURE_CELLS, np.bitwise_or)
        _clear_river_waves(self.features, get_current_map(terrain))
        _flag_strips(self.features, terrain.strips[:MAX_STRIPS])
        cover_map.keep_ram_image = False
        self._large_textures = heights, cover_map, self._light_map, self._materials, rock_face
        node.set_shader_inputs(
            heights=heights,
            tilt=terrain.tilt,
            cover_map=cover_map,
            light_map=self._light_map,
            broad_pattern=self._broad_pattern,
            ground_materials=self._materials,
            rock_face=rock_face,
            current_map=make_texture("currents", get_current_map(terrain)),
            strips=_pack_strip_uniforms(terrain.strips[:MAX_STRIPS], quality.summer),
        )

    def upload_lighting(self, baked: BakedLighting) -> None:
        configure_texture(self._light_map, (self._size, self._size, 4), "uint8")
        self._light_map.set_ram_image(baked.light_map)
        self._light_map.keep_ram_image = False
        set_texels(self._broad_pattern, baked.broad_pattern)
        self._materials.setup_2d_texture_array(
            TEXTURE_SIZE_PX,
            TEXTURE_SIZE_PX,
            LAYER_COUNT,
            Texture.T_unsigned_byte,
            Texture.F_rgba8,
        )
        self._materials.set_ram_image(baked.ground_materials)
        self._materials.keep_ram_image = False

    def discard_lighting(self) -> None:
        """Free the RAM copies of the last bake. Call `upload_lighting` before the next draw."""
        self._light_map.clear_ram_image()
        self._materials.clear_ram_image()

    def release_textures(self) -> None:
        """Free driver memory now: cached render states would hold it for several more frames."""
        for texture in self._large_textures:
            texture.release_all()


def _make_mipmapped_texture(name: str, quality: QualityPreset, *, repeat: bool) -> Texture:
    """No anisotropic filtering: at grazing angles, the software renderer takes minutes a frame."""
    texture = make_texture(name, np.zeros((1, 1, 4), np.uint8), repeat=repeat, mipmaps=True)
    sampler = SamplerState(texture.default_sampler)
    sampler.lod_bias = -0.4 if repeat else 0.0  # offsets the blur at grazing angles
    if not quality.terrain_trilinear_filtering:
        sampler.minfilter = SamplerState.FT_linear_mipmap_nearest  # half the texel reads
    if quality.terrain_simple_shading and not repeat:
        # A map's texel is wider than a pixel out to 20 km, unless the view is grazing.
        sampler.minfilter = SamplerState.FT_linear
    texture.default_sampler = sampler
    return texture


def _compute_feature_flags(cover: LandCover[UInt8Array], shore: Float16Array) -> UInt8Array:
    upland = (cover.tundra | cover.scree | cover.rock | cover.snow) > 0
    shore_m = shore.astype(np.float32)
    waterside = ((cover.gravel | cover.sand) > 0) | (shore_m <= SHORE_MARGIN_M)
    return np.asarray(
        upland * np.uint8(TerrainFeature.UPLAND)
        | waterside * np.uint8(TerrainFeature.SHORE)
        | (cover.forest > 0) * np.uint8(TerrainFeature.FOREST)
        | (shore_m < -WAVE_SHORE_RANGE_M[0]) * np.uint8(TerrainFeature.WAVES)
    )


def _clear_river_waves(features: UInt8Array, currents: UInt8Array) -> None:
    """Clear TerrainFeature.WAVES where the current suppresses the waves throughout a square."""
    east, north = np.moveaxis(currents.astype(np.float32) - 128, -1, 0)
    is_river = np.hypot(east, north) * CURRENT_STEP_MPS >= WAVE_CURRENT_LIMIT_MPS
    if is_river.any():
        scale = len(features) // len(is_river)
        features[is_river.repeat(scale, 0).repeat(scale, 1)] &= np.uint8(~TerrainFeature.WAVES)


def _flag_strips(features: UInt8Array, strips: Sequence[Strip]) -> None:
    """Set TerrainFeature.STRIP in each square of `features` that a strip's verge may overlap."""
    square_m = 2 * HALF_EXTENT_M / len(features)
    centres_m = (np.arange(len(features)) + 0.5) * square_m - HALF_EXTENT_M
    margin_m = _VERGE_WIDTH_M + square_m / np.sqrt(2)
    for strip in strips:
        radius_m = strip.length_m / 2 + strip.width_m + 2 * margin_m
        rows, columns = (
            slice(*centres_m.searchsorted((centre_m - radius_m, centre_m + radius_m)))
            for centre_m in (strip.north_m, strip.east_m)
        )
        along_m, right_m = strip.compute_offsets_m(centres_m[columns], centres_m[rows, None])
        is_near = np.abs(along_m) < strip.length_m / 2 + margin_m
        is_near &= np.abs(right_m) < strip.width_m / 2 + margin_m
        features[rows, columns] |= is_near * np.uint8(TerrainFeature.STRIP)


def _pack_cover_channels(cover: LandCover[UInt8Array]) -> list[UInt8Array]:
    """Pack eight layers into RGBA by pairing those that never overlap: see terrain.glsl."""
    sediment = np.maximum(cover.gravel, cover.sand)
    is_sediment = sediment > 0
    return [
        128 + (cover.tundra >> 1) * ~is_sediment - (sediment >> 1),
        (np.maximum(cover.scree, cover.rock) >> 1) + (cover.rock >> 1),
        128 + (cover.forest >> 1) - (cover.snow >> 1),
        np.where(is_sediment, cover.sand, cover.birch),
    ]


def _melt_snow(cover: LandCover[UInt8Array], remaining: UInt8Array) -> LandCover[UInt8Array]:
    """Snow that melts uncovers scree."""
    return cover._replace(snow=remaining, scree=np.maximum(cover.scree, cover.snow))


def _pack_winter_channels(
    cover: LandCover[UInt8Array], ice: UInt8Array, packed_snow: UInt8Array
) -> list[UInt8Array]:
    """Snow hides the soils, which frees their channels: see terrain.glsl."""
    rock = cover.rock * (packed_snow == 0)
    return [ice, 128 + (rock >> 1) - (packed_snow >> 1), cover.forest, cover.birch]


def _pack_strip_uniforms(strips: Sequence[Strip], is_summer: bool) -> PTA_LVecBase4f:
    materials = _SUMMER_STRIP_MATERIALS if is_summer else _STRIP_MATERIALS
    uniforms = make_vector_array(3 * MAX_STRIPS)
    for index, strip in enumerate(strips):
        uniforms[3 * index] = (
            strip.east_m,
            strip.north_m,
            *convert_heading_to_vector(strip.heading_deg),
        )
        uniforms[3 * index + 1] = (strip.length_m / 2, strip.width_m / 2, 0.0, 0.0)
        uniforms[3 * index + 2] = materials[strip.surface]
    return uniforms
