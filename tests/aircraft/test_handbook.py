"""The fitted handbook values, and the unfitted relations that must follow from the physics."""

import math

import pytest
from msgspec.structs import replace

from game.aircraft.performance import get_performance
from game.sim.card import CardEntry, StartTable, WorldTable
from tests.simulation_helpers import SHIPPED_AIRCRAFT, load_cached_aircraft
from tests.sweep_helpers import mark_sweep_cases
from tools import handbook
from tools.handbook import METRICS, fly_card, load_handbook_card


@pytest.mark.parametrize("metric", METRICS, ids=lambda metric: metric.card_suffix)
@pytest.mark.parametrize("name", mark_sweep_cases(SHIPPED_AIRCRAFT, ["pipit"]))
def test_a_card_reproduces_the_handbook_value(name, metric):
    low, high = metric.compute_limits(name)
    assert low <= metric.measure(fly_card(load_handbook_card(name, metric.card_suffix))) <= high


@pytest.mark.parametrize(
    ("name", "low_m", "high_m"),
    [("pipit", 5000, 6500), ("marten", 4500, 6500), ("ibex", 6000, 8500), ("jaeger", 4200, 6000)],
)
def test_climb_rate_falls_with_altitude_to_a_plausible_ceiling(name, low_m, high_m):
    aircraft = load_cached_aircraft(name)
    rates = [
        get_performance(aircraft, "realistic", aircraft.mass.gross_kg, alt_m).climb_rate_mps
        for alt_m in (0, 2000, 4000, low_m, high_m)
    ]
    assert rates == sorted(rates, reverse=True)
    assert rates[-2] > 0.5 > rates[-1]


def test_estimated_climb_rate_matches_simulation_at_altitude():
    estimate = get_performance(load_cached_aircraft("pipit"), "realistic", 794, 3000)
    speed_mps, card = estimate.best_climb_mps, load_handbook_card("pipit", "climb")
    start = replace(card.start, height_m=2960, speed_mps=speed_mps, pitch_deg=7, sink_mps=-2)
    card = replace(card, start=start, at=(replace(card.at[0], hold_speed_mps=speed_mps),))
    assert handbook.measure_climb_rate_mps(fly_card(card)) == pytest.approx(
        estimate.climb_rate_mps, rel=0.05
    )


def test_stall_speed_grows_with_the_root_of_mass():
    card = load_handbook_card("pipit", "stall-flaps-up")
    light_card = replace(card, mass_kg=500, start=replace(card.start, speed_mps=22))
    ratio = handbook.measure_stall_speed_mps(fly_card(card)) / handbook.measure_stall_speed_mps(
        fly_card(light_card)
    )
    assert ratio == pytest.approx(math.sqrt(794 / 500), rel=0.02)


@pytest.mark.parametrize("bank_deg", [45, 60])
def test_stall_speed_grows_with_the_root_of_load_factor(bank_deg):
    card = load_handbook_card("pipit", "stall-flaps-up")
    start = StartTable(height_m=120, speed_mps=38, roll_deg=bank_deg, pitch_deg=3)
    turn_card = replace(
        card, start=start, at=(CardEntry(0, hold_alt_m=122, hold_roll_deg=bank_deg),)
    )
    level, turning = (
        next(snapshot for snapshot in fly_card(variant) if snapshot.stall == 1)
        for variant in (card, turn_card)
    )
    assert turning.load_g > 1.25
    expected = math.sqrt(turning.load_g / level.load_g)
    assert turning.airspeed_mps / level.airspeed_mps == pytest.approx(expected, rel=0.04)


def test_a_high_strip_needs_a_longer_run():
    """A 0.2 degree slope reaches 2000 m at 573 km north. The take-off is across the slope."""
    card = replace(
        load_handbook_card("pipit", "take-off"), world=WorldTable(slope_deg=0.2), seconds=16
    )
    low_m, high_m = (
        handbook.measure_take_off_roll_m(
            fly_card(replace(card, start=StartTable(north_m=north_m, heading_deg=90)))
        )
        for north_m in (0, 573_000)
    )
    assert 1.4 < high_m / low_m < 2.2


@pytest.mark.parametrize(("name", "top_mps"), [("marten", 90), ("ibex", 100)])
def test_arcade_top_speed_and_take_off_at_gross_mass(name, top_mps):
    level = load_handbook_card(name, "top-speed")
    level = replace(level, model="arcade", seconds=20, start=replace(level.start, speed_mps=85))
    assert handbook.measure_top_speed_mps(fly_card(level)) == pytest.approx(top_mps, rel=0.04)
    take_off = replace(load_handbook_card(name, "take-off"), model="arcade", seconds=11)
    assert handbook.measure_take_off_roll_m(fly_card(take_off)) < 150
