"""Removes from a model the wheels and legs that floats or skis replace."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray
from panda3d.core import GeomNode, NodePath

from game.aircraft.breakup_layout import PartLayout, create_gear_layout
from game.aircraft.component_config import GearConfig
from game.aircraft.gear_config import LegWheelConfig
from game.render.aircraft.fracture import select_gear
from game.render.aircraft.vertex_data import read_column, read_triangle_indices
from game.render.meshes import make_triangles
from game.world.terrain import FloatArray

SPRING_REACH_RADII = 0.35  # from the tail fork's pivot

# Takes vertex positions in body axes and triangle indices, and returns a mask of the triangles.
type TriangleSelector = Callable[[FloatArray, NDArray[np.int64]], NDArray[np.bool]]


def remove_wheels(model: NodePath, gear: GearConfig, includes_legs: bool) -> None:
    """A wheel with no node of its own is cut out of the meshes, by its position in `gear`."""
    selectors: list[TriangleSelector] = []
    if includes_legs and (fork := model.find("**/tail_fork")):
        reach_m = SPRING_REACH_RADII * gear.steered_wheel.radius_m
        selectors.append(partial(_select_tail_spring, np.array(fork.get_pos(model)), reach_m))
    floor_m = gear.hinge_m[2] if includes_legs else -math.inf
    for contact in gear.list_contacts():
        names = [f"wheel_{contact.name}"]
        if not model.find(f"**/{names[0]}"):
            selectors.append(partial(_select_wheel, create_gear_layout(contact, 0.0), floor_m))
        if includes_legs:
            names += [f"leg_{contact.name}", f"{contact.name}_fork"]
        for name in names:
            model.find_all_matches(f"**/{name}").detach()
    for mesh in model.find_all_matches("**/+GeomNode") if selectors else ():
        node, names = mesh.node(), [ancestor.name for ancestor in mesh.get_ancestors()]
        assert isinstance(node, GeomNode)
        if not any(name.startswith(("fitted_", "cockpit")) for name in names):
            _remove_triangles(node, selectors)


def _select_wheel(
    part: PartLayout, floor_m: float, points: FloatArray, indices: NDArray[np.int64]
) -> NDArray[np.bool]:
    is_gear = select_gear(points[indices].mean(axis=1), part, floor_m)
    if isinstance(part.wheel, LegWheelConfig) and math.isfinite(floor_m):
        # A wide fairing's centre is far from the leg's axis, but one corner reaches its lower half.
        is_gear |= select_gear(points, part, (floor_m + part.centre_m[2]) / 2)[indices].any(axis=1)
    return is_gear


def _select_tail_spring(
    pivot: FloatArray, reach_m: float, points: FloatArray, indices: NDArray[np.int64]
) -> NDArray[np.bool]:
    """Select the triangles that reach `pivot`, unless they share a vertex with the skin."""
    is_spring = (np.linalg.norm(points - pivot, axis=1) < reach_m)[indices].any(axis=1)
    return np.asarray(is_spring & ~np.isin(indices[is_spring], indices[~is_spring]).any())


def _remove_triangles(node: GeomNode, selectors: list[TriangleSelector]) -> None:
    for index, geom in enumerate(node.get_geoms()):
        points, indices = read_column(geom, "rest")[:, :3], read_triangle_indices(geom)
        is_removed = np.logical_or.reduce([select(points, indices) for select in selectors])
        if is_removed.any():
            remainder = node.modify_geom(index)
            remainder.clear_primitives()
            remainder.add_primitive(make_triangles(indices[~is_removed]))
