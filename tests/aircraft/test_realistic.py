"""Stability, stall and control response of the Realistic model."""

import math

import pytest
from msgspec.structs import astuple, replace

from game.aircraft.forces import Airflow, sum_forces
from game.aircraft.lifting_surface import LiftingSurface
from game.aircraft.model_factory import create_flight_model, create_systems
from game.aircraft.performance import get_performance
from game.common.controls import Controls
from game.sim.initial_conditions import InitialConditions
from game.sim.simulation import Simulation
from game.world.atmosphere import compute_air_density_kg_m3
from game.world.flat_terrain import FlatTerrain
from tests.simulation_helpers import (
    SHIPPED_AIRCRAFT,
    create_trimmed_simulation,
    load_cached_aircraft,
    run_simulation,
)
from tests.sweep_helpers import mark_sweep_cases

for_all_aircraft = pytest.mark.parametrize("name", SHIPPED_AIRCRAFT)
pipit_by_default = pytest.mark.parametrize("name", mark_sweep_cases(SHIPPED_AIRCRAFT, ["pipit"]))


def compute_spin_rate_dps(snapshot):
    return math.hypot(snapshot.roll_rate_dps, snapshot.yaw_rate_dps)


def compute_loads(name, air, controls, **options):
    aircraft = load_cached_aircraft(name)
    model = create_flight_model(aircraft, "realistic", aircraft.mass.gross_kg, **options)
    return sum_forces(
        model.compute_forces(air, controls, *create_systems(aircraft, "realistic", controls))
    )


@pytest.mark.parametrize(
    ("alt_m", "density"), [(0, 1.225), (2000, 1.007), (5000, 0.736), (15e3, 0.194)]
)
def test_the_atmosphere_is_standard(alt_m, density):
    assert compute_air_density_kg_m3(alt_m) == pytest.approx(density, abs=0.001)


@for_all_aircraft
@pytest.mark.parametrize("hinge_deg", [-30, 0, 50])
def test_coefficients_are_smooth_round_the_whole_circle(name, hinge_deg):
    for config in load_cached_aircraft(name).realistic.surface:
        surface = LiftingSurface(config, 1)
        coefficients = [
            surface.compute_coefficients(math.radians(aoa), hinge_deg) for aoa in range(-180, 181)
        ]
        assert all(drag >= 0 for _, drag, _ in coefficients)
        for current, following in zip(
            coefficients, coefficients[1:] + coefficients[:1], strict=True
        ):
            assert current == pytest.approx(following, abs=0.25)


@pipit_by_default
def test_trimmed_flight_is_stable_after_a_disturbance(name):
    simulation, controls = create_trimmed_simulation(name, 1.9, throttle=0.65, roll_deg=8)
    trimmed_mps = simulation.snapshot.airspeed_mps
    run_simulation(simulation, replace(controls, pitch=controls.pitch + 0.1, yaw=0.2), 0.5)
    run_simulation(simulation, replace(controls, yaw=-0.2), 0.5)
    snapshots = run_simulation(simulation, controls, 45)
    early, late = snapshots[:150], snapshots[-150:]
    for deviation in (
        lambda snapshot: snapshot.airspeed_mps - trimmed_mps,
        lambda snapshot: snapshot.slip_deg,
    ):
        assert max(abs(deviation(snapshot)) for snapshot in late) < 0.7 * max(
            abs(deviation(snapshot)) for snapshot in early
        )
    assert abs(snapshots[-1].roll_deg) < 8


@pipit_by_default
@pytest.mark.parametrize(("is_light", "side", "stalled_s"), [(False, 1, 0), (True, -1, 5)])
def test_spin_entry_and_recovery(name, is_light, side, stalled_s):
    simulation, _ = create_trimmed_simulation(name, 1.2, is_light=is_light)
    run_simulation(simulation, Controls(pitch=1), stalled_s)
    spinning = run_simulation(simulation, Controls(pitch=1, yaw=side), 10)[-30:]
    assert all(snapshot.stall == 1 and snapshot.yaw_rate_dps * side > 0 for snapshot in spinning)
    assert sum(map(compute_spin_rate_dps, spinning)) / len(spinning) > 100
    for _ in range(50):
        snapshot = run_simulation(simulation, Controls(pitch=-0.6, yaw=-side), 0.1)[-1]
        if snapshot.aoa_deg < 8:  # Any later, these controls start an inverted spin.
            break
    after = run_simulation(simulation, Controls(pitch=0.15), 4)[-1]
    assert not after.damage
    assert after.stall < 1
    assert compute_spin_rate_dps(after) < 25


@pipit_by_default
def test_the_horn_warns_and_then_the_stall_drops_the_nose(name):
    simulation, controls = create_trimmed_simulation(name, 1.35)
    snapshots = run_simulation(
        simulation, lambda snapshot: Controls(pitch=min(controls.pitch + 0.06 * snapshot.t, 1)), 16
    )
    horn, stall = (
        next(snapshot for snapshot in snapshots if snapshot.stall > threshold)
        for threshold in (0, 0.99)
    )
    horn_mps, stall_mps = (
        snapshot.airspeed_mps / math.sqrt(snapshot.load_g) for snapshot in (horn, stall)
    )
    assert 1.04 < horn_mps / stall_mps < 1.25
    assert (
        min(snapshot.pitch_deg for snapshot in snapshots if snapshot.t > stall.t)
        < stall.pitch_deg - 5
    )


