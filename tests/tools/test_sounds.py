import numpy as np
import pytest

from game.audio.engine_loops import ENGINE_LOOPS, get_muffled_name
from game.audio.gear_sound import GEAR_SOUNDS
from game.audio.mixer import MAX_SAMPLE_PEAK
from game.audio.weather_sound import list_weather_sound_names
from game.common.paths import get_asset_directory
from game.world.environment import DEFAULT_ENVIRONMENT
from game.world.weather.config import WeatherConfig
from game.world.weather.weather import Weather
from tools.sounds.dsp import SAMPLE_RATE_HZ
from tools.sounds.encoding import MAX_SEAM_DISCONTINUITY, decode_ogg, measure_seam
from tools.sounds.registry import LOOPS, ONE_SHOTS, build_sound

MAX_PRELOAD_BYTES = 1_000_000


def load_waveform(name):
    return decode_ogg((get_asset_directory("sounds") / f"{name}.ogg").read_bytes())


def compute_spectrum(name):
    wave = load_waveform(name)[:, 0]
    power = abs(np.fft.rfft(wave)) ** 2
    return np.fft.rfftfreq(len(wave), 1 / SAMPLE_RATE_HZ), power / power.sum()


def test_the_shipped_files_match_the_registry_and_are_small():
    files = list(get_asset_directory("sounds").glob("*.ogg"))
    assert {file.stem for file in files} == {*LOOPS, *ONE_SHOTS}
    winter_storm = DEFAULT_ENVIRONMENT._replace(
        season="winter", weather=Weather(WeatherConfig("storm"))
    )
    sizes = {file.stem: file.stat().st_size for file in files}
    weather_bytes = sum(sizes[name] for name in list_weather_sound_names(winter_storm))
    assert weather_bytes < 700_000
    gear_bytes = sum(sizes[name] for name in {*GEAR_SOUNDS["floats"], *GEAR_SOUNDS["skis"]})
    assert gear_bytes < 300_000
    assert sum(sizes.values()) - weather_bytes - gear_bytes < 2_000_000


@pytest.mark.parametrize("name", [*LOOPS, *ONE_SHOTS])
def test_a_sound_has_headroom_and_no_click(name):
    wave = load_waveform(name)
    assert 0.6 < abs(wave).max() <= MAX_SAMPLE_PEAK
    assert wave.size * 2 < MAX_PRELOAD_BYTES
    if name in LOOPS:
        assert measure_seam(wave) < MAX_SEAM_DISCONTINUITY
    else:
        assert abs(wave[-1]).max() < 0.01


def test_a_truncated_loop_has_a_discontinuous_seam():
    assert measure_seam(load_waveform("piston_full")[:-200]) > 4 * MAX_SEAM_DISCONTINUITY


def test_a_file_is_the_same_at_every_run_and_matches_the_shipped_one():
    data = build_sound("thump")
    assert data == build_sound("thump")
    assert np.allclose(decode_ogg(data), load_waveform("thump"), atol=0.03)


@pytest.mark.parametrize(
    ("kind", "pulses_per_revolution"),
    [("piston", 2), ("flat_six", 3), ("radial", 4.5), ("turboprop", 4)],
)
def test_an_engine_has_its_firing_frequency_and_a_balanced_spectrum(kind, pulses_per_revolution):
    layer = ENGINE_LOOPS[kind].full
    hz, power = compute_spectrum(layer.name)
    assert power[abs(hz - layer.rpm / 60 * pulses_per_revolution) < 2].sum() > 0.08
    assert power[hz > 200].sum() > 0.25  # the range that laptop speakers reproduce
    assert power[hz > 2000].sum() < 0.03


@pytest.mark.parametrize("name", [name for name in LOOPS if get_muffled_name(name) in LOOPS])
def test_the_cabin_filter_attenuates_high_frequencies(name):
    hz, unmuffled_power = compute_spectrum(name)
    _, muffled_power = compute_spectrum(get_muffled_name(name))
    assert muffled_power[hz > 1500].sum() < unmuffled_power[hz > 1500].sum() / 6
