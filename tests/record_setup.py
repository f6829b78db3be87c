"""Inputs for the tests of records: a player's aircraft file, and records of format version 1."""

import shutil
from pathlib import Path

from game.aircraft.aircraft_file import load_aircraft
from game.common.paths import get_asset_directory, get_user_data_directory

SAMPLE_DIRECTORY = Path(__file__).parent / "samples"
V1_SEED, V1_VALUE = 7, 0.4  # The sample is an Arcade spot landing in the Pipit.


def install_aircraft(key, *replacements):
    """Write the Pipit's file with each (old, new) text replaced, and load it."""
    text = (get_asset_directory("config") / "aircraft" / "pipit.toml").read_text()
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new)
    path = get_user_data_directory() / "aircraft" / f"{key}.toml"
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    return load_aircraft(key)


def install_with_thrust(key, thrust_n, name="Mine"):
    return install_aircraft(
        key, ("thrust_n = 5000", f"thrust_n = {thrust_n}"), ('"Pipit"', f'"{name}"')
    )


def install_v1_record(seed=V1_SEED, challenge="spot_landing", aircraft_key="pipit"):
    directory = (
        get_user_data_directory() / "records" / f"{seed}-v3" / f"{challenge}-arcade-{aircraft_key}"
    )
    directory.mkdir(parents=True)
    for path in SAMPLE_DIRECTORY.glob("v1-spot-landing.*"):
        shutil.copy(path, directory)
    return directory
