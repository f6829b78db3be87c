"""Text that describes a structural overload. Action names are in braces."""

from collections.abc import Callable, Iterable

from game.aircraft.structural_parts import FLAP_JAM_DAMAGE, Overload, OverloadCause
from game.sim.events import Event
from game.sim.snapshot import Snapshot

OVERLOAD_ADVICE: dict[OverloadCause, str] = {
    "load": "At speed, use {pitch_up} and {pitch_down} gently, and ease off when it creaks.",
    "overspeed": "In a dive, close the throttle with {throttle_down} and hold {air_brake}.",
    "flap_overspeed": "Slow to the white band under the airspeed before {flaps_down}.",
}
MIN_HINT_WARNING = 0.4


def list_worst_overloads(events: Iterable[Event]) -> list[Overload]:
    """Return each part's latest Overload, which has its total damage, in time order."""
    latest = {event.part: event for event in events if isinstance(event, Overload)}
    return sorted(latest.values(), key=lambda overload: overload.t)


def find_breakup(events: Iterable[Event]) -> Overload | None:
    """Return the first failure of a wing or the tail. Later ones are its consequences."""
    overloads = (event for event in events if isinstance(event, Overload))
    return next((overload for overload in overloads if overload.is_breakup), None)


def describe_outcome(overload: Overload) -> str:
    if overload.damage >= 1:
        verb = "were blown out" if overload.part == "flaps" else "broke off"
    elif overload.part == "flaps":
        verb = "jammed" if overload.damage >= FLAP_JAM_DAMAGE else "were strained"
    else:
        verb = "was bent"
    return f"The {overload.part.replace('_', ' ')} {verb}"


def describe_cause(overload: Overload, format_speed: Callable[[float], str]) -> str:
    if overload.cause == "load":
        return f"{overload.peak:.1f} g, past the limit of {overload.limit:.1f} g"
    limit_name = "never-exceed speed" if overload.cause == "overspeed" else "flap limit"
    return f"{format_speed(overload.peak)}, past the {limit_name} of {format_speed(overload.limit)}"


def describe_overload(overload: Overload, format_speed: Callable[[float], str]) -> str:
    return f"{describe_outcome(overload)} at {describe_cause(overload, format_speed)}"


def summarise_overload(overload: Overload) -> str:
    """Return text with no speed unit, for headlines, which the logbook stores."""
    if overload.cause == "load":
        return f"{describe_outcome(overload)} at {overload.peak:.1f} g"
    return f"{describe_outcome(overload)} at {overload.peak / overload.limit - 1:.0%} overspeed"


def get_structure_hint(snapshot: Snapshot) -> str:
    """Return "" unless a limit is close. A peak of load factor is too brief for a hint."""
    if snapshot.is_nose_wheel_strained:
        return "Spare the nose wheel: hold {pitch_up}, and ease off {brake}"
    if snapshot.speed_warning > MIN_HINT_WARNING:
        return "Too fast! Ease off with {throttle_down}, hold {air_brake}, and level off gently"
    if snapshot.flap_warning > MIN_HINT_WARNING:
        return "Too fast for the flaps! Slow down, or raise them with {flaps_up}"
    return ""
