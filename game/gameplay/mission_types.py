"""The data that a mission exposes to the HUD, the renderer and the result screen."""

from typing import Literal, Protocol

import msgspec

from game.aircraft.structural_parts import Overload
from game.common.controls import Controls
from game.common.coordinates import Vector
from game.gameplay.landing import Landing
from game.sim.events import Damage
from game.sim.snapshot import Snapshot


class Marker(msgspec.Struct, frozen=True, rename={"position": "place"}):
    """A ring to pass through, a spot to touch down on, or a line across the ground."""

    kind: Literal["ring", "spot", "line"]
    position: Vector
    heading_deg: float  # the direction of travel through the marker
    radius_m: float  # for a line, half its length


class Objective(msgspec.Struct, frozen=True):
    text: str  # "Checkpoint 2 of 6"
    position: Vector
    hint: str = ""  # action names in braces become the player's bindings: "Hold {throttle_up}"


class MissionResult(msgspec.Struct, frozen=True):
    succeeded: bool
    headline: str
    score: int = 0
    score_rows: tuple[tuple[str, str, int], ...] = ()  # (label, detail, points)
    landing: Landing | None = None
    advice: str = ""  # action names are in braces
    value: float | None = None  # the challenge's metric; None earns no medal and no record
    damage_events: tuple[Damage | Overload, ...] = ()


class Pilot(Protocol):
    def compute_controls(self, snapshot: Snapshot) -> Controls: ...
