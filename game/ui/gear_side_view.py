"""The fitted gear in a side view, as shapes whose points are (forward, up) in metres."""

import math
from typing import Literal, NamedTuple

from game.aircraft.aircraft_file import Aircraft
from game.aircraft.float_config import (
    STEP_DEPTH_BEAMS,
    FloatsConfig,
    compute_hull_shape,
    list_support_points,
)
from game.aircraft.gear_config import SKI_FORWARD_FRACTION, ContactConfig
from game.ui import theme
from game.ui.rect import Point

LEG_RADIUS_M, STRUT_RADIUS_M, HUB_FRACTION = 0.045, 0.035, 0.35
# The distance from the heel and the rise, as fractions of the ski's length.
_SKI_PROFILE = ((0.0, 0.02), (0.08, 0.0), (0.78, 0.0), (0.91, 0.04), (1.0, 0.11))


class GearShape(NamedTuple):
    kind: Literal["disc", "line", "polygon"]
    points_m: list[Point]  # A polygon's first point must see its whole outline.
    colour: theme.Colour
    radius_m: float = 0.0  # of a disc, or half the width of a line


def list_gear_shapes(aircraft: Aircraft) -> list[GearShape]:
    """Return the shapes in drawing order."""
    if floats := aircraft.fitted_floats:
        return _list_float_shapes(floats, aircraft.gear_kind == "amphibious")
    return [shape for contact in aircraft.list_contacts() for shape in _list_leg_shapes(contact)]


def _list_wheel_shapes(hub_m: Point, radius_m: float) -> list[GearShape]:
    return [
        GearShape("disc", [hub_m], theme.SLATE, radius_m),
        GearShape("disc", [hub_m], theme.LIGHT_SLATE, HUB_FRACTION * radius_m),
    ]


def _list_leg_shapes(contact: ContactConfig) -> list[GearShape]:
    (_, y, z), radius_m, ski = contact.position_m, contact.radius_m, contact.ski
    root_m = (y * 0.9, z * 0.3 if contact.is_main else z + 0.7)
    shapes = [GearShape("line", [(y, z), root_m], theme.LIGHT_SLATE, LEG_RADIUS_M)]
    if not ski or ski.is_retractable:
        shapes += _list_wheel_shapes((y, z), radius_m)
    if ski:
        heel_m, sole_m = y + (SKI_FORWARD_FRACTION - 1) * ski.length_m, z - radius_m + LEG_RADIUS_M
        pedestal_m = [(y - 0.7 * radius_m, sole_m), (y, z), (y + 0.7 * radius_m, sole_m)]
        profile_m = [
            (heel_m + a * ski.length_m, sole_m + b * ski.length_m) for a, b in _SKI_PROFILE
        ]
        shapes.append(GearShape("line", pedestal_m, theme.LIGHT_SLATE, STRUT_RADIUS_M))
        shapes.append(GearShape("line", profile_m, theme.RUST, LEG_RADIUS_M))
    return shapes


def _list_float_shapes(floats: FloatsConfig, is_amphibious: bool) -> list[GearShape]:
    shape, depth_m, (_, step_y, step_z) = compute_hull_shape(floats), floats.depth_m, floats.step_m
    sin, cos = (function(math.radians(floats.rigging_deg)) for function in (math.sin, math.cos))

    def to_body_axes(*points_m: Point) -> list[Point]:
        return [(step_y + y * cos + z * sin, step_z + z * cos - y * sin) for y, z in points_m]

    bow_m, stern_m, top_m = shape.forebody_m, -shape.afterbody_m, -0.75 * step_z
    struts_m = to_body_axes(
        (0.5 * bow_m, depth_m),
        (0.42 * bow_m, top_m),
        (-0.22 * bow_m, depth_m),
        (-0.14 * bow_m, top_m),
    )
    shapes = [GearShape("line", struts_m, theme.LIGHT_SLATE, STRUT_RADIUS_M)]
    for wheel in list_support_points(floats, is_amphibious):
        if wheel.radius_m:
            leg_m = to_body_axes(
                (wheel.forward_m, wheel.up_m + wheel.radius_m), (wheel.forward_m, 0.8 * depth_m)
            )
            shapes.append(GearShape("line", leg_m, theme.LIGHT_SLATE, STRUT_RADIUS_M))
            shapes += _list_wheel_shapes(leg_m[0], wheel.radius_m)
    outline_m = to_body_axes(
        (0.0, depth_m),
        (stern_m, 0.95 * depth_m),
        (stern_m, shape.stern_keel_m),
        (0.0, STEP_DEPTH_BEAMS * floats.beam_m),
        (0.0, 0.0),
        *sorted((row.forward_m, row.keel_m) for row in shape.stations if row.forward_m > 0),
        (bow_m, 0.76 * depth_m),
        (bow_m, 0.97 * depth_m),
    )
    stripe_m = to_body_axes((0.85 * stern_m, 0.78 * depth_m), (0.93 * bow_m, 0.78 * depth_m))
    shapes.append(GearShape("polygon", outline_m, theme.LIGHT_SLATE))
    return [*shapes, GearShape("line", stripe_m, theme.RUST, 0.06 * depth_m)]
