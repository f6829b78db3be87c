"""The fixtures of a site: its lane markers, and its dock and cabin or its tent."""

from collections.abc import Iterator
from random import Random

from game.common.coordinates import Vector
from game.world.portable_math import compute_direction
from game.world.region import Prop
from game.world.settlements.fixtures import Fixture, FixtureKind, Layout
from game.world.settlements.site import Site
from game.world.sites.dock import CABIN_SETBACK_M, SHORE_DISTANCES_M, Dock, list_scatter_obstacles
from game.world.strip import Strip
from game.world.terrain import Terrain

MARKER_MARGIN_M = 4.0  # outside the lane's edge
_BUOY_SPACING_M, _FLAG_SPACING_M = 90.0, 30.0
_SHORE_KINDS: tuple[FixtureKind, ...] = (
    "shed", "fuel_tank", "woodpile", "fish_rack", "outhouse", "fire_ring", "table",
)  # fmt: skip
_ATTEMPT_COUNT = 12


class SiteCamp:
    """Has the interface of `Settlement` that the renderer uses. No fixture of it is solid."""

    def __init__(self, terrain: Terrain, site: Strip, dock: Dock | None) -> None:
        self.strip = site
        if dock:
            centre = dock.get_position(0.0, -dock.shore_distance_m)
            east_m, north_m, _ = dock.get_position(8.0, -dock.shore_distance_m - 1.5)
        else:
            centre = site.get_position(site.length_m / 2)
            east_m, north_m, _ = site.get_position(site.length_m / 2 - 60, -site.width_m / 2 - 18)
        self.centre = _to_complex(centre)
        mast = east_m, north_m, terrain.get_elevation_m(east_m, north_m)
        self.props = (Prop("windsock", mast, 0.0, 0),)
        self._fixtures = [Fixture("windsock", _to_complex(mast), 1j, 0), *iter_lane_markers(site)]
        self._terrain, self._dock = terrain, dock
        self._layout: Layout | None = None

    def advance_layout(self) -> bool:
        self.get_layout()
        return True

    def get_layout(self) -> Layout:
        if self._layout is None:
            fixtures, paths = (
                _plan_waterfront(self._terrain, self.strip, self._dock)
                if self._dock
                else _plan_snow_camp(self.strip)
            )
            self._layout = Layout((*self._fixtures, *fixtures), paths)
        return self._layout


def iter_lane_markers(site: Strip) -> Iterator[Fixture]:
    """Yield evenly spaced pairs. The variant is 1 at a threshold, 2 at a closed end, else 0."""
    is_snow = site.kind == "snowfield"
    axis = complex(*compute_direction(site.heading_deg))
    gap_count = round(site.length_m / (_FLAG_SPACING_M if is_snow else _BUOY_SPACING_M))
    variants = [1, *[0] * (gap_count - 1), 1 if len(site.corridors) == 2 else 2]
    for index, variant in enumerate(variants):
        along_m = site.length_m * (index / gap_count - 0.5)
        for side in (-1, 1):
            position = site.get_position(along_m, side * (site.width_m / 2 + MARKER_MARGIN_M))
            # A flag extends to the right of its facing, and so away from the lane.
            yield Fixture(
                "flag" if is_snow else "buoy", _to_complex(position), axis * side, variant
            )


def _plan_snow_camp(site: Strip) -> Layout:
    position = site.get_position(site.length_m / 2 + 5, site.width_m / 2 + 20)
    facing = complex(*compute_direction(site.heading_deg)) * 1j
    return Layout((Fixture("snow_tent", _to_complex(position), facing, 1),), ())


def _plan_waterfront(terrain: Terrain, strip: Strip, dock: Dock) -> Layout:
    edge = _to_complex(dock.get_position(0.0, -dock.shore_distance_m))
    forward = complex(*compute_direction(dock.heading_deg))
    offshore = forward * -1j * dock.berth_side
    rng, obstacles = Random(strip.name), list_scatter_obstacles(terrain, edge)
    site = Site(strip, edge, terrain.heights, terrain.shore, obstacles, rng)

    def to_world(along_m: float, inland_m: float) -> complex:
        return edge + forward * along_m - offshore * inland_m

    cabin = site.add_fixture("cabin", to_world(0, CABIN_SETBACK_M), offshore)
    site.add_path(cabin.to_world(0, cabin.size.door_m), to_world(0, 1))
    site.add_fixture("lamp_post", _to_complex(dock.lamp_post_position), forward)
    site.add_fixture("drums", to_world(4, 2.5), offshore)
    site.add_fixture("canoe", to_world(-7, 1.5), offshore * complex(0.92, 0.39))
    site.add_fixture("skiff", to_world(-2.2, 4.5 - dock.shore_distance_m), offshore)
    for kind in _SHORE_KINDS:
        for _ in range(_ATTEMPT_COUNT):
            position = to_world(rng.uniform(-22, 22), rng.uniform(8, 24))
            if fixture := site.try_fixture(kind, position, offshore):
                if fixture.size.door_m:
                    site.add_path(fixture.to_world(0, fixture.size.door_m), to_world(0, 5))
                break
    centre = complex(dock.east_m, dock.north_m)
    variant = SHORE_DISTANCES_M.index(dock.shore_distance_m)
    structures = (
        Fixture("dock", centre, -offshore, 0),
        Fixture("gangway", centre - offshore * dock.width_m / 2, -offshore, variant),
    )
    return Layout((*site.fixtures, *structures), tuple(site.paths))


def _to_complex(position: Vector) -> complex:
    return complex(position[0], position[1])
