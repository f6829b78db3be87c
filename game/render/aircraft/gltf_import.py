"""Loads a glTF model through panda3d-gltf, after rewriting it into the subset that it reads right.

The library misreads sparse, normalised and padded accessors and second colour sets, and Panda3D
crashes when it reads past the end of an array. So every array is decoded and packed again.
"""

import io
import math
from pathlib import Path
from typing import Any, NamedTuple

import gltf
import msgspec
import numpy as np
from gltf._converter import Converter
from gltf.parseutils import parse_glb_data
from numpy.typing import NDArray
from panda3d.core import Filename, NodePath

from game.common.errors import InputError
from game.common.gltf_container import GltfDocument, join_gltf
from game.common.livery import is_valid_registration
from game.render.aircraft.gltf_data import COMPONENT_DTYPES, GltfReader, NonNegativeInt
from game.render.aircraft.gltf_merge import Primitive, make_surface_array, merge_primitives
from game.render.aircraft.paint import PAINT_TEXTURE_NAME, FactoryPaint, Rgb

MAX_UNPACKED_BYTES = 512_000_000
_KEPT_ATTRIBUTES = ("POSITION", "NORMAL", "COLOR_0", "JOINTS_0", "WEIGHTS_0")
_COMPONENT_TYPES = {np.dtype(dtype): code for code, dtype in COMPONENT_DTYPES.items()}
_TYPES_BY_COLUMN_COUNT = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


class ImportedModel(NamedTuple):
    model: NodePath
    paint: FactoryPaint | None
    registration: str  # the text on the model's decals, or "" if it declares none


class _Converter(Converter):  # type: ignore[misc]
    def calculate_tangents(self, geom: object) -> None:
        """No shader reads tangents, and the library computes them in a Python loop."""


class _PaintExtras(msgspec.Struct):
    texture: NonNegativeInt
    mask: NonNegativeInt
    base: Rgb
    trim: Rgb


def import_gltf(path: Path) -> ImportedModel:
    reader = GltfReader(path)
    extras = reader.document.get("extras")
    extras = extras if isinstance(extras, dict) else {}
    paint = _read_paint(reader, extras["paint"]) if "paint" in extras else None
    registration = extras.get("registration")
    if not (isinstance(registration, str) and is_valid_registration(registration)):
        registration = ""
    settings = gltf.GltfSettings(no_srgb=True, skip_animations=True)
    converter = _Converter(Filename.from_os_specific(str(path)), settings)
    converter.update(parse_glb_data(io.BytesIO(_Repacker(reader).to_bytes())))
    return ImportedModel(NodePath(converter.active_scene.node()), paint, registration)


def _read_paint(reader: GltfReader, entry: object) -> FactoryPaint:
    """Also name the paint's image, so that its texture can be found in the loaded model."""
    try:
        extras = msgspec.convert(entry, _PaintExtras)
    except msgspec.ValidationError as error:
        raise InputError(f"extras.paint: {error}") from None
    textures = reader.document.get("textures", ())
    if max(extras.texture, extras.mask) >= len(textures):
        raise InputError(f"extras.paint: texture and mask must be less than {len(textures)}")
    image_index, mask_index = (textures[i]["source"] for i in (extras.texture, extras.mask))
    reader.document["images"][image_index]["name"] = PAINT_TEXTURE_NAME
    return FactoryPaint(
        extras.base, extras.trim, reader.read_image(image_index), reader.read_image(mask_index)
    )


def _transform_uvs(uvs: NDArray[Any], transform: GltfDocument) -> NDArray[Any]:
    """Apply a KHR_texture_transform: scale, then rotate anticlockwise, then offset."""
    angle = transform.get("rotation", 0.0)
    rotation = np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])
    scaled = uvs * transform.get("scale", (1, 1))
    return np.asarray(scaled @ rotation + transform.get("offset", (0, 0)), "<f4")


