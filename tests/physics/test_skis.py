"""Skis and wheel-skis, flown on the test field."""

import math

import pytest
from msgspec.structs import replace

from game.aircraft.aircraft_file import load_aircraft
from game.aircraft.fingerprint import compute_fingerprint
from game.aircraft.gear_fitting import fit_gear
from game.aircraft.ski_config import SkisConfig
from game.common.controls import Controls
from game.common.errors import InputError
from game.common.math_utils import clamp_value
from game.sim.initial_conditions import InitialConditions
from game.sim.simulation import Simulation
from game.sim.trajectory_columns import decode_state, encode_state
from game.world.flat_terrain import FlatTerrain
from tests.simulation_helpers import (
    SHIPPED_AIRCRAFT,
    load_cached_aircraft,
    measure_turn_deg,
    run_simulation,
)

PIPIT = load_cached_aircraft("pipit")


def create_simulation(
    surface, name="pipit", gear="skis", model="realistic", slope_deg=0.0, speed_mps=0.0, **start
):
    """The aircraft is at gross mass, and slides north at `speed_mps`."""
    aircraft = fit_gear(load_cached_aircraft(name), gear)
    terrain = FlatTerrain(slope_deg, surface=surface)
    simulation = Simulation(
        aircraft, terrain, InitialConditions(**start), model, mass_kg=aircraft.mass.gross_kg
    )
    simulation.airframe.set_velocity((0.0, speed_mps, speed_mps * terrain.tilt[1]))
    return simulation


def measure_distance_m(simulation, controls, seconds):
    first, *_, last = run_simulation(simulation, controls, seconds)
    return math.dist(first.position[:2], last.position[:2])


def compute_take_off_controls(snapshot):
    pitch = 0.15 * (10 - snapshot.pitch_deg) - 0.04 * snapshot.pitch_rate_dps
    return Controls(1.0, clamp_value(pitch), flaps=0.4)


def test_drag_rises_from_ice_through_snow_to_gravel():
    distances_m = [
        measure_distance_m(create_simulation(surface, speed_mps=5), Controls(pitch=1), 1.0)
        for surface in ("ice", "snow", "powder", "grass", "gravel")
    ]
    assert distances_m == sorted(distances_m, reverse=True)
    assert distances_m[0] > 1.5 * distances_m[-1]


def test_a_ski_rises_out_of_powder_with_speed():
    resting, planing = (
        run_simulation(create_simulation("powder", speed_mps=speed_mps), Controls(0.6), 1.0)[-1]
        for speed_mps in (0, 17)
    )
    assert 0.12 < resting.contacts[0].sinkage_m < 0.2
    assert planing.contacts[0].sinkage_m < 0.6 * resting.contacts[0].sinkage_m
    assert planing.agl_m > resting.agl_m + 0.05


@pytest.mark.parametrize("controls", [Controls(brake=1), Controls(park=True)])
def test_skis_have_no_brakes(controls):
    braked_m, free_m = (
        measure_distance_m(create_simulation("snow", speed_mps=8), inputs, 1.0)
        for inputs in (controls, Controls())
    )
    assert braked_m == pytest.approx(free_m, abs=0.01)


def test_static_friction_holds_on_a_slope_where_a_moving_ski_keeps_sliding():
    resting, moving = (
        run_simulation(create_simulation("powder", slope_deg=-12, speed_mps=speed), Controls(), 2)
        for speed in (0, 1)
    )
    assert resting[-1].ground_speed_mps < 0.01
    assert moving[-1].ground_speed_mps > 1


@pytest.mark.parametrize("model", ["arcade", "realistic"])
def test_an_aircraft_holds_across_a_slope_and_slides_along_it(model):
    across_m, along_m, tied_m = (
        measure_distance_m(
            create_simulation("snow", model=model, slope_deg=11, **start), Controls(), 3
        )
        for start in ({"heading_deg": 90}, {}, {"parking_brake": True})
    )
    assert across_m < 0.05 and tied_m < 0.05
    assert along_m > 1


@pytest.mark.parametrize("name", ["pipit", "jaeger"])
def test_the_tail_can_be_swung_by_hand_on_a_slope(name):
    simulation = create_simulation("snow", name, slope_deg=10, parking_brake=True)
    snapshots = run_simulation(simulation, Controls(yaw=1, paddle=1), 4.5)
    assert measure_turn_deg(snapshots) == pytest.approx(90, abs=8)
    assert snapshots[-1].paddle == 1 and not snapshots[-1].parking_brake
    assert measure_distance_m(simulation, Controls(), 1.5) < 0.2


@pytest.mark.parametrize("paddle", [1, -1])
def test_a_push_moves_an_aircraft_on_gravel(paddle):
    snapshot = run_simulation(create_simulation("gravel", "ibex"), Controls(paddle=paddle), 2)[-1]
    assert snapshot.v_north_mps == pytest.approx(0.9 * paddle, abs=0.15)


