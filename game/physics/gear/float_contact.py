"""A float, rigid with the fuselage. It planes on water, and slides on its keel elsewhere."""

import copy
import math

import msgspec

from game.aircraft.float_config import FloatContactConfig, list_support_points
from game.aircraft.hydrodynamics import MAX_RUDDER_RAD, FloatHull
from game.common.coordinates import ZERO, Vector
from game.common.units import TICK_S
from game.physics.gear.contact import ContactPatch, ContactSnapshot, GearContact, SavedContact
from game.physics.gear.float_support import FloatSupport
from game.physics.gear.tyre import measure_ground_plane
from game.physics.physics_world import Body, PhysicsSpace
from game.physics.pose import Pose, compute_point_velocity
from game.world.ground import Ground
from game.world.surface_materials import SURFACE_MATERIALS
from game.world.water import BED_GRADIENT, Water, WaterSample

BOW_KEEL_FRACTION = 0.6  # of the forebody, where the keel starts to rise
SAMPLE_INTERVAL_TICKS = 8
# Below these speeds the hull's loads vary slowly, so each evaluation serves two ticks.
MAX_STEADY_SPEED_MPS, MAX_STEADY_RISE_MPS = 26.0, 0.6
SUPPORT_MARGIN_M = 0.03
BOW_WHEEL_STEER_RAD, BOW_WHEEL_STEER_MPS = 0.6, 5.0  # The angle halves at this speed.
BED_SURFACE = SURFACE_MATERIALS["sand"]
BED_GRADIENT_STEP_M, MAX_BED_GRADIENT = 0.5, 1.5


class FloatState(msgspec.Struct):
    steering: float = 0.0
    wheel_rotation_deg: float = 0.0
    water_drag_n: float = 0.0
    planing_fraction: float = 0.0
    is_in_water: bool = False
    is_aground: bool = False  # the keel touches
    is_on_wheels: bool = False
    water_force_n: Vector = ZERO  # in world axes, at the step
    water_torque_nm: Vector = ZERO
    water_clearance_m: float = 0.0
    water: WaterSample = WaterSample()
    is_near_bed: bool = True
    bed_gradient: float = BED_GRADIENT  # the depth at the step / its distance from the shore
    ticks_until_sample: int = 0
    supports: tuple[FloatSupport, ...] = ()

    def copy_deeply(self) -> FloatState:
        return msgspec.structs.replace(self, supports=tuple(map(copy.copy, self.supports)))


