"""Sets the uniforms of weather.glsl, and owns everything that draws the weather."""

import math

from panda3d.core import LVecBase4f, NodePath

from game.common.math_utils import map_to_unit
from game.render.frame_context import FrameContext
from game.render.quality import QualityPreset
from game.render.scenery.instancing import Frustum
from game.render.scenery.lighting import Lighting
from game.render.shader_constants import VISIBILITY_OPTICAL_DEPTH
from game.render.uniform_arrays import make_vector_array
from game.render.weather.backdrop import attach_backdrop
from game.render.weather.camera_weather import CameraWeather, sample_camera_weather
from game.render.weather.cloud_light import SkyCover, grade_palette
from game.render.weather.cloud_renderer import IMMERSED_RANGE_M, CloudRenderer, set_visible
from game.render.weather.maps import WeatherMaps
from game.render.weather.showers import ShowerTable
from game.world.terrain import Terrain
from game.world.weather.weather import CLOUD_VISIBILITY_M, FOG_VISIBILITY_M, Weather

CULL_RANGE_FACTOR = 1.5  # At this multiple of the visibility, the contrast is under 1 / 255.
BACKDROP_RANGE_PER_HEIGHT = 8.0
_VECTOR_COUNT, _COLOUR_COUNT = 6, 12
# Above this visibility, nearby haze is thinned as on a clear day.
_THINNED_HAZE_VISIBILITIES_M = (6000.0, 30_000.0)


class WeatherView:
    """Create it only for a preset whose `weather` is set."""

    def __init__(
        self, root: NodePath, parent: NodePath, terrain: Terrain, quality: QualityPreset
    ) -> None:
        """Shader inputs are set on `root`, and the clouds are attached to `parent`."""
        self._root, self._terrain, self._quality = root, terrain, quality
        self._uniforms = make_vector_array(_VECTOR_COUNT)
        self._palette = make_vector_array(_COLOUR_COUNT)
        self._showers = ShowerTable()
        self._backdrop = attach_backdrop(parent, quality)
        has_billboards = (quality.cloud or quality.fog) and not quality.volumetric_cloud_rows
        self._clouds = CloudRenderer(parent, quality) if has_billboards else None
        self._weather: Weather | None = None
        self._maps: WeatherMaps | None = None
        root.set_shader_inputs(
            weather=self._uniforms,
            weather_palette=self._palette,
            shower_table=self._showers.texture,
        )

    def set_weather(self, weather: Weather, t: float = 0.0) -> WeatherMaps:
        """Build the maps of `weather` for the time `t`, unless it is the current weather."""
        if weather is not self._weather or not self._maps:
            self.stop_worker()
            detail = self._quality.cloud_puff_detail if weather.has_cloud and self._clouds else 0.0
            self._weather, self._maps = weather, WeatherMaps(weather, self._terrain, detail)
            self._root.set_shader_inputs(**self._maps.shader_inputs)
        self._maps.advance_time(t)
        return self._maps

    def update_frame(self, frame: FrameContext, lighting: Lighting, frustum: Frustum) -> None:
        """Also narrow `frustum` to what the cloud and the haze leave visible."""
        weather = frame.environment.weather
        maps = self.set_weather(weather, frame.snapshot.t)
        camera = sample_camera_weather(weather, maps, frame.camera_position, frame.snapshot.t)
        if weather.has_precipitation:
            self._showers.update_texels(maps, *frame.camera_position[:2])
        self._update_uniforms(frame, maps, camera)
        cover = SkyCover(camera.overcast, camera.darkness, camera.snowfall, lighting.darkness)
        colours = grade_palette(lighting.palette, lighting.sun_direction[2], cover)
        for index, (red, green, blue) in enumerate(colours.tolist()):
            self._palette[index] = LVecBase4f(red, green, blue, 0.0)
        frustum.max_range_m = self._compute_max_range_m(camera)
        if self._clouds:
            self._clouds.update_frame(frame, maps, camera, frustum)
        frustum.altitude_range_m = _compute_altitude_range_m(maps, frame.camera_position[2])
        # The sky dome ends 8° below the horizon, and terrain usually hides what is beneath it.
        is_culled = frustum.max_range_m < BACKDROP_RANGE_PER_HEIGHT * frame.camera_position[2]
        is_culled |= frustum.max_range_m < IMMERSED_RANGE_M or frustum.altitude_range_m[0] > 0
        set_visible(self._backdrop, is_culled)

    def stop_worker(self) -> None:
        if self._maps:
            self._maps.stop_worker()

    def _update_uniforms(
        self, frame: FrameContext, maps: WeatherMaps, camera: CameraWeather
    ) -> None:
        east_m, north_m = (o - d for o, d in zip(frame.origin, maps.drift_m, strict=True))
        ceiling_m = max(keyframe.ceiling_m for keyframe in maps.keyframes)
        visibility_m = camera.air.visibility_m
        thinning = map_to_unit(visibility_m, *_THINNED_HAZE_VISIBILITIES_M)
        air_per_m = VISIBILITY_OPTICAL_DEPTH / visibility_m
        vectors = (
            (east_m, north_m, maps.odd_weight, ceiling_m),
            (air_per_m, thinning, camera.precipitation_per_m, camera.snow_level_m),
            (*camera.top_normal, camera.top_depth_m),
            (camera.base_depth_m, camera.fog_depth_m, camera.proximity, camera.overcast),
            (camera.air.base_m, camera.deck_weight, camera.shade, camera.height_fraction),
            (camera.air.precipitation_opacity, camera.top_weight, 0.0, 0.0),
        )
        for index, vector in enumerate(vectors):
            self._uniforms[index] = LVecBase4f(*vector)

    def _compute_max_range_m(self, camera: CameraWeather) -> float:
        range_m = CULL_RANGE_FACTOR * camera.air.visibility_m
        for depth_m, visibility_m in (
            (camera.cloud_depth_m, CLOUD_VISIBILITY_M),
            (camera.fog_depth_m, FOG_VISIBILITY_M),
        ):
            if depth_m > CULL_RANGE_FACTOR * visibility_m:
                range_m = min(range_m, CULL_RANGE_FACTOR * visibility_m)
        return range_m


def _compute_altitude_range_m(maps: WeatherMaps, alt_m: float) -> tuple[float, float]:
    """Return the altitudes between which a solid deck leaves anything visible from `alt_m`."""
    first, second = maps.keyframes
    if first.is_solid and second.is_solid:
        lowest_top_m = min(first.top_range_m[0], second.top_range_m[0])
        highest_base_m = max(first.base_range_m[1], second.base_range_m[1])
        if highest_base_m < lowest_top_m:
            middle_m = (highest_base_m + lowest_top_m) / 2
            return (middle_m, math.inf) if alt_m > middle_m else (-math.inf, middle_m)
    return -math.inf, math.inf
