"""Place each strip's props: a windsock, markers, fuel drums, and tents or buildings."""

import math

import numpy as np

from game.world import grid, obstacle_clearance
from game.world.grid import Grid
from game.world.portable_math import hypot
from game.world.region import BUILDING_SIZES_M, Prop, PropKind
from game.world.strip import Strip

MARKER_SPACING_M = 40.0

_DWELLINGS_BY_STRIP_KIND: dict[str, tuple[PropKind, ...]] = {
    "village_field": ("hangar", "house", "house", "cabin", "house", "house", "cabin", "house"),
    "gravel_bar": ("tent", "tent"),
    "beach": ("cabin", "tent"),
    "forest_slot": ("cabin", "cabin"),
    "ridge_top": ("tent",),
    "uphill": ("cabin",),
}
_CAMP_FIRE_OFFSET_M = 5.0


def make_props(
    strips: list[Strip], heights: Grid, shore: Grid, rng: np.random.Generator
) -> list[Prop]:
    return [
        prop
        for strip_index, strip in enumerate(strips)
        for prop in _PropPlacer(strip_index, strip, heights, shore, rng).place_props()
    ]


class _PropPlacer:
    def __init__(
        self, strip_index: int, strip: Strip, heights: Grid, shore: Grid, rng: np.random.Generator
    ) -> None:
        self._strip_index = strip_index
        self._strip = strip
        self._heights = heights
        self._shore = shore
        self._rng = rng
        self._props: list[Prop] = []

    def place_props(self) -> list[Prop]:
        strip, rng = self._strip, self._rng
        half_length_m, half_width_m = strip.length_m / 2, strip.width_m / 2
        side = max(
            (-1, 1), key=lambda s: self._get_shore_distance_m(*strip.get_position(0, 40 * s)[:2])
        )
        # Near the first threshold, visible from the start position and on short final.
        self._place_prop("windsock", -half_length_m + 45, -side * (half_width_m + 9), 3.0)
        # The apron is where aircraft stop after landing; at the home strip, where they start.
        apron_m = -half_length_m + 70 if self._strip_index == 0 else half_length_m * 0.55
        self._place_prop("drums", apron_m - 18, side * (half_width_m + 11), 4.0)
        dwellings = _DWELLINGS_BY_STRIP_KIND[strip.kind] * (2 if self._strip_index == 0 else 1)
        for index, kind in enumerate(dwellings):
            if kind == "hangar" and index:
                continue
            setback_m = (
                half_width_m + (22 if kind in BUILDING_SIZES_M else 14) + 26 * (index % 3 == 2)
            )
            dwelling_side = -side if index % 5 == 4 else side
            dwelling = self._place_prop(
                kind, apron_m + 19 * index, dwelling_side * setback_m, 6.0 + 2 * index
            )
            if dwelling and kind != "hangar" and (index < 2 or rng.random() < 0.2):
                self._add_smoke(dwelling)
        marker_count = round(strip.length_m / MARKER_SPACING_M) + 1
        self._props += [
            Prop(
                "marker", strip.get_position(along_m, right_m), strip.heading_deg, self._strip_index
            )
            for along_m in np.linspace(-half_length_m, half_length_m, marker_count).tolist()
            for right_m in (-half_width_m, half_width_m)
        ]
        return self._props

    def _place_prop(
        self, kind: PropKind, along_m: float, right_m: float, jitter_m: float
    ) -> Prop | None:
        """Place a prop at a random dry, level, unoccupied position near (`along_m`, `right_m`).

        The search range starts at `jitter_m` and grows with each attempt. Return None on failure.
        """
        size_m = max(BUILDING_SIZES_M.get(kind, (2.0,)))
        for attempt in range(60):
            shift_m, setback_m = (2 * self._rng.random(2) - 1) * (jitter_m + 3 * attempt)
            lateral_m = (
                right_m + math.copysign(setback_m / 3, right_m) * np.sign(setback_m)
            ).item()
            east, north, _ = self._strip.get_position(
                along_m + float(shift_m), lateral_m * (-1 if attempt % 4 == 3 else 1)
            )
            corners = size_m / 2 * np.array([[0, -1, 1, -1, 1], [0, -1, -1, 1, 1]])
            elevations_m = grid.sample_bicubic(self._heights, east + corners[0], north + corners[1])
            ceiling_m = obstacle_clearance.compute_obstacle_ceiling_m(
                self._strip, np.array(east), np.array(north), size_m
            )
            if (
                self._get_shore_distance_m(east, north) > size_m + 2
                and np.ptp(elevations_m) < 0.25 * size_m
                and (kind not in BUILDING_SIZES_M or ceiling_m > elevations_m[0] + size_m)
                and all(
                    hypot(p.position[0] - east, p.position[1] - north) > size_m + 8
                    for p in self._props
                )
            ):
                # Rounding discards the last bits of the variate, which can depend on libm.
                jitter_deg = round(7 * self._rng.standard_normal(), 2)
                turn_deg = 90.0 * (lateral_m < 0) - 90.0 * (lateral_m > 0) + jitter_deg
                heading_deg = (self._strip.heading_deg + turn_deg) % 360
                position = (east, north, float(elevations_m[0]))
                self._props.append(Prop(kind, position, heading_deg, self._strip_index))
                return self._props[-1]
        return None

    def _get_shore_distance_m(self, east_m: float, north_m: float) -> float:
        return float(grid.sample_bilinear(self._shore, east_m, north_m))

    def _add_smoke(self, dwelling: Prop) -> None:
        east, north, alt_m = dwelling.position
        if dwelling.kind in BUILDING_SIZES_M:
            alt_m += BUILDING_SIZES_M[dwelling.kind][2]
        else:
            along_m, right_m = self._strip.compute_offsets_m(east, north)
            east, north, _ = self._strip.get_position(along_m + _CAMP_FIRE_OFFSET_M, right_m)
            alt_m = float(grid.sample_bicubic(self._heights, east, north))
        self._props.append(Prop("smoke", (east, north, alt_m), 0.0, self._strip_index))
