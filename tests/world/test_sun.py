from typing import get_args

import numpy as np
import pytest

from game.world import sun
from game.world.season import Season
from game.world.sun import compute_sun_direction


def test_the_sun_rises_in_the_east_and_sets_in_the_west():
    dawn, noon, dusk = map(compute_sun_direction, (5.5, 13, 20.5))
    assert dawn[0] > 0.8 > -0.8 > dusk[0]
    assert noon[1] < 0 < min(dawn[2], dusk[2]) < 0.1 < noon[2]


@pytest.mark.parametrize("hour", [5.1, 20.9])
def test_the_sun_is_on_the_horizon_at_sunrise_and_sunset(hour):
    assert compute_sun_direction(hour)[2] == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("season", get_args(Season))
def test_the_sun_is_up_exactly_between_sunrise_and_sunset(season):
    for hour in np.arange(0.05, 24, 0.1):
        is_day = sun.get_sunrise_hour(season) < hour < sun.get_sunset_hour(season)
        assert (compute_sun_direction(hour, season)[2] > 0) == is_day


@pytest.mark.parametrize("season", get_args(Season))
@pytest.mark.parametrize("compute_direction", [compute_sun_direction, sun.compute_moon_direction])
def test_the_paths_are_continuous_across_midnight(season, compute_direction):
    directions = [compute_direction(minute / 60 % 24, season) for minute in range(1442)]
    assert np.linalg.norm(np.diff(directions, axis=0), axis=1).max() < np.radians(0.3)


@pytest.mark.parametrize("season", get_args(Season))
def test_the_key_light_of_every_night_is_a_moon_above_the_horizon(season):
    hours = [h for h in np.arange(0, 24, 0.1) if sun.compute_sun_elevation_deg(h, season) < -4]
    assert hours
    for hour in hours:
        direction = sun.compute_key_light_direction(hour, season)
        assert direction == sun.compute_moon_direction(hour, season)
        assert direction[2] > 0.1


def test_summer_has_a_luminous_night_and_winter_a_low_sun():
    assert -8 < sun.compute_sun_elevation_deg(1, "summer") < -4
    assert sun.compute_sun_elevation_deg(13, "winter") < 20
    assert sun.compute_sun_elevation_deg(13, "summer") > 45
    assert (sun.compute_darkness(18, "autumn"), sun.compute_darkness(18.5, "winter")) == (0, 1)
