"""Lays out a village or a camp around the props that the generator placed."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from game.world import grid
from game.world.portable_math import compute_direction
from game.world.settlements.fixtures import (
    FENCE_LENGTH_M,
    FIXTURE_SIZES,
    JETTY_LENGTH_M,
    Fixture,
    FixtureKind,
)
from game.world.settlements.site import OBSTACLE_SETBACK_M, SITE_RADIUS_M, Site

if TYPE_CHECKING:  # region.py imports this module.
    from game.world.region import Prop

LANE_SETBACK_M = 6.0
MAX_NEIGHBOUR_PATH_M = 45.0
_ATTEMPT_COUNT = 14
_HOMESTEAD: dict[FixtureKind, float] = {
    "garden": 0.65, "shed": 0.6, "woodpile": 1.0, "outhouse": 0.85, "cache": 0.4,
    "washing_line": 0.5, "fish_rack": 0.3, "skiff": 0.25, "sled": 0.45, "kennel": 0.4,
    "drums": 0.3, "table": 0.25,
}  # fmt: skip
# The probability of each kind of fixture beside a building.
_YARD_CONTENTS: dict[FixtureKind, dict[FixtureKind, float]] = {
    "house": _HOMESTEAD,
    "cabin": _HOMESTEAD | {"cache": 0.8, "garden": 0.45, "shed": 0.35},
    "store": {"fuel_tank": 1, "crates": 1, "drums": 1, "shed": 1, "table": 1, "sled": 1},
    "hangar": {"radio_mast": 1, "fuel_tank": 1, "drums": 1, "crates": 1, "shed": 1},
    "tent": {"tarp": 0.6, "crates": 0.8, "woodpile": 0.4, "table": 0.5, "washing_line": 0.3},
}


def plan_settlement(site: Site, props: Sequence[Prop]) -> Iterator[None]:
    """Fill `site`. The generator yields between steps, so that a caller can spread the work."""
    is_village = site.strip.kind == "village_field"
    _add_props(site, props)
    if is_village:
        yield from _add_infill(site)
    buildings = [
        fixture for fixture in site.fixtures if fixture.kind in (*_YARD_CONTENTS, "chapel")
    ]
    if not buildings:
        return
    yield from _add_paths(site, buildings, is_village)
    _add_waterfront(site, buildings, is_village)
    for building in buildings:
        yield
        if building.kind == "house" and building.variant % 3:
            _add_yard_fence(site, building)
        for kind, probability in _YARD_CONTENTS.get(building.kind, {}).items():
            if site.rng.random() < probability:
                fixture = _place_beside(site, kind, building)
                if fixture and fixture.size.door_m:
                    site.add_path(_get_door(building), _get_door(fixture))


def _add_props(site: Site, props: Sequence[Prop]) -> None:
    needs_store = True
    for previous, prop in pairwise([props[0], *props]):
        position = complex(*prop.position[:2])
        facing = complex(*compute_direction(prop.heading_deg))
        # The generator leaves some buildings with their backs to the strip.
        facing_right = -(facing * site.axis.conjugate()).imag
        if prop.kind != "marker" and facing_right * site.compute_offsets_m(position)[1] > 0:
            facing = -facing
        if prop.kind == "house" and needs_store:
            needs_store = False
            site.add_fixture("store", position, facing)
        elif prop.kind != "smoke":
            site.add_fixture(prop.kind, position, facing)
        elif previous.kind == "tent":
            site.add_fixture("fire_ring", position, site.axis)


def _add_infill(site: Site) -> Iterator[None]:
    """Park aircraft beside the hangar, and fill the gaps behind the generator's houses."""
    rng, anchors = site.rng, [f for f in site.fixtures if f.kind in ("house", "store", "cabin")]
    for hangar in [fixture for fixture in site.fixtures if fixture.kind == "hangar"]:
        along_m, right_m = site.compute_offsets_m(hangar.position)
        side = 1 if right_m > 0 else -1
        row_m = site.strip.width_m / 2 + OBSTACLE_SETBACK_M + FIXTURE_SIZES["aircraft"].radius_m + 1
        parked_count = 0
        for shift_m in (18, 31, -18, 44, -31, -44, 57, -57):
            if parked_count <= len(anchors) // 6:
                position = site.to_world(along_m + shift_m, side * (row_m + 2 * rng.random()))
                facing = _rotate_randomly(site, site.axis * 1j * side, 0.15)
                parked_count += bool(site.try_fixture("aircraft", position, facing))
    for index, anchor in enumerate(anchors):
        yield
        kind: FixtureKind = "chapel" if index == 2 else "house" if index % 3 == 1 else "cabin"
        for _ in range(_ATTEMPT_COUNT):
            position = anchor.to_world(rng.uniform(-30, 30), rng.uniform(-32, 4))
            is_crowded = any(abs(f.position - position) < 20 for f in site.fixtures)
            facing = _rotate_randomly(site, anchor.facing, 0.4)
            if not is_crowded and site.try_fixture(kind, position, facing):
                break


