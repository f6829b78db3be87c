"""The game's emblem and wordmark, and the layouts of the title and loading screens."""

import math
from dataclasses import dataclass

from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.font import Font
from game.ui.pages import paint_stripes
from game.ui.rect import Point, Rect
from game.ui.screen_stack import Screen
from game.ui.shapes import compute_arc_points
from game.ui.widget import ScreenState, Widget

_TAGLINE_STYLE = theme.Style(14, "Bold", theme.CREAM, tracking=0.24, uppercase=True)
_TITLE_STYLE = theme.Style(58, "Black", theme.CREAM, tracking=0.05, uppercase=True)
_COLUMN_WIDTH = 380.0
_GRAPHICS_NOTE = "Preparing the graphics. This is slow only the first time."


def paint_emblem(canvas: Canvas, centre: Point, radius: float) -> None:
    """Paint a roundel of sun, peaks and a braided river. Vertices are fractions of `radius`."""

    def fill_polygon(colour: theme.Colour, *points: Point) -> None:
        canvas.draw_polygon(
            [(centre[0] + x * radius, centre[1] + y * radius) for x, y in points], colour
        )

    def compute_rim_points(from_deg: float, to_deg: float) -> list[Point]:
        return compute_arc_points(
            (0, 0), 1.0, from_deg, to_deg, math.ceil(abs(to_deg - from_deg) / 6)
        )

    canvas.draw_disc(centre, radius, theme.RUST)
    canvas.draw_disc(
        (centre[0] + 0.33 * radius, centre[1] - 0.3 * radius), 0.36 * radius, theme.GOLD
    )
    fill_polygon(
        theme.LIGHT_SLATE, (0.4, 0.4), (0.1, 0.05), (0.5, -0.28), *compute_rim_points(98, 114)
    )
    fill_polygon(theme.SLATE, (-0.28, -0.58), (0.72, 0.42), *compute_rim_points(245, 262))
    fill_polygon(theme.DARK_SLATE, (-0.28, -0.58), (-0.12, 0.42), *compute_rim_points(245, 262))
    snow = [(0.06, -0.24), (-0.14, -0.29), (-0.23, -0.12), (-0.36, -0.29), (-0.59, -0.26)]
    fill_polygon(theme.CREAM, (-0.28, -0.58), *snow)
    fill_polygon(theme.NEAR_BLACK, *compute_rim_points(112, 248))
    # The river's polygons overlap, so that no seam shows.
    fill_polygon(theme.TEAL, (0.02, 0.38), (0.16, 0.38), (-0.02, 0.52), (-0.1, 0.6), (-0.34, 0.54))
    fill_polygon(theme.TEAL, (-0.34, 0.54), (-0.02, 0.52), (0.5, 0.7), (0.2, 0.8), (0.02, 0.73))
    fill_polygon(theme.TEAL, (0.02, 0.73), (0.5, 0.7), *compute_rim_points(166, 208))
    canvas.draw_ring(centre, radius, theme.CREAM, radius * 0.075)


@dataclass
class Wordmark(Widget):
    show_emblem: bool = True

    def measure_width(self, font: Font) -> float:
        return font.measure_width("Gravelbar", _TITLE_STYLE)

    def measure_height(self, font: Font, width: float) -> float:
        return 96 + self.show_emblem * 120

    def draw_widget(self, state: ScreenState, canvas: Canvas, rect: Rect) -> None:
        if not state.should_paint(rect):
            return
        if self.show_emblem:
            paint_emblem(canvas, (rect.centre_x, rect.y + 54), 52)
        y, width = rect.bottom - 96, self.measure_width(canvas.font)
        canvas.draw_text("Gravelbar", rect.centre_x, y + 26, _TITLE_STYLE, "centre")
        paint_stripes(canvas, Rect(rect.centre_x - width / 2, y + 57, width, 5))
        canvas.draw_text(
            "Bush flying in the far north", rect.centre_x, y + 80, _TAGLINE_STYLE, "centre"
        )


@dataclass
class TitleLayout(Widget):
    """A left sidebar with the wordmark above `menu`, and `footer` at the bottom."""

    menu: Widget
    footer: Widget

    def draw_widget(self, state: ScreenState, canvas: Canvas, rect: Rect) -> None:
        sidebar = Rect(min(rect.width * 0.04, 80), 0, _COLUMN_WIDTH + 2 * theme.MARGIN, rect.height)
        canvas.draw_box(sidebar, theme.apply_alpha(theme.NEAR_BLACK, 0.84), corner=0)
        for x in (sidebar.x + 6, sidebar.right - 7):
            canvas.draw_box(Rect(x, 0, 1, rect.height), theme.LIGHT_SLATE, corner=0)

        bounds = sidebar.make_inset(theme.MARGIN, theme.PADDING)
        footer_height = self.footer.measure_height(canvas.font, bounds.width)
        footer_rect = bounds._replace(y=bounds.bottom - footer_height, height=footer_height)
        available_height = bounds.height - footer_height - theme.GAP
        menu_height = self.menu.measure_height(canvas.font, bounds.width)
        wordmark = Wordmark()
        if wordmark.measure_height(canvas.font, 0) + theme.MARGIN + menu_height > available_height:
            wordmark = Wordmark(show_emblem=False)
        wordmark_height = wordmark.measure_height(canvas.font, 0)
        menu_height = min(menu_height, available_height - wordmark_height - theme.MARGIN)
        free_height = available_height - wordmark_height - theme.MARGIN - menu_height
        wordmark_rect = bounds._replace(y=bounds.y + free_height * 0.35, height=wordmark_height)
        wordmark.draw_widget(state, canvas, wordmark_rect)
        menu_rect = bounds._replace(
            y=wordmark_rect.bottom + theme.MARGIN + free_height * 0.15, height=menu_height
        )
        self.menu.draw_widget(state, canvas, menu_rect.make_inset(theme.PADDING, 0))
        self.footer.draw_widget(state, canvas, footer_rect)


@dataclass
class _ProgressView(Widget):
    progress: float | None
    text: str

    def draw_widget(self, state: ScreenState, canvas: Canvas, rect: Rect) -> None:
        canvas.draw_box(rect, theme.NEAR_BLACK, corner=0)
        canvas.add_occluder(rect)  # This also compiles the occluder shader before any flight.
        column, wordmark = rect.make_centred(_COLUMN_WIDTH, 310), Wordmark()
        wordmark.draw_widget(
            state, canvas, column._replace(height=wordmark.measure_height(canvas.font, 0))
        )
        track = Rect(column.x, column.bottom - 44, column.width, 8).make_inset(theme.GAP, 0)
        label_rect = track._replace(y=track.bottom + theme.GAP, height=theme.MARGIN)
        if self.progress is None:
            canvas.draw_text_in_rect(self.text, track, theme.STRONG, "centre")
            canvas.draw_text(
                _GRAPHICS_NOTE, rect.centre_x, label_rect.centre_y, theme.SMALL, "centre"
            )
            return
        canvas.draw_box(track, theme.SLATE)
        canvas.draw_box(track._replace(width=track.width * self.progress), theme.GOLD)
        canvas.draw_text_in_rect(self.text, label_rect, theme.SMALL)
        canvas.draw_text_in_rect(f"{self.progress:.0%}", label_rect, theme.SMALL, "right")


@dataclass
class ProgressScreen(Screen):
    """A full-window loading screen. `progress` is in 0..1.

    It is None while a scene is built and its shaders are compiled: the driver reports no progress.
    """

    progress: float | None
    text: str

    def build_widget(self) -> Widget:
        return _ProgressView(self.progress, self.text)
