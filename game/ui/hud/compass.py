"""The heading tape, with a marker at the objective's bearing."""

from game.common.coordinates import wrap_angle_deg
from game.common.math_utils import clamp_value
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.hud.cached_layer import add_text_readout
from game.ui.rect import Rect

HEIGHT = 34.0
_UNITS_PER_DEG = 2.6
_COMPASS_POINTS = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")


class Compass:
    def __init__(self, canvas: Canvas, panel: Rect) -> None:
        self._panel = panel
        canvas.draw_box(panel, theme.HUD_BACKGROUND, corner=8)
        self._tape = canvas.add_layer(panel.make_inset(theme.GAP, 0)).add_layer()
        self._labels: list[tuple[Canvas, float, float]] = []  # layer, x, maximum offset
        for heading_deg in range(-90, 451, 15):
            x = heading_deg * _UNITS_PER_DEG
            point_index, remainder_deg = divmod(heading_deg % 360, 45)
            if remainder_deg:
                self._tape.draw_box(
                    Rect(x - 1, -4, 2, 8), theme.apply_alpha(theme.PALE_GREY, 0.7), corner=0
                )
            else:
                style = (
                    theme.CAPTION._replace(tracking=0)
                    if point_index % 2
                    else theme.Style(18, "Bold")
                )
                text, label = _COMPASS_POINTS[point_index], self._tape.add_layer()
                label.draw_text(text, x, 0, style, "centre")
                max_offset = (panel.width - canvas.font.measure_width(text, style)) / 2 - theme.GAP
                self._labels.append((label, x, max_offset))

        self._objective_marker = canvas.add_layer()
        self._objective_marker.draw_polygon([(0, -7), (7, 0), (0, 7), (-7, 0)], theme.GOLD)
        foreground = canvas.add_layer()
        box = Rect(panel.centre_x - 25, panel.bottom + 5, 50, 22)
        foreground.draw_box(box, theme.HUD_BACKGROUND)
        foreground.draw_triangle((panel.centre_x, panel.y + 2), 6, 180, theme.CREAM)
        self._heading_readout = add_text_readout(
            foreground, box.centre_x, box.centre_y, theme.Style(15, "Bold"), "centre"
        )

    def update_tape(self, heading_deg: float, bearing_deg: float | None) -> None:
        panel = self._panel
        self._tape.set_transform(panel.centre_x - heading_deg * _UNITS_PER_DEG, panel.centre_y)
        # A clipped letter reads as another one, so a label is shown whole or not at all.
        for label, x, max_label_offset in self._labels:
            label.set_visible(abs(x - heading_deg * _UNITS_PER_DEG) <= max_label_offset)
        self._objective_marker.set_visible(bearing_deg is not None)
        if bearing_deg is not None:
            max_offset = panel.width / 2 - theme.GAP
            offset = clamp_value(
                wrap_angle_deg(bearing_deg - heading_deg) * _UNITS_PER_DEG, -max_offset, max_offset
            )
            self._objective_marker.set_transform(panel.centre_x + offset, panel.bottom - 2)

    def update_readout(self, heading_deg: float) -> None:
        self._heading_readout.set_value(f"{round(heading_deg) % 360:03}°")
