"""Derives the renderer's data from the weather's maps, on a worker thread."""

from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.render.shader_constants import FULL_SHADE_THICKNESS_M, OPAQUE_BASE_SHADE
from game.render.weather.puff_placement import NO_PUFFS, Puffs, place_puffs
from game.world.grid import Grid, Mask, UInt8Array
from game.world.raster_filters import blur_grid, double_resolution
from game.world.weather.weather import Weather
from game.world.weather.weather_map import MAP_CELL_M

DECK_COVERS = (0.5, 0.75)  # the range of local cover over which separate clouds become a deck
SHEET_DEPTH_M = 130.0  # of a deck's upper sheet, below its mean top
_RELIEF_RANGE_M = 600.0  # of the top above the upper sheet, centred on 0
_MAX_SCATTERED_COVER = 0.33
_INTERIOR_COVER = 0.93
_OPAQUE_COVER = 0.7  # from which cloud_sheet.vert makes the distant base opaque
_MAX_HOLE_DISTANCE_TEXELS = 24


class Keyframe(NamedTuple):
    """Rasters that span the map. All but `fog_top_m` are in the frame that drifts with the wind."""

    base_m: Grid
    top_m: Grid
    fog_top_m: Grid  # this and the next three have half the resolution
    precipitation: Grid
    cover: Grid  # the cloudy fraction of the surrounding 4 km
    sheet_m: Grid  # the altitude of the upper sheet, which is the base where there is no deck
    shade: UInt8Array  # the square root of thickness / FULL_SHADE_THICKNESS_M
    relief: UInt8Array  # the height of the top above the upper sheet
    cloudy_tiles: Mask  # the squares of 4 × 4 texels in which the base shows
    hole_distance_m: Grid  # at half resolution: the base is opaque within this distance
    puffs: Puffs
    base_range_m: tuple[float, float]
    top_range_m: tuple[float, float]
    ceiling_m: float  # the highest cloud or fog
    has_deck: bool
    is_solid: bool  # whether the deck has no hole


def halve_resolution(values: Grid) -> Grid:
    rows = values[::2] + values[1::2]
    return np.asarray((rows[:, ::2] + rows[:, 1::2]) * 0.25)


def dilate_raster[T: np.generic](values: NDArray[T]) -> NDArray[T]:
    """Return the maximum of the 3 × 3 texels around each texel of a periodic raster."""
    for axis in (0, 1):
        values = np.maximum.reduce([np.roll(values, shift, axis) for shift in (-1, 0, 1)])
    return values


def is_scattered(weather: Weather) -> bool:
    """Whether most of the sky is always clear, so that there is no deck to draw."""
    cover = max(weather.front.ahead.cover, weather.front.behind.cover)
    return cover < _MAX_SCATTERED_COVER and not weather.config.lowering


