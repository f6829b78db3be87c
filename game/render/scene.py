"""The complete 3D scene: scenery, aircraft, markers, effects and cameras."""

import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace
from panda3d.core import Camera, GraphicsOutput, LQuaternionf, NodePath

from game.aircraft.aircraft_file import Aircraft
from game.common.coordinates import ZERO, Vector
from game.gameplay.mission_types import Marker
from game.render.aircraft.model import extract_exterior_triangles, get_cached_model
from game.render.aircraft.paint import AircraftPainter
from game.render.aircraft.view import AircraftView
from game.render.box import BoxView
from game.render.cameras.camera_pose import CameraPose, get_aspect_ratio, make_rotation, to_tuple
from game.render.cameras.mounted import compute_camera_mounts
from game.render.cameras.rig import CameraRig
from game.render.effects.effects import EffectSystem
from game.render.frame_context import FrameContext, compute_floating_origin
from game.render.ghost import GhostView
from game.render.markers import MarkerRenderer
from game.render.night.night_view import NightView
from game.render.preset_adaptation import adapt_preset
from game.render.quality import QualityPreset
from game.render.scenery.ground_conditions import adapt_preset_to_ground
from game.render.scenery.scenery import Scenery
from game.render.shader_loader import COCKPIT_NEAR_PLANE_M, EXTERIOR_NEAR_PLANE_M, FAR_PLANE_M
from game.render.weather.precipitation import PrecipitationView
from game.sim.events import Event
from game.sim.snapshot import Snapshot
from game.world.environment import Environment
from game.world.terrain import Terrain

BOX_SPAN_DIAGONALS = 3.0
BOX_VIEW_HEADING_DEG = 30.0


class VisualAids(NamedTuple):
    ghost: Snapshot | None = None
    glide_path: Sequence[Vector] = ()  # of the approach guide, ending at the touchdown point


NO_VISUAL_AIDS = VisualAids()


