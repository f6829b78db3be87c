"""Select the HUD's warning banner and its structural annunciators."""

from typing import NamedTuple

from game.aircraft.icing import HEAVY_ICE, MIN_WARNING_ICE, is_ice_building
from game.aircraft.limits import Limits
from game.aircraft.pitot import compute_indicated_ratio
from game.aircraft.structural_parts import PART_BITS, list_parts
from game.autopilot.structure_guard import (
    FLAP_SPEED_RATIO,
    THROTTLE_CUT_RATIOS,
    predict_peak_speed_mps,
)
from game.common.enums import GearKind
from game.gameplay.surface_hints import has_brakes
from game.sim.gear_selector import WHEELS_UP_SURFACES
from game.sim.snapshot import Snapshot
from game.ui import theme
from game.ui.unit_formatting import format_temperature

# Slightly below the guard's ratio, so that the annunciator is steady while the guard holds.
_FLAP_ANNUNCIATOR_RATIO = 0.97 * FLAP_SPEED_RATIO


class WarningBanner(NamedTuple):
    text: str
    colour: theme.Colour = theme.RUST
    text_colour: theme.Colour = theme.CREAM
    is_held: bool = False  # whether it stays for a moment after its condition has ended


def select_warning(snapshot: Snapshot, gear_warning: str = "") -> WarningBanner | None:
    """By priority: a break-up, an exceeded limit, the wheels, a stall, a close limit, icing."""
    if snapshot.crashed:
        return None
    if snapshot.is_broken_up:
        return WarningBanner("Structural failure")
    level, caution_text, exceeded_text = max(
        (snapshot.load_warning, "High load", "Overload"),
        (snapshot.speed_warning, "High speed", "Overspeed"),
        (snapshot.flap_warning, "Flap speed", "Flap overspeed"),
    )
    if level > 1:
        return WarningBanner(exceeded_text, is_held=True)
    if gear_warning:
        return WarningBanner(gear_warning, is_held=True)
    if snapshot.is_nose_wheel_strained:
        return WarningBanner("Nose wheel", is_held=True)
    if snapshot.stall:
        return WarningBanner("Stall" if snapshot.stall >= 1 else "Stall warning")
    if level:
        return WarningBanner(caution_text, theme.GOLD, theme.NEAR_BLACK, True)
    if snapshot.ice > MIN_WARNING_ICE and is_ice_building(
        snapshot.in_cloud, snapshot.temperature_c
    ):
        return WarningBanner("Icing", theme.GOLD, theme.NEAR_BLACK, True)
    return None


def list_gear_annunciators(snapshot: Snapshot, gear: GearKind) -> list[str]:
    """The brakes, or what replaces them on floats, and the position of retractable wheels."""
    can_brake = has_brakes(snapshot, gear)
    position = "down" if snapshot.gear_down else "up"
    is_moving = snapshot.gear_extension != snapshot.gear_down
    gear_text = f"Wheels going {position}" if is_moving else f"Wheels {position}"
    parking_text = "Parking brake" if can_brake else "Tied down"
    if snapshot.on_water:
        parking_text = "Tied up" if snapshot.is_tied else "At anchor"
    annunciators = {
        parking_text: snapshot.parking_brake,
        "Brakes": snapshot.brake > 0.05 and can_brake,
        gear_text: gear in WHEELS_UP_SURFACES,
        "Aground": snapshot.is_aground and not snapshot.crashed,
        "Paddling" if snapshot.on_water else "Pushing": bool(snapshot.paddle),
    }
    return [annunciator for annunciator, is_active in annunciators.items() if is_active]


def list_ice_annunciators(snapshot: Snapshot) -> list[str]:
    """Warn of freezing cloud before its ice can be seen, and give the outside temperature."""
    if snapshot.crashed or not snapshot.is_realistic:
        return []
    if snapshot.ice > MIN_WARNING_ICE:
        text = "Heavy ice" if snapshot.ice > HEAVY_ICE else "Ice"
        text += " melting" if snapshot.temperature_c > 0 else ""
    elif is_ice_building(snapshot.in_cloud, snapshot.temperature_c):
        text = "Freezing cloud"
    else:
        return []
    return [f"{text}, {format_temperature(snapshot.temperature_c)}"]


def list_structure_annunciators(snapshot: Snapshot, limits: Limits | None) -> list[str]:
    if not limits or snapshot.crashed:
        return []
    annunciators = [
        part.replace("_", " ").capitalize()
        + (" failed" if snapshot.failed_parts & PART_BITS[part] else " damaged")
        for part in list_parts(snapshot.damaged_parts)
    ]
    # This explains why the structure guard has closed the throttle.
    indicated_ratio = compute_indicated_ratio(snapshot.air_density_kg_m3)
    peak_mps = predict_peak_speed_mps(limits, snapshot, indicated_ratio)
    if snapshot.v_up_mps < 0 and peak_mps > THROTTLE_CUT_RATIOS[0] * limits.never_exceed_mps:
        annunciators.append("Dive too fast")
    flap_limit_mps = limits.compute_flap_limit_mps(snapshot.flaps)
    is_flap_limited = snapshot.indicated_airspeed_mps > _FLAP_ANNUNCIATOR_RATIO * flap_limit_mps
    if is_flap_limited and snapshot.flaps < 1:
        annunciators.append("Too fast for more flap")
    return annunciators
