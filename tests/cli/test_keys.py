import subprocess
import sys

import pytest

from game.cli.main import main

CANONICAL_TOML = """\
[keyboard]
throttle_up = "w"
brake = ["space", "page_up", "arrow_up", "1"]
"""


@pytest.fixture
def run_keys(tmp_path, capsys):
    """Run `gravelbar keys` on a file's contents: (exit code, output, errors)."""

    def run_on_contents(contents):
        path = tmp_path / "mine.toml"
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return main(["keys", str(path)]), *capsys.readouterr()

    return run_on_contents


def test_prints_the_players_file_over_the_defaults(player_home, capsys):
    (player_home / "keys.toml").write_text('[keyboard]\nbrake = ["w", ","]')
    assert main(["keys"]) == 0
    out, err = capsys.readouterr()
    assert {"brake: w, comma", "throttle_up: page_up", "yaw_left: at:a"} <= set(out.splitlines())
    assert "gamepad.pitch: left_y" in out
    assert str(player_home / "keys.toml") in err and "config" in err


@pytest.mark.parametrize(
    ("canonical", "variant"),
    [
        ("[keyboard]", "\ufeff[keyboard]"),
        ("\n", "\r\n"),
        ('"w"', '"W"'),
        ('"w"', '" w "'),
        ('"w"', '["w", "W"]'),
        ("space", "Space"),
        ("space", "spacebar"),
        ("space", "Space Bar"),
        ("space", "at:space"),
        ("space", " "),
        ("page_up", "PageUp"),
        ("page_up", "page up"),
        ("page_up", "pgup"),
        ("arrow_up", "Up"),
        ("arrow_up", "up arrow"),
        ('"1"', "1"),
        ("[keyboard]", "[Keyboard]"),
        ("throttle_up", "Throttle_Up"),
        ("throttle_up", "throttle-up"),
        ("throttle_up", "ThrottleUp"),
        ("throttle_up", '"throttle up"'),
    ],
)
def test_spelling_variants_are_equivalent_to_the_canonical_file(run_keys, canonical, variant):
    exit_code, out, _ = run_keys(CANONICAL_TOML.replace(canonical, variant))
    assert (exit_code, out) == (0, run_keys(CANONICAL_TOML)[1])
    assert "brake: space, page_up, arrow_up, 1\n" in out


def test_prints_combinations_and_number_pad_keys(run_keys):
    lines = run_keys('[keyboard]\nbrake = ["Alt + Ctrl + R", "Num 8", "shift+,"]')[1].splitlines()
    assert {"brake: control+alt+r, numpad_8, shift+comma", "restart: at:r"} <= set(lines)


def test_one_action_given_leaves_the_rest_at_their_defaults(run_keys):
    changed = set(run_keys('[keyboard]\nbrake = "t"')[1].splitlines()) ^ set(
        run_keys("")[1].splitlines()
    )
    assert changed == {"brake: t", "brake: space"}


@pytest.mark.parametrize(
    ("contents", "expected_phrases"),
    [
        ('[keyboard]\nthrotle_up = "t"', ['"throtle_up"', 'mean "throttle_up"']),
        ('[keyboard]\nbrake = "spcae"', ["brake", '"spcae"', 'mean "space"']),
        ('[keyboard]\nbrake = "at:ww"', ["brake", 'mean "at:w"']),
        ('[keyboard]\nbrake = "at:é"', ["brake", 'mean "é"']),
        ('[keybord]\nbrake = "t"', ['"keybord"', 'mean "keyboard"']),
        ('[gamepad]\nbrake = "left_triger"', ['mean "left_trigger"']),
        ('[keyboard]\nbrake = "t"\nchart = "T"', ["two actions", "brake", "chart"]),
        ('[keyboard]\nbrake = "t"\nchart = "at:t"', ["two actions", "brake", "chart"]),
        ('[keyboard]\nbrake = "shift"\nchart = "lshift"', ["two actions"]),
        ('[gamepad]\nroll = "right_x"\nbrake = "right_stick_left"', ["two actions"]),
        ('[keyboard]\nbrake = "t"\nBrake = "u"', ["brake is given twice"]),
        ("[keyboard]\nbrake = “t”", ["line 2", "curly quotes"]),
        ('[keyboard]\nbrake = "t', ["line 2", "quote", "missing"]),
        ("[keyboard]\nbrake = t", ["line 2", "needs quotes"]),
        ('[keyboard]\nbrake = "t"'.encode("utf-16"), ["UTF-16"]),
        ('[keyboard]\nbrake = "t"'.encode("utf-16-le"), ["UTF-16"]),
        pytest.param("#" * 1_100_000, ["1 MB"], id="large"),
        pytest.param("a = " + "[" * 100_000, ["nested"], id="deep"),
        ('brake = "t"', ["brake", "[keyboard]"]),
        ('keyboard = "t"', ["is a section"]),
        ("[keyboard]\n[Keyboard]", ["given twice"]),
        ("version = 2", ["version 1"]),
        ("[keyboard]\nbrake = true", ["brake", "in quotes"]),
        ('[keyboard]\nbrake = "w+ctrl"', ["combination"]),
        ('[keyboard]\nbrake = "shift+t"\nchart = "lshift+at:t"', ["two actions"]),
        ('[keyboard]\nbrake = "shift+esc"', ["Esc always"]),
        ('[keyboard]\nbrake = "numpad 88"', ['mean "numpad_8"']),
        ('[keyboard]\nbrake = "esc"', ["Esc always"]),
        ('[keyboard]\npitch = "t"', ["needs an axis", 'mean "pitch_']),
        ('[gamepad]\npitch = "a"', ["needs an axis"]),
        ('[gamepad]\npitch = { axis = "left_y" }', ["input ="]),
        ('[gamepad]\npitch = { input = "left_y", dead_zone = 3 }', ["pitch", "dead_zone", "0.5"]),
        ('[gamepad]\npitch = { input = "left_y", curve = nan }', ["pitch", "curve"]),
        ('[gamepad]\npitch = { input = "left_y", invrt = true }', ['mean "invert"']),
    ],
)
def test_a_mistake_is_named_with_its_file_and_cause(run_keys, contents, expected_phrases):
    exit_code, out, err = run_keys(contents)
    assert (exit_code, out) == (2, "")
    assert [phrase for phrase in ["mine.toml", *expected_phrases] if phrase not in err] == []


def test_a_file_full_of_mistakes_gets_a_short_list(run_keys):
    exit_code, _, err = run_keys("[keyboard]\n" + "".join(f'act{n} = "t"\n' for n in range(5000)))
    assert exit_code == 2 and len(err.splitlines()) == 20


def test_a_missing_file_is_a_mistake(tmp_path, capsys):
    assert main(["keys", str(tmp_path / "absent.toml")]) == 2
    assert "absent.toml" in capsys.readouterr().err


def test_keys_imports_neither_panda3d_nor_numpy():
    script = (
        "import sys; from game.cli.main import main; main(['keys']);"
        "sys.exit(bool({'panda3d', 'numpy'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0
