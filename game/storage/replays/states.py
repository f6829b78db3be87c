"""A trajectory's states as one section of a replay or a ghost: a column table, then blocks."""

from collections.abc import Sequence
from itertools import islice
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from game.sim.compressed_state_buffer import BLOCK_ROWS, CompressedBlock, StateRows, decode_deltas
from game.sim.snapshot import Snapshot
from game.sim.trajectory import MAX_BLOCKS
from game.sim.trajectory_columns import (
    COLUMN_INDICES,
    COLUMNS,
    MAX_STEP_COUNTS,
    QUANTIZATION_STEPS,
    SURFACE_COLUMN,
    SURFACE_NAMES,
    TIME_COLUMN,
    derive_missing_columns,
    encode_state,
)
from game.storage.container_format import (
    decompress_section,
    iter_sections,
    join_sections,
    split_sections,
)

MAX_COLUMNS = 256
_MAX_TABLE_BYTES = 64_000
_DEFAULT_STATE = encode_state(Snapshot())
_ATTITUDE_INDICES = [COLUMN_INDICES[f"attitude_{axis}"] for axis in "wxyz"]

_Name = Annotated[str, Meta(min_length=1, max_length=64)]


class _StoredColumn(msgspec.Struct, frozen=True):
    name: _Name
    step: Annotated[float, Meta(ge=1e-9, le=1e9)]


class _ColumnTable(msgspec.Struct, frozen=True):
    columns: Annotated[tuple[_StoredColumn, ...], Meta(max_length=MAX_COLUMNS)]
    surfaces: Annotated[tuple[_Name, ...], Meta(max_length=256)]


_CURRENT_TABLE = _ColumnTable(
    tuple(_StoredColumn(column.name, column.step) for column in COLUMNS), SURFACE_NAMES
)


def pack_states(blocks: Sequence[CompressedBlock]) -> bytes:
    return join_sections([msgspec.json.encode(_CURRENT_TABLE), *(block.data for block in blocks)])


def unpack_states(section: memoryview) -> list[CompressedBlock]:
    """Return blocks in the current columns, decompressing and validating one at a time."""
    table = _decode_table(split_sections(section, 1)[0])
    row_bytes = 4 * len(table.columns)
    blocks, last_tick = list[CompressedBlock](), -1
    for compressed in islice(iter_sections(section), 1, None):
        if len(blocks) == MAX_BLOCKS:
            raise ValueError(f"the state block count exceeds the limit of {MAX_BLOCKS}")
        deltas = decompress_section(compressed, BLOCK_ROWS * row_bytes, row_bytes)
        if len(deltas) % row_bytes:
            raise ValueError(
                f"state block {len(blocks) + 1} has {len(deltas)} bytes, "
                f"which is not a multiple of the row size, {row_bytes}"
            )
        states = _convert_states(decode_deltas(deltas, len(table.columns)), table)
        _validate_states(states, last_tick)
        if table == _CURRENT_TABLE:
            blocks.append(CompressedBlock(int(states[0, 0]), len(COLUMNS), bytes(compressed)))
        else:
            blocks.append(CompressedBlock.from_states(states.astype(np.int32)))
        last_tick = int(states[-1, 0])
    if not blocks:
        raise ValueError("the states section contains no states")
    return blocks


def _decode_table(section: memoryview) -> _ColumnTable:
    if len(section) > _MAX_TABLE_BYTES:
        raise ValueError(f"the column table is larger than the limit of {_MAX_TABLE_BYTES:,} bytes")
    table = msgspec.json.decode(section, type=_ColumnTable)
    names = [column.name for column in table.columns]
    if duplicate := next((name for name in names if names.count(name) > 1), None):
        raise ValueError(f"the column {duplicate!r} is listed twice")
    if TIME_COLUMN.name not in names:
        raise ValueError(f"the column table has no column {TIME_COLUMN.name!r}")
    return table


def _convert_states(stored: StateRows, table: _ColumnTable) -> NDArray[np.float64]:
    """Return step counts in the current columns, as floats because they may overflow 32 bits."""
    states = np.tile(_DEFAULT_STATE.astype(np.float64)[:, None], len(stored))
    for column, step_counts in zip(table.columns, stored.T, strict=True):
        if (index := COLUMN_INDICES.get(column.name)) is not None:
            states[index] = np.rint(step_counts * (column.step / QUANTIZATION_STEPS[index]))
            if COLUMNS[index] is SURFACE_COLUMN:
                states[index] = _convert_surfaces(states[index], table.surfaces)
    derive_missing_columns(states, [column.name for column in table.columns])
    return states.T


def _convert_surfaces(indices: NDArray[np.float64], names: Sequence[str]) -> NDArray[np.int64]:
    if not 0 <= indices.min() <= indices.max() < len(names):
        raise ValueError(f"the column {SURFACE_COLUMN.name!r} is out of range")
    known_names = [name if name in SURFACE_NAMES else Snapshot().surface for name in names]
    current_indices = np.array([SURFACE_NAMES.index(name) for name in known_names])
    return np.asarray(current_indices[indices.astype(int)], np.int64)


def _validate_states(states: NDArray[np.float64], previous_tick: int) -> None:
    if (out_of_range := np.abs(states).max(axis=0) > MAX_STEP_COUNTS).any():
        raise ValueError(f"the column {COLUMNS[out_of_range.argmax()].name!r} is out of range")
    if (np.diff(states[:, 0], prepend=previous_tick) <= 0).any():
        raise ValueError(f"the column {TIME_COLUMN.name!r} is not strictly increasing")
    attitudes = states[:, _ATTITUDE_INDICES] * QUANTIZATION_STEPS[_ATTITUDE_INDICES]
    if (abs(np.linalg.norm(attitudes, axis=1) - 1) > 0.01).any():
        raise ValueError("an attitude is not a unit quaternion")
