"""Finds, from a snapshot, where the gear meets the water and how hard it works there."""

import math
from typing import NamedTuple

from panda3d.core import LQuaterniond, LVector3d

from game.aircraft.float_config import FOREBODY_FRACTION, FloatContactConfig
from game.aircraft.gear_config import ContactConfig
from game.common.coordinates import convert_heading_to_vector
from game.common.math_utils import map_to_unit
from game.common.units import GRAVITY_MPS2
from game.sim.snapshot import Snapshot
from game.world.water import Water, WaterSample

TYRE_WIDTH_RADII = 0.9
HUMP_DRAG_RATIO = 0.13  # the water's drag / the weight
# The spray's root, as a fraction of the forebody ahead of the step: at rest, and on the step.
DISPLACEMENT_ROOT, PLANING_ROOT = 0.8, 0.2
PLANING_SPEED_RANGE_MPS = (4.0, 15.0)


class WaterContact(NamedTuple):
    """A float or a skimming tyre. Each position and direction is east + 1j × north."""

    name: str
    side: float  # -1 for left, and 1 for right
    centre: complex  # of a float's length, or of a tyre
    root: complex  # where the water parts
    forward: complex
    level_m: float  # of the mean surface
    velocity_mps: complex  # through the water
    beam_m: float
    length_m: float  # 0 for a tyre
    load: float  # 1 when this contact bears half of the aircraft's weight
    effort: float  # about 1 at the hump, or for a tyre that skims hard
    water: WaterSample


def list_water_contacts(
    snapshot: Snapshot, contacts: list[ContactConfig], water: Water
) -> list[WaterContact]:
    found = []
    for contact in contacts:
        state = snapshot.get_contact(contact.name)
        is_float = isinstance(contact, FloatContactConfig)
        if not (snapshot.on_water and state.load_n > 0 if is_float else state.spray > 0):
            continue
        offset = LQuaterniond(*snapshot.attitude).xform(LVector3d(*contact.position_m))
        point = complex(snapshot.east_m + offset.x, snapshot.north_m + offset.y)
        sample = water.sample(point.real, point.imag, snapshot.t)
        if not sample.depth_m:
            continue
        forward = complex(*convert_heading_to_vector(snapshot.heading_deg))
        velocity_mps = complex(snapshot.v_east_mps, snapshot.v_north_mps)
        velocity_mps -= complex(sample.current_east_mps, sample.current_north_mps)
        beam_m, length_m = contact.radius_m * TYRE_WIDTH_RADII, 0.0
        load = effort = state.spray
        if isinstance(contact, FloatContactConfig):
            beam_m, length_m = contact.floats.beam_m, contact.floats.length_m
            weight_n = max(snapshot.mass_kg, 1.0) * GRAVITY_MPS2
            load = 2 * state.load_n / weight_n
            share = 2 * state.load_n / sum(snapshot.wheel_load_n)
            effort = share * abs(snapshot.water_drag_n) / (HUMP_DRAG_RATIO * weight_n)
        planing = map_to_unit(abs(velocity_mps), *PLANING_SPEED_RANGE_MPS)
        root = DISPLACEMENT_ROOT + (PLANING_ROOT - DISPLACEMENT_ROOT) * planing
        found.append(
            WaterContact(
                contact.name,
                math.copysign(1.0, contact.position_m[0]),
                point + forward * length_m * (FOREBODY_FRACTION - 0.5),
                point + forward * length_m * FOREBODY_FRACTION * root,
                forward,
                water.terrain.get_elevation_m(point.real, point.imag),
                velocity_mps,
                beam_m,
                length_m,
                load,
                effort,
                sample,
            )
        )
    return found
