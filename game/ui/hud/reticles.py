"""Markers projected over the scene: the objective, the flight path and the mouse aim point."""

import math
from collections.abc import Callable, Sequence

from game.common.coordinates import Vector
from game.common.math_utils import clamp_value
from game.sim.snapshot import Snapshot
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.hud.cached_layer import CachedLayer
from game.ui.hud.gauges import add_arrow_layer
from game.ui.rect import Point, Rect
from game.world.strip import Strip

# Maps a world position to (x, y, in_front), with x and y in -1..1 and y up.
Projection = Callable[[Vector], tuple[float, float, bool]]

_PATH_LOOKAHEAD_S = 6.0
_MIN_PATH_SPEED_MPS = 8.0
_MIN_MARKER_DISTANCE_M = 250.0  # Any nearer, the marker would hide the ring or the strip.
_NIGHT_FADE_START_M, _NIGHT_FADE_END_M = 2500.0, 1500.0
_APPROACH_LENGTH_M = 600.0  # An objective this near to a strip's end is drawn over its lights.
_EDGE_RADII_NDC = (0.86, 0.58)  # keeps the edge arrow clear of the panels
_IN_VIEW_RADII_NDC = (0.86, 0.77)
_LABEL_OFFSET = 30.0
_OUTLINE_COLOUR = theme.apply_alpha(theme.NEAR_BLACK, 0.45)


def clamp_marker_to_edge(x: float, y: float, in_front: bool) -> tuple[float, float, bool]:
    """Return (x, y, at_edge) for a projected point, moved to the edge if it is out of view."""
    if not in_front:  # Indicate a turn to one side, never a pitch-over.
        x, y = math.copysign(1.0, x), 0.0
    if math.hypot(x / _IN_VIEW_RADII_NDC[0], y / _IN_VIEW_RADII_NDC[1]) <= 1:
        return x, y, False
    edge_ratio = math.hypot(x / _EDGE_RADII_NDC[0], y / _EDGE_RADII_NDC[1])
    return x / edge_ratio, y / edge_ratio, True


def compute_marker_opacity(
    position: Vector, objective: Vector, strips: Sequence[Strip], darkness: float
) -> float:
    """Return the opacity of a marker in view, which at night must not cover a strip's lights."""
    fade_length_m = _NIGHT_FADE_START_M - _NIGHT_FADE_END_M
    proximity = (_NIGHT_FADE_START_M - math.dist(position, objective)) / fade_length_m
    fade = darkness * clamp_value(proximity, 0.0, 1.0)
    is_over_lights = fade > 0 and any(
        math.hypot(objective[0] - strip.east_m, objective[1] - strip.north_m)
        < strip.length_m / 2 + _APPROACH_LENGTH_M
        for strip in strips
    )
    return 1 - fade if is_over_lights else 1.0


def _paint_distance(canvas: Canvas, text: str) -> None:
    style = theme.Style(14, "Bold")
    badge = Rect(0, 0, 0, 0).make_centred(canvas.font.measure_width(text, style) + 12, 20)
    canvas.draw_box(badge, theme.HUD_BACKGROUND)
    canvas.draw_text(text, 0, 0, style, "centre")


class Reticles:
    def __init__(self, canvas: Canvas, screen: Rect, strips: Sequence[Strip]) -> None:
        self._screen, self._strips = screen, strips
        self._path_marker = canvas.add_layer()
        self._aim_marker = canvas.add_layer()
        self._objective_marker = canvas.add_layer()
        for colour, extra_width in ((_OUTLINE_COLOUR, 2.0), (theme.CREAM, 0.0)):
            self._path_marker.draw_ring((0, 0), 5, colour, 1.5 + extra_width)
            for stroke in ([(-13, 0), (-6, 0)], [(6, 0), (13, 0)], [(0, -6), (0, -10)]):
                self._path_marker.draw_line(stroke, colour, 1.5 + extra_width)
            self._aim_marker.draw_ring((0, 0), 15, colour, 2 + extra_width)
            self._aim_marker.draw_disc((0, 0), 1.5 + extra_width / 2, colour)
        corners = [(0, -8), (8, 0), (0, 8), (-8, 0)]
        self._objective_marker.draw_line(corners, _OUTLINE_COLOUR, 4.5, closed=True)
        self._objective_marker.draw_line(corners, theme.GOLD, 2.5, closed=True)
        self._edge_arrow = add_arrow_layer(canvas, 16, theme.GOLD)
        self._label = canvas.add_layer()
        self.distance_readout = CachedLayer(self._label, _paint_distance)

    def update_markers(
        self,
        snapshot: Snapshot,
        project: Projection,
        objective: Vector | None,
        aim_point: Point | None,
        darkness: float,
    ) -> None:
        self._update_path_marker(snapshot, project)
        self._aim_marker.set_visible(aim_point is not None)
        if aim_point:
            self._aim_marker.set_transform(*self._screen.from_ndc(*aim_point))
        at_edge = objective is not None and self._update_objective_marker(*project(objective))
        self._edge_arrow.set_visible(at_edge)
        is_distant = (
            objective is not None
            and math.dist(objective, snapshot.position) > _MIN_MARKER_DISTANCE_M
        )
        self._objective_marker.set_visible(is_distant and not at_edge)
        self._label.set_visible(is_distant or at_edge)
        opacity = (
            compute_marker_opacity(snapshot.position, objective, self._strips, darkness)
            if objective and not at_edge
            else 1.0
        )
        for layer in (self._objective_marker, self._label):
            layer.set_colour_scale(opacity=opacity)

    def _update_path_marker(self, snapshot: Snapshot, project: Projection) -> None:
        visible = (
            not (snapshot.wheels_down or snapshot.crashed)
            and snapshot.airspeed_mps > _MIN_PATH_SPEED_MPS
        )
        if visible:
            x, y, visible = project(
                (
                    snapshot.east_m + snapshot.v_east_mps * _PATH_LOOKAHEAD_S,
                    snapshot.north_m + snapshot.v_north_mps * _PATH_LOOKAHEAD_S,
                    snapshot.alt_m + snapshot.v_up_mps * _PATH_LOOKAHEAD_S,
                )
            )
            if visible:
                self._path_marker.set_transform(*self._screen.from_ndc(x, y))
        self._path_marker.set_visible(visible)

    def _update_objective_marker(self, x: float, y: float, in_front: bool) -> bool:
        x, y, at_edge = clamp_marker_to_edge(x, y, in_front)
        screen_x, screen_y = self._screen.from_ndc(x, y)
        if at_edge:
            rotation_rad = math.atan2(
                screen_x - self._screen.centre_x, self._screen.centre_y - screen_y
            )
            self._edge_arrow.set_transform(screen_x, screen_y, math.degrees(rotation_rad))
            self._label.set_transform(screen_x, screen_y + _LABEL_OFFSET)
        else:
            self._objective_marker.set_transform(screen_x, screen_y)
            self._label.set_transform(screen_x, screen_y - _LABEL_OFFSET + theme.SMALL_GAP)
        return at_edge
