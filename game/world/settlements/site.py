"""The ground around one strip, and what already occupies it."""

from collections import Counter
from collections.abc import Sequence
from random import Random

import numpy as np

from game.world import grid
from game.world.grid import Float16Array, Grid
from game.world.obstacle_clearance import SIDE_CLEARANCE_M, compute_corridor_half_width_m
from game.world.portable_math import compute_direction
from game.world.settlements.fixtures import FIXTURE_SIZES, Fixture, FixtureKind, Path, Points
from game.world.strip import Strip
from game.world.terrain import Obstacle

SITE_RADIUS_M = 320.0  # the half-width of the square that a settlement stays within
# No obstacle is closer than the first to a strip's edge, or than the second to its centreline.
OBSTACLE_SETBACK_M, OBSTACLE_CENTRELINE_SETBACK_M = 14.0, 24.0
MAX_GRADIENT = 0.2
PATH_STEP_M = 2.0
_RASTER_STEP_M = 8.0
_PATH_CLEARANCE_M = 0.7
_RELAXATION_COUNT = 5


class Site:
    """Accepts a fixture only on dry, level, unoccupied ground that aircraft do not use."""

    def __init__(
        self,
        strip: Strip,
        centre: complex,
        heights: Grid,
        shore: Float16Array,
        scatter: Sequence[Obstacle],
        rng: Random,
    ) -> None:
        self.strip, self.rng, self.shore = strip, rng, shore
        self.axis = complex(*compute_direction(strip.heading_deg))
        self.fixtures: list[Fixture] = []
        self.paths: list[Path] = []
        self._strip_centre = complex(strip.east_m, strip.north_m)
        self._variant_counts: Counter[FixtureKind] = Counter()
        self._variant_offset = int(rng.random() * 1000)

        offsets_m = np.arange(-SITE_RADIUS_M, SITE_RADIUS_M + 1, _RASTER_STEP_M)
        self.nodes: Points = centre + offsets_m + 1j * offsets_m[:, None]
        self.shore_distances_m = grid.sample_bilinear(shore, self.nodes.real, self.nodes.imag)
        elevations_m = grid.sample_bilinear(heights, self.nodes.real, self.nodes.imag)
        north_gradients, east_gradients = np.gradient(elevations_m, _RASTER_STEP_M)
        self._is_level = np.asarray(north_gradients**2 + east_gradients**2 < MAX_GRADIENT**2)

        # Discs that fixtures avoid. Paths avoid those that are not themselves part of a path.
        self._centres = np.array([complex(o.east_m, o.north_m) for o in scatter], np.complex128)
        self._radii_m = np.array([obstacle.radius_m for obstacle in scatter])
        self._blocks_paths = np.ones(len(scatter), np.bool_)

    def to_world(self, along_m: float, right_m: float) -> complex:
        return self._strip_centre + self.axis * complex(along_m, -right_m)

    def compute_offsets_m(self, position: complex) -> tuple[float, float]:
        offset = (position - self._strip_centre) * self.axis.conjugate()
        return offset.real, -offset.imag

    def add_fixture(self, kind: FixtureKind, position: complex, facing: complex) -> Fixture:
        """Add a fixture without checking the ground."""
        self._variant_counts[kind] += 1
        fixture = Fixture(kind, position, facing, self._variant_offset + self._variant_counts[kind])
        self.fixtures.append(fixture)
        self._add_discs(np.array([position]), fixture.size.radius_m, blocks_paths=True)
        return fixture

    def try_fixture(self, kind: FixtureKind, position: complex, facing: complex) -> Fixture | None:
        size = FIXTURE_SIZES[kind]
        cell = (position - complex(self.nodes[0, 0])) / _RASTER_STEP_M
        row, column = round(cell.imag), round(cell.real)
        if (
            min(row, column) >= 0
            and max(row, column) < len(self.nodes)
            and self._is_level[row, column]
            and self.shore_distances_m[row, column] > size.radius_m + _RASTER_STEP_M
            and self.is_free(kind, position)
        ):
            return self.add_fixture(kind, position, facing)
        return None

    def is_free(self, kind: FixtureKind, position: complex) -> bool:
        """Return whether `position` is clear of the strip, its approaches and all discs."""
        size = FIXTURE_SIZES[kind]
        along_m, right_m = self.compute_offsets_m(position)
        setback_m = self.strip.width_m / 2 + SIDE_CLEARANCE_M
        if size.obstacle_height_m:
            setback_m = max(
                self.strip.width_m / 2 + OBSTACLE_SETBACK_M, OBSTACLE_CENTRELINE_SETBACK_M
            )
        if (beyond_m := abs(along_m) + size.radius_m - self.strip.length_m / 2) > 0:
            setback_m = max(setback_m, float(compute_corridor_half_width_m(np.array(beyond_m))))
        return abs(right_m) - size.radius_m > setback_m and not np.count_nonzero(
            np.abs(self._centres - position) < self._radii_m + size.radius_m
        )

    def add_path(self, start: complex, end: complex, is_lane: bool = False) -> None:
        """Add a winding path that bends around obstacles and stops at water."""
        length_m = abs(end - start)
        fractions = np.linspace(0, 1, int(length_m / PATH_STEP_M) + 3)
        knots = np.linspace(0, 1, int(length_m / (25 if is_lane else 9)) + 3)
        sways_m = [0.0, *(self.rng.uniform(-1, 1) for _ in knots[2:]), 0.0]
        leftward = 1j * (end - start) / length_m
        sway = leftward * min(length_m / 6, 1.0) * np.interp(fractions, knots, sways_m)
        points = start + (end - start) * fractions + sway

        is_near = np.abs(self._centres - (start + end) / 2) < length_m / 2 + self._radii_m + 3
        is_near &= self._blocks_paths
        centres, radii_m = self._centres[is_near], self._radii_m[is_near] + _PATH_CLEARANCE_M
        sides = np.sign(((start - centres) * leftward.conjugate()).real)
        for _ in range(_RELAXATION_COUNT):
            points[1:-1] = (points[:-2] + 2 * points[1:-1] + points[2:]) / 4
            # Slide each point sideways out of a disc, on the side where the straight line passes.
            offsets = (points[1:-1, None] - centres) * leftward.conjugate()
            half_chords_m = np.sqrt(np.maximum(radii_m**2 - offsets.imag**2, 0.0))
            shifts_m = (sides * half_chords_m - offsets.real) * (np.abs(offsets) < radii_m)
            points[1:-1] += leftward * shifts_m.sum(axis=1)
        is_wet = grid.sample_bilinear(self.shore, points.real, points.imag) < 0.5
        points = points[: is_wet.argmax()] if is_wet.any() else points
        if len(points) > 1:
            self.paths.append(Path(points, is_lane))
            self._add_discs(points, 1.3 if is_lane else 0.6, blocks_paths=False)

    def _add_discs(self, centres: Points, radius_m: float, blocks_paths: bool) -> None:
        self._centres = np.concatenate([self._centres, centres])
        self._radii_m = np.concatenate([self._radii_m, [radius_m] * len(centres)])
        self._blocks_paths = np.concatenate([self._blocks_paths, [blocks_paths] * len(centres)])
