"""Draws the drops on the cabin's glass, in the cockpit view."""

import numpy as np
from panda3d.core import NodePath

from game.common.coordinates import ZERO, Vector
from game.render.meshes import DataTexture
from game.render.quality import QualityPreset
from game.render.shader_constants import PRECIPITATION_BATCH_SIZE
from game.render.shader_loader import load_shader
from game.render.weather.streak_batch import StreakBatch
from game.render.weather.windscreen_drops import WindscreenDrops, compute_airflow_mps
from game.sim.snapshot import Snapshot
from game.world.terrain import FloatArray

TRAIL_TIME_S, MAX_TRAIL_M = 0.9, 0.055
# After a seek, the glass is brought to a steady state. Fast air needs shorter steps.
SETTLING_STEP_COUNT, SETTLING_STEP_S, SETTLING_AIRFLOW_MPS = 16, 1.5, 1.6


class WindscreenView:
    def __init__(self, parent: NodePath, quality: QualityPreset) -> None:
        self._slot_count = quality.windscreen_batch_count * PRECIPITATION_BATCH_SIZE
        self._batch = StreakBatch(parent, "windscreen", load_shader("windscreen_drop", quality), 1)
        self._data = DataTexture("drop_data", 2, self._slot_count)
        self._batch.node.set_shader_input("drop_data", self._data.texture)
        self.set_glass(np.zeros((0, 3, 3)), ZERO)

    def set_glass(self, glass: FloatArray, eye: Vector) -> None:
        self._drops = WindscreenDrops(glass, eye, self._slot_count)

    def advance_drops(
        self, step_s: float | None, snapshot: Snapshot, intensity: float, snow_fraction: float
    ) -> None:
        """`step_s` is None after a seek, and negative in a rewind."""
        step_count = 1
        if step_s is None:
            self._drops.radii_m[:] = 0.0
            step_count = SETTLING_STEP_COUNT
            step_s = SETTLING_STEP_S / (1 + compute_airflow_mps(snapshot) / SETTLING_AIRFLOW_MPS)
        if step_s and (intensity or self._drops.radii_m.any()):
            for _ in range(step_count):
                self._drops.advance_time(abs(step_s), snapshot, intensity, snow_fraction)

    def draw_drops(self, model: NodePath, in_cockpit: bool) -> bool:
        """Return whether any drop is drawn."""
        drops = self._drops
        is_visible = in_cockpit and bool(drops.radii_m.any())
        self._batch.set_quad_count(self._slot_count * is_visible)
        if is_visible:
            self._batch.node.set_transform(model.get_transform())
            speeds_mps = np.linalg.norm(drops.velocities_mps, axis=1) + 1e-9
            trails_s = np.minimum(drops.runs_m, MAX_TRAIL_M) / speeds_mps
            texels = self._data.map_texels().reshape(-1, 8)
            texels[:, :3], texels[:, 3] = drops.positions_m, drops.radii_m
            texels[:, 4:7] = drops.velocities_mps * -np.minimum(trails_s, TRAIL_TIME_S)[:, None]
            texels[:, 7] = drops.frozen_fractions
        return is_visible
