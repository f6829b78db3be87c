"""Generated floats and skis match the simulated gear, fit any model, and move."""

import math
from functools import cache

import numpy as np
import pytest
from msgspec.structs import replace
from panda3d.core import LQuaternionf, NodePath, TransformState

from game.aircraft.aircraft_file import load_aircraft
from game.aircraft.breakup_layout import compute_breakup_layout
from game.aircraft.float_config import list_support_points
from game.aircraft.gear_fitting import fit_gear
from game.common.controls import Controls
from game.common.gltf_container import join_gltf, split_gltf
from game.common.livery import Livery
from game.physics.gear.contact import ContactSnapshot
from game.render.aircraft.fractured_model import FracturedModel
from game.render.aircraft.gear.fitted_model import load_fitted_model
from game.render.aircraft.gear.fuselage_skin import FuselageSkin
from game.render.aircraft.gear.joints import CABLE_END, FittedGearAnimator
from game.render.aircraft.model import extract_exterior_triangles, load_model
from game.render.aircraft.node_animation import AIRFRAME_JOINTS, JointAnimator
from game.render.aircraft.shadow_proxy import extract_triangles
from game.render.aircraft.view import AircraftView
from game.render.quality import LOW
from game.sim.initial_conditions import InitialConditions
from game.sim.simulation import Simulation
from game.sim.snapshot import Snapshot
from game.ui.gear_side_view import list_gear_shapes
from game.world.flat_terrain import FlatTerrain
from tests.sweep_helpers import mark_sweep_cases

FITTED_KINDS = ("floats", "amphibious", "skis", "wheel_skis")
AIRCRAFT_NAMES = mark_sweep_cases(["pipit", "marten", "ibex", "jaeger"], ["pipit"])


@cache
def load_wheeled_model(name):
    """The result keeps the file in the model cache."""
    return load_model(load_aircraft(name).model_path)[0]


@pytest.fixture(scope="module", autouse=True)
def release_models():
    yield
    load_wheeled_model.cache_clear()


def load_fitted(name, kind):
    load_wheeled_model(name)
    aircraft = fit_gear(load_aircraft(name), kind)
    return aircraft, load_fitted_model(aircraft)[0]


def extract_points(model, name):
    return extract_triangles(model, model.find_all_matches(f"**/{name}/**/+GeomNode")).reshape(
        -1, 3
    )


def write_renamed_model(directory, aircraft, rename):
    document, binary = split_gltf(aircraft.model_path.read_bytes())
    for node in document["nodes"]:
        node["name"] = rename(node["name"])
    (path := directory / "renamed.glb").write_bytes(join_gltf(document, binary))
    return replace(aircraft, model_path=path)


@pytest.mark.parametrize("name", AIRCRAFT_NAMES)
def test_floats_have_the_simulated_size_and_their_wheels_retract(name):
    aircraft, model = load_fitted(name, "amphibious")
    floats, animator = aircraft.floats, FittedGearAnimator(model, aircraft)
    float_axes = NodePath("float axes")
    float_axes.set_pos_hpr(floats.step_m, (0, -floats.rigging_deg, 0))
    matrix = np.linalg.inv(np.array(float_axes.get_mat()))

    def extract_right_points(node_name):
        points = extract_points(model, node_name)
        return points[points[:, 0] > 0] @ matrix[:3, :3] + matrix[3, :3]

    hull = extract_triangles(model, [model.find("**/float_right/+GeomNode")]).reshape(-1, 3)
    hull = hull @ matrix[:3, :3] + matrix[3, :3]
    assert np.ptp(hull, axis=0)[:2] == pytest.approx((floats.beam_m, floats.length_m), rel=0.03)
    assert hull[:, 2].min() == pytest.approx(0, abs=1e-3)
    assert not model.find("**/wheel_*") and not model.find("**/leg_*")
    wheels = [point for point in list_support_points(floats, True) if point.radius_m]
    for wheel, node_name in zip(wheels, ("float_leg_main", "float_leg_bow"), strict=True):
        animator.update_joints(Snapshot(gear_extension=1.0))
        lowest = min(extract_right_points(node_name).tolist(), key=lambda point: point[2])
        assert lowest[1:] == pytest.approx((wheel.forward_m, wheel.up_m), abs=0.02)
        animator.update_joints(Snapshot(gear_extension=0.0))
        assert extract_right_points(node_name)[:, 2].min() > 0.1


