"""Draws foam and waves on the water's surface. wake.vert animates each mark from its age."""

from typing import NamedTuple

import numpy as np
from panda3d.core import NodePath, Texture, TransparencyAttrib

from game.render.meshes import make_geom, make_grid_indices, make_texture
from game.render.quality import QualityPreset
from game.render.scenery.draw_order import DrawLayer
from game.render.scenery.instancing import InstanceBatch
from game.render.scenery.terrain_lighting import quantize_to_bytes
from game.render.shader_loader import REFLECTION_CAMERA_MASK, load_shader
from game.world.raster_filters import blur_grid

_GRID_SIZE = 5  # vertices across a mark, so that it follows the waves
_RECORDS_PER_INSTANCE, _ROWS_PER_RECORD = 8, 8
_PATTERN_SIZE_PX = 128


class WakeMark(NamedTuple):
    """A ring, or one end of a trail's segment. The order is that of wake.vert's four rows."""

    east_m: float
    north_m: float
    alt_m: float
    start_s: float
    right_east: float
    right_north: float
    current_east_mps: float
    current_north_mps: float
    half_width_m: float
    spread_mps: float
    length_m: float  # half of a ring's straight sides, or the distance along a trail
    lifetime_s: float
    foam: float
    wave: float
    wind_wave_scale: float  # WaterSample.wave_height_m / the sea state's
    padding: float = 0.0

    def get_position(self, clock_s: float) -> complex:
        """Return east + 1j × north, after the current has carried the mark until `clock_s`."""
        current = complex(self.current_east_mps, self.current_north_mps)
        return complex(self.east_m, self.north_m) + current * (clock_s - self.start_s)


def make_foam_pattern() -> Texture:
    """Return a tiling lace (red) and a smooth noise (green)."""
    rng = np.random.default_rng(5)
    fine, medium, coarse = (
        (noise - noise.mean()) / noise.std()
        for steps in ((1,), (1, 1, 2), (1, 2, 3, 5))
        for noise in [blur_grid(rng.random((_PATTERN_SIZE_PX, _PATTERN_SIZE_PX)), steps)]
    )
    lace = 0.74 - 0.3 * np.abs(medium) + 0.09 * fine + 0.08 * coarse
    texels = np.dstack([lace, 0.5 + 0.17 * coarse, lace, lace]).clip(0, 1)
    return make_texture("foam", quantize_to_bytes(texels), repeat=True, mipmaps=True)


class WakeMesh:
    """Holds `capacity` records, each a ring or a segment between two marks, until they expire."""

    def __init__(
        self, root: NodePath, quality: QualityPreset, pattern: Texture, capacity: int, is_ring: bool
    ) -> None:
        row_count = _GRID_SIZE if is_ring else 2
        along, across = np.mgrid[-1 : 1 : row_count * 1j, -1 : 1 : _GRID_SIZE * 1j].reshape(2, -1)
        copies = np.arange(_RECORDS_PER_INSTANCE)
        geom = make_geom(
            np.add.outer(copies * len(along), make_grid_indices(row_count, _GRID_SIZE)),
            np.tile(np.column_stack([across, along, 0 * along]), (len(copies), 1)),
            copy_index=copies.repeat(len(along)),
        )
        self._batch = InstanceBatch(root, "wake", geom, _RECORDS_PER_INSTANCE * _ROWS_PER_RECORD)
        node = self._batch.node
        node.set_shader(load_shader("wake", quality, *["RING"] * is_ring))
        node.set_shader_inputs(foam_pattern=pattern, clock_s=0.0)
        node.set_transparency(TransparencyAttrib.M_premultiplied_alpha)
        node.set_depth_write(False)
        node.set_two_sided(True)
        DrawLayer.PATHS.assign_node(node)  # before the aircraft, which then covers it
        node.hide(REFLECTION_CAMERA_MASK)
        self._records = np.zeros((capacity, 2, len(WakeMark._fields)), np.float32)
        self._expiries_s = np.zeros(capacity)

    def clear(self) -> None:
        self._expiries_s.fill(0.0)

    def write_record(self, first: WakeMark, last: WakeMark, index: int | None = None) -> int:
        """Replace record `index`, or else the next to expire, and return its index."""
        index = int(self._expiries_s.argmin()) if index is None else index
        self._records[index] = first, last
        self._expiries_s[index] = last.start_s + last.lifetime_s
        return index

    def upload_records(self, clock_s: float) -> None:
        records = self._records[self._expiries_s > clock_s]
        self._batch.set_instances(records.reshape(-1, 4))
        if len(records):
            self._batch.node.set_shader_input("clock_s", clock_s)

    def destroy_nodes(self) -> None:
        self._batch.node.remove_node()
