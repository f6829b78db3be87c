"""The landing light, navigation lights, strobes and beacon, positioned from a model's geometry."""

import math
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from panda3d.core import LPoint3f, LVecBase4f, LVector3f, NodePath, PTA_LVecBase4f

from game.common.coordinates import Vector
from game.common.math_utils import clamp_value, move_toward
from game.render.aircraft.model import extract_exterior_triangles, get_cached_model
from game.render.frame_context import FrameContext
from game.render.night.glows import GLOW_CHANNEL_COUNT, Glow, attach_additive_geom, build_glow_mesh
from game.render.quality import QualityPreset
from game.render.shader_loader import REFLECTION_CAMERA_MASK
from game.render.uniform_arrays import make_vector_array
from game.sim.snapshot import Snapshot
from game.world.terrain import FloatArray

LANDING_LIGHT_INTENSITY = 18_000.0  # the light on the beam's axis, times the squared distance
# The beam points down, so that it reaches the ground in the flare and in a tail-down attitude.
BEAM_DIRECTION = LVector3f(0.02, 1.0, -0.17).normalized()
FILAMENT_TIME_S = 0.2
BEACON_PERIOD_S, STROBE_PERIOD_S = 1.4, 1.7
_STROBE_TIMES_S, _STROBE_DURATION_S = (0.0, 0.18), 0.07
_BEAM_DISTANCES_M = (2.5, 5.0, 9.0, 16.0, 28.0, 48.0)
_MIN_BEAM_BRIGHTNESS = 0.004


class Channel(IntEnum):
    PORT = 0
    STARBOARD = 1
    TAIL = 2
    BEACON = 3
    STROBE = 4
    LANDING = 5
    BEAM = 6


class LampPositions(NamedTuple):
    """In the model's coordinates."""

    port: Vector
    starboard: Vector
    tail: Vector
    beacon: Vector
    landing: Vector


def find_lamp_positions(triangles: FloatArray) -> LampPositions:
    """Return the wing tips, the tail, the top of the fin, and the left wing's leading edge."""
    points = triangles.reshape(-1, 3)
    x, y, z = points.T
    length_m, half_span_m = np.ptp(y), np.ptp(x) / 2

    def find_extreme(values: FloatArray) -> Vector:
        """Return the mean of the points that are within 2 cm of the greatest of `values`."""
        right, forward, up = points[values >= values.max() - 0.02].mean(axis=0).tolist()
        return right, forward, up

    port, starboard = find_extreme(-x), find_extreme(x)
    off_centre_m = np.abs(x - (port[0] + starboard[0]) / 2)
    beacon = find_extreme(z - 10 * np.maximum(y - y.min() - 0.3 * length_m, 0) - off_centre_m)
    # A straight wing may have vertices only at its root and its tip, so its edges are cut.
    starts, ends = points, np.roll(triangles, 1, axis=1).reshape(-1, 3)
    station_m = port[0] + 0.45 * half_span_m
    is_cut = (starts[:, 0] < station_m) != (ends[:, 0] < station_m)
    starts, spans = starts[is_cut], (ends - starts)[is_cut]
    section = starts + spans * ((station_m - starts[:, :1]) / spans[:, :1])
    right, forward, up = max(section.tolist(), key=lambda point: point[1], default=port)
    tail = find_extreme(-y - off_centre_m)
    return LampPositions(port, starboard, tail, beacon, (right, forward + 0.05, up))


