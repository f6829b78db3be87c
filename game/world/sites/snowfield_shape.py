"""The shape of a snowfield: a ridge crest rounded off into a ramp with a level top."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from game.world.grid import GRID_SIZE, NIBBLE_STEP, Grid, NibbleLayer, UInt8Array
from game.world.land_cover import unpack_cover
from game.world.portable_math import compute_gradient, hypot
from game.world.sources.procedural import rasters
from game.world.strip import Strip
from game.world.terrain import FloatArray

CORE_RADIUS_M = 46.0  # Within this distance of the lane's axis, the ground follows the profile.
TOP_LENGTH_M = 20.0  # The axis continues this far beyond the lane's upper end.
# The slope decreases to 0 between these distances before the lane's upper end.
_FLATTENING_START_M, _FLATTENING_END_M = 80.0, 20.0
# The ground returns to its stored height this far outside the core.
_CUT_BLEND_M, _FILL_BLEND_M = 190.0, 50.0
REACH_M = CORE_RADIUS_M + _CUT_BLEND_M
_OVERSHOOT_M = 0.1  # Cubic interpolation raises the ground this much near the rim.
_SNOW_EDGE_M, _SNOW_RAMP_M = 115.0, 90.0


class SnowfieldPatch(NamedTuple):
    """One snowfield's window of the layers."""

    window: tuple[slice, slice]
    snow: UInt8Array  # the snow that it adds, which lasts the summer
    stored_heights: Grid
    stored_cover_pairs: list[UInt8Array]


def compute_profile_m(distance_m: FloatArray, length_m: float, gradient: float) -> FloatArray:
    """Return the height above the threshold, at `distance_m` up a lane of `length_m`."""
    start_m, span_m = length_m - _FLATTENING_START_M, _FLATTENING_START_M - _FLATTENING_END_M
    curve_m = (distance_m - start_m).clip(0, span_m)
    run_m = distance_m.clip(max=start_m) + curve_m - curve_m * curve_m / (2 * span_m)
    return np.asarray(gradient * run_m)


def apply_snowfield(
    site: Strip, heights: Grid, cover_pairs: Sequence[UInt8Array]
) -> SnowfieldPatch:
    """Modify `heights` and `cover_pairs` in place, and return what is needed to restore them."""
    half_length_m = site.length_m / 2
    window, positions = rasters.get_window(
        complex(site.east_m, site.north_m), half_length_m + TOP_LENGTH_M + REACH_M, GRID_SIZE
    )
    along_m, right_m = site.compute_offsets_m(positions.real, positions.imag)
    beyond_m = along_m - along_m.clip(-half_length_m, half_length_m + TOP_LENGTH_M)
    outside_m = hypot(beyond_m, right_m) - CORE_RADIUS_M
    profile_m = site.get_position(-half_length_m)[2] + compute_profile_m(
        along_m + half_length_m, site.length_m, compute_gradient(site.slope_deg)
    )
    stored_heights, stored_pairs = heights[window].copy(), [p[window].copy() for p in cover_pairs]
    # Scaling the relief down, instead of replacing it, keeps the ribs and gullies of the flanks.
    relief_m = stored_heights - profile_m + _OVERSHOOT_M
    blend_m = np.where(relief_m > 0, _CUT_BLEND_M, _FILL_BLEND_M)
    heights[window] -= relief_m * rasters.map_smoothstep(outside_m / blend_m, 1, 0)

    # Snow runs down the gullies and leaves the ribs bare, which makes its edge irregular.
    convexity_m = stored_heights - rasters.blur_grid(stored_heights, 3)
    edge_m = _SNOW_EDGE_M - 7 * convexity_m.clip(-8, 8)
    fraction = rasters.map_linear(outside_m - edge_m, _SNOW_RAMP_M / 2, -_SNOW_RAMP_M / 2)
    cover, snow = unpack_cover(cover_pairs), _quantize_layer(255 * fraction)
    cover.snow[window] = np.maximum(cover.snow[window], snow)
    soils: tuple[NibbleLayer, ...] = cover.tundra, cover.scree, cover.rock
    for soil in soils:
        soil[window] = _quantize_layer(soil[window] * rasters.map_linear(fraction, 1.0, 0.7))
    return SnowfieldPatch(window, snow, stored_heights, stored_pairs)


def restore_stored_layers(
    patches: Sequence[SnowfieldPatch], heights: Grid, cover_pairs: Sequence[UInt8Array]
) -> tuple[Grid, list[UInt8Array]]:
    """Return copies of `heights` and `cover_pairs` as they were before `patches` were applied."""
    heights, pairs = heights.copy(), [pair.copy() for pair in cover_pairs]
    for patch in patches:
        heights[patch.window] = patch.stored_heights
        for pair, stored_pair in zip(pairs, patch.stored_cover_pairs, strict=True):
            pair[patch.window] = stored_pair
    return heights, pairs


def _quantize_layer(values: FloatArray) -> UInt8Array:
    return (values / NIBBLE_STEP + 0.5).astype(np.uint8) * np.uint8(NIBBLE_STEP)
