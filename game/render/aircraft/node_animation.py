"""Maps model node names to a rotation (right-handed) about a local axis, or a translation."""

from collections.abc import Callable, Mapping
from typing import Literal

from panda3d.core import NodePath

from game.aircraft.gear_config import STRUT_TRAVEL_M_PER_DEG
from game.common.math_utils import map_to_unit
from game.common.units import FEET_PER_M
from game.render.aircraft import dials
from game.sim.snapshot import Snapshot

# The axis of a rotation in degrees, or "slide_z" for a translation in metres.
Joint = tuple[Literal["x", "y", "z", "slide_z"], Callable[[Snapshot], float]]

AIR_BRAKE_DEG = 65.0
THROTTLE_DEG = 50.0
STICK_GEAR_RATIO = 0.55  # degrees of stick per degree of control surface
PEDAL_GEAR_RATIO = 0.6
SLIP_BALL_FADE_IN_MPS = (5.0, 20.0)  # when parked, a crosswind gives sideslip but no side force


def _get_leg_angle_deg(snapshot: Snapshot, contact_name: str) -> float:
    contact = snapshot.get_contact(contact_name)
    return contact.compression_deg + contact.bend_deg


AIRFRAME_JOINTS: dict[str, Joint] = {
    "aileron_left": ("x", lambda snapshot: snapshot.aileron_deg),
    "aileron_right": ("x", lambda snapshot: -snapshot.aileron_deg),
    "flap_left": ("x", lambda snapshot: snapshot.flaps_deg),
    "flap_right": ("x", lambda snapshot: snapshot.flaps_deg),
    "air_brake_left": ("x", lambda snapshot: -AIR_BRAKE_DEG * snapshot.air_brake),
    "air_brake_right": ("x", lambda snapshot: -AIR_BRAKE_DEG * snapshot.air_brake),
    "elevator": ("x", lambda snapshot: -snapshot.elevator_deg),
    "rudder": ("z", lambda snapshot: snapshot.rudder_deg),
    "leg_left": ("y", lambda snapshot: _get_leg_angle_deg(snapshot, "left")),
    "leg_right": ("y", lambda snapshot: -_get_leg_angle_deg(snapshot, "right")),
    "tail_fork": ("z", lambda snapshot: snapshot.get_contact("tail").steer_deg),
    "wheel_left": ("x", lambda snapshot: -snapshot.get_contact("left").rotation_deg % 360),
    "wheel_right": ("x", lambda snapshot: -snapshot.get_contact("right").rotation_deg % 360),
    "wheel_tail": ("x", lambda snapshot: -snapshot.get_contact("tail").rotation_deg % 360),
    "leg_nose": ("x", lambda snapshot: -snapshot.get_contact("nose").bend_deg),
    "nose_fork": ("z", lambda snapshot: -snapshot.get_contact("nose").steer_deg),
    "wheel_nose": ("x", lambda snapshot: -snapshot.get_contact("nose").rotation_deg % 360),
    "wing_left": ("y", lambda snapshot: -13.0 * snapshot.crashed),
    "wing_right": ("y", lambda snapshot: 4.0 * snapshot.crashed),
}

AIRFRAME_SLIDERS: dict[str, Joint] = {
    "nose_fork": (
        "slide_z",
        lambda snapshot: STRUT_TRAVEL_M_PER_DEG * snapshot.get_contact("nose").compression_deg,
    ),
}

COCKPIT_JOINTS: dict[str, Joint] = {
    "stick_pitch": ("x", lambda snapshot: STICK_GEAR_RATIO * snapshot.elevator_deg),
    "stick_roll": ("y", lambda snapshot: STICK_GEAR_RATIO * snapshot.aileron_deg),
    "throttle": ("x", lambda snapshot: -THROTTLE_DEG * snapshot.throttle),
    "pedal_left": ("x", lambda snapshot: PEDAL_GEAR_RATIO * snapshot.rudder_deg),
    "pedal_right": ("x", lambda snapshot: -PEDAL_GEAR_RATIO * snapshot.rudder_deg),
    "needle_fuel": ("y", lambda snapshot: dials.map_fuel_to_deg(snapshot.fuel_fraction)),
    "needle_hundreds": (
        "y",
        lambda snapshot: dials.map_altitude_to_deg(snapshot.alt_m * FEET_PER_M),
    ),
    "needle_thousands": (
        "y",
        lambda snapshot: dials.map_altitude_to_deg(snapshot.alt_m * FEET_PER_M) / 10,
    ),
    "needle_climb": (
        "y",
        lambda snapshot: dials.map_climb_to_deg(snapshot.v_up_mps * FEET_PER_M * 60),
    ),
    "needle_rpm": ("y", lambda snapshot: dials.map_rpm_to_deg(snapshot.rpm)),
    "needle_flaps": ("y", lambda snapshot: dials.map_flaps_to_deg(snapshot.flaps)),
    "compass_card": ("y", lambda snapshot: -snapshot.heading_deg),
    "attitude_roll": ("y", lambda snapshot: -snapshot.roll_deg),
    "attitude_pitch": ("x", lambda snapshot: snapshot.pitch_deg),
    "slip_ball": (
        "y",
        lambda snapshot: dials.map_slip_to_deg(
            snapshot.slip_deg * map_to_unit(snapshot.airspeed_mps, *SLIP_BALL_FADE_IN_MPS)
        ),
    ),
}

_JOINT_SETTERS: dict[str, Callable[[NodePath, float], None]] = {
    "x": NodePath.set_p,
    "y": NodePath.set_r,
    "z": NodePath.set_h,
    "slide_z": NodePath.set_z,
}


def insert_pivot(node: NodePath) -> NodePath:
    """Move the children of `node` under a new pivot, whose rotation adds to that of `node`."""
    children = node.get_children()
    pivot = node.attach_new_node("pivot")
    children.reparent_to(pivot)
    return pivot


class JointAnimator:
    """Applies each joint of `tables` whose node exists in `model`."""

    def __init__(self, model: NodePath, *tables: Mapping[str, Joint]) -> None:
        self._joints = [
            (insert_pivot(node), _JOINT_SETTERS[axis], compute_value)
            for table in tables
            for name, (axis, compute_value) in table.items()
            for node in model.find_all_matches(f"**/{name}")
            if not node.node().is_geom_node()  # a mesh often has the same name as its parent
        ]
        self._values = [0.0] * len(self._joints)

    def update_joints(self, snapshot: Snapshot) -> None:
        for index, (node, set_value, compute_value) in enumerate(self._joints):
            value = compute_value(snapshot)
            if value != self._values[index]:
                self._values[index] = value
                set_value(node, value)
