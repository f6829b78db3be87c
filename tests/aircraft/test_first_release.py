"""The aircraft files of the first release load, and fly as they did in that release."""

import csv
import math
import tomllib
from pathlib import Path

import pytest

from game.aircraft.aircraft_file import load_aircraft
from game.aircraft.fingerprint import compute_fingerprint
from game.cli.main import main
from game.storage.record_store import V1_FINGERPRINTS
from tests.sweep_helpers import mark_sweep_cases

SAMPLE_DIRECTORY = Path(__file__).parents[1] / "samples" / "v1-aircraft"
CASES = [(key, model) for key in ("pipit", "marten", "ibex") for model in ("arcade", "realistic")]
# Arcade's formulas are fixed. Realistic's engine, gear and autopilot may be refined.
RELATIVE_TOLERANCE = {"arcade": 0.02, "realistic": 0.05}
GROUND_ROLL_TOLERANCE_RATIO = 2

AIRBORNE_START = "start = {height_m = 200, speed_mps = %d}\n"
HOLD = "hold_heading_deg = 0"


def get_last_value(column):
    return lambda rows: rows[-1][column]


def measure_take_off_roll_m(rows):
    return max(row["north_m"] for row in rows if row["wheels_down"])


def measure_landing_roll_m(rows):
    return rows[-1]["north_m"] - next(row["north_m"] for row in rows if row["wheels_down"])


def measure_energy_rate_mps(rows):
    first, last = rows[len(rows) // 2], rows[-1]
    first_m, last_m = (row["alt_m"] + row["airspeed_mps"] ** 2 / 19.62 for row in (first, last))
    return (last_m - first_m) / (last["t"] - first["t"])


def measure_stall_speed_mps(rows):
    """Arcade cannot stall, so its figure is the speed at the end of the card."""
    row = next((row for row in rows if row["stall"] == 1), rows[-1])
    return row["airspeed_mps"] / math.sqrt(row["load_g"])


# Each figure's card, and the function that computes the figure from the card's telemetry.
METRICS = {
    "level_speed_mps": (
        f"seconds = 15\n{AIRBORNE_START % 58}"
        f"at = [{{t = 0, throttle = 1, hold_alt_m = 200, {HOLD}}}]",
        get_last_value("airspeed_mps"),
    ),
    "climb_mps": (
        f"seconds = 12\n{AIRBORNE_START % 40}"
        f"at = [{{t = 0, throttle = 1, hold_speed_mps = 40, {HOLD}}}]",
        measure_energy_rate_mps,
    ),
    "glide_mps": (
        f"seconds = 12\n{AIRBORNE_START % 36}"
        f"at = [{{t = 0, flaps = 1, hold_speed_mps = 36, {HOLD}}}]",
        measure_energy_rate_mps,
    ),
    "stall_mps": (
        f"seconds = 14\n{AIRBORNE_START % 35}at = [{{t = 0, flaps = 1, hold_alt_m = 200, {HOLD}}}]",
        measure_stall_speed_mps,
    ),
    "bank_deg": (
        f"seconds = 1\n{AIRBORNE_START % 45}at = [{{t = 0, roll = 1}}]",
        get_last_value("roll_deg"),
    ),
    "take_off_roll_m": (
        'seconds = 16\nat = [{t = 0, flaps = 1, autopilot = "takeoff"}]',
        measure_take_off_roll_m,
    ),
    "landing_roll_m": (
        "seconds = 28\nstart = {height_m = 15, speed_mps = 32}\n"
        'at = [{t = 0, flaps = 1, autopilot = "land"}]',
        measure_landing_roll_m,
    ),
}


def measure_metrics(key, model, directory):
    """Fly each of METRICS at gross mass, through `gravelbar run`."""
    aircraft_path = SAMPLE_DIRECTORY / f"{key}.toml"
    mass_kg = tomllib.loads(aircraft_path.read_text("utf-8"))["mass"]["gross_kg"]
    header = f"aircraft = '{aircraft_path}'\nmodel = '{model}'\nmass_kg = {mass_kg}\n"
    metrics = {}
    for name, (card, measure) in METRICS.items():
        card_path, telemetry_path = directory / "card.toml", directory / f"{name}.csv"
        card_path.write_text(header + card, "utf-8")
        assert main(["run", str(card_path), "--telemetry", str(telemetry_path)]) == 0
        with telemetry_path.open(newline="") as file:
            rows = [{column: float(row[column]) for column in row} for row in csv.DictReader(file)]
        assert not rows[-1]["crashed"], name
        metrics[name] = measure(rows)
    return metrics


# What the first release flew, in the order of METRICS. Never regenerate these values.
EXPECTED_METRICS = {
    ("pipit", "arcade"): (94.45, 19.62, -11.02, 17.65, 77.28, 117.9, 111.2),
    ("pipit", "realistic"): (57.97, 4.328, -8.101, 19.29, 42.2, 66.29, 77.6),
    ("marten", "arcade"): (83.13, 15.88, -10.33, 16.84, 59.11, 111.9, 89.41),
    ("marten", "realistic"): (62.67, 5.042, -6.374, 25.87, 32.24, 163.0, 113.0),
    ("ibex", "arcade"): (90.37, 18.34, -10.5, 17.47, 59.62, 117.7, 90.03),
    ("ibex", "realistic"): (62.01, 5.087, -5.973, 26.59, 30.44, 198.1, 87.89),
}


@pytest.mark.parametrize(
    "case", mark_sweep_cases(CASES, [("pipit", "realistic"), ("ibex", "arcade")])
)
def test_it_flies_as_it_did(case, tmp_path):
    key, model = case
    expected = {
        name: pytest.approx(
            value,
            rel=RELATIVE_TOLERANCE[model] * (GROUND_ROLL_TOLERANCE_RATIO if "roll" in name else 1),
        )
        for name, value in zip(METRICS, EXPECTED_METRICS[key, model], strict=True)
    }
    assert measure_metrics(key, model, tmp_path) == expected


@pytest.mark.parametrize(("key", "model"), CASES)
def test_it_keeps_its_fingerprint(key, model):
    aircraft = load_aircraft(f"{key}.toml", SAMPLE_DIRECTORY)
    assert compute_fingerprint(aircraft, model) == V1_FINGERPRINTS[key, model]
