"""Draw a terrain as a shaded relief map, with its water, land cover and strips."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from game.common.coordinates import convert_heading_to_vector
from game.world import grid
from game.world.grid import GRID_SIZE, HALF_EXTENT_M, AnyLayer, Grid, IndexArray, UInt8Array
from game.world.region import MIN_SHORE_DISTANCE_M
from game.world.season import DEFAULT_SEASON, Season
from game.world.strip import Strip
from game.world.terrain import FloatArray, Terrain

Colour = tuple[int, int, int]
FilterTaps = list[tuple[IndexArray, Grid]]  # each tap: a node index and a weight per pixel

PAPER_COLOUR: Colour = (248, 241, 222)
INK_COLOUR: Colour = (34, 44, 54)
STRIP_COLOUR: Colour = (206, 58, 34)
SEA_COLOUR: Colour = (74, 130, 152)
SHALLOWS_COLOUR: Colour = (122, 184, 188)
RIVER_COLOUR: Colour = (62, 158, 184)
MEADOW_COLOUR: Colour = (200, 204, 134)
SPRUCE_COLOUR: Colour = (100, 146, 110)
BIRCH_COLOUR: Colour = (168, 176, 100)
SOIL_COLOURS: dict[str, Colour] = {
    "tundra": (212, 160, 112),
    "scree": (196, 182, 164),
    "rock": (176, 166, 162),
    "snow": (254, 252, 248),
    "gravel": (236, 228, 206),
    "sand": (244, 226, 176),
}
ICE_COLOUR: Colour = (198, 226, 240)


class _LandPalette(NamedTuple):
    meadow: Colour
    spruce: Colour
    birch: Colour
    soils: dict[str, Colour]


_PALETTES: dict[Season, _LandPalette] = {
    "summer": _LandPalette(
        (184, 208, 136), SPRUCE_COLOUR, (132, 178, 104), SOIL_COLOURS | {"tundra": (188, 192, 134)}
    ),
    "autumn": _LandPalette(MEADOW_COLOUR, SPRUCE_COLOUR, BIRCH_COLOUR, SOIL_COLOURS),
    "winter": _LandPalette(
        (244, 245, 246), (150, 178, 170), (196, 196, 198), {"rock": (216, 215, 220)}
    ),
}
# RGB multipliers at each illumination in _HILLSHADE_STOPS, from full shade to facing the sun.
_SITE_COLOURS = {"water": (14, 92, 178), "snow": (112, 62, 168), "ice": (112, 62, 168)}
_HILLSHADE_TINTS = np.array(
    [(0.36, 0.44, 0.60), (0.60, 0.67, 0.78), (0.97, 0.97, 0.96), (1.20, 1.15, 1.02)], np.float32
)
_HILLSHADE_STOPS = (-0.35, 0.2, 0.70, 1.0)
_HILLSHADE_LEVEL_COUNT = 256


def convert_to_chart_pixel(east_m: float, north_m: float, size_px: int) -> tuple[float, float]:
    """Return the pixel coordinates (x, y) of a position, from the chart's top left corner."""
    scale = size_px / (2 * HALF_EXTENT_M)
    return (east_m + HALF_EXTENT_M) * scale, (HALF_EXTENT_M - north_m) * scale


def draw_chart(
    terrain: Terrain, size_px: int, season: Season = DEFAULT_SEASON, sites: Sequence[Strip] = ()
) -> UInt8Array:
    """Return an RGB image of `terrain`, indexed [row, column, channel], with north at the top."""
    image, taps = np.empty((3, size_px, size_px), np.uint8), _compute_filter_taps(size_px)
    for rows in grid.split_rows(size_px):
        image[:, rows] = _draw_rows(terrain, taps, np.arange(size_px)[rows], season).clip(0, 255)
    for strip in (*terrain.strips, *sites):
        _draw_strip(image, strip)
    return np.ascontiguousarray(image.transpose(1, 2, 0))


def get_symbol_colour(strip: Strip) -> Colour:
    return _SITE_COLOURS.get(strip.surface, STRIP_COLOUR)


def compute_symbol_half_length_px(strip: Strip, size_px: int) -> float:
    """Return half the length of a strip's symbol, which is enlarged to be visible."""
    return max(size_px / 1024, 0.6) * (3.5 + min(strip.length_m, 500) / 80)


