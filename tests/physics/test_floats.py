"""Floats on open water: flotation, the take-off run, touchdowns, and wind and waves."""

import functools
import itertools
import math
import statistics

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from game.aircraft.float_config import WATER_DENSITY_KG_M3, compute_hull_shape
from game.aircraft.float_statics import compute_flotation
from game.common.controls import Controls
from game.common.coordinates import wrap_angle_deg
from game.common.units import GRAVITY_MPS2
from game.sim.events import Liftoff
from game.world.water import Water
from game.world.wind import Wind
from tests.card_helpers import filter_events, run_card
from tests.float_helpers import (
    BEACH,
    compute_stick,
    create_floatplane,
    create_taxiing_floatplane,
    get_crash_cause,
)
from tests.simulation_helpers import SHIPPED_AIRCRAFT, measure_turn_deg, run_simulation
from tests.sweep_helpers import mark_sweep_cases

EVERY_AIRCRAFT = mark_sweep_cases(SHIPPED_AIRCRAFT, ["pipit"])


@functools.cache
def fly_take_off(name="pipit", model="realistic", mass_kg=None, headwind_mps=0.0):
    """Return the snapshots up to lift-off. Arcade holds the stick back; Realistic the attitude."""
    simulation = create_floatplane(name, model, mass_kg=mass_kg, wind=Wind(0.0, headwind_mps))
    pitch_deg, snapshots, events = simulation.aircraft.lift_off_pitch_deg, [], []
    while not filter_events(Liftoff, events) or snapshots[-1].clearance_m < 0.1:
        assert simulation.t < 45 and not simulation.crash
        snapshots.append(snapshot := simulation.snapshot)
        is_pulling = model == "arcade" or snapshot.ground_speed_mps < 8
        stick = 1.0 if is_pulling else compute_stick(snapshot, pitch_deg)
        for _ in range(6):
            events += simulation.step_tick(Controls(1.0, stick, flaps=0.5))
    return snapshots


def measure_run_m(**options):
    return max(snapshot.north_m for snapshot in fly_take_off(**options) if snapshot.on_water)


def run_touchdown(pitch_deg, speed_mps, yaw_deg=0.0, seconds=2.0, **options):
    simulation = create_floatplane(height_m=0.1, pitch_deg=pitch_deg, **options)
    yaw_rad = math.radians(yaw_deg)
    velocity = (speed_mps * math.sin(yaw_rad), speed_mps * math.cos(yaw_rad), -1.0)
    simulation.airframe.set_velocity(velocity)
    run_simulation(simulation, lambda s: Controls(pitch=compute_stick(s, pitch_deg)), seconds, 4)
    return simulation


def list_station_depths_m(simulation):
    """Return (station, depth) for both floats, from the pose alone."""
    floats, pose = simulation.aircraft.floats, simulation.airframe.pose
    (x, y, z), rigging_rad = floats.step_m, math.radians(floats.rigging_deg)
    cos, sin = math.cos(rigging_rad), math.sin(rigging_rad)
    return [
        (station, -station.keel_m - pose.transform_point(keel_line_m)[2])
        for side in (-1, 1)
        for station in compute_hull_shape(floats).stations
        for keel_line_m in [(side * x, y + station.forward_m * cos, z - station.forward_m * sin)]
    ]


def compute_displaced_kg(station, depth_m):
    depth_m, chine_m = min(max(depth_m, 0.0), station.height_m), station.chine_m
    mean_m = depth_m**2 / (2 * chine_m) if depth_m < chine_m else depth_m - chine_m / 2
    return WATER_DENSITY_KG_M3 * station.waterplane_m2 * mean_m


def compute_energy_j(simulation):
    """Return the kinetic and potential energy, including the work done against buoyancy."""
    pose, mass_kg = simulation.airframe.pose, simulation.mass_kg
    rates = zip(
        pose.to_body(pose.angular_velocity), simulation.aircraft.mass.gyration_m, strict=True
    )
    speed2 = math.hypot(*pose.velocity) ** 2 + sum(
        (rate * radius_m) ** 2 for rate, radius_m in rates
    )
    raised_kg_m = sum(
        compute_displaced_kg(station, depth_m * (index + 0.5) / 20) * depth_m / 20
        for station, depth_m in list_station_depths_m(simulation)
        for index in range(20)
    )
    return mass_kg * speed2 / 2 + GRAVITY_MPS2 * (mass_kg * pose.position[2] + raised_kg_m)


def test_pipit_run_is_in_the_reference_range():
    assert 190 < measure_run_m() < 280


def test_water_drag_has_one_hump_near_14_mps():
    drags_n = {}
    for snapshot in fly_take_off():
        drags_n.setdefault(round(snapshot.ground_speed_mps), []).append(snapshot.water_drag_n)
    means_n = {speed: statistics.mean(values) for speed, values in drags_n.items()}
    assert max(means_n, key=means_n.get) in (13, 14, 15)
    assert means_n[3] < means_n[6] < means_n[10] < means_n[14] > 2 * means_n[18]