def test_wheel_skis_roll_and_brake_with_the_wheels_down_and_drag_with_them_up():
    distances_m = {
        (is_down, brake): measure_distance_m(
            create_simulation(
                "gravel", gear="wheel_skis", speed_mps=5, controls=Controls(gear_down=is_down)
            ),
            Controls(pitch=1, brake=brake),
            1.0,
        )
        for is_down, brake in ((True, 0), (True, 1), (False, 0))
    }
    assert distances_m[True, 0] > 4.5
    assert max(distances_m[True, 1], distances_m[False, 0]) < 4


def test_the_gear_toggle_lifts_wheel_skis_on_to_their_skis():
    simulation = create_simulation("ice", gear="wheel_skis", controls=Controls(gear_down=True))
    first, *_, last = run_simulation(simulation, Controls(gear_toggle=True), 3.5)
    assert (first.gear_extension, last.gear_extension) == (1, 0)
    assert last.alt_m - first.alt_m == pytest.approx(0.03, abs=0.01)


def test_a_ski_lies_flat_on_the_ground_and_hangs_tip_up_in_flight():
    standing = create_simulation("ice").snapshot
    assert standing.contacts[0].ski_pitch_deg == pytest.approx(-standing.pitch_deg, abs=0.2)
    flying = create_simulation("ice", height_m=3, pitch_deg=8, speed_mps=30)
    assert run_simulation(flying, Controls(), 0.1)[-1].contacts[0].ski_pitch_deg == 2


def test_ski_state_survives_a_rewind_and_a_replay():
    simulation, controls = create_simulation("powder", speed_mps=6), Controls(0.8, yaw=0.3)
    run_simulation(simulation, controls, 0.5)
    saved = simulation.save_state()
    expected = run_simulation(simulation, controls, 1.0)[-1]
    simulation.restore_state(saved)
    repeated = run_simulation(simulation, controls, 1.0)[-1]
    assert repeated.position == pytest.approx(expected.position, abs=0.005)
    for snapshot in (repeated, decode_state(encode_state(expected))):
        contact, expected_contact = snapshot.contacts[0], expected.contacts[0]
        assert contact.sinkage_m == pytest.approx(expected_contact.sinkage_m, abs=0.003)
        assert contact.ski_pitch_deg == pytest.approx(expected_contact.ski_pitch_deg, abs=0.2)


def test_skis_touching_water_are_a_crash():
    simulation = create_simulation("water", height_m=0.05, speed_mps=22)
    run_simulation(simulation, Controls(), 0.5)
    assert simulation.crash.cause == "water"


def test_skis_add_mass_and_drag_and_wheel_skis_add_more():
    fitted = [fit_gear(PIPIT, kind) for kind in ("wheels", "skis", "wheel_skis")]
    for values in (
        [aircraft.mass.empty_kg for aircraft in fitted],
        [-aircraft.arcade.drag_mps for aircraft in fitted],
        [aircraft.realistic.fuselage_drag_scale[1] for aircraft in fitted],
    ):
        assert values[0] < values[1] < values[2]


def test_a_skis_table_overrides_the_defaults_and_changes_only_ski_records(tmp_path):
    path = tmp_path / "wide.toml"
    path.write_text(PIPIT.file_path.read_text() + "\n[skis]\nwidth_m = 0.6\nadded_kg = 0\n")
    assert load_aircraft(str(path)).skis == SkisConfig(width_m=0.6, added_kg=0)
    wide = replace(PIPIT, skis=load_aircraft(str(path)).skis)
    on_skis = fit_gear(wide, "skis")
    assert on_skis.list_contacts()[0].ski.width_m == 0.6
    assert on_skis.mass.empty_kg == PIPIT.mass.empty_kg
    assert compute_fingerprint(wide, "arcade") == compute_fingerprint(PIPIT, "arcade")
    stock = fit_gear(PIPIT, "skis")
    assert compute_fingerprint(on_skis, "arcade") != compute_fingerprint(stock, "arcade")
    path.write_text(PIPIT.file_path.read_text() + "\n[skis]\nwidth_m = 0\n")
    with pytest.raises(InputError, match=r"skis\.width_m"):
        load_aircraft(str(path))


@pytest.mark.sweep
@pytest.mark.parametrize("name", SHIPPED_AIRCRAFT)
@pytest.mark.parametrize("model", ["arcade", "realistic"])
@pytest.mark.parametrize("gear", ["skis", "wheel_skis"])
def test_every_aircraft_takes_off_from_powder_at_gross_mass(name, model, gear):
    simulation = create_simulation("powder", name, gear, model)
    while simulation.snapshot.clearance_m < 1 and simulation.t < 60:
        run_simulation(simulation, compute_take_off_controls, 0.5, interval_ticks=6)
    assert simulation.snapshot.clearance_m >= 1 and simulation.snapshot.north_m < 650
    assert not simulation.crash and simulation.snapshot.is_engine_running
