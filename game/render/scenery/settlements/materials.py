"""The materials of buildings and fixtures, and the texture array that has one layer for each."""

from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from panda3d.core import SamplerState, Texture

from game.common.coordinates import Vector
from game.common.text_mask import rasterize_text
from game.render.scenery.mesh_builder import scale_colour
from game.render.shader_constants import GLASS_LAYER

TILE_M = 3.0
SIGN_ROW_COUNT = 8
_SIZE_PX = 256

Image = NDArray[np.float32]


class Material(IntEnum):
    GLASS = GLASS_LAYER
    PLAIN = 1
    WOOD = 2  # the grain runs along u, as do the courses of the next two
    CLAPBOARD = 3
    LOGS = 4
    BOARDS = 5  # these and the ribs of TIN run along v
    TIN = 6
    SHINGLES = 7
    STONE = 8
    FIREWOOD = 9
    SIGN = 10


class Paint(NamedTuple):
    colour: Vector
    material: Material = Material.PLAIN

    def scale_brightness(self, factor: float) -> Paint:
        return Paint(scale_colour(self.colour, factor), self.material)


WHITE = Paint((0.90, 0.88, 0.82))
ORANGE = Paint((0.95, 0.38, 0.10))
DARK = Paint((0.13, 0.12, 0.12))
STEEL = Paint((0.55, 0.57, 0.58))
ROPE = Paint((0.70, 0.65, 0.52))
GLASS = Paint((1.0, 1.0, 1.0), Material.GLASS)
STONE = Paint((0.56, 0.54, 0.51), Material.STONE)
LOG = Paint((0.53, 0.39, 0.27), Material.WOOD)
GREY_WOOD = Paint((0.58, 0.53, 0.46), Material.WOOD)
SAWN_WOOD = Paint((0.78, 0.64, 0.44), Material.WOOD)
DECK = Paint((0.60, 0.51, 0.40), Material.BOARDS)
WALL_COLOURS = (
    (0.62, 0.25, 0.20), (0.80, 0.66, 0.36), (0.33, 0.50, 0.58), (0.86, 0.83, 0.74),
    (0.42, 0.54, 0.44), (0.68, 0.42, 0.27), (0.48, 0.64, 0.64),
)  # fmt: skip
TIN_ROOFS = tuple(
    Paint(colour, Material.TIN)
    for colour in ((0.30, 0.45, 0.38), (0.60, 0.62, 0.63), (0.60, 0.27, 0.20), (0.33, 0.42, 0.52))
)
BRIGHT_PAINTS = tuple(
    Paint(colour)
    for colour in ((0.74, 0.20, 0.14), (0.20, 0.40, 0.62), (0.88, 0.68, 0.18), (0.22, 0.47, 0.36))
)


def make_material_texture(sign_texts: Sequence[str], is_trilinear: bool) -> Texture:
    """The albedo is the vertex colour times alpha, plus RGB: rust, bare wood or lettering."""
    layers = _draw_layers() | {Material.SIGN: _draw_signs(sign_texts)}
    texture = Texture("settlement materials")
    texture.setup_2d_texture_array(
        _SIZE_PX, _SIZE_PX, len(Material), Texture.T_unsigned_byte, Texture.F_rgba8
    )
    texture.set_ram_image(b"".join(layers[material] for material in sorted(Material)))
    texture.keep_ram_image = False
    texture.magfilter = SamplerState.FT_linear
    texture.minfilter = get_minification_filter(is_trilinear)
    return texture


def get_minification_filter(is_trilinear: bool) -> Literal[3, 5]:
    return (
        SamplerState.FT_linear_mipmap_linear
        if is_trilinear
        else SamplerState.FT_linear_mipmap_nearest
    )


