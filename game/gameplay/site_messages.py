"""The names of the kinds of gear, and where each can be used."""

from game.common.enums import GearKind
from game.world.season import Season

GEAR_LABELS: dict[GearKind, str] = {
    "wheels": "Wheels",
    "floats": "Floats",
    "amphibious": "Amphibious floats",
    "skis": "Skis",
    "wheel_skis": "Wheel-skis",
}


def describe_gear_sites(gear: GearKind, season: Season) -> str:
    """Return one sentence on where `gear` can be used."""
    water = "fjords and rivers: the lakes are frozen" if season == "winter" else "open water"
    match gear:
        case "wheels":
            return "Wheels use the strips; water takes floats, and a snowfield skis."
        case "floats":
            return f"Floats use no strip, only {water}."
        case "amphibious":
            return f"Wheels down for a strip, and up for {water}."
        case _ if season == "winter":
            return "In winter, skis use every strip, snowfield and frozen lake."
        case "skis":
            return "Until winter, skis use only the high snowfields."
        case "wheel_skis":
            return "Wheels down for a strip, and up for a snowfield."
