"""Sets the uniforms of aircraft_uniforms.glsl: dirt, the wheels that throw it, and cabin light."""

import math

import numpy as np
from panda3d.core import LPoint3f, LVector3f, LVector4f, NodePath

from game.aircraft.component_config import GearConfig
from game.common.coordinates import Vector
from game.common.math_utils import move_toward
from game.render.aircraft.cabin_windows import CabinWindows
from game.render.meshes import make_texture
from game.render.uniform_arrays import make_vector_array
from game.sim.snapshot import Snapshot

VECTOR_COUNT = 9
# The ground hides part of the sky from a wreck, which needs no fill light to show its attitude.
WRECK_SKY_OCCLUSION, OCCLUSION_RATE_PER_S = 0.52, 0.5


class SurfaceUniforms:
    def __init__(self, model: NodePath, gear: GearConfig, windows: CabinWindows) -> None:
        self._model, self._condition = model, (0.0, 0.0, 0.0)
        self._vectors = vectors = make_vector_array(VECTOR_COUNT)
        vectors[1] = (*gear.wheel_m, gear.wheel_radius_m)
        vectors[2] = (*gear.steered_wheel.position_m, gear.steered_wheel.radius_m)
        for index, vector in enumerate(windows.uniforms, 5):
            vectors[index] = vector
        model.set_shader_inputs(
            aircraft=vectors,
            # The software renderer filters four channels fastest.
            window_mask=make_texture("cabin windows", np.tile(windows.mask, 2), mipmaps=True),
            ink=(0.0, 0.0, 0.0, 0.0),
            blade_blur=(1.0, 0.0, 0.0, 1.0),
            disc_axis=(0.0, 0.0, 0.0, 0.0),
        )

    def update_condition(self, dt_s: float, snapshot: Snapshot) -> None:
        """Set the dirt, and the sky's occlusion, which fades in after a crash."""
        occlusion = 0.0
        if snapshot.crashed:
            step = OCCLUSION_RATE_PER_S * (dt_s or math.inf)
            occlusion = move_toward(self._condition[2], WRECK_SKY_OCCLUSION, step)
        if (condition := (snapshot.mud, snapshot.dust, occlusion)) != self._condition:
            self._condition, self._vectors[0] = condition, (*condition, 0.0)

    def update_cabin_light(self, sun_direction: Vector, camera_position: LPoint3f) -> None:
        """Both arguments are in scene graph coordinates."""
        to_body = self._model.get_quat().conjugate()
        self._vectors[3] = LVector4f(to_body.xform(LVector3f(*sun_direction)), 0.0)
        self._vectors[4] = LVector4f(to_body.xform(camera_position - self._model.get_pos()), 0.0)
