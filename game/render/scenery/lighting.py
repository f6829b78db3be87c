"""Updates the uniforms of light.glsl on the scene root."""

import math

import numpy as np
from numpy.typing import NDArray
from panda3d.core import GraphicsOutput, LVecBase4f, NodePath

from game.common.math_utils import clamp_value
from game.render.frame_context import FrameContext
from game.render.meshes import make_texture, set_texels
from game.render.quality import QualityPreset
from game.render.scenery.daylight import (
    DEFAULT_VISIBILITY_M,
    apply_winter_grade,
    interpolate_daylight,
)
from game.render.scenery.mist import compute_mist_amount, compute_mist_tops
from game.render.scenery.shadow_maps import ShadowMaps
from game.render.shader_constants import VISIBILITY_OPTICAL_DEPTH
from game.render.uniform_arrays import make_vector_array
from game.world.grid import Grid, sample_bilinear
from game.world.season import DEFAULT_SEASON, Season
from game.world.sun import (
    compute_darkness,
    compute_key_light_direction,
    compute_sun_direction,
    compute_sun_elevation_deg,
)

# The mist is thinner when seen from inside, so that a strip stays visible on approach.
MIST_INSIDE_FRACTION, MIST_OUTSIDE_HEIGHT_M = 0.22, 450.0
PALETTE_STEP_DEG = 0.002  # of the sun's elevation, which changes no pixel by a whole level

_CAMERA_INDEX, _ORIGIN_INDEX, _AIR_INDEX = 11, 12, 13
_LAMP_VECTOR_COUNT = 5
_HAZE_PER_M = VISIBILITY_OPTICAL_DEPTH / DEFAULT_VISIBILITY_M
_BELOW_ALL_TERRAIN = np.full((4, 4), -6e4, np.float16)


class Lighting:
    def __init__(
        self,
        root: NodePath,
        window: GraphicsOutput,
        quality: QualityPreset,
        hour: float,
        season: Season = DEFAULT_SEASON,
    ) -> None:
        # Updated in place: set_shader_input would rebuild the render state of every descendant.
        self._uniforms = make_vector_array(_AIR_INDEX + 1)
        self.lamp_uniforms = make_vector_array(_LAMP_VECTOR_COUNT)  # of lamps.glsl
        self._shadow_heights = make_texture("shadow heights", _BELOW_ALL_TERRAIN)
        # Like the real map, its size is no power of two: llvmpipe compiles a variant for each case.
        self._mist_tops_m = _BELOW_ALL_TERRAIN[:3, :3].astype(np.float32)
        self._mist_tops = make_texture("mist tops", self._mist_tops_m)
        self._sky_table = make_texture("sky table", _BELOW_ALL_TERRAIN)
        self._shadow_span_m = 1.0
        self._time_s = 0.0
        self._palette_elevation_deg, self._season = math.inf, season
        root.set_shader_inputs(
            lighting=self._uniforms,
            lamps=self.lamp_uniforms,
            shadow_heights=self._shadow_heights,
            mist_tops=self._mist_tops,
            sky_table=self._sky_table,
        )
        self._shadow_maps = ShadowMaps(root, window) if quality.shadow_maps else None
        self.set_hour(hour, season)

    def set_hour(self, hour: float, season: Season = DEFAULT_SEASON) -> None:
        """Set `sun_direction`, which is that of the key light, `palette` and `darkness`."""
        self.sun_direction = compute_key_light_direction(hour, season)
        self.hour, self.darkness = hour, compute_darkness(hour, season)
        elevation_deg = compute_sun_elevation_deg(hour, season)
        elevation_change_deg = abs(elevation_deg - self._palette_elevation_deg)
        if elevation_change_deg > PALETTE_STEP_DEG or season != self._season:
            self._palette_elevation_deg, self._season = elevation_deg, season
            self.palette, sky_table = interpolate_daylight(elevation_deg)
            if season == "winter":
                self.palette = apply_winter_grade(self.palette, self.darkness)
            for index, colour in enumerate(self.palette, 1):
                self._uniforms[index] = LVecBase4f(*colour, 0.0)
            set_texels(self._sky_table, sky_table)
        self._mist_amount = compute_mist_amount(hour)
        east, north, _ = compute_sun_direction(hour, season)
        length = math.hypot(east, north)
        self._uniforms[0] = LVecBase4f(*self.sun_direction, east / length)
        self._uniforms[1] = LVecBase4f(*self.palette.sun, north / length)
        self.lamp_uniforms[0] = LVecBase4f(self.darkness, 0.0, 0.0, 0.0)

    def set_shadow_heights(self, heights_m: NDArray[np.float16], span_m: float) -> None:
        """`heights_m` are the shadow heights over a square of side `span_m` centred on (0, 0)."""
        set_texels(self._shadow_heights, heights_m)
        self._shadow_span_m = span_m

    def set_terrain_heights(self, heights_m: Grid) -> None:
        """Find the valleys for the mist. `heights_m` covers the same square as the shadows."""
        self._mist_tops_m = compute_mist_tops(heights_m)
        set_texels(self._mist_tops, self._mist_tops_m)

    def update_uniforms(self, frame: FrameContext) -> None:
        self._time_s += frame.dt_s
        self._uniforms[_CAMERA_INDEX] = LVecBase4f(
            frame.to_scene_position(frame.camera_position), self._time_s
        )
        self._uniforms[_ORIGIN_INDEX] = LVecBase4f(*frame.origin, self._shadow_span_m, 0.0)
        mist_density, height_m = self._mist_amount, MIST_OUTSIDE_HEIGHT_M
        if mist_density:
            east_m, north_m, alt_m = frame.camera_position
            height_m = alt_m - float(sample_bilinear(self._mist_tops_m, east_m, north_m))
            outside = clamp_value(height_m / MIST_OUTSIDE_HEIGHT_M, 0.0, 1.0)
            mist_density *= MIST_INSIDE_FRACTION + (1 - MIST_INSIDE_FRACTION) * outside
        self._uniforms[_AIR_INDEX] = LVecBase4f(_HAZE_PER_M, mist_density, height_m, 0.0)
        if self._shadow_maps:
            self._shadow_maps.update_cameras(frame, self.sun_direction)

    def destroy_shadow_maps(self) -> None:
        if self._shadow_maps:
            self._shadow_maps.destroy_buffer()
