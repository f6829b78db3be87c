"""Owns the scene and the audio mixer, and updates both from snapshots."""

import math
from collections.abc import Callable, Generator, Sequence
from typing import NamedTuple

from panda3d.core import NodePath

from game.aircraft.aircraft_file import Aircraft
from game.app.window import Window
from game.audio.mixer import Cue, Mixer
from game.common.coordinates import ZERO, Vector
from game.common.enums import Quality
from game.common.livery import Livery
from game.gameplay.mission_types import Marker
from game.input.head_tracking import HeadTracker
from game.input.player import InputFrame
from game.platform import release_driver_textures, release_memory
from game.render.aircraft.model import load_model
from game.render.cameras.rig import CameraMode
from game.render.preset_adaptation import lacks_night_shaders
from game.render.quality import QUALITY_PRESETS, QualityPreset
from game.render.scene import NO_VISUAL_AIDS, Scene, VisualAids
from game.render.shader_warmup import warm_up_shaders
from game.render.viewport import Viewport
from game.render.warmup_draw import attach_warmup_draw
from game.sim.events import Event
from game.sim.snapshot import Snapshot
from game.storage.liveries import LiveryStore
from game.storage.settings import Settings
from game.world.environment import Environment
from game.world.terrain import Terrain

_FADE_OUT_S = 10.0


class SceneConfig(NamedTuple):
    terrain: Terrain
    aircraft: Aircraft
    environment: Environment
    box_m: Vector | None = None  # the size of a free box that replaces the aircraft
    livery: Livery | None = None  # None for the one that the player has stored


