"""A float's bumper, cleats, water rudder and retractable wheels, in float axes."""

import math

import numpy as np

from game.aircraft.float_config import SupportPoint, list_support_points
from game.render.aircraft.gear.float_hull import FloatHullSurface
from game.render.aircraft.gear.joints import BOW_LEG_RETRACTION_DEG, MAIN_LEG_RETRACTION_DEG
from game.render.aircraft.gear.parts import GearPart
from game.render.modelling.mesh import (
    Array,
    Mesh,
    X,
    Y,
    Z,
    join_meshes,
    loft_rings,
    make_ellipsoid,
    make_polygon,
    make_revolved_mesh,
    make_transform,
    make_tube,
    parse_colour,
    to_array,
)
from game.render.modelling.palette import BLACK, POLISHED_METAL, RUBBER, STEEL

FITTING_COLOUR = parse_colour("c3c8cd")
CLEAT_FOREBODIES = (0.8, -0.62)  # from the step
# A blade of unit area, as (forward, up) from its hinge.
_RUDDER_OUTLINE = (
    (0.12, 0.15), (-0.2, 0.15), (-0.62, -0.45), (-0.82, -0.95), (-0.76, -1.25),
    (-0.5, -1.42), (-0.1, -1.4), (0.1, -1.15),
)  # fmt: skip
# Half of a tyre's section, as fractions of (half width, radius).
_TYRE_SECTION = ((0.7, 0.48), (1.0, 0.72), (0.62, 0.97))


def build_deck_fittings(hull: FloatHullSurface) -> Mesh:
    forebody_m, beam_m = hull.shape.forebody_m, hull.config.beam_m
    keel_m, _, _, deck_m, half_beam_m = (line[0] for line in hull.sample_lines(forebody_m))
    half_size_m = (1.22 * half_beam_m, 0.075 * beam_m, 0.58 * (deck_m - keel_m))
    bumper = make_ellipsoid((0, forebody_m, (keel_m + deck_m) / 2), half_size_m, RUBBER, 2.6, 10)
    cleats = [
        _build_cleat().move_to(hull.locate_deck(fraction * forebody_m, 0.75))
        for fraction in CLEAT_FOREBODIES
    ]
    return join_meshes([bumper.apply_material("rubber"), *cleats])


def build_water_rudder(hull: FloatHullSurface) -> GearPart:
    shape, size_m = hull.shape, math.sqrt(hull.config.rudder_m2)
    top = hull.locate_deck(-shape.afterbody_m) - 0.02 * Y
    hinge = to_array([0.0, top[1] - 0.03, shape.stern_keel_m + 0.02])
    post = make_tube([to_array([0, top[1], hinge[2] - 0.03]), top + 0.05 * Z], 0.016, BLACK, 5)
    post += make_tube([top + 0.04 * Z - 0.1 * X, top + 0.04 * Z + 0.1 * X], 0.01, BLACK, 4)
    outline = hinge + np.insert(to_array(_RUDDER_OUTLINE), 0, 0, axis=1) * max(size_m, 0.01)
    blade = make_polygon(outline + 0.004 * X, X, FITTING_COLOUR).add_mirror_image()
    blade += make_tube(outline[[0, -1]], 0.008, FITTING_COLOUR, 4)
    return GearPart(
        "water_rudder",
        post,
        make_transform(top),
        [GearPart("water_rudder_blade", blade, make_transform(hinge))],
    )


def build_retractable_wheels(hull: FloatHullSurface) -> tuple[Mesh, list[GearPart]]:
    """Return the main wheel's well, and the two legs, lowered."""
    wheels = {point.kind: point for point in list_support_points(hull.config, is_amphibious=True)}
    main, bow = wheels["main_wheel"], wheels["bow_wheel"]
    return _build_wheel_well(hull, main), [_build_main_leg(main), _build_bow_leg(hull, bow)]