class AircraftLamps:
    """Follows `model`, and writes the uniforms of lamps.glsl to `lamp_uniforms`."""

    def __init__(
        self, root: NodePath, model: NodePath, lamp_uniforms: PTA_LVecBase4f, quality: QualityPreset
    ) -> None:
        self.model, self._lamp_uniforms = model, lamp_uniforms
        positions = find_lamp_positions(extract_exterior_triangles(get_cached_model(model).model))
        self._landing_position = LPoint3f(*positions.landing)
        self._filament = 0.0
        self._colours, self._ground_altitude = map(make_vector_array, (GLOW_CHANNEL_COUNT, 1))
        self._node = node = root.attach_new_node("aircraft lamps")
        node.set_shader_inputs(glow_colours=self._colours, ground_altitude_m=self._ground_altitude)
        node.set_bin("fixed", 0)
        glows = [
            Glow(positions.port, Channel.PORT, 0.55),
            Glow(positions.starboard, Channel.STARBOARD, 0.55),
            Glow(positions.tail, Channel.TAIL, 0.3),
            Glow(positions.beacon, Channel.BEACON, 0.6),
            Glow(positions.port, Channel.STROBE, 1.1),
            Glow(positions.starboard, Channel.STROBE, 1.1),
            Glow(positions.landing, Channel.LANDING, 1.5),
        ]
        attach_additive_geom(node, "glow", build_glow_mesh(glows), quality)
        centres = [(self._landing_position + BEAM_DIRECTION * m, m) for m in _BEAM_DISTANCES_M]
        puffs = [Glow((p.x, p.y, p.z), Channel.BEAM, 0.3 + 0.27 * m, 0.6 * m) for p, m in centres]
        beam = attach_additive_geom(node, "glow", build_glow_mesh(puffs), quality, "BEAM")
        beam.hide(REFLECTION_CAMERA_MASK)

    def update_lamps(self, frame: FrameContext, darkness: float) -> None:
        """Call after posing the model."""
        snapshot, matrix = frame.snapshot, self.model.get_mat()
        self._node.set_mat(matrix)
        target = float(snapshot.landing_light)
        step = frame.dt_s / FILAMENT_TIME_S if frame.dt_s else 1.0
        self._filament = filament = move_toward(self._filament, target, step)
        position, direction = (
            matrix.xform_point(self._landing_position),
            matrix.xform_vec(BEAM_DIRECTION),
        )
        # A lost wing takes the wiring with it.
        power = 0.0 if snapshot.crashed or snapshot.detached_parts else min(3 * darkness, 1.0)
        beacon = power * max(math.sin(math.tau * snapshot.t / BEACON_PERIOD_S), 0.0) ** 3
        strobe = power * _compute_strobe_flash(snapshot)
        to_camera = (frame.to_scene_position(frame.camera_position) - position).normalized()
        glare = filament * clamp_value(0.1 + 1.2 * to_camera.dot(direction), 0.0) ** 2
        scatter = filament * darkness * _compute_beam_brightness(snapshot)
        for channel, (brightness, *colour) in enumerate(
            (
                (power, 2.2, 0.22, 0.14),
                (power, 0.15, 1.9, 0.6),
                (power, 1.3, 1.25, 1.1),
                (beacon, 2.8, 0.25, 0.15),
                (strobe, 2.6, 2.7, 3.0),
                (glare, 3.0, 2.8, 2.3),
                (scatter, 1.0, 0.93, 0.75),
            )
        ):
            self._colours[channel] = LVecBase4f(LVector3f(*colour) * brightness, 0.0)
        self._ground_altitude[0] = (snapshot.alt_m - snapshot.agl_m, 0.0, 0.0, 0.0)
        # Daylight is far brighter than this scene's scale of light shows it, and hides the beam.
        intensity = LANDING_LIGHT_INTENSITY * filament * (0.1 + 0.9 * darkness)
        flash = LVector3f(0.1, 0.005, 0.003) * beacon + LVector3f(0.12) * strobe
        self._lamp_uniforms[1] = LVecBase4f(position, intensity)
        self._lamp_uniforms[2] = LVecBase4f(direction, 0.0)
        self._lamp_uniforms[3] = LVecBase4f(matrix.get_row3(3), 0.0)
        self._lamp_uniforms[4] = LVecBase4f(flash * darkness, 0.0)

    def destroy_nodes(self) -> None:
        self._node.remove_node()


def _compute_strobe_flash(snapshot: Snapshot) -> float:
    """Return 0..1. As in real practice, the strobes are off on the ground and in cloud."""
    if snapshot.wheels_down or snapshot.in_cloud:
        return 0.0
    ages_s = ((snapshot.t - start_s) % STROBE_PERIOD_S for start_s in _STROBE_TIMES_S)
    return float(min(ages_s) < _STROBE_DURATION_S)


def _compute_beam_brightness(snapshot: Snapshot) -> float:
    brightness = min(1.6 / math.sqrt(max(snapshot.visibility_m, 1.0)), 0.09) - 0.009
    return brightness if brightness > _MIN_BEAM_BRIGHTNESS else 0.0
