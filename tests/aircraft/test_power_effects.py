"""Cards for the propeller's moments, the forward slip and scripted engine failures."""

import pytest
from msgspec.structs import replace

from game.aircraft.forces import Airflow, sum_forces
from game.aircraft.model_factory import create_flight_model, create_systems
from game.aircraft.performance import get_performance
from game.common.controls import Controls
from game.common.coordinates import wrap_angle_deg
from game.sim.trajectory_columns import decode_state, encode_state
from tests.card_helpers import run_card
from tests.simulation_helpers import load_cached_aircraft
from tests.sweep_helpers import mark_sweep_cases

AIRCRAFT_NAMES = ("pipit", "marten", "ibex", "jaeger")
pipit_by_default = pytest.mark.parametrize("name", mark_sweep_cases(AIRCRAFT_NAMES, ["pipit"]))


def fly_at_gross_mass(name, text):
    mass_kg = load_cached_aircraft(name).mass.gross_kg
    return run_card(f'aircraft = "{name}"\nmodel = "realistic"\nmass_kg = {mass_kg}\n{text}')[0]


def get_approach_speed_mps(name, flaps):
    aircraft = load_cached_aircraft(name)
    performance = get_performance(aircraft, "realistic", aircraft.mass.gross_kg)
    return 1.3 * performance.get_stall_point(flaps).speed_mps


def compute_propeller_moments_nm(air, rotation="clockwise"):
    """Return the change in the (pitch, roll, yaw) torque that the setting causes."""
    pipit, controls = load_cached_aircraft("pipit"), Controls(throttle=1)
    propeller = replace(pipit.realistic.propeller, rotation=rotation)
    pipit = replace(pipit, realistic=replace(pipit.realistic, propeller=propeller))
    systems = create_systems(pipit, "realistic", controls)
    models = (create_flight_model(pipit, "realistic", 794, enabled) for enabled in (True, False))
    on_nm, off_nm = (sum_forces(m.compute_forces(air, controls, *systems))[1] for m in models)
    return [a - b for a, b in zip(on_nm, off_nm, strict=True)]


def test_each_moment_of_a_clockwise_propeller_has_the_right_sign():
    _, roll_nm, swirl_nm = compute_propeller_moments_nm(Airflow(u=25))
    assert roll_nm < 0 < swirl_nm  # A positive yaw torque is to the left.
    assert compute_propeller_moments_nm(Airflow(u=25, w=-4))[2] > swirl_nm + 100
    tail_rising = Airflow(u=25, angular_velocity=(-0.3, 0, 0))
    assert compute_propeller_moments_nm(tail_rising)[2] > swirl_nm + 50
    yawing_left = Airflow(u=25, angular_velocity=(0, 0, 0.3))
    assert compute_propeller_moments_nm(yawing_left)[0] > 50


def test_an_anticlockwise_propeller_mirrors_the_moments():
    air = Airflow(u=25, w=-4, angular_velocity=(-0.3, 0, 0))
    pitch_nm, roll_nm, yaw_nm = compute_propeller_moments_nm(air)
    mirrored_nm = compute_propeller_moments_nm(air, "anticlockwise")
    assert mirrored_nm == pytest.approx([pitch_nm, -roll_nm, -yaw_nm])


@pipit_by_default
def test_a_take_off_with_no_rudder_swings_left(name):
    snapshots = fly_at_gross_mass(
        name,
        """seconds = 7
        propeller_torque = true
        at = [{ t = 0, throttle = 1, hold_pitch_deg = 2, roll = 0, yaw = 0 }]""",
    )
    assert wrap_angle_deg(snapshots[-1].heading_deg) < -4
    assert max(wrap_angle_deg(snapshot.heading_deg) for snapshot in snapshots) < 0.5


@pipit_by_default
def test_a_full_power_climb_needs_right_rudder_and_little_aileron(name):
    speed_mps = get_approach_speed_mps(name, flaps=0)
    last = fly_at_gross_mass(
        name,
        f"""seconds = 15
        propeller_torque = true
        start = {{ height_m = 50, speed_mps = {speed_mps} }}
        at = [{{ t = 0, throttle = 1, hold_speed_mps = {speed_mps}, hold_heading_deg = 0 }}]""",
    )[-1]
    assert 2.5 < last.rudder_deg < 8 and abs(last.aileron_deg) < 1.5


@pipit_by_default
def test_the_assists_keep_a_take_off_and_climb_straight(name):
    snapshots = fly_at_gross_mass(
        name,
        """seconds = 28
        propeller_torque = true
        assists = true
        at = [{ t = 0, throttle = 1 }, { t = 15, pitch = 0.3 }, { t = 18, pitch = 0 }]""",
    )
    assert max(abs(snapshot.east_m) for snapshot in snapshots if snapshot.wheels_down) < 8
    assert max(abs(wrap_angle_deg(snapshot.heading_deg)) for snapshot in snapshots) < 5
    assert snapshots[-1].clearance_m > 3 and abs(snapshots[-1].slip_deg) < 0.4


@pipit_by_default
def test_a_full_slip_with_flaps_adds_about_half_to_the_sink(name):
    speed_mps = get_approach_speed_mps(name, flaps=1)
    snapshots = fly_at_gross_mass(
        name,
        f"""seconds = 30
        start = {{ height_m = 400, speed_mps = {speed_mps} }}
        at = [
            {{ t = 0, flaps = 1, hold_speed_mps = {speed_mps}, hold_heading_deg = 0 }},
            {{ t = 15, yaw = 1 }},
        ]""",
    )
    straight, slipping = snapshots[150], snapshots[-1]
    assert 1.35 < slipping.v_up_mps / straight.v_up_mps < 1.7
    assert -25 < slipping.roll_deg < -15


@pipit_by_default
def test_a_steady_full_slip_without_flaps_needs_under_25_degrees_of_bank(name):
    speed_mps = get_approach_speed_mps(name, flaps=0)
    # The hold banks to its 30° limit while it recovers the track that the rudder step loses.
    snapshots = fly_at_gross_mass(
        name,
        f"""seconds = 35
        start = {{ height_m = 400, speed_mps = {speed_mps} }}
        at = [
            {{ t = 0, hold_speed_mps = {speed_mps}, hold_heading_deg = 0 }},
            {{ t = 5, yaw = 1 }},
        ]""",
    )
    assert -25 < snapshots[-1].roll_deg < -10
    assert snapshots[-1].heading_deg == pytest.approx(snapshots[-11].heading_deg, abs=1)


@pytest.mark.parametrize("model", ["arcade", "realistic"])
def test_a_card_fails_and_repairs_the_engine_and_the_starter_cannot(model):
    snapshots, _ = run_card(
        f"""seconds = 8
        model = "{model}"
        start = {{ height_m = 500, speed_mps = 45 }}
        at = [
            {{ t = 0, throttle = 1, hold_alt_m = 500 }},
            {{ t = 1, engine = "partial" }},
            {{ t = 2, engine = "failed", starter = true }},
            {{ t = 6, engine = "running" }},
        ]"""
    )
    partial, failed, repaired = snapshots[19], snapshots[59], snapshots[-1]
    assert (partial.engine_warning, partial.engine_power_loss) == ("rough", pytest.approx(0.45))
    assert {snapshot.engine_state for snapshot in snapshots[21:60]} == {"failed"}
    assert failed.airspeed_mps < snapshots[21].airspeed_mps and failed.rpm > 0
    assert (repaired.engine_state, repaired.engine_power_loss) == ("running", 0)
    assert decode_state(encode_state(partial)).engine_warning == "rough"
    assert decode_state(encode_state(snapshots[25])).is_cranking
