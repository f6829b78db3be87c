"""Finds the billboards that nearer cloud hides, by sampling the height field along rays to them."""

import numpy as np

from game.common.math_utils import map_to_unit
from game.render.frame_context import FrameContext
from game.render.scenery.instancing import InstanceArray
from game.render.weather.camera_weather import CameraWeather
from game.render.weather.maps import WeatherMaps
from game.world.grid import IndexArray, Mask
from game.world.weather.weather_map import MAP_CELL_M, MAP_SIZE, MAP_WIDTH_M

_MIN_OCCLUDER_RANGE_M, _HIDING_DEPTH_M = 450.0, 90.0
# The ends of the rays, in radii to the right of a sphere's centre and above it.
_RIM = np.array([[0, -0.8, 0.8, 0, 0], [0, 0, 0, -0.4, 0.85]], np.float32)[..., None]
_SAMPLE_FRACTIONS = np.array([0.0, 0.12, 0.3, 0.55, 0.8, 1.0], np.float32)[:, None, None]
# A sheet hides a billboard over these ranges: of the cloud's thickness or `Keyframe.relief` where
# the rays cross the sheet, and of the camera's vertical distance from the sheet.
_BASE_THICKNESSES_M, _TOP_RELIEFS, _SHEET_DISTANCES_M = (20.0, 200.0), (10, 90), (0.0, 60.0)


def compute_exposures(
    frame: FrameContext,
    maps: WeatherMaps,
    offsets_m: InstanceArray,
    distances_m: InstanceArray,
    radii_m: InstanceArray,
    is_lower: Mask,
    camera: CameraWeather,
) -> InstanceArray:
    """Return 0 for each sphere that is hidden, up to 1.

    `offsets_m` are from the camera. `is_lower` marks those that are drawn before the top sheet.
    """
    right = np.array([offsets_m[1], -offsets_m[0], 0 * radii_m])
    right *= radii_m / (np.hypot(right[0], right[1]) + 1)
    up_m = np.cross(right, offsets_m / distances_m, axis=0)
    ends_m = offsets_m[:, None] + right[:, None] * _RIM[0] + up_m[:, None] * _RIM[1]
    exposures = np.ones_like(radii_m)
    keyframe = maps.keyframes[maps.blend > 0.5]
    if weight := map_to_unit(-camera.base_depth_m, *_SHEET_DISTANCES_M) * camera.deck_weight:
        texels = _index_crossings(frame, maps, ends_m, -camera.base_depth_m, 1.0)
        thicknesses_m = keyframe.top_m.take(texels) - keyframe.base_m.take(texels)
        # A hole that only one ray passes through shows little of the billboard.
        exposures -= weight * np.interp(np.sort(thicknesses_m, 0)[1], _BASE_THICKNESSES_M, (0, 1))
    if weight := map_to_unit(camera.sheet_height_m, *_SHEET_DISTANCES_M) * camera.deck_weight:
        texels = _index_crossings(frame, maps, ends_m, -camera.sheet_height_m, 3.0)
        reliefs = np.sort(keyframe.relief.take(texels), 0)[1]
        exposures -= weight * np.interp(reliefs, _TOP_RELIEFS, (0, 1)) * is_lower
    (indices,) = exposures.nonzero()
    exposures[indices] *= 1 - _compute_volume_occlusions(
        frame, maps, ends_m[..., indices], distances_m[indices], radii_m[indices], camera
    )
    return exposures


def _index_crossings(
    frame: FrameContext, maps: WeatherMaps, ends_m: InstanceArray, height_m: float, max_scale: float
) -> IndexArray:
    """Return the texels at which rays reach `height_m`, within `max_scale` times their length."""
    x_m, y_m = ends_m[:2] / np.maximum(ends_m[2] / height_m, 1 / max_scale)
    return _index_texels(frame, maps, x_m, y_m)


def _compute_volume_occlusions(
    frame: FrameContext,
    maps: WeatherMaps,
    ends_m: InstanceArray,
    distances_m: InstanceArray,
    radii_m: InstanceArray,
    camera: CameraWeather,
) -> InstanceArray:
    """Return 1 for a sphere if the rays all pass deep through nearer cloud."""
    alt_m, keyframe = frame.camera_position[2], maps.keyframes[maps.blend > 0.5]
    # Samples start where a ray enters the layer, beyond the billboards that have faded out.
    entries = max(camera.air.base_m + 100.0 - alt_m, 0) / np.maximum(ends_m[2], 1)
    starts = np.maximum(entries, _MIN_OCCLUDER_RANGE_M / distances_m)
    spans = 1 - 1.2 * radii_m / distances_m - starts
    x_m, y_m, z_m = ends_m[:, None] * (starts + spans * _SAMPLE_FRACTIONS)
    indices = _index_texels(frame, maps, x_m, y_m)
    z_m += alt_m
    depths_m = (keyframe.top_m.take(indices) - z_m) * (z_m > keyframe.base_m.take(indices) - 5)
    depths_m = depths_m.max(axis=0) * (spans > 0)
    # Under a deck, a missing puff uncovers only grey sky, so three hidden rays are enough.
    min_m, _, median_m, *_ = np.sort(depths_m, axis=0)
    depth_m = min_m + (median_m - min_m) * camera.overcast
    return np.asarray(np.clip(depth_m / _HIDING_DEPTH_M - 0.5, 0, 1), np.float32)


def _index_texels(
    frame: FrameContext, maps: WeatherMaps, x_m: InstanceArray, y_m: InstanceArray
) -> IndexArray:
    """Return flat indices into a keyframe's rasters, for offsets from the camera."""
    columns, rows = (
        ((m + (position_m - drift_m + 2.5 * MAP_WIDTH_M)) / MAP_CELL_M).astype(np.int32)
        & MAP_SIZE - 1
        for m, position_m, drift_m in zip(
            (x_m, y_m), frame.camera_position, maps.drift_m, strict=False
        )
    )
    return np.asarray(rows * MAP_SIZE + columns)
