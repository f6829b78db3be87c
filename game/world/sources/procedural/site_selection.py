"""Choose the strips' sites: sample many candidates, and take the best that has a corridor."""

import math
from collections.abc import Callable

import msgspec
import numpy as np

from game.world.grid import Mask
from game.world.obstacle_clearance import OVERRUN_M, STRAIGHT_SEGMENT_M
from game.world.portable_math import (
    arctan,
    compute_bearing_deg,
    compute_gradient,
    compute_modulus,
    make_phasor,
    multiply_complex,
)
from game.world.sources.procedural import rasters
from game.world.sources.procedural.corridors import CorridorFinder
from game.world.sources.procedural.island import IslandParameters
from game.world.sources.procedural.landform import QUARTER_GRID_SIZE, Landform
from game.world.sources.procedural.rasters import PositionArray, sample_layer
from game.world.sources.procedural.site_scoring import SiteScorer
from game.world.sources.procedural.strip_specs import (
    MAX_TWO_WAY_SLOPE_DEG,
    SITE_REQUIREMENTS,
    STRIP_SPECS,
    StripSpec,
)
from game.world.strip import Strip, StripKind
from game.world.terrain import FloatArray

HOME_STRAIGHT_M = 2200.0
BEACH_ELEVATION_M = 0.04  # low enough that the adjacent sea stays level

_CANDIDATE_COUNT = 10_000
_MAX_CORRIDOR_SEARCHES = 120
_MIN_STRIP_SPACING_M = 2200.0
_MAX_BANK_CUT_M = 2.0


