"""Draws Snapshot.ice: rime on forward-facing surfaces, and frost round the windscreen."""

from panda3d.core import NodePath, TransparencyAttrib

from game.render.aircraft.ice_meshes import build_rime_geom, build_windscreen_geom
from game.render.aircraft.model import get_cached_model
from game.render.frame_context import FrameContext
from game.render.meshes import attach_geom
from game.render.quality import QualityPreset
from game.render.shader_loader import (
    REFLECTION_CAMERA_MASK,
    SHADOW_CAMERA_MASK,
    load_shader,
    make_alpha_coverage_attrib,
)
from game.render.uniform_arrays import make_vector_array

WARMUP_FRAME_COUNT = 2  # drawn even with no ice, so that the shaders compile at the start


class IceView:
    """It is a sibling of `model`, which a wreck and a ghost copy."""

    def __init__(self, root: NodePath, model: NodePath, quality: QualityPreset) -> None:
        self.node = root.attach_new_node("ice")
        self._model, self._quality = model, quality
        self._uniforms = make_vector_array(1)
        self.node.set_shader_input("ice", self._uniforms)
        self.node.hide(SHADOW_CAMERA_MASK | REFLECTION_CAMERA_MASK)
        self._frame_count = 0

    def update_ice(self, frame: FrameContext) -> None:
        """Call after the model has been posed."""
        snapshot, weather = frame.snapshot, frame.environment.weather
        if not self._frame_count:
            can_freeze = snapshot.is_realistic and (weather.has_cloud or weather.has_fog)
            if not (can_freeze or snapshot.ice):
                return
            self._attach_meshes()
        self._frame_count += 1
        ice = 0.0 if snapshot.crashed or snapshot.detached_parts else snapshot.ice
        if ice or self._frame_count <= WARMUP_FRAME_COUNT:
            self.node.unstash()
            self.node.set_transform(self._model.get_transform())
            self._uniforms[0] = (ice, 0.0, 0.0, 0.0)
        else:
            self.node.stash()

    def _attach_meshes(self) -> None:
        original, quality = get_cached_model(self._model).model, self._quality
        if geom := build_rime_geom(original):
            rime = attach_geom(self.node, "rime", geom)
            rime.set_shader(load_shader("ice", quality))
            rime.set_attrib(make_alpha_coverage_attrib(quality))
            rime.set_bin("aircraft", 0)
        if geom := build_windscreen_geom(original):
            frost = attach_geom(self.node, "frost", geom)
            frost.set_shader(load_shader("ice", quality, "WINDSCREEN"))
            frost.set_two_sided(True)
            frost.set_transparency(TransparencyAttrib.M_alpha)
            frost.set_depth_write(False)
