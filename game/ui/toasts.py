"""Short messages that are drawn over every screen and expire automatically."""

from dataclasses import dataclass

from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.labels import Text
from game.ui.layout import Column
from game.ui.overlay import Overlay
from game.ui.rect import Rect
from game.ui.widget import ScreenState

_TOP = 122.0  # below the heading tape, the stall warning and the objective
_MAX_WIDTH = 600.0
_MAX_VISIBLE_COUNT = 2
_MAX_DETAIL_LENGTH = 400
_FADE_S = 0.4


@dataclass
class Toast:
    text: str
    detail: str = ""
    remaining_s: float = 2.5
    colour: theme.Colour = theme.GOLD


class ToastManager:
    def __init__(self, overlay: Overlay) -> None:
        self.visible_toasts: list[Toast] = []
        self._overlay = overlay
        self.node = overlay.root.attach_new_node("toasts", sort=2)
        self._layers: list[Canvas] = []

    def show_toast(self, toast: Toast) -> None:
        others = [other for other in self.visible_toasts if other.text != toast.text]
        self.visible_toasts = [*others, toast][-_MAX_VISIBLE_COUNT:]
        self.redraw_toasts()

    def clear(self) -> None:
        self.visible_toasts = []
        self.redraw_toasts()

    def update_toasts(self, dt_s: float) -> bool:
        """Fade and expire the toasts. Return whether their appearance changed."""
        fading = False
        for toast, layer in zip(self.visible_toasts, self._layers, strict=True):
            toast.remaining_s -= dt_s
            if toast.remaining_s < _FADE_S:
                fading = True
                layer.node.set_alpha_scale(max(toast.remaining_s / _FADE_S, 0))
        if any(toast.remaining_s <= 0 for toast in self.visible_toasts):
            self.visible_toasts = [toast for toast in self.visible_toasts if toast.remaining_s > 0]
            self.redraw_toasts()
        return fading

    def redraw_toasts(self) -> None:
        self.node.node().remove_all_children()
        with Canvas(self.node, self._overlay.font).begin_redraw() as canvas:
            self._layers = [canvas.add_layer() for _ in self.visible_toasts]
            y = _TOP
            for toast, layer in zip(self.visible_toasts, self._layers, strict=True):
                y = self._paint_toast(layer, toast, y) + theme.GAP

    def _paint_toast(self, canvas: Canvas, toast: Toast, y: float) -> float:
        lines = [Text(toast.text, theme.Style(21, "Bold", toast.colour), "centre")]
        if toast.detail:
            lines.append(Text(toast.detail[:_MAX_DETAIL_LENGTH], theme.BODY, "centre"))
        column = Column(lines, gap=0)
        width = min(column.measure_width(canvas.font), _MAX_WIDTH)
        height = column.measure_height(canvas.font, width)
        rect = Rect(self._overlay.rect.centre_x - width / 2, y + theme.GAP, width, height)
        panel = rect.make_inset(-theme.MARGIN, -theme.GAP)
        canvas.draw_box(panel, theme.NEAR_BLACK, corner=8)
        canvas.draw_outline(panel, toast.colour, corner=8)
        column.draw_widget(ScreenState(), canvas, rect)
        return panel.bottom
