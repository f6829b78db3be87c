"""Emits dust, snow and spray from the gear and the propeller wash."""

import math

from panda3d.core import LQuaterniond, LVector3d

from game.aircraft.aircraft_file import Aircraft
from game.aircraft.gear_config import ContactConfig
from game.common.coordinates import Vector, convert_heading_to_vector
from game.common.math_utils import clamp_value, map_to_unit
from game.render.effects.particle_types import SURFACE_PARTICLES, THROWN_SNOW, get_surface_particles
from game.render.effects.particles import ParticlePool
from game.sim.events import Touchdown
from game.sim.snapshot import Snapshot
from game.world.terrain import Terrain

CLOUD_SPAWNS_PER_M = 1.3  # behind each main wheel
DEBRIS_SPAWNS_PER_M = 0.6
SATURATION_SPEED_MPS = 22.0  # The spawn rate is constant above this speed.
DUST_VELOCITY_FRACTION = 0.55  # of the aircraft's velocity, inherited by dust

WASH_SPAWN_RATE_HZ = 22.0
WASH_MPS = 11.0
WASH_MAX_HEIGHT_M = 4.0  # Below this, propeller wash and downwash disturb the surface.
SPRAY_SPAWN_RATE_HZ = 36.0
SPRAY_VELOCITY_FRACTION = 0.85
WATER_WASH_OPACITY = 0.3  # relative to that of dust

SNOW_SPAWN_RATE_HZ = 70.0  # for each main ski, at full strength
FULL_SINKAGE_M, FULL_SKID_MPS = 0.12, 4.0  # either one throws snow at full strength
SNOW_SURFACES = ("snow", "packed_snow", "powder")


