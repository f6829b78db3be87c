"""Reads a Geom into arrays, splits its triangles with planes, and converts them back."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from panda3d.core import Geom, GeomVertexArrayFormat, GeomVertexFormat, InternalName

from game.render.aircraft.vertex_data import read_triangle_indices
from game.render.meshes import make_geom
from game.world.terrain import FloatArray

# An array of triangles is indexed [triangle, corner, component]. The first three components are the
# position in the aircraft's body axes, and the rest are the columns of the Geom.
BODY_POSITION = slice(0, 3)


class VertexLayout(NamedTuple):
    columns: dict[str, slice]  # of the components; it always has vertex, normal and color
    to_local: FloatArray  # transforms a direction from body axes to those of the vertex column

    def build_geom(self, triangles: FloatArray) -> Geom:
        """Merge equal vertices, because Low lights each vertex."""
        rows = np.ascontiguousarray(triangles.reshape(-1, triangles.shape[2]), np.float32)
        keys = rows.view(f"V{rows.strides[0]}").ravel()
        _, first_indices, indices = np.unique(keys, return_index=True, return_inverse=True)
        vertices = rows[first_indices]
        return make_geom(indices, **{name: vertices[:, at] for name, at in self.columns.items()})


def read_geom(geom: Geom, matrix: FloatArray) -> tuple[VertexLayout, FloatArray, NDArray[np.int64]]:
    """Return the layout, vertex rows and triangle indices. `matrix` transforms to body axes."""
    sizes = {"vertex": 3, "normal": 3, "color": 4}
    contents: dict[str, Any] = {
        "vertex": Geom.C_point,
        "normal": Geom.C_normal,
        "color": Geom.C_color,
    }
    for column in geom.get_vertex_data().get_format().get_columns():
        if column.get_contents() in (Geom.C_texcoord, Geom.C_other):
            name = column.get_name().get_name()
            sizes[name], contents[name] = column.get_num_components(), column.get_contents()
    array_format, columns, start = GeomVertexArrayFormat(), {}, BODY_POSITION.stop
    for name, size in sizes.items():
        array_format.add_column(InternalName.make(name), size, Geom.NT_float32, contents[name])
        columns[name], start = slice(start, start + size), start + size
    data = geom.get_vertex_data().convert_to(GeomVertexFormat.register_format(array_format))
    values = np.frombuffer(data.get_array(0).get_handle().get_data(), np.float32)
    rows = values.reshape(data.get_num_rows(), -1)
    positions = (rows[:, :3] @ matrix[:3, :3] + matrix[3, :3]).astype(np.float32)
    layout = VertexLayout(columns, np.linalg.pinv(matrix[:3, :3]))
    return layout, np.hstack([positions, rows]), read_triangle_indices(geom)


def split_triangles(
    triangles: FloatArray, distances_m: FloatArray
) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Return the triangles behind a plane, those beyond it, and the segments on it.

    `distances_m` has the signed distance of each corner from the plane.
    """
    is_beyond = distances_m > 0
    counts = is_beyond.sum(axis=1)
    crossing = np.flatnonzero((counts == 1) | (counts == 2))
    is_tip_beyond = counts[crossing] == 1
    # Rotate each triangle so that its first corner, the tip, is alone on its side.
    tips = (is_beyond[crossing] == is_tip_beyond[:, None]).argmax(axis=1)
    order = (crossing[:, None], (tips[:, None] + np.arange(3)) % 3)
    (a, b, c), (da, db, dc) = triangles[order].swapaxes(0, 1), distances_m[order].T[..., None]
    ab, ac = a + (b - a) * (da / (da - db)), a + (c - a) * (da / (da - dc))
    tip = np.stack([a, ab, ac], axis=1)
    bases = np.stack([ab, b, c], axis=1), np.stack([ab, c, ac], axis=1)
    behind = [triangles[counts == 0], tip[~is_tip_beyond], *(t[is_tip_beyond] for t in bases)]
    beyond = [triangles[counts == 3], tip[is_tip_beyond], *(t[~is_tip_beyond] for t in bases)]
    return np.concatenate(behind), np.concatenate(beyond), np.stack([ab, ac], axis=1)
