"""Simulate a free box with drag, with the interface of Simulation, until it is at rest."""

import math
from collections.abc import Sequence
from typing import Self

import msgspec

from game.aircraft.body_config import BodyConfig
from game.aircraft.forces import Airflow, Force, sum_forces
from game.common.controls import Controls
from game.common.coordinates import Quaternion, Vector
from game.common.units import TICK_S, TICKS_PER_S
from game.physics.gear.tyre import measure_ground_plane
from game.physics.pose import compute_body_axes
from game.physics.rigid_box import BoxWorld, RigidBox
from game.sim.events import Event, Touchdown
from game.sim.initial_conditions import (
    InitialConditions,
    compute_initial_attitude,
    compute_initial_velocity,
)
from game.sim.snapshot import Snapshot, compute_motion_fields
from game.world.atmosphere import compute_air_density_kg_m3
from game.world.environment import Environment
from game.world.ground import Ground
from game.world.terrain import MAX_OBSTACLE_HEIGHT_M, Terrain

CONTACT_TOLERANCE_M = 0.05
# Bullet's contacts creep indefinitely, so a box that is this slow for this long is frozen.
REST_SPEED_MPS, REST_TICKS = 0.05, 60


def _compute_half_height_m(size_m: Vector, attitude: Quaternion, up: Vector) -> float:
    """Return the distance along `up` from the lowest corner to the centre."""
    return sum(
        side_m / 2 * abs(x * up[0] + y * up[1] + z * up[2])
        for side_m, (x, y, z) in zip(size_m, compute_body_axes(attitude), strict=True)
    )


