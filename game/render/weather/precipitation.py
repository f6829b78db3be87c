"""Rain and snow in the air around the camera, and on the cabin's glass."""

import math
from typing import NamedTuple

import numpy as np
from panda3d.core import LMatrix4f, LVector3d, NodePath

from game.common.coordinates import Vector
from game.common.math_utils import map_to_unit
from game.render.aircraft.model import find_part
from game.render.aircraft.shadow_proxy import extract_triangles
from game.render.aircraft.view import AircraftView
from game.render.cameras.camera_pose import get_velocity_vector
from game.render.frame_context import FrameContext
from game.render.quality import QualityPreset
from game.render.shader_constants import PRECIPITATION_PERIOD_M, PRECIPITATION_PERIOD_S
from game.render.shader_loader import load_shader
from game.render.uniform_arrays import make_matrix_array, make_vector_array
from game.render.weather.streak_batch import StreakBatch
from game.render.weather.windscreen_view import WindscreenView
from game.world.terrain import FloatArray
from game.world.weather.weather import SNOW_TEMPERATURE_C, Weather

TOP_FADE_DEPTH_M = 80.0  # below the cloud's top
SLEET_HALF_RANGE_C = 0.3
MAX_TIME_STEP_S = 2.0  # A longer step is a seek or a restart.
MAX_CAMERA_SPEED_MPS = 60.0  # in excess of the aircraft's; a faster move is a cut
CABIN_MARGIN_M = 0.6  # the least distance from the pilot's eye to a particle
_NO_CABIN_TRANSFORM = LMatrix4f.scale_mat(0.0) * LMatrix4f.translate_mat(2.0, 2.0, 2.0)


class Precipitation(NamedTuple):
    intensity: float  # 0 to 1
    snow_fraction: float
    sunlight: float  # 0 under a deck


def sample_precipitation(weather: Weather, position: Vector, t: float) -> Precipitation:
    """Return the precipitation of `Weather.sample`, without its steps in altitude."""
    east_m, north_m, alt_m = position
    base_m, top_m, _, intensity = weather.sample_column(east_m, north_m, t)
    excess_c = weather.sample(*position, t).temperature_c - SNOW_TEMPERATURE_C
    return Precipitation(
        intensity * map_to_unit(max(base_m, top_m) - alt_m, 0.0, TOP_FADE_DEPTH_M),
        map_to_unit(excess_c, SLEET_HALF_RANGE_C, -SLEET_HALF_RANGE_C),
        map_to_unit(weather.sample_air_mass(east_m, north_m, t).cover, 1.0, 0.5),
    )


