"""The centre-of-gravity envelope: mass against position, with the nose to the left."""

from dataclasses import dataclass

from game.aircraft.aircraft_file import AircraftFile
from game.aircraft.stowage import BalancePoint
from game.common.math_utils import map_to_unit
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.font import Font
from game.ui.rect import Point, Rect
from game.ui.unit_formatting import Unit
from game.ui.widget import ScreenState, Widget

_MARGIN_FRACTION = 0.5  # of the envelope's width, shown on each side of it
_MASS_MARGIN_FRACTIONS = (0.03, 0.08)  # of the envelope's height, shown below and above it
_AXIS_HEIGHT = 24.0
_LABEL_STYLE = theme.Style(14, "Semibold")
_AXIS_STYLE = theme.Style(13, "Regular", theme.PALE_GREY)


@dataclass
class BalanceEnvelope(Widget):
    aircraft: AircraftFile  # must have balance.limits
    take_off: BalancePoint
    landing: BalancePoint
    weight_unit: Unit
    height: float

    def measure_height(self, font: Font, width: float) -> float:
        return self.height

    def draw_widget(self, state: ScreenState, canvas: Canvas, rect: Rect) -> None:
        if not state.should_paint(rect):
            return
        canvas.draw_box(rect, theme.NEAR_BLACK)
        plot = rect.make_inset(14, _AXIS_HEIGHT + theme.GAP)
        outline = [self._project_point(plot, *corner) for corner in self._list_corners()]
        canvas.draw_polygon(outline, theme.apply_alpha(theme.TEAL, 0.16))
        canvas.draw_line(outline, theme.TEAL, 1.5, closed=True)
        axis_y = rect.bottom - _AXIS_HEIGHT / 2 - 4
        canvas.draw_text("Nose-heavy", plot.x, axis_y, _AXIS_STYLE)
        canvas.draw_text("Tail-heavy", plot.right, axis_y, _AXIS_STYLE, "right")
        mass_kg, gross_kg, unit = (
            self.take_off.mass_kg,
            self.aircraft.mass.gross_kg,
            self.weight_unit,
        )
        text = f"{unit.format_number(mass_kg)} of {unit.format_quantity(gross_kg)}"
        style = theme.SMALL if mass_kg <= gross_kg else theme.SMALL.apply_tint(theme.GOLD)
        canvas.draw_text("Weight", plot.x, rect.y + 17, theme.Style(16, "Semibold"))
        canvas.draw_text(text, plot.right, rect.y + 17, style, "right")
        self._paint_points(canvas, plot)

    def _paint_points(self, canvas: Canvas, plot: Rect) -> None:
        start, end = (
            self._project_point(plot, point.mass_kg, point.cg_forward_m)
            for point in (self.take_off, self.landing)
        )
        canvas.draw_line([start, end], theme.PALE_GREY, 1.5)
        label_x = (start[0] + end[0]) / 2
        side = 1 if label_x < plot.centre_x else -1
        label_x = side * (max(side * start[0], side * end[0]) + 14)
        separation = max(_LABEL_STYLE.size + 1 - (end[1] - start[1]), 0)  # Labels must not overlap.
        for label, point, (x, y), label_y in (
            ("Landing", self.landing, end, end[1] + separation),
            ("Take-off", self.take_off, start, start[1]),
        ):
            is_inside = not point.excess_m and point.mass_kg <= self.aircraft.mass.gross_kg
            colour = theme.CREAM if is_inside else theme.GOLD
            if point is self.take_off:
                canvas.draw_disc((x, y), 4, theme.CREAM if is_inside else theme.RUST)
            else:
                canvas.draw_ring((x, y), 8.5, theme.CREAM if is_inside else theme.RUST, 1.4)
            text_x = x + 14 * side if not separation else label_x
            style = _LABEL_STYLE.apply_tint(colour)
            canvas.draw_text(label, text_x, label_y, style, "left" if side > 0 else "right")

    def _list_corners(self) -> list[tuple[float, float]]:
        """Return the outline as (mass_kg, forward_m) pairs, from the pilot alone to gross mass."""
        balance, mass = self.aircraft.balance, self.aircraft.mass
        masses_kg = [
            mass.with_pilot_kg,
            *(e.mass_kg for e in balance.limits if mass.with_pilot_kg < e.mass_kg < mass.gross_kg),
            mass.gross_kg,
        ]
        limits = [(mass_kg, balance.interpolate_limit(mass_kg)) for mass_kg in masses_kg]
        corners = [(mass_kg, limit.forward_m) for mass_kg, limit in limits]
        return corners + [(mass_kg, limit.aft_m) for mass_kg, limit in reversed(limits)]

    def _project_point(self, plot: Rect, mass_kg: float, forward_m: float) -> Point:
        """A point beyond the axes is drawn on the edge of `plot`."""
        limits, mass = self.aircraft.balance.limits, self.aircraft.mass
        nose_m = max(limit.forward_m for limit in limits)
        tail_m = min(limit.aft_m for limit in limits)
        margin_m = _MARGIN_FRACTION * (nose_m - tail_m)
        useful_kg = max(mass.gross_kg - mass.with_pilot_kg, 1.0)
        below_kg, above_kg = (fraction * useful_kg for fraction in _MASS_MARGIN_FRACTIONS)
        x = map_to_unit(forward_m, nose_m + margin_m, tail_m - margin_m)
        y = map_to_unit(mass_kg, mass.gross_kg + above_kg, mass.with_pilot_kg - below_kg)
        return plot.x + x * plot.width, plot.y + y * plot.height
