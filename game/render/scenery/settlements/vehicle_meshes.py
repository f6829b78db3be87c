"""Parked aircraft, boats and the jetty."""

from itertools import pairwise

from game.common.coordinates import ZERO, Vector
from game.render.scenery.settlements.builder import Detail, FixtureBuilder
from game.render.scenery.settlements.building_parts import FixtureContext
from game.render.scenery.settlements.materials import (
    BRIGHT_PAINTS,
    DARK,
    GREY_WOOD,
    LOG,
    ROPE,
    SAWN_WOOD,
    STEEL,
    WHITE,
    Paint,
)
from game.render.scenery.settlements.yard_meshes import add_drum
from game.world.settlements.fixtures import JETTY_LENGTH_M

_WINDSCREEN = Paint((0.20, 0.28, 0.35))
_TAIL_DOWN_GRADIENT = 0.19
# From the tail: y, the half-width, and the heights of the belly, the window sill and the roof.
_FUSELAGE = (
    (-4.5, 0.03, 1.15, 1.35, 1.45), (-1.3, 0.34, 0.85, 1.45, 1.9), (-0.9, 0.38, 0.8, 1.45, 2.0),
    (0.55, 0.4, 0.8, 1.45, 2.02), (1.05, 0.39, 0.84, 1.45, 1.58), (1.95, 0.33, 1.0, 1.38, 1.5),
    (2.1, 0.02, 1.27, 1.3, 1.32),
)  # fmt: skip
_AEROFOIL = ((0.0, 0.0), (0.08, 0.075), (0.33, 0.11), (1.0, 0.0), (0.3, -0.015))


def build_aircraft(context: FixtureContext) -> None:
    """A high-wing taildragger, tied down."""
    builder, colour = context.builder, BRIGHT_PAINTS[context.variant % len(BRIGHT_PAINTS)]
    body, trim = (WHITE, colour) if context.variant % 3 == 0 else (colour, WHITE)
    with builder.enter_frame((0, 0.8, 0)):
        with builder.enter_frame(ZERO, shear=(0, _TAIL_DOWN_GRADIENT)):
            _add_airframe(builder, body, trim)
        for side in (-1, 1):
            axle = side * 0.85, 0.55, 0.36
            builder.add_beam(axle, (side * 1.17, 0.55, 0.36), 0.76, DARK, side_count=10)
            builder.add_beam(axle, (side * 1.19, 0.55, 0.36), 0.26, STEEL, side_count=8)
            for y in (0.0, 0.7):
                builder.add_beam(axle, (side * 0.3, y, 0.95), 0.07, body, Detail.SMALL)
            builder.add_beam((side * 3.1, 0.2, 2.1), (side * 3.5, 0.6, 0.1), 0.025, ROPE)
            builder.add_beam(
                (side * 3.5, 0.6, -0.1), (side * 3.5, 0.6, 0.17), 0.5, DARK, side_count=8
            )
            builder.add_box((side * 1.0, 1.0, 0), (0.4, 0.14, 0.13), BRIGHT_PAINTS[2], Detail.FINE)
        builder.add_beam((-0.05, -4.4, 0.13), (0.05, -4.4, 0.13), 0.28, DARK, side_count=8)


def _add_airframe(builder: FixtureBuilder, body: Paint, trim: Paint) -> None:
    sections = [
        [
            (-w * 0.7, y, belly),
            (-w, y, belly + (sill - belly) * 0.3),
            (-w, y, sill - 0.14),
            (-w, y, sill),
            (-w * 0.8, y, roof),
        ]
        for y, w, belly, sill, roof in _FUSELAGE
    ]
    rings = [[*half, *((-x, y, z) for x, y, z in half[::-1])] for half in sections]
    for index, pair in enumerate(pairwise(rings)):
        upper = _WINDSCREEN if index in (2, 3) else body
        top, sides = _WINDSCREEN if index == 3 else body, [body, body, trim, upper]
        builder.add_loft(pair, [*sides, top, *sides[::-1], body])
    for side in (-1, 1):
        wing = (
            (0, 0.65, 1.6, 2.0),
            (4.2, 0.65, 1.6, 2.1),
            (5.0, 0.6, 1.5, 2.12),
            (5.3, 0.25, 0.8, 2.14),
        )
        _add_lifting_surface(builder, wing, side, (body, trim, trim))
        tail = (0, -3.55, 1.15, 1.42), (1.2, -3.85, 0.85, 1.42), (1.55, -4.15, 0.4, 1.42)
        _add_lifting_surface(builder, tail, side, (body, trim))
        for y in (0.4, -0.45):
            builder.add_beam(
                (side * 0.36, 0.2, 0.9), (side * 3.1, y, 2.07), 0.06, body, Detail.SMALL
            )
        builder.add_beam((side * 0.41, -0.2, 1.45), (side * 0.33, -0.2, 2.0), 0.06, body)
        blade_tip = side * 0.8, 2.14, 1.3 + side * 0.5
        builder.add_beam(
            (0, 2.14, 1.3), blade_tip, (0.04, 0.15), DARK.scale_brightness(2), taper=0.6
        )
    builder.add_beam((0, 2.05, 1.3), (0, 2.38, 1.3), 0.28, trim, side_count=8, taper=0.15)
    fin = (-4.8, -3.1, 1.3), (-4.95, -3.7, 1.9), (-4.85, -4.0, 2.45), (-4.65, -4.25, 2.62)
    for ((a, b, low), (c, d, high)), paint in zip(pairwise(fin), (body, trim, body), strict=True):
        builder.add_sheet(((0, a, low), (0, b, low), (0, d, high), (0, c, high)), paint)


