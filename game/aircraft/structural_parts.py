"""The parts that structural damage applies to, and the record of one overload."""

from typing import Literal

import msgspec

StructuralPart = Literal["left_wing", "right_wing", "tail", "flaps"]
OverloadCause = Literal["load", "overspeed", "flap_overspeed"]

# Replays store these bits in Snapshot.damaged_parts and Snapshot.failed_parts.
PART_BITS: dict[StructuralPart, int] = {"left_wing": 1, "right_wing": 2, "tail": 4, "flaps": 8}
PRIMARY_PARTS_MASK = PART_BITS["left_wing"] | PART_BITS["right_wing"] | PART_BITS["tail"]
FLAP_JAM_DAMAGE = 0.35


class Overload(msgspec.Struct, frozen=True, tag=True):
    """An event: a structural limit was exceeded, and `part` has yielded or failed."""

    t: float
    part: StructuralPart
    cause: OverloadCause
    peak: float  # a load factor if `cause` is "load", and otherwise an indicated airspeed in m/s
    limit: float  # in the unit of `peak`
    damage: float  # the part's total so far: 1 is failed

    @property
    def is_breakup(self) -> bool:
        """Whether a part that flight depends on has failed."""
        return self.damage >= 1 and bool(PART_BITS[self.part] & PRIMARY_PARTS_MASK)


def list_parts(mask: int) -> list[StructuralPart]:
    return [part for part, bit in PART_BITS.items() if mask & bit]
