"""Floats at the shore: docks, the anchor, beaching, paddling and amphibious wheels."""

import math

import pytest
from msgspec.structs import replace

from game.aircraft.fingerprint import compute_fingerprint
from game.aircraft.float_statics import compute_flotation
from game.aircraft.gear_fitting import fit_gear
from game.common.controls import Controls
from game.common.errors import InputError
from game.sim.initial_conditions import InitialConditions
from game.sim.simulation import Simulation
from game.sim.trajectory_columns import decode_state, encode_state
from game.world.flat_terrain import FlatTerrain
from game.world.wind import Wind
from tests.card_helpers import run_card
from tests.float_helpers import (
    BEACH,
    DOCK,
    OPEN_WATER,
    compute_stick,
    create_floatplane,
    create_taxiing_floatplane,
    get_crash_cause,
    load_floatplane,
)
from tests.simulation_helpers import (
    SHIPPED_AIRCRAFT,
    load_cached_aircraft,
    measure_turn_deg,
    run_simulation,
)
from tests.sweep_helpers import mark_sweep_cases

GRASS = FlatTerrain()
EVERY_AIRCRAFT = mark_sweep_cases(SHIPPED_AIRCRAFT, ["ibex"])


def create_berthed_floatplane(**options):
    east_m, north_m, _ = DOCK.berth_position
    return create_floatplane(
        terrain=BEACH, east_m=east_m, north_m=north_m, heading_deg=90.0, **options
    )


def run_to_snapshot(simulation, seconds, **inputs):
    return run_simulation(simulation, Controls(**inputs), seconds)[-1]


@pytest.mark.parametrize("name", EVERY_AIRCRAFT)
def test_slow_aircraft_alongside_ties_up_and_is_pulled_to_the_berth(name):
    simulation = create_taxiing_floatplane(
        0.2, 1.6, name=name, terrain=BEACH, east_m=191.0, north_m=-25.0, heading_deg=80.0
    )
    assert not simulation.snapshot.is_tied
    snapshot = run_to_snapshot(simulation, 9)
    assert snapshot.is_tied and snapshot.parking_brake and snapshot.ground_speed_mps < 0.1
    assert snapshot.north_m == pytest.approx(DOCK.berth_position[1], abs=0.1)
    assert snapshot.heading_deg == pytest.approx(90.0, abs=1.0)


@pytest.mark.sweep
def test_fast_aircraft_passes_the_dock_without_tying_up():
    simulation = create_taxiing_floatplane(
        0.0, 5.0, terrain=BEACH, east_m=191.0, north_m=-24.0, heading_deg=90.0
    )
    assert not any(s.is_tied or s.crashed for s in run_simulation(simulation, Controls(), 2))


@pytest.mark.parametrize("inputs", [{"throttle": 0.3}, {"park": True}, {"paddle": 1.0}])
@pytest.mark.sweep
def test_start_at_a_dock_is_tied_until_the_pilot_casts_off(inputs):
    simulation = create_berthed_floatplane()
    assert simulation.snapshot.is_tied and run_to_snapshot(simulation, 0.2).is_tied
    run_to_snapshot(simulation, 0.2, **inputs)
    snapshot = run_to_snapshot(simulation, 0.5)
    assert not snapshot.is_tied and not snapshot.parking_brake
    assert run_to_snapshot(simulation, 0.2, park=True).is_tied


@pytest.mark.parametrize(("speed_mps", "cause"), [(1.5, None), (6.0, "dock")])
def test_dock_is_solid_and_a_fast_impact_is_a_crash(speed_mps, cause):
    simulation = create_taxiing_floatplane(speed_mps, terrain=BEACH, east_m=200.0, north_m=-25.0)
    snapshot = run_to_snapshot(simulation, 2)
    assert get_crash_cause(simulation) == cause
    assert cause or (snapshot.north_m < -23 and snapshot.v_north_mps < 0)


@pytest.mark.sweep
def test_anchor_holds_in_wind_but_is_no_brake():
    anchored = create_floatplane(wind=Wind(90.0, 8.0), parking_brake=True)
    snapshot = run_to_snapshot(anchored, 5)
    assert snapshot.parking_brake and not snapshot.is_tied
    assert math.hypot(snapshot.east_m, snapshot.north_m) < 0.5
    assert not run_to_snapshot(create_taxiing_floatplane(8.0), 0.2, park=True).parking_brake


@pytest.mark.parametrize("name", EVERY_AIRCRAFT)
def test_slow_beaching_is_safe_and_the_pilot_can_push_off(name):
    simulation = create_taxiing_floatplane(
        3.0, name=name, terrain=BEACH, north_m=-7.0, is_running=False
    )
    snapshot = run_to_snapshot(simulation, 4)
    assert snapshot.is_aground and snapshot.ground_speed_mps < 0.02 and not snapshot.crashed
    snapshots = run_simulation(simulation, Controls(paddle=-1.0), 5)
    assert not snapshots[-1].is_aground and snapshots[-1].v_north_mps < -1
    assert measure_turn_deg(run_simulation(simulation, Controls(paddle=1.0, yaw=1.0), 4)) > 15


def test_running_aground_fast_is_a_crash():
    simulation = create_taxiing_floatplane(12.0, terrain=BEACH, north_m=-12.0)
    run_to_snapshot(simulation, 1.5)
    assert get_crash_cause(simulation) == "ran_aground"


