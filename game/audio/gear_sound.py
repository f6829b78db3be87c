"""The sounds of floats, skis, and tyres that skim water."""

import math
from collections.abc import Iterator

from game.audio.propagation import Propagation
from game.audio.sound_level import SoundLevel
from game.common.enums import GearKind
from game.common.math_utils import map_to_unit
from game.common.smoothing import compute_smoothing_factor
from game.common.units import GRAVITY_MPS2
from game.sim.snapshot import Snapshot
from game.world.surface_materials import SurfaceName

_FLOAT_SOUNDS = (
    *("water_lapping", "water_rush", "water_chatter"),
    *("water_touchdown", "dock_bump", "paddle_stroke"),
)
_SKI_SOUNDS = ("ski_hiss", "ski_scrape")
GEAR_SOUNDS: dict[GearKind, tuple[str, ...]] = {
    "wheels": (),
    "floats": _FLOAT_SOUNDS,
    "amphibious": _FLOAT_SOUNDS,
    "skis": _SKI_SOUNDS,
    "wheel_skis": _SKI_SOUNDS,
}
# The playback rate of the hiss. On any other surface, a ski or a keel scrapes.
SNOW_HISS_RATES: dict[SurfaceName, float] = {"powder": 0.75, "snow": 0.9, "packed_snow": 1.1}
COCKPIT_GAIN = 0.7
MEAN_LOAD_S, CHATTER_S = 0.12, 0.3  # time constants
FULL_CHATTER_LOAD = 0.3  # the mean fluctuation of the floats' load / the weight
PADDLE_STROKE_S = 1.2
MAX_BUMP_SPEED_MPS, MIN_BUMP_MPS2, BUMP_INTERVAL_S = 4.0, 2.5, 0.7
MAX_TIME_STEP_S = 0.3  # A longer step is a seek.


class GearSound:
    def __init__(self, gear_kind: GearKind) -> None:
        self.has_floats = GEAR_SOUNDS[gear_kind] == _FLOAT_SOUNDS
        self._has_skis = GEAR_SOUNDS[gear_kind] == _SKI_SOUNDS
        self._mean_load = self._load_fluctuation = self._until_stroke_s = 0.0
        self._since_bump_s = math.inf

    def is_on_skis(self, snapshot: Snapshot) -> bool:
        return self._has_skis and snapshot.gear_extension < 0.5 and not snapshot.crashed

    def iter_loops(
        self, dt_s: float, snapshot: Snapshot, propagation: Propagation
    ) -> Iterator[SoundLevel]:
        scale = propagation.gain * (COCKPIT_GAIN if propagation.in_cockpit else 1.0)
        # A lower playback rate is a cheap approximation of muffling.
        rate_scale = propagation.doppler_factor * (1.0 - 0.15 * propagation.muffling)
        for name, gain, rate in self._iter_source_loops(dt_s, snapshot):
            yield SoundLevel(name, gain * scale, rate * rate_scale)

    def iter_one_shots(
        self, previous: Snapshot, snapshot: Snapshot, propagation: Propagation
    ) -> Iterator[SoundLevel]:
        dt_s = snapshot.t - previous.t
        if not (self.has_floats and snapshot.on_water and 0.0 < dt_s < MAX_TIME_STEP_S):
            return
        self._since_bump_s += dt_s
        self._until_stroke_s -= dt_s
        if snapshot.paddle and self._until_stroke_s < 0.0:
            self._until_stroke_s = PADDLE_STROKE_S
            yield SoundLevel("paddle_stroke", 0.3 * propagation.gain, 0.92 + snapshot.t * 7 % 0.2)
        # Only a dock or a beach stops a slow aircraft abruptly.
        loss_mps = previous.ground_speed_mps - snapshot.ground_speed_mps
        change_mps = math.hypot(
            snapshot.v_east_mps - previous.v_east_mps, snapshot.v_north_mps - previous.v_north_mps
        )
        is_bump = loss_mps > 0.0 and change_mps > MIN_BUMP_MPS2 * dt_s
        is_bump &= previous.ground_speed_mps < MAX_BUMP_SPEED_MPS
        if (
            is_bump or snapshot.is_tied > previous.is_tied
        ) and self._since_bump_s > BUMP_INTERVAL_S:
            self._since_bump_s = 0.0
            severity = map_to_unit(previous.ground_speed_mps, 0.0, 3.0)
            gain = (0.2 + 0.45 * severity) * propagation.gain
            yield SoundLevel("dock_bump", gain, 1.05 - 0.15 * severity)

    def _iter_source_loops(
        self, dt_s: float, snapshot: Snapshot
    ) -> Iterator[tuple[str, float, float]]:
        speed_mps = snapshot.ground_speed_mps
        speed_factor = map_to_unit(speed_mps, 0.15, 22.0)
        if self.has_floats:
            yield from self._iter_float_loops(dt_s, snapshot)
        elif snapshot.surface == "water":
            # Every flight loads these two loops, and together they resemble spray.
            spray = math.sqrt(max((contact.spray for contact in snapshot.contacts), default=0.0))
            if spray and not snapshot.crashed:
                yield "tyres_sand", 0.25 * spray, 1.5
                yield "river", 0.35 * spray, 1.3
        elif self.is_on_skis(snapshot) and snapshot.wheels_down:
            rate = 0.75 + 0.45 * speed_factor
            if hiss_rate := SNOW_HISS_RATES.get(snapshot.surface):
                yield "ski_hiss", 0.26 * speed_factor**0.6, rate * hiss_rate
            else:
                rate *= 1.0 if snapshot.surface == "ice" else 0.65
                yield "ski_scrape", 0.3 * speed_factor**0.5, rate

    def _iter_float_loops(
        self, dt_s: float, snapshot: Snapshot
    ) -> Iterator[tuple[str, float, float]]:
        """The chatter follows the fluctuation of the load, which the waves' height determines."""
        weight_n = max(snapshot.mass_kg, 1.0) * GRAVITY_MPS2
        load = sum(snapshot.wheel_load_n) / weight_n * snapshot.on_water
        self._mean_load += (load - self._mean_load) * compute_smoothing_factor(dt_s, MEAN_LOAD_S)
        excess = abs(load - self._mean_load) - self._load_fluctuation
        self._load_fluctuation += excess * compute_smoothing_factor(dt_s, CHATTER_S)
        if not snapshot.on_water:
            return
        speed_mps = snapshot.ground_speed_mps
        breeze = map_to_unit(math.hypot(*snapshot.wind_mps), 0.0, 7.0)
        lapping_gain = (0.1 + 0.2 * breeze) * map_to_unit(speed_mps, 7.0, 3.0)
        yield "water_lapping", lapping_gain, 0.9 + 0.2 * breeze + 0.05 * min(speed_mps, 7.0)
        drag = map_to_unit(abs(snapshot.water_drag_n) / weight_n, 0.0, 0.15)
        rush_gain = 0.4 * drag**0.7 * map_to_unit(speed_mps, 0.5, 8.0)
        yield "water_rush", rush_gain, 0.7 + 0.7 * map_to_unit(speed_mps, 2.0, 26.0)
        chatter = math.sqrt(map_to_unit(self._load_fluctuation, 0.01, FULL_CHATTER_LOAD))
        chatter_gain = 0.45 * chatter * map_to_unit(speed_mps, 6.0, 13.0)
        yield "water_chatter", chatter_gain, 0.6 + 0.8 * map_to_unit(speed_mps, 6.0, 28.0)
