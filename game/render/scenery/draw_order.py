"""The draw order: cheap fragments first, so that the depth test rejects more expensive ones.

The nearest terrain is rarely occluded, so it is drawn before all else: see `make_flush_node`.
"""

from enum import IntEnum, auto

from panda3d.core import CullBinManager, NodePath

# Panda3D's opaque bin is 20 and its transparent bin is 30. The aircraft's is 28.
_PRE_OPAQUE_BIN, _POST_OPAQUE_BIN, _SKY_BIN = "detail_terrain", "scenery", "sky"
for _bin, _order in ((_PRE_OPAQUE_BIN, 18), (_POST_OPAQUE_BIN, 25), (_SKY_BIN, 29)):
    CullBinManager.get_global_ptr().add_bin(_bin, CullBinManager.BT_fixed, _order)


class DrawLayer(IntEnum):
    DETAIL_TERRAIN = auto()
    DETAIL_FLUSH = auto()
    TREE_MESHES = auto()
    SORTED_IMPOSTORS = auto()
    TREE_IMPOSTORS = auto()
    CLOUD_OCCLUDERS = auto()
    NEAR_TERRAIN = auto()
    NEAR_FLUSH = auto()
    FAR_TERRAIN = auto()
    FAR_FLUSH = auto()
    PATHS = auto()
    BLOB_SHADOWS = auto()
    CLOUDS_OVER_GEOMETRY = auto()  # also covers the sky's pixels, which SKY then overwrites
    SKY = auto()
    SUN = auto()
    CLOUDS = auto()
    FAR_BASE_SHEET = auto()
    LOWER_PUFFS = auto()
    TOP_SHEET = auto()
    UPPER_PUFFS = auto()
    NEAR_BASE_SHEET = auto()
    WISPS = auto()

    def assign_node(self, node: NodePath) -> None:
        if self < DrawLayer.TREE_MESHES:
            node.set_bin(_PRE_OPAQUE_BIN, self)
        elif self < DrawLayer.CLOUDS_OVER_GEOMETRY:
            node.set_bin(_POST_OPAQUE_BIN, self)
        else:
            node.set_bin(_SKY_BIN, self)
