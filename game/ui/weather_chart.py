"""Forecast widgets: the chart's weather overlay, the table of conditions and the passes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from game.common.coordinates import convert_heading_to_vector
from game.ui import theme
from game.ui.buttons import Pressable, paint_row_background
from game.ui.canvas import Canvas
from game.ui.font import Font
from game.ui.labels import Label
from game.ui.layout import Column, Row
from game.ui.rect import Point, Rect
from game.ui.widget import ScreenState, Widget
from game.world.grid import UInt8Array
from game.world.terrain import Terrain
from game.world.weather.forecast import CrossingStatus
from game.world.weather.weather_map import MAP_SIZE, WeatherMap

STATUS_COLOURS: dict[CrossingStatus, theme.Colour] = {
    "open": theme.TEAL,
    "marginal": theme.GOLD,
    "closed": theme.RUST,
}
# RUST is too dark for small text on a dark label.
STATUS_TEXT_COLOURS: dict[CrossingStatus, theme.Colour] = {
    **STATUS_COLOURS,
    "closed": (1.0, 0.56, 0.45, 1.0),
}
_CLOUD_COLOUR = (0.93, 0.94, 0.97, 0.72)
_FAINT_CLOUD_COLOUR = (1.0, 1.0, 1.0, 0.3)
_OBSCURED_COLOUR = (0.42, 0.42, 0.5, 0.85)  # darker than the chart's snow and rock
_SHOWER_COLOUR = (0.2, 0.33, 0.85, 0.72)
_LEGEND = (
    ("Cloud", _CLOUD_COLOUR),
    ("On the ground", _OBSCURED_COLOUR),
    ("Showers", _SHOWER_COLOUR),
)
_LEGEND_STYLE = theme.Style(13, "Semibold", theme.CREAM)
_TABLE_STYLE = theme.SMALL.apply_tint(theme.CREAM)
_TABLE_LABEL_WIDTH = 42.0
_HATCH_PERIOD_PX = 6


def draw_weather_overlay(
    weather_map: WeatherMap, region: Terrain, is_cloud_faint: bool = False
) -> UInt8Array:
    """Return RGBA pixels that cover the chart, north row first."""
    stride = (len(region.heights) - 1) // MAP_SIZE
    ground_m = region.heights[stride // 2 :: stride, stride // 2 :: stride]
    _, _, base_m, top_m, fog_top_m, precipitation = weather_map
    # The signed distances give anti-aliased edges.
    into_cloud_m = np.minimum(ground_m - base_m, top_m - ground_m)
    obscured_m = np.maximum(into_cloud_m, fog_top_m - ground_m)
    indices = np.arange(MAP_SIZE)
    hatch = 0.75 + 0.25 * np.cos((indices[:, None] - indices) * 2 * np.pi / _HATCH_PERIOD_PX)
    cloud_colour = _FAINT_CLOUD_COLOUR if is_cloud_faint else _CLOUD_COLOUR
    layers = (
        (cloud_colour, (top_m - np.maximum(base_m, ground_m)) / 120),
        (_OBSCURED_COLOUR, obscured_m / 30 + 0.5),
        (_SHOWER_COLOUR, np.sqrt(precipitation) * hatch),
    )
    premultiplied = np.zeros((4, MAP_SIZE, MAP_SIZE), np.float32)
    for (*rgb, opacity), coverage in layers:
        alpha = opacity * np.clip(coverage, 0, 1).astype(np.float32)
        premultiplied += (np.array([*rgb, 1.0], np.float32)[:, None, None] - premultiplied) * alpha
    # A transparent texel is white, so that filtering does not darken the edges.
    premultiplied[:3] = (premultiplied[:3] + 1e-4) / (premultiplied[3] + 1e-4)
    return (255 * premultiplied.transpose(1, 2, 0)[::-1] + 0.5).astype(np.uint8)


def paint_weather_legend(canvas: Canvas, chart: Rect) -> None:
    widths = [canvas.font.measure_width(label, _LEGEND_STYLE) + 26 for label, _ in _LEGEND]
    box = Rect(chart.right - sum(widths) - 12, chart.bottom - 26, sum(widths) + 6, 20)
    canvas.draw_box(box, theme.HUD_BACKGROUND, corner=3)
    x = box.x + 6
    for (label, colour), width in zip(_LEGEND, widths, strict=True):
        canvas.draw_box(Rect(x, box.y + 4, 12, 12), theme.apply_alpha(colour, 1.0), corner=2)
        canvas.draw_text(label, x + 16, box.centre_y, _LEGEND_STYLE)
        x += width


def paint_pass_symbol(
    canvas: Canvas, centre: Point, heading_deg: float, status: CrossingStatus
) -> None:
    """Paint two brackets, back to back, between which the route runs on `heading_deg`."""
    east, north = convert_heading_to_vector(heading_deg)
    for colour, width in ((theme.NEAR_BLACK, 5.0), (STATUS_COLOURS[status], 2.5)):
        for side in (-1, 1):
            points = [
                (
                    centre[0] + along * east + side * across * north,
                    centre[1] - along * north + side * across * east,
                )
                for along, across in ((-7, 6), (-3, 3), (3, 3), (7, 6))
            ]
            canvas.draw_line(points, colour, width)


def build_forecast_table(rows: Sequence[tuple[str, str]]) -> Widget:
    return Column(
        [
            Row(
                [
                    Label(label, theme.SMALL, width=_TABLE_LABEL_WIDTH),
                    Label(value, _TABLE_STYLE, grow=True),
                ]
            )
            for label, value in rows
        ],
        gap=0,
    )


@dataclass
class CrossingRow(Pressable):
    """A pass or a high point, above a timeline of its status."""

    elevation: str
    detail: str
    statuses: Sequence[CrossingStatus]
    step_index: int

    def measure_height(self, font: Font, width: float) -> float:
        return 54.0

    def paint_control(self, state: ScreenState, canvas: Canvas, rect: Rect, focused: bool) -> None:
        content = paint_row_background(canvas, rect, focused)
        line = content._replace(y=content.y + 3, height=22)
        canvas.draw_text_in_rect(self.label, line, theme.STRONG)
        canvas.draw_text_in_rect(self.elevation, line, theme.SMALL, "right")
        canvas.draw_text_in_rect(self.detail, line._replace(y=line.y + 18), _TABLE_STYLE)
        width, y = content.width / len(self.statuses), rect.bottom - 10
        for index, status in enumerate(self.statuses):
            segment = Rect(content.x + index * width, y, width + 1, 4)
            canvas.draw_box(segment, STATUS_COLOURS[status], corner=0)
        cursor = Rect(content.x + (self.step_index + 0.5) * width - 1, y - 2, 3, 8)
        canvas.draw_box(cursor, theme.CREAM, corner=0)
