import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from game.sim.compressed_state_buffer import BLOCK_ROWS, CompressedStateBuffer


def make_state(number):
    return np.array([number, number * -7919, (-1) ** number * (2**31 - 1)], np.int32)


def list_rows(blocks):
    return [row for block in blocks for row in block.decompress_states().tolist()]


@given(st.lists(st.integers(-700, 700), max_size=6))
def test_append_and_pop_match_a_list(run_lengths):
    buffer, rows = CompressedStateBuffer(40), []
    for run_length in run_lengths:
        for _ in range(run_length):
            buffer.append(make_state(len(rows)))
            rows.append(make_state(len(rows)).tolist())
        for _ in range(-run_length):
            popped = buffer.pop()
            assert popped.tolist() == rows.pop() if rows else popped is None
    assert list_rows(buffer.list_blocks()) == rows


def test_only_blocks_beyond_max_blocks_are_evicted_and_none_is_oversized():
    buffer, count = CompressedStateBuffer(2), 12 * BLOCK_ROWS
    for number in range(count):
        buffer.append(make_state(number))
    blocks = buffer.list_blocks(make_state(count))
    assert list_rows(blocks) == [make_state(n).tolist() for n in range(9 * BLOCK_ROWS, count + 1)]
    assert [block.first_tick for block in blocks] == [n * BLOCK_ROWS for n in range(9, 13)]
