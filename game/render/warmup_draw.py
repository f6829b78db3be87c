"""An invisible draw in a scene's first frame, so that no shader is compiled during flight."""

from collections.abc import Callable, Iterable

import numpy as np
from panda3d.core import (
    CallbackNode,
    GeomDrawCallbackData,
    GraphicsOutput,
    NodePath,
    PythonCallbackObject,
    ScissorAttrib,
    WeakNodePath,
)

from game.platform import release_shader_sources
from game.render.meshes import attach_geom, disable_culling, make_geom
from game.render.quality import QualityPreset
from game.render.scenery.draw_order import DrawLayer
from game.render.shader_loader import load_shader

_NODE_NAME = "warmup draw"
_RELEASE_LAYERS = (DrawLayer.DETAIL_FLUSH, DrawLayer.NEAR_FLUSH, DrawLayer.CLOUDS)


def attach_warmup_draw(
    root: NodePath, parts: Iterable[NodePath], window: GraphicsOutput, quality: QualityPreset
) -> None:
    """Draw a copy of `parts` into an empty scissor rectangle, in the next frame that draws `root`.

    Call it before their first update, which hides the cockpit and every empty instance batch.
    """
    group = NodePath(_NODE_NAME)
    node = group.attach_new_node("scissored")
    for part in parts:
        part.copy_to(node)
    group.reparent_to(root)
    node.set_attrib(ScissorAttrib.make(0, 0, 0, 0))
    disable_culling(group)
    # A wreck's caps and dropped cargo use this shader, and have no node until they appear.
    axes = np.identity(3)
    for channel_count in (3, 4):  # llvmpipe compiles a variant for each vertex format.
        triangle = make_geom((0, 1, 2), axes, normal=axes, color=np.ones((3, channel_count)))
        attach_geom(node, "triangle", triangle).set_shader(load_shader("vertex_colour", quality))
    # The last draw's scissor rectangle also clips the multisample resolve, so a triangle with no
    # area and no scissor is drawn last.
    last_node = attach_geom(group, "last", make_geom((0, 0, 0), axes, normal=axes, color=axes))
    last_node.set_shader(load_shader("vertex_colour", quality))
    last_node.set_bin("unsorted", 0)
    weak_root = WeakNodePath(root)  # A strong reference from its own callback would never be freed.

    def release_uploaded_data() -> None:
        _release_ram_images(window)
        release_shader_sources(window)
        # This frame has already been culled, so the rest of the copy is still drawn.
        weak_root.get_node_path().find_all_matches(_NODE_NAME).detach()

    for layer in _RELEASE_LAYERS:
        layer.assign_node(node.attach_new_node(_make_callback_node(release_uploaded_data)))


def _release_ram_images(window: GraphicsOutput) -> None:
    """Panda3D waits for the next frame, so this frame would hold every texture twice."""
    gsg = window.get_gsg()
    for texture in gsg.get_prepared_textures():
        if not (texture.keep_ram_image or texture.was_image_modified(gsg.prepared_objects)):
            texture.clear_ram_image()


def _make_callback_node(callback: Callable[[], None]) -> CallbackNode:
    def run_callback(callback_data: GeomDrawCallbackData) -> None:
        callback_data.set_lost_state(False)
        callback()

    node = CallbackNode("release")
    node.draw_callback = PythonCallbackObject(run_callback)
    return node
