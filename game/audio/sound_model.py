"""Compute each sound's gain and playback rate from the flight state, without an audio device."""

import math
import random
from collections.abc import Iterator, Sequence

from game.aircraft.component_config import EngineConfig
from game.aircraft.structural_parts import Overload
from game.audio.birds import list_singing_birds
from game.audio.engine_loops import get_muffled_name
from game.audio.engine_sound import EngineSound, compute_rpm_fraction, list_engine_sound_names
from game.audio.gear_sound import GEAR_SOUNDS, GearSound
from game.audio.propagation import Propagation
from game.audio.sound_level import SoundLevel, split_by_muffling
from game.audio.weather_sound import WeatherOneShots, iter_weather_loops, list_weather_sound_names
from game.common.enums import GearKind
from game.common.math_utils import map_to_unit
from game.sim.events import WATER_CAUSES, Crash, Damage, Event, Touchdown
from game.sim.snapshot import Snapshot
from game.sim.vibration import compute_buffet, compute_strain
from game.world.environment import DEFAULT_ENVIRONMENT, Environment
from game.world.surface_materials import SurfaceName

TYRE_SOUNDS: dict[SurfaceName, str] = {
    "grass": "tyres_grass",
    "tundra": "tyres_grass",
    "gravel": "tyres_gravel",
    "rock": "tyres_gravel",
    "sand": "tyres_sand",
    "snow": "tyres_snow",
    "packed_snow": "tyres_snow",
    "powder": "tyres_snow",
    "ice": "tyres_sand",
}
SQUEAK_TEMPERATURES_C = (-4.0, -14.0)  # Warmer snow deforms silently.
RIVER_SURFACES = ("gravel", "sand", "water")
BIRD_INTERVAL_RANGE_S = (3.5, 11.0)
COCKPIT_AMBIENCE_GAIN = 0.35
FLAP_DEBOUNCE_S = 0.15


def list_sound_names(
    engine: EngineConfig,
    environment: Environment = DEFAULT_ENVIRONMENT,
    gear_kind: GearKind = "wheels",
) -> list[str]:
    """Return every sound name that a `SoundModel` with these arguments can yield."""
    with_muffled = ["wind", *sorted(set(TYRE_SOUNDS.values()))]
    other_loops = ["buffet", "creak", "stall_horn", "brakes", "breeze", "river"]
    one_shots = ["thump", "bang", "damage", "break_up", "crash", "splash", "flap_lever", "ratchet"]
    birds = ["sparrow", "thrush", "loon"]
    loops = [*with_muffled, *map(get_muffled_name, with_muffled), *other_loops]
    weather = list_weather_sound_names(environment)
    return [
        *list_engine_sound_names(engine),
        *loops,
        *one_shots,
        *birds,
        *weather,
        *GEAR_SOUNDS[gear_kind],
    ]


