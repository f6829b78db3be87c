"""The camera on a boom behind the aircraft."""

import math

from panda3d.core import LQuaterniond, LVector3d

from game.common.coordinates import compute_bearing_deg, convert_heading_to_vector
from game.common.math_utils import clamp_value, map_to_unit, move_toward
from game.common.smoothing import compute_smoothing_factor, smooth_toward
from game.render.cameras.camera_pose import (
    UP,
    CameraPose,
    compute_sight_line_lift_m,
    get_velocity_vector,
    make_framing_pose,
    make_look_rotation,
    make_rotation,
)
from game.render.cameras.free_look import FreeLook
from game.render.cameras.wreck_viewpoint import Viewpoint, WreckViewTracker
from game.sim.snapshot import Snapshot
from game.world.terrain import Terrain

BOOM_LENGTH_SPANS = 1.5
BOOM_ELEVATION_DEG = 13.5  # Well above a 6 degree approach, so the strip shows above the wing.
AIRCRAFT_SCREEN_POSITION = (0.0, -0.34)
ZOOM_STEP = 1.15
ZOOM_RANGE = (0.65, 5.0)

AIM_LAG_S = 0.32
ROLL_LAG_S = 0.3
MAX_ROLL_RATE_DPS = 140.0
FLIGHT_PATH_WEIGHT = 0.72  # in the aim direction; the aircraft's forward axis has the rest
BANK_WEIGHT = 0.22  # the weight of the aircraft's up axis relative to the world's

FOV_GAIN_RANGE_MPS = (22.0, 95.0)
MAX_FOV_GAIN = 0.2
SURGE_GAIN_S = 0.09  # camera offset per m/s of velocity lag, which makes acceleration visible
SURGE_LAG_S = 0.55
MAX_SURGE_SPANS = 0.16

WRECK_SCREEN_Y = -0.45  # below the result page
WRECK_BLEND_LAG_S = 0.5


