"""One strip's village or camp, laid out on first use."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING

import numpy as np

from game.world import grid
from game.world.grid import Float16Array, Grid
from game.world.scatter import TILE_SIZE_M, ScatterGenerator
from game.world.settlements.fixtures import FixtureKind, Layout
from game.world.settlements.planner import plan_settlement
from game.world.settlements.site import SITE_RADIUS_M, Site
from game.world.strip import Strip
from game.world.terrain import Obstacle, ObstacleKind

if TYPE_CHECKING:  # region.py imports this module.
    from game.world.region import Prop

_TILE_COUNT = int(2 * SITE_RADIUS_M // TILE_SIZE_M) + 2
_OBSTACLE_KINDS: dict[FixtureKind, ObstacleKind] = {
    "aircraft": "parked_aircraft",
    "radio_mast": "radio_mast",
    "fuel_tank": "fuel_tank",
}


class Settlement:
    def __init__(
        self,
        strip: Strip,
        props: Sequence[Prop],
        heights: Grid,
        shore: Float16Array,
        scatter: ScatterGenerator,
    ) -> None:
        self.strip, self.props, self._heights = strip, props, heights
        anchors = [prop for prop in props if prop.kind not in ("marker", "windsock")] or props
        self.centre = sum(complex(*prop.position[:2]) for prop in anchors) / len(anchors)
        self._layouts: list[Layout] = []
        # The generator holds no reference to `self`, which would be a cycle.
        self._steps = _iter_steps(self._layouts, strip, props, self.centre, heights, shore, scatter)

    def advance_layout(self) -> bool:
        """Do a millisecond or two of the layout's work, and return whether it is complete."""
        next(self._steps, None)
        return bool(self._layouts)

    def get_layout(self) -> Layout:
        while not self.advance_layout():
            pass
        return self._layouts[0]

    def overlaps_tile(self, i: int, j: int) -> bool:
        offset = complex(i + 0.5, j + 0.5) * TILE_SIZE_M - self.centre
        return max(abs(offset.real), abs(offset.imag)) < SITE_RADIUS_M + TILE_SIZE_M / 2 + 8

    @cached_property
    def obstacles(self) -> list[Obstacle]:
        """The solid fixtures, other than the generator's buildings."""
        prop_positions = {complex(*prop.position[:2]) for prop in self.props}
        solids = [
            fixture
            for fixture in self.get_layout().fixtures
            if fixture.size.obstacle_height_m and fixture.position not in prop_positions
        ]
        positions = np.array([fixture.position for fixture in solids], np.complex128)
        bases_m = grid.sample_bicubic(self._heights, positions.real, positions.imag).tolist()
        return [
            Obstacle(
                _OBSTACLE_KINDS.get(solid.kind, "building"),
                solid.position.real,
                solid.position.imag,
                base_m,
                solid.size.obstacle_height_m,
                solid.size.obstacle_radius_m,
            )
            for solid, base_m in zip(solids, bases_m, strict=True)
        ]


def _iter_steps(
    layouts: list[Layout],
    strip: Strip,
    props: Sequence[Prop],
    centre: complex,
    heights: Grid,
    shore: Float16Array,
    scatter: ScatterGenerator,
) -> Iterator[None]:
    """Append the layout to `layouts` in the last step."""
    i, j = (int((m - SITE_RADIUS_M) // TILE_SIZE_M) for m in (centre.real, centre.imag))
    obstacles = scatter.generate_boulders(i, j, _TILE_COUNT).to_obstacles("boulder")
    yield
    obstacles += scatter.generate_trees(i, j, _TILE_COUNT).to_obstacles("tree")
    yield
    rng = Random(f"{strip.name} {round(strip.east_m)} {round(strip.north_m)}")
    site = Site(strip, centre, heights, shore, obstacles, rng)
    yield
    yield from plan_settlement(site, props)
    layouts.append(Layout(tuple(site.fixtures), tuple(site.paths)))