class SoundModel:
    def __init__(
        self,
        engine: EngineConfig,
        environment: Environment = DEFAULT_ENVIRONMENT,
        gear_kind: GearKind = "wheels",
    ) -> None:
        self._engine, self._environment = engine, environment
        self._weather_one_shots = WeatherOneShots(environment)
        self._engine_sound = EngineSound(engine)
        self._gear_sound = GearSound(gear_kind)
        self._rng = random.Random(2)
        self._previous_snapshot: Snapshot | None = None
        self._flaps_idle_s = math.inf
        self._next_bird_s = 1.5

    def iter_loops(
        self, dt_s: float, snapshot: Snapshot, propagation: Propagation
    ) -> Iterator[SoundLevel]:
        yield from self._engine_sound.iter_loops(dt_s, snapshot, propagation)
        if not snapshot.crashed:
            yield from _iter_airflow_loops(snapshot, propagation)
        if not self._gear_sound.is_on_skis(snapshot):
            yield from _iter_ground_loops(snapshot, propagation, self._environment)
        if self._environment.weather.has_precipitation:
            yield from iter_weather_loops(snapshot, propagation)
        ambience_gain = self._compute_ambience_gain(snapshot, propagation)
        wind_factor = map_to_unit(math.hypot(*snapshot.wind_mps), 0.0, 10.0)
        yield SoundLevel("breeze", ambience_gain * (0.07 + 0.1 * wind_factor))
        if snapshot.surface in RIVER_SURFACES:
            yield SoundLevel("river", 0.055 * ambience_gain)
        # These come last, because a skimming tyre's level of the river replaces the one above.
        yield from self._gear_sound.iter_loops(dt_s, snapshot, propagation)

    def iter_one_shots(
        self, dt_s: float, snapshot: Snapshot, events: Sequence[Event], propagation: Propagation
    ) -> Iterator[SoundLevel]:
        for event in events:
            for name, gain, rate in _iter_event_sounds(event, self._gear_sound.has_floats):
                # A lower playback rate is a cheap approximation of muffling.
                rate *= 1.0 - 0.15 * propagation.muffling
                yield SoundLevel(name, gain * propagation.gain, rate)
        yield from self._engine_sound.iter_one_shots(dt_s, snapshot, propagation)
        previous, self._previous_snapshot = self._previous_snapshot or snapshot, snapshot
        if not self._environment.weather.is_clear:
            yield from self._weather_one_shots.iter_levels(previous, snapshot, propagation)
        yield from self._gear_sound.iter_one_shots(previous, snapshot, propagation)
        lever_gain = 0.3 if propagation.in_cockpit else 0.2 * propagation.gain**2
        if snapshot.parking_brake != previous.parking_brake:
            yield SoundLevel("ratchet", lever_gain, 1.0 if snapshot.parking_brake else 0.8)
        self._flaps_idle_s += dt_s
        if abs(snapshot.flaps - previous.flaps) > 1e-6:
            if self._flaps_idle_s > FLAP_DEBOUNCE_S:
                rate = 1.0 if snapshot.flaps > previous.flaps else 1.15
                yield SoundLevel("flap_lever", lever_gain, rate)
            self._flaps_idle_s = 0.0
        self._next_bird_s -= dt_s
        if self._next_bird_s < 0.0:
            self._next_bird_s = self._rng.uniform(*BIRD_INTERVAL_RANGE_S)
            ambience_gain = self._compute_ambience_gain(snapshot, propagation)
            gain = ambience_gain * self._rng.uniform(0.035, 0.085)
            if gain and (birds := list_singing_birds(snapshot, self._environment)):
                bird = self._rng.choice(birds)
                yield SoundLevel(bird, gain, self._rng.uniform(0.92, 1.08))

    def _compute_ambience_gain(self, snapshot: Snapshot, propagation: Propagation) -> float:
        idle_factor = map_to_unit(compute_rpm_fraction(self._engine, snapshot.rpm), 0.45, 0.1)
        speed_factor = map_to_unit(snapshot.ground_speed_mps, 18.0, 4.0)
        height_factor = map_to_unit(snapshot.agl_m, 60.0, 10.0)
        cockpit_gain = COCKPIT_AMBIENCE_GAIN if propagation.in_cockpit else 1.0
        snowfall_gain = 1.0 - 0.6 * snapshot.precipitation * snapshot.is_snowing
        return idle_factor * speed_factor * height_factor * cockpit_gain * snowfall_gain


def _iter_airflow_loops(snapshot: Snapshot, propagation: Propagation) -> Iterator[SoundLevel]:
    speed_factor = map_to_unit(snapshot.airspeed_mps, 6.0, 100.0)
    # Sideslip and the air brake raise the wind noise, which is a pilot's audible cue for a slip.
    slip_factor = map_to_unit(abs(snapshot.slip_deg), 3.0, 20.0)
    turbulence_gain = 1.0 + 0.6 * slip_factor + 0.6 * snapshot.air_brake
    distance_gain = propagation.gain if propagation.moves_with_aircraft else propagation.gain**2
    rate = (0.62 + 1.1 * speed_factor) * propagation.doppler_factor
    wind_gain = 0.3 * speed_factor**0.85 * turbulence_gain * distance_gain
    yield from split_by_muffling(SoundLevel("wind", wind_gain, rate), propagation)
    if snapshot.stall > 0.0 and not snapshot.wheels_down:
        airflow_gain = map_to_unit(snapshot.airspeed_mps, 5.0, 14.0) * distance_gain
        stall = min(snapshot.stall, 1.0)
        horn_gain = map_to_unit(snapshot.stall, 0.0, 0.12) * (0.55 + 0.45 * stall)
        max_horn_gain = 0.11 if propagation.in_cockpit else 0.085
        yield SoundLevel("stall_horn", max_horn_gain * horn_gain * airflow_gain, 1.0 + 0.18 * stall)
    if buffet := compute_buffet(snapshot):
        yield SoundLevel("buffet", 0.4 * buffet * distance_gain)
    if strain := compute_strain(snapshot):
        yield SoundLevel("creak", 0.45 * math.sqrt(strain) * distance_gain, 0.85 + 0.4 * strain)


