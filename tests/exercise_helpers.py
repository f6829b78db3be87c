"""Pilots that fly lessons and challenges, correctly or with deliberate faults."""

import msgspec

from game.aircraft.aircraft_file import load_aircraft
from game.autopilot.autopilot import Autopilot
from game.autopilot.flight_envelope import FlightEnvelope
from tests.key_pilot import KeyPilot
from tests.sweep_helpers import mark_sweep_cases

BOTH_MODELS = mark_sweep_cases(["arcade", "realistic"], ["arcade"])


def make_pipit_envelope(model="arcade"):
    return FlightEnvelope(load_aircraft("pipit"), model)


def create_key_pilot(exercise, seed=0):
    envelope = exercise.envelope
    return KeyPilot(
        envelope.aircraft,
        envelope.model,
        exercise.fly_program,
        seed,
        initial_controls=exercise.start.controls,
    )


def make_pilot_factory(plan):
    """Return a pilot factory for `run_exercise` that flies `plan(exercise, autopilot)`."""
    return lambda exercise: Autopilot(
        exercise.envelope, lambda autopilot: plan(exercise, autopilot)
    )


def make_stuck_controls_factory(**controls):
    """Return a pilot factory that flies the exercise's program with `controls` held fixed."""
    return make_pilot_factory(
        lambda exercise, autopilot: (
            msgspec.structs.replace(step, **controls) for step in exercise.fly_program(autopilot)
        )
    )
