import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.sim.clock import TickClock
from game.sim.snapshot import Snapshot, interpolate_snapshots


@given(st.lists(st.floats(0, 0.2), max_size=200))
def test_ticks_add_up_to_the_total_frame_time(frames_s):
    clock = TickClock()
    tick_count = sum(clock.advance_time(frame_s) for frame_s in frames_s)
    assert tick_count + clock.tick_fraction == pytest.approx(120 * sum(frames_s))


def test_a_long_stall_is_dropped():
    assert TickClock().advance_time(10) == 30


def test_interpolation_takes_the_shortest_rotation():
    earlier = Snapshot(east_m=10, heading_deg=350, attitude=(1, 0, 0, 0))
    later = Snapshot(east_m=20, heading_deg=30, attitude=(-1, 0, 0, 0))
    middle = interpolate_snapshots(earlier, later, 0.5)
    assert (middle.east_m, middle.heading_deg, abs(middle.attitude[0])) == (15, 10, 1)
