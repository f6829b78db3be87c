"""A braked wheel on a sprung leg: two rigid bodies and two hinge joints."""

import math

import msgspec
from panda3d.bullet import BulletCylinderShape, BulletHingeConstraint, BulletSphereShape, X_up
from panda3d.core import LPoint3f, LQuaternionf, LVector3f

from game.aircraft.gear_config import LegWheelConfig
from game.common.coordinates import ZERO, Vector, wrap_angle_deg
from game.common.math_utils import clamp_value
from game.common.units import TICK_S
from game.physics.gear.contact import ContactSnapshot, GearContact, SavedContact
from game.physics.gear.ski import create_tyre_or_ski
from game.physics.gear.tyre import Tyre
from game.physics.physics_world import Body, PhysicsSpace
from game.physics.pose import Pose
from game.world.ground import Ground

HINGE_LIMIT_DEG = 5.0
HINGE_LIMIT_SOFTNESS_BIAS_RELAXATION = (0.9, 0.3, 1.0)
LEG_RADIUS_M = 0.1
# Far above the real value: with less, Bullet's solver lets the hinges collapse.
BODY_INERTIA_M2 = 0.25
BEARING_NM_PER_KG = 0.6  # stops a wheel soon after take-off
REBOUND_DAMPING_FACTOR = 2.0  # more damping in extension suppresses bounces
MAX_BEND_DEG = 11.0
BEND_RATE_DPS = 45.0
DAMAGED_SPRING_FRACTION = 0.8
DAMAGED_ROLLING_DRAG = 0.06
BRAKE_FRACTION_OF_GRIP = 0.9  # the remainder keeps the wheel turning, so that it can steer
DIFFERENTIAL_BRAKING = 0.5  # full steering releases this fraction of the outer brake
BRAKE_COMPLIANCE_DEG = 0.3
BRAKE_CORRECTION_PER_TICK = 0.2  # fraction of the angle error
MIN_SKID_SPEED_MPS, SKID_RIM_SPEED_FRACTION = 3.0, 0.7
UNLIMITED_IMPULSE = 1e9


class LegWheelState(msgspec.Struct):
    is_damaged: bool = False
    bend_deg: float = 0.0  # offset of the hinge's whole range, limits included
    compression_deg: float = -HINGE_LIMIT_DEG
    rotation_deg: float = 0.0  # unwrapped
    axle_angle_deg: float = 0.0  # Bullet's wrapped angle at the latest reading
    rotation_rate_dps: float = 0.0
    brake_anchor_deg: float = 0.0  # the rotation_deg at which friction holds the wheel


