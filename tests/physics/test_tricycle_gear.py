"""The Jaeger's nose leg and tail skid, and the aircraft file's keys for them."""

import pytest
from msgspec.structs import replace

from game.aircraft.upgrades import apply_upgrades
from game.common.controls import Controls
from game.gameplay.landing import grade_landing
from game.physics.gear.nose_wheel import BENT_DEG, WARNING_STRESS
from game.sim.events import Crash, Damage, Liftoff, Touchdown
from game.sim.initial_conditions import InitialConditions
from game.sim.simulation import Simulation
from game.sim.trajectory_columns import decode_state, encode_state
from game.world.flat_terrain import FlatTerrain
from tests.card_helpers import filter_events, run_card
from tests.simulation_helpers import load_cached_aircraft, run_simulation
from tests.sweep_helpers import mark_sweep_cases

COLLAPSE = ["nose_leg", "propeller", "nose_gear"]


def run_jaeger_card(seconds, controls, start="", surface="grass", model="realistic", assists=False):
    return run_card(
        f'seconds = {seconds}\naircraft = "jaeger"\nmodel = "{model}"\nmass_kg = 1633\n'
        f"assists = {str(assists).lower()}\nstart = {{ {start} }}\n"
        f'world = {{ surface = "{surface}" }}\nat = [{{ t = 0, {controls} }}]',
        interval_ticks=6,
    )


def run_landing_roll(surface, controls, speed_mps=21, **options):
    start = f"height_m = 0, speed_mps = {speed_mps}, pitch_deg = 2"
    return run_jaeger_card(5, controls, start, surface, **options)


def list_failures(events):
    """Return each damaged part, and then the cause of a crash."""
    return [event.part for event in filter_events(Damage, events)] + [
        event.cause for event in filter_events(Crash, events)
    ]


def get_peak_stress(snapshots):
    return max(snapshot.get_contact("nose").stress for snapshot in snapshots)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"tail_wheel_m": (0, -5, 0), "tail_wheel_radius_m": 0.2}, "give tail_wheel_m and"),
        ({"nose_wheel_radius_m": None}, "found nose_wheel_m$"),
        ({"nose_wheel_m": None, "nose_wheel_radius_m": None}, "found none of them"),
        ({"nose_wheel_m": (0, -1, -1)}, "nose_wheel_m must be ahead of the centre of mass"),
        ({"wheel_m": (1.3, 0.4, -1)}, "and wheel_m behind it"),
    ],
)
def test_gear_table_rejects_an_inconsistent_layout(changes, message):
    with pytest.raises(ValueError, match=message):
        replace(load_cached_aircraft("jaeger").gear, **changes)


def test_it_rests_level_with_a_fifth_of_its_weight_on_the_nose():
    snapshots, events = run_jaeger_card(1, "brake = 1")
    parked = snapshots[-1]
    assert not events and parked.is_on_all_wheels and abs(parked.pitch_deg) < 1.5
    assert parked.get_contact("nose").load_n / sum(parked.wheel_load_n) == pytest.approx(
        0.42 / 2.15, abs=0.02
    )


@pytest.mark.parametrize("model", ["arcade", "realistic"])
def test_full_braking_is_safe_on_grass_and_collapses_the_leg_on_tundra(model):
    assert list_failures(run_landing_roll("grass", "brake = 1", model=model)[1]) == []
    snapshots, events = run_landing_roll("tundra", "brake = 1", model=model)
    assert list_failures(events) == COLLAPSE
    warning_t = next(snapshot.t for snapshot in snapshots if snapshot.is_nose_wheel_strained)
    assert filter_events(Damage, events)[0].t - warning_t > 0.3


def test_back_stick_unloads_the_nose_leg_on_gravel():
    snapshots, events = run_landing_roll("gravel", "brake = 1, pitch = 1")
    assert get_peak_stress(snapshots) < WARNING_STRESS and list_failures(events) == []
    assert list_failures(run_landing_roll("gravel", "brake = 1, pitch = -1")[1]) == COLLAPSE


def test_low_speed_or_the_ground_assist_spares_the_leg_on_tundra():
    assert list_failures(run_landing_roll("tundra", "brake = 1", speed_mps=6)[1]) == []
    assert list_failures(run_landing_roll("tundra", "brake = 1", assists=True)[1]) == []


def test_bigger_tyres_lower_the_stress_on_rough_ground():
    def measure_stress(upgrades):
        aircraft = apply_upgrades(load_cached_aircraft("jaeger"), upgrades)
        start = InitialConditions(height_m=0, speed_mps=18, pitch_deg=1)
        simulation = Simulation(aircraft, FlatTerrain(surface="tundra"), start, mass_kg=1300)
        return get_peak_stress(run_simulation(simulation, Controls(), 3)[15:])

    assert measure_stress(["tyres"]) < 0.95 * measure_stress([])


