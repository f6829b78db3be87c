"""The number pad and modifier combinations, with real key events from an X server."""

import pytest

from tests.window.harness import GameProcess

KEYS_TOML = """\
[keyboard]
brake = "numpad 8"
air_brake = "8"
flaps_down = "Ctrl+Alt+Num 2"
flaps_up = "2"
parking_brake = "numpad_enter"
throttle_up = "shift+f"
throttle_down = "f"
"""
# X keycodes
MAIN_8, NUMPAD_8, NUMPAD_2, NUMPAD_ENTER, NUM_LOCK, CONTROL, ALT = 17, 80, 88, 104, 77, 37, 64


@pytest.mark.sweep
def test_the_number_pad_and_combinations_fly(display, player_home):
    def send_keys(command, *keycodes):
        display.run_xdotool(*(part for code in keycodes for part in (command, "--delay", 0, code)))

    def wait_for_brakes(brake, air_brake):
        game.wait_for_row(lambda row: (row.brake, row.air_brake) == (brake, air_brake), timeout_s=5)

    (player_home / "keys.toml").write_text(KEYS_TOML)
    with GameProcess(display, player_home, "fly") as game:
        for parking_brake in (0, 1):  # once for each state of Num Lock
            send_keys("keydown", NUMPAD_8)
            wait_for_brakes(1, 0)
            send_keys("keydown", MAIN_8)
            send_keys("keyup", NUMPAD_8)
            wait_for_brakes(0, 1)
            send_keys("keyup", MAIN_8)
            send_keys("key", NUMPAD_ENTER, NUM_LOCK)
            row = game.wait_for_row(lambda row: row.air_brake == 0, timeout_s=5)
            assert row.parking_brake == parking_brake

        send_keys("keydown", CONTROL, ALT, NUMPAD_2)
        send_keys("keyup", CONTROL, NUMPAD_2, ALT)
        game.wait_for_row(lambda row: row.flaps > 0, timeout_s=5)

        game.set_held_keys("shift", "f")
        game.set_held_keys("f")
        game.wait_for_row(lambda row: row.throttle > 0.2, timeout_s=5)
        game.set_held_keys()
        with game.hold_keys("f"):
            game.wait_for_row(lambda row: row.throttle == 0, timeout_s=5)