@pytest.mark.parametrize("name", EVERY_AIRCRAFT)
@pytest.mark.sweep
def test_straight_floats_slide_to_a_halt_on_grass_and_can_be_pushed(name):
    simulation = create_floatplane(name, terrain=GRASS, height_m=0.1, speed_mps=15.0, pitch_deg=7.0)
    # The aircraft rocks on its steps after the keels have stopped.
    rocking, stopped = (run_to_snapshot(simulation, seconds, pitch=0.3) for seconds in (5, 5))
    assert stopped.is_aground and not stopped.on_water and not stopped.crashed
    assert abs(stopped.north_m - rocking.north_m) < 0.15 and 20 < stopped.north_m < 50
    assert run_to_snapshot(simulation, 2, paddle=-1.0).north_m < stopped.north_m - 1


@pytest.mark.parametrize("model", ["arcade", "realistic"])
@pytest.mark.parametrize(("gear_down", "cause"), [(True, "wheels_down_on_water"), (False, None)])
def test_amphibian_must_meet_the_water_with_its_wheels_up(model, gear_down, cause):
    simulation = create_floatplane(
        model=model,
        gear="amphibious",
        height_m=0.1,
        speed_mps=23.0,
        sink_mps=1.0,
        pitch_deg=7.0,
        controls=Controls(gear_down=gear_down),
    )
    run_simulation(simulation, lambda s: Controls(pitch=compute_stick(s, 7.0)), 1.5, 4)
    assert get_crash_cause(simulation) == cause


@pytest.mark.parametrize("name", EVERY_AIRCRAFT)
@pytest.mark.sweep
def test_amphibian_rolls_steers_and_brakes_on_land(name):
    simulation = create_taxiing_floatplane(5.0, name=name, gear="amphibious", terrain=GRASS)
    snapshots = run_simulation(simulation, Controls(yaw=1.0), 1.5)
    assert snapshots[-1].gear_down and not snapshots[-1].is_aground
    assert snapshots[-1].ground_speed_mps > 3.5 and measure_turn_deg(snapshots) > 15
    assert run_to_snapshot(simulation, 3, brake=1.0).ground_speed_mps < 0.1


@pytest.mark.sweep
def test_gear_toggle_and_card_key_move_the_wheels():
    simulation = create_floatplane(gear="amphibious")
    snapshot = run_to_snapshot(simulation, 1.5, gear_toggle=True)
    assert snapshot.gear_down and snapshot.gear_extension == pytest.approx(0.5)
    card = 'seconds = 3.5\ngear = "amphibious"\nat = [{ t = 0.1, gear_down = false }]'
    snapshots, _ = run_card(card)
    assert snapshots[0].gear_extension == 1 and not snapshots[0].is_aground
    assert snapshots[-1].gear_extension == 0 and snapshots[-1].is_aground


@pytest.mark.parametrize("north_m", [DOCK.berth_position[1], -2.0])
def test_rewind_repeats_the_flight_at_a_dock_and_on_a_beach(north_m):
    simulation = create_floatplane(
        gear="amphibious",
        terrain=BEACH,
        wind=Wind(30.0, 6.0),
        east_m=195.0,
        north_m=north_m,
        heading_deg=90.0,
    )
    run_to_snapshot(simulation, 0.3, gear_toggle=True)
    saved, results = simulation.save_state(), []
    for _ in range(3):
        run_to_snapshot(simulation, 0.3)
        results.append(run_to_snapshot(simulation, 0.7, paddle=1.0, yaw=0.5))
        simulation.restore_state(saved)
    assert results[1] == results[2]
    assert results[1].position == pytest.approx(results[0].position, abs=1e-3)
    assert results[1].gear_extension == results[0].gear_extension


def test_replay_keeps_the_float_state():
    snapshot = run_to_snapshot(create_berthed_floatplane(gear="amphibious"), 0.5, gear_down=True)
    replayed = decode_state(encode_state(snapshot))
    assert replayed.is_tied and replayed.on_water and replayed.gear_down
    assert replayed.gear_extension == pytest.approx(snapshot.gear_extension, abs=0.005)


@pytest.mark.parametrize("name", EVERY_AIRCRAFT)
@pytest.mark.sweep
def test_file_without_a_floats_table_gets_floats_that_carry_it(name):
    aircraft = fit_gear(replace(load_cached_aircraft(name), floats=None), "floats")
    mass_kg = aircraft.mass.gross_kg
    simulation = Simulation(aircraft, OPEN_WATER, InitialConditions(), "realistic", mass_kg=mass_kg)
    assert compute_flotation(aircraft.floats, mass_kg).draught_m < 0.7 * aircraft.floats.depth_m
    assert simulation.snapshot.pitch_deg == pytest.approx(aircraft.standing_pitch_deg, abs=0.3)
    snapshots = run_simulation(simulation, lambda s: Controls(1.0, compute_stick(s, 9.0)), 10, 4)
    assert snapshots[-1].planing > 0.6 and snapshots[-1].is_engine_running


def test_floats_table_is_in_the_fingerprint_only_while_fitted():
    wheeled = load_cached_aircraft("pipit")
    modified = replace(wheeled, floats=replace(wheeled.floats, beam_m=0.8))
    fitted = (load_floatplane(), load_floatplane(gear="amphibious"), fit_gear(modified, "floats"))
    assert compute_fingerprint(modified, "arcade") == compute_fingerprint(wheeled, "arcade")
    assert len({compute_fingerprint(aircraft, "arcade") for aircraft in (wheeled, *fitted)}) == 4


@pytest.mark.parametrize(("key", "value"), [("depth_m", 0.01), ("displacement_kg", 2569)])
def test_floats_that_do_not_suit_the_mass_are_refused(key, value):
    pipit = load_cached_aircraft("pipit")
    with pytest.raises(InputError, match=f"floats.{key}: must be"):
        fit_gear(replace(pipit, floats=replace(pipit.floats, **{key: value})), "floats")