def test_take_off_ploughs_with_the_nose_up_and_then_planes():
    snapshots = fly_take_off()
    ploughing = max(snapshots, key=lambda snapshot: snapshot.pitch_deg)
    planing = next(snapshot for snapshot in snapshots if snapshot.ground_speed_mps > 16)
    assert 5 < ploughing.ground_speed_mps < 9 and ploughing.pitch_deg > snapshots[0].pitch_deg + 6
    assert snapshots[0].planing < 0.01 and planing.planing > 0.9
    assert planing.alt_m > snapshots[0].alt_m + 0.2


@pytest.mark.sweep
def test_run_grows_with_mass_and_shrinks_with_headwind():
    assert measure_run_m(mass_kg=620) < 0.7 * measure_run_m()
    assert measure_run_m(headwind_mps=5.0) < 0.7 * measure_run_m()


@pytest.mark.sweep
def test_glassy_water_lengthens_the_run(monkeypatch):
    glassy_m, sample = measure_run_m(), Water.sample
    monkeypatch.setattr(Water, "sample", lambda *args: sample(*args)._replace(ripple=1.0))
    rippled = fly_take_off.__wrapped__()
    assert glassy_m > 1.04 * max(snapshot.north_m for snapshot in rippled if snapshot.on_water)


@pytest.mark.parametrize("name", SHIPPED_AIRCRAFT)
@pytest.mark.parametrize("model", ["arcade", "realistic"])
@pytest.mark.sweep
def test_every_aircraft_leaves_the_water_at_gross_mass(name, model):
    assert measure_run_m(name=name, model=model) < (300 if model == "arcade" else 620)


@pytest.mark.sweep
def test_pipit_climb_and_top_speed_meet_the_reference_figures():
    def run_flight(gear, seconds, start, hold):
        card = f"""seconds = {seconds}\nmodel = "realistic"\ngear = "{gear}"\nmass_kg = 794
            start = {{ height_m = 40, {start} }}
            at = [{{ t = 0, throttle = 1, hold_heading_deg = 0, {hold} }}]"""
        return run_card(card, 120)[0]

    climb = run_flight(
        "floats", 25, "speed_mps = 32, pitch_deg = 9, sink_mps = -4", "hold_speed_mps = 32"
    )
    wheels, floats = (
        run_flight(gear, 60, "speed_mps = 52, pitch_deg = -2", "hold_alt_m = 41")[-1].airspeed_mps
        for gear in ("wheels", "floats")
    )
    assert 3.8 < (climb[25].alt_m - climb[15].alt_m) / 10 < 4.8
    assert 3 < wheels - floats < 7


@pytest.mark.parametrize("is_light", mark_sweep_cases([False, True], [False]))
@pytest.mark.parametrize("name", EVERY_AIRCRAFT)
def test_dropped_aircraft_settles_level_and_displaces_its_mass(name, is_light):
    mass = create_floatplane(name, height_m=1.0).aircraft.mass
    mass_kg = mass.with_pilot_kg if is_light else mass.gross_kg
    simulation = create_floatplane(name, mass_kg=mass_kg, height_m=0.3, roll_deg=5.0)
    last_second = run_simulation(simulation, Controls(), 6)[-10:]
    floats = simulation.aircraft.floats
    displaced_kg = sum(itertools.starmap(compute_displaced_kg, list_station_depths_m(simulation)))
    assert displaced_kg == pytest.approx(mass_kg, rel=0.01)
    assert 2 * floats.displacement_kg > 1.8 * mass.gross_kg
    for snapshot in last_second:
        assert abs(snapshot.v_up_mps) < 0.005 and abs(snapshot.roll_deg) < 0.1
        assert snapshot.pitch_deg == pytest.approx(
            compute_flotation(floats, mass_kg).pitch_deg, abs=0.2
        )
        assert 0 < snapshot.pitch_deg - floats.rigging_deg < 3  # the keel's trim


@settings(max_examples=4)
@given(
    st.sampled_from(SHIPPED_AIRCRAFT),
    st.sampled_from(("arcade", "realistic")),
    st.floats(0, 0.5),
    st.floats(-4, 10),
    st.floats(-8, 8),
    st.floats(0, 14),
)
def test_energy_never_grows_with_the_engine_off(
    name, model, height_m, pitch_deg, roll_deg, speed_mps
):
    simulation = create_floatplane(
        name,
        model,
        is_running=False,
        height_m=height_m,
        pitch_deg=pitch_deg,
        roll_deg=roll_deg,
        speed_mps=speed_mps,
    )
    energies_j = []
    while simulation.t < 3 and not simulation.crash:
        energies_j.append(compute_energy_j(simulation))
        run_simulation(simulation, Controls(), 0.25, 30)
    tolerance_j = 0.001 * simulation.mass_kg * GRAVITY_MPS2  # 1 mm of height
    assert all(later < earlier + tolerance_j for earlier, later in itertools.pairwise(energies_j))


