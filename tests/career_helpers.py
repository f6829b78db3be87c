"""Career test data, and take-off and landing rolls simulated with the autopilot."""

import math
from functools import cache

from msgspec.structs import replace

from game.autopilot.autopilot import Autopilot, fly_arrival, fly_departure
from game.gameplay.career.career_config import load_job_kinds
from game.gameplay.career.career_context import CareerContext
from game.gameplay.career.sample_jobs import find_sample_sheet
from game.gameplay.career.state import create_career
from game.sim.initial_conditions import make_runway_start
from game.sim.simulation import Simulation
from tests.flight_helpers import fly_until_done, make_final_approach
from tests.region_helpers import get_shared_region

MAX_ROLLING_CLEARANCE_M = 0.05


def make_career_context(model="arcade", seed=1, **changes):
    region = get_shared_region(seed)
    return CareerContext(region, replace(create_career("Ada", region, 5), **changes), model)


@cache
def get_sample_load_sheet(job_type):
    kind = next(kind for kind in load_job_kinds() if kind.job_type == job_type)
    return find_sample_sheet(get_shared_region(), "arcade", kind)


class TakeOffRollMeter:
    """Wraps a pilot, and measures `run_m` to the last position with the wheels near the ground."""

    def __init__(self, pilot, start):
        self._pilot, self._start, self._is_airborne, self.run_m = pilot, start, False, 0.0

    @property
    def done(self):
        return self._pilot.done

    def compute_controls(self, snapshot):
        self._is_airborne |= snapshot.clearance_m > 1.5
        if not self._is_airborne and snapshot.clearance_m < MAX_ROLLING_CLEARANCE_M:
            self.run_m = math.dist(snapshot.position[:2], (self._start.east_m, self._start.north_m))
        return self._pilot.compute_controls(snapshot)


def create_simulation(envelope, terrain, start, environment):
    mass_kg = envelope.get_performance(0).mass_kg
    return Simulation(envelope.aircraft, terrain, start, envelope.model, environment, mass_kg)


def simulate_take_off_roll_m(envelope, terrain, strip, corridor, environment):
    start = make_runway_start(replace(strip, corridors=(corridor,)))
    simulation = create_simulation(envelope, terrain, start, environment)
    pilot = TakeOffRollMeter(
        Autopilot(envelope, lambda autopilot: fly_departure(autopilot, strip, corridor)), start
    )
    fly_until_done(simulation, pilot)
    return pilot.run_m


def simulate_landing(envelope, terrain, strip, corridor, environment):
    speed_mps = envelope.get_approach_speed_mps(strip.elevation_m)
    route, along_m, start = make_final_approach(terrain, corridor, speed_mps, distance_m=700.0)
    simulation = create_simulation(envelope, terrain, start, environment)
    pilot = Autopilot(
        envelope, lambda autopilot: fly_arrival(autopilot, route, strip, corridor, along_m)
    )
    return fly_until_done(simulation, pilot)[0][0]
