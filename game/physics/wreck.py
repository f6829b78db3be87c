"""Physics after a crash: one rigid body, which loses each part whose joint is overloaded."""

import math
from typing import NamedTuple

from panda3d.core import LVector3f

from game.aircraft.breakup_layout import GEAR_PARTS, PartLayout, PartName
from game.common.coordinates import Vector
from game.common.math_utils import map_to_unit
from game.common.units import TICK_S
from game.physics.airframe import Airframe
from game.physics.collision_hull import is_box_touching
from game.physics.debris_field import FIRST_GROUND_LAYER, DebrisField
from game.physics.pose import Pose
from game.physics.wreck_body import WreckBody, to_vector
from game.world.ground import Ground
from game.world.terrain import Obstacle


class JointLimit(NamedTuple):
    """The sudden velocity change of a part, which is its impulse per kg, that breaks its joint."""

    struck_mps: float  # at the point of contact
    inertial_mps: float  # at its centre, when the impact is on another part
    scrape_mps: float = math.inf  # the speed at which any contact tears the part off


_WING_LIMIT, _GEAR_LIMIT = JointLimit(8.0, 13.0, 22.0), JointLimit(5.5, 24.0)
JOINT_LIMITS: dict[PartName, JointLimit] = {
    "left_wing": _WING_LIMIT,
    "right_wing": _WING_LIMIT,
    "tail": JointLimit(9.0, 16.0, 27.0),
    "engine": JointLimit(11.0, 22.0, 30.0),
    "left_gear": _GEAR_LIMIT,
    "right_gear": _GEAR_LIMIT,
    "nose_gear": _GEAR_LIMIT,
}
LOAD_DECAY_PER_TICK = 0.85  # The solver spreads one impact over several ticks.
MIN_IMPACT_MPS = 0.8  # A smaller velocity change in one tick loads no joint.
TRANSMITTED_FRACTION = 0.5  # of a breaking joint's limit, which reaches the rest of the wreck
STRUCK_SPEED_FRACTION, THROWN_SPEED_FRACTION = 0.35, 0.55  # kept by a part that detaches
# Rigid bodies do not deform, so an impact on the cabin removes up to this fraction of the speed.
MAX_CRUSH_LOSS, CRUSH_RANGE_MPS = 0.45, (3.0, 16.0)
CROWN_IMPULSE_FRACTION = 0.2  # of the wreck's momentum, when a part enters a tree's crown
MIN_CROWN_STRIKE_MPS = 4.0
# A wreck has no drag on single parts, so the somersault over submerged gear has a set rate.
FLIP_RAD_PER_S, FLIP_TIMEOUT_S, FLIPPED_UP_Z = 2.2, 2.0, -0.75

type Contacts = list[tuple[PartName | None, LVector3f]]  # None is the cabin; arms are in world axes


def _measure_distance_m(part: PartLayout, point_m: Vector) -> float:
    return min(
        math.hypot(
            *(max(abs(point_m[i] - box.centre_m[i]) - box.size_m[i] / 2, 0.0) for i in range(3))
        )
        for box in part.boxes
    )


