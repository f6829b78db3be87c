import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from game.common.byte_shuffle import shuffle_bytes, unshuffle_bytes


@given(arrays(st.sampled_from([np.int16, np.int32]), st.integers(1, 20)))
def test_shuffling_round_trips_any_integers(values):
    assert np.array_equal(unshuffle_bytes(shuffle_bytes(values), values.dtype.type), values)


def test_small_numbers_of_either_sign_leave_the_high_plane_empty():
    assert shuffle_bytes(np.array([0, -1, 1, -128], np.int16)) == bytes([0, 1, 2, 255, 0, 0, 0, 0])
