"""A side view of a landing: the terrain, the strip, the ideal glide path and the flown track."""

import math
from itertools import pairwise, takewhile

import numpy as np

from game.autopilot.glide_path import GlidePath, make_glide_path
from game.common.coordinates import Vector, compute_bearing_deg, convert_heading_to_vector
from game.common.math_utils import clamp_value
from game.gameplay.landing import Landing, find_strip_at
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.rect import Point, Rect
from game.ui.unit_formatting import UnitFormatter
from game.world.strip import Corridor
from game.world.terrain import Terrain

APPROACH_MARGIN_M, ROLLOUT_MARGIN_M = 190.0, 35.0
MIN_HEIGHT_M, MAX_HEIGHT_M = 18.0, 70.0
_TERRAIN_SAMPLE_COUNT = 48
_GROUND_BAND_HEIGHT = 26.0
_MAX_STOP_FRACTION = 0.5  # of the height range; keeps an uphill stop clear of the legend
_DASH_COUNT = 22
_TREE_SEARCH_RADIUS_M = 16.0
_SLOPE_BAND_WIDTH = 11.0
_SKY_COLOURS = ((0.10, 0.22, 0.28, 1.0), (0.16, 0.30, 0.35, 1.0), (0.22, 0.37, 0.40, 1.0))
_TREE_COLOUR = (0.09, 0.21, 0.24, 1.0)
_GROUND_COLOURS = {
    "land": theme.NEAR_BLACK,
    "water": (0.05, 0.17, 0.33, 1.0),
    "snow": (0.27, 0.33, 0.42, 1.0),
}
_LABEL_STYLE = theme.Style(13, "Bold")
# A parked aircraft facing right, with the origin at the main wheels.
_AIRCRAFT_POLYGONS = (
    ((8, -13), (9, -8), (2, -5), (-20, -1), (-20, -4), (-6, -10), (-2, -14)),
    ((-20, -2), (-23, -11), (-19, -11), (-14, -5)),
    ((-8, -13), (3, -17), (4, -15), (-7, -12)),
)


