"""A settlement's paths and yards: the decal that draws them, and the mask that clears plants."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray
from panda3d.core import Geom, NodePath, Texture

from game.render.meshes import make_geom, make_grid_indices, make_texture
from game.render.scenery.settlements.materials import get_minification_filter, make_noise
from game.world.grid import sample_bilinear
from game.world.settlements.fixtures import Fixture, FixtureKind, Layout, Path, Points
from game.world.terrain import Terrain

MASK_TEXEL_M = 0.5
_YARD_LEVEL, _YARD_MARGIN_M = 100, 2.5
# Each kind's bare ground: its half-width, its half-length and the forward offset of its centre.
_BARE_AREAS_M: dict[FixtureKind, tuple[float, float, float]] = {
    "house": (4.4, 7.0, 1.4), "store": (5.5, 8.5, 3.0), "chapel": (3.6, 5.8, 1.0),
    "cabin": (3.3, 5.4, 1.4), "hangar": (8.0, 12.5, 4.5), "shed": (1.9, 2.8, 0.6),
    "outhouse": (0.8, 1.2, 0.4), "cache": (1.0, 1.4, 0.5), "tent": (2.0, 2.9, 0.7),
    "garden": (3.2, 2.8, 0.0), "drums": (1.3, 1.1, 0.0), "fire_ring": (2.1, 2.1, 0.0),
    "woodpile": (1.7, 1.2, 0.6), "fish_rack": (1.9, 0.9, 0.0), "tarp": (1.7, 1.4, 0.0),
    "crates": (1.2, 0.7, 0.0), "kennel": (1.2, 1.4, 0.6), "table": (1.0, 1.1, 0.0),
    "skiff": (0.7, 2.2, 0.0), "canoe": (0.4, 2.0, 0.0), "fuel_tank": (1.0, 1.6, 0.3),
    "aircraft": (1.8, 2.4, 0.8), "sled": (0.3, 1.1, 0.0),
}  # fmt: skip
_TILE_SIZE_M = 96.0
_MIN_YARD_HALF_WIDTH_M = 1.85  # A narrower fixture has only a soft patch of soil.
_LANE_MARKER_KINDS = ("buoy", "flag")  # The mask would be megabytes if it covered them.
_BOAT_KINDS = ("skiff", "canoe")
# The offset and the wear of each row of vertices along a path.
_FOOTPATH_PROFILE = (-1.35, 0.0), (0.0, 1.15), (1.35, 0.0)
_LANE_PROFILE = (-2.0, 0.0), (-0.75, 1.1), (0.0, 0.42), (0.75, 1.1), (2.0, 0.0)
_RING = np.exp(2j * np.pi * (np.arange(9) + 0.5) / 8)
_OCTAGON = (
    np.sign(_RING.real) * abs(_RING.real) ** 0.4 + 1j * np.sign(_RING.imag) * abs(_RING.imag) ** 0.4
)

_Strip = tuple[
    Points, NDArray[np.float64]
]  # a grid of points, and the wear and shade of each column


def iter_ground_geoms(layout: Layout, terrain: Terrain, origin: complex) -> Iterator[Geom]:
    """Yield the decals for worn_ground.vert, relative to `origin`, in tiles for frustum culling."""
    tiles: dict[tuple[float, float], list[Path | Fixture]] = defaultdict(list)
    yards = [f for f in layout.fixtures if f.kind in _BARE_AREAS_M and f.kind not in _BOAT_KINDS]
    items: list[Path | Fixture] = [*layout.paths, *yards]
    for item in items:
        point = item.points[0] if isinstance(item, Path) else item.position
        tiles[point.real // _TILE_SIZE_M, point.imag // _TILE_SIZE_M].append(item)
    for items in tiles.values():
        strips = [
            _make_path_strip(item) if isinstance(item, Path) else _make_yard_strip(item)
            for item in items
        ]
        yield _merge_strips(strips, terrain, origin)


def _merge_strips(strips: Sequence[_Strip], terrain: Terrain, origin: complex) -> Geom:
    starts = np.cumsum([0, *(grid.size for grid, _ in strips)])
    points = np.concatenate([grid.ravel() for grid, _ in strips])
    elevations_m = terrain.get_elevations_m(points.real, points.imag)
    gravel, sand = (
        sample_bilinear(layer, points.real, points.imag) / 255
        for layer in (terrain.cover.gravel, terrain.cover.sand)
    )
    return make_geom(
        np.vstack([_get_indices(*grid.shape) + starts[k] for k, (grid, _) in enumerate(strips)]),
        np.column_stack([(points - origin).real, (points - origin).imag, elevations_m]),
        wear=np.vstack([np.tile(wear, (len(grid), 1)) for grid, wear in strips]),
        sediment=np.column_stack([gravel, sand]),
    )


def make_soil_texture(is_trilinear: bool) -> Texture:
    """Red is the wear at which grass gives way to soil, and green is the soil's brightness."""
    rng = np.random.default_rng(2)
    broad, middle, fine = (make_noise(rng, count, count) for count in (5, 22, 100))
    texels = np.dstack([0.35 * broad + 0.35 * middle + 0.3 * fine, 0.4 * broad.T + 0.6 * fine.T])
    texels = np.tile(texels * 255, 2)  # The software renderer filters four channels fastest.
    texture = make_texture("soil", texels.astype(np.uint8), repeat=True, mipmaps=True)
    texture.minfilter = get_minification_filter(is_trilinear)
    return texture


