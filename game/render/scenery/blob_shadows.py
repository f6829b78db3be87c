"""Blob shadows of nearby objects, for presets without shadow maps."""

import numpy as np
from panda3d.core import ColorBlendAttrib, NodePath

from game.render.meshes import make_grid_indices
from game.render.quality import QualityPreset
from game.render.scenery.draw_order import DrawLayer
from game.render.scenery.instancing import InstanceBatch
from game.render.scenery.vegetation_meshes import repeat_mesh
from game.render.shader_loader import load_shader

_SHADOWS_PER_INSTANCE = 8
_SHADOW_PROFILE = ((0.0, 0.8), (0.25, 1.0), (0.6, 0.65), (1.0, 0.15))


def create_blob_shadows(parent: NodePath, quality: QualityPreset, range_m: float) -> InstanceBatch:
    """Return a batch for `pack_instances` data. Shadows fade out at `range_m` from the camera."""
    vertices = np.array([(side, *row) for row in _SHADOW_PROFILE for side in (-1, 1)])
    triangles = make_grid_indices(len(_SHADOW_PROFILE), 2).astype(np.intp)
    batch = InstanceBatch(
        parent,
        "blob shadows",
        repeat_mesh(_SHADOWS_PER_INSTANCE, triangles, vertices),
        _SHADOWS_PER_INSTANCE,
    )
    batch.node.set_shader(load_shader("blob_shadow", quality))
    batch.node.set_shader_input("range_m", range_m)
    batch.node.set_depth_write(False)
    blend = ColorBlendAttrib
    batch.node.set_attrib(blend.make(blend.M_add, blend.O_fbuffer_color, blend.O_zero))
    DrawLayer.BLOB_SHADOWS.assign_node(batch.node)
    return batch
