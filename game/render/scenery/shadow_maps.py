"""The sun's shadow maps: one cascade for the aircraft alone, and three for the scenery."""

import math

from panda3d.core import (
    Camera,
    ColorWriteAttrib,
    GraphicsOutput,
    LMatrix4f,
    LPoint3f,
    LVector3f,
    NodePath,
    OrthographicLens,
    SamplerState,
    Texture,
)

from game.common.coordinates import ZERO, Vector
from game.render.frame_context import FrameContext
from game.render.pipeline.passes import RenderPass, RenderTarget
from game.render.shader_loader import (
    AIRCRAFT_SHADOW_CAMERA_MASK,
    SCENERY_SHADOW_CAMERA_MASK,
    SHADOW_CAMERA_MASK,
)
from game.render.uniform_arrays import make_matrix_array, make_vector_array

MAP_SIZE_PX = 3072  # of each cascade, in an atlas of 2 x 2
# Each scenery cascade's width, and its depth along the sun's direction.
CASCADE_SIZES_M = ((130.0, 4000.0), (800.0, 6000.0), (5600.0, 12_000.0))
LOOK_AHEAD_FRACTION = 0.28  # of a cascade's width, from the camera to the cascade's centre
AIRCRAFT_SHADOW_RANGE_M = 700.0
SLOPE_BIAS_TEXELS = 2


class ShadowMaps:
    """Sets the uniforms of shadow_maps.glsl on `root`."""

    def __init__(self, root: NodePath, window: GraphicsOutput) -> None:
        atlas_size_px = 2 * MAP_SIZE_PX, 2 * MAP_SIZE_PX
        self._target = RenderTarget(
            window, RenderPass.SHADOW_MAPS, atlas_size_px, channel_bits=0, depth_bits=24
        )
        atlas = self._target.attach_depth_texture()
        atlas.minfilter = atlas.magfilter = SamplerState.FT_shadow
        cascade_count = 1 + len(CASCADE_SIZES_M)
        self._matrices = make_matrix_array(cascade_count)
        self._centres = [ZERO] * len(CASCADE_SIZES_M)  # in world coordinates
        self._sizes = make_vector_array(cascade_count)
        root.set_shader_inputs(
            shadow_map=atlas,
            shadow_matrices=self._matrices,
            shadow_sizes=self._sizes,
            is_shadow_pass=0.0,
        )
        root.hide(SHADOW_CAMERA_MASK)

        # Casters keep their own shaders, which must not sample their render target.
        caster_state = NodePath("caster state")
        caster_state.set_shader_input("shadow_map", _make_empty_shadow_map(), priority=1)
        caster_state.set_shader_input("is_shadow_pass", 1.0, priority=1)
        caster_state.set_attrib(ColorWriteAttrib.make(ColorWriteAttrib.C_off), 1)
        caster_state.set_depth_offset(-SLOPE_BIAS_TEXELS, 1)
        self._cameras: list[NodePath[Camera]] = []
        for index in range(cascade_count):
            camera = Camera("sun", OrthographicLens())
            camera.camera_mask = (
                SCENERY_SHADOW_CAMERA_MASK if index else AIRCRAFT_SHADOW_CAMERA_MASK
            )
            camera.initial_state = caster_state.get_state()
            self._cameras.append(root.attach_new_node(camera))
            left, bottom = index % 2 / 2, index // 2 / 2
            region = self._target.buffer.make_display_region(left, left + 0.5, bottom, bottom + 0.5)
            region.camera = self._cameras[-1]

    def update_cameras(self, frame: FrameContext, sun_direction: Vector) -> None:
        for camera in self._cameras:
            camera.set_pos(0, 0, 0)
            camera.look_at(*-LVector3f(*sun_direction))
        # This cascade moves with its only caster, so its shadows on the cockpit do not crawl.
        radius_m = frame.aircraft_radius_m
        centre = frame.to_scene_position(frame.snapshot.position)
        self._set_cascade(0, centre, 2.1 * radius_m, -radius_m, AIRCRAFT_SHADOW_RANGE_M)

        rotation = self._cameras[0].get_quat()
        for index, (width_m, depth_m) in enumerate(CASCADE_SIZES_M, 1):
            offset = LVector3f(*frame.camera_forward) * (LOOK_AHEAD_FRACTION * width_m)
            centre = frame.to_scene_position(frame.camera_position) + offset
            # Moving by whole texels stops shadow edges from shimmering. The steps are relative to
            # the previous centre, because a grid anchored far away would slide as the sun moves.
            displacement = centre - frame.to_scene_position(self._centres[index - 1])
            for axis in (rotation.get_right(), rotation.get_up()):
                centre -= axis * math.remainder(displacement.dot(axis), width_m / MAP_SIZE_PX)
            east_m, north_m = frame.origin
            self._centres[index - 1] = centre.x + east_m, centre.y + north_m, centre.z
            self._set_cascade(index, centre, width_m, -depth_m / 2, depth_m / 2)

    def destroy_buffer(self) -> None:
        self._target.destroy_buffer()
        for camera in self._cameras:
            camera.remove_node()

    def _set_cascade(
        self, index: int, centre: LPoint3f, width_m: float, near_m: float, far_m: float
    ) -> None:
        camera = self._cameras[index]
        camera.set_pos(centre)
        lens = camera.node().get_lens()
        lens.set_film_size(width_m, width_m)
        lens.set_near_far(near_m, far_m)
        to_camera = LMatrix4f(camera.get_mat())
        to_camera.invert_in_place()
        self._matrices[index] = to_camera * lens.get_projection_mat()
        self._sizes[index] = (width_m, far_m - near_m, width_m / MAP_SIZE_PX, 0.0)


def _make_empty_shadow_map() -> Texture:
    texture = Texture("empty shadow map")
    texture.setup_2d_texture(1, 1, Texture.T_float, Texture.F_depth_component)
    texture.set_clear_color((1, 1, 1, 1))
    texture.minfilter = texture.magfilter = SamplerState.FT_shadow
    return texture
