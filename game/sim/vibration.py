"""How strongly the airframe vibrates, for the camera shake, the sound and the rumble motors."""

from game.aircraft.structural_parts import Overload
from game.common.math_utils import map_to_unit
from game.sim.events import Crash, Damage, Event, Touchdown
from game.sim.snapshot import Snapshot
from game.world.surface_materials import SURFACE_MATERIALS

CRASH_IMPACT, BREAKUP_IMPACT = 2.4, 2.0
DAMAGING_SINK_MPS = 5.0
_MAX_BUMP_HEIGHT_M = max(material.bump_height_m for material in SURFACE_MATERIALS.values())


def compute_ground_vibration(snapshot: Snapshot) -> float:
    """Return 0..1, where 1 is a fast roll on the roughest surface."""
    if snapshot.crashed or not snapshot.wheels_down:
        return 0.0
    roughness = SURFACE_MATERIALS[snapshot.surface].bump_height_m / _MAX_BUMP_HEIGHT_M
    if snapshot.is_nose_wheel_strained:
        roughness = 1.0
    return roughness * map_to_unit(snapshot.ground_speed_mps, 1.0, 20.0)


def compute_buffet(snapshot: Snapshot) -> float:
    """Return 0..1, where 1 is a stalled wing in flight or an airframe far past a limit."""
    if snapshot.crashed or snapshot.wheels_down:
        return 0.0
    stall = map_to_unit(snapshot.stall, 0.4, 1.0) * map_to_unit(snapshot.airspeed_mps, 5.0, 15.0)
    return max(stall, compute_strain(snapshot))


def compute_strain(snapshot: Snapshot) -> float:
    """Return 0..1: 0 where the structural warnings start, and 0.5 at a limit."""
    warning = max(snapshot.load_warning, snapshot.speed_warning, snapshot.flap_warning)
    return 0.0 if snapshot.crashed else map_to_unit(warning, 0.0, 2.0)


def compute_impact(event: Event) -> float:
    """Return the severity of `event`, where 1 is an impact that damages a part."""
    match event:
        case Crash():
            return CRASH_IMPACT
        case Damage():
            return 1.0
        case Overload():
            return BREAKUP_IMPACT if event.is_breakup else 1.0
        case Touchdown():
            return map_to_unit(event.sink_mps, 0.0, DAMAGING_SINK_MPS)
    return 0.0
