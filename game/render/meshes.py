"""Converts numpy arrays to Panda3D meshes and textures."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from panda3d.core import (
    Geom,
    GeomNode,
    GeomTriangles,
    GeomVertexArrayFormat,
    GeomVertexData,
    GeomVertexFormat,
    InternalName,
    NodePath,
    OmniBoundingVolume,
    SamplerState,
    Texture,
)

_COLUMN_CONTENTS: dict[str, Any] = {
    "vertex": Geom.C_point,
    "normal": Geom.C_normal,
    "color": Geom.C_color,
    "texcoord": Geom.C_texcoord,
}
_TEXEL_FORMATS: dict[str, tuple[Any, tuple[int, ...]]] = {
    "uint8": (
        Texture.T_unsigned_byte,
        (Texture.F_red, Texture.F_rg, Texture.F_rgb8, Texture.F_rgba8),
    ),
    "float16": (Texture.T_half_float, (Texture.F_r16,)),
    "float32": (
        Texture.T_float,
        (Texture.F_r32, Texture.F_rg32, Texture.F_rgb32, Texture.F_rgba32),
    ),
}


def make_geom(triangles: ArrayLike, vertex: ArrayLike, **columns: ArrayLike) -> Geom:
    """Make a mesh. Each column has one row per vertex, and front faces wind anticlockwise.

    A shader reads `normal`, `color` and `texcoord` as p3d_Normal, p3d_Color and p3d_MultiTexCoord0,
    and any other column by its own name.
    """
    vertex_count = len(np.asarray(vertex))
    arrays = {
        name: np.asarray(values, np.float32).reshape(vertex_count, -1)
        for name, values in {"vertex": vertex, **columns}.items()
    }
    array_format = GeomVertexArrayFormat()
    for name, values in arrays.items():
        contents = _COLUMN_CONTENTS.get(name, Geom.C_other)
        array_format.add_column(InternalName.make(name), values.shape[1], Geom.NT_float32, contents)
    vertex_data = GeomVertexData(
        "mesh", GeomVertexFormat.register_format(array_format), Geom.UH_static
    )
    vertex_data.modify_array_handle(0).copy_data_from(np.hstack(list(arrays.values())).tobytes())
    geom = Geom(vertex_data)
    geom.add_primitive(make_triangles(triangles))
    return geom


def make_triangles(triangles: ArrayLike) -> GeomTriangles:
    primitive = GeomTriangles(Geom.UH_static)
    primitive.set_index_type(Geom.NT_uint32)
    primitive.modify_vertices().modify_handle().copy_data_from(
        np.asarray(triangles, np.uint32).tobytes()
    )
    return primitive


def attach_geom(parent: NodePath, name: str, geom: Geom) -> NodePath:
    node = GeomNode(name)
    node.add_geom(geom)
    return parent.attach_new_node(node)


def disable_culling(node: NodePath) -> None:
    """Use for a mesh whose vertex shader moves it outside its bounding volume."""
    node.node().set_bounds(OmniBoundingVolume())
    node.node().set_final(True)


def make_grid_indices(row_count: int, column_count: int) -> NDArray[np.uint32]:
    """Triangulate a vertex grid. It faces up if x increases by column and y by row."""
    indices = np.arange(row_count * column_count, dtype=np.uint32).reshape(row_count, column_count)
    a, b, c, d = indices[:-1, :-1], indices[:-1, 1:], indices[1:, 1:], indices[1:, :-1]
    return np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)


def make_quad_indices(quad_count: int) -> NDArray[np.uint32]:
    """Triangulate separate quads, each of four consecutive vertices in perimeter order."""
    return np.add.outer(4 * np.arange(quad_count), (0, 1, 2, 0, 2, 3)).astype(np.uint32)


def make_texture(
    name: str, texels: NDArray[Any], *, repeat: bool = False, mipmaps: bool = False
) -> Texture:
    """Make a linearly filtered texture from `texels[v, u]` or `texels[v, u, channel]`."""
    texture = Texture(name)
    set_texels(texture, texels)
    texture.wrap_u = texture.wrap_v = SamplerState.WM_repeat if repeat else SamplerState.WM_clamp
    texture.magfilter = SamplerState.FT_linear
    texture.minfilter = SamplerState.FT_linear_mipmap_linear if mipmaps else SamplerState.FT_linear
    return texture


def set_texels(texture: Texture, texels: NDArray[Any]) -> None:
    """Replace the image of `texture`. Its RAM copy is freed after the upload to the driver."""
    texels = np.atleast_3d(texels)
    for index, channel in enumerate(allocate_channels(texture, texels.shape, texels.dtype.name)):
        channel[:] = texels[..., index]
    texture.keep_ram_image = False


def allocate_channels(texture: Texture, shape: tuple[int, ...], dtype: str) -> list[NDArray[Any]]:
    """Allocate an image of `shape` (height, width, channels). Fill it before the next draw."""
    configure_texture(texture, shape, dtype)
    return get_channel_views(texture.modify_ram_image(), shape, dtype)


def configure_texture(texture: Texture, shape: tuple[int, ...], dtype: str) -> None:
    height, width, channel_count = shape
    component_type, formats = _TEXEL_FORMATS[dtype]
    texture.set_auto_texture_scale(0)
    texture.setup_2d_texture(width, height, component_type, formats[channel_count - 1])


def get_channel_views(image: Any, shape: tuple[int, ...], dtype: str) -> list[NDArray[Any]]:
    """Return a view of each channel of `image`, in RGBA order."""
    memory = np.frombuffer(memoryview(image), dtype).reshape(shape)
    order = (2, 1, 0, 3) if shape[2] >= 3 else (0, 1)  # Panda3D stores BGRA
    return [memory[..., index] for index in order[: shape[2]]]


class DataTexture:
    """An RGBA float texture that passes frequently updated vec4 data to a shader."""

    def __init__(self, name: str, width: int, height: int = 1) -> None:
        self.texture, self._width = Texture(name), width
        self.texture.minfilter = self.texture.magfilter = SamplerState.FT_nearest
        self.set_height(height)

    def set_height(self, height: int) -> None:
        """Reallocate the texture, filled with zeros."""
        configure_texture(self.texture, (height, self._width, 4), "float32")
        image: Any = self.texture.modify_ram_image()  # Its type stub lacks the buffer protocol.
        # Panda3D leaks a few bytes for each memoryview, so this one is cached.
        self._texels = np.frombuffer(memoryview(image), np.float32).reshape(-1, 4)

    def __len__(self) -> int:
        return len(self._texels)

    def map_texels(self) -> NDArray[np.float32]:
        """Return the writable texels, and mark the texture for upload before the next draw."""
        self.texture.modify_ram_image()
        return self._texels
