"""The HUD's attitude indicator, for flight without a visible horizon."""

import math

from game.common.math_utils import clamp_value
from game.sim.snapshot import Snapshot
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.hud.cached_layer import CachedLayer
from game.ui.rect import Rect
from game.ui.shapes import compute_arc_points

SIZE = 132.0
MAX_VISIBILITY_M, MIN_DARKNESS = 5000.0, 0.6  # either one hides the horizon
HIDE_DELAY_S = 6.0  # prevents flicker at the edge of a cloud or a shower

_RADIUS = 50.0
_NIGHT_DIMMING = 0.45
_UNITS_PER_DEG = 1.3
_PITCH_STEP_DEG = 0.5
_MAX_HORIZON_OFFSET = 0.85 * _RADIUS  # some sky and some ground always show
_BANK_MARKS_DEG = (-60, -30, 0, 30, 60)
_SKY, _GROUND = (0.24, 0.52, 0.78, 1.0), (0.45, 0.28, 0.15, 1.0)


def _paint_ball(canvas: Canvas, pitch_deg: float) -> None:
    """Paint the ball for level wings. Its parent layer applies the roll."""
    horizon_y = clamp_value(pitch_deg * _UNITS_PER_DEG, -_MAX_HORIZON_OFFSET, _MAX_HORIZON_OFFSET)
    edge_deg = math.degrees(math.acos(-horizon_y / _RADIUS))
    ground = compute_arc_points((0, 0), _RADIUS, edge_deg, 360 - edge_deg, 24)
    canvas.draw_disc((0, 0), _RADIUS, _SKY)
    canvas.draw_polygon(ground, _GROUND)
    canvas.draw_line([ground[0], ground[-1]], theme.CREAM, 2)
    for mark_deg in range(-90, 91, 10):
        y = (pitch_deg - mark_deg) * _UNITS_PER_DEG
        if mark_deg and abs(y) < 0.7 * _RADIUS:
            half_width = 8 if mark_deg % 20 else 15
            canvas.draw_line([(-half_width, y), (half_width, y)], theme.CREAM, 1)
    canvas.draw_triangle((0, 7 - _RADIUS), 6, 0, theme.CREAM)


class AttitudeIndicator:
    def __init__(self, parent: Canvas, panel: Rect) -> None:
        self._canvas = canvas = parent.add_layer()
        canvas.set_transform(panel.centre_x, panel.centre_y)
        canvas.draw_box(Rect(0, 0, 0, 0).make_centred(SIZE, SIZE), theme.HUD_BACKGROUND, corner=8)
        for bank_deg in _BANK_MARKS_DEG:
            position = compute_arc_points((0, 0), _RADIUS + 7, bank_deg, bank_deg, 1)[0]
            colour = theme.PALE_GREY if bank_deg else theme.GOLD
            canvas.draw_triangle(position, 4 if bank_deg else 6, bank_deg + 180, colour)
        self._ball_layer = canvas.add_layer()
        self._ball = CachedLayer(self._ball_layer, _paint_ball)
        symbol = canvas.add_layer()
        for colour, width in ((theme.NEAR_BLACK, 5.0), (theme.GOLD, 3.0)):
            for side in (-1, 1):
                symbol.draw_line([(side * 36, 0), (side * 12, 0), (side * 12, 6)], colour, width)
            symbol.draw_disc((0, 0), width / 2 + 0.5, colour)
        self._needed_t = -math.inf

    def update_indicator(self, snapshot: Snapshot, darkness: float) -> None:
        if snapshot.visibility_m < MAX_VISIBILITY_M or darkness > MIN_DARKNESS:
            self._needed_t = snapshot.t
        is_visible = 0 <= snapshot.t - self._needed_t < HIDE_DELAY_S and not snapshot.crashed
        self._canvas.set_visible(is_visible)
        if is_visible:
            self._ball_layer.set_colour_scale(brightness=1 - _NIGHT_DIMMING * darkness)
            self._ball.set_value(round(snapshot.pitch_deg / _PITCH_STEP_DEG) * _PITCH_STEP_DEG)
            self._ball_layer.set_transform(0, 0, -snapshot.roll_deg)
