"""Combines the terrain, forest, props, sky and lighting."""

from panda3d.core import Camera, GraphicsOutput, NodePath

from game.common.coordinates import Vector
from game.platform import make_flush_node
from game.render.frame_context import FrameContext
from game.render.meshes import disable_culling
from game.render.quality import QualityPreset
from game.render.scenery.draw_order import DrawLayer
from game.render.scenery.forest import ForestRenderer
from game.render.scenery.instancing import Frustum
from game.render.scenery.light_map_writer import LightMapWriter
from game.render.scenery.light_scheduler import LightScheduler
from game.render.scenery.lighting import Lighting
from game.render.scenery.planar_reflection import PlanarReflection
from game.render.scenery.props import PropRenderer
from game.render.scenery.sky import attach_sky
from game.render.scenery.terrain import TerrainRenderer
from game.render.scenery.terrain_textures import TerrainTextures
from game.render.scenery.water_uniforms import WaterUniforms
from game.render.weather.lightning import LightningRenderer
from game.render.weather.view import WeatherView
from game.render.weather.volumetric_clouds import VolumetricClouds
from game.world.environment import Environment
from game.world.terrain import Terrain

_FLUSH_LAYERS = (DrawLayer.DETAIL_FLUSH, DrawLayer.NEAR_FLUSH, DrawLayer.FAR_FLUSH)


class Scenery:
    """Also sets the uniforms of light.glsl on `root`, for all of its descendants."""

    def __init__(
        self,
        root: NodePath,
        window: GraphicsOutput,
        camera: NodePath[Camera],
        terrain: Terrain,
        quality: QualityPreset,
        environment: Environment,
    ) -> None:
        self._root, self._camera = root, camera
        self._node = root.attach_new_node("scenery")
        self.lighting = Lighting(root, window, quality, environment.hour, environment.season)
        self._light_scheduler = LightScheduler(self.lighting, terrain, environment)
        self.lighting.set_terrain_heights(terrain.heights)
        self._textures = TerrainTextures(self._node, terrain, quality)
        self._terrain_renderer = TerrainRenderer(self._node, terrain, self._textures, quality)
        self._water = WaterUniforms(root, terrain)
        self._forest = ForestRenderer(self._node, terrain, quality)
        self._props = PropRenderer(self._node, terrain, quality)
        self._reflection = (
            PlanarReflection(root, window, camera, terrain, quality)
            if quality.planar_reflections
            else None
        )
        attach_sky(self._node, quality)
        self._weather = WeatherView(root, self._node, terrain, quality) if quality.weather else None
        if self._weather:
            self._weather.set_weather(environment.weather)
        self._weather_effects: list[LightningRenderer | VolumetricClouds] = []
        if quality.cloud or quality.fog:
            self._weather_effects.append(LightningRenderer(root, terrain, quality))
            if quality.volumetric_cloud_rows:
                self._weather_effects.append(VolumetricClouds(root, window, camera, quality))
        for layer in _FLUSH_LAYERS:
            if flush_node := make_flush_node(window):
                flush_path = self._node.attach_new_node(flush_node)
                disable_culling(flush_path)
                layer.assign_node(flush_path)
        self._light_scheduler.bind_textures(
            self._textures, LightMapWriter(self._node, window, quality)
        )

    @property
    def sun_direction(self) -> Vector:
        """The unit vector toward the key light: the sun, or the moon at night."""
        return self.lighting.sun_direction

    @property
    def environment(self) -> Environment:
        return self._light_scheduler.environment

    @property
    def hour(self) -> float:
        """The hour of `environment` at the latest frame."""
        return self._light_scheduler.hour

    @property
    def is_baking(self) -> bool:
        return self._light_scheduler.is_baking

    def set_environment(self, environment: Environment, wait: bool = True) -> None:
        """Without `wait`, the old light stays until that of a new hour or season is baked."""
        self._light_scheduler.set_environment(environment, wait)

    def set_hour(self, hour: float) -> None:
        """Shift the environment's clock so that it is `hour` now, and bake in the background."""
        self._light_scheduler.set_hour(hour)

    def update_frame(self, frame: FrameContext) -> None:
        """Call after setting the camera's pose and lens, which frustum culling reads."""
        self._light_scheduler.advance_time(frame.snapshot.t)
        self.lighting.update_uniforms(frame)
        mirror_height_m = self._reflection.update_camera(frame) if self._reflection else None
        frustum = Frustum(self._camera, self._root, frame, mirror_height_m)
        if self._weather:
            self._weather.update_frame(frame, self.lighting, frustum)
        for effect in self._weather_effects:
            effect.update_frame(frame)
        self._water.update_uniforms(frame)
        self._terrain_renderer.update_patches(frame, frustum)
        self._props.update_groups(frame, self.environment.wind)
        self._forest.update_instances(frame, frustum, self.environment.wind)

    def destroy_nodes(self) -> None:
        self._light_scheduler.release_resources()
        if self._weather:
            self._weather.stop_worker()
        for effect in self._weather_effects:
            effect.destroy_nodes()
        self.lighting.destroy_shadow_maps()
        if self._reflection:
            self._reflection.destroy_buffer()
        self._textures.release_textures()
        self._node.remove_node()
