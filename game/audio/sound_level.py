"""The gain and playback rate of one sound."""

import math
from collections.abc import Iterator
from typing import Literal, NamedTuple

from game.audio.engine_loops import get_muffled_name
from game.audio.propagation import Propagation

Bus = Literal["engine", "effects"]


class SoundLevel(NamedTuple):
    name: str
    gain: float
    rate: float = 1.0
    bus: Bus = "effects"


def split_by_muffling(level: SoundLevel, propagation: Propagation) -> Iterator[SoundLevel]:
    name, gain, rate, bus = level
    # A constant-power crossfade: the loops start at different times, so they are uncorrelated.
    yield SoundLevel(name, gain * math.sqrt(1.0 - propagation.muffling), rate, bus)
    muffled_gain = 0.8 * gain * math.sqrt(propagation.muffling)
    yield SoundLevel(get_muffled_name(name), muffled_gain, rate, bus)
