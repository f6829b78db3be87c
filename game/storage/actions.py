"""All bindable actions, with the built-in bindings that apply if a keys file is invalid."""

from typing import Literal, NamedTuple

Section = Literal["keyboard", "mouse", "gamepad", "joystick"]
SECTIONS: tuple[Section, ...] = ("keyboard", "mouse", "gamepad", "joystick")


class Action(NamedTuple):
    name: str
    label: str
    group: str
    keyboard: str = ""  # space-separated input names
    gamepad: str = ""
    joystick: str = ""
    mouse: str = ""

    @property
    def is_axis(self) -> bool:
        """Whether the action requires an analogue axis, and so cannot be bound to a key."""
        return self.group == "Axes"


_ALL_ACTIONS = (
    Action("pitch", "Pitch", "Axes", "", "left_y", "pitch"),
    Action("roll", "Roll", "Axes", "", "left_x", "roll"),
    Action("yaw", "Rudder", "Axes", "", "", "yaw rudder"),
    Action("throttle", "Throttle lever", "Axes", "", "", "throttle"),
    Action("flaps", "Flap lever", "Axes", "", "", "flaps"),
    Action("trim", "Trim wheel", "Axes", "", "", "trim"),
    Action("look_x", "Look sideways", "Axes", "", "right_x"),
    Action("look_y", "Look up and down", "Axes", "", "right_y"),
    Action("throttle_up", "Throttle up", "Flying", "at:w page_up", "right_trigger"),
    Action("throttle_down", "Throttle down", "Flying", "at:s", "left_trigger"),
    Action("pitch_up", "Nose up", "Flying", "arrow_down"),
    Action("pitch_down", "Nose down", "Flying", "arrow_up"),
    Action("roll_left", "Roll left", "Flying", "arrow_left"),
    Action("roll_right", "Roll right", "Flying", "arrow_right"),
    Action("yaw_left", "Rudder left", "Flying", "at:a", "left_shoulder"),
    Action("yaw_right", "Rudder right", "Flying", "at:d", "right_shoulder"),
    Action("trim_up", "Trim nose up", "Flying", "at:] end", "dpad_right"),
    Action("trim_down", "Trim nose down", "Flying", "at:[ home", "dpad_left"),
    Action("starter", "Engine starter", "Flying", "at:i"),
    Action("mouse_flight", "Mouse flight", "Flying", "at:v", mouse="middle"),
    Action("flaps_down", "Flaps down", "Landing", "at:f", "dpad_down", "button_3"),
    Action("flaps_up", "Flaps up", "Landing", "at:g", "dpad_up", "button_5"),
    Action("brake", "Wheel brakes", "Landing", "space", "a", "button_1"),
    Action("brake_left", "Left toe brake", "Landing", "", "", "brake_left"),
    Action("brake_right", "Right toe brake", "Landing", "", "", "brake_right"),
    Action("air_brake", "Air brake", "Landing", "at:b", "b", "button_2"),
    Action("parking_brake", "Parking brake", "Landing", "at:x", "x", "button_4"),
    Action("reverse", "Reverse thrust", "Landing", "at:z", "left_stick"),
    Action("landing_light", "Landing light", "Landing", "at:l", "both_shoulders"),
    Action("gear_toggle", "Wheels up, down", "Landing", "at:u", "both_triggers"),
    Action("paddle_forward", "Paddle forward", "Landing", "at:2"),
    Action("paddle_back", "Paddle back", "Landing", "at:1"),
    Action("camera", "Next camera", "View", "at:c", "y", "button_6"),
    Action("mounted_camera", "Wing, wheel camera", "View", "at:k"),
    Action("drop_camera", "Hold to follow a drop", "View", "tab"),
    Action("look", "Hold to look with the mouse", "View", mouse="left right"),
    Action("look_left", "Look left", "View", "at:q", "", "hat_left"),
    Action("look_right", "Look right", "View", "at:e", "", "hat_right"),
    Action("look_up", "Look up", "View", "", "", "hat_up"),
    Action("look_down", "Look down", "View", "", "", "hat_down"),
    Action("zoom_in", "Zoom in", "View", "at:=", mouse="wheel_up"),
    Action("zoom_out", "Zoom out", "View", "at:-", mouse="wheel_down"),
    Action("chart", "Chart", "View", "at:m", "right_stick"),
    Action("forces", "Show the forces", "View", "f2"),
    Action("guide", "Approach guide", "View", "f3"),
    Action("photo_mode", "Photo mode", "View", "f6"),
    Action("hide_hud", "Hide the HUD", "View", "f7"),
    Action("screenshot", "Screenshot", "View", "f12"),
    Action("pause", "Pause", "Game", "escape at:p", "start", "button_7"),
    Action("help", "Help", "Game", "f1 at:h", "back"),
    Action("restart", "Start again", "Game", "at:r"),
    Action("retry_approach", "Retry the approach", "Game", "f5"),
    Action("rewind", "Rewind", "Game", "backspace"),
    Action("replay", "Replay", "Game", "f4"),
    Action("drop", "Drop the load", "Game", "at:n"),
)
ACTIONS = {action.name: action for action in _ALL_ACTIONS}


def list_actions(section: Section) -> list[str]:
    has_axes = section in ("gamepad", "joystick")
    return [action.name for action in _ALL_ACTIONS if has_axes or not action.is_axis]
