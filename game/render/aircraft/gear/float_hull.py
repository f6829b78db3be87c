"""The skin of one float, in float axes: the origin is the keel at the step, and y is forward."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from game.aircraft.float_config import STEP_DEPTH_BEAMS, FloatsConfig, compute_hull_shape
from game.render.modelling.mesh import (
    Array,
    Mesh,
    X,
    Y,
    Z,
    interpolate_spline,
    join_meshes,
    loft_rings,
    make_polygon,
    parse_colour,
    to_array,
)

# The bands of the texture, as ranges of v. u runs from the stern to the bow.
SIDE_BAND, DECK_BAND, BOTTOM_BAND = (0.0, 0.5), (0.5, 0.75), (0.75, 1.0)
BAND_MARGIN = 0.06  # of a band, so that filtering does not reach the next one
DECK_WIDTH_FRACTION = 0.58  # of the beam
BULKHEAD_COLOUR = parse_colour("8f969c", 0.6)
# Rings, as fractions of the forebody's and the afterbody's lengths.
_FOREBODY_RINGS = (0.0, 0.3, 0.52, 0.64, 0.74, 0.83, 0.9, 0.95, 0.985, 1.0)
_AFTERBODY_RINGS = (-1.0, -0.7, -0.35, -1e-6)
# The side above the chine, as fractions of the half beam and of the side's height.
_SIDE_SECTION = ((1.0, 0.4), (0.94, 0.72), (0.79, 0.93), (DECK_WIDTH_FRACTION, 1.0))
# The keel's rise and the deck's height as fractions of the depth, and the width of the beam.
_BOW_KEEL, _BOW_DECK, _BOW_WIDTH, _STERN_DECK, _STERN_WIDTH = 0.76, 0.96, 0.24, 0.94, 0.26
_FLUTE_DEPTH = 0.16  # how hollow the forebody's bottom is, as a fraction of the chine's height


class HullLines(NamedTuple):
    """Each array has one value for each sampled position."""

    keel_m: Array
    chine_m: Array
    side_base_m: Array  # the chine's height, but continuous across the step
    deck_m: Array
    half_beam_m: Array


class FloatHullSurface:
    """Interpolates the stations that the simulation uses."""

    def __init__(self, config: FloatsConfig) -> None:
        self.config, self.shape = config, compute_hull_shape(config)
        shape, depth_m = self.shape, config.depth_m
        stations = sorted(shape.stations)
        widths = to_array([row.waterplane_m2 / row.length_m for row in stations])
        self._knots_m = to_array(
            [-shape.afterbody_m, *(row.forward_m for row in stations), shape.forebody_m]
        )
        self._rows = np.column_stack(
            [
                [*(row.keel_m * (row.forward_m > 0) for row in stations[:1] + stations), 0.0],
                [_STERN_DECK * depth_m, *[depth_m] * len(stations), _BOW_DECK * depth_m],
                to_array([_STERN_WIDTH, *widths / widths.max(), _BOW_WIDTH]) * config.beam_m / 2,
            ]
        )
        self._rows[-1, 0] = _BOW_KEEL * depth_m

    def sample_lines(self, forward_m: ArrayLike) -> HullLines:
        config, shape, y = self.config, self.shape, to_array(forward_m).reshape(-1)
        rise_m, deck_m, half_beam_m = interpolate_spline(y, self._knots_m, self._rows).T
        step_m = min(STEP_DEPTH_BEAMS * config.beam_m, shape.stern_keel_m)
        aft_keel_m = step_m - (shape.stern_keel_m - step_m) * y / shape.afterbody_m
        keel_m = np.where(y < 0, aft_keel_m, rise_m)
        deadrise_m = half_beam_m * math.tan(math.radians(config.deadrise_deg))
        chine_m = keel_m + np.minimum(deadrise_m, 0.6 * (deck_m - keel_m))
        base_m = chine_m + (y >= 0) * step_m * (1 - y / shape.forebody_m) ** 2
        return HullLines(keel_m, chine_m, base_m, deck_m, half_beam_m)

    def locate_deck(self, forward_m: float, lateral_fraction: float = 0.0) -> Array:
        """`lateral_fraction` is 1 at the right edge of the flat deck."""
        lines = self.sample_lines(forward_m)
        right_m = lateral_fraction * DECK_WIDTH_FRACTION * lines.half_beam_m[0]
        return to_array([right_m, forward_m, lines.deck_m[0]])

    def build_mesh(self) -> Mesh:
        forebody = to_array(_FOREBODY_RINGS) * self.shape.forebody_m
        afterbody = to_array(_AFTERBODY_RINGS) * self.shape.afterbody_m
        return self._build_body(forebody, _FLUTE_DEPTH) + self._build_body(afterbody, 0.0)

    def _build_body(self, y: Array, flute_depth: float) -> Mesh:
        keel_m, chine_m, base_m, deck_m, half_m = self.sample_lines(y)
        flute_m = keel_m + (0.5 + flute_depth) * (chine_m - keel_m)
        outline = [(0 * y, keel_m), (half_m / 2, flute_m), (half_m, chine_m)]
        outline += [(a * half_m, base_m + b * (deck_m - base_m)) for a, b in _SIDE_SECTION]
        outline.append((0 * y, deck_m))
        rings = np.stack([np.column_stack([x, y, z]) for x, z in outline], axis=1)

        bottom = loft_rings(rings[:, :3]).orient_toward(-Z)
        top = loft_rings(rings[:, 2:]).orient_toward(X + Z)
        is_deck_vertex = np.tile(np.arange(len(outline) - 2) >= len(_SIDE_SECTION), len(y))
        is_deck = is_deck_vertex[top.triangles].all(axis=1)
        half_beam_m = self.config.beam_m / 2
        half = join_meshes(
            [
                self._map_texture(bottom, X / half_beam_m, BOTTOM_BAND),
                self._map_texture(top.select_triangles(is_deck), X / half_beam_m, DECK_BAND),
                self._map_texture(
                    top.select_triangles(~is_deck), Z / self.config.depth_m, SIDE_BAND
                ),
            ]
        )
        stern_ring = np.vstack([rings[0], rings[0, -2:0:-1] * [-1, 1, 1]])
        return half.add_mirror_image() + make_polygon(stern_ring, -Y, BULKHEAD_COLOUR)

    def _map_texture(self, mesh: Mesh, axis: Array, band: tuple[float, float]) -> Mesh:
        u = (mesh.points[:, 1] + self.shape.afterbody_m) / self.config.length_m
        fractions = BAND_MARGIN + (1 - 2 * BAND_MARGIN) * mesh.points @ axis
        return replace(mesh, uvs=np.column_stack([u, band[0] + (band[1] - band[0]) * fractions]))