class TroddenMask:
    """The raster that trodden_ground.glsl samples. It starts empty."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        positions = [f.position for f in layout.fixtures if f.kind not in _LANE_MARKER_KINDS]
        points = np.concatenate([positions, *(path.points for path in layout.paths)])
        margin = 24 + 24j  # The texture clamps to its border, which must stay empty.
        self._corner = complex(points.real.min(), points.imag.min()) - margin
        size = (
            complex(points.real.max(), points.imag.max()) + margin - self._corner
        ) / MASK_TEXEL_M
        self._texels = np.zeros((int(size.imag), int(size.real)), np.uint8)
        height_m, width_m = (count * MASK_TEXEL_M for count in self._texels.shape)
        self.bounds = self._corner.real, self._corner.imag, 1 / width_m, 1 / height_m

    def draw_layout(self) -> Iterator[None]:
        """Yield between steps."""
        for index, fixture in enumerate(self._layout.fixtures):
            if fixture.kind in _BARE_AREAS_M:
                self._draw_fixture(fixture)
            if index % 40 == 0:
                yield
        for is_lane, radius_m in ((False, 0.6), (True, 1.3)):
            fractions = np.linspace(0, 1, 5)[:, None]
            segments = [p.points for p in self._layout.paths if p.is_lane == is_lane]
            samples = [(p[:-1] + np.diff(p) * fractions).ravel() for p in segments]
            offsets = np.add.outer(np.arange(-3, 4), 1j * np.arange(-3, 4)).ravel()
            disc = offsets[np.abs(offsets) * MASK_TEXEL_M <= radius_m]
            cells = np.add.outer(
                (np.concatenate([[], *samples]) - self._corner) / MASK_TEXEL_M, disc
            )
            self._texels[cells.imag.astype(np.intp), cells.real.astype(np.intp)] = 255
            yield

    def bind_uniforms(self, node: NodePath) -> None:
        node.set_shader_input("trodden_ground", make_texture("trodden ground", self._texels))
        node.set_shader_input("trodden_ground_bounds", self.bounds)

    def _draw_fixture(self, fixture: Fixture) -> None:
        half_width_m, half_length_m, forward_m = _BARE_AREAS_M[fixture.kind]
        centre = (fixture.to_world(0, forward_m) - self._corner) / MASK_TEXEL_M
        reach = int((math.hypot(half_width_m, half_length_m) + _YARD_MARGIN_M) / MASK_TEXEL_M)
        row, column = int(centre.imag) - reach, int(centre.real) - reach
        steps = np.arange(2 * reach + 1) + 0.5
        offsets = complex(column, row) - centre + steps + 1j * steps[:, None]
        local = offsets * MASK_TEXEL_M * fixture.facing.conjugate()
        outside_m = np.maximum(abs(local.real) - half_length_m, abs(local.imag) - half_width_m)
        levels = np.interp(
            outside_m,
            (-0.3, 0.3, _YARD_MARGIN_M - 1, _YARD_MARGIN_M),
            (255, _YARD_LEVEL, _YARD_LEVEL, 0),
        )
        window = self._texels[row : row + len(steps), column : column + len(steps)]
        np.maximum(window, levels.astype(np.uint8), out=window)


def _make_path_strip(path: Path) -> _Strip:
    offsets_m, wear = np.array(_LANE_PROFILE if path.is_lane else _FOOTPATH_PROFILE).T
    # Every other point is enough, and an extra one at each end tapers the path.
    first, second, *_ = points = np.append(path.points[:-1:2], path.points[-1])
    overhangs = np.array([first - second, points[-1] - points[-2]])
    tips = points[[0, -1]] + 1.2 * overhangs / np.abs(overhangs)
    points = np.concatenate([tips[:1], points, tips[1:]])
    tangents = np.gradient(points)
    rightward = -1j * tangents / (np.abs(tangents) + 1e-6)
    rightward[[0, -1]] *= 0.15
    return points[:, None] + rightward[:, None] * offsets_m, np.column_stack(
        [wear, np.ones_like(wear)]
    )


def _make_yard_strip(fixture: Fixture) -> _Strip:
    half_width_m, half_length_m, forward_m = _BARE_AREAS_M[fixture.kind]
    shade = 1.0 if fixture.kind in ("fire_ring", "hangar") else 0.6  # ambient occlusion
    fringe_m = 0.7 + 0.3 * half_width_m
    # Each ring's scale, its margin, its wear and its shade.
    rings = [(0.0, 0.0, 1.3, shade), (1.0, fringe_m, 0.0, 1.0)]
    if half_width_m > _MIN_YARD_HALF_WIDTH_M:
        rings[1:1] = [(0.7, 0.0, 1.1, 0.2 + 0.8 * shade), (0.95, 0.0, 0.8, 0.97)]
    table = np.array(rings)
    lengths_m, widths_m = np.outer((half_length_m, half_width_m), table[:, 0]) + table[:, 1]
    offsets = np.outer(_OCTAGON.real, lengths_m) + 1j * np.outer(_OCTAGON.imag, widths_m)
    return fixture.to_world(0, forward_m) + fixture.facing * offsets, table[:, 2:]


_get_indices = cache(make_grid_indices)
