"""The parts that plant meshes are made of: tubes, boughs and camera-facing cards."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from panda3d.core import Geom

from game.render.meshes import make_geom, make_grid_indices
from game.render.scenery.vegetation_atlas import AtlasCell

Float64Array = NDArray[np.float64]

UP = np.array([0.0, 0.0, 1.0])
QUAD_CORNERS = np.array([(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)])
QUAD_TRIANGLES = make_grid_indices(2, 2).astype(np.intp)
# A card's size is proportional to the detail fraction to this power, so a thinned crown stays full.
CARD_GROWTH_EXPONENT = -0.3
_BOUGH_OUTLINE = 0.5, 1.0, 0.8  # the relative width at each point of the spine
_BARK_U_RANGE = 0.35, 0.65


class PlantMesh(NamedTuple):
    """tree.vert draws a vertex at anchor + offset, and removes a part by scaling its offsets."""

    triangles: NDArray[np.intp]
    anchors: Float64Array
    offsets: Float64Array  # of a camera-facing card: right, up and 0
    normals: Float64Array
    uvs: Float64Array
    traits: Float64Array  # rank, brightness, whether it faces the camera, growth exponent

    def select_detail(self, fraction: float) -> PlantMesh:
        """Return the parts whose rank is below `fraction`."""
        is_kept = self.traits[:, 0] < fraction
        triangles = (is_kept.cumsum() - 1)[self.triangles[is_kept[self.triangles[:, 0]]]]
        return PlantMesh(triangles, *(column[is_kept] for column in self[1:]))

    def sort_outermost_first(self) -> PlantMesh:
        """The depth test then rejects more of a crown's interior before it is shaded."""
        reaches = np.hypot(*self.anchors[:, :2].T)[self.triangles].mean(axis=1)
        return self._replace(triangles=self.triangles[np.argsort(-reaches, kind="stable")])

    def to_geom(self) -> Geom:
        return make_geom(
            self.triangles,
            self.anchors,
            offset=self.offsets,
            normal=self.normals,
            texcoord=self.uvs,
            traits=self.traits,
        )


def build_cards(
    centres: Float64Array,
    half_sizes: Float64Array,
    rolls: Float64Array,
    normals: Float64Array,
    cell: AtlasCell,
    ranks: ArrayLike,
    brightness: ArrayLike,
    growth_exponent: float = CARD_GROWTH_EXPONENT,
    outline: Float64Array = QUAD_CORNERS,
) -> PlantMesh:
    """Build a camera-facing card at each of `centres`. Every second card is mirrored."""
    corners = (outline @ (1, 1j)) * (half_sizes * np.exp(1j * rolls))[:, None]
    mirror = np.ones((len(centres), 1, 2))
    mirror[::2, :, 0] = -1
    return _build_grids(
        centres[:, None, None],
        to_points(corners, 0.0).reshape(-1, 2, 2, 3),
        normals[:, None, None],
        cell.to_atlas_uv(0.5 + 0.5 * outline * mirror).reshape(-1, 2, 2, 2),
        (_per_part(ranks), _per_part(brightness), 1.0, growth_exponent),
    )


def build_boughs(
    spines: Float64Array,
    half_widths: Float64Array,
    cell: AtlasCell,
    ranks: ArrayLike,
    brightness: ArrayLike,
) -> PlantMesh:
    """Build a ridged card along each of `spines` [bough, point, axis], with drooping sides."""
    outward = normalize_vectors((spines[:, -1] - spines[:, 0]) * (1, 1, 0))[:, None, None]
    sides = np.outer(_BOUGH_OUTLINE, (-1.0, 0.0, 1.0))[..., None]
    along = np.linspace(0.0, 1.0, len(_BOUGH_OUTLINE))[:, None]
    offsets = (np.cross(outward, UP) * sides * 0.78 - UP * np.abs(sides) * 0.62) * half_widths[
        :, None, None, None
    ]
    normals = outward * 0.8 + UP * 0.55 + np.cross(outward, UP) * sides * 0.35
    uvs = np.stack(np.broadcast_arrays(0.5 + 0.5 * sides[..., 0], along), axis=-1)
    shade = _per_part(brightness) * (0.55 + 0.6 * along) * (1 - 0.14 * np.abs(sides[..., 0]))
    return _build_grids(
        spines[:, :, None],
        offsets,
        normals,
        cell.to_atlas_uv(uvs),
        (_per_part(ranks), shade, 0.0, CARD_GROWTH_EXPONENT),
    )


