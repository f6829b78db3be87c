import math

import pytest
from msgspec.structs import replace

from game.aircraft.aircraft_file import load_aircraft
from game.audio.propagation import SPEED_OF_SOUND_MPS, compute_propagation
from game.audio.sound_model import SoundModel, list_sound_names
from game.audio.weather_sound import THUNDER_RANGE_M, THUNDER_SOUNDS, list_weather_sound_names
from game.sim.snapshot import Snapshot
from game.world.environment import Environment
from game.world.weather.config import WeatherConfig
from game.world.weather.lightning import LightningSchedule
from game.world.weather.weather import Weather

ENGINE = load_aircraft("pipit").engine
PARKED = Snapshot(wheels_down=3, agl_m=1.4, surface="gravel", engine_state="failed")
BIRDS = {"sparrow", "thrush", "loon", "chickadee"}


def make_environment(preset, season="autumn", hour=13.0):
    return Environment(hour, season=season, weather=Weather(WeatherConfig(preset), season=season))


def compute_gains(environment, snapshot, in_cockpit=False):
    propagation = compute_propagation(snapshot, (0, -15, 4), False, in_cockpit)
    levels = SoundModel(ENGINE, environment).iter_loops(0.02, snapshot, propagation)
    gains = {level.name: level.gain for level in levels if level.gain}
    assert gains.keys() <= set(list_sound_names(ENGINE, environment))
    return gains


def collect_one_shots(environment, snapshots):
    model, names = SoundModel(ENGINE, environment), list_sound_names(ENGINE, environment)
    one_shots = [
        (snapshot.t, level)
        for snapshot in snapshots
        for level in model.iter_one_shots(
            0.25, snapshot, (), compute_propagation(snapshot, snapshot.position, False, False)
        )
    ]
    assert all(level.name in names for _, level in one_shots)
    return one_shots


def hold_snapshot(snapshot, duration_s):
    return [replace(snapshot, t=index / 4) for index in range(4 * duration_s)]


def test_a_clear_autumn_flight_loads_no_weather_sound():
    assert list_weather_sound_names(Environment()) == []


def test_rain_on_the_airframe_grows_with_airspeed_and_is_louder_in_the_cockpit():
    environment, snapshot = make_environment("rain"), replace(PARKED, precipitation=0.7)

    def compute_airframe_gain(airspeed_mps, in_cockpit=True):
        gains = compute_gains(environment, replace(snapshot, airspeed_mps=airspeed_mps), in_cockpit)
        return math.hypot(gains["rain_drumming"], gains.get("rain_impacts", 0))

    assert compute_airframe_gain(0) < compute_airframe_gain(25) < compute_airframe_gain(50)
    assert compute_airframe_gain(25, in_cockpit=False) < compute_airframe_gain(25)
    assert "rain" in compute_gains(environment, snapshot)
    assert "rain" not in compute_gains(environment, replace(snapshot, agl_m=300))


def test_snow_hisses_and_quietens_the_ambience():
    environment = make_environment("snow")
    gains = compute_gains(environment, replace(PARKED, precipitation=0.8, is_snowing=True))
    assert gains.keys() == {"snow_hiss", "breeze", "river"}
    assert gains["river"] < 0.6 * compute_gains(environment, PARKED)["river"]


def test_tyres_splash_on_wet_ground_and_squeak_only_on_cold_snow():
    rolling, rain = replace(PARKED, v_north_mps=6), make_environment("rain")
    assert "tyres_wet" in compute_gains(rain, replace(rolling, wetness=1))
    assert "tyres_wet" not in compute_gains(rain, rolling)
    on_snow, winter = replace(rolling, surface="packed_snow"), make_environment("clear", "winter")
    assert "tyres_squeak" in compute_gains(winter, replace(on_snow, temperature_c=-15))
    assert "tyres_squeak" not in compute_gains(winter, replace(on_snow, temperature_c=-1))


def test_each_thunder_plays_once_after_the_sound_has_travelled_from_its_strike():
    environment = make_environment("storm")
    strikes = LightningSchedule(environment.weather).list_strikes(0, 120)
    arrivals = []
    for strike in strikes:
        alt_m = 0 if strike.reaches_ground else strike.base_m
        distance_m = math.hypot(strike.east_m, strike.north_m, alt_m)
        arrival_t = strike.t + distance_m / SPEED_OF_SOUND_MPS
        if distance_m < THUNDER_RANGE_M and arrival_t < 119.75:
            arrivals.append((arrival_t, distance_m))
    one_shots = collect_one_shots(environment, hold_snapshot(PARKED, 120))
    assert len(one_shots) == len(arrivals) >= 3
    gains_by_distance = {}
    for (t, level), (arrival_t, distance_m) in zip(one_shots, sorted(arrivals), strict=True):
        assert level.name in THUNDER_SOUNDS and 0 <= t - arrival_t <= 0.25
        gains_by_distance[distance_m] = level.gain
    gains = [gain for _, gain in sorted(gains_by_distance.items())]
    assert gains == sorted(gains, reverse=True)
    assert not collect_one_shots(environment, [PARKED, replace(PARKED, t=120), PARKED])


@pytest.mark.parametrize(("temperature_c", "is_audible"), [(3, True), (-3, False)])
def test_melting_ice_sheds_audibly_and_sublimating_ice_does_not(temperature_c, is_audible):
    flying = Snapshot(airspeed_mps=35, agl_m=500, temperature_c=temperature_c)
    snapshots = [replace(s, ice=0.5 - s.t / 40) for s in hold_snapshot(flying, 20)]
    one_shots = collect_one_shots(make_environment("overcast"), snapshots)
    assert (len(one_shots) >= 5) if is_audible else not one_shots


@pytest.mark.parametrize(
    ("preset", "season", "hour", "changes", "expected"),
    [
        ("clear", "summer", 13, {}, {"sparrow", "thrush", "loon"}),
        ("clear", "autumn", 0, {}, {"loon"}),
        ("clear", "winter", 12, {"surface": "packed_snow"}, {"chickadee"}),
        ("clear", "winter", 0, {"surface": "packed_snow"}, set()),
        ("clear", "winter", 0, {"surface": "water"}, set()),
        ("rain", "summer", 13, {"precipitation": 0.5}, set()),
        ("storm", "summer", 13, {}, set()),
    ],
)
def test_birdsong_follows_the_season_the_hour_and_the_weather(
    preset, season, hour, changes, expected
):
    snapshots = hold_snapshot(replace(PARKED, **changes), 100)
    one_shots = collect_one_shots(make_environment(preset, season, hour), snapshots)
    assert {level.name for _, level in one_shots} & BIRDS == expected
