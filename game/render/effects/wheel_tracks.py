"""Draws the tracks that loaded wheels, skis and keels leave on soft ground."""

import math

import numpy as np
from panda3d.core import ColorBlendAttrib, LQuaterniond, LVector3d, NodePath

from game.aircraft.aircraft_file import Aircraft
from game.aircraft.float_config import FloatContactConfig
from game.aircraft.gear_config import ContactConfig
from game.common.coordinates import Vector
from game.render.meshes import make_geom, make_quad_indices
from game.render.quality import QualityPreset
from game.render.scenery.instancing import InstanceBatch
from game.render.shader_loader import REFLECTION_CAMERA_MASK, load_shader
from game.sim.snapshot import Snapshot
from game.world.ground import Ground
from game.world.surface_materials import SurfaceName

MAX_SEGMENT_COUNT = 1536
SEGMENT_LENGTH_M = 1.5
_MAX_STEP_M = 20.0  # a longer step between two frames is a jump, and leaves no track
_FADING_SEGMENT_COUNT = 96
_SEGMENTS_PER_INSTANCE = 16
_ROWS_PER_SEGMENT = 4  # see wheel_track.vert
_HALF_WIDTH_PER_RADIUS = 0.52
_HALF_WIDTH_PER_SKI_WIDTH, _HALF_WIDTH_PER_BEAM = 0.68, 0.2
_BRAKING_GAIN = 0.5
_SKI_DEPTH, _SKI_DEPTH_PER_M = 0.65, 2.5  # a ski presses less deeply than a tyre, unless it sinks

# The change in a surface's display colour (rgb), and the relief of the rut's walls.
_RUT_MATERIALS: dict[SurfaceName, tuple[float, float, float, float]] = {
    "grass": (-0.22, -0.24, -0.18, 0.08),
    "tundra": (-0.22, -0.21, -0.16, 0.10),
    "gravel": (-0.19, -0.20, -0.22, 0.16),
    "sand": (-0.13, -0.14, -0.15, 0.26),
    "snow": (-0.17, -0.13, -0.06, 0.22),
    "packed_snow": (-0.15, -0.115, -0.055, 0.12),
    "powder": (-0.30, -0.22, -0.10, 0.34),
    "ice": (-0.05, -0.04, -0.02, 0.03),
}


class WheelTracks:
    """Keeps the last MAX_SEGMENT_COUNT segments. Each rolling wheel extends one of them."""

    def __init__(self, root: NodePath, ground: Ground, quality: QualityPreset) -> None:
        self._ground = ground
        self._contacts: list[ContactConfig] = []
        corners = np.array([(-1.0, 0, 0), (1, 0, 0), (1, 1, 0), (-1, 1, 0)])
        quads = make_geom(
            make_quad_indices(_SEGMENTS_PER_INSTANCE),
            np.tile(corners, (_SEGMENTS_PER_INSTANCE, 1)),
            copy_index=np.arange(_SEGMENTS_PER_INSTANCE).repeat(len(corners)),
        )
        self._batch = InstanceBatch(
            root, "wheel tracks", quads, _SEGMENTS_PER_INSTANCE * _ROWS_PER_SEGMENT
        )
        node, blend = self._batch.node, ColorBlendAttrib
        node.set_shader(load_shader("wheel_track", quality))
        node.set_attrib(blend.make(blend.M_add, blend.O_fbuffer_color, blend.O_incoming_color))
        node.set_depth_write(False)
        node.set_bin("transparent", 0)
        node.hide(REFLECTION_CAMERA_MASK)
        self._segments = np.zeros((MAX_SEGMENT_COUNT, _ROWS_PER_SEGMENT, 4), np.float32)
        self.clear()

    def set_aircraft(self, aircraft: Aircraft) -> None:
        self._contacts = aircraft.list_contacts()

    def clear(self) -> None:
        self._total_count = 0
        # By contact name: the start of the segment that the wheel extends, and its index.
        self._open_segments: dict[str, tuple[Vector, int | None]] = {}

    def extend_tracks(self, snapshot: Snapshot) -> None:
        if not snapshot.wheels_down or snapshot.crashed:
            self._open_segments.clear()
        else:
            attitude = LQuaterniond(*snapshot.attitude)
            for contact in self._contacts:
                offset = attitude.xform(LVector3d(*contact.position_m))
                self._extend_track(
                    snapshot, contact, snapshot.east_m + offset.x, snapshot.north_m + offset.y
                )
        rows = self._segments[: self._total_count].reshape(-1, 4)
        if self._open_segments:
            self._batch.set_instances(rows)
        else:
            self._batch.set_draw_count(len(rows))

    def destroy_nodes(self) -> None:
        self._batch.node.remove_node()

    def _extend_track(
        self, snapshot: Snapshot, contact: ContactConfig, east_m: float, north_m: float
    ) -> None:
        previous = self._open_segments.pop(contact.name, None)
        material = _RUT_MATERIALS.get(self._ground.get_surface(east_m, north_m).name)
        if not material or snapshot.get_contact(contact.name).load_n <= 0.0:
            return
        elevation_m, *gradient = self._ground.terrain.get_tangent_plane(east_m, north_m)
        end = east_m, north_m, elevation_m
        start, index = previous or (end, None)
        length_m = math.dist(start, end)
        if 0.0 < length_m < _MAX_STEP_M:
            index = self._allocate_segment() if index is None else index
            half_width_m, depth = _compute_rut_size(snapshot, contact)
            self._segments[index] = (
                (*start, half_width_m),
                (*end, depth),
                material,
                (*gradient, 1.0, 0.0),
            )
        self._open_segments[contact.name] = (
            (start, index) if length_m < SEGMENT_LENGTH_M else (end, None)
        )

    def _allocate_segment(self) -> int:
        """Return the index of the oldest segment, and fade those that will be replaced next."""
        index = self._total_count % MAX_SEGMENT_COUNT
        self._total_count += 1
        ranks = np.arange(1, _FADING_SEGMENT_COUNT)
        if self._total_count > _FADING_SEGMENT_COUNT:
            self._segments[(index + ranks) % MAX_SEGMENT_COUNT, 3, 2] = ranks / len(ranks)
        return index


def _compute_rut_size(snapshot: Snapshot, contact: ContactConfig) -> tuple[float, float]:
    """Return the half width in metres, and the depth relative to a rolling tyre's."""
    if isinstance(contact, FloatContactConfig):
        return contact.floats.beam_m * _HALF_WIDTH_PER_BEAM, 1.0
    if contact.ski and contact.ski.compute_drop_m(snapshot.gear_extension) >= 0:
        sinkage_m = snapshot.get_contact(contact.name).sinkage_m  # The walls slump outward.
        half_width_m = contact.ski.width_m * _HALF_WIDTH_PER_SKI_WIDTH + sinkage_m
        return half_width_m, _SKI_DEPTH + _SKI_DEPTH_PER_M * sinkage_m
    depth = 1.0 + _BRAKING_GAIN * snapshot.brake * contact.is_main
    return contact.radius_m * _HALF_WIDTH_PER_RADIUS, depth
