"""Screen-level containers: the titled page and the dialog."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from game.ui import theme
from game.ui.buttons import Button
from game.ui.canvas import Canvas
from game.ui.labels import Text
from game.ui.layout import Row, ScrollView, Spacer
from game.ui.rect import Rect
from game.ui.screen_stack import Screen
from game.ui.widget import ScreenState, Widget

_HEADER_HEIGHT = 60.0
_STRIPES = (theme.RUST, theme.GOLD, theme.TEAL)
_DEFAULT_WIDTH, _MAX_HEIGHT = 760.0, 680.0


def paint_stripes(canvas: Canvas, rect: Rect) -> None:
    """Paint the three-colour stripe of the page headers and the wordmark."""
    width = rect.width / len(_STRIPES)
    for index, colour in enumerate(_STRIPES):
        canvas.draw_box(Rect(rect.x + index * width, rect.y, width, rect.height), colour, corner=0)


@dataclass
class Page(Widget):
    """A titled, centred panel. Its footer shows the focused control's `help_text`."""

    title: str
    body: Widget
    footer: Sequence[Widget] = ()
    full_height: bool = False  # Use the maximum height regardless of content, as tabs require.
    default_help: str = ""  # shown in the footer when the focused control has no help
    subtitle: str = ""  # shown beside the title
    align_top: bool = False  # Place at the top of the screen, so that the aircraft stays visible.

    def draw_widget(self, state: ScreenState, canvas: Canvas, rect: Rect) -> None:
        bounds = rect.make_inset(theme.PADDING, theme.PADDING)
        width = min(self.width or _DEFAULT_WIDTH, bounds.width)
        has_footer = self.footer or self.default_help
        footer_height = theme.ROW_HEIGHT + theme.PADDING if has_footer else theme.GAP
        chrome_height = _HEADER_HEIGHT + theme.PADDING + footer_height + theme.PADDING
        body_height = self.body.measure_height(canvas.font, width - 2 * theme.MARGIN)
        height = _MAX_HEIGHT if self.full_height else chrome_height + body_height
        panel = bounds.make_centred(width, min(height, _MAX_HEIGHT, bounds.height))
        if self.align_top:
            panel = panel._replace(y=bounds.y)
        if state.should_paint(panel):
            self._paint_panel(canvas, panel)

        inner = panel.make_inset(theme.MARGIN, theme.PADDING)
        body = Rect(inner.x, inner.y + _HEADER_HEIGHT, inner.width, panel.height - chrome_height)
        self.body.draw_widget(state, canvas, body)
        footer = Rect(inner.x, inner.bottom - theme.ROW_HEIGHT, inner.width, theme.ROW_HEIGHT)
        buttons = Row([Spacer(grow=True), *self.footer])
        buttons.draw_widget(state, canvas, footer)
        if has_footer:
            free_width = footer.width - buttons.measure_width(canvas.font) - theme.GAP
            self._paint_help(state, canvas, footer._replace(width=free_width))

    def _paint_panel(self, canvas: Canvas, panel: Rect) -> None:
        canvas.draw_box(panel, theme.DARK_SLATE, corner=10)
        canvas.add_occluder(panel.make_inset(5, 5))
        canvas.draw_outline(panel.make_inset(5, 5), theme.LIGHT_SLATE, corner=6)
        header = Rect(panel.x, panel.y + 6, panel.width, 54).make_inset(theme.MARGIN, 0)
        canvas.draw_text_in_rect(self.title, header, theme.TITLE)
        title_width = canvas.font.measure_width(self.title, theme.TITLE)
        free_width = header.width - title_width - theme.MARGIN
        if self.subtitle and free_width > 0:
            canvas.draw_text_in_rect(
                self.subtitle, header.slice_right(free_width), theme.CAPTION, "right"
            )
        paint_stripes(canvas, Rect(header.x, header.bottom - 4, 84, 4))

    def _paint_help(self, state: ScreenState, canvas: Canvas, rect: Rect) -> None:
        text = (
            state.input_error
            or (state.focused_target.control.help_text if state.focused_target else "")
            or self.default_help
        )
        style = theme.SMALL.apply_tint(theme.GOLD) if state.input_error else theme.SMALL
        if text and rect.width > theme.MARGIN:
            first, *rest = canvas.font.wrap_text(text, style, rect.width)
            lines = [first, " ".join(rest)] if rest else [first]
            for index, line in enumerate(lines):
                y = rect.y + (index - (len(lines) - 1) / 2) * style.line_height
                canvas.draw_text_in_rect(line, rect._replace(y=y), style)


class Dialog(Screen):
    """A message with (label, callback) `options`. Each closes it, then runs its callback."""

    def __init__(
        self,
        title: str,
        text: str,
        options: Sequence[tuple[str, Callable[[], object] | None]] = (),
    ) -> None:
        self.title, self.text, self.options = title, text, options

    def build_widget(self) -> Widget:
        buttons = [
            Button(label, partial(self._on_option_pressed, callback))
            for label, callback in self.options
        ]
        return Page(self.title, ScrollView([Text(self.text)]), buttons, width=580)

    def _on_option_pressed(self, callback: Callable[[], object] | None) -> None:
        self.stack.pop_screen()
        if callback:
            callback()
