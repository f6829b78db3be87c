"""Generate the land cover layers from elevation, slope and distance to water."""

import numpy as np

from game.world import obstacle_clearance
from game.world.grid import GRID_SIZE, NIBBLE_STEP, Grid, NibbleLayer, UInt8Array, split_rows
from game.world.land_cover import LandCover, create_cover_pairs, unpack_cover
from game.world.sources.procedural import float32_math, rasters, runway_grading
from game.world.sources.procedural.island import IslandParameters
from game.world.sources.procedural.landform import HALF_GRID_SIZE, Landform
from game.world.sources.procedural.noise import NoiseGenerator
from game.world.sources.procedural.rasters import blur_grid, map_linear, upsample_cubic
from game.world.strip import Strip
from game.world.terrain import FloatArray

_MEADOW_TREE_DENSITY = 0.06
_CLEARING_RADIUS_M = {"village_field": 110, "ridge_top": 110, "uphill": 55}


def make_cover(
    landform: Landform,
    strips: list[Strip],
    parameters: IslandParameters,
    noise: NoiseGenerator,
    detail_noise: Grid,
) -> list[UInt8Array]:
    """Return the cover layers, packed two per byte as in `create_cover_pairs`."""
    model, pairs = _CoverModel(landform, parameters, noise), create_cover_pairs(GRID_SIZE)
    cover = unpack_cover(pairs)
    for rows in split_rows(GRID_SIZE):
        fractions = model.compute_fractions(rows, detail_noise[rows])
        for layer, fraction in zip(cover, fractions, strict=True):
            layer[rows] = _quantize_fraction(fraction)
    for strip in strips:
        _apply_strip_cover(strip, cover, landform, detail_noise)
    return pairs


class _CoverModel:
    def __init__(
        self, landform: Landform, parameters: IslandParameters, noise: NoiseGenerator
    ) -> None:
        self._landform = landform
        self._parameters = parameters
        heights = landform.heights[::2, ::2]
        self._smoothed_m = blur_grid(heights, 3)
        self._north_aspect = -np.gradient(
            self._smoothed_m, rasters.get_cell_size_m(HALF_GRID_SIZE), axis=0
        )
        self._patch_noise = noise.generate_field(HALF_GRID_SIZE, 1500, 4, 0.65)
        self._meadow_noise = noise.generate_field(HALF_GRID_SIZE, 750, 3, 0.7)
        self._species_noise = noise.generate_field(HALF_GRID_SIZE, 750, 3, 0.85)
        self._mean_relief_m = upsample_cubic(
            blur_grid(landform.relief[::4, ::4], 5), HALF_GRID_SIZE
        )

    def compute_fractions(self, rows: slice, detail_noise: Grid) -> tuple[Grid, ...]:
        """Return each layer's values from 0 to 1 for `rows`, in the field order of `LandCover`."""
        landform, parameters = self._landform, self._parameters
        heights, relief = landform.heights[rows], landform.relief[rows]
        slope = rasters.compute_slope(landform.heights, rows)
        smoothed_m = rasters.upsample_rows_linear(self._smoothed_m, rows)
        north_aspect = rasters.upsample_rows_linear(self._north_aspect, rows)
        patch_noise = rasters.upsample_rows_linear(self._patch_noise, rows)
        meadow_noise = rasters.upsample_rows_linear(self._meadow_noise, rows)
        species_noise = rasters.upsample_rows_linear(self._species_noise, rows)
        mean_relief_m = rasters.upsample_rows_linear(self._mean_relief_m, rows)
        gravel_distance_m = rasters.upsample_rows_linear(landform.gravel_distance, rows)
        # From -1 in a gully to 1 on a ridge. Trees, scree and snow favour gullies; ridges are bare.
        convexity = np.clip((heights - smoothed_m) / 14, -1, 1)
        # A north-facing slope counts as higher, because it is colder.
        thermal_height_m = (
            heights + 50 * patch_noise + 24 * detail_noise + 80 * north_aspect.clip(-1, 1)
        )
        alpine = map_linear(thermal_height_m, parameters.tree_line_m, parameters.snow_line_m + 100)
        above_snow_line_m = thermal_height_m - 130 * convexity - parameters.snow_line_m
        snow = map_linear(above_snow_line_m, -90, 90)
        snow *= map_linear(slope + 0.15 * convexity - above_snow_line_m / 1500, 1.6, 1.25)
        rock = map_linear(
            slope + 0.2 * convexity + (0.05 + 0.12 * alpine) * detail_noise + 0.5 * alpine,
            1.12,
            1.38,
        )
        scree_noise = 0.16 * detail_noise * float32_math.power(alpine, 0.3)
        scree = map_linear(0.45 * slope - 0.28 * convexity + alpine - scree_noise, 0.78, 1.02)
        tundra = map_linear(thermal_height_m + 70 * convexity - parameters.tree_line_m, -190, 0)

        # Sand forms in low bays. Shores below hills and around lakes are gravel or rock.
        coast_m = landform.coast[rows] + 6 * detail_noise
        sand_weight = map_linear(mean_relief_m + 5 * patch_noise, 34, 16)
        sand_weight *= map_linear(heights - relief, 1.5, 0.5)
        sand = map_linear(coast_m + 18 * patch_noise + 9 * relief, 150, 90) * sand_weight
        sand *= map_linear(gravel_distance_m, -30, 20)
        shingle = map_linear(coast_m + 8 * patch_noise, 42, 0)
        cliff = map_linear(mean_relief_m + 14 * patch_noise, 35, 70)
        rock = np.maximum(rock, cliff * map_linear(coast_m - 60 * slope + 10 * patch_noise, 75, 30))
        gravel = map_linear(gravel_distance_m + 9 * detail_noise, 32, -16)
        gravel *= map_linear(relief, 9, 3)
        vegetation = map_linear(detail_noise + 0.6 * species_noise, 0.7, 1.3)
        vegetation *= map_linear(landform.shore[rows], 8, 30)
        gravel *= 1 - vegetation
        gravel = np.maximum(gravel, shingle * (1 - cliff))

        # Meadows are common on valley floors and rare on slopes.
        forest_score = meadow_noise + 0.55 * detail_noise + 2.1 * map_linear(relief, 8, 90)
        forest = np.maximum(
            map_linear(forest_score, -0.65, -0.1),
            _MEADOW_TREE_DENSITY * map_linear(forest_score, -1.6, -0.8),
        )
        below_tree_line = map_linear(
            thermal_height_m + 70 * convexity - parameters.tree_line_m, 20, -190
        )
        forest *= float32_math.power(below_tree_line, 1.5)
        forest *= (0.85 + 0.15 * map_linear(patch_noise, -1, 0.5)) * map_linear(
            landform.shore[rows], 0, 20
        )
        for bare_fraction in (rock, scree, gravel, sand, snow):
            forest *= map_linear(bare_fraction, 0.5, 0.1)
        # Birch is more frequent on river banks, in gullies, at forest edges and at the tree line.
        birch_bias = (
            0.9 * map_linear(gravel_distance_m, 160, 30)
            - 0.9 * convexity
            + 0.8 * map_linear(forest_score, 0.6, -0.3)
            + tundra
        )
        birch = map_linear(
            0.6 * species_noise - 0.75 * detail_noise + 0.4 * parameters.birch_bias + birch_bias,
            0.2,
            1.9,
        )
        birch = (0.06 + 0.68 * birch) * map_linear(tundra, 1.0, 0.9)
        return forest, birch, tundra, scree, rock, snow, gravel, sand


