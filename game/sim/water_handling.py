"""What the pilot's own strength does to an aircraft on floats: lines, paddle and pushing off."""

import math
from typing import NamedTuple

from game.common.coordinates import Vector, compute_bearing_deg, wrap_angle_deg
from game.common.math_utils import clamp_value
from game.physics.airframe import Airframe
from game.sim.dock_contact import Berth
from game.sim.planar_forces import apply_horizontal_force, drive_turn_rate

LINE_CLOSING_PER_S, MAX_LINE_SPEED_MPS, MAX_LINE_TURN_RAD_S = 0.8, 0.6, 0.2
LINE_GAIN_PER_S, MAX_LINE_MPS2, MAX_LINE_RAD_S2 = 4.0, 1.6, 0.6


class Effort(NamedTuple):
    """The limits are accelerations, so that no aircraft is too heavy to recover."""

    speed_mps: float
    turn_rad_s: float
    gain_per_s: float
    max_mps2: float
    max_rad_s2: float


PADDLING = Effort(1.4, 0.25, 2.0, 0.8, 0.25)
PUSHING = Effort(1.0, 0.3, 16.0, 8.0, 3.5)  # It overcomes the friction of keels on any surface.


def pull_to_berth(airframe: Airframe, mass_kg: float, berth: Berth, point_m: Vector) -> None:
    """Apply the lines' force for one tick, at `point_m` in body axes."""
    pose = airframe.pose
    east_m, north_m = berth.east_m - pose.position[0], berth.north_m - pose.position[1]
    rate = min(LINE_CLOSING_PER_S, MAX_LINE_SPEED_MPS / (math.hypot(east_m, north_m) + 1e-9))
    east_mps, north_mps = east_m * rate - pose.velocity[0], north_m * rate - pose.velocity[1]
    gain = mass_kg * min(LINE_GAIN_PER_S, MAX_LINE_MPS2 / (math.hypot(east_mps, north_mps) + 1e-9))
    apply_horizontal_force(airframe, gain * east_mps, gain * north_mps, point_m)
    if berth.heading_deg is not None:
        turn_deg = wrap_angle_deg(berth.heading_deg - compute_bearing_deg(*pose.forward_axis[:2]))
        turn_rad_s = LINE_CLOSING_PER_S * math.radians(turn_deg)
        turn_rad_s = clamp_value(turn_rad_s, -MAX_LINE_TURN_RAD_S, MAX_LINE_TURN_RAD_S)
        drive_turn_rate(airframe, mass_kg, turn_rad_s, LINE_GAIN_PER_S, MAX_LINE_RAD_S2)


def move_by_hand(
    airframe: Airframe,
    mass_kg: float,
    effort: Effort,
    paddle: float,
    steering: float,
    point_m: Vector,
) -> None:
    """Drive the speed over the ground toward `paddle`, and the turn rate toward `steering`."""
    pose = airframe.pose
    if paddle:
        east, north, _ = pose.forward_axis
        error_mps = paddle * effort.speed_mps - (pose.velocity[0] * east + pose.velocity[1] * north)
        force_n = mass_kg * clamp_value(
            effort.gain_per_s * error_mps, -effort.max_mps2, effort.max_mps2
        )
        apply_horizontal_force(airframe, force_n * east, force_n * north, point_m)
    drive_turn_rate(
        airframe, mass_kg, steering * effort.turn_rad_s, effort.gain_per_s, effort.max_rad_s2
    )
