"""Builds a ski with its pedestal and cables. Ski axes have their origin at the wheel's hub."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from game.aircraft.gear_config import (
    SKI_FORWARD_FRACTION,
    ContactConfig,
    LegWheelConfig,
    NoseWheelConfig,
    SkiShape,
)
from game.render.aircraft.gear.canvas import PaintCanvas, compute_box_distance, order_stripe_colours
from game.render.aircraft.gear.float_fittings import FITTING_COLOUR
from game.render.aircraft.gear.fuselage_skin import FuselageSkin
from game.render.aircraft.gear.parts import GearPart
from game.render.aircraft.paint import Rgb
from game.render.modelling.mesh import (
    Array,
    Mesh,
    X,
    Y,
    Z,
    interpolate_spline,
    join_meshes,
    loft_rings,
    make_box,
    make_revolved_mesh,
    make_transform,
    make_tube,
    parse_colour,
    to_array,
)
from game.render.modelling.palette import BLACK, POLISHED_METAL, STEEL

TEXTURE_WIDTH_PX, TEXTURE_HEIGHT_PX = 512, 64
TEXTURE_SIZE_M = (2.0, 0.2)  # the length and the half width that the texture is drawn for
TYRE_SIDE_MARGIN_M = 0.11  # of a wheel-ski, on each side of its tyre
SOLE_COLOUR, BUNGEE_COLOUR = parse_colour("22262c", 0.5), parse_colour("2a2b2f", 0.1)
CABLE_RADIUS_M, BUNGEE_RADIUS_M = 0.005, 0.013
# Each ring's position and its sole's rise, as fractions of the length, then the fractions of the
# width and of the spine's height.
_RINGS = to_array(
    [
        (0.0, 0.022, 0.45, 0.0),
        (0.025, 0.011, 0.8, 0.0),
        (0.1, 0.0, 0.94, 0.35),
        (0.42, 0.0, 1.0, 1.0),
        (0.7, 0.0, 1.0, 0.7),
        (0.8, 0.008, 1.0, 0.4),
        (0.88, 0.03, 0.94, 0.1),
        (0.94, 0.06, 0.78, 0.0),
        (0.98, 0.09, 0.52, 0.0),
        (1.0, 0.11, 0.14, 0.0),
    ]
)
# The top from the edge to the centre, as fractions of the half width and of the spine's height.
_TOP_SECTION = ((1.0, 0.0), (0.5, 0.1), (0.28, 0.9), (0.0, 1.0))


def build_ski(contact: ContactConfig, shape: SkiShape, skin: FuselageSkin) -> GearPart:
    """Return the ski in body axes, level, with its sole `contact.radius_m` below the hub."""
    radius_m, length_m, width_m = contact.radius_m, shape.length_m, shape.width_m
    tyre_width_m = contact.width_m if isinstance(contact, LegWheelConfig) else 0.75 * radius_m
    if shape.is_retractable:  # The slot for the tyre carries no load, so it adds to the width.
        width_m = max(width_m, tyre_width_m + 2 * min(TYRE_SIDE_MARGIN_M, 0.35 * radius_m))
        length_m = max(length_m, 4.2 * radius_m)
    board = _SkiBoard(length_m, width_m, radius_m, has_spine=not shape.is_retractable)
    side = -1 if contact.position_m[0] < 0 else 1
    if shape.is_retractable:
        mount = _build_lift_mechanism(board, tyre_width_m)
    else:
        mount = _build_pedestal(board, tyre_width_m if contact.is_main else 0.0)
    hub, cables = to_array(contact.position_m), []
    if contact.is_main or isinstance(contact, NoseWheelConfig):
        for fraction, reach, is_bungee in ((0.87, 0.2, True), (0.06, -0.25, False)):
            anchor = skin.locate_lower_corner(hub[1] + reach * length_m) * [side, 1, 1]
            anchor[0] *= 0.9 if contact.is_main else 0.0
            cables.append(_build_cable(hub + board.locate_top(fraction), anchor, is_bungee))
    mesh = (board.build_mesh() + mount).mirror_to_side(side).move_to(hub)
    return GearPart(f"ski_{contact.name}", mesh, make_transform(hub), cables)


def draw_ski_texels(is_retractable: bool, base: Rgb, trim: Rgb) -> NDArray[np.uint8]:
    """Return the top of half a ski. u runs from the heel to the tip, and v from the centre."""
    length_m, half_width_m = TEXTURE_SIZE_M
    colour, accent = order_stripe_colours(base, trim)
    canvas = PaintCanvas(
        np.linspace(0, length_m, TEXTURE_WIDTH_PX),
        np.linspace(0, half_width_m, TEXTURE_HEIGHT_PX),
        colour,
    )
    y, x = canvas.along_m, canvas.across_m
    for start_m, end_m in ((0.8, 0.845), (0.865, 0.88)):  # two chevrons near the tip
        centre_m, half_length_m = (end_m + start_m) * length_m / 2, (end_m - start_m) * length_m / 2
        canvas.fill_shape(abs(y + 0.8 * x - 0.08 - centre_m) - half_length_m, accent)
    if is_retractable:
        for margin_m, fill in ((0.012, FITTING_COLOUR), (0.0, BLACK)):
            slot_m = compute_box_distance(y - 0.45 * length_m, x, (0.36, 0.125), 0.06)
            canvas.fill_shape(slot_m - margin_m, fill)
    else:
        canvas.draw_rivets(x - 0.56 * half_width_m, y)
    canvas.fill_non_slip(compute_box_distance(y - 0.16 * length_m, x, (0.15, 0.13), 0.03))
    canvas.fill_shape(0.86 * half_width_m - x, FITTING_COLOUR)
    canvas.draw_rivets(x - 0.93 * half_width_m, y)
    return canvas.to_texels()


class _SkiBoard:
    def __init__(self, length_m: float, width_m: float, depth_m: float, has_spine: bool) -> None:
        """The sole is `depth_m` below the hub."""
        self.length_m, self.width_m, self.depth_m = length_m, width_m, depth_m
        self._edge_m = 0.012 * length_m
        self._spine_m = (0.03 if has_spine else 0.006) * length_m

    def locate_top(self, fraction: float) -> Array:
        """Return the centreline's point at `fraction` of the length from the heel."""
        rise, _, spine = interpolate_spline([fraction], _RINGS[:, 0], _RINGS[:, 1:])[0]
        up_m = rise * self.length_m + self._edge_m + spine * self._spine_m - self.depth_m
        return to_array([0.0, (fraction + SKI_FORWARD_FRACTION - 1) * self.length_m, up_m - 0.004])

    def build_mesh(self) -> Mesh:
        fractions, rises, widths, spines = _RINGS.T
        y = (fractions + SKI_FORWARD_FRACTION - 1) * self.length_m
        half_m, sole_m = widths * self.width_m / 2, rises * self.length_m - self.depth_m
        top_rings = [
            np.column_stack([a * half_m, y, sole_m + self._edge_m + b * spines * self._spine_m])
            for a, b in _TOP_SECTION
        ]
        uvs = [(u, 0.02 + 0.96 * a) for a, _ in _TOP_SECTION for u in fractions]
        top = replace(loft_rings(top_rings).orient_toward(Z), uvs=to_array(uvs))
        sole_rings = [np.column_stack([a * half_m, y, sole_m]) for a in (1.0, 0.0)]
        # The edge's outline starts and ends on the centreline, which closes the heel and the tip.
        outline = np.vstack([sole_rings[1][:1], sole_rings[0], sole_rings[1][-1:]])
        edge = loft_rings([outline, outline + self._edge_m * Z], SOLE_COLOUR).orient_toward(X)
        sole = loft_rings(sole_rings, SOLE_COLOUR).orient_toward(-Z)
        return (top + edge + sole).add_mirror_image()


