"""Export the chart as a PNG, with a title, strip labels, a scale bar and a north arrow."""

import math
import struct
import zlib
from collections.abc import Sequence
from typing import BinaryIO, NamedTuple

import numpy as np
from panda3d.core import PNMImage, StringStream, Texture

from game.common.image_markers import (
    PNG_SIGNATURE,
    add_image_marker,
    encode_png_chunk,
    has_image_marker,
)
from game.common.outputs import OutputKind
from game.common.text_mask import rasterize_text
from game.world.chart import (
    INK_COLOUR,
    PAPER_COLOUR,
    STRIP_COLOUR,
    Colour,
    compute_symbol_half_length_px,
    convert_to_chart_pixel,
    draw_chart,
    get_symbol_colour,
)
from game.world.chart_labels import Box, LabelRequest, Point, compute_label_layout, make_square
from game.world.grid import HALF_EXTENT_M, UInt8Array
from game.world.region import Region
from game.world.season import DEFAULT_SEASON
from game.world.sites.availability import list_sites
from game.world.strip import Strip

CHART_SIZE_PX = 2048
_MARGIN_PX = 84
_SCALE_BAR_KM = 10
_LABEL_HEIGHT_PX, _BORDER_PX = 33, 30
_RESERVED_BOXES = (
    Box(_MARGIN_PX, _MARGIN_PX - 20, 900, 120),  # the title
    Box(_MARGIN_PX - 10, CHART_SIZE_PX - _MARGIN_PX - 56, 500, 60),  # the scale bar
    Box(CHART_SIZE_PX - _MARGIN_PX - 60, _MARGIN_PX - 20, 62, 162),  # the north arrow
    *(Box(0, top, CHART_SIZE_PX, _BORDER_PX) for top in (0, CHART_SIZE_PX - _BORDER_PX)),
    *(Box(left, 0, _BORDER_PX, CHART_SIZE_PX) for left in (0, CHART_SIZE_PX - _BORDER_PX)),
)


class _PixelRect(NamedTuple):
    left: int
    top: int
    width: int
    height: int

    def crop_image(self, image: UInt8Array) -> UInt8Array:
        return image[self.top : self.top + self.height, self.left : self.left + self.width]


def _is_unmarked_chart(file: BinaryIO) -> bool:
    """Recognise a chart of the first release by its size, chunk layout and border colour."""
    expected_header = (
        PNG_SIGNATURE
        + encode_png_chunk(b"IHDR", struct.pack(">IIBBBBB", 2048, 2048, 8, 2, 0, 0, 0))
        + struct.pack(">I4s", 8192, b"IDAT")
    )
    file.seek(0)
    if file.read(len(expected_header)) != expected_header:
        return False
    try:
        # Every PNG filter leaves the first pixel unchanged. It follows the filter's type byte.
        return tuple(zlib.decompressobj().decompress(file.read(1024), 4)[1:]) == (248, 241, 222)
    except zlib.error:
        return False


CHART_OUTPUT = OutputKind(
    "chart", lambda file: has_image_marker(file, "chart") or _is_unmarked_chart(file)
)


def render_chart_png(region: Region) -> bytes:
    sites = list_sites(region, DEFAULT_SEASON)
    image = draw_chart(region, CHART_SIZE_PX, DEFAULT_SEASON, sites)
    _draw_strip_labels(image, [*region.strips, *sites])
    _draw_mask(
        image, rasterize_text(region.name.upper(), 68), _MARGIN_PX, _MARGIN_PX - 20, PAPER_COLOUR
    )
    subtitle = f"Seed {region.seed}  ·  highest summit {region.heights.max():,.0f} m"
    _draw_mask(image, rasterize_text(subtitle, 28), _MARGIN_PX + 2, _MARGIN_PX + 62, PAPER_COLOUR)
    _draw_scale_bar(image)
    _draw_north_arrow(image)
    for inset, colour in ((slice(0, 22), PAPER_COLOUR), (slice(22, 25), INK_COLOUR)):
        for quarter_turns in range(4):
            rotated = np.rot90(image, quarter_turns)
            rotated[inset, inset.start : CHART_SIZE_PX - inset.start] = colour

    texture, pnm_image, stream = Texture(), PNMImage(), StringStream()
    texture.setup_2d_texture(CHART_SIZE_PX, CHART_SIZE_PX, Texture.T_unsigned_byte, Texture.F_rgb)
    texture.set_ram_image_as(image[::-1].tobytes(), "RGB")
    texture.store(pnm_image)
    pnm_image.write(stream, "chart.png")
    return add_image_marker(stream.data, CHART_OUTPUT.name)


