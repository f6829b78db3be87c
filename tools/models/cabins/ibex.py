"""The Ibex's cabin: bare riveted structure, tread plate and mountain rescue equipment."""

from game.render.modelling.mesh import (
    Mesh,
    X,
    Z,
    join_meshes,
    make_box,
    make_strap,
    make_tube,
    parse_colour,
    to_array,
)
from game.render.modelling.palette import BLACK, POLISHED_METAL, SIGNAL_RED
from tools.models import props
from tools.models.cabin import Cabin
from tools.models.interior import CabinStyle, Interior
from tools.models.panel import InstrumentPanel
from tools.models.tiles import Finish

ORANGE = parse_colour("fa6a1a", 0.1)
CONSOLE = parse_colour("56616d", 0.2)
PRIMER = parse_colour("9fb06a", 0.2)
NAVY = parse_colour("22386b", 0.1)


def _make_skis() -> Mesh:
    """Return a pair that is strapped under the roof."""
    path = to_array([(0.05, -1.85, 0.9), (0.05, -0.5, 1.04), (0.05, -0.36, 1.04), (0.05, -0.28, 1)])
    ski = make_strap(path, 0.04 * X, SIGNAL_RED)
    ski += make_box((0.05, -1.15, 0.955), (0.025, 0.11, 0.018), BLACK)
    return ski.add_mirror_image().move_to((0.2, 0, 0))


def _make_fittings(interior: Interior) -> Mesh:
    floor_m = interior.floor_m
    console = interior.compute_roof_point(0, 0.55, 0.015)
    net_corners = [(x_m, -0.87, z_m) for z_m in (floor_m, 0.8) for x_m in (-0.58, 0.58)]
    # A cable conduit and a stringer run above the windows.
    roof_lines = [
        make_tube(
            [
                interior.compute_roof_point(x_m, y_m, 0.012)
                for y_m in (0.75, 0.4, -0.1, -0.8, -1.45)
            ],
            0.009,
            tint,
            4,
        )
        for x_m, tint in ((0.42, BLACK), (0.395, ORANGE), (0.15, PRIMER))
    ]
    meshes = [
        make_tube(interior.fuselage.compute_top_line(1.38, 0.8) - 0.015 * Z, 0.009, BLACK),
        make_box((0.16, 1.03, 0.1), (0.075, 0.1, 0.32), CONSOLE, 0.015),
        props.make_lever((0.12, 0.98, 0.41), (0.115, 0.97, 0.5), parse_colour("2f62c4")),
        props.make_lever((0.2, 0.98, 0.41), (0.205, 0.96, 0.49), ORANGE),
        make_box(console, (0.09, 0.13, 0.025), CONSOLE, 0.012),
        *(
            make_box(console + to_array([x_m, y_m, -0.03]), (0.005, 0.008, 0.012), tint)
            for x_m in (-0.05, 0, 0.05)
            for y_m, tint in ((0.05, POLISHED_METAL), (-0.05, ORANGE))
        ),
        join_meshes(roof_lines).add_mirror_image(),
        *(interior.make_rib(y_m, floor_m, PRIMER, 0.02) for y_m in (0.01, -0.85, -1.7)),
        *(interior.make_rib(y_m, 0.95, PRIMER, 0.016) for y_m in (0.72, 0.36, -0.42)),
        interior.make_dome_light(-0.2),
        interior.make_vent(1.13, 0.47).add_mirror_image(),
        interior.make_grab_handle(0.55, 0.96, ORANGE).add_mirror_image(),
        interior.make_floor_rails((-0.41, -0.11, 0.11, 0.41), 0.65, -1.85),
        props.make_extinguisher().move_to((0, 0.2, floor_m)),
        props.make_headset().move_to((0.52, 0.0, 0.9), 90),
        props.make_crate((0.24, 0.25, 0.26)).move_to((0.28, -1.25, floor_m)),
        props.make_crate((0.2, 0.25, 0.18)).move_to((-0.3, -1.25, floor_m), -6),
        props.make_duffel(0.25, 0.14, ORANGE).move_to((0.27, -1.2, floor_m + 0.53), 12),
        props.make_duffel(0.23, 0.15, parse_colour("e8c21e", 0.0)).move_to(
            (-0.28, -1.2, floor_m + 0.37), -20
        ),
        props.make_jerry_can(SIGNAL_RED).move_to((0.38, -0.6, floor_m), 80),
        props.make_rope_coil(parse_colour("25b0d9", 0.0)).move_to((-0.3, -1.88, 0.8)),
        props.make_first_aid_kit().move_to((0.3, -1.86, 0.72)),
        props.make_cargo_net(net_corners, ORANGE),
        _make_skis(),
    ]
    return join_meshes(meshes)


CABIN = Cabin(
    eye=(-0.26, 0.28, 0.88),
    fore_m=1.38,
    aft_m=-1.9,
    sill_m=0.3,
    doors_m=((1.0, 0.1), (-0.1, -0.76)),
    seat_rows_m=(0,),
    has_headrests=True,
    style=CabinStyle(
        headliner=Finish(parse_colour("e2e8ea", 0.15), "riveted"),
        wall=Finish(parse_colour("9fb1c2", 0.15), "riveted"),
        door=Finish(parse_colour("35569e", 0.05), "quilting"),
        floor=Finish(parse_colour("b9bec4", 0.3), "tread"),
        seat=Finish(parse_colour("35569e", 0.05), "quilting"),
        accent_tint=NAVY,
        frame_tint=parse_colour("25272c", 0.1),
        belt_tint=ORANGE,
    ),
    jacket_tint=parse_colour("e2621b", 0.1),
    cap_tint=parse_colour("1d2c50", 0.1),
    throttle_pivot_m=(0.16, 0.98, 0.42),
    control_kind="stick",
    make_fittings=_make_fittings,
    panel=InstrumentPanel(
        y_m=1.11,
        top_m=0.68,
        half_width_m=0.585,
        arch_exponent=8,
        tint="#76838f",
        text_tint="#15181d",
        normal_rpm=(1500, 2000),
    ),
    notices=(
        "EMERGENCY EXIT\nPULL RED HANDLE",
        "JET FUEL ONLY\nHOT EXHAUST",
        "RESCUE EQUIPMENT\nDO NOT REMOVE",
    ),
)
