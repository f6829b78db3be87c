"""The fixtures of yards and strips. Their frame follows the slope of the ground."""

import math
from functools import partial
from itertools import pairwise

from game.common.coordinates import ZERO, Vector, convert_heading_to_vector
from game.render.scenery.settlements.builder import Detail, FixtureBuilder
from game.render.scenery.settlements.building_parts import FixtureContext, add_band, make_panel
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
    TIN_ROOFS,
    WHITE,
    Material,
    Paint,
)
from game.world.settlements.fixtures import FENCE_LENGTH_M, FIXTURE_SIZES

MAST_HEIGHT_M = 5.2
_SIGNS = ((-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0))
CANVASES = (Paint((0.88, 0.84, 0.72)), Paint((0.80, 0.72, 0.54)), Paint((0.90, 0.86, 0.78)))
TARPS = (Paint((0.22, 0.44, 0.72)), Paint((0.92, 0.50, 0.16)), Paint((0.32, 0.47, 0.34)))
_CROPS = (Paint((0.40, 0.58, 0.42)), Paint((0.36, 0.52, 0.20)), Paint((0.48, 0.30, 0.38)))
_SOIL = Paint((0.33, 0.26, 0.20), Material.WOOD)


def add_post(builder: FixtureBuilder, x: float, y: float, height_m: float, size_m: float) -> None:
    builder.add_box((x, y, -0.4), (size_m, size_m, height_m + 0.4), GREY_WOOD)


def add_drum(builder: FixtureBuilder, start: Vector, end: Vector, paint: Paint) -> None:
    builder.add_beam(start, end, 0.58, paint, side_count=8, cap_brightness=0.8)
    for fraction in (0.3, 0.62):
        low, high = (_interpolate(start, end, fraction + step) for step in (0.0, 0.05))
        builder.add_beam(low, high, 0.62, paint.scale_brightness(0.8), Detail.FINE, side_count=8)


def build_drums(context: FixtureContext) -> None:
    builder, rng = context[:2]
    for x, y in ((0.0, 0.0), (0.66, 0.1), (0.28, 0.62), (-0.45, 0.55))[: rng.randint(2, 4)]:
        add_drum(builder, (x, y, -0.05), (x, y, 0.88), rng.choice(BRIGHT_PAINTS))
    add_drum(builder, (-0.7, -0.4, 0.27), (-1.3, -1.05, 0.27), rng.choice(BRIGHT_PAINTS))
    builder.add_box((1.2, -0.5, 0), (0.34, 0.17, 0.45), BRIGHT_PAINTS[0])


def build_crates(context: FixtureContext) -> None:
    builder, rng = context[:2]
    for origin, size in (
        ((0, 0, -0.05), (0.95, 0.7, 0.65)),
        ((0.05, 0, 0.6), (0.6, 0.45, 0.38)),
        ((0.9, 0.4, -0.05), (0.65, 0.4, 0.42)),
    ):
        with builder.enter_frame(origin, rng.uniform(-25, 25)):
            builder.add_box(ZERO, size, Paint(SAWN_WOOD.colour, Material.BOARDS))
            for x in (-0.4 * size[0], 0.4 * size[0]):
                builder.add_box((x, 0, 0), (0.07, size[1] + 0.04, size[2] + 0.02), LOG, Detail.FINE)
    builder.add_box((-0.9, 0.3, -0.05), (0.4, 0.62, 0.38), rng.choice(BRIGHT_PAINTS))
    builder.add_box((-0.9, 0.3, 0.33), (0.43, 0.65, 0.07), WHITE, Detail.SMALL)


