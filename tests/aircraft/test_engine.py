"""Rpm, spool, failures and restarts, with the engine held in a constant airflow."""

import copy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from game.aircraft.engine import Engine
from game.aircraft.forces import Airflow
from game.aircraft.performance import get_performance
from game.aircraft.powerplant_factory import get_powerplant
from game.aircraft.propeller import PropellerModel
from game.common.controls import Controls
from game.common.units import TICKS_PER_S
from game.world.atmosphere import SEA_LEVEL_DENSITY_KG_M3, compute_air_density_kg_m3
from tests.simulation_helpers import load_cached_aircraft

AIRCRAFT_NAMES = ("pipit", "marten", "ibex", "jaeger")
for_all_aircraft = pytest.mark.parametrize("name", AIRCRAFT_NAMES)


class EngineRig:
    def __init__(self, name, throttle=0.0, speed_mps=0.0, model="realistic", alt_m=0.0, **keys):
        aircraft = load_cached_aircraft(name)
        propeller = replace(aircraft.realistic.propeller, **keys)
        aircraft = replace(aircraft, realistic=replace(aircraft.realistic, propeller=propeller))
        self.config, self.plant = aircraft.engine, get_powerplant(aircraft, model)
        self.propeller = PropellerModel(propeller, aircraft.engine, torque_enabled=False)
        self.throttle, self.speed_mps = throttle, speed_mps
        self.density_kg_m3 = compute_air_density_kg_m3(alt_m)
        self.engine = Engine(aircraft.engine, Controls(throttle))
        self.engine.settle_rotor(self.plant, speed_mps, self.density_kg_m3)

    def step_tick(self, load_g=1.0, starter=False):
        controls = Controls(self.throttle, starter=starter)
        self.engine.step_tick(self.plant, controls, self.speed_mps, self.density_kg_m3, load_g)

    def run_for(self, duration_s, **inputs):
        for _ in range(round(duration_s * TICKS_PER_S)):
            self.step_tick(**inputs)

    def run_until(self, predicate, timeout_s, **inputs):
        """Return the elapsed time, in seconds."""
        for tick in range(round(timeout_s * TICKS_PER_S)):
            if predicate(self.engine):
                return tick / TICKS_PER_S
            self.step_tick(**inputs)
        pytest.fail(f"predicate was still false after {timeout_s} s")

    def compute_thrust_n(self):
        air = Airflow(u=self.speed_mps)
        return self.propeller.compute_force(air, self.engine, SEA_LEVEL_DENSITY_KG_M3).force_n[1]


@pytest.mark.parametrize("speed_mps", [0, 40])
@pytest.mark.parametrize(
    ("name", "min_s", "max_s"),
    [("pipit", 0.3, 1), ("jaeger", 0.3, 1), ("marten", 0.75, 1.3), ("ibex", 2, 5)],
)
def test_the_time_from_idle_to_full_thrust(name, min_s, max_s, speed_mps):
    full_n = EngineRig(name, 1.0, speed_mps).compute_thrust_n()
    rig = EngineRig(name, 0.0, speed_mps)
    rig.throttle = 1.0
    assert min_s < rig.run_until(lambda _: rig.compute_thrust_n() > 0.9 * full_n, 6) < max_s


@for_all_aircraft
@pytest.mark.parametrize(("throttle", "speed_mps"), [(0, 0), (1, 0), (0.3, 30), (1, 55)])
def test_the_steady_power_equals_the_throttle(name, throttle, speed_mps):
    rig = EngineRig(name, 0.5, speed_mps)
    rig.throttle = throttle
    rig.run_for(10)
    assert rig.engine.power_fraction == pytest.approx(throttle, abs=0.002)
    assert rig.engine.rpm >= rig.config.idle_rpm - 1


def test_a_fixed_pitch_propeller_follows_the_airspeed():
    assert EngineRig("pipit").engine.rpm == pytest.approx(650, abs=1)
    assert EngineRig("pipit", 0, 80).engine.rpm == pytest.approx(1800, rel=0.06)
    static_rpm, level_rpm = (EngineRig("pipit", 1, mps).engine.rpm for mps in (0, 58))
    assert 2300 < static_rpm < 2500 < 2600 < level_rpm <= 2700


@pytest.mark.parametrize("name", ["marten", "ibex", "jaeger"])
def test_a_governor_holds_the_rpm_between_its_pitch_stops(name):
    max_rpm = load_cached_aircraft(name).engine.max_rpm
    for throttle, speed_mps in ((1, 0), (1, 30), (1, 75), (0.7, 55)):
        assert EngineRig(name, throttle, speed_mps).engine.rpm == pytest.approx(max_rpm, rel=0.01)
    assert EngineRig(name, 0, 30).engine.rpm < 0.8 * max_rpm
    assert EngineRig(name, 1, 125).engine.rpm > 1.05 * max_rpm


@pytest.mark.parametrize("name", ["pipit", "marten", "jaeger"])
def test_a_dead_propeller_windmills_stops_when_slow_and_turns_again_in_a_dive(name):
    rig = EngineRig(name, 0, 38)
    idle_n = rig.compute_thrust_n()
    rig.engine.set_scripted_state("failed")
    rig.run_for(8)
    assert rig.engine.rpm > 400 and rig.compute_thrust_n() < idle_n < 0
    rig.speed_mps = 15
    rig.run_until(lambda engine: engine.rpm == 0, 20)
    rig.speed_mps = 38
    rig.run_for(2)
    assert rig.engine.rpm == 0 and idle_n < rig.compute_thrust_n() < 0
    rig.speed_mps = 75
    rig.run_until(lambda engine: engine.rpm > 1000, 5)


