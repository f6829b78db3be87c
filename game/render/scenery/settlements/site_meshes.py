"""The fixtures of water and snow sites. On water, z is 0 at the surface and y points inland."""

from itertools import pairwise

from game.common.coordinates import Vector
from game.render.scenery.settlements.builder import Detail, FixtureBuilder
from game.render.scenery.settlements.building_parts import FixtureContext
from game.render.scenery.settlements.materials import (
    BRIGHT_PAINTS,
    DARK,
    DECK,
    GREY_WOOD,
    LOG,
    ORANGE,
    ROPE,
    SAWN_WOOD,
    STEEL,
    WHITE,
    Paint,
)
from game.render.scenery.settlements.yard_meshes import add_drum
from game.world.sites.dock import DECK_HEIGHT_M, DOCK_LENGTH_M, DOCK_WIDTH_M, SHORE_DISTANCES_M

LANTERN_HEIGHT_M, LAMP_POST_HEIGHT_M, BUOY_HEIGHT_M = 1.05, 3.3, 1.6
_PLANK_M = 0.28
_TARRED_WOOD = LOG.scale_brightness(0.55)
_LANTERN_GLASS = Paint((1.0, 0.86, 0.5))
# By variant: along a lane, at a threshold, and at an end that has no corridor.
_MARKER_PAINTS = (
    ORANGE.scale_brightness(1.15),
    Paint((0.15, 0.80, 0.38)),
    Paint((0.78, 0.10, 0.10)),
)


def build_dock(context: FixtureContext) -> None:
    """Nothing is higher than 1.2 m, because a wing passes over the deck."""
    builder, rng = context[:2]
    half_length_m, half_width_m = DOCK_LENGTH_M / 2, DOCK_WIDTH_M / 2
    with builder.enter_frame((0, 0, 0), 90):
        _add_deck(context, -half_length_m, half_length_m, half_width_m)
    for y in (-0.75, 0.75):
        start, end = ((x, y, 0.02) for x in (-half_length_m - 0.15, half_length_m + 0.15))
        builder.add_beam(start, end, 0.6, _TARRED_WOOD, side_count=8, cap_brightness=2.0)
    edge_m, rail_m = -half_width_m + 0.08, DECK_HEIGHT_M + 0.05
    builder.add_beam((-half_length_m, edge_m, rail_m), (half_length_m, edge_m, rail_m), 0.11, WHITE)
    for x in (-5.6, -2.8, 0.0, 2.8, 5.6):  # tyres as fenders
        inner, outer = ((x, -half_width_m - offset_m, 0.2) for offset_m in (0.0, 0.17))
        builder.add_beam(inner, outer, 0.58, DARK, Detail.SMALL, side_count=10)
        hub = x, -half_width_m - 0.18, 0.2
        builder.add_beam(inner, hub, 0.3, _TARRED_WOOD, Detail.SMALL, side_count=8)
    for x in (-4.2, -1.4, 1.4, 4.2):  # cleats
        builder.add_box((x, edge_m + 0.3, DECK_HEIGHT_M), (0.12, 0.06, 0.09), STEEL, Detail.FINE)
        start, end = ((x + offset_m, edge_m + 0.3, DECK_HEIGHT_M + 0.1) for offset_m in (-0.2, 0.2))
        builder.add_beam(start, end, 0.05, STEEL)
    for x in (-half_length_m + 0.3, -2.4, 2.4, half_length_m - 0.3):
        is_corner = abs(x) > 3
        top_m = LANTERN_HEIGHT_M - 0.12 if is_corner else rng.uniform(0.95, 1.15)
        _add_piling(builder, x, half_width_m + 0.15, top_m, 0.3)
        if is_corner:
            _add_lantern(builder, (x, half_width_m + 0.15, top_m))
    for x, paint in ((3.4, BRIGHT_PAINTS[0]), (4.1, BRIGHT_PAINTS[1])):  # on their sides
        add_drum(builder, (x, 0.15, DECK_HEIGHT_M + 0.29), (x, 1.03, DECK_HEIGHT_M + 0.29), paint)
    builder.add_box((2.6, 0.8, DECK_HEIGHT_M), (0.34, 0.17, 0.45), BRIGHT_PAINTS[2])
    builder.add_box((-4.3, 0.7, DECK_HEIGHT_M), (0.95, 0.6, 0.5), SAWN_WOOD, Detail.SMALL)
    start, end = ((-3.0, 0.3, DECK_HEIGHT_M + z) for z in (0.0, 0.1))
    builder.add_beam(start, end, 0.5, ROPE, Detail.SMALL, side_count=8, taper=0.8)


