"""The sounds of precipitation, storm wind, thunder and shed ice."""

import math
import random
from collections.abc import Iterator

from game.audio.engine_loops import get_muffled_name
from game.audio.propagation import SPEED_OF_SOUND_MPS, Propagation
from game.audio.sound_level import SoundLevel
from game.common.math_utils import map_to_unit
from game.sim.snapshot import Snapshot
from game.world.environment import Environment
from game.world.weather.lightning import STRIKE_INTERVAL_S, LightningSchedule, has_lightning

PRECIPITATION_SOUNDS = ("rain", "rain_drumming", "rain_impacts", "snow_hiss", "storm_wind")
# Each name has one voice, so consecutive strikes use different files.
RUMBLE_SOUNDS = ("thunder_rumble_1", "thunder_rumble_2", "thunder_rumble_3")
THUNDER_SOUNDS = ("thunder_clap", *RUMBLE_SOUNDS)
CLAP_RANGE_M, THUNDER_RANGE_M = 3000.0, 16_000.0
MAX_TIME_STEP_S = 1.0  # A longer step is a seek, which plays no thunder and sheds no ice.
SHED_ICE_RANGE = (0.03, 0.09)  # the loss of Snapshot.ice between two sounds
MIN_SHEDDING_AIRSPEED_MPS = 12.0


def list_weather_sound_names(environment: Environment) -> list[str]:
    """Return only the sounds that can occur in `environment`, because each takes memory."""
    weather, names = environment.weather, list[str]()
    if weather.has_precipitation:
        names += [*PRECIPITATION_SOUNDS, "tyres_wet", get_muffled_name("tyres_wet")]
    if has_lightning(weather):
        names += THUNDER_SOUNDS
    if not weather.is_clear:
        names.append("ice_shedding")
    if environment.season == "winter":
        names += ["tyres_squeak", get_muffled_name("tyres_squeak"), "chickadee"]
    return names


def iter_weather_loops(snapshot: Snapshot, propagation: Propagation) -> Iterator[SoundLevel]:
    # The listener hears the ground's sounds from near it, or from a fixed camera.
    outdoor_gain = map_to_unit(snapshot.agl_m, 120.0, 10.0)
    if propagation.moves_with_aircraft:
        outdoor_gain *= 1.0 - 0.7 * map_to_unit(snapshot.ground_speed_mps, 8.0, 30.0)
    else:
        outdoor_gain = max(outdoor_gain, 0.6)
    outdoor_gain *= 0.35 if propagation.in_cockpit else 1.0
    storm = map_to_unit(math.hypot(*snapshot.wind_mps), 6.0, 18.0)
    yield SoundLevel("storm_wind", 0.26 * storm * outdoor_gain, 0.85 + 0.3 * storm)

    # The impacts are uncorrelated, so their power is proportional to their rate.
    amplitude = math.sqrt(snapshot.precipitation)
    airframe_gain = amplitude * (1.0 if propagation.in_cockpit else 0.55 * propagation.gain**2)
    speed_factor = map_to_unit(snapshot.airspeed_mps, 6.0, 55.0)
    if snapshot.is_snowing:
        gain = 0.018 * amplitude * outdoor_gain + 0.09 * airframe_gain * speed_factor
        yield SoundLevel("snow_hiss", gain, 0.8 + 0.35 * speed_factor)
    else:
        yield SoundLevel("rain", 0.15 * amplitude * outdoor_gain)
        drumming_gain = 0.16 * airframe_gain * (1.0 - 0.6 * speed_factor)
        yield SoundLevel("rain_drumming", drumming_gain, 1.0 + 0.5 * speed_factor)
        impact_gain = 0.24 * airframe_gain * speed_factor**0.7
        yield SoundLevel("rain_impacts", impact_gain, 0.8 + 0.3 * speed_factor)


class WeatherOneShots:
    def __init__(self, environment: Environment) -> None:
        self._schedule = LightningSchedule(environment.weather)
        self._rng = random.Random(3)
        self._ice_until_shedding = SHED_ICE_RANGE[0]

    def iter_levels(
        self, previous: Snapshot, snapshot: Snapshot, propagation: Propagation
    ) -> Iterator[SoundLevel]:
        if not 0.0 < snapshot.t - previous.t < MAX_TIME_STEP_S:
            return
        yield from self._iter_thunder(previous, snapshot, propagation)
        if snapshot.temperature_c > 0.0 and snapshot.airspeed_mps > MIN_SHEDDING_AIRSPEED_MPS:
            self._ice_until_shedding -= previous.ice - snapshot.ice
            if self._ice_until_shedding < 0.0:
                self._ice_until_shedding = self._rng.uniform(*SHED_ICE_RANGE)
                gain = (0.2 + 0.25 * snapshot.ice) * propagation.gain
                yield SoundLevel("ice_shedding", gain, self._rng.uniform(0.85, 1.2))

    def _iter_thunder(
        self, previous: Snapshot, snapshot: Snapshot, propagation: Propagation
    ) -> Iterator[SoundLevel]:
        """Yield each strike whose wavefront has passed the aircraft since `previous`.

        The camera's position would repeat or skip a strike at a cut.
        """
        start_t = snapshot.t - THUNDER_RANGE_M / SPEED_OF_SOUND_MPS
        for strike in self._schedule.list_strikes(start_t, snapshot.t):
            lowest_m = -math.inf if strike.reaches_ground else strike.base_m
            alt_m = min(max(snapshot.alt_m, lowest_m), strike.top_m)
            source = strike.east_m, strike.north_m, alt_m
            previous_lead_m, lead_m = (
                (state.t - strike.t) * SPEED_OF_SOUND_MPS - math.dist(source, state.position)
                for state in (previous, snapshot)
            )
            if not previous_lead_m < 0.0 <= lead_m:
                continue
            distance_m = math.dist(source, snapshot.position)
            proximity = map_to_unit(distance_m, THUNDER_RANGE_M, 0.0)
            gain = 0.55 * proximity**1.5 * (0.7 if propagation.in_cockpit else 1.0)
            name = RUMBLE_SOUNDS[int(strike.t / STRIKE_INTERVAL_S) % len(RUMBLE_SOUNDS)]
            if distance_m < CLAP_RANGE_M and strike.reaches_ground:
                name = "thunder_clap"
            yield SoundLevel(name, gain, 0.75 + 0.3 * proximity + strike.seed % 16 / 160)
