"""The temperature changes the air's density, and with it everything that Realistic computes."""

import functools
import itertools
import math

import numpy as np
import pytest

from game.autopilot.flight_envelope import FlightEnvelope
from game.gameplay.career.ground_roll import compute_take_off_run
from game.sim.events import Liftoff
from game.world.atmosphere import compute_air_density_kg_m3
from game.world.environment import Environment
from tests.card_helpers import create_card_flight, run_card
from tests.region_helpers import get_shared_region
from tests.simulation_helpers import SHIPPED_AIRCRAFT, load_cached_aircraft
from tests.sweep_helpers import mark_sweep_cases

COLD_C, HOT_C = -10, 30


def compute_ideal_gas_density_kg_m3(temperature_c, pressure_pa=101_325):
    return pressure_pa / (287.053 * (temperature_c + 273.15))


@functools.cache
def fly_take_off(name, temperature_c):
    """Return a Snapshot for each tick of a take-off run from the test field, at gross mass."""
    flight = create_card_flight(f"""
        aircraft = "{name}"
        model = "realistic"
        mass_kg = {load_cached_aircraft(name).mass.gross_kg}
        seconds = 60
        weather.temperature_c = {temperature_c}
        at = [{{t = 0, flaps = 1, autopilot = "takeoff"}}]""")
    snapshots = []
    while not any(isinstance(event, Liftoff) for event in flight.step_tick()):
        assert not flight.finished
        snapshots.append(flight.simulation.snapshot)
    while not snapshots[-1].wheels_down:
        snapshots.pop()
    return snapshots


def compute_thrust_n(aircraft, temperature_c, speed_mps):
    """Return the full-throttle thrust by momentum theory, with a textbook power lapse."""
    density, propeller = (
        compute_ideal_gas_density_kg_m3(temperature_c),
        aircraft.realistic.propeller,
    )
    ratio = density / 1.225
    lapse = ratio**0.7 if aircraft.engine.kind == "turboprop" else 1.132 * ratio - 0.132
    power_w = 1000 * propeller.power_kw * propeller.blade_efficiency * lapse
    power_w *= propeller.compute_speed_power_fraction(speed_mps)
    disc_m2 = math.pi * aircraft.engine.propeller_radius_m**2
    disc_mps = max(np.roots([1, -speed_mps, 0, -power_w / (2 * density * disc_m2)]).real)
    return power_w / disc_mps


def predict_hot_run_m(name):
    """Predict the run at HOT_C from the one flown at COLD_C, by dynamic similarity.

    At equal dynamic pressure, lift, drag and rolling resistance are equal, v² is proportional to
    1 / density, and only the thrust differs. Each interval's length is d(v²) / 2a.
    """
    aircraft, cold = load_cached_aircraft(name), fly_take_off(name, COLD_C)
    density_ratio = (COLD_C + 273.15) / (HOT_C + 273.15)
    indexes = np.linspace(0, len(cold) - 1, 9).astype(int)
    run_m = 0.0
    for start, end in itertools.pairwise(cold[index] for index in indexes):
        length_m = end.north_m - start.north_m
        acceleration_mps2 = (end.v_north_mps**2 - start.v_north_mps**2) / (2 * length_m)
        speed_mps = length_m / (end.t - start.t)
        thrust_loss_n = compute_thrust_n(aircraft, COLD_C, speed_mps)
        thrust_loss_n -= compute_thrust_n(aircraft, HOT_C, speed_mps / math.sqrt(density_ratio))
        loss_mps2 = thrust_loss_n * end.engine_spool / end.mass_kg
        run_m += length_m / density_ratio * acceleration_mps2 / (acceleration_mps2 - loss_mps2)
    return run_m


@pytest.mark.parametrize("temperature_c", [-60, COLD_C, 15, HOT_C, 50])
def test_density_is_that_of_an_ideal_gas_in_hydrostatic_balance(temperature_c):
    pressure_pa = 101_325
    for alt_m in range(0, 3000, 10):
        middle_c = temperature_c - 0.0065 * (alt_m + 5)
        pressure_pa -= compute_ideal_gas_density_kg_m3(middle_c, pressure_pa) * 9.80665 * 10
    expected = compute_ideal_gas_density_kg_m3(temperature_c - 19.5, pressure_pa)
    assert compute_air_density_kg_m3(3000, temperature_c) == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("name", mark_sweep_cases(SHIPPED_AIRCRAFT, ["pipit"]))
def test_take_off_runs_differ_as_density_predicts(name):
    cold, hot = fly_take_off(name, COLD_C)[-1], fly_take_off(name, HOT_C)[-1]
    assert hot.north_m == pytest.approx(predict_hot_run_m(name), rel=0.03)
    assert hot.indicated_airspeed_mps == pytest.approx(cold.indicated_airspeed_mps, rel=0.03)


def test_the_load_sheet_s_take_off_run_follows_the_temperature():
    strip, aircraft = get_shared_region().strips[0], load_cached_aircraft("pipit")
    cold_m, hot_m = (
        compute_take_off_run(
            FlightEnvelope(aircraft, "realistic", aircraft.mass.gross_kg, temperature_c),
            strip,
            strip.corridors[0],
            Environment(),
        ).required_m
        for temperature_c in (COLD_C, HOT_C)
    )
    cold, hot = fly_take_off("pipit", COLD_C)[-1], fly_take_off("pipit", HOT_C)[-1]
    assert hot_m / cold_m == pytest.approx(hot.north_m / cold.north_m, rel=0.05)


def test_arcade_is_the_same_at_any_temperature():
    cold, hot = (
        run_card(f"""
            seconds = 4
            weather.temperature_c = {temperature_c}
            at = [{{t = 0, throttle = 1}}]""")[0][-1]
        for temperature_c in (COLD_C, HOT_C)
    )
    assert (cold.position, cold.rpm) == (hot.position, hot.rpm)
    assert cold.indicated_airspeed_mps == hot.indicated_airspeed_mps > 20


def test_a_box_falls_faster_in_hot_air():
    cold, hot = (
        run_card(f"""
            seconds = 5
            weather.temperature_c = {temperature_c}
            body = {{mass_kg = 5, size_m = [1, 1, 1]}}
            start.height_m = 60""")[0][-1]
        for temperature_c in (COLD_C, HOT_C)
    )
    assert hot.v_up_mps / cold.v_up_mps == pytest.approx((303.15 / 263.15) ** 0.5, rel=0.01)
