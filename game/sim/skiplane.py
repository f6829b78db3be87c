"""What an aircraft on skis adds to a tick: the wheel-skis' position, tying down and pushing."""

import math

from game.common.controls import Controls
from game.common.coordinates import ZERO, Vector
from game.physics.airframe import Airframe
from game.physics.gear.ski import Ski
from game.physics.pose import Pose

MAX_TIE_DOWN_MPS = 0.3
MAX_HANDLING_MPS = 1.5  # above this speed nobody can hold the aircraft
PUSH_MPS, SWING_RAD_PER_S = 0.9, math.radians(20.0)


def prepare_skis(airframe: Airframe, controls: Controls, steering: float, is_parked: bool) -> bool:
    """Call before Airframe.apply_ground_forces. Return whether the aircraft is still parked."""
    pose = airframe.pose
    skis = [
        (contact, ski) for contact in airframe.contacts if isinstance(ski := contact.patch, Ski)
    ]
    for contact, ski in skis:
        ski.set_gear_extension(contact.gear_extension)
        ski.update_pitch(pose)
    _, main_ski = skis[0]
    paddle = 0.0
    if main_ski.is_sliding:
        speed_mps = math.hypot(*pose.velocity)
        paddle = controls.paddle if main_ski.load_n and speed_mps < MAX_HANDLING_MPS else 0.0
        is_parked = is_parked and not paddle and speed_mps < MAX_TIE_DOWN_MPS
    # A push does not hold back an aircraft that its engine or a slope already moves faster.
    is_pushed = bool(
        paddle and (steering or math.sumprod(pose.velocity, pose.forward_axis) / paddle < PUSH_MPS)
    )
    axle_forward_m = airframe.main_contacts[0].config.position_m[1]
    for contact, ski in skis:
        ski.paddle, ski.held_velocity = paddle, ZERO if is_parked else None
        if is_pushed:
            right_m, forward_m, _ = contact.config.position_m
            arm_m = right_m, forward_m - axle_forward_m
            ski.held_velocity = _compute_handling_velocity(pose, arm_m, paddle, steering)
    return is_parked


def get_ski_paddle(airframe: Airframe) -> float:
    """Return Snapshot.paddle."""
    ski = airframe.main_contacts[0].patch
    return ski.paddle if isinstance(ski, Ski) and ski.load_n else 0.0


def _compute_handling_velocity(
    pose: Pose, arm_m: tuple[float, float], paddle: float, steering: float
) -> Vector:
    """`arm_m` is a ski's distance right of and ahead of the main axle's centre, the pivot."""
    right_m, forward_m = arm_m
    turn_rate = SWING_RAD_PER_S * steering * abs(paddle)
    push_mps = PUSH_MPS * paddle * (1 - abs(steering))
    return pose.to_world((turn_rate * forward_m, push_mps - turn_rate * right_m, 0.0))
