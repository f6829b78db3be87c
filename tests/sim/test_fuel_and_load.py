import pytest

from game.common.controls import Controls
from game.sim.initial_conditions import InitialConditions
from game.sim.simulation import Simulation
from game.world.flat_terrain import FlatTerrain
from game.world.wind import Wind
from tests.simulation_helpers import (
    SHIPPED_AIRCRAFT,
    create_trimmed_simulation,
    load_cached_aircraft,
    run_simulation,
)

CRUISING = InitialConditions(height_m=500, speed_mps=40, controls=Controls(1))


@pytest.mark.parametrize("model", ["arcade", "realistic"])
def test_fuel_burns_off_and_the_engine_stops_when_dry(model):
    simulation = Simulation(
        load_cached_aircraft("pipit"), FlatTerrain(), CRUISING, model, fuel_kg=0.025
    )
    snapshots = run_simulation(simulation, Controls(1), 4)
    assert snapshots[0].mass_kg == pytest.approx(500.025)
    assert snapshots[15].engine_warning == "sputter"
    assert snapshots[0].fuel_fraction > snapshots[15].fuel_fraction > 0
    assert (snapshots[-1].mass_kg, snapshots[-1].fuel_fraction) == pytest.approx((500, 0))
    assert 0 < snapshots[-1].rpm < 1200  # The propeller windmills.
    assert (snapshots[0].engine_state, snapshots[-1].engine_state) == ("running", "starved")
    assert next(f for f in simulation.forces if f.name == "thrust").force_n[1] <= 0


def test_with_no_fuel_counted_the_mass_is_constant():
    snapshots = run_simulation(
        Simulation(load_cached_aircraft("pipit"), FlatTerrain(), CRUISING), Controls(1), 2
    )
    assert {snapshot.mass_kg for snapshot in snapshots} == {500}


def test_set_mass_matches_a_simulation_created_with_that_mass():
    heavy, controls = create_trimmed_simulation("marten", 1.6)
    light = Simulation(heavy.aircraft, FlatTerrain(), CRUISING, "realistic")
    dropped = Simulation(
        heavy.aircraft, FlatTerrain(), CRUISING, "realistic", mass_kg=heavy.mass_kg
    )
    dropped.set_mass(light.mass_kg)
    expected, actual = (
        run_simulation(simulation, controls, 3)[-1] for simulation in (light, dropped)
    )
    assert actual.alt_m == pytest.approx(expected.alt_m, abs=0.3)
    assert actual.pitch_deg == pytest.approx(expected.pitch_deg, abs=0.5)


@pytest.mark.parametrize("name", SHIPPED_AIRCRAFT)
def test_the_legs_bear_gross_mass_with_travel_to_spare(name):
    aircraft = load_cached_aircraft(name)
    start = InitialConditions(height_m=0.05, pitch_deg=aircraft.standing_pitch_deg, sink_mps=1)
    simulation = Simulation(
        aircraft, FlatTerrain(), start, "realistic", mass_kg=aircraft.mass.gross_kg
    )
    snapshots = run_simulation(simulation, Controls(brake=1), 2, interval_ticks=2)
    assert max(snapshot.get_contact("left").compression_deg for snapshot in snapshots) < 5
    assert -2 < snapshots[-1].get_contact("left").compression_deg < 2
    assert snapshots[-1].wheels_down == 3


def test_burning_fuel_does_not_move_a_parked_aircraft():
    parked = InitialConditions(parking_brake=True)
    simulation = Simulation(
        load_cached_aircraft("marten"), FlatTerrain(8), parked, "realistic", fuel_kg=100
    )
    snapshots = run_simulation(simulation, Controls(), 4)
    assert snapshots[-1].mass_kg < snapshots[0].mass_kg
    assert snapshots[-1].position == pytest.approx(snapshots[10].position, abs=0.002)


def test_a_wreck_has_aerodynamic_drag():
    def measure_final_speed_mps(wind):
        """The impact is in calm air, so that only the drag afterwards differs."""
        diving = InitialConditions(height_m=2, pitch_deg=-30, speed_mps=60, sink_mps=30)
        simulation = Simulation(load_cached_aircraft("pipit"), FlatTerrain(), diving, "realistic")
        assert run_simulation(simulation, Controls(), 0.2)[-1].crashed
        simulation.environment = simulation.environment._replace(wind=wind)
        return run_simulation(simulation, Controls(), 0.2)[-1].v_north_mps

    headwind, tailwind = Wind(0, 40, 0), Wind(180, 40, 0)
    assert measure_final_speed_mps(headwind) < measure_final_speed_mps(tailwind) - 0.5
