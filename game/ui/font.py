"""The UI font, rasterised at each style's exact pixel size so that it is never blurred."""

import unicodedata
from functools import cache, lru_cache

from panda3d.core import DynamicTextFont, Filename, NodePath, SamplerState, TextNode

from game.common.paths import get_font_path
from game.ui.theme import BODY, Style, Weight

CAP_HEIGHT_EM = 0.66
_SPACE_WIDTH_EM = 0.24  # rounded to whole pixels, like the glyph advances
_MAX_TEXT_LENGTH = 4000


def _sanitize_text(text: str) -> str:
    """Truncate `text` and blank its control characters, which Panda3D would parse as markup."""
    text = text[:_MAX_TEXT_LENGTH]
    if text.isprintable():
        return text
    return "".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in text)


@cache
def _load_font(weight: Weight) -> DynamicTextFont:
    """Load the font once per `weight`. Copies of the result share the loaded file."""
    return DynamicTextFont(Filename.from_os_specific(str(get_font_path(weight))))


@lru_cache(maxsize=48)
def _get_text_node(weight: Weight, size_px: int) -> TextNode:
    font = DynamicTextFont(_load_font(weight))
    font.set_scale_factor(1)
    font.set_pixels_per_unit(size_px)
    font.set_poly_margin(-0.5)  # Otherwise a glyph at a page's edge samples the border.
    font.set_space_advance(round(_SPACE_WIDTH_EM * size_px) / size_px)
    page_px = 256 if size_px < 32 else 512 if size_px < 96 else 1024
    font.set_page_size(page_px, page_px)
    font.set_minfilter(SamplerState.FT_nearest)
    font.set_magfilter(SamplerState.FT_nearest)
    text_node = TextNode("text")
    text_node.set_font(font)
    text_node.set_text_scale(size_px)
    return text_node


@lru_cache(maxsize=4096)
def _measure_advance_px(weight: Weight, size_px: int, text: str) -> float:
    return _get_text_node(weight, size_px).calc_width(text)


def can_draw(character: str) -> bool:
    """Return whether the font has a glyph for `character`. A missing one renders as a box."""
    text_node = _get_text_node(BODY.weight, round(BODY.size))
    return character.isprintable() and text_node.has_exact_character(character)  # type: ignore[arg-type]


class Font:
    """Measures and lays out text at one scale. Lengths are layout units unless suffixed `_px`."""

    def __init__(self, scale: float) -> None:
        self.scale = scale

    def measure_width(self, text: str, style: Style) -> float:
        text, size_px, tracking_px = self._resolve_style(text, style)
        total_tracking_px = tracking_px * max(len(text) - 1, 0)
        return (_measure_advance_px(style.weight, size_px, text) + total_tracking_px) / self.scale

    def truncate_text(self, text: str, style: Style, width: float) -> str:
        """Return `text`, truncated with an ellipsis if it is wider than `width`."""
        if self.measure_width(text, style) <= width + 1:
            return text
        available_width = width - self.measure_width("…", style)
        end = self._count_fitting_characters(text, style, available_width)
        return text[:end].rstrip() + "…"

    def wrap_text(self, text: str, style: Style, width: float) -> list[str]:
        lines = []
        for paragraph in text[:_MAX_TEXT_LENGTH].split("\n"):
            while self.measure_width(paragraph, style) > width + 1:
                end = max(self._count_fitting_characters(paragraph, style, width), 1)
                space_index = paragraph.rfind(" ", 0, end + 1)
                end = space_index if space_index > 0 else end
                lines.append(paragraph[:end])
                paragraph = paragraph[end:].lstrip()
                if not paragraph:
                    break
            lines.append(paragraph)
        return lines

    def build_line_node(self, text: str, style: Style) -> NodePath:
        """Build one line of text in pixels, with the origin at the left end of its baseline."""
        text, size_px, tracking_px = self._resolve_style(text, style)
        text_node = _get_text_node(style.weight, size_px)
        text_node.set_text_color(style.colour)
        if not tracking_px:
            text_node.set_text(text)
            return NodePath(text_node.generate())
        line, x_px = NodePath("tracked"), 0.0
        for character in text:
            text_node.set_text(character)
            line.attach_new_node(text_node.generate()).set_x(round(x_px))
            x_px += _measure_advance_px(style.weight, size_px, character) + tracking_px
        return line

    def _resolve_style(self, text: str, style: Style) -> tuple[str, int, int]:
        size_px = max(round(style.size * self.scale), 1)
        text = _sanitize_text(text.upper() if style.uppercase else text)
        return text, size_px, round(style.tracking * size_px)

    def _count_fitting_characters(self, text: str, style: Style, width: float) -> int:
        used_width = 0.0
        for count, character in enumerate(text):
            used_width += self.measure_width(character, style) + style.tracking * style.size
            if used_width > width:
                return count
        return len(text)
