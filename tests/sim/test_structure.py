"""Structural warnings, damage and failure, and the indicated airspeed, in flight."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from game.aircraft.forces import Airflow
from game.aircraft.limits import get_limits
from game.aircraft.limits_config import LimitsConfig
from game.aircraft.model_factory import create_systems
from game.aircraft.performance import get_performance
from game.aircraft.pitot import compute_indicated_airspeed_mps, compute_indicated_ratio
from game.aircraft.structural_parts import Overload, list_parts
from game.aircraft.structure import Structure
from game.common.controls import Controls
from game.sim.initial_conditions import InitialConditions
from game.sim.simulation import Simulation
from game.sim.trajectory_columns import decode_state, encode_state
from game.world.atmosphere import compute_air_density_kg_m3
from game.world.flat_terrain import FlatTerrain
from tests.card_helpers import filter_events, run_card
from tests.simulation_helpers import SHIPPED_AIRCRAFT, load_cached_aircraft, run_simulation
from tests.sweep_helpers import mark_sweep_cases

for_each_aircraft = pytest.mark.parametrize("name", mark_sweep_cases(SHIPPED_AIRCRAFT, ["pipit"]))
PIPIT = load_cached_aircraft("pipit")


def fly_card(name, indicated_mps, entries, duration_s=4, height_m=1500, mass_ratio=1.0):
    """`mass_ratio` multiplies the gross mass. `entries` is the TOML that follows `t = 0`."""
    speed_mps = indicated_mps / compute_indicated_ratio(compute_air_density_kg_m3(height_m))
    snapshots, events = run_card(
        f"""seconds = {duration_s}
        aircraft = "{name}"
        model = "realistic"
        mass_kg = {load_cached_aircraft(name).mass.gross_kg * mass_ratio}
        start = {{ height_m = {height_m}, speed_mps = {speed_mps} }}
        [[at]]
        t = 0
        {entries}""",
        interval_ticks=1,
    )
    return snapshots, filter_events(Overload, events)


def get_named_limits(name):
    return get_limits(load_cached_aircraft(name))


def create_simulation(speed_mps, model="realistic", flaps=0.0):
    start = InitialConditions(height_m=300, speed_mps=speed_mps, controls=Controls(flaps=flaps))
    return Simulation(PIPIT, FlatTerrain(), start, model, mass_kg=PIPIT.mass.gross_kg)


def apply_load(simulation, load_g, speed_mps=30.0):
    simulation.structure.step_tick(1.0, Airflow(u=speed_mps), load_g, simulation.actuators)


@given(st.lists(st.floats(-3, 7), min_size=1, max_size=8))
def test_damage_is_set_by_the_worst_load_and_never_decreases(loads_g):
    structure, (actuators, _) = Structure(PIPIT), create_systems(PIPIT, "realistic", Controls())
    worst_ratio = 0.0
    for load_g in loads_g:
        structure.step_tick(1.0, Airflow(u=40.0), load_g, actuators)
        worst_ratio = max(worst_ratio, load_g / 3.8, load_g / -1.5)
        assert structure.damage == pytest.approx(min(max(2 * (worst_ratio - 1), 0), 1))
    assert bool(structure.failed_parts) == (worst_ratio >= 1.5)


@for_each_aircraft
@pytest.mark.parametrize("pitch", [1, -1])
def test_full_elevator_at_speed_warns_then_damages_then_breaks_a_wing(name, pitch):
    limits = get_named_limits(name)
    entries = f"throttle = 1\nhold_pitch_deg = -6\n[[at]]\nt = 1\npitch = {pitch}"
    # At gross mass, a wing may stall before it reaches the ultimate load.
    speed_mps = 0.97 * limits.never_exceed_mps
    snapshots, overloads = fly_card(name, speed_mps, entries, 2.5, mass_ratio=0.8)
    warning, damage, failure = (
        next(snapshot for snapshot in snapshots if getattr(snapshot, field))
        for field in ("load_warning", "damage", "failed_parts")
    )
    limit_g = limits.max_load_g if pitch > 0 else limits.min_load_g
    assert warning.t < damage.t < failure.t
    assert 1 < damage.load_g / limit_g < 1.2 and 1.5 <= failure.load_g / limit_g < 1.8
    assert failure.damage == 1 and list_parts(failure.failed_parts)[0].endswith("wing")
    breakup = next(overload for overload in overloads if overload.is_breakup)
    assert (breakup.cause, breakup.peak, breakup.limit) == ("load", failure.load_g, limit_g)


@for_each_aircraft
def test_a_level_60_degree_turn_gives_no_warning_and_no_damage(name):
    entries = "throttle = 1\nhold_alt_m = 1500\nhold_roll_deg = 60"
    snapshots, _ = fly_card(name, 0.8 * get_named_limits(name).never_exceed_mps, entries, 8)
    assert snapshots[-1].load_g == pytest.approx(2, abs=0.3)
    assert not any(snapshot.load_warning or snapshot.damage for snapshot in snapshots)


@for_each_aircraft
def test_a_dive_breaks_the_tail_at_1_5_times_the_dynamic_pressure_and_ends_in_a_crash(name):
    never_exceed_mps = get_named_limits(name).never_exceed_mps
    entries = "throttle = 1\nhold_pitch_deg = -45"
    snapshots, overloads = fly_card(name, 0.8 * never_exceed_mps, entries, 30)
    breakup = next(overload for overload in overloads if overload.is_breakup)
    assert (breakup.part, breakup.cause) == ("tail", "overspeed")
    assert breakup.peak == pytest.approx(math.sqrt(1.5) * never_exceed_mps, abs=0.1)
    assert snapshots[-1].crashed


def test_a_bent_wing_rolls_the_aircraft_toward_it_and_a_failed_one_makes_no_force():
    rolls_deg = []
    for load_g in (1.0, 5.0):
        simulation = create_simulation(40)
        apply_load(simulation, load_g)
        rolls_deg.append(run_simulation(simulation, Controls(0.6), 2)[-1].roll_deg)
    assert list_parts(simulation.snapshot.damaged_parts) == ["left_wing"]
    assert rolls_deg[1] < rolls_deg[0] - 8
    apply_load(simulation, 6.0)
    simulation.step_tick(Controls())
    wing_names = [force.name for force in simulation.forces if "wing" in force.name]
    assert wing_names and all(name.startswith("right") for name in wing_names)


def test_a_damaged_tail_weakens_the_elevator():
    pitch_rates_dps = []
    for speed_mps in (30.0, 82.0):
        simulation = create_simulation(35)
        apply_load(simulation, 1.0, speed_mps)
        pitch_rates_dps.append(
            run_simulation(simulation, Controls(pitch=1), 0.2)[-1].pitch_rate_dps
        )
    assert pitch_rates_dps[1] < 0.85 * pitch_rates_dps[0]


@pytest.mark.parametrize(
    ("speed_mps", "lever", "expected_flaps"), [(37, 0, 0), (43, 0, 1), (48, 1, 0)]
)
def test_flaps_work_below_their_limit_then_jam_then_blow_out(speed_mps, lever, expected_flaps):
    simulation = create_simulation(speed_mps, flaps=1.0)
    simulation.step_tick(Controls(flaps=1.0))
    snapshot = run_simulation(simulation, Controls(flaps=lever), 2)[-1]
    assert snapshot.flaps == expected_flaps and not snapshot.is_broken_up
    assert (snapshot.damage == 0, snapshot.damage == 1) == (speed_mps == 37, speed_mps == 48)


def test_restore_state_undoes_later_damage_and_keeps_earlier_damage():
    simulation = create_simulation(40)
    apply_load(simulation, 4.75)
    saved = simulation.save_state()
    expected = run_simulation(simulation, Controls(0.5), 1)[-1]
    apply_load(simulation, 9.0)
    simulation.restore_state(saved)
    actual = run_simulation(simulation, Controls(0.5), 1)[-1]
    assert actual.damage == pytest.approx(0.5) and not actual.failed_parts
    assert actual.roll_deg == pytest.approx(expected.roll_deg, abs=0.1)


def test_arcade_has_no_limits_and_a_switch_at_speed_breaks_nothing():
    simulation = create_simulation(100, "arcade")
    snapshot = run_simulation(simulation, Controls(1.0), 1)[-1]
    assert snapshot.indicated_airspeed_mps == snapshot.airspeed_mps and not snapshot.speed_warning
    simulation.set_model("realistic")
    snapshot = run_simulation(simulation, Controls(), 0.5)[-1]
    assert snapshot.speed_warning and not snapshot.damage


def test_a_replay_keeps_the_damage_and_the_warnings():
    snapshot = run_simulation(create_simulation(87), Controls(), 0.1, 1)[2]
    decoded = decode_state(encode_state(snapshot))
    assert list_parts(decoded.failed_parts) == ["tail"]
    assert decoded.damaged_parts == snapshot.damaged_parts and decoded.speed_warning > 1


@for_each_aircraft
def test_derived_limits_allow_level_flight_at_full_power_with_any_flap_setting(name):
    aircraft = load_cached_aircraft(name)
    aircraft = replace(aircraft, realistic=replace(aircraft.realistic, limits=LimitsConfig()))
    limits = get_limits(aircraft)
    performance = get_performance(aircraft, "realistic", aircraft.mass.with_pilot_kg)
    for flaps in (0.0, 0.25, 0.5, 1.0):
        limit_mps = min(limits.never_exceed_mps, limits.compute_flap_limit_mps(flaps))
        assert performance.solve_trim(0.9 * limit_mps, 1.0, flaps).climb_mps < 0


@for_each_aircraft
def test_the_indicated_stall_speed_does_not_depend_on_altitude(name):
    aircraft = load_cached_aircraft(name)
    stall_mps = get_performance(aircraft, "realistic", aircraft.mass.gross_kg).get_stall_point()[0]
    stalls = []
    for height_m in (100, 2000):
        entries = f"hold_alt_m = {height_m + 1}\nhold_heading_deg = 0"
        snapshots, _ = fly_card(name, 1.3 * stall_mps, entries, 20, height_m)
        stalls.append(next(snapshot for snapshot in snapshots if snapshot.stall >= 1))
    low, high = stalls
    assert high.indicated_airspeed_mps == pytest.approx(low.indicated_airspeed_mps, rel=0.015)
    assert high.airspeed_mps > 1.08 * low.airspeed_mps


def test_the_pitot_reads_only_flow_from_ahead():
    assert compute_indicated_airspeed_mps(Airflow(u=28.8, w=-8.4)) == pytest.approx(30)
    assert 0 < compute_indicated_airspeed_mps(Airflow(s=21.2, u=21.2)) < 24
    for air in (Airflow(), Airflow(s=10.0), Airflow(u=-10.0)):
        assert compute_indicated_airspeed_mps(air) == 0