@settings(max_examples=4)
@given(
    st.sampled_from(SHIPPED_AIRCRAFT),
    st.floats(-60, -1),
    st.floats(-90, 90),
    st.floats(-180, 180),
    st.floats(0, 100),
    st.floats(0, 80),
)
@example("pipit", -2.0, 3.0, 0.0, 0.0, 5.5)
@example("ibex", -3.0, -90.0, 0.0, 0.0, 80.0)
def test_no_drop_or_dive_diverges_or_passes_through_the_bed(
    name, north_m, pitch_deg, roll_deg, speed_mps, sink_mps
):
    simulation = create_floatplane(
        name,
        terrain=BEACH,
        north_m=north_m,
        heading_deg=90.0,
        height_m=0.3 if abs(pitch_deg) + abs(roll_deg) < 10 else 9.0,
        pitch_deg=pitch_deg,
        roll_deg=roll_deg,
        speed_mps=speed_mps,
        sink_mps=sink_mps,
    )
    water = Water(BEACH, simulation.environment)
    for snapshot in run_simulation(simulation, Controls(), 2, 4):
        assert math.isfinite(sum(snapshot.position) + sum(snapshot.attitude))
        assert snapshot.agl_m > -water.sample(snapshot.east_m, snapshot.north_m, 0.0).depth_m


@pytest.mark.parametrize(
    ("model", "stick", "is_porpoising"),
    [("realistic", 0.0, True), ("realistic", 0.5, False), ("arcade", 0.0, False)],
)
def test_low_trim_porpoises_in_realistic(model, stick, is_porpoising):
    simulation = create_floatplane(model=model, height_m=0.0, speed_mps=12.0, pitch_deg=7.0)

    def hold_speed(snapshot):
        throttle = 0.65 + 0.3 * (12 - snapshot.ground_speed_mps)
        return Controls(min(max(throttle, 0.0), 1.0), stick, flaps=0.5)

    pitches_deg = [s.pitch_deg for s in run_simulation(simulation, hold_speed, 7, 4)[-60:]]
    swing_deg = max(pitches_deg) - min(pitches_deg)
    assert swing_deg > 4 if is_porpoising else swing_deg < 1


@pytest.mark.parametrize(
    ("model", "pitch_deg", "yaw_deg", "cause"),
    [
        ("realistic", 7, 10, None),
        ("realistic", -3, 0, "float_dig_in"),
        ("realistic", 6, 35, "capsize"),
        ("arcade", -3, 0, None),
        ("arcade", 6, 25, None),
    ],
)
@pytest.mark.parametrize("name", EVERY_AIRCRAFT)
def test_touchdown_attitude_decides_the_outcome(name, model, pitch_deg, yaw_deg, cause):
    speed_mps = (24.0 if name == "pipit" else 30.0) + 7 * (pitch_deg < 0)
    simulation = run_touchdown(pitch_deg, speed_mps, yaw_deg, name=name, model=model)
    assert get_crash_cause(simulation) == cause


@pytest.mark.sweep
def test_wreck_of_a_dig_in_comes_to_rest_inverted_at_the_surface():
    snapshot = run_touchdown(-3, 31.0, seconds=10).snapshot
    assert snapshot.crashed and snapshot.ground_speed_mps < 0.1
    assert abs(snapshot.roll_deg) > 90 and -1 < snapshot.agl_m < 1.5


@pytest.mark.parametrize("model", ["arcade", "realistic"])
@pytest.mark.sweep
def test_rudder_steers_and_brakes_do_nothing(model):
    def run_taxi(**inputs):
        return run_simulation(create_taxiing_floatplane(3.0, model=model), Controls(**inputs), 2)

    assert measure_turn_deg(run_taxi(yaw=1.0)) > 15
    assert run_taxi(brake=1.0)[-1].position == run_taxi()[-1].position


@pytest.mark.parametrize("model", ["arcade", "realistic"])
@pytest.mark.sweep
def test_idle_aircraft_weathercocks_drifts_and_rides_the_waves(model):
    simulation = create_floatplane(model=model, wind=Wind(70.0, 7.0), is_running=False)
    snapshots = run_simulation(simulation, Controls(), 14)
    assert abs(wrap_angle_deg(snapshots[-1].heading_deg - 70)) < 45
    assert snapshots[-1].east_m < -1.5
    assert statistics.stdev(snapshot.alt_m for snapshot in snapshots) > 0.01


@pytest.mark.sweep
def test_current_carries_the_aircraft(monkeypatch):
    sample = Water.sample
    monkeypatch.setattr(Water, "sample", lambda *args: sample(*args)._replace(current_east_mps=1.0))
    snapshot = run_simulation(create_floatplane(is_running=False), Controls(), 3)[-1]
    assert snapshot.v_east_mps == pytest.approx(1.0, abs=0.15)


def test_wreck_in_the_shallows_rests_on_the_bed():
    simulation = create_floatplane(
        terrain=BEACH, north_m=-1.0, heading_deg=90.0, height_m=0.1, sink_mps=8.0
    )
    deep = create_floatplane(height_m=0.1, sink_mps=8.0)
    shallow_m, deep_m = (run_simulation(s, Controls(), 3)[-1].agl_m for s in (simulation, deep))
    assert simulation.crash and shallow_m > deep_m + 0.3
