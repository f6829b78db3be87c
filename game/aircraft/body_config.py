"""The parameters of a free box: a card's [body], a crate or a jumper."""

from typing import Annotated

import msgspec
from msgspec import Meta

from game.aircraft.bluff_body_drag import BluffBodyDrag, DragBox
from game.common.coordinates import ZERO

MAX_THRUST_N_PER_KG = 1000

SideLength = Annotated[float, Meta(ge=0.05, le=100)]


class BodyConfig(msgspec.Struct, frozen=True):
    """A card's [body] table."""

    mass_kg: Annotated[float, Meta(ge=0.01, le=1e6)]
    size_m: tuple[SideLength, SideLength, SideLength]  # width, length and height
    drag_scale: Annotated[float, Meta(ge=0, le=100)] = 1.0
    thrust_n: Annotated[float, Meta(ge=0, le=1e9)] = 0.0  # constant, along the length axis

    def __post_init__(self) -> None:
        if self.thrust_n > MAX_THRUST_N_PER_KG * self.mass_kg:
            raise ValueError(
                f"thrust_n must be at most {MAX_THRUST_N_PER_KG} N for each kg of mass_kg, "
                f"found {self.thrust_n:g} N for {self.mass_kg:g} kg"
            )

    def create_drag_model(self) -> BluffBodyDrag:
        return BluffBodyDrag("flow drag", [DragBox(ZERO, self.size_m)], (self.drag_scale,) * 3)
