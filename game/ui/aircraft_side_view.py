"""A side view of an aircraft and its load, drawn from its file with the nose to the left."""

import math

from game.aircraft.aircraft_file import Aircraft
from game.aircraft.component_config import HullBox
from game.aircraft.stowage import Stowage
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.gear_side_view import list_gear_shapes
from game.ui.rect import Point, Rect

_TAIL_TIP_FRACTION = 0.25  # of the tail box's height
_UNIT_SIZE_M, _MAX_UNIT_ROWS = 0.22, 3


def _get_extents_m(box: HullBox) -> tuple[float, float, float, float]:
    """Return the front, back, top and bottom."""
    (_, y, z), (_, length, height) = box.centre_m, box.size_m
    return y + length / 2, y - length / 2, z + height / 2, z - height / 2


def _round_corners(points: list[Point], radius: float) -> list[Point]:
    """Replace each corner of a polygon with a quadratic curve that starts `radius` from it."""
    rounded = []
    for index, corner in enumerate(points):
        ends = []
        for neighbour in (points[index - 1], points[(index + 1) % len(points)]):
            fraction = min(radius / (math.dist(corner, neighbour) or 1.0), 0.45)
            ends.append([c + (n - c) * fraction for c, n in zip(corner, neighbour, strict=True)])
        for t in (0.0, 0.25, 0.5, 0.75, 1.0):
            x, y = (
                a * (1 - t) ** 2 + 2 * c * t * (1 - t) + b * t * t
                for a, b, c in zip(*ends, corner, strict=True)
            )
            rounded.append((x, y))
    return rounded


