"""The named render passes, in execution order, and the buffers that they draw into."""

from enum import IntEnum, auto

from panda3d.core import (
    Camera,
    FrameBufferProperties,
    GraphicsOutput,
    GraphicsPipe,
    Lens,
    NodePath,
    SamplerState,
    Shader,
    Texture,
    WindowProperties,
)

from game.render.meshes import attach_geom, disable_culling, make_geom

Size = tuple[int, int]

_SORT_ORDERS_PER_PASS = 16


class RenderPass(IntEnum):
    LIGHT_MAP = auto()
    SHADOW_MAPS = auto()
    CLOUD_DEPTH = auto()
    CLOUD_MARCH = auto()
    WATER_REFLECTION = auto()
    SCENE = auto()
    AMBIENT_OCCLUSION = auto()
    RESOLVE = auto()
    TEMPORAL_FILTER = auto()
    BLOOM_DOWNSAMPLE = auto()
    BLOOM_UPSAMPLE = auto()
    EYE_ADAPTATION = auto()
    OUTPUT = auto()  # tone mapping, antialiasing or scaling, into the window itself


class RenderTarget:
    """An offscreen buffer and its textures. A bit depth of 0 omits that attachment.

    `channel_bits` above 8 selects floating point. `step` orders the buffers of one pass.
    """

    def __init__(
        self,
        window: GraphicsOutput,
        render_pass: RenderPass,
        size_px: Size,
        *,
        channel_bits: int = 16,
        depth_bits: int = 0,
        sample_count: int = 0,
        step: int = 0,
    ) -> None:
        properties = FrameBufferProperties()
        properties.set_rgba_bits(channel_bits, channel_bits, channel_bits, channel_bits)
        properties.set_float_color(channel_bits > 8)
        properties.set_depth_bits(depth_bits)
        properties.set_multisamples(sample_count)
        self.size_px = size_px
        self.buffer = window.engine.make_output(
            window.pipe,
            render_pass.name.lower(),
            (render_pass - RenderPass.OUTPUT) * _SORT_ORDERS_PER_PASS + step,  # the window's is 0
            properties,
            WindowProperties(size=size_px),
            GraphicsPipe.BF_refuse_window,
            window.get_gsg(),
            window,
        )
        self.buffer.disable_clears()
        self.buffer.set_clear_color_active(bool(channel_bits and depth_bits))
        self.buffer.set_clear_depth_active(bool(depth_bits))
        self.colour_texture = _make_target_texture(render_pass.name.lower())
        if channel_bits:
            self.buffer.add_render_texture(
                self.colour_texture, GraphicsOutput.RTM_bind_or_copy, GraphicsOutput.RTP_color
            )

    def attach_depth_texture(self) -> Texture:
        texture = _make_target_texture(f"{self.buffer.name} depth")
        self.buffer.add_render_texture(
            texture, GraphicsOutput.RTM_bind_or_copy, GraphicsOutput.RTP_depth
        )
        return texture

    def destroy_buffer(self) -> None:
        self.buffer.engine.remove_window(self.buffer)


class FullscreenPass:
    """Runs `shader` once for each pixel of `target`. Its projection matrix is that of `lens`."""

    def __init__(self, target: RenderTarget, shader: Shader, lens: Lens) -> None:
        self.target, self.texture = target, target.colour_texture
        self.root = NodePath(target.buffer.name)
        attach_fullscreen_triangle(self.root, shader)
        self.region = target.buffer.make_display_region()
        self.region.camera = self.root.attach_new_node(Camera(target.buffer.name, lens))


def attach_fullscreen_triangle(root: NodePath, shader: Shader) -> None:
    """Make `root` a scene that runs `shader` once for each pixel."""
    triangle = make_geom([(0, 1, 2)], [(-1, -1, 0), (3, -1, 0), (-1, 3, 0)])
    disable_culling(attach_geom(root, "scene", triangle))
    root.set_shader(shader)
    root.set_depth_test(False)
    root.set_depth_write(False)


def _make_target_texture(name: str) -> Texture:
    texture = Texture(name)
    texture.wrap_u = texture.wrap_v = SamplerState.WM_clamp
    texture.minfilter = texture.magfilter = SamplerState.FT_linear
    return texture