def _build_pedestal(board: _SkiBoard, axle_length_m: float) -> Mesh:
    """Return a pyramid of four tubes, from the ski's spine to a sleeve on the axle."""
    tube_m = 0.011 * board.length_m
    half_sleeve_m = max(0.22 * board.width_m, 0.3 * axle_length_m)
    ends = [(-half_sleeve_m, 0), (-half_sleeve_m, 2 * tube_m)]
    ends += [(half_sleeve_m, 2 * tube_m), (half_sleeve_m + 0.01, 0)]
    meshes = [make_revolved_mesh((0, 0, 0), X, ends, STEEL, 8).apply_material("metal")]
    spread = min(0.62 * board.depth_m / board.length_m + 0.03, 0.25)
    for sign in (1, -1):
        foot = board.locate_top(1 - SKI_FORWARD_FRACTION + sign * spread)
        path = [foot + 0.1 * board.width_m * X - tube_m * Z, 0.7 * half_sleeve_m * X]
        meshes.append(make_tube(path, tube_m, FITTING_COLOUR, 6, 1.4).add_mirror_image())
        meshes.append(make_box(foot, (0.17 * board.width_m, 3 * tube_m, 0.8 * tube_m), STEEL))
    return join_meshes(meshes)


def _build_lift_mechanism(board: _SkiBoard, tyre_width_m: float) -> Mesh:
    """Return a frame and a hydraulic ram on each side of the tyre, which slide past the hub."""
    tube_m, depth_m = 0.009 * board.length_m, board.depth_m
    offset = (tyre_width_m / 2 + 1.6 * tube_m) * X
    spread = 1.05 * depth_m / board.length_m
    rear, middle, front = (
        board.locate_top(1 - SKI_FORWARD_FRACTION + sign * spread) + offset for sign in (-1, 0, 1)
    )
    top = offset + 0.2 * depth_m * Z
    meshes = [make_tube([foot, top], tube_m, FITTING_COLOUR, 5) for foot in (rear, front)]
    meshes.append(make_tube([middle, top], 0.8 * tube_m, POLISHED_METAL).apply_material("metal"))
    ram = [(-0.3 * depth_m, 0), (-0.3 * depth_m, 1.7 * tube_m), (0.25 * depth_m, 1.7 * tube_m)]
    meshes.append(make_revolved_mesh(offset, Z, [*ram, (0.28 * depth_m, 0)], BLACK, 6))
    return join_meshes(meshes).add_mirror_image()


def _build_cable(start: Array, anchor: Array, is_bungee: bool) -> GearPart:
    """The node's y axis is scaled to end at `anchor`."""
    span = anchor - start
    length_m = float(np.linalg.norm(span))
    mesh = make_tube([start, anchor], CABLE_RADIUS_M, STEEL, 3).apply_material("metal")
    if is_bungee:
        path = start + np.outer((0.42, 0.45, 0.9, 0.93), span)
        radii_m = to_array([0.4, 1, 1, 0.4]) * BUNGEE_RADIUS_M
        mesh += make_tube(path, radii_m, BUNGEE_COLOUR, 5).apply_material("rubber")
    right = np.cross(span, Z + 1e-6 * Y)
    transform = make_transform(start, right, np.cross(right, span)) @ np.diag([1, length_m, 1, 1])
    return GearPart("ski_cable", mesh, transform)
