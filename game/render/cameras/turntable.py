"""A camera that frames a parked aircraft beside a menu."""

from panda3d.core import LVector3d

from game.render.cameras.camera_pose import (
    CameraPose,
    compute_sight_line_lift_m,
    make_framing_pose,
    make_rotation,
)
from game.sim.snapshot import Snapshot
from game.world.terrain import Terrain

DISTANCE_SPANS = 1.4
ELEVATION_DEG = 8.0
VIEW_HALF_WIDTH_SPANS = 0.66
# Perspective stretches the outer wing, so the subject sits left of the uncovered area's centre.
OFFSET_FRACTION = 0.84


def compute_turntable_pose(
    terrain: Terrain,
    snapshot: Snapshot,
    span_m: float,
    bearing_deg: float,
    covered_fraction: float,
    aspect: float,
) -> CameraPose:
    """`bearing_deg` is from the nose. A menu hides the left `covered_fraction` of the image."""
    aft = make_rotation(snapshot.heading_deg + 180.0).get_forward()
    subject = LVector3d(*snapshot.position) + aft * (0.1 * span_m)
    direction = make_rotation(snapshot.heading_deg + bearing_deg, ELEVATION_DEG).get_forward()
    position = subject + direction * (DISTANCE_SPANS * span_m)
    position.z += max(compute_sight_line_lift_m(terrain, position, subject), 0.0)
    tan_half_fov = VIEW_HALF_WIDTH_SPANS / DISTANCE_SPANS / (aspect * (1 - covered_fraction))
    offset = OFFSET_FRACTION * covered_fraction
    return make_framing_pose(position, subject, tan_half_fov, (offset, -0.08))