def _add_paths(site: Site, buildings: Sequence[Fixture], is_village: bool) -> Iterator[None]:
    """Join each door to the strip's edge, or to the nearest path that leads there."""
    edge_m = site.strip.width_m / 2
    for side in (-1, 1):
        doors = [_get_door(building) for building in buildings]
        offsets = [(*site.compute_offsets_m(door), door) for door in doors]
        offsets = sorted((o for o in offsets if o[1] * side > 0), key=lambda o: abs(o[1]))
        if not offsets:
            continue
        first_path = len(site.paths)
        alongs_m = [along_m for along_m, _, _ in offsets]
        lane_m = side * (edge_m + LANE_SETBACK_M)
        if is_village:
            start, end = (site.to_world(m, lane_m) for m in (min(alongs_m) - 9, max(alongs_m) + 9))
            site.add_path(start, end, is_lane=True)
        else:
            along_m = min(max(alongs_m[0], -site.strip.length_m / 2), site.strip.length_m / 2)
            site.add_path(offsets[0][2], site.to_world(along_m, side * edge_m))
        for _, _, door in offsets:
            yield
            points = np.concatenate([[door], *(path.points for path in site.paths[first_path:])])[
                1:
            ]
            if len(points) and abs((end := points[np.abs(points - door).argmin()]) - door) > 1:
                site.add_path(door, complex(end))
        for (_, _, door), (_, _, neighbour) in pairwise(sorted(offsets, key=lambda o: o[0])):
            if abs(door - neighbour) < MAX_NEIGHBOUR_PATH_M:
                yield
                site.add_path(door, neighbour)


def _add_waterfront(site: Site, buildings: Sequence[Fixture], is_village: bool) -> None:
    """Add boats at the nearest water that a path can reach without crossing the strip."""
    water = site.nodes[site.shore_distances_m < -2.0]
    _, rights_m = site.strip.compute_offsets_m(water.real, water.imag)
    doors = np.array([_get_door(building) for building in buildings])
    _, door_rights_m = site.strip.compute_offsets_m(doors.real, doors.imag)
    is_reachable = rights_m * np.sign(door_rights_m)[:, None] > site.strip.width_m / 2 + 30
    distances_m = np.where(is_reachable, np.abs(water - doors[:, None]), np.inf)
    if distances_m.min(initial=np.inf) > SITE_RADIUS_M:
        return
    door_index, water_index = divmod(int(distances_m.argmin()), len(water))
    door = complex(doors[door_index])
    outward = complex(water[water_index] - door) / float(distances_m.min())
    ray = door + outward * np.arange(distances_m.min() + 2 * JETTY_LENGTH_M)
    is_wet = grid.sample_bilinear(site.shore, ray.real, ray.imag) < 0
    edge_index = int(is_wet.argmax())
    edge = complex(ray[edge_index])
    is_wide = is_wet[edge_index : edge_index + int(1.5 * JETTY_LENGTH_M)].all()
    has_cabin = any(building.kind != "tent" for building in buildings)
    plan: list[tuple[FixtureKind, float, float]] = [("canoe", 5, -4.5), ("fish_rack", -6, -9)]
    if has_cabin and is_wide:
        plan += [("jetty", 0, 1.5), ("skiff", 2.1, 5.5)]
    plan += [("skiff", -4.5, -3.5)] if is_village else [("canoe", -3.5, -4)]
    for kind, right_m, forward_m in plan:
        position = edge + outward * complex(forward_m, -right_m)
        if site.is_free(kind, position):
            site.add_fixture(kind, position, _rotate_randomly(site, outward, 0.4 * (forward_m < 0)))
    site.add_path(door, edge - 2 * outward)


def _add_yard_fence(site: Site, house: Fixture) -> None:
    """Enclose the yard. A panel that would cross a path is left out, which makes a gateway."""
    half_count = 3
    for turn in (1, 1j, -1, -1j):
        facing = house.facing * turn
        for index in range(-half_count, half_count):
            offset = facing * FENCE_LENGTH_M * complex(half_count, index + 0.5)
            position = house.position + offset - 2.5 * house.facing
            if fence := site.try_fixture("fence", position, facing):
                site.fixtures[-1] = fence._replace(variant=house.variant)


def _place_beside(site: Site, kind: FixtureKind, building: Fixture) -> Fixture | None:
    rng, gap_m = site.rng, building.size.radius_m + FIXTURE_SIZES[kind].radius_m
    for attempt in range(_ATTEMPT_COUNT):
        bearing = complex(rng.uniform(-1, 0.55), rng.uniform(-1, 1))
        bearing /= abs(bearing)
        if bearing.real > 0.6:  # in front of the door
            continue
        direction = building.facing * bearing
        distance_m = gap_m + 0.1 + (attempt + 5 * (kind == "outhouse")) * rng.random()
        # It is square with the building, and its front is the side that is nearest to the door.
        turn = 1 if -bearing.real > abs(bearing.imag) else -1j if bearing.imag > 0 else 1j
        facing = _rotate_randomly(site, building.facing * turn, 0.15)
        if fixture := site.try_fixture(kind, building.position + direction * distance_m, facing):
            return fixture
    return None


def _get_door(fixture: Fixture) -> complex:
    return fixture.to_world(0.0, fixture.size.door_m)


def _rotate_randomly(site: Site, direction: complex, max_tangent: float) -> complex:
    turn = complex(1.0, site.rng.uniform(-max_tangent, max_tangent))
    return direction * turn / abs(turn)
