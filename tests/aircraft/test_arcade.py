import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.common.coordinates import wrap_angle_deg
from game.sim.events import Liftoff, Touchdown
from tests.card_helpers import filter_events, run_card


def compute_axes(snapshot):
    """Return the right, forward and up axes, computed only from the telemetry angles."""
    h, p, r = np.radians([snapshot.heading_deg, snapshot.pitch_deg, snapshot.roll_deg])
    forward = np.array([np.sin(h) * np.cos(p), np.cos(h) * np.cos(p), np.sin(p)])
    level_right = np.array([np.cos(h), -np.sin(h), 0])
    level_up = np.cross(level_right, forward)
    return (
        level_right * np.cos(r) - level_up * np.sin(r),
        forward,
        level_up * np.cos(r) + level_right * np.sin(r),
    )


def get_velocity(snapshot):
    return np.array([snapshot.v_east_mps, snapshot.v_north_mps, snapshot.v_up_mps])


def compute_expected_acceleration(snapshot, air_brake=0.0):
    right, forward, up = compute_axes(snapshot)
    s, u, w = (get_velocity(snapshot) @ axis for axis in (right, forward, up))
    forward_n = (
        5000 * snapshot.throttle - math.copysign((u / 1.5) ** 2, u) - 500 * 0.14 * u * air_brake
    )
    up_n = (
        50 * abs(u) - 25 * math.sin(math.atan2(w, u)) * (u * u + w * w) - 500 * 0.06 * w * air_brake
    )
    right_n = -20 * math.sin(math.atan2(s, u)) * (u * u + s * s) - 500 * 0.06 * s * air_brake
    return (forward_n * forward + up_n * up + right_n * right) / 500 - (0, 0, 9.81)


@given(
    st.floats(0, 360),
    st.floats(-85, 85),
    st.floats(-180, 180),
    st.floats(-80, 106),
    st.floats(-30, 30),
    st.floats(0, 1),
    st.sampled_from([0, 1]),
)
def test_accelerations_match_the_formulas_in_any_attitude(
    heading, pitch, roll, speed, sink, throttle, air_brake
):
    snapshots, _ = run_card(
        f"""seconds = 0.5
        at = [{{t=0, throttle={throttle}, air_brake={air_brake}}}]
        [start]
        height_m = 1000
        heading_deg = {heading}
        pitch_deg = {pitch}
        roll_deg = {roll}
        speed_mps = {speed}
        sink_mps = {sink}""",
        interval_ticks=1,
    )
    for before, after in zip(snapshots[::6], snapshots[1::6], strict=False):
        expected = compute_expected_acceleration(before, air_brake)
        error = (get_velocity(after) - get_velocity(before)) * 120 - expected
        assert np.linalg.norm(error) < 0.03 * max(np.linalg.norm(expected), 1.0)


@pytest.mark.parametrize(("throttle", "expected_mps"), [(1.0, 106), (0.5, 74)])
def test_level_speed(throttle, expected_mps):
    snapshots, _ = run_card(f"""seconds = 50
        start = {{height_m=300, speed_mps=70}}
        at = [{{t=0, throttle={throttle}, hold_alt_m=300}}]""")
    assert snapshots[-1].airspeed_mps == pytest.approx(expected_mps, rel=0.02)
    assert snapshots[-1].alt_m == pytest.approx(300, abs=1)


def test_full_throttle_alone_takes_off_straight_and_climbs_away():
    snapshots, events = run_card("seconds = 25\nstart = {heading_deg=40}\nat = [{t=0, throttle=1}]")
    (liftoff,) = events
    assert isinstance(liftoff, Liftoff)
    assert math.hypot(*liftoff.position[:2]) < 100
    assert all(abs(snapshot.heading_deg - 40) < 3 for snapshot in snapshots)
    assert all(snapshot.v_up_mps > 1 for snapshot in snapshots if snapshot.t > liftoff.t + 1)


@pytest.mark.parametrize(("axis", "rate_dps"), [("pitch", 45), ("roll", 100)])
def test_full_input_gives_the_configured_rate_and_release_stops_rotation(axis, rate_dps):
    snapshots, _ = run_card(f"""seconds = 1.5
        start = {{height_m=300, speed_mps=50, pitch_deg=2}}
        at = [{{t=0, throttle=0.3, {axis}=1}}, {{t=0.5, {axis}=0}}]""")
    rates = [getattr(snapshot, f"{axis}_rate_dps") for snapshot in snapshots]
    assert rates[5] == pytest.approx(rate_dps, rel=0.12)
    assert all(abs(rate) < 5 for rate in rates[10:])


def test_the_nose_holds_its_angle_to_the_horizon():
    snapshots, _ = run_card(
        "seconds = 20\nstart = {height_m=300, speed_mps=50, pitch_deg=20}\nat = [{t=0, throttle=1}]"
    )
    assert snapshots[-1].pitch_deg == pytest.approx(20, abs=1)


def test_a_bank_is_held_and_gives_a_nearly_level_turn():
    snapshots, _ = run_card("""seconds = 10
        start = {height_m=300, speed_mps=40, pitch_deg=4.2, roll_deg=45}
        at = [{t=0, throttle=0.29}]""")
    turn_rad_per_s = math.radians(
        wrap_angle_deg(snapshots[-1].heading_deg - snapshots[-11].heading_deg)
    )
    assert snapshots[-6].ground_speed_mps / turn_rad_per_s == pytest.approx(170, rel=0.1)
    assert snapshots[-1].roll_deg == pytest.approx(45, abs=3)
    assert all(
        abs(snapshot.v_up_mps) < 1.5 and abs(snapshot.slip_deg) < 4 for snapshot in snapshots[10:]
    )


def test_a_small_bank_returns_to_level():
    snapshots, _ = run_card(
        "seconds = 6\nstart = {height_m=300, speed_mps=50, roll_deg=7}\nat = [{t=0, throttle=0.3}]"
    )
    assert abs(snapshots[-1].roll_deg) < 1


def measure_landing_roll_m(speed_mps, pitch_deg):
    snapshots, events = run_card(f"""seconds = 14
        start = {{height_m=0.05, speed_mps={speed_mps}, pitch_deg={pitch_deg}, sink_mps=0.6}}
        at = [{{t=0, flaps=1, brake=1, air_brake=1}}]""")
    assert snapshots[-1].ground_speed_mps < 0.05
    assert not snapshots[-1].crashed
    return snapshots[-1].north_m - filter_events(Touchdown, events)[0].position[1]


def test_a_good_landing_is_short_and_a_fast_one_is_not():
    good_m = measure_landing_roll_m(28, 8)  # 28 m/s is level flight at 8 degrees
    assert 50 <= good_m <= 80
    assert measure_landing_roll_m(28 * 1.25, 4) >= 1.5 * good_m


def test_the_autopilot_lands_smoothly_with_a_short_roll():
    snapshots, events = run_card(
        'seconds = 45\nstart = {height_m=50, speed_mps=35}\nat = [{t=0, autopilot="land"}]'
    )
    (touchdown,) = events
    assert touchdown.sink_mps < 1
    assert snapshots[-1].ground_speed_mps < 0.05
    assert 50 <= snapshots[-1].north_m - touchdown.position[1] <= 80
