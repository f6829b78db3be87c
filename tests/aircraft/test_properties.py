"""Physical invariants of the flight models, over random states and inputs."""

import math

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from msgspec.structs import replace

from game.aircraft.forces import Airflow
from game.aircraft.model_factory import create_flight_model, create_systems
from game.common.controls import Controls
from game.common.units import GRAVITY_MPS2
from game.sim.initial_conditions import InitialConditions
from game.sim.simulation import Simulation
from game.world.environment import Environment
from game.world.flat_terrain import FlatTerrain
from game.world.wind import Wind
from tests.simulation_helpers import SHIPPED_AIRCRAFT, load_cached_aircraft, run_simulation

aircraft_names = st.sampled_from(SHIPPED_AIRCRAFT)
models = st.sampled_from(["arcade", "realistic"])
axis, fraction = st.floats(-1, 1), st.floats(0, 1)
inputs = st.builds(
    Controls, fraction, axis, axis, axis, air_brake=fraction, flaps=fraction, reverse=fraction
)
starts = st.builds(
    InitialConditions,
    height_m=st.just(1000.0),
    pitch_deg=st.floats(-85, 85),
    roll_deg=st.floats(-175, 175),
    speed_mps=st.floats(-20, 70),
    sink_mps=st.floats(-20, 20),
)
speeds = st.floats(-80, 80)


def simulate_flight(name, start, controls, model="realistic", wind=None, seconds=0.7):
    start = replace(start, controls=controls)
    return run_simulation(
        Simulation(
            load_cached_aircraft(name),
            FlatTerrain(),
            start,
            model,
            Environment(wind=wind or Wind()),
        ),
        controls,
        seconds,
    )


def assert_same_attitude(first, second):
    """A quaternion and its negative are the same attitude."""
    assert (
        min(math.dist(first, second), math.dist(first, [-component for component in second]))
        < 0.004
    )


@given(aircraft_names, starts, inputs)
def test_with_the_engine_off_energy_never_grows(name, start, controls):
    simulation = Simulation(load_cached_aircraft(name), FlatTerrain(), start, "realistic")
    simulation.set_engine_state("failed")

    def compute_energy_height_m(snapshot):
        rates = (snapshot.pitch_rate_dps, snapshot.roll_rate_dps, snapshot.yaw_rate_dps)
        radii_m = simulation.aircraft.mass.gyration_m
        rotational = sum((math.radians(w) * r) ** 2 for w, r in zip(rates, radii_m, strict=True))
        return snapshot.alt_m + (snapshot.airspeed_mps**2 + rotational) / (2 * GRAVITY_MPS2)

    energy_heights_m = [
        compute_energy_height_m(snapshot) for snapshot in run_simulation(simulation, controls, 2.0)
    ]
    assert energy_heights_m == sorted(energy_heights_m, reverse=True)


@given(aircraft_names, models, starts, inputs, st.floats(0, 360), st.floats(0, 25))
def test_a_uniform_wind_changes_only_the_ground_track(
    name, model, start, controls, from_deg, speed_mps
):
    wind = Wind(from_deg, speed_mps)
    calm, windy = (
        simulate_flight(name, start, controls, model, case_wind)[-1] for case_wind in (None, wind)
    )
    east_mps, north_mps, _ = wind.sample_velocity(0, 0, 0, 0)
    expected = (calm.east_m + east_mps * calm.t, calm.north_m + north_mps * calm.t, calm.alt_m)
    assert windy.position == pytest.approx(expected, abs=0.01)
    assert_same_attitude(windy.attitude, calm.attitude)
    assert windy.airspeed_mps == pytest.approx(calm.airspeed_mps, abs=0.01)


@given(aircraft_names, models, starts, inputs)
def test_mirrored_inputs_give_mirrored_flight(name, model, start, controls):
    right = simulate_flight(name, start, controls, model)[-1]
    mirrored = replace(controls, roll=-controls.roll, yaw=-controls.yaw)
    left = simulate_flight(name, replace(start, roll_deg=-start.roll_deg), mirrored, model)[-1]
    assert left.position == pytest.approx((-right.east_m, right.north_m, right.alt_m), abs=0.02)
    real, x, y, z = right.attitude
    assert_same_attitude(left.attitude, (real, x, -y, -z))


@example("arcade", 5, 40, -3, 1)
@example("realistic", 5, 40, -3, 1)
@given(models, speeds, speeds, speeds, fraction)
def test_the_air_brake_and_reverse_only_ever_oppose_the_motion(model, s, u, w, amount):
    ibex, controls = load_cached_aircraft("ibex"), Controls(air_brake=amount, reverse=amount)
    systems = create_systems(ibex, model, controls)
    model_forces = create_flight_model(ibex, model, 1340).compute_forces(
        Airflow(s, u, w), controls, *systems
    )
    braking_forces = [force for force in model_forces if force.name in ("air brake", "reverse")]
    if amount > 0.01:
        assert {force.name for force in braking_forces} == {"air brake", "reverse"}
    for force in braking_forces:
        for force_n, speed_mps in zip(force.force_n, (s, u, w), strict=True):
            assert force_n * speed_mps <= 0
            assert abs(force_n) / 1340 / 120 <= abs(speed_mps)


@pytest.mark.parametrize("model", ["arcade", "realistic"])
@pytest.mark.parametrize("headwind_mps", [0, 5])
def test_reverse_stops_the_ibex_and_never_backs_it_up(model, headwind_mps):
    def simulate_roll(reverse):
        ibex, wind = load_cached_aircraft("ibex"), Wind(0, headwind_mps)
        start = InitialConditions(
            height_m=0, pitch_deg=ibex.standing_pitch_deg, speed_mps=12 + headwind_mps
        )
        simulation = Simulation(ibex, FlatTerrain(), start, model, Environment(wind=wind), 2800)
        return run_simulation(simulation, Controls(reverse=reverse), 10)

    reversing = simulate_roll(1.0)
    assert simulate_roll(0.0)[-1].ground_speed_mps > 3
    assert reversing[-1].ground_speed_mps < 0.05
    assert reversing[-1].north_m > max(snapshot.north_m for snapshot in reversing) - 0.02


def test_the_reverse_lever_does_nothing_without_reverse():
    start = InitialConditions(height_m=100, speed_mps=30)
    without_reverse, with_reverse = (
        simulate_flight("pipit", start, Controls(1, reverse=amount)) for amount in (0, 1)
    )
    assert without_reverse == with_reverse
