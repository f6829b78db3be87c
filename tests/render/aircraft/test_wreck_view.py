"""A model is drawn without its detached parts, and each part is drawn at its own pose."""

import numpy as np
import pytest
from panda3d.core import GeomNode, NodePath

from game.aircraft.aircraft_file import list_aircraft_names, load_aircraft
from game.aircraft.breakup_layout import compute_breakup_layout
from game.physics.debris_field import PartPose
from game.render.aircraft.model import apply_shaders, load_model
from game.render.aircraft.shadow import AircraftShadow
from game.render.aircraft.shadow_proxy import extract_triangles
from game.render.aircraft.skin_fragments import measure_areas_m2
from game.render.aircraft.wreck_view import WreckView, mask_shadow_coverage
from game.render.frame_context import FrameContext
from game.render.quality import QUALITY_PRESETS
from game.sim.snapshot import Snapshot
from game.world.flat_terrain import FlatTerrain

LOW = QUALITY_PRESETS["low"]
PART_SPACING_M = 100.0


def create_wreck_view(aircraft, has_node_names=True):
    root, (model, proxy) = NodePath("root"), load_model(aircraft.model_path)
    model.find("**/cockpit").remove_node()
    if not has_node_names:
        for node in model.find_all_matches("**/*"):
            node.name = "node"
    apply_shaders(model, LOW)
    model.reparent_to(root)
    shadow = AircraftShadow(root, proxy, aircraft, FlatTerrain(), LOW)
    return model, WreckView(root, model, shadow, aircraft, FlatTerrain(), LOW)


def show_parts(view, names):
    """Part i is drawn (i + 1) * PART_SPACING_M above the cabin."""
    poses = tuple(
        PartPose(name, (0, 0, PART_SPACING_M * index), (1, 0, 0, 0))
        for index, name in enumerate(names, 1)
    )
    frame = FrameContext(0.0, Snapshot(detached_parts=poses), (0, 0, 0), (0, 0))
    view.update_parts(frame, (0, 0, 1))


def extract_skin_triangles(model):
    meshes = [mesh for mesh in model.find_all_matches("**/+GeomNode") if not mesh.is_hidden()]
    return extract_triangles(model, [m for m in meshes if m.name not in ("cap", "skin fragments")])


@pytest.mark.parametrize(
    ("name", "has_node_names"),
    [*((name, True) for name in list_aircraft_names()), ("pipit", False)],
)
def test_a_model_is_divided_among_its_parts_and_then_restored(name, has_node_names):
    aircraft = load_aircraft(name)
    layout = compute_breakup_layout(aircraft)
    model, view = create_wreck_view(aircraft, has_node_names)
    intact = extract_skin_triangles(model)

    show_parts(view, layout.parts)
    broken = extract_skin_triangles(model)
    assert measure_areas_m2(broken).sum() == pytest.approx(measure_areas_m2(intact).sum(), rel=0.1)
    body_indices = np.rint(broken[:, 0, 2] / PART_SPACING_M)
    width_m, length_m, _ = np.ptp(broken[body_indices == 0], axis=(0, 1))
    assert width_m < 0.25 * aircraft.span_m and length_m < 0.7 * aircraft.length_m
    for index, part in enumerate(layout.parts.values(), 1):
        size_m = np.ptp(broken[body_indices == index], axis=(0, 1))
        assert (size_m > 0.6 * np.array(part.boxes[0].size_m)).all()
    caps = [cap for cap in model.find_all_matches("**/cap") if isinstance(cap.node(), GeomNode)]
    assert len(caps) == 2 * sum(part.cut is not None for part in layout.parts.values())

    show_parts(view, ())
    assert np.array_equal(extract_skin_triangles(model), intact)


def test_the_blob_shadow_loses_only_the_detached_wing():
    aircraft = load_aircraft("pipit")
    _, proxy = load_model(aircraft.model_path)
    masked = mask_shadow_coverage(proxy, compute_breakup_layout(aircraft), ["left_wing"])
    outboard = len(masked) // 3
    assert proxy.coverage[:, :outboard, :3].any() and not masked[:, :outboard, :3].any()
    assert np.array_equal(masked[:, -outboard:], proxy.coverage[:, -outboard:])
