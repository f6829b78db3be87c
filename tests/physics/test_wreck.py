"""Crashes break the aircraft into bodies, which come to rest and are recorded."""

import math

import pytest
from msgspec.structs import replace

from game.aircraft.aircraft_file import load_aircraft
from game.aircraft.breakup_layout import compute_breakup_layout
from game.aircraft.component_config import HullBox
from game.common.controls import Controls
from game.common.units import TICKS_PER_S
from game.sim.initial_conditions import InitialConditions
from game.sim.simulation import Simulation
from game.sim.trajectory import Trajectory, TrajectoryRecorder
from game.storage.replays.states import pack_states, unpack_states
from game.world.flat_terrain import FlatTerrain
from game.world.terrain import Obstacle
from tests.wreck_helpers import list_detached_names, measure_clearances_m

PIPIT = load_aircraft("pipit")
FAST_DIVE = InitialConditions(height_m=4, pitch_deg=-45, speed_mps=70, sink_mps=70)


class ObstacleTerrain(FlatTerrain):
    def __init__(self, *obstacles):
        super().__init__()
        self._obstacles = obstacles

    def find_obstacles(self, east_m, north_m, radius_m):
        return self._obstacles


def advance_simulation(simulation, seconds, **controls):
    for _ in range(round(seconds * TICKS_PER_S)):
        simulation.step_tick(Controls(**controls))
    return simulation.snapshot


@pytest.mark.parametrize(
    ("name", "slope_deg"), [("pipit", 30), ("marten", 0), ("ibex", 20), ("jaeger", 10)]
)
def test_a_fast_impact_scatters_every_part_and_all_come_to_rest_on_the_ground(name, slope_deg):
    simulation = Simulation(load_aircraft(name), FlatTerrain(slope_deg=slope_deg), FAST_DIVE)
    resting = advance_simulation(simulation, 15)
    assert set(list_detached_names(resting)) == set(
        compute_breakup_layout(simulation.aircraft).parts
    )
    assert all(-0.1 < clearance_m < 1.0 for clearance_m in measure_clearances_m(simulation))
    assert max(math.dist(part.position, resting.position) for part in resting.detached_parts) > 8
    later = advance_simulation(simulation, 1)
    assert (later.position, later.detached_parts) == (resting.position, resting.detached_parts)


def test_a_gentle_nose_over_breaks_nothing_off():
    start = InitialConditions(height_m=0.02, pitch_deg=-35, speed_mps=6)
    simulation = Simulation(PIPIT, FlatTerrain(), start, "realistic")
    snapshot = advance_simulation(simulation, 5, brake=1, pitch=-1)
    assert simulation.crash.cause == "nose_over" and not snapshot.detached_parts


def test_a_hard_landing_breaks_only_the_gear():
    start = InitialConditions(height_m=0, sink_mps=6.5, pitch_deg=10, speed_mps=20)
    snapshot = advance_simulation(Simulation(PIPIT, FlatTerrain(), start), 4)
    assert list_detached_names(snapshot) == ["left_gear", "right_gear"]


@pytest.mark.parametrize(("east_m", "expected"), [(5, "right_wing"), (-5, "left_wing")])
def test_a_tree_takes_the_wing_that_hits_it(east_m, expected):
    terrain = ObstacleTerrain(Obstacle("tree", east_m, 10, 0, 14, 2))
    simulation = Simulation(PIPIT, terrain, InitialConditions(height_m=4, speed_mps=25))
    snapshot = advance_simulation(simulation, 0.6)
    assert simulation.crash.cause == "tree" and list_detached_names(snapshot) == [expected]


@pytest.mark.parametrize("kind", ["building", "boulder"])
def test_no_part_tunnels_through_an_obstacle(kind):
    terrain = ObstacleTerrain(Obstacle(kind, 0, 40, 0, 25, 20))
    simulation = Simulation(PIPIT, terrain, InitialConditions(height_m=2, speed_mps=105))
    snapshot = advance_simulation(simulation, 3)
    assert len(snapshot.detached_parts) >= 4
    assert all(
        math.dist(b.position[:2], (0, 40)) > 20 for b in (snapshot, *snapshot.detached_parts)
    )


def test_a_wreck_in_water_is_partly_submerged():
    simulation = Simulation(PIPIT, FlatTerrain(surface="water"), FAST_DIVE)
    snapshot = advance_simulation(simulation, 8)
    assert simulation.crash.cause == "water" and snapshot.ground_speed_mps == 0
    assert -1.0 < measure_clearances_m(simulation)[0] < -0.2


def shed_wing_in_flight():
    start = InitialConditions(height_m=900, speed_mps=75)
    simulation = Simulation(PIPIT, FlatTerrain(), start, "realistic")
    saved = simulation.save_state()
    while not simulation.snapshot.detached_parts and simulation.t < 3:
        simulation.step_tick(Controls(pitch=1))
    return simulation, saved


def test_a_wing_that_fails_in_flight_flutters_down_and_a_rewind_restores_it():
    simulation, saved = shed_wing_in_flight()
    wing_name = simulation.snapshot.detached_parts[0].name
    assert wing_name.endswith("wing") and not simulation.crash
    earlier, later = (advance_simulation(simulation, s).detached_parts[0] for s in (5, 2))
    assert 3 < (earlier.position[2] - later.position[2]) / 2 < 20
    assert math.dist(earlier.attitude, later.attitude) > 0.05
    simulation.restore_state(saved)
    assert not simulation.snapshot.detached_parts


def test_a_shed_wing_cannot_strike_the_ground():
    start = InitialConditions(height_m=25, speed_mps=98, sink_mps=8, roll_deg=80)
    simulation = Simulation(PIPIT, FlatTerrain(), start, "realistic")
    while not simulation.crash and simulation.t < 10:
        detached_names = list_detached_names(simulation.snapshot)
        simulation.step_tick(Controls())
    assert {"left_wing", "right_wing"} <= set(detached_names)
    assert simulation.crash.cause == "ground"


def test_a_switch_to_arcade_restores_a_shed_wing():
    simulation, _ = shed_wing_in_flight()
    simulation.set_model("arcade")
    assert not advance_simulation(simulation, 0.1).detached_parts


def test_a_hull_of_one_box_loses_only_its_gear():
    aircraft = replace(PIPIT, hull=(HullBox("cabin", (0, 0, 0), (1, 2, 1)),))
    snapshot = advance_simulation(Simulation(aircraft, FlatTerrain(), FAST_DIVE), 2)
    assert list_detached_names(snapshot) == ["left_gear", "right_gear"]


def test_a_crash_is_deterministic_and_its_stored_replay_shows_the_same_parts():
    simulation = Simulation(PIPIT, FlatTerrain(), FAST_DIVE)
    recorder, snapshots = TrajectoryRecorder(simulation.snapshot, 6.0), []
    for _ in range(6 * TICKS_PER_S):
        events = simulation.step_tick(Controls())
        recorder.record_tick(simulation.snapshot, events)
        snapshots.append(simulation.snapshot)
    assert advance_simulation(Simulation(PIPIT, FlatTerrain(), FAST_DIVE), 6) == snapshots[-1]
    data = pack_states(recorder.build_trajectory().blocks)
    assert len(data) < 40_000
    replay = Trajectory(unpack_states(memoryview(data)))
    for snapshot in snapshots:
        replayed = replay.sample_at(snapshot.t + 1e-6).detached_parts
        for part, expected in zip(replayed, snapshot.detached_parts, strict=True):
            assert part.name == expected.name
            assert math.dist(part.position, expected.position) < 0.3