def _add_lifting_surface(
    builder: FixtureBuilder,
    stations: tuple[tuple[float, float, float, float], ...],
    side: int,
    paints: tuple[Paint, ...],
) -> None:
    """Each station is x, the leading edge's y, the chord and z."""
    rings = [
        [(side * x, y - chord * a, z + chord * b) for a, b in _AEROFOIL[::side]]
        for x, y, chord, z in stations
    ]
    for pair, paint in zip(pairwise(rings), paints, strict=True):
        builder.add_loft(pair, [paint] * len(_AEROFOIL))


def build_skiff(context: FixtureContext) -> None:
    builder, paint = context.builder, context.rng.choice((STEEL, WHITE, *BRIGHT_PAINTS))
    stations = (
        (-2.2, 0.7, 0.0),
        (0.0, 0.8, 0.0),
        (1.3, 0.62, 0.06),
        (2.0, 0.3, 0.16),
        (2.4, 0.02, 0.28),
    )
    with builder.enter_frame((0, 0, -0.02)):
        _add_hull(builder, stations, 0.5, paint, STEEL)
        transom = (-0.45, -2.2, 0.05), (0.45, -2.2, 0.05), (0.7, -2.2, 0.5), (-0.7, -2.2, 0.5)
        builder.add_sheet(transom, paint)
        for y, width_m in ((-1.5, 1.4), (-0.2, 1.5), (1.1, 1.22)):
            builder.add_box((0, y, 0.36), (width_m, 0.3, 0.04), SAWN_WOOD, Detail.SMALL)
        builder.add_beam(
            (0, -2.15, 0.85), (0, -2.6, 0.7), (0.3, 0.32), DARK.scale_brightness(1.6), side_count=8
        )
        builder.add_beam((0, -2.35, 0.65), (0, -2.75, 0.08), (0.07, 0.16), STEEL)
        builder.add_box((0.3, -1.9, 0.05), (0.3, 0.4, 0.25), BRIGHT_PAINTS[0], Detail.FINE)


def build_canoe(context: FixtureContext) -> None:
    builder, half = context.builder, ((1.0, 0.4, 0.0), (1.9, 0.2, 0.05), (2.4, 0.01, 0.2))
    stations = (*((-y, width, rise) for y, width, rise in half[::-1]), (0.0, 0.45, 0.0), *half)
    _add_hull(builder, stations, 0.4, context.rng.choice(BRIGHT_PAINTS), SAWN_WOOD)
    for y, width_m in ((-1.2, 0.66), (0.0, 0.86), (1.2, 0.66)):
        builder.add_box((0, y, 0.34), (width_m, 0.16, 0.03), LOG, Detail.FINE)
    builder.add_beam((0.1, -0.9, 0.12), (-0.3, 0.6, 0.48), (0.16, 0.025), SAWN_WOOD, taper=0.25)


def _add_hull(
    builder: FixtureBuilder,
    stations: tuple[Vector, ...],
    depth_m: float,
    outer: Paint,
    inner: Paint,
) -> None:
    """Add an open hull. Each station is y, the half-width and the rise of the keel."""
    shape = (1.0, depth_m), (0.88, depth_m * 0.45), (0.6, 0.05)
    sections = [
        [(side * width * a, y, z + rise) for side in (1, -1) for a, z in shape[::side]]
        for y, width, rise in stations
    ]
    builder.add_loft(sections, [outer] * 5)
    builder.add_loft(sections[::-1], [inner.scale_brightness(0.85)] * 5)
    for near, far in pairwise(sections):
        for edge in (0, -1):
            builder.add_beam(near[edge], far[edge], 0.06, LOG)


def build_jetty(context: FixtureContext) -> None:
    builder, rng = context[:2]
    half_m, plank_count = JETTY_LENGTH_M / 2, 30
    builder.add_box((0, 0, 0.38), (1.4, JETTY_LENGTH_M, 0.1), GREY_WOOD.scale_brightness(0.8))
    for index in range(plank_count):
        y, reach_m = (index + 0.5) * JETTY_LENGTH_M / plank_count - half_m, rng.uniform(0.8, 0.9)
        plank = GREY_WOOD.scale_brightness(rng.uniform(0.9, 1.25))
        builder.add_beam((-reach_m, y, 0.5), (reach_m, y, 0.5), (0.3, 0.05), plank)
    for y in (-4.6, -1.5, 1.6, 4.7):
        for x in (-0.85, 0.85):
            builder.add_beam(
                (x, y, -1.5),
                (x, y, rng.uniform(0.8, 1.2)),
                0.2,
                LOG,
                side_count=6,
                cap_brightness=1.4,
            )
    builder.add_beam((0, -half_m, 0.47), (0, -half_m - 2, -0.05), (1.2, 0.06), GREY_WOOD)
    add_drum(builder, (-0.35, 3.9, 0.52), (-0.35, 3.9, 1.4), BRIGHT_PAINTS[1])
