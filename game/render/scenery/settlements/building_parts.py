"""Walls, roofs, openings and porches. A wall's frame has its outside toward +y."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from random import Random
from typing import NamedTuple

from game.common.coordinates import ZERO, Vector
from game.render.scenery.settlements.builder import UNSHADED, Detail, FixtureBuilder, Shades
from game.render.scenery.settlements.materials import (
    DARK,
    DECK,
    GLASS,
    GREY_WOOD,
    SIGN_ROW_COUNT,
    STEEL,
    STONE,
    WHITE,
    Material,
    Paint,
)

FOOTING_DEPTH_M = 3.0  # reaches the ground on the downhill side
LOG_DIAMETER_M = 0.3
STEP_HEIGHT_M, STEP_DEPTH_M = 0.18, 0.28


class FixtureContext(NamedTuple):
    builder: FixtureBuilder
    rng: Random
    variant: int
    gradient: tuple[float, float]  # of the ground, along x and y
    sign_row: int  # the row of the sign texture that has the settlement's name


class Opening(NamedTuple):
    x_m: float
    sill_m: float = 0.95
    width_m: float = 1.05
    height_m: float = 1.2
    door: Paint | None = None  # None for a window


class Shell(NamedTuple):
    """A room with its floor at z = 0 and its ridge along y."""

    length_m: float
    profile: Sequence[tuple[float, float]]  # (half-width, height), from the eaves to the ridge
    wall: Paint
    roof: Paint
    openings: Sequence[Sequence[Opening]] = ((), (), (), ())  # front, right, back and left
    trim: Paint = WHITE
    shutters: Paint | None = None
    overhang_m: float = 0.5
    front_overhang_m: float = 0.5


def make_door(paint: Paint, x_m: float = 0.0, width_m: float = 0.95) -> Opening:
    return Opening(x_m, 0.0, width_m, 2.0, Paint(paint.colour, Material.BOARDS))


def make_panel(x_m: float, z_m: float, width_m: float, height_m: float, y_m: float) -> list[Vector]:
    """Return the corners of an upright quad that faces +y. Its bottom centre is (x_m, z_m)."""
    left, right, top = x_m + width_m / 2, x_m - width_m / 2, z_m + height_m
    return [(left, y_m, z_m), (right, y_m, z_m), (right, y_m, top), (left, y_m, top)]


def add_band(
    builder: FixtureBuilder,
    lower: tuple[float, float],
    upper: tuple[float, float],
    paint: Paint,
    shades: Shades = UNSHADED,
) -> None:
    """Add a piece of wall between two (half-width, height) pairs."""
    (a, low), (b, high) = lower, upper
    corners = (a, 0, low), (-a, 0, low), (-b, 0, high), (b, 0, high)
    builder.add_face(corners, paint, shades=shades)


def add_shell(context: FixtureContext, shell: Shell, footing: Paint | None = STONE) -> None:
    builder, (half_width_m, eaves_m) = context.builder, shell.profile[0]
    for side, openings in enumerate(shell.openings):
        is_gable = side % 2 == 0
        halves_m = (half_width_m, shell.length_m / 2)
        half_m, distance_m = halves_m if is_gable else halves_m[::-1]
        with builder.enter_frame(ZERO, 90 * side), builder.enter_frame((0, distance_m, 0)):
            if footing:
                add_band(builder, (half_m, -FOOTING_DEPTH_M), (half_m, 0), footing, (0.6, 0.85))
            # The shades are ambient occlusion from the ground and from the eaves.
            knee = half_m, eaves_m * 0.62
            add_band(builder, (half_m, 0), knee, shell.wall, (0.86, 1.0))
            add_band(
                builder, knee, (half_m, eaves_m), shell.wall, (1.0, 0.96 if is_gable else 0.62)
            )
            for lower, upper in pairwise(shell.profile if is_gable else ()):
                add_band(builder, lower, upper, shell.wall, (0.96, 0.96 if upper[0] else 0.66))
            is_log = shell.wall.material == Material.LOGS
            if is_log:
                builder.defer_fine_parts(
                    partial(_add_logs, context, shell, half_m, openings, is_gable)
                )
            else:
                builder.add_box((half_m - 0.04, -0.04, 0), (0.16, 0.16, eaves_m), shell.trim)
            for opening in openings:
                add_opening(builder, opening, shell, 0.2 if is_log else 0.08)
    add_roof(context, shell)


def add_roof(context: FixtureContext, shell: Shell) -> None:
    builder, ((x0, z0), (x1, z1), *rest) = context.builder, shell.profile
    drop_m = shell.overhang_m * min((z1 - z0) / (x0 - x1), 1.0)
    profile = [(x0 + shell.overhang_m, z0 - drop_m), (x1, z1), *rest]
    front_m = shell.length_m / 2 + shell.front_overhang_m
    back_m = -shell.length_m / 2 - shell.overhang_m
    underside = GREY_WOOD.scale_brightness(0.75)
    for side in (-1, 1):
        a, b = (back_m, front_m)[::side]
        for (low_x, low_z), (high_x, high_z) in pairwise(profile):
            outer, inner, low, high = side * low_x, side * high_x, low_z + 0.1, high_z + 0.1
            top = (outer, a, low), (outer, b, low), (inner, b, high), (inner, a, high)
            builder.add_face(top, shell.roof, shades=(0.9, 1.0))
            builder.add_face(top[::-1], underside, Detail.MEDIUM)
            for y in (a, b):
                builder.add_beam((outer, y, low_z), (inner, y, high_z), (0.06, 0.2), shell.trim)
        x, z = side * profile[0][0], profile[0][1]
        builder.add_beam((x, a, z + 0.02), (x, b, z + 0.02), (0.05, 0.15), shell.trim, Detail.FINE)
    ridge_m = profile[-1][1] + 0.08
    cap = Paint(shell.roof.scale_brightness(0.8).colour)
    builder.add_beam((0, back_m - 0.04, ridge_m), (0, front_m + 0.04, ridge_m), (0.24, 0.12), cap)


def add_opening(builder: FixtureBuilder, opening: Opening, shell: Shell, depth_m: float) -> None:
    """Add a door or a window, recessed by `depth_m` in its casing."""
    x, sill, width, height, door = opening
    corners = make_panel(x, sill, width, height, 0.015)
    if door:
        builder.add_face(corners, door, Detail.MEDIUM, (1.0, 0.75), is_overlay=True)
        builder.add_box((x + width * 0.36, 0.05, 0.95), (0.05, 0.06, 0.14), DARK)
    else:
        builder.add_face(corners, GLASS, Detail.MEDIUM, v_range=(0, 1), is_overlay=True)
    y, top = depth_m / 2, sill + height
    for side in (-1, 1):
        edge_m = x + side * width / 2
        builder.add_box((edge_m, y, sill), (0.11, depth_m, height), shell.trim, Detail.FINE)
        if shell.shutters and not door:
            shutter = make_panel(edge_m + side * 0.29, sill, 0.44, height, depth_m - 0.03)
            builder.add_face(shutter, shell.shutters, Detail.SMALL, is_overlay=True)
    for z in (top,) if door else (top, sill):
        ends = [(x + side * (width / 2 + 0.11), y + 0.02, z) for side in (-1, 1)]
        builder.add_beam(ends[0], ends[1], (depth_m + 0.04, 0.1), shell.trim, Detail.FINE)


def add_porch(
    context: FixtureContext, size: Vector, drop_m: float, trim: Paint, roof: Paint | None
) -> None:
    """Add a deck of `size` (width, depth, post height), with steps that descend `drop_m`."""
    builder, (width, depth, height) = context.builder, size
    builder.add_box((0, depth / 2, -0.18), (width, depth, 0.16), DECK, Detail.MEDIUM)
    y = depth - 0.1
    for side in (-1, 1):
        corner_m, gate_m = side * (width / 2 - 0.1), side * 0.8
        builder.add_box(
            (corner_m, y, -FOOTING_DEPTH_M), (0.15, 0.15, FOOTING_DEPTH_M + height), trim
        )
        builder.add_box((gate_m, y, -FOOTING_DEPTH_M), (0.11, 0.11, FOOTING_DEPTH_M + 1), trim)
        for z, size_m in ((0.9, 0.09), (0.45, 0.06)):
            builder.add_beam((gate_m, y, z), (corner_m, y, z), size_m, trim)
            builder.add_beam((corner_m, 0, z), (corner_m, y, z), size_m, trim)
    for step in range(1, math.ceil(drop_m / STEP_HEIGHT_M) + 1):
        base = 0, depth + (step - 0.5) * STEP_DEPTH_M, -(step + 1) * STEP_HEIGHT_M - 0.2
        builder.add_box(base, (1.5, STEP_DEPTH_M, STEP_HEIGHT_M + 0.2), GREY_WOOD, Detail.SMALL)
    builder.add_beam((-width / 2, y, height), (width / 2, y, height), 0.16, trim)
    bench_m = context.rng.choice((-1, 1)) * width * 0.3
    builder.add_box((bench_m, 0.45, 0.38), (1.2, 0.4, 0.06), GREY_WOOD, Detail.FINE)
    for leg_m in (-0.48, 0.48):
        builder.add_box((bench_m + leg_m, 0.45, 0), (0.07, 0.34, 0.38), GREY_WOOD, Detail.FINE)
    if roof:
        x, y, low, high = width / 2 + 0.2, depth + 0.25, height + 0.04, height + 0.65
        corners = (x, y, low), (-x, y, low), (-x, 0, high), (x, 0, high)
        builder.add_sheet(corners, roof, back_shade=0.7)
        for start, end in (corners[:2], corners[1:3], corners[::3]):
            builder.add_beam(start, end, (0.05, 0.11), trim, Detail.FINE)


def add_chimney(builder: FixtureBuilder, top_m: float, masonry: Paint | None) -> None:
    """Add a chimney, or else a stovepipe, at the building's centre, where its smoke starts."""
    base, top = (0, 0, top_m - 1.8), (0, 0, top_m)
    if masonry:
        with builder.enter_frame(base):
            for side in range(4):
                with builder.enter_frame(ZERO, 90 * side):
                    builder.add_face(make_panel(0, 0, 0.7, 1.6, 0.35), masonry)
        builder.add_box((0, 0, top_m - 0.22), (0.82, 0.82, 0.1), STEEL, Detail.MEDIUM)
        builder.add_beam(base, (0, 0, top_m + 0.1), 0.3, DARK, side_count=6)
    else:
        builder.add_beam(base, top, 0.2, DARK.scale_brightness(2), Detail.MEDIUM, side_count=6)
        builder.add_beam(top, (0, 0, top_m + 0.14), 0.42, STEEL, side_count=6, taper=0.1)


