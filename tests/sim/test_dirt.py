"""Tests of the mud and dust that ground rolls leave."""

from pytest import approx

from game.aircraft.aircraft_file import load_aircraft
from game.common.controls import Controls
from game.sim.initial_conditions import InitialConditions
from game.sim.simulation import Simulation
from game.sim.trajectory_columns import decode_state, encode_state
from game.world.flat_terrain import FlatTerrain


def create_simulation(surface="grass", **start):
    terrain = FlatTerrain(surface=surface)
    return Simulation(load_aircraft("pipit"), terrain, InitialConditions(0, 0, **start))


def run_ticks(simulation, tick_count, throttle=1.0):
    for _ in range(tick_count):
        simulation.step_tick(Controls(throttle=throttle))
    return simulation.snapshot


def test_grass_leaves_mud_and_gravel_leaves_dust():
    grass, gravel = (run_ticks(create_simulation(name), 600) for name in ("grass", "gravel"))
    assert grass.mud > 2 * grass.dust > 0
    assert gravel.dust > 2 * gravel.mud > 0


def test_a_parked_or_flying_aircraft_stays_clean():
    parked = run_ticks(create_simulation(), 120, throttle=0.0)
    flying = run_ticks(create_simulation(height_m=3.0, speed_mps=35.0), 120)
    assert (parked.mud, parked.dust, flying.mud, flying.dust) == approx((0, 0, 0, 0), abs=1e-5)


def test_dirt_is_rewound_and_recorded():
    simulation = create_simulation()
    earlier = run_ticks(simulation, 240)
    saved = simulation.save_state()
    later = run_ticks(simulation, 360)
    simulation.restore_state(saved)
    assert simulation.snapshot.mud == earlier.mud < later.mud
    assert run_ticks(simulation, 360).mud == approx(later.mud, rel=0.01)
    assert decode_state(encode_state(later)).mud == approx(later.mud, abs=0.003)
