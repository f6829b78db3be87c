"""Run a flight card given as TOML text, through the same code as `gravelbar run`."""

import tomllib
from pathlib import Path

from game.common.toml_schema import convert_table
from game.gameplay.card_session import CardSession
from game.sim.card import FlightCard
from tests.region_helpers import open_shared_region


def create_card_flight(text):
    path = Path("card.toml")
    return CardSession(
        convert_table(tomllib.loads(text), FlightCard, path), path, open_shared_region
    )


def run_card(text, interval_ticks=12):
    """Return a Snapshot for every `interval_ticks` from t = 0, and all events."""
    flight = create_card_flight(text)
    snapshots, events = [flight.simulation.snapshot], []
    while not flight.finished:
        events += flight.step_tick()
        if flight.simulation.tick_count % interval_ticks == 0 or flight.finished:
            snapshots.append(flight.simulation.snapshot)
    return snapshots, events


def filter_events(event_type, events):
    return [event for event in events if isinstance(event, event_type)]
