"""A north-up minimap. The chart is translated under a clipped viewport and never redrawn."""

from collections.abc import Sequence

from game.common.coordinates import Vector
from game.gameplay.mission_types import Marker
from game.sim.snapshot import Snapshot
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.chart import get_chart_texture
from game.ui.hud.cached_layer import CachedLayer
from game.ui.hud.gauges import add_arrow_layer
from game.ui.rect import Point, Rect
from game.ui.shapes import compute_arc_points
from game.ui.site_symbols import paint_site_symbol
from game.world.chart import SEA_COLOUR, convert_to_chart_pixel
from game.world.season import Season
from game.world.sites.availability import list_sites
from game.world.strip import Strip
from game.world.terrain import Terrain

SIZE = 136.0
_CHART_SIZE = 768  # in layout units and in texels
_BORDER_WIDTH = 4.0
_MARKER_MARGIN = 9.0
_NIGHT_DIMMING = 0.58  # A winter chart is nearly white.
_DOT_SIDES = 7  # Low, because every strip's dot is rendered every frame, visible or not.


class Minimap:
    def __init__(
        self,
        canvas: Canvas,
        panel: Rect,
        region: Terrain,
        planned_route: Sequence[Vector],
        season: Season,
    ) -> None:
        self._viewport = viewport = panel.make_inset(_BORDER_WIDTH, _BORDER_WIDTH)
        canvas.draw_box(panel, theme.HUD_BACKGROUND, corner=8)
        red, green, blue = SEA_COLOUR
        self._map_layer = canvas.add_layer(viewport)
        self._map_layer.draw_box(viewport, (red / 255, green / 255, blue / 255, 1.0), corner=0)
        self._chart_layer = self._map_layer.add_layer()
        self._chart_layer.draw_image(
            get_chart_texture(region, _CHART_SIZE, season), Rect(0, 0, _CHART_SIZE, _CHART_SIZE)
        )
        _paint_route_line(self._chart_layer, planned_route)
        for strip in region.strips:
            for radius, colour in ((4.7, theme.CREAM), (3.2, theme.RUST)):
                dot = compute_arc_points(
                    _to_chart_point(strip.get_position(0)), radius, 0, 360, _DOT_SIDES
                )
                self._chart_layer.draw_polygon(dot[:-1], colour)
        self._region, self._season, self._has_sites = region, season, False
        self._site_layer = CachedLayer(self._chart_layer, _paint_sites)
        self._route_layer = CachedLayer(self._chart_layer, _paint_marker_route)
        foreground = canvas.add_layer()
        foreground.draw_box(
            Rect(viewport.centre_x - 8, viewport.y - 1, 16, 15), theme.NEAR_BLACK, corner=3
        )
        foreground.draw_text(
            "N", viewport.centre_x, viewport.y + 6, theme.Style(12, "Bold"), "centre"
        )
        self._objective_marker = foreground.add_layer()
        for size, colour in ((7.5, theme.NEAR_BLACK), (5, theme.GOLD)):
            self._objective_marker.draw_polygon(
                [(0, -size), (size, 0), (0, size), (-size, 0)], colour
            )
        self._aircraft_marker = add_arrow_layer(foreground, 8, theme.CREAM, theme.NEAR_BLACK)

    def update_minimap(
        self,
        snapshot: Snapshot,
        objective: Vector | None,
        markers: Sequence[Marker],
        darkness: float,
    ) -> None:
        self._map_layer.set_colour_scale(brightness=1 - _NIGHT_DIMMING * darkness)
        viewport, (x, y) = self._viewport, _to_chart_point(snapshot.position)
        self._chart_layer.set_transform(viewport.centre_x - x, viewport.centre_y - y)
        self._aircraft_marker.set_transform(
            viewport.centre_x, viewport.centre_y, snapshot.heading_deg
        )
        self._route_layer.set_value(markers)
        if not self._has_sites and self._region.are_water_sites_derived:
            self._has_sites = True
            self._site_layer.set_value(list_sites(self._region, self._season))
        self._objective_marker.set_visible(objective is not None)
        if objective:
            objective_x, objective_y = _to_chart_point(objective)
            dx, dy = objective_x - x, objective_y - y
            clamp_divisor = max(max(abs(dx), abs(dy)) / (viewport.width / 2 - _MARKER_MARGIN), 1.0)
            self._objective_marker.set_transform(
                viewport.centre_x + dx / clamp_divisor, viewport.centre_y + dy / clamp_divisor
            )


def _to_chart_point(position: Vector) -> Point:
    return convert_to_chart_pixel(position[0], position[1], _CHART_SIZE)


def _paint_sites(canvas: Canvas, sites: Sequence[Strip]) -> None:
    for site in sites:
        paint_site_symbol(canvas, site, _to_chart_point(site.get_position(0)), 4.7)


def _paint_marker_route(canvas: Canvas, markers: Sequence[Marker]) -> None:
    _paint_route_line(canvas, [marker.position for marker in markers])


def _paint_route_line(canvas: Canvas, positions: Sequence[Vector]) -> None:
    points = [_to_chart_point(position) for position in positions]
    canvas.draw_line(points, theme.apply_alpha(theme.NEAR_BLACK, 0.8), 3.5)
    canvas.draw_line(points, theme.GOLD, 1.5)