def test_water_rudders_steer_with_the_air_rudder_and_kick_up_at_speed():
    aircraft, model = load_fitted("pipit", "floats")
    animator, contacts = (
        FittedGearAnimator(model, aircraft),
        (ContactSnapshot("right", steer_deg=30),),
    )
    centred = extract_points(model, "water_rudder_blade").mean(axis=0)
    animator.update_joints(Snapshot(contacts=contacts))
    assert extract_points(model, "water_rudder_blade")[:, 0].mean() > centred[0] + 0.03
    animator.update_joints(Snapshot(v_north_mps=12))
    raised = extract_points(model, "water_rudder_blade").mean(axis=0)
    assert raised[1] < centred[1] and raised[2] > centred[2] + 0.1


def test_attachment_points_are_on_the_fuselage_and_not_on_a_pod_below_it():
    def make_panel(start, end):
        (x0, z0), (x1, z1) = start, end
        a, b, c, d = (x0, -2, z0), (x1, -2, z1), (x1, 2, z1), (x0, 2, z0)
        return [(a, b, c), (a, c, d)]

    belly, side = make_panel((-0.5, -0.6), (0.5, -0.6)), make_panel((0.5, -0.6), (0.5, 0.6))
    pod = make_panel((-0.4, -1.0), (0.4, -1.0))
    skin = FuselageSkin(np.array(belly + side + pod, float), (0.2, 0.5, -0.65))
    assert skin.locate_lower_corner(1.0) == pytest.approx((0.5, 1.0, -0.51))
    assert skin.locate_lower_corner(3.0) == pytest.approx((0.2, 3.0, -0.65))


@pytest.mark.parametrize("name", AIRCRAFT_NAMES)
def test_skis_pitch_about_the_hub_while_their_cables_stay_on_the_fuselage(name):
    aircraft, model = load_fitted(name, "skis")
    animator, contacts = FittedGearAnimator(model, aircraft), aircraft.list_contacts()
    cables = model.find_all_matches("**/ski_cable")
    anchors = [model.get_relative_point(cable, CABLE_END) for cable in cables]
    assert len(cables) >= 4 and not model.find("**/wheel_*")
    states = tuple(ContactSnapshot(contact.name, ski_pitch_deg=-11) for contact in contacts)
    animator.update_joints(Snapshot(contacts=states))
    up = np.array([0, math.sin(math.radians(11)), math.cos(math.radians(11))])
    for contact in contacts:
        heights_m = (extract_points(model, f"ski_{contact.name}") - contact.position_m) @ up
        assert heights_m.min() == pytest.approx(-contact.radius_m, abs=0.005)
    for cable, anchor in zip(cables, anchors, strict=True):
        assert model.get_relative_point(cable, CABLE_END).almost_equal(anchor, 0.002)


def test_a_wheel_ski_is_below_its_tyre_only_when_the_wheels_are_up():
    aircraft, model = load_fitted("pipit", "wheel_skis")
    animator, tread_m = (
        FittedGearAnimator(model, aircraft),
        extract_points(model, "wheel_left")[:, 2].min(),
    )
    for extension, is_below in ((0.0, True), (1.0, False)):
        animator.update_joints(Snapshot(gear_extension=extension))
        assert (extract_points(model, "ski_left")[:, 2].min() < tread_m) == is_below


@pytest.mark.parametrize("surface", ["packed_snow", "powder"])
def test_a_parked_ski_is_drawn_at_the_surface(surface):
    aircraft, model = load_fitted("pipit", "skis")
    terrain = FlatTerrain(surface=surface)
    simulation = Simulation(aircraft, terrain, InitialConditions(parking_brake=True))
    simulation.step_tick(Controls())
    snapshot = simulation.snapshot
    JointAnimator(model, AIRFRAME_JOINTS).update_joints(snapshot)
    FittedGearAnimator(model, aircraft).update_joints(snapshot)
    rotation = np.array(TransformState.make_quat(LQuaternionf(*snapshot.attitude)).get_mat())
    altitudes_m = extract_points(model, "ski_left") @ rotation[:3, 2] + snapshot.alt_m
    assert altitudes_m.min() == pytest.approx(terrain.get_elevation_m(0, 0), abs=0.015)


