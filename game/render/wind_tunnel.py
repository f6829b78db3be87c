"""Draws the wind tunnel: a dim room with the lit subject at its centre."""

import itertools
from dataclasses import replace

import numpy as np
from panda3d.core import Camera, GraphicsOutput, LQuaternionf, LVector3d, NodePath

from game.aircraft.aircraft_file import Aircraft
from game.common.coordinates import Vector
from game.render.aircraft.view import AircraftView
from game.render.box import BoxView
from game.render.cameras.camera_pose import (
    CameraPose,
    get_aspect_ratio,
    make_look_rotation,
    make_rotation,
    to_tuple,
)
from game.render.frame_context import FrameContext
from game.render.meshes import attach_geom, make_geom, make_quad_indices
from game.render.quality import LOW, QualityPreset
from game.render.scenery.lighting import Lighting
from game.render.shader_loader import load_shader
from game.sim.snapshot import Snapshot
from game.sim.wind_tunnel import WindTunnel
from game.world.flat_terrain import FlatTerrain

HOUR = 15.0
ROOM_HALF_WIDTH_SIZES = 2.5  # *_SIZES are multiples of the subject's size
CAMERA_DISTANCE_SIZES = 2.0
CAMERA_ELEVATION_DEG = 15.0
VIEW_HALF_HEIGHT_SIZES = 0.4


def _build_room(parent: NodePath, quality: QualityPreset) -> NodePath:
    vertices, normals = [], []
    for axis, sign in itertools.product(range(3), (1, -1)):
        for u, v in ((-1, -1), (1, -1), (1, 1), (-1, 1)):
            vertices.append(
                (np.roll((sign, u, v), axis) + np.array((0, 0, 1))) * ROOM_HALF_WIDTH_SIZES
            )
            normals.append(np.roll((-sign, 0, 0), axis))
    triangles = make_quad_indices(len(vertices) // 4)
    room = attach_geom(parent, "room", make_geom(triangles, vertices, normal=normals))
    room.set_shader(load_shader("wind_tunnel", quality))
    room.set_two_sided(True)
    return room


class TunnelView:
    def __init__(
        self,
        parent: NodePath,
        window: GraphicsOutput,
        camera: NodePath[Camera],
        tunnel: WindTunnel,
        is_hdr: bool,
    ) -> None:
        quality = replace(LOW, hdr=is_hdr)  # The room receives no shadows, so Low suffices.
        self._root = root = parent.attach_new_node("tunnel")
        self.window, self._camera, self._tunnel = window, camera, tunnel
        self._lighting = Lighting(root, window, quality, HOUR)
        _build_room(root, quality).set_scale(tunnel.size_m)
        subject = tunnel.subject
        self._subject = (
            AircraftView(root, window, subject, FlatTerrain(), quality)
            if isinstance(subject, Aircraft)
            else BoxView(root, subject.size_m, quality)
        )
        self.aim_camera(0.0, (0.0, 0.0), 1.0)

    def aim_camera(
        self, bearing_deg: float, centre: tuple[float, float], height_fraction: float
    ) -> None:
        """View the subject from `bearing_deg`.

        It appears at the screen point `centre`, within `height_fraction` of the image height.
        """
        size_m, subject = self._tunnel.size_m, LVector3d(*self._tunnel.position)
        direction = make_rotation(bearing_deg, CAMERA_ELEVATION_DEG).get_forward()
        position = subject + direction * (CAMERA_DISTANCE_SIZES * size_m)
        tan_half_fov = VIEW_HALF_HEIGHT_SIZES / CAMERA_DISTANCE_SIZES / height_fraction
        attitude = make_look_rotation(subject - position)
        self._camera_pose = CameraPose(to_tuple(position), attitude, tan_half_fov)
        self._centre = centre
        self._aspect = aspect = get_aspect_ratio(self.window)
        self._camera.set_pos_quat(
            self._root, self._camera_pose.position, LQuaternionf(*self._camera_pose.attitude)
        )
        lens = self._camera.node().get_lens()
        self._camera_pose.configure_lens(
            lens, aspect, 0.1 * size_m, 4 * ROOM_HALF_WIDTH_SIZES * size_m
        )
        lens.set_film_offset(-centre[0] * tan_half_fov * aspect, -centre[1] * tan_half_fov)

    def project_point(self, position: Vector) -> tuple[float, float, bool]:
        x, y, in_front = self._camera_pose.project_point(position, self._aspect)
        return x + self._centre[0], y + self._centre[1], in_front

    def update_frame(self, dt_s: float, snapshot: Snapshot) -> None:
        frame = FrameContext(dt_s, snapshot, self._camera_pose.position, (0.0, 0.0))
        self._lighting.update_uniforms(frame)
        self._subject.update_pose(frame, self._lighting.sun_direction, cockpit_view=False)

    def destroy_nodes(self) -> None:
        self._camera.node().get_lens().set_film_offset(0, 0)
        self._subject.destroy_nodes()
        self._lighting.destroy_shadow_maps()
        self._root.remove_node()
