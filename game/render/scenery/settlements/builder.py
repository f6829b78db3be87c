"""Records textured beams and faces, and expands them with numpy into one mesh per detail level."""

import math
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from panda3d.core import BoundingVolume, Geom

from game.common.coordinates import Vector
from game.render.meshes import make_geom
from game.render.scenery.settlements.materials import TILE_M, Paint

Array = NDArray[np.floating]
Shades = tuple[float, float]  # the ambient occlusion at a face's first and opposite edges

UNSHADED = (1.0, 1.0)
_AUTOMATIC_UV = (0.0, 0.0)
_MAX_SMOOTH_M = 0.21  # Thinner beams share vertices between their sides, which halves their cost.
_MIN_CAPPED_M = 0.105


class Detail(IntEnum):
    """Each level adds parts to the next coarser one. view.py has their ranges."""

    FINE = 0
    SMALL = 1
    MEDIUM = 2
    LARGE = 3


class _Batch(NamedTuple):
    """Parts that share a topology, as arrays of [part, vertex, component] in local frames."""

    positions: Array
    normals: Array
    uvs: Array
    colours: Array
    anchors: Array  # the points to which the vertices shrink at the end of their range
    rows: Array  # [part]: the frame's index, the material, and 1 for an overlay
    quads: NDArray[np.intp]  # one part's vertex indices


