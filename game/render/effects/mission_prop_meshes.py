"""Meshes of people, camps and parachutes."""

import itertools

from game.common.coordinates import ZERO, Vector, convert_heading_to_vector
from game.gameplay.career.mission_props import JUMPER_SIZE_M, MissionProp
from game.render.scenery.mesh_builder import MeshBuilder
from game.world.terrain import Terrain

ORANGE, CREAM, BLUE = (0.98, 0.36, 0.08), (0.98, 0.95, 0.86), (0.15, 0.4, 0.75)
DARK, SKIN = (0.16, 0.17, 0.2), (0.9, 0.7, 0.55)
GORE_COUNT = 12
CANOPY_PROFILE = ((1.0, 0.0), (0.92, 0.32), (0.62, 0.62), (0.12, 0.76))  # (radius, height)
LINE_LENGTH = 1.9  # in canopy radii
PANEL_HALF_SIZE_M = (9.0, 1.3)  # half the length and half the width of the target's cross bars


def build_jumper() -> MeshBuilder:
    return _add_person((0.0, 0.0, -JUMPER_SIZE_M[2] / 2), BLUE, MeshBuilder())


def build_camp(prop: MissionProp, terrain: Terrain) -> MeshBuilder:
    """Build people with a tent and a fire, or for a "target" a person and a cross of panels."""
    east_m, north_m, alt_m = prop.position

    def project_to_terrain(x: float, y: float, height_m: float = 0.0) -> Vector:
        return x, y, terrain.get_elevation_m(east_m + x, north_m + y) - alt_m + height_m

    builder = MeshBuilder()
    if prop.kind == "target":
        half_length, half_width = PANEL_HALF_SIZE_M
        for east, north in map(convert_heading_to_vector, (45, 135, 225, 315)):
            for start, end, colour in (
                (0.0, 0.7 * half_length, ORANGE),
                (0.7 * half_length, half_length, CREAM),
            ):
                outline = (
                    (start, -half_width),
                    (end, -half_width),
                    (end, half_width),
                    (start, half_width),
                )
                corners = [(a * east + b * north, a * north - b * east) for a, b in outline]
                builder.add_double_sided_face(
                    [project_to_terrain(x, y, 0.25) for x, y in corners], colour
                )
        return _add_person(project_to_terrain(12.0, 3.0), ORANGE, builder)
    x, y, z = project_to_terrain(4.0, 3.0)
    builder.add_prism(
        [(x - 1.4, z - 0.1), (x + 1.4, z - 0.1), (x, z + 1.7)], y - 1.5, y + 1.5, ORANGE
    )
    builder.add_cylinder(ZERO, (0.8, 0.2), 0.6, DARK)
    _add_person(project_to_terrain(-2.2, 1.0), BLUE, builder)
    return _add_person(project_to_terrain(1.0, -2.5), ORANGE, builder)


def _add_person(base: Vector, suit_colour: Vector, builder: MeshBuilder) -> MeshBuilder:
    x, y, z = base
    for side in (-1, 1):
        builder.add_box((x + 0.12 * side, y, z), (0.17, 0.2, 0.85), DARK)
        builder.add_box((x + 0.31 * side, y, z + 1.3), (0.11, 0.13, 0.62), suit_colour)
    builder.add_box((x, y, z + 0.85), (0.48, 0.3, 0.6), suit_colour)
    builder.add_cylinder((x, y, z + 1.45), (0.12, 0.13), 0.14, SKIN)
    builder.add_cylinder((x, y, z + 1.59), (0.15, 0.08), 0.14, CREAM)
    return builder


def build_canopy() -> MeshBuilder:
    """Build a parachute of radius 1 whose lines meet at the origin."""
    builder = MeshBuilder()
    for gore in range(GORE_COUNT):
        directions = [
            convert_heading_to_vector(360 * (gore + step) / GORE_COUNT) for step in (0, 1)
        ]
        rings = [
            [(x * radius, y * radius, LINE_LENGTH + height) for x, y in directions]
            for radius, height in CANOPY_PROFILE
        ]
        for lower, upper in itertools.pairwise(rings):
            builder.add_double_sided_face([*lower, *upper[::-1]], (ORANGE, CREAM)[gore % 2])
        x, y, z = rings[0][0]
        builder.add_double_sided_face([ZERO, (x, y, z), (x + 0.02 * y, y - 0.02 * x, z)], CREAM)
    return builder