@for_all_aircraft
def test_a_tail_slide_stays_finite_and_ends_nose_first(name):
    start = InitialConditions(height_m=1500, pitch_deg=89.5, sink_mps=-15)
    snapshots = run_simulation(
        Simulation(load_cached_aircraft(name), FlatTerrain(), start, "realistic"), Controls(), 12
    )
    assert max(abs(snapshot.aoa_deg) for snapshot in snapshots) > 150
    assert all(
        math.isfinite(x)
        for snapshot in snapshots
        for x in astuple(snapshot)
        if isinstance(x, float)
    )
    assert max(abs(snapshot.pitch_rate_dps) for snapshot in snapshots) < 250
    assert abs(snapshots[-1].aoa_deg) < 15


@for_all_aircraft
def test_at_8_mps_and_idle_the_controls_do_almost_nothing(name):
    aircraft = load_cached_aircraft(name)
    estimate = get_performance(aircraft, "realistic", aircraft.mass.with_pilot_kg)
    slow, cruising = (estimate.compute_control_power(speed).acceleration_dps2 for speed in (8, 50))
    assert all(a < 0.03 * b for a, b in zip(slow, cruising, strict=True))

    def simulate_response(speed_mps, controls):
        start = InitialConditions(height_m=500, speed_mps=speed_mps, controls=controls)
        return run_simulation(
            Simulation(aircraft, FlatTerrain(), start, "realistic"), controls, 0.5
        )[-1]

    # Roll damping makes the steady roll rate proportional to speed, not to its square, so the roll
    # ratio tends to 8 / 50 on any real aircraft.
    limits = (("pitch", "pitch_deg", 0.1), ("roll", "roll_deg", 0.125), ("yaw", "slip_deg", 0.1))
    for axis, angle, max_ratio in limits:
        slow_deg, cruising_deg = (
            abs(
                getattr(simulate_response(v, Controls(**{axis: 1})), angle)
                - getattr(simulate_response(v, Controls()), angle)
            )
            for v in (8, 50)
        )
        assert slow_deg < min(max_ratio * cruising_deg, 3.5)


def test_a_slip_steepens_the_glide():
    height_losses_m = []
    for yaw in (0, 1):
        simulation, controls = create_trimmed_simulation("pipit", 1.4)
        glide_mps = simulation.snapshot.airspeed_mps

        def compute_controls(snapshot, yaw=yaw, controls=controls, glide_mps=glide_mps):
            pitch = (
                controls.pitch
                + 0.03 * (snapshot.airspeed_mps - glide_mps)
                - 0.02 * snapshot.pitch_rate_dps
            )
            return Controls(
                pitch=pitch, roll=max(-0.1 * (snapshot.roll_deg + 10 * yaw), -1), yaw=yaw
            )

        snapshots = run_simulation(simulation, compute_controls, 15)
        height_losses_m.append(snapshots[50].alt_m - snapshots[-1].alt_m)
    assert height_losses_m[1] > 1.25 * height_losses_m[0]


def test_ground_effect_adds_lift_and_reduces_drag():
    def compute_lift_and_drag(agl_m):
        (_, forward, up), _ = compute_loads("pipit", Airflow(0, 24, -3, agl_m=agl_m), Controls())
        return 24 * up + 3 * forward, 3 * up - 24 * forward

    (low_lift, low_drag), (lift, drag) = compute_lift_and_drag(1.6), compute_lift_and_drag(100)
    assert 1.03 < low_lift / lift < 1.15
    assert low_drag < drag


def test_the_slipstream_gives_the_rudder_power_at_rest():
    idle, powered = (
        compute_loads("pipit", Airflow(), Controls(power, yaw=1))[1][2] for power in (0, 1)
    )
    assert idle == 0
    assert powered < -500


def test_thrust_falls_with_speed_and_height():
    def compute_thrust_n(speed_mps, alt_m):
        return get_performance(
            load_cached_aircraft("pipit"), "realistic", 500, alt_m
        ).compute_net_thrust_n(speed_mps)

    assert compute_thrust_n(0, 0) > compute_thrust_n(20, 0) > compute_thrust_n(40, 0)
    assert compute_thrust_n(0, 3000) < 0.8 * compute_thrust_n(0, 0)


def test_propeller_torque_is_off_unless_asked_for_and_then_pulls_left():
    climbing, power = Airflow(0, 25, -4), Controls(throttle=1)
    assert compute_loads("pipit", climbing, power)[1][1:] == pytest.approx((0, 0), abs=1e-6)
    _, (_, roll_nm, yaw_nm) = compute_loads("pipit", climbing, power, propeller_torque=True)
    assert roll_nm < -100  # The wing and the fin recover over half of the 380 N·m from the swirl.
    assert yaw_nm > 50


def test_trim_moves_the_elevator_in_realistic_only():
    pipit, trimmed = load_cached_aircraft("pipit"), Controls(trim=0.5)
    assert create_systems(pipit, "realistic", trimmed)[0].elevator_deg > 5
    assert create_systems(pipit, "arcade", trimmed)[0].elevator_deg == 0
