"""The symbols and descriptions of water and snow sites, for the chart and the minimap."""

from game.common.enums import GearKind
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.rect import Point
from game.ui.theme import Colour
from game.world.chart import get_symbol_colour
from game.world.season import Season
from game.world.sites.availability import is_usable
from game.world.strip import Strip

# Shape as well as colour tells them from a strip's disc.
_DIAMOND = (0.0, -1.3), (1.3, 0.0), (0.0, 1.3), (-1.3, 0.0)
_TRIANGLE = (0.0, -1.55), (1.35, 0.8), (-1.35, 0.8)
_LABEL_TINT = 0.22


def is_site_surface(strip: Strip) -> bool:
    return strip.surface in ("water", "snow", "ice")


def paint_site_symbol(canvas: Canvas, site: Strip, centre: Point, radius: float) -> None:
    outline = _DIAMOND if site.surface == "water" else _TRIANGLE
    for size, colour in ((radius, theme.CREAM), (0.68 * radius, _get_colour(site, 1.0))):
        points = [(centre[0] + size * x, centre[1] + size * y) for x, y in outline]
        canvas.draw_polygon(points, colour)


def get_label_colour(strip: Strip) -> Colour:
    return _get_colour(strip, _LABEL_TINT) if is_site_surface(strip) else theme.CREAM


def describe_required_gear(strip: Strip, gear: GearKind, season: Season) -> str:
    """Return the gear that `strip` needs, or an empty string if `gear` suits it."""
    if is_usable(strip, gear, season):
        return ""
    return {"water": "floats", "snow": "skis", "ice": "skis"}.get(strip.surface, "wheels")


def _get_colour(site: Strip, saturation: float) -> Colour:
    red, green, blue = (1 + (value / 255 - 1) * saturation for value in get_symbol_colour(site))
    return red, green, blue, 1.0