@pytest.mark.parametrize("name", AIRCRAFT_NAMES)
@pytest.mark.parametrize("kind", FITTED_KINDS)
def test_fitted_gear_adds_few_triangles_and_leaves_the_wheeled_model_unchanged(name, kind):
    wheeled = extract_exterior_triangles(load_wheeled_model(name))
    aircraft, model = load_fitted(name, kind)
    fitted = extract_exterior_triangles(model)
    assert len(fitted) < len(wheeled) + 1500
    assert np.array_equal(extract_exterior_triangles(load_model(aircraft.model_path)[0]), wheeled)
    bottom_m = min(z - s.radius_m for s in list_gear_shapes(aircraft) for _, z in s.points_m)
    assert bottom_m == pytest.approx(fitted[..., 2].min(), abs=0.03)  # the load sheet's picture


@pytest.mark.sweep
def test_wheels_without_nodes_are_cut_out_by_position(tmp_path):
    aircraft = write_renamed_model(tmp_path, load_aircraft("pipit"), lambda name: "node")
    model, _ = load_fitted_model(fit_gear(aircraft, "floats"))
    meshes = [m for m in model.find_all_matches("**/+GeomNode") if "float_struts" not in str(m)]
    points = extract_triangles(model, meshes).reshape(-1, 3)
    distances_m = np.linalg.norm(points - aircraft.gear.wheel_m, axis=1)
    assert distances_m.min() > aircraft.gear.wheel_radius_m
    assert np.ptp(points[:, 0]) == pytest.approx(aircraft.span_m, rel=0.05)


@pytest.mark.sweep
def test_a_models_own_floats_replace_the_generated_ones(tmp_path):
    aircraft = write_renamed_model(
        tmp_path, load_aircraft("pipit"), lambda name: {"rudder": "fitted_floats"}.get(name, name)
    )
    wheeled, on_floats, amphibious = (
        load_fitted_model(fit_gear(aircraft, kind))[0] for kind in ("wheels", *FITTED_KINDS[:2])
    )
    assert on_floats.find("**/fitted_floats") and not on_floats.find("**/float_left")
    assert not on_floats.find("**/wheel_left")
    assert wheeled.find("**/wheel_left") and not wheeled.find("**/fitted_floats")
    assert amphibious.find("**/float_left") and not amphibious.find("**/fitted_floats")


@pytest.mark.sweep
def test_a_float_detaches_whole_and_its_struts_stay_on_the_cabin():
    aircraft, model = load_fitted("jaeger", "floats")
    layout = compute_breakup_layout(aircraft)
    fractured = FracturedModel(model, layout)
    list(fractured.iter_steps())
    assert "nose_gear" not in layout.parts
    proxy, box = fractured.shadow_proxies["left_gear"], layout.parts["left_gear"].boxes[0]
    assert proxy.max_corner_m[:2] == pytest.approx(np.array(box.size_m[:2]) / 2, abs=0.15)
    struts = next(mesh for mesh in fractured.meshes if mesh.ancestor_names[1] == "float_struts")
    assert struts.cabin and not struts.intact


@pytest.mark.sweep
def test_the_stripe_is_drawn_in_the_liverys_trim_colour(renderer):
    aircraft = fit_gear(load_aircraft("pipit"), "floats")
    view = AircraftView(renderer.root, renderer.window, aircraft, FlatTerrain(), LOW)
    x, y, z = aircraft.floats.step_m
    eye, target = (x + 0.9, y + 1, 100.4 + z), (x, y + 1, 100.4 + z)
    frame = renderer.aim_camera(eye, target, Snapshot(alt_m=100, agl_m=100))
    renderer.lighting.update_uniforms(frame)
    view.update_pose(frame, renderer.lighting.sun_direction, cockpit_view=False)

    def count_blue_pixels():
        pixels = np.asarray(renderer.render_image(), int)[70:130]
        return (pixels[..., 2] > pixels[..., 0] + 70).sum()

    factory_count = count_blue_pixels()
    view.painter.apply_livery(Livery(trim="#1030E0"))
    repainted_count = count_blue_pixels()
    view.destroy_nodes()
    assert factory_count < 100 and repainted_count > 1000
