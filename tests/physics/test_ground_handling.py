"""Directional stability on the ground, with and without the ground assist."""

import pytest

from game.common.coordinates import wrap_angle_deg
from game.sim.events import Crash, Damage
from tests.card_helpers import create_card_flight, filter_events, run_card
from tests.simulation_helpers import SHIPPED_AIRCRAFT, load_cached_aircraft, measure_turn_deg
from tests.sweep_helpers import mark_sweep_cases

ROLL_SPEEDS_MPS = {"pipit": 14.5, "marten": 19, "ibex": 20, "jaeger": 20}  # 0.75 of the stall


def run_rudder_pulse(name, model="realistic", assists=False):
    """Hold full right rudder from t = 1 to t = 2, with every wheel down at gross mass."""
    aircraft = load_cached_aircraft(name)
    pitch = 0 if aircraft.gear.is_tricycle or assists or model == "arcade" else 1
    return run_card(
        f'seconds = 5\naircraft = "{name}"\nmodel = "{model}"\nmass_kg = {aircraft.mass.gross_kg}\n'
        f"assists = {str(assists).lower()}\n"
        f"start = {{ height_m = 0.02, speed_mps = {ROLL_SPEEDS_MPS[name]}, "
        f"pitch_deg = {aircraft.standing_pitch_deg} }}\n"
        f"at = [{{ t = 0, pitch = {pitch} }}, {{ t = 1, yaw = 1 }}, {{ t = 2, yaw = 0 }}]"
    )[0]


@pytest.mark.parametrize("name", mark_sweep_cases(["pipit", "marten", "ibex"], ["pipit"]))
def test_a_swing_with_the_tail_down_tightens_into_a_ground_loop(name):
    snapshots = run_rudder_pulse(name)
    at_release, later = snapshots[20], snapshots[40]
    assert later.yaw_rate_dps > 1.3 * at_release.yaw_rate_dps > 40
    assert measure_turn_deg(snapshots) > 150
    assert max(abs(snapshot.get_contact("tail").steer_deg) for snapshot in snapshots) > 70


@pytest.mark.parametrize(
    ("name", "model", "assists"),
    [("jaeger", "realistic", False), ("pipit", "realistic", True), ("pipit", "arcade", False)],
)
def test_a_nose_wheel_the_assist_and_arcade_stop_the_swing(name, model, assists):
    snapshots = run_rudder_pulse(name, model, assists)
    assert 4 < measure_turn_deg(snapshots) < 25
    assert abs(snapshots[-1].yaw_rate_dps) < 1.5


@pytest.mark.parametrize("case", mark_sweep_cases(["light", "laden", "gusty"], ["light"]))
@pytest.mark.parametrize("name", mark_sweep_cases(SHIPPED_AIRCRAFT, ["marten", "jaeger"]))
def test_the_assists_keep_a_take_off_on_a_20_m_strip_in_a_12_mps_crosswind(name, case):
    """The home strip of seed 7 is the only one that is long enough for every aircraft."""
    mass = load_cached_aircraft(name).mass
    flight = create_card_flight(
        f'seconds = 30\naircraft = "{name}"\nmodel = "realistic"\nassists = true\n'
        f"mass_kg = {mass.gross_kg if case == 'laden' else mass.with_pilot_kg}\n"
        "propeller_torque = true\nworld = { seed = 7 }\n"
        f"wind = {{ from_deg = {111 if case == 'gusty' else 291}, speed_mps = 12, "
        f"gust_mps = {7.2 if case == 'gusty' else 0} }}\n"
        f"at = [{{ t = 0, throttle = 1, flaps = {int(case != 'light')} }}]"
    )
    strip, half_track_m = flight.terrain.strips[0], flight.aircraft.gear.wheel_m[0]
    assert abs(wrap_angle_deg(strip.heading_deg - 201)) < 1
    while (snapshot := flight.simulation.snapshot).clearance_m < 1:
        assert not flight.finished
        assert (
            abs(strip.compute_offsets_m(snapshot.east_m, snapshot.north_m)[1]) < 10 - half_track_m
        )
        events = [event for _ in range(12) for event in flight.step_tick()]
        assert not filter_events(Damage | Crash, events)