class _Repacker:
    def __init__(self, reader: GltfReader) -> None:
        self._reader, self._document = reader, reader.document
        self._binary = bytearray()
        self._views: list[GltfDocument] = []
        self._accessors: list[GltfDocument] = []

    def to_bytes(self) -> bytes:
        document = self._document
        children = [i for node in document.get("nodes", ()) for i in node.get("children", ())]
        if len(set(children)) < len(children):
            raise InputError("nodes: a node has two parents")
        for index, mesh in enumerate(document.get("meshes", ())):
            primitives = [self._read_primitive(p, f"meshes[{index}]") for p in mesh["primitives"]]
            mesh["primitives"] = [self._pack_primitive(p) for p in merge_primitives(primitives)]
        for skin in document.get("skins", ()):
            if (index := skin.get("inverseBindMatrices")) is not None:
                skin["inverseBindMatrices"] = self._add_accessor(self._reader.read_accessor(index))
        self._repack_textures()
        document.pop("animations", None)
        document.update(bufferViews=self._views, accessors=self._accessors, buffers=[])
        # Without a binary chunk, the result would be plain JSON and not GLB.
        return join_gltf(document, bytes(self._binary) or bytes(4))

    def _read_primitive(self, primitive: GltfDocument, label: str) -> Primitive:
        read_accessor, attributes = self._reader.read_accessor, primitive["attributes"]
        arrays = {
            name: read_accessor(attributes[name]) for name in _KEPT_ATTRIBUTES if name in attributes
        }
        vertex_count = len(arrays["POSITION"])
        material_index = primitive.get("material")
        material = {} if material_index is None else self._document["materials"][material_index]
        if (uvs := self._read_uvs(primitive, material)) is not None:
            arrays["TEXCOORD_0"] = uvs
        arrays["SURFACE"] = make_surface_array(material, vertex_count)
        targets = [
            {name: read_accessor(target[name]) for name in ("POSITION", "NORMAL") if name in target}
            for target in primitive.get("targets", ())
        ]
        counts = sorted({len(rows) for table in (arrays, *targets) for rows in table.values()})
        if len(counts) > 1:
            raise InputError(f"{label}: attributes have different counts: {counts}")
        indices = None
        if "indices" in primitive:
            indices = read_accessor(primitive["indices"])
            if (max_index := indices.max(initial=0)) >= vertex_count:
                raise InputError(f"{label}: index {max_index} exceeds its {vertex_count} vertices")
        return Primitive(primitive, material, arrays, indices, targets)

    def _pack_primitive(self, primitive: Primitive) -> GltfDocument:
        entry, _, arrays, indices, targets = primitive
        if (uvs := arrays.pop("TEXCOORD_0", None)) is not None:
            # The library flips v in a slow Python loop, but only for the upper-case name.
            arrays["texcoord_0"] = (uvs * (1, -1) + (0, 1)).astype("<f4")
        if indices is not None:
            entry["indices"] = self._add_accessor(indices)
        entry["attributes"], *entry["targets"] = (
            {name: self._add_accessor(rows) for name, rows in table.items()}
            for table in (arrays, *targets)
        )
        return entry

    def _read_uvs(self, primitive: GltfDocument, material: GltfDocument) -> NDArray[Any] | None:
        """Return the coordinates that the base colour texture uses, with its transform applied."""
        texture = material.get("pbrMetallicRoughness", {}).get("baseColorTexture", {})
        transform = texture.get("extensions", {}).get("KHR_texture_transform", {})
        set_index = transform.get("texCoord", texture.get("texCoord", 0))
        index = primitive["attributes"].get(f"TEXCOORD_{set_index}")
        if index is None:
            return None
        return _transform_uvs(self._reader.read_accessor(index), transform)

    def _repack_textures(self) -> None:
        """Keep only base colour textures: no shader reads the other maps."""
        document, new_indices = self._document, dict[int, int]()
        for material in document.get("materials", ()):
            for key in ("normalTexture", "emissiveTexture"):
                material.pop(key, None)
            pbr = material.setdefault("pbrMetallicRoughness", {})
            pbr.pop("metallicRoughnessTexture", None)
            if texture := pbr.get("baseColorTexture"):
                new_index = new_indices.setdefault(texture["index"], len(new_indices))
                pbr["baseColorTexture"] = {"index": new_index}
        document["textures"] = [document["textures"][index] for index in new_indices]
        for index in {texture["source"] for texture in document["textures"]}:
            data = self._reader.read_image(index)
            document["images"][index] = {
                "name": document["images"][index].get("name", ""),
                "bufferView": self._add_view(data),
                "mimeType": "image/png" if data.startswith(b"\x89PNG") else "image/jpeg",
            }

    def _add_accessor(self, rows: NDArray[Any]) -> int:
        self._accessors.append(
            {
                "bufferView": self._add_view(rows.tobytes()),
                "count": len(rows),
                "type": _TYPES_BY_COLUMN_COUNT[rows.shape[1]],
                "componentType": _COMPONENT_TYPES[rows.dtype],
            }
        )
        return len(self._accessors) - 1

    def _add_view(self, data: bytes) -> int:
        if len(self._binary) + len(data) > MAX_UNPACKED_BYTES:
            raise InputError(f"the meshes unpack to more than {MAX_UNPACKED_BYTES / 1e6:g} MB")
        self._views.append({"buffer": 0, "byteOffset": len(self._binary), "byteLength": len(data)})
        self._binary += data + bytes(-len(data) % 4)
        return len(self._views) - 1
