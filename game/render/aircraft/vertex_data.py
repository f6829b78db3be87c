"""Reads and extends the vertex arrays of an imported model."""

import numpy as np
from numpy.typing import NDArray
from panda3d.core import (
    Geom,
    GeomNode,
    GeomVertexArrayFormat,
    GeomVertexData,
    GeomVertexFormat,
    InternalName,
    NodePath,
)

_REST_FORMAT = GeomVertexArrayFormat("rest", 4, Geom.NT_float32, Geom.C_other)


def read_column(geom: Geom, name: str) -> NDArray[np.float32]:
    """Return one row for each vertex. A missing column reads as four zeros."""
    data = geom.get_vertex_data()
    column_name = InternalName.get_root()
    for part in name.split("."):
        column_name = column_name.append(part)
    column = data.get_format().get_column(column_name)
    if not column:
        return np.zeros((data.get_num_rows(), 4), np.float32)
    count = column.get_num_components()
    array_format = GeomVertexArrayFormat(column_name, count, Geom.NT_float32, column.get_contents())
    converted: GeomVertexData = data.convert_to(GeomVertexFormat.register_format(array_format))
    values = np.frombuffer(converted.get_array(0).get_handle().get_data(), np.float32)
    return values.reshape(-1, count)


def read_triangle_indices(geom: Geom) -> NDArray[np.int64]:
    primitives = (
        geom.decompose().get_primitives() if geom.primitive_type == Geom.PT_polygons else ()
    )
    indices = [index for primitive in primitives for index in primitive.get_vertex_list()]
    return np.array(indices, np.int64).reshape(-1, 3)


def add_rest_column(model: NodePath) -> None:
    """Store each vertex's position in body axes (xyz) and its normal's up component (w).

    Dirt is a function of these, so it stays on a part that moves or breaks off.
    """
    for mesh in model.find_all_matches("**/+GeomNode"):
        node, matrix = mesh.node(), np.array(mesh.get_mat(model), np.float32)
        assert isinstance(node, GeomNode)
        for index in range(node.get_num_geoms()):
            geom = node.modify_geom(index)
            positions = read_column(geom, "vertex")[:, :3] @ matrix[:3, :3] + matrix[3, :3]
            normals = read_column(geom, "normal")[:, :3] @ matrix[:3, :3]
            up = normals[:, 2] / (np.linalg.norm(normals, axis=1) + 1e-9)
            data = geom.modify_vertex_data()
            vertex_format = GeomVertexFormat(data.get_format())
            array_index = vertex_format.add_array(_REST_FORMAT)
            data.set_format(GeomVertexFormat.register_format(vertex_format))
            rows = np.column_stack([positions, up]).astype(np.float32)
            data.modify_array(array_index).modify_handle().set_data(rows.tobytes())
