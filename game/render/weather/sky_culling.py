"""Removes the sky dome's cells that an opaque cloud base hides from a camera below it."""

import math
from typing import cast

import numpy as np
from numpy.typing import NDArray
from panda3d.core import GeomNode, NodePath

from game.common.coordinates import Vector
from game.render.meshes import make_grid_indices, make_triangles
from game.render.scenery.sky import DOME_AZIMUTHS_RAD, DOME_ELEVATIONS_RAD
from game.render.shader_constants import SHEET_CLEARANCE_M
from game.render.weather.keyframes import Keyframe, dilate_raster
from game.render.weather.maps import WeatherMaps
from game.world.grid import Grid, IndexArray, Mask
from game.world.weather.weather_map import MAP_SIZE, MAP_WIDTH_M

MIN_HEIGHT_M = 120.0  # of the base above the camera
UPDATE_INTERVAL_M, UPDATE_INTERVAL_HEIGHT_M = 60.0, 12.0
_HEIGHT_MARGIN_M = 50.0  # covers the sheet's inset and its interpolation between vertices
_RING_SPACING = 0.26  # between the sheet's vertices, as a fraction of their range
_ROW_COUNT = 16  # The lower rows of cells are within 3.3° of the horizon.
_GROUND_LEVEL_COUNT = 16
_COTANGENTS = 1 / np.tan(DOME_ELEVATIONS_RAD[: _ROW_COUNT + 1, None])
_MEAN_COTANGENTS = (_COTANGENTS[1:] + _COTANGENTS[:-1]) / 2
_HALF_SECTOR_RAD = DOME_AZIMUTHS_RAD[1] / 2
# Per metre of height: the offset (east + i north) of each cell's centre, and the cell's radius.
_OFFSETS = _MEAN_COTANGENTS * np.exp(1j * (DOME_AZIMUTHS_RAD[:-1] + _HALF_SECTOR_RAD))
_RADII = np.hypot(_COTANGENTS[1:] - _MEAN_COTANGENTS, _COTANGENTS[1:] * _HALF_SECTOR_RAD)


class SkyCuller:
    def __init__(self, dome: NodePath) -> None:
        self._dome = cast(GeomNode, dome.node())
        indices = make_grid_indices(len(DOME_ELEVATIONS_RAD), len(DOME_AZIMUTHS_RAD))
        self._cell_indices = indices.reshape(len(DOME_ELEVATIONS_RAD) - 1, -1, 6)
        self._is_drawn = np.ones(self._cell_indices.shape[:2], bool)
        self._maps: WeatherMaps | None = None
        self._keyframes: tuple[Keyframe, Keyframe] | None = None
        self._position, self._drift_m = (0.0, 0.0, 0.0), (0.0, 0.0)

    def update_cells(self, maps: WeatherMaps, position: Vector, base_height_m: float) -> None:
        """`base_height_m` is that of the base's sheet above the camera, or 0 if it is not drawn."""
        if base_height_m < MIN_HEIGHT_M:
            self._keyframes = None
            self._set_hidden_cells(np.zeros(_OFFSETS.shape, bool))
            return
        if maps is not self._maps:
            self._maps, self._highest_ground_m = maps, _stack_maxima(maps.ground_m)
        moved_m = math.dist(position, self._position) + math.dist(maps.drift_m, self._drift_m)
        if (
            maps.keyframes is not self._keyframes
            or moved_m > UPDATE_INTERVAL_M
            or abs(position[2] - self._position[2]) > UPDATE_INTERVAL_HEIGHT_M
        ):
            self._keyframes, self._position, self._drift_m = maps.keyframes, position, maps.drift_m
            self._set_hidden_cells(self._find_hidden_cells(maps, base_height_m))

    def _find_hidden_cells(self, maps: WeatherMaps, base_height_m: float) -> Mask:
        east_m, north_m, alt_m = self._position
        camera_m, drift_m = complex(east_m, north_m), complex(*maps.drift_m)
        first, second = maps.keyframes
        # Two fixed-point iterations find where each cell's ray meets the base.
        heights_m = np.full(_OFFSETS.shape, base_height_m)
        for _ in range(2):
            texels = _index_texels(camera_m - drift_m + _OFFSETS * heights_m, MAP_SIZE)
            previous_m, heights_m = heights_m, first.base_m.take(texels) - alt_m
        errors_m = abs(heights_m - previous_m)
        errors_m += abs(second.base_m.take(texels) - alt_m - heights_m) + _HEIGHT_MARGIN_M
        points_m = camera_m + _OFFSETS * heights_m
        radii_m = _RADII * heights_m + _COTANGENTS[1:] * errors_m + UPDATE_INTERVAL_M
        texels = _index_texels(points_m - drift_m, MAP_SIZE // 2)
        is_hidden = (heights_m > MIN_HEIGHT_M) & (first.hole_distance_m.take(texels) > radii_m)
        is_hidden &= second.hole_distance_m.take(texels) > radii_m

        # The sheet also fades out around each of its vertices that is near the terrain.
        size = self._highest_ground_m.shape[1]
        radii_m += _RING_SPACING * _MEAN_COTANGENTS * heights_m
        levels = np.ceil(radii_m * (size / MAP_WIDTH_M)).astype(np.intp)
        texels = levels * size**2 + _index_texels(points_m, size)
        clearances_m = alt_m + heights_m - self._highest_ground_m.take(texels, mode="clip")
        is_hidden &= (levels < _GROUND_LEVEL_COUNT) & (clearances_m - errors_m > SHEET_CLEARANCE_M)
        # The ground's map is clamped, not periodic, so it is not valid beyond its edge.
        for coordinates_m in (points_m.real, points_m.imag):
            is_hidden &= abs(coordinates_m) < MAP_WIDTH_M / 2
        return np.asarray(is_hidden)

    def _set_hidden_cells(self, is_hidden: Mask) -> None:
        if (self._is_drawn[:_ROW_COUNT] == is_hidden).any():
            self._is_drawn[:_ROW_COUNT] = ~is_hidden
            triangles = make_triangles(self._cell_indices[self._is_drawn])
            self._dome.modify_geom(0).set_primitive(0, triangles)


def _stack_maxima(ground_m: Grid) -> Grid:
    """Return the highest ground within each number of texels, at half of the resolution."""
    levels = [np.maximum.reduce([ground_m[row::2, column::2] for row, column in np.ndindex(2, 2)])]
    for _ in range(1, _GROUND_LEVEL_COUNT):
        levels.append(dilate_raster(levels[-1]))
    return np.array(levels)


def _index_texels(points_m: NDArray[np.complex128], size: int) -> IndexArray:
    """Return flat indices into a periodic raster that spans the map."""
    columns, rows = (
        ((coordinates_m / MAP_WIDTH_M + 4.5) * size).astype(np.intp) & size - 1
        for coordinates_m in (points_m.real, points_m.imag)
    )
    return np.asarray(rows * size + columns)
