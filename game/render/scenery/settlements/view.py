"""One settlement's nodes, which are built in small steps as the camera approaches."""

import cmath
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from random import Random

import numpy as np
from panda3d.core import LPoint3f, NodePath, TransparencyAttrib

from game.common.coordinates import Vector
from game.render.meshes import attach_geom
from game.render.quality import QualityPreset
from game.render.scenery.draw_order import DrawLayer
from game.render.scenery.settlements import (
    building_meshes,
    camp_meshes,
    site_meshes,
    vehicle_meshes,
    yard_meshes,
)
from game.render.scenery.settlements.builder import Detail, FixtureBuilder
from game.render.scenery.settlements.building_parts import FixtureContext
from game.render.scenery.settlements.ground import TroddenMask, iter_ground_geoms
from game.render.shader_constants import PATH_RANGE_M, PATH_RANGE_PER_HEIGHT
from game.render.shader_loader import enable_shadow_casting, load_shader
from game.world.settlements.fixtures import Fixture, FixtureKind
from game.world.settlements.settlement import Settlement
from game.world.sites.camp import SiteCamp
from game.world.terrain import Terrain

DRAW_DISTANCE_M = 2500.0
DETAIL_RANGE_FACTORS = (1.0, 3.0, 10.0)  # of `prop_detail_range_m`, for FINE, SMALL and MEDIUM
BLOCK_SIZE_M = 48.0
PRELOAD_M = 50.0  # A mesh is built this far before its range, and freed at twice this distance.

BuildFunction = Callable[[FixtureContext], None]
# These stand level on their foundations.
_LEVEL_BUILDERS: dict[FixtureKind, tuple[BuildFunction, Detail]] = {
    "house": (building_meshes.build_house, Detail.LARGE),
    "cabin": (building_meshes.build_cabin, Detail.LARGE),
    "store": (building_meshes.build_store, Detail.LARGE),
    "chapel": (building_meshes.build_chapel, Detail.LARGE),
    "hangar": (building_meshes.build_hangar, Detail.LARGE),
    "shed": (building_meshes.build_shed, Detail.LARGE),
    "outhouse": (building_meshes.build_outhouse, Detail.MEDIUM),
    "cache": (building_meshes.build_cache, Detail.MEDIUM),
    "windsock": (yard_meshes.build_windsock_mast, Detail.LARGE),
    "jetty": (vehicle_meshes.build_jetty, Detail.LARGE),
    "dock": (site_meshes.build_dock, Detail.LARGE),
    "gangway": (site_meshes.build_gangway, Detail.LARGE),
    "lamp_post": (site_meshes.build_lamp_post, Detail.MEDIUM),
    "buoy": (site_meshes.build_buoy, Detail.LARGE),
    "flag": (site_meshes.build_flag, Detail.LARGE),
}
# These follow the slope. The level is the coarsest at which any of their parts is drawn.
_SLOPING_BUILDERS: dict[FixtureKind, tuple[BuildFunction, Detail]] = {
    "tent": (camp_meshes.build_tent, Detail.LARGE),
    "snow_tent": (camp_meshes.build_tent, Detail.LARGE),  # It leaves no bare ground.
    "marker": (yard_meshes.build_marker, Detail.LARGE),
    "aircraft": (vehicle_meshes.build_aircraft, Detail.LARGE),
    "tarp": (camp_meshes.build_tarp, Detail.MEDIUM),
    "garden": (yard_meshes.build_garden, Detail.MEDIUM),
    "woodpile": (yard_meshes.build_woodpile, Detail.MEDIUM),
    "fish_rack": (yard_meshes.build_fish_rack, Detail.MEDIUM),
    "radio_mast": (yard_meshes.build_radio_mast, Detail.MEDIUM),
    "fuel_tank": (yard_meshes.build_fuel_tank, Detail.MEDIUM),
    "skiff": (vehicle_meshes.build_skiff, Detail.MEDIUM),
    "canoe": (vehicle_meshes.build_canoe, Detail.MEDIUM),
    "drums": (yard_meshes.build_drums, Detail.SMALL),
    "crates": (yard_meshes.build_crates, Detail.SMALL),
    "fire_ring": (camp_meshes.build_fire_ring, Detail.SMALL),
    "washing_line": (yard_meshes.build_washing_line, Detail.SMALL),
    "fence": (yard_meshes.build_fence, Detail.SMALL),
    "table": (yard_meshes.build_table, Detail.SMALL),
    "sled": (yard_meshes.build_sled, Detail.SMALL),
    "kennel": (building_meshes.build_kennel, Detail.SMALL),
}
FIXTURE_BUILDERS = _LEVEL_BUILDERS | _SLOPING_BUILDERS


