"""Render without a window, for screenshots and tests.

renderer = OffscreenRenderer((960, 540), HIGH)
scenery = Scenery(renderer.root, renderer.window, renderer.camera, terrain, HIGH, environment)
scenery.update_frame(renderer.aim_camera(eye, target))
renderer.render_image().save("view.png")
"""

from functools import cache

from panda3d.core import (
    Camera,
    FrameBufferProperties,
    GraphicsEngine,
    GraphicsPipe,
    GraphicsPipeSelection,
    NodePath,
    PerspectiveLens,
    WindowProperties,
    load_prc_file_data,
)
from PIL import Image

from game.common.coordinates import Vector
from game.render.frame_context import FrameContext, compute_floating_origin
from game.render.quality import LOW, QualityPreset
from game.render.shader_loader import EXTERIOR_NEAR_PLANE_M, FAR_PLANE_M
from game.render.viewport import PRC_SETTINGS, Viewport
from game.sim.snapshot import Snapshot


@cache
def _get_pipe() -> GraphicsPipe:
    load_prc_file_data("offscreen", PRC_SETTINGS)
    return GraphicsPipeSelection.get_global_ptr().make_module_pipe("p3headlessgl")


class OffscreenRenderer:
    def __init__(self, size: tuple[int, int] = (960, 540), quality: QualityPreset = LOW) -> None:
        buffer_properties = FrameBufferProperties()
        buffer_properties.set_rgba_bits(8, 8, 8, 0)
        buffer_properties.set_depth_bits(24)
        self.engine = GraphicsEngine.get_global_ptr()
        self.window = self.engine.make_output(
            _get_pipe(),
            "offscreen",
            0,
            buffer_properties,
            WindowProperties(size=size),
            GraphicsPipe.BF_refuse_window,
        )
        self.engine.open_windows()
        self.window.set_clear_color_active(True)
        self.window.set_clear_depth_active(True)
        self.root = NodePath("root")
        self.lens = PerspectiveLens()
        self.lens.set_fov(75.0)
        self.lens.set_aspect_ratio(size[0] / size[1])
        self.lens.set_near_far(EXTERIOR_NEAR_PLANE_M, FAR_PLANE_M)
        self.camera = self.root.attach_new_node(Camera("camera", self.lens))
        self.window.make_display_region().camera = self.camera
        self.viewport = Viewport(self.window, self.camera, quality)

    def aim_camera(
        self, eye: Vector, target: Vector, snapshot: Snapshot | None = None
    ) -> FrameContext:
        """Point the camera from `eye` at `target`, and return the matching `FrameContext`."""
        snapshot = snapshot or Snapshot(east_m=eye[0], north_m=eye[1], alt_m=eye[2])
        frame = FrameContext(
            1 / 60, snapshot, eye, compute_floating_origin(snapshot.east_m, snapshot.north_m)
        )
        self.camera.set_pos(frame.to_scene_position(eye))
        self.camera.look_at(frame.to_scene_position(target))
        return frame

    def render_image(self) -> Image.Image:
        self.engine.render_frame()
        texture = self.window.get_screenshot()
        size = texture.get_x_size(), texture.get_y_size()
        flipped_image = Image.frombytes("RGB", size, bytes(texture.get_ram_image_as("RGB")))
        return flipped_image.transpose(Image.Transpose.FLIP_TOP_BOTTOM)

    def close(self) -> None:
        self.engine.remove_all_windows()
