"""The player's tracked head, relative to its centred pose."""

from typing import NamedTuple


class HeadPose(NamedTuple):
    right_m: float = 0.0
    forward_m: float = 0.0
    up_m: float = 0.0
    right_deg: float = 0.0
    up_deg: float = 0.0
    roll_deg: float = 0.0  # positive toward the right shoulder


CENTRED_HEAD = HeadPose()
