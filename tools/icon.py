"""Draw the application icon: `python -m tools.icon`."""

from PIL import Image, ImageDraw

from game.common.paths import get_asset_directory
from game.ui import theme

SIZE_PX = 256
WINDOWS_SIZES_PX = (16, 32, 48, 256)
_SUPERSAMPLED_PX = 4 * SIZE_PX  # downsampled to SIZE_PX for antialiasing
_BANK_DEG = 12

Points = list[tuple[float, float]]  # in percent of the icon's size, from the top left


class _IconLayer:
    def __init__(self) -> None:
        self.image = Image.new("RGBA", (_SUPERSAMPLED_PX, _SUPERSAMPLED_PX))
        self._draw = ImageDraw.Draw(self.image)

    def draw_polygon(self, colour: theme.Colour, points: Points) -> None:
        self._draw.polygon([(_to_pixels(x), _to_pixels(y)) for x, y in points], _to_rgba8(colour))

    def draw_mirrored_polygons(self, colour: theme.Colour, points: Points) -> None:
        """Draw `points` and their reflection about the vertical centre line."""
        self.draw_polygon(colour, points)
        self.draw_polygon(colour, [(100 - x, y) for x, y in points])

    def draw_box(self, colour: theme.Colour, bounds: tuple[float, ...], radius: float) -> None:
        self._draw.rounded_rectangle(
            [_to_pixels(edge) for edge in bounds], _to_pixels(radius), _to_rgba8(colour)
        )


def _to_pixels(percent: float) -> int:
    return round(percent * _SUPERSAMPLED_PX / 100)


def _to_rgba8(colour: theme.Colour) -> tuple[int, ...]:
    return tuple(round(255 * channel) for channel in colour)


def _draw_landscape() -> Image.Image:
    layer = _IconLayer()
    layer.draw_box(theme.GOLD, (0, 0, 100, 100), 0)
    layer.draw_box(theme.CREAM, (22, 12, 78, 68), 28)
    ridge_line: Points = [(0, 62), (12, 52), (32, 72), (44, 67), (56, 74), (84, 50), (100, 64)]
    layer.draw_polygon(theme.LIGHT_SLATE, [*ridge_line, (100, 100), (0, 100)])
    layer.draw_polygon(theme.DARK_SLATE, [(0, 72), (50, 83), (100, 70), (100, 100), (0, 100)])
    layer.draw_polygon(theme.TEAL, [(46, 82), (54, 82), (62, 88), (60, 100), (22, 100), (48, 88)])
    layer.draw_polygon(theme.CREAM, [(54, 82), (68, 88), (76, 100), (56, 100), (59, 88)])
    return layer.image


def _draw_aircraft() -> Image.Image:
    layer = _IconLayer()
    layer.draw_polygon(theme.NEAR_BLACK, [(48.6, 34), (49.2, 23), (50.8, 23), (51.4, 34)])  # fin
    strut: Points = [(45, 50), (22, 35), (25.5, 35), (45, 47.5)]
    leg: Points = [(44, 48), (49, 52), (36, 60.5), (34.5, 58)]
    layer.draw_mirrored_polygons(theme.NEAR_BLACK, strut)
    layer.draw_mirrored_polygons(theme.NEAR_BLACK, leg)
    for left in (28, 62):
        layer.draw_box(theme.NEAR_BLACK, (left, 52, left + 10, 66), 4.5)
    layer.draw_box(theme.RUST, (42.5, 32, 57.5, 54), 6)
    layer.draw_box(theme.RUST, (9, 31, 91, 36.5), 2.7)  # wing
    layer.draw_box(theme.NEAR_BLACK, (44.5, 35, 55.5, 41), 2)  # windscreen
    layer.draw_box(theme.CREAM, (47.3, 44, 52.7, 49.4), 2.7)  # spinner
    return layer.image.rotate(_BANK_DEG, Image.Resampling.BICUBIC)


def draw_icon() -> Image.Image:
    icon = Image.alpha_composite(_draw_landscape(), _draw_aircraft())
    mask = _IconLayer()
    mask.draw_box(theme.NEAR_BLACK, (3, 3, 97, 97), 20)
    icon.putalpha(mask.image.getchannel("A"))
    return icon.resize((SIZE_PX, SIZE_PX), Image.Resampling.LANCZOS)


if __name__ == "__main__":
    directory, icon_image = get_asset_directory("app/icons"), draw_icon()
    icon_image.save(directory / "gravelbar.png", optimize=True)
    icon_image.save(
        directory / "gravelbar.ico", sizes=[(size_px, size_px) for size_px in WINDOWS_SIZES_PX]
    )