class FixtureBuilder:
    """x is right, y forward and z up, in the current frame."""

    def __init__(self) -> None:
        self.max_detail = Detail.LARGE
        self._frames: list[Array] = [np.identity(4)]
        self._frame_index = 0
        self._deferred: list[tuple[int, Callable[[], None]]] = []
        self._beams: dict[tuple[Detail, int, bool], array[float]] = defaultdict(lambda: array("d"))
        self._faces: dict[Detail, array[float]] = defaultdict(lambda: array("d"))

    @contextmanager
    def enter_frame(
        self, origin: Vector, turn_deg: float = 0.0, shear: tuple[float, float] = (0.0, 0.0)
    ) -> Iterator[None]:
        """Turn clockwise by `turn_deg`. `shear` is the rise per metre of the new x and y."""
        sine, cosine = math.sin(math.radians(turn_deg)), math.cos(math.radians(turn_deg))
        matrix = (cosine, -sine, shear[0], 0), (sine, cosine, shear[1], 0), (0, 0, 1, 0)
        parent_index, self._frame_index = self._frame_index, len(self._frames)
        self._frames.append(np.array([*matrix, (*origin, 1)]) @ self._frames[parent_index])
        yield
        self._frame_index = parent_index

    def add_beam(
        self,
        start: Vector,
        end: Vector,
        size_m: float | tuple[float, float],
        paint: Paint,
        detail: Detail | None = None,
        *,
        side_count: int = 4,
        taper: float = 1.0,
        cap_brightness: float = 1.0,
    ) -> None:
        """`size_m` is the thickness, or the width and height. Over four sides look round.

        `side_count` must be even. By default, the thickness determines `detail`.
        """
        width_m, height_m = size_m if isinstance(size_m, tuple) else (size_m, size_m)
        thickness_m = max(width_m, height_m)
        is_smooth = side_count > 4 or thickness_m <= _MAX_SMOOTH_M
        if detail is None:
            detail = Detail((thickness_m > 0.095) + (thickness_m > 0.36) + (thickness_m > 1.3))
        shape = *start, *end, width_m, height_m, taper, cap_brightness
        self._beams[min(detail, self.max_detail), side_count, is_smooth].extend(
            (self._frame_index, paint.material, 0, *paint.colour, *shape)
        )

    def add_box(
        self, base: Vector, size: Vector, paint: Paint, detail: Detail | None = None
    ) -> None:
        """`base` is the centre of the bottom face."""
        self.add_beam(base, (base[0], base[1], base[2] + size[2]), size[:2], paint, detail)

    def add_face(
        self,
        corners: Sequence[Vector],
        paint: Paint,
        detail: Detail = Detail.LARGE,
        shades: Shades = UNSHADED,
        *,
        v_range: tuple[float, float] = _AUTOMATIC_UV,
        is_overlay: bool = False,
    ) -> None:
        """Add a quad whose `corners` wind anticlockwise. u runs along the first edge.

        With `v_range`, the quad shows the texture's whole width once. An overlay is drawn in front
        of the face that it lies on, at any distance.
        """
        shape = *corners[0], *corners[1], *corners[2], *corners[3], *shades, *v_range
        self._faces[min(detail, self.max_detail)].extend(
            (self._frame_index, paint.material, is_overlay, *paint.colour, *shape)
        )

    def add_sheet(
        self,
        corners: Sequence[Vector],
        paint: Paint,
        detail: Detail = Detail.LARGE,
        back_shade: float = 1.0,
    ) -> None:
        """Add a quad that is visible from both sides."""
        a, b, c, d = corners
        self.add_face(corners, paint, detail)
        self.add_face((b, a, d, c), paint, detail, (back_shade, back_shade))

    def add_loft(self, sections: Sequence[Sequence[Vector]], paints: Sequence[Paint]) -> None:
        """Join `sections`, with one paint for each edge.

        Seen from the last section, the points of each section run anticlockwise.
        """
        for near, far in pairwise(sections):
            for index, paint in enumerate(paints):
                after = (index + 1) % len(near)
                self.add_face((far[index], near[index], near[after], far[after]), paint)

    def defer_fine_parts(self, add_parts: Callable[[], None]) -> None:
        """Call `add_parts` in the current frame when the FINE mesh is first built, if ever."""
        self._deferred.append((self._frame_index, add_parts))

    def count_values(self) -> list[int]:
        """Return the size of each level's records, which grows with every part."""
        counts = [len(self._faces.get(detail, ())) for detail in Detail]
        for (detail, _, _), rows in self._beams.items():
            counts[detail] += len(rows)
        counts[Detail.FINE] += len(self._deferred)
        return counts

    def build_geom(self, detail: Detail) -> Geom:
        """Return the parts of one level, of which there must be some, for settlement.vert."""
        while detail == Detail.FINE and self._deferred:
            self._frame_index, add_parts = self._deferred.pop()
            add_parts()
        batches = (
            [_expand_faces(np.reshape(self._faces[detail], (-1, 22)))]
            if detail in self._faces
            else []
        )
        for (level, side_count, is_smooth), rows in self._beams.items():
            if level == detail:
                batches += _expand_beams(np.reshape(rows, (-1, 16)), side_count, is_smooth)
        all_frames, tables, quads, vertex_count = np.array(self._frames), [], [], 0
        for batch in batches:
            part_count, size = batch.positions.shape[:2]
            frames = all_frames[batch.rows[:, 0].astype(np.intp)]
            rotations, origins = frames[:, :3, :3], frames[:, 3:, :3]
            table = np.empty((part_count, size, 16), np.float32)
            table[..., :3] = batch.positions @ rotations + origins
            table[..., 3:6] = batch.normals @ rotations
            table[..., 6:9], table[..., 9:11] = batch.colours, batch.uvs
            table[..., 11::4] = batch.rows[:, None, 1:]
            table[..., 12:15] = batch.anchors @ rotations + origins
            tables.append(table.reshape(-1, 16))
            starts = vertex_count + size * np.arange(part_count)
            quads.append(np.add.outer(starts, batch.quads).reshape(-1, 4))
            vertex_count += part_count * size
        vertex, normal, colour, surface, anchor = np.split(np.vstack(tables), (3, 6, 9, 12), axis=1)
        triangles = np.vstack(quads)[:, (0, 1, 2, 0, 2, 3)]
        geom = make_geom(
            triangles, vertex, normal=normal, color=colour, surface=surface, anchor=anchor
        )
        geom.bounds_type = BoundingVolume.BT_box
        return geom


def _expand_faces(rows: Array) -> _Batch:
    corners = rows[:, 6:18].reshape(-1, 4, 3)
    normals = _normalise(np.cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1]))
    u_axes = _normalise(corners[:, 1] - corners[:, 0])
    uvs = corners @ np.dstack([u_axes, np.cross(normals, u_axes)]) / TILE_M
    uvs[..., 0] += rows[:, :1] * 0.37 % 1  # Neighbouring walls show different parts of a texture.
    is_fitted = rows[:, 20] != rows[:, 21]
    uvs[is_fitted, :, 0] = (0, 1, 1, 0)
    uvs[is_fitted, :, 1] = rows[is_fitted][:, [20, 20, 21, 21]]
    return _Batch(
        corners,
        normals[:, None],
        uvs,
        rows[:, None, 3:6] * rows[:, [18, 18, 19, 19], None],
        corners.mean(axis=1, keepdims=True),
        rows[:, :3],
        np.arange(4),
    )


