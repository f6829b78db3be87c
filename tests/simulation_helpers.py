"""Create a trimmed Realistic simulation, and run a simulation with given controls."""

import functools
import itertools
import math

from game.aircraft.aircraft_file import load_aircraft
from game.aircraft.performance import get_performance
from game.common.controls import Controls
from game.common.coordinates import wrap_angle_deg
from game.common.units import TICKS_PER_S
from game.sim.initial_conditions import InitialConditions
from game.sim.simulation import Simulation
from game.world.flat_terrain import FlatTerrain

SHIPPED_AIRCRAFT = ("pipit", "marten", "ibex", "jaeger")
load_cached_aircraft = functools.cache(load_aircraft)


def create_trimmed_simulation(
    name, stall_multiple, throttle=0.0, is_light=False, flaps=0.0, height_m=1500.0, **start_fields
):
    """Return a Simulation in steady flight, and the Controls that maintain it."""
    aircraft = load_cached_aircraft(name)
    mass_kg = aircraft.mass.with_pilot_kg if is_light else aircraft.mass.gross_kg
    estimate = get_performance(aircraft, "realistic", mass_kg, height_m)
    speed_mps = estimate.get_stall_point(flaps).speed_mps * stall_multiple
    aoa_deg, pitch, climb_mps = estimate.solve_trim(speed_mps, throttle, flaps)
    path_rad = math.asin(climb_mps / speed_mps)
    controls = Controls(throttle, pitch, flaps=flaps)
    start = InitialConditions(
        height_m=height_m,
        pitch_deg=aoa_deg + math.degrees(path_rad),
        speed_mps=speed_mps * math.cos(path_rad),
        sink_mps=-climb_mps,
        controls=controls,
        **start_fields,
    )
    return Simulation(aircraft, FlatTerrain(), start, "realistic", mass_kg=mass_kg), controls


def run_simulation(simulation, pilot, seconds, interval_ticks=12):
    """Return a Snapshot for every `interval_ticks`.

    `pilot` is a Controls, or a function from a Snapshot to a Controls.
    """
    snapshots = [simulation.snapshot]
    for _ in range(round(seconds * TICKS_PER_S / interval_ticks)):
        controls = pilot(snapshots[-1]) if callable(pilot) else pilot
        for _ in range(interval_ticks):
            simulation.step_tick(controls)
        snapshots.append(simulation.snapshot)
    return snapshots


def measure_turn_deg(snapshots):
    """Return the total change of heading, which may exceed 180 degrees in a ground loop."""
    pairs = itertools.pairwise(snapshots)
    return sum(wrap_angle_deg(b.heading_deg - a.heading_deg) for a, b in pairs)
