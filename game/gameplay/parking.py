"""The state of a parked aircraft, for the menus that show one."""

from msgspec.structs import replace

from game.aircraft.aircraft_file import Aircraft
from game.gameplay.site_guide import make_site_start
from game.sim.simulation import Simulation
from game.sim.snapshot import Snapshot
from game.world.strip import Strip
from game.world.terrain import Terrain


def create_parked_snapshot(aircraft: Aircraft, terrain: Terrain, strip: Strip) -> Snapshot:
    """Return a snapshot of `aircraft` on `strip`, with its propeller stopped."""
    start = make_site_start(terrain, strip, strip.corridors[-1])
    return replace(Simulation(aircraft, terrain, start).snapshot, rpm=0.0)
