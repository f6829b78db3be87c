"""The animated stick or yokes, rudder pedals and throttle."""

from typing import Literal

from game.render.modelling.mesh import (
    Array,
    Mesh,
    X,
    Y,
    Z,
    make_box,
    make_ellipsoid,
    make_revolved_mesh,
    make_transform,
    make_tube,
    parse_colour,
    to_array,
)
from game.render.modelling.palette import BLACK, POLISHED_METAL, RUBBER, SIDES, SIGNAL_RED, STEEL
from tools.models.glb import Part
from tools.models.seats import EYE_HEIGHT_M

# "wheel" is a pair of yokes on one column; "yoke" is a pair on shafts through the panel.
ControlKind = Literal["stick", "wheel", "yoke"]

GRIP = parse_colour("4a3526", 0.3)
IVORY = parse_colour("efe6cf", 0.5)
YOKE_HUB_OFFSET = (0, 0.6, -0.47)  # from the eye
STICK_AHEAD_M = 0.52


def make_pitch_control(eye: Array, kind: ControlKind) -> Part:
    return _make_stick(eye) if kind == "stick" else _make_yokes(eye, kind)


def make_control_boot(eye: Array, kind: ControlKind) -> Mesh:
    """Return the bellows on the floor: around the stick, or around the wheels' column."""
    centre = eye * [kind == "stick", 1, 1] + (0, STICK_AHEAD_M, -EYE_HEIGHT_M)
    profile = [(0, 0.085), (0.03, 0.055), (0.05, 0.065), (0.08, 0.04), (0.1, 0.046), (0.14, 0.016)]
    return make_revolved_mesh(centre, Z, profile, RUBBER, 8)


def make_pedals(eye: Array, y_m: float) -> list[Part]:
    parts = []
    for name, side in SIDES.items():
        pivot = to_array([eye[0] + 0.12 * side, y_m, eye[2] - EYE_HEIGHT_M])
        mesh = make_tube([(0, 0.012, 0), (0, 0.012, 0.16)], 0.009, BLACK, 4)
        mesh += make_box((0, 0, 0.17), (0.048, 0.005, 0.065), STEEL)
        for height_m in (0.13, 0.17, 0.21):
            mesh += make_box((0, -0.006, height_m), (0.04, 0.003, 0.008), RUBBER)
        mesh = mesh.apply_transform(make_transform(pivot, X, (0, 0.4, 1)))
        parts.append(Part(f"pedal_{name}", mesh, make_transform(pivot), material="trim"))
    return parts


def make_throttle(pivot: Array) -> Part:
    end = pivot + to_array([0, -0.05, 0.105])
    mesh = make_tube([pivot, end], 0.005, POLISHED_METAL)
    mesh += make_ellipsoid(end, [0.017] * 3, SIGNAL_RED, segments=10)
    return Part("throttle", mesh, make_transform(pivot, X), material="trim")


def _make_stick(eye: Array) -> Part:
    top = eye + to_array([0, STICK_AHEAD_M, -0.325])
    base = eye + to_array([0, STICK_AHEAD_M, 0.1 - EYE_HEIGHT_M])
    grip = top + to_array([(0, 0, -0.13), (0, 0, -0.12), (0, 0, -0.06), (0, 0.008, -0.01)])
    mesh = make_tube([base, grip[0]], 0.011, STEEL)
    mesh += make_tube(grip, [0.011, 0.02, 0.016, 0.018], GRIP, 8)
    mesh += make_ellipsoid(grip[-1], (0.019, 0.021, 0.014), GRIP)
    mesh += make_ellipsoid(top, [0.007] * 3, SIGNAL_RED, segments=6)
    roll_part = Part("stick_roll", mesh, make_transform(base), material="trim")
    return Part("stick_pitch", None, make_transform(base), [roll_part])


def _make_yokes(eye: Array, kind: ControlKind) -> Part:
    hub = eye + YOKE_HUB_OFFSET
    if kind == "wheel":
        tint, hub_tint = GRIP, POLISHED_METAL
        path = [(0, 0, 0), (0.08, 0, -0.012), (0.14, 0, 0), (0.168, 0, 0.04), (0.165, 0, 0.11)]
        base = to_array([0, eye[1] + STICK_AHEAD_M, eye[2] + 0.1 - EYE_HEIGHT_M])
        elbow = hub * [0, 1, 1] + (0, 0.02, -0.2)
        support = make_tube([base, elbow, hub + 0.035 * Y], [0.026, 0.024, 0.017], BLACK)
    else:
        tint, hub_tint = BLACK, IVORY
        path = [(0, 0, 0), (0.07, 0, -0.02), (0.115, 0, -0.02), (0.135, 0, 0.01), (0.12, 0, 0.1)]
        # The pivot is below the shaft's end, which therefore stays at one height in the panel.
        base = hub * [0, 1, 1] + 0.26 * Y - 0.35 * Z
        support = make_tube([hub, hub + 0.28 * Y], 0.01, STEEL)
    horn = make_tube(path, 0.013, tint) + make_ellipsoid(path[-1], [0.015] * 3, tint, segments=6)
    yoke = horn.add_mirror_image() + make_box((0, 0, 0), (0.045, 0.018, 0.026), tint, 0.012)
    yoke += make_box((0, -0.018, 0), (0.028, 0.003, 0.012), hub_tint)
    roll_parts = [
        Part("stick_roll", yoke.apply_transform(hinge), hinge, material="trim")
        for hinge in (make_transform(hub), make_transform(hub * [-1, 1, 1]))
    ]
    return Part("stick_pitch", support.add_mirror_image(), make_transform(base), roll_parts, "trim")