class WreckPhysics:
    """Replaces the bodies of `airframe`, and updates `airframe.pose` from then on."""

    def __init__(
        self,
        airframe: Airframe,
        ground: Ground,
        debris: DebrisField,
        mass_kg: float,
        is_flipping: bool = False,
    ) -> None:
        """With `is_flipping`, water has tripped the gear, and the wreck goes over its nose."""
        self._flip_remaining_s = FLIP_TIMEOUT_S * is_flipping
        self._airframe, self._ground, self._debris = airframe, ground, debris
        cabin, parts = debris.layout
        cabin_kg = mass_kg - sum(part.mass_kg for part in parts.values())
        self._cabin = cabin._replace(mass_kg=max(cabin_kg, 0.1 * mass_kg))
        bullet = airframe.space.world.bullet
        for joint in list(bullet.get_constraints()):
            bullet.remove(joint)
        for body in airframe.bodies:
            bullet.remove(body.node())
        for contact in airframe.contacts:
            contact.enter_flight_mode()
            if contact.is_collapsed:
                debris.detach_part(GEAR_PARTS[contact.config.name], airframe.pose, 0.5)
        self._attached = {name: part for name, part in parts.items() if name not in debris.bodies}
        self._loads = dict.fromkeys(self._attached, 0.0)  # fractions of the joints' limits
        self._struck_crowns: set[tuple[Obstacle, PartName | None]] = set()
        self._body = self._create_body(airframe.pose)

    @property
    def bodies(self) -> list[WreckBody]:
        return [self._body, *self._debris.bodies.values()]

    def step_tick(self, wind_mps: Vector) -> None:
        body, space = self._body, self._airframe.space
        if not self._debris.prepare_tick(wind_mps, body):
            return
        if self._flip_remaining_s > 0:
            self._continue_flip()
        before = body.get_aircraft_pose()
        velocity, spin = body.node.get_linear_velocity(), body.node.get_angular_velocity()
        crown_contacts = self._strike_crowns(before)
        space.update_origin(before.position)
        space.world.step_tick()
        self._debris.read_poses()
        if not body.is_frozen:
            body.read_pose()
            self._resolve_impact(velocity, spin, crown_contacts)
        self._airframe.pose = self._body.get_aircraft_pose()

    def _continue_flip(self) -> None:
        pose = self._body.pose
        self._body.node.set_angular_velocity(LVector3f(*pose.right_axis) * -FLIP_RAD_PER_S)
        is_inverted = pose.up_axis[2] < FLIPPED_UP_Z
        self._flip_remaining_s = 0.0 if is_inverted else self._flip_remaining_s - TICK_S

    def _create_body(self, aircraft_pose: Pose) -> WreckBody:
        parts = [self._cabin, *self._attached.values()]
        space = self._airframe.space
        return WreckBody(space, self._ground, parts, aircraft_pose, FIRST_GROUND_LAYER)

    def _list_parts(self) -> list[tuple[PartName | None, PartLayout]]:
        return [(None, self._cabin), *self._attached.items()]

    def _compute_arm(self, point_m: Vector) -> LVector3f:
        """Return the world offset of `point_m`, in the aircraft's axes, from the centre of mass."""
        offset = LVector3f(*point_m) - LVector3f(*self._body.centre_m)
        return LVector3f(*self._body.pose.to_world(to_vector(offset)))

    def _strike_crowns(self, pose: Pose) -> Contacts:
        """A crown has no collider. It gives one impulse to each part that enters it."""
        body, contacts = self._body, list[tuple[PartName | None, LVector3f]]()
        if math.hypot(*pose.velocity) < MIN_CROWN_STRIKE_MPS:
            return contacts
        for tree in body.obstacles:
            distance_m = math.dist((tree.east_m, tree.north_m), body.pose.position[:2])
            if tree.kind != "tree" or distance_m > body.radius_m + tree.radius_m:
                continue
            for name, part in self._list_parts():
                if (tree, name) not in self._struck_crowns and is_box_touching(
                    pose, part.boxes[0], tree
                ):
                    self._struck_crowns.add((tree, name))
                    arm = self._compute_arm(part.centre_m)
                    momentum = body.node.get_linear_velocity() * body.mass_kg
                    body.node.apply_impulse(momentum * -CROWN_IMPULSE_FRACTION, arm)
                    contacts.append((name, arm))
        return contacts

    def _find_contacts(self) -> Contacts:
        body, contacts = self._body, list[tuple[PartName | None, LVector3f]]()
        for manifold in self._airframe.space.world.bullet.get_manifolds():
            is_first = manifold.node0 == body.node
            if not is_first and manifold.node1 != body.node:
                continue
            for point in manifold.get_manifold_points():
                if point.applied_impulse > 0:
                    local = point.local_point_a if is_first else point.local_point_b
                    point_m = to_vector(LVector3f(*local) + LVector3f(*body.centre_m))
                    name, _ = min(
                        self._list_parts(), key=lambda item: _measure_distance_m(item[1], point_m)
                    )
                    contacts.append((name, self._compute_arm(point_m)))
        return contacts

    def _resolve_impact(self, velocity: LVector3f, spin: LVector3f, contacts: Contacts) -> None:
        """Load the joints with the change from `velocity` and `spin`, which preceded the tick."""
        body, loads = self._body, self._loads
        for name in loads:
            loads[name] *= LOAD_DECAY_PER_TICK
        change = body.node.get_linear_velocity() - velocity
        spin_change = body.node.get_angular_velocity() - spin
        if change.length() + spin_change.length() * body.radius_m < MIN_IMPACT_MPS:
            return
        struck_loads: dict[PartName | None, float] = {}
        for struck, arm in contacts + self._find_contacts():
            limit_mps = JOINT_LIMITS[struck].struck_mps if struck else math.inf
            load = (change + spin_change.cross(arm)).length() / limit_mps
            if struck and (velocity + spin.cross(arm)).length() > JOINT_LIMITS[struck].scrape_mps:
                loads[struck] = math.inf
            struck_loads[struck] = max(struck_loads.get(struck, 0.0), load)

        # A joint that breaks passes on only a part of the impulse that stopped the rigid body.
        overload = min(struck_loads.values(), default=0.0)
        if overload > 1:
            change *= TRANSMITTED_FRACTION / overload
            spin_change *= TRANSMITTED_FRACTION / overload
        if None in struck_loads:
            crush_loss = MAX_CRUSH_LOSS * map_to_unit(change.length(), *CRUSH_RANGE_MPS)
            change -= (velocity + change) * crush_loss
        for name in self._attached:
            # The centre's change is used alone, as the tip speed limit removes most of the spin's.
            inertial_load = change.length() / JOINT_LIMITS[name].inertial_mps
            loads[name] += max(struck_loads.get(name, 0.0), inertial_load)

        broken = [name for name in self._attached if loads[name] > 1]
        if broken:
            body.set_velocities(velocity, spin)
            before = body.get_aircraft_pose()
            for name in broken:
                fraction = STRUCK_SPEED_FRACTION if name in struck_loads else THROWN_SPEED_FRACTION
                self._debris.detach_part(name, before, fraction)
                del self._attached[name], loads[name]
        body.set_velocities(velocity + change, spin + spin_change)
        if broken:
            body.remove_body()
            self._body = self._create_body(body.get_aircraft_pose())
