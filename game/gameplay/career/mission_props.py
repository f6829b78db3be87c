"""Visible objects that a job mission adds to the scene."""

from typing import Literal, NamedTuple

from game.common.coordinates import Quaternion, Vector

CRATE_SIZE_M: Vector = (0.8, 0.8, 0.8)
JUMPER_SIZE_M: Vector = (0.6, 0.6, 1.7)
UPRIGHT: Quaternion = (1.0, 0.0, 0.0, 0.0)


class MissionProp(NamedTuple):
    kind: Literal["crate", "jumper", "target", "camp"]
    position: Vector
    attitude: Quaternion = UPRIGHT
    inflation: float = 0.0  # of the canopy, from 0 (closed) to 1 (open)
