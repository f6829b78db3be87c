"""Medal icons and the lesson check mark. A medal shows its rank as well as its colour."""

from dataclasses import dataclass

from game.gameplay.challenges.medals import MEDALS, Medal
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.font import Font
from game.ui.rect import Point, Rect
from game.ui.widget import ScreenState, Widget

MEDAL_COLOURS: dict[Medal, theme.Colour] = {
    "gold": theme.GOLD,
    "silver": (0.82, 0.87, 0.9, 1.0),
    "bronze": (0.82, 0.52, 0.3, 1.0),
}
_RIM_BRIGHTNESS = 0.62


@dataclass
class _Icon(Widget):
    size: float

    def measure_width(self, font: Font) -> float:
        return self.size

    def measure_height(self, font: Font, width: float) -> float:
        return self.size

    def draw_widget(self, state: ScreenState, canvas: Canvas, rect: Rect) -> None:
        if state.should_paint(rect):
            self._paint_icon(canvas, rect.make_centred(self.size, self.size))

    def _paint_icon(self, canvas: Canvas, square: Rect) -> None:
        raise NotImplementedError

    def _map_points(self, square: Rect, *unit_points: Point) -> list[Point]:
        return [(square.x + x * self.size, square.y + y * self.size) for x, y in unit_points]


@dataclass
class MedalIcon(_Icon):
    """A medal, or an empty ring if `medal` is None."""

    medal: Medal | None

    def _paint_icon(self, canvas: Canvas, square: Rect) -> None:
        (centre,), radius = self._map_points(square, (0.5, 0.63)), 0.37 * self.size
        if not self.medal:
            canvas.draw_ring(
                (square.centre_x, square.centre_y), radius, theme.LIGHT_SLATE, 1 + self.size / 40
            )
            return
        left_ribbon, right_ribbon = (
            ((0.14, 0), (0.4, 0), (0.64, 0.4), (0.38, 0.4)),
            ((0.6, 0), (0.86, 0), (0.62, 0.4), (0.36, 0.4)),
        )
        canvas.draw_polygon(self._map_points(square, *right_ribbon), theme.TEAL)
        canvas.draw_polygon(self._map_points(square, *left_ribbon), theme.RUST)
        red, green, blue, _ = colour = MEDAL_COLOURS[self.medal]
        rim_colour = (red * _RIM_BRIGHTNESS, green * _RIM_BRIGHTNESS, blue * _RIM_BRIGHTNESS, 1.0)
        canvas.draw_disc(centre, radius, colour)
        canvas.draw_ring(centre, radius * 0.82, rim_colour, self.size / 40)
        rank = str(MEDALS.index(self.medal) + 1)
        canvas.draw_text(
            rank, *centre, theme.Style(round(radius * 1.3), "Black", theme.NEAR_BLACK), "centre"
        )


@dataclass
class CheckMark(_Icon):
    checked: bool

    def _paint_icon(self, canvas: Canvas, square: Rect) -> None:
        centre, radius = (square.centre_x, square.centre_y), 0.42 * self.size
        if self.checked:
            canvas.draw_disc(centre, radius, theme.TEAL)
            stroke = self._map_points(square, (0.29, 0.51), (0.44, 0.66), (0.72, 0.35))
            canvas.draw_line(stroke, theme.NEAR_BLACK, self.size / 10)
        else:
            canvas.draw_ring(centre, radius, theme.LIGHT_SLATE, 1 + self.size / 40)
