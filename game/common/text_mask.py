"""Rasterises text without a window."""

import numpy as np
from numpy.typing import NDArray
from panda3d.core import Filename, PNMImage, PNMTextMaker, Texture

from game.common.paths import get_font_path


def rasterize_text(text: str, size_px: int, weight: str = "Semibold") -> NDArray[np.uint8]:
    """Return the coverage mask of one line of `text`, from 0 to 255."""
    maker = PNMTextMaker(Filename.from_os_specific(str(get_font_path(weight))), 0)
    maker.set_fg((1, 1, 1, 1))
    maker.set_pixel_size(size_px)
    image = PNMImage(maker.calc_width(text) + 2, round(size_px * 1.3), 1)
    maker.generate_into(text, image, 0, size_px)
    texture = Texture()
    texture.load(image)
    coverage = np.frombuffer(bytes(texture.get_ram_image()), np.uint8)
    return coverage.reshape(image.get_y_size(), image.get_x_size())[::-1]
