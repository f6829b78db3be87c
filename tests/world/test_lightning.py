import itertools

import numpy as np
import pytest

from game.world.weather.config import WeatherConfig
from game.world.weather.lightning import FLASH_DURATION_S, MIN_THICKNESS_M, LightningSchedule
from game.world.weather.weather import Weather


def make_schedule(preset="storm", seed=0):
    return LightningSchedule(Weather(WeatherConfig(preset=preset, seed=seed)))


@pytest.mark.parametrize("preset", ["clear", "fair", "overcast", "valley_fog", "rain", "snow"])
def test_only_a_storm_has_lightning(preset):
    assert make_schedule(preset).list_strikes(0, 300) == []


def test_strikes_are_in_deep_raining_cloud_and_seconds_apart():
    weather = Weather(WeatherConfig(preset="storm"))
    strikes = LightningSchedule(weather).list_strikes(0, 300)
    assert len(strikes) > 25
    assert {strike.reaches_ground for strike in strikes} == {True, False}
    assert min(b.t - a.t for a, b in itertools.pairwise(strikes)) >= 4.5
    for strike in strikes:
        column = weather.sample_column(strike.east_m, strike.north_m, strike.t)
        assert column.top_m - column.base_m > MIN_THICKNESS_M - 1
        assert column.precipitation > 0


def test_strikes_depend_on_the_seed_and_not_on_the_order_of_queries():
    expected = make_schedule().list_strikes(0, 60)
    schedule = make_schedule()
    reversed_queries = [schedule.list_strikes(t - 1, t) for t in range(60, 0, -1)]
    assert list(itertools.chain(*reversed_queries)) == expected[::-1]
    assert make_schedule(seed=1).list_strikes(0, 60) != expected


def test_a_flash_is_one_short_pulse():
    strike = make_schedule().list_strikes(0, 60)[0]
    ages_s = np.arange(-0.1, FLASH_DURATION_S + 0.1, 0.005)
    brightness = np.array([strike.compute_brightness(strike.t + age_s) for age_s in ages_s])
    peak_index = brightness.argmax()
    assert brightness[0] == brightness[-1] == 0
    assert brightness[peak_index] == pytest.approx(1, abs=0.01)
    assert (np.diff(brightness[: peak_index + 1]) >= 0).all()
    assert (np.diff(brightness[peak_index:]) <= 0).all()
