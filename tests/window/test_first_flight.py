"""A first flight, by real key presses."""

import math
import shutil
from pathlib import Path

import pytest

import game
from game.aircraft.aircraft_file import load_aircraft
from game.common.coordinates import compute_bearing_deg, wrap_angle_deg
from game.common.math_utils import clamp_value
from game.common.paths import get_asset_directory
from game.gameplay.checkpoint_run import CheckpointRun
from game.screens.launch import DEFAULT_SEED
from game.sim.snapshot import Snapshot
from tests.region_helpers import get_shared_region
from tests.window.harness import GameProcess

LOOK_AHEAD_S = 0.35


def choose_keys(state, target, heading_deg=None):
    """Return the keys to hold to fly toward `target`, or along `heading_deg` if it is given."""
    east_m, north_m = target[0] - state.east_m, target[1] - state.north_m
    target_heading_deg = (
        compute_bearing_deg(east_m, north_m) if heading_deg is None else heading_deg
    )
    bank_deg = clamp_value(1.5 * wrap_angle_deg(target_heading_deg - state.heading_deg), -30, 30)
    roll_error_deg = bank_deg - state.roll_deg - LOOK_AHEAD_S * state.roll_rate_dps
    target_slope = clamp_value(
        (target[2] - state.alt_m) / max(math.hypot(east_m, north_m), 60), -0.2, 0.3
    )
    current_slope = state.v_up_mps / max(state.airspeed_mps, 1)
    pitch_error_deg = (
        math.degrees(target_slope - current_slope) - LOOK_AHEAD_S * state.pitch_rate_dps
    )
    key_states = {
        "right": roll_error_deg > 8,
        "left": roll_error_deg < -8,
        "down": pitch_error_deg > 4,
        "up": pitch_error_deg < -4,
        "w": state.airspeed_mps < 35,
        "s": state.airspeed_mps > 40 and state.throttle > 0.45,
    }
    return [key for key, is_held in key_states.items() if is_held]


def test_throttle_up_take_off_turn_and_reach_a_checkpoint(display, player_home):
    checkpoints = CheckpointRun(get_shared_region(DEFAULT_SEED), load_aircraft("pipit")).rings
    with GameProcess(display, player_home, "fly") as process:
        initial_row = process.rows[0]
        assert initial_row.wheels_down == 3 and initial_row.parking_brake

        process.set_held_keys("w")
        process.wait_for_row(lambda state: state.throttle == 1)
        process.wait_for_row(lambda state: state.agl_m > 8 and not state.wheels_down)

        process.set_held_keys("right")
        process.wait_for_row(lambda state: state.roll_deg > 3)
        turned_deg, processed_count = 0.0, 0
        while not (checkpoints.passed_count and turned_deg > 10):
            state = process.collect_rows(0.1)[-1]
            assert checkpoints.remaining and not state.crashed and state.t < 150
            turned_deg = max(
                turned_deg, wrap_angle_deg(state.heading_deg - initial_row.heading_deg)
            )
            turn_heading_deg = initial_row.heading_deg + 20 if turned_deg <= 10 else None
            process.set_held_keys(
                *choose_keys(state, checkpoints.remaining[0].position, turn_heading_deg)
            )
            for row in process.rows[processed_count : (processed_count := len(process.rows))]:
                checkpoints.check_crossing(Snapshot(row.t, row.east_m, row.north_m, row.alt_m))

        process.tap_keys("r")
        restart_rows = process.wait_until(
            lambda: [row for row in process.rows[1:] if row.t == 0], "a restart"
        )
        assert restart_rows == [initial_row]
        assert process.output == ""


@pytest.mark.sweep
def test_a_key_changed_in_the_shipped_file_flies_and_the_old_one_does_not(
    display, player_home, tmp_path
):
    package = tmp_path / "copy" / "game"
    package.mkdir(parents=True)
    for source in (
        *Path(game.__file__).parent.iterdir(),
        get_asset_directory("models"),
        get_asset_directory("sounds"),
    ):
        (package / source.name).symlink_to(source)
    keys_path = shutil.copytree(get_asset_directory("config"), package / "config") / "keys.toml"
    keys_path.write_text(
        keys_path.read_text("utf-8").replace('["at:w", "page_up"]', '"t"'), "utf-8"
    )

    with GameProcess(display, player_home, "fly", cwd=package.parent) as process:
        # Flap movement confirms that the game has received the key presses.
        with process.hold_keys("w", "f"):
            process.wait_for_row(lambda row: row.flaps > 0)
            process.collect_rows(0.5)
        assert all(row.throttle == 0 for row in process.rows)
        with process.hold_keys("t"):
            process.wait_for_row(lambda row: row.throttle > 0.3, timeout_s=5)
