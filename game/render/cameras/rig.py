"""Switches between camera controllers, and applies the field of view and shake settings."""

import math
from collections.abc import Callable, Sequence
from typing import Literal

from panda3d.core import LQuaterniond, LVector3d

from game.common.coordinates import Vector
from game.common.head_pose import CENTRED_HEAD
from game.render.cameras.camera_pose import CameraPose, compute_tan_half_fov, to_tuple
from game.render.cameras.chase import ChaseCamera
from game.render.cameras.cinematic import CinematicCamera
from game.render.cameras.cockpit import CockpitCamera
from game.render.cameras.drop import DropCamera, DropSubject
from game.render.cameras.flyby import FlybyCamera
from game.render.cameras.free import FreeCamera
from game.render.cameras.mounted import CameraMounts, MountedCamera
from game.render.cameras.shake import CameraShake
from game.sim.events import Event
from game.sim.snapshot import Snapshot
from game.world.terrain import Terrain

CameraMode = Literal["chase", "cockpit", "flyby", "cinematic", "wing", "wheel"]
CameraController = ChaseCamera | CockpitCamera | FlybyCamera | CinematicCamera | MountedCamera

NEXT_MODE: dict[CameraMode, CameraMode] = {
    "chase": "cockpit",
    "cockpit": "flyby",
    "flyby": "chase",
    "cinematic": "chase",
    "wing": "chase",
    "wheel": "chase",
}
NEXT_MOUNTED_MODE: dict[CameraMode, CameraMode] = {"wing": "wheel", "wheel": "chase"}
ONBOARD_MODES = ("cockpit", "wing", "wheel")
CABIN_RADIUS_M = 0.45  # A free camera this close to the pilot's eye sees the cockpit.


class CameraRig:
    def __init__(self, terrain: Terrain, span_m: float, pilot_eye: Vector) -> None:
        self.mode: CameraMode = "chase"
        self.field_of_view_deg = 75.0
        self.shake_scale = 1.0
        self.head_pose = CENTRED_HEAD
        self.get_mounts: Callable[[], CameraMounts] = dict
        self.free_camera: FreeCamera | None = None  # While set, it overrides every other camera.
        self._terrain = terrain
        self._chase_zoom = 1.0
        self.set_aircraft_geometry(span_m, pilot_eye)

    @property
    def in_cockpit(self) -> bool:
        """Whether the last pose was the cockpit's. After a crash, the chase camera replaces it."""
        if self.free_camera:
            return self._is_free_camera_in_cabin
        return isinstance(self._camera, CockpitCamera) and not self._drop_camera

    @property
    def is_close_up(self) -> bool:
        """Whether the last pose needs the cockpit's near plane."""
        return bool(self.free_camera) or self._active_mode in ONBOARD_MODES

    def set_aircraft_geometry(self, span_m: float, pilot_eye: Vector) -> None:
        self._span_m = span_m
        self._pilot_eye = pilot_eye
        self.reset_camera()

    def reset_camera(self) -> None:
        """Make the next pose a cut, with no smoothing from the previous one."""
        self._camera: CameraController | None = None
        self._active_mode: CameraMode | None = None
        self._shake = CameraShake()
        self.drop_subject: DropSubject | None = None  # While set, it overrides `mode`.
        self._drop_camera: DropCamera | None = None
        self._is_free_camera_in_cabin = False

    def cycle_mode(self) -> None:
        self.mode = NEXT_MODE[self.mode]

    def cycle_mounted_mode(self) -> None:
        self.mode = NEXT_MOUNTED_MODE.get(self.mode, "wing")

    def start_free_camera(self, pose: CameraPose, anchor: Vector) -> FreeCamera:
        """The other cameras keep their state until `free_camera` is set to None."""
        self.free_camera = FreeCamera(self._terrain, pose, anchor)
        return self.free_camera

    def rotate_view(self, right_deg: float, up_deg: float) -> None:
        if isinstance(self._camera, ChaseCamera | CockpitCamera | MountedCamera):
            self._camera.free_look.rotate_view(right_deg, up_deg)

    def adjust_zoom(self, steps: float) -> None:
        """Positive `steps` zoom in."""
        if isinstance(self._camera, ChaseCamera | CockpitCamera):
            self._camera.adjust_zoom(steps)
        if isinstance(self._camera, ChaseCamera):
            self._chase_zoom = self._camera.zoom_factor

    def remove_head_rotation(self, view_ray: Vector) -> Vector:
        """Return the direction that `view_ray` would have without head tracking or mount yaw."""
        if not isinstance(self._camera, CockpitCamera | MountedCamera):
            return view_ray
        return to_tuple(self._camera.head_correction.xform(LVector3d(*view_ray)))

    def update_pose(self, dt_s: float, snapshot: Snapshot, events: Sequence[Event]) -> CameraPose:
        if self.free_camera:
            pose = self.free_camera.pose
            eye_offset = LQuaterniond(*snapshot.attitude).xform(LVector3d(*self._pilot_eye))
            eye = to_tuple(LVector3d(*snapshot.position) + eye_offset)
            is_near_eye = math.dist(pose.position, eye) < CABIN_RADIUS_M
            self._is_free_camera_in_cabin = is_near_eye and not snapshot.crashed
            return pose
        # The selected camera keeps tracking during a drop, so that it resumes with no transient.
        pose = self._update_selected_camera(dt_s, snapshot, events)
        if not self.drop_subject or snapshot.crashed:
            self._drop_camera = None
            return pose
        self._drop_camera = self._drop_camera or DropCamera(
            self._terrain, self.drop_subject, snapshot
        )
        tan_half_fov = compute_tan_half_fov(self.field_of_view_deg)
        return self._drop_camera.update_pose(dt_s, self.drop_subject, tan_half_fov)

    def _update_selected_camera(
        self, dt_s: float, snapshot: Snapshot, events: Sequence[Event]
    ) -> CameraPose:
        mode = "chase" if snapshot.crashed and self.mode in ONBOARD_MODES else self.mode
        if self._camera is None or mode != self._active_mode:
            self._camera, self._active_mode = self._create_camera(mode, snapshot), mode
        if isinstance(self._camera, CockpitCamera):
            self._camera.head_pose = self.head_pose
        pose = self._camera.update_pose(
            dt_s, snapshot, compute_tan_half_fov(self.field_of_view_deg)
        )
        follows_aircraft = mode in ("chase", "cockpit")
        shake_rotation = self._shake.update_rotation(
            dt_s, snapshot, events, self.shake_scale if follows_aircraft else 0.0
        )
        return pose._replace(attitude=shake_rotation * pose.attitude)

    def _create_camera(self, mode: CameraMode, snapshot: Snapshot) -> CameraController:
        match mode:
            case "chase":
                return ChaseCamera(self._terrain, self._span_m, snapshot, self._chase_zoom)
            case "cockpit":
                return CockpitCamera(self._pilot_eye)
            case "flyby":
                return FlybyCamera(self._terrain, self._span_m, snapshot)
            case "wing" | "wheel":
                return MountedCamera(self._terrain, self.get_mounts()[mode])
            case "cinematic":
                return CinematicCamera(self._terrain, self._span_m, snapshot)
