"""Triangle meshes and their primitives: lofts, polygons, tubes and surfaces of revolution."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from game.render.modelling.materials import INHERITED_MATERIAL_ID, MATERIAL_NAMES, MaterialName

Array = NDArray[np.float64]
Colour = tuple[float, float, float, float]  # sRGB, then gloss (opacity for glass and blur)

X, Y, Z = np.eye(3)
WHITE: Colour = (1.0, 1.0, 1.0, 1.0)
GAMMA = 2.2
QUAD_TRIANGLES = np.array([(0, 1, 2), (0, 2, 3)])
BLANK_UV = 0.002  # a white texel in every texture, used by untextured parts


def parse_colour(hex_code: str, gloss: float = 1.0) -> Colour:
    red, green, blue = bytes.fromhex(hex_code)
    return red / 255, green / 255, blue / 255, gloss


def scale_colour(colour: Colour, factor: float) -> Colour:
    red, green, blue, gloss = colour
    return red * factor, green * factor, blue * factor, gloss


def to_array(values: ArrayLike) -> Array:
    return np.array(values, dtype=np.float64)


def normalize_vectors(vectors: Array) -> Array:
    return to_array(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12))


@dataclass(frozen=True)
class Mesh:
    points: Array
    normals: Array
    uvs: Array
    colours: Array
    triangles: NDArray[np.int64]
    material_ids: NDArray[np.int64]  # per vertex, into MATERIAL_NAMES

    def __add__(self, other: Mesh) -> Mesh:
        return Mesh(
            np.vstack([self.points, other.points]),
            np.vstack([self.normals, other.normals]),
            np.vstack([self.uvs, other.uvs]),
            np.vstack([self.colours, other.colours]),
            np.vstack([self.triangles, other.triangles + len(self.points)]),
            np.append(self.material_ids, other.material_ids),
        )

    def apply_transform(self, matrix: Array) -> Mesh:
        linear = matrix[:3, :3]
        return replace(
            self,
            points=self.points @ linear.T + matrix[:3, 3],
            normals=normalize_vectors(to_array(self.normals @ np.linalg.inv(linear))),
            triangles=self.triangles[:, :: 1 if np.linalg.det(linear) > 0 else -1],
        )

    def move_to(self, position: ArrayLike, heading_deg: float = 0.0) -> Mesh:
        """Rotate anticlockwise about z by `heading_deg`, then move the origin to `position`."""
        angle = np.radians(heading_deg)
        return self.apply_transform(make_transform(position, (np.cos(angle), np.sin(angle), 0)))

    def select_triangles(self, mask: NDArray[np.bool_]) -> Mesh:
        """Return the triangles in `mask`, without the vertices that they do not use."""
        used, indices = np.unique(self.triangles[mask], return_inverse=True)
        return Mesh(
            self.points[used],
            self.normals[used],
            self.uvs[used],
            self.colours[used],
            indices.reshape(-1, 3),
            self.material_ids[used],
        )

    def apply_material(self, name: MaterialName) -> Mesh:
        return replace(self, material_ids=np.full(len(self.points), MATERIAL_NAMES.index(name)))

    def orient_toward(self, direction: ArrayLike) -> Mesh:
        """Return an open surface with its front facing along `direction`."""
        return self if self.normals.sum(axis=0) @ to_array(direction) > 0 else self.flip_faces()

    def mirror_to_side(self, side: int) -> Mesh:
        """Return the mesh unchanged if `side` is 1 (right), or mirrored if it is -1 (left)."""
        return self.apply_transform(np.diag([side, 1.0, 1.0, 1.0]))

    def add_mirror_image(self) -> Mesh:
        return self + self.mirror_to_side(-1)

    def flip_faces(self) -> Mesh:
        return replace(self, normals=-self.normals, triangles=self.triangles[:, ::-1])

    def apply_tint(self, tint: ArrayLike) -> Mesh:
        """Replace the texture with `tint`, which is one colour or one colour per vertex."""
        colours = np.broadcast_to(to_array(tint), self.colours.shape)
        return replace(self, colours=colours, uvs=np.full_like(self.uvs, BLANK_UV))


def join_meshes(meshes: Sequence[Mesh]) -> Mesh:
    return sum(meshes[1:], meshes[0])


def make_transform(origin: ArrayLike, x_axis: ArrayLike = X, z_hint: ArrayLike = Z) -> Array:
    """Return a 4×4 transform whose x axis is `x_axis` and whose z axis is nearest to `z_hint`."""
    x = normalize_vectors(to_array(x_axis))
    y = normalize_vectors(np.cross(to_array(z_hint), x))
    matrix = np.eye(4)
    matrix[:3] = np.column_stack([x, y, np.cross(x, y), to_array(origin)])
    return matrix


def make_smooth_mesh(points: Array, triangles: NDArray[np.int64], tint: Colour) -> Mesh:
    """Average the face normals at each position, including across duplicated vertices."""
    a, b, c = points[triangles].transpose(1, 0, 2)
    face_normals = np.cross(b - a, c - a)
    _, welded_indices = np.unique(points.round(5) + 0.0, axis=0, return_inverse=True)
    normal_sums = np.zeros_like(points)
    np.add.at(normal_sums, welded_indices[triangles], normalize_vectors(face_normals)[:, None])
    vertex_count = len(points)
    return Mesh(
        points,
        normalize_vectors(normal_sums[welded_indices] + 1e-9 * Z),
        np.full((vertex_count, 2), BLANK_UV),
        np.tile(to_array(tint), (vertex_count, 1)),
        triangles[np.linalg.norm(face_normals, axis=1) > 1e-10],
        np.full(vertex_count, INHERITED_MATERIAL_ID),
    )


def loft_rings(rings: ArrayLike, tint: Colour = WHITE) -> Mesh:
    """Triangulate between consecutive `rings` of points, with outward normals."""
    grid = to_array(rings)
    index = np.arange(grid.shape[0] * grid.shape[1]).reshape(grid.shape[:2])
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    triangles = np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)
    points = grid.reshape(-1, 3)
    volume = np.linalg.det(points[triangles] - points.mean(axis=0)).sum()
    return make_smooth_mesh(points, triangles[:, :: 1 if volume >= 0 else -1], tint)


def make_polygon(outline: ArrayLike, normal: ArrayLike, tint: Colour) -> Mesh:
    """Fill `outline` with a triangle fan that faces along `normal`."""
    points = to_array(outline)
    indices = np.arange(len(points))
    triangles = np.column_stack(
        [indices, np.roll(indices, -1), np.full(len(indices), len(indices))]
    )
    mesh = make_smooth_mesh(np.vstack([points, points.mean(axis=0)]), triangles, tint)
    return mesh.orient_toward(normal)


def sample_circle(segments: int) -> tuple[Array, Array]:
    """Return the cosines and sines of `segments` + 1 angles; the last repeats the first."""
    angles = np.linspace(0, 2 * np.pi, segments + 1)
    return np.cos(angles), np.sin(angles)


def make_tube(
    path: ArrayLike, radius: ArrayLike, tint: Colour, segments: int = 6, depth_ratio: float = 1.0
) -> Mesh:
    """Sweep an ellipse along `path`. `depth_ratio` is its fore-and-aft size over its width."""
    centres = to_array(path)
    tangents = normalize_vectors(to_array(np.gradient(centres, axis=0)))
    reference_axis = min((Y, X, Z), key=lambda axis: max(0.8, float(np.abs(tangents @ axis).max())))
    width_axes = normalize_vectors(np.cross(tangents, reference_axis))
    for index in range(1, len(tangents)):  # Parallel transport keeps a curved tube from twisting.
        previous, tangent = width_axes[index - 1], tangents[index]
        width_axes[index] = normalize_vectors(previous - tangent * (previous @ tangent))
    depth_axes = np.cross(width_axes, tangents) * depth_ratio
    cos, sin = sample_circle(segments)
    rings = depth_axes[:, None] * cos[:, None] + width_axes[:, None] * sin[:, None]
    return loft_rings(centres[:, None] + rings * to_array(radius).reshape(-1, 1, 1), tint)


def revolve_profile(centre: ArrayLike, axis: ArrayLike, profile: ArrayLike, segments: int) -> Array:
    """Return one ring around `axis` for each (distance along the axis, radius) in `profile`."""
    z_hint = Z if abs(normalize_vectors(to_array(axis))[2]) < 0.9 else Y
    axes = make_transform(centre, axis, z_hint)[:3].T
    cos, sin = sample_circle(segments)
    radial_axes = np.outer(cos, axes[1]) + np.outer(sin, axes[2])
    return to_array(
        [
            axes[3] + distance * axes[0] + radius * radial_axes
            for distance, radius in to_array(profile)
        ]
    )


def make_revolved_mesh(
    centre: ArrayLike, axis: ArrayLike, profile: ArrayLike, tint: Colour, segments: int = 12
) -> Mesh:
    return loft_rings(revolve_profile(centre, axis, profile, segments), tint)


def make_ellipsoid(
    centre: ArrayLike, half_size: ArrayLike, tint: Colour, exponent: float = 2.0, segments: int = 8
) -> Mesh:
    """Return a superellipsoid. An `exponent` above 2 approaches a rounded box."""
    cos, sin = sample_circle(segments)
    half_count = segments // 2 + 1
    rings = revolve_profile(
        (0, 0, 0), Z, np.column_stack([cos[:half_count], sin[:half_count]]), segments
    )
    rings /= np.linalg.norm(rings, ord=exponent, axis=-1, keepdims=True)
    return loft_rings(to_array(centre) + rings * to_array(half_size), tint)


def make_box(centre: ArrayLike, half_size: ArrayLike, tint: Colour, bevel_m: float = 0.0) -> Mesh:
    """Return a box with flat faces, or with smooth chamfered edges if `bevel_m` is positive."""
    half = to_array(half_size)
    if not bevel_m:
        square = to_array([(1, -1, -1), (1, 1, -1), (1, 1, 1), (1, -1, 1)])
        faces = [
            make_smooth_mesh(
                np.roll(square, axis, 1) * half * sign, QUAD_TRIANGLES[:, ::sign], tint
            )
            for axis in range(3)
            for sign in (1, -1)
        ]
        return join_meshes(faces).move_to(centre)
    signs = to_array(
        [(1, -1), (1, 1), (1, 1), (-1, 1), (-1, 1), (-1, -1), (-1, -1), (1, -1), (1, -1)]
    )
    inner = signs * (half[:2] - bevel_m)
    outward = signs * to_array([(1, 0), (1, 0), (0, 1), (0, 1)] * 2 + [(1, 0)]) * bevel_m
    levels = [(0 * inner, half[2]), (inner + 0.3 * outward, half[2])]
    levels.append((inner + outward, half[2] - bevel_m))
    levels += [(outline, -z) for outline, z in levels[::-1]]
    rings = [np.insert(outline, 2, z, axis=1) for outline, z in levels]
    return loft_rings(to_array(rings) + to_array(centre), tint)


def make_strap(path: ArrayLike, half_width: ArrayLike, tint: Colour) -> Mesh:
    """Return a ribbon along `path`, visible from both sides. `half_width` is a vector."""
    centres, offset = to_array(path), to_array(half_width)
    ribbon = loft_rings([centres - offset, centres + offset], tint)
    return ribbon + ribbon.flip_faces()


def interpolate_spline(positions: ArrayLike, knots: Array, values: Array) -> Array:
    """Interpolate the rows of `values` over increasing `knots` with a monotone cubic."""
    intervals = np.diff(knots)[:, None]
    slopes = np.diff(values, axis=0) / intervals
    left_slopes, right_slopes = slopes[:-1], slopes[1:]
    same_sign = left_slopes * right_slopes > 0
    inner_tangents = np.where(
        same_sign,
        2 * left_slopes * right_slopes / np.where(same_sign, left_slopes + right_slopes, 1),
        0,
    )
    tangents = np.vstack([slopes[0], inner_tangents, slopes[-1]])
    i = np.clip(np.searchsorted(knots, to_array(positions)) - 1, 0, len(knots) - 2)
    t = (to_array(positions) - knots[i])[:, None] / intervals[i]
    cubic_term = (1 - t) * (tangents[i] - slopes[i]) - t * (tangents[i + 1] - slopes[i])
    return to_array(values[i] + intervals[i] * t * (slopes[i] + (1 - t) * cubic_term))
