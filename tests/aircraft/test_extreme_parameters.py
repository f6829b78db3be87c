"""An aircraft file with extreme values is rejected clearly, or simulates with finite state."""

import math
import random
import re

import pytest
from msgspec.structs import astuple

from game.aircraft.aircraft_file import list_aircraft_names, load_aircraft
from game.aircraft.performance import get_performance
from game.autopilot.assists import AssistController, Assists
from game.common.controls import Controls
from game.common.errors import InputError
from game.common.paths import get_asset_directory
from game.sim.initial_conditions import InitialConditions
from game.sim.simulation import Simulation
from game.world.flat_terrain import FlatTerrain
from tests.simulation_helpers import run_simulation
from tests.sweep_helpers import mark_sweep_cases

PIPIT_TOML = (get_asset_directory("config") / "aircraft" / "pipit.toml").read_text("utf-8")
EXTREME_VALUES = (
    0,
    0.01,
    0.05,
    0.1,
    0.3,
    0.5,
    1,
    4,
    20,
    50,
    80,
    200,
    1e4,
    5e4,
    1e6,
    -0.3,
    -4,
    -20,
    -50,
)


def write_aircraft_file(home, text):
    path = home / "aircraft" / "My Plane.toml"
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, "utf-8")
    return path


def generate_extreme_aircraft(home, rng):
    """Substitute extreme values one at a time, and keep each that passes validation."""
    text = re.sub(r" *#.*", "", PIPIT_TOML)
    for _ in range(rng.choice((4, 12, 40))):
        number = rng.choice(list(re.finditer(r"(?<=[ \[])-?[\d.]+(?=[,\]\n ])", text)))
        candidate = f"{text[: number.start()]}{rng.choice(EXTREME_VALUES)}{text[number.end() :]}"
        try:
            load_aircraft(str(write_aircraft_file(home, candidate)))
            text = candidate
        except InputError as error:
            assert "My Plane.toml: " in str(error)
    return load_aircraft(str(write_aircraft_file(home, text)))


@pytest.mark.parametrize("seed", mark_sweep_cases(range(200), range(3)))
def test_extreme_values_are_rejected_or_simulate_finitely(player_home, seed):
    aircraft = generate_extreme_aircraft(player_home, random.Random(seed))
    for model in ("arcade", "realistic"):
        estimate = get_performance(aircraft, model, aircraft.mass.gross_kg)
        assert math.isfinite(estimate.top_speed_mps + estimate.climb_rate_mps)
        for start in (InitialConditions(), InitialConditions(height_m=300, speed_mps=50)):
            simulation = Simulation(aircraft, FlatTerrain(), start, model, fuel_kg=0.001)
            assistant = AssistController(aircraft, Assists())
            controls = Controls(1, 0.5, 0.5, 0.5, reverse=0.5)
            snapshots = run_simulation(
                simulation,
                lambda snapshot, a=assistant, k=controls: a.apply_assists(k, snapshot),
                1.5,
                interval_ticks=6,
            )
            assert all(math.isfinite(x) for x in astuple(snapshots[-1]) if isinstance(x, float))


def test_a_file_in_the_user_directory_is_listed_and_loads(player_home):
    write_aircraft_file(
        player_home, PIPIT_TOML.replace('"Pipit"', '"Hot Pipit"').replace("_kw = 112", "_kw = 160")
    )
    assert "my_plane" in list_aircraft_names()
    modified, stock = (
        get_performance(load_aircraft(n), "realistic", 794) for n in ("my plane", "pipit")
    )
    assert modified.climb_rate_mps > 1.5 * stock.climb_rate_mps


@pytest.mark.parametrize(
    ("old", "new", "expected_message"),
    [
        ('kind = "wing"', 'kind = "tail"', "at least one surface"),
        (
            "at_m = [1.25",
            "at_m = [-1.25",
            r"surface\[0\]: at_m\[0\] must not be negative, found -1\.25",
        ),
        ('"rudder"', '"tiller"', "not one of aileron, elevator, flaps, rudder"),
        ("propeller_radius_m = 1.0", "propeller_radius_m = 2.0", "radius_m: reaches 0.1. m into"),
        ("-4.55, -0.40]", "-4.55, 0.40]", r"hull\[2\]: reaches 0\.\d\d m into the ground"),
        ("[0, -4.55, -0.40]", "[0, 1.5, -1.3]", "tail_wheel_m behind it, found 0.5 and 1.5"),
    ],
)
def test_the_error_message_names_the_invalid_value(player_home, old, new, expected_message):
    with pytest.raises(InputError, match=expected_message):
        load_aircraft(str(write_aircraft_file(player_home, PIPIT_TOML.replace(old, new))))


def test_an_almost_undamped_leg_stays_on_the_ground(player_home):
    text = PIPIT_TOML.replace("damper_nms_per_deg = 48", "damper_nms_per_deg = 0.05")
    aircraft = load_aircraft(str(write_aircraft_file(player_home, text)))
    simulation = Simulation(aircraft, FlatTerrain(), InitialConditions())
    assert all(snapshot.clearance_m < 0.1 for snapshot in run_simulation(simulation, Controls(), 2))
