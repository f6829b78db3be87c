"""Small pieces of skin that a break throws. They use the model's own material and colours."""

from typing import NamedTuple

import numpy as np
from panda3d.core import CullFaceAttrib, GeomNode, NodePath, RenderState

from game.common.coordinates import Vector
from game.common.units import GRAVITY_MPS2
from game.render.aircraft.mesh_cutting import BODY_POSITION, VertexLayout
from game.render.frame_context import FrameContext
from game.render.meshes import make_geom
from game.world.terrain import FloatArray, Terrain

FRAGMENT_COUNT, FRAGMENTS_PER_BREAK = 49, 7
RADIUS_RANGE_M = (0.09, 0.3)
DRAG_TIME_S, SPIN_RAD_PER_S, REST_HEIGHT_M = 0.55, 9.0, 0.05
SPREAD_MPS, MAX_SPEED_MPS = 7.0, 22.0
# A crumpled quadrilateral of unit radius, folded along its first diagonal.
_CORNERS = np.array([(-1, 0, 0), (-0.1, -0.6, 0.22), (1, 0.1, 0), (0.3, 0.55, 0.16)])
_TRIANGLES = np.array([(0, 1, 2), (0, 2, 3)])


class SkinSample(NamedTuple):
    rows: FloatArray  # one vertex for each fragment
    layout: VertexLayout
    state: RenderState
    area_m2: float  # of the triangles that were sampled


def measure_areas_m2(triangles: FloatArray) -> FloatArray:
    a, b, c = triangles[..., BODY_POSITION].swapaxes(0, 1)
    return np.asarray(np.linalg.norm(np.cross(b - a, c - a), axis=1) / 2)


def sample_skin(triangles: FloatArray, layout: VertexLayout, state: RenderState) -> SkinSample:
    totals_m2 = measure_areas_m2(triangles).cumsum()
    indices = totals_m2.searchsorted(np.linspace(0, totals_m2[-1], FRAGMENT_COUNT, endpoint=False))
    return SkinSample(triangles[indices].mean(axis=1), layout, state, float(totals_m2[-1]))


class SkinFragments:
    def __init__(self, parent: NodePath, terrain: Terrain, skin: SkinSample) -> None:
        self._terrain, self._skin = terrain, skin
        self._geom_node = GeomNode("skin fragments")
        self.node = parent.attach_new_node(self._geom_node)
        self._rng = rng = np.random.default_rng(5)
        radii_m = rng.uniform(*RADIUS_RANGE_M, (FRAGMENT_COUNT, 1, 1))
        self._corners = _CORNERS * radii_m * rng.uniform(0.6, 1.3, (FRAGMENT_COUNT, 4, 1))
        self._rows = np.repeat(rng.permutation(skin.rows)[:, None], len(_CORNERS), axis=1)
        self._positions, self._velocities = np.zeros((2, FRAGMENT_COUNT, 3))
        self._headings, self._tilts = rng.uniform(0, 6.3, (2, FRAGMENT_COUNT))
        self._is_airborne = np.zeros(FRAGMENT_COUNT, bool)
        self._count = 0
        self._anchor: Vector = (0.0, 0.0, 0.0)  # Vertices are relative to it, for precision.

    def spawn_fragments(self, position: Vector, velocity_mps: Vector) -> None:
        if not self._count:
            self._anchor = position
        new = slice(self._count, self._count + FRAGMENTS_PER_BREAK)
        self._count += FRAGMENTS_PER_BREAK
        velocity = np.array(velocity_mps)
        velocity *= MAX_SPEED_MPS / max(float(np.linalg.norm(velocity)), MAX_SPEED_MPS)
        spread = self._rng.uniform((-1, -1, 0.2), (1, 1, 1.4), (FRAGMENTS_PER_BREAK, 3))
        self._positions[new], self._velocities[new] = position, velocity + SPREAD_MPS * spread
        self._is_airborne[new] = True

    def update_fragments(self, frame: FrameContext, root: NodePath) -> None:
        self.node.set_pos_quat(root, frame.to_scene_position(self._anchor), (1, 0, 0, 0))
        if not self._is_airborne.any():
            return
        dt_s, moving = frame.dt_s, self._is_airborne.copy()
        drift_mps = np.subtract(frame.snapshot.wind_mps, (0, 0, GRAVITY_MPS2 * DRAG_TIME_S))
        self._velocities += (drift_mps - self._velocities) * -np.expm1(-dt_s / DRAG_TIME_S)
        self._positions[moving] += self._velocities[moving] * dt_s
        self._tilts[moving] += SPIN_RAD_PER_S * dt_s
        east_m, north_m, alt_m = self._positions[moving].T
        heights_m = alt_m - self._terrain.get_elevations_m(east_m, north_m)
        for index in np.flatnonzero(moving)[heights_m < REST_HEIGHT_M]:
            self._land_fragment(int(index))
        self._rebuild_geom()

    def _land_fragment(self, index: int) -> None:
        """Lay the fragment along the slope."""
        east_m, north_m, _ = self._positions[index].tolist()
        elevation_m, east_slope, north_slope = self._terrain.get_tangent_plane(east_m, north_m)
        self._positions[index, 2], self._is_airborne[index] = elevation_m + REST_HEIGHT_M, False
        self._tilts[index] = np.arctan(np.hypot(east_slope, north_slope))
        self._headings[index] = np.arctan2(-east_slope, north_slope)

    def _rebuild_geom(self) -> None:
        count, columns = self._count, self._skin.layout.columns
        headings, tilts = self._headings[:count], self._tilts[:count]
        cos, sin, tilt_cos, tilt_sin = (
            np.cos(headings),
            np.sin(headings),
            np.cos(tilts),
            np.sin(tilts),
        )
        axes = np.array(
            [
                [cos, sin, 0 * cos],
                [-sin * tilt_cos, cos * tilt_cos, tilt_sin],
                [sin * tilt_sin, -cos * tilt_sin, tilt_cos],
            ]
        ).transpose(2, 0, 1)
        rows = self._rows[:count]
        centres = self._positions[:count, None] - self._anchor
        rows[..., columns["vertex"]] = self._corners[:count] @ axes + centres
        rows[..., columns["normal"]] = axes[:, None, 2]
        vertices = rows.reshape(count * len(_CORNERS), -1)
        indices = np.add.outer(len(_CORNERS) * np.arange(count), _TRIANGLES)
        geom = make_geom(indices, **{name: vertices[:, at] for name, at in columns.items()})
        two_sided = CullFaceAttrib.make(CullFaceAttrib.M_cull_none)
        self._geom_node.remove_all_geoms()
        self._geom_node.add_geom(geom, self._skin.state.set_attrib(two_sided))
