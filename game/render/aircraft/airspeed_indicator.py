"""Draws the airspeed indicator's face, and turns its needle to match."""

import functools
import math
import weakref

import numpy as np
from numpy.typing import NDArray
from panda3d.core import NodePath, SamplerState, Texture

from game.aircraft.aircraft_file import Aircraft
from game.common.text_mask import rasterize_text
from game.common.units import KNOTS_PER_MPS
from game.render.aircraft import dials
from game.render.aircraft.airspeed_markings import AirspeedMarkings, get_airspeed_markings
from game.render.aircraft.model import find_part
from game.render.aircraft.node_animation import Joint, JointAnimator
from game.sim.snapshot import Snapshot

SIZE_PX = 192
RADIUS_PX = SIZE_PX / 2
LABEL_SIZE_PX = 27

Rgb = tuple[int, int, int]
FACE_RGB, MARK_RGB, UNIT_RGB = (16, 18, 22), (244, 241, 232), (169, 173, 180)
GREEN_RGB, YELLOW_RGB, RED_RGB = (53, 192, 96), (244, 196, 48), (238, 59, 43)


class AirspeedIndicator:
    """A model with no textured `airspeed_face` has its own face, painted for the fixed scale."""

    def __init__(self, model: NodePath, aircraft: Aircraft) -> None:
        self._face = find_part(model, "airspeed_face")
        # Both faces are drawn now, because the flight model can change during a flight.
        self._faces: dict[bool, tuple[AirspeedMarkings, Texture]] = {}
        if self._face.find_all_textures():
            for is_realistic in (False, True):
                markings = get_airspeed_markings(
                    aircraft, "realistic" if is_realistic else "arcade"
                )
                self._faces[is_realistic] = markings, _create_texture(draw_face(markings))
        self._markings: AirspeedMarkings | None = None
        # A bound method would make a cycle, which keeps a replaced aircraft's model in memory.
        indicator = weakref.proxy(self)
        needle: Joint = ("y", lambda snapshot: indicator._compute_needle_deg(snapshot))
        self._needle = JointAnimator(model, {"needle_airspeed": needle})

    def update_reading(self, snapshot: Snapshot) -> None:
        if self._faces:
            markings, texture = self._faces[snapshot.is_realistic]
            if markings is not self._markings:
                self._markings = markings
                for previous_texture in self._face.find_all_textures():
                    self._face.replace_texture(previous_texture, texture)
        self._needle.update_joints(snapshot)

    def _compute_needle_deg(self, snapshot: Snapshot) -> float:
        map_to_deg = self._markings.map_to_deg if self._markings else dials.map_airspeed_to_deg
        return map_to_deg(snapshot.indicated_airspeed_mps * KNOTS_PER_MPS)


def _create_texture(image: NDArray[np.uint8]) -> Texture:
    texture = Texture("airspeed_face")
    texture.setup_2d_texture(SIZE_PX, SIZE_PX, Texture.T_unsigned_byte, Texture.F_rgb8)
    texture.set_ram_image_as(image[::-1].tobytes(), "RGB")
    texture.set_minfilter(SamplerState.FT_linear_mipmap_linear)
    return texture


@functools.lru_cache(maxsize=16)
def draw_face(markings: AirspeedMarkings) -> NDArray[np.uint8]:
    """Return an RGB image, top row first, in which the dial is the inscribed circle."""
    canvas, to_deg = _DialCanvas(), markings.map_to_deg
    for range_knots, distances, rgb in (
        (markings.white, (0.77, 0.84), MARK_RGB),
        (markings.green, (0.86, 0.98), GREEN_RGB),
        (markings.yellow, (0.86, 0.98), YELLOW_RGB),
    ):
        if range_knots and range_knots[0] < range_knots[1]:
            canvas.draw_arc(to_deg(range_knots[0]), to_deg(range_knots[1]), distances, rgb)
    step_knots = markings.label_step_knots
    ticks_per_label = 2 if step_knots <= 20 else 4
    for index in range(markings.full_scale_knots * ticks_per_label // step_knots + 1):
        knots = index * step_knots // ticks_per_label
        if index % ticks_per_label:
            canvas.draw_tick(to_deg(knots), 0.88, 0.7, MARK_RGB)
            continue
        canvas.draw_tick(to_deg(knots), 0.78, 1.2, MARK_RGB)
        # Wide labels at the sides move inward, to stay clear of the arcs.
        inset = 0.055 * (len(str(knots)) - 1) * abs(math.sin(math.radians(to_deg(knots))))
        canvas.draw_label(to_deg(knots), 0.63 - inset, str(knots), LABEL_SIZE_PX, MARK_RGB)
    if markings.yellow:
        canvas.draw_tick(to_deg(markings.yellow[1]), 0.72, 2.4, RED_RGB)
    canvas.draw_label(0, 0.28, "KT", 19, UNIT_RGB)
    return canvas.image.round().astype(np.uint8)


class _DialCanvas:
    """Angles are clockwise from the top, and distances are fractions of the dial's radius."""

    def __init__(self) -> None:
        self.image = np.full((SIZE_PX, SIZE_PX, 3), FACE_RGB, np.float32)
        down_px, right_px = np.mgrid[:SIZE_PX, :SIZE_PX].astype(np.float32) + 0.5 - RADIUS_PX
        self._radius_px = np.hypot(right_px, down_px)
        self._angle_deg = np.degrees(np.arctan2(right_px, -down_px))

    def draw_arc(
        self, start_deg: float, end_deg: float, distances: tuple[float, float], rgb: Rgb
    ) -> None:
        inner_px, outer_px = (distance * RADIUS_PX for distance in distances)
        inside_px = (outer_px - inner_px) / 2 - abs(self._radius_px - (outer_px + inner_px) / 2)
        indices = np.flatnonzero(inside_px > -0.5)
        offset_deg = (self._angle_deg.take(indices) - (start_deg + end_deg) / 2 + 180) % 360 - 180
        along_px = np.radians((end_deg - start_deg) / 2 - abs(offset_deg)) * outer_px
        indices, along_px = indices[along_px > -0.5], along_px[along_px > -0.5]
        coverage = (inside_px.take(indices) + 0.5).clip(0, 1) * (along_px + 0.5).clip(0, 1)
        pixels = self.image.reshape(-1, 3)
        pixels[indices] += (rgb - pixels[indices]) * coverage[:, None]

    def draw_tick(self, angle_deg: float, distance: float, half_width_deg: float, rgb: Rgb) -> None:
        self.draw_arc(angle_deg - half_width_deg, angle_deg + half_width_deg, (distance, 0.98), rgb)

    def draw_label(
        self, angle_deg: float, distance: float, text: str, size_px: int, rgb: Rgb
    ) -> None:
        mask, angle = rasterize_text(text, size_px), math.radians(angle_deg)
        height_px, width_px = mask.shape
        left = round(RADIUS_PX * (1 + distance * math.sin(angle)) - width_px / 2)
        top = round(RADIUS_PX * (1 - distance * math.cos(angle)) - height_px / 2)
        pixels = self.image[top : top + height_px, left : left + width_px]
        pixels += (rgb - pixels) * mask[..., None] / 255
