import subprocess
import sys

from game.cli.main import main
from tests.input.virtual_device import VirtualDevice, make_dualsense, make_pedals, make_stick


def get_output_lines(capsys):
    assert main(["devices"]) == 0
    return [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]


def test_no_controller_and_no_display(monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    command = [sys.executable, "-m", "game", "devices"]
    process = subprocess.run(command, capture_output=True, text=True, check=True)
    assert (process.stdout, process.stderr) == ("No controller is connected.\n", "")


def test_each_input_is_listed_with_its_actions(capsys):
    make_stick().plug_in()
    make_dualsense().plug_in()
    assert {
        "Built-in profile",
        "axis_3 (yaw) Rudder",
        "axis_4 (throttle) Throttle lever",
        "button_1 Wheel brakes",
        "button_12 -",
        "hat_left Look left",
        "a (Cross) Wheel brakes",
        "right_trigger (R2) Throttle up",
    } <= set(get_output_lines(capsys))


def test_an_unknown_device_shows_only_the_players_bindings(capsys, player_home):
    binding = '{ input = "axis_z", device = "rudder pedals 1234:0004" }'
    (player_home / "keys.toml").write_text(f"[joystick]\nyaw = {binding}")
    make_pedals().plug_in()
    lines = get_output_lines(capsys)
    assert lines[1].startswith("Not set up")
    assert lines[3:] == ["axis_1 -", "axis_2 -", "axis_3 Rudder"]


def test_control_characters_in_a_name_do_not_reach_the_terminal(capsys):
    name = b"\x1b[2J\x07Bad\xff\r\n\xc2\x9b31m\xe2\x80\xae{0}%s"
    VirtualDevice(name, "1234:0005", {"x": 0.0}).plug_in()
    assert main(["devices"]) == 0
    lines = capsys.readouterr().out.split("\n")
    assert len(lines) == 5 and "Bad" in lines[0] and all(line.isprintable() for line in lines)


def test_files_reports_an_invalid_profile(capsys, player_home):
    (player_home / "devices").mkdir()
    (player_home / "devices" / "rig.toml").write_text('identity = "rig"\nroll = { index = -1 }')
    assert main(["files"]) == 1
    assert "ERROR devices/rig.toml" in capsys.readouterr().out