def build_fuel_tank(context: FixtureContext) -> None:
    builder = context.builder
    builder.add_beam((0, -1.2, 1.75), (0, 1.2, 1.75), 1.25, STEEL, side_count=10)
    builder.add_beam((0, -0.25, 1.75), (0, 0.25, 1.75), 1.28, BRIGHT_PAINTS[0], side_count=10)
    for x, y in _SIGNS:
        builder.add_beam((x * 0.75, y * 0.85, -0.3), (x * 0.45, y * 0.85, 1.4), 0.12, LOG)
        builder.add_beam((x * 0.7, y * 0.85, 0.1), (-x * 0.5, y * 0.85, 1.15), 0.06, LOG)
    for start, end in pairwise(((0, 1.2, 1.3), (0.1, 1.45, 0.7), (0.4, 1.3, 0.5), (0.6, 0.9, 1))):
        builder.add_beam(start, end, 0.04, DARK)


def build_woodpile(context: FixtureContext) -> None:
    builder, rng = context[:2]
    half_m, height_m = rng.uniform(1.0, 1.6), rng.uniform(0.9, 1.4)
    ends = Paint((0.86, 0.70, 0.48), Material.FIREWOOD)
    builder.add_box((0, 0, -0.2), (2 * half_m, 0.6, height_m + 0.2), ends, Detail.MEDIUM)
    for x in (-half_m, half_m):
        with builder.enter_frame((x, 0, 0), math.copysign(90, x)):
            bark = Paint(LOG.colour, Material.LOGS)
            builder.add_face(make_panel(0, -0.2, 0.6, height_m + 0.2, 0.01), bark, is_overlay=True)
        for y in (-0.2, 0.2):
            add_post(builder, x * 1.03, y, height_m + 0.1, 0.07)
    x, z = half_m + 0.2, height_m + 0.1
    cover = (x, 0.5, z + 0.1), (-x, 0.5, z + 0.1), (-x, -0.45, z - 0.06), (x, -0.45, z - 0.06)
    builder.add_sheet(cover, rng.choice((*TIN_ROOFS, TARPS[0])))
    builder.add_beam(
        (0.5, 1.3, -0.1),
        (0.5, 1.3, 0.45),
        0.45,
        LOG,
        Detail.SMALL,
        side_count=8,
        cap_brightness=1.6,
    )
    builder.add_beam((0.5, 1.3, 0.5), (0.95, 1.45, 0.95), 0.04, SAWN_WOOD)
    builder.add_box((0.52, 1.3, 0.42), (0.14, 0.03, 0.15), STEEL, Detail.FINE)
    for _ in range(3):
        with builder.enter_frame(
            (rng.uniform(-0.8, 0.2), rng.uniform(0.7, 1.6), 0), rng.uniform(0, 180)
        ):
            builder.add_beam((0, -0.2, 0.06), (0, 0.2, 0.06), 0.12, SAWN_WOOD, Detail.FINE)


def build_garden(context: FixtureContext) -> None:
    """Raised beds with rows of vegetables."""
    builder, rng = context[:2]
    for x in (-2.4, -0.8, 0.8, 2.4):
        builder.add_box((x, 0, -0.2), (1.15, 5.0, 0.42), GREY_WOOD, Detail.SMALL)
        soil = [(x + a * 0.52, b * 2.45, 0.235) for a, b in _SIGNS]
        builder.add_face(soil, _SOIL, is_overlay=True)
        crop, height_m = rng.choice(_CROPS), rng.uniform(0.2, 0.45)
        row = [(x + a * 0.17, b * 2.2, 0.27) for a, b in _SIGNS]
        builder.add_face(row, crop.scale_brightness(0.75), is_overlay=True)
        builder.defer_fine_parts(partial(_add_vegetables, context, x, crop, height_m))


def _add_vegetables(context: FixtureContext, x: float, crop: Paint, height_m: float) -> None:
    builder, rng = context[:2]
    for index in range(7):
        y, leaf = (index - 3) * 0.66, crop.scale_brightness(rng.uniform(0.85, 1.25))
        for angle_deg in range(rng.randrange(72), 360, 72):
            a, b = convert_heading_to_vector(angle_deg)
            z = 0.25 + height_m * rng.uniform(0.7, 1.2)
            left, right = (
                (x + 0.26 * a + s * b, y + 0.26 * b - s * a, z - 0.06) for s in (-0.17, 0.17)
            )
            builder.add_sheet(
                ((x, y, 0.24), right, (x + 0.46 * a, y + 0.46 * b, z), left), leaf, Detail.FINE
            )


