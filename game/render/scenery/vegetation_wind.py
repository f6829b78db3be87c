"""The uniforms of vegetation_wind.glsl: the wind near the camera, and the propeller's wash."""

from panda3d.core import LVecBase4f, NodePath

from game.common.coordinates import convert_heading_to_vector
from game.common.math_utils import clamp_value
from game.render.frame_context import FrameContext
from game.render.uniform_arrays import make_vector_array
from game.sim.snapshot import Snapshot
from game.world.terrain import Terrain
from game.world.wind import REFERENCE_HEIGHT_M, Wind

_IDLE_WASH = 0.3  # of the wash at full power
_MAX_WASH_CLEARANCE_M = 6.0


def compute_wash_strength(snapshot: Snapshot) -> float:
    """Return the strength of the propeller's wash on the ground, from 0 to 1."""
    if snapshot.crashed or not snapshot.is_engine_running:
        return 0.0
    proximity = clamp_value(1.0 - snapshot.clearance_m / _MAX_WASH_CLEARANCE_M, 0.0)
    return proximity * (_IDLE_WASH + (1.0 - _IDLE_WASH) * snapshot.engine_spool)


class VegetationWind:
    def __init__(self, node: NodePath, terrain: Terrain) -> None:
        self._terrain = terrain
        self._uniforms = make_vector_array(2)
        node.set_shader_input("vegetation_wind", self._uniforms)

    def update_uniforms(self, frame: FrameContext, wind: Wind) -> None:
        snapshot, (east_m, north_m, _) = frame.snapshot, frame.camera_position
        alt_m = self._terrain.get_elevation_m(east_m, north_m) + REFERENCE_HEIGHT_M
        east_mps, north_mps, _ = wind.sample_velocity(east_m, north_m, alt_m, snapshot.t)
        wash_direction = convert_heading_to_vector(snapshot.heading_deg + 180.0)
        self._uniforms[0] = (east_mps, north_mps, *wash_direction)
        wash_source = frame.to_scene_position(snapshot.position)
        self._uniforms[1] = LVecBase4f(wash_source, compute_wash_strength(snapshot))
