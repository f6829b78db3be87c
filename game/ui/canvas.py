"""2D drawing in layout units, snapped to whole pixels."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache

import numpy as np
from numpy.typing import NDArray
from panda3d.core import (
    BitMask32,
    CardMaker,
    NodePath,
    SamplerState,
    ScissorEffect,
    Shader,
    Texture,
    TransparencyAttrib,
)

from game.common.paths import get_asset_directory
from game.ui.font import CAP_HEIGHT_EM, Font
from game.ui.rect import Point, Rect
from game.ui.shapes import ShapeBatch, compute_arc_points
from game.ui.theme import ALIGN_FRACTIONS, CORNER_RADIUS, Align, Colour, Style

_IMAGE_SORT, _SHAPE_SORT, _TEXT_SORT, _LAYER_SORT = range(4)
OCCLUDER_CAMERA_MASK, UI_CAMERA_MASK = BitMask32.bit(0), BitMask32.bit(1)


@cache
def load_ui_shader(fragment_name: str) -> Shader:
    paths = (
        get_asset_directory("ui/shaders") / name for name in ("flat.vert", f"{fragment_name}.frag")
    )
    vertex_source, fragment_source = (path.read_text("utf-8") for path in paths)
    return Shader.make(Shader.SL_GLSL, vertex_source, fragment_source)


def make_texture(pixels: NDArray[np.uint8]) -> Texture:
    """Create a texture from RGB or RGBA `pixels`, top row first."""
    texture = Texture("picture")
    height, width, channel_count = pixels.shape
    texture_format = Texture.F_rgba8 if channel_count == 4 else Texture.F_rgb8
    texture.setup_2d_texture(width, height, Texture.T_unsigned_byte, texture_format)
    texture.set_ram_image(pixels[::-1, :, [2, 1, 0, 3][:channel_count]].tobytes())
    texture.set_minfilter(SamplerState.FT_linear_mipmap_linear)
    texture.set_wrap_u(SamplerState.WM_clamp)
    texture.set_wrap_v(SamplerState.WM_clamp)
    return texture


class Canvas:
    """A retained 2D drawing. Draw inside `begin_redraw()`.

    The order from back to front is images, shapes, text, then child layers.
    """

    def __init__(self, parent: NodePath, font: Font, sort: int = _LAYER_SORT) -> None:
        self.node = parent.attach_new_node("canvas", sort)
        self.font = font
        self._scale = font.scale
        self._shapes = ShapeBatch()
        self._text: NodePath | None = None
        self._layers: list[Canvas] = []
        self._visible = True
        self._transform = 0, 0, 0.0
        self._colour_scale = 1.0, 1.0

    @contextmanager
    def begin_redraw(self) -> Iterator[Canvas]:
        self.node.node().remove_all_children()
        self._layers.clear()
        self._text = None
        yield self
        self._commit_shapes()

    def add_layer(self, clip: Rect | None = None) -> Canvas:
        """Return a child canvas, drawn above this one and removed when this one is redrawn."""
        layer = Canvas(self.node, self.font)
        if clip:
            left, top, right, bottom = self._snap_to_pixels(clip)
            layer.node.set_effect(ScissorEffect.make_node((left, 0, -top), (right, 0, -bottom)))
        self._layers.append(layer)
        return layer

    def set_transform(self, x: float, y: float, rotation_deg: float = 0.0) -> None:
        """Translate the canvas and rotate it clockwise about its origin, without redrawing."""
        transform = round(x * self._scale), -round(y * self._scale), round(rotation_deg, 1)
        if transform != self._transform:
            self._transform = x_px, z_px, rotation_deg = transform
            self.node.set_pos_hpr(x_px, 0, z_px, 0, 0, rotation_deg)

    def set_colour_scale(self, brightness: float = 1.0, opacity: float = 1.0) -> None:
        """Dim or fade the canvas and its layers, without redrawing."""
        colour_scale = round(brightness, 2), round(opacity, 2)
        if colour_scale != self._colour_scale:
            self._colour_scale = brightness, opacity = colour_scale
            self.node.set_color_scale(brightness, brightness, brightness, opacity)

    def flatten_text(self) -> None:
        """Merge the text nodes, to reduce the draw calls for long-lived text."""
        if self._text:
            self._text.flatten_strong()
        for layer in self._layers:
            layer.flatten_text()

    def set_visible(self, visible: bool) -> None:
        if visible != self._visible:
            self._visible = visible
            (self.node.show if visible else self.node.hide)()

    def draw_box(self, rect: Rect, colour: Colour, corner: float = CORNER_RADIUS) -> None:
        if min(rect.width, rect.height) <= 0:
            return
        left, top, right, bottom = edges = self._snap_to_pixels(rect)
        if corner:
            self._shapes.add_polygon(self._compute_rounded_rect(edges, corner), colour)
        else:
            self._shapes.add_fan(
                ((left, top), (right, top), (right, bottom), (left, bottom)), colour
            )

    def draw_outline(
        self, rect: Rect, colour: Colour, width: float = 1, corner: float = CORNER_RADIUS
    ) -> None:
        width_px = max(round(width * self._scale), 1)
        left, top, right, bottom = self._snap_to_pixels(rect)
        inset = width_px / 2
        edges = left + inset, top + inset, right - inset, bottom - inset
        points = self._compute_rounded_rect(edges, corner)
        self._shapes.add_line(points, colour, width_px, closed=True)

    def draw_polygon(self, points: Sequence[Point], colour: Colour) -> None:
        """Draw a triangle fan: the polygon must be star-shaped about `points[0]`."""
        self._shapes.add_polygon(self._to_pixels(points), colour)

    def draw_line(
        self, points: Sequence[Point], colour: Colour, width: float = 2, closed: bool = False
    ) -> None:
        if len(points) > 1:
            self._shapes.add_line(self._to_pixels(points), colour, width * self._scale, closed)

    def draw_disc(self, centre: Point, radius: float, colour: Colour) -> None:
        self.draw_polygon(self._compute_circle(centre, radius), colour)

    def draw_ring(self, centre: Point, radius: float, colour: Colour, width: float = 2) -> None:
        self.draw_line(self._compute_circle(centre, radius), colour, width, closed=True)

    def draw_triangle(
        self, centre: Point, size: float, rotation_deg: float, colour: Colour
    ) -> None:
        """Draw an upward-pointing triangle, rotated clockwise by `rotation_deg`."""
        self.draw_polygon(
            compute_arc_points(centre, size, rotation_deg, rotation_deg + 240, 2), colour
        )

    def draw_text(
        self, text: str, x: float, centre_y: float, style: Style, align: Align = "left"
    ) -> None:
        """Draw one line, with its capital letters centred on `centre_y`."""
        if align != "left":
            x -= self.font.measure_width(text, style) * ALIGN_FRACTIONS[align]
        baseline = centre_y + style.size * CAP_HEIGHT_EM / 2
        line_node = self.font.build_line_node(text, style)
        self._text = self._text or self.node.attach_new_node("text", _TEXT_SORT)
        line_node.reparent_to(self._text)
        # Cancel Panda3D's half-texel offset to the right and down, which would blur the glyphs.
        line_node.set_pos(round(x * self._scale) - 0.5, 0, 0.5 - round(baseline * self._scale))

    def draw_text_in_rect(self, text: str, rect: Rect, style: Style, align: Align = "left") -> None:
        """Draw one line, truncated to the width of `rect`."""
        x = rect.x + rect.width * ALIGN_FRACTIONS[align]
        self.draw_text(
            self.font.truncate_text(text, style, rect.width), x, rect.centre_y, style, align
        )

    def draw_image(self, texture: Texture, rect: Rect) -> None:
        self._add_card(rect).set_texture(texture)

    def add_occluder(self, rect: Rect) -> None:
        """Write depth over `rect`, which must be opaque, so that the scene behind is not shaded."""
        card = self._add_card(rect)
        card.set_shader(load_ui_shader("shape"))
        card.set_transparency(TransparencyAttrib.M_none)
        card.set_depth_test(True)
        card.set_depth_write(True)
        card.hide(UI_CAMERA_MASK)
        card.show_through(OCCLUDER_CAMERA_MASK)

    def _add_card(self, rect: Rect) -> NodePath:
        left, top, right, bottom = self._snap_to_pixels(rect)
        card = CardMaker("picture")
        card.set_frame(left, right, -bottom, -top)
        return self.node.attach_new_node(card.generate(), _IMAGE_SORT)

    def _commit_shapes(self) -> None:
        if self._shapes:
            shapes_node = self.node.attach_new_node(self._shapes.build_node(), _SHAPE_SORT)
            shapes_node.set_shader(load_ui_shader("shape"))
            self._shapes = ShapeBatch()
        for layer in self._layers:
            layer._commit_shapes()

    def _to_pixels(self, points: Sequence[Point]) -> list[Point]:
        return [(x * self._scale, y * self._scale) for x, y in points]

    def _snap_to_pixels(self, rect: Rect) -> tuple[float, float, float, float]:
        left, top = round(rect.x * self._scale), round(rect.y * self._scale)
        width, height = round(rect.width * self._scale), round(rect.height * self._scale)
        return left, top, left + max(width, 1), top + max(height, 1)

    def _compute_circle(self, centre: Point, radius: float) -> list[Point]:
        segment_count = 8 + round(4 * math.sqrt(radius * self._scale))
        return compute_arc_points(centre, radius, 0, 360, segment_count)[:-1]

    def _compute_rounded_rect(
        self, edges: tuple[float, float, float, float], corner: float
    ) -> list[Point]:
        left, top, right, bottom = edges
        # Opposite arcs must not meet: a zero-length edge has no normal.
        radius = max(min(corner * self._scale, min(right - left, bottom - top) / 2 - 0.05), 0.1)
        left, top, right, bottom = left + radius, top + radius, right - radius, bottom - radius
        centres = (right, top), (right, bottom), (left, bottom), (left, top)
        segment_count = 1 + round(math.sqrt(radius))
        return [
            point
            for quadrant, centre in enumerate(centres)
            for point in compute_arc_points(
                centre, radius, 90 * quadrant, 90 * quadrant + 90, segment_count
            )
        ]
