"""Tyres that skim water, and what happens when they cannot."""

import pytest
from msgspec.structs import replace

from game.aircraft.upgrades import apply_upgrades
from game.common.controls import Controls
from game.common.math_utils import clamp_value
from game.sim.initial_conditions import InitialConditions
from game.sim.simulation import Simulation
from game.sim.trajectory_columns import decode_state, encode_state
from game.world.flat_terrain import FlatTerrain
from game.world.surface_materials import SURFACE_MATERIALS
from tests.simulation_helpers import load_cached_aircraft, run_simulation

PIPIT = load_cached_aircraft("pipit")
SMALL_TYRES = replace(PIPIT, gear=replace(PIPIT.gear, wheel_radius_m=0.22, wheel_width_m=0.15))
BAR_NORTH_M = 35.0


class BarTerrain(FlatTerrain):
    def get_surface(self, east_m, north_m):
        return SURFACE_MATERIALS["gravel" if north_m > BAR_NORTH_M else "water"]


def create_simulation(speed_mps, aircraft=PIPIT, model="realistic", terrain=None, **arguments):
    sink_mps = arguments.pop("sink_mps", 0.5)
    start = InitialConditions(height_m=0.05, speed_mps=speed_mps, sink_mps=sink_mps, pitch_deg=3)
    return Simulation(aircraft, terrain or FlatTerrain(surface="water"), start, model, **arguments)


def create_pilot(speed_mps):
    """The pilot holds `speed_mps` with the tail up, and brakes on land."""

    def compute_controls(snapshot):
        if snapshot.surface != "water":
            return Controls(pitch=1, brake=0.6)
        throttle = clamp_value(0.35 + 0.4 * (speed_mps - snapshot.ground_speed_mps), 0, 1)
        pitch = 0.15 * (3 - snapshot.pitch_deg) - 0.04 * snapshot.pitch_rate_dps
        return Controls(throttle, clamp_value(pitch))

    return compute_controls


@pytest.mark.parametrize("model", ["arcade", "realistic"])
def test_fat_tyres_skim_on_to_a_bar(model):
    simulation = create_simulation(17, model=model, terrain=BarTerrain())
    snapshots = run_simulation(simulation, create_pilot(17), 3.5, interval_ticks=6)
    skimming, rolling = snapshots[30], snapshots[-1]
    assert skimming.contacts[0].spray > 0.2 and not skimming.on_water
    assert 0.01 < skimming.contacts[0].sinkage_m < 0.08
    replayed = decode_state(encode_state(skimming))
    assert replayed.contacts[0].spray == pytest.approx(skimming.contacts[0].spray, abs=0.011)
    assert not simulation.crash and rolling.surface == "gravel" and rolling.ground_speed_mps < 15
    assert rolling.contacts[0].spray == rolling.contacts[0].sinkage_m == 0


@pytest.mark.parametrize(
    ("speed_mps", "arguments", "expected_cause"),
    [
        (16, {}, None),
        (16, {"aircraft": SMALL_TYRES}, "tyre_dig_in"),
        (15, {"mass_kg": 794}, "tyre_dig_in"),
        (12, {}, "tyre_dig_in"),
        (12, {"aircraft": apply_upgrades(PIPIT, ["tyres"])}, None),
        (12, {"model": "arcade"}, None),
        (20, {"sink_mps": 3.5}, "water"),
        (60, {"model": "arcade", "sink_mps": 2}, "water"),
    ],
)
def test_skimming_depends_on_speed_tyre_size_load_and_sink_rate(
    speed_mps, arguments, expected_cause
):
    simulation = create_simulation(speed_mps, **arguments)
    run_simulation(simulation, create_pilot(speed_mps), 1.5, interval_ticks=6)
    assert (simulation.crash and simulation.crash.cause) == expected_cause


def test_an_aircraft_that_slows_on_the_water_ends_on_its_back():
    simulation = create_simulation(15)
    snapshot = run_simulation(simulation, create_pilot(0), 4.0, interval_ticks=6)[-1]
    assert simulation.crash.cause == "tyre_dig_in"
    assert abs(snapshot.roll_deg) > 150


def test_skimming_survives_a_rewind():
    simulation, pilot = create_simulation(16), create_pilot(16)
    run_simulation(simulation, pilot, 0.5)
    saved = simulation.save_state()
    expected = run_simulation(simulation, pilot, 0.5)[-1]
    simulation.restore_state(saved)
    repeated = run_simulation(simulation, pilot, 0.5)[-1]
    assert repeated.position == pytest.approx(expected.position, abs=0.005)
