"""High's clouds, fog and precipitation: ray-marched before the scene, and composited within it.

Compositing in the scene pass lets the depth test select each multisample's layer, so silhouettes
have no fringe, and transparent surfaces are drawn over the clouds.
"""

from panda3d.core import (
    AntialiasAttrib,
    Camera,
    ColorBlendAttrib,
    ColorWriteAttrib,
    DepthTestAttrib,
    GraphicsOutput,
    LVecBase4f,
    NodePath,
)

from game.render.frame_context import FrameContext
from game.render.pipeline.passes import (
    FullscreenPass,
    RenderPass,
    RenderTarget,
    Size,
    attach_fullscreen_triangle,
)
from game.render.quality import QualityPreset
from game.render.scenery.draw_order import DrawLayer
from game.render.shader_loader import CLOUD_DEPTH_CAMERA_MASK, REFLECTION_CAMERA_MASK, load_shader
from game.render.uniform_arrays import make_vector_array
from game.render.weather.cloud_noise import load_cloud_noise

REFLECTION_SIZE_DIVISOR = 3
BILLOW_RISE_MPS = 0.6

# The shaders output the in-scattered light (rgb) and the transmittance (a). The scene's alpha is
# multiplied by the transmittance too.
_BLEND = ColorBlendAttrib.make(
    ColorBlendAttrib.M_add,
    ColorBlendAttrib.O_one,
    ColorBlendAttrib.O_incoming_alpha,
    ColorBlendAttrib.M_add,
    ColorBlendAttrib.O_zero,
    ColorBlendAttrib.O_incoming_alpha,
)


class VolumetricClouds:
    """Reads the uniforms of light.glsl and weather.glsl from `root`."""

    def __init__(
        self,
        root: NodePath,
        window: GraphicsOutput,
        camera: NodePath[Camera],
        quality: QualityPreset,
    ) -> None:
        self._root, self._window, self._quality = root, window, quality
        self._camera, self._lens = camera, camera.node().get_lens()
        self._noise = load_cloud_noise()
        self._view_uniforms = make_vector_array(5)
        self._node = root.attach_new_node("volumetric clouds")
        self._node.hide(CLOUD_DEPTH_CAMERA_MASK)
        self._node.set_attrib(_BLEND)
        self._node.set_shader_input("cloud_view", self._view_uniforms)
        for layer, define, depth_test in (
            (
                DrawLayer.CLOUDS_OVER_GEOMETRY,
                "NEAR",
                DepthTestAttrib.make(DepthTestAttrib.M_greater),
            ),
            (
                DrawLayer.CLOUDS_OVER_GEOMETRY,
                "FAR",
                DepthTestAttrib.make(DepthTestAttrib.M_less_equal),
            ),
            (DrawLayer.CLOUDS, "SKY", DepthTestAttrib.make(DepthTestAttrib.M_less_equal)),
        ):
            node = self._node.attach_new_node(define)
            attach_fullscreen_triangle(node, load_shader("cloud_composite", quality, define))
            node.set_attrib(depth_test)
            layer.assign_node(node)
            if define != "SKY":
                node.hide(REFLECTION_CAMERA_MASK)

        state = NodePath("cloud depth state")
        state.set_attrib(ColorWriteAttrib.make(ColorWriteAttrib.C_off), 1)
        state.set_antialias(AntialiasAttrib.M_multisample)
        self._depth_camera = camera.attach_new_node(Camera("cloud depth", self._lens))
        self._depth_camera.node().camera_mask = CLOUD_DEPTH_CAMERA_MASK
        self._depth_camera.node().initial_state = state.get_state()
        self._create_buffers()

    def update_frame(self, frame: FrameContext) -> None:
        """Call after setting the camera's pose and lens."""
        if self._depth_target.size_px != self._compute_size_px():
            self._destroy_buffers()
            self._create_buffers()
        rotation, projection = self._camera.get_quat(self._root), self._lens.get_projection_mat()
        self._view_uniforms[0] = LVecBase4f(rotation.get_right() / projection[0][0], 0.0)
        self._view_uniforms[1] = LVecBase4f(rotation.get_up() / projection[2][1], 0.0)
        self._view_uniforms[2] = LVecBase4f(rotation.get_forward(), 0.0)
        pixel_rad = 2 / (projection[2][1] * self._depth_target.size_px[1])
        self._view_uniforms[3] = (self._lens.near, self._lens.far, pixel_rad, 0.0)
        t, (east_mps, north_mps) = frame.snapshot.t, frame.environment.weather.drift_mps
        east_m, north_m = frame.origin[0] - east_mps * t, frame.origin[1] - north_mps * t
        self._view_uniforms[4] = (east_m, north_m, -BILLOW_RISE_MPS * t, 0.0)
        self._copy_shader_inputs()

    def destroy_nodes(self) -> None:
        self._destroy_buffers()
        self._depth_camera.remove_node()
        self._node.remove_node()

    def _compute_size_px(self) -> Size:
        width, height = (max(size, 1) for size in self._window.size)
        row_count = min(height, self._quality.volumetric_cloud_rows)
        return max(width * row_count // height, 1), row_count

    def _create_buffers(self) -> None:
        width, height = size_px = self._compute_size_px()
        self._depth_target = RenderTarget(
            self._window,
            RenderPass.CLOUD_DEPTH,
            size_px,
            channel_bits=8,  # Alpha to coverage needs a colour attachment.
            depth_bits=24,
            sample_count=self._quality.multisample_count,
        )
        self._depth_target.buffer.make_display_region().camera = self._depth_camera
        depth_texture = self._depth_target.attach_depth_texture()
        reflection_px = (
            max(width // REFLECTION_SIZE_DIVISOR, 1),
            max(height // REFLECTION_SIZE_DIVISOR, 1),
        )
        self._marches: list[FullscreenPass] = []
        for step, (define, size) in enumerate(
            (("GEOMETRY", size_px), ("SKY", size_px), ("REFLECTION", reflection_px))
        ):
            target = RenderTarget(self._window, RenderPass.CLOUD_MARCH, size, step=step)
            shader = load_shader("cloud_march", self._quality, define)
            march = FullscreenPass(target, shader, self._lens)
            march.root.set_shader_inputs(
                cloud_view=self._view_uniforms, cloud_noise=self._noise, cloud_depth=depth_texture
            )
            self._node.set_shader_input(f"{define.lower()}_clouds", march.texture)
            self._marches.append(march)
        self._node.set_shader_input("cloud_depth", depth_texture)
        self._copy_shader_inputs()

    def _copy_shader_inputs(self) -> None:
        """The marches are not under the scene root, whose inputs can be replaced at any time."""
        state = self._root.get_net_state()
        for march in self._marches:
            camera = march.region.camera.node()
            assert isinstance(camera, Camera)
            camera.initial_state = state

    def _destroy_buffers(self) -> None:
        for target in (self._depth_target, *(march.target for march in self._marches)):
            target.destroy_buffer()
