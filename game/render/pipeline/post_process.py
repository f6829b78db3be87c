"""The passes between the HDR scene and tone mapping."""

import math

from panda3d.core import (
    Camera,
    ColorBlendAttrib,
    DisplayRegion,
    GraphicsOutput,
    LMatrix4f,
    NodePath,
    PTA_LVecBase4f,
)

from game.render.pipeline.frame_history import FrameHistory
from game.render.pipeline.passes import FullscreenPass, RenderPass, RenderTarget, Size
from game.render.quality import QualityPreset
from game.render.shader_loader import load_shader
from game.render.uniform_arrays import make_matrix_array, make_vector_array

BLOOM_LEVEL_COUNT = 6
ADAPTATION_TIME_S = 0.9
HISTORY_WEIGHT = 0.75


class PostProcessChain:
    """Reads `scene`, and sets the textures of tone_map.frag on `output_root`."""

    def __init__(
        self,
        window: GraphicsOutput,
        scene: RenderTarget,
        camera: NodePath[Camera],
        quality: QualityPreset,
        frame_uniforms: PTA_LVecBase4f,
        output_root: NodePath,
    ) -> None:
        self._window, self._lens, self._quality = window, camera.node().get_lens(), quality
        self._frame_uniforms = frame_uniforms
        self._passes: list[FullscreenPass] = []
        depth_texture = scene.attach_depth_texture()
        occlusion = self._add_pass(RenderPass.AMBIENT_OCCLUSION, "ambient_occlusion", scene.size_px)
        occlusion.root.set_shader_inputs(depth_texture=depth_texture)
        resolve = self._add_pass(RenderPass.RESOLVE, "resolve", scene.size_px)
        resolve.root.set_shader_inputs(
            scene_texture=scene.colour_texture, occlusion_texture=occlusion.texture
        )
        filtered = self._add_pass(RenderPass.TEMPORAL_FILTER, "temporal_filter", scene.size_px)
        previous = self._add_pass(RenderPass.TEMPORAL_FILTER, "history_copy", scene.size_px, step=1)
        previous.root.set_shader_input("source_texture", filtered.texture)
        self._history, self._is_history_valid = FrameHistory(camera), False
        self._reprojection = make_matrix_array(1)
        self._history_uniforms = make_vector_array(1)
        filtered.root.set_shader_inputs(
            source_texture=resolve.texture,
            history_texture=previous.texture,
            occlusion_texture=occlusion.texture,
            reprojection=self._reprojection,
            history=self._history_uniforms,
        )
        # The later passes always fill their buffers, whatever the drawn fraction.
        self.scaled_regions: list[DisplayRegion] = [p.region for p in self._passes]
        smallest_level, bloom = self._add_bloom_passes(filtered)

        # Blending accumulates the exposure over frames, so the shader never samples its own target.
        self._adaptation = self._add_pass(
            RenderPass.EYE_ADAPTATION, "eye_adaptation", (1, 1), channel_bits=32
        )
        self._adaptation_weight = make_vector_array(1)
        self._adaptation.root.set_shader_inputs(
            source_texture=smallest_level.texture, adaptation_weight=self._adaptation_weight
        )
        self._adaptation.root.set_attrib(
            ColorBlendAttrib.make(
                ColorBlendAttrib.M_add,
                ColorBlendAttrib.O_incoming_alpha,
                ColorBlendAttrib.O_one_minus_incoming_alpha,
            )
        )
        self.discard_history()
        output_root.set_shader_inputs(
            scene_texture=filtered.texture,
            bloom_texture=bloom.texture,
            adaptation_texture=self._adaptation.texture,
        )

    def advance_frame(self, dt_s: float, aircraft_distance_m: float, precipitation: float) -> None:
        """See `Viewport.advance_frame`."""
        reprojection = self._history.record_frame()
        if not (dt_s and self._history.is_consecutive):
            self.discard_history()
            return
        self._set_adaptation_weight(-math.expm1(-abs(dt_s) / ADAPTATION_TIME_S))
        is_filtered = reprojection is not None and self._is_history_valid
        weight = HISTORY_WEIGHT * is_filtered * max(1.0 - 2.0 * precipitation, 0.2)
        self._history_uniforms[0] = (weight, aircraft_distance_m, 0.0, 0.0)
        self._reprojection[0] = reprojection or LMatrix4f.ident_mat()
        self._is_history_valid = True

    def discard_history(self) -> None:
        """Make the next frame independent of all earlier ones."""
        self._set_adaptation_weight(1.0)
        self._history_uniforms[0] = (0.0, 0.0, 0.0, 0.0)

    def skip_temporal_filter(self) -> None:
        """Call when the drawn size changes, because the history has the old size."""
        self._history_uniforms[0] = (0.0, 0.0, 0.0, 0.0)
        self._is_history_valid = False

    def destroy_buffers(self) -> None:
        for fullscreen_pass in self._passes:
            fullscreen_pass.target.destroy_buffer()

    def _set_adaptation_weight(self, weight: float) -> None:
        self._adaptation_weight[0] = (weight, 0.0, 0.0, 0.0)
        # Blending would keep a NaN in a new buffer, even at a weight of 1.
        self._adaptation.target.buffer.set_clear_color_active(weight == 1)

    def _add_bloom_passes(self, source: FullscreenPass) -> tuple[FullscreenPass, FullscreenPass]:
        """Return the smallest level of the pyramid, and the blend of all of its levels."""
        levels = [source]
        for step in range(BLOOM_LEVEL_COUNT):
            # Relative to the window, so that the render scale does not change the bloom's radius.
            width, height = (max(size >> (step + 1), 1) for size in self._window.size)
            defines = () if step else ("FIRST_LEVEL",)
            level = self._add_pass(
                RenderPass.BLOOM_DOWNSAMPLE,
                "bloom_downsample",
                (width, height),
                *defines,
                step=step,
            )
            level.root.set_shader_input("source_texture", levels[-1].texture)
            levels.append(level)
        blended = levels[-1]
        for step, level in enumerate(levels[-2:0:-1]):
            coarser = blended
            blended = self._add_pass(
                RenderPass.BLOOM_UPSAMPLE, "bloom_upsample", level.target.size_px, step=step
            )
            blended.root.set_shader_inputs(
                source_texture=level.texture, coarser_texture=coarser.texture
            )
        return levels[-1], blended

    def _add_pass(
        self,
        render_pass: RenderPass,
        shader_name: str,
        size_px: Size,
        *defines: str,
        channel_bits: int = 16,
        step: int = 0,
    ) -> FullscreenPass:
        target = RenderTarget(
            self._window, render_pass, size_px, channel_bits=channel_bits, step=step
        )
        shader = load_shader(shader_name, self._quality, *defines)
        fullscreen_pass = FullscreenPass(target, shader, self._lens)
        fullscreen_pass.root.set_shader_input("viewport", self._frame_uniforms)
        self._passes.append(fullscreen_pass)
        return fullscreen_pass
