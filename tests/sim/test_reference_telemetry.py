"""Fly each card in tests/reference and compare its telemetry with the committed CSV.

After an intended change to the physics, regenerate the CSV files and review the diff:

    for card in tests/reference/*.toml; do gravelbar run $card --telemetry ${card%.toml}.csv; done

The tolerances allow for rounding on other processors. Each is at least five times the largest
deviation that relative noise of 1e-6 causes, applied to the start, the mass and every tick's
forces. A new card must be as insensitive: no spins, prolonged stalls or tumbling wrecks.
"""

import csv
from pathlib import Path

import pytest
from msgspec.structs import replace

from game.aircraft.arcade import ArcadeModel
from game.aircraft.realistic import RealisticModel
from game.cli.main import main
from game.common.coordinates import wrap_angle_deg

REFERENCE_DIRECTORY = Path(__file__).parents[1] / "reference"
CARD_NAMES = sorted(path.stem for path in REFERENCE_DIRECTORY.glob("*.toml"))
TOLERANCE_BY_UNIT = {"m": 0.03, "mps": 0.01, "deg": 0.03, "dps": 0.15, "rpm": 0.15}
DEFAULT_TOLERANCE = 0.003


def read_rows(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def find_deviations(card_name, output_directory):
    """Run the card, and describe each value that is outside its column's tolerance."""
    card_path, output_path = REFERENCE_DIRECTORY / f"{card_name}.toml", output_directory / "out.csv"
    assert main(["run", str(card_path), "--telemetry", str(output_path)]) == 0
    expected_rows = read_rows(card_path.with_suffix(".csv"))
    deviations = []
    for expected_row, actual_row in zip(expected_rows, read_rows(output_path), strict=True):
        for column, expected in expected_row.items():
            actual = actual_row[column]
            error = float(actual) - float(expected)
            if column == "heading_deg":
                error = wrap_angle_deg(error)
            if not abs(error) <= TOLERANCE_BY_UNIT.get(column.split("_")[-1], DEFAULT_TOLERANCE):
                deviations.append(f"t={expected_row['t']} {column}: {actual}, expected {expected}")
    return deviations


@pytest.mark.parametrize("card_name", CARD_NAMES)
def test_telemetry_matches_reference(card_name, tmp_path):
    assert find_deviations(card_name, tmp_path) == []


@pytest.mark.parametrize(
    ("model_class", "force_name", "card_name"),
    [
        (ArcadeModel, "lift", "pipit-arcade-takeoff"),
        (ArcadeModel, "fin drag", "pipit-arcade-manoeuvres"),
        (RealisticModel, "thrust", "marten-realistic-takeoff"),
        (RealisticModel, "fuselage", "ibex-realistic-holds"),
    ],
)
def test_one_percent_force_change_exceeds_tolerance(
    model_class, force_name, card_name, tmp_path, monkeypatch
):
    original_method = model_class.compute_forces

    def compute_scaled_forces(*args):
        return [
            replace(force, force_n=tuple(1.01 * component for component in force.force_n))
            if force.name == force_name
            else force
            for force in original_method(*args)
        ]

    monkeypatch.setattr(model_class, "compute_forces", compute_scaled_forces)
    assert find_deviations(card_name, tmp_path)
