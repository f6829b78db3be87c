import math

import msgspec
import numpy as np
import pytest

from game.autopilot.flight_envelope import FlightEnvelope
from game.autopilot.flight_path import FlightPath
from game.autopilot.racing_line import fly_racing_line
from game.common.controls import Controls
from game.common.coordinates import convert_heading_to_vector
from game.gameplay.challenges.canyon_course import find_canyon_path
from game.gameplay.challenges.circuit import LEGS, find_circuit_frame
from game.gameplay.challenges.medals import MedalThresholds
from game.gameplay.challenges.registry import CHALLENGES
from game.gameplay.challenges.short_field import ShortFieldContest, compute_contest_thresholds
from game.gameplay.exercise import run_exercise
from game.sim.events import Touchdown
from game.sim.simulation import Simulation
from game.sim.snapshot import Snapshot
from tests.exercise_helpers import (
    BOTH_MODELS,
    create_key_pilot,
    make_pilot_factory,
    make_pipit_envelope,
)
from tests.region_helpers import get_shared_region
from tests.simulation_helpers import SHIPPED_AIRCRAFT, load_cached_aircraft
from tests.sweep_helpers import mark_sweep_cases

KEYS = mark_sweep_cases(CHALLENGES, ("canyon_race", "engine_out", "spot_landing"))


def create_exercise(key, model="arcade"):
    return CHALLENGES[key].create_exercise(get_shared_region(), make_pipit_envelope(model))


def get_medal(key, result, model="arcade"):
    challenge = CHALLENGES[key]
    thresholds = challenge.compute_thresholds(get_shared_region(), make_pipit_envelope(model))
    return thresholds.get_medal(challenge.metric, result.value)


@pytest.mark.parametrize("model", BOTH_MODELS)
@pytest.mark.parametrize("key", KEYS)
def test_gold_takes_about_the_skill_of_the_autopilot(key, model):
    result, _ = run_exercise(create_exercise(key, model))
    gold = CHALLENGES[key].compute_thresholds(get_shared_region(), make_pipit_envelope(model)).gold
    assert result.value == pytest.approx(gold, rel=0.12, abs=3)


@pytest.mark.parametrize("model", BOTH_MODELS)
@pytest.mark.parametrize("key", mark_sweep_cases(CHALLENGES, ["canyon_race"]))
def test_a_delayed_keyboard_pilot_earns_a_medal(key, model):
    result, _ = run_exercise(create_exercise(key, model), create_key_pilot)
    assert get_medal(key, result, model), result


@pytest.mark.parametrize(
    ("metric", "thresholds", "medals"),
    [
        ("points", MedalThresholds(90, 75, 40), {90: "gold", 89: "silver", 40: "bronze", 39: None}),
        (
            "metres",
            MedalThresholds(3, 12, 40),
            {0: "gold", 3.1: "silver", 40: "bronze", 40.1: None},
        ),
    ],
)
def test_a_threshold_just_reached_earns_its_medal(metric, thresholds, medals):
    assert {value: thresholds.get_medal(metric, value) for value in medals} == medals
    assert thresholds.get_medal(metric, None) is None


def simulate_perfect_run(exercise, markers, wheels_down):
    """Pass through the centre of each marker, then touch down exactly on the last and stop."""
    t = 1.0
    for marker in markers:
        east, north = convert_heading_to_vector(marker.heading_deg)
        for past_m in (-1.0, 1.0):
            t += 1
            east_m, north_m, alt_m = marker.position
            snapshot = Snapshot(
                t, east_m + east * past_m, north_m + north * past_m, alt_m, 40, 40, 20
            )
            exercise.update_state(msgspec.structs.replace(snapshot, wheels_down=wheels_down), [])
    spot = markers[-1].position
    stopped = Snapshot(t + 1, spot[0] + east * 30, spot[1] + north * 30, spot[2], wheels_down=3)
    exercise.update_state(stopped, [Touchdown(t + 1, spot, 0.5, 20, 0, "grass")])
    return exercise.result


@pytest.mark.parametrize("key", ["checkpoint_run", "canyon_race", "spot_landing"])
def test_no_medal_for_skipping_any_one_ring_or_for_passing_them_on_the_wheels(key):
    markers = create_exercise(key).markers
    assert (
        get_medal(key, simulate_perfect_run(create_exercise(key), markers, wheels_down=0)) == "gold"
    )
    for skipped in (marker for marker in markers if marker.kind == "ring"):
        result = simulate_perfect_run(
            create_exercise(key), [m for m in markers if m != skipped], wheels_down=0
        )
        assert result is None or result.value is None
    result = simulate_perfect_run(create_exercise(key), markers, wheels_down=3)
    assert result is None or result.value is None


def test_flying_over_the_top_of_the_gates_ends_the_race():
    above = FlightPath(
        np.array(find_canyon_path(get_shared_region()).points) + np.array([0, 0, 40])
    )
    result, _ = run_exercise(
        create_exercise("canyon_race"),
        make_pilot_factory(lambda _, controller: fly_racing_line(controller, above)),
    )
    assert result.headline.startswith("Went by above gate") and result.value is None


def test_the_race_is_low_and_winding():
    region, line = get_shared_region(), find_canyon_path(get_shared_region())
    heights_m = [
        alt_m - region.get_elevation_m(east_m, north_m) for east_m, north_m, alt_m in line.points
    ]
    turned_rad = sum(
        abs(line.compute_curvature_per_m(along_m)) * 50
        for along_m in range(0, int(line.length_m), 50)
    )
    assert min(heights_m) > 12 and np.median(heights_m) < 45 and math.degrees(turned_rad) > 270