def add_sign(builder: FixtureBuilder, z_m: float, width_m: float, row: int, board: Paint) -> None:
    height_m = width_m / SIGN_ROW_COUNT
    builder.add_box(
        (0, 0.03, z_m - 0.07), (width_m + 0.14, 0.1, height_m + 0.14), WHITE, Detail.SMALL
    )
    builder.add_face(
        make_panel(0, z_m, width_m, height_m, 0.1),
        Paint(board.colour, Material.SIGN),
        Detail.MEDIUM,
        v_range=(row / SIGN_ROW_COUNT, (row + 1) / SIGN_ROW_COUNT),
        is_overlay=True,
    )


def _add_logs(
    context: FixtureContext,
    shell: Shell,
    half_m: float,
    openings: Sequence[Opening],
    is_gable: bool,
) -> None:
    """Cover a wall with logs, which cross at the corners and stop at the openings."""
    rng, (_, eaves_m), (_, ridge_m) = context.rng, shell.profile[0], shell.profile[-1]
    spacing_m = LOG_DIAMETER_M * 0.88
    for course in range(int((ridge_m - 0.2 if is_gable else eaves_m) / spacing_m)):
        z = (course + (0.5 if is_gable else 0.05)) * spacing_m
        reach_m = half_m + rng.uniform(0.3, 0.5)
        if z > eaves_m - 0.3:
            reach_m = min(reach_m, half_m * (ridge_m - z - 0.1) / (ridge_m - eaves_m))
        edges_m = [-reach_m, reach_m]
        for x, sill, width, height, _ in openings:
            if sill - 0.05 < z < sill + height + 0.05:
                edges_m += [x - width / 2, x + width / 2]
        edges_m.sort()
        paint = Paint(shell.wall.colour, Material.WOOD).scale_brightness(rng.uniform(0.85, 1.08))
        for left_m, right_m in zip(edges_m[::2], edges_m[1::2], strict=True):
            context.builder.add_beam(
                (left_m, 0, z),
                (right_m, 0, z),
                LOG_DIAMETER_M * rng.uniform(0.96, 1.12),
                paint,
                Detail.FINE,
                side_count=6,
                cap_brightness=1.5,
            )
