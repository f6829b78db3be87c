"""Simulated landings, each with one injected fault."""

import pytest
from msgspec.structs import replace

from game.aircraft.aircraft_file import load_aircraft
from game.autopilot.autopilot import FLARE_S, Autopilot
from game.autopilot.flight_envelope import FlightEnvelope
from game.common.controls import Controls
from game.gameplay.final_approach import FinalApproach, choose_final, find_current_final
from game.gameplay.landing import LandingDetector
from game.sim.simulation import Simulation
from game.world.environment import Environment
from game.world.wind import Wind
from tests.exercise_helpers import BOTH_MODELS
from tests.flight_helpers import make_terrain_with_strip
from tests.region_helpers import get_shared_region

TERRAIN = make_terrain_with_strip(400, 60)
FINAL = FinalApproach(TERRAIN.strips[0], TERRAIN.strips[0].corridors[0])


def fly_landing(model, fault):
    aircraft = load_aircraft("pipit")
    envelope, glide_path = FlightEnvelope(aircraft, model), FINAL.glide_path
    speed_mps, wind = envelope.get_approach_speed_mps(0), Wind(90, 4.5 * (fault == "sideways"))
    if fault == "firm":  # with no flare
        glide_path = replace(glide_path, flare_m=1.0, mark=(0, glide_path.mark[1] - 25, 0))
    else:
        past_m = 90 * (fault == "long")
        glide_path = replace(
            glide_path, flare_m=FLARE_S * speed_mps, mark=(0, glide_path.mark[1] + past_m, 0)
        )
    simulation = Simulation(
        aircraft, TERRAIN, FINAL.make_start(TERRAIN, envelope, wind), model, Environment(wind=wind)
    )
    pilot = Autopilot(envelope, lambda controller: controller.fly_landing(glide_path, speed_mps))
    detector, touchdown_t = LandingDetector(TERRAIN), None
    while simulation.t < 60 and not simulation.crash:
        snapshot = simulation.snapshot
        controls = pilot.compute_controls(snapshot)
        touchdown_t = touchdown_t or (snapshot.t if snapshot.wheels_down else None)
        if fault == "bounced" and touchdown_t and snapshot.t - touchdown_t < 0.5:  # abrupt pull
            controls = Controls(throttle=0.4, pitch=0.7 if model == "arcade" else 0.4, flaps=1)
        if fault == "sideways" and not touchdown_t:  # no decrab
            controls = replace(controls, yaw=0.0)
        events = simulation.step_tick(controls)
        if landing := detector.detect_landing(simulation.snapshot, events):
            return landing
    raise AssertionError(f"no landing completed: {fault=}, {simulation.crash=}")


@pytest.mark.parametrize("model", BOTH_MODELS)
def test_smooth_and_on_the_mark_beats_each_flaw_and_each_has_its_own_advice(model):
    landings = {
        fault: fly_landing(model, fault)
        for fault in ("none", "firm", "long", "bounced", "sideways")
    }
    assert [landing.fault for landing in landings.values()] == list(landings)
    assert len({landing.advice for landing in landings.values()}) == len(landings)
    smooth = landings.pop("none")
    assert smooth.grade == "A" and all(landing.grade != "A" for landing in landings.values())


@pytest.mark.parametrize("wind_from_deg", [10, 170])
def test_the_guide_picks_the_end_that_is_into_the_wind(wind_from_deg):
    for north_m in (-900, 900):
        final = choose_final(TERRAIN.strips, Wind(wind_from_deg, 4), (0, north_m, 100))
        assert abs(final.corridor.landing_heading_deg - wind_from_deg) == 10


def test_every_guide_and_every_retry_is_clear_of_the_ground():
    region, aircraft = get_shared_region(), load_aircraft("pipit")
    for final in (
        FinalApproach(strip, corridor) for strip in region.strips for corridor in strip.corridors
    ):
        assert all(
            alt_m > region.get_elevation_m(e, n) - 0.1 for e, n, alt_m in final.sample_glide_path()
        )
        start = final.make_start(region, FlightEnvelope(aircraft, "arcade"), Wind())
        assert (
            find_current_final(region.strips, Simulation(aircraft, region, start).snapshot) == final
        )
