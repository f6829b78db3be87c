"""Create a flight model, actuators and an engine for an aircraft."""

from game.aircraft.actuators import Actuators
from game.aircraft.aircraft_file import Aircraft
from game.aircraft.arcade import ArcadeModel
from game.aircraft.engine import Engine
from game.aircraft.forces import FlightModel
from game.aircraft.realistic import RealisticModel
from game.common.controls import Controls
from game.common.enums import FlightModelName


def create_flight_model(
    aircraft: Aircraft, model: FlightModelName, mass_kg: float, propeller_torque: bool = False
) -> FlightModel:
    if model == "arcade":
        return ArcadeModel(aircraft.arcade, mass_kg, aircraft.engine, aircraft.rotation_limit)
    return RealisticModel(
        aircraft.realistic, aircraft.engine, aircraft.hull, aircraft.span_m, propeller_torque
    )


def create_systems(
    aircraft: Aircraft, model: FlightModelName, controls: Controls
) -> tuple[Actuators, Engine]:
    """Create the actuators and engine in steady state for `controls`. Only Realistic has trim."""
    actuators = Actuators(aircraft.travel, controls, model == "realistic", aircraft.has_flaps)
    return actuators, Engine(aircraft.engine, controls)
