"""Flight-test each aircraft's balance, and print the tables of docs/weight-and-balance.md.

python -m tools.balance [AIRCRAFT ...]
"""

import statistics
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from game.aircraft.aircraft_file import Aircraft, list_aircraft_names, load_aircraft
from game.aircraft.performance import get_performance
from game.aircraft.static_stability import compute_mean_chord_m, compute_static_margin
from game.common.toml_schema import convert_table
from game.common.units import GRAVITY_MPS2
from game.gameplay.card_session import CardSession
from game.sim.card import FlightCard
from game.sim.snapshot import Snapshot
from game.world.atmosphere import compute_air_density_kg_m3
from game.world.flat_terrain import FlatTerrain

LOAD_FRACTION = 0.7  # of the useful load, carried in every test
GLIDE_STALL_MULTIPLES = (1.45, 1.6, 1.8)  # the slow, reference and fast speeds
SAMPLE_INTERVAL_TICKS = 12
GLIDE_S, GLIDE_AVERAGED_SAMPLES = 16, 30
BEYOND_LIMIT_M = 0.15
FLARE_MARGIN_DEG = 3.0  # The flare holds a pitch this far below the stall angle of attack.


class TrimPoint(NamedTuple):
    elevator_deg: float
    lift_area_m2: float  # lift coefficient × wing area


def compute_test_mass_kg(aircraft: Aircraft) -> float:
    mass = aircraft.mass
    return mass.with_pilot_kg + LOAD_FRACTION * (mass.gross_kg - mass.with_pilot_kg)


def compute_stall_mps(aircraft: Aircraft, flaps: float = 0.0) -> float:
    performance = get_performance(aircraft, "realistic", compute_test_mass_kg(aircraft))
    return performance.get_stall_point(flaps).speed_mps


def fly_card(aircraft: Aircraft, cg_forward_m: float, text: str) -> Iterator[Snapshot]:
    """Fly the card `text` with a load that puts the centre of gravity at `cg_forward_m`."""
    mass_kg = compute_test_mass_kg(aircraft)
    load_kg = mass_kg - aircraft.mass.with_pilot_kg
    table = tomllib.loads(text) | {
        "aircraft": aircraft.key,
        "model": "realistic",
        "load": [{"mass_kg": load_kg, "forward_m": cg_forward_m * mass_kg / load_kg}],
    }
    path = Path("balance.toml")
    session = CardSession(convert_table(table, FlightCard, path), path, lambda _: FlatTerrain())
    while not session.finished:
        session.step_tick()
        if session.simulation.tick_count % SAMPLE_INTERVAL_TICKS == 0:
            yield session.simulation.snapshot


def measure_trim(aircraft: Aircraft, cg_forward_m: float, stall_multiple: float) -> TrimPoint:
    """Glide at a steady speed, and average the end of the glide."""
    speed_mps = stall_multiple * compute_stall_mps(aircraft)
    card = f"""
        seconds = {GLIDE_S}
        start = {{ height_m = 200, speed_mps = {speed_mps}, sink_mps = {speed_mps / 9} }}
        at = [{{ t = 0, hold_speed_mps = {speed_mps}, hold_heading_deg = 0 }}]"""
    samples = list(fly_card(aircraft, cg_forward_m, card))[-GLIDE_AVERAGED_SAMPLES:]
    lift_areas_m2 = [
        2 * sample.load_g * sample.mass_kg * GRAVITY_MPS2
        / (compute_air_density_kg_m3(sample.alt_m) * sample.airspeed_mps**2)
        for sample in samples
    ]  # fmt: skip
    elevator_deg = statistics.fmean(sample.elevator_deg for sample in samples)
    return TrimPoint(elevator_deg, statistics.fmean(lift_areas_m2))


def measure_static_margin(aircraft: Aircraft) -> float:
    """Return the margin at the origin, by the flight-test method.

    The slope of the elevator against the lift coefficient is linear in the centre of gravity, and
    zero at the neutral point.
    """
    limit = aircraft.balance.interpolate_limit(compute_test_mass_kg(aircraft))
    positions_m, slopes = (limit.forward_m, limit.aft_m), []
    for cg_forward_m in positions_m:
        slow, fast = (measure_trim(aircraft, cg_forward_m, m) for m in GLIDE_STALL_MULTIPLES[::2])
        slopes.append(
            (slow.elevator_deg - fast.elevator_deg) / (slow.lift_area_m2 - fast.lift_area_m2)
        )
    neutral_point_m = statistics.linear_regression(slopes, positions_m).intercept
    return -neutral_point_m / compute_mean_chord_m(aircraft)


