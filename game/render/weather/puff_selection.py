"""Blends two keyframes' billboards, then culls and sorts them for each frame."""

import math

import numpy as np

from game.common.coordinates import ZERO, Vector
from game.render.frame_context import FrameContext
from game.render.scenery.instancing import Frustum, InstanceArray
from game.render.weather.camera_weather import CameraWeather
from game.render.weather.keyframes import Keyframe
from game.render.weather.maps import WeatherMaps
from game.render.weather.puff_occlusion import compute_exposures
from game.render.weather.puff_placement import UPPER_PUFF_RADII, Puffs
from game.world.grid import Mask
from game.world.weather.weather_map import MAP_WIDTH_M

COLLECT_INTERVAL_M = 500.0
MAX_RANGE_M = MAP_WIDTH_M / 2 - 2 * COLLECT_INTERVAL_M  # The map repeats beyond this.
EXPOSURE_INTERVAL_M, EXPOSURE_INTERVAL_BLEND = 16.0, 0.01  # between updates of the exposures
EXPOSURE_MARGIN_RAD = 0.15  # around the frustum, so that a turn does not force an update
MAX_EXPOSURE_STEP = 0.07  # per frame, so that a billboard fades and does not pop
MIN_CUT_DISTANCE_M = 100.0  # After a longer move of the camera, exposures change at once.
BILLBOARD_SCALE = 1.35  # the radius that bounds a billboard / that of its sphere
NEWBORN_SCALE = 0.6  # of the radius of a puff that only the other keyframe has
_EMPTY = np.zeros((0, 8), np.float32)


def pair_puffs(first: Puffs, second: Puffs) -> tuple[InstanceArray, InstanceArray]:
    """Return both keyframes' values for every id, with two more rows: presence and a seed."""
    ids = np.union1d(first.ids, second.ids)
    pair = np.zeros((2, 9, len(ids)), np.float32)
    columns = [ids.searchsorted(puffs.ids) for puffs in (first, second)]
    for side, puffs in enumerate((first, second)):
        pair[1 - side][:7, columns[side]] = puffs.values_m
    pair[:, 3] *= NEWBORN_SCALE
    for side, puffs in enumerate((first, second)):
        pair[side][:7, columns[side]] = puffs.values_m
        pair[side, 7, columns[side]] = 1.0
    pair[:, 8] = ids * 0.6180339887 % 1
    return pair[0], pair[1]


def _find_lower_puffs(puffs: InstanceArray) -> Mask:
    """Return which of `puffs` are drawn before the top sheet, when the camera is above that."""
    return np.asarray(puffs[2] + UPPER_PUFF_RADII * puffs[3] < puffs[5])


def _compute_offsets_m(
    frame: FrameContext, puffs: InstanceArray
) -> tuple[InstanceArray, InstanceArray]:
    """Return the offsets of `puffs` from the camera, and their lengths."""
    offsets_m = puffs[:3] - np.array(frame.camera_position, np.float32)[:, None]
    return offsets_m, np.sqrt(np.einsum("ij,ij->j", offsets_m, offsets_m))


