"""Draws the settlements, sites and windsocks that are near the camera."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
from panda3d.core import BoundingSphere, Geom, NodePath, PTA_LVecBase4f

from game.common.coordinates import ZERO, Vector
from game.render.frame_context import FrameContext
from game.render.meshes import attach_geom, disable_culling, make_geom, make_grid_indices
from game.render.quality import QualityPreset
from game.render.scenery.blob_shadows import create_blob_shadows
from game.render.scenery.instancing import NO_INSTANCES, InstanceArray
from game.render.scenery.settlements.builder import Detail, FixtureBuilder
from game.render.scenery.settlements.building_meshes import STORE_SIGN_TEXT
from game.render.scenery.settlements.ground import TroddenMask, make_soil_texture
from game.render.scenery.settlements.materials import (
    ORANGE,
    SIGN_ROW_COUNT,
    WHITE,
    make_material_texture,
)
from game.render.scenery.settlements.view import (
    DRAW_DISTANCE_M,
    SettlementView,
    apply_worn_ground_state,
)
from game.render.scenery.settlements.yard_meshes import MAST_HEIGHT_M
from game.render.scenery.vegetation_chunks import pack_instances
from game.render.shader_constants import WINDSOCK_BAND_COUNT, WINDSOCK_LENGTH_M
from game.render.shader_loader import FAR_PLANE_M, enable_shadow_casting, load_shader
from game.render.uniform_arrays import make_vector_array
from game.world.scatter import BIRCH, ScatterInstances
from game.world.settlements.fixtures import Fixture, Layout
from game.world.settlements.settlement import Settlement
from game.world.settlements.site import SITE_RADIUS_M
from game.world.sites.camp import SiteCamp
from game.world.terrain import Terrain
from game.world.wind import Wind

# Distances to a settlement's centre. It loads one step per frame of approach from the first, and
# at once from the second, which happens only when the camera jumps.
LOAD_DISTANCE_M = DRAW_DISTANCE_M + SITE_RADIUS_M + 900.0
URGENT_DISTANCE_M = 2000.0
SELECTION_INTERVAL_M = 100.0
MESH_UPDATE_INTERVAL_M = 2.0
BLOB_SHADOW_RANGE_M = 700.0
MIN_BLOB_SHADOW_RADIUS_M = 1.5
SITE_REQUEST_FRAME = 90  # late enough that deriving the water sites does not slow the start
_WINDSOCK_SIDE_COUNT = 8


class PropRenderer:
    """Also sets the uniforms of trodden_ground.glsl on `parent`."""

    def __init__(self, parent: NodePath, terrain: Terrain, quality: QualityPreset) -> None:
        self._parent, self._terrain, self._quality = parent, terrain, quality
        self._node = parent.attach_new_node("props")
        self._node.set_shader(load_shader("settlement", quality))
        villages = [strip.name for strip in terrain.strips if strip.kind == "village_field"]
        self._sign_texts = [STORE_SIGN_TEXT, *villages][:SIGN_ROW_COUNT]
        self._node.set_shader_inputs(
            materials=make_material_texture(self._sign_texts, quality.terrain_trilinear_filtering),
            soil=make_soil_texture(quality.terrain_trilinear_filtering),
            range_m=DRAW_DISTANCE_M,
        )
        self._bound_mask = TroddenMask(Layout((Fixture("marker", 0j, 1j, 0),), ()))
        self._bound_mask.bind_uniforms(parent)
        self._warmup_node = self._attach_warmup_node()
        self._blob_shadows = (
            None
            if quality.shadow_maps
            else create_blob_shadows(parent, quality, BLOB_SHADOW_RANGE_M)
        )
        self._views: dict[Settlement | SiteCamp, SettlementView] = {}  # nearest first
        self._windsocks: dict[Settlement | SiteCamp, list[tuple[Vector, PTA_LVecBase4f]]] = {}
        self._selection_position = self._mesh_position = (math.inf, 0.0, 0.0)
        self._origin = (math.inf, 0.0)
        self._previous_camera = complex(math.inf)
        self._settlements: list[Settlement | SiteCamp] = [
            *terrain.settlements,
            *(SiteCamp(terrain, site, None) for site in terrain.snowfields),
        ]
        self._has_docks, self._frame_count = False, 0

    def update_groups(self, frame: FrameContext, wind: Wind) -> None:
        if self._warmup_node and self._selection_position[0] != math.inf:
            self._warmup_node.remove_node()
        if not self._has_docks:
            self._poll_docks()
        moved_m = math.dist(frame.camera_position, self._selection_position)
        if moved_m > SELECTION_INTERVAL_M or frame.origin != self._origin:
            self._selection_position, self._origin = frame.camera_position, frame.origin
            self._select_settlements(frame)
        if loading := self._find_view_to_load(complex(*frame.camera_position[:2])):
            loading.advance_loading()
        if (
            loading
            or math.dist(frame.camera_position, self._mesh_position) > MESH_UPDATE_INTERVAL_M
        ):
            self._mesh_position = frame.camera_position
            for view in self._views.values():
                view.update_meshes(frame.camera_position)
        for windsocks in self._windsocks.values():
            for mouth, wind_uniform in windsocks:
                wind_uniform[0] = (*wind.sample_velocity(*mouth, frame.snapshot.t), 0.0)

    def _poll_docks(self) -> None:
        """Add the docks once they exist. A flight on wheels leaves them to a worker thread."""
        terrain = self._terrain
        self._frame_count += 1
        if terrain.are_water_sites_derived:
            self._has_docks, self._origin = True, (math.inf, 0.0)  # forces a new selection
            for site, dock in zip(terrain.water_sites, terrain.docks, strict=True):
                self._settlements.append(SiteCamp(terrain, site, dock))
        elif self._frame_count == SITE_REQUEST_FRAME:
            executor = ThreadPoolExecutor(1)
            executor.submit(lambda: terrain.water_sites)
            executor.shutdown(wait=False)

    def _find_view_to_load(self, camera: complex) -> SettlementView | None:
        """Return the nearest unloaded view that is in range, or that `camera` is approaching."""
        previous, self._previous_camera = self._previous_camera, camera
        for settlement, view in self._views.items():
            limit_m = max(DRAW_DISTANCE_M + SITE_RADIUS_M, abs(settlement.centre - previous))
            if not view.is_loaded and abs(settlement.centre - camera) < limit_m:
                return view
        return None

    def _select_settlements(self, frame: FrameContext) -> None:
        camera = complex(*frame.camera_position[:2])
        old_views, self._views = self._views, {}
        for settlement in sorted(self._settlements, key=lambda s: abs(s.centre - camera)):
            distance_m = abs(settlement.centre - camera)
            if distance_m > LOAD_DISTANCE_M + 2 * SELECTION_INTERVAL_M * (settlement in old_views):
                continue
            view = old_views.pop(settlement, None) or self._create_view(settlement)
            self._views[settlement] = view
            view.node.set_pos(frame.to_scene_position(view.origin))
            while distance_m < URGENT_DISTANCE_M and not view.is_loaded:
                view.advance_loading()
        for settlement, view in old_views.items():
            view.node.remove_node()
            del self._windsocks[settlement]
        # Plants and blob shadows have short ranges, so the nearest settlement is enough for them.
        for settlement, view in list(self._views.items())[:1]:
            if view.is_loaded and view.mask and view.mask is not self._bound_mask:
                self._bound_mask = view.mask
                view.mask.bind_uniforms(self._parent)
                if self._blob_shadows:
                    self._blob_shadows.set_instances(_pack_shadows(settlement, self._terrain))

    def _create_view(self, settlement: Settlement | SiteCamp) -> SettlementView:
        name = settlement.strip.name
        sign_row = self._sign_texts.index(name) if name in self._sign_texts else 0
        view = SettlementView(self._node, settlement, self._terrain, self._quality, sign_row)
        self._windsocks[settlement] = []
        for prop in settlement.props:
            if prop.kind == "windsock":
                mouth = (*prop.position[:2], prop.position[2] + MAST_HEIGHT_M)
                position = np.subtract(mouth, view.origin).tolist()
                self._windsocks[settlement].append(
                    (mouth, self._attach_windsock(view.node, position))
                )
        return view

    def _attach_windsock(self, parent: NodePath, position: Sequence[float]) -> PTA_LVecBase4f:
        """Return the uniform that takes the wind's velocity."""
        wind_uniform = make_vector_array(1)
        windsock = attach_geom(parent, "windsock", _build_windsock_mesh())
        windsock.set_pos(*position)
        windsock.set_two_sided(True)
        windsock.set_shader(load_shader("windsock", self._quality))
        windsock.set_shader_input("wind", wind_uniform)
        enable_shadow_casting(windsock)
        return wind_uniform

    def _attach_warmup_node(self) -> NodePath:
        """The node is drawn off screen in the first frame, so no shader is compiled in flight."""
        node, builder = self._node.attach_new_node("warmup"), FixtureBuilder()
        node.set_z(-FAR_PLANE_M)
        disable_culling(node)
        builder.add_box(ZERO, (1, 1, 1), WHITE, Detail.LARGE)
        enable_shadow_casting(attach_geom(node, "fixture", builder.build_geom(Detail.LARGE)))
        triangle = make_geom((0, 1, 2), np.identity(3), wear=np.ones(6), sediment=np.ones(6))
        apply_worn_ground_state(attach_geom(node, "paths", triangle), self._quality)
        self._attach_windsock(node, ZERO)
        return node