class SiteFinder:
    """Search a landform for strip sites, using quarter-resolution masks of suitable terrain."""

    def __init__(
        self, landform: Landform, parameters: IslandParameters, rng: np.random.Generator
    ) -> None:
        self._landform = landform
        self._rng = rng
        self._corridor_finder = CorridorFinder(landform.heights)
        self._node_positions = rasters.make_node_positions(QUARTER_GRID_SIZE).astype(np.complex128)
        heights, relief, shore, coast = (
            layer[::4, ::4]
            for layer in (landform.heights, landform.relief, landform.shore, landform.coast)
        )
        gravel_distance = landform.gravel_distance[::2, ::2]
        is_valley_floor = (relief < 12) & (coast > 150)
        prominence = heights - rasters.blur_grid(heights, 24)
        self._site_masks: dict[StripKind, Mask] = {
            "village_field": is_valley_floor & (shore > 110),
            "gravel_bar": (gravel_distance < 15) & (shore > 5) & (coast > 450),
            "beach": (coast > 10) & (coast < 90) & (heights - relief < 0.01) & (relief < 3),
            "forest_slot": (relief < 60) & (shore > 110) & (heights < parameters.tree_line_m - 250),
            "ridge_top": (prominence > 30) & (np.abs(heights - parameters.tree_line_m - 200) < 330),
            "uphill": (relief > 25) & (rasters.compute_slope(heights) < 0.3) & (heights < 1000),
        }
        self._scorer = SiteScorer(landform, parameters, is_valley_floor & (shore > 0))

    def find_site(self, spec: StripSpec, placed_strips: list[Strip]) -> Strip | None:
        """Return the best strip for `spec`, or None. If `placed_strips` is empty, it is home."""
        requirements = SITE_REQUIREMENTS[spec.kind]
        centres, directions = self._draw_candidates(spec, placed_strips)
        elevations_m, gradients, earthwork_m = self._fit_planes(
            spec, centres, directions, force_level=not placed_strips
        )
        directions, gradients = np.where(gradients < 0, -directions, directions), np.abs(gradients)
        (valid,) = (earthwork_m < requirements.max_earthwork_m).nonzero()
        valid = valid[
            self._check_approaches(
                spec,
                centres[valid],
                directions[valid],
                elevations_m[valid],
                gradients[valid],
                placed_strips,
            )
        ]
        score = self._scorer.score_sites(
            spec.kind, centres[valid], directions[valid], placed_strips
        )
        score = score - 1.5 * earthwork_m[valid] / requirements.max_earthwork_m
        one_way_strip = None
        for index in valid[np.argsort(-score, kind="stable")[:_MAX_CORRIDOR_SEARCHES]]:
            centre, direction = complex(centres[index]), complex(directions[index])
            strip = Strip(
                name="",
                kind=spec.kind,
                east_m=round(centre.real, 1),
                north_m=round(centre.imag, 1),
                elevation_m=round(float(elevations_m[index]), 2),
                heading_deg=round(compute_bearing_deg(direction.real, direction.imag), 1) % 360,
                length_m=float(spec.length_m),
                width_m=float(spec.width_m),
                slope_deg=round(math.degrees(arctan(float(gradients[index]))), 3),
                surface=requirements.surface,
                corridors=(),
            )
            strip = self._add_corridors(
                strip, STRAIGHT_SEGMENT_M if placed_strips else HOME_STRAIGHT_M
            )
            if len(strip.corridors) == 2 or (strip.corridors and spec.kind == "uphill"):
                return strip
            if strip.corridors and placed_strips and one_way_strip is None:
                one_way_strip = strip
        return one_way_strip

    def _draw_candidates(
        self, spec: StripSpec, placed_strips: list[Strip]
    ) -> tuple[PositionArray, PositionArray]:
        """Return the centres and unit directions of random dry sites, away from `placed_strips`."""
        nodes = self._node_positions[self._site_masks[spec.kind]]
        for strip in placed_strips:
            distance_m = compute_modulus(nodes - complex(strip.east_m, strip.north_m))
            nodes = nodes[distance_m > _MIN_STRIP_SPACING_M]
        is_restrictive = spec.kind in ("gravel_bar", "beach", "ridge_top") or not placed_strips
        candidate_count = _CANDIDATE_COUNT * (3 if is_restrictive else 1) if len(nodes) else 0
        jitter_m = rasters.get_cell_size_m(QUARTER_GRID_SIZE) * (
            self._rng.random((candidate_count, 2)) - 0.5
        )
        centres = self._rng.choice(nodes, candidate_count) + (jitter_m[:, 0] + 1j * jitter_m[:, 1])
        directions = make_phasor(2 * np.pi * self._rng.random(candidate_count))
        min_shore_m = SITE_REQUIREMENTS[spec.kind].min_shore_distance_m + spec.width_m / 2
        half_length_m = spec.length_m / 2 + OVERRUN_M
        step_m = max(min_shore_m / 2, 14.0)
        sample_count = int(2 * half_length_m / step_m) + 2
        for along_m in np.linspace(-half_length_m, half_length_m, sample_count):
            is_dry = (
                sample_layer(self._landform.shore, centres + directions * along_m) > min_shore_m
            )
            centres, directions = centres[is_dry], directions[is_dry]
        return centres, directions

    def _fit_planes(
        self, spec: StripSpec, centres: PositionArray, directions: PositionArray, force_level: bool
    ) -> tuple[FloatArray, FloatArray, FloatArray]:
        """Return each site's best-fit elevation and gradient, and its maximum absolute residual."""
        along_m = np.linspace(-1, 1, 7) * (spec.length_m / 2 + 35)
        offsets = (along_m[:, None] + 1j * np.array([-40, 0, 40])).ravel()
        positions = centres[:, None] + multiply_complex(directions[:, None], offsets)
        terrain_m = sample_layer(self._landform.heights, positions)
        if spec.kind == "gravel_bar":  # Fit the water level, because a low bank can be cut.
            terrain_m = terrain_m - np.minimum(
                sample_layer(self._landform.relief, positions), _MAX_BANK_CUT_M
            )
        gradients = (terrain_m * offsets.real).sum(axis=1) / np.square(offsets.real).sum()
        min_gradient, max_gradient = (
            (0, 0)
            if force_level
            else map(compute_gradient, SITE_REQUIREMENTS[spec.kind].slope_range_deg)
        )
        gradients = np.copysign(np.clip(np.abs(gradients), min_gradient, max_gradient), gradients)
        elevations_m = terrain_m[:, 1::3].mean(axis=1)
        if spec.kind == "beach":
            elevations_m[:] = BEACH_ELEVATION_M
        residual_m = terrain_m - elevations_m[:, None] - gradients[:, None] * offsets.real
        if spec.kind == "gravel_bar":  # A river with a low gradient tolerates a smaller residual.
            residual_m /= np.minimum(0.1 + 170 * np.abs(gradients), 1)[:, None]
        return elevations_m, gradients, np.abs(residual_m).max(axis=1)

    def _check_approaches(
        self,
        spec: StripSpec,
        centres: PositionArray,
        directions: PositionArray,
        elevations_m: FloatArray,
        gradients: FloatArray,
        placed_strips: list[Strip],
    ) -> Mask:
        """Return which sites pass the vectorized checks that precede the corridor search."""
        half_length_m = spec.length_m / 2
        lower_ends = centres - directions * half_length_m
        lower_m = elevations_m - gradients * half_length_m
        is_valid = (lower_m - gradients * 150 > 0.5) | (spec.kind == "beach")
        # The terrain must drop on both sides; otherwise it is a ledge.
        if spec.kind == "ridge_top":
            flanks = np.add.outer([-half_length_m / 2, 0, half_length_m / 2], [-130j, 130j]).ravel()
            offsets = multiply_complex(directions[:, None], flanks)
            flanks_m = sample_layer(self._landform.heights, centres[:, None] + offsets)
            is_valid &= flanks_m.max(axis=1) < elevations_m - 15
        if not placed_strips:
            for outward in (directions, -directions):
                thresholds = centres + outward * half_length_m
                is_valid &= self._corridor_finder.is_extension_clear(
                    thresholds, elevations_m, outward, HOME_STRAIGHT_M
                )
        is_valid[is_valid] = self._corridor_finder.is_straight_segment_clear(
            lower_ends[is_valid], lower_m[is_valid], -directions[is_valid]
        )
        return np.asarray(is_valid)

    def _add_corridors(self, strip: Strip, straight_m: float) -> Strip:
        corridors = []
        for end in (-1, 1) if strip.slope_deg <= MAX_TWO_WAY_SLOPE_DEG else (-1,):
            corridor = self._corridor_finder.find_end_corridor(strip, end, straight_m)
            if corridor is None:
                break
            corridors.append(corridor)
        return msgspec.structs.replace(strip, corridors=tuple(corridors))


def choose_sites(site_finder: SiteFinder, report_progress: Callable[[float], None]) -> list[Strip]:
    """Return unnamed strips, home first. The list is empty if there is no site for home."""
    strips: list[Strip] = []
    for spec_index, spec in enumerate(STRIP_SPECS):
        if strip := site_finder.find_site(spec, strips):
            strips.append(strip)
        elif not strips:
            break
        report_progress(spec_index / len(STRIP_SPECS))
    return strips