def _expand_beams(rows: Array, side_count: int, is_smooth: bool) -> list[_Batch]:
    """Return the sides and the caps. A beam shrinks to its axis."""
    ends = rows[:, 6:12].reshape(-1, 2, 3)
    lengths_m = np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1)
    axes = (ends[:, 1] - ends[:, 0]) / lengths_m[:, None]
    is_upright = axes[:, 2] > 0.999
    x_axes = _normalise(
        np.column_stack([axes[:, 1] + 1e3 * is_upright, -axes[:, 0], 0 * lengths_m])
    )
    basis = np.stack([x_axes, np.cross(axes, x_axes), axes], axis=1)
    perimeters_m = (rows[:, 12] + rows[:, 13]) * (2 if side_count == 4 else math.pi / 2)

    def expand_template(
        corners: NDArray[np.intp], at_end: NDArray[np.intp], normals: Array, quads: NDArray[np.intp]
    ) -> _Batch:
        """`corners` count around the beam, and `at_end` is 0 or 1, for each vertex."""
        section = _compute_ring(corners, side_count)[:, :2] * (0.5**0.5 if side_count == 4 else 0.5)
        scales = 1 + (rows[:, 14:15] - 1) * at_end
        offsets = section * rows[:, None, 12:14] * scales[..., None]
        positions = ends[:, at_end] + offsets @ basis[:, :2]
        # Ambient occlusion from the ground, or from the floor that the frame stands on.
        shades = np.clip(0.76 + 0.4 * positions[..., 2], 0.7, 1.0)
        if normals[0, 2]:
            uvs, shades = offsets, shades * rows[:, 15:]
        else:
            uvs = np.dstack(
                [np.outer(lengths_m, at_end), np.outer(perimeters_m, corners / side_count)]
            )
        uvs = uvs / TILE_M + (rows[:, 6:12].sum(axis=1) * 7.3 % 1)[:, None, None]
        colours = rows[:, None, 3:6] * shades[..., None]
        return _Batch(positions, normals @ basis, uvs, colours, ends[:, at_end], rows[:, :3], quads)

    sides = np.arange(side_count)
    if is_smooth:
        corners, at_end = np.divmod(np.arange(2 * side_count + 2), 2)
        normals, quads = _compute_ring(corners, side_count), np.add.outer(2 * sides, (0, 2, 3, 1))
    else:
        corners, at_end = (
            np.add.outer(sides, (0, 1, 1, 0)).ravel(),
            np.tile((0, 0, 1, 1), side_count),
        )
        normals, quads = _compute_ring(sides.repeat(4) + 0.5, side_count), np.arange(4 * side_count)
    fan = np.add.outer(sides[: side_count - 2 : 2], (0, 1, 2, 3)) * (0, 1, 1, 1)
    up = np.array([(0.0, 0.0, 1.0)])
    top = expand_template(sides, 0 * sides + 1, up, fan)
    bottom = expand_template(sides, 0 * sides, -up, fan[:, ::-1])
    # The ends of a thin beam are too small to miss, and an upright beam stands on its bottom.
    has_caps = rows[:, 12:14].max(axis=1) > _MIN_CAPPED_M
    return [
        expand_template(corners, at_end, normals, quads),
        _select_parts(top, has_caps),
        _select_parts(bottom, has_caps & ~is_upright),
    ]


def _compute_ring(corners: Array | NDArray[np.intp], side_count: int) -> Array:
    angles_rad = 2 * math.pi * (corners + 0.5) / side_count
    return np.column_stack([np.cos(angles_rad), np.sin(angles_rad), 0 * angles_rad])


def _select_parts(batch: _Batch, selection: NDArray[np.bool_]) -> _Batch:
    return _Batch._make([*(column[selection] for column in batch[:-1]), batch.quads])


def _normalise(vectors: Array) -> Array:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9))