def build_tubes(
    paths: Float64Array,
    radii: Float64Array,
    side_count: int,
    cell: AtlasCell,
    ranks: ArrayLike,
    brightness: ArrayLike,
) -> PlantMesh:
    """Build a tube along each of `paths` [tube, point, axis]. The bark repeats by mirroring."""
    tangents = normalize_vectors(np.gradient(paths, axis=1))
    first = normalize_vectors(np.cross(tangents, (0.53, 0.85, 0.01)))[:, :, None]
    turns = np.linspace(0.0, 1.0, side_count + 1)
    circle = np.exp(2j * np.pi * turns)[:, None]
    normals = first * circle.real + np.cross(tangents[:, :, None], first) * circle.imag
    u = np.interp(np.abs(2 * turns - 1), (0, 1), _BARK_U_RANGE)
    v = 0.04 + 0.86 * (np.arange(paths.shape[1])[:, None] % 2)
    return _build_grids(
        paths[:, :, None],
        normals * radii[..., None, None],
        normals,
        cell.to_atlas_uv(np.stack(np.broadcast_arrays(u, v), axis=-1)),
        (_per_part(ranks), np.asarray(brightness)[..., None], 0.0, 0.0),
    )


def merge_parts(parts: Sequence[PlantMesh]) -> PlantMesh:
    starts = np.cumsum([0, *(len(part.anchors) for part in parts)])
    triangles = np.vstack([part.triangles + starts[index] for index, part in enumerate(parts)])
    _, *columns = zip(*parts, strict=True)
    return PlantMesh(triangles, *map(np.vstack, columns))


def repeat_mesh(
    copy_count: int, triangles: NDArray[np.intp], vertices: Float64Array, **columns: Float64Array
) -> Geom:
    starts = np.arange(copy_count)[:, None, None] * len(vertices)
    return make_geom(
        starts + triangles,
        np.tile(vertices, (copy_count, 1)),
        copy_index=np.arange(copy_count).repeat(len(vertices)),
        **{name: np.tile(values, (copy_count, 1)) for name, values in columns.items()},
    )


def build_quads(copy_count: int) -> Geom:
    """Each vertex is (across from -1 to 1, 0, up from 0 to 1)."""
    across, up = QUAD_CORNERS.T
    return repeat_mesh(copy_count, QUAD_TRIANGLES, to_points(across, 0.5 + 0.5 * up))


def to_points(horizontal: ArrayLike, heights: ArrayLike) -> Float64Array:
    """Combine complex `horizontal` coordinates and `heights` along a new last axis."""
    xy = np.asarray(horizontal)
    return np.stack(np.broadcast_arrays(xy.real, xy.imag, heights), axis=-1)


def normalize_vectors(vectors: Float64Array) -> Float64Array:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


def _per_part(values: ArrayLike) -> Float64Array:
    return np.asarray(values, np.float64).reshape(-1, 1, 1)


def _build_grids(
    anchors: Float64Array,
    offsets: Float64Array,
    normals: Float64Array,
    uvs: Float64Array,
    traits: tuple[ArrayLike, ...],
) -> PlantMesh:
    """Triangulate a vertex grid per part. Each argument broadcasts to [part, row, column]."""
    part_count, row_count, column_count = shape = offsets.shape[:3]
    starts = np.arange(part_count)[:, None, None] * row_count * column_count
    trait_columns = np.stack(np.broadcast_arrays(*traits), axis=-1)
    return PlantMesh(
        (starts + make_grid_indices(row_count, column_count)).reshape(-1, 3),
        *(
            np.broadcast_to(column, (*shape, column.shape[-1])).reshape(-1, column.shape[-1])
            for column in (anchors, offsets, normalize_vectors(normals), uvs, trait_columns)
        ),
    )
