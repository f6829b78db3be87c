import math
from itertools import pairwise

import pytest

from game.common.head_pose import CENTRED_HEAD
from game.input import head_tracking
from game.input.head_tracking import HeadTracker
from tests.input.opentrack_sender import bind_port, find_free_port, pack_pose, send_packets


@pytest.fixture
def port():
    return find_free_port()


@pytest.fixture
def tracker(port):
    tracker = HeadTracker()
    tracker.set_port(port)
    yield tracker
    tracker.set_port(None)


def test_the_socket_is_bound_to_loopback_and_closes_when_turned_off(tracker, port):
    assert tracker._socket.getsockname() == ("127.0.0.1", port)
    send_packets(port, pack_pose(yaw=30))
    assert tracker.update_pose(0.1).right_deg > 25
    tracker.set_port(None)
    assert tracker.update_pose(0.1) == CENTRED_HEAD
    bind_port(port).close()


@pytest.mark.parametrize("frame_rate", [20, 60, 240])
def test_the_response_is_the_same_at_any_frame_rate(tracker, port, frame_rate):
    send_packets(port, pack_pose(yaw=60))
    poses = [tracker.update_pose(1 / frame_rate) for _ in range(frame_rate // 20)]
    assert poses[-1].right_deg == pytest.approx(48.67, abs=0.01)


def test_the_pose_holds_and_then_returns_smoothly_when_packets_stop(tracker, port):
    send_packets(port, pack_pose(yaw=60))
    angles_deg = [tracker.update_pose(1 / 60).right_deg for _ in range(210)][25:]
    assert angles_deg[0] == pytest.approx(60, abs=0.01) and 0 < angles_deg[-1] < 0.1
    assert max(abs(a - b) for a, b in pairwise(angles_deg)) < 3


@pytest.mark.parametrize(
    "packet",
    [
        b"",
        pack_pose(yaw=90)[:-1],
        pack_pose(yaw=90) + b"\0",
        pack_pose(yaw=90) * 1000,
        pack_pose(yaw=math.nan),
        pack_pose(x=math.inf, yaw=90),
    ],
    ids=["empty", "short", "long", "huge", "nan", "infinite"],
)
def test_an_invalid_packet_is_ignored(tracker, port, packet):
    send_packets(port, packet, pack_pose(yaw=20), packet)
    assert tracker.update_pose(0.4) == pytest.approx((0, 0, 0, 20, 0, 0), abs=0.01)


def test_extreme_values_do_not_overflow(tracker, port):
    for value in (1.7e308, -1.7e308, 0):
        send_packets(port, pack_pose(*[value] * 6))
        pose = tracker.update_pose(0.4)
    assert pose == pytest.approx(CENTRED_HEAD, abs=0.01)


def test_a_frame_reads_a_bounded_number_of_packets(tracker, port, monkeypatch):
    monkeypatch.setattr(head_tracking, "MAX_PACKETS_PER_FRAME", 50)
    send_packets(port, *(pack_pose(yaw=yaw) for yaw in range(1, 121)))
    assert [round(tracker.update_pose(0.4).right_deg) for _ in range(3)] == [50, 100, 120]


def test_a_port_in_use_is_reported_once_and_opened_when_free(port):
    tracker = HeadTracker()
    with bind_port(port):
        tracker.set_port(port)
        assert f"{port} is in use" in tracker.drain_error()
        assert tracker.update_pose(3.0) == CENTRED_HEAD and tracker.drain_error() is None
    tracker.update_pose(3.0)
    send_packets(port, pack_pose(yaw=20))
    assert tracker.update_pose(0.4).right_deg == pytest.approx(20, abs=0.01)
    tracker.set_port(None)
