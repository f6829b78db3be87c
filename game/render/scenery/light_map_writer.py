"""Rewrites the sunlight in the terrain's light map, one band of rows per frame.

Panda3D can upload only a whole texture, which would stall a frame. A band is instead uploaded to a
small texture, and drawn into the light map.
"""

import numpy as np
from panda3d.core import ColorWriteAttrib, GraphicsOutput, NodePath, OrthographicLens

from game.render.meshes import make_texture, set_texels
from game.render.pipeline.passes import FullscreenPass, RenderPass, RenderTarget
from game.render.quality import QualityPreset
from game.render.shader_loader import load_shader
from game.world.grid import UInt8Array

BAND_ROW_COUNT = 64


class LightMapWriter:
    """Writes to the texture that is `node`'s `light_map` uniform."""

    def __init__(self, node: NodePath, window: GraphicsOutput, quality: QualityPreset) -> None:
        self._light_map = node.get_shader_input("light_map").get_texture()
        self._window, self._quality = window, quality
        self._band = make_texture("sunlight band", np.zeros((1, 1), np.uint8))
        self._pass: FullscreenPass | None = None
        self._sunlight: UInt8Array | None = None
        self._next_row = self._band_row_count = 0

    @property
    def is_writing(self) -> bool:
        return self._sunlight is not None

    def start_writing(self, sunlight: UInt8Array, in_one_frame: bool) -> None:
        """`sunlight` has the rows of the light map's red channel, from the first."""
        self._sunlight, self._next_row = sunlight, 0
        self._band_row_count = len(sunlight) if in_one_frame else BAND_ROW_COUNT

    def write_next_band(self) -> None:
        """Call once per frame. A band is repeated until a frame has drawn it."""
        band_pass = self._pass
        if self._sunlight is None or not band_pass:
            return
        row_count = self._light_map.get_y_size()
        if self._next_row and self._is_band_pending():
            return
        if self._next_row >= len(self._sunlight):
            self._sunlight = None
            band_pass.target.buffer.set_active(False)
            return
        rows = self._sunlight[self._next_row : self._next_row + self._band_row_count]
        set_texels(self._band, rows)
        bottom, self._next_row = self._next_row, self._next_row + len(rows)
        band_pass.region.set_dimensions(0, 1, bottom / row_count, self._next_row / row_count)
        band_pass.target.buffer.set_active(True)

    def recreate_buffer(self, size_px: int) -> None:
        """Call before each upload of the light map: binding a texture discards its RAM image."""
        self.destroy_buffer()
        self._pass = self._create_pass(size_px)

    def destroy_buffer(self) -> None:
        if self._pass:
            self._pass.target.destroy_buffer()
        self._pass = self._sunlight = None

    def _is_band_pending(self) -> bool:
        return self._band.was_image_modified(self._window.get_gsg().prepared_objects)

    def _create_pass(self, size_px: int) -> FullscreenPass:
        target = RenderTarget(
            self._window, RenderPass.LIGHT_MAP, (size_px, size_px), channel_bits=8
        )
        target.buffer.clear_render_textures()
        target.buffer.add_render_texture(
            self._light_map, GraphicsOutput.RTM_bind_or_copy, GraphicsOutput.RTP_color
        )
        shader = load_shader("light_map_band", self._quality)
        band_pass = FullscreenPass(target, shader, OrthographicLens())
        band_pass.root.set_shader_input("band", self._band)
        band_pass.root.set_attrib(ColorWriteAttrib.make(ColorWriteAttrib.C_red))
        target.buffer.set_active(False)
        return band_pass
