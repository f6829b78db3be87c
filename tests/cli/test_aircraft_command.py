"""`gravelbar aircraft new`, `test` and `compare`."""

import shutil
from pathlib import Path

import pytest

from game.aircraft.aircraft_file import list_aircraft_names, load_aircraft
from game.aircraft.fingerprint import compute_fingerprint
from game.cli.main import main
from tests.record_setup import install_aircraft


def run_command(capsys, *arguments):
    assert main(["aircraft", *arguments]) == 0
    return capsys.readouterr().out


def parse_table(text):
    """Return each row's cells by its label, without the Markdown rule."""
    rows = [[cell.strip() for cell in line[2:-2].split(" | ")] for line in text.splitlines()]
    return {label: cells for label, *cells in [rows[0], *rows[2:]]}


def list_comments(path):
    return [line.partition("#")[2] for line in path.read_text("utf-8").splitlines()]


@pytest.mark.parametrize(
    "name", ["hot-pipit", "Hot Pipit", "Bob's Cub 1.5", "Ласточка", '../a "b" \\ {c} %s', "x" * 40]
)
def test_a_copy_has_the_name_as_typed_and_the_same_comments_and_parameters(
    name, capsys, player_home
):
    path = Path(run_command(capsys, "new", name).strip())
    assert path.parent == player_home / "aircraft"
    copy, source = load_aircraft(path.stem), load_aircraft("pipit")
    assert copy.name == name
    assert list_comments(path) == list_comments(source.file_path)
    for model in ("arcade", "realistic"):
        assert compute_fingerprint(copy, model) == compute_fingerprint(source, model)


@pytest.mark.parametrize(
    "name", ["mine", "MINE", "Mine.toml", "pipit", "", " ", "..", "nul", "a\nb", "x" * 41]
)
def test_a_name_that_is_taken_or_invalid_is_refused_and_nothing_changes(name, capsys):
    path = install_aircraft("mine", ("thrust_n = 5000", "thrust_n = 6000")).file_path
    contents = path.read_bytes()
    assert main(["aircraft", "new", name]) == 2
    assert "name" in capsys.readouterr().err
    assert list(path.parent.iterdir()) == [path] and path.read_bytes() == contents


def test_an_unknown_source_is_refused(capsys):
    assert main(["aircraft", "new", "mine", "--from", "martin"]) == 2
    assert 'did you mean "marten"' in capsys.readouterr().err
    assert "mine" not in list_aircraft_names()


def test_a_copy_of_a_file_in_another_directory_finds_its_model(capsys, tmp_path):
    marten, source_path = load_aircraft("marten"), tmp_path / "source.toml"
    model_path = Path(shutil.copy(marten.model_path, tmp_path / "own.glb"))
    source_path.write_text(marten.file_path.read_text("utf-8").replace("marten.glb", "own.glb"))
    run_command(capsys, "new", "mine", "--from", str(source_path))
    assert load_aircraft("mine").model_path.samefile(model_path)


@pytest.mark.sweep
def test_a_copy_of_the_pipit_flies_the_handbook_figures(capsys):
    run_command(capsys, "new", "Hot Pipit")
    table = parse_table(run_command(capsys, "test", "Hot Pipit", "--model", "realistic"))
    assert table.pop("Hot Pipit at 794 kg") == ["Realistic"]
    assert {label: float(cells[0]) for label, cells in table.items()} == {
        "stall, flaps down, m/s": pytest.approx(19.2, rel=0.05),
        "stall, flaps up, m/s": pytest.approx(21.0, rel=0.05),
        "level top speed, m/s": pytest.approx(58.1, rel=0.05),
        "best climb, m/s": pytest.approx(4.88, rel=0.1),
        "take-off roll, m": pytest.approx(61, rel=0.15),
        "landing roll, m": pytest.approx(0.8 * 107, rel=0.25),
    }


@pytest.mark.sweep
def test_a_figure_that_cannot_be_flown_gives_the_cause(capsys):
    install_aircraft(
        "glider", ("power_kw = 112", "power_kw = 0"), ("thrust_n = 5000", "thrust_n = 0")
    )
    table = parse_table(run_command(capsys, "test", "glider"))
    assert table["take-off roll, m"] == ["did not lift off"] * 2
    assert table["stall, flaps up, m/s"][1] == "cannot stall"
    assert not any(cell[0].isdigit() for cell in table["level top speed, m/s"])


@pytest.mark.sweep
def test_compare_prints_a_markdown_column_for_each_aircraft(capsys):
    install_aircraft("mine", ('"Pipit"', '"A|B"'), ("[45, 100, 30]", "[45, 50, 30]"))
    table = parse_table(run_command(capsys, "compare", "pipit", "mine", "--model", "arcade"))
    assert table["Arcade"] == ["Pipit", r"A\|B"]
    assert [*map(float, table["roll rate, deg/s"])] == pytest.approx([100, 50], rel=0.05)
