"""An offscreen renderer with lighting and no scenery, for testing one object in isolation."""

from contextlib import contextmanager

import numpy as np

from game.render.quality import LOW
from game.render.scenery.lighting import Lighting
from game.render.scenery.water_uniforms import WaterUniforms
from game.world.flat_terrain import FlatTerrain
from game.world.sun import DEFAULT_HOUR
from tools.offscreen_renderer import OffscreenRenderer


class EmptyScene(OffscreenRenderer):
    def __init__(self, size):
        super().__init__(size)
        self._lighting = Lighting(self.root, self.window, LOW, DEFAULT_HOUR)
        WaterUniforms(self.root, FlatTerrain())

    def aim_camera(self, eye, target, snapshot=None):
        frame = super().aim_camera(eye, target, snapshot)
        self._lighting.update_uniforms(frame)
        return frame

    def measure_contrast(self, colour=(0, 0, 0)):
        """Return each pixel's difference from the background `colour`, 0..1."""
        self.window.set_clear_color((*colour, 1))
        return abs(np.asarray(self.render_image()) / 255 - colour).max(axis=2)


@contextmanager
def open_empty_scene(size):
    renderer = EmptyScene(size)
    yield renderer
    renderer.close()
