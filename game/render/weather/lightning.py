"""Draws a lightning strike's bolt, and sets the uniform with which clouds show its flash."""

import math

import numpy as np
from panda3d.core import ColorBlendAttrib, Geom, LVecBase4f, NodePath

from game.render.frame_context import FrameContext
from game.render.meshes import attach_geom, disable_culling, make_geom, make_grid_indices
from game.render.quality import QualityPreset
from game.render.shader_loader import load_shader
from game.render.uniform_arrays import make_vector_array
from game.world.terrain import FloatArray, Terrain
from game.world.weather.lightning import FLASH_DURATION_S, LightningSchedule
from game.world.weather.weather import Weather

BOLT_VARIANT_COUNT, BRANCH_COUNT, TRUNK_POINT_COUNT = 4, 5, 48
BOLT_OVERLAP_M = 60.0  # beyond the cloud's base and below the ground
GROUND_FLASH_HEIGHT_M = 250.0  # above the cloud's base


class LightningRenderer:
    """Sets the uniform of lightning.glsl on `root`."""

    def __init__(self, root: NodePath, terrain: Terrain, quality: QualityPreset) -> None:
        self._terrain = terrain
        self._weather = Weather()
        self._schedule = LightningSchedule(self._weather)
        self._uniforms = make_vector_array(2)
        root.set_shader_input("lightning", self._uniforms)
        # The bolt is drawn in every frame, mostly with no area, so no strike compiles a shader.
        self._bolt = attach_geom(root, "lightning bolt", _build_bolts())
        self._bolt.set_shader(load_shader("lightning_bolt", quality))
        self._bolt.set_attrib(
            ColorBlendAttrib.make(
                ColorBlendAttrib.M_add, ColorBlendAttrib.O_one, ColorBlendAttrib.O_one
            )
        )
        self._bolt.set_bin("transparent", 0)
        self._bolt.set_depth_write(False)
        self._bolt.set_two_sided(True)
        disable_culling(self._bolt)

    def update_frame(self, frame: FrameContext) -> None:
        if frame.environment.weather is not self._weather:
            self._weather = frame.environment.weather
            self._schedule = LightningSchedule(self._weather)
        t = frame.snapshot.t
        self._uniforms[0] = self._uniforms[1] = (0.0, 0.0, 0.0, 0.0)
        for strike in self._schedule.list_strikes(t - FLASH_DURATION_S, t):
            alt_m = strike.base_m + (strike.top_m - strike.base_m) / 3
            if strike.reaches_ground:
                alt_m = strike.base_m + GROUND_FLASH_HEIGHT_M
                ground_m = self._terrain.get_elevation_m(strike.east_m, strike.north_m)
                height_m = max(strike.base_m - ground_m, 0.0) + 2 * BOLT_OVERLAP_M
                variant, heading = strike.seed % BOLT_VARIANT_COUNT, strike.seed % math.tau
                self._uniforms[1] = (ground_m - BOLT_OVERLAP_M, height_m, variant, heading)
            position = frame.to_scene_position((strike.east_m, strike.north_m, alt_m))
            self._uniforms[0] = LVecBase4f(position, strike.compute_brightness(t))

    def destroy_nodes(self) -> None:
        self._bolt.remove_node()


def _generate_path(rng: np.random.Generator, point_count: int, lean: float) -> FloatArray:
    """Return a random walk down from the origin. The trunk's height is 1."""
    bends = rng.normal(0.0, 0.3, (point_count, 2)).cumsum(axis=0)
    steps = rng.normal(0.0, 0.55, (point_count, 2)) + 0.3 * bends + rng.normal(0.0, lean, 2)
    points = np.column_stack([steps, -np.ones(point_count)]).cumsum(axis=0)
    return np.asarray((points - points[0]) / (TRUNK_POINT_COUNT - 1))


def _build_bolts() -> Geom:
    """Return ribbons. `ribbon` holds a vertex's side (-1 or 1), intensity and variant."""
    rng = np.random.default_rng(2)
    triangles, vertices, ribbons = [], [], []
    vertex_count = 0
    for variant in range(BOLT_VARIANT_COUNT):
        trunk = _generate_path(rng, TRUNK_POINT_COUNT, 0.0)
        trunk -= trunk[-1]
        channels = [(trunk, np.ones(len(trunk)))]
        for start in rng.integers(2, TRUNK_POINT_COUNT * 2 // 3, BRANCH_COUNT).tolist():
            branch = trunk[start] + _generate_path(rng, (TRUNK_POINT_COUNT - start) // 2, 0.8)
            channels.append((branch, np.linspace(0.4, 0.0, len(branch))))
        for points, intensities in channels:
            triangles.append(make_grid_indices(len(points), 2) + vertex_count)
            vertices.append(np.repeat(points, 2, axis=0))
            ribbons += [(side, value, variant) for value in intensities for side in (-1, 1)]
            vertex_count += 2 * len(points)
    return make_geom(np.vstack(triangles), np.vstack(vertices), ribbon=ribbons)
