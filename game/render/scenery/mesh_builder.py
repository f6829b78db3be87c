"""Builds flat-shaded, vertex-coloured meshes from boxes, prisms and cylinders."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from panda3d.core import Geom, LVector3d

from game.common.coordinates import Vector, convert_heading_to_vector
from game.render.meshes import make_geom


class FlatMesh(NamedTuple):
    vertices: NDArray[np.float32]
    normals: NDArray[np.float32]
    colours: NDArray[np.float32]
    triangles: NDArray[np.intp]


class MeshBuilder:
    """x is right, y forward and z up."""

    def __init__(self) -> None:
        self._vertices: list[Vector] = []
        self._normals: list[Vector] = []
        self._colours: list[Vector] = []
        self._triangles: list[tuple[int, int, int]] = []

    def add_double_sided_face(self, vertices: Sequence[Vector], colour: Vector) -> None:
        """`vertices` must form a convex polygon."""
        self._add_face(vertices, colour)
        self._add_face(vertices[::-1], colour)

    def add_loft(self, start: Sequence[Vector], end: Sequence[Vector], colour: Vector) -> None:
        """Join the convex rings `start` and `end`, of either winding, and cap both."""
        if _compute_normal(start).dot(LVector3d(*end[0]) - LVector3d(*start[0])) < 0:
            start, end = end, start
        for index in range(len(start)):
            self._add_face((start[index - 1], start[index], end[index], end[index - 1]), colour)
        self._add_face(start[::-1], colour)
        self._add_face(end, colour)

    def add_box(self, base: Vector, size: Vector, colour: Vector) -> None:
        """`base` is the centre of the bottom face."""
        (x, y, z), (width, length, height) = base, size
        signs = [(-1, -1), (1, -1), (1, 1), (-1, 1)]
        bottom, top = (
            [(x + a * width / 2, y + b * length / 2, ring_z) for a, b in signs]
            for ring_z in (z, z + height)
        )
        self.add_loft(bottom, top, colour)

    def add_prism(
        self, outline: Sequence[tuple[float, float]], back_m: float, front_m: float, colour: Vector
    ) -> None:
        """Extrude `outline`, in x and z, along y from `back_m` to `front_m`."""
        back, front = ([(x, y, z) for x, z in outline] for y in (back_m, front_m))
        self.add_loft(back, front, colour)

    def add_cylinder(
        self, base: Vector, radii_m: tuple[float, float], height_m: float, colour: Vector
    ) -> None:
        """Add a vertical cylinder or cone. `radii_m` are the bottom and top radii."""
        x, y, z = base
        directions = [convert_heading_to_vector(angle_deg) for angle_deg in range(0, 360, 45)]
        bottom, top = (
            [(x + a * radius_m, y + b * radius_m, ring_z) for a, b in directions]
            for radius_m, ring_z in zip(radii_m, (z, z + height_m), strict=True)
        )
        self.add_loft(bottom, top, colour)

    def build_mesh(self) -> FlatMesh:
        columns = self._vertices, self._normals, self._colours
        vertices, normals, colours = (np.array(column, np.float32) for column in columns)
        return FlatMesh(vertices, normals, colours, np.array(self._triangles))

    def _add_face(self, vertices: Sequence[Vector], colour: Vector) -> None:
        first_vertex, normal = len(self._vertices), _compute_normal(vertices)
        self._triangles += [
            (first_vertex, first_vertex + k, first_vertex + k + 1)
            for k in range(1, len(vertices) - 1)
        ]
        self._vertices += vertices
        self._normals += [(normal.x, normal.y, normal.z)] * len(vertices)
        self._colours += [colour] * len(vertices)


def _compute_normal(vertices: Sequence[Vector]) -> LVector3d:
    """Return the normal of the side from which `vertices` wind anticlockwise."""
    first, second, third = (LVector3d(*vertex) for vertex in vertices[:3])
    return (second - first).cross(third - first).normalized()


def merge_meshes(meshes: Sequence[FlatMesh]) -> Geom:
    starts = np.cumsum([0, *(len(mesh.vertices) for mesh in meshes)])
    vertices, normals, colours, _ = map(np.vstack, zip(*meshes, strict=True))
    return make_geom(
        np.vstack([mesh.triangles + starts[index] for index, mesh in enumerate(meshes)]),
        vertices,
        normal=normals,
        color=np.column_stack([colours, np.ones(len(colours))]),
    )


def scale_colour(colour: Vector, brightness: float) -> Vector:
    return colour[0] * brightness, colour[1] * brightness, colour[2] * brightness
