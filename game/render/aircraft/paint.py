"""Repaints a model's livery texture, and draws its registration."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

import msgspec
import numpy as np
from numpy.typing import NDArray
from panda3d.core import GeomNode, NodePath, PNMImage, StringStream, Texture, TextureAttrib

from game.common.livery import FACTORY_LIVERY, Livery
from game.common.text_mask import rasterize_text
from game.render.aircraft.vertex_data import read_column, read_triangle_indices
from game.render.meshes import make_texture, set_texels

PAINT_TEXTURE_NAME, GEAR_TEXTURE_NAME = "gravelbar-paint", "gravelbar-gear"
# The base and the trim of floats and skis, on a model that declares no paint.
DEFAULT_GEAR_COLOURS = (0.93, 0.92, 0.88), (0.72, 0.13, 0.1)
DECAL_SIZE_PX = (512, 128)
FONT_SIZE_PX, BASELINE_FRACTION, SLANT = 134, 0.85, 0.18
MIN_INK_CONTRAST = 0.3  # a difference in sRGB luma, from 0 to 1
LIGHT_INK, DARK_INK = (0.96, 0.95, 0.9), (0.13, 0.14, 0.16)
LUMA_WEIGHTS = (0.3, 0.59, 0.11)

Fraction = Annotated[float, msgspec.Meta(ge=0, le=1)]
Rgb = tuple[Fraction, Fraction, Fraction]
GearPaint = Callable[[Rgb, Rgb], NDArray[np.uint8]]  # draws texels with a base and a trim colour


@dataclass(frozen=True)
class FactoryPaint:
    """The images stay encoded, because most aircraft are never repainted."""

    base: Rgb
    trim: Rgb
    image_file: bytes
    mask_file: bytes


def parse_hex_colour(code: str) -> Rgb:
    red, green, blue = bytes.fromhex(code.removeprefix("#"))
    return red / 255, green / 255, blue / 255


def repaint_texels(paint: FactoryPaint, livery: Livery) -> NDArray[np.uint8]:
    """Return the RGB texels, bottom row first, with the colours of `livery`."""
    texels, mask = _decode_image(paint.image_file), _decode_image(paint.mask_file)
    if mask.shape != texels.shape:
        rows, columns = (np.arange(n) * mask.shape[i] // n for i, n in enumerate(texels.shape[:2]))
        mask = mask[rows][:, columns]
    base_change, trim_change = (
        np.subtract(parse_hex_colour(code) if code else factory, factory).astype(np.float32)
        for code, factory in ((livery.base, paint.base), (livery.trim, paint.trim))
    )
    result = np.empty_like(texels)
    for channel in range(3):
        values = mask[..., 0] * base_change[channel]
        values += mask[..., 1] * trim_change[channel]
        values += texels[..., channel]
        result[..., channel] = np.rint(values, out=values).clip(0, 255, out=values)
    return result


def draw_registration(text: str) -> NDArray[np.uint8]:
    """Return the decal's coverage, top row first. A long `text` is condensed to fit."""
    width_px, height_px = DECAL_SIZE_PX
    glyphs = np.pad(rasterize_text(text.upper(), FONT_SIZE_PX, "Black"), ((0, 0), (1, 1)))
    top_row = FONT_SIZE_PX - round(BASELINE_FRACTION * height_px)
    scale = max((glyphs.shape[1] + SLANT * height_px) / width_px, 1.0)
    columns = (np.arange(width_px) - width_px / 2) * scale + glyphs.shape[1] / 2
    rows = [
        np.interp(columns + SLANT * (index - height_px / 2), np.arange(len(row)), row)
        for index, row in enumerate(glyphs[top_row : top_row + height_px])
    ]
    return np.array(rows).astype(np.uint8)


def _decode_image(data: bytes) -> NDArray[np.uint8]:
    """An unreadable image decodes as one black texel, which as a mask repaints nothing."""
    image, texture = PNMImage(), Texture()
    if not image.read(StringStream(data)):
        image = PNMImage(1, 1)
    image.make_rgb()
    image.set_maxval(255)
    texture.load(image)
    texels = np.frombuffer(bytes(texture.get_ram_image_as("RGB")), np.uint8)
    return texels.reshape(image.get_y_size(), image.get_x_size(), 3)