def _apply_strip_cover(
    strip: Strip, cover: LandCover[NibbleLayer], landform: Landform, detail_noise: Grid
) -> None:
    """Set the soil and forest around `strip` for its kind, and clear the trees off its ends."""
    window, positions = runway_grading.get_strip_window(
        strip, obstacle_clearance.STRAIGHT_SEGMENT_M
    )
    distance_m = runway_grading.compute_strip_distance_m(
        strip, positions, obstacle_clearance.OVERRUN_M
    )
    noisy_distance_m = distance_m * float32_math.exp(0.3 * detail_noise[window])
    proximity = map_linear(noisy_distance_m, 60, 10)
    for name in ("scree", "rock", "snow", "gravel", "sand"):
        if name != strip.surface:
            soil: NibbleLayer = getattr(cover, name)
            soil[window] = _quantize_fraction(soil[window] / 255 * (1 - proximity))
    if strip.surface in LandCover._fields:
        soil = getattr(cover, strip.surface)
        soil[window] = np.maximum(soil[window], _quantize_fraction(proximity))

    forest = cover.forest[window] / 255
    bare_fraction = (
        np.maximum.reduce([cover.rock[window], cover.gravel[window], cover.sand[window]]) / 255
    )
    soil_weight = map_linear(bare_fraction, 0.5, 0.1) * map_linear(landform.shore[window], 0, 20)
    if strip.kind == "forest_slot":
        forest = np.maximum(forest, map_linear(noisy_distance_m, 420, 250) * soil_weight)
    else:
        clearing_radius_m = _CLEARING_RADIUS_M.get(strip.kind, 40)
        if strip.kind == "village_field":  # Trees near the field are a visual speed reference.
            border_forest = (
                map_linear(detail_noise[window], -0.4, 0.3)
                * map_linear(distance_m, 330, 200)
                * soil_weight
            )
            forest = np.maximum(forest, border_forest)
        forest *= map_linear(noisy_distance_m, clearing_radius_m * 0.6, clearing_radius_m * 1.3)
        ceiling_m = obstacle_clearance.compute_obstacle_ceiling_m(
            strip, positions.real, positions.imag, 0.0
        )
        forest *= map_linear(ceiling_m - landform.heights[window], 4, 22)
    cover.forest[window] = _quantize_fraction(forest)


def _quantize_fraction(fraction: FloatArray) -> UInt8Array:
    return (fraction * (255 // NIBBLE_STEP) + 0.5).astype(np.uint8) * np.uint8(NIBBLE_STEP)
