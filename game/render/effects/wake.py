"""Leaves trails behind floats and skimming tyres, and rings around floats at rest and splashes."""

import math
from typing import NamedTuple

from panda3d.core import NodePath

from game.common.coordinates import Vector
from game.common.math_utils import map_to_unit
from game.render.effects.wake_mesh import WakeMark, WakeMesh, make_foam_pattern
from game.render.effects.water_contacts import WaterContact
from game.render.quality import QualityPreset
from game.world.water import WaterSample

MAX_SEGMENT_COUNT, MAX_RING_COUNT = 320, 24
TRAIL_LIFETIME_S, RING_LIFETIME_S, SPLASH_LIFETIME_S = 9.0, 3.2, 6.0
SEGMENT_S, MIN_SEGMENT_M = 0.12, 0.8  # a segment ends when it has reached both
MAX_STEP_M = 20.0  # a longer step between two frames is a jump, and leaves no trail
KELVIN_SLOPE = math.tan(math.radians(19.47))  # of each arm of a displacement hull's wake
MAX_SPREAD_MPS = 1.5  # a faster hull leaves a narrower V
RING_INTERVAL_S, RING_SPREAD_MPS = 1.3, 0.5
RING_SPEED_RANGE_MPS = (2.0, 0.6)  # of the hull: for no rings, and for the strongest


class _Trail(NamedTuple):
    start: WakeMark  # of the segment that the contact extends
    record_index: int | None  # of that segment


class Wake:
    def __init__(self, root: NodePath, quality: QualityPreset) -> None:
        pattern = make_foam_pattern()
        self._segments = WakeMesh(root, quality, pattern, MAX_SEGMENT_COUNT, is_ring=False)
        self._rings = WakeMesh(root, quality, pattern, MAX_RING_COUNT, is_ring=True)
        self.clear()

    def clear(self) -> None:
        self._clock_s = 0.0
        self._trails: dict[str, _Trail] = {}
        self._waterline_indexes: dict[str, int] = {}
        self._segments.clear()
        self._rings.clear()

    def extend_trails(self, dt_s: float, contacts: list[WaterContact]) -> None:
        previous_s, self._clock_s = self._clock_s, self._clock_s + dt_s
        self._trails = {contact.name: self._extend_trail(contact) for contact in contacts}
        floats = [contact for contact in contacts if contact.length_m]
        self._waterline_indexes = {hull.name: self._draw_waterline(hull) for hull in floats}
        for hull in floats:
            offset_s = RING_INTERVAL_S * hull.side / 5  # The floats do not bob in unison.
            last, now = ((s + offset_s) // RING_INTERVAL_S for s in (previous_s, self._clock_s))
            strength = map_to_unit(abs(hull.velocity_mps), *RING_SPEED_RANGE_MPS)
            if now > last and strength:
                ring = self._make_hull_ring(hull)._replace(wave=0.55 * strength)
                self._rings.write_record(ring, ring)
        self._segments.upload_records(self._clock_s)
        self._rings.upload_records(self._clock_s)

    def add_splash(self, position: Vector, water: WaterSample, size: float) -> None:
        """`size` is about 0.3 for a gentle touchdown, and 1 for a crash."""
        ring = self._make_mark(complex(*position[:2]), position[2], 1j, water)._replace(
            half_width_m=2.4 * size,
            spread_mps=0.8 + 1.6 * size,
            lifetime_s=SPLASH_LIFETIME_S * (0.5 + size),
            foam=0.7 + 0.3 * size,
            wave=0.5 + size,
        )
        self._rings.write_record(ring, ring)

    def destroy_nodes(self) -> None:
        self._segments.destroy_nodes()
        self._rings.destroy_nodes()

    def _extend_trail(self, contact: WaterContact) -> _Trail:
        speed_mps, load = abs(contact.velocity_mps), min(contact.load, 1.0)
        direction = contact.velocity_mps / speed_mps if speed_mps > 0.1 else contact.forward
        end = self._make_mark(contact.root, contact.level_m, direction, contact.water)._replace(
            half_width_m=contact.beam_m * 0.45,
            spread_mps=min(KELVIN_SLOPE * speed_mps, MAX_SPREAD_MPS),
            lifetime_s=TRAIL_LIFETIME_S,
            foam=map_to_unit(speed_mps, 1.0, 8.0) * (0.8 + 0.25 * load),
            wave=map_to_unit(speed_mps, 0.4, 2.5) * (0.3 + 0.7 * load),
        )
        start, index = self._trails.get(contact.name) or (end, None)
        length_m = abs(contact.root - start.get_position(self._clock_s))
        if length_m > MAX_STEP_M or not (end.wave or start.wave):
            return _Trail(end, None)
        end = end._replace(length_m=start.length_m + length_m)
        if length_m:
            index = self._segments.write_record(start, end, index)
        is_complete = length_m > MIN_SEGMENT_M and end.start_s - start.start_s > SEGMENT_S
        return _Trail(end, None) if is_complete else _Trail(start, index)

    def _draw_waterline(self, hull: WaterContact) -> int:
        """A ring that is renewed in every frame keeps a meniscus and some foam around the hull."""
        displacement = map_to_unit(abs(hull.velocity_mps), 7.0, 3.0)
        ring = self._make_hull_ring(hull)._replace(
            spread_mps=0.0,
            lifetime_s=0.2,
            foam=displacement * min(0.1 + 2.0 * hull.water.wave_height_m, 0.5),
            wave=displacement * 0.7,
        )
        return self._rings.write_record(ring, ring, self._waterline_indexes.get(hull.name))

    def _make_hull_ring(self, hull: WaterContact) -> WakeMark:
        return self._make_mark(hull.centre, hull.level_m, hull.forward, hull.water)._replace(
            half_width_m=hull.beam_m * 0.45,
            spread_mps=RING_SPREAD_MPS,
            length_m=hull.length_m * 0.43 - hull.beam_m * 0.45,
            lifetime_s=RING_LIFETIME_S,
        )

    def _make_mark(
        self, point: complex, level_m: float, forward: complex, water: WaterSample
    ) -> WakeMark:
        """Return a mark with no size or strength."""
        position, current = (point.real, point.imag, level_m), water[1:3]
        axes, zeros = (forward.imag, -forward.real, *current), (0.0,) * 6
        return WakeMark._make((*position, self._clock_s, *axes, *zeros, water.wave_scale, 0.0))