def _pack_shadows(settlement: Settlement | SiteCamp, terrain: Terrain) -> InstanceArray:
    """Return the instance data of the fixtures that are large enough for a blob shadow."""
    rows = []
    for fixture in settlement.get_layout().fixtures:
        size = (2.0, 1.6) if fixture.kind in ("tent", "tarp") else fixture.size[1:3]
        if size[1] > MIN_BLOB_SHADOW_RADIUS_M:
            rows.append((fixture.position.real, fixture.position.imag, *size))
    if not rows:
        return NO_INSTANCES
    east, north, height, radius = np.array(rows).T
    base, species = terrain.get_elevations_m(east, north), np.full(len(rows), BIRCH, np.uint8)
    return pack_instances(ScatterInstances(east, north, base, height, radius, species, 0 * east))


@cache
def _build_windsock_mesh() -> Geom:
    """x and y are a unit circle, and z is the fraction of the length from the mouth."""
    fractions = np.linspace(0, 1, WINDSOCK_BAND_COUNT + 1).repeat(2)[1:-1]
    ring = np.exp(2j * np.pi * np.linspace(0, 1, _WINDSOCK_SIDE_COUNT + 1))
    vertices = [(point.real, point.imag, fraction) for fraction in fractions for point in ring]
    colours = [
        (*(WHITE if row // 2 % 2 else ORANGE).colour, 1.0)
        for row in range(len(fractions))
        for _ in ring
    ]
    geom = make_geom(make_grid_indices(len(fractions), len(ring)), vertices, color=colours)
    geom.set_bounds(BoundingSphere(ZERO, 1.2 * WINDSOCK_LENGTH_M))
    return geom