class LegWheel(GearContact[LegWheelState]):
    config: LegWheelConfig
    patch: Tyre

    def __init__(self, config: LegWheelConfig) -> None:
        super().__init__(config)
        self.state = LegWheelState()
        self.patch = create_tyre_or_ski(config, config.width_m, config.body_mass_kg)
        self.mass_kg = 2 * config.body_mass_kg
        self._outer_brake_release = -config.side * DIFFERENTIAL_BRAKING

    @property
    def extended_position_m(self) -> Vector:
        hinge, hub = self.config.hinge_m, self.config.position_m
        x, z = hub[0] - hinge[0], hub[2] - hinge[2]
        angle_rad = math.radians(HINGE_LIMIT_DEG * self.config.side)
        cos, sin = math.cos(angle_rad), math.sin(angle_rad)
        return hinge[0] + x * cos + z * sin, hub[1], hinge[2] + z * cos - x * sin

    def compute_mass_moment(self, reference_mass_kg: float) -> Vector:
        hinge, hub = LVector3f(*self.config.hinge_m), LVector3f(*self.extended_position_m)
        moment = ((hinge + hub) / 2 + hub) * (self.config.body_mass_kg / reference_mass_kg)
        return moment.x, moment.y, moment.z

    def attach_bodies(
        self, space: PhysicsSpace, fuselage: Body, centre_m: Vector, first_layer: int
    ) -> None:
        config, mass_kg = self.config, self.config.body_mass_kg
        inertia = (mass_kg * BODY_INERTIA_M2,) * 3
        leg_shape = BulletSphereShape(LEG_RADIUS_M)
        wheel_shape = BulletCylinderShape(config.radius_m, config.width_m, X_up)
        leg = space.add_dynamic_body([(leg_shape, ZERO)], mass_kg, inertia, first_layer)
        wheel = space.add_dynamic_body([(wheel_shape, ZERO)], mass_kg, inertia, first_layer << 1)
        self._space, self.wheel, self.bodies = space, wheel, (leg, wheel)
        leg_node, self._wheel_node = leg.node(), wheel.node()

        hinge, hub = LPoint3f(*config.hinge_m), LPoint3f(*config.position_m)
        half_leg = LPoint3f((hub - hinge) / 2)
        pivot = LPoint3f(hinge + LVector3f(*centre_m))
        axis, axle = LVector3f(0, config.side, 0), LVector3f(1, 0, 0)
        self._hinge = BulletHingeConstraint(fuselage.node(), leg_node, pivot, -half_leg, axis, axis)
        self._hinge_frames = (self._hinge.get_frame_a(), self._hinge.get_frame_b())
        self._hinge.set_param(BulletHingeConstraint.CP_stop_cfm, 0.0)
        self._axle = BulletHingeConstraint(leg_node, wheel.node(), half_leg, LPoint3f(), axle, axle)
        for joint in (self._hinge, self._axle):
            space.world.bullet.attach_constraint(joint, True)

        extension = LQuaternionf()
        extension.set_from_axis_angle(HINGE_LIMIT_DEG, axis)
        for body, offset in ((leg, half_leg), (wheel, half_leg * 2)):
            body.set_pos_quat(fuselage, pivot + extension.xform(offset), extension)
        self.enter_flight_mode()

    def set_centre(self, centre_m: Vector) -> None:
        pivot = LPoint3f(*self.config.hinge_m) + LVector3f(*centre_m)
        fuselage_frame, leg_frame = self._hinge_frames
        self._hinge.set_frames(fuselage_frame.set_pos(pivot), leg_frame)

    def apply_ground_forces(
        self, ground: Ground, pose: Pose, brake: float, steering: float
    ) -> None:
        state, tyre = self.state, self.patch
        is_bending = state.is_damaged and state.bend_deg < MAX_BEND_DEG
        if is_bending:
            state.bend_deg += BEND_RATE_DPS * TICK_S
        if self._is_locked_extended or is_bending:
            self._set_max_compression(HINGE_LIMIT_DEG)
        previous_compression_deg = state.compression_deg
        self.read_joints()
        self._update_spring(is_extending=state.compression_deg < previous_compression_deg)
        if tyre.sample_ground(ground, self._space.get_position(self.wheel)):
            node, tyre.is_forgiving = self._wheel_node, not self.can_castor
            v, w = node.get_linear_velocity(), node.get_angular_velocity()
            force_n = tyre.compute_force_n((v[0], v[1], v[2]), pose.right_axis, (w[0], w[1], w[2]))
            (x, y, z), offset_m = tyre.normal, -tyre.radius_m
            if tyre.is_sliding:
                # A ski's pivot transmits no pitching moment, and nor does pressure on a rim.
                axle = LVector3f(*pose.right_axis)
                side_n = axle * axle.dot(force_n)
                node.apply_central_force(LVector3f(*force_n) - side_n)
                force_n = side_n.x, side_n.y, side_n.z
            node.apply_force(force_n, (x * offset_m, y * offset_m, z * offset_m))
        if brake:
            brake *= 1 - max(self._outer_brake_release * steering, 0.0)
        self._update_brake(brake)

    def take_snapshot(self) -> ContactSnapshot:
        state, tyre = self.state, self.patch
        return ContactSnapshot(
            self.config.name,
            tyre.load_n,
            state.rotation_deg,
            state.compression_deg,
            state.bend_deg,
            0.0,
            0.0,
            tyre.pitch_deg,
            tyre.sinkage_m,
            tyre.spray,
        )

    def enter_flight_mode(self) -> None:
        super().enter_flight_mode()
        self._hinge.enable_motor(False)
        self._set_max_compression(-HINGE_LIMIT_DEG)  # An unlocked leg would swing under high g.
        bearing_nm = self.config.body_mass_kg * BEARING_NM_PER_KG
        self._axle.enable_angular_motor(True, 0.0, bearing_nm * TICK_S)

    def read_joints(self) -> None:
        state = self.state
        state.compression_deg = self._hinge.get_hinge_angle() - state.bend_deg
        axle_angle_deg = self._axle.get_hinge_angle()
        step_deg = wrap_angle_deg(axle_angle_deg - state.axle_angle_deg)
        state.axle_angle_deg = axle_angle_deg
        state.rotation_deg += step_deg
        state.rotation_rate_dps = step_deg / TICK_S

    @property
    def is_damaged(self) -> bool:
        return self.state.is_damaged

    def apply_damage(self) -> None:
        self.state.is_damaged = True

    def restore_state(self, saved: SavedContact[LegWheelState]) -> None:
        super().restore_state(saved)
        self._set_max_compression(-HINGE_LIMIT_DEG)  # The limits depend on the restored bend_deg.

    def _set_max_compression(self, max_deg: float) -> None:
        self._is_locked_extended = max_deg == -HINGE_LIMIT_DEG
        low_deg, high_deg = self.state.bend_deg - HINGE_LIMIT_DEG, self.state.bend_deg + max_deg
        self._hinge.set_limit(low_deg, high_deg, *HINGE_LIMIT_SOFTNESS_BIAS_RELAXATION)

    def _update_spring(self, is_extending: bool) -> None:
        """Model the spring and damper with the hinge's motor.

        A motor with constraint force mixing is a damper that Bullet solves implicitly, so it is
        stable. Its target is the rate at which the spring and damper torques cancel.
        """
        config, state = self.config, self.state
        spring_nm = config.spring_nm_per_deg * (state.compression_deg + HINGE_LIMIT_DEG)
        if state.is_damaged:
            spring_nm *= DAMAGED_SPRING_FRACTION
        # With less damping, the target rate would overshoot in one tick, and the leg would diverge.
        min_nms_per_deg = config.spring_nm_per_deg * TICK_S
        damper_nms = math.degrees(max(config.damper_nms_per_deg, min_nms_per_deg))
        if is_extending:
            damper_nms *= REBOUND_DAMPING_FACTOR
        # Bullet solves impulse × softness = rate error × the leg's inertia.
        softness = config.body_mass_kg * BODY_INERTIA_M2 / (damper_nms * TICK_S)
        self._hinge.set_param(BulletHingeConstraint.CP_cfm, softness)
        self._hinge.enable_angular_motor(True, -spring_nm / damper_nms, UNLIMITED_IMPULSE)

    def _update_brake(self, brake: float) -> None:
        """Model dry friction with the axle's motor. It holds an angle, so there is no creep."""
        config, state, tyre = self.config, self.state, self.patch
        surface, rolling_mps = tyre.surface, tyre.rolling_mps
        drag_n = (
            surface.rolling_resistance + DAMAGED_ROLLING_DRAG * state.is_damaged
        ) * tyre.load_n
        if brake:
            rim_mps = math.radians(state.rotation_rate_dps) * tyre.radius_m
            is_skidding = (
                rolling_mps > MIN_SKID_SPEED_MPS and rim_mps < SKID_RIM_SPEED_FRACTION * rolling_mps
            )
            if not is_skidding:
                max_n = BRAKE_FRACTION_OF_GRIP * surface.friction_coefficient * tyre.load_n
                drag_n = max(drag_n, min(drag_n + brake * config.brake_n, max_n))
        torque_nm = drag_n * tyre.radius_m + config.body_mass_kg * BEARING_NM_PER_KG
        rotation_deg = state.rotation_deg
        state.brake_anchor_deg = anchor_deg = clamp_value(
            state.brake_anchor_deg,
            rotation_deg - BRAKE_COMPLIANCE_DEG,
            rotation_deg + BRAKE_COMPLIANCE_DEG,
        )
        target_rate = math.radians(anchor_deg - rotation_deg) * BRAKE_CORRECTION_PER_TICK / TICK_S
        self._axle.enable_angular_motor(True, target_rate, torque_nm * TICK_S)
