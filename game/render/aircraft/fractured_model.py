"""The geometry of a broken model, which is prepared in small steps before it is needed."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

import numpy as np
from panda3d.core import Geom, GeomNode, NodePath, TransparencyAttrib

from game.aircraft.breakup_layout import BreakupLayout, PartName
from game.render.aircraft.fracture import build_cap, divide_triangles
from game.render.aircraft.mesh_cutting import BODY_POSITION, VertexLayout, read_geom
from game.render.aircraft.shadow_proxy import ShadowProxy, build_shadow_proxy
from game.render.aircraft.skin_fragments import SkinSample, measure_areas_m2, sample_skin
from game.world.terrain import FloatArray

TRIANGLES_PER_STEP = 1500
MAX_SHADOW_TRIANGLES = 20_000
MESH_INDEX_TAG = "mesh_index"
# Meshes under these optional nodes are never cut. None is the cabin.
PARTS_BY_NODE_NAME: dict[str, PartName | None] = {
    "pilot": None,
    "propeller": "engine",
    "propeller_disc": "engine",
    "leg_left": "left_gear",
    "leg_right": "right_gear",
    "leg_nose": "nose_gear",
    "float_struts": None,
    "float_left": "left_gear",
    "float_right": "right_gear",
    "ski_left": "left_gear",
    "ski_right": "right_gear",
    "ski_nose": "nose_gear",
}

type IndexedGeoms = list[tuple[Geom, int]]  # each with the index of its original Geom


@dataclass
class FracturedMesh:
    path: NodePath
    node: GeomNode
    matrix: FloatArray  # to body axes, with the model's joints at rest
    ancestor_names: list[str]
    cabin: IndexedGeoms = field(default_factory=list)
    intact: dict[PartName, IndexedGeoms] = field(default_factory=lambda: defaultdict(list))
    stubs: dict[PartName, IndexedGeoms] = field(default_factory=lambda: defaultdict(list))
    detached: dict[PartName, IndexedGeoms] = field(default_factory=lambda: defaultdict(list))

    def list_remaining_geoms(self, detached_names: Collection[PartName]) -> IndexedGeoms:
        remaining = [
            self.stubs[name] if name in detached_names else geoms
            for name, geoms in self.intact.items()
        ]
        return self.cabin + [geom for geoms in remaining for geom in geoms]


class FracturedModel:
    """Construct it while the joints of `model` are at rest, then exhaust `iter_steps`."""

    def __init__(self, model: NodePath, layout: BreakupLayout) -> None:
        self._layout = layout
        self.meshes: list[FracturedMesh] = []
        self.caps: dict[PartName, tuple[Geom, Geom]] = {}  # of the stub, and of the part
        self.shadow_proxies: dict[PartName, ShadowProxy] = {}  # relative to the part's centre
        self.skin: SkinSample | None = None
        self._outlines: dict[PartName, list[FloatArray]] = defaultdict(list)
        self._casters: dict[PartName, list[FloatArray]] = defaultdict(list)
        for mesh in model.find_all_matches("**/+GeomNode"):
            node, names = mesh.node(), [ancestor.name for ancestor in mesh.get_ancestors()]
            assert isinstance(node, GeomNode)
            if "cockpit" not in names:
                mesh.set_tag(MESH_INDEX_TAG, str(len(self.meshes)))
                matrix = np.array(mesh.get_mat(model))
                self.meshes.append(FracturedMesh(mesh, node, matrix, names))

    def iter_steps(self) -> Iterator[bool]:
        for mesh in self.meshes:
            for index, geom in enumerate(mesh.node.get_geoms()):
                if geom.get_primitive_type() != Geom.PT_polygons:
                    continue
                layout, rows, indices = read_geom(geom, mesh.matrix)
                for start in range(0, len(indices), TRIANGLES_PER_STEP):
                    triangles = rows[indices[start : start + TRIANGLES_PER_STEP]]
                    self._divide_chunk(mesh, index, layout, triangles)
                    yield True
        for name, part in self._layout.parts.items():
            if part.cut and any(len(outline) for outline in self._outlines[name]):
                outline = np.concatenate(self._outlines.pop(name))
                self.caps[name] = (
                    build_cap(outline, part.cut, is_stub=True),
                    build_cap(outline, part.cut, is_stub=False),
                )
            if any(len(triangles) for triangles in self._casters[name]):
                triangles = np.concatenate(self._casters.pop(name)) - part.centre_m
                if len(triangles) > MAX_SHADOW_TRIANGLES:
                    order = measure_areas_m2(triangles).argsort()
                    triangles = triangles[order[-MAX_SHADOW_TRIANGLES:]]
                if np.ptp(triangles, axis=(0, 1)).max() > 0:
                    self.shadow_proxies[name] = build_shadow_proxy(triangles)
            yield True

    def _divide_chunk(
        self, mesh: FracturedMesh, index: int, layout: VertexLayout, triangles: FloatArray
    ) -> None:
        def add_geom(geoms: IndexedGeoms, triangles: FloatArray) -> None:
            if len(triangles):
                geoms.append((layout.build_geom(triangles), index))

        parts = self._layout.parts
        owners = [PARTS_BY_NODE_NAME[n] for n in mesh.ancestor_names if n in PARTS_BY_NODE_NAME]
        if owners and (owner := owners[0]) and owner in parts:
            add_geom(mesh.intact[owner], triangles)
            mesh.detached[owner].append(mesh.intact[owner][-1])
            if owner != "engine":
                self._casters[owner].append(triangles[..., BODY_POSITION])
            return
        if not owners and not mesh.node.get_geom_state(index).has_attrib(TransparencyAttrib):
            area_m2 = float(measure_areas_m2(triangles).sum())
            is_exterior = "cabin" not in mesh.ancestor_names
            if is_exterior and area_m2 > (self.skin.area_m2 if self.skin else 0.0):
                self.skin = sample_skin(triangles, layout, mesh.node.get_geom_state(index))
        # A model that has a leg's node needs no search for that leg by position.
        named = {PARTS_BY_NODE_NAME.get(n) for other in self.meshes for n in other.ancestor_names}
        names = [name for name, part in parts.items() if part.cut or name not in named]
        cabin, divided = divide_triangles(triangles, layout, self._layout, [] if owners else names)
        add_geom(mesh.cabin, cabin)
        for name, part_triangles in divided.items():
            add_geom(mesh.intact[name], part_triangles.intact)
            add_geom(mesh.stubs[name], part_triangles.stub)
            add_geom(mesh.detached[name], part_triangles.detached)
            self._outlines[name].append(part_triangles.outline[..., BODY_POSITION])
            self._casters[name].append(part_triangles.detached[..., BODY_POSITION])