@pytest.mark.parametrize("key", ["engine_out", "spot_landing"])
def test_landing_beside_the_strip_and_rolling_onto_the_mark_earns_nothing(key):
    exercise = create_exercise(key)
    *rings, spot = exercise.markers
    east, north = convert_heading_to_vector(spot.heading_deg)
    beside = (spot.position[0] - east * 90, spot.position[1] - north * 90, spot.position[2])
    for t, marker in enumerate([*rings, spot]):
        for past_m in (-1, 1):
            offset = np.array([*convert_heading_to_vector(marker.heading_deg), 0]) * past_m
            exercise.update_state(Snapshot(t, *(marker.position + offset), 40, 40, 20), [])
    exercise.update_state(
        Snapshot(9, *spot.position, wheels_down=3), [Touchdown(9, beside, 0.5, 20, 0, "sand")]
    )
    assert (exercise.result.headline, exercise.result.value) == (
        "Touched down off the strip",
        None,
    )


@pytest.mark.parametrize("model", ["arcade", "realistic"])
def test_the_engine_is_really_out(model):
    exercise, end_positions = create_exercise("engine_out", model), []
    for throttle in (0.0, 1.0):
        aircraft = exercise.envelope.aircraft
        simulation = Simulation(
            aircraft, exercise.terrain, exercise.start, model, fuel_kg=exercise.fuel_kg
        )
        while simulation.t < 3:
            simulation.step_tick(Controls(throttle))
        end_positions.append(simulation.snapshot.position)
    assert math.dist(*end_positions) < 0.5 and not simulation.engine.running


def test_the_contest_measures_from_the_line_to_the_main_wheels():
    take_off = create_exercise("short_field")
    take_off.skip_circuit()  # No effect before the take-off.
    aircraft, line = take_off.envelope.aircraft, take_off.markers[0]
    simulation = Simulation(
        aircraft, take_off.terrain, take_off.start, environment=take_off.environment
    )
    pilot, liftoff_position = take_off.create_autopilot(), None
    while not take_off.in_circuit:
        events = simulation.step_tick(pilot.compute_controls(simulation.snapshot))
        take_off.update_state(simulation.snapshot, events)
        if any(simulation.snapshot.wheel_load_n[:2]):
            pose = simulation.airframe.pose
            liftoff_position = np.add(
                pose.position, pose.to_world((0.0, *aircraft.gear.wheel_m[1:]))
            )
    assert take_off.take_off_m == pytest.approx(
        math.dist(liftoff_position[:2], line.position[:2]), abs=0.15
    )

    assert take_off.create_next_stage() is None
    take_off.skip_circuit()
    result, _ = run_exercise(take_off.create_next_stage())
    centre_m = math.dist(result.landing.stop_position[:2], line.position[:2])
    assert 0.3 < result.value - take_off.take_off_m - centre_m < 1.2


@pytest.mark.sweep
def test_the_contest_leads_round_the_circuit_and_scores_as_if_it_were_skipped():
    contest, objectives = create_exercise("short_field"), {}
    autopilot = contest.create_autopilot()

    class ObjectiveRecorder:
        def compute_controls(self, snapshot):
            objectives[contest.objective.text] = None
            return autopilot.compute_controls(snapshot)

    result, duration_s = run_exercise(contest, lambda _: ObjectiveRecorder())
    legs = [name for name, _ in LEGS]
    assert (
        list(objectives)[1:] == ["Take off short", *legs, "Land just past the line"]
        and duration_s > 60
    )
    assert get_medal("short_field", result) == "gold"
    skipped, _ = run_exercise(
        ShortFieldContest(get_shared_region(), make_pipit_envelope(), contest.take_off_m)
    )
    assert result.value == pytest.approx(skipped.value, abs=2)


@pytest.mark.sweep
@pytest.mark.parametrize("seed", [1, 3, 7])
@pytest.mark.parametrize("model", ["arcade", "realistic"])
@pytest.mark.parametrize("name", SHIPPED_AIRCRAFT)
def test_in_every_aircraft_the_autopilot_just_wins_the_contest(name, model, seed):
    region, envelope = get_shared_region(seed), FlightEnvelope(load_cached_aircraft(name), model)
    flown_m = run_exercise(ShortFieldContest(region, envelope))[0].value
    assert flown_m <= compute_contest_thresholds(region, envelope).gold < 1.25 * flown_m


def test_touching_short_of_the_line_is_void():
    short = find_circuit_frame(get_shared_region()).make_glide_path_at(30.0)
    landing = ShortFieldContest(get_shared_region(), make_pipit_envelope(), take_off_m=30)
    result, _ = run_exercise(
        landing, make_pilot_factory(lambda _, controller: controller.fly_landing(short, 25.0))
    )
    assert "short of the line" in result.headline and result.value is None


def test_taxiing_back_for_a_run_up_is_void():
    def turn_around(exercise, controller):
        yield from controller.turn_to_heading(exercise.start.heading_deg + 180)

    result, _ = run_exercise(create_exercise("short_field"), make_pilot_factory(turn_around))
    assert result.headline == "Void: left the lane" and result.value is None


def test_taxiing_down_the_strip_is_no_take_off(monkeypatch):
    monkeypatch.setattr("game.gameplay.flight_config.HEADLESS_TIMEOUT_S", 25)

    def taxi_along_strip(exercise, controller):
        yield from controller.taxi_to_point(
            *find_circuit_frame(exercise.terrain).get_position(150)[:2], tolerance_m=1
        )

    take_off = create_exercise("short_field")
    result, _ = run_exercise(take_off, make_pilot_factory(taxi_along_strip))
    assert result.value is None and take_off.take_off_m is None
