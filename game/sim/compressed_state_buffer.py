"""A bounded buffer of quantised states, stored as delta-encoded, zlib-compressed blocks."""

import zlib
from collections import deque
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from game.common.byte_shuffle import shuffle_bytes, unshuffle_bytes

BLOCK_ROWS = 256  # small enough to compress or decompress in under a millisecond

StateRow = NDArray[np.int32]  # column 0 is the tick
StateRows = NDArray[np.int32]  # [state, column]


def decode_deltas(deltas: bytes, column_count: int) -> StateRows:
    """Reconstruct the states from a block's decompressed bytes, `deltas`."""
    columns = unshuffle_bytes(deltas, np.int32).reshape(column_count, -1)
    return columns.cumsum(axis=1, dtype=np.int32).T


class CompressedBlock(NamedTuple):
    first_tick: int
    column_count: int
    data: bytes  # per-column deltas between consecutive states, shuffled and compressed

    @classmethod
    def from_states(cls, states: StateRows) -> Self:
        deltas = np.diff(states.T, prepend=np.int32(0))
        return cls(int(states[0, 0]), len(deltas), zlib.compress(shuffle_bytes(deltas), 1))

    def decompress_states(self) -> StateRows:
        return decode_deltas(zlib.decompress(self.data), self.column_count)


class CompressedStateBuffer:
    """Holds the latest `max_blocks` full blocks, and the uncompressed states after them."""

    def __init__(self, max_blocks: int) -> None:
        self._blocks: deque[CompressedBlock] = deque(maxlen=max_blocks)
        self._rows: list[StateRow] = []

    def append(self, state: StateRow) -> None:
        if len(self._rows) == BLOCK_ROWS:
            self._blocks.append(CompressedBlock.from_states(np.array(self._rows)))
            self._rows.clear()
        self._rows.append(state)

    def pop(self) -> StateRow | None:
        if not self._rows and self._blocks:
            self._rows = list(self._blocks.pop().decompress_states())
        return self._rows.pop() if self._rows else None

    def list_blocks(self, *extra_states: StateRow) -> list[CompressedBlock]:
        pending = np.array([*self._rows, *extra_states])
        starts = range(0, len(pending), BLOCK_ROWS)
        return [
            *self._blocks,
            *(CompressedBlock.from_states(pending[start : start + BLOCK_ROWS]) for start in starts),
        ]