def build_fence(context: FixtureContext) -> None:
    """One panel of rails, pickets or crossed poles. A yard's panels share their variant."""
    builder, rng, variant = context[:3]
    half_m, is_picket = FENCE_LENGTH_M / 2, variant % 4 == 0
    paint = WHITE if is_picket else GREY_WOOD if variant % 2 else LOG.scale_brightness(1.15)
    for x in (0.06 - half_m, half_m - 0.06):
        top = x, rng.uniform(-0.05, 0.05), rng.uniform(1.1, 1.25)
        builder.add_beam((x, 0, -0.3), top, 0.12, paint)
    for z in (0.4, 0.9):
        left, right = ((x, 0.05, z + rng.uniform(-0.05, 0.05)) for x in (-half_m, half_m))
        builder.add_beam(left, right, (0.06, 0.1), paint)
    if is_picket:
        for index in range(15):
            picket = make_panel((index - 7) * 0.25, 0.1, 0.12, rng.uniform(0.95, 1.0), 0.1)
            builder.add_sheet(picket, paint, Detail.FINE)
    elif variant % 2:
        builder.add_beam((-half_m, 0, 0.35), (half_m, 0, 0.95), 0.07, paint)


def build_fish_rack(context: FixtureContext) -> None:
    builder, rng = context[:2]
    for x, y in _SIGNS:
        builder.add_beam((x * 1.8, y * 0.9, -0.3), (x * 1.8, y * 0.5, 2.1), 0.1, GREY_WOOD)
    roof = (2.2, 0.9, 2.2), (-2.2, 0.9, 2.2), (-2.2, -0.9, 2.0), (2.2, -0.9, 2.0)
    builder.add_sheet(roof, rng.choice((TIN_ROOFS[1], TARPS[0])), back_shade=0.7)
    for y in (-0.55, 0.55):
        builder.add_beam((-2.1, y, 1.7), (2.1, y, 1.7), 0.09, LOG)
        for index in range(12):
            x, z = (index - 5.5) * 0.28, rng.uniform(0.85, 1.1)
            salmon = Paint((0.85, 0.36, 0.2)).scale_brightness(rng.uniform(0.7, 1.05))
            fillet = (x, y, z), (x + 0.1, y + 0.03, z + 0.22), (x, y, 1.72), (x - 0.1, y, z + 0.22)
            builder.add_sheet(fillet, salmon, Detail.SMALL)


def build_washing_line(context: FixtureContext) -> None:
    builder, rng = context[:2]
    points = [(x / 2, 0.0, 1.72 + 0.01 * x * x) for x in range(-5, 6)]
    for x in (-2.5, 2.5):
        add_post(builder, x, 0, 2.1, 0.09)
    for start, end in pairwise(points[::2]):
        builder.add_beam(start, end, 0.018, ROPE)
    for left, right in pairwise(points[1:-1]):
        if rng.random() < 0.8:
            cloth = rng.choice((WHITE, WHITE, CANVASES[1], *BRIGHT_PAINTS))
            right, drop_m = _interpolate(left, right, 0.86), rng.uniform(0.5, 1.0)
            hem = [(x, rng.uniform(0.1, 0.3), z - drop_m) for x, _, z in (right, left)]
            builder.add_sheet((left, right, *hem), cloth, Detail.SMALL)


def build_sled(context: FixtureContext) -> None:
    builder = context.builder
    for x in (-0.28, 0.28):
        runner = (x, -1.3, 0.03), (x, 0.8, 0.03), (x, 1.15, 0.14), (x, 1.3, 0.38), (x, -0.8, 0.9)
        for start, end in pairwise(runner):
            builder.add_beam(start, end, 0.045, SAWN_WOOD)
        for y, z in ((-0.8, 1.0), (-0.2, 0.74), (0.45, 0.58)):
            builder.add_beam((x, y, 0), (x, y, z), 0.04, SAWN_WOOD)
    builder.add_beam((-0.3, -0.8, 1.0), (0.3, -0.8, 1.0), 0.045, SAWN_WOOD)
    builder.add_beam((0, -0.8, 0.22), (0, 1.1, 0.22), (0.54, 0.03), SAWN_WOOD)
    bag = context.rng.choice(BRIGHT_PAINTS)
    builder.add_beam((0, -0.75, 0.44), (0, 0.6, 0.36), 0.5, bag, side_count=6, taper=0.6)


