"""Estimates of climb-out gradients, en-route climb capability and flight duration."""

import math
from typing import NamedTuple

import numpy as np

from game.autopilot.flight_envelope import ALT_STEP_M, FlightEnvelope
from game.autopilot.flight_path import FlightPath
from game.autopilot.manoeuvres import CRUISE_BANK_DEG, DECELERATION_MPS2, STABILISED_M
from game.common.coordinates import convert_heading_to_vector
from game.common.math_utils import clamp_value
from game.common.units import GRAVITY_MPS2
from game.gameplay.career.ground_roll import GroundRun
from game.world.environment import Environment
from game.world.obstacle_clearance import APPROACH_GRADIENT, compute_vertical_margin_m
from game.world.strip import Corridor

CLIMB_SAFETY_FACTOR = 0.85  # usable fraction of the climb; allows for turns, gusts and piloting
MAX_CLIMB_GRADIENT = 0.36
ACCELERATION_GRADIENT = 0.035  # climb gradient while accelerating to climb speed
USABLE_MARGIN_FRACTION = 0.5  # of the margin between a corridor's path and the treetops
MAX_ALTITUDE_DEFICIT_M = 15.0  # below a route, which clears the tallest tree by twice this value
STEP_M, CURVATURE_WINDOW_M = 100.0, 300.0
GROUND_TIME_S = 30.0


class ClimbGradients(NamedTuple):
    """Climb gradients relative to the ground."""

    required: float
    available: float

    @property
    def is_feasible(self) -> bool:
        return self.required <= self.available * CLIMB_SAFETY_FACTOR


class RouteEstimate(NamedTuple):
    duration_s: float
    max_deficit_m: float  # the largest altitude shortfall below the route

    @property
    def is_feasible(self) -> bool:
        return self.max_deficit_m <= MAX_ALTITUDE_DEFICIT_M


def compute_climb_gradients(
    envelope: FlightEnvelope, corridor: Corridor, run: GroundRun, environment: Environment
) -> ClimbGradients:
    """Return the required and available gradients along `corridor` after the take-off `run`.

    Unused runway adds climb distance. Acceleration to climb speed adds equivalent height. A net
    downdraught along the corridor reduces the climb.
    """
    points = np.array(corridor.points)
    alt_m = float(points[:, 2].mean())
    speed_mps = envelope.get_climb_speed_mps(alt_m)
    distances_m = np.cumsum(np.hypot(*np.diff(points[:, :2], axis=0).T))
    air_distances_m = max(run.available_m - run.required_m, 0.0) + distances_m
    margin_m = compute_vertical_margin_m(distances_m)
    height_m = distances_m * APPROACH_GRADIENT - USABLE_MARGIN_FRACTION * margin_m
    energy_height_m = max(speed_mps**2 - run.airspeed_mps**2, 0.0) / (2 * GRAVITY_MPS2)
    requires_climb = height_m > ACCELERATION_GRADIENT * air_distances_m
    gradients = ((height_m + energy_height_m) / air_distances_m)[requires_climb]
    rate_mps = _compute_climb_rate_mps(envelope, alt_m)
    draughts_mps = [environment.wind.sample_velocity(*point, 0.0)[2] for point in corridor.points]
    rate_mps += min(sum(draughts_mps) / len(draughts_mps), 0.0)
    ground_speed_mps = speed_mps - min(run.headwind_mps, 0.0)
    return ClimbGradients(float(gradients.max(initial=0.0)), rate_mps / ground_speed_mps)


def estimate_route(
    envelope: FlightEnvelope, path: FlightPath, departure_length_m: float, environment: Environment
) -> RouteEstimate:
    """Integrate duration and altitude deficit along `path`, with wind and downdraughts.

    The deficit ignores the first `departure_length_m` (the strip and its corridor), where the path
    climbs earlier than necessary.
    """
    climb_rates_mps: dict[int, float] = {}
    arrival_mps = envelope.get_approach_speed_mps(path.points[-1][2])
    lateral_accel_mps2 = GRAVITY_MPS2 * math.tan(math.radians(CRUISE_BANK_DEG))
    cruise_speed_mps = envelope.cruise_speed_mps
    duration_s, deficit_m, max_deficit_m = GROUND_TIME_S, 0.0, 0.0
    for along_m in np.arange(STEP_M / 2, path.length_m, STEP_M).tolist():
        position, gradient = path.get_position(along_m), path.compute_gradient(along_m)
        east, north = convert_heading_to_vector(path.get_heading_deg(along_m))
        wind_mps = environment.wind.sample_velocity(*position, 0.0)
        tailwind_mps = wind_mps[0] * east + wind_mps[1] * north
        climb_speed_mps = envelope.get_climb_speed_mps(position[2])
        band = round(position[2] / ALT_STEP_M)
        if band not in climb_rates_mps:
            rate_mps = _compute_climb_rate_mps(envelope, position[2])
            climb_rates_mps[band] = rate_mps * CLIMB_SAFETY_FACTOR
        max_gradient = (climb_rates_mps[band] + wind_mps[2]) / (climb_speed_mps + tailwind_mps)
        if along_m > departure_length_m:
            deficit_m = max(deficit_m + (gradient - max_gradient) * STEP_M, 0.0)
            max_deficit_m = max(max_deficit_m, deficit_m)
        climb_fraction = clamp_value(gradient / max(max_gradient, 0.01), 0.0) ** 2
        remaining_m = max(path.length_m - along_m - STABILISED_M, 0.0)
        curvature_per_m = abs(path.compute_curvature_per_m(along_m, CURVATURE_WINDOW_M))
        turn_limit_mps = math.sqrt(lateral_accel_mps2 / (curvature_per_m + 1e-6))
        speed_mps = min(
            cruise_speed_mps + (climb_speed_mps - cruise_speed_mps) * climb_fraction,
            max(turn_limit_mps, climb_speed_mps),
            math.sqrt(arrival_mps**2 + 2 * DECELERATION_MPS2 * remaining_m),
        )
        duration_s += STEP_M / (speed_mps + tailwind_mps)
    return RouteEstimate(duration_s, max_deficit_m)


def _compute_climb_rate_mps(envelope: FlightEnvelope, alt_m: float) -> float:
    speed_mps = envelope.get_climb_speed_mps(alt_m)
    trim = envelope.get_performance(alt_m).solve_trim(speed_mps, throttle=1.0)
    return min(trim.climb_mps, MAX_CLIMB_GRADIENT * speed_mps)
