"""Record a flight as keyframes, and sample it at any time."""

import math
from bisect import bisect_right
from collections import deque
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from game.common.units import TICK_S
from game.sim.compressed_state_buffer import CompressedBlock, CompressedStateBuffer
from game.sim.events import Event
from game.sim.snapshot import Snapshot, interpolate_snapshots
from game.sim.trajectory_columns import (
    COLUMN_INDICES,
    QUANTIZATION_STEPS,
    decode_state,
    encode_state,
)

MAX_BLOCKS = 600  # four hours of smooth flight; older blocks are evicted
MAX_EVENTS = 20_000
MAX_SAMPLE_INTERVAL_S = 0.1
# A keyframe is stored before any part of the aircraft deviates this far from the linear
# extrapolation of the previous keyframe. The interpolation error is then at most twice this.
MAX_DEVIATION_M = 0.02
MAX_MOVING_PART_INTERVAL_S = 0.045
MOVING_THRESHOLD_MPS = 1.0


class Trajectory:
    def __init__(self, blocks: Sequence[CompressedBlock], events: Sequence[Event] = ()) -> None:
        self.blocks, self.events = tuple(blocks), tuple(events)
        self._block_times = [block.first_tick * TICK_S for block in blocks]
        self._event_times = [event.t for event in events]
        self.start_t = self._block_times[0]
        self.end_t = int(blocks[-1].decompress_states()[-1, 0]) * TICK_S
        self._load_block(0)
        self._earlier = self._later = decode_state(self._states[0])

    @cached_property
    def first_motion_t(self) -> float:
        """The time at which the ground speed first exceeds MOVING_THRESHOLD_MPS."""
        indices = [COLUMN_INDICES["velocity_east_mps"], COLUMN_INDICES["velocity_north_mps"]]
        for states in map(CompressedBlock.decompress_states, self.blocks):
            speeds_mps = np.hypot(*(states[:, indices] * QUANTIZATION_STEPS[indices]).T)
            moving = speeds_mps > MOVING_THRESHOLD_MPS
            if moving.any():
                return int(states[moving.argmax(), 0]) * TICK_S
        return self.start_t

    def sample_at(self, t: float) -> Snapshot:
        """Interpolate the Snapshot at `t`, which is clamped to `start_t`..`end_t`."""
        t = min(max(t, self.start_t), self.end_t)
        if not self._earlier.t <= t < self._later.t:
            if (block_index := bisect_right(self._block_times, t) - 1) != self._block_index:
                self._load_block(block_index)
            index = int(self._times.searchsorted(t, "right")) - 1
            self._earlier = decode_state(self._states[index])
            self._later = decode_state(self._states[min(index + 1, len(self._states) - 1)])
        earlier, later = self._earlier, self._later
        return interpolate_snapshots(earlier, later, (t - earlier.t) / (later.t - earlier.t or 1.0))

    def get_events_between(self, after_t: float, until_t: float) -> Sequence[Event]:
        times = self._event_times
        return self.events[bisect_right(times, after_t) : bisect_right(times, until_t)]

    def _load_block(self, index: int) -> None:
        """Decompress block `index` and the next, for interpolation across their boundary."""
        self._block_index = index
        self._states = np.vstack(
            [block.decompress_states() for block in self.blocks[index : index + 2]]
        )
        self._times = self._states[:, 0] * TICK_S


class TrajectoryRecorder:
    _keyframe: Snapshot
    _latest: Snapshot

    def __init__(self, initial: Snapshot, bounding_radius_m: float) -> None:
        """`bounding_radius_m` is the distance from the centre of mass to the furthest part."""
        self._rotation_scale_m = 2 * bounding_radius_m  # A quaternion changes by half the angle.
        self._states = CompressedStateBuffer(MAX_BLOCKS)
        self._events: deque[Event] = deque(maxlen=MAX_EVENTS)
        self._store_keyframe(initial)

    def record_tick(self, snapshot: Snapshot, events: Sequence[Event]) -> None:
        """Call after every tick."""
        if events:
            self._events.extend(events)
        keyframe, latest = self._keyframe, self._latest
        if latest is not keyframe and (
            snapshot.t - keyframe.t > MAX_SAMPLE_INTERVAL_S or self._is_deviating(snapshot)
        ):
            self._store_keyframe(keyframe := latest)
        if latest is keyframe:
            self._successor = snapshot
        self._latest = snapshot

    def rewind_to(self, snapshot: Snapshot) -> None:
        """Discard the states and events from `snapshot.t` onward, and continue from `snapshot`."""
        tick = round(snapshot.t / TICK_S)
        while (state := self._states.pop()) is not None:
            if state[0] < tick:
                self._states.append(state)
                break
        while self._events and self._events[-1].t >= snapshot.t:
            self._events.pop()
        self._store_keyframe(snapshot)

    def build_trajectory(self) -> Trajectory:
        pending = [] if self._latest is self._keyframe else [encode_state(self._latest)]
        blocks = self._states.list_blocks(*pending)[-MAX_BLOCKS:]
        start_t = (blocks[0].first_tick - 0.5) * TICK_S
        return Trajectory(blocks, [event for event in self._events if event.t >= start_t])

    def _store_keyframe(self, snapshot: Snapshot) -> None:
        self._states.append(encode_state(snapshot))
        self._keyframe = self._successor = self._latest = snapshot

    def _is_deviating(self, snapshot: Snapshot) -> bool:
        """Compare `snapshot` with the extrapolation of the keyframe and the tick after it."""
        keyframe, successor = self._keyframe, self._successor
        if snapshot.detached_parts != keyframe.detached_parts and (
            len(snapshot.detached_parts) != len(keyframe.detached_parts)
            or snapshot.t - keyframe.t > MAX_MOVING_PART_INTERVAL_S
        ):
            return True
        w1 = (snapshot.t - keyframe.t) / TICK_S
        w0 = 1 - w1
        error_m = math.hypot(
            keyframe.east_m * w0 + successor.east_m * w1 - snapshot.east_m,
            keyframe.north_m * w0 + successor.north_m * w1 - snapshot.north_m,
            keyframe.alt_m * w0 + successor.alt_m * w1 - snapshot.alt_m,
        )
        (r, i, j, k), (r2, i2, j2, k2) = keyframe.attitude, successor.attitude
        expected = (
            r * w0 + r2 * w1,
            i * w0 + i2 * w1,
            j * w0 + j2 * w1,
            k * w0 + k2 * w1,
        )
        rotation_error_m = self._rotation_scale_m * math.dist(expected, snapshot.attitude)
        return error_m + rotation_error_m > MAX_DEVIATION_M