class AircraftSideView:
    def __init__(self, aircraft: Aircraft, rect: Rect) -> None:
        self._aircraft = aircraft
        boxes = [box for box in aircraft.hull if box.part != "wing"] or list(aircraft.hull)
        self._boxes_m = sorted(map(_get_extents_m, boxes), reverse=True)
        self._fins = [s for s in aircraft.realistic.surface if s.kind == "fin" and s.at_m[1] < 0]
        self._gear_shapes = list_gear_shapes(aircraft)
        gear_points_m = [point for shape in self._gear_shapes for point in shape.points_m]
        nose_m = (
            max(self._boxes_m[0][0], aircraft.engine.propeller_m[1], max(gear_points_m)[0]) + 0.2
        )
        tail_m = min(back for _, back, _, _ in self._boxes_m) - 0.3
        top_m = max(
            [_get_extents_m(box)[2] for box in aircraft.hull]
            + [fin.at_m[2] + fin.area_m2 / fin.chord_m / 2 for fin in self._fins]
        )
        bottom_m = min(
            up_m - shape.radius_m for shape in self._gear_shapes for _, up_m in shape.points_m
        )
        self._scale = min(rect.width / (nose_m - tail_m), rect.height / max(top_m - bottom_m, 1))
        self._origin = (
            rect.centre_x + (nose_m + tail_m) / 2 * self._scale,
            rect.centre_y + (top_m + bottom_m) / 2 * self._scale,
        )

    def project_point(self, forward_m: float, up_m: float) -> Point:
        return self._origin[0] - forward_m * self._scale, self._origin[1] - up_m * self._scale

    def paint_airframe(self, canvas: Canvas) -> None:
        aircraft, scale = self._aircraft, self._scale
        for kind, points_m, colour, radius_m in self._gear_shapes:
            points = [self.project_point(*point_m) for point_m in points_m]
            if kind == "disc":
                canvas.draw_disc(points[0], radius_m * scale, colour)
            elif kind == "line":
                canvas.draw_line(points, colour, 2 * radius_m * scale)
            else:
                canvas.draw_polygon(points, colour)
        for fin in self._fins:
            (_, y, z), chord_m = fin.at_m, fin.chord_m
            half_m = fin.area_m2 / chord_m / 2
            outline = [(0.9, -0.55), (0.05, 1), (-0.55, 1), (-0.6, -0.55)]
            points_m = [(y + dy * chord_m, z + dz * half_m) for dy, dz in outline]
            self._paint_shape(canvas, points_m, theme.RUST, 0.3)
        self._paint_shape(canvas, self._compute_fuselage_outline_m(), theme.LIGHT_SLATE, 0.35)
        for front, back, top, bottom in self._boxes_m[1:-1]:  # The cabin is cut away.
            front, back, top, bottom = front - 0.1, back - 0.2, top - 0.15, bottom + 0.15
            corners_m = [(front, bottom), (back, bottom + 0.2), (back, top), (front - 0.55, top)]
            self._paint_shape(canvas, corners_m, theme.NEAR_BLACK, 0.25)
        wing = next((box for box in aircraft.hull if box.part == "wing"), None)
        if wing:
            front, back, top, bottom = _get_extents_m(wing)
            crest = (front + (back - front) * 0.25, top + 0.04)
            points_m = [(front, bottom), (front, top - 0.04), crest, (back, bottom)]
            self._paint_shape(canvas, points_m, theme.PALE_GREY, 0.18)
        (_, y, z), radius_m = aircraft.engine.propeller_m, aircraft.engine.propeller_radius_m
        y = max(y, self._boxes_m[0][0]) + 0.06
        blade = [(y, z + radius_m), (y + 0.07, z), (y, z - radius_m), (y - 0.07, z)]
        self._paint_shape(canvas, blade, theme.PALE_GREY, 0.5)

    def paint_load(self, canvas: Canvas, stowage: Stowage, highlighted_index: int | None) -> None:
        balance, capacities = self._aircraft.balance, stowage.list_capacities()
        if balance.pilot_m:
            self._paint_person(canvas, self.project_point(*balance.pilot_m[1:]), theme.PALE_GREY)
        for tank in balance.tanks:
            x, y = self.project_point(*tank.at_m[1:])
            box = Rect(x, y, 0, 0).make_inset(-0.28 * self._scale, -0.055 * self._scale)
            fraction = stowage.fuel_kg / (self._aircraft.mass.fuel_capacity_kg or math.inf)
            canvas.draw_box(box, theme.NEAR_BLACK, 2)
            canvas.draw_box(box._replace(width=box.width * fraction), theme.TEAL, 2)
        for index, station in enumerate(balance.load_stations):
            centre, count = self.project_point(*station.at_m[1:]), stowage.counts[index]
            colour = theme.GOLD if index == highlighted_index else theme.CREAM
            if not count:
                if capacities[index]:
                    canvas.draw_ring(centre, 3, theme.PALE_GREY, 1.2)
            elif stowage.needs_seat:
                self._paint_person(canvas, centre, colour)
            else:
                self._paint_stack(canvas, centre, count, colour)

    def _compute_fuselage_outline_m(self) -> list[Point]:
        """Join the boxes from nose to tail. The first point must see the whole outline."""
        front, back, top, bottom = self._boxes_m[0]
        upper, lower = [(front, top), (back, top)], [(front, bottom + (top - bottom) * 0.2)]
        for front, back, top, bottom in self._boxes_m[1:-1]:
            upper += [(front - (front - back) * 0.2, top), (back, top)]
            lower += [(front - 0.01, bottom), (back, bottom)]
        _, back, top, bottom = self._boxes_m[-1]
        half_tip_m, middle_m = (top - bottom) * _TAIL_TIP_FRACTION / 2, (top + bottom) / 2 - 0.1
        upper.append((back - 0.02, middle_m + half_tip_m))
        lower.append((back - 0.02, middle_m - half_tip_m))
        return lower[1:] + upper[::-1] + lower[:1]

    def _paint_shape(
        self, canvas: Canvas, points_m: list[Point], colour: theme.Colour, radius_m: float
    ) -> None:
        points = [self.project_point(*point_m) for point_m in points_m]
        canvas.draw_polygon(_round_corners(points, radius_m * self._scale), colour)

    def _paint_person(self, canvas: Canvas, centre: Point, colour: theme.Colour) -> None:
        (x, y), scale = centre, self._scale
        canvas.draw_box(
            Rect(x, y, 0, 0).make_inset(-0.13 * scale, -0.23 * scale), colour, scale / 9
        )
        canvas.draw_box(Rect(x - 0.36 * scale, y + 0.1 * scale, 0.4 * scale, 0.13 * scale), colour)
        canvas.draw_disc((x - 0.02 * scale, y - 0.38 * scale), 0.115 * scale, colour)

    def _paint_stack(self, canvas: Canvas, centre: Point, count: int, colour: theme.Colour) -> None:
        """Draw up to two columns of boxes. The station's label gives the exact count."""
        size, column_count = _UNIT_SIZE_M * self._scale, min(count, 2)
        for index in range(min(count, 2 * _MAX_UNIT_ROWS)):
            row, column = divmod(index, 2)
            x, y = centre[0] + (column - column_count / 2) * size, centre[1] - (row + 0.2) * size
            canvas.draw_box(Rect(x, y, size - 1.2, size - 1.2), colour, 1.5)
