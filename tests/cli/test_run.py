import csv
import re

import pytest

from game.cli.main import main
from game.common.paths import get_asset_directory
from tests.region_helpers import store_shared_region

CARD = """
seconds = 12
wind = {from_deg = 270, speed_mps = 4, gust_mps = 2}
at = [{t = 0, throttle = 1}, {t = 6, hold_heading_deg = 90, hold_alt_m = 60}]
"""
REQUIRED_COLUMNS = (
    "t,east_m,north_m,alt_m,agl_m,v_east_mps,v_north_mps,v_up_mps,heading_deg,pitch_deg,roll_deg,"
    "airspeed_mps,aoa_deg,mass_kg,throttle,gear_left_deg,gear_right_deg,wheels_down,crashed"
)


def run_card(directory, card):
    (directory / "card.toml").write_text(card)
    assert (
        main(["run", str(directory / "card.toml"), "--telemetry", str(directory / "out.csv")]) == 0
    )
    with (directory / "out.csv").open() as file:
        return list(csv.DictReader(file))


def test_the_same_card_gives_the_same_telemetry(tmp_path, capsys):
    rows = run_card(tmp_path, CARD)
    assert run_card(tmp_path, CARD) == rows
    assert ",".join(rows[0]).startswith(REQUIRED_COLUMNS)
    assert [float(row["t"]) for row in rows] == [tenth / 10 for tenth in range(121)]
    assert (rows[0]["throttle"], rows[0]["wheels_down"], rows[0]["crashed"]) == ("1.0", "3", "0")
    assert "lift-off" in capsys.readouterr().out


@pytest.mark.parametrize("rate", [1, 7, 120])
def test_rows_come_at_the_cards_rate(tmp_path, rate):
    assert len(run_card(tmp_path, f"seconds = 2\nsamples_per_s = {rate}")) == 2 * rate + 1


def test_a_crash_does_not_end_a_card(tmp_path):
    rows = run_card(tmp_path, "seconds = 3\nstart = {height_m = 5, sink_mps = 30}")
    assert (rows[-1]["t"], rows[-1]["crashed"]) == ("3.0", "1")


def test_a_shipped_card_runs_by_name(capsys):
    assert main(["run", "take-off"]) == 0
    assert "flying" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("card", "pattern", "expected"),
    [("stall-flaps-up", r"stall at ([\d.]+) m/s", 21.1), ("landing", r"stopped, (\d+) m", 77.6)],
)
def test_the_summary_reports_stall_speed_and_landing_roll(capsys, card, pattern, expected):
    assert main(["run", f"handbook-pipit-{card}"]) == 0
    (actual,) = re.findall(pattern, capsys.readouterr().out)
    assert float(actual) == pytest.approx(expected, rel=0.05)


@pytest.mark.parametrize(
    ("card", "expected_phrases"),
    [
        ('aircraft = "Skywagon"', ["aircraft", "the choices are", "marten"]),
        ('aircraft = "pipet"', ["aircraft", "pipet", 'did you mean "pipit"']),
        ('aircraft = "nowhere.toml"', ["nowhere.toml", "No such file"]),
        ('aircraft = "broken.toml"', ["broken.toml", "mass.empty_kg", ">= 100"]),
        ("mass_kg = 5", ["mass_kg", "211 to 1588"]),
        ("at = [{t = 0, fly_to = 1}]", ["at[0].fly_to", "no strips"]),
        ("world.seed = 1\nstart.strip = 99", ["start.strip", "numbered 0 to"]),
        ('world.seed = 1\nstart.strip = "Atlantis"', ["start.strip", "Atlantis", "choices are"]),
        ("start.speed_mps = 30", ["start", "speed_mps needs height_m"]),
    ],
)
def test_a_mistake_exits_2_and_names_the_file_the_key_and_the_cause(
    tmp_path, player_home, capsys, card, expected_phrases
):
    store_shared_region(player_home)
    pipit = (get_asset_directory("config") / "aircraft" / "pipit.toml").read_text(encoding="utf-8")
    (tmp_path / "broken.toml").write_text(
        pipit.replace("empty_kg = 422", "empty_kg = -4"), encoding="utf-8"
    )
    (tmp_path / "card.toml").write_text(f"seconds = 1\n{card}")
    assert main(["run", str(tmp_path / "card.toml")]) == 2
    message = capsys.readouterr().err
    assert all(phrase in message for phrase in ["card.toml", *expected_phrases]), message
