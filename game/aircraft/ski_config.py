"""The [skis] table of an aircraft file. Every key has a default derived from the gross mass."""

import math
from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from game.aircraft.component_config import GearConfig, Kilograms
from game.aircraft.gear_config import ContactConfig, SkiShape
from game.common.units import GRAVITY_MPS2

DESIGN_PRESSURE_PA = 7000.0  # under the main skis, if they carry the whole gross weight
LENGTH_TO_WIDTH_RATIO = 6.0
# Length and width, as fractions of a main ski's.
TAIL_SKI_SCALE, NOSE_SKI_SCALE = (0.35, 0.65), (0.65, 0.85)
# Per square metre of sole. Plain skis replace the wheels, and wheel-skis are added to them.
SKI_KG_PER_M2, WHEEL_SKI_KG_PER_M2 = 10.0, 28.0
SKI_DRAG_RATIO, WHEEL_SKI_DRAG_RATIO = 0.04, 0.08

SkiLength = Annotated[float, Meta(ge=0.3, le=15)]
SkiWidth = Annotated[float, Meta(ge=0.08, le=3)]
DragArea = Annotated[float, Meta(ge=0, le=10)]


class SkisConfig(msgspec.Struct, frozen=True, kw_only=True):
    length_m: SkiLength | None = None  # of a main ski
    width_m: SkiWidth | None = None
    steered_length_m: SkiLength | None = None  # of the tail ski or the nose ski
    steered_width_m: SkiWidth | None = None
    added_kg: Kilograms | None = None  # all three skis, less the wheels
    drag_m2: DragArea | None = None  # drag area in the air, less that of the wheels
    wheel_ski_added_kg: Kilograms | None = None
    wheel_ski_drag_m2: DragArea | None = None


class SkiSet(NamedTuple):
    """An aircraft's three skis, with every default resolved."""

    main: SkiShape
    steered: SkiShape
    added_kg: float
    drag_m2: float

    def attach_to_contacts(self, contacts: list[ContactConfig]) -> list[ContactConfig]:
        return [
            replace(contact, ski=self.main if contact.is_main else self.steered)
            for contact in contacts
        ]


def derive_ski_set(
    config: SkisConfig, gear: GearConfig, gross_kg: float, is_retractable: bool
) -> SkiSet:
    design_m2 = gross_kg * GRAVITY_MPS2 / 2 / DESIGN_PRESSURE_PA
    length_m = config.length_m or math.sqrt(design_m2 * LENGTH_TO_WIDTH_RATIO)
    width_m = config.width_m or math.sqrt(design_m2 / LENGTH_TO_WIDTH_RATIO)
    length_scale, width_scale = NOSE_SKI_SCALE if gear.is_tricycle else TAIL_SKI_SCALE
    main = SkiShape(length_m, width_m, is_retractable)
    steered = SkiShape(
        config.steered_length_m or length_m * length_scale,
        config.steered_width_m or width_m * width_scale,
        is_retractable,
    )
    sole_m2 = 2 * main.area_m2 + steered.area_m2
    if is_retractable:
        added_kg, drag_m2 = config.wheel_ski_added_kg, config.wheel_ski_drag_m2
        kg_per_m2, drag_ratio = WHEEL_SKI_KG_PER_M2, WHEEL_SKI_DRAG_RATIO
    else:
        added_kg, drag_m2 = config.added_kg, config.drag_m2
        kg_per_m2, drag_ratio = SKI_KG_PER_M2, SKI_DRAG_RATIO
    return SkiSet(
        main,
        steered,
        round(kg_per_m2 * sole_m2) if added_kg is None else added_kg,
        drag_ratio * sole_m2 if drag_m2 is None else drag_m2,
    )
