"""Score the candidate sites for a strip. Scores are meaningful only relative to each other."""

import numpy as np

from game.world.grid import Mask
from game.world.portable_math import (
    compute_direction,
    compute_modulus,
    hypot,
    make_phasor,
    multiply_complex,
)
from game.world.sources.procedural import rasters
from game.world.sources.procedural.island import IslandParameters
from game.world.sources.procedural.landform import Landform
from game.world.sources.procedural.rasters import PositionArray, map_linear, sample_layer
from game.world.strip import Strip, StripKind
from game.world.terrain import FloatArray

MIN_NEIGHBOUR_DISTANCE_M = 4000.0
MAX_NEIGHBOUR_DISTANCE_M = 9000.0

_TARGET_NEIGHBOUR_COUNT = 5
_TARGET_SPACING_M = 7000.0
_EVENING_SUN_DIRECTION = complex(*compute_direction(255.0))


def count_home_neighbours(strips: list[Strip]) -> int:
    """Count the strips within the neighbour distance range of the home strip, `strips[0]`."""
    distances_m = (float(hypot(*strips[0].compute_offsets_m(s.east_m, s.north_m))) for s in strips)
    return sum(
        MIN_NEIGHBOUR_DISTANCE_M <= distance_m <= MAX_NEIGHBOUR_DISTANCE_M
        for distance_m in distances_m
    )


class SiteScorer:
    def __init__(
        self, landform: Landform, parameters: IslandParameters, valley_floor: Mask
    ) -> None:
        self._landform = landform
        self._parameters = parameters
        self._valley_fraction = rasters.blur_grid(valley_floor.astype(np.float32), 40)
        self._nearby_peak_m = rasters.compute_local_maximum(landform.heights[::16, ::16], 6)

    def score_sites(
        self,
        kind: StripKind,
        centres: PositionArray,
        directions: PositionArray,
        placed_strips: list[Strip],
    ) -> FloatArray:
        elevation_m = sample_layer(self._landform.heights, centres)
        relief_score = map_linear(
            sample_layer(self._nearby_peak_m, centres) - elevation_m, 400, 1400
        )
        scenery_score = 2 * relief_score + 1.5 * self._score_sunlight(centres)
        if not placed_strips:
            return np.asarray(scenery_score + self._score_home(centres, directions, elevation_m))
        return np.asarray(
            scenery_score
            + self._score_spacing(kind, centres, placed_strips)
            + self._score_kind(kind, centres, elevation_m)
        )

    def _score_home(
        self, centres: PositionArray, directions: PositionArray, elevation_m: FloatArray
    ) -> FloatArray:
        """Prefer an open, sunlit valley near other valleys, facing snow and away from the sun."""
        ring = np.outer([5000, 6500, 8000], make_phasor(2 * np.pi * np.arange(40) / 40)).ravel()
        nearby_valleys = sample_layer(self._valley_fraction, centres[:, None] + ring).mean(axis=1)
        sun_cosine = multiply_complex(directions, _EVENING_SUN_DIRECTION.conjugate()).real
        return np.asarray(
            8 * map_linear(nearby_valleys, 0.02, 0.1)
            + 1.5 * map_linear(sample_layer(self._valley_fraction, centres), 0.3, 0.7)
            + 2 * self._score_sunlight(centres)
            + 1.0 * map_linear(sun_cosine, 0.9, 0.2)
            + self._score_view(centres, directions, elevation_m)
        )

    def _score_spacing(
        self, kind: StripKind, centres: PositionArray, placed_strips: list[Strip]
    ) -> FloatArray:
        """Prefer sites near home until it has enough neighbours, then isolated sites."""
        positions = [complex(strip.east_m, strip.north_m) for strip in placed_strips]
        distances_m = compute_modulus(centres[:, None] - positions)
        isolation = map_linear(distances_m.min(axis=1), 0, _TARGET_SPACING_M)
        if kind == "ridge_top" or count_home_neighbours(placed_strips) >= _TARGET_NEIGHBOUR_COUNT:
            return 3 * isolation
        home_distance_m = distances_m[:, 0]
        range_margin_m = np.minimum(
            home_distance_m - MIN_NEIGHBOUR_DISTANCE_M, MAX_NEIGHBOUR_DISTANCE_M - home_distance_m
        )
        # Low relief along the route means that the site is in the same valley as home.
        route_points = positions[0] + (centres[:, None] - positions[0]) * np.linspace(0.1, 0.9, 9)
        same_valley = map_linear(
            sample_layer(self._landform.relief, route_points).max(axis=1), 700, 0
        )
        return np.asarray(
            2 * isolation + (8 + 2.5 * same_valley) * map_linear(range_margin_m, 0, 300)
        )

    def _score_kind(
        self, kind: StripKind, centres: PositionArray, elevation_m: FloatArray
    ) -> FloatArray:
        """Score how typical each site is of `kind`."""
        landform = self._landform
        match kind:
            case "gravel_bar":
                gravel_score = map_linear(sample_layer(landform.gravel_distance, centres), 0, -60)
                return gravel_score + 1.5 * map_linear(
                    sample_layer(landform.shore, centres), 70, 25
                )
            case "beach":
                return -sample_layer(landform.coast, centres) / 40
            case "ridge_top":
                return 2 * map_linear(elevation_m - self._parameters.tree_line_m, -100, 200)
            case "uphill":
                return map_linear(sample_layer(landform.relief, centres), 0, 300)
            case "village_field" | "forest_slot":
                return sample_layer(self._valley_fraction, centres)

    def _score_sunlight(self, centres: PositionArray) -> FloatArray:
        """Return 1 where the evening sun reaches the site, and 0 where terrain blocks it."""
        distances_m = np.linspace(0, 5000, 14)
        elevation_m = sample_layer(
            self._landform.heights, centres[:, None] + _EVENING_SUN_DIRECTION * distances_m
        )
        return map_linear(
            ((elevation_m - elevation_m[:, :1])[:, 1:] / distances_m[1:]).max(axis=1), 0.34, 0.2
        )

    def _score_view(
        self, centres: PositionArray, directions: PositionArray, strip_elevations_m: FloatArray
    ) -> FloatArray:
        """Score how much snow-covered terrain is visible above the hills along `directions`."""
        distances_m = np.linspace(500, 14_000, 36)
        view_score = np.zeros(len(centres))
        for rotation in make_phasor(np.radians([-24, -12, 0, 12, 24])):
            rays = multiply_complex(directions, rotation)[:, None] * distances_m
            elevation_m = sample_layer(self._landform.heights, centres[:, None] + rays)
            gradient = (elevation_m - strip_elevations_m[:, None]) / distances_m
            is_snow = elevation_m > self._parameters.snow_line_m
            snow_gradient = (gradient * is_snow).max(axis=1)
            hill_gradient = (gradient * ~is_snow).max(axis=1)
            view_score += (
                2
                * map_linear(snow_gradient - hill_gradient, 0, 0.03)
                * map_linear(snow_gradient, -0.05, 0.25)
            )
        return view_score