def build_gangway(context: FixtureContext) -> None:
    """The variant indexes SHORE_DISTANCES_M. The handrail ends before a wing could reach it."""
    builder, rng, variant = context[:3]
    length_m = round(SHORE_DISTANCES_M[variant % len(SHORE_DISTANCES_M)])
    _add_deck(context, 0.0, length_m, 0.65)
    ramp = (0, length_m, DECK_HEIGHT_M - 0.03), (0, length_m + 2.2, -0.1)
    builder.add_beam(*ramp, (1.25, 0.06), GREY_WOOD, Detail.MEDIUM)
    tops: list[Vector] = []
    for y in range(length_m, 1, -3):
        has_rail = y > 6
        _add_piling(builder, -0.75, y, rng.uniform(0.6, 0.85), 0.2)
        _add_piling(builder, 0.75, y, 1.45 if has_rail else rng.uniform(0.6, 0.85), 0.2)
        tops += [(0.75, y, 1.33)] * has_rail
    for start, end in pairwise(tops):
        builder.add_beam(start, end, (0.06, 0.1), GREY_WOOD)


def build_lamp_post(context: FixtureContext) -> None:
    builder, top_m = context.builder, LAMP_POST_HEIGHT_M
    _add_piling(builder, 0, -0.6, top_m + 0.5, 0.18)
    builder.add_beam((0, -0.7, top_m + 0.3), (0, 0.15, top_m + 0.3), 0.1, LOG)
    builder.add_beam((0, -0.6, top_m - 0.3), (0, -0.15, top_m + 0.3), 0.06, LOG)
    builder.add_box((0, 0, top_m), (0.02, 0.02, 0.3), DARK)
    _add_lantern(builder, (0, 0, top_m - 0.12))


def build_buoy(context: FixtureContext) -> None:
    builder, paint = context.builder, _MARKER_PAINTS[context.variant]
    for low_m, high_m, size_m, taper, band in (
        (-0.5, 0.55, 1.6, 1.0, paint),
        (0.55, 1.05, 1.4, 0.7, WHITE),
        (1.05, BUOY_HEIGHT_M - 0.1, 0.98, 0.25, paint),
    ):
        ends = (0, 0, low_m), (0, 0, high_m)
        builder.add_beam(*ends, size_m, band, Detail.LARGE, side_count=8, taper=taper)
    builder.add_box((0, 0, BUOY_HEIGHT_M - 0.1), (0.14, 0.14, 0.16), _LANTERN_GLASS)


def build_flag(context: FixtureContext) -> None:
    """The pole is vertical and of a fixed height, so a row of them shows the slope."""
    builder, rng, variant = context[:3]
    for band in range(4):
        base = 0, 0, band * 0.7 - 0.3
        builder.add_box(base, (0.08, 0.08, 0.7), DARK if band % 2 else WHITE, Detail.MEDIUM)
    width_m, phase = 1.9 if variant else 1.4, rng.choice((-1, 1))
    edges = [
        (width_m * step / 3, phase * ripple_m * rng.uniform(0.6, 1.4), 0.03 * step * step)
        for step, ripple_m in enumerate((0.0, 0.12, -0.08, 0.16))
    ]
    for (x0, y0, sag0_m), (x1, y1, sag1_m) in pairwise(edges):
        bottom = (x0, y0, 1.5 - sag0_m / 2), (x1, y1, 1.5 - sag1_m / 2)
        top = (x1, y1, 2.45 - sag1_m), (x0, y0, 2.45 - sag0_m)
        builder.add_sheet((*bottom, *top), _MARKER_PAINTS[variant])


def _add_deck(context: FixtureContext, start_m: float, end_m: float, half_width_m: float) -> None:
    """Lay planks across the y axis, on a slab that stands for them at a distance."""
    builder, rng = context[:2]
    start, end = ((0.0, y, DECK_HEIGHT_M - 0.14) for y in (start_m, end_m))
    size_m = 2 * half_width_m - 0.06, 0.2
    builder.add_beam(start, end, size_m, DECK.scale_brightness(0.85), Detail.LARGE)
    plank_count = round((end_m - start_m) / _PLANK_M)
    for index in range(plank_count):
        y = start_m + (index + 0.5) * (end_m - start_m) / plank_count
        is_new = rng.random() < 0.08
        paint = (SAWN_WOOD if is_new else GREY_WOOD).scale_brightness(rng.uniform(0.88, 1.12))
        start, end = (
            (side * (half_width_m + rng.uniform(0, 0.06)), y, DECK_HEIGHT_M - 0.025)
            for side in (-1, 1)
        )
        builder.add_beam(start, end, (_PLANK_M - 0.03, 0.05), paint)


def _add_piling(builder: FixtureBuilder, x: float, y: float, top_m: float, size_m: float) -> None:
    builder.add_beam((x, y, -1.5), (x, y, 0.22), size_m, _TARRED_WOOD, Detail.MEDIUM, side_count=6)
    builder.add_beam(
        (x, y, 0.22), (x, y, top_m), size_m, LOG, Detail.MEDIUM, side_count=6, cap_brightness=1.5
    )


def _add_lantern(builder: FixtureBuilder, base: Vector) -> None:
    x, y, z = base
    builder.add_box(base, (0.16, 0.16, 0.19), _LANTERN_GLASS)
    builder.add_beam((x, y, z + 0.19), (x, y, z + 0.27), 0.24, DARK, taper=0.2)
