"""Hints for an engine that is being abused, is short of fuel, or can be restarted."""

from game.sim.snapshot import Snapshot

OVERSPEED_HINT = "The engine is overspeeding! Ease off with {throttle_down}, and slow down"
OVERHEAT_HINT = "The engine is too hot. Ease off with {throttle_down}, or get moving to cool it"
NEGATIVE_G_HINT = "No fuel reaches the engine under negative g. Fly upright, and stop pushing"
LOW_FUEL_HINT = "The last of the fuel! Pick somewhere to land"
STARTER_HINT = "The engine has stopped. Press {starter} to start it"
CRANKING_HINT = "Starting the engine"
STOPPED_ENGINE_HEADLINES = {
    "starved": "Out of fuel",
    "failed": "The engine has failed",
    "seized": "The engine has seized",
    "damaged": "The propeller is bent",
}
NEARLY_EMPTY_FRACTION = 0.05  # of the tank; with more, only negative g causes a sputter


def can_restart_engine(snapshot: Snapshot) -> bool:
    return snapshot.engine_state == "starved" and snapshot.fuel_fraction > 0


def get_engine_hint(snapshot: Snapshot) -> str:
    """Return "" unless the pilot can do something about the engine."""
    if snapshot.engine_warning == "overspeed":
        return OVERSPEED_HINT
    if snapshot.engine_warning == "overheat":
        return OVERHEAT_HINT
    is_unported = snapshot.load_g < 0 and not snapshot.wheels_down
    if snapshot.engine_warning == "sputter":
        if is_unported:
            return NEGATIVE_G_HINT
        return LOW_FUEL_HINT if snapshot.fuel_fraction < NEARLY_EMPTY_FRACTION else ""
    if not can_restart_engine(snapshot):
        return ""
    if is_unported:
        return NEGATIVE_G_HINT
    return CRANKING_HINT if snapshot.is_cranking else STARTER_HINT
