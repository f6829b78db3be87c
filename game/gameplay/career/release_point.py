"""The release point from which a dropped payload lands on its target."""

import math
from typing import NamedTuple

from game.aircraft.body_config import BodyConfig
from game.common.coordinates import ZERO, Vector, compute_bearing_deg, convert_heading_to_vector
from game.common.units import GRAVITY_MPS2
from game.gameplay.career.dropped_payload import MAX_FALL_S, PayloadConfig
from game.physics.pose import compute_body_axes
from game.sim.snapshot import Snapshot
from game.world.atmosphere import compute_air_density_kg_m3
from game.world.environment import Environment

MIN_STEP_S = 0.1
STEP_FRACTION = 0.08  # step / elapsed fall time: the state changes slowly under a full canopy


class ReleasePoint(NamedTuple):
    """A release point for the aircraft's current altitude, speed and track."""

    position: Vector
    heading_deg: float
    along_track_m: float  # negative once the aircraft has passed the point
    cross_track_m: float


def compute_release_point(
    payload: PayloadConfig,
    mass_kg: float,
    environment: Environment,
    snapshot: Snapshot,
    target: Vector,
) -> ReleasePoint:
    impact_east_m, impact_north_m = predict_impact_point(
        payload, mass_kg, environment, snapshot, target[2]
    )
    east_m, north_m = target[0] - impact_east_m, target[1] - impact_north_m
    heading_deg = compute_bearing_deg(snapshot.v_east_mps, snapshot.v_north_mps)
    east, north = convert_heading_to_vector(heading_deg)
    position = (snapshot.east_m + east_m, snapshot.north_m + north_m, snapshot.alt_m)
    along_track_m = east_m * east + north_m * north
    cross_track_m = abs(east_m * north - north_m * east)
    return ReleasePoint(position, heading_deg, along_track_m, cross_track_m)


def predict_impact_point(
    payload: PayloadConfig,
    mass_kg: float,
    environment: Environment,
    snapshot: Snapshot,
    elevation_m: float,
) -> tuple[float, float]:
    """Return the (east, north) at which the payload descends to `elevation_m`.

    Approximates an unsteered `DroppedPayload` with long steps, to run several times a second.
    """
    position, attitude, velocity = payload.get_exit_state(snapshot)
    axes = compute_body_axes(attitude)
    drag = BodyConfig(mass_kg, payload.size_m).create_drag_model()
    temperature_c = environment.weather.sample_air_mass(*position[:2], snapshot.t).temperature_c
    half_density = compute_air_density_kg_m3(snapshot.alt_m, temperature_c) / 2
    drag_coefficients = drag.compute_force(-1, -1, -1, ZERO, half_density).force_n
    t = 0.0
    while position[2] > elevation_m and t < MAX_FALL_S:
        step_s = max(STEP_FRACTION * t, MIN_STEP_S)
        inflation = payload.compute_inflation(t + step_s / 2)
        drag_factor = payload.compute_drag_scale(mass_kg, inflation) * step_s / mass_kg
        wind_mps = environment.wind.sample_velocity(*position, t)
        air_velocity, next_velocity = _add_scaled(velocity, wind_mps, -1.0), wind_mps
        for axis, coefficient in zip(axes, drag_coefficients, strict=True):
            speed_mps = sum(a * b for a, b in zip(air_velocity, axis, strict=True))
            free_fall_mps = speed_mps - GRAVITY_MPS2 * axis[2] * step_s
            next_speed_mps = free_fall_mps / (1 + coefficient * drag_factor * abs(speed_mps))
            next_velocity = _add_scaled(next_velocity, axis, next_speed_mps)
        mean_velocity = _add_scaled(velocity, _add_scaled(next_velocity, velocity, -1.0), 0.5)
        time_to_impact_s = (
            (elevation_m - position[2]) / mean_velocity[2] if mean_velocity[2] < 0 else math.inf
        )
        if time_to_impact_s < step_s:
            return _add_scaled(position, mean_velocity, time_to_impact_s)[:2]
        position = _add_scaled(position, mean_velocity, step_s)
        velocity, t = next_velocity, t + step_s
    return position[:2]


def _add_scaled(base: Vector, offset: Vector, scale: float) -> Vector:
    return base[0] + offset[0] * scale, base[1] + offset[1] * scale, base[2] + offset[2] * scale