def _draw_strip_labels(image: UInt8Array, strips: Sequence[Strip]) -> None:
    masks = [
        (rasterize_text(strip.name, 24), rasterize_text(f"{strip.length_m:.0f} m", 19))
        for strip in strips
    ]
    requests, obstacles = [], list(_RESERVED_BOXES)
    for strip, (name_mask, length_mask) in zip(strips, masks, strict=True):
        anchor = convert_to_chart_pixel(strip.east_m, strip.north_m, CHART_SIZE_PX)
        requests.append(LabelRequest(anchor, name_mask.shape[1] + length_mask.shape[1] + 22))
        obstacles.append(
            make_square(anchor, compute_symbol_half_length_px(strip, CHART_SIZE_PX) + 3)
        )
    layout = compute_label_layout(CHART_SIZE_PX, requests, _LABEL_HEIGHT_PX, obstacles)
    assert layout.scale == 1, "the exported chart has space for every label at full size"
    symbols = obstacles[len(_RESERVED_BOXES) :]
    for request, symbol, box in zip(requests, symbols, layout.boxes, strict=True):
        end = box.find_nearest_point(request.anchor)
        _draw_leader(image, symbol.find_nearest_point(end), end)
    for index, (box, (name_mask, length_mask)) in enumerate(zip(layout.boxes, masks, strict=True)):
        label_rect = _PixelRect(*map(round, box))
        background, foreground = (
            (STRIP_COLOUR, PAPER_COLOUR) if index == 0 else (PAPER_COLOUR, INK_COLOUR)
        )
        pixels = label_rect.crop_image(image)
        pixels[:] = 0.1 * pixels + 0.9 * np.array(background)
        _draw_mask(image, name_mask, label_rect.left + 7, label_rect.top, foreground)
        _draw_mask(
            image,
            length_mask,
            label_rect.left + name_mask.shape[1] + 15,
            label_rect.top + 5,
            foreground if not index else get_symbol_colour(strips[index]),
        )


def _draw_leader(image: UInt8Array, start: Point, end: Point) -> None:
    for x, y in np.linspace(start, end, math.ceil(math.dist(start, end))):
        _PixelRect(round(x) - 1, round(y) - 1, 2, 2).crop_image(image)[:] = PAPER_COLOUR


def _draw_scale_bar(image: UInt8Array) -> None:
    px_per_km, top = 1000 * CHART_SIZE_PX / (2 * HALF_EXTENT_M), CHART_SIZE_PX - _MARGIN_PX - 12
    bar = _PixelRect(_MARGIN_PX - 2, top - 2, round(_SCALE_BAR_KM * px_per_km) + 4, 14)
    bar.crop_image(image)[:] = PAPER_COLOUR
    for km in range(0, _SCALE_BAR_KM, 2):
        segment = _PixelRect(_MARGIN_PX + round(km * px_per_km), top, round(px_per_km), 10)
        segment.crop_image(image)[:] = INK_COLOUR
    for km, text in (
        (0, "0"),
        (_SCALE_BAR_KM // 2, f"{_SCALE_BAR_KM // 2}"),
        (_SCALE_BAR_KM, f"{_SCALE_BAR_KM} km"),
    ):
        left = _MARGIN_PX + round(km * px_per_km) - 7
        _draw_mask(image, rasterize_text(text, 26), left, top - 42, PAPER_COLOUR)


def _draw_north_arrow(image: UInt8Array) -> None:
    centre_x, top = CHART_SIZE_PX - _MARGIN_PX - 30, _MARGIN_PX + 40
    down, right = np.mgrid[0:100, -30:31]
    edge_distance = np.minimum(0.27 * down - np.abs(right), 74 + 0.9 * np.abs(right) - down)
    arrow = ((edge_distance + 0.5).clip(0, 1) * np.where(right > 0, 150, 255)).astype(np.uint8)
    _draw_mask(image, arrow, centre_x - 30, top, PAPER_COLOUR)
    letter_mask = rasterize_text("N", 44)
    _draw_mask(image, letter_mask, centre_x - letter_mask.shape[1] // 2, top - 58, PAPER_COLOUR)


def _draw_mask(image: UInt8Array, mask: UInt8Array, left: int, top: int, colour: Colour) -> None:
    pixels = _PixelRect(left, top, mask.shape[1], mask.shape[0]).crop_image(image)
    alpha = mask[: pixels.shape[0], : pixels.shape[1], None] / 255
    pixels[:] = pixels * (1 - alpha) + np.array(colour) * alpha
