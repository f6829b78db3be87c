"""Record flights, and keep every tick's Snapshot for comparison."""

import random

from game.aircraft.aircraft_file import load_aircraft
from game.common.controls import Controls
from game.gameplay.mission_types import Marker
from game.sim.initial_conditions import InitialConditions
from game.sim.simulation import Simulation
from game.sim.trajectory import TrajectoryRecorder
from game.storage.replays.files import Replay
from game.world.environment import Environment
from game.world.flat_terrain import FlatTerrain
from game.world.wind import Wind

HIGH_START = InitialConditions(15_000, -15_000, height_m=2500, speed_mps=50)
DIVING_START = InitialConditions(height_m=25, pitch_deg=-25, roll_deg=50, speed_mps=40, sink_mps=12)
HARD_LANDING_START = InitialConditions(
    height_m=0.3, pitch_deg=6, roll_deg=4, speed_mps=18, sink_mps=4.2
)


def generate_random_controls(seed=1):
    """Yield random full-deflection inputs that change a few times a second."""
    rng = random.Random(seed)
    while True:
        stick = [rng.choice((-1, 0, 1)) for _ in range(3)]
        controls = Controls(rng.random(), *stick, flaps=rng.choice((0, 1)))
        yield from [controls] * rng.randrange(10, 90)


def record_flight(
    start, seconds, model="arcade", aircraft=None, terrain=None, use_neutral_controls=False
):
    """Return the Replay, and the Snapshot of every tick."""
    aircraft, environment = aircraft or load_aircraft("pipit"), Environment(17.5, Wind(250, 6, 4))
    simulation = Simulation(aircraft, terrain or FlatTerrain(), start, model, environment)
    recorder = TrajectoryRecorder(simulation.snapshot, aircraft.length_m)
    snapshots = [simulation.snapshot]
    random_controls = generate_random_controls()
    while simulation.t < seconds:
        events = simulation.step_tick(Controls() if use_neutral_controls else next(random_controls))
        recorder.record_tick(simulation.snapshot, events)
        snapshots.append(simulation.snapshot)
    markers = [(0.0, (Marker("ring", (0.0, 50.0, 20.0), 0.0, 20.0),)), (1.0, ())]
    trajectory = recorder.build_trajectory()
    replay = Replay(
        "A test", trajectory, simulation.terrain, aircraft, environment, markers, "Ended"
    )
    return replay, snapshots