class PrecipitationView:
    """Create it only for a preset whose `precipitation` is set."""

    def __init__(self, root: NodePath, aircraft: AircraftView, quality: QualityPreset) -> None:
        self._quality = quality
        self._node = root.attach_new_node("precipitation")
        self._uniforms, self._cabin_uniform = make_vector_array(3), make_matrix_array(1)
        self._batch = StreakBatch(self._node, "air", load_shader("precipitation", quality), 0)
        self._batch.node.set_shader_inputs(
            precipitation=self._uniforms, cabin_transform=self._cabin_uniform
        )
        self._windscreen = WindscreenView(self._node, quality)
        self.set_aircraft(aircraft)
        self._air_offset_m, self._clock_s = LVector3d(), 0.0
        self.camera_velocity_mps = LVector3d()
        self.visible_intensity = 0.0  # 0 to 1, in the air or on the glass
        self._previous_frame: FrameContext | None = None

    def set_aircraft(self, aircraft: AircraftView) -> None:
        self._model = model = aircraft.model
        glass = extract_triangles(model, find_part(model, "glass").find_all_matches("**/+GeomNode"))
        self._body_to_cabin = _compute_cabin_transform(glass, aircraft.pilot_eye)
        self._windscreen.set_glass(glass, aircraft.pilot_eye)

    def reset_motion(self) -> None:
        """Make the next frame independent of the previous one."""
        self._previous_frame = None

    def update_frame(self, frame: FrameContext, in_cockpit: bool, has_aircraft: bool) -> None:
        """Call after the aircraft's model has been posed."""
        weather, t = frame.environment.weather, frame.snapshot.t
        step_s = self._advance_motion(frame)
        precipitation = sample_precipitation(weather, frame.camera_position, t)
        # The square root keeps light rain visible.
        density = math.sqrt(precipitation.intensity)
        particle_count = self._quality.precipitation_particle_count * density
        self._batch.set_quad_count(particle_count)
        if particle_count:
            self._update_uniforms(frame, step_s or 0.0, precipitation, particle_count)
            scene_to_body = self._node.get_mat(self._model)
            self._cabin_uniform[0] = (
                scene_to_body * self._body_to_cabin if has_aircraft else _NO_CABIN_TRANSFORM
            )
        intensity, snow_fraction, _ = sample_precipitation(weather, frame.snapshot.position, t)
        self._windscreen.advance_drops(step_s, frame.snapshot, intensity, snow_fraction)
        has_drops = self._windscreen.draw_drops(self._model, in_cockpit and has_aircraft)
        self.visible_intensity = max(density, has_drops)

    def destroy_nodes(self) -> None:
        self._node.remove_node()

    def _advance_motion(self, frame: FrameContext) -> float | None:
        """Update `camera_velocity_mps`, and return the time step, or None after a seek.

        A paused frame keeps the velocity, so the streaks stay as they were in photo mode.
        """
        previous, self._previous_frame = self._previous_frame, frame
        aircraft_velocity_mps = get_velocity_vector(frame.snapshot)
        if not previous or abs(frame.snapshot.t - previous.snapshot.t) > MAX_TIME_STEP_S:
            self.camera_velocity_mps = aircraft_velocity_mps
            return None
        # A menu's preview has a constant t and a positive dt_s. A rewind has a negative step.
        step_s = frame.snapshot.t - previous.snapshot.t or frame.dt_s
        if step_s:
            displacement_m = LVector3d(*frame.camera_position) - LVector3d(
                *previous.camera_position
            )
            velocity_mps = LVector3d(displacement_m / step_s)
            if velocity_mps.length() < aircraft_velocity_mps.length() + MAX_CAMERA_SPEED_MPS:
                self.camera_velocity_mps = velocity_mps
        return step_s

    def _update_uniforms(
        self,
        frame: FrameContext,
        step_s: float,
        precipitation: Precipitation,
        particle_count: float,
    ) -> None:
        position = frame.camera_position
        wind_mps = LVector3d(*frame.environment.wind.sample_velocity(*position, frame.snapshot.t))
        self._air_offset_m += wind_mps * step_s
        self._clock_s = (self._clock_s + step_s) % PRECIPITATION_PERIOD_S
        x, y, z = (m % PRECIPITATION_PERIOD_M for m in self._air_offset_m - position)
        self._uniforms[0] = (x, y, z, self._clock_s)
        x, y, z = wind_mps - self.camera_velocity_mps
        self._uniforms[1] = (x, y, z, particle_count)
        self._uniforms[2] = (precipitation.snow_fraction, precipitation.sunlight, 0.0, 0.0)


def _compute_cabin_transform(glass: FloatArray, eye: Vector) -> LMatrix4f:
    """Return the transform from body axes that maps the cabin's bounding box to -1..1."""
    margins = np.add.outer((-CABIN_MARGIN_M, CABIN_MARGIN_M), eye)
    points = np.vstack([glass.reshape(-1, 3), margins])
    min_m, max_m = points.min(axis=0), points.max(axis=0)
    translation = LMatrix4f.translate_mat(*(-(min_m + max_m) / 2))
    return translation * LMatrix4f.scale_mat(*(2 / (max_m - min_m)))
