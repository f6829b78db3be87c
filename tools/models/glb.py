"""A tree of named parts, and its encoding as binary glTF."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pygltflib as gl
from numpy.typing import NDArray
from PIL import Image

from game.render.modelling.materials import (
    INHERITED_MATERIAL_ID,
    MATERIAL_NAMES,
    MATERIALS,
    ImageName,
    MaterialName,
)
from game.render.modelling.mesh import GAMMA, Array, Mesh, to_array
from game.render.modelling.palette import BARE_METALS
from tools.models.livery import LiveryAtlas
from tools.models.tiles import draw_tile

BODY_TO_GLTF = to_array([[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]])
JPEG_QUALITY = 85


@dataclass(frozen=True)
class Part:
    """A glTF node. `mesh` and `hinge`, the node's transform, are both in body axes."""

    name: str
    mesh: Mesh | None = None
    hinge: Array = field(default_factory=lambda: np.eye(4))
    children: Sequence[Part] = ()
    material: MaterialName = "painted_metal"  # of the vertices that name none


@dataclass(frozen=True)
class ModelSource:
    parts: Sequence[Part]
    atlas: LiveryAtlas
    images: Mapping[ImageName, Image.Image]
    registration: str = ""


def encode_glb(model: ModelSource) -> bytes:
    return _GlbWriter(model).to_bytes()