def _iter_ground_loops(
    snapshot: Snapshot, propagation: Propagation, environment: Environment
) -> Iterator[SoundLevel]:
    sliding = snapshot.crashed and snapshot.agl_m < 2.5
    if not (snapshot.wheels_down or sliding) or snapshot.surface not in TYRE_SOUNDS:
        return
    speed_mps = snapshot.ground_speed_mps
    speed_gain = map_to_unit(speed_mps, 0.15, 22.0) ** 0.6
    gain = propagation.gain * 0.3 * speed_gain * (1.0 + 0.3 * snapshot.brake)
    rate = (0.7 + 0.55 * map_to_unit(speed_mps, 0.0, 28.0)) * propagation.doppler_factor
    for name, fraction in _iter_tyre_layers(snapshot, environment):
        yield from split_by_muffling(SoundLevel(name, gain * fraction, rate), propagation)
    squeal_falloff = 1.0 - 0.6 * map_to_unit(speed_mps, 4.0, 14.0)
    squeal_gain = snapshot.brake * map_to_unit(speed_mps, 0.2, 2.0) * squeal_falloff
    squeal_rate = 0.85 + 0.25 * map_to_unit(speed_mps, 0.0, 15.0)
    yield SoundLevel("brakes", 0.05 * squeal_gain * propagation.gain, squeal_rate)


def _iter_tyre_layers(snapshot: Snapshot, environment: Environment) -> Iterator[tuple[str, float]]:
    """Yield each sound's name, and its gain relative to that of tyres on dry ground."""
    name, gain = TYRE_SOUNDS[snapshot.surface], 1.0
    if name != "tyres_snow" and environment.weather.has_precipitation:
        gain -= 0.35 * snapshot.wetness
        yield "tyres_wet", 0.65 * snapshot.wetness
    elif name == "tyres_snow" and environment.season == "winter":
        squeak = map_to_unit(snapshot.temperature_c, *SQUEAK_TEMPERATURES_C)
        squeak *= map_to_unit(snapshot.ground_speed_mps, 20.0, 6.0)
        gain -= 0.3 * squeak
        yield "tyres_squeak", 0.7 * squeak
    yield name, gain


def _iter_event_sounds(event: Event, has_floats: bool) -> Iterator[tuple[str, float, float]]:
    match event:
        case Touchdown(surface="water", sink_mps=sink_mps):
            severity = map_to_unit(sink_mps, 0.0, 3.0)
            if has_floats:
                yield "water_touchdown", 0.25 + 0.55 * severity, 1.1 - 0.25 * severity
            else:
                yield "splash", 0.15 + 0.35 * severity, 1.5
        case Touchdown(sink_mps=sink_mps):
            sink_severity = map_to_unit(sink_mps, 0.0, 3.5)
            yield "thump", 0.14 + 0.6 * sink_severity, 1.12 - 0.25 * sink_severity
            if sink_mps > 1.6:
                yield "bang", 0.65 * map_to_unit(sink_mps, 1.2, 4.0), 1.0
        case Overload(damage=1.0):
            yield ("break_up", 0.9, 1.0) if event.is_breakup else ("break_up", 0.6, 1.3)
        case Damage() | Overload():
            yield "damage", 0.7, 1.0
        case Crash():
            severity = map_to_unit(math.hypot(*event.velocity_mps), 2.0, 30.0)
            yield (
                "splash" if event.cause in WATER_CAUSES else "crash",
                0.5 + 0.45 * severity,
                1.1 - 0.15 * severity,
            )
