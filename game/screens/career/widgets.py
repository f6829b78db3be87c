"""Formatting and widgets shared by the career screens."""

import math
from dataclasses import dataclass

from game.common.coordinates import compute_bearing_deg
from game.common.math_utils import clamp_value
from game.gameplay.career.career_context import CareerContext
from game.gameplay.career.job import Job
from game.gameplay.site_guide import is_site
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.chart import build_chart_image, project_to_chart
from game.ui.image_widgets import CustomPaint, ImageView
from game.ui.labels import Label
from game.ui.layout import Column
from game.ui.rect import Point, Rect
from game.ui.unit_formatting import UnitFormatter
from game.ui.widget import ScreenState, Widget

MONEY_STYLE = theme.LEAD.apply_tint(theme.GOLD)
MUTED_STYLE = theme.BODY.apply_tint(theme.PALE_GREY)
CHART_PX = 768
_SEARCH_RADIUS_FRACTION = 0.035  # of the chart's width


def format_money(amount: int) -> str:
    return f"{'−' * (amount < 0)}${abs(amount):,}"


def format_flight_time(seconds: float) -> str:
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes:02} min" if hours else f"{minutes} min"


def format_conditions(context: CareerContext, unit_formatter: UnitFormatter) -> str:
    hour, minute = divmod(round(context.career.hour * 60), 60)
    east_mps, north_mps, _ = context.environment.wind.sample_strip_velocity(context.current_strip)
    wind_speed = unit_formatter.speed.format_quantity(math.hypot(east_mps, north_mps))
    wind_text = f"{wind_speed} from {round(compute_bearing_deg(-east_mps, -north_mps)) % 360:03}°"
    return f"Day {context.career.day}, {hour}:{minute:02}  ·  Wind {wind_text}"


def build_statistic(caption: str, value: str, style: theme.Style = theme.LEAD) -> Widget:
    return Column([Label(caption, theme.CAPTION), Label(value, style)], 0, grow=True)


def build_career_chart(
    context: CareerContext, unit_formatter: UnitFormatter, job: Job | None = None
) -> ImageView:
    """Return a chart that marks the visited strips, the current strip and the route of `job`."""
    route = job.chart_points if job else ()
    if job and job.search_area:
        route = context.current_strip.get_position(0), job.search_area
    pins = [context.current_strip.get_position(0)]
    if job and not job.search_area:
        pins.append(job.destination.get_position(0))
    if job and job.drop_zone:
        pins.append(job.drop_zone.position)
    sites = [site for site in context.sites if is_site(site)]
    chart = build_chart_image(
        context.region, CHART_PX, unit_formatter, planned_route=route, pins=pins, sites=sites
    )
    annotate_names = chart.annotate

    def draw_annotations(canvas: Canvas, rect: Rect) -> None:
        annotate_names(canvas, rect)
        for index in context.career.visited_indexes:
            canvas.draw_disc(
                project_to_chart(rect, context.region.strips[index].get_position(0)),
                4.3,
                theme.TEAL,
            )
        if job and job.search_area:
            centre = project_to_chart(rect, job.search_area)
            canvas.draw_disc(
                centre, rect.width * _SEARCH_RADIUS_FRACTION, theme.apply_alpha(theme.GOLD, 0.45)
            )
            canvas.draw_ring(centre, rect.width * _SEARCH_RADIUS_FRACTION, theme.NEAR_BLACK)
        elif job:
            _paint_pin(canvas, project_to_chart(rect, job.destination.get_position(0)), theme.GOLD)
        if job and job.drop_zone:
            for radius, colour in ((8, theme.CREAM), (6, theme.RUST), (2.5, theme.CREAM)):
                canvas.draw_disc(project_to_chart(rect, job.drop_zone.position), radius, colour)
        _paint_pin(
            canvas, project_to_chart(rect, context.current_strip.get_position(0)), theme.TEAL
        )

    chart.annotate = draw_annotations
    return chart


def _paint_pin(canvas: Canvas, centre: Point, colour: theme.Colour) -> None:
    canvas.draw_disc(centre, 9, theme.NEAR_BLACK)
    canvas.draw_disc(centre, 6, colour)


def build_margin_bar(
    label: str, detail: str, fraction: float, fits: bool, limit: float = 1.0
) -> Widget:
    """Return a bar filled to `fraction` (required over available), with a tick at `limit`."""

    def paint_bar(canvas: Canvas, rect: Rect) -> None:
        line = rect._replace(height=22)
        canvas.draw_text_in_rect(label, line, theme.Style(16, "Semibold"))
        style = theme.SMALL if fits else theme.SMALL.apply_tint(theme.GOLD)
        canvas.draw_text_in_rect(detail, line.slice_right(line.width * 0.62), style, "right")
        track = Rect(rect.x, line.bottom + 2, rect.width, 12)
        canvas.draw_box(track, theme.NEAR_BLACK, corner=3)
        filled = track._replace(width=track.width * clamp_value(fraction, 0.01))
        canvas.draw_box(filled, theme.TEAL if fits else theme.RUST, corner=3)
        if limit < 1:
            canvas.draw_box(Rect(track.x + track.width * limit, track.y - 2, 2, 16), theme.CREAM, 0)

    return CustomPaint(40, paint_bar)


@dataclass
class LeftAlignedPage(Widget):
    """Places `page` at the left, so that the aircraft stays visible."""

    page: Widget

    def draw_widget(self, state: ScreenState, canvas: Canvas, rect: Rect) -> None:
        self.page.draw_widget(
            state, canvas, rect._replace(width=(self.page.width or 0) + 2 * theme.PADDING)
        )
