"""The optional [realistic.limits] table of an aircraft file."""

from typing import Annotated

import msgspec
from msgspec import Meta

LimitSpeed = Annotated[float, Meta(ge=5, le=500)]


class LimitsConfig(msgspec.Struct, frozen=True):
    """Speeds are indicated. limits.get_limits derives each speed that is None."""

    never_exceed_mps: LimitSpeed | None = None
    flaps_mps: LimitSpeed | None = None  # with the flaps fully down
    max_load_g: Annotated[float, Meta(ge=2, le=20)] = 3.8
    min_load_g: Annotated[float, Meta(ge=-20, le=-0.5)] | None = None

    def __post_init__(self) -> None:
        if self.flaps_mps and self.never_exceed_mps and self.flaps_mps > self.never_exceed_mps:
            raise ValueError(
                f"flaps_mps must be at most never_exceed_mps ({self.never_exceed_mps:g}), "
                f"found {self.flaps_mps:g}"
            )
