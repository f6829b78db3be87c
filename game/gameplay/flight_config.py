"""The parameters that start a flight."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import msgspec

from game.aircraft.aircraft_file import Aircraft
from game.aircraft.mass_distribution import Load
from game.common.enums import FlightModelName
from game.gameplay.mission import Mission
from game.gameplay.mission_types import MissionResult, Pilot
from game.gameplay.session import Session
from game.sim.simulation import Simulation
from game.sim.trajectory import Trajectory
from game.world.environment import DEFAULT_ENVIRONMENT, Environment
from game.world.terrain import Terrain

HEADLESS_TIMEOUT_S = 900.0

# What "Retry the approach" does. "practice" returns to final and voids the score; "restart" suits a
# flight that is only an approach.
type RetryPolicy = Literal["practice", "restart", "none"]


class FlightOptions(NamedTuple):
    """The player's settings that affect the simulation."""

    model: FlightModelName = "arcade"
    propeller_torque: bool = False


class FlightConfig(msgspec.Struct, frozen=True):
    terrain: Terrain
    aircraft: Aircraft
    create_mission: Callable[[FlightModelName], Mission]  # called again for each restart
    environment: Environment = DEFAULT_ENVIRONMENT
    mass_kg: float | None = None
    fuel_kg: float | None = None
    loads: tuple[Load, ...] = ()  # released from the last to the first
    model: FlightModelName | None = None  # None follows `FlightOptions.model`
    autopilot: bool = False
    create_next: Callable[[], FlightConfig] | None = None  # the flight offered after a success
    ghost: Trajectory | None = None
    guide: bool = False  # whether the approach guide starts enabled
    allows_rewind: bool = False
    retry: RetryPolicy = "practice"

    def get_model(self, options: FlightOptions) -> FlightModelName:
        return self.model or options.model

    def create_simulation(self, mission: Mission, options: FlightOptions) -> Simulation:
        return Simulation(
            self.aircraft,
            self.terrain,
            mission.start,
            self.get_model(options),
            self.environment,
            self.mass_kg,
            self.fuel_kg,
            options.propeller_torque,
            self.loads,
        )


def run_mission(
    config: FlightConfig, mission: Mission, pilot: Pilot
) -> tuple[MissionResult, float]:
    """Fly `mission` with no window. Return its result and the flight time in seconds."""
    simulation = config.create_simulation(mission, FlightOptions())
    Session.from_mission(simulation, mission, pilot, HEADLESS_TIMEOUT_S).run_headless()
    if not mission.result:
        mission.result = MissionResult(False, f"Out of time at: {mission.objective.text}")
    return mission.result, simulation.t