@cache
def _draw_layers() -> dict[Material, bytes]:
    rng = np.random.default_rng(5)
    u = (np.arange(_SIZE_PX, dtype=np.float32)[None] + 0.5) / _SIZE_PX
    v = u.T
    blotches, speckles = make_noise(rng, 6, 6), make_noise(rng, 48, 48)
    grain = make_noise(rng, 5, 110)
    streaks = grain.T

    def draw_bands(coordinate: Image, count: int) -> tuple[Image, Image]:
        """Return the fraction across each of `count` bands, and a random value for each."""
        variates = rng.random(count, np.float32)
        return coordinate * count % 1, variates[(coordinate * count).astype(np.intp) % count]

    def draw_blocks(column_count: int, row_count: int, warp: Image) -> tuple[Image, Image, Image]:
        up, row_variate = draw_bands(v + warp, row_count)
        across, variate = draw_bands(u + row_variate + warp.T, column_count)
        return across, up, (variate + 7 * row_variate) % 1

    up, variate = draw_bands(v, 16)
    lap = 1 - 0.42 * _ramp(up, 0.72, 0.9)
    peeling = _ramp(0.5 * grain + 0.5 * blotches, 0.68, 0.8) * 0.7
    layers = {
        Material.PLAIN: _encode_layer(0.9 + 0.07 * blotches + 0.03 * speckles),
        Material.WOOD: _encode_layer(0.66 + 0.26 * grain + 0.12 * blotches),
        Material.CLAPBOARD: _encode_layer(
            lap * (0.86 + 0.08 * variate + 0.06 * grain), peeling, (0.62, 0.57, 0.5)
        ),
    }
    up, variate = draw_bands(v, 10)
    roundness = 0.4 + 0.6 * np.sin(np.pi * up) ** 0.6
    layers[Material.LOGS] = _encode_layer(roundness * (0.7 + 0.14 * variate + 0.16 * grain))
    across, variate = draw_bands(u, 14)
    gaps = 0.45 + 0.55 * _ramp(across, 0.04, 0.16)
    layers[Material.BOARDS] = _encode_layer(gaps * (0.66 + 0.2 * variate + 0.16 * streaks))
    across, variate = draw_bands(u, 4)
    ribs = 0.86 + 0.09 * np.sin(2 * np.pi * 20 * u) + 0.07 * variate - 0.2 * (across < 0.03)
    rust = 0.18 * blotches + 0.36 * streaks + 0.1 * speckles + 0.2 * variate + 0.16 * (1 - v) ** 3
    layers[Material.TIN] = _encode_layer(ribs, 0.7 * _ramp(rust, 0.44, 0.78), (0.52, 0.31, 0.19))
    across, up, variate = draw_blocks(14, 12, 0 * blotches)
    layers[Material.SHINGLES] = _encode_layer(
        (0.74 + 0.26 * variate) * (1 - 0.4 * up**3) * (0.6 + 0.4 * _ramp(across, 0.0, 0.15)),
        0.5 * _ramp(0.7 * blotches + 0.3 * speckles, 0.58, 0.75),
        (0.42, 0.47, 0.25),
    )
    across, up, variate = draw_blocks(8, 12, 0.02 * blotches + 0.006 * speckles)
    inset = across * (1 - across) * up * (1 - up) * 16
    layers[Material.STONE] = _encode_layer(
        (0.5 + 0.5 * _ramp(inset, 0.05, 0.35)) * (0.66 + 0.26 * variate + 0.1 * speckles)
    )
    across, up, variate = draw_blocks(16, 18, 0.008 * speckles)
    radius = np.hypot(across - 0.5, up - 0.5) + 0.08 * variate
    layers[Material.FIREWOOD] = _encode_layer(
        (1 - 0.75 * _ramp(radius, 0.44, 0.56)) * (1 - 0.35 * (variate * 5 % 1))
    )
    layers[Material.GLASS] = _draw_window(u, v)
    return layers


def _draw_window(u: Image, v: Image) -> bytes:
    """Draw one window with glazing bars and curtains. Alpha is the share of glass."""
    x, y = np.abs(u - 0.5), np.abs(v - 0.5)
    is_frame = (x > 0.43) | (y > 0.44) | (x < 0.022) | (y < 0.02)
    is_curtain = x > 0.38 - 0.3 * _ramp(v, 0.3, 1.0) ** 2
    folds = 0.55 + 0.1 * np.sin(x * 150)
    reveal_shade = 1 - 0.55 * _ramp(v, 0.72, 0.94)
    pane_brightness = reveal_shade * np.where(is_curtain, folds, 1.0)
    brightness = np.where(is_frame, 1.0, pane_brightness)
    return _encode_layer(brightness, is_frame | is_curtain, WHITE.colour)


def _draw_signs(texts: Sequence[str]) -> bytes:
    row_px = _SIZE_PX // SIGN_ROW_COUNT
    lettering = np.zeros((SIGN_ROW_COUNT, row_px, _SIZE_PX), np.float32)
    for row, text in zip(lettering, texts, strict=False):
        mask = rasterize_text(text.upper(), 24)[::-1]
        width_px = min(mask.shape[1], _SIZE_PX - 16)
        columns = np.linspace(0, mask.shape[1] - 1, width_px).round().astype(np.intp)
        left_px = (_SIZE_PX - width_px) // 2
        row[: len(mask), left_px : left_px + width_px] = mask[:, columns] / 255
    coverage = lettering.reshape(_SIZE_PX, _SIZE_PX)
    return _encode_layer(np.ones_like(coverage), coverage, (0.95, 0.9, 0.74))


def _encode_layer(
    brightness: Image,
    coverage: NDArray[np.float32 | np.bool_] | float = 0.0,
    colour: Vector = (0, 0, 0),
) -> bytes:
    """Return BGRA texels, in which `colour` replaces the vertex colour by `coverage`."""
    texels = np.empty((_SIZE_PX, _SIZE_PX, 4), np.uint8)
    level = np.clip(brightness, 0.0, 1.0) * np.float32(255)
    overlay = level * coverage
    for channel, weight in enumerate(colour[::-1]):
        texels[..., channel] = overlay * weight
    texels[..., 3] = level - overlay
    return texels.tobytes()


def make_noise(rng: np.random.Generator, u_count: int, v_count: int) -> Image:
    """Return tiling value noise from 0 to 1, with the given numbers of cells."""

    def compute_weights(count: int) -> Image:
        offsets = (np.arange(_SIZE_PX)[:, None] * count / _SIZE_PX - np.arange(count)) % count
        distances = np.minimum(offsets, count - offsets).astype(np.float32)
        nearness = _ramp(distances, 1.0, 0.0)
        return np.asarray(nearness * nearness * (3 - 2 * nearness))

    values = rng.random((v_count, u_count), np.float32)
    return np.asarray(compute_weights(v_count) @ values @ compute_weights(u_count).T)


def _ramp(values: Image, low: float, high: float) -> Image:
    return np.asarray(np.clip((values - low) / (high - low), 0.0, 1.0))