def _build_cleat() -> Mesh:
    horn_path = [(0, -0.1, 0.052), (0, -0.04, 0.04), (0, 0.04, 0.04), (0, 0.1, 0.052)]
    horn = make_tube(horn_path, [0.003, 0.013, 0.013, 0.003], POLISHED_METAL, 4)
    foot = make_tube([-0.01 * Z, 0.04 * Z], [0.017, 0.01], POLISHED_METAL, 4, 3.0)
    return (horn + foot).apply_material("metal")


def _build_wheel(hub: Array, radius_m: float, segment_count: int) -> Mesh:
    half = to_array(_TYRE_SECTION) * [0.36 * radius_m, radius_m]
    section = np.vstack([half, (0, radius_m), half[::-1] * [-1, 1]])
    tyre = make_revolved_mesh(hub, X, section, RUBBER, segment_count).apply_material("rubber")
    disc = make_revolved_mesh(
        hub, X, [(half[0, 0] * 1.2, 0), half[0]], FITTING_COLOUR, segment_count
    )
    return tyre + disc.orient_toward(X).add_mirror_image()


def _build_fork(hub: Array, crown: Array, radius_m: float) -> Mesh:
    """Return two arms from `crown`, around a tyre of `radius_m`, to the axle."""
    offset = 0.48 * radius_m * X
    path = [crown, crown + 0.12 * (hub - crown) + offset, hub + 0.12 * (hub - crown) + offset]
    return make_tube(path, 0.1 * radius_m, STEEL, 4, 1.6).add_mirror_image().apply_material("metal")


def _build_main_leg(wheel: SupportPoint) -> GearPart:
    """A trailing link, whose length makes the fixed retraction angle lift it by its travel."""
    hub = to_array([0.0, wheel.forward_m, wheel.up_m + wheel.radius_m])
    reach_m = wheel.travel_m / 2 / math.tan(math.radians(MAIN_LEG_RETRACTION_DEG / 2))
    pivot = hub + reach_m * Y + wheel.travel_m / 2 * Z
    mesh = _build_fork(hub, pivot, wheel.radius_m) + _build_wheel(hub, wheel.radius_m, 16)
    return GearPart("float_leg_main", mesh, make_transform(pivot))


def _build_bow_leg(hull: FloatHullSurface, wheel: SupportPoint) -> GearPart:
    """A spring strut that swings forward, until the tyre is ahead of the bumper."""
    hub = to_array([0.0, wheel.forward_m, wheel.up_m + wheel.radius_m])
    rise_m = 0.82 * hull.config.depth_m - hub[2]
    pivot = hub + rise_m * (Z - Y / math.tan(math.radians(BOW_LEG_RETRACTION_DEG)))
    crown = hub + (0.3 * Y + 1.3 * Z) * wheel.radius_m
    radii_m = to_array([0.22, 0.2, 0.16]) * wheel.radius_m
    strut = make_tube([pivot, (pivot + crown) / 2 + 0.03 * Y, crown], radii_m, BLACK, 6)
    mesh = strut + _build_fork(hub, crown, wheel.radius_m) + _build_wheel(hub, wheel.radius_m, 12)
    return GearPart("float_leg_bow", mesh, make_transform(pivot))


def _build_wheel_well(hull: FloatHullSurface, wheel: SupportPoint) -> Mesh:
    """Return a dark panel just below the afterbody's bottom."""
    y = to_array([wheel.forward_m - 1.25 * wheel.radius_m, -0.005])
    keel_m, chine_m, _, _, half_beam_m = hull.sample_lines(y)
    half_width_m = 0.6 * wheel.radius_m
    edge_m = keel_m + (chine_m - keel_m) * half_width_m / half_beam_m
    rings = [np.column_stack([0 * y + x, y, z]) for x, z in ((0, keel_m), (half_width_m, edge_m))]
    panel = loft_rings(to_array(rings) - 0.006 * Z, BLACK).orient_toward(-Z)
    return panel.add_mirror_image().apply_material("rubber")
