import numpy as np
import pytest

from game.world import chart
from game.world.grid import HALF_EXTENT_M
from tests.region_helpers import get_shared_region


@pytest.fixture(scope="module")
def image():
    return chart.draw_chart(get_shared_region(), 900).astype(int)


def get_colour(image, east_m, north_m):
    x, y = chart.convert_to_chart_pixel(east_m, north_m, len(image))
    return image[int(y), int(x)]


def test_north_is_up_and_east_is_right():
    assert chart.convert_to_chart_pixel(-HALF_EXTENT_M, HALF_EXTENT_M, 100) == (0, 0)
    assert chart.convert_to_chart_pixel(HALF_EXTENT_M / 2, -HALF_EXTENT_M, 100) == pytest.approx(
        (75, 100)
    )


def test_strips_are_drawn_to_their_heading(image):
    for strip in get_shared_region().strips:
        assert tuple(get_colour(image, *strip.get_position(130)[:2])) == chart.STRIP_COLOUR
        assert tuple(get_colour(image, *strip.get_position(0, 170)[:2])) != chart.STRIP_COLOUR


def test_the_sea_and_the_rivers_are_blue(image):
    assert np.abs(image[[0, -1]] - chart.SEA_COLOUR).max() <= 1
    points = np.concatenate(get_shared_region().rivers)[::20]
    red, _, blue = np.array([get_colour(image, *point) for point in points]).T
    assert (blue > red).mean() > 0.9


@pytest.mark.parametrize("size_px", [1, 2, 37])
def test_any_size_can_be_drawn(size_px):
    image = chart.draw_chart(get_shared_region(), size_px)
    assert (image.shape, image.dtype) == ((size_px, size_px, 3), np.uint8)
