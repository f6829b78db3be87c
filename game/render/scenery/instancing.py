"""Instanced drawing and frustum culling."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from panda3d.core import Camera, Geom, NodePath

from game.common.coordinates import Vector
from game.render.frame_context import FrameContext
from game.render.meshes import DataTexture, attach_geom, disable_culling
from game.render.shader_constants import INSTANCE_TEXTURE_WIDTH

InstanceArray = NDArray[np.float32]
NO_INSTANCES = np.zeros((0, 4), np.float32)
_ALL_ALTITUDES_M = (-math.inf, math.inf)


class InstanceBatch:
    """Draws many copies of one mesh. The shader reads a vec4 per copy through instancing.glsl.

    A buffer texture would be simpler, but Mesa then recompiles the shader during flight whenever
    the preceding draw call changes.

    A small `geom` contains `copies_per_instance` copies, because in the software renderer an
    instance costs more than a few triangles. Unused copies read a vec4 of zeros.
    """

    def __init__(
        self, parent: NodePath, name: str, geom: Geom, copies_per_instance: int = 1
    ) -> None:
        self.node = attach_geom(parent, name, geom)
        disable_culling(self.node)
        self._copies_per_instance = copies_per_instance
        self._data = DataTexture(name, INSTANCE_TEXTURE_WIDTH)
        self._instance_count = -1
        self.node.set_shader_inputs(
            instance_data=self._data.texture, copies_per_instance=copies_per_instance
        )
        # Drivers compile a shader at its first draw. Force that draw in the first frame.
        self._min_instance_count = 1

    @property
    def is_empty(self) -> bool:
        return self._instance_count == 0

    def set_instances(self, instances: InstanceArray) -> None:
        if len(instances):
            self._upload_instances(instances)
        self.set_draw_count(len(instances))

    def _upload_instances(self, instances: InstanceArray) -> None:
        required_count = len(instances) + self._copies_per_instance
        if required_count > len(self._data):
            self._data.set_height(
                2 ** math.ceil(math.log2(required_count / INSTANCE_TEXTURE_WIDTH))
            )
        texels = self._data.map_texels()
        texels[: len(instances)] = instances
        texels[len(instances) : required_count] = 0.0

    def set_draw_count(self, count: int) -> None:
        instance_count = max(-(-count // self._copies_per_instance), self._min_instance_count)
        self._min_instance_count = 0
        if instance_count == self._instance_count:
            return
        if instance_count == 0:  # Panda3D draws one instance when the count is 0
            self.node.stash()
        elif self._instance_count == 0:
            self.node.unstash()
        self._instance_count = instance_count
        self.node.set_instance_count(instance_count)


class Frustum:
    """The four side planes of the camera's frustum, in world coordinates.

    With `mirror_height_m`, it also contains its own reflection about that altitude. Weather narrows
    `max_range_m` and `altitude_range_m` to what its cloud and haze leave visible.
    """

    def __init__(
        self,
        camera: NodePath[Camera],
        root: NodePath,
        frame: FrameContext,
        mirror_height_m: float | None = None,
    ) -> None:
        self.max_range_m, self.altitude_range_m = math.inf, _ALL_ALTITUDES_M
        self._position = np.array(frame.camera_position, np.float32)[:, None]
        rotation = camera.get_quat(root)
        planes = _compute_plane_normals(*camera.node().get_lens().get_fov())
        self._normals = np.array([tuple(rotation.xform(normal)) for normal in planes], np.float32)
        self._offsets = self._normals @ self._position
        if mirror_height_m is not None:
            mirrored_offsets = self._offsets - 2 * mirror_height_m * self._normals[:, 2:]
            self._offsets = np.vstack([self._offsets, mirrored_offsets])
            self._normals = np.vstack(
                [self._normals, self._normals * np.array((1, 1, -1), np.float32)]
            )

    def test_spheres(
        self, centres: InstanceArray, radius_m: float | InstanceArray
    ) -> NDArray[np.bool_]:
        """Return which spheres may be visible. `centres` is 3 × n."""
        inside = _combine_plane_tests(self._normals @ centres > self._offsets - radius_m)
        return self._apply_limits(inside, centres, radius_m, radius_m)

    def test_boxes(self, boxes: InstanceArray) -> NDArray[np.bool_]:
        """Return which boxes may be visible. `boxes` is 6 × n: the centre, then the half sizes."""
        max_projections = self._normals @ boxes[:3] + np.abs(self._normals) @ boxes[3:]
        inside = _combine_plane_tests(max_projections > self._offsets)
        return self._apply_limits(inside, boxes[:3], boxes[3:], boxes[5])

    def _apply_limits(
        self,
        inside: NDArray[np.bool_],
        centres: InstanceArray,
        half_sizes_m: float | InstanceArray,
        half_heights_m: float | InstanceArray,
    ) -> NDArray[np.bool_]:
        if self.max_range_m != math.inf:
            gaps_m = np.maximum(np.abs(centres - self._position) - half_sizes_m, 0)
            inside &= np.einsum("ij,ij->j", gaps_m, gaps_m) < self.max_range_m**2
        if self.altitude_range_m != _ALL_ALTITUDES_M:
            low_m, high_m = self.altitude_range_m
            inside &= (centres[2] + half_heights_m > low_m) & (centres[2] - half_heights_m < high_m)
        return inside


def _combine_plane_tests(planes: NDArray[np.bool_]) -> NDArray[np.bool_]:
    inside: NDArray[np.bool_] = planes[0] & planes[1] & planes[2] & planes[3]
    return inside | _combine_plane_tests(planes[4:]) if len(planes) > 4 else inside


def assign_instances(
    batches: Sequence[InstanceBatch], instances: InstanceArray, batch_indices: NDArray[np.uint8]
) -> None:
    """Give `instances[i]` to `batches[batch_indices[i]]`, in order. Larger indices are dropped."""
    instances, start = instances.take(batch_indices.argsort(kind="stable"), axis=0), 0
    counts = np.bincount(batch_indices, minlength=len(batches)).tolist()
    for batch, count in zip(batches, counts, strict=False):
        if count or not batch.is_empty:
            batch.set_instances(instances[start : start + count])
        start += count


@lru_cache(maxsize=1)
def _compute_plane_normals(horizontal_fov_deg: float, vertical_fov_deg: float) -> list[Vector]:
    """Return the inward normals of the four side planes, in camera coordinates."""
    half_x, half_z = math.radians(horizontal_fov_deg / 2), math.radians(vertical_fov_deg / 2)
    cos_x, sin_x = math.cos(half_x), math.sin(half_x)
    cos_z, sin_z = math.cos(half_z), math.sin(half_z)
    return [(cos_x, sin_x, 0), (-cos_x, sin_x, 0), (0, sin_z, cos_z), (0, sin_z, -cos_z)]
