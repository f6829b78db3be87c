import math

import pytest
from msgspec.structs import replace

from game.aircraft.aircraft_file import load_aircraft
from game.aircraft.gear_fitting import fit_gear
from game.audio.propagation import compute_propagation
from game.audio.sound_model import SoundModel, list_sound_names
from game.common.controls import Controls
from game.physics.gear.contact import ContactSnapshot
from game.sim.events import Crash, Touchdown
from game.sim.initial_conditions import InitialConditions
from game.sim.simulation import Simulation
from game.sim.snapshot import Snapshot
from game.world.environment import Environment
from game.world.flat_terrain import FlatTerrain
from game.world.wind import Wind

PIPIT = load_aircraft("pipit")
FRAME_S = 1 / 30
AFLOAT = Snapshot(on_water=True, wheels_down=2, surface="water", mass_kg=794.0)


def list_levels(gear_kind, snapshots, events=()):
    """Return the loops' gains by name for each snapshot, and the names of all one-shot sounds."""
    model, loops, one_shots = SoundModel(PIPIT.engine, gear_kind=gear_kind), [], []
    for snapshot in snapshots:
        propagation = compute_propagation(snapshot, snapshot.position, False, False)
        levels = model.iter_loops(FRAME_S, snapshot, propagation)
        loops.append({level.name: level.gain for level in levels if level.gain})
        one_shots += [s.name for s in model.iter_one_shots(FRAME_S, snapshot, events, propagation)]
    assert set(one_shots).union(*loops) <= set(list_sound_names(PIPIT.engine, gear_kind=gear_kind))
    return loops, one_shots


def record_take_off(wind_mps):
    simulation = Simulation(
        fit_gear(PIPIT, "floats"),
        FlatTerrain(surface="water"),
        InitialConditions(),
        "realistic",
        Environment(wind=Wind(0.0, wind_mps)),
        794.0,
    )
    snapshots = []
    while (now := simulation.snapshot).ground_speed_mps < 19.0 and now.t < 20.0:
        snapshots.append(now)
        elevator = max(min(0.15 * (7 - now.pitch_deg) - 0.03 * now.pitch_rate_dps, 1.0), -1.0)
        for _ in range(4):
            simulation.step_tick(Controls(throttle=float(now.t > 0.5), pitch=elevator))
    return snapshots, *list_levels("floats", snapshots)


def test_a_take_off_laps_then_rushes_at_the_hump_and_chatters_only_in_waves():
    snapshots, calm, one_shots = record_take_off(0.0)
    rush_gains = [gains.get("water_rush", 0.0) for gains in calm]
    assert calm[1]["water_lapping"] > 0.05 > rush_gains[1]
    assert "water_lapping" not in calm[-1]
    assert 7.0 < snapshots[rush_gains.index(max(rush_gains))].ground_speed_mps < 17.0
    assert rush_gains[-1] < 0.95 * max(rush_gains)
    _, rough, rough_one_shots = record_take_off(5.0)
    calm_gain, rough_gain = (max(g.get("water_chatter", 0) for g in run) for run in (calm, rough))
    assert rough_gain > max(2 * calm_gain, 0.15)
    assert "dock_bump" not in one_shots + rough_one_shots


def test_paddling_makes_a_stroke_every_second_or_so():
    snapshots = [replace(AFLOAT, t=index * FRAME_S, paddle=1.0) for index in range(150)]
    assert list_levels("floats", snapshots)[1].count("paddle_stroke") in (4, 5)


@pytest.mark.parametrize(("stop_s", "bump_count"), [(0.15, 1), (3.0, 0)])
def test_only_an_abrupt_stop_bumps(stop_s, bump_count):
    snapshots = [
        replace(AFLOAT, t=index * FRAME_S, v_north_mps=math.exp(-index * FRAME_S / stop_s))
        for index in range(60)
    ]
    assert list_levels("floats", snapshots)[1].count("dock_bump") == bump_count


@pytest.mark.parametrize(
    ("gear_kind", "event", "expected"),
    [
        ("floats", Touchdown(0.0, (0, 0, 0), 2.0, 22.0, 0.0, "water"), "water_touchdown"),
        ("wheels", Touchdown(0.0, (0, 0, 0), 0.5, 22.0, 0.0, "water"), "splash"),
        ("floats", Crash(0.0, (0, 0, 0), (0, 20, 0), "float_dig_in"), "splash"),
    ],
)
def test_water_splashes_instead_of_thumping(gear_kind, event, expected):
    assert list_levels(gear_kind, [AFLOAT], [event])[1] == [expected]


@pytest.mark.parametrize(
    ("gear_kind", "surface", "gear_extension", "expected"),
    [
        ("skis", "powder", 0.0, "ski_hiss"),
        ("skis", "ice", 0.0, "ski_scrape"),
        ("wheel_skis", "gravel", 0.0, "ski_scrape"),
        ("wheel_skis", "gravel", 1.0, "tyres_gravel"),
    ],
)
def test_skis_hiss_on_snow_and_scrape_elsewhere(gear_kind, surface, gear_extension, expected):
    sliding = Snapshot(
        wheels_down=3, v_north_mps=10.0, surface=surface, gear_extension=gear_extension
    )
    (gains,), _ = list_levels(gear_kind, [sliding])
    assert [name for name in gains if name.startswith(("ski", "tyres"))] == [expected]


def test_a_skimming_tyre_is_heard():
    flying = Snapshot(surface="water", v_north_mps=25.0, contacts=(ContactSnapshot("left"),))
    skimming = replace(flying, contacts=(ContactSnapshot("left", 2e3, spray=0.6),))
    (quiet, loud), _ = list_levels("wheels", [flying, skimming])
    assert sum(loud.values()) > sum(quiet.values()) + 0.3
