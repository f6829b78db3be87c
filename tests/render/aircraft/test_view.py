"""Tests of the shipped models' rendered geometry."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from game.common.coordinates import wrap_angle_deg
from game.common.units import FEET_PER_M
from game.physics.gear.contact import ContactSnapshot
from game.render.aircraft.shadow_proxy import extract_triangles
from game.render.frame_context import FrameContext
from game.sim.snapshot import Snapshot


def set_pose(view, inside=True, **state):
    view.update_pose(FrameContext(1 / 60, Snapshot(**state), (0, 0, 0), (0, 0)), (0, 0, 1), inside)


def get_vertices(view, name):
    meshes = view.model.find(f"**/{name}").find_all_matches("**/+GeomNode")
    return extract_triangles(view.model, meshes).reshape(-1, 3)


def make_contact_fields(name, **values):
    return {"contacts": (ContactSnapshot(name, **values),)}


def measure_displacement(view, name, probe_direction, **state):
    """Return how far `state` moves the vertex of `name` that is farthest in `probe_direction`."""
    set_pose(view)
    rest = get_vertices(view, name)
    set_pose(view, **state)
    return (get_vertices(view, name) - rest)[(rest @ probe_direction).argmax()]


def measure_dial_angle_deg(view, name):
    """Return the angle of the dial node `name`, clockwise from the top as the pilot sees it."""
    hinge = view.model.find(f"**/{name}")
    up = hinge.get_child(0).get_quat().get_up()
    assert hinge.get_quat(view.model).get_forward().y > 0.9
    return math.degrees(math.atan2(up.x, up.z))


AFT, UP, DOWN = (0, -1, 0), (0, 0, 1), (0, 0, -1)


def test_the_model_has_the_size_in_the_aircraft_file(aircraft_and_view):
    aircraft, view = aircraft_and_view
    set_pose(view)
    assert np.ptp(
        np.vstack([get_vertices(view, "wing_left"), get_vertices(view, "wing_right")])[:, 0]
    ) == approx(aircraft.span_m, abs=0.03)
    length_m = (
        get_vertices(view, "propeller")[:, 1].max() - get_vertices(view, "rudder")[:, 1].min()
    )
    assert length_m == approx(aircraft.length_m, abs=0.03)
    from_hub = get_vertices(view, "blades") - aircraft.engine.propeller_m
    radius_m = np.linalg.norm(from_hub, axis=1).max()
    assert radius_m == approx(aircraft.engine.propeller_radius_m, abs=0.01)


def test_wheels_and_legs_are_where_the_physics_has_them(aircraft_and_view):
    aircraft, view = aircraft_and_view
    gear, steered = aircraft.gear, aircraft.gear.steered_wheel
    set_pose(view)
    for name, centre, radius_m in (
        ("wheel_right", gear.wheel_m, gear.wheel_radius_m),
        ("wheel_left", np.multiply(gear.wheel_m, (-1, 1, 1)), gear.wheel_radius_m),
        (f"wheel_{steered.name}", steered.position_m, steered.radius_m),
    ):
        tyre = get_vertices(view, name)
        assert (tyre.min(axis=0) + tyre.max(axis=0)) / 2 == approx(centre, abs=0.005)
        assert np.ptp(tyre[:, 2]) / 2 == approx(radius_m, abs=0.005)
    assert np.ptp(get_vertices(view, "wheel_left")[:, 0]) == approx(gear.wheel_width_m, abs=0.005)
    hinge = view.model.find("**/leg_right").get_pos(view.model)
    assert tuple(hinge) == approx(gear.hinge_m, abs=0.005)


@pytest.mark.parametrize(
    ("name", "probe_direction", "state", "expected_direction"),
    [
        ("aileron_right", AFT, {"aileron_deg": 15}, UP),
        ("aileron_left", AFT, {"aileron_deg": 15}, DOWN),
        ("flap_left", AFT, {"flaps_deg": 30}, DOWN),
        ("flap_right", AFT, {"flaps_deg": 30}, DOWN),
        ("elevator", AFT, {"elevator_deg": 15}, UP),
        ("rudder", AFT, {"rudder_deg": 15}, (1, 0, 0)),
        ("air_brake_left", AFT, {"air_brake": 1}, UP),
        ("air_brake_right", AFT, {"air_brake": 1}, UP),
        ("wheel_left", DOWN, make_contact_fields("left", compression_deg=5), UP),
        ("wheel_right", DOWN, make_contact_fields("right", compression_deg=5), UP),
        ("wheel_left", UP, make_contact_fields("left", rotation_deg=36020), (0, 1, 0)),
        ("wheel_right", UP, make_contact_fields("right", rotation_deg=20), (0, 1, 0)),
        ("pedal_right", UP, {"rudder_deg": 25}, (0, 1, 0)),
        ("pedal_left", UP, {"rudder_deg": 25}, AFT),
        ("stick_roll", UP, {"elevator_deg": 15}, AFT),
        ("throttle", UP, {"throttle": 1}, (0, 1, 0)),
        ("wing_left", (-1, 0, 0), {"crashed": True}, DOWN),
    ],
)
def test_parts_move_the_right_way(
    aircraft_and_view, name, probe_direction, state, expected_direction
):
    assert (
        measure_displacement(aircraft_and_view[1], name, probe_direction, **state)
        @ expected_direction
        > 0.03
    )


def test_the_steered_wheel_follows_its_contact(aircraft_and_view):
    aircraft, view = aircraft_and_view
    name = aircraft.gear.steered_wheel.name

    def measure_wheel(probe_direction, **values):
        fields = make_contact_fields(name, **values)
        return measure_displacement(view, f"wheel_{name}", probe_direction, **fields)

    assert measure_wheel(UP, rotation_deg=20)[1] > 0.03
    # In a right turn, a nose wheel points right and a tail wheel points left.
    assert measure_wheel((0, 1, 0) if name == "nose" else AFT, steer_deg=20)[0] > 0.03
    if name == "nose":
        assert measure_wheel(DOWN, compression_deg=5) == approx((0, 0, 0.1), abs=0.001)
        assert measure_wheel(DOWN, bend_deg=80)[1] < -0.5


@given(angle_deg=st.floats(-30, 30))
def test_a_surface_is_drawn_at_its_true_angle(aircraft_and_view, angle_deg):
    view = aircraft_and_view[1]
    hinge = view.model.find("**/aileron_right")
    set_pose(view)
    rest = get_vertices(view, "aileron_right")
    set_pose(view, aileron_deg=angle_deg)
    edge, axis = rest[:, 1].argmin(), hinge.get_quat(view.model).get_right()
    before, after = (
        np.cross(vertices[edge] - hinge.get_pos(view.model), axis)
        for vertices in (rest, get_vertices(view, "aileron_right"))
    )
    rotation_rad = math.atan2(np.cross(after, before) @ axis, before @ after)
    assert math.degrees(rotation_rad) == approx(angle_deg, abs=0.05)


@pytest.mark.parametrize(
    ("name", "state", "angle_deg"),
    [
        ("needle_fuel", {"fuel_fraction": 0}, -60),
        ("needle_fuel", {"fuel_fraction": 0.75}, 30),
        ("needle_hundreds", {"alt_m": 2250 / FEET_PER_M}, 90),
        ("needle_thousands", {"alt_m": 2250 / FEET_PER_M}, 81),
        ("needle_climb", {"v_up_mps": 5.08}, 352.5),
        ("needle_climb", {"v_up_mps": -80}, 105),
        ("needle_rpm", {"rpm": 1500}, 0),
        ("needle_flaps", {"flaps": 1}, 165),
        ("compass_card", {"heading_deg": 90}, -90),
        ("attitude_roll", {"roll_deg": 30}, -30),
    ],
)
def test_dials_read_right(aircraft_and_view, name, state, angle_deg):
    set_pose(aircraft_and_view[1], **state)
    assert wrap_angle_deg(measure_dial_angle_deg(aircraft_and_view[1], name) - angle_deg) == approx(
        0, abs=0.1
    )


def test_the_horizon_sinks_in_a_climb_and_the_ball_runs_into_a_slip(aircraft_and_view):
    assert (
        measure_displacement(aircraft_and_view[1], "attitude_pitch", (0, -1, 0.25), pitch_deg=20)[2]
        < -0.01
    )
    assert (
        measure_displacement(aircraft_and_view[1], "slip_ball", UP, slip_deg=10, airspeed_mps=30)[0]
        > 0.01
    )
    assert (
        measure_displacement(aircraft_and_view[1], "slip_ball", UP, slip_deg=90, airspeed_mps=3)[0]
        == 0
    )


@pytest.mark.parametrize(
    ("state", "expected_visible"),
    [
        ({"inside": False}, {"blades", "pilot", "glass", "cabin_outside"}),
        ({"rpm": 150}, {"blades", "propeller_disc", "cockpit"}),
        ({"rpm": 700}, {"propeller_disc", "cockpit"}),
        ({"rpm": 2000}, {"cockpit"}),
        ({"rpm": 2000, "inside": False}, {"propeller_disc", "pilot", "glass", "cabin_outside"}),
        ({"crashed": True}, {"blades_bent", "cockpit"}),
    ],
)
def test_part_visibility_follows_the_state(aircraft_and_view, state, expected_visible):
    set_pose(aircraft_and_view[1], **state)
    names = (
        "blades",
        "blades_bent",
        "propeller_disc",
        "pilot",
        "glass",
        "cockpit",
        "cabin_outside",
    )
    meshes = {name: aircraft_and_view[1].model.find(f"**/{name}/**/+GeomNode") for name in names}
    assert {name for name, mesh in meshes.items() if not mesh.is_hidden()} == expected_visible


def test_the_cabin_encloses_the_pilot_below_the_window_sills(aircraft_and_view):
    view = aircraft_and_view[1]
    set_pose(view)
    triangles = get_vertices(view, "cockpit").reshape(-1, 3, 3) - view.pilot_eye
    azimuths = np.radians(np.arange(3, 360, 10))
    for direction in np.column_stack([np.cos(azimuths), np.sin(azimuths), np.full(36, -2.5)]):
        # A ray hits a triangle's front if it is on the inner side of all three edges.
        edge_sides = np.cross(triangles, np.roll(triangles, -1, axis=1)) @ direction
        faces_eye = np.linalg.det(triangles) < 0
        assert (faces_eye & (edge_sides < 0).all(axis=1)).any(), direction