def compute_file_margin(aircraft: Aircraft, cg_forward_m: float = 0.0) -> float:
    speed_mps = GLIDE_STALL_MULTIPLES[1] * compute_stall_mps(aircraft)
    return compute_static_margin(aircraft, compute_test_mass_kg(aircraft), speed_mps, cg_forward_m)


def measure_flare(aircraft: Aircraft, cg_forward_m: float) -> tuple[float, float]:
    """Flare with full flap at idle. Return the elevator and the pitch at touchdown."""
    performance = get_performance(aircraft, "realistic", compute_test_mass_kg(aircraft))
    stall = performance.get_stall_point(flaps=1.0)
    pitch_deg = stall.aoa_deg - FLARE_MARGIN_DEG
    card = f"""
        seconds = 30
        start = {{ height_m = 1, speed_mps = {1.1 * stall.speed_mps}, pitch_deg = {pitch_deg} }}
        at = [{{ t = 0, flaps = 1, hold_pitch_deg = {pitch_deg} }}]"""
    samples = fly_card(aircraft, cg_forward_m, card)
    last = next(samples)
    for sample in samples:
        if sample.wheels_down:
            break
        last = sample
    return last.elevator_deg, last.pitch_deg


def measure_stall(aircraft: Aircraft, cg_forward_m: float) -> float:
    """Pull half stick for 3 s at idle, then release. Return the peak angle of attack."""
    card = f"""
        seconds = 8
        start = {{ height_m = 500, speed_mps = {1.3 * compute_stall_mps(aircraft)}, pitch_deg = 4 }}
        at = [{{ t = 0, pitch = 0.5 }}, {{ t = 3, pitch = 0 }}]"""
    return max(sample.aoa_deg for sample in fly_card(aircraft, cg_forward_m, card))


def list_test_positions_m(aircraft: Aircraft) -> list[float]:
    """Ahead of the envelope, its forward limit, its aft limit, and behind it."""
    limit = aircraft.balance.interpolate_limit(compute_test_mass_kg(aircraft))
    forward_m, aft_m = limit.forward_m, limit.aft_m
    return [forward_m + BEYOND_LIMIT_M, forward_m, aft_m, aft_m - BEYOND_LIMIT_M]


def print_tables(names: list[str]) -> None:
    fleet = [aircraft for aircraft in map(load_aircraft, names) if aircraft.balance.limits]
    print("| Aircraft | Mass, kg | Neutral point, m | Margin from the file | From telemetry |")
    print("|---|---|---|---|---|")
    for aircraft in fleet:
        margin = compute_file_margin(aircraft)
        print(
            f"| {aircraft.name} | {compute_test_mass_kg(aircraft):.0f} "
            f"| {-margin * compute_mean_chord_m(aircraft):.3f} | {margin:.1%} "
            f"| {measure_static_margin(aircraft):.1%} |"
        )
    print(
        "\n| Aircraft | CG, m | Margin | Glide elevator | Flare elevator | Flare pitch | Peak AoA |"
    )
    print("|---|---|---|---|---|---|---|")
    for aircraft in fleet:
        for cg_forward_m in list_test_positions_m(aircraft):
            trim = measure_trim(aircraft, cg_forward_m, GLIDE_STALL_MULTIPLES[0])
            flare_deg, pitch_deg = measure_flare(aircraft, cg_forward_m)
            print(
                f"| {aircraft.name} | {cg_forward_m:+.2f} "
                f"| {compute_file_margin(aircraft, cg_forward_m):.0%} | {trim.elevator_deg:.1f}° "
                f"| {flare_deg:.1f}° | {pitch_deg:.1f}° "
                f"| {measure_stall(aircraft, cg_forward_m):.0f}° |"
            )


if __name__ == "__main__":
    print_tables(sys.argv[1:] or list_aircraft_names())
