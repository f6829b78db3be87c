"""The rows of the flight test and comparison tables."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from game.gameplay.flight_test.procedures import FlightTest, FlightTestError

COMPARISON_PAYLOAD_KG = 250.0


class Metric(NamedTuple):
    label: str
    unit: Literal["m/s", "m", "deg", "deg/s", "s", "%", "kg", "to 1"]
    measure: Callable[[FlightTest], float]

    def measure_result(self, flight_test: FlightTest) -> float | str:
        """Return the value, or the reason that there is none."""
        try:
            return self.measure(flight_test)
        except FlightTestError as error:
            return str(error)


def _measure_payload_climb_deg(test: FlightTest) -> float:
    mass = test.aircraft.mass
    mass_kg = min(mass.with_pilot_kg + COMPARISON_PAYLOAD_KG, mass.gross_kg)
    return FlightTest(test.aircraft, test.model, mass_kg).measure_climb_angle_deg()


def _get_useful_load_kg(test: FlightTest) -> float:
    """Return the load that remains with the pilot and full tanks."""
    mass = test.aircraft.mass
    return mass.gross_kg - mass.compute_total_kg(mass.fuel_capacity_kg, 0.0)


STALL_FLAPS_DOWN = Metric("stall, flaps down", "m/s", lambda test: test.measure_stall_speed_mps(1))
STALL_FLAPS_UP = Metric("stall, flaps up", "m/s", lambda test: test.measure_stall_speed_mps(0))
TOP_SPEED = Metric("level top speed", "m/s", FlightTest.measure_top_speed_mps)
CLIMB_RATE = Metric("best climb", "m/s", FlightTest.measure_climb_rate_mps)
TAKE_OFF_ROLL = Metric("take-off roll", "m", FlightTest.measure_take_off_roll_m)
LANDING_ROLL = Metric("landing roll", "m", FlightTest.measure_landing_roll_m)
ROLL_RATE = Metric("roll rate", "deg/s", FlightTest.measure_roll_rate_dps)
ROLL_TIME = Metric("time to 60 deg of bank", "s", FlightTest.measure_roll_time_s)
THROTTLE_RESPONSE = Metric("throttle response", "s", FlightTest.measure_throttle_response_s)
SLIP_SINK = Metric("sink added by a full slip", "%", FlightTest.measure_slip_sink_percent)
GLIDE_RATIO = Metric("glide", "to 1", FlightTest.measure_glide_ratio)
CLIMB_ANGLE = Metric(f"climb with {COMPARISON_PAYLOAD_KG:g} kg", "deg", _measure_payload_climb_deg)
DESCENT_ANGLE = Metric(
    "descent with flaps and reverse", "deg", FlightTest.measure_descent_angle_deg
)
USEFUL_LOAD = Metric("load with full tanks", "kg", _get_useful_load_kg)

PERFORMANCE_METRICS = (
    STALL_FLAPS_DOWN,
    STALL_FLAPS_UP,
    TOP_SPEED,
    CLIMB_RATE,
    TAKE_OFF_ROLL,
    LANDING_ROLL,
)
COMPARISON_METRICS = (
    ROLL_RATE,
    ROLL_TIME,
    THROTTLE_RESPONSE,
    SLIP_SINK,
    GLIDE_RATIO,
    DESCENT_ANGLE,
    CLIMB_ANGLE,
    TOP_SPEED,
    TAKE_OFF_ROLL,
    LANDING_ROLL,
    USEFUL_LOAD,
)
