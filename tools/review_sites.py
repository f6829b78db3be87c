"""Finds the places in a region where the close-up review views are taken."""

import math
from itertools import product
from typing import NamedTuple

import numpy as np

from game.common.coordinates import Vector, convert_heading_to_vector
from game.world import grid
from game.world.region import BUILDING_SIZES_M, Region
from game.world.scatter import BIRCH, TILE_SIZE_M, ScatterInstances
from game.world.strip import Strip
from game.world.sun import compute_sun_direction

EYE_HEIGHT_M = 1.8
CLIFF_DISTANCE_M = 30.0
_SEARCH_RADIUS_TILES = 12


class Sightline(NamedTuple):
    eye: Vector
    target: Vector


def get_raised_point(region: Region, east_m: float, north_m: float, height_m: float) -> Vector:
    return east_m, north_m, region.get_elevation_m(east_m, north_m) + height_m


def find_gravel_bar(region: Region) -> Strip:
    return next((s for s in region.strips if s.kind == "gravel_bar"), region.strips[0])


def find_river_sightline(region: Region) -> Sightline:
    """Stand on the gravel bar, 8 m from the nearest water, and look along it at an angle."""
    centre = np.array(find_gravel_bar(region).get_position(0.0)[:2])
    offsets = np.array(list(product(range(-200, 201, 4), repeat=2)), float)
    shore_m = grid.sample_bilinear(region.shore, *(centre + offsets).T)
    nearest = offsets[np.argmin(np.hypot(*offsets.T) + 1e3 * (shore_m > 0))]
    direction = nearest / math.hypot(*nearest)
    east_m, north_m = eye = centre + nearest - 8 * direction
    x, y = eye + 20 * direction + 25 * direction[::-1] * (1, -1)
    return Sightline(
        get_raised_point(region, east_m, north_m, EYE_HEIGHT_M), get_raised_point(region, x, y, 0)
    )


def find_cliff_sightline(region: Region, hour: float) -> Sightline:
    """Look along the steepest bare rock that faces the sun, from CLIFF_DISTANCE_M away."""
    axis_m = np.arange(-0.8, 0.8, 0.004) * region.half_width_m
    east, north = (values.ravel() for values in np.meshgrid(axis_m, axis_m))
    sun_east, sun_north, _ = compute_sun_direction(hour)
    rock = grid.sample_bilinear(region.cover.rock, east, north)
    snow = grid.sample_bilinear(region.cover.snow, east, north)
    heights_m = grid.sample_bilinear(region.heights, east, north)
    sunward_m = grid.sample_bilinear(region.heights, east + 40 * sun_east, north + 40 * sun_north)
    index = np.argmax((heights_m - sunward_m) * (rock - snow).clip(0))
    target = get_raised_point(region, east[index], north[index], 0.0)
    _, east_gradient, north_gradient = region.get_tangent_plane(*target[:2])
    outward = np.array([-east_gradient, -north_gradient, 0.6])
    x, y, z = target + outward * CLIFF_DISTANCE_M / np.linalg.norm(outward)
    along = np.array([outward[1], -outward[0]]) / math.hypot(*outward[:2]) * 1.5 * CLIFF_DISTANCE_M
    return Sightline((x, y, z), (target[0] + along[0], target[1] + along[1], z - 5))


def find_birch_stand(region: Region) -> ScatterInstances:
    """Return the trees of the tile near the home strip that has the most birches."""
    home = region.strips[0]
    i, j = round(home.east_m / TILE_SIZE_M), round(home.north_m / TILE_SIZE_M)
    steps = range(-_SEARCH_RADIUS_TILES, _SEARCH_RADIUS_TILES + 1, 2)
    tiles = (region.generate_trees(i + di, j + dj) for di, dj in product(steps, repeat=2))
    return max(tiles, key=lambda trees: int((trees.species == BIRCH).sum()))


def find_birch_sightline(region: Region) -> Sightline:
    trees = find_birch_stand(region)
    birches = trees.select_instances(trees.species == BIRCH)
    index = len(birches.east_m) // 2
    east_m, north_m = float(birches.east_m[index]), float(birches.north_m[index])
    return Sightline(
        get_raised_point(region, east_m - 6, north_m - 7, 3.0),
        get_raised_point(region, east_m, north_m, 5.0),
    )


def find_village_sightline(region: Region, height_m: float, distance_m: float) -> Sightline:
    buildings = [p for p in region.props if p.strip == 0 and p.kind in BUILDING_SIZES_M]
    houses = [prop for prop in buildings if prop.kind != "hangar"] or buildings
    centre = np.mean([prop.position for prop in houses], axis=0)
    house = min(houses, key=lambda prop: math.dist(prop.position, centre))
    east_m, north_m, _ = house.position
    fixtures = np.array([f.position for f in region.settlements[0].get_layout().fixtures])

    def measure_clearance_m(direction: tuple[float, float]) -> float:
        foreground = complex(east_m, north_m) + complex(*direction) * (distance_m - 3)
        return float(np.abs(fixtures - foreground).min())

    headings_deg = [house.heading_deg + turn_deg for turn_deg in (35, -35, 20, -20, 50, -50)]
    east, north = max(map(convert_heading_to_vector, headings_deg), key=measure_clearance_m)
    return Sightline(
        get_raised_point(
            region, east_m + east * distance_m, north_m + north * distance_m, height_m
        ),
        get_raised_point(region, east_m, north_m, 2.0),
    )
