"""The rings that a mission has newly passed or missed, as toasts and sounds."""

from collections.abc import Iterator
from typing import Protocol, runtime_checkable

from game.audio.mixer import Cue
from game.gameplay.mission import Mission
from game.gameplay.ring_tracker import RingTracker
from game.ui import theme
from game.ui.toasts import Toast


@runtime_checkable
class HasRings(Protocol):
    rings: RingTracker


class CheckpointNotifications:
    def __init__(self, mission: Mission) -> None:
        self._rings = mission.rings if isinstance(mission, HasRings) else RingTracker(())
        self._passed, self._missed = self._rings.passed_count, self._rings.missed_count

    def iter_pending(self) -> Iterator[tuple[Toast, Cue]]:
        rings = self._rings
        if rings.passed_count > self._passed:
            detail = f"{len(rings.remaining)} to go" if rings.remaining else "Now land"
            yield Toast("Checkpoint!", detail, remaining_s=2.0), "checkpoint"
        if rings.missed_count > self._missed:
            yield Toast("Missed a ring", "Fly on", colour=theme.CREAM), "failure"
        self._passed, self._missed = rings.passed_count, rings.missed_count
