import msgspec
import pytest

from game.aircraft.aircraft_file import load_aircraft
from game.gameplay.checkpoint_run import CheckpointRun
from game.gameplay.mission_types import Marker
from game.gameplay.ring_tracker import RingTracker
from game.sim.events import Crash
from game.sim.simulation import Simulation
from game.sim.snapshot import Snapshot
from tests.flight_helpers import fly_mission
from tests.region_helpers import get_shared_region


def make_run(seed, leg=0):
    return CheckpointRun(get_shared_region(seed), load_aircraft("pipit"), leg)


@pytest.mark.sweep
@pytest.mark.parametrize("seed", range(1, 11))
def test_the_autopilot_finishes_the_run(seed):
    run = make_run(seed)
    result = fly_mission(run, Simulation(load_aircraft("pipit"), run.terrain, run.start))
    assert result.succeeded
    assert run.rings.passed_count == run.rings.total_count >= 3
    assert result.landing.strip == run.course.destination != run.course.departure
    assert result.landing.grade == "A"
    assert result.score == sum(points for _, _, points in result.score_rows) > 850


def test_the_next_run_starts_where_the_last_ended_and_goes_somewhere_new():
    first, second = make_run(1).course, make_run(1, leg=1).course
    assert second.departure == first.destination
    assert second.destination not in (first.departure, first.destination)


def test_a_crash_ends_the_run_and_says_why():
    run = make_run(1)
    run.update_state(Snapshot(crashed=True), [Crash(1.0, (0, 0, 0), (0, 0, 0), "tree")])
    assert (run.result.succeeded, run.result.headline) == (False, "Hit a tree")
    assert "over forest" in run.result.advice


def test_a_pilot_out_at_sea_is_pointed_back_to_land():
    run = make_run(1)
    run.update_state(Snapshot(t=100, east_m=30_000, alt_m=200), [])
    assert run.objective.text.startswith("Back to land")
    assert run.objective.position in [strip.get_position(0) for strip in run.terrain.strips]


@pytest.mark.parametrize(
    ("east_m", "wheels_down", "passed", "missed"),
    [(30, 0, 1, 0), (100, 0, 0, 1), (900, 0, 0, 0), (0, 3, 0, 1)],
)
def test_a_ring_counts_only_when_flown_through(east_m, wheels_down, passed, missed):
    rings = RingTracker([Marker("ring", (0, 0, 20), 0, 36)])
    before = Snapshot(east_m=east_m, north_m=-0.4, alt_m=20, wheels_down=wheels_down)
    rings.check_crossing(before)
    rings.check_crossing(msgspec.structs.replace(before, north_m=0.4))
    assert (rings.passed_count, rings.missed_count) == (passed, missed)
