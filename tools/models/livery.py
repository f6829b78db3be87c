"""Liveries: a `PaintScheme` colours 3D points, and `LiveryAtlas` bakes them into one texture."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import font_source_sans_pro
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from game.render.modelling.mesh import WHITE, Array, Colour, Mesh, loft_rings, to_array

Mask = NDArray[np.bool_]

ATLAS_SIZE_PX = (2048, 1024)
SWATCH_PX = 16  # white, then the base and trim colours, in the top left corner
MARGIN_PX = 4
OVERSAMPLE = 2
FONT_SIZE_PX = 160
RIVET_RADIUS_M, RIVET_PITCH_M = 0.0062, 0.042
CAP_HEIGHT_RATIO = 0.66  # cap height over font size


def wrap_offset(position_m: Array, spacing_m: float) -> Array:
    """Return the signed distance from the nearest multiple of `spacing_m`."""
    return to_array(position_m - spacing_m * np.rint(position_m / spacing_m))


def load_font(size_px: float, weight: str = "Semibold") -> ImageFont.FreeTypeFont:
    path = font_source_sans_pro.font_files_ttf[f"SourceSansPro{weight}"]
    return ImageFont.truetype(path, size_px, layout_engine=ImageFont.Layout.BASIC)


class Paint(NamedTuple):
    """The two colours that a player can replace."""

    base: Colour
    trim: Colour

    def to_channels(self, tint: Colour) -> tuple[float, ...]:
        """Return red, green, blue, and the weights of the base and trim colours."""
        return *tint[:3], float(tint == self.base), float(tint == self.trim)


class Texels:
    """The body-axis position and current colour of each texel in one atlas patch."""

    def __init__(self, points: Array, normals: Array, paint: Paint) -> None:
        self.x, self.y, self.z = np.moveaxis(points, -1, 0).copy()
        self.abs_x = np.abs(self.x)
        self.faces_up: Mask = normals[..., 2] > 0
        self.channels = np.empty((*self.x.shape, 5), np.float32)  # as in Paint.to_channels
        self._paint = paint
        self.fill_colour(WHITE)

    def fill_colour(self, tint: Colour, mask: Mask | bool = True) -> None:
        self.channels[np.broadcast_to(mask, self.x.shape)] = self._paint.to_channels(tint)

    def apply_shading(self, factor: Array) -> None:
        self.channels *= factor[..., None]

    def draw_seam(self, offset_m: Array, mask: Mask | bool = True, darkening: float = 0.4) -> None:
        """Draw a panel line where `offset_m` is zero."""
        self.channels[(np.abs(offset_m) < 0.0045) & mask] *= 1 - darkening

    def draw_rivets(self, offset_m: Array, along_m: Array, mask: Mask | bool = True) -> None:
        """Draw a row of rivets where `offset_m` is zero, evenly spaced in `along_m`."""
        in_row = (np.abs(offset_m) < RIVET_RADIUS_M) & mask
        distance_m = np.hypot(offset_m[in_row], wrap_offset(along_m[in_row], RIVET_PITCH_M))
        self.channels[in_row] *= 1 - 0.3 * (distance_m < RIVET_RADIUS_M)[:, None]

    def draw_lap_joint(self, offset_m: Array, along_m: Array, mask: Mask | bool = True) -> None:
        """Draw a panel line with a row of rivets beside it."""
        self.draw_seam(offset_m, mask, 0.22)
        self.draw_rivets(offset_m - 0.022, along_m, mask)

    def draw_hatch(
        self, u_m: Array, v_m: Array, half_size_m: tuple[float, float], mask: Mask | bool = True
    ) -> None:
        """Outline a door or a cover with rounded corners, centred where `u_m` and `v_m` are 0."""
        radius_m = min(0.07, *half_size_m)
        u_excess_m = (abs(u_m) - half_size_m[0] + radius_m).clip(min=0)
        v_excess_m = (abs(v_m) - half_size_m[1] + radius_m).clip(min=0)
        self.draw_seam(np.hypot(u_excess_m, v_excess_m) - radius_m, mask)

    def draw_stitched_ribs(self, position_m: Array, along_m: Array, spacing_m: float) -> None:
        """Shade fabric that sags between ribs, each with a tape over its stitches."""
        self.draw_ribs(position_m, spacing_m, 0.085)
        distance_m = abs(wrap_offset(position_m, spacing_m))
        self.draw_seam(distance_m - 0.026, darkening=0.07)
        self.channels[(distance_m < 0.011) & (abs(wrap_offset(along_m, 0.065)) < 0.005)] *= 0.8

    def draw_soot(self, y_m: float, z_m: float, length_m: float) -> None:
        """Darken a widening streak aft of an exhaust outlet at (`y_m`, `z_m`)."""
        fraction = (y_m - self.y) / length_m
        strength = np.interp(fraction, [0, 0.08, 1], [0, 0.4, 0])
        width_m = 0.06 + 0.14 * abs(fraction)
        self.apply_shading(1 - strength * np.exp(-(((self.z - z_m) / width_m) ** 2)))

    def draw_ribs(self, position_m: Array, spacing_m: float, darkening: float) -> None:
        """Shade fabric or thin metal that sags between ribs `spacing_m` apart."""
        self.apply_shading(1 - darkening * np.abs(np.sin(np.pi * position_m / spacing_m)) ** 0.6)

    def draw_text(
        self, text: str, right_m: Array, up_m: Array, height_m: float, tint: Colour, mask: Mask
    ) -> None:
        """Draw `text` with cap height `height_m`, centred where `right_m` and `up_m` are zero."""
        stencil = Image.new("1", (FONT_SIZE_PX * len(text), FONT_SIZE_PX * 2))
        centre_px = stencil.width // 2
        baseline = (centre_px, FONT_SIZE_PX * (1 + CAP_HEIGHT_RATIO / 2))
        ImageDraw.Draw(stencil).text(baseline, text, 1, load_font(FONT_SIZE_PX, "BlackIt"), "ms")
        px_per_m = FONT_SIZE_PX * CAP_HEIGHT_RATIO / height_m
        columns = np.clip(centre_px + right_m * px_per_m, 0, stencil.width - 1).astype(int)
        rows = np.clip(FONT_SIZE_PX - up_m * px_per_m, 0, stencil.height - 1).astype(int)
        self.fill_colour(tint, np.asarray(stencil)[rows, columns] & mask)

    def draw_side_text(
        self, text: str, y_m: float, up_m: Array, size_m: float, tint: Colour
    ) -> None:
        """Draw `text` so that it reads from left to right on both sides of the aircraft."""
        self.draw_text(text, self.y - y_m, up_m, size_m, tint, self.x > 0)
        self.draw_text(text, y_m - self.y, up_m, size_m, tint, self.x < 0)


PaintScheme = Callable[[Texels], None]


def _compute_sample_positions_px(width: int, height: int) -> tuple[Array, Array]:
    """Return a rotated grid, which antialiases a nearly level stripe better than an upright one."""
    rows, columns = np.mgrid[: height * OVERSAMPLE, : width * OVERSAMPLE]
    row_shifts, column_shifts = (
        (index % OVERSAMPLE + 0.5) / OVERSAMPLE for index in (rows, columns)
    )
    return (columns + row_shifts) / OVERSAMPLE, (rows + 1 - column_shifts) / OVERSAMPLE


def _locate_samples(
    vertex_offsets_px: Array, centres: Array
) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    """Return each sample's cell index along a patch, and its fractional position in that cell."""
    fractional_index = np.interp(centres, vertex_offsets_px, np.arange(len(vertex_offsets_px)))
    cell_index = np.minimum(fractional_index.astype(np.int64), len(vertex_offsets_px) - 2)
    return cell_index, (fractional_index - cell_index).astype(np.float32)[..., None]


