"""Moves material factors into a vertex attribute, so that a mesh needs fewer draw calls."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.common.gltf_container import GltfDocument

BACKLIT_MATERIAL, FABRIC_MATERIAL = "panel", "fabric"
_TRIANGLES_MODE = 4
_MERGEABLE_ATTRIBUTES = {"POSITION", "NORMAL", "COLOR_0", "TEXCOORD_0", "SURFACE"}


class Primitive(NamedTuple):
    entry: GltfDocument
    material: GltfDocument
    arrays: dict[str, NDArray[Any]]
    indices: NDArray[Any] | None
    targets: list[dict[str, NDArray[Any]]]


def make_surface_array(material: GltfDocument, vertex_count: int) -> NDArray[np.float32]:
    """Return the attribute `surface` of aircraft.glsl. The defaults are those of glTF 2.0."""
    pbr = material.get("pbrMetallicRoughness", {})
    has_sheen = "KHR_materials_sheen" in material.get("extensions", {})
    row = (
        pbr.get("metallicFactor", 1.0),
        pbr.get("roughnessFactor", 1.0),
        has_sheen or material.get("name") == FABRIC_MATERIAL,
        "baseColorTexture" in pbr,
    )
    return np.tile(np.array(row, "<f4").clip(0, 1), (vertex_count, 1))


def merge_primitives(primitives: list[Primitive]) -> list[Primitive]:
    """Append each primitive to an earlier one whose render state can also draw it."""
    merged: list[Primitive] = []
    for primitive in primitives:
        for index, host in enumerate(merged):
            if _can_merge(host, primitive):
                merged[index] = _concatenate_primitives(host, primitive)
                break
        else:
            merged.append(primitive)
    return merged


def _get_merge_key(primitive: Primitive) -> object | None:
    """Return what two merged primitives must share, or None if `primitive` cannot be merged."""
    material, arrays = primitive.material, primitive.arrays
    if (
        primitive.targets
        or primitive.indices is None
        or primitive.entry.get("mode", _TRIANGLES_MODE) != _TRIANGLES_MODE
        or not {"NORMAL", "COLOR_0"} <= arrays.keys() <= _MERGEABLE_ATTRIBUTES
        or material.get("alphaMode", "OPAQUE") != "OPAQUE"
        or material.get("name") == BACKLIT_MATERIAL
    ):
        return None
    base_colour = material.get("pbrMetallicRoughness", {}).get("baseColorFactor")
    colours = arrays["COLOR_0"]
    return base_colour, material.get("doubleSided", False), colours.shape[1], colours.dtype


def _can_merge(host: Primitive, guest: Primitive) -> bool:
    """A small untextured `guest` joins a textured `host`: lookups cost less than a draw call."""
    host_texture, guest_texture = (
        primitive.material.get("pbrMetallicRoughness", {}).get("baseColorTexture", {}).get("index")
        for primitive in (host, guest)
    )
    is_small = len(guest.arrays["POSITION"]) < len(host.arrays["POSITION"])
    key = _get_merge_key(host)
    return (
        key is not None
        and key == _get_merge_key(guest)
        and (guest_texture == host_texture or (guest_texture is None and is_small))
    )


def _concatenate_primitives(host: Primitive, guest: Primitive) -> Primitive:
    assert host.indices is not None and guest.indices is not None
    zero_uvs = np.zeros((len(guest.arrays["POSITION"]), 2), "<f4")
    arrays = {
        name: np.vstack([rows, guest.arrays.get(name, zero_uvs)])
        for name, rows in host.arrays.items()
    }
    offset = len(host.arrays["POSITION"])
    indices = np.vstack([host.indices, guest.indices.astype("<u4") + offset])
    index_dtype = "<u2" if len(arrays["POSITION"]) < 0xFFFF else "<u4"
    return host._replace(arrays=arrays, indices=indices.astype(index_dtype))
