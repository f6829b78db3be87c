import pytest

from game.sim.initial_conditions import InitialConditions
from game.storage.replays.files import decode_replay, encode_replay
from game.world.environment import Environment, create_environment
from game.world.weather.config import WeatherConfig
from game.world.wind import Wind
from tests.recording_helpers import record_flight
from tests.region_helpers import get_shared_region


@pytest.mark.parametrize("has_mountain_air", [False, True])
def test_a_replay_has_the_wind_that_was_flown(has_mountain_air):
    region = get_shared_region()
    environment = Environment(13.0, Wind(250, 8, 2, region))
    if has_mountain_air:
        environment = create_environment(region, WeatherConfig("fair"), hour=13.0)
    replay, _ = record_flight(InitialConditions(height_m=300), 0.2, terrain=region)
    data = encode_replay(replay._replace(environment=environment))
    wind = decode_replay(data, "test", lambda *_: region).environment.wind
    for strip in region.strips[:4]:
        point = strip.east_m, strip.north_m, strip.elevation_m + 80, 30.0
        assert wind.sample_velocity(*point) == environment.wind.sample_velocity(*point)
