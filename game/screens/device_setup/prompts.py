"""The kinds of device, and the wording and diagram layout for each axis."""

from typing import Literal, NamedTuple

from game.input.calibration import Stage


class AxisPrompts(NamedTuple):
    label: str
    start_label: str
    end_label: str
    end_direction: Literal["up", "down", "right"]  # in the diagram
    instructions: dict[Stage, str]


def _create_brake_prompts(side: str) -> AxisPrompts:
    instructions: dict[Stage, str] = {
        "end": f"Press the {side} toe brake fully, and hold it.",
        "start": "Release it.",
    }
    return AxisPrompts(f"{side.capitalize()} brake", "Off", "Full", "up", instructions)


_LET_GO = "Let it return to the centre."
_SWEEP = "Move the {} to both ends, then stop halfway."
AXIS_PROMPTS = {
    "pitch": AxisPrompts(
        *("Pitch", "Forward", "Back", "down"),
        {
            "end": "Pull the stick fully back, and hold it.",
            "start": "Now push it fully forward.",
            "rest": _LET_GO,
        },
    ),
    "roll": AxisPrompts(
        *("Roll", "Left", "Right", "right"),
        {
            "end": "Move the stick fully right, and hold it.",
            "start": "Now move it fully left.",
            "rest": _LET_GO,
        },
    ),
    "yaw": AxisPrompts(
        *("Twist", "Left", "Right", "right"),
        {
            "end": "Twist the stick fully right, and hold it.",
            "start": "Now twist it fully left.",
            "rest": _LET_GO,
        },
    ),
    "rudder": AxisPrompts(
        *("Rudder", "Left", "Right", "right"),
        {
            "end": "Apply full right rudder, and hold it.",
            "start": "Now apply full left rudder.",
            "rest": _LET_GO,
        },
    ),
    "throttle": AxisPrompts(
        *("Throttle", "Idle", "Full", "up"),
        {
            "sweep": _SWEEP.format("throttle"),
            "end": "Now push it to full power.",
            "start": "Now pull it back to idle.",
        },
    ),
    "brake_left": _create_brake_prompts("left"),
    "brake_right": _create_brake_prompts("right"),
    "flaps": AxisPrompts(
        *("Flaps", "Up", "Down", "down"),
        {
            "sweep": _SWEEP.format("flap lever"),
            "end": "Now move it to full flaps.",
            "start": "Now move it to flaps up.",
        },
    ),
    "trim": AxisPrompts(
        *("Trim", "Nose down", "Nose up", "down"),
        {
            "sweep": _SWEEP.format("trim"),
            "end": "Now move it to full nose up.",
            "start": "Now move it to full nose down.",
            "rest": "Leave it halfway.",
        },
    ),
}

STICK, PEDALS, OTHER = "Stick or yoke", "Pedals", "Something else"
AXES_BY_DEVICE_KIND = {
    STICK: ("pitch", "roll", "yaw", "throttle"),
    "Throttle or quadrant": ("throttle", "flaps", "trim"),
    PEDALS: ("rudder", "brake_left", "brake_right"),
    OTHER: ("pitch", "roll", "rudder", "throttle", "brake_left", "brake_right", "flaps", "trim"),
}
