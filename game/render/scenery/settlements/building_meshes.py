"""Houses, cabins and the other buildings. Each stays within its size in BUILDING_SIZES_M."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise

from game.common.coordinates import ZERO
from game.render.scenery.settlements.builder import Detail
from game.render.scenery.settlements.building_parts import (
    FOOTING_DEPTH_M,
    FixtureContext,
    Opening,
    Shell,
    add_band,
    add_chimney,
    add_opening,
    add_porch,
    add_shell,
    add_sign,
    make_door,
    make_panel,
)
from game.render.scenery.settlements.materials import (
    BRIGHT_PAINTS,
    DARK,
    DECK,
    GREY_WOOD,
    LOG,
    ROPE,
    STONE,
    TIN_ROOFS,
    WALL_COLOURS,
    WHITE,
    Material,
    Paint,
)
from game.world.region import BUILDING_SIZES_M

FLOOR_HEIGHT_M = 0.4
STORE_SIGN_TEXT, STORE_SIGN_ROW = "Trading post", 0

_SHINGLES = Paint((0.50, 0.43, 0.36), Material.SHINGLES)
_BRICK = Paint((0.62, 0.36, 0.28), Material.STONE)
_LOG_COLOURS = ((0.56, 0.41, 0.27), (0.47, 0.39, 0.32), (0.66, 0.49, 0.30))


@contextmanager
def _enter_floor(context: FixtureContext, width_m: float, length_m: float) -> Iterator[float]:
    """Enter a level floor that clears the uphill corner. Yield its height above the front steps."""
    x_gradient, y_gradient = context.gradient
    floor_m = FLOOR_HEIGHT_M + (abs(x_gradient) * width_m + abs(y_gradient) * length_m) / 2
    with context.builder.enter_frame((0, 0, floor_m)):
        yield floor_m - y_gradient * (length_m / 2 + 2.5)


def build_house(context: FixtureContext) -> None:
    """The variants have a gable roof with dormers, a gambrel roof, or a cross wing."""
    builder, rng, variant = context[:3]
    width, length, height = BUILDING_SIZES_M["house"]
    half, ridge = width / 2, height - FLOOR_HEIGHT_M - 0.75
    material = Material.BOARDS if variant % 5 == 0 else Material.CLAPBOARD
    wall = Paint(WALL_COLOURS[variant % len(WALL_COLOURS)], material)
    roof, accent = rng.choice((*TIN_ROOFS, _SHINGLES)), rng.choice(BRIGHT_PAINTS)
    shutters = Paint(accent.scale_brightness(0.75).colour, Material.BOARDS) if variant % 2 else None
    loft, pair = Opening(0, 3.45, 0.9, 1.0), [Opening(-2.1), Opening(2.1)]
    side = [Opening(-3.1), Opening(0.2, width_m=1.4), Opening(3.2)]
    openings = [*pair, make_door(accent), loft], side, [*pair, loft], side[::2]
    shell = Shell(length, ((half, 2.9), (0, ridge)), wall, roof, openings, shutters=shutters)
    style, porch_width = rng.randrange(3), rng.choice((width - 0.3, width - 0.3, 3.4))
    with _enter_floor(context, width, length) as drop_m:
        if style == 0:
            add_shell(context, shell)
            for turn_deg in (90, 270):
                with builder.enter_frame(ZERO, turn_deg), builder.enter_frame((1.6, 1.8, 3.1)):
                    window = [Opening(0, 0.45, 0.9, 0.8)], (), (), ()
                    profile = (0.85, 1.3), (0, 1.85)
                    dormer = Shell(2.4, profile, wall, roof, window, WHITE, None, 0.2, 0.3)
                    add_shell(context, dormer, footing=None)
        elif style == 1:
            add_shell(context, shell._replace(profile=((half, 2.7), (2.3, 4.5), (0, ridge))))
        else:
            porch_width, front = 4.6, [make_door(accent), Opening(1.45, width_m=0.8)]
            wing_openings = front, [Opening(3.7)], [Opening(0)], [Opening(-3.7)]
            wing_profile = (2.4, 2.7), (0, 4.3)
            add_shell(context, shell._replace(profile=wing_profile, openings=wing_openings))
            with builder.enter_frame(ZERO, 90):
                gable = [Opening(-1.3), Opening(1.3), loft]
                profile = (2.7, 3.3), (0, ridge)
                add_shell(context, Shell(8.4, profile, wall, roof, (gable, (), gable, ())))
        with builder.enter_frame((0, length / 2, 0)):
            add_porch(context, (porch_width, 1.8, 2.25 if style < 2 else 2.15), drop_m, WHITE, roof)
        add_chimney(builder, height - FLOOR_HEIGHT_M, rng.choice((STONE, _BRICK, None)))


def build_cabin(context: FixtureContext) -> None:
    builder, rng, variant = context[:3]
    width, length, height = BUILDING_SIZES_M["cabin"]
    wall = Paint(_LOG_COLOURS[variant % len(_LOG_COLOURS)], Material.LOGS)
    accent, ridge = rng.choice(BRIGHT_PAINTS), height - FLOOR_HEIGHT_M - 0.6
    window = Opening(0, 1.0, 1.1, 0.85)
    front = [make_door(accent), window._replace(x_m=rng.choice((-1.5, 1.5)), width_m=0.8)]
    sides = [window._replace(x_m=-1.5), window._replace(x_m=1.5)]
    roof = rng.choice((*TIN_ROOFS, _SHINGLES))
    trim = rng.choice((GREY_WOOD, Paint(accent.scale_brightness(0.85).colour)))
    profile, openings = ((width / 2, 2.3), (0, ridge)), (front, sides, (), [window])
    with _enter_floor(context, width, length) as drop_m:
        add_shell(context, Shell(length, profile, wall, roof, openings, trim, None, 0.7, 1.8))
        add_chimney(builder, height - FLOOR_HEIGHT_M, rng.choice((STONE, None)))
        with builder.enter_frame((0, length / 2, 0)):
            add_porch(context, (width, 1.6, 2.25), drop_m, LOG, None)
            builder.add_box((0, 1.5, 2.3), (0.15, 0.15, ridge - 2.3), LOG)
            for side in (-1, 1):  # moose antlers
                palm = (0, 1.62, 2.6), (side * 0.3, 1.7, 2.6), (side * 0.68, 1.75, 2.85)
                builder.add_sheet((*palm, (side * 0.38, 1.66, 2.98)), ROPE, Detail.FINE)


def build_store(context: FixtureContext) -> None:
    """A false front carries the sign."""
    builder, (width, length, height) = context.builder, BUILDING_SIZES_M["house"]
    wall, accent = Paint(WALL_COLOURS[0], Material.CLAPBOARD), BRIGHT_PAINTS[3]
    front = [make_door(accent, width_m=1.3), *(Opening(x, 0.7, 1.8, 1.4) for x in (-2.1, 2.1))]
    side = [Opening(-2.4), Opening(2.4)]
    profile, openings = ((width / 2, 3.1), (0, 5.0)), (front, side, [make_door(accent)], side)
    with _enter_floor(context, width, length) as drop_m:
        add_shell(
            context, Shell(length, profile, wall, TIN_ROOFS[1], openings, WHITE, None, 0.4, -0.2)
        )
        add_chimney(builder, height - FLOOR_HEIGHT_M, None)
        with builder.enter_frame((0, length / 2 + 0.01, 0)):
            for half_m, low_m, high_m in ((width / 2 + 0.1, 3.1, 4.7), (2.0, 4.7, 5.4)):
                builder.add_sheet(make_panel(0, low_m, 2 * half_m, high_m - low_m, 0.03), wall)
                builder.add_box((0, 0, high_m), (2 * half_m + 0.3, 0.3, 0.14), WHITE, Detail.MEDIUM)
            add_sign(builder, 3.55, 6.0, STORE_SIGN_ROW, accent.scale_brightness(0.6))
            add_porch(context, (width, 1.8, 2.4), drop_m, WHITE, TIN_ROOFS[0])


def build_chapel(context: FixtureContext) -> None:
    builder, wall = context.builder, Paint(WHITE.colour, Material.CLAPBOARD)
    roof, trim = TIN_ROOFS[context.variant % 2 * 3], Paint((0.30, 0.46, 0.58))
    side = [Opening(x, 0.9, 0.85, 1.7) for x in (-2.6, 0, 2.6)]
    louvre = [Opening(0, 1.3, 0.7, 0.9, Paint(DARK.scale_brightness(2).colour, Material.CLAPBOARD))]
    openings = [make_door(trim, width_m=1.4), Opening(0, 3.3, 0.8, 0.8)], side, (), side
    with _enter_floor(context, 6.0, 8.4) as drop_m:
        add_shell(context, Shell(8.4, ((3.0, 3.1), (0, 5.2)), wall, roof, openings, trim))
        with builder.enter_frame((0, 4.2, 0)):
            add_porch(context, (3.2, 1.5, 2.25), drop_m, WHITE, roof)
        with builder.enter_frame((0, 2.6, 4.2)):
            belfry = Shell(
                1.6, ((0.8, 2.4), (0, 2.45)), wall, roof, [louvre] * 4, trim, None, 0.2, 0.2
            )
            add_shell(context, belfry, footing=None)
            builder.add_beam((0, 0, 2.5), (0, 0, 4.4), 1.8, Paint(roof.colour), taper=0.03)
            builder.add_box((0, 0, 4.3), (0.09, 0.09, 0.9), WHITE)
            builder.add_beam((-0.28, 0, 4.92), (0.28, 0, 4.92), 0.09, WHITE)


def build_hangar(context: FixtureContext) -> None:
    """An arched hangar, whose sliding doors are partly open."""
    builder, (width, length, height) = context.builder, BUILDING_SIZES_M["hangar"]
    angles = [math.pi * step / 12 for step in range(7)]
    arch = [(math.cos(a) * width / 2, 2.0 + math.sin(a) * (height - 2.0)) for a in angles]
    profile = [(width / 2, -FOOTING_DEPTH_M), (width / 2, 0.0), *arch]
    tin, wall = TIN_ROOFS[1], Paint(WALL_COLOURS[context.variant % 3], Material.BOARDS)
    shell, y = Shell(length, profile, wall, tin), length / 2 + 0.3
    for turn_deg in (0, 180):
        with builder.enter_frame(ZERO, turn_deg):
            for (x0, z0), (x1, z1) in pairwise(profile):
                builder.add_sheet(((x0, -y, z0), (x0, y, z0), (x1, y, z1), (x1, -y, z1)), tin)
                for side in (-1, 1):
                    builder.add_beam((side * x0, y, z0), (side * x1, y, z1), 0.2, WHITE)
            with builder.enter_frame((0, length / 2, 0)):
                for lower, upper in pairwise(profile):
                    add_band(builder, lower, upper, wall)
                if turn_deg:
                    for opening in (Opening(-3.5, 1.4), make_door(BRIGHT_PAINTS[3], 2.5)):
                        add_opening(builder, opening, shell, 0.08)
    with builder.enter_frame((0, length / 2, 0)):
        gap = make_panel(0, -1, 3.2, 4.7, 0.03)
        builder.add_face(gap, DARK, shades=(1.7, 0.4), is_overlay=True)
        builder.add_beam((-6.1, 0.2, 3.78), (6.1, 0.2, 3.78), (0.3, 0.16), DARK.scale_brightness(2))
        add_sign(builder, 4.25, 7.6, context.sign_row, DARK.scale_brightness(1.5))
        for x in (-4.9, -2.7, 2.7, 4.9):
            with builder.enter_frame((x, 0.18, 0)):
                door = Paint((0.80, 0.79, 0.74), Material.TIN)
                builder.add_face(make_panel(0, -1, 2.2, 4.7, 0), door, is_overlay=True)
                for start, end in pairwise(((-1, 2), (1, 0.1), (-1, 0.1), (1, 2), (-1, 2))):
                    builder.add_beam((start[0], 0.02, start[1]), (end[0], 0.02, end[1]), 0.1, wall)
                for edge_m in (-1.05, 1.05):
                    builder.add_box((edge_m, -0.04, -1), (0.12, 0.24, 4.7), wall)
                with builder.enter_frame((0, 0.03, 0)):
                    add_opening(builder, Opening(0, 2.45, 1.3, 0.75), shell, 0.05)


def build_shed(context: FixtureContext) -> None:
    rng = context.rng
    wall = rng.choice((DECK, Paint(rng.choice(WALL_COLOURS), Material.BOARDS), TIN_ROOFS[1]))
    door = make_door(wall.scale_brightness(0.8), width_m=1.3)._replace(height_m=1.8)
    openings = [door], [Opening(0, 1.0, 0.7, 0.6)], (), ()
    profile, roof = ((1.5, 1.95), (0, 2.7)), rng.choice(TIN_ROOFS)
    with context.builder.enter_frame((0, 0, 0.1)):
        add_shell(
            context, Shell(3.6, profile, wall, roof, openings, GREY_WOOD, None, 0.25, 0.4), wall
        )


def build_outhouse(context: FixtureContext) -> None:
    wall = Paint(GREY_WOOD.colour, Material.BOARDS)
    door = make_door(context.rng.choice((*BRIGHT_PAINTS, DECK)), width_m=0.7)._replace(height_m=1.8)
    profile, roof = ((0.6, 2.0), (0, 2.3)), context.rng.choice(TIN_ROOFS)
    shell = Shell(1.3, profile, wall, roof, ([door], (), (), ()), GREY_WOOD, None, 0.15, 0.3)
    add_shell(context, shell, wall)
    context.builder.add_beam((0, 0.6, 1.45), (0, 0.68, 1.45), 0.16, DARK, Detail.FINE, side_count=6)


def build_cache(context: FixtureContext) -> None:
    """A food store on stilts, out of reach of bears."""
    builder, wall = context.builder, Paint(context.rng.choice(_LOG_COLOURS), Material.LOGS)
    for a, b in ((-1, -1), (1, -1), (1, 1), (-1, 1)):
        top = a * 0.75, b * 0.75, 2.7
        builder.add_beam((a * 1.1, b * 1.1, -0.6), top, 0.18, LOG, Detail.MEDIUM)
        builder.add_beam((a * 1.0, b * 1.0, 0.5), (-b * 0.8, a * 0.8, 2.3), 0.08, GREY_WOOD)
    for x in (-0.25, 0.25):
        builder.add_beam((x, 2.1, -0.2), (x, 1.4, 2.9), 0.07, GREY_WOOD)
    for rung in range(1, 8):
        y, z = 2.1 - 0.7 * rung / 8, 3.1 * rung / 8 - 0.2
        builder.add_beam((-0.3, y, z), (0.3, y, z), 0.05, GREY_WOOD)
    builder.add_beam((0, -1.0, 2.66), (0, 1.4, 2.66), (2.0, 0.12), GREY_WOOD)
    with builder.enter_frame((0, 0, 2.7)):
        door = make_door(DECK, width_m=0.6)._replace(height_m=1.0)
        profile, roof = ((0.8, 1.3), (0, 1.95)), context.rng.choice((*TIN_ROOFS, _SHINGLES))
        shell = Shell(1.6, profile, wall, roof, ([door], (), (), ()), GREY_WOOD, None, 0.35, 0.6)
        add_shell(context, shell, footing=None)


def build_kennel(context: FixtureContext) -> None:
    wall = Paint(context.rng.choice(WALL_COLOURS), Material.BOARDS)
    context.builder.add_box((0, 0, -0.2), (0.8, 1.0, 0.85), wall)
    roof = (0.5, 0.65, 0.74), (-0.5, 0.65, 0.74), (-0.5, -0.6, 0.66), (0.5, -0.6, 0.66)
    context.builder.add_sheet(roof, TIN_ROOFS[1])
    context.builder.add_face(make_panel(0, 0.05, 0.36, 0.45, 0.52), DARK, is_overlay=True)