class LandingProfile:
    """The horizontal axis is the station: metres past the first touchdown, along the landing."""

    def __init__(self, landing: Landing, terrain: Terrain, unit_formatter: UnitFormatter) -> None:
        self._landing, self._unit_formatter = landing, unit_formatter
        self._origin = origin = landing.touchdown.position
        heading_deg = compute_bearing_deg(
            landing.stop_position[0] - origin[0], landing.stop_position[1] - origin[1]
        )
        strip = landing.strip or find_strip_at(terrain, origin)
        self._glide_path: GlidePath | None = None
        self._strip_ends: list[Vector] = []
        if strip:
            is_reversed = math.cos(math.radians(heading_deg - strip.heading_deg)) < 0
            heading_deg = strip.heading_deg + 180.0 * is_reversed
            self._glide_path = make_glide_path(strip, Corridor(heading_deg, ()))
            self._strip_ends = [strip.get_position(side * strip.length_m / 2) for side in (-1, 1)]
        self._direction = east, north = convert_heading_to_vector(heading_deg)
        aim_point_m = self._compute_station_m(self._glide_path.mark) if self._glide_path else 0.0
        self._start_m = min(aim_point_m, 0.0) - APPROACH_MARGIN_M
        self._end_m = (
            max(self._compute_station_m(landing.stop_position), aim_point_m) + ROLLOUT_MARGIN_M
        )

        stations_m = np.linspace(self._start_m, self._end_m, _TERRAIN_SAMPLE_COUNT)
        heights_m = terrain.get_elevations_m(
            origin[0] + east * stations_m, origin[1] + north * stations_m
        )
        self._terrain_profile = list(zip(stations_m.tolist(), heights_m.tolist(), strict=True))
        self._trees = {
            tree
            for station_m, _ in self._terrain_profile
            for position in [(origin[0] + east * station_m, origin[1] + north * station_m)]
            for tree in terrain.find_obstacles(*position, _TREE_SEARCH_RADIUS_M)
            if tree.kind == "tree" and math.dist(position, tree[1:3]) < _TREE_SEARCH_RADIUS_M
        }
        track = [
            (self._compute_station_m(position), position[2])
            for position in reversed(landing.approach)
        ]
        # Follow the track backward from the stop until it leaves the plot or reverses direction.
        segments = takewhile(
            lambda segment: self._start_m < segment[0][0] > segment[1][0], pairwise(track)
        )
        self._track = [*track[:1], *(earlier for _, earlier in segments)][::-1]
        self._stop = (
            self._compute_station_m(landing.stop_position),
            terrain.get_elevation_m(*landing.stop_position[:2]),
        )
        self._min_alt_m = max(
            float(heights_m.min()), min(origin[2], self._stop[1]) - MIN_HEIGHT_M / 2
        )
        peak_height_m = (
            max(alt_m for _, alt_m in (*self._track, *self._terrain_profile)) - self._min_alt_m
        )
        required_height_m = max(
            peak_height_m * 1.12, (self._stop[1] - self._min_alt_m) / _MAX_STOP_FRACTION
        )
        self._height_range_m = clamp_value(required_height_m, MIN_HEIGHT_M, MAX_HEIGHT_M)

    def paint_profile(self, parent: Canvas, rect: Rect) -> None:
        self._rect, canvas = rect, parent.add_layer(rect)
        band_height = (rect.height - _GROUND_BAND_HEIGHT) / len(_SKY_COLOURS)
        for index, colour in enumerate(_SKY_COLOURS):
            canvas.draw_box(rect._replace(y=rect.y + index * band_height), colour, corner=0)
        self._paint_terrain(canvas)
        if self._glide_path:
            self._paint_glide_path(canvas, self._glide_path)
        self._paint_track(canvas)
        self._paint_legend(canvas)
        parent.add_layer().draw_outline(rect.make_inset(-1, -1), theme.LIGHT_SLATE, 2, corner=3)

    def _compute_station_m(self, position: Vector) -> float:
        east, north = self._direction
        return (position[0] - self._origin[0]) * east + (position[1] - self._origin[1]) * north

    def _to_screen(self, station_m: float, alt_m: float) -> Point:
        rect = self._rect
        x_fraction = (station_m - self._start_m) / (self._end_m - self._start_m)
        height = (
            (alt_m - self._min_alt_m) / self._height_range_m * (rect.height - _GROUND_BAND_HEIGHT)
        )
        return rect.x + x_fraction * rect.width, rect.bottom - _GROUND_BAND_HEIGHT - height

    def _project_position(self, position: Vector) -> Point:
        return self._to_screen(self._compute_station_m(position), position[2])

    def _paint_terrain(self, canvas: Canvas) -> None:
        for tree in self._trees:
            x, y = self._project_position((tree.east_m, tree.north_m, tree.base_m))
            top = self._to_screen(0, tree.base_m + tree.height_m)[1]
            half_width = max((y - top) * 0.14, 3)
            canvas.draw_polygon(
                [(x, top), (x + half_width, y + 4), (x - half_width, y + 4)], _TREE_COLOUR
            )
        outline = [self._to_screen(*point) for point in self._terrain_profile]
        bottom = self._rect.bottom + 1
        for (x0, y0), (x1, y1) in pairwise(outline):
            if max(y0, y1) < bottom:
                canvas.draw_polygon(
                    [(x0 - 1, y0), (x1 + 1, y1), (x1 + 1, bottom), (x0 - 1, bottom)],
                    _GROUND_COLOURS[self._landing.surface],
                )
        canvas.draw_line(outline, theme.LIGHT_SLATE, 1.5)
        strip_line = [(x, y + 2) for x, y in map(self._project_position, self._strip_ends)]
        canvas.draw_line(strip_line, theme.PALE_GREY, 5)

    def _paint_glide_path(self, canvas: Canvas, glide_path: GlidePath) -> None:
        aim_point_m = self._compute_station_m(glide_path.mark)
        distances_m = np.linspace(aim_point_m - self._start_m, 0.0, 2 * _DASH_COUNT).tolist()
        points = [
            self._to_screen(aim_point_m - distance_m, glide_path.compute_alt_m(distance_m))
            for distance_m in distances_m
        ]
        canvas.draw_line(points, theme.apply_alpha(theme.TEAL, 0.22), _SLOPE_BAND_WIDTH)
        for dash in zip(points[::2], points[1::2], strict=True):
            canvas.draw_line(dash, theme.TEAL, 2)
        x, y = points[-1]
        canvas.draw_line([(x, y), (x, y - 34)], theme.TEAL, 1.5)
        canvas.draw_polygon([(x, y - 34), (x + 13, y - 29), (x, y - 24)], theme.TEAL)
        canvas.draw_text("Mark", x, y - 44, _LABEL_STYLE.apply_tint(theme.TEAL), "centre")

    def _paint_track(self, canvas: Canvas) -> None:
        landing, (stop_x, stop_y) = self._landing, self._to_screen(*self._stop)
        path = [*(self._to_screen(*point) for point in self._track), (stop_x, stop_y)]
        canvas.draw_line(path, theme.GOLD, 3)
        for index, touchdown in enumerate(landing.touchdown_positions):
            point = self._project_position(touchdown)
            canvas.draw_disc(point, 5 if index else 6.5, theme.NEAR_BLACK)
            canvas.draw_disc(point, 3.5 if index else 5, theme.RUST if index else theme.CREAM)
        for polygon in _AIRCRAFT_POLYGONS:
            canvas.draw_polygon([(stop_x + x, stop_y + y - 2) for x, y in polygon], theme.GOLD)
        canvas.draw_disc((stop_x + 1, stop_y - 4), 3.5, theme.CREAM)
        touchdown_x, label_y = self._project_position(self._origin)[0], self._rect.bottom - 10
        end_label = "Off the step" if landing.surface == "water" else "Stop"
        stop_label = f"{end_label} {self._unit_formatter.length.format_quantity(landing.roll_m)}"
        stop_width = canvas.font.measure_width(stop_label, _LABEL_STYLE)
        stop_left = min(stop_x - 20, self._rect.right - stop_width - theme.GAP)
        half_width = canvas.font.measure_width("Touchdown", _LABEL_STYLE) / 2
        touchdown_right = min(touchdown_x + half_width, stop_left - theme.GAP)
        canvas.draw_text("Touchdown", touchdown_right, label_y, _LABEL_STYLE, "right")
        canvas.draw_text(stop_label, stop_left, label_y, _LABEL_STYLE.apply_tint(theme.GOLD))

    def _paint_legend(self, canvas: Canvas) -> None:
        x, y = self._rect.right - theme.GAP, self._rect.y + 13
        entries = [("Bounce", theme.RUST)] * bool(self._landing.bounce_count)
        entries += [("Ideal slope", theme.TEAL)] * bool(self._glide_path) + [("You", theme.GOLD)]
        for label, colour in entries:
            canvas.draw_text(label, x, y, _LABEL_STYLE, "right")
            x -= canvas.font.measure_width(label, _LABEL_STYLE) + theme.GAP
            canvas.draw_disc((x, y), 4, colour)
            x -= theme.PADDING
