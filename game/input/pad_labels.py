"""The labels that each family of gamepad prints on its buttons."""

from typing import Literal

PadStyle = Literal["xbox", "ps3", "ps4", "ps5", "switch"]

_INPUT_NAMES = (
    *("a", "b", "x", "y"),  # bottom, right, left, top
    *("left_shoulder", "right_shoulder", "left_trigger", "right_trigger"),
    *("left_stick", "right_stick", "back", "start"),
)
_STICK_CLICKS = "LS click", "RS click"
_PLAYSTATION = "Cross", "Circle", "Square", "Triangle", "L1", "R1", "L2", "R2", "L3", "R3"
_LABEL_ROWS: dict[PadStyle, tuple[str, ...]] = {
    "xbox": ("A", "B", "X", "Y", "LB", "RB", "LT", "RT", *_STICK_CLICKS, "Back", "Start"),
    "ps3": (*_PLAYSTATION, "Select", "Start"),
    "ps4": (*_PLAYSTATION, "Share", "Options"),
    "ps5": (*_PLAYSTATION, "Create", "Options"),
    "switch": ("B", "A", "Y", "X", "L", "R", "ZL", "ZR", *_STICK_CLICKS, "−", "+"),
}
PAD_LABELS = {
    style: dict(zip(_INPUT_NAMES, labels, strict=True))
    | {"both_shoulders": "+".join(labels[4:6]), "both_triggers": "+".join(labels[6:8])}
    for style, labels in _LABEL_ROWS.items()
}
