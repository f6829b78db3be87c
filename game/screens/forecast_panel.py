"""The chart's forecast: the overlay, the conditions at the aircraft, and each pass."""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from panda3d.core import Texture

from game.common.coordinates import Vector, compute_bearing_deg
from game.sim.snapshot import Snapshot
from game.ui import theme
from game.ui.canvas import Canvas, make_texture
from game.ui.chart import PinLabel, project_to_chart
from game.ui.fields import Slider
from game.ui.layout import ScrollView
from game.ui.rect import Rect
from game.ui.unit_formatting import UnitFormatter
from game.ui.weather_chart import (
    STATUS_TEXT_COLOURS,
    CrossingRow,
    build_forecast_table,
    draw_weather_overlay,
    paint_pass_symbol,
    paint_weather_legend,
)
from game.ui.weather_text import describe_conditions, describe_crossing, describe_outlook
from game.ui.widget import Widget
from game.world.environment import Environment
from game.world.passes import find_passes
from game.world.terrain import Terrain
from game.world.weather.forecast import MAX_LEAD_S, STEP_S, CrossingForecast, Forecast

_SLIDER_STEP_S = 300.0
_ROUTE_SPACING_M = 100.0
_PASS_RADIUS_M = 1000.0  # A route's high point this close to a pass is that pass.


class Crossing(NamedTuple):
    name: str
    position: Vector
    heading_deg: float
    forecast: CrossingForecast


def find_high_point(terrain: Terrain, route: Sequence[Vector]) -> tuple[Vector, float]:
    """Return the highest ground under the polyline `route`, and the course there."""
    peaks = []
    for start, end in pairwise(route):
        count = math.ceil(math.dist(start[:2], end[:2]) / _ROUTE_SPACING_M) + 1
        east_m, north_m = np.linspace(start[:2], end[:2], count).T
        elevations_m = terrain.get_elevations_m(east_m, north_m)
        index = elevations_m.argmax()
        position = float(east_m[index]), float(north_m[index]), float(elevations_m[index])
        peaks.append((position, compute_bearing_deg(end[0] - start[0], end[1] - start[1])))
    return max(peaks, key=lambda peak: peak[0][2])


class ForecastPanel:
    def __init__(
        self, region: Terrain, environment: Environment, snapshot: Snapshot, route: Sequence[Vector]
    ) -> None:
        """`route` is the line that the chart draws. It may be empty."""
        self._region, self._environment, self._t, self._route = (
            region,
            environment,
            snapshot.t,
            route,
        )
        east_m, north_m, _ = snapshot.position
        self._ground = east_m, north_m, region.get_elevation_m(east_m, north_m)
        self._forecast = Forecast(environment.weather, snapshot.t)
        self._lead_s = 0.0
        self._overlays: dict[tuple[float, bool], Texture] = {}

    @cached_property
    def crossings(self) -> list[Crossing]:
        """The route's high point, then the passes from the nearest."""
        passes = sorted(
            find_passes(self._region), key=lambda p: math.dist(p.position[:2], self._ground[:2])
        )
        points = [(p.name, p.position, p.heading_deg) for p in passes]
        if len(self._route) > 1:
            position, course_deg = find_high_point(self._region, self._route)
            on_route = [p for p in points if math.dist(p[1], position) < _PASS_RADIUS_M]
            first = on_route[0] if on_route else ("Route's high point", position, course_deg)
            points = [first, *(point for point in points if point is not first)]
        return [Crossing(*point, self._forecast.predict_crossing(point[1])) for point in points]

    def get_overlay(self, is_forecast_shown: bool) -> Texture | None:
        """Without `is_forecast_shown`, the overlay is that of the present, with faint cloud."""
        if self._environment.weather.is_clear:
            return None
        lead_s = self._lead_s * is_forecast_shown
        key = lead_s, is_forecast_shown
        if key not in self._overlays:
            weather_map = self._forecast.predict_map(lead_s)
            pixels = draw_weather_overlay(weather_map, self._region, not is_forecast_shown)
            self._overlays[key] = make_texture(pixels)
        return self._overlays[key]

    def list_pin_labels(self) -> list[PinLabel]:
        return [
            PinLabel(name, position, STATUS_TEXT_COLOURS[forecast.statuses[self._step_index]])
            for name, position, _, forecast in self.crossings
        ]

    def build_widgets(self, units: UnitFormatter) -> list[Widget]:
        forecast = self._forecast
        table = build_forecast_table(
            [
                *describe_conditions(forecast.predict_local(self._ground, self._lead_s), units),
                *describe_outlook(forecast, self._environment, self._ground, self._t),
            ]
        )
        rows = [
            CrossingRow(
                crossing.name,
                lambda: None,
                units.height.format_quantity(crossing.position[2]),
                describe_crossing(crossing.forecast, self._step_index, units),
                crossing.forecast.statuses,
                self._step_index,
            )
            for crossing in self.crossings
        ]
        slider = Slider(
            "Forecast for",
            self._lead_s,
            0.0,
            MAX_LEAD_S,
            _SLIDER_STEP_S,
            self._set_lead,
            lambda lead_s: f"+{lead_s / 60:.0f} min" if lead_s else "Now",
        )
        return [slider, table, ScrollView(rows, key="forecast")]

    def paint_annotations(self, canvas: Canvas, chart: Rect, focused_name: str | None) -> None:
        for name, position, heading_deg, forecast in self.crossings:
            centre = project_to_chart(chart, position)
            paint_pass_symbol(canvas, centre, heading_deg, forecast.statuses[self._step_index])
            if name == focused_name:
                canvas.draw_ring(centre, 15, theme.NEAR_BLACK, 6)
                canvas.draw_ring(centre, 15, theme.CREAM, 3)
        if not self._environment.weather.is_clear:
            paint_weather_legend(canvas, chart)

    @property
    def _step_index(self) -> int:
        return round(self._lead_s / STEP_S)

    def _set_lead(self, lead_s: float) -> None:
        self._lead_s = lead_s
