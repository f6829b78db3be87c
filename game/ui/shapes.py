"""Tessellation of 2D shapes. A one-pixel alpha fringe provides antialiasing."""

import math
from array import array
from collections.abc import Sequence
from functools import cache

from panda3d.core import (
    Geom,
    GeomEnums,
    GeomNode,
    GeomTriangles,
    GeomVertexArrayFormat,
    GeomVertexData,
    GeomVertexFormat,
)

from game.ui.rect import Point
from game.ui.theme import Colour, apply_alpha

_MITRE_LIMIT = 3.0
_FLOATS_PER_VERTEX = 7


@cache
def _get_vertex_format() -> GeomVertexFormat:
    array_format = GeomVertexArrayFormat()
    array_format.add_column("vertex", 3, GeomEnums.NT_float32, GeomEnums.C_point)
    array_format.add_column("color", 4, GeomEnums.NT_float32, GeomEnums.C_color)
    return GeomVertexFormat.register_format(GeomVertexFormat(array_format))


def compute_arc_points(
    centre: Point, radius: float, from_deg: float, to_deg: float, segment_count: int
) -> list[Point]:
    """Return points along an arc. Angles are clockwise on the screen, with 0 straight up."""
    angles = (
        math.radians(from_deg + (to_deg - from_deg) * i / segment_count)
        for i in range(segment_count + 1)
    )
    return [(centre[0] + radius * math.sin(a), centre[1] - radius * math.cos(a)) for a in angles]


def _compute_mitres(points: Sequence[Point], closed: bool) -> list[Point]:
    """Return, for each point, the offset that moves both adjacent edges one pixel to the left."""
    normals = []
    for (x0, y0), (x1, y1) in zip(points, [*points[1:], points[0]], strict=True):
        length = math.hypot(x1 - x0, y1 - y0) or 1.0
        normals.append(((y1 - y0) / length, (x0 - x1) / length))
    previous_normals = [normals[-1], *normals[:-1]]
    if not closed:
        previous_normals[0], normals[-1] = normals[0], normals[-2]
    mitres = []
    for (ax, ay), (bx, by) in zip(previous_normals, normals, strict=True):
        mitre_scale = 1 / max(1 + ax * bx + ay * by, 2 / _MITRE_LIMIT**2)
        mitres.append(((ax + bx) * mitre_scale, (ay + by) * mitre_scale))
    return mitres


class ShapeBatch:
    """A batch of shapes, in pixels with y down, drawn in the order given."""

    def __init__(self) -> None:
        self._vertices = array("f")
        self._indices = array("I")

    def __bool__(self) -> bool:
        return bool(self._indices)

    def add_fan(self, points: Sequence[Point], colour: Colour) -> None:
        """Add a polygon without antialiasing. It must be star-shaped about `points[0]`."""
        base_index = len(self._vertices) // _FLOATS_PER_VERTEX
        for x, y in points:
            self._vertices.extend((x, 0.0, -y, *colour))
        for index in range(base_index + 1, base_index + len(points) - 1):
            self._indices.extend((base_index, index, index + 1))

    def add_polygon(self, points: Sequence[Point], colour: Colour) -> None:
        """Like `add_fan`, with antialiased edges."""
        edges = zip(points, [*points[1:], points[0]], strict=True)
        outward = math.copysign(0.5, sum(a[0] * b[1] - b[0] * a[1] for a, b in edges))
        mitres = _compute_mitres(points, closed=True)
        inner = [
            (x - dx * outward, y - dy * outward)
            for (x, y), (dx, dy) in zip(points, mitres, strict=True)
        ]
        self.add_fan(inner, colour)
        self._add_ribbon(
            points, mitres, ((-outward, colour), (outward, apply_alpha(colour, 0))), True
        )

    def add_line(
        self, points: Sequence[Point], colour: Colour, width_px: float, closed: bool
    ) -> None:
        core_half_width, transparent = max(width_px - 1, 0) / 2, apply_alpha(colour, 0)
        profile = (
            (-core_half_width - 1, transparent),
            (-core_half_width, colour),
            (core_half_width, colour),
            (core_half_width + 1, transparent),
        )
        self._add_ribbon(points, _compute_mitres(points, closed), profile, closed)

    def build_node(self) -> GeomNode:
        data = GeomVertexData("shapes", _get_vertex_format(), GeomEnums.UH_static)
        data.modify_array_handle(0).set_data(self._vertices.tobytes())
        triangles = GeomTriangles(GeomEnums.UH_static)
        triangles.set_index_type(GeomEnums.NT_uint32)
        triangles.modify_vertices().modify_handle().set_data(self._indices.tobytes())
        geom = Geom(data)
        geom.add_primitive(triangles)
        node = GeomNode("shapes")
        node.add_geom(geom)
        return node

    def _add_ribbon(
        self,
        points: Sequence[Point],
        mitres: Sequence[Point],
        profile: Sequence[tuple[float, Colour]],
        closed: bool,
    ) -> None:
        base_index, profile_size = len(self._vertices) // _FLOATS_PER_VERTEX, len(profile)
        for (x, y), (dx, dy) in zip(points, mitres, strict=True):
            for offset, colour in profile:
                self._vertices.extend((x + dx * offset, 0.0, -y - dy * offset, *colour))
        for segment in range(len(points) if closed else len(points) - 1):
            start_index = base_index + segment * profile_size
            end_index = base_index + (segment + 1) % len(points) * profile_size
            for column in range(profile_size - 1):
                a, b = start_index + column, end_index + column
                self._indices.extend((a, b, b + 1, a, b + 1, a + 1))