def build_table(context: FixtureContext) -> None:
    builder = context.builder
    builder.add_box((0, 0, 0.72), (0.8, 1.8, 0.05), DECK, Detail.SMALL)
    for x, y in _SIGNS:
        builder.add_beam((x * 0.7, y * 0.65, -0.1), (x * 0.25, y * 0.65, 0.72), 0.09, GREY_WOOD)
    for side in (-1, 1):
        builder.add_box((side * 0.72, 0, 0.42), (0.28, 1.8, 0.05), DECK)
        builder.add_beam((-0.8, side * 0.65, 0.38), (0.8, side * 0.65, 0.38), 0.07, GREY_WOOD)
    builder.add_beam(
        (0.1, 0.3, 0.77),
        (0.1, 0.3, 0.98),
        0.15,
        BRIGHT_PAINTS[1],
        Detail.FINE,
        side_count=6,
        taper=0.7,
    )


def build_radio_mast(context: FixtureContext) -> None:
    """A guyed lattice in warning colours."""
    builder, height_m = context.builder, FIXTURE_SIZES["radio_mast"].obstacle_height_m
    legs = [convert_heading_to_vector(angle_deg) for angle_deg in (0, 120, 240, 0)]
    section_count = 7
    section_m = (height_m - 1) / section_count
    for (a, b), (c, d) in pairwise(legs):
        for section in range(section_count):
            z, paint = section * section_m, WHITE if section % 2 else BRIGHT_PAINTS[0]
            foot, head = (a * 0.3, b * 0.3, z), (a * 0.3, b * 0.3, z + section_m)
            builder.add_beam(foot, head, 0.08, paint, Detail.MEDIUM)
            for end in (foot, head):
                builder.add_beam(end, (c * 0.3, d * 0.3, z + section_m / 2), 0.04, paint)
        builder.add_beam((a * 2.9, b * 2.9, -0.1), (0, 0, height_m * 0.7), 0.02, STEEL)
    builder.add_box((0, 0, -0.3), (1.0, 1.0, 0.45), STEEL)
    builder.add_box((0, 0, height_m - 2), (0.05, 0.05, 2), STEEL)
    builder.add_beam((0, 0.8, 11.5), (0, 0.35, 11.5), 1.1, WHITE, side_count=10, taper=0.25)


def build_marker(context: FixtureContext) -> None:
    """An A-frame edge marker, low enough to pass under a wing."""
    for band, paint in enumerate((WHITE, ORANGE, WHITE)):
        ends = [
            [(0.5, y, -0.1), (-0.5, y, -0.1), (0, y, 0.55)]
            for y in (0.6 * band - 0.9, 0.6 * band - 0.3)
        ]
        context.builder.add_loft([[*end[1:], end[0]] for end in ends], [paint] * 2)
    for turn_deg in (0, 180):
        with context.builder.enter_frame(ZERO, turn_deg), context.builder.enter_frame((0, 0.9, 0)):
            add_band(context.builder, (0.5, -0.1), (0, 0.55), WHITE)


def build_windsock_mast(context: FixtureContext) -> None:
    builder = context.builder
    builder.add_beam((0, 0, -0.4), (0, 0, 0.2), 0.6, STEEL, side_count=8, taper=0.75)
    builder.add_beam(
        ZERO, (0, 0, MAST_HEIGHT_M + 0.4), 0.14, WHITE, Detail.LARGE, side_count=6, taper=0.6
    )


def _interpolate(start: Vector, end: Vector, fraction: float) -> Vector:
    x, y, z = (a + (b - a) * fraction for a, b in zip(start, end, strict=True))
    return x, y, z
