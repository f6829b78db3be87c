"""A monitor's rectangle in desktop coordinates."""

from typing import NamedTuple


class Monitor(NamedTuple):
    x_px: int
    y_px: int
    width_px: int
    height_px: int

    @property
    def origin(self) -> tuple[int, int]:
        return self.x_px, self.y_px

    @property
    def size(self) -> tuple[int, int]:
        return self.width_px, self.height_px

    def contains_point(self, x_px: int, y_px: int) -> bool:
        return 0 <= x_px - self.x_px < self.width_px and 0 <= y_px - self.y_px < self.height_px

    def compute_centred_origin(self, size: tuple[int, int]) -> tuple[int, int]:
        """Return the origin that centres a window of `size`, with its top left corner visible."""
        return (
            self.x_px + max(self.width_px - size[0], 0) // 2,
            self.y_px + max(self.height_px - size[1], 0) // 2,
        )