class Float(GearContact[FloatState]):
    """The owner sets `water`, `t` and `is_forgiving` before each `apply_ground_forces`."""

    config: FloatContactConfig
    water: Water
    t = 0.0
    is_forgiving = False

    def __init__(self, config: FloatContactConfig) -> None:
        super().__init__(config)
        self._hull = FloatHull(config.floats)
        self._points = list_support_points(config.floats, config.is_amphibious)
        supports = tuple(FloatSupport(config.floats.displacement_kg) for _ in self._points)
        self.state, self.patch = FloatState(supports=supports), ContactPatch()
        rigging_rad = math.radians(config.floats.rigging_deg)
        self._sin, self._cos = math.sin(rigging_rad), math.cos(rigging_rad)

    def attach_bodies(
        self, space: PhysicsSpace, fuselage: Body, centre_m: Vector, first_layer: int
    ) -> None:
        self._fuselage_node = fuselage.node()
        self.set_centre(centre_m)

    def set_centre(self, centre_m: Vector) -> None:
        x, y, z = self.config.position_m
        self._arm_m = (x, y + centre_m[1], z + centre_m[2])

    def apply_ground_forces(
        self, ground: Ground, pose: Pose, brake: float, steering: float
    ) -> None:
        state, patch = self.state, self.patch
        step, arm = pose.transform_point(self.config.position_m), pose.to_world(self._arm_m)
        forward = pose.to_world((0.0, self._cos, -self._sin))
        up = pose.to_world((0.0, self._sin, self._cos))
        if not state.ticks_until_sample:
            self._sample_surroundings(ground, step, forward)
        state.ticks_until_sample -= 1
        state.steering = steering
        state.is_aground = state.is_on_wheels = False
        east_mps, north_mps, up_mps = pose.velocity
        if (
            state.ticks_until_sample % 2
            or not state.is_in_water
            or abs(up_mps) > MAX_STEADY_RISE_MPS
            or math.hypot(east_mps, north_mps) > MAX_STEADY_SPEED_MPS
        ):
            self._update_water_loads(ground, pose, step, arm, forward, up)
        patch.clearance_m, patch.load_n = state.water_clearance_m, 0.0
        if state.is_in_water:
            patch.load_n = max(state.water_force_n[2], 1.0)
            self._fuselage_node.apply_force(state.water_force_n, arm)
            self._fuselage_node.apply_torque(state.water_torque_nm)
        if state.is_near_bed:
            self._apply_support_forces(ground, pose, step, arm, forward, up, brake)

    def enter_flight_mode(self) -> None:
        state = self.state
        state.is_in_water = state.is_aground = state.is_on_wheels = False
        self.patch.load_n, state.ticks_until_sample = 0.0, 0

    @property
    def is_on_water(self) -> bool:
        return self.patch.surface.name == "water" and self.patch.load_n > 0

    def take_snapshot(self) -> ContactSnapshot:
        state = self.state
        steer_deg = math.degrees(MAX_RUDDER_RAD) * state.steering
        return ContactSnapshot(
            self.config.name, self.patch.load_n, state.wheel_rotation_deg, steer_deg=steer_deg
        )

    def save_state(self) -> SavedContact[FloatState]:
        return SavedContact(self.state.copy_deeply(), copy.copy(self.patch))

    def restore_state(self, saved: SavedContact[FloatState]) -> None:
        self.state, self.patch = saved.state.copy_deeply(), copy.copy(saved.patch)

    def _sample_surroundings(self, ground: Ground, step: Vector, forward: Vector) -> None:
        """Update what varies slowly: the surface, the current, the sea state and the depth."""
        state, (east_m, north_m, alt_m) = self.state, step
        state.ticks_until_sample = SAMPLE_INTERVAL_TICKS
        self.patch.surface = surface = ground.get_surface(east_m, north_m)
        if surface.name != "water":
            state.water, state.is_near_bed, state.bed_gradient = WaterSample(), True, BED_GRADIENT
            return
        state.water = self.water.sample(east_m, north_m, self.t)
        offshore_m = self.water.get_offshore_distance_m(east_m, north_m)
        state.bed_gradient = state.water.depth_m / offshore_m if offshore_m else BED_GRADIENT
        length_m = self.config.floats.length_m
        bed_m = ground.terrain.get_elevation_m(east_m, north_m) - state.water.depth_m
        ahead_m = east_m + forward[0] * length_m, north_m + forward[1] * length_m
        state.is_near_bed = alt_m - bed_m < length_m * (
            0.25 + abs(forward[2])
        ) or not self.water.get_offshore_distance_m(*ahead_m)

    def _update_water_loads(
        self, ground: Ground, pose: Pose, step: Vector, arm: Vector, forward: Vector, up: Vector
    ) -> None:
        state, shape = self.state, self._hull.shape
        state.is_in_water, state.water_drag_n, state.planing_fraction = False, 0.0, 0.0
        if self.patch.surface.name != "water":
            state.water_clearance_m = math.inf
            return
        (east_m, north_m, alt_m), (fx, fy, fz), water = step, forward, state.water
        step_m = ground.terrain.get_elevation_m(east_m, north_m) - alt_m
        bow_m, stern_m = step_m - fz * shape.forebody_m, step_m + fz * shape.afterbody_m
        if water.wave_height_m and step_m > -shape.forebody_m:
            get_offset_m, t = self.water.compute_wave_offset_m, self.t
            fore_m, aft_m = shape.forebody_m, shape.afterbody_m
            bow_m += get_offset_m(east_m + fx * fore_m, north_m + fy * fore_m, t, water)
            step_m += get_offset_m(east_m, north_m, t, water)
            stern_m += get_offset_m(east_m - fx * aft_m, north_m - fy * aft_m, t, water)
        state.water_clearance_m = -max(
            step_m, step_m + (bow_m - step_m) * BOW_KEEL_FRACTION, stern_m - shape.stern_keel_m
        )
        if state.water_clearance_m >= 0:
            return
        state.is_in_water = True
        (rx, ry, rz), (ux, uy, uz), (wx, wy, wz) = pose.right_axis, up, pose.angular_velocity
        vx, vy, vz = compute_point_velocity(pose.velocity, pose.angular_velocity, arm)
        vx, vy = vx - water.current_east_mps, vy - water.current_north_mps
        loads = self._hull.compute_loads(
            (bow_m, step_m, stern_m),
            (rz, fz, uz),
            (vx * rx + vy * ry + vz * rz, vx * fx + vy * fy + vz * fz, vx * ux + vy * uy + vz * uz),
            (wx * rx + wy * ry + wz * rz, 0.0, wx * ux + wy * uy + wz * uz),
            state.steering,
            water.ripple,
            self.gear_extension,
            self.is_forgiving,
        )
        (x, y, z), (pitch_nm, _, yaw_nm), state.water_drag_n, state.planing_fraction = loads
        state.water_force_n = (
            x * rx + y * fx + z * ux,
            x * ry + y * fy + z * uy,
            x * rz + y * fz + z * uz,
        )
        state.water_torque_nm = (
            pitch_nm * rx + yaw_nm * ux,
            pitch_nm * ry + yaw_nm * uy,
            pitch_nm * rz + yaw_nm * uz,
        )

    def _apply_support_forces(
        self,
        ground: Ground,
        pose: Pose,
        step: Vector,
        step_arm: Vector,
        forward: Vector,
        up: Vector,
        brake: float,
    ) -> None:
        state, patch = self.state, self.patch
        # Between samples, a point that is too high to reach the ground is not measured again.
        sweep_mps = math.hypot(*pose.velocity) + self.config.floats.length_m * math.hypot(
            *pose.angular_velocity
        )
        reach_m = SUPPORT_MARGIN_M + sweep_mps * SAMPLE_INTERVAL_TICKS * TICK_S
        if state.ticks_until_sample == SAMPLE_INTERVAL_TICKS - 1:
            reach_m = math.inf
        for point, support in zip(self._points, state.supports, strict=True):
            if support.clearance_m > reach_m:
                patch.clearance_m = min(patch.clearance_m, support.clearance_m)
                continue
            along_m = point.forward_m
            up_m = point.up_m + point.travel_m * (1 - self.gear_extension)
            x = along_m * forward[0] + up_m * up[0]
            y = along_m * forward[1] + up_m * up[1]
            z = along_m * forward[2] + up_m * up[2]
            position = (step[0] + x, step[1] + y, step[2] + z)
            height_m, normal = measure_ground_plane(ground.terrain, position)
            surface = patch.surface
            if surface.name == "water":
                surface = BED_SURFACE
            if height_m < 0 and (
                offshore_m := self.water.get_offshore_distance_m(position[0], position[1])
            ):
                height_m += state.bed_gradient * offshore_m
                if height_m < 0 and (reach_m == math.inf or support.clearance_m >= 0):
                    support.normal = self._measure_bed_normal(ground, position)
            else:
                support.normal = normal
            support.clearance_m = height_m
            if height_m < patch.clearance_m:
                patch.clearance_m = height_m
            if height_m >= 0:
                support.release_deflection()
                continue
            arm = (step_arm[0] + x, step_arm[1] + y, step_arm[2] + z)
            velocity = compute_point_velocity(pose.velocity, pose.angular_velocity, arm)
            axle, point_brake = pose.right_axis, None
            if point.kind == "keel":
                state.is_aground = True
            elif point.kind == "main_wheel":
                state.is_on_wheels, point_brake = True, brake
                state.wheel_rotation_deg += math.degrees(
                    support.rolling_mps * TICK_S / point.radius_m
                )
            else:
                state.is_on_wheels, point_brake = True, 0.0
                angle_rad = BOW_WHEEL_STEER_RAD * state.steering
                angle_rad /= 1 + (support.rolling_mps / BOW_WHEEL_STEER_MPS) ** 2
                axle = pose.to_world((math.cos(angle_rad), -math.sin(angle_rad), 0.0))
            force_n = support.compute_reaction_n(surface, -height_m, velocity, axle, point_brake)
            patch.load_n += max(support.load_n, 1.0)
            self._fuselage_node.apply_force(force_n, arm)

    def _measure_bed_normal(self, ground: Ground, position: Vector) -> Vector:
        east_m, north_m, _ = position
        bed_m = self._get_bed_elevation_m(ground, east_m, north_m)
        step_m = BED_GRADIENT_STEP_M
        east = (self._get_bed_elevation_m(ground, east_m + step_m, north_m) - bed_m) / step_m
        north = (self._get_bed_elevation_m(ground, east_m, north_m + step_m) - bed_m) / step_m
        scale = min(MAX_BED_GRADIENT / (math.hypot(east, north) + 1e-9), 1.0)
        normal_z = 1 / math.hypot(east * scale, north * scale, 1.0)
        scale *= -normal_z
        return east * scale, north * scale, normal_z

    def _get_bed_elevation_m(self, ground: Ground, east_m: float, north_m: float) -> float:
        depth_m = self.state.bed_gradient * self.water.get_offshore_distance_m(east_m, north_m)
        return ground.terrain.get_elevation_m(east_m, north_m) - depth_m