class TrailEmitter:
    def __init__(self, particles: ParticlePool, terrain: Terrain, aircraft: Aircraft) -> None:
        self._particles = particles
        self._terrain = terrain
        self._engine = aircraft.engine
        self._main_contacts = [contact for contact in aircraft.list_contacts() if contact.is_main]

    def emit_particles(self, dt_s: float, snapshot: Snapshot) -> None:
        if snapshot.crashed or snapshot.clearance_m > WASH_MAX_HEIGHT_M:
            return
        self._emit_propeller_wash(dt_s, snapshot)
        if snapshot.surface != "water":
            self._emit_wheel_dust(dt_s, snapshot)
            self._emit_ski_snow(dt_s, snapshot)
        elif not snapshot.wheels_down and self._main_contacts[0].radius_m:
            self._emit_spray(dt_s, snapshot)

    def on_touchdown(self, snapshot: Snapshot, event: Touchdown) -> None:
        intensity = 0.7 + map_to_unit(event.sink_mps, 0.3, 3.0)
        for _, position in self._locate_main_contacts(snapshot):
            for particle_type in get_surface_particles(event.surface, snapshot.wetness):
                for _ in range(round(4 * intensity)):
                    velocity = self._particles.sample_vector(
                        2.0 * intensity, _compute_dust_velocity(snapshot, 1.5)
                    )
                    ground_plane = self._terrain.get_tangent_plane(position[0], position[1])
                    spawn_position = (position[0], position[1], ground_plane[0] + 0.2)
                    self._particles.spawn_particle(
                        particle_type,
                        spawn_position,
                        velocity,
                        snapshot.wind_mps,
                        ground_plane,
                        intensity,
                    )

    def _locate_main_contacts(self, snapshot: Snapshot) -> list[tuple[ContactConfig, LVector3d]]:
        """Return each main contact with its position in world axes."""
        attitude, centre = LQuaterniond(*snapshot.attitude), LVector3d(*snapshot.position)
        return [
            (contact, LVector3d(centre + attitude.xform(LVector3d(*contact.position_m))))
            for contact in self._main_contacts
        ]

    def _emit_wheel_dust(self, dt_s: float, snapshot: Snapshot) -> None:
        speed_mps = min(snapshot.ground_speed_mps, SATURATION_SPEED_MPS)
        intensity = map_to_unit(speed_mps, 1.0, 12.0) * (0.75 + 0.5 * snapshot.brake)
        if not intensity or not snapshot.wheels_down:
            return
        particles = self._particles
        cloud, debris = get_surface_particles(snapshot.surface, snapshot.wetness)
        for contact, (east_m, north_m, _) in self._locate_main_contacts(snapshot):
            if snapshot.get_contact(contact.name).load_n <= 0.0:
                continue
            for particle_type, spawns_per_m, up_mps in (
                (cloud, CLOUD_SPAWNS_PER_M, 1.0),
                (debris, DEBRIS_SPAWNS_PER_M, 2.4),
            ):
                for age_s in particles.sample_spawn_ages_s(spawns_per_m * speed_mps, dt_s):
                    east = east_m - snapshot.v_east_mps * age_s
                    north = north_m - snapshot.v_north_mps * age_s
                    ground_plane = self._terrain.get_tangent_plane(east, north)
                    velocity = particles.sample_vector(
                        0.9, _compute_dust_velocity(snapshot, up_mps)
                    )
                    position = (east, north, ground_plane[0] + 0.12)
                    particles.spawn_particle(
                        particle_type,
                        position,
                        velocity,
                        snapshot.wind_mps,
                        ground_plane,
                        intensity,
                        age_s,
                    )

    def _emit_ski_snow(self, dt_s: float, snapshot: Snapshot) -> None:
        """A ski's tip ploughs loose snow aside, and its edge throws snow the way that it skids."""
        if not self._main_contacts[0].ski or snapshot.surface not in SNOW_SURFACES:
            return
        particles, rng = self._particles, self._particles.rng
        east, north = convert_heading_to_vector(snapshot.heading_deg)
        skid = (snapshot.v_east_mps * north - snapshot.v_north_mps * east) / FULL_SKID_MPS
        speed_gain = map_to_unit(snapshot.ground_speed_mps, 1.5, 12.0)
        for contact, (east_m, north_m, _) in self._locate_main_contacts(snapshot):
            state = snapshot.get_contact(contact.name)
            if not contact.ski or state.load_n <= 0.0:
                continue
            strength = speed_gain * min(state.sinkage_m / FULL_SINKAGE_M + abs(skid), 1.0)
            for age_s in particles.sample_spawn_ages_s(SNOW_SPAWN_RATE_HZ * strength, dt_s):
                ahead_m = contact.ski.length_m * rng.uniform(-0.2, 0.5)
                x_m = east_m + east * ahead_m - snapshot.v_east_mps * age_s
                y_m = north_m + north * ahead_m - snapshot.v_north_mps * age_s
                ground_plane = self._terrain.get_tangent_plane(x_m, y_m)
                right_mps = (rng.uniform(-4.0, 4.0) + 3.0 * clamp_value(skid)) * speed_gain
                v_east, v_north, up_mps = _compute_dust_velocity(snapshot, rng.uniform(1.5, 5.0))
                particles.spawn_particle(
                    THROWN_SNOW,
                    (x_m, y_m, ground_plane[0] + 0.1),
                    (v_east + north * right_mps, v_north - east * right_mps, up_mps * speed_gain),
                    snapshot.wind_mps,
                    ground_plane,
                    age_s=age_s,
                )

    def _emit_propeller_wash(self, dt_s: float, snapshot: Snapshot) -> None:
        rpm_fraction = map_to_unit(snapshot.rpm, 0.0, self._engine.max_rpm)
        power = max(snapshot.throttle, snapshot.reverse) * rpm_fraction
        proximity = map_to_unit(snapshot.clearance_m, WASH_MAX_HEIGHT_M, 0.5)
        intensity = map_to_unit(power, 0.15, 0.9) * proximity
        particles = self._particles
        cloud, _ = get_surface_particles(snapshot.surface, snapshot.wetness)
        east, north = convert_heading_to_vector(snapshot.heading_deg)
        aft_mps = -WASH_MPS if snapshot.reverse else WASH_MPS * power
        rate_hz = intensity * (WASH_SPAWN_RATE_HZ + min(snapshot.ground_speed_mps, 50.0))
        opacity = 0.7 * intensity * (WATER_WASH_OPACITY if snapshot.on_water else 1.0)
        for age_s in particles.sample_spawn_ages_s(rate_hz, dt_s):
            side = particles.rng.choice((-1, 1)) * particles.rng.uniform(0.3, 1.0)
            east_m = snapshot.east_m - snapshot.v_east_mps * age_s + north * side - east
            north_m = snapshot.north_m - snapshot.v_north_mps * age_s - east * side - north
            ground_plane = self._terrain.get_tangent_plane(east_m, north_m)
            base_velocity = _compute_dust_velocity(snapshot, particles.rng.uniform(0.3, 2.2))
            velocity = (
                base_velocity[0] - east * aft_mps + north * side * 4.0,
                base_velocity[1] - north * aft_mps - east * side * 4.0,
                base_velocity[2],
            )
            position = (east_m, north_m, ground_plane[0] + 0.15)
            particles.spawn_particle(
                cloud, position, velocity, snapshot.wind_mps, ground_plane, opacity, age_s
            )

    def _emit_spray(self, dt_s: float, snapshot: Snapshot) -> None:
        """Emit spray at each main wheel, fast enough to stay in the chase camera's view."""
        proximity = map_to_unit(snapshot.clearance_m, WASH_MAX_HEIGHT_M, 1.0)
        intensity = map_to_unit(snapshot.airspeed_mps, 10.0, 25.0) * proximity
        particles = self._particles
        east, north = convert_heading_to_vector(snapshot.heading_deg)
        for contact, (east_m, north_m, _) in self._locate_main_contacts(snapshot):
            side = math.copysign(1.0, contact.position_m[0])
            ground_plane = self._terrain.get_tangent_plane(east_m, north_m)
            for particle_type in SURFACE_PARTICLES["water"]:
                for age_s in particles.sample_spawn_ages_s(SPRAY_SPAWN_RATE_HZ * intensity, dt_s):
                    lateral_mps = side * particles.rng.uniform(1.0, 6.0)
                    velocity = (
                        snapshot.v_east_mps * SPRAY_VELOCITY_FRACTION + north * lateral_mps,
                        snapshot.v_north_mps * SPRAY_VELOCITY_FRACTION - east * lateral_mps,
                        particles.rng.uniform(1.0, 4.0),
                    )
                    position = (
                        east_m - snapshot.v_east_mps * age_s,
                        north_m - snapshot.v_north_mps * age_s,
                        ground_plane[0],
                    )
                    particles.spawn_particle(
                        particle_type,
                        position,
                        velocity,
                        snapshot.wind_mps,
                        ground_plane,
                        intensity,
                        age_s,
                    )


def _compute_dust_velocity(snapshot: Snapshot, up_mps: float) -> Vector:
    return (
        snapshot.v_east_mps * DUST_VELOCITY_FRACTION,
        snapshot.v_north_mps * DUST_VELOCITY_FRACTION,
        up_mps,
    )
