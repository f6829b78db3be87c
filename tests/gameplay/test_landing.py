import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from game.gameplay.landing import ADVICE, GRADE_A_ADVICE, grade_landing
from game.sim.events import Touchdown
from game.sim.snapshot import Snapshot
from tests.flight_helpers import make_terrain_with_strip

TERRAIN = make_terrain_with_strip(400)
MARK_M = -150


def make_landing(
    sink_mps=0.5, past_m=0, roll_m=60, bounces=0, sideways_mps=0, east_m=0, damaged=False
):
    touchdown = Touchdown(0, (0, MARK_M + past_m, 0), sink_mps, 25, sideways_mps, "grass")
    stopped = Snapshot(east_m=east_m, north_m=MARK_M + past_m + roll_m, mass_kg=500)
    return grade_landing(TERRAIN, [touchdown] * (1 + bounces), stopped, damaged)


def test_smooth_and_on_the_mark_is_perfect():
    assert (make_landing().grade, make_landing().score, make_landing().fault) == ("A", 100, "none")


@pytest.mark.parametrize(
    ("fault", "flaw"),
    [
        ("firm", {"sink_mps": 2.4}),
        ("long", {"past_m": 80}),
        ("short", {"past_m": -40}),
        ("bounced", {"bounces": 1}),
        ("sideways", {"sideways_mps": -4}),
        ("long_roll", {"roll_m": 200}),
        ("off_strip", {"east_m": 30}),
        ("damaged", {"sink_mps": 4, "damaged": True}),
    ],
)
def test_each_flaw_costs_a_grade_and_has_its_own_advice(fault, flaw):
    assert make_landing(**flaw).fault == fault
    assert make_landing(**flaw).grade != "A"
    assert list(ADVICE.values()).count(make_landing(**flaw).advice) == 1


@given(st.floats(0.8, 1.5), st.floats(-22, 36), st.floats(70, 140), st.floats(0, 2.5))
@example(1.3, 0, 60, 0)
@example(1.15, 20, 100, 1.5)  # four faults below MIN_REPORTED_POINTS that total a grade B
def test_the_advice_fits_the_grade(sink_mps, past_m, roll_m, sideways_mps):
    landing = make_landing(sink_mps, past_m, roll_m, sideways_mps=sideways_mps)
    assert (landing.advice in (ADVICE["none"], *GRADE_A_ADVICE.values())) == (landing.grade == "A")


@given(st.floats(0, 5), st.floats(0, 150), st.floats(30, 150), st.floats(0, 1))
def test_a_worse_landing_never_scores_more(sink_mps, past_m, roll_m, increment):
    score = make_landing(sink_mps, past_m, roll_m).score
    assert make_landing(sink_mps + increment, past_m, roll_m).score <= score
    assert make_landing(sink_mps, past_m + 20 * increment, roll_m).score <= score
    assert make_landing(sink_mps, past_m, roll_m + 20 * increment).score <= score
