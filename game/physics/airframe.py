"""The aircraft in Bullet: a fuselage body and a list of gear contacts."""

import math
from typing import Any, NamedTuple

from panda3d.bullet import BulletBoxShape
from panda3d.core import LPoint3f, LQuaternionf, LVector3f, TransformState

from game.aircraft.aircraft_file import Aircraft
from game.aircraft.mass_distribution import MassDistribution
from game.common.controls import split_brakes
from game.common.coordinates import ZERO, Quaternion, Vector
from game.physics.gear.contact import SavedContact
from game.physics.gear.factory import create_contact
from game.physics.gear.tail_skid import TailSkid
from game.physics.physics_world import Body, PhysicsSpace, PhysicsWorld
from game.world.ground import Ground

FUSELAGE_LAYER = 1
# Far above any real flight. The limit prevents numerical divergence with extreme parameters.
MAX_ACCELERATION_MPS2 = 1500.0


class SavedBody(NamedTuple):
    position: LPoint3f
    attitude: LQuaternionf
    velocity: LVector3f
    angular_velocity: LVector3f


class SavedAirframe(NamedTuple):
    initial_mass_kg: float
    centre_m: Vector
    origin: Vector
    bodies: list[SavedBody]
    contacts: list[SavedContact[Any]]


class Airframe:
    """`pose` is that of the aircraft file's origin, wherever the centre of gravity is."""

    def __init__(
        self,
        aircraft: Aircraft,
        mass_kg: float,
        position: Vector,
        attitude: Quaternion,
        velocity: Vector,
    ) -> None:
        self.aircraft = aircraft
        self.space = space = PhysicsSpace(position, PhysicsWorld())
        self.contacts = [create_contact(config) for config in aircraft.list_contacts()]
        self.main_contacts = [contact for contact in self.contacts if contact.config.is_main]
        self._gear_mass_kg = sum(contact.mass_kg for contact in self.contacts)

        # The gear hangs low, so the fuselage body sits above the aircraft's centre of mass. Forces
        # act about that centre, or thrust alone would cause a pitching moment.
        fuselage_kg = mass_kg - self._gear_mass_kg
        centre = LVector3f()
        for contact in self.contacts:
            centre += LVector3f(*contact.compute_mass_moment(fuselage_kg))
        centre.x = 0.0
        # The file's origin in the fuselage body's frame: now, and with no off-centre load.
        self._centre_m = self._unloaded_centre_m = (0.0, centre.y, centre.z)
        self._initial_mass_kg, self._force_point_m = mass_kg, self._centre_m
        shapes = [
            (BulletBoxShape(LVector3f(*box.size_m) / 2), (x, y + centre.y, z + centre.z))
            for box in aircraft.hull
            for x, y, z in [box.centre_m]
        ]
        inertia = self._compute_inertia(fuselage_kg)
        self.fuselage = space.add_dynamic_body(shapes, fuselage_kg, inertia, FUSELAGE_LAYER)
        rotation = LQuaternionf(*attitude)
        self.fuselage.set_pos_quat(rotation.xform(-centre), rotation)
        self._node = self.fuselage.node()

        self.bodies: list[Body] = [self.fuselage]
        for contact in self.contacts:
            first_layer = FUSELAGE_LAYER << len(self.bodies)
            contact.attach_bodies(space, self.fuselage, self._centre_m, first_layer)
            self.bodies += contact.bodies
        self.gear_bodies = self.bodies[1:]
        self.tail_skid = TailSkid(aircraft.gear, aircraft.hull) if aircraft.has_nose_wheel else None
        self.set_velocity(velocity)

    def save_state(self) -> SavedAirframe:
        bodies = [
            SavedBody(
                LPoint3f(body.get_pos()),
                LQuaternionf(body.get_quat()),
                body.node().get_linear_velocity(),
                body.node().get_angular_velocity(),
            )
            for body in self.bodies
        ]
        contacts = [contact.save_state() for contact in self.contacts]
        return SavedAirframe(
            self._initial_mass_kg, self._centre_m, self.space.origin, bodies, contacts
        )

    @classmethod
    def from_saved(cls, aircraft: Aircraft, saved: SavedAirframe) -> Airframe:
        airframe = cls(aircraft, saved.initial_mass_kg, saved.origin, (1.0, 0.0, 0.0, 0.0), ZERO)
        airframe._move_fuselage_body(saved.centre_m)
        for body, saved_body in zip(airframe.bodies, saved.bodies, strict=True):
            body.set_pos_quat(saved_body.position, saved_body.attitude)
            body.node().set_linear_velocity(saved_body.velocity)
            body.node().set_angular_velocity(saved_body.angular_velocity)
        for contact, saved_contact in zip(airframe.contacts, saved.contacts, strict=True):
            contact.restore_state(saved_contact)
        airframe.pose = airframe.space.get_pose(airframe.fuselage, airframe._centre_m)
        return airframe

    def set_velocity(self, velocity: Vector) -> None:
        """Give every body `velocity` and no angular velocity."""
        for body in self.bodies:
            body.node().set_linear_velocity(velocity)
            body.node().set_angular_velocity((0, 0, 0))
        self.pose = self.space.get_pose(self.fuselage, self._centre_m)

    def set_mass(self, mass_kg: float, distribution: MassDistribution) -> None:
        """Only the fuselage body's mass and centre change. `pose` stays as it is."""
        fuselage_kg = mass_kg - self._gear_mass_kg
        _, shift_y, shift_z = (cg_m * mass_kg / fuselage_kg for cg_m in distribution.cg_m)
        _, y, z = self._unloaded_centre_m
        self._move_fuselage_body((0.0, y - shift_y, z - shift_z))
        self._node.set_mass(fuselage_kg)
        inertia = LVector3f(*self._compute_inertia(fuselage_kg))
        self._node.set_inertia(inertia + LVector3f(*distribution.added_inertia_kg_m2))
        ratio = self._initial_mass_kg / mass_kg  # The gear's share of the mass has changed.
        self._force_point_m = (0.0, y * ratio - shift_y, z * ratio - shift_z)

    def _move_fuselage_body(self, centre_m: Vector) -> None:
        """A Bullet body's origin is its centre of mass, so move it under its shapes and joints."""
        if centre_m == self._centre_m:
            return
        body, node, rotation = self.fuselage, self._node, LQuaternionf(self.fuselage.get_quat())
        step = rotation.xform(LVector3f(*self._centre_m) - LVector3f(*centre_m))
        self._centre_m = centre_m
        body.set_pos_quat(LPoint3f(body.get_pos() + step), rotation)
        node.set_linear_velocity(
            node.get_linear_velocity() + node.get_angular_velocity().cross(step)
        )
        shapes = list(node.shapes)
        for shape in shapes:
            node.remove_shape(shape)
        for shape, box in zip(shapes, self.aircraft.hull, strict=True):
            position = LVector3f(*box.centre_m) + LVector3f(*centre_m)
            node.add_shape(shape, TransformState.make_pos(position))
        for contact in self.contacts:
            contact.set_centre(centre_m)

    def apply_force(self, force_n: Vector, torque_nm: Vector) -> None:
        """Apply `force_n` and `torque_nm` for one tick, in body axes, at the file's origin."""
        ratio = math.hypot(*force_n, *torque_nm) / (self._initial_mass_kg * MAX_ACCELERATION_MPS2)
        if ratio > 1:
            force_n = (force_n[0] / ratio, force_n[1] / ratio, force_n[2] / ratio)
            torque_nm = (torque_nm[0] / ratio, torque_nm[1] / ratio, torque_nm[2] / ratio)
        (x, y, z), (_, forward_m, up_m), pose = force_n, self._force_point_m, self.pose
        pitch, roll, yaw = torque_nm
        fuselage_torque_nm = (
            pitch + forward_m * z - up_m * y,
            roll + up_m * x,
            yaw - forward_m * x,
        )
        self._node.apply_central_force(pose.to_world(force_n))
        self._node.apply_torque(pose.to_world(fuselage_torque_nm))

    def apply_ground_forces(
        self,
        ground: Ground,
        brake: float,
        steering: float,
        brake_balance: float = 0.0,
        can_castor: bool = False,
    ) -> None:
        left, right = split_brakes(brake, brake_balance)
        for contact in self.contacts:
            wheel_brake = right if contact.config.position_m[0] > 0 else left
            contact.can_castor = can_castor
            contact.apply_ground_forces(ground, self.pose, wheel_brake, steering)
        if self.tail_skid and (loads := self.tail_skid.compute_loads(ground.terrain, self.pose)):
            self.apply_force(*loads)

    def enter_flight_mode(self) -> None:
        for contact in self.contacts:
            contact.enter_flight_mode()

    def step_tick(self) -> None:
        self.space.update_origin(self.pose.position)
        self.space.world.step_tick()
        self.pose = self.space.get_pose(self.fuselage, self._centre_m)

    def _compute_inertia(self, fuselage_kg: float) -> Vector:
        pitch, roll, yaw = (fuselage_kg * radius_m**2 for radius_m in self.aircraft.mass.gyration_m)
        return pitch, roll, yaw
