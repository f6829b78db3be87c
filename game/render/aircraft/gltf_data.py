"""Reads a glTF file's buffers, images and accessors, and checks that each lies within its data."""

import base64
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import unquote

import msgspec
import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from game.aircraft.aircraft_file import MAX_MODEL_BYTES
from game.common.errors import InputError
from game.common.gltf_container import GltfDocument, split_gltf

COMPONENT_DTYPES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
COMPONENT_COUNTS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT2": 4, "MAT3": 9, "MAT4": 16}
_EXPORT_ADVICE_BY_EXTENSION = {
    "KHR_draco_mesh_compression": 'turn off "Compression" (Draco)',
    "KHR_mesh_quantization": "turn off quantisation (gltfpack: -noq)",
    "EXT_meshopt_compression": "turn off meshopt compression (gltfpack: leave out -c)",
    "KHR_texture_basisu": "turn off KTX2 textures, and use PNG or JPEG",
    "EXT_texture_webp": 'set "Images" to PNG or JPEG, not WebP',
    "EXT_mesh_gpu_instancing": 'turn off "GPU Instances"',
}
# The game ignores lights, and the material extensions only refine the base colour's shading.
_ACCEPTED_EXTENSIONS = ("KHR_texture_transform", "KHR_lights_punctual", "KHR_materials_")

NonNegativeInt = Annotated[int, Meta(ge=0)]


class _BufferView(msgspec.Struct, rename="camel"):
    buffer: NonNegativeInt
    byte_length: NonNegativeInt
    byte_offset: NonNegativeInt = 0
    byte_stride: Annotated[int, Meta(ge=4, le=252)] | None = None


class _ArrayLocation(msgspec.Struct, rename="camel", kw_only=True):
    buffer_view: NonNegativeInt | None = None
    byte_offset: NonNegativeInt = 0


class _SparseIndices(_ArrayLocation):
    component_type: Literal[5121, 5123, 5125]


class _Sparse(msgspec.Struct):
    count: NonNegativeInt
    indices: _SparseIndices
    values: _ArrayLocation


class _Accessor(_ArrayLocation):
    count: NonNegativeInt
    type: str = "SCALAR"
    component_type: int = 5126
    normalized: bool = False
    sparse: _Sparse | None = None


class _GltfLayout(msgspec.Struct, rename="camel"):
    buffer_views: tuple[_BufferView, ...] = ()
    accessors: tuple[_Accessor, ...] = ()


def _check_size(size_bytes: int) -> None:
    if size_bytes > MAX_MODEL_BYTES:
        raise InputError(f"the model is larger than the limit of {MAX_MODEL_BYTES / 1e6:g} MB")


def _check_required_extensions(document: GltfDocument) -> None:
    for name in document.get("extensionsRequired", ()):
        if not name.startswith(_ACCEPTED_EXTENSIONS):
            advice = _EXPORT_ADVICE_BY_EXTENSION.get(name, "turn off the option that adds it")
            raise InputError(
                f"extensionsRequired: {name[:60]!r} is not supported; export again, and {advice}"
            )


class GltfReader:
    def __init__(self, path: Path) -> None:
        self._directory, self._bytes_read = path.parent, 0
        self.document, self._binary = split_gltf(self._read_file(path))
        _check_required_extensions(self.document)
        self._layout = msgspec.convert(self.document, _GltfLayout)
        # An accessor with no buffer view takes memory, but no space in the file.
        _check_size(sum(a.count * COMPONENT_COUNTS[a.type] for a in self._layout.accessors))
        _check_size(sum(entry.get("byteLength", 0) for entry in self.document.get("buffers", ())))
        self._buffers = [
            self._read_uri(buffer["uri"]) if "uri" in buffer else self._binary
            for buffer in self.document.get("buffers", ())
        ]

    def read_image(self, index: int) -> bytes:
        image = self.document["images"][index]
        if "uri" in image:
            return self._read_uri(image["uri"])
        return bytes(self._get_view(image["bufferView"]))

    def read_accessor(self, index: int) -> NDArray[Any]:
        """Return one row for each element. Normalised integers become floats."""
        accessor, label = self._layout.accessors[index], f"accessors[{index}]"
        dtype = np.dtype(COMPONENT_DTYPES[accessor.component_type])
        column_count = COMPONENT_COUNTS[accessor.type]
        rows = self._read_array(label, accessor, dtype, (accessor.count, column_count))
        if sparse := accessor.sparse:
            index_dtype = np.dtype(COMPONENT_DTYPES[sparse.indices.component_type])
            if sparse.count > accessor.count:
                raise InputError(f"{label}: sparse.count exceeds count, {accessor.count}")
            indices = self._read_array(label, sparse.indices, index_dtype, (sparse.count, 1))
            shape = sparse.count, column_count
            rows[indices[:, 0]] = self._read_array(label, sparse.values, dtype, shape)
        if accessor.normalized and dtype.kind != "f":
            rows = (rows / np.iinfo(dtype).max).clip(min=-1).astype("<f4")
        return rows

    def _read_array(
        self, label: str, location: _ArrayLocation, dtype: np.dtype[Any], shape: tuple[int, int]
    ) -> NDArray[Any]:
        if location.buffer_view is None:
            return np.zeros(shape, dtype)
        view, element_size = self._get_view(location.buffer_view), dtype.itemsize * shape[1]
        stride = self._layout.buffer_views[location.buffer_view].byte_stride or element_size
        if stride < element_size:
            raise InputError(f"{label}: element size {element_size} exceeds byteStride {stride}")
        end = location.byte_offset + (shape[0] - 1) * stride + element_size
        if end > len(view):
            raise InputError(
                f"{label}: ends at byte {end}, but its buffer view has {len(view)} bytes"
            )
        return np.ndarray(shape, dtype, view, location.byte_offset, (stride, dtype.itemsize)).copy()

    def _get_view(self, index: int) -> memoryview:
        view = self._layout.buffer_views[index]
        buffer, end = self._buffers[view.buffer], view.byte_offset + view.byte_length
        if end > len(buffer):
            raise InputError(
                f"bufferViews[{index}]: ends at byte {end}, but its buffer has {len(buffer)} bytes"
            )
        return memoryview(buffer)[view.byte_offset : end]

    def _read_uri(self, uri: str) -> bytes:
        if uri.startswith("data:"):
            return base64.b64decode(uri.partition(",")[2])
        return self._read_file(self._directory / unquote(uri))

    def _read_file(self, path: Path) -> bytes:
        size_bytes = path.stat().st_size
        self._bytes_read += size_bytes
        _check_size(self._bytes_read)
        with path.open("rb") as file:
            return file.read(size_bytes)
