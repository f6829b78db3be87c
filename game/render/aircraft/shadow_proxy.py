"""Approximates a model by four planar masks: three horizontal slices and a side profile.

A point is in shadow if its light ray hits any mask. This is accurate enough at any attitude, and
avoids rendering the model a second time.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from panda3d.core import Geom, GeomNode, GeomVertexData, GeomVertexFormat, NodePath

from game.common.coordinates import Vector
from game.world.terrain import FloatArray

SIZE_PX = 192
MARGIN_FACTOR = 1.25  # leaves space for the blur
OVERSAMPLE = 2
PROFILE_HALF_WIDTH_M = 0.75  # triangles this close to the centreline form the profile


class ShadowProxy(NamedTuple):
    """Channels 0 to 2 of `coverage` span x and y, and channel 3 spans z and y."""

    coverage: FloatArray
    slice_z_m: list[float]
    min_corner_m: FloatArray  # of the model's bounding box
    max_corner_m: FloatArray
    size_m: float  # the side of `coverage`, which is centred on the bounding box


def extract_triangles(model: NodePath, meshes: Iterable[NodePath]) -> FloatArray:
    """Return positions in the coordinates of `model`, indexed [triangle, vertex, axis]."""
    triangles = [np.zeros((0, 3, 3))]
    for mesh in meshes:
        node, matrix = mesh.node(), np.array(mesh.get_mat(model))
        assert isinstance(node, GeomNode)
        for geom in node.get_geoms():
            if geom.get_primitive_type() != Geom.PT_polygons:
                continue
            vertex_data: GeomVertexData = geom.get_vertex_data().convert_to(
                GeomVertexFormat.get_v3()
            )
            points = np.frombuffer(vertex_data.get_array(0).get_handle().get_data(), np.float32)
            points = points.reshape(-1, 3) @ matrix[:3, :3] + matrix[3, :3]
            for primitive in geom.decompose().get_primitives():
                triangles.append(points[np.array(primitive.get_vertex_list(), int).reshape(-1, 3)])
    return np.concatenate(triangles)


def build_shadow_proxy(triangles: FloatArray) -> ShadowProxy:
    min_corner_m, max_corner_m = triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))
    size_m = float((max_corner_m - min_corner_m).max()) * MARGIN_FACTOR
    pixels = ((triangles - (min_corner_m + max_corner_m) / 2) / size_m + 0.5) * SIZE_PX * OVERSAMPLE

    # The outboard triangles give the wing's height. The lowest third below it is the gear.
    centroids = triangles.mean(axis=1)
    lateral_m, heights_m = np.abs(centroids[:, 0]), centroids[:, 2]
    wing_z_m = float(np.median(heights_m[lateral_m >= 0.5 * lateral_m.max()]))
    wing_height_m = wing_z_m - min_corner_m[2]
    slice_index = np.digitize(
        heights_m, [wing_z_m - 0.62 * wing_height_m, wing_z_m - 0.13 * wing_height_m]
    )
    slice_z_m = [
        float(heights_m[slice_index == i].mean()) if i in slice_index else wing_z_m
        for i in range(2)
    ]

    projections = [pixels[slice_index == i][..., :2] for i in range(3)]
    projections.append(pixels[lateral_m < PROFILE_HALF_WIDTH_M][..., :0:-1])
    coverage = np.dstack([rasterize_triangles(projection) for projection in projections])
    return ShadowProxy(coverage, [*slice_z_m, wing_z_m], min_corner_m, max_corner_m, size_m)


def fit_shadow_boxes(proxy: ShadowProxy) -> list[Vector]:
    """Return the centre and half size of a long box and of a wide one, which hold all the masks.

    The centres are relative to the bounding box's. The long box has the width that minimises
    their combined area: on an aircraft, that of the tailplane.
    """
    is_covered = proxy.coverage > 0
    half_count, texel_m = SIZE_PX // 2, proxy.size_m / SIZE_PX
    centre_m = (proxy.min_corner_m + proxy.max_corner_m) / 2
    folded = is_covered[:, half_count:, :3] | is_covered[:, half_count - 1 :: -1, :3]
    # is_outboard[row, column]: the row has coverage at least that many columns from the centre.
    is_outboard = np.logical_or.accumulate(folded.any(axis=2)[:, ::-1], axis=1)[:, ::-1]
    is_outboard[:, 0] |= is_covered[..., 3].any(axis=1)
    first_rows = is_outboard.argmax(axis=0)
    row_counts = (SIZE_PX - is_outboard[::-1].argmax(axis=0) - first_rows) * is_outboard.any(axis=0)
    columns, column_count = np.arange(half_count), np.count_nonzero(row_counts)
    areas = columns * row_counts[0] + np.maximum(column_count - columns, 0) * row_counts
    split = int(areas.argmin())
    heights_m = np.compress(folded[:, split:].any(axis=(0, 1)), proxy.slice_z_m) - centre_m[2]
    low_m, high_m = (heights_m.min(), heights_m.max()) if len(heights_m) else (0.0, 0.0)
    half_lengths_m = row_counts[[0, split]] * texel_m / 2
    centres_m = (first_rows[[0, split]] - half_count) * texel_m + half_lengths_m
    return [
        (0.0, centres_m[0], 0.0),
        # The profile's plane is x = 0.
        (
            max(split * texel_m, abs(centre_m[0])),
            half_lengths_m[0],
            proxy.max_corner_m[2] - centre_m[2],
        ),
        (0.0, centres_m[1] if len(heights_m) else centres_m[0], (low_m + high_m) / 2),
        (column_count * texel_m, half_lengths_m[1], (high_m - low_m) / 2),
    ]


def rasterize_triangles(triangles: FloatArray) -> FloatArray:
    """Return each pixel's coverage by 2D `triangles`, from a scanline sum of edge windings."""
    side_px = SIZE_PX * OVERSAMPLE
    edge_vectors = np.roll(triangles, -1, axis=1) - triangles
    winding = np.sign(
        edge_vectors[:, 0, 1] * edge_vectors[:, 1, 0]
        - edge_vectors[:, 0, 0] * edge_vectors[:, 1, 1]
    )
    (x, y), (dx, dy) = triangles.reshape(-1, 2).T, edge_vectors.reshape(-1, 2).T
    rows = np.ceil(triangles[..., 1] - 0.5).astype(int)
    from_row, to_row = rows.ravel(), np.roll(rows, -1, axis=1).ravel()
    row_counts = np.abs(to_row - from_row)

    edge = np.repeat(np.arange(len(row_counts)), row_counts)
    row_offsets = np.minimum(from_row, to_row) - row_counts.cumsum() + row_counts
    row = row_offsets[edge] + np.arange(len(edge))
    column = np.rint(x[edge] + (row + 0.5 - y[edge]) * dx[edge] / dy[edge]).astype(int)
    crossings = np.bincount(
        row * side_px + column, winding[edge // 3] * np.sign(dy[edge]), side_px * side_px
    )
    inside = crossings.reshape(side_px, side_px).cumsum(axis=1) > 0.5
    samples = inside.reshape(SIZE_PX, OVERSAMPLE, SIZE_PX, OVERSAMPLE).astype(np.float32)
    return np.asarray(samples.sum(axis=1).sum(axis=2) / OVERSAMPLE**2)
