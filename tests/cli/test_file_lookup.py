from pathlib import Path

import pytest

from game.aircraft.aircraft_file import list_aircraft_names, load_aircraft
from game.cli.aircraft_option import resolve_aircraft_option
from game.cli.main import main
from game.common.errors import InputError
from game.common.paths import get_asset_directory, get_user_data_directory
from game.screens.flight_setup import FlightSetup
from game.sim.card import find_card
from game.world.region_id import RegionId
from tests.input.input_harness import InputHarness


@pytest.fixture(autouse=True)
def working_directory(tmp_path, player_home, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (player_home / "aircraft").mkdir()


def write_aircraft(path, name):
    text = (get_asset_directory("config") / "aircraft" / "pipit.toml").read_text("utf-8")
    Path(path).write_text(text.replace('name = "Pipit"', f'name = "{name}"', 1), "utf-8")


@pytest.mark.parametrize("name", ["take-off", "mine", "pipit"])
def test_local_card_wins_and_summary_names_it(name, capsys):
    Path(f"{name}.toml").write_text('seconds = 0.5\naircraft = "pipit"')
    Path(name).mkdir()
    assert main(["run", name]) == 0
    assert f"0.5 s, from {name}.toml\n" in capsys.readouterr().out


def test_local_files_never_replace_built_in_references(capsys):
    Path("take-off.toml").write_text("seconds = 0")
    write_aircraft("pipit.toml", "Local")
    assert find_card(Path("take-off")).parent == get_asset_directory("config") / "cards"
    assert main(["run", "take-off"]) == 0
    assert capsys.readouterr().out.startswith("Pipit,")


@pytest.mark.parametrize("name", ["pipit", "mine"])
def test_local_aircraft_wins(name, tmp_path, capsys):
    write_aircraft(f"{name}.toml", "Local")
    Path("card.toml").write_text(f'seconds = 0\naircraft = "{name}"')
    assert main(["run", "card"]) == 0
    summary = capsys.readouterr().out
    assert summary.startswith("Local,") and str(tmp_path / f"{name}.toml") in summary
    assert load_aircraft(resolve_aircraft_option(name)).name == "Local"


def test_keys_file_is_found_without_its_suffix(capsys):
    Path("mine.toml").write_text('keyboard.brake = "t"')
    assert main(["keys", "mine"]) == 0
    assert "brake: t\n" in capsys.readouterr().out


def test_exact_aircraft_name_wins_and_ambiguous_name_lists_both(player_home):
    write_aircraft(player_home / "aircraft" / "hot-pipit.toml", "Hyphen")
    assert load_aircraft("Hot Pipit").key == "hot_pipit"
    write_aircraft(player_home / "aircraft" / "hot_pipit.toml", "Underscore")
    assert load_aircraft("hot-pipit").name == "Hyphen"
    assert load_aircraft("hot_pipit").name == "Underscore"
    with pytest.raises(InputError, match=r"hot_pipit\.toml or .*hot-pipit\.toml"):
        load_aircraft("Hot Pipit")
    fleet = [load_aircraft(key) for key in list_aircraft_names()]
    assert [aircraft.key for aircraft in fleet] == list_aircraft_names()
    assert {"Hyphen", "Underscore"} <= {aircraft.name for aircraft in fleet}


@pytest.mark.parametrize("suffix", [".txt", ".toml"])
@pytest.mark.parametrize("name", ["keys.toml", "settings.toml", "aircraft/mine.toml"])
def test_extra_suffix_is_reported(name, suffix, player_home, capsys):
    (player_home / f"{name}{suffix}").touch()
    (player_home / f"{name}.bak").touch()
    (notice,) = InputHarness().player.problems
    assert f"{name}{suffix}: ignored because of the extra suffix {suffix}" in notice
    Path("card.toml").write_text("seconds = 0")
    for arguments in (["keys"], ["run", "card"]):
        assert main(arguments) == 0
        assert notice in capsys.readouterr().err


def test_aircraft_menu_has_a_notice_for_an_extra_suffix(player_home):
    row_count = len(FlightSetup(RegionId(1)).build_aircraft_rows())
    (player_home / "aircraft" / "mine.toml.txt").touch()
    assert len(FlightSetup(RegionId(1)).build_aircraft_rows()) == row_count + 1


@pytest.mark.parametrize("argument", ["mine", "mine.toml"])
def test_card_with_extra_suffix_is_named(argument, capsys):
    Path("mine.toml.txt").write_text("seconds = 0")
    assert main(["run", argument]) == 2
    assert "mine.toml.txt: ignored because of the extra suffix .txt" in capsys.readouterr().err


def test_tilde_is_the_home_directory(tmp_path, monkeypatch):
    home = tmp_path / "user"
    home.mkdir()
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("GRAVELBAR_HOME", "~/gbx")
    assert get_user_data_directory() == home / "gbx"
    write_aircraft(home / "plane.toml", "Mine")
    (home / "card.toml").write_text('seconds = 0\naircraft = "~/plane.toml"')
    (home / "keys.toml").touch()
    assert main(["run", "~/card.toml", "--telemetry=~/out.csv"]) == 0
    assert (home / "out.csv").exists()
    assert main(["keys", "~/keys.toml"]) == 0
    assert main(["map", "--seed", "1", "--png=~/card.toml"]) == 2
    assert main(["run", "~no-such-user/card.toml"]) == 2
    assert not Path("~").exists()