class Presenter:
    def __init__(
        self, window: Window, settings: Settings, show_progress: Callable[[float | None, str], None]
    ) -> None:
        self._window, self._settings, self._show_progress = window, settings, show_progress
        self._scene_config: SceneConfig | None = None
        self._scene: Scene | None = None
        self._root = NodePath("scene")
        self._mixer: Mixer | None = None
        self._preloaded_model: object = None
        self._viewport = self._create_viewport()
        self._is_first_frame = True
        self.head_tracker = HeadTracker()
        self.liveries = LiveryStore()

    @property
    def scene(self) -> Scene:
        assert self._scene, "no scene is loaded: call load_scene first"
        return self._scene

    @property
    def scene_config(self) -> SceneConfig | None:
        return self._scene_config

    @property
    def viewport(self) -> Viewport:
        return self._viewport

    @property
    def terrain(self) -> Terrain | None:
        return self._scene_config.terrain if self._scene_config else None

    @property
    def quality(self) -> Quality:
        return self._settings.quality or self._window.default_quality

    @property
    def _preset(self) -> QualityPreset:
        return QUALITY_PRESETS[self.quality]

    def load_scene(self, scene_config: SceneConfig, bake_in_background: bool = False) -> None:
        """Prepare for a new flight, rebuilding only what differs from the previous `scene_config`.

        With `bake_in_background`, the old lighting stays until that of a new hour is ready.
        """
        previous, self._scene_config = self._scene_config, scene_config
        self._mixer = self._mixer or Mixer(scene_config.aircraft, scene_config.environment)
        self._mixer.start_flight(scene_config.aircraft, scene_config.environment)
        self._is_first_frame = True
        if (
            not (previous and self._scene)
            or previous.terrain is not scene_config.terrain
            or not self._scene.supports_environment(scene_config.environment)
        ):
            self._build_scene()
        else:
            self._root.reparent_to(self._window.base.render)
            self.scene.set_environment(scene_config.environment, wait=not bake_in_background)
            self.scene.set_aircraft(scene_config.aircraft)
            self.scene.show_box(scene_config.box_m)
            self.scene.reset_flight_state()
            self._apply_livery(scene_config)
            if previous.aircraft != scene_config.aircraft:
                parts = self._root.find_all_matches("aircraft")
                attach_warmup_draw(self._root, parts, self._window.output, self.scene.quality)
        self.apply_settings(self._settings)

    def preload_model(self, aircraft: Aircraft | None) -> None:
        """Keep the model of `aircraft` in the cache until the next scene is built."""
        gsg = self._window.output.get_gsg()
        self._preloaded_model = aircraft and load_model(aircraft.model_path, gsg=gsg)

    def iter_warmup_steps(self) -> Generator[None]:
        """Compile the shaders, one step per iteration. Yields nothing once a scene has loaded."""
        if not self._mixer:
            window = self._window
            yield from warm_up_shaders(
                window.base.render, window.output, window.base.cam, self._preset
            )

    def clear(self) -> None:
        self.detach_scene()
        self._destroy_scene()
        self._scene_config = None

    def detach_scene(self) -> None:
        """Hide the scene and silence the mixer until the next `load_scene`."""
        self._root.detach_node()
        self._viewport.advance_frame(0.0)
        if self._mixer:
            self._mixer.set_paused(True)
            self._mixer.update_mix(_FADE_OUT_S, Snapshot(), (), ZERO, in_cockpit=False)

    def present_snapshot(
        self,
        dt_s: float,
        snapshot: Snapshot,
        events: Sequence[Event],
        markers: Sequence[Marker] = (),
        aids: VisualAids = NO_VISUAL_AIDS,
    ) -> None:
        """Update the scene and the sound. A `dt_s` of 0 freezes the one and pauses the other."""
        config = self._scene_config
        if config and lacks_night_shaders(self.scene.quality, config.environment, snapshot.t):
            self._build_scene(start_t=snapshot.t)
            self.apply_settings(self._settings)
        self.scene.cameras.head_pose = self.head_tracker.update_pose(dt_s)
        self.scene.update_frame(dt_s, snapshot, events, markers, aids)
        distance_m = math.dist(self.scene.camera_position, snapshot.position)
        self._viewport.advance_frame(
            0.0 if self._is_first_frame else dt_s, distance_m, self.scene.visible_precipitation
        )
        self._is_first_frame = False
        if self._mixer:
            self._mixer.set_paused(not dt_s)
            self._mixer.update_mix(
                dt_s, snapshot, events, self.scene.camera_position, self.scene.cameras.in_cockpit
            )

    def apply_free_look(self, input_frame: InputFrame) -> bool:
        """Orbit and zoom the camera from `input_frame`. Return whether the camera moved."""
        is_orbiting = any(input_frame.look_delta_deg)
        if is_orbiting:
            self.scene.cameras.rotate_view(*input_frame.look_delta_deg)
        if input_frame.zoom_steps:
            self.scene.cameras.adjust_zoom(input_frame.zoom_steps)
        return is_orbiting or bool(input_frame.zoom_steps)

    def compute_steering_ray(self, x: float, y: float) -> Vector:
        """Return mouse flight's direction for (`x`, `y`). Turning the head must not steer."""
        return self.scene.cameras.remove_head_rotation(self.scene.compute_view_ray(x, y))

    def play_cue(self, name: Cue) -> None:
        if self._mixer:
            self._mixer.play_cue(name)

    def apply_settings(self, settings: Settings) -> None:
        quality, self._settings = self.quality, settings
        self._viewport.set_quality(self._preset)
        self._viewport.set_render_scale(settings.render_scale)
        self.head_tracker.set_port(settings.head_tracking_port if settings.head_tracking else None)
        if quality != self.quality:
            self._build_scene()
        if self._scene:
            self._scene.cameras.field_of_view_deg = settings.field_of_view_deg
            self._scene.cameras.shake_scale = settings.camera_shake
        if self._mixer:
            volumes = settings.master_volume, settings.engine_volume, settings.effects_volume
            self._mixer.set_volumes(*volumes)

    def fit_viewport(self) -> None:
        self._viewport.update_buffer()

    def reopen_window(self, vsync: bool) -> None:
        mode = self._destroy_scene()
        self._window.reopen_window(vsync)
        self._viewport = self._create_viewport()
        self._build_scene(mode)

    def release_resources(self) -> None:
        self.head_tracker.set_port(None)
        if self._scene:
            self._scene.destroy_nodes()
        if self._mixer:
            self._mixer.stop_all_sounds()

    def _apply_livery(self, scene_config: SceneConfig) -> None:
        livery = scene_config.livery or self.liveries.get_livery(scene_config.aircraft.key)
        self.scene.painter.apply_livery(livery)

    def _create_viewport(self) -> Viewport:
        window = self._window
        return Viewport(window.output, window.base.cam, self._preset, self._settings.render_scale)

    def _destroy_scene(self) -> CameraMode:
        """Destroy the scene, and return the camera mode that it had."""
        if not self._scene:
            return "chase"
        mode = self._scene.cameras.mode
        self._scene.destroy_nodes()
        self._scene = None
        self._root.remove_node()
        release_memory()
        self._show_progress(None, "One moment")
        release_driver_textures(self._window.output)
        return mode

    def _build_scene(self, mode: CameraMode | None = None, start_t: float = 0.0) -> None:
        last_mode = self._destroy_scene()
        if self._scene_config:
            terrain, aircraft, environment, box_m, _ = self._scene_config
            base, output = self._window.base, self._window.output
            self._root.remove_node()  # A scene whose aircraft failed to load has left nodes there.
            self._root = base.render.attach_new_node("scene")
            self._scene = Scene(
                self._root, output, base.cam, terrain, aircraft, self._preset, environment, start_t
            )
            self._preloaded_model = None
            self._scene.show_box(box_m)
            self._apply_livery(self._scene_config)
            self._scene.cameras.mode = mode or last_mode
            attach_warmup_draw(self._root, self._root.children, output, self._scene.quality)
