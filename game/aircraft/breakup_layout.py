"""Divides an aircraft's hull boxes and gear into a cabin and the parts that can detach from it."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple, get_args

from msgspec.structs import replace

from game.aircraft.aircraft_file import Aircraft
from game.aircraft.component_config import HullBox
from game.aircraft.float_config import FloatContactConfig, compute_hull_shape
from game.aircraft.gear_config import ContactConfig, LegWheelConfig
from game.common.coordinates import Vector

# Replays store these names in their columns.
PartName = Literal[
    "left_wing", "right_wing", "tail", "engine", "left_gear", "right_gear", "nose_gear"
]
PART_NAMES: tuple[PartName, ...] = get_args(PartName)
GEAR_PARTS: dict[str, PartName] = {"left": "left_gear", "right": "right_gear", "nose": "nose_gear"}

WING_STUB_M = 0.35  # remains on the cabin
TAIL_STUB_FRACTION, NOSE_STUB_FRACTION = 0.25, 0.15
MIN_PART_LENGTH_M = 0.3
# Fractions of the empty mass. They are estimates with no source.
WING_MASS_FRACTION, TAIL_MASS_FRACTION, ENGINE_MASS_FRACTION = 0.09, 0.07, 0.27
# Hull boxes omit the tail surfaces, so their size is estimated from the wingspan.
TAILPLANE_SPAN_FRACTION, FIN_HEIGHT_FRACTION, TAIL_CHORD_FRACTION = 0.27, 0.085, 0.075
SURFACE_THICKNESS_M = 0.1
FLOAT_MASS_FRACTION = 0.4  # of the floats' added mass; the struts stay on the cabin


class Cut(NamedTuple):
    """A plane in body axes. The part lies where `sign` * position[`axis`] exceeds `offset_m`."""

    axis: int
    sign: int
    offset_m: float


class PartLayout(NamedTuple):
    boxes: tuple[HullBox, ...]  # in body axes; the first gives the centre of mass
    mass_kg: float  # 0 for the cabin, which has the remainder
    cut: Cut | None = None
    wheel: ContactConfig | None = None

    @property
    def centre_m(self) -> Vector:
        return self.boxes[0].centre_m


class BreakupLayout(NamedTuple):
    cabin: PartLayout
    parts: dict[PartName, PartLayout]  # only those that the aircraft has


def measure_extent_m(boxes: Sequence[HullBox], axis: int, sign: int) -> tuple[float, float]:
    """Return the minimum and maximum of `sign` * position[`axis`] over `boxes`."""
    ends_m = [
        sign * box.centre_m[axis] + side * box.size_m[axis] / 2 for box in boxes for side in (-1, 1)
    ]
    return min(ends_m), max(ends_m)


def _clip_boxes(boxes: Sequence[HullBox], cut: Cut) -> list[HullBox]:
    """Return the portions of `boxes` beyond `cut`, largest first."""
    clipped = []
    for box in boxes:
        low_m, high_m = measure_extent_m([box], cut.axis, cut.sign)
        low_m = max(low_m, cut.offset_m)
        if high_m > low_m:
            centre, size = list(box.centre_m), list(box.size_m)
            centre[cut.axis], size[cut.axis] = cut.sign * (low_m + high_m) / 2, high_m - low_m
            clipped.append(replace(box, centre_m=tuple(centre), size_m=tuple(size)))
    return sorted(clipped, key=lambda box: -math.prod(box.size_m))


def _estimate_tail_surfaces(boom: HullBox, span_m: float) -> list[HullBox]:
    (x, y, z), (_, length_m, height_m) = boom.centre_m, boom.size_m
    chord_m, fin_m = TAIL_CHORD_FRACTION * span_m, FIN_HEIGHT_FRACTION * span_m
    y += (chord_m - length_m) / 2
    tailplane_m = (TAILPLANE_SPAN_FRACTION * span_m, chord_m, SURFACE_THICKNESS_M)
    return [
        HullBox("tail", (x, y, z), tailplane_m),
        HullBox("tail", (x, y, z + height_m / 2), (SURFACE_THICKNESS_M, chord_m, fin_m)),
    ]


def create_gear_layout(wheel: ContactConfig, mass_kg: float) -> PartLayout:
    if isinstance(wheel, FloatContactConfig):
        floats, (x, y, z) = wheel.floats, wheel.position_m
        shape, size_m = compute_hull_shape(floats), (floats.beam_m, floats.length_m, floats.depth_m)
        centre_m = (x, y + (shape.forebody_m - shape.afterbody_m) / 2, z + floats.depth_m / 2)
        mass_kg += FLOAT_MASS_FRACTION * floats.added_kg
        return PartLayout((HullBox("cabin", centre_m, size_m),), mass_kg)
    width_m = wheel.width_m if isinstance(wheel, LegWheelConfig) else wheel.radius_m
    box = HullBox("cabin", wheel.position_m, (width_m, 2 * wheel.radius_m, 2 * wheel.radius_m))
    return PartLayout((box,), mass_kg, wheel=wheel)


def _divide_hull(
    hull: tuple[HullBox, ...], span_m: float, empty_kg: float
) -> tuple[PartLayout, dict[PartName, PartLayout]]:
    remaining, parts = list(hull), dict[PartName, PartLayout]()
    cabin_half_width_m = max((b.size_m[0] / 2 for b in hull if b.part == "cabin"), default=0.0)
    divisions: list[tuple[PartName, str, int, int, float, float]] = [
        ("left_wing", "wing", 0, -1, 0.0, WING_MASS_FRACTION),
        ("right_wing", "wing", 0, 1, 0.0, WING_MASS_FRACTION),
        ("tail", "tail", 1, -1, TAIL_STUB_FRACTION, TAIL_MASS_FRACTION),
        ("engine", "nose", 1, 1, NOSE_STUB_FRACTION, ENGINE_MASS_FRACTION),
    ]
    for name, kind, axis, sign, stub_fraction, mass_fraction in divisions:
        boxes = [box for box in remaining if box.part == kind]
        if not (outboard := _clip_boxes(boxes, Cut(axis, sign, 0.0))):
            continue
        root_m, tip_m = measure_extent_m(outboard, axis, sign)
        offset_m = root_m + stub_fraction * (tip_m - root_m)
        if kind == "wing":
            offset_m = max(root_m, cabin_half_width_m) + WING_STUB_M
        if tip_m - offset_m < MIN_PART_LENGTH_M:
            continue
        cut = Cut(axis, sign, offset_m)
        part_boxes = _clip_boxes(boxes, cut)
        if kind == "tail":
            part_boxes += _estimate_tail_surfaces(part_boxes[0], span_m)
        parts[name] = PartLayout(tuple(part_boxes), mass_fraction * empty_kg, cut)
        remaining = [box for box in remaining if box.part != kind]
        remaining += _clip_boxes(boxes, Cut(axis, -sign, -offset_m))
    # Wing stubs crumple, so they do not prop up the cabin.
    if {"left_wing", "right_wing"} <= parts.keys():
        remaining = [box for box in remaining if box.part != "wing"] or remaining
    remaining.sort(key=lambda box: -math.prod(box.size_m))
    return PartLayout(tuple(remaining), 0.0), parts


def compute_breakup_layout(aircraft: Aircraft) -> BreakupLayout:
    cabin, parts = _divide_hull(aircraft.hull, aircraft.span_m, aircraft.mass.empty_kg)
    gear = {
        GEAR_PARTS[wheel.name]: create_gear_layout(wheel, 2 * aircraft.gear.part_kg)
        for wheel in aircraft.list_contacts()
        if wheel.name in GEAR_PARTS
    }
    return BreakupLayout(cabin, parts | gear)
