"""The instrument panel's texture. Points are in metres right and up from the panel's top centre."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw

from game.render.aircraft import dials
from game.render.modelling.mesh import Array, to_array
from tools.models.livery import load_font

SIZE_PX = (2048, 512)
PX_PER_M = 1300
OVERSAMPLE = 3
DIAL_RADIUS_M = 0.051

FACE_COLOUR, MARK_COLOUR, LABEL_COLOUR = "#101216", "#f4f1e8", "#a9adb4"
GREEN, AMBER, RED, ORANGE = "#35c060", "#f4c430", "#ee3b2b", "#ff9a1f"
SKY, EARTH = "#3d9be0", "#8a5528"

PanelPoint = tuple[float, float]


class PanelCanvas:
    def __init__(self, left_m: float, top_m: float, size_px: tuple[int, int] = SIZE_PX) -> None:
        self._corner_m, self._size_px = to_array([left_m, top_m]), size_px
        self._image = Image.new("RGB", (size_px[0] * OVERSAMPLE, size_px[1] * OVERSAMPLE), "white")
        self._draw = ImageDraw.Draw(self._image, "RGBA")

    def compute_uvs(self, points: Array) -> Array:
        return to_array((points - self._corner_m) * [PX_PER_M, -PX_PER_M] / self._size_px)

    def to_image(self) -> Image.Image:
        return self._image.reduce(OVERSAMPLE)

    def draw_box(
        self, centre: PanelPoint, half_size: PanelPoint, tint: str, corner_radius_m: float = 0.0
    ) -> None:
        self._draw.rounded_rectangle(
            self._compute_bounds(centre, half_size), _to_pixels(corner_radius_m), tint
        )

    def draw_disc(self, centre: PanelPoint, radius_m: float, tint: str) -> None:
        self._draw.ellipse(self._compute_bounds(centre, (radius_m, radius_m)), tint)

    def draw_arc(
        self, centre: PanelPoint, radius_m: float, range_deg: PanelPoint, width_m: float, tint: str
    ) -> None:
        bounds = self._compute_bounds(centre, (radius_m, radius_m))
        self._draw.arc(bounds, range_deg[0] - 90, range_deg[1] - 90, tint, _to_pixels(width_m))

    def draw_line(self, points: Sequence[PanelPoint], width_m: float, tint: str) -> None:
        self._draw.line(
            [self._to_image_point(point) for point in points], tint, _to_pixels(width_m)
        )

    def draw_polygon(self, points: Sequence[PanelPoint], tint: str) -> None:
        self._draw.polygon([self._to_image_point(point) for point in points], tint)

    def draw_text(
        self, centre: PanelPoint, text: str, size_m: float, tint: str, rotation_deg: float = 0
    ) -> None:
        width_px = _to_pixels(size_m) * (len(text) + 1)
        stencil = Image.new("L", (width_px, width_px if rotation_deg else 2 * _to_pixels(size_m)))
        stencil_centre = stencil.width // 2, stencil.height // 2
        ImageDraw.Draw(stencil).text(
            stencil_centre, text, 255, load_font(_to_pixels(size_m), "Bold"), "mm"
        )
        x, y = self._to_image_point(centre)
        stencil = stencil.rotate(-rotation_deg, Image.Resampling.BILINEAR)
        self._image.paste(tint, (x - stencil_centre[0], y - stencil_centre[1]), stencil)

    def _to_image_point(self, point: PanelPoint) -> tuple[int, int]:
        return _to_pixels(point[0] - self._corner_m[0]), _to_pixels(self._corner_m[1] - point[1])

    def _compute_bounds(
        self, centre: PanelPoint, half_size: PanelPoint
    ) -> tuple[int, int, int, int]:
        (x, z), (half_width, half_height) = centre, half_size
        return (
            *self._to_image_point((x - half_width, z + half_height)),
            *self._to_image_point((x + half_width, z - half_height)),
        )


def _to_pixels(length_m: float) -> int:
    return round(float(length_m) * PX_PER_M * OVERSAMPLE)


@dataclass(frozen=True)
class DialFace:
    """A round dial. Lengths without a unit are in multiples of `radius_m`."""

    canvas: PanelCanvas
    centre: PanelPoint
    radius_m: float = DIAL_RADIUS_M

    def compute_point(self, angle_deg: float, distance: float) -> PanelPoint:
        angle, distance_m = math.radians(angle_deg), distance * self.radius_m
        x, z = self.centre
        return x + distance_m * math.sin(angle), z + distance_m * math.cos(angle)

    def draw_bezel(self) -> DialFace:
        """Draw the bezel, its screws and the blank face."""
        canvas, radius_m = self.canvas, self.radius_m
        for angle_deg in range(45, 360, 90):
            canvas.draw_disc(self.compute_point(angle_deg, 1.27), 0.0032, "#0c0d0f")
            canvas.draw_disc(self.compute_point(angle_deg, 1.27), 0.0021, "#80858c")
        for shadow_offset in (0.03, 0.06, 0.09):
            canvas.draw_disc(self.compute_point(180, shadow_offset), radius_m * 1.12, "#00000030")
        canvas.draw_disc(self.centre, radius_m * 1.11, "#a4a9b0")
        canvas.draw_disc(self.compute_point(165, 0.018), radius_m * 1.095, "#33363c")
        canvas.draw_disc(self.centre, radius_m * 1.03, "#000000")
        canvas.draw_disc(self.compute_point(170, 0.015), radius_m, FACE_COLOUR)
        return self

    def draw_tick(self, angle_deg: float, is_major: bool, tint: str = MARK_COLOUR) -> None:
        ends = [
            self.compute_point(angle_deg, 0.8 if is_major else 0.87),
            self.compute_point(angle_deg, 0.98),
        ]
        self.canvas.draw_line(ends, 0.0019 if is_major else 0.0011, tint)

    def draw_band(
        self, range_deg: PanelPoint, tint: str, distance: float = 0.98, width: float = 0.1
    ) -> None:
        self.canvas.draw_arc(
            self.centre, distance * self.radius_m, range_deg, width * self.radius_m, tint
        )

    def draw_label(
        self, angle_deg: float, distance: float, text: str, size: float, tint: str
    ) -> None:
        self.canvas.draw_text(
            self.compute_point(angle_deg, distance), text, size * self.radius_m, tint
        )

    def draw_scale(
        self,
        to_angle_deg: Callable[[float], float],
        tick_values: range,
        labels: dict[int, str],
        size: float,
    ) -> None:
        for value in tick_values:
            self.draw_tick(to_angle_deg(value), value in labels)
        for value, text in labels.items():
            horizontal_fraction = abs(math.sin(math.radians(to_angle_deg(value))))
            self.draw_label(
                to_angle_deg(value),
                0.65 - 0.045 * (len(text) - 1) * horizontal_fraction,
                text,
                size,
                MARK_COLOUR,
            )


def draw_fuel_gauge(dial: DialFace) -> None:
    to_angle_deg = dials.map_fuel_to_deg
    dial.draw_band((to_angle_deg(0), to_angle_deg(0.125)), RED, width=0.22)
    dial.draw_band((to_angle_deg(0.125), to_angle_deg(0.25)), AMBER, width=0.22)
    dial.draw_band((to_angle_deg(0.25), to_angle_deg(1)), GREEN)
    for quarter in range(5):
        dial.draw_tick(to_angle_deg(quarter / 4), True)
    for angle_deg, text in ((-78, "E"), (0, "½"), (78, "F")):
        dial.draw_label(angle_deg, 0.68 if angle_deg else 0.56, text, 0.42, MARK_COLOUR)
    dial.draw_label(180, 0.5, "FUEL", 0.34, LABEL_COLOUR)


def draw_altimeter(dial: DialFace) -> None:
    labels = {100 * digit: str(digit) for digit in range(10)}
    dial.draw_scale(dials.map_altitude_to_deg, range(0, 1000, 20), labels, 0.33)
    dial.draw_label(0, 0.29, "ALT", 0.19, LABEL_COLOUR)
    dial.draw_label(180, 0.29, "FEET", 0.17, LABEL_COLOUR)


def draw_climb_indicator(dial: DialFace) -> None:
    max_fpm = dials.MAX_CLIMB_FPM
    labels = {fpm: str(abs(fpm) // 100) for fpm in range(500 - max_fpm, max_fpm, 500)}
    dial.draw_scale(dials.map_climb_to_deg, range(-max_fpm, max_fpm + 1, 100), labels, 0.3)
    dial.draw_label(90, 0.6, "20", 0.3, MARK_COLOUR)
    dial.draw_label(0, 0.28, "CLIMB", 0.17, LABEL_COLOUR)
    dial.draw_label(180, 0.28, "100 FPM", 0.16, LABEL_COLOUR)


def draw_tachometer(dial: DialFace, normal_rpm: tuple[float, float]) -> None:
    low_deg, high_deg = (dials.map_rpm_to_deg(rpm) for rpm in normal_rpm)
    dial.draw_band((low_deg, high_deg), GREEN)
    labels = {rpm: str(rpm // 100) for rpm in range(0, dials.MAX_RPM + 1, 500)}
    dial.draw_scale(dials.map_rpm_to_deg, range(0, dials.MAX_RPM + 1, 100), labels, 0.29)
    dial.draw_band((high_deg - 2, high_deg + 2), RED, 0.98, 0.24)
    dial.draw_label(180, 0.5, "RPM", 0.21, LABEL_COLOUR)
    dial.draw_label(180, 0.72, "×100", 0.17, LABEL_COLOUR)


def draw_flap_indicator(dial: DialFace) -> None:
    for notch in range(4):
        dial.draw_tick(dials.map_flaps_to_deg(notch / 3), True)
    dial.canvas.draw_line([dial.compute_point(270, 0.7), dial.centre], 0.005, MARK_COLOUR)
    dial.canvas.draw_disc(dial.compute_point(270, 0.7), 0.0025, MARK_COLOUR)
    dial.draw_label(0, 0.48, "FLAPS", 0.3, LABEL_COLOUR)
    dial.draw_label(215, 0.62, "DN", 0.27, MARK_COLOUR)


def draw_slip_indicator(dial: DialFace, pivot_distance: float) -> None:
    """Draw a curved tube centred `pivot_distance` radii below the ball's pivot."""
    tube = DialFace(dial.canvas, dial.compute_point(0, pivot_distance - 0.1), dial.radius_m)
    tube.draw_band((163, 197), "#dfe3c8", pivot_distance + 0.18, 0.36)
    for angle_deg in (163, 197):
        dial.canvas.draw_disc(
            tube.compute_point(angle_deg, pivot_distance), 0.18 * dial.radius_m, "#dfe3c8"
        )
    for angle_deg in (175, 185):
        ends = [tube.compute_point(angle_deg, pivot_distance + offset) for offset in (-0.2, 0.2)]
        dial.canvas.draw_line(ends, 0.0013, FACE_COLOUR)
    dial.draw_label(0, 0.52, "SLIP", 0.21, LABEL_COLOUR)
    dial.draw_label(235, 0.78, "L", 0.28, MARK_COLOUR)
    dial.draw_label(125, 0.78, "R", 0.28, MARK_COLOUR)


