"""The chart: every strip's details, the forecast, and in free flight a choice of destination."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from game.app.app import App
from game.common.coordinates import Vector, compute_bearing_deg
from game.gameplay.free_flight import FreeFlight
from game.gameplay.mission_types import Marker, Objective
from game.screens.forecast_panel import ForecastPanel
from game.sim.snapshot import Snapshot
from game.ui import theme
from game.ui.buttons import Button, ListItem, Tabs
from game.ui.canvas import Canvas
from game.ui.chart import MAX_CHART_SIZE, StripPicker, build_chart_image, describe_strip
from game.ui.image_widgets import CustomPaint
from game.ui.labels import Label
from game.ui.layout import Column, Row, ScrollView
from game.ui.pages import Page
from game.ui.rect import Rect
from game.ui.screen_stack import Screen
from game.ui.site_symbols import describe_required_gear
from game.ui.widget import Widget
from game.world.sites.availability import list_sites
from game.world.strip import Strip
from game.world.terrain import Terrain

_TAB_LABELS = ("Strips", "Weather")
_LIST_WIDTH = 340.0
_CHART_MARGIN_HEIGHT = 124.0  # the page's header and margins, from top to bottom
_DETAILS_HEIGHT = 126.0


class ChartScreen(Screen):
    def __init__(
        self,
        app: App,
        region: Terrain,
        snapshot: Snapshot,
        markers: Sequence[Marker],
        objective: Objective | None,
        navigator: FreeFlight | None = None,
        planned_route: Sequence[Vector] = (),
    ) -> None:
        self._app, self._region, self._snapshot, self._objective = app, region, snapshot, objective
        self._marker_positions, self._navigator = [marker.position for marker in markers], navigator
        self._destination = navigator.destination if navigator else None
        self._planned_route, route_end = (
            planned_route,
            (planned_route[-1] if planned_route else snapshot.position),
        )
        route = planned_route or [snapshot.position, *self._marker_positions]
        assert app.presenter.scene_config, "the chart opens over a flight"
        environment = app.presenter.scene_config.environment
        self._sites = list_sites(region, environment.season)
        gear = app.presenter.scene_config.aircraft.gear_kind
        self._required_gear = {
            strip.name: describe_required_gear(strip, gear, environment.season)
            for strip in (*region.strips, *self._sites)
        }
        self._strips = sorted(
            (*region.strips, *self._sites),
            key=lambda strip: (
                bool(self._required_gear[strip.name]),
                self._compute_distance_m(strip),
            ),
        )
        self._forecast = ForecastPanel(region, environment, snapshot, route)
        self._season, self._tab_index = environment.season, 0
        self._focused_label: str | None = None
        self._route_end = route[-1]
        self._focused_strip = self._destination or min(
            self._strips,
            key=lambda strip: (
                bool(self._required_gear[strip.name]),
                math.dist(strip.get_position(0)[:2], route_end[:2]),
            ),
        )

    def build_widget(self) -> Widget:
        app, region = self._app, self._region
        side = min(app.overlay.rect.height - _CHART_MARGIN_HEIGHT, MAX_CHART_SIZE)
        side_px = round(side * app.overlay.font.scale)
        shows_forecast = _TAB_LABELS[self._tab_index] == "Weather"
        pin_labels = self._forecast.list_pin_labels() if shows_forecast else []
        image = build_chart_image(
            region,
            side_px,
            app.unit_formatter,
            self._snapshot,
            self._marker_positions,
            self._planned_route,
            [label.position for label in pin_labels],
            self._forecast.get_overlay(shows_forecast),
            self._season,
            self._sites,
            self._list_route_strips() if shows_forecast else None,
            pin_labels,
        )
        symbols = (
            CustomPaint(side, self._paint_forecast, lambda: self._focused_label)
            if shows_forecast
            else None
        )
        chart = StripPicker(
            image, self._strips, self._get_focused_strip, self._select_strip, symbols, grow=True
        )
        rows = [
            ListItem(
                strip.name,
                partial(self._select_strip, strip),
                [Label(self._format_range_and_bearing(strip), theme.SMALL)],
                autofocus=strip is self._focused_strip,
            )
            for strip in self._strips
        ]
        buttons = [Button("Back", self.on_back, grow=True)]
        if self._destination:
            buttons.insert(0, Button("No destination", partial(self._set_destination, None)))
        details = CustomPaint(_DETAILS_HEIGHT, self._paint_details, self._get_focused_strip)
        tabs = Tabs(_TAB_LABELS, self._tab_index, self._set_tab)
        content: list[Widget] = [details, ScrollView(rows)]
        if shows_forecast:
            content = self._forecast.build_widgets(app.unit_formatter)
        side_panel = Column([tabs, *content, Row(buttons)], width=_LIST_WIDTH)
        assert region.id, "only a region has a chart"
        task = self._objective.text if self._objective else f"Region {region.id.seed}"
        return Page(
            region.name,
            Row([chart, side_panel], theme.PADDING),
            full_height=True,
            subtitle="Choose a strip to fly to" if self._navigator else task,
            width=side + theme.PADDING + _LIST_WIDTH + 2 * theme.MARGIN,
        )

    def on_frame(self, dt_s: float) -> None:
        focused = self.stack.screen_state.focused_target
        self._focused_label = name = getattr(focused.control, "label", None) if focused else None
        self._focused_strip = next(
            (strip for strip in self._strips if strip.name == name), self._focused_strip
        )

    def get_shortcuts(self) -> Mapping[str, Callable[[], object]]:
        return {"chart": self.on_back, "pause": self.on_back}

    def _list_route_strips(self) -> list[Strip]:
        """Return the home strip, the strip nearest to the aircraft, and the destination."""
        current, route_end = (
            min(self._strips, key=lambda strip: math.dist(strip.get_position(0)[:2], position[:2]))
            for position in (self._snapshot.position, self._route_end)
        )
        strips = self._region.strips[0], current, self._destination or route_end
        return list({strip.name: strip for strip in strips}.values())

    def _set_tab(self, index: int) -> None:
        self._tab_index = index

    def _get_focused_strip(self) -> Strip:
        return self._focused_strip

    def _select_strip(self, strip: Strip) -> None:
        if self._navigator:
            self._set_destination(strip)

    def _set_destination(self, strip: Strip | None) -> None:
        assert self._navigator
        self._navigator.set_destination(strip)
        self.on_back()

    def _compute_distance_m(self, strip: Strip) -> float:
        return math.dist(strip.get_position(0)[:2], self._snapshot.position[:2])

    def _format_range_and_bearing(self, strip: Strip) -> str:
        snapshot = self._snapshot
        course_deg = (
            round(
                compute_bearing_deg(
                    strip.east_m - snapshot.east_m, strip.north_m - snapshot.north_m
                )
            )
            % 360
        )
        distance = self._app.unit_formatter.format_distance(self._compute_distance_m(strip))
        if gear := self._required_gear[strip.name]:
            return f"{distance}  needs {gear}"
        return f"{distance}  {course_deg:03}°"

    def _paint_forecast(self, canvas: Canvas, chart: Rect) -> None:
        self._forecast.paint_annotations(canvas, chart, self._focused_label)

    def _paint_details(self, canvas: Canvas, rect: Rect) -> None:
        canvas.draw_box(rect, theme.NEAR_BLACK)
        line = rect.make_inset(12, theme.GAP)._replace(height=26)
        canvas.draw_text_in_rect(self._focused_strip.name, line, theme.LEAD.apply_tint(theme.GOLD))
        for row, detail in enumerate(
            describe_strip(self._focused_strip, self._app.unit_formatter, self._season)
        ):
            fact_rect = line._replace(y=line.y + 25 + 20 * row)
            canvas.draw_text_in_rect(detail, fact_rect, theme.SMALL.apply_tint(theme.CREAM))
