"""The scale under the HUD's airspeed, with the colours of an airspeed indicator's arcs."""

import math

from game.aircraft.limits import Limits
from game.aircraft.structure import WARNING_STRESS
from game.common.math_utils import map_to_unit
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.rect import Rect

_FULL_SCALE_RATIO = 1.1  # of the never-exceed speed
_POINTER_OVERHANG = 3.0


class SpeedScale:
    """White to the flap limit, teal to the overspeed warning, gold to the limit, then red."""

    def __init__(self, canvas: Canvas, rect: Rect, limits: Limits, has_flaps: bool) -> None:
        self._rect, self._full_scale_mps = rect, _FULL_SCALE_RATIO * limits.never_exceed_mps
        bands = (
            (self._full_scale_mps, theme.RUST),
            (limits.never_exceed_mps, theme.GOLD),
            (limits.never_exceed_mps * math.sqrt(WARNING_STRESS), theme.TEAL),
            (limits.flaps_mps if has_flaps else 0.0, theme.CREAM),
        )
        for end_mps, colour in bands:
            canvas.draw_box(rect._replace(width=self._compute_offset(end_mps)), colour, corner=0)
        self._pointer = canvas.add_layer()
        needle = Rect(-1.5, -_POINTER_OVERHANG, 3, rect.height + 2 * _POINTER_OVERHANG)
        self._pointer.draw_box(needle.make_inset(-2, 0), theme.NEAR_BLACK, corner=0)
        self._pointer.draw_box(needle, theme.CREAM, corner=0)

    def update_pointer(self, indicated_mps: float) -> None:
        self._pointer.set_transform(
            self._rect.x + self._compute_offset(indicated_mps), self._rect.y
        )

    def _compute_offset(self, speed_mps: float) -> float:
        return self._rect.width * map_to_unit(speed_mps, 0.0, self._full_scale_mps)
