"""The visible parts of the engine upgrade."""

from collections.abc import Sequence

from game.render.modelling.mesh import Y, join_meshes, make_ellipsoid, make_tube, to_array
from game.render.modelling.palette import BLACK, POLISHED_METAL
from tools.models.glb import Part

EXHAUST_STACK_PATH = to_array(
    [(-0.08, 0, 0), (0.08, -0.02, -0.01), (0.17, -0.14, -0.06), (0.2, -0.34, -0.13)]
)


def make_power_upgrade(scoop_m: Sequence[float], stack_m: Sequence[float], scale: float) -> Part:
    """Return an air scoop and three exhaust stacks per side. `stack_m` is the front right one."""
    scoop = make_ellipsoid(scoop_m, to_array([0.13, 0.3, 0.075]) * scale, POLISHED_METAL, 4)
    scoop += make_ellipsoid(
        to_array(scoop_m) + 0.27 * scale * Y, to_array([0.1, 0.04, 0.055]) * scale, BLACK, 4
    )
    stacks = [
        make_tube(
            to_array(stack_m) + (EXHAUST_STACK_PATH - 0.15 * index * Y) * scale,
            0.04 * scale,
            POLISHED_METAL,
        )
        for index in range(3)
    ]
    return Part("upgrade_power", scoop + join_meshes(stacks).add_mirror_image())