def draw_bank_marks(dial: DialFace) -> None:
    for angle_deg in (0, 10, 20, 30, 60, 90):
        for sign in (-1, 1):
            dial.draw_tick(sign * angle_deg, angle_deg % 30 == 0)


def draw_compass_card(dial: DialFace) -> None:
    dial.canvas.draw_disc(dial.centre, dial.radius_m * 1.08, FACE_COLOUR)
    for angle_deg in range(0, 360, 10):
        dial.draw_tick(angle_deg, angle_deg % 30 == 0)
    for index, text in enumerate(
        ("N", "3", "6", "E", "12", "15", "S", "21", "24", "W", "30", "33")
    ):
        size, tint = (0.36, AMBER) if text.isalpha() else (0.24, MARK_COLOUR)
        dial.canvas.draw_text(
            dial.compute_point(30 * index, 0.64), text, size * dial.radius_m, tint, 30 * index
        )


def draw_horizon(canvas: PanelCanvas, centre: PanelPoint, m_per_deg: float) -> None:
    """Draw the attitude ball's unwrapped texture, with 360° of pitch along its height."""
    x, z = centre
    for sign, tint in ((1, SKY), (-1, EARTH)):
        canvas.draw_box((x, z + sign * 92 * m_per_deg), (DIAL_RADIUS_M * 1.1, 92 * m_per_deg), tint)
    for pitch_deg in (*np.arange(-30, 31, 10), -60, 60, -90, 90, -180, 180):
        half_m = DIAL_RADIUS_M * (
            1.1 if pitch_deg % 180 == 0 else 0.3 if pitch_deg % 20 == 0 else 0.17
        )
        height_m = z + pitch_deg * m_per_deg
        canvas.draw_line([(x - half_m, height_m), (x + half_m, height_m)], 0.0014, MARK_COLOUR)