class ChaseCamera:
    def __init__(
        self, terrain: Terrain, span_m: float, snapshot: Snapshot, zoom_factor: float = 1.0
    ) -> None:
        self.free_look = FreeLook(max_right_deg=math.inf, max_down_deg=65, max_up_deg=55)
        self.zoom_factor = self._boom_scale = zoom_factor
        self._terrain = terrain
        self._span_m = span_m
        self._pivot = make_look_rotation(self._compute_aim_direction(snapshot))
        self._smoothed_velocity = get_velocity_vector(snapshot)
        self._terrain_lift_m = self._wreck_blend = 0.0
        self._initial_zoom_factor = zoom_factor  # at the crash
        self._wreck_view: WreckViewTracker | None = None

    def adjust_zoom(self, steps: float) -> None:
        self.zoom_factor = clamp_value(self.zoom_factor * ZOOM_STEP**-steps, *ZOOM_RANGE)

    def update_pose(self, dt_s: float, snapshot: Snapshot, tan_half_fov: float) -> CameraPose:
        velocity = get_velocity_vector(snapshot)
        self.free_look.update_angles(
            dt_s, recentring=velocity.length() > 1.0 and not snapshot.crashed
        )
        if snapshot.crashed:
            self._follow_wreck(dt_s, snapshot)
        else:
            self._wreck_view, self._wreck_blend = None, 0.0
            self._update_pivot(dt_s, snapshot)
            self._boom_scale = smooth_toward(
                self._boom_scale, self.zoom_factor, dt_s or math.inf, 0.15
            )
        blend = compute_smoothing_factor(dt_s, SURGE_LAG_S)
        self._smoothed_velocity += (velocity - self._smoothed_velocity) * blend

        surge = (self._smoothed_velocity - velocity) * SURGE_GAIN_S
        surge /= math.hypot(1.0, surge.length() / (MAX_SURGE_SPANS * self._span_m))
        speed_fraction = map_to_unit(self._smoothed_velocity.length(), *FOV_GAIN_RANGE_MPS)
        fov_scale = 1.0 + MAX_FOV_GAIN * speed_fraction
        boom = (
            make_rotation(self.free_look.right_deg, self.free_look.up_deg - BOOM_ELEVATION_DEG)
            * self._pivot
        )
        boom_m = BOOM_LENGTH_SPANS * self._span_m * self._boom_scale / math.sqrt(fov_scale)
        aircraft = LVector3d(*snapshot.position)
        position = aircraft + surge - boom.get_forward() * boom_m

        # The lift rises immediately and decays smoothly.
        required_lift_m = compute_sight_line_lift_m(self._terrain, position, aircraft)
        self._terrain_lift_m = max(
            required_lift_m,
            smooth_toward(self._terrain_lift_m, required_lift_m, dt_s or math.inf, 0.4),
        )
        position.z += self._terrain_lift_m
        # Aiming at `boom_root` instead of the aircraft lets a bump move the aircraft on screen.
        boom_root = aircraft + surge * 0.5
        x, y = AIRCRAFT_SCREEN_POSITION
        y += (WRECK_SCREEN_Y - y) * self._wreck_blend
        return make_framing_pose(
            position,
            boom_root,
            tan_half_fov * fov_scale,
            (x, y),
            self._pivot.get_up(),
        )

    def _follow_wreck(self, dt_s: float, snapshot: Snapshot) -> None:
        """Turn the pivot so that the boom, before the player's free look, ends at the viewpoint."""
        length_m = BOOM_LENGTH_SPANS * self._span_m
        if not self._wreck_view:
            x, y, z = -(make_rotation(0.0, -BOOM_ELEVATION_DEG) * self._pivot).get_forward()
            elevation_deg = math.degrees(math.asin(clamp_value(z)))
            distance_m = length_m * self._boom_scale / self.zoom_factor
            initial = Viewpoint(compute_bearing_deg(x, y), elevation_deg, distance_m)
            self._wreck_view = WreckViewTracker(self._terrain, self._span_m, initial)
            self._initial_zoom_factor = self.zoom_factor
        view = self._wreck_view.update_viewpoint(dt_s, snapshot)
        self._wreck_blend = smooth_toward(self._wreck_blend, 1.0, dt_s, WRECK_BLEND_LAG_S)
        # A zoom from before the crash fades out, as the view is clear only at its distance.
        zoom = self.zoom_factor / self._initial_zoom_factor**self._wreck_blend
        self._boom_scale = smooth_toward(
            self._boom_scale, zoom * view.distance_m / length_m, dt_s, 0.15
        )
        level = make_rotation(view.bearing_deg + 180, BOOM_ELEVATION_DEG - view.elevation_deg)
        up = self._pivot.get_up()
        up += (level.get_up() - up) * compute_smoothing_factor(dt_s, ROLL_LAG_S)
        self._pivot = make_look_rotation(level.get_forward(), up)

    def _compute_aim_direction(self, snapshot: Snapshot) -> LVector3d:
        """Follow the slope on the ground; blend the forward axis and flight path in the air."""
        forward = LQuaterniond(*snapshot.attitude).get_forward()
        velocity = get_velocity_vector(snapshot)
        # Ignore a backward flight path, as in a tail slide.
        path_weight = FLIGHT_PATH_WEIGHT * map_to_unit(velocity.dot(forward), 4.0, 16.0)
        aim = forward * (1.0 - path_weight) + velocity.normalized() * path_weight
        level_weight = map_to_unit(abs(snapshot.pitch_deg), 60.0, 30.0)
        ground_weight = map_to_unit(snapshot.clearance_m, 4.0, 0.0) * level_weight
        if ground_weight:
            east, north = convert_heading_to_vector(snapshot.heading_deg)
            _, east_slope, north_slope = self._terrain.get_tangent_plane(
                snapshot.east_m, snapshot.north_m
            )
            along_terrain = LVector3d(
                east, north, clamp_value(east * east_slope + north * north_slope, -0.3, 0.3)
            )
            aim = aim * (1.0 - ground_weight) + along_terrain * ground_weight
        return aim.normalized()

    def _update_pivot(self, dt_s: float, snapshot: Snapshot) -> None:
        """Rotate the pivot by the shortest arc. Euler angles would be singular at the vertical."""
        forward, up = self._pivot.get_forward(), self._pivot.get_up()
        aim = self._compute_aim_direction(snapshot)
        # An upright pivot keeps the horizon level. An inverted one, as at the top of a loop,
        # follows the aircraft's up axis until the aircraft is upright again.
        target_up = (
            UP * map_to_unit(up.z, 0.0, 0.5)
            + LQuaterniond(*snapshot.attitude).get_up() * BANK_WEIGHT
        )
        forward += (aim.normalized() - forward) * compute_smoothing_factor(dt_s, AIM_LAG_S)
        pivot = make_look_rotation(forward, up)
        roll = math.atan2(target_up.dot(pivot.get_right()), target_up.dot(pivot.get_up()))
        roll_deg = math.degrees(roll) * compute_smoothing_factor(dt_s, ROLL_LAG_S)
        self._pivot = (
            make_rotation(roll_deg=move_toward(0.0, roll_deg, MAX_ROLL_RATE_DPS * dt_s)) * pivot
        )
