"""The player's view rotation relative to a camera's default direction."""

from game.common.coordinates import wrap_angle_deg
from game.common.math_utils import clamp_value, map_to_unit
from game.common.smoothing import compute_smoothing_factor, smooth_toward

FOLLOW_LAG_S = 0.05
HOLD_S = 1.5
RETURN_LAG_S = 0.6


class FreeLook:
    """Follows the mouse, holds for `HOLD_S`, and then returns smoothly to zero."""

    def __init__(self, max_right_deg: float, max_down_deg: float, max_up_deg: float) -> None:
        self._max_right_deg = max_right_deg
        self._up_range_deg = -max_down_deg, max_up_deg
        self.right_deg = self.up_deg = 0.0
        self._target_right_deg = self._target_up_deg = 0.0
        self._idle_s = 0.0

    def rotate_view(self, right_deg: float, up_deg: float) -> None:
        if right_deg or up_deg:
            max_deg = self._max_right_deg
            self._target_right_deg = clamp_value(
                self._target_right_deg + right_deg, -max_deg, max_deg
            )
            self._target_up_deg = clamp_value(self._target_up_deg + up_deg, *self._up_range_deg)
            self._idle_s = 0.0

    def update_angles(self, dt_s: float, recentring: bool) -> None:
        self._idle_s = self._idle_s + dt_s if recentring else 0.0
        # Subtract full turns from both angles, so that the view returns by the shorter arc.
        full_turns_deg = self._target_right_deg - wrap_angle_deg(self._target_right_deg)
        self._target_right_deg -= full_turns_deg
        self.right_deg -= full_turns_deg

        return_dt_s = dt_s * map_to_unit(self._idle_s - dt_s / 2, HOLD_S, HOLD_S + RETURN_LAG_S)
        self._target_right_deg = smooth_toward(
            self._target_right_deg, 0.0, return_dt_s, RETURN_LAG_S
        )
        self._target_up_deg = smooth_toward(self._target_up_deg, 0.0, return_dt_s, RETURN_LAG_S)

        # Free look also works while paused, when `dt_s` is 0.
        blend = compute_smoothing_factor(dt_s, FOLLOW_LAG_S) if dt_s else 1.0
        self.right_deg += (self._target_right_deg - self.right_deg) * blend
        self.up_deg += (self._target_up_deg - self.up_deg) * blend