class Scene:
    def __init__(
        self,
        root: NodePath,
        window: GraphicsOutput,
        camera: NodePath[Camera],
        terrain: Terrain,
        aircraft: Aircraft,
        quality: QualityPreset,
        environment: Environment,
        start_t: float = 0.0,
    ) -> None:
        quality = _adapt_quality(quality, terrain, environment, start_t)
        self._root, self._window, self._camera = root, window, camera
        self._terrain, self._aircraft, self._quality = terrain, aircraft, quality
        self._scenery = Scenery(root, window, camera, terrain, quality, environment)
        self._aircraft_root = root.attach_new_node("aircraft")
        self._box_view: BoxView | None = None
        self._aircraft_view = AircraftView(self._aircraft_root, window, aircraft, terrain, quality)
        self._night = NightView(root, terrain, quality, self._scenery.lighting)
        self._night.prepare_nodes(self._aircraft_view.model)
        self._precipitation = (
            PrecipitationView(root, self._aircraft_view, quality) if quality.precipitation else None
        )
        self._ghost_view: GhostView | None = None
        self._markers = MarkerRenderer(root, terrain, quality)
        self.effects = EffectSystem(root, terrain, aircraft, quality, environment)
        self.cameras = CameraRig(terrain, aircraft.span_m, self._aircraft_view.pilot_eye)
        self._update_camera_mounts()
        self._camera_pose = CameraPose(ZERO, make_rotation(), 1.0)
        self._aspect = 1.0
        self._lens_parameters: tuple[float, float, float] | None = None

    @property
    def quality(self) -> QualityPreset:
        """The preset as adapted to the first environment."""
        return self._quality

    @property
    def camera_pose(self) -> CameraPose:
        return self._camera_pose

    @property
    def lighting_hour(self) -> float:
        return self._scenery.hour

    @property
    def is_baking(self) -> bool:
        """Whether the light of `lighting_hour` is not yet shown."""
        return self._scenery.is_baking

    @property
    def camera_position(self) -> Vector:
        return self._camera_pose.position

    @property
    def visible_precipitation(self) -> float:
        """From 0 to 1, in the air or on the glass."""
        return self._precipitation.visible_intensity if self._precipitation else 0.0

    @property
    def painter(self) -> AircraftPainter:
        return self._aircraft_view.painter

    def project_point(self, position: Vector) -> tuple[float, float, bool]:
        """Return the screen x and y (-1..1, right and up) of `position`, and if it is in front."""
        return self._camera_pose.project_point(position, self._aspect)

    def compute_view_ray(self, x: float, y: float) -> Vector:
        """Return the unit world direction through the screen point (`x`, `y`)."""
        return self._camera_pose.compute_view_ray(x, y, self._aspect)

    def update_frame(
        self,
        dt_s: float,
        snapshot: Snapshot,
        events: Sequence[Event],
        markers: Sequence[Marker],
        aids: VisualAids = NO_VISUAL_AIDS,
    ) -> None:
        """`dt_s` is simulation time (0 while paused). `events` are new since the last call."""
        self._camera_pose = self.cameras.update_pose(
            dt_s, _replace_box_attitude(snapshot) if self._box_view else snapshot, events
        )
        origin = compute_floating_origin(snapshot.east_m, snapshot.north_m)
        frame = FrameContext(
            dt_s,
            snapshot,
            self._camera_pose.position,
            origin,
            to_tuple(self._camera_pose.attitude.get_forward()),
            self._aircraft_view.radius_m,
            self._scenery.environment,
        )
        self._camera.set_pos_quat(
            self._root,
            frame.to_scene_position(frame.camera_position),
            LQuaternionf(*self._camera_pose.attitude),
        )
        self._update_lens()
        self._scenery.update_frame(frame)
        (self._box_view or self._aircraft_view).update_pose(
            frame, self._scenery.sun_direction, self.cameras.in_cockpit
        )
        self._night.update_frame(frame, None if self._box_view else self._aircraft_view.model)
        if self._precipitation:
            self._precipitation.update_frame(frame, self.cameras.in_cockpit, not self._box_view)
        self.effects.update_emitters(frame, events)
        if self._markers.update_markers(frame, markers):
            self.effects.emit_ring_sparks(snapshot)
        self._markers.update_guide(frame, aids.glide_path)
        self._update_ghost(frame, aids.ghost)

    def reset_flight_state(self) -> None:
        """Clear the previous flight's camera state, particles and markers."""
        self._lens_parameters = None  # Another screen may have changed the lens.
        self.cameras.reset_camera()
        self.effects.clear()
        self._markers.clear()
        if self._precipitation:
            self._precipitation.reset_motion()

    def set_aircraft(self, aircraft: Aircraft) -> None:
        if aircraft == self._aircraft:
            return
        # Load the new view first, so that the old one stays valid if the model is unreadable.
        view = AircraftView(
            self._aircraft_root, self._window, aircraft, self._terrain, self._quality
        )
        self._aircraft_view.destroy_nodes()
        self._remove_ghost()
        self._aircraft, self._aircraft_view = aircraft, view
        self.effects.set_aircraft(aircraft)
        if self._precipitation:
            self._precipitation.set_aircraft(view)
        self._update_camera_mounts()
        if not self._box_view:
            self.cameras.set_aircraft_geometry(aircraft.span_m, view.pilot_eye)

    def show_box(self, size_m: Vector | None) -> None:
        """Draw a crate of `size_m` instead of the aircraft. None restores the aircraft."""
        if self._box_view:
            self._box_view.destroy_nodes()
        self._box_view = BoxView(self._root, size_m, self._quality) if size_m else None
        if size_m:
            self._aircraft_root.stash()
            diagonal_m = max(math.hypot(*size_m), EXTERIOR_NEAR_PLANE_M)
            self.cameras.set_aircraft_geometry(
                BOX_SPAN_DIAGONALS * diagonal_m, (0.0, 0.0, diagonal_m)
            )
        else:
            self._aircraft_root.unstash()
            self.cameras.set_aircraft_geometry(self._aircraft.span_m, self._aircraft_view.pilot_eye)

    def supports_environment(self, environment: Environment) -> bool:
        """Whether `set_environment` can show `environment`, or a new Scene is needed."""
        if environment is self._scenery.environment:  # a rewind, perhaps after `start_t`
            return True
        return _adapt_quality(self._quality, self._terrain, environment) == self._quality

    def set_environment(self, environment: Environment, wait: bool = True) -> None:
        self._scenery.set_environment(environment, wait)
        self.effects.set_environment(environment)

    def set_lighting_hour(self, hour: float) -> None:
        """Bake the light of `hour` in the background. Particles and props are kept."""
        self._scenery.set_hour(hour)

    def destroy_nodes(self) -> None:
        parts = self._box_view, self.effects, self._markers, self._aircraft_view, self._scenery
        for part in (self._precipitation, *parts):
            if part:
                part.destroy_nodes()
        self._remove_ghost()
        self._night.destroy_nodes()
        self._aircraft_root.remove_node()

    def _update_camera_mounts(self) -> None:
        """The mounts are computed on first use, from the loaded model, which no crash alters."""
        aircraft, eye = self._aircraft, self._aircraft_view.pilot_eye
        model = get_cached_model(self._aircraft_view.model).model
        self.cameras.get_mounts = cache(
            lambda: compute_camera_mounts(aircraft, extract_exterior_triangles(model), eye)
        )

    def _update_ghost(self, frame: FrameContext, ghost: Snapshot | None) -> None:
        if not ghost:
            self._remove_ghost()
            return
        if not self._ghost_view:
            model, span_m = self._aircraft_view.model, self._aircraft.span_m
            self._ghost_view = GhostView(self._root, model, span_m, self._quality)
        self._ghost_view.update_pose(frame, ghost)

    def _remove_ghost(self) -> None:
        if self._ghost_view:
            self._ghost_view.destroy_nodes()
        self._ghost_view = None

    def _update_lens(self) -> None:
        self._aspect = get_aspect_ratio(self._window)
        near_m = COCKPIT_NEAR_PLANE_M if self.cameras.is_close_up else EXTERIOR_NEAR_PLANE_M
        parameters = (self._camera_pose.tan_half_fov, self._aspect, near_m)
        if parameters != self._lens_parameters:
            self._lens_parameters = parameters
            self._camera_pose.configure_lens(
                self._camera.node().get_lens(), self._aspect, near_m, FAR_PLANE_M
            )


def _adapt_quality(
    quality: QualityPreset, terrain: Terrain, environment: Environment, start_t: float = 0.0
) -> QualityPreset:
    return adapt_preset_to_ground(
        adapt_preset(quality, environment, start_t), terrain, environment.season
    )


def _replace_box_attitude(snapshot: Snapshot) -> Snapshot:
    """Return `snapshot` with a fixed attitude, so that the camera does not tumble with a box."""
    w, x, y, z = make_rotation(BOX_VIEW_HEADING_DEG)
    return replace(snapshot, attitude=(w, x, y, z), heading_deg=BOX_VIEW_HEADING_DEG, pitch_deg=0.0)