def build_keyframe(weather: Weather, index: int, puff_detail: float) -> Keyframe:
    """A `puff_detail` of 0 places no puffs."""
    weather_map = weather.build_map(index)
    # Removing the drift aligns consecutive keyframes, so that one texture read gives both.
    shift = [-round(mps * weather_map.t / MAP_CELL_M) for mps in weather_map.drift_mps]
    base_m, top_m, precipitation = (
        np.roll(raster, shift, (1, 0))
        for raster in (weather_map.base_m, weather_map.top_m, weather_map.precipitation)
    )
    thickness_m = np.maximum(top_m - base_m, 0.0)
    is_cloudy = halve_resolution((thickness_m > 0).astype(np.float32))
    near_cover = blur_grid(is_cloudy, (1, 2, 3))
    cover = blur_grid(near_cover, (4, 6))
    # Clipping the thickness keeps towers out of the mean.
    coarse_thickness_m = halve_resolution(thickness_m)
    typical_m = float(np.median(thickness_m[thickness_m >= min(1.0, float(thickness_m.max()))]))
    deck_m = blur_grid(np.minimum(coarse_thickness_m, 1.15 * typical_m), (1, 2, 3))
    deck_m = np.maximum(deck_m / np.maximum(near_cover, 0.1) - SHEET_DEPTH_M, 0.0)
    if is_scattered(weather):
        cover = np.minimum(cover, _MAX_SCATTERED_COVER)
    deck_weight = np.interp(cover, DECK_COVERS, (0.0, 1.0)).astype(np.float32)
    sheet_m = blur_grid(halve_resolution(base_m) + deck_m * deck_weight, (1, 2))
    fine_sheet_m = double_resolution(sheet_m)
    puffs = NO_PUFFS
    if puff_detail:
        is_interior = double_resolution(blur_grid(is_cloudy, (1,))) > _INTERIOR_COVER
        floor_m = np.where(is_interior, np.maximum(fine_sheet_m, base_m), base_m)
        puffs = place_puffs(base_m, top_m, floor_m, fine_sheet_m, puff_detail)
    relief = (top_m - np.maximum(fine_sheet_m, base_m)) / _RELIEF_RANGE_M + 0.5
    return Keyframe(
        base_m,
        top_m,
        halve_resolution(weather_map.fog_top_m),
        halve_resolution(precipitation),
        cover,
        sheet_m,
        _quantise(np.sqrt(thickness_m / FULL_SHADE_THICKNESS_M)),
        _quantise(relief),
        _find_cloudy_tiles(thickness_m),
        _compute_hole_distances_m(thickness_m, cover),
        puffs,
        (float(base_m.min()), float(base_m.max())),
        (float(top_m.min()), float(top_m.max())),
        float(max(top_m.max() if weather.has_cloud else 0.0, weather_map.fog_top_m.max())),
        bool(deck_weight.any()),
        bool(thickness_m.min() > SHEET_DEPTH_M),
    )


def _find_cloudy_tiles(thickness_m: Grid) -> Mask:
    # The blur adds the texels that interpolation reaches.
    return np.asarray(halve_resolution(halve_resolution(blur_grid(thickness_m, (1,)))) > 0)


def _compute_hole_distances_m(thickness_m: Grid, cover: Grid) -> Grid:
    is_thin = thickness_m < OPAQUE_BASE_SHADE**2 * FULL_SHADE_THICKNESS_M
    is_near = (halve_resolution(is_thin.astype(np.float32)) > 0) | (cover < _OPAQUE_COVER)
    distances = np.zeros(cover.shape, np.uint8)
    for _ in range(_MAX_HOLE_DISTANCE_TEXELS):
        is_near = dilate_raster(is_near)
        distances += ~is_near
    return np.asarray(distances * np.float32(2 * MAP_CELL_M), np.float32)


def _quantise(fractions: Grid) -> UInt8Array:
    return (np.clip(fractions, 0, 1) * 255 + 0.5).astype(np.uint8)


class KeyframeCache:
    def __init__(self, weather: Weather, puff_detail: float) -> None:
        self._weather, self._puff_detail = weather, puff_detail
        self._executor = ThreadPoolExecutor(1)
        self._futures: dict[int, Future[Keyframe]] = {}

    def get_keyframe(self, index: int) -> Keyframe:
        """Block if `index` has not been prefetched."""
        self._submit_build(index)
        return self._futures[index].result()

    def prefetch_neighbour(self, index: int, blend: float) -> None:
        """Keep `index` and `index` + 1, and the keyframe that time or a rewind reaches sooner."""
        neighbour = index + 2 if blend > 0.5 else index - 1
        if neighbour >= 0 and neighbour not in self._futures:
            self._submit_build(neighbour)
        for stale_index in self._futures.keys() - {index, index + 1, neighbour}:
            self._futures.pop(stale_index).cancel()

    def stop_worker(self) -> None:
        self._executor.shutdown(cancel_futures=True)

    def _submit_build(self, index: int) -> None:
        if index not in self._futures:
            self._futures[index] = self._executor.submit(
                build_keyframe, self._weather, index, self._puff_detail
            )
