"""A flight's initial conditions, and the pose and velocity that follow from them."""

import math

import msgspec
from panda3d.core import LQuaternionf, LVector3f, look_at

from game.aircraft.aircraft_file import Aircraft
from game.common.controls import Controls
from game.common.coordinates import (
    ZERO,
    Quaternion,
    Vector,
    compute_bearing_deg,
    convert_heading_to_vector,
    wrap_angle_deg,
)
from game.physics.airframe import Airframe
from game.physics.gear.factory import create_contact
from game.physics.gear.tyre import measure_ground_plane
from game.world.ground import Ground
from game.world.strip import Corridor, Strip
from game.world.terrain import Terrain
from game.world.wind import Wind

LINE_UP_OFFSET_M = 8.0  # from the strip's end, so that the whole aircraft is on the strip
SETTLING_TICKS, VELOCITY_RESET_INTERVAL_TICKS = 180, 20
TYRE_RELEASE_TICKS = range(0, 60, 5)  # The legs splay at first, which deflects the tyres.


class InitialConditions(msgspec.Struct, frozen=True):
    east_m: float = 0.0
    north_m: float = 0.0
    heading_deg: float = 0.0
    height_m: float | None = None  # of the lowest wheel; None starts at rest on the ground
    pitch_deg: float = 0.0
    roll_deg: float = 0.0
    speed_mps: float = 0.0  # horizontal airspeed along the heading
    sink_mps: float = 0.0
    parking_brake: bool = False
    controls: Controls = msgspec.field(default_factory=Controls)


def make_runway_start(
    strip: Strip, parking_brake: bool = True, corridor: Corridor | None = None
) -> InitialConditions:
    """Start at the end of `strip`, facing `corridor` (by default the last one)."""
    heading_deg = ((corridor or strip.corridors[-1]).landing_heading_deg + 180.0) % 360.0
    east, north = convert_heading_to_vector(heading_deg)
    offset_m = strip.length_m / 2 - LINE_UP_OFFSET_M
    east_m, north_m = strip.east_m - east * offset_m, strip.north_m - north * offset_m
    return InitialConditions(east_m, north_m, heading_deg, parking_brake=parking_brake)


def compute_initial_pose(
    start: InitialConditions, aircraft: Aircraft, terrain: Terrain, wind: Wind
) -> tuple[Vector, Quaternion, Vector]:
    """Return the position, attitude and velocity, with the suspension fully extended."""
    elevation_m = terrain.get_elevation_m(start.east_m, start.north_m)
    ground_point = (start.east_m, start.north_m, elevation_m)
    _, normal = measure_ground_plane(terrain, ground_point)
    rotation = compute_initial_attitude(start, aircraft.standing_pitch_deg, normal)
    wheel_heights_m = _compute_wheel_heights_m(aircraft, terrain, ground_point, rotation)
    offset_m = -min(wheel_heights_m) + (start.height_m or 0.0)
    position = (ground_point[0], ground_point[1], ground_point[2] + offset_m)
    return (
        position,
        (rotation[0], rotation[1], rotation[2], rotation[3]),
        compute_initial_velocity(start, wind, position),
    )


def settle_suspension(airframe: Airframe, ground: Ground, start: InitialConditions) -> None:
    """Bring the suspension to equilibrium before t = 0, then move back to `start`."""
    for tick in range(SETTLING_TICKS):
        airframe.apply_ground_forces(ground, brake=1.0, steering=0.0)
        airframe.step_tick()
        if tick in TYRE_RELEASE_TICKS:
            for contact in airframe.main_contacts:
                contact.patch.release_deflection()
        if (tick + 1) % VELOCITY_RESET_INTERVAL_TICKS == 0:
            airframe.set_velocity(ZERO)
    (east_m, north_m, _), origin = airframe.pose.position, airframe.space.origin
    start_elevation_m = ground.terrain.get_elevation_m(start.east_m, start.north_m)
    rise_m = start_elevation_m - ground.terrain.get_elevation_m(east_m, north_m)
    airframe.space.origin = (
        origin[0] + start.east_m - east_m,
        origin[1] + start.north_m - north_m,
        origin[2] + rise_m,
    )
    airframe.set_velocity(ZERO)


def compute_initial_velocity(start: InitialConditions, wind: Wind, position: Vector) -> Vector:
    if start.height_m is None:
        return ZERO
    east, north = convert_heading_to_vector(start.heading_deg)
    wind_mps = wind.sample_velocity(*position, 0.0)
    return (
        wind_mps[0] + east * start.speed_mps,
        wind_mps[1] + north * start.speed_mps,
        -start.sink_mps,
    )


def compute_initial_attitude(
    start: InitialConditions, standing_pitch_deg: float, normal: Vector
) -> LQuaternionf:
    """For a standing start, pitch is relative to the ground plane with normal `normal`."""
    rotation, heading_deg = LQuaternionf(), start.heading_deg
    if start.height_m is not None:
        rotation.set_hpr((-heading_deg, start.pitch_deg, start.roll_deg))
        return rotation
    up, pitch_rad = LVector3f(*normal), math.radians(standing_pitch_deg)
    corrected_deg = heading_deg
    for _ in range(3):  # On a cross slope, pitching up also turns the heading downhill.
        east, north = convert_heading_to_vector(corrected_deg)
        tangent = LVector3f(east, north, -(east * up.x + north * up.y) / up.z).normalized()
        forward = tangent * math.cos(pitch_rad) + up * math.sin(pitch_rad)
        corrected_deg += wrap_angle_deg(heading_deg - compute_bearing_deg(forward.x, forward.y))
    look_at(rotation, forward, up)
    return rotation


def _compute_wheel_heights_m(
    aircraft: Aircraft, terrain: Terrain, centre: Vector, rotation: LQuaternionf
) -> list[float]:
    heights_m = []
    for config in aircraft.list_contacts():
        arm = rotation.xform(LVector3f(*create_contact(config).extended_position_m))
        hub = (centre[0] + arm.x, centre[1] + arm.y, centre[2] + arm.z)
        distance_m, normal = measure_ground_plane(terrain, hub)
        heights_m.append((distance_m - config.radius_m) / normal[2])
    return heights_m