class SettlementView:
    """Fixtures are merged into one mesh for each block of ground and level of detail."""

    def __init__(
        self,
        parent: NodePath,
        settlement: Settlement | SiteCamp,
        terrain: Terrain,
        quality: QualityPreset,
        sign_row: int,
    ) -> None:
        self._settlement, self._terrain, self._quality = settlement, terrain, quality
        self._sign_row = sign_row
        self.origin = (settlement.centre.real, settlement.centre.imag, 0.0)
        self.node = parent.attach_new_node("settlement")
        self.mask: TroddenMask | None = None
        self._ranges_m = np.array(
            [*(quality.prop_detail_range_m * f for f in DETAIL_RANGE_FACTORS), DRAW_DISTANCE_M]
        )
        self._builders: list[FixtureBuilder] = []
        # For each fixture, in order of block: its position, and the distance within which each
        # level of detail draws some of it.
        self._positions, self._reaches_m = np.empty((0, 3)), np.empty((0, len(Detail)))
        self._block_starts: list[int] = []
        self._meshes: dict[tuple[int, int], NodePath] = {}  # by block and level of detail
        self._decals: list[tuple[NodePath, LPoint3f, LPoint3f]] = []  # with their bounding boxes
        self._steps = self._iter_load_steps()
        self.is_loaded = False

    def advance_loading(self) -> None:
        next(self._steps, None)

    def update_meshes(self, camera_position: Vector) -> None:
        """Build every mesh that is in range, and at most one that soon will be."""
        self._cull_decals(camera_position)
        if not self._builders:
            return
        distances_m = np.linalg.norm(self._positions - camera_position, axis=1)
        margins_m = np.minimum.reduceat(
            distances_m[:, None] - self._reaches_m, self._block_starts
        ).tolist()
        may_preload = True
        for block, row in enumerate(margins_m):
            for level, margin_m in enumerate(row):
                mesh = self._meshes.get((block, level))
                if mesh is None:
                    if margin_m > PRELOAD_M * may_preload:
                        continue
                    mesh = self._meshes[block, level] = self._build_mesh(block, Detail(level))
                    may_preload = False
                if margin_m > 2 * PRELOAD_M:
                    self._meshes.pop((block, level)).remove_node()
                elif margin_m > 0:
                    mesh.stash()
                else:
                    mesh.unstash()

    def _cull_decals(self, camera_position: Vector) -> None:
        """Stash the decals that worn_ground.vert would fade out completely."""
        for decal, (x0, y0, z0), (x1, y1, z1) in self._decals:
            x, y, z = (a - b for a, b in zip(camera_position, self.origin, strict=True))
            distance_m = math.hypot(max(x0 - x, x - x1, 0), max(y0 - y, y - y1, 0))
            is_visible = distance_m < min(
                PATH_RANGE_PER_HEIGHT * (max(z - z0, z1 - z) + 1), PATH_RANGE_M
            )
            if is_visible:
                decal.unstash()
            else:
                decal.stash()

    def _iter_load_steps(self) -> Iterator[None]:
        while not self._settlement.advance_layout():
            yield
        layout = self._settlement.get_layout()
        blocks: dict[tuple[float, float], list[Fixture]] = defaultdict(list)
        for fixture in layout.fixtures:
            offsets_m = self._settlement.strip.compute_offsets_m(
                fixture.position.real, fixture.position.imag
            )
            blocks[offsets_m[0] // BLOCK_SIZE_M, offsets_m[1] // (2 * BLOCK_SIZE_M)].append(fixture)
        for fixtures in blocks.values():
            yield from self._record_block(fixtures)
        for geom in iter_ground_geoms(layout, self._terrain, self._settlement.centre):
            decal, low, high = attach_geom(self.node, "paths", geom), LPoint3f(), LPoint3f()
            decal.calc_tight_bounds(low, high)
            self._decals.append((decal, low, high))
            apply_worn_ground_state(decal, self._quality)
            yield
        self.mask = TroddenMask(layout)
        yield from self.mask.draw_layout()
        self.is_loaded = True

    def _record_block(self, fixtures: Sequence[Fixture]) -> Iterator[None]:
        builder, points = FixtureBuilder(), []
        value_counts = [builder.count_values()]
        for index, fixture in enumerate(fixtures):
            east_m, north_m = fixture.position.real, fixture.position.imag
            elevation_m, *gradients = self._terrain.get_tangent_plane(east_m, north_m)
            points.append((east_m, north_m, elevation_m))
            slope = complex(*gradients) * fixture.facing.conjugate()
            gradient = -slope.imag, slope.real
            build_fixture, builder.max_detail = FIXTURE_BUILDERS[fixture.kind]
            with builder.enter_frame(
                (east_m - self.origin[0], north_m - self.origin[1], elevation_m),
                90 - math.degrees(cmath.phase(fixture.facing)),
                gradient if fixture.kind in _SLOPING_BUILDERS else (0.0, 0.0),
            ):
                rng = Random(round(east_m * 37 + north_m * 1009))
                build_fixture(
                    FixtureContext(builder, rng, fixture.variant, gradient, self._sign_row)
                )
            value_counts.append(builder.count_values())
            if index % 8 == 7:
                yield
        radii_m = np.array([fixture.size.radius_m + 1 for fixture in fixtures])
        has_parts = np.diff(value_counts, axis=0) > 0
        reaches_m = np.where(has_parts, self._ranges_m + radii_m[:, None], -np.inf)
        self._block_starts.append(len(self._positions))
        self._positions = np.vstack([self._positions, points])
        self._reaches_m = np.vstack([self._reaches_m, reaches_m])
        self._builders.append(builder)
        yield

    def _build_mesh(self, block: int, detail: Detail) -> NodePath:
        mesh = attach_geom(self.node, detail.name, self._builders[block].build_geom(detail))
        mesh.set_shader_input("range_m", float(self._ranges_m[detail]))
        enable_shadow_casting(mesh)
        return mesh


def apply_worn_ground_state(node: NodePath, quality: QualityPreset) -> None:
    node.set_shader(load_shader("worn_ground", quality))
    node.set_transparency(TransparencyAttrib.M_alpha)
    node.set_depth_write(False)
    DrawLayer.PATHS.assign_node(node)
