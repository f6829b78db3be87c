"""Chart widgets: a region's relief with strip names, the route and the aircraft."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import NamedTuple
from weakref import WeakKeyDictionary

from panda3d.core import Texture

from game.common.coordinates import Vector
from game.sim.snapshot import Snapshot
from game.ui import theme
from game.ui.buttons import Pressable
from game.ui.canvas import Canvas, make_texture
from game.ui.font import Font
from game.ui.hud.gauges import add_arrow_layer
from game.ui.image_widgets import CustomPaint, ImageView
from game.ui.rect import Point, Rect
from game.ui.site_symbols import get_label_colour, is_site_surface, paint_site_symbol
from game.ui.unit_formatting import UnitFormatter
from game.ui.widget import ScreenState, Widget
from game.world.chart import convert_to_chart_pixel, draw_chart
from game.world.chart_labels import (
    Box,
    LabelLayout,
    LabelRequest,
    compute_label_layout,
    make_square,
)
from game.world.grid import HALF_EXTENT_M
from game.world.season import DEFAULT_SEASON, Season
from game.world.strip import Strip
from game.world.terrain import Terrain

_LABEL_STYLE = theme.Style(13, "Bold", theme.NEAR_BLACK)
_LABEL_HEIGHT = 17.0
_TEXTURE_SIZES_PX = (768, 1024, 2048)
_SCALE_BAR_UNITS = 5
_SCALE_BAR_FRACTION = 0.2  # of the chart; covers the longest bar
_STRIP_SYMBOL_RADIUS, _AIRCRAFT_SYMBOL_RADIUS, _PIN_RADIUS = 6.0, 11.0, 10.0
_HOTSPOT_SIZE = 30.0
MAX_CHART_SIZE = 588.0  # the largest on any screen, in layout units

# A screen is rebuilt after every input, mostly with the same labels.
_compute_cached_layout = lru_cache(maxsize=16)(compute_label_layout)


class PinLabel(NamedTuple):
    text: str
    position: Vector
    colour: theme.Colour


class _AsyncChartTexture:
    """A chart rendered on a worker thread, which uses only numpy and never calls Panda3D."""

    def __init__(self, region: Terrain, size_px: int, season: Season) -> None:
        self.size_px = size_px
        executor = ThreadPoolExecutor(1)
        self._pixels_future = executor.submit(draw_chart, region, size_px, season)
        executor.shutdown(wait=False)

    @cached_property
    def texture(self) -> Texture:
        pixels = self._pixels_future.result()
        del self._pixels_future
        return make_texture(pixels)


_texture_cache: WeakKeyDictionary[Terrain, dict[Season, _AsyncChartTexture]] = WeakKeyDictionary()


def prepare_chart(region: Terrain, min_size_px: float, season: Season = DEFAULT_SEASON) -> None:
    """Start rendering the chart in the background, so that showing it does not block."""
    size_px = next(
        (size for size in _TEXTURE_SIZES_PX if size >= min_size_px), _TEXTURE_SIZES_PX[-1]
    )
    charts = _texture_cache.setdefault(region, {})
    if season not in charts or charts[season].size_px < size_px:
        charts[season] = _AsyncChartTexture(region, size_px, season)


def get_chart_texture(region: Terrain, min_size_px: int, season: Season) -> Texture:
    prepare_chart(region, min_size_px, season)
    return _texture_cache[region][season].texture


def project_to_chart(chart: Rect, position: Vector) -> Point:
    """Return the screen point of `position`, clamped to the edges of `chart`."""
    x_fraction, y_fraction = (
        min(max(fraction, 0.01), 0.99)
        for fraction in convert_to_chart_pixel(position[0], position[1], 1)
    )
    return chart.x + x_fraction * chart.width, chart.y + y_fraction * chart.height


def build_chart_image(
    region: Terrain,
    min_size_px: int,
    unit_formatter: UnitFormatter,
    snapshot: Snapshot | None = None,
    waypoints: Sequence[Vector] = (),
    planned_route: Sequence[Vector] = (),
    pins: Sequence[Vector] = (),
    overlay: Texture | None = None,
    season: Season = DEFAULT_SEASON,
    sites: Sequence[Strip] = (),
    labelled_strips: Sequence[Strip] | None = None,
    pin_labels: Sequence[PinLabel] = (),
) -> ImageView:
    """Build the annotated chart.

    The route line follows `planned_route` if given; otherwise it joins the aircraft to `waypoints`.
    Labels leave space for the symbols that the caller draws at `pins`. `overlay` is drawn over
    the relief and under the labels. `sites` are labelled as well as the strips. If
    `labelled_strips` is given, every other strip and site is only a dot.
    """
    all_strips = [*region.strips, *sites]
    strips = all_strips if labelled_strips is None else labelled_strips

    def paint_annotations(canvas: Canvas, chart: Rect) -> None:
        if overlay:
            canvas.draw_image(overlay, chart)
        points = [project_to_chart(chart, position) for position in waypoints]
        aircraft_points = [project_to_chart(chart, snapshot.position)] if snapshot else []
        route_points = [project_to_chart(chart, position) for position in planned_route]
        line = route_points or [*aircraft_points, *points]
        canvas.draw_line(line, theme.apply_alpha(theme.NEAR_BLACK, 0.8), 5)
        canvas.draw_line(line, theme.GOLD, 2.5)
        local = chart._replace(x=0, y=0)
        symbols = [
            *(make_square(project_to_chart(local, position), 4) for position in waypoints),
            *(make_square(project_to_chart(local, position), _PIN_RADIUS) for position in pins),
            *(
                make_square((x - chart.x, y - chart.y), _AIRCRAFT_SYMBOL_RADIUS)
                for x, y in aircraft_points
            ),
        ]
        route = [(x - chart.x, y - chart.y) for x, y in line]
        for strip in all_strips if labelled_strips is not None else ():
            point = project_to_chart(chart, strip.get_position(0))
            canvas.draw_disc(point, 2.2, theme.apply_alpha(theme.NEAR_BLACK, 0.6))
        layout = layout_strip_labels(canvas.font, chart.width, strips, symbols, route, pin_labels)
        _paint_labels(canvas, chart, strips, pin_labels, layout)
        for point in points:
            canvas.draw_disc(point, 3.5, theme.NEAR_BLACK)
            canvas.draw_disc(point, 2.5, theme.GOLD)
        _paint_scale_and_north(canvas, chart, unit_formatter)
        if snapshot:
            arrow = add_arrow_layer(canvas, 11, theme.CREAM, theme.NEAR_BLACK)
            arrow.set_transform(*aircraft_points[0], snapshot.heading_deg)

    return ImageView(get_chart_texture(region, min_size_px, season), paint_annotations, grow=True)


def layout_strip_labels(
    font: Font,
    chart_size: float,
    strips: Sequence[Strip],
    symbols: Sequence[Box] = (),
    route: Sequence[Point] = (),
    pin_labels: Sequence[PinLabel] = (),
) -> LabelLayout:
    """`symbols`, `route` and the result are relative to the chart's top left corner.

    The boxes of `pin_labels` follow those of `strips`.
    """
    chart = Rect(0, 0, chart_size, chart_size)
    requests = tuple(
        LabelRequest(
            project_to_chart(chart, position), font.measure_width(text, _LABEL_STYLE) + theme.GAP
        )
        for text, position in _list_label_anchors(strips, pin_labels)
    )
    obstacles = (
        *(make_square(request.anchor, _STRIP_SYMBOL_RADIUS) for request in requests),
        *symbols,
        Box(theme.PADDING, chart_size - theme.PADDING - 20, _SCALE_BAR_FRACTION * chart_size, 22),
        Box(chart_size - 32, 10, 20, 34),  # the north arrow
        *([Box(0, chart_size - 28, chart_size, 28)] if pin_labels else []),  # the legend
    )
    return _compute_cached_layout(chart_size, requests, _LABEL_HEIGHT, obstacles, tuple(route))


def _list_label_anchors(
    strips: Sequence[Strip], pin_labels: Sequence[PinLabel]
) -> list[tuple[str, Vector]]:
    return [
        *((strip.name, strip.get_position(0)) for strip in strips),
        *((label.text, label.position) for label in pin_labels),
    ]


def _paint_labels(
    canvas: Canvas,
    chart: Rect,
    strips: Sequence[Strip],
    pin_labels: Sequence[PinLabel],
    layout: LabelLayout,
) -> None:
    style = _LABEL_STYLE._replace(size=_LABEL_STYLE.size * layout.scale)
    boxes = [box._replace(left=chart.x + box.left, top=chart.y + box.top) for box in layout.boxes]
    for (_, position), box in zip(_list_label_anchors(strips, pin_labels), boxes, strict=True):
        point = project_to_chart(chart, position)
        leader = [point, box.find_nearest_point(point)]
        canvas.draw_line(leader, theme.apply_alpha(theme.NEAR_BLACK, 0.55), 3)
        canvas.draw_line(leader, theme.CREAM, 1.4)
    for (text, _, colour), box in zip(pin_labels, boxes[len(strips) :], strict=True):
        label = Rect(*box)
        canvas.draw_box(label, theme.apply_alpha(theme.NEAR_BLACK, 0.85), corner=3)
        canvas.draw_text(text, label.centre_x, label.centre_y, style.apply_tint(colour), "centre")
    for strip, box in zip(strips, boxes[: len(strips)], strict=True):
        label, point = Rect(*box), project_to_chart(chart, strip.get_position(0))
        if is_site_surface(strip):
            paint_site_symbol(canvas, strip, point, 5.5)
        else:
            canvas.draw_disc(point, 5.5, theme.CREAM)
            canvas.draw_disc(point, 4, theme.RUST)
        canvas.draw_box(label, theme.apply_alpha(get_label_colour(strip), 0.88), corner=3)
        canvas.draw_text(strip.name, label.centre_x, label.centre_y, style, "centre")


def _paint_scale_and_north(canvas: Canvas, chart: Rect, unit_formatter: UnitFormatter) -> None:
    length = (
        _SCALE_BAR_UNITS / unit_formatter.long_distance.per_si / (2 * HALF_EXTENT_M) * chart.width
    )
    x, y = chart.x + theme.PADDING, chart.bottom - theme.PADDING
    # Cream has no contrast with cloud or snow.
    for box in (Rect(x - 5, y - 20, length + 10, 25), Rect(chart.right - 32, chart.y + 9, 20, 35)):
        canvas.draw_box(box, theme.HUD_BACKGROUND, corner=3)
    canvas.draw_line([(x, y - 5), (x, y), (x + length, y), (x + length, y - 5)], theme.CREAM, 2)
    style = _LABEL_STYLE.apply_tint(theme.CREAM)
    text = f"{_SCALE_BAR_UNITS} {unit_formatter.long_distance.symbol}"
    canvas.draw_text(text, x + length / 2, y - 11, style, "centre")
    canvas.draw_triangle((chart.right - 22, chart.y + 20), 8, 0, theme.CREAM)
    canvas.draw_text("N", chart.right - 22, chart.y + 35, style, "centre")


def describe_strip(
    strip: Strip, unit_formatter: UnitFormatter, season: Season = DEFAULT_SEASON
) -> list[str]:
    format_length = unit_formatter.length.format_quantity
    headings = [corridor.landing_heading_deg for corridor in strip.corridors]
    headings_text = " or ".join(f"{round(heading_deg) % 360:03}°" for heading_deg in headings)
    slope = f"a {abs(strip.slope_deg):.0f}° slope" if abs(strip.slope_deg) >= 1 else "level"
    kind = strip.kind.replace("_", " ").capitalize()
    surface = "packed snow" if season == "winter" else strip.surface
    return [
        kind if surface in strip.kind or is_site_surface(strip) else f"{kind}, on {surface}",
        f"{format_length(strip.length_m)} long, {format_length(strip.width_m)} wide",
        f"{unit_formatter.height.format_quantity(strip.elevation_m)} above the sea, {slope}",
        f"Land {headings_text}"
        if len(headings) > 1
        else f"One way: land {headings_text}, and leave the way you came",
    ]


@dataclass
class _StripHotspot(Pressable):
    """An invisible click target. Keyboard and gamepad users choose from a list instead."""

    key_focusable = False

    def paint_control(self, state: ScreenState, canvas: Canvas, rect: Rect, focused: bool) -> None:
        pass


@dataclass
class StripPicker(Widget):
    """A chart with clickable strips, and a ring around the one from `get_selected()`."""

    image: ImageView
    strips: Sequence[Strip]
    get_selected: Callable[[], Strip]
    on_select: Callable[[Strip], object]
    symbols: Widget | None = None  # drawn over the chart instead of the ring

    @property
    def is_flexible(self) -> bool:
        return True

    def measure_height(self, font: Font, width: float) -> float:
        return width

    def draw_widget(self, state: ScreenState, canvas: Canvas, rect: Rect) -> None:
        chart = rect.make_centred(*[min(rect.width, rect.height)] * 2)
        self.image.draw_widget(state, canvas, chart)
        selection_ring = CustomPaint(chart.height, self._paint_selection_ring, self.get_selected)
        (self.symbols or selection_ring).draw_widget(state, canvas, chart)
        points = [project_to_chart(chart, strip.get_position(0)) for strip in self.strips]
        for strip, (x, y) in zip(self.strips, points, strict=True):
            # A hotspot shrinks so that it does not cover a neighbour's symbol.
            gaps = (max(abs(x - a), abs(y - b)) for a, b in points if (a, b) != (x, y))
            size = min([_HOTSPOT_SIZE, *gaps])
            hotspot_rect = Rect(x, y, 0, 0).make_centred(size, size)
            hotspot = _StripHotspot(strip.name, partial(self.on_select, strip))
            hotspot.draw_widget(state, canvas, hotspot_rect)

    def _paint_selection_ring(self, canvas: Canvas, chart: Rect) -> None:
        centre = project_to_chart(chart, self.get_selected().get_position(0))
        canvas.draw_ring(centre, 11, theme.NEAR_BLACK, 6)
        canvas.draw_ring(centre, 11, theme.GOLD, 3)
