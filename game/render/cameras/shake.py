"""Camera shake from rough ground, stall buffet and impacts."""

import math
from collections.abc import Sequence

from panda3d.core import LQuaterniond

from game.common.math_utils import map_to_unit
from game.common.smoothing import smooth_toward
from game.render.cameras.camera_pose import make_rotation
from game.sim.events import Event
from game.sim.snapshot import Snapshot
from game.sim.vibration import compute_buffet, compute_ground_vibration, compute_impact

IMPACT_DEG = 1.0
BUFFET_DEG = 0.3
ROLLING_DEG = 0.14
HIGH_SPEED_DEG = 0.035
DECAY_S = 0.28

# Two non-harmonic frequencies per axis, low enough not to alias at 30 frames per second.
FREQUENCIES_HZ = ((6.1, 9.7), (7.3, 11.9), (4.7, 8.9))
AXIS_WEIGHTS = (0.5, 1.0, 0.7)


class CameraShake:
    def __init__(self) -> None:
        self._amplitude_deg = 0.0
        self._elapsed_s = 0.0

    def update_rotation(
        self, dt_s: float, snapshot: Snapshot, events: Sequence[Event], scale: float
    ) -> LQuaterniond:
        """Return a small rotation. There is no translation, which could enter the terrain."""
        self._elapsed_s += dt_s
        vibration_deg = _compute_vibration_deg(snapshot)
        decayed_deg = smooth_toward(self._amplitude_deg, vibration_deg, dt_s, DECAY_S)
        impact_deg = IMPACT_DEG * max(map(compute_impact, events), default=0.0)
        self._amplitude_deg = max(decayed_deg, impact_deg)
        phase = math.tau * self._elapsed_s
        amplitude_deg = self._amplitude_deg * scale / 2
        right_deg, up_deg, roll_deg = (
            amplitude_deg * weight * (math.sin(phase * low_hz) + math.sin(phase * high_hz))
            for weight, (low_hz, high_hz) in zip(AXIS_WEIGHTS, FREQUENCIES_HZ, strict=True)
        )
        return make_rotation(right_deg, up_deg, roll_deg)


def _compute_vibration_deg(snapshot: Snapshot) -> float:
    is_airborne = not (snapshot.crashed or snapshot.wheels_down)
    high_speed = map_to_unit(snapshot.airspeed_mps, 70.0, 110.0) if is_airborne else 0.0
    return (
        ROLLING_DEG * compute_ground_vibration(snapshot)
        + BUFFET_DEG * compute_buffet(snapshot)
        + HIGH_SPEED_DEG * high_speed
    )