def test_a_dead_turboprop_feathers():
    rig = EngineRig("ibex", 0, 45)
    idle_n = rig.compute_thrust_n()
    rig.engine.set_scripted_state("failed")
    rig.run_for(15)
    assert rig.engine.rpm == 0 and 0.2 * idle_n < rig.compute_thrust_n() < 0


@for_all_aircraft
def test_sustained_negative_g_causes_a_sputter_and_then_a_stop(name):
    rig = EngineRig(name, 1, 45)
    assert rig.run_until(lambda engine: engine.warning == "sputter", 3, load_g=-1) > 1.5
    rig.run_until(lambda engine: engine.power_limit < 0.2, 2, load_g=-1)
    assert rig.engine.running
    rig.run_until(lambda engine: engine.state == "starved", 4, load_g=-1)


@pytest.mark.parametrize("name", ["pipit", "marten", "jaeger"])
def test_a_windmilling_piston_engine_restarts_when_fuel_returns(name):
    rig = EngineRig(name, 1, 45)
    rig.run_for(8, load_g=-1)
    assert not rig.engine.running
    rig.run_until(lambda engine: engine.power_fraction > 0.9, 7)


@for_all_aircraft
def test_the_starter_restarts_a_stopped_propeller(name):
    rig = EngineRig(name)
    rig.run_for(20, load_g=-1)
    rig.run_for(10)
    assert (rig.engine.state, rig.engine.rpm) == ("starved", 0)
    rig.step_tick(starter=True)
    assert rig.run_until(lambda engine: engine.running, 5) > 1
    rig.run_until(lambda engine: engine.rpm > 0.95 * rig.config.idle_rpm, 2)


@for_all_aircraft
@pytest.mark.parametrize("cause", ["failed", "seized", "damaged", "empty tank"])
def test_neither_the_starter_nor_a_dive_restarts_a_permanently_stopped_engine(name, cause):
    rig = EngineRig(name, 1, 75)
    if cause == "empty tank":
        rig.engine.set_fuel(0)
    else:
        rig.engine.set_stopped(cause)
    rig.run_for(6, starter=True)
    assert not rig.engine.running and rig.compute_thrust_n() < 0


def test_overspeed_warns_then_costs_power_and_then_seizes_the_engine():
    rig = EngineRig("pipit", 1, 82)
    rig.run_until(lambda engine: engine.warning == "overspeed", 0.2)
    assert rig.run_until(lambda engine: engine.power_limit < 1, 30) > 5
    rig.run_for(2)
    assert rig.engine.warning == "rough" and 0.4 < rig.engine.power_fraction < 0.7
    rig.speed_mps = 110
    rig.run_until(lambda engine: engine.state == "seized" and engine.rpm == 0, 30)


@pytest.mark.parametrize("heeds_warning", [True, False])
def test_a_long_run_up_warns_before_it_does_harm(heeds_warning):
    rig = EngineRig("pipit", 1)
    assert rig.run_until(lambda engine: engine.warning == "overheat", 120) > 60
    rig.run_for(20)
    rig.throttle = 0.5 if heeds_warning else 1
    rig.run_for(60)
    assert (rig.engine.power_limit == 1) == heeds_warning


@for_all_aircraft
@pytest.mark.parametrize("alt_m", [0, 4000])
def test_full_throttle_from_the_stall_to_the_top_speed_gives_no_warning(name, alt_m):
    aircraft = load_cached_aircraft(name)
    performance = get_performance(aircraft, "realistic", aircraft.mass.with_pilot_kg, alt_m)
    for speed_mps in (performance.get_stall_point(1).speed_mps, 1.1 * performance.top_speed_mps):
        rig = EngineRig(name, 1, speed_mps, alt_m=alt_m)
        # Three time constants of the temperature at the stall; an overspeed shows at once.
        rig.run_for(180 if speed_mps < 30 and not alt_m else 1)
        assert (rig.engine.warning, rig.engine.power_limit) == ("none", 1)


def test_arcade_has_no_abuse_failures():
    rig = EngineRig("pipit", 1, 200, "arcade")
    rig.run_for(20, load_g=-3)
    assert (rig.engine.state, rig.engine.warning, rig.engine.power_limit) == ("running", "none", 1)


def test_a_copy_of_a_sputtering_engine_repeats_its_misfires():
    rig = EngineRig("pipit", 1, 45)
    rig.run_for(2.5, load_g=-1)
    saved, histories = copy.copy(rig.engine), []
    for _ in range(2):
        rig.engine = copy.copy(saved)
        histories.append([rig.run_for(0.2, load_g=-1) or rig.engine.power_limit for _ in range(10)])
    assert histories[0] == histories[1] and len(set(histories[0])) == 2


@settings(max_examples=25)
@given(
    st.sampled_from(["fixed", "constant_speed", "feathering"]),
    st.floats(0, 10_000),
    st.floats(0, 1),
    st.floats(0.01, 1000),
    st.floats(0.1, 15),
    st.floats(-100, 500),
    st.floats(0, 100_000),
)
def test_the_rpm_is_bounded_for_any_valid_propeller(
    pitch, power_kw, static_fraction, inertia_kg_m2, spool_s, speed_mps, alt_m
):
    keys = {"pitch": pitch, "power_kw": power_kw, "static_power_fraction": static_fraction}
    keys |= {"inertia_kg_m2": inertia_kg_m2, "spool_s": spool_s}
    rig = EngineRig("pipit", 0, speed_mps, alt_m=alt_m, **keys)
    rig.throttle = 1
    rig.run_for(1)
    assert 0 <= rig.engine.rpm < 1e6 and 0 <= rig.engine.power_fraction <= 1