@pytest.mark.parametrize(("pitch_deg", "is_nose_first"), [(6, False), (-5, True)])
def test_a_firm_landing_damages_the_leg_only_nose_first(pitch_deg, is_nose_first):
    start = f"height_m = 0.05, speed_mps = 32, sink_mps = 2.8, pitch_deg = {pitch_deg}"
    snapshots, events = run_jaeger_card(1, "flaps = 1", start)
    assert ("nose_leg" in list_failures(events)) == is_nose_first
    assert snapshots[-1].get_contact("nose").bend_deg == BENT_DEG * is_nose_first
    landing = grade_landing(FlatTerrain(), filter_events(Touchdown, events), snapshots[-1])
    assert ("nose_first" in dict(landing.penalties)) == is_nose_first


@pytest.mark.parametrize(
    ("model", "assists", "expected"),
    [("realistic", False, ["tail_skid"]), ("realistic", True, []), ("arcade", False, [])],
)
def test_full_back_stick_scrapes_the_tail_only_without_a_guard(model, assists, expected):
    start = "height_m = 0, speed_mps = 20, pitch_deg = 2"
    controls = "throttle = 1, flaps = 1, pitch = 1"
    _, events = run_jaeger_card(3, controls, start, model=model, assists=assists)
    assert list_failures(events) == expected


def test_arcade_rotates_and_climbs_on_the_throttle_alone():
    snapshots, events = run_jaeger_card(12, "throttle = 1", surface="gravel", model="arcade")
    assert list_failures(events) == []
    assert next(snapshot for snapshot in snapshots if snapshot.clearance_m > 1).north_m < 220
    assert 8 < snapshots[-1].pitch_deg < 13


def test_arcade_keeps_the_nose_down_at_speed_with_the_throttle_closed():
    start = "height_m = 0, speed_mps = 33, pitch_deg = 1"
    snapshots, _ = run_jaeger_card(2, "throttle = 0", start, model="arcade")
    assert max(snapshot.pitch_deg for snapshot in snapshots) < 4


def test_a_hard_tail_first_arrival_is_a_tail_strike():
    start = "height_m = 0.8, speed_mps = 24, sink_mps = 4, pitch_deg = 20"
    assert list_failures(run_jaeger_card(1, "pitch = 1", start)[1])[-1] == "tail_strike"


def test_the_tail_strike_guard_allows_a_flare_on_to_a_rising_strip():
    snapshots, events = run_card(
        'seconds = 3\naircraft = "jaeger"\nmodel = "realistic"\nassists = true\n'
        "world = { slope_deg = 9 }\nat = [{ t = 0, flaps = 1, pitch = 0.15 }]\n"
        "start = { height_m = 2.5, speed_mps = 27, sink_mps = -2.5, pitch_deg = 12 }"
    )
    touchdown = next(snapshot for snapshot in snapshots if snapshot.wheels_down)
    assert touchdown.pitch_deg > 13 and list_failures(events) == []


@pytest.mark.parametrize("model", mark_sweep_cases(["arcade", "realistic"], ["realistic"]))
def test_the_autopilot_rotates_and_lands_on_the_main_wheels(model):
    start = "height_m = 0, speed_mps = 18, pitch_deg = 1"
    snapshots, events = run_jaeger_card(13, 'flaps = 1, autopilot = "takeoff"', start, model=model)
    lift_off = [snapshot for snapshot in snapshots if snapshot.wheels_down][-1]
    assert filter_events(Liftoff, events) and list_failures(events) == []
    assert lift_off.pitch_deg > 5 and lift_off.get_contact("nose").load_n == 0

    start = "height_m = 15, speed_mps = 35"
    snapshots, events = run_jaeger_card(11, 'flaps = 1, autopilot = "land"', start, "gravel", model)
    touchdown = next(snapshot for snapshot in snapshots if snapshot.wheels_down)
    assert touchdown.pitch_deg > 3 and touchdown.get_contact("nose").load_n == 0
    assert get_peak_stress(snapshots) < WARNING_STRESS and list_failures(events) == []


def test_nose_leg_damage_survives_a_rewind_and_reaches_a_replay():
    start = InitialConditions(height_m=0.05, speed_mps=32, sink_mps=2.8, pitch_deg=-5)
    aircraft, controls = load_cached_aircraft("jaeger"), Controls(flaps=1, yaw=0.5)
    simulation = Simulation(
        aircraft, FlatTerrain(), replace(start, controls=controls), "realistic", mass_kg=1633
    )
    intact = simulation.save_state()
    nose = run_simulation(simulation, controls, 0.2)[-1].get_contact("nose")
    assert nose.bend_deg == BENT_DEG and nose.stress > 1
    replayed = decode_state(encode_state(simulation.snapshot)).get_contact("nose")
    for name in ("bend_deg", "steer_deg", "compression_deg", "stress"):
        assert getattr(replayed, name) == pytest.approx(getattr(nose, name), abs=0.1)
    bent = simulation.save_state()
    simulation.restore_state(intact)
    assert simulation.snapshot.get_contact("nose").bend_deg == 0
    simulation.restore_state(bent)
    assert simulation.snapshot.get_contact("nose") == nose