class _GlbWriter:
    def __init__(self, model: ModelSource) -> None:
        self._file = gl.GLTF2(asset=gl.Asset(generator="Gravelbar tools.models"), scene=0)
        self._blob = bytearray()
        self._model = model
        self._material_indices: dict[MaterialName, int] = {}
        self._texture_indices = {
            "livery": self._add_texture(model.atlas.image, gl.LINEAR_MIPMAP_NEAREST)
        }
        for name, image in model.images.items():
            # The panel is seen at about its own resolution, so it needs no mipmaps.
            min_filter = gl.LINEAR if name == "panel" else gl.LINEAR_MIPMAP_LINEAR
            self._texture_indices[name] = self._add_texture(image, min_filter)
        self._file.extras = {
            "paint": {
                "texture": self._texture_indices["livery"],
                "mask": self._add_texture(model.atlas.paint_mask, gl.LINEAR_MIPMAP_NEAREST),
                "base": [round(value, 4) for value in model.atlas.paint.base[:3]],
                "trim": [round(value, 4) for value in model.atlas.paint.trim[:3]],
            },
            "registration": model.registration,
        }
        roots = [self._add_node(part, np.eye(4)) for part in model.parts]
        self._file.scenes.append(gl.Scene(nodes=roots))

    def to_bytes(self) -> bytes:
        self._file.buffers.append(gl.Buffer(byteLength=len(self._blob)))
        self._file.set_binary_blob(bytes(self._blob))
        return b"".join(self._file.save_to_bytes())

    def _add_node(self, part: Part, parent_hinge: Array) -> int:
        local_matrix = BODY_TO_GLTF @ np.linalg.inv(parent_hinge) @ part.hinge @ BODY_TO_GLTF.T
        node = gl.Node(name=part.name, matrix=(local_matrix.T.round(7) + 0.0).ravel().tolist())
        node.children = [self._add_node(child, part.hinge) for child in part.children]
        if part.mesh:
            mesh = part.mesh.apply_transform(BODY_TO_GLTF @ np.linalg.inv(part.hinge))
            material_ids = _resolve_material_ids(mesh, part.material)[mesh.triangles[:, 0]]
            primitives = [
                self._build_primitive(mesh.select_triangles(material_ids == index), name)
                for index, name in enumerate(MATERIAL_NAMES)
                if index in material_ids
            ]
            node.mesh = _append_item(self._file.meshes, gl.Mesh(primitives=primitives))
        return _append_item(self._file.nodes, node)

    def _build_primitive(self, mesh: Mesh, material_name: MaterialName) -> Any:
        def add_floats(values: Array) -> int:
            return self._add_accessor((values.round(6) + 0.0).astype("<f4"), gl.FLOAT)

        def add_fractions(values: Array) -> int:
            index = self._add_accessor((values * 0xFFFF).round().astype("<u2"), gl.UNSIGNED_SHORT)
            self._file.accessors[index].normalized = True
            return index

        texture = MATERIALS[material_name].texture
        if texture == "livery":
            mesh = self._model.atlas.map_paint_to_swatches(mesh)
        attributes = gl.Attributes(
            POSITION=add_floats(mesh.points),
            NORMAL=add_floats(mesh.normals),
            COLOR_0=add_fractions(mesh.colours ** [GAMMA, GAMMA, GAMMA, 1]),
        )
        if texture:
            attributes.TEXCOORD_0 = (add_floats if texture == "tile" else add_fractions)(mesh.uvs)
        indices = self._add_accessor(mesh.triangles.astype("<u2").reshape(-1, 1), gl.UNSIGNED_SHORT)
        if material_name not in self._material_indices:
            self._material_indices[material_name] = self._add_material(material_name)
        return gl.Primitive(
            attributes=attributes, indices=indices, material=self._material_indices[material_name]
        )

    def _add_material(self, name: MaterialName) -> int:
        metallic, roughness, texture, is_blended = MATERIALS[name]
        pbr = gl.PbrMetallicRoughness(metallicFactor=metallic, roughnessFactor=roughness)
        if texture == "tile":
            index = self._add_texture(draw_tile(name), gl.LINEAR_MIPMAP_NEAREST, gl.REPEAT)
            pbr.baseColorTexture = gl.TextureInfo(index=index)
        elif texture:
            pbr.baseColorTexture = gl.TextureInfo(index=self._texture_indices[texture])
        material = gl.Material(name=name, pbrMetallicRoughness=pbr, alphaCutoff=None)
        material.alphaMode = gl.BLEND if is_blended else gl.OPAQUE
        material.doubleSided = name == "blur"
        return _append_item(self._file.materials, material)

    def _add_accessor(self, rows: NDArray[Any], component_type: int) -> int:
        accessor = gl.Accessor(
            bufferView=self._add_buffer_view(rows.tobytes()),
            componentType=component_type,
            count=len(rows),
            type=(gl.SCALAR, gl.VEC2, gl.VEC3, gl.VEC4)[rows.shape[1] - 1],
            min=rows.min(axis=0).tolist(),
            max=rows.max(axis=0).tolist(),
        )
        return _append_item(self._file.accessors, accessor)

    def _add_texture(
        self, image: Image.Image, min_filter: int, wrap_mode: int = gl.CLAMP_TO_EDGE
    ) -> int:
        # Panda3D reads PNG three times slower than JPEG, so it is used only for transparency.
        data, image_format = io.BytesIO(), "png" if image.has_transparency_data else "jpeg"
        image.save(data, image_format, quality=JPEG_QUALITY, subsampling=0, optimize=True)
        source = gl.Image(
            bufferView=self._add_buffer_view(data.getvalue()), mimeType=f"image/{image_format}"
        )
        sampler = gl.Sampler(magFilter=gl.LINEAR, minFilter=min_filter)
        sampler.wrapS = sampler.wrapT = wrap_mode
        texture = gl.Texture(
            source=_append_item(self._file.images, source),
            sampler=_append_item(self._file.samplers, sampler),
        )
        return _append_item(self._file.textures, texture)

    def _add_buffer_view(self, data: bytes) -> int:
        view = gl.BufferView(buffer=0, byteOffset=len(self._blob), byteLength=len(data))
        self._blob += data + bytes(-len(data) % 4)
        return _append_item(self._file.bufferViews, view)


def _resolve_material_ids(mesh: Mesh, default_name: MaterialName) -> NDArray[np.int64]:
    """Return each vertex's material. One that names none is `default_name`, or bare metal."""
    default_ids = np.full_like(mesh.material_ids, MATERIAL_NAMES.index(default_name))
    if MATERIALS[default_name].texture == "livery":
        is_metal = (mesh.colours[:, None] == to_array(BARE_METALS)).all(axis=2).any(axis=1)
        default_ids[is_metal] = MATERIAL_NAMES.index("metal")
    return np.where(mesh.material_ids == INHERITED_MATERIAL_ID, default_ids, mesh.material_ids)


def _append_item(items: list[Any], item: Any) -> int:
    items.append(item)
    return len(items) - 1
