"""The orthographic 2D scene drawn over the 3D view. One scene-graph unit is one pixel."""

from panda3d.core import (
    Camera,
    GraphicsOutput,
    NodePath,
    OrthographicLens,
    TransparencyAttrib,
)

from game.ui.canvas import OCCLUDER_CAMERA_MASK, UI_CAMERA_MASK, load_ui_shader
from game.ui.font import Font
from game.ui.rect import Rect
from game.ui.theme import compute_pixels_per_unit

_OCCLUDER_SORT, _UI_SORT = -100, 100


class Overlay:
    def __init__(self) -> None:
        self.root = NodePath("overlay")
        self.root.set_shader(load_ui_shader("flat"))
        self.root.set_transparency(TransparencyAttrib.M_alpha)
        self.root.set_bin("unsorted", 0)
        self.root.set_depth_test(False)
        self.root.set_depth_write(False)
        self.root.set_two_sided(True)
        self.root.hide(OCCLUDER_CAMERA_MASK)
        self._lens = OrthographicLens()
        self._lens.set_near_far(-1, 1)
        self.font = Font(1.0)
        self.rect = Rect(0, 0, 0, 0)
        self.set_size(1280, 720)

    def attach_to_window(self, window: GraphicsOutput) -> None:
        for sort, mask in ((_OCCLUDER_SORT, OCCLUDER_CAMERA_MASK), (_UI_SORT, UI_CAMERA_MASK)):
            camera = Camera("overlay", self._lens)
            camera.camera_mask = mask
            display_region = window.make_mono_display_region()
            display_region.set_sort(sort)
            display_region.set_camera(self.root.attach_new_node(camera))

    def set_size(self, width_px: int, height_px: int, interface_size: float = 1.0) -> None:
        """Resize the overlay. The caller must then redraw its contents."""
        self._lens.set_film_size(width_px, height_px)
        self._lens.set_film_offset(width_px / 2, -height_px / 2)
        scale = compute_pixels_per_unit(width_px, height_px, interface_size)
        self.font = Font(scale)
        self.rect = Rect(0, 0, width_px / scale, height_px / scale)