class FreeBody:
    crash = None  # A free body cannot crash.
    stall = 0.0

    def __init__(
        self,
        config: BodyConfig,
        terrain: Terrain,
        environment: Environment,
        position: Vector,
        attitude: Quaternion,
        velocity: Vector,
        world_owner: FreeBody | None = None,
    ) -> None:
        """If `world_owner` is given, share its Bullet world; advance both with step_group."""
        self._world: BoxWorld = (
            world_owner._world if world_owner and world_owner._world.free_layers else BoxWorld()
        )
        self.config, self.terrain, self.environment = config, terrain, environment
        self.ground = Ground(terrain, environment.season)
        self.tick_count = 0
        self.forces: list[Force] = []
        self.has_landed = self.is_at_rest = False
        self._box = RigidBox(
            self._world, config.size_m, config.mass_kg, terrain, position, attitude, velocity
        )
        self._drag = config.create_drag_model()
        self._slow_tick_count = 0
        self._update_airflow()

    @classmethod
    def from_start(
        cls,
        config: BodyConfig,
        terrain: Terrain,
        start: InitialConditions,
        environment: Environment,
    ) -> Self:
        elevation_m = terrain.get_elevation_m(start.east_m, start.north_m)
        ground_point = (start.east_m, start.north_m, elevation_m)
        up = measure_ground_plane(terrain, ground_point)[1]
        rotation = compute_initial_attitude(start, 0.0, up)
        attitude = (rotation[0], rotation[1], rotation[2], rotation[3])
        half_height_m = _compute_half_height_m(config.size_m, attitude, up)
        offset_m = half_height_m / up[2] + (start.height_m or 0.0)
        position = (ground_point[0], ground_point[1], ground_point[2] + offset_m)
        body = cls(
            config,
            terrain,
            environment,
            position,
            attitude,
            compute_initial_velocity(start, environment.wind, position),
        )
        body.has_landed = start.height_m is None
        return body

    @property
    def t(self) -> float:
        return self.tick_count / TICKS_PER_S

    def open_canopy(self, drag_scale: float) -> None:
        """Model a parachute by replacing the box's drag scale with `drag_scale`."""
        self._drag = msgspec.structs.replace(self.config, drag_scale=drag_scale).create_drag_model()

    def step_tick(self, controls: Controls | None = None) -> Sequence[Event]:
        """`controls` is ignored. It matches the signature of Simulation.step_tick."""
        return self.step_group([self])

    @staticmethod
    def step_group(bodies: Sequence[FreeBody]) -> list[Event]:
        """Advance one tick. `bodies` must include every moving body of each shared world."""
        for body in bodies:
            body.tick_count += 1
        moving = [body for body in bodies if not body.is_at_rest]
        for body in moving:
            body._apply_forces()
        for world in {body._world for body in moving}:
            world.step_tick()
        return [event for body in moving for event in body._update_after_step()]

    @property
    def _is_near_ground(self) -> bool:
        return self._clearance_m < MAX_OBSTACLE_HEIGHT_M

    def _apply_forces(self) -> None:
        self.forces = [self._compute_drag(), Force("thrust", (0.0, self.config.thrust_n, 0.0))]
        self._box.apply_force(sum_forces(self.forces)[0], self._is_near_ground)

    def _update_after_step(self) -> Sequence[Event]:
        previous = self._box.pose
        self._box.read_pose()
        pose, thrust_n = self._box.pose, self.config.thrust_n
        is_slow = (
            self._is_near_ground
            and math.hypot(*pose.velocity, *pose.angular_velocity) < REST_SPEED_MPS
            and not thrust_n
        )
        self._slow_tick_count = self._slow_tick_count + 1 if is_slow else 0
        if self._slow_tick_count > REST_TICKS:
            self.is_at_rest = True
            self._box.freeze_body()
        self._update_airflow()
        if self.has_landed or not (self._clearance_m < CONTACT_TOLERANCE_M or self.is_at_rest):
            return []
        self.has_landed = True
        (east_m, north_m, _), (vx, vy, vz) = pose.position, previous.velocity
        position = (east_m, north_m, self.terrain.get_elevation_m(east_m, north_m))
        surface = self.ground.get_surface(east_m, north_m).name
        return [Touchdown(self.t, position, -vz, math.hypot(vx, vy), 0.0, surface)]

    def _compute_drag(self) -> Force:
        """Return the drag, limited so that one tick cannot reverse the air-relative velocity."""
        air = self.air
        drag = self._drag.compute_force(
            air.s, air.u, air.w, air.angular_velocity, air.density_kg_m3 / 2
        )
        x, y, z = (
            math.copysign(min(abs(force_n), abs(speed_mps) * self.config.mass_kg / TICK_S), force_n)
            for force_n, speed_mps in zip(drag.force_n, (air.s, air.u, air.w), strict=True)
        )
        return Force(drag.name, (x, y, z))

    def _update_airflow(self) -> None:
        pose = self._box.pose
        height_m, up = measure_ground_plane(self.terrain, pose.position)
        self._clearance_m = height_m - _compute_half_height_m(self.config.size_m, pose.attitude, up)
        self._wind_mps = self.environment.wind.sample_velocity(*pose.position, self.t)
        s, u, w = pose.compute_air_velocity(self._wind_mps)
        angular_velocity = pose.to_body(pose.angular_velocity)
        temperature_c = self.environment.weather.sample_air_mass(
            *pose.position[:2], self.t
        ).temperature_c
        density_kg_m3 = compute_air_density_kg_m3(pose.position[2], temperature_c)
        self.air = Airflow(
            s, u, w, angular_velocity, density_kg_m3=density_kg_m3, agl_m=height_m / up[2]
        )

    @property
    def snapshot(self) -> Snapshot:
        weather = self.environment.weather.sample(*self._box.pose.position, self.t)
        return Snapshot(
            self.t,
            *compute_motion_fields(self._box.pose, self.air, self._clearance_m),
            wind_mps=self._wind_mps,
            mass_kg=self.config.mass_kg,
            air_density_kg_m3=self.air.density_kg_m3,
            in_cloud=weather.in_cloud,
            visibility_m=weather.visibility_m,
            precipitation=weather.precipitation,
            is_snowing=weather.is_snow,
            temperature_c=weather.temperature_c,
        )
