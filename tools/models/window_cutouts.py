"""Cut window openings in a mesh by clipping it against convex prisms."""

from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from game.render.modelling.mesh import Array, Mesh, X, normalize_vectors, to_array

PLANE_TOLERANCE_M = 1e-5
JOIN_TOLERANCE_M = 0.004
PATH_TOLERANCE_M = 0.002


def make_prism(corners: ArrayLike, corner_radius_m: float, axis: Array = X) -> Array:
    """Return the planes of a convex outline with rounded corners, extruded along `axis`.

    `corners` holds the other two coordinates. Each plane is (normal, offset), negative inside.
    """
    vertices = to_array(corners)
    to_previous, to_next = (
        normalize_vectors(np.roll(vertices, shift, axis=0) - vertices) * corner_radius_m
        for shift in (1, -1)
    )
    fractions = np.linspace(0, 1, 3 if corner_radius_m < 0.15 else 5)  # along a Bézier curve
    corner_points = [vertices + (1 - t) ** 2 * to_previous + t**2 * to_next for t in fractions]
    outline = np.insert(np.stack(corner_points, axis=1).reshape(-1, 2), axis.argmax(), 0, axis=1)
    normals = normalize_vectors(np.cross(np.roll(outline, -1, axis=0) - outline, axis))
    planes = np.column_stack([normals, -(normals * outline).sum(axis=1)])
    return to_array(planes * -np.sign(planes @ np.append(outline.mean(axis=0), 1))[:, None])


def split_mesh(mesh: Mesh, planes: Array) -> tuple[Mesh, Mesh, list[Array]]:
    """Return the parts of `mesh` outside and inside the convex `planes`, and the cut edges."""
    vertices = np.hstack(
        [mesh.points, mesh.normals, mesh.uvs, mesh.colours, mesh.material_ids[:, None]]
    )
    outside, inside, boundary_edges = [], [], []
    for triangle in vertices[mesh.triangles]:
        remainder, outside_pieces = triangle, []
        for plane in planes:
            outside_pieces.append(_clip_polygon(remainder, -plane))
            remainder = _clip_polygon(remainder, plane)
            if len(remainder) < 3:
                outside.append(triangle)
                break
        else:
            outside += outside_pieces
            inside.append(remainder)
            for edge in np.stack([remainder, np.roll(remainder, 1, axis=0)], axis=1)[..., :3]:
                on_plane = np.abs(edge @ planes[:, :3].T + planes[:, 3]) < PLANE_TOLERANCE_M
                if on_plane.all(axis=0).any() and np.linalg.norm(edge[0] - edge[1]) > 1e-3:
                    boundary_edges.append(edge)
    return _triangulate_polygons(outside), _triangulate_polygons(inside), boundary_edges


def chain_edges(edges: list[Array]) -> list[Array]:
    """Join `edges` end to end into paths, and drop the points at which a path hardly turns."""
    remaining, paths = to_array(edges), []
    while len(remaining):
        path, remaining = list(remaining[0]), remaining[1:]
        for _ in range(2):  # An open path grows from both ends.
            while len(remaining):
                distances_m = np.linalg.norm(remaining - path[-1], axis=-1)
                index, end = divmod(int(distances_m.argmin()), 2)
                if distances_m[index, end] > JOIN_TOLERANCE_M:
                    break
                path.append(remaining[index, 1 - end])
                remaining = np.delete(remaining, index, axis=0)
            path.reverse()
        paths.append(_simplify_path(path))
    return paths


def _simplify_path(path: list[Array]) -> Array:
    kept = [path[0]]
    for point, following in pairwise(path[1:]):
        direction = normalize_vectors(following - kept[-1])
        if np.linalg.norm(np.cross(point - kept[-1], direction)) > PATH_TOLERANCE_M:
            kept.append(point)
    # The extra length closes the gap at the joint of a closed path.
    return to_array([*kept, path[-1] + 0.006 * normalize_vectors(path[-1] - kept[-1])])


def _clip_polygon(polygon: Array, plane: Array) -> Array:
    distances = polygon[:, :3] @ plane[:3] + plane[3]
    clipped = []
    for i in range(len(polygon)):
        if (distances[i - 1] < 0) != (distances[i] < 0):
            fraction = distances[i - 1] / (distances[i - 1] - distances[i])
            clipped.append(polygon[i - 1] + fraction * (polygon[i] - polygon[i - 1]))
        if distances[i] < 0:
            clipped.append(polygon[i])
    return to_array(clipped)


def _triangulate_polygons(polygons: list[Array]) -> Mesh:
    corners = to_array(
        [(polygon[0], b, c) for polygon in polygons for b, c in pairwise(polygon[1:])]
    )
    vertices, indices = np.unique(corners.reshape(-1, 13).round(6), axis=0, return_inverse=True)
    points, normals, uvs, colours, material_ids = np.split(vertices, [3, 6, 8, 12], axis=1)
    return Mesh(
        points,
        normalize_vectors(normals),
        uvs,
        colours,
        indices.reshape(-1, 3),
        material_ids.ravel().astype(np.int64),
    )
