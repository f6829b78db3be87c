import pytest
from msgspec.structs import replace

from game.audio.engine_sound import EngineSound
from game.audio.propagation import compute_propagation
from game.sim.snapshot import Snapshot
from tests.simulation_helpers import load_cached_aircraft

CRUISING = Snapshot(rpm=2800, throttle=1, engine_spool=1)
DEAD = replace(CRUISING, rpm=600, engine_state="starved", engine_power_loss=1)
PROPAGATION = compute_propagation(CRUISING, (0, -15, 4), False, True)


def compute_levels(sound, snapshot, dt_s=0.1):
    levels = sound.iter_loops(dt_s, snapshot, PROPAGATION)
    return {level.name: level for level in levels if level.gain}


@pytest.mark.parametrize(
    ("name", "snapshot", "expected_names"),
    [
        ("jaeger", CRUISING, {"flat_six_full_muffled"}),
        ("pipit", CRUISING, {"piston_full_muffled"}),
        (
            "pipit",
            replace(CRUISING, engine_warning="rough", engine_power_loss=0.45),
            {"piston_full_muffled", "engine_rough"},
        ),
        ("pipit", replace(CRUISING, engine_warning="sputter", engine_power_loss=0.9), {"windmill"}),
        ("pipit", DEAD, {"windmill"}),
        ("pipit", replace(DEAD, rpm=0), set()),
        ("pipit", replace(DEAD, rpm=200, is_cranking=True), {"windmill", "starter"}),
        ("ibex", replace(DEAD, rpm=0, is_cranking=True), {"turbine", "igniter"}),
    ],
)
def test_each_engine_condition_has_its_own_loops(name, snapshot, expected_names):
    sound = EngineSound(load_cached_aircraft(name).engine)
    assert set(compute_levels(sound, snapshot)) == expected_names


def test_the_turbine_follows_the_spool_and_runs_down_after_a_failure():
    sound = EngineSound(load_cached_aircraft("ibex").engine)
    idle_rate = compute_levels(sound, replace(CRUISING, engine_spool=0))["turbine"].rate
    full_rate = compute_levels(sound, CRUISING, dt_s=5)["turbine"].rate
    coasting_rate = compute_levels(sound, DEAD, dt_s=1)["turbine"].rate
    assert full_rate > 1.5 * idle_rate and 0.5 * full_rate < coasting_rate < 0.8 * full_rate
    assert "turbine" not in compute_levels(sound, DEAD, dt_s=10)


def test_a_piston_engine_backfires_once_when_a_misfire_ends():
    sound = EngineSound(load_cached_aircraft("pipit").engine)
    snapshots = [CRUISING, replace(CRUISING, engine_power_loss=0.9), CRUISING, CRUISING]
    counts = [len(list(sound.iter_one_shots(0.6, s, PROPAGATION))) for s in snapshots]
    assert counts == [0, 0, 1, 0]
