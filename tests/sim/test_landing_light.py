"""The landing light's automatic switch, its override, and its keys."""

import pytest

from game.aircraft.aircraft_file import load_aircraft
from game.common.controls import Controls
from game.sim.initial_conditions import InitialConditions
from game.sim.landing_light import LandingLight
from game.sim.simulation import Simulation
from game.sim.trajectory_columns import decode_state, encode_state
from game.world.environment import Environment
from game.world.flat_terrain import FlatTerrain
from tests.input.input_harness import InputHarness
from tests.input.virtual_device import make_gamepad

NIGHT = Environment(23.0)


def create_simulation(environment, **start):
    start = InitialConditions(0, 0, **start)
    return Simulation(load_aircraft("pipit"), FlatTerrain(), start, environment=environment)


def run_ticks(simulation, tick_count, **controls):
    for _ in range(tick_count):
        simulation.step_tick(Controls(**controls))
    return simulation.snapshot


@pytest.mark.parametrize(
    ("environment", "height_m", "expected"),
    [
        (NIGHT, 50, True),
        (NIGHT, 600, False),
        (Environment(18.0), 50, False),
        (Environment(18.0, season="winter"), 50, True),
    ],
)
def test_the_light_is_on_only_low_down_after_sunset(environment, height_m, expected):
    simulation = create_simulation(environment, height_m=height_m, speed_mps=30)
    assert simulation.snapshot.landing_light == expected


def test_the_light_comes_on_as_the_sun_sets():
    simulation = create_simulation(Environment(20.5, clock_rate=3600))
    assert not simulation.snapshot.landing_light
    assert run_ticks(simulation, 130).landing_light


def test_an_override_lasts_until_the_automatic_switch_changes():
    light = LandingLight().apply_automatic_switch(NIGHT, 0, 10).toggle_switch()
    states = []
    for agl_m in (10, 300, 400, 300, 150, 300, 400):
        light = light.apply_automatic_switch(NIGHT, 0, agl_m)
        states.append(light.is_on)
    assert states == [False, False, False, False, True, True, False]


def test_a_press_toggles_once_and_is_rewound_and_recorded():
    simulation = create_simulation(NIGHT)
    saved = simulation.save_state()
    assert not run_ticks(simulation, 100, landing_light=True).landing_light
    assert not run_ticks(simulation, 100).landing_light
    simulation.restore_state(saved)
    assert decode_state(encode_state(run_ticks(simulation, 1))).landing_light


def test_the_key_and_both_shoulder_buttons_press_the_switch():
    pad = make_gamepad()
    harness = InputHarness(pad)
    pad.set_button("left_shoulder")
    assert harness.run_flight() == Controls(yaw=-1.0)
    pad.set_button("right_shoulder")
    assert harness.run_flight() == Controls(landing_light=True)
    pad.set_button("left_shoulder", down=False)
    assert not harness.run_flight().landing_light
    harness.hold_keys("l")
    assert harness.run_flight().landing_light


def test_a_stored_binding_of_the_same_key_keeps_its_action(player_home):
    (player_home / "keys.toml").write_text('[keyboard]\nbrake = "l"')
    harness = InputHarness()
    harness.hold_keys("l")
    assert harness.run_flight() == Controls(brake=1.0)
