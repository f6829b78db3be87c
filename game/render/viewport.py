"""The 3D render target: the window, or an offscreen buffer and the passes that present it."""

from collections.abc import Iterator
from contextlib import contextmanager

from panda3d.core import AntialiasAttrib, Camera, GraphicsOutput, NodePath

from game.render.pipeline.passes import RenderPass, RenderTarget, Size, attach_fullscreen_triangle
from game.render.pipeline.post_process import PostProcessChain
from game.render.quality import QualityPreset
from game.render.shader_loader import MAIN_CAMERA_MASK, load_shader
from game.render.uniform_arrays import make_vector_array

PRC_SETTINGS = """
gl-version 3 3
depth-bits 24
framebuffer-multisample false
textures-power-2 none
"""


class Viewport:
    """Takes over the display region that `camera` already has in `window`."""

    def __init__(
        self,
        window: GraphicsOutput,
        camera: NodePath[Camera],
        quality: QualityPreset,
        render_scale: float = 1.0,
    ) -> None:
        self._window, self._camera = window, camera
        self._quality, self._render_scale = quality, render_scale
        self._drawn_fraction = 1.0
        self._display_region = camera.node().get_display_region(0)
        self._scene_target: RenderTarget | None = None
        self._post_process: PostProcessChain | None = None
        self._buffer_format: tuple[Size, QualityPreset] | None = None
        # The `viewport` uniform of viewport.glsl.
        self._uniforms = make_vector_array(2)
        self._output_root = NodePath("viewport")
        camera.node().camera_mask = MAIN_CAMERA_MASK
        camera.get_top().set_shader_input("viewport", self._uniforms)
        self.set_exposure_compensation(0.0)
        self.update_buffer()

    @property
    def is_hdr(self) -> bool:
        """Whether shaders must write linear light."""
        return self._quality.hdr

    def set_quality(self, quality: QualityPreset) -> None:
        self._quality = quality
        self.update_buffer()

    def set_render_scale(self, render_scale: float) -> None:
        self._render_scale = render_scale
        self.update_buffer()

    def set_drawn_fraction(self, fraction: float) -> None:
        """Multiply the render scale by `fraction`, by drawing into only part of the buffer.

        This needs no reallocation, which would stall a frame.
        """
        if fraction != self._drawn_fraction:
            self._drawn_fraction = fraction
            if self._post_process:
                self._post_process.skip_temporal_filter()
            self.update_buffer()

    @contextmanager
    def use_full_scale(self) -> Iterator[None]:
        """Draw at the window's resolution inside the block."""
        scales = self._render_scale, self._drawn_fraction
        self._render_scale = self._drawn_fraction = 1.0
        self.update_buffer()
        yield
        self._render_scale, self._drawn_fraction = scales
        self.update_buffer()

    def set_exposure_compensation(self, stops: float) -> None:
        """Multiply the scene's light by 2 ** `stops` before tone mapping, at any quality level."""
        self._uniforms[0] = (4.0**-stops, 0.0, 0.0, 0.0)

    def advance_frame(
        self, dt_s: float, aircraft_distance_m: float = 0.0, precipitation: float = 0.0
    ) -> None:
        """Advance eye adaptation and the temporal filter. Call after positioning the camera.

        A frame is a still, which depends on no earlier frame, if `dt_s` is 0, if the previous call
        was not followed by exactly one drawn frame, or if this method is never called.
        `precipitation` (0..1) weakens the filter, which would erase moving drops and flakes.
        """
        if self._post_process:
            self._post_process.advance_frame(dt_s, aircraft_distance_m, precipitation)

    def update_buffer(self) -> None:
        """Recreate the offscreen buffers if their required size or the quality has changed."""
        quality = self._quality
        width, height = (max(1, round(size * self._render_scale)) for size in self._window.size)
        if ((width, height), quality) != self._buffer_format:
            self._buffer_format = (width, height), quality
            self._destroy_buffers()
            self._set_camera_state()
        needs_buffer = (
            quality.hdr
            or quality.post_antialiasing
            or bool(quality.multisample_count)
            or self._render_scale * self._drawn_fraction != 1.0
        )
        if needs_buffer and not self._scene_target:
            self._create_buffers((width, height))
        drawn_width, drawn_height = (
            max(1, round(size * self._drawn_fraction)) for size in (width, height)
        )
        if self._scene_target:
            self._scene_target.buffer.set_active(needs_buffer)
            for region in self._scaled_regions:
                region.set_dimensions(0, drawn_width / width, 0, drawn_height / height)
        self._uniforms[1] = (drawn_width, drawn_height, 1 / width, 1 / height)
        self._display_region.camera = self._output_camera if needs_buffer else self._camera

    def _set_camera_state(self) -> None:
        state = NodePath("camera state")
        has_samples = bool(self._quality.multisample_count)
        state.set_antialias(
            AntialiasAttrib.M_multisample if has_samples else AntialiasAttrib.M_none
        )
        self._camera.node().initial_state = state.get_state()

    def _create_buffers(self, size_px: Size) -> None:
        quality = self._quality
        self._scene_target = scene = RenderTarget(
            self._window,
            RenderPass.SCENE,
            size_px,
            channel_bits=16 if quality.hdr else 8,
            depth_bits=24,
            sample_count=quality.multisample_count,
        )
        scene.buffer.set_clear_color(self._window.get_clear_color())
        self._scaled_regions = [scene.buffer.make_display_region()]
        self._scaled_regions[0].camera = self._camera
        root = self._output_root
        attach_fullscreen_triangle(
            root, load_shader("tone_map" if quality.hdr else "blit", quality)
        )
        self._output_camera = root.attach_new_node(Camera("viewport"))
        root.set_shader_inputs(viewport=self._uniforms, scene_texture=scene.colour_texture)
        if quality.hdr:
            self._post_process = PostProcessChain(
                self._window, scene, self._camera, quality, self._uniforms, root
            )
            self._scaled_regions += self._post_process.scaled_regions

    def _destroy_buffers(self) -> None:
        if self._post_process:
            self._post_process.destroy_buffers()
        if self._scene_target:
            self._scene_target.destroy_buffer()
        self._scene_target = self._post_process = None
        self._output_root = NodePath("viewport")  # The old root holds the buffers' textures.
