import pytest

from game.sim.events import Crash, Damage, Liftoff, Touchdown
from tests.card_helpers import filter_events, run_card
from tests.simulation_helpers import SHIPPED_AIRCRAFT
from tests.sweep_helpers import mark_sweep_cases

MODELS = pytest.mark.parametrize("model", ["arcade", "realistic"])


def make_card(
    model, seconds, *entries, aircraft="pipit", start="height_m=300, speed_mps=45", extra_toml=""
):
    at = ", ".join(f"{{{entry}}}" for entry in entries)
    header = f'seconds={seconds}\nmodel="{model}"\naircraft="{aircraft}"'
    return f"{header}\nstart={{{start}}}\nat=[{at}]\n{extra_toml}"


@MODELS
def test_altitude_and_heading_are_held(model):
    rows, _ = run_card(
        make_card(model, 40, "t=0, throttle=0.6, hold_alt_m=340, hold_heading_deg=270")
    )
    assert (rows[-1].alt_m, rows[-1].heading_deg) == pytest.approx((340, 270), abs=1)
    assert all(row.throttle == 0.6 for row in rows)


@pytest.mark.parametrize("model", mark_sweep_cases(["arcade", "realistic"], ["arcade"]))
def test_speed_pitch_and_bank_are_held_and_the_latest_hold_counts(model):
    rows, _ = run_card(
        make_card(
            model,
            45,
            "t=0, throttle=0.3, hold_pitch_deg=3, hold_roll_deg=-20",
            "t=8, hold_speed_mps=35",
        )
    )
    assert (rows[79].pitch_deg, rows[79].roll_deg) == pytest.approx((3, -20), abs=1)
    assert rows[-1].airspeed_mps == pytest.approx(35, abs=0.3)


def test_setting_an_axis_cancels_its_hold():
    rows, _ = run_card(
        make_card("arcade", 3, "t=0, hold_alt_m=300, hold_roll_deg=0", "t=2, pitch=1")
    )
    assert rows[-1].pitch_deg > 30
    assert abs(rows[-1].roll_deg) < 1


@pytest.mark.sweep
@pytest.mark.parametrize("model", ["arcade", "realistic"])
@pytest.mark.parametrize("aircraft", SHIPPED_AIRCRAFT)
def test_every_aircraft_takes_off_and_lands_in_a_gusty_crosswind(model, aircraft):
    wind = "wind = {from_deg=270, speed_mps=4, gust_mps=1.5}"
    entries = ('t=0, autopilot="takeoff"', 't=14, autopilot="land"')
    rows, events = run_card(
        make_card(model, 105, *entries, aircraft=aircraft, start="", extra_toml=wind)
    )
    assert filter_events(Liftoff, events)
    assert not filter_events(Crash | Damage, events)
    assert all(touchdown.sink_mps < 1.5 for touchdown in filter_events(Touchdown, events))
    assert rows[-1].ground_speed_mps < 0.1
    assert max(abs(row.east_m) for row in rows if row.t < 14) < 8


@pytest.mark.parametrize("aircraft", mark_sweep_cases(SHIPPED_AIRCRAFT, ["marten"]))
def test_full_rudder_under_a_heading_hold_is_a_steady_forward_slip(aircraft):
    entries = ("t=0, hold_speed_mps=36, hold_heading_deg=0, yaw=1",)
    start = "height_m=400, speed_mps=36"
    rows, _ = run_card(make_card("realistic", 18, *entries, aircraft=aircraft, start=start))
    banks_deg = [row.roll_deg for row in rows[-50:]]
    assert max(banks_deg) < -5
    assert max(banks_deg) - min(banks_deg) < 2
    assert abs(rows[-1].v_east_mps) < 0.15 * rows[-1].v_north_mps


def test_a_bank_is_held_against_full_rudder():
    rows, _ = run_card(
        make_card("realistic", 8, "t=0, hold_pitch_deg=-5, hold_roll_deg=-10, yaw=1")
    )
    assert rows[-1].roll_deg == pytest.approx(-10, abs=1)
