"""The Marten's cabin: quilted blankets, oxblood leather, a plank floor and drums of fuel."""

from game.render.modelling.mesh import (
    Mesh,
    Z,
    join_meshes,
    make_box,
    make_tube,
    parse_colour,
    to_array,
)
from game.render.modelling.palette import BLACK, SIGNAL_RED
from tools.models import props
from tools.models.cabin import Cabin
from tools.models.interior import CabinStyle, Interior
from tools.models.panel import InstrumentPanel
from tools.models.tiles import Finish

BAKELITE = parse_colour("3a2a24", 0.4)
HEMP = parse_colour("d2b57c", 0.0)


def _make_fittings(interior: Interior) -> Mesh:
    floor_m, frame_tint = interior.floor_m, interior.style.frame_tint
    console = interior.compute_roof_point(0, 0.42, 0.012)
    net_corners = [(x_m, -1.02, z_m) for z_m in (floor_m, 0.72) for x_m in (-0.57, 0.57)]
    meshes = [
        make_tube(interior.fuselage.compute_top_line(1.31, 0.8) - 0.015 * Z, 0.011, frame_tint),
        make_box((0.15, 0.99, 0.1), (0.075, 0.085, 0.32), BAKELITE, 0.03),
        props.make_lever((0.11, 0.94, 0.41), (0.105, 0.92, 0.5), BLACK),
        props.make_lever((0.19, 0.94, 0.41), (0.195, 0.93, 0.5), parse_colour("2f62c4")),
        # The trim wheels are in the roof, between the pilots.
        make_box(console, (0.075, 0.2, 0.022), interior.style.accent_tint, 0.018),
        props.make_trim_wheel(console + to_array([-0.03, 0.07, -0.01]), 0.055),
        props.make_trim_wheel(console + to_array([0.035, -0.09, -0.005]), 0.04),
        interior.make_dome_light(-0.55),
        interior.make_visor(0.28, 0.7).add_mirror_image(),
        interior.make_vent(1.04, 0.47).add_mirror_image(),
        interior.make_grab_handle(0.4, 0.95, BAKELITE).add_mirror_image(),
        *(interior.make_rib(y_m, floor_m, frame_tint, 0.016) for y_m in (-0.05, -1.01)),
        props.make_extinguisher().move_to((0, 0.12, floor_m)),
        props.make_drum(parse_colour("2d69b3", 0.5)).move_to((0.29, -1.3, floor_m)),
        props.make_drum(SIGNAL_RED).move_to((-0.2, -1.42, floor_m), 70),
        props.make_duffel(0.27, 0.12, parse_colour("8c8a52", 0.0)).move_to(
            (-0.15, -1.42, floor_m + 0.65), 15
        ),
        props.make_crate((0.2, 0.18, 0.17)).move_to((0.3, -0.66, floor_m), 5),
        props.make_crate((0.15, 0.13, 0.11)).move_to((0.31, -0.68, floor_m + 0.35), -14),
        props.make_jerry_can(parse_colour("d9a514", 0.4)).move_to((-0.35, -0.7, floor_m), 20),
        props.make_rope_coil(HEMP).move_to((0.3, -1.78, 0.78)),
        props.make_first_aid_kit().move_to((-0.28, -1.76, 0.72)),
        props.make_cargo_net(net_corners, HEMP),
    ]
    return join_meshes(meshes)


CABIN = Cabin(
    eye=(-0.26, 0.22, 0.87),
    fore_m=1.32,
    aft_m=-1.8,
    sill_m=0.36,
    doors_m=((0.92, 0.02), (-0.14, -0.92)),
    seat_rows_m=(0,),
    has_headrests=False,
    style=CabinStyle(
        headliner=Finish(parse_colour("f5e8c6", 0.05), "quilting"),
        wall=Finish(parse_colour("93a07a", 0.05), "quilting"),
        door=Finish(parse_colour("a5392c", 0.25), "pleats"),
        floor=Finish(parse_colour("b98650", 0.1), "planks"),
        seat=Finish(parse_colour("a5392c", 0.25), "pleats"),
        accent_tint=parse_colour("6a231c", 0.25),
        frame_tint=parse_colour("56614b", 0.3),
        belt_tint=parse_colour("b5a67a", 0.0),
    ),
    jacket_tint=parse_colour("3f6b45", 0.1),
    cap_tint=parse_colour("e9dcc0", 0.1),
    throttle_pivot_m=(0.15, 0.94, 0.425),
    control_kind="wheel",
    make_fittings=_make_fittings,
    panel=InstrumentPanel(
        y_m=1.05,
        top_m=0.675,
        half_width_m=0.585,
        arch_exponent=5,
        tint="#7c231d",
        text_tint="#f3e7c6",
        normal_rpm=(1600, 2300),
    ),
    notices=(
        "NO SMOKING\nFUEL ON BOARD",
        "KEEP CLEAR OF\nTHE PROPELLER",
        "LASH ALL FREIGHT\nTO THE FLOOR",
    ),
)
