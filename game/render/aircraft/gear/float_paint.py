"""Draws a float's texture: riveted panels, the livery's stripe, the walkway and the hatches."""

import numpy as np
from numpy.typing import NDArray

from game.render.aircraft.gear.canvas import (
    PaintCanvas,
    compute_box_distance,
    order_stripe_colours,
    wrap_distance,
)
from game.render.aircraft.gear.float_hull import (
    BAND_MARGIN,
    BOTTOM_BAND,
    DECK_BAND,
    DECK_WIDTH_FRACTION,
    SIDE_BAND,
    FloatHullSurface,
    HullLines,
)
from game.render.aircraft.paint import Rgb
from game.render.modelling.mesh import parse_colour
from game.render.modelling.palette import BLACK, SIGNAL_RED

TEXTURE_WIDTH_PX, TEXTURE_HEIGHT_PX = 1024, 256
FOREBODY_BAY_COUNT = 4
HULL_COLOUR, BOTTOM_COLOUR = parse_colour("c6cbd0"), parse_colour("959ca3")
STRAKE_COLOUR, HATCH_COLOUR = parse_colour("747b82"), parse_colour("a9b0b6")
WALKWAY_FOREBODIES = (-0.5, 0.75)  # its ends, from the step


def draw_float_texels(hull: FloatHullSurface, base: Rgb, trim: Rgb) -> NDArray[np.uint8]:
    """Return RGB texels, bottom row first."""
    config = hull.config
    fractions = (np.arange(TEXTURE_WIDTH_PX) + 0.5) / TEXTURE_WIDTH_PX
    y = fractions * config.length_m - hull.shape.afterbody_m
    lines = hull.sample_lines(y)

    def create_canvas(band: tuple[float, float], size_m: float) -> PaintCanvas:
        row_count = round((band[1] - band[0]) * TEXTURE_HEIGHT_PX)
        rows = ((np.arange(row_count) + 0.5) / row_count - BAND_MARGIN) / (1 - 2 * BAND_MARGIN)
        return PaintCanvas(y, rows * size_m, BOTTOM_COLOUR if band == BOTTOM_BAND else HULL_COLOUR)

    side = create_canvas(SIDE_BAND, config.depth_m)
    deck, bottom = (create_canvas(band, config.beam_m / 2) for band in (DECK_BAND, BOTTOM_BAND))
    bay_m = hull.shape.forebody_m / FOREBODY_BAY_COUNT
    _paint_side(side, hull, lines, *order_stripe_colours(base, trim))
    for canvas in (side, deck, bottom):
        bulkhead_m = wrap_distance(canvas.along_m, bay_m)
        canvas.draw_seam(bulkhead_m, 0.25)
        canvas.draw_rivets(bulkhead_m - 0.02, canvas.across_m)
    _paint_deck(deck, hull, lines, bay_m)
    bottom.fill_shape(abs(bottom.across_m) - 0.025, STRAKE_COLOUR)
    bottom.fill_shape(lines.half_beam_m - 0.02 - bottom.across_m, STRAKE_COLOUR)
    bottom.draw_rivets(bottom.across_m - lines.half_beam_m / 2, bottom.along_m)
    return np.vstack([canvas.to_texels() for canvas in (side, deck, bottom)])


def _paint_side(
    canvas: PaintCanvas, hull: FloatHullSurface, lines: HullLines, stripe: Rgb, accent: Rgb
) -> None:
    y, z = canvas.along_m, canvas.across_m
    height_m, above_chine_m = lines.deck_m - lines.side_base_m, z - lines.chine_m
    # The stripe is widest near the bow, and tapers to a point at the stern.
    taper = np.interp(y, (-0.97 * hull.shape.afterbody_m, 0.5 * hull.shape.forebody_m), (0, 1))
    half_width_m = 0.17 * np.sqrt(taper) * height_m
    offset_m = z - lines.side_base_m - 0.56 * height_m
    canvas.fill_shape(abs(offset_m) - half_width_m + 0.003, stripe)
    canvas.fill_shape(abs(offset_m + 1.65 * half_width_m) - 0.36 * half_width_m + 0.003, accent)
    canvas.apply_shading(1 - 0.14 * np.exp(-((above_chine_m / 0.09) ** 2)))  # water stain
    canvas.fill_shape(above_chine_m - 0.022, STRAKE_COLOUR)
    canvas.draw_rivets(above_chine_m - 0.04, y)
    canvas.draw_rivets(z - lines.side_base_m - 0.86 * height_m, y)


def _paint_deck(
    canvas: PaintCanvas, hull: FloatHullSurface, lines: HullLines, bay_m: float
) -> None:
    y, x, forebody_m = canvas.along_m, canvas.across_m, hull.shape.forebody_m
    edge_m = x - DECK_WIDTH_FRACTION * lines.half_beam_m
    aft_m, front_m = (fraction * forebody_m for fraction in WALKWAY_FOREBODIES)
    ends_m = abs(y - (aft_m + front_m) / 2) - (front_m - aft_m) / 2
    panel_gap_m = 0.035 - wrap_distance(y, bay_m)
    walkway_m = np.maximum(edge_m + 0.03, ends_m)
    canvas.fill_non_slip(np.maximum(walkway_m, panel_gap_m))
    canvas.draw_rivets(edge_m + 0.012, y)
    # Each watertight bay has a hatch, with a pump-out cup in it.
    centre_m = wrap_distance(y - bay_m / 2, bay_m)
    half_width_m = 0.13 * hull.config.beam_m
    hatch_m = compute_box_distance(centre_m, x, (0.2 * bay_m, half_width_m), 0.6 * half_width_m)
    hatch_m += abs(y) > 0.75 * forebody_m
    canvas.fill_shape(hatch_m - 0.008, BLACK, 0.7)
    canvas.fill_shape(hatch_m, HATCH_COLOUR)
    canvas.draw_rivets(hatch_m + 0.016, y)
    cup_m = np.hypot(centre_m, x) + (abs(y) > 0.75 * forebody_m)
    canvas.fill_shape(cup_m - 0.028, BLACK)
    canvas.fill_shape(cup_m - 0.018, SIGNAL_RED)
