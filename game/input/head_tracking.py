"""Receives head poses from opentrack's "UDP over network" output."""

import errno
import math
import socket
import struct

from game.common.head_pose import CENTRED_HEAD, HeadPose
from game.common.math_utils import clamp_value
from game.common.smoothing import smooth_toward

LOOPBACK_ADDRESS = "127.0.0.1"
MAX_PACKETS_PER_FRAME = 256  # bounds the frame time under a flood; opentrack sends 250 a second
PACKET_TIMEOUT_S = 0.5
BIND_RETRY_INTERVAL_S = 2.0
FOLLOW_LAG_S = 0.03
RETURN_LAG_S = 0.4

_PACKET = struct.Struct("<6d")
_MAX_DATAGRAM_BYTES = 65_535  # Windows raises an error for a datagram longer than the buffer.
_MAX_MAGNITUDES = HeadPose(0.5, 0.5, 0.5, 180.0, 180.0, 180.0)


def parse_packet(packet: bytes) -> HeadPose | None:
    """Return the pose in `packet`, or None unless it holds exactly six finite doubles."""
    if len(packet) != _PACKET.size:
        return None
    values = _PACKET.unpack(packet)
    if not all(map(math.isfinite, values)):
        return None
    left_cm, up_cm, back_cm, right_deg, up_deg, left_roll_deg = values
    pose = -left_cm / 100, -back_cm / 100, up_cm / 100, right_deg, up_deg, -left_roll_deg
    pairs = zip(pose, _MAX_MAGNITUDES, strict=True)
    return HeadPose._make(clamp_value(value, -limit, limit) for value, limit in pairs)


class HeadTracker:
    """Has a socket only while a port is set."""

    def __init__(self) -> None:
        self._port: int | None = None
        self._socket: socket.socket | None = None
        self._error: str | None = None
        self._pose = self._target = CENTRED_HEAD
        self._packet_age_s = math.inf
        self._retry_timer_s = 0.0

    def set_port(self, port: int | None) -> None:
        """Listen on `port`, or close the socket if it is None."""
        if port == self._port:
            return
        if self._socket:
            self._socket.close()
        self._port, self._socket = port, None
        self._pose, self._packet_age_s = CENTRED_HEAD, math.inf
        self._error = self._open_socket() if port else None

    def drain_error(self) -> str | None:
        """Return why the port could not be opened, once for each `set_port`."""
        error, self._error = self._error, None
        return error

    def update_pose(self, dt_s: float) -> HeadPose:
        """Return the smoothed pose. It returns to the centre after `PACKET_TIMEOUT_S`."""
        if not self._port:
            return CENTRED_HEAD
        self._retry_timer_s -= dt_s
        if not self._socket and self._retry_timer_s <= 0 and not self._open_socket():
            self._error = None
        self._packet_age_s += dt_s
        if newest_pose := self._receive_newest_pose():
            self._target, self._packet_age_s = newest_pose, 0.0
        is_tracking = self._packet_age_s < PACKET_TIMEOUT_S
        target, lag_s = (
            (self._target, FOLLOW_LAG_S) if is_tracking else (CENTRED_HEAD, RETURN_LAG_S)
        )
        pairs = zip(self._pose, target, strict=True)
        self._pose = HeadPose._make(smooth_toward(old, new, dt_s, lag_s) for old, new in pairs)
        return self._pose

    def _open_socket(self) -> str | None:
        """Return an error message on failure."""
        self._retry_timer_s = BIND_RETRY_INTERVAL_S
        udp_socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        try:
            udp_socket.bind((LOOPBACK_ADDRESS, self._port))
        except OSError as error:
            udp_socket.close()
            if error.errno == errno.EADDRINUSE:
                return f"UDP port {self._port} is in use. Choose another in Settings."
            return f"UDP port {self._port} cannot be opened: {error.strerror}"
        udp_socket.setblocking(False)
        self._socket = udp_socket
        return None

    def _receive_newest_pose(self) -> HeadPose | None:
        packets: list[bytes] = []
        while self._socket and len(packets) < MAX_PACKETS_PER_FRAME:
            try:
                packets.append(self._socket.recv(_MAX_DATAGRAM_BYTES))
            except BlockingIOError:
                break
        return next(filter(None, map(parse_packet, reversed(packets))), None)
