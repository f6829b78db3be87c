"""The palette, spacing scale and text styles. A layout unit is one pixel at 1280 × 720."""

from typing import Literal, NamedTuple

Colour = tuple[float, float, float, float]
Weight = Literal["Regular", "Semibold", "Bold", "Black"]
Align = Literal["left", "centre", "right"]
ALIGN_FRACTIONS: dict[Align, float] = {"left": 0.0, "centre": 0.5, "right": 1.0}


def _decode_rgb(code: int) -> Colour:
    return (code >> 16) / 255, (code >> 8 & 255) / 255, (code & 255) / 255, 1.0


def apply_alpha(colour: Colour, alpha: float) -> Colour:
    return colour[0], colour[1], colour[2], alpha


NEAR_BLACK = _decode_rgb(0x0F2027)
DARK_SLATE = _decode_rgb(0x17303A)
SLATE = _decode_rgb(0x234550)
LIGHT_SLATE = _decode_rgb(0x416873)
PALE_GREY = _decode_rgb(0xA9C4C4)
CREAM = _decode_rgb(0xF8EFD9)
GOLD = _decode_rgb(0xF4B942)
RUST = _decode_rgb(0xC9482B)
TEAL = _decode_rgb(0x5CCFC2)
HUD_BACKGROUND = apply_alpha(NEAR_BLACK, 0.75)  # dark enough for cream text over snow

SMALL_GAP, GAP, PADDING, MARGIN = 4.0, 8.0, 16.0, 24.0
ROW_HEIGHT = 38.0
CORNER_RADIUS = 5.0


class Style(NamedTuple):
    size: float
    weight: Weight = "Regular"
    colour: Colour = CREAM
    tracking: float = 0.0  # extra letter spacing, as a fraction of `size`
    uppercase: bool = False

    @property
    def line_height(self) -> float:
        return round(self.size * 1.35)

    def apply_tint(self, colour: Colour) -> Style:
        return self._replace(colour=colour)


DISPLAY = Style(56, "Black", GOLD)
READOUT = Style(36, "Bold")
TITLE = Style(26, "Black", CREAM, tracking=0.08, uppercase=True)
LEAD = Style(21, "Semibold")
STRONG = Style(18, "Semibold")
BODY = Style(18)
SMALL = Style(15, "Regular", PALE_GREY)
KEY_CAP = Style(15, "Bold", NEAR_BLACK)
CAPTION = Style(13, "Bold", PALE_GREY, tracking=0.1, uppercase=True)

_DESIGN_SIZE = (1280, 720)
_MIN_LAYOUT_SIZE = (854, 480)  # Every screen must fit in this many layout units.
_MIN_LEGIBLE_SCALE = 0.93


def compute_pixels_per_unit(width_px: int, height_px: int, interface_size: float) -> float:
    fit_scale = min(width_px / _DESIGN_SIZE[0], height_px / _DESIGN_SIZE[1])
    requested_scale = max(fit_scale, _MIN_LEGIBLE_SCALE) * interface_size
    return min(requested_scale, width_px / _MIN_LAYOUT_SIZE[0], height_px / _MIN_LAYOUT_SIZE[1])