def _compute_offsets_px(rings: Array, axis: int, px_per_m: float) -> Array:
    edge_lengths_m = np.linalg.norm(np.diff(rings, axis=axis), axis=-1).mean(axis=1 - axis)
    return to_array(MARGIN_PX + np.append(0, edge_lengths_m.cumsum()) * px_per_m)


class LiveryAtlas:
    def __init__(self, px_per_m: float, paint: Paint) -> None:
        self.paint = paint
        self.image = Image.new("RGB", ATLAS_SIZE_PX, "white")
        self.paint_mask = Image.new("RGB", ATLAS_SIZE_PX)  # red is the base, and green the trim
        self._px_per_m = px_per_m
        self._column_heights_px = np.zeros(ATLAS_SIZE_PX[0], dtype=int)  # allocated height
        for tint in (WHITE, *paint):
            swatch = np.full((SWATCH_PX, SWATCH_PX, 5), paint.to_channels(tint))
            self._paste_patch(swatch, self._allocate_patch(SWATCH_PX, SWATCH_PX), 1)

    def map_paint_to_swatches(self, mesh: Mesh) -> Mesh:
        """Texture the vertices tinted with a paint colour, so that the mask covers them too."""
        uvs, colours = mesh.uvs.copy(), mesh.colours.copy()
        for index, tint in enumerate(self.paint, 1):
            matches = (mesh.colours == tint).all(axis=1)
            uvs[matches] = to_array([index + 0.5, 0.5]) * SWATCH_PX / ATLAS_SIZE_PX
            colours[matches] = WHITE
        return replace(mesh, uvs=uvs, colours=colours)

    def loft_painted(self, rings: Array, scheme: PaintScheme, density_scale: float = 1.0) -> Mesh:
        """Loft `rings`, and paint a newly allocated atlas patch for them with `scheme`."""
        mesh = loft_rings(rings)
        u_offsets_px, v_offsets_px = (
            _compute_offsets_px(rings, axis, self._px_per_m * density_scale) for axis in (0, 1)
        )
        width, height = (
            int(offsets_px[-1]) + MARGIN_PX + 1 for offsets_px in (u_offsets_px, v_offsets_px)
        )
        left, top = self._allocate_patch(width, height)

        # Interpolate each texel's position over the same triangles that `loft_rings` creates.
        grid = np.dstack([rings, mesh.normals.reshape(rings.shape)]).astype(np.float32)
        u_px, v_px = _compute_sample_positions_px(width, height)
        (i, s), (j, t) = _locate_samples(u_offsets_px, u_px), _locate_samples(v_offsets_px, v_px)
        a, b, c, d = grid[i, j], grid[i, j + 1], grid[i + 1, j + 1], grid[i + 1, j]
        samples: NDArray[Any] = a + s * (d - a) + t * (b - a) + np.minimum(s, t) * (a - b + c - d)
        texels = Texels(samples[..., :3], samples[..., 3:], self.paint)
        scheme(texels)
        self._paste_patch(texels.channels, (left, top), OVERSAMPLE)

        uvs = np.stack(np.meshgrid(left + u_offsets_px, top + v_offsets_px, indexing="ij"), axis=-1)
        return replace(mesh, uvs=uvs.reshape(-1, 2) / ATLAS_SIZE_PX)

    def _paste_patch(self, channels: NDArray[Any], corner: tuple[int, int], factor: int) -> None:
        levels = (channels.clip(0, 1) * 255).round().astype(np.uint8)
        weights = np.dstack([levels[..., 3:], np.zeros_like(levels[..., 0])])
        for image, pixels in ((self.image, levels[..., :3]), (self.paint_mask, weights)):
            patch = Image.fromarray(pixels).filter(ImageFilter.GaussianBlur(0.3 * factor))
            image.paste(patch.reduce(factor), corner)

    def _allocate_patch(self, width: int, height: int) -> tuple[int, int]:
        tops = np.lib.stride_tricks.sliding_window_view(self._column_heights_px, width).max(axis=1)
        left, top = int(tops.argmin()), int(tops.min())
        if top + height > ATLAS_SIZE_PX[1]:
            raise ValueError(
                f"a {width}×{height} px patch does not fit in the atlas: reduce px_per_m"
            )
        self._column_heights_px[left : left + width] = top + height
        return left, top
