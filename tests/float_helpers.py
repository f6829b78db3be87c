"""A lake with a beach and a dock, and aircraft on floats to put on it."""

import functools

import numpy as np

from game.aircraft.gear_fitting import fit_gear
from game.common.math_utils import clamp_value
from game.sim.initial_conditions import InitialConditions
from game.sim.simulation import Simulation
from game.world.environment import Environment
from game.world.flat_terrain import FlatTerrain
from game.world.grid import HALF_EXTENT_M
from game.world.sites.dock import Dock
from game.world.surface_materials import SURFACE_MATERIALS
from game.world.wind import Wind
from tests.simulation_helpers import load_cached_aircraft

BEACH_GRADIENT = 0.06
OPEN_WATER = FlatTerrain(surface="water")
DOCK = Dock("Test lake", 200.0, -20.0, 0.0, 90.0, 14.0, 2.4, berth_side=1, shore_distance_m=20.0)


class BeachTerrain(FlatTerrain):
    """Water lies south of the origin, and a sand beach north of it."""

    def __init__(self):
        super().__init__(surface="water")
        north_m = np.linspace(-HALF_EXTENT_M, HALF_EXTENT_M, len(self.shore))
        self.shore[:] = north_m[:, None]
        self.docks = (DOCK,)

    def get_tangent_plane(self, east_m, north_m):
        gradient = BEACH_GRADIENT if north_m > 0 else 0.0
        return gradient * north_m, 0.0, gradient

    def get_elevation_m(self, east_m, north_m):
        return self.get_tangent_plane(east_m, north_m)[0]

    def get_surface(self, east_m, north_m):
        return SURFACE_MATERIALS["sand" if north_m >= 0 else "water"]


BEACH = BeachTerrain()


@functools.cache
def load_floatplane(name="pipit", gear="floats"):
    return fit_gear(load_cached_aircraft(name), gear)


def create_floatplane(
    name="pipit",
    model="realistic",
    gear="floats",
    terrain=OPEN_WATER,
    wind=None,
    mass_kg=None,
    is_running=True,
    **start_fields,
):
    """Return a Simulation, at gross mass by default."""
    aircraft = load_floatplane(name, gear)
    simulation = Simulation(
        aircraft,
        terrain,
        InitialConditions(**start_fields),
        model,
        Environment(wind=wind or Wind()),
        mass_kg or aircraft.mass.gross_kg,
    )
    if not is_running:
        simulation.set_engine_state("failed")
    return simulation


def create_taxiing_floatplane(speed_mps, east_mps=0.0, **options):
    """Return a Simulation afloat, moving north at `speed_mps`."""
    simulation = create_floatplane(**options)
    simulation.airframe.set_velocity((east_mps, speed_mps, 0.0))
    return simulation


def compute_stick(snapshot, pitch_deg):
    """Return the pitch input that holds `pitch_deg`."""
    error_deg = pitch_deg - snapshot.pitch_deg
    return clamp_value(0.15 * error_deg - 0.03 * snapshot.pitch_rate_dps + 0.1)


def get_crash_cause(simulation):
    return simulation.crash and simulation.crash.cause
