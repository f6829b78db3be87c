"""Tents, tarps and fire rings."""

from itertools import pairwise

from game.common.coordinates import ZERO, convert_heading_to_vector
from game.render.scenery.settlements.building_parts import FixtureContext, add_band
from game.render.scenery.settlements.materials import (
    DARK,
    GREY_WOOD,
    LOG,
    ROPE,
    STEEL,
)
from game.render.scenery.settlements.yard_meshes import CANVASES, TARPS, add_post, build_crates


def build_tent(context: FixtureContext) -> None:
    """A wall tent on a frame of crossed poles, with a fly, guy lines and a stovepipe."""
    builder, rng = context[:2]
    canvas, fly = rng.choice(CANVASES), rng.choice((*TARPS, CANVASES[2]))
    for turn_deg in (0, 180):
        with builder.enter_frame(ZERO, turn_deg):
            with builder.enter_frame((0, 1.8, 0)):
                add_band(builder, (1.55, -0.2), (1.45, 1.1), canvas, (0.75, 0.97))
                add_band(builder, (1.45, 1.1), (0, 2.2), canvas, (0.97, 0.8))
            wall = (1.55, -1.8, -0.2), (1.55, 1.8, -0.2), (1.45, 1.8, 1.1), (1.45, -1.8, 1.1)
            builder.add_face(wall, canvas, shades=(0.8, 0.85))
            # The fly sags between its guy lines.
            sections = [
                [(1.8 - 0.1 * sag, y, 0.98), (0.9, y, 1.6 - 0.06 * sag), (0, y, 2.28)]
                for y, sag in ((-2.0, 0), (-1.0, 1), (0.0, 0), (1.0, 1), (2.0, 0))
            ]
            for near, far in pairwise(sections):
                for k in (0, 1):
                    builder.add_sheet(
                        (near[k], far[k], far[k + 1], near[k + 1]), fly, back_shade=0.8
                    )
            for y in (-2.0, 0.0, 2.0):
                builder.add_beam((1.8, y, 0.98), (2.8, y * 1.15, -0.05), 0.02, ROPE)
            for x in (-1, 1):
                builder.add_beam((x * 1.9, 2.1, -0.2), (-x * 0.35, 2.1, 2.65), 0.09, LOG)
    builder.add_beam((0, -2.4, 2.3), (0, 2.4, 2.3), 0.09, LOG)
    gap = (0.5, 1.82, 0), (-0.5, 1.82, 0), (0, 1.82, 1.85), (0, 1.82, 1.85)
    builder.add_face(gap, DARK, shades=(1.8, 0.7), is_overlay=True)
    for x in (-1, 1):
        builder.add_beam((x * 0.55, 1.85, 0), (0, 1.83, 1.85), 0.2, canvas, taper=0.2, side_count=6)
    builder.add_beam(
        (0.8, -1.1, 1.5), (0.8, -1.1, 2.8), 0.12, DARK.scale_brightness(2), side_count=6
    )


def build_tarp(context: FixtureContext) -> None:
    builder, tarp = context.builder, context.rng.choice(TARPS)
    rows = [
        [(x, y * (1 - 0.1 * (x == 0)), z - 0.14 * (x == 0)) for x in (1.8, 0, -1.8)]
        for y, z in ((1.5, 1.9), (0.4, 2.2), (-1.6, 1.0))
    ]
    for near, far in pairwise(rows):
        for k in (0, 1):
            builder.add_sheet((near[k], near[k + 1], far[k + 1], far[k]), tarp, back_shade=0.85)
    for x, y, z in (point for row in rows for point in row[::2]):
        add_post(builder, x, y, z + 0.1, 0.09 if z > 2 else 0.05)
        builder.add_beam((x, y, z), (x * 1.5, y * 1.4, -0.05), 0.02, ROPE)
    with builder.enter_frame((0, -0.3, 0)):
        build_crates(context)


def build_fire_ring(context: FixtureContext) -> None:
    builder, rng = context[:2]
    builder.add_beam((0, 0, -0.1), (0, 0, 0.05), 1.0, DARK, side_count=8)
    for angle_deg in range(0, 360, 33):
        x, y = convert_heading_to_vector(angle_deg)
        stone = STEEL.scale_brightness(rng.uniform(0.65, 1.1))
        top = x * 0.56, y * 0.56, rng.uniform(0.13, 0.22)
        builder.add_beam((x * 0.6, y * 0.6, -0.08), top, 0.35, stone, side_count=6, taper=0.55)
    for angle_deg in (10, 130, 250):
        x, y = convert_heading_to_vector(angle_deg)
        builder.add_beam((x * 0.9, y * 0.9, -0.1), (-x * 0.1, -y * 0.1, 1.55), 0.045, GREY_WOOD)
        builder.add_beam((y * 0.38, -x * 0.38, 0.05), (0, 0, 0.25), 0.1, LOG.scale_brightness(0.5))
        with builder.enter_frame(ZERO, angle_deg + rng.uniform(40, 80)):
            ends = (-0.75, 1.75, 0.15), (0.75, 1.7, 0.15)
            builder.add_beam(*ends, 0.36, GREY_WOOD, side_count=8, cap_brightness=1.3)
    builder.add_beam((0, 0, 0.7), (0, 0, 1.4), 0.015, DARK)
    builder.add_beam((0, 0, 0.5), (0, 0, 0.72), 0.26, DARK.scale_brightness(1.6), side_count=8)
