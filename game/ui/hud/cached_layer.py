"""A HUD layer that is redrawn only when its value changes."""

from collections.abc import Callable

from game.ui.canvas import Canvas
from game.ui.theme import Align, Style


class CachedLayer[Value]:
    """A layer that `paint` draws from one value. None leaves it blank."""

    def __init__(self, parent: Canvas, paint: Callable[[Canvas, Value], object]) -> None:
        self._canvas, self._paint = parent.add_layer(), paint
        self._value: Value | None = None

    def set_value(self, value: Value | None) -> None:
        if value != self._value:
            self._value = value
            with self._canvas.begin_redraw():
                if value is not None:
                    self._paint(self._canvas, value)


def add_text_readout(
    parent: Canvas, x: float, y: float, style: Style, align: Align
) -> CachedLayer[str]:
    return CachedLayer(parent, lambda canvas, text: canvas.draw_text(text, x, y, style, align))
