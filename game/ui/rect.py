"""Screen points and rectangles, in layout units from the top left corner."""

from typing import NamedTuple

Point = tuple[float, float]


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre_x(self) -> float:
        return self.x + self.width / 2

    @property
    def centre_y(self) -> float:
        return self.y + self.height / 2

    def from_ndc(self, x: float, y: float) -> Point:
        """Map normalised device coordinates (-1..1, y up) to a point in this rectangle."""
        return self.x + (1 + x) * self.width / 2, self.y + (1 - y) * self.height / 2

    def make_inset(self, dx: float, dy: float) -> Rect:
        return Rect(self.x + dx, self.y + dy, self.width - 2 * dx, self.height - 2 * dy)

    def make_centred(self, width: float, height: float) -> Rect:
        return Rect(self.centre_x - width / 2, self.centre_y - height / 2, width, height)

    def slice_right(self, width: float) -> Rect:
        return Rect(self.right - width, self.y, width, self.height)

    def has_overlap(self, other: Rect) -> bool:
        overlap_width = min(self.right, other.right) - max(self.x, other.x)
        return overlap_width > 0 and min(self.bottom, other.bottom) > max(self.y, other.y)

    def contains_point(self, point: Point) -> bool:
        return self.x <= point[0] < self.right and self.y <= point[1] < self.bottom
