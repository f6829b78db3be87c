import pytest

from game.common.controls import Controls
from game.common.coordinates import wrap_angle_deg
from game.gameplay.free_flight import FreeFlight
from game.sim.events import Touchdown
from game.sim.initial_conditions import InitialConditions
from game.sim.simulation import Simulation
from game.sim.snapshot import Snapshot
from game.world.environment import Environment
from game.world.flat_terrain import FlatTerrain
from game.world.wind import Wind
from tests.exercise_helpers import make_pipit_envelope
from tests.region_helpers import get_shared_region


def make_free_flight(wind=None):
    region = get_shared_region()
    return FreeFlight(
        region, make_pipit_envelope(), region.strips[0], Environment(wind=wind or Wind())
    )


@pytest.mark.parametrize("turn_deg", [0, 180])
def test_it_starts_facing_the_wind(turn_deg):
    from_deg = get_shared_region().strips[0].heading_deg + turn_deg
    assert abs(wrap_angle_deg(make_free_flight(Wind(from_deg, 5)).start.heading_deg - from_deg)) < 1


def test_a_destination_is_the_objective_until_a_graded_landing_there():
    mission, destination = make_free_flight(), get_shared_region().strips[2]
    mission.set_destination(destination)
    mission.update_state(Snapshot(1.0, alt_m=300, clearance_m=200), [])
    assert mission.objective.text == f"To {destination.name}"
    assert destination.contains_point(*mission.objective.position[:2])

    touchdown = Touchdown(2.0, mission.markers[0].position, 0.5, 20, 0, "grass")
    mission.update_state(Snapshot(2.0, *destination.get_position(0), wheels_down=3), [touchdown])
    assert [landing.strip for landing in mission.landings] == [destination]
    assert (mission.destination, mission.markers, mission.result) == (None, (), None)
    assert mission.objective.text == f"Nearest: {destination.name}"


def fly_spin(yaw, height_m):
    """Apply full back stick and `yaw` for five seconds, or until the aircraft crashes."""
    mission = make_free_flight()
    start = InitialConditions(height_m=height_m, speed_mps=20)
    simulation = Simulation(make_pipit_envelope().aircraft, FlatTerrain(), start, "realistic")
    while simulation.t < 5 and not mission.result:
        events = simulation.step_tick(Controls(pitch=1, yaw=yaw))
        mission.update_state(simulation.snapshot, events)
    return mission, simulation


@pytest.mark.parametrize("yaw", [-1, 1])
def test_doing_as_the_hint_says_stops_a_spin(yaw):
    mission, simulation = fly_spin(yaw, height_m=500)
    assert mission.objective.hint.startswith("Spinning")
    while "{pitch_down}" in (hint := mission.objective.hint) and simulation.t < 8:
        rudder = ("{yaw_right}" in hint) - ("{yaw_left}" in hint)
        assert rudder != yaw
        events = simulation.step_tick(Controls(pitch=-1, yaw=rudder))
        mission.update_state(simulation.snapshot, events)
    assert simulation.t < 7
    assert simulation.stall < 1


def test_a_crash_from_a_stall_is_blamed_on_the_stall():
    mission, _ = fly_spin(1, height_m=20)
    assert mission.result.advice.startswith("The wing stalled")


def test_a_stall_from_pushing_is_not_met_with_more_push():
    mission = make_free_flight()
    mission.update_state(Snapshot(1.0, alt_m=300, clearance_m=200, stall=1.0, aoa_deg=-25), [])
    assert mission.objective.hint.endswith("Let go of {pitch_down}")
