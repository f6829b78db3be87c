"""Divides a model's triangles among the parts of a BreakupLayout, and tears them at each cut."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from panda3d.core import Geom

from game.aircraft.breakup_layout import BreakupLayout, Cut, PartLayout, PartName, measure_extent_m
from game.aircraft.gear_config import LegWheelConfig
from game.render.aircraft.mesh_cutting import BODY_POSITION, VertexLayout, split_triangles
from game.render.meshes import make_geom
from game.world.terrain import FloatArray

TEAR_DEPTH_M = 0.2  # the largest offset of a torn edge from its cut
DARK_BAND_M = 0.26  # on each side of a cut; it exceeds TEAR_DEPTH_M, so that no triangle inverts
EDGE_BRIGHTNESS = 0.03
WING_CHORD_MARGIN_M, SECTION_MARGIN_M = 0.6, 0.25  # by which a mesh may exceed its hull boxes
WHEEL_MARGIN, LEG_RADIUS_M = 1.35, 0.2
CAP_COLOUR, SPAR_COLOUR = (0.13, 0.12, 0.11), (0.36, 0.37, 0.36)
CAP_RECESS_M, SPAR_RADIUS_M = 0.22, 0.03


class PartTriangles(NamedTuple):
    intact: FloatArray  # drawn on the cabin until the part detaches
    stub: FloatArray  # drawn on the cabin afterward
    detached: FloatArray
    outline: FloatArray  # the torn edge's segments, in body axes


def _compute_distances_m(points: FloatArray, cut: Cut) -> FloatArray:
    return points[..., cut.axis] * cut.sign - cut.offset_m


def _compute_tear_offsets(points: FloatArray, cut: Cut) -> FloatArray:
    """The offset depends only on the position across the cut, so adjacent triangles stay joined."""
    u, v = points[..., 1 - cut.axis], points[..., 2]
    waves = 0.45 * np.sin(3.1 * u + 4.3 * v + cut.sign) + 0.55 * np.sin(37 * u + 29 * v)
    return np.asarray(TEAR_DEPTH_M * waves[..., None] * np.eye(3)[cut.axis])


def _tear_edge(triangles: FloatArray, cut: Cut, layout: VertexLayout) -> FloatArray:
    torn = triangles.copy()
    is_on_cut = abs(_compute_distances_m(torn, cut)) < 1e-4
    edge = torn[is_on_cut]
    edge[:, layout.columns["vertex"]] += _compute_tear_offsets(edge, cut) @ layout.to_local
    colour_start = layout.columns["color"].start
    edge[:, colour_start : colour_start + 3] *= EDGE_BRIGHTNESS
    torn[is_on_cut] = edge
    return torn


def _is_within(
    points: FloatArray, part: PartLayout, axis: int, margin_m: float
) -> NDArray[np.bool]:
    low_m, high_m = measure_extent_m(part.boxes, axis, 1)
    return (points[..., axis] > low_m - margin_m) & (points[..., axis] < high_m + margin_m)


def select_gear(centres: FloatArray, part: PartLayout, floor_m: float) -> NDArray[np.bool]:
    """Select the points in the wheel or the float, and those of a leg below the cabin's floor."""
    hub, half_size = np.array(part.centre_m), np.array(part.boxes[0].size_m) / 2
    is_wheel = (abs(centres - hub) < half_size * WHEEL_MARGIN).all(axis=1)
    if not part.wheel:
        return np.asarray(is_wheel)
    leg = np.array([0.0, 0.0, 3 * part.wheel.radius_m])
    if isinstance(part.wheel, LegWheelConfig):
        leg = part.wheel.hinge_m - hub
    fractions = np.clip((centres - hub) @ leg / (leg @ leg), 0, 1)
    is_leg = np.linalg.norm(centres - hub - fractions[:, None] * leg, axis=1) < LEG_RADIUS_M
    return np.asarray(is_wheel | (is_leg & (centres[:, 2] < floor_m)))