class AircraftPainter:
    """Swaps textures on one copy of a model, so the cached original stays as it is."""

    def __init__(
        self,
        model: NodePath,
        paint: FactoryPaint | None,
        registration: str,
        gear_paint: GearPaint | None = None,
    ) -> None:
        self._model, self.livery, self._gear_paint = model, FACTORY_LIVERY, gear_paint
        self._factory_texture = self._texture = model.find_texture(PAINT_TEXTURE_NAME)
        self.factory_paint = paint if self._texture else None
        self.factory_registration = registration
        self._decals = [
            (node, next(iter(textures)))
            for node in model.find_all_matches("**/registration*")
            if not node.node().is_geom_node() and (textures := node.find_all_textures())
        ]

    @property
    def has_decals(self) -> bool:
        return bool(self._decals)

    def apply_livery(self, livery: Livery) -> None:
        previous, self.livery = self.livery, livery
        if self.factory_paint and (livery.base, livery.trim) != (previous.base, previous.trim):
            self._repaint_skin(self.factory_paint, livery)
            self._repaint_gear(self.factory_paint, livery)
        if livery.registration != previous.registration:
            self._redraw_decals(livery.registration.strip())

    def _repaint_skin(self, paint: FactoryPaint, livery: Livery) -> None:
        texture, texels = self._factory_texture, None
        if livery.base or livery.trim:
            texture, texels = Texture(PAINT_TEXTURE_NAME), repaint_texels(paint, livery)
            set_texels(texture, texels)
            texture.default_sampler = self._factory_texture.default_sampler
        self._model.replace_texture(self._texture, texture)
        self._texture = texture
        for decal, _ in self._decals:
            ink = None if texels is None else self._choose_ink(decal, texels)
            # Alpha selects between the vertex colour and this one.
            decal.set_shader_input("ink", (*np.square(ink), 1.0) if ink else (0.0, 0.0, 0.0, 0.0))

    def _repaint_gear(self, paint: FactoryPaint, livery: Livery) -> None:
        if self._gear_paint:
            base, trim = (
                parse_hex_colour(code) if code else factory
                for code, factory in ((livery.base, paint.base), (livery.trim, paint.trim))
            )
            texture = self._model.find_texture(GEAR_TEXTURE_NAME)
            set_texels(texture, self._gear_paint(base, trim))

    def _choose_ink(self, decal: NodePath, texels: NDArray[np.uint8]) -> Rgb | None:
        """Return a colour that is legible on the new paint, or None to keep the model's."""
        mesh = decal.find("**/+GeomNode").node()
        assert isinstance(mesh, GeomNode)
        geom = mesh.get_geom(0)
        points = read_column(geom, "rest")[read_triangle_indices(geom), :3].mean(axis=1)
        uvs = self._find_skin_uvs(decal, points)
        if not len(uvs):
            return None
        columns, rows = (uvs % 1 * (texels.shape[1] - 1, texels.shape[0] - 1)).astype(int).T
        luma = float(np.median(texels[rows, columns] @ LUMA_WEIGHTS)) / 255
        ink_luma = np.sqrt(read_column(geom, "color")[:, :3].mean(axis=0)) @ LUMA_WEIGHTS
        if abs(ink_luma - luma) > MIN_INK_CONTRAST:
            return None
        return DARK_INK if luma > 0.5 else LIGHT_INK

    def _find_skin_uvs(self, decal: NodePath, points: NDArray[np.float32]) -> NDArray[np.float32]:
        """Return the paint's UV under each of `points` that lies on `decal`'s parent."""
        uvs = [np.zeros((0, 2), np.float32)]
        for mesh in decal.get_parent().find_all_matches("+GeomNode"):
            node = mesh.node()
            assert isinstance(node, GeomNode)
            for geom, state in zip(node.get_geoms(), node.get_geom_states(), strict=True):
                textures = state.get_attrib(TextureAttrib)
                if (
                    not isinstance(textures, TextureAttrib)
                    or textures.get_texture() != self._texture
                ):
                    continue
                indices = read_triangle_indices(geom)
                corners = read_column(geom, "rest")[indices, :3]
                edges = corners[:, 1:] - corners[:, :1]
                normals = np.cross(edges[:, 0], edges[:, 1])
                areas = np.linalg.norm(normals, axis=1, keepdims=True)
                has_area = areas[:, 0] > 1e-6
                bases = np.hstack([edges[has_area], (normals[has_area] / areas[has_area])[:, None]])
                # Two barycentric coordinates and the height, indexed [triangle, point, axis].
                local = (points - corners[has_area, :1]) @ np.linalg.inv(bases)
                weights = np.dstack([1 - local[..., :2].sum(axis=2), local[..., :2]])
                triangle, point = np.nonzero((weights >= 0).all(2) & (abs(local[..., 2]) < 0.03))
                corner_uvs = read_column(geom, "texcoord.0")[indices[has_area][triangle]]
                uvs.append(np.einsum("ij,ijk->ik", weights[triangle, point], corner_uvs))
        return np.concatenate(uvs)

    def _redraw_decals(self, text: str) -> None:
        texture = None
        if text:
            texels = np.full((*DECAL_SIZE_PX[::-1], 4), 255, np.uint8)
            texels[..., 3] = draw_registration(text)[::-1]
            texture = make_texture("registration", texels, mipmaps=True)
        for decal, factory_texture in self._decals:
            for current_texture in decal.find_all_textures():
                decal.replace_texture(current_texture, texture or factory_texture)