def _draw_rows(terrain: Terrain, taps: FilterTaps, rows: IndexArray, season: Season) -> Grid:
    palette = _PALETTES[season]
    size_px = len(taps[0][0])
    pixel_size_m = 2 * HALF_EXTENT_M / size_px
    band = np.empty((3, len(rows), size_px), np.float32)
    band.T[:] = palette.meadow
    forest = _resample_rows(terrain.cover.forest, taps, rows) / 255
    _blend_colour(band, palette.spruce, forest)
    _blend_colour(
        band, palette.birch, forest * _resample_rows(terrain.cover.birch, taps, rows) / 255
    )
    for name, colour in palette.soils.items():
        has_melted = name == "snow" and season == "summer"
        layer = terrain.summer_snow if has_melted else getattr(terrain.cover, name)
        _blend_colour(band, colour, _resample_rows(layer, taps, rows) / 255)
    padded_rows = np.arange(rows[0] - 1, rows[-1] + 2).clip(0, size_px - 1)
    _apply_hillshade(band, _resample_rows(terrain.heights, taps, padded_rows), pixel_size_m)

    shore_m = _resample_rows(terrain.shore, taps, rows)
    # Rivers are widened, so that they are visible at every chart size.
    _blend_colour(band, RIVER_COLOUR, (0.85 - shore_m / min(pixel_size_m, 45.0)).clip(0, 1))
    _blend_colour(band, SHALLOWS_COLOUR, (-shore_m / 60 - 0.35).clip(0, 1))
    _blend_colour(
        band, SEA_COLOUR, np.sqrt((shore_m / MIN_SHORE_DISTANCE_M * 1.15 - 0.15).clip(0, 1))
    )
    if season == "winter":
        ice = _resample_rows(terrain.winter_cover.ice, taps, rows) / 255
        _blend_colour(band, ICE_COLOUR, ice * (-shore_m / pixel_size_m).clip(0, 1))
    return band


def _compute_filter_taps(size_px: int) -> FilterTaps:
    """Return the taps of a 1D box filter with enough bilinear samples to cover every node."""
    samples_per_pixel = max(round(GRID_SIZE / size_px), 1)
    sample_count = size_px * samples_per_pixel
    cell, fraction = grid.locate_cell(
        (np.arange(sample_count) + 0.5) / sample_count * 2 * HALF_EXTENT_M - HALF_EXTENT_M,
        GRID_SIZE,
    )
    return [
        (
            cell[phase::samples_per_pixel] + node_offset,
            (weight[phase::samples_per_pixel] / samples_per_pixel).astype(np.float32),
        )
        for phase in range(samples_per_pixel)
        for node_offset, weight in enumerate((1 - fraction, fraction))
    ]


def _resample_rows(layer: AnyLayer, taps: FilterTaps, rows: IndexArray) -> Grid:
    """Resample `layer` to the pixel rows `rows`, which are counted from the north."""
    filtered_rows = np.zeros((len(rows), GRID_SIZE), np.float32)
    for nodes, weights in taps:
        filtered_rows += layer[nodes[~rows]] * weights[~rows, None]
    pixels = np.zeros((len(rows), len(taps[0][0])), np.float32)
    for nodes, weights in taps:
        pixels += filtered_rows.take(nodes, axis=1) * weights
    return pixels


def _apply_hillshade(image: Grid, heights_m: Grid, pixel_size_m: float) -> None:
    """Shade `image` in place, lit from the north-west: warm on lit slopes and cool in shade.

    `heights_m` has one more row than `image` at the top and at the bottom.
    """
    padded = np.pad(heights_m, ((0, 0), (1, 1)), mode="edge") / (2 * pixel_size_m)
    south, east = padded[2:, 1:-1] - padded[:-2, 1:-1], padded[1:-1, 2:] - padded[1:-1, :-2]
    illumination = (0.5 * east + 0.5 * south + 0.707) / np.sqrt(1 + east * east + south * south)
    # Reduce the contrast at low elevations, to emphasise the mountains.
    illumination = 0.707 + (illumination - 0.707) * (0.7 + heights_m[1:-1] / 2500).clip(0, 1)
    levels = np.linspace(_HILLSHADE_STOPS[0], _HILLSHADE_STOPS[-1], _HILLSHADE_LEVEL_COUNT)
    level = (
        ((illumination - levels[0]) / (levels[1] - levels[0]))
        .clip(0, _HILLSHADE_LEVEL_COUNT - 1)
        .astype(np.uint8)
    )
    for channel, tints in zip(image, _HILLSHADE_TINTS.T, strict=True):
        channel *= np.interp(levels, _HILLSHADE_STOPS, tints).astype(np.float32)[level]


def _draw_strip(image: UInt8Array, strip: Strip) -> None:
    size_px = image.shape[1]
    x, y = convert_to_chart_pixel(strip.east_m, strip.north_m, size_px)
    half_length_px = compute_symbol_half_length_px(strip, size_px)
    line_width_px = max(size_px / 1024, 0.6)
    top, left = (max(int(centre - 2 * half_length_px), 0) for centre in (y, x))
    window = image[:, top : int(y + 2 * half_length_px) + 1, left : int(x + 2 * half_length_px) + 1]
    pixels = window.astype(np.float32)
    down, right = np.indices(pixels.shape[1:]) + 0.5
    down, right = down + top - y, right + left - x
    east, north = convert_heading_to_vector(strip.heading_deg)
    signed_distance_px = np.maximum(
        np.abs(right * east - down * north) - half_length_px,
        np.abs(right * north + down * east) - 1.5 * line_width_px,
    )
    _blend_colour(pixels, PAPER_COLOUR, (0.5 + 1.4 * line_width_px - signed_distance_px).clip(0, 1))
    _blend_colour(pixels, get_symbol_colour(strip), (0.5 - signed_distance_px).clip(0, 1))
    window[:] = pixels


def _blend_colour(image: Grid, colour: Colour, alpha: FloatArray) -> None:
    for channel, value in zip(image, colour, strict=True):
        channel += (value - channel) * alpha