def divide_triangles(
    triangles: FloatArray, layout: VertexLayout, breakup: BreakupLayout, names: Sequence[PartName]
) -> tuple[FloatArray, dict[PartName, PartTriangles]]:
    """Return the triangles that always stay with the cabin, and those of each of `names`."""
    parts, empty = {}, triangles[:0]
    floor_m, _ = measure_extent_m(breakup.cabin.boxes, 2, 1)
    for name in sorted(names, key=lambda name: breakup.parts[name].cut is not None):  # gear first
        part, centres = breakup.parts[name], triangles[..., BODY_POSITION].mean(axis=1)
        if not (cut := part.cut):
            is_gear = select_gear(centres, part, floor_m)
            if is_gear.any():
                parts[name] = PartTriangles(triangles[is_gear], empty, triangles[is_gear], empty)
                triangles = triangles[~is_gear]
            continue
        is_candidate = _compute_distances_m(triangles, cut).max(axis=1) > -DARK_BAND_M
        if cut.axis == 0:  # The tailplane and the propeller also extend beyond a wing's cut.
            is_candidate &= _is_within(centres, part, 1, WING_CHORD_MARGIN_M)
        if not is_candidate.any():
            continue
        candidates = triangles[is_candidate]
        inboard, intact, _ = split_triangles(
            candidates, _compute_distances_m(candidates, cut) + DARK_BAND_M
        )
        near, far, _ = split_triangles(intact, _compute_distances_m(intact, cut) - DARK_BAND_M)
        stub, root, segments = split_triangles(near, _compute_distances_m(near, cut))
        outline = segments[..., BODY_POSITION]
        is_section = _is_within(outline, part, 1 - cut.axis, 2 * SECTION_MARGIN_M)
        is_section &= _is_within(outline, part, 2, SECTION_MARGIN_M)
        outline = outline[is_section.all(axis=1)]
        parts[name] = PartTriangles(
            intact,
            _tear_edge(stub, cut, layout),
            np.concatenate([_tear_edge(root, cut, layout), far]),
            outline + _compute_tear_offsets(outline, cut),
        )
        triangles = np.concatenate([triangles[~is_candidate], inboard])
    return triangles, parts


def build_cap(outline: FloatArray, cut: Cut, is_stub: bool) -> Geom:
    """Close the torn `outline` with a dark, recessed face, from which broken spars protrude."""
    outward = np.eye(3)[cut.axis] * (cut.sign if is_stub else -cut.sign)
    points = outline.reshape(-1, 3)
    centre = (points.min(axis=0) + points.max(axis=0)) / 2
    apexes = np.broadcast_to(centre - outward * CAP_RECESS_M, (len(outline), 1, 3))
    faces = [np.concatenate([outline, apexes], axis=1)]
    rng = np.random.default_rng(cut.axis + 2 * is_stub)
    across, up = np.eye(3)[1 - cut.axis], np.eye(3)[2]
    ring = SPAR_RADIUS_M * np.array([up, 0.87 * across - up / 2, -0.87 * across - up / 2])
    for diagonal in (across + up, across - up, -across + up, -across - up):
        corner = points[(points @ diagonal).argmax()]
        base = centre + 0.6 * (corner - centre) - outward * CAP_RECESS_M
        tip = base + outward * rng.uniform(0.45, 0.8) + rng.uniform(-0.1, 0.1, 3)
        low, high = base + ring, tip + 0.6 * ring
        next_low, next_high = np.roll(low, 1, axis=0), np.roll(high, 1, axis=0)
        faces += [np.stack([low, next_low, high], 1), np.stack([next_low, next_high, high], 1)]
    vertices = np.concatenate(faces).reshape(-1, 3)
    colours = np.tile(SPAR_COLOUR, (len(vertices), 1))
    colours[: 3 * len(outline)] = CAP_COLOUR
    normals = np.tile(outward, (len(vertices), 1))
    return make_geom(np.arange(len(vertices)), vertices, normal=normals, color=colours)
