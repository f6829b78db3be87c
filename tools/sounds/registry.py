"""The synthesizer for each sound name, and the encoding of its file."""

from collections.abc import Callable
from functools import partial

import numpy as np

from game.audio.engine_loops import ENGINE_LOOPS, get_muffled_name
from game.audio.weather_sound import RUMBLE_SOUNDS
from tools.sounds import airframe, ambience, cues, encoding, engines, floats_and_skis, weather
from tools.sounds.dsp import Rng, Waveform

Synthesizer = Callable[[Rng], Waveform]


def _index_by_name(*synthesizers: Synthesizer) -> dict[str, Synthesizer]:
    """Key each function by its name without the prefix, which is also the sound's file name."""
    return {function.__name__.removeprefix("synthesize_"): function for function in synthesizers}


def _make_rng(name: str) -> Rng:
    """Seed by `name`, so that changing one sound does not change the others."""
    return np.random.default_rng(list(name.encode()))


def _synthesize_muffled(name: str, _: Rng) -> Waveform:
    channels = np.atleast_2d(_UNMUFFLED_LOOPS[name](_make_rng(name)).T)
    return np.column_stack([engines.apply_cabin_filter(channel) for channel in channels])


_UNMUFFLED_LOOPS: dict[str, Synthesizer] = {
    **{
        layer.name: partial(engines.synthesize_engine, kind=kind, layer=layer)
        for kind, layers in ENGINE_LOOPS.items()
        for layer in layers
    },
    **_index_by_name(
        airframe.synthesize_wind,
        airframe.synthesize_tyres_grass,
        airframe.synthesize_tyres_gravel,
        airframe.synthesize_tyres_sand,
        airframe.synthesize_tyres_snow,
        weather.synthesize_tyres_wet,
        weather.synthesize_tyres_squeak,
    ),
}
LOOPS: dict[str, Synthesizer] = {
    **_UNMUFFLED_LOOPS,
    **{get_muffled_name(name): partial(_synthesize_muffled, name) for name in _UNMUFFLED_LOOPS},
    **_index_by_name(
        engines.synthesize_turbine,
        engines.synthesize_engine_rough,
        engines.synthesize_windmill,
        engines.synthesize_starter,
        engines.synthesize_igniter,
        airframe.synthesize_buffet,
        airframe.synthesize_creak,
        airframe.synthesize_stall_horn,
        airframe.synthesize_brakes,
        ambience.synthesize_breeze,
        ambience.synthesize_river,
        weather.synthesize_rain,
        weather.synthesize_rain_drumming,
        weather.synthesize_rain_impacts,
        weather.synthesize_snow_hiss,
        weather.synthesize_storm_wind,
        floats_and_skis.synthesize_water_lapping,
        floats_and_skis.synthesize_water_rush,
        floats_and_skis.synthesize_water_chatter,
        floats_and_skis.synthesize_ski_hiss,
        floats_and_skis.synthesize_ski_scrape,
    ),
}
ONE_SHOTS = _index_by_name(
    engines.synthesize_backfire,
    airframe.synthesize_thump,
    airframe.synthesize_bang,
    airframe.synthesize_damage,
    airframe.synthesize_break_up,
    airframe.synthesize_crash,
    airframe.synthesize_splash,
    airframe.synthesize_flap_lever,
    airframe.synthesize_ratchet,
    ambience.synthesize_sparrow,
    ambience.synthesize_thrush,
    ambience.synthesize_loon,
    ambience.synthesize_chickadee,
    weather.synthesize_ice_shedding,
    weather.synthesize_thunder_clap,
    floats_and_skis.synthesize_water_touchdown,
    floats_and_skis.synthesize_dock_bump,
    floats_and_skis.synthesize_paddle_stroke,
    cues.synthesize_checkpoint,
    cues.synthesize_success,
    cues.synthesize_failure,
    cues.synthesize_click,
    cues.synthesize_move,
) | dict.fromkeys(RUMBLE_SOUNDS, weather.synthesize_thunder_rumble)


def build_sound(name: str) -> bytes:
    if name in LOOPS:
        return encoding.encode_loop(LOOPS[name](_make_rng(name)))
    return encoding.encode_one_shot(ONE_SHOTS[name](_make_rng(name)))
