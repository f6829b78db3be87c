"""Draws a model's windows as the pilot sees them."""

from panda3d.core import GeomNode, NodePath, RenderState, TransparencyAttrib

from game.render.aircraft.model import find_part
from game.render.quality import QualityPreset
from game.render.shader_loader import REFLECTION_CAMERA_MASK, SHADOW_CAMERA_MASK, load_shader


def attach_cabin_glass(model: NodePath, cockpit: NodePath, quality: QualityPreset) -> None:
    """Copy the transparent meshes of the node `glass` under `cockpit`."""
    panes = cockpit.attach_new_node("cabin_glass")
    for mesh in find_part(model, "glass").find_all_matches("**/+GeomNode"):
        node, copy = mesh.node(), GeomNode("pane")
        assert isinstance(node, GeomNode)
        for index, state in enumerate(node.get_geom_states()):
            if state.has_attrib(TransparencyAttrib):
                copy.add_geom(node.get_geom(index).make_copy(), RenderState.make_empty())
        panes.attach_new_node(copy).set_mat(model, mesh.get_mat(model))
    panes.set_shader(load_shader("cabin_glass", quality))
    panes.set_two_sided(True)
    panes.set_transparency(TransparencyAttrib.M_alpha)
    panes.set_depth_write(False)
    panes.set_bin("transparent", 0)
    panes.hide(SHADOW_CAMERA_MASK | REFLECTION_CAMERA_MASK)
