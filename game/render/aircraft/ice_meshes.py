"""Derives the meshes of airframe ice from any aircraft model. Positions are in body axes."""

from collections.abc import Iterable

import numpy as np
from panda3d.core import Geom, GeomNode, NodePath

from game.render.aircraft.gear.joints import FLOAT_JOINTS
from game.render.aircraft.model import NON_CASTER_NODES, find_part
from game.render.aircraft.node_animation import AIRFRAME_JOINTS
from game.render.aircraft.vertex_data import read_column, read_triangle_indices
from game.render.meshes import make_geom
from game.world.grid import IndexArray
from game.world.terrain import FloatArray

MIN_FORWARD_COMPONENT = 0.2  # of a normal; droplets miss a more oblique surface
MAX_EDGE_LENGTH_M = 0.12  # of a windscreen triangle, across which the frame's distance is linear
MAX_SUBDIVISION_COUNT = 4
WELD_TOLERANCE_M = 0.002


def build_rime_geom(model: NodePath) -> Geom | None:
    """Return the forward-facing triangles of the parts that do not move, if there are any."""
    joints = (name for name in AIRFRAME_JOINTS if not name.startswith("wing"))  # fixed in flight
    names = (*NON_CASTER_NODES, *joints, *FLOAT_JOINTS, "glass", "cabin_outside")
    excluded = [part for name in names for part in model.find_all_matches(f"**/{name}")]
    excluded += model.find_all_matches("**/ski_*")
    excluded += model.find_all_matches("**/upgrade_*")  # which the aircraft may not have
    meshes = model.find_all_matches("**/+GeomNode")
    fixed = [mesh for mesh in meshes if not any(part.is_ancestor_of(mesh) for part in excluded)]
    rows, indices = _weld_vertices(_extract_forward_triangles(model, fixed))
    return make_geom(indices, rows[:, :3], normal=rows[:, 3:]) if len(rows) else None


def build_windscreen_geom(model: NodePath) -> Geom | None:
    """Return the forward-facing glass, if any, with each vertex's distance from its frame."""
    meshes = find_part(model, "glass").find_all_matches("**/+GeomNode")
    glass = _extract_forward_triangles(model, meshes)
    starts, ends = _find_boundary_edges(glass[..., :3])
    if not len(starts):
        return None
    rows, indices = _weld_vertices(_subdivide_triangles(glass))
    offsets, edges = rows[:, None, :3] - starts, ends - starts
    fractions = np.clip((offsets * edges).sum(axis=2) / ((edges * edges).sum(axis=1) + 1e-12), 0, 1)
    distances_m = np.linalg.norm(offsets - fractions[..., None] * edges, axis=2).min(axis=1)
    return make_geom(indices, rows[:, :3], normal=rows[:, 3:], frame_distance_m=distances_m)


def _extract_forward_triangles(model: NodePath, meshes: Iterable[NodePath]) -> FloatArray:
    """Return an array indexed [triangle, vertex, column], of a position and then a normal."""
    selected = [np.zeros((0, 3, 6), np.float32)]
    for mesh in meshes:
        node, matrix = mesh.node(), np.array(mesh.get_mat(model), np.float32)
        assert isinstance(node, GeomNode)
        for geom in node.get_geoms():
            normals = read_column(geom, "normal")[:, :3] @ matrix[:3, :3]
            normals /= np.linalg.norm(normals, axis=1, keepdims=True) + 1e-9
            vertices = np.hstack([read_column(geom, "rest")[:, :3], normals])
            triangles = vertices[read_triangle_indices(geom)]
            selected.append(triangles[triangles[..., 4].max(axis=1) > MIN_FORWARD_COMPONENT])
    return np.concatenate(selected)


def _weld_vertices(triangles: FloatArray) -> tuple[FloatArray, IndexArray]:
    return np.unique(triangles.reshape(-1, 6), axis=0, return_inverse=True)


def _find_boundary_edges(triangles: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Return the two ends of each edge that only one triangle has."""
    starts, ends = triangles.reshape(-1, 3), np.roll(triangles, 1, axis=1).reshape(-1, 3)
    keys = np.rint((starts + ends) / WELD_TOLERANCE_M)
    _, indices, counts = np.unique(keys, axis=0, return_index=True, return_counts=True)
    return starts[indices[counts == 1]], ends[indices[counts == 1]]


def _subdivide_triangles(triangles: FloatArray) -> FloatArray:
    for _ in range(MAX_SUBDIVISION_COUNT):
        following = np.roll(triangles, -1, axis=1)
        is_large = (
            np.linalg.norm((following - triangles)[..., :3], axis=2).max(axis=1) > MAX_EDGE_LENGTH_M
        )
        points = np.hstack([triangles, (triangles + following) / 2])[is_large]
        quarters = points[:, [[0, 3, 5], [3, 1, 4], [5, 4, 2], [3, 4, 5]]].reshape(-1, 3, 6)
        triangles = np.concatenate([triangles[~is_large], quarters])
    return triangles
