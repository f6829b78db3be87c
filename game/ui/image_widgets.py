"""Graphical widgets: images, live meters and custom painting."""

from collections.abc import Callable
from dataclasses import dataclass

from panda3d.core import Texture

from game.common.math_utils import map_to_unit
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.font import Font
from game.ui.rect import Rect
from game.ui.widget import ScreenState, Widget

PaintCallback = Callable[[Canvas, Rect], object]


@dataclass
class CustomPaint(Widget):
    """A widget drawn by `paint`, and redrawn whenever `get_watched_value()` changes."""

    height: float
    paint: PaintCallback
    get_watched_value: Callable[[], object] | None = None

    def measure_height(self, font: Font, width: float) -> float:
        return self.height

    def draw_widget(self, state: ScreenState, canvas: Canvas, rect: Rect) -> None:
        if not state.should_paint(rect):
            return
        layer, get_watched_value = canvas.add_layer(), self.get_watched_value
        self.paint(layer, rect)
        if get_watched_value:
            value = get_watched_value()

            def redraw_if_changed() -> bool:
                nonlocal value
                previous_value, value = value, get_watched_value()
                if value != previous_value:
                    with layer.begin_redraw():
                        self.paint(layer, rect)
                return value != previous_value

            state.repaint_callbacks.append(redraw_if_changed)


@dataclass
class ImageView(Widget):
    """A texture scaled to fit at its aspect ratio. `annotate` draws over it."""

    texture: Texture
    annotate: PaintCallback

    @property
    def is_flexible(self) -> bool:
        return True

    def measure_height(self, font: Font, width: float) -> float:
        return width * self.texture.get_y_size() / self.texture.get_x_size()

    def draw_widget(self, state: ScreenState, canvas: Canvas, rect: Rect) -> None:
        full_height = self.measure_height(canvas.font, rect.width)
        scale = min(rect.height / full_height, 1.0)
        rect = rect.make_centred(rect.width * scale, full_height * scale)
        layer = canvas.add_layer()
        layer.draw_image(self.texture, rect)
        CustomPaint(rect.height, self.annotate).draw_widget(state, layer, rect)


@dataclass
class Meter(Widget):
    """A live bar from zero to `get_value()`, on a scale of `min_value` to 1."""

    get_value: Callable[[], float]
    min_value: float = -1.0

    def measure_width(self, font: Font) -> float:
        return 140.0

    def measure_height(self, font: Font, width: float) -> float:
        return theme.MARGIN

    def draw_widget(self, state: ScreenState, canvas: Canvas, rect: Rect) -> None:
        bar = CustomPaint(rect.height, self._paint_bar, self._get_fraction)
        bar.draw_widget(state, canvas, rect)

    def _get_fraction(self) -> float:
        return round(map_to_unit(self.get_value(), self.min_value, 1.0), 3)

    def _paint_bar(self, canvas: Canvas, rect: Rect) -> None:
        track = rect.make_centred(rect.width - 4, 8)
        zero_x, value_x = (
            track.x + track.width * fraction
            for fraction in (map_to_unit(0.0, self.min_value, 1.0), self._get_fraction())
        )
        canvas.draw_box(track, theme.LIGHT_SLATE, corner=2)
        canvas.draw_box(
            track._replace(x=min(zero_x, value_x), width=abs(value_x - zero_x)), theme.TEAL, 2
        )
        canvas.draw_box(
            Rect(value_x - 1.5, track.y - 4, 3, track.height + 8), theme.CREAM, corner=0
        )
