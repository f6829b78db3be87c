"""Airframe ice: where it builds, what it costs, how it sheds, and what the player is told."""

import pytest
from msgspec.structs import replace

from game.aircraft.icing import compute_icing_intensity
from game.aircraft.performance import get_performance
from game.autopilot.derived_state import DerivedState
from game.autopilot.flight_envelope import FlightEnvelope
from game.common.controls import Controls
from game.gameplay import ice_hints
from game.gameplay.free_flight import FreeFlight
from game.sim.events import Crash
from game.sim.snapshot import Snapshot
from game.ui.hud.warnings import list_ice_annunciators, select_warning
from game.world.environment import Environment
from tests.card_helpers import create_card_flight
from tests.region_helpers import get_shared_region
from tests.simulation_helpers import (
    SHIPPED_AIRCRAFT,
    create_trimmed_simulation,
    load_cached_aircraft,
    run_simulation,
)

CRUISE = Controls(0.8)


def create_simulation(temperature_c, model="realistic", base_m=200):
    """Return a Pipit at 1000 m, where the air is at `temperature_c`, with a deck above `base_m`."""
    return create_card_flight(f"""
        model = "{model}"
        seconds = 60
        start = {{height_m = 1000, speed_mps = 45}}
        [weather]
        cloud_base_m = {base_m}
        cloud_top_m = 4000
        temperature_c = {temperature_c + 6.5}""").simulation


def measure_ice(simulation, seconds=2):
    return run_simulation(simulation, CRUISE, seconds, interval_ticks=120)[-1].ice


def test_icing_is_worst_a_little_below_freezing_and_absent_when_very_cold():
    warm, marginal, worst, cold, very_cold = map(compute_icing_intensity, (1, -1, -5, -15, -25))
    assert warm == very_cold == 0 < marginal < cold < worst == 1


def test_ice_builds_only_in_realistic_and_only_in_freezing_cloud():
    assert measure_ice(create_simulation(-5)) == pytest.approx(2 / 300, rel=0.1)
    assert measure_ice(create_simulation(3)) == 0
    assert measure_ice(create_simulation(-5, base_m=2000)) == 0
    assert measure_ice(create_simulation(-5, "arcade")) == 0


def test_warm_air_sheds_ice_and_freezing_clear_air_barely_does():
    warm, freezing = create_simulation(4, base_m=2000), create_simulation(-5, base_m=2000)
    warm.set_ice(0.02)
    freezing.set_ice(0.02)
    assert measure_ice(warm) == 0
    assert 0.018 < measure_ice(freezing) < 0.02


@pytest.mark.parametrize("name", SHIPPED_AIRCRAFT)
def test_ice_costs_lift_stall_angle_speed_and_thrust(name):
    aircraft = load_cached_aircraft(name)
    clean, iced = (
        get_performance(aircraft, "realistic", aircraft.mass.gross_kg, ice=ice) for ice in (0, 1)
    )
    assert 1.1 < iced.get_stall_point().speed_mps / clean.get_stall_point().speed_mps < 1.2
    assert 2 < clean.get_stall_point().aoa_deg - iced.get_stall_point().aoa_deg < 5
    assert 0.65 < iced.top_speed_mps / clean.top_speed_mps < 0.85
    assert iced.compute_net_thrust_n() < 0.9 * clean.compute_net_thrust_n()
    assert 0.2 < iced.climb_rate_mps / clean.climb_rate_mps < 0.6


def test_an_iced_wing_sounds_the_horn_sooner_and_the_assists_know_it():
    simulation, controls = create_trimmed_simulation("pipit", 1.2)
    clean = run_simulation(simulation, controls, 0.1)[-1]
    simulation.set_ice(1.0)
    iced = run_simulation(simulation, controls, 0.1)[-1]
    assert clean.stall == 0 < iced.stall
    clean_state, iced_state = DerivedState(simulation.aircraft), DerivedState(simulation.aircraft)
    clean_state.update_state(clean)
    iced_state.update_state(iced)
    assert iced_state.stall_mps > 1.1 * clean_state.stall_mps
    assert iced_state.stall_deg < clean_state.stall_deg - 2


def test_ice_survives_a_rewind_and_arcade_removes_it():
    simulation = create_simulation(-5)
    simulation.set_ice(0.6)
    saved, runs = simulation.save_state(), []
    for _ in range(2):
        simulation.set_ice(0.0)
        simulation.restore_state(saved)
        runs.append(run_simulation(simulation, CRUISE, 1)[-1])
    assert runs[0] == runs[1] and runs[0].ice > 0.6
    simulation.set_model("arcade")
    assert simulation.snapshot.ice == 0


def test_the_hud_and_the_hints_follow_the_ice():
    entering = Snapshot(is_realistic=True, in_cloud=True, temperature_c=-3.2, agl_m=900)
    assert list_ice_annunciators(entering) == ["Freezing cloud, −3 °C"]
    assert not list_ice_annunciators(replace(entering, is_realistic=False))
    assert not select_warning(entering) and not ice_hints.get_ice_hint(entering)

    building = replace(entering, ice=0.6)
    assert list_ice_annunciators(building) == ["Heavy ice, −3 °C"]
    assert select_warning(building).text == "Icing"
    assert ice_hints.get_ice_hint(building) == ice_hints.BUILDING_ICE_HINT

    clear = replace(building, in_cloud=False)
    assert not select_warning(clear)
    assert ice_hints.get_ice_hint(clear) == ice_hints.DESCEND_HINT
    assert ice_hints.get_ice_hint(replace(clear, agl_m=200)) == ice_hints.HEAVY_ICE_HINT
    melting = replace(clear, ice=0.2, temperature_c=2.0)
    assert list_ice_annunciators(melting) == ["Ice melting, 2 °C"]


@pytest.mark.parametrize(("ice", "is_named"), [(0.1, False), (0.6, True)])
def test_a_crash_s_advice_names_the_ice(ice, is_named):
    region, envelope = (
        get_shared_region(),
        FlightEnvelope(load_cached_aircraft("pipit"), "realistic"),
    )
    mission = FreeFlight(region, envelope, region.strips[0], Environment())
    mission.update_state(Snapshot(ice=ice), [Crash(1.0, (0, 0, 0), (0, 30, -5), "ground")])
    assert (mission.result.advice == ice_hints.ICE_ADVICE) == is_named