class PuffSelector:
    def __init__(self) -> None:
        self._keyframes: tuple[Keyframe, Keyframe] | None = None
        self._collect_position = (math.inf, math.inf)
        self._exposure_view, self._exposure_blend = ZERO, 0.0

    def select_puffs(
        self, frame: FrameContext, maps: WeatherMaps, camera: CameraWeather, frustum: Frustum
    ) -> tuple[InstanceArray, InstanceArray]:
        """Return the puffs to draw before and after the upper sheet, farthest first.

        A row is a position in scene coordinates, the radius, the floor, the opacity and a seed.
        """
        if maps.keyframes is not self._keyframes:
            self._keyframes, self._collect_position = maps.keyframes, (math.inf, math.inf)
            self._pair = pair_puffs(*(keyframe.puffs for keyframe in maps.keyframes))
            self._shown_exposures = np.full(self._pair[0].shape[1], np.nan, np.float32)
        is_solid = all(keyframe.is_solid for keyframe in maps.keyframes)
        if is_solid and camera.base_depth_m < 0:
            return _EMPTY, _EMPTY
        east_m, north_m, _ = frame.camera_position
        position = east_m - maps.drift_m[0], north_m - maps.drift_m[1]
        if math.dist(position, self._collect_position) > COLLECT_INTERVAL_M:
            self._collect_candidates(position)

        puffs = self._starts + self._changes * np.float32(maps.blend)
        puffs[:2] += np.array(maps.drift_m, np.float32)[:, None]
        is_in_view = frustum.test_spheres(puffs[:3], puffs[3] * BILLBOARD_SCALE)
        if not is_solid:
            view = *position, frame.camera_position[2]
            if self._has_stale_exposures(view, maps.blend, is_in_view):
                if math.dist(view, self._exposure_view) > MIN_CUT_DISTANCE_M:
                    self._shown_exposures[:] = np.nan
                self._exposure_view, self._exposure_blend = view, maps.blend
                self._update_exposures(frame, maps, camera, frustum, puffs)
            exposures = self._advance_exposures()
            is_in_view &= exposures > 0
        puffs = puffs.compress(is_in_view, axis=1)
        _, distances_m = _compute_offsets_m(frame, puffs)
        ranges_m = np.minimum(puffs[6], MAX_RANGE_M)
        opacities = np.minimum(2 * puffs[7], 1.0) * np.clip(4 - 4 * distances_m / ranges_m, 0, 1)
        # A billboard fades out as the camera enters its sphere, where haze takes over.
        opacities *= np.clip(2.2 * (distances_m - 30.0) / puffs[3] - 1.75, 0, 1)
        if not is_solid:
            opacities *= exposures[is_in_view]
        is_lower = _find_lower_puffs(puffs)
        (order,) = (opacities > 0.004).nonzero()
        order = order[np.argsort(-distances_m[order])]
        puffs[:2] -= np.array(frame.origin, np.float32)[:, None]
        puffs[5], puffs[6] = opacities, puffs[8]
        rows = puffs[:8].T[order]
        is_lower = is_lower[order] & (camera.sheet_height_m > 0)
        return rows[is_lower], rows[~is_lower]

    def _advance_exposures(self) -> InstanceArray:
        """Return the candidates' exposures, with their change since the previous frame limited."""
        previous = self._shown_exposures.take(self._candidate_indices)
        # Where `previous` is NaN, fmax and fmin return the other argument.
        exposures = np.fmax(self._exposures, previous - MAX_EXPOSURE_STEP)
        exposures = np.fmin(exposures, previous + MAX_EXPOSURE_STEP)
        exposures[np.isnan(self._exposures)] = np.nan
        self._shown_exposures[self._candidate_indices] = exposures
        return np.asarray(exposures)

    def _has_stale_exposures(self, view: Vector, blend: float, is_in_view: Mask) -> bool:
        return (
            bool(np.isnan(self._exposures[is_in_view]).any())
            or math.dist(view, self._exposure_view) > EXPOSURE_INTERVAL_M
            or abs(blend - self._exposure_blend) > EXPOSURE_INTERVAL_BLEND
        )

    def _update_exposures(
        self,
        frame: FrameContext,
        maps: WeatherMaps,
        camera: CameraWeather,
        frustum: Frustum,
        puffs: InstanceArray,
    ) -> None:
        """A candidate that is far outside `frustum` gets NaN."""
        offsets_m, distances_m = _compute_offsets_m(frame, puffs)
        reaches_m = puffs[3] * BILLBOARD_SCALE + distances_m * np.float32(EXPOSURE_MARGIN_RAD)
        (indices,) = frustum.test_spheres(puffs[:3], reaches_m).nonzero()
        self._exposures[:] = np.nan
        self._exposures[indices] = compute_exposures(
            frame,
            maps,
            offsets_m[:, indices],
            distances_m[indices],
            puffs[3, indices],
            _find_lower_puffs(puffs)[indices],
            camera,
        )

    def _collect_candidates(self, position: tuple[float, float]) -> None:
        """Keep the puffs that may be in range, each at its periodic copy nearest to `position`."""
        self._collect_position = position
        first, second = self._pair
        offsets_m = first[:2] - np.array(position, np.float32)[:, None]
        wraps_m = np.rint(offsets_m / MAP_WIDTH_M) * np.float32(MAP_WIDTH_M)
        ranges_m = np.maximum(first[6], second[6]) + 3 * COLLECT_INTERVAL_M
        (indices,) = (np.hypot(*(offsets_m - wraps_m)) < ranges_m).nonzero()
        self._candidate_indices = indices
        self._exposures = np.full(len(indices), np.nan, np.float32)
        self._starts = first.take(indices, axis=1)
        self._changes = second.take(indices, axis=1) - self._starts
        self._starts[:2] -= wraps_m.take(indices, axis=1)
