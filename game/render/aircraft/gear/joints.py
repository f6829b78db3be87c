"""Animates the moving parts of floats and skis, whether generated or part of the model."""

import math

from panda3d.core import LPoint3f, NodePath

from game.aircraft.aircraft_file import Aircraft
from game.aircraft.hydrodynamics import RUDDER_DOWN_MPS
from game.common.math_utils import map_to_unit
from game.render.aircraft.node_animation import Joint, JointAnimator, insert_pivot
from game.sim.snapshot import Snapshot

MAIN_LEG_RETRACTION_DEG, BOW_LEG_RETRACTION_DEG = 50.0, 80.0
RUDDER_KICK_UP_DEG = 95.0
# A loaded ski has a tyre's spring, so its sole is this far below the surface even on ice.
STATIC_DEFLECTION_M, DEFLECTION_LOAD_RANGE_N = 0.025, (0.0, 200.0)
MIN_PEDESTAL_SCALE = 0.4
CABLE_END = LPoint3f(0, 1, 0)  # in the axes of a `ski_cable` node
_STEERING_SIGNS = {"tail": 1.0, "nose": -1.0}


def _compute_kick_up_deg(snapshot: Snapshot) -> float:
    flow_fraction = 1 - map_to_unit(snapshot.ground_speed_mps, *RUDDER_DOWN_MPS)
    return -RUDDER_KICK_UP_DEG * max(flow_fraction, snapshot.gear_extension)


FLOAT_JOINTS: dict[str, Joint] = {
    "water_rudder": ("z", lambda snapshot: snapshot.get_contact("right").steer_deg),
    "water_rudder_blade": ("x", _compute_kick_up_deg),
    "float_leg_main": (
        "x",
        lambda snapshot: MAIN_LEG_RETRACTION_DEG * (snapshot.gear_extension - 1),
    ),
    "float_leg_bow": ("x", lambda snapshot: BOW_LEG_RETRACTION_DEG * (1 - snapshot.gear_extension)),
}


class FittedGearAnimator:
    """Construct it while the joints of `model` are at rest."""

    def __init__(self, model: NodePath, aircraft: Aircraft) -> None:
        self._model, self._float_joints = model, JointAnimator(model, FLOAT_JOINTS)
        self._skis = [
            (contact, contact.ski, node, insert_pivot(node))
            for contact in aircraft.list_contacts()
            if contact.ski and (node := model.find(f"**/ski_{contact.name}"))
        ]
        self._cables = [
            (node, model.get_relative_point(node, CABLE_END))
            for node in model.find_all_matches("**/ski_cable")
            if not node.node().is_geom_node()
        ]

    def update_joints(self, snapshot: Snapshot) -> None:
        """Call after the legs have been posed."""
        model = self._model
        self._float_joints.update_joints(snapshot)
        for config, shape, node, slider in self._skis:
            contact = snapshot.get_contact(config.name)
            heading_deg = _STEERING_SIGNS.get(config.name, 0.0) * contact.steer_deg
            # The drawn snow has no trench, so a sunken ski is levelled and its pedestal shortened.
            pitch_deg = contact.ski_pitch_deg - math.degrees(contact.sinkage_m / shape.length_m)
            # Relative to the fuselage, so that the sole stays flat while its leg swings.
            node.set_hpr(model, heading_deg, pitch_deg, 0.0)
            drop_m = shape.compute_drop_m(snapshot.gear_extension)
            slider.set_z(-drop_m)
            deflection_m = STATIC_DEFLECTION_M * map_to_unit(
                contact.load_n, *DEFLECTION_LOAD_RANGE_N
            )
            lift_m = max(contact.sinkage_m + deflection_m + min(drop_m, 0.0), 0.0)
            slider.set_sz(max(1 - lift_m / config.radius_m, MIN_PEDESTAL_SCALE))
        for node, anchor in self._cables:
            end = node.get_parent().get_relative_point(model, anchor)
            node.look_at(end)
            node.set_sy((end - node.get_pos()).length())
