import math

import pytest

from game.world.flat_terrain import FlatTerrain
from game.world.wind import Wind


def test_without_terrain_the_wind_is_the_same_at_every_height():
    for alt_m in (0, 10, 3000):
        assert Wind(270, 5).sample_velocity(100, -40, alt_m, 7) == pytest.approx((5, 0, 0))


def test_the_wind_weakens_near_the_terrain():
    wind = Wind(270, 5, terrain=FlatTerrain())
    low, reported, high = (wind.sample_velocity(0, 0, alt_m, 0)[0] for alt_m in (1.5, 10, 500))
    assert reported == pytest.approx(5)
    assert 2.5 < low < 4 < 6 < high < 8


def test_air_rises_on_the_windward_side_and_sinks_in_the_lee():
    slope = FlatTerrain(25)
    lift, higher = (
        Wind(180, 8, terrain=slope).sample_velocity(0, 0, agl_m, 0)[2] for agl_m in (50, 900)
    )
    assert lift > 3 > 0.3 > higher > 0
    assert Wind(0, 8, terrain=slope).sample_velocity(0, 0, 50, 0)[2] < -2
    assert Wind(90, 8, terrain=slope).sample_velocity(0, 0, 50, 0)[2] == pytest.approx(0, abs=1e-9)


def test_gusts_are_seeded_smooth_and_keep_within_their_strength():
    def sample_gusts(seed):
        wind = Wind(270, 5, 3, seed=seed)
        return [wind.sample_velocity(0, 0, 100, step / 10) for step in range(3000)]

    velocities = sample_gusts(1)
    assert velocities == sample_gusts(1) != sample_gusts(2)
    along = [east for east, _, _ in velocities]
    assert 2 <= min(along) < 3 < 7 < max(along) <= 8
    assert sum(along) / len(along) == pytest.approx(5, abs=0.1)
    assert max(map(math.dist, velocities, velocities[1:], strict=False)) < 0.5
