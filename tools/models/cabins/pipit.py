"""The Pipit's cabin: a welded frame inside doped fabric, with plywood and saddle leather."""

from game.render.modelling.mesh import (
    Mesh,
    join_meshes,
    make_box,
    make_tube,
    parse_colour,
    to_array,
)
from game.render.modelling.palette import BLACK, STEEL
from tools.models import props
from tools.models.cabin import Cabin
from tools.models.interior import CabinStyle, Interior
from tools.models.panel import InstrumentPanel
from tools.models.tiles import Finish

TUBING = parse_colour("3b4046", 0.4)


def _make_frame(interior: Interior) -> Mesh:
    """Return the windscreen braces, spar carry-throughs, longerons and diagonals."""
    paths = [
        [(0.335, 0.28, 0.72), (0.26, 0.76, 0.36)],
        [(0.33, 0.26, 0.74), (0, 0.26, 0.78)],
        [(0.33, -0.555, 0.74), (0, -0.555, 0.8)],
        [(0.33, 0.26, 0.74), (-0.33, -0.555, 0.79)],
        [(0.335, 0.28, 0.71), (0.335, -0.555, 0.71), (0.25, -1.3, 0.62), (0.17, -1.75, 0.52)],
        [(0.335, -0.555, 0.73), (0.35, -0.555, 0.2), (0.34, -0.555, -0.48)],
        [(0.335, -0.555, 0.71), (0.29, -1.4, 0.16)],
    ]
    tubes = [make_tube(path, 0.009, TUBING) for path in paths]
    for path in ([(-0.6, -0.42), (-1.15, 0.14)], [(-1.15, 0.14), (-1.7, -0.35)]):
        tubes.append(interior.make_wall_tube(path, 0.01, TUBING))
    gussets = [
        make_box((0.33, y_m, 0.725), (0.016, 0.026, 0.024), TUBING, 0.01) for y_m in (0.27, -0.555)
    ]
    return join_meshes(tubes + gussets).add_mirror_image()


def _make_fittings(interior: Interior) -> Mesh:
    floor_m, to_wall = interior.floor_m, interior.compute_wall_point
    flap_pivot, flap_grip = (-0.29, 0.2, floor_m), to_array([-0.29, 0.52, floor_m + 0.36])
    net_corners = [(-0.29, -1.27, -0.2), (0.29, -1.27, -0.2), (-0.3, -1.3, 0.4), (0.3, -1.3, 0.4)]
    meshes = [
        _make_frame(interior),
        interior.make_vent(0.62, 0.0).add_mirror_image(),
        make_tube([to_array(flap_pivot), flap_grip], 0.011, STEEL),
        make_tube([flap_grip, flap_grip + to_array([0, 0.07, 0.08])], 0.016, BLACK),
        props.make_trim_wheel(to_wall(0.02, 0.07, 0.035) * [-1, 1, 1], 0.04),
        props.make_extinguisher().move_to((0.27, 0.42, floor_m)),
        props.make_headset().move_to((0.27, -0.6, 0.7), 70),
        props.make_crate((0.2, 0.17, 0.24)).move_to((0, -1.54, floor_m + 0.1)),
        props.make_duffel(0.23, 0.12, parse_colour("c8442c", 0.05)).move_to((0, -1.46, 0.11), 8),
        props.make_duffel(0.19, 0.07, parse_colour("3f7fa6", 0.05)).move_to((0, -1.52, 0.33), -10),
        props.make_paddle((-0.27, -0.75, floor_m), (-0.2, -1.45, 0.56)),
        props.make_cargo_net(net_corners, props.WEBBING),
    ]
    return join_meshes(meshes)


CABIN = Cabin(
    eye=(0, -0.15, 0.6),
    fore_m=0.95,
    aft_m=-1.75,
    sill_m=0.22,
    doors_m=((0.53, -0.5),),
    seat_rows_m=(0, 0.76),
    has_headrests=False,
    style=CabinStyle(
        headliner=Finish(parse_colour("fbe7ae", 0.05), "weave"),
        wall=Finish(parse_colour("f0bd4a", 0.05), "weave"),
        door=Finish(parse_colour("b26a35", 0.2), "pleats"),
        floor=Finish(parse_colour("d9a866", 0.1), "planks"),
        seat=Finish(parse_colour("b26a35", 0.2), "pleats"),
        accent_tint=parse_colour("6b3a1e", 0.2),
        frame_tint=parse_colour("9aa0a4", 0.5),
        belt_tint=parse_colour("c9bb94", 0.0),
    ),
    jacket_tint=parse_colour("2f6f9e", 0.1),
    cap_tint=parse_colour("d43a22", 0.1),
    throttle_pivot_m=(-0.325, 0.44, 0.15),
    control_kind="stick",
    make_fittings=_make_fittings,
    panel=InstrumentPanel(
        y_m=0.66,
        top_m=0.4,
        half_width_m=0.365,
        arch_exponent=3.6,
        tint="#46505a",
        text_tint="#e8e6dc",
        normal_rpm=(1800, 2700),
    ),
    notices=(
        "SOLO FROM\nFRONT SEAT ONLY",
        "LATCH BOTH HALVES\nBEFORE FLIGHT",
        "BAGGAGE\nTIE IT DOWN",
    ),
)
