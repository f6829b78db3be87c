"""In both models, each shipped aircraft is best at something. Every figure is flown."""

import functools
import itertools

import pytest

from game.aircraft.aircraft_file import load_aircraft
from game.gameplay.flight_test import metrics
from game.gameplay.flight_test.procedures import FlightTest
from tests.card_helpers import run_card

FLEET = ("pipit", "jaeger", "marten", "ibex")
MIN_MARGIN_RATIO = 1.05
MODELS = ("arcade", "realistic")


@functools.cache
def measure_fleet(metric, model):
    return {key: metric.measure(FlightTest(load_aircraft(key), model)) for key in FLEET}


def make_case(metric, extreme, key, *marks):
    return pytest.param(metric, extreme, key, id=f"{key}-{metric.label}", marks=marks)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    ("metric", "extreme", "expected_key"),
    [
        make_case(metrics.TAKE_OFF_ROLL, min, "pipit", pytest.mark.sweep),
        make_case(metrics.LANDING_ROLL, min, "pipit"),
        make_case(metrics.ROLL_RATE, min, "marten"),
        make_case(metrics.ROLL_TIME, max, "marten", pytest.mark.sweep),
        make_case(metrics.CLIMB_ANGLE, max, "ibex", pytest.mark.sweep),
        make_case(metrics.DESCENT_ANGLE, max, "ibex", pytest.mark.sweep),
        make_case(metrics.THROTTLE_RESPONSE, max, "ibex", pytest.mark.sweep),
        make_case(metrics.TOP_SPEED, max, "jaeger", pytest.mark.sweep),
        make_case(metrics.ROLL_RATE, max, "pipit"),
    ],
)
def test_one_aircraft_leads_by_a_margin(metric, extreme, expected_key, model):
    values = measure_fleet(metric, model)
    ranking = sorted(values, key=values.get, reverse=extreme is max)
    assert ranking[0] == expected_key, values
    low, high = sorted(values[key] for key in ranking[:2])
    assert high > MIN_MARGIN_RATIO * low, values


@pytest.mark.sweep
def test_every_arcade_take_off_at_gross_mass_is_within_150_m():
    assert max(measure_fleet(metrics.TAKE_OFF_ROLL, "arcade").values()) < 150


@pytest.mark.parametrize("key", FLEET)
def test_an_unladen_arcade_aircraft_cannot_climb_vertically(key):
    aircraft = load_aircraft(key)
    snapshots, _ = run_card(f"""
        seconds = 12
        aircraft = "{key}"
        mass_kg = {aircraft.mass.with_pilot_kg}
        start = {{height_m = 50, pitch_deg = 55, speed_mps = 27, sink_mps = -38}}
        at = [{{t = 0, throttle = 1, hold_speed_mps = 47, hold_heading_deg = 0}}]
    """)
    assert snapshots[-1].airspeed_mps == pytest.approx(47, abs=2)
    assert snapshots[-1].v_up_mps < 0.87 * 47  # a path of 60 degrees


def test_with_the_assists_a_roll_key_banks_each_aircraft_at_its_own_rate():
    def measure_bank_deg(key):
        snapshots, _ = run_card(f"""
            seconds = 1.2
            aircraft = "{key}"
            model = "realistic"
            assists = true
            start = {{height_m = 200, speed_mps = 52}}
            at = [{{t = 0, throttle = 0.7, roll = 1}}]
        """)
        return snapshots[-1].roll_deg

    banks_deg = [measure_bank_deg(key) for key in ("marten", "ibex", "jaeger", "pipit")]
    assert all(1.1 * low < high for low, high in itertools.pairwise(banks_deg)), banks_deg
