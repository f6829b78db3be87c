"""The Jaeger's cabin: six seats in teal and cream vinyl, with carpet and a lined roof."""

from game.render.modelling.mesh import (
    Mesh,
    Z,
    join_meshes,
    make_box,
    parse_colour,
    to_array,
)
from tools.models import props
from tools.models.cabin import Cabin
from tools.models.interior import CabinStyle, Interior
from tools.models.panel import InstrumentPanel
from tools.models.tiles import Finish

TEAL = parse_colour("1f9c9a", 0.2)
CREAM = parse_colour("eadcb9", 0.2)
BROWN = parse_colour("5b4433", 0.2)


def _make_fittings(interior: Interior) -> Mesh:
    floor_m = interior.floor_m
    console = interior.compute_roof_point(0, 0.12, 0.012)
    net_corners = [
        (-0.46, -1.87, -0.4),
        (0.46, -1.87, -0.4),
        (-0.42, -1.87, 0.42),
        (0.42, -1.87, 0.42),
    ]
    meshes = [
        make_box((0.14, 0.81, -0.27), (0.06, 0.08, 0.3), BROWN, 0.025),
        props.make_lever((0.18, 0.77, 0.02), (0.185, 0.76, 0.1), parse_colour("2f62c4")),
        props.make_trim_wheel((0.11, 0.75, -0.2), 0.07),
        make_box(console, (0.07, 0.17, 0.02), CREAM, 0.016),
        *(
            make_box(console + to_array([0, 0.02 * index, -0.02]), (0.045, 0.004, 0.003), BROWN)
            for index in range(1, 7)
        ),
        interior.make_dome_light(0.03).move_to(-0.018 * Z),
        interior.make_dome_light(-0.9),
        interior.make_visor(0.26, 0.47).add_mirror_image(),
        interior.make_vent(0.875, 0.15).add_mirror_image(),
        interior.make_grab_handle(0.2, 0.69, BROWN).add_mirror_image(),
        *(interior.make_rib(y_m, floor_m, CREAM, 0.018) for y_m in (-0.27, -1.08)),
        interior.make_rib(-0.68, 0.68, CREAM, 0.006),
        interior.make_floor_rails((-0.4, -0.1, 0.1, 0.4), 0.45, -1.3),
        props.make_extinguisher().move_to((0, -0.2, floor_m)),
        props.make_headset().move_to((0.47, -0.27, 0.62), 90),
        props.make_crate((0.3, 0.1, 0.28)).move_to((0, -2.02, -0.47)),
        props.make_duffel(0.3, 0.11, parse_colour("f0a81e", 0.0)).move_to((0, -2.0, 0.1)),
        props.make_cargo_net(net_corners, props.WEBBING),
    ]
    return join_meshes(meshes)


CABIN = Cabin(
    eye=(-0.25, 0.06, 0.52),
    fore_m=1.24,
    aft_m=-2.15,
    sill_m=0.08,
    doors_m=((0.76, -0.2), (-0.34, -1.02)),
    seat_rows_m=(0, 0.76, 1.5),
    has_headrests=False,
    style=CabinStyle(
        headliner=Finish(parse_colour("fbf4e0", 0.05), "perforated"),
        wall=Finish(parse_colour("d8bf92", 0.05), "weave"),
        door=Finish(TEAL, "pleats"),
        floor=Finish(parse_colour("8a6238", 0.0), "weave"),
        seat=Finish(TEAL, "pleats"),
        accent_tint=CREAM,
        frame_tint=BROWN,
        belt_tint=parse_colour("e09a1c", 0.0),
    ),
    jacket_tint=parse_colour("b8362c", 0.1),
    cap_tint=parse_colour("f0b429", 0.1),
    throttle_pivot_m=(0.14, 0.77, 0.04),
    control_kind="yoke",
    make_fittings=_make_fittings,
    panel=InstrumentPanel(
        y_m=0.88,
        top_m=0.33,
        half_width_m=0.545,
        arch_exponent=6,
        tint="#c9b994",
        text_tint="#20231f",
        normal_rpm=(2200, 2850),
    ),
    notices=(
        "ROUGH GROUND: KEEP\nTHE NOSE WHEEL LIGHT",
        "FASTEN SEAT BELTS\nNO SMOKING",
        "LOAD HEAVY ITEMS\nFORWARD",
    ),
)
