"""Airborne manoeuvres. Each yields `Controls` until it completes."""

import math

from game.autopilot.flight_path import FlightPath
from game.autopilot.glide_path import GlidePath
from game.autopilot.ground_manoeuvres import (
    AIRBORNE_M,
    TAKE_OFF_FLAPS,
    ControlSequence,
)
from game.autopilot.inner_loop import compute_climb_deg, compute_speed_along_mps, compute_track_deg
from game.autopilot.surface_manoeuvres import SurfaceController
from game.common.controls import Controls
from game.common.math_utils import clamp_value, map_to_unit
from game.common.units import GRAVITY_MPS2

CLIMB_DEG_PER_MPS = 1.5  # extra climb angle per m/s above the climb speed
CLIMB_LIMITS_DEG = (2.0, 20.0)  # minimum and maximum of the climb angle limit
MAX_DIVE_GRADIENT = 0.25
AIR_BRAKE_GAIN = 3.0

# The flaps retract over this range of heights, or this range of ratios to the climb speed.
FLAP_RETRACTION_M, FLAP_RETRACTION_RATIOS = (35.0, 12.0), (1.0, 0.8)
MAX_FLAP_SPEED_RATIO = 1.2
MIN_CLIMB_OUT_MPS, EXTRA_CLIMB_OUT_MPS = 1.5, 4.0  # the extra rate fades out with height

CRUISE_BANK_DEG, MAX_BANK_DEG, FINAL_BANK_DEG = 33.0, 50.0, 25.0
LOW_BANK_DEG, TOUCHDOWN_BANK_DEG, BANK_DEG_PER_M = 8.0, 5.0, 2.0  # prevents a wing strike
BANK_LEAD_S = 0.6
CURVATURE_LOOKAHEAD_S, CURVATURE_WINDOW_M = (0.0, 3.0, 6.0, 9.0), 200.0
DECELERATION_MPS2 = 0.7
STABILISED_M = 700.0  # approach speed is reached this far from the end of a path
FLAP_EXTENSION_RATIOS = (1.5, 1.2)  # the flaps extend over these ratios to the approach speed

# The lag from stick input to pitch, and from pitch to flight path angle.
PITCH_LAG_S, PATH_LAG_S = 0.2, {"arcade": 0.9, "realistic": 0.8}
SLOPE_GAIN_PER_S = 0.25
SHORT_FINAL_GAIN_PER_S, SHORT_FINAL_M = 0.35, (400.0, 200.0)  # gain added over these distances
SLOPE_CORRECTION_MPS = (-1.5, 3.0)
TOUCHDOWN_SINK_MPS, SINK_MPS_PER_M = 0.5, 0.75
SLOWDOWN_BEFORE_FLARE_M, SLOWDOWN_END_M = 20.0, 10.0  # range for slowing to the touchdown speed
HOLD_OFF_HEIGHT_M = 1.0
TOUCHDOWN_PATH_DEG = 1.0  # angle of attack minus pitch at touchdown
THROTTLE_CLOSED_M = 15.0  # distance past the mark


class FlightController(SurfaceController):
    along_m = 0.0  # the progress of `follow_path`

    def fly_straight_climb(self, heading_deg: float) -> ControlSequence:
        """Climb on `heading_deg` at full throttle. The sequence never ends."""
        flaps = self.snapshot.flaps
        while True:
            error_deg = heading_deg - compute_track_deg(self.snapshot)
            bank_deg = self.inner_loop.compute_bank_deg(self.snapshot, error_deg, FINAL_BANK_DEG)
            flaps = min(flaps, self._compute_climb_flaps())
            speed_mps = self.envelope.get_climb_speed_mps(self.snapshot.alt_m)
            controls = self.compute_limited_controls(math.inf, bank_deg, speed_mps, flaps)
            controls.throttle = 1.0
            yield controls

    def follow_path(
        self, path: FlightPath, exit_m: float, arrival_mps: float, along_m: float = 0.0
    ) -> ControlSequence:
        """Follow `path` to `exit_m` before its end, slowing to `arrival_mps` and setting flaps."""
        envelope, inner_loop = self.envelope, self.inner_loop
        approach_mps = envelope.get_approach_speed_mps(path.points[-1][2])
        take_off_flaps = self.snapshot.flaps if self.snapshot.clearance_m < 2 * AIRBORNE_M else 0.0
        while along_m < path.length_m - exit_m:
            snapshot = self.snapshot
            projection = path.project_point(snapshot.east_m, snapshot.north_m, along_m)
            along_m, ground_mps = projection.along_m, snapshot.ground_speed_mps
            self.along_m = along_m
            curvature_per_m = path.compute_curvature_per_m(
                along_m + BANK_LEAD_S * ground_mps / inner_loop.gain_scale
            )
            course_deg = self.compute_course_deg(projection.heading_deg, projection.right_m)
            error_deg = course_deg - compute_track_deg(snapshot)
            max_bank_deg = clamp_value(
                BANK_DEG_PER_M * snapshot.clearance_m, LOW_BANK_DEG, MAX_BANK_DEG
            )
            bank_deg = inner_loop.compute_bank_deg(
                snapshot, error_deg, max_bank_deg, curvature_per_m
            )

            deceleration_m = max(path.length_m - along_m - STABILISED_M, 0.0)
            speed_limit_mps = math.sqrt(arrival_mps**2 + 2 * DECELERATION_MPS2 * deceleration_m)
            speed_mps = min(self._compute_turn_speed_mps(path, along_m), speed_limit_mps)
            v_up_mps = ground_mps * path.compute_gradient(along_m + ground_mps)
            v_up_mps += inner_loop.compute_climb_rate_mps(
                snapshot, projection.alt_m + snapshot.agl_m - snapshot.clearance_m
            )
            flaps = map_to_unit(speed_limit_mps / approach_mps, *FLAP_EXTENSION_RATIOS)
            if take_off_flaps:
                take_off_flaps = flaps = min(take_off_flaps, self._compute_climb_flaps())
                climb_speed_mps = envelope.get_climb_speed_mps(snapshot.alt_m)
                speed_mps = min(speed_mps, MAX_FLAP_SPEED_RATIO * climb_speed_mps)
                ground_proximity = map_to_unit(snapshot.clearance_m, FLAP_RETRACTION_M[0], 0.0)
                v_up_mps = max(v_up_mps, MIN_CLIMB_OUT_MPS + EXTRA_CLIMB_OUT_MPS * ground_proximity)
            yield self.compute_limited_controls(v_up_mps, bank_deg, speed_mps, flaps)

    def fly_landing(self, glide_path: GlidePath, speed_mps: float) -> ControlSequence:
        """Fly down `glide_path` from the current position, then land and stop."""
        inner_loop = self.inner_loop
        self.select_gear(glide_path.surface)
        touchdown_mps = min(speed_mps, self.envelope.get_touchdown_speed_mps(glide_path.mark[2]))
        while not (snapshot := self.snapshot).wheels_down:
            remaining_m, right_m = glide_path.compute_offsets_m(snapshot.east_m, snapshot.north_m)
            v_up_mps, lead_deg = self._track_glide_path(glide_path, remaining_m)
            course_deg = self.compute_course_deg(glide_path.heading_deg, right_m)
            error_deg = course_deg - compute_track_deg(snapshot)
            max_bank_deg = min(
                TOUCHDOWN_BANK_DEG + BANK_DEG_PER_M * snapshot.clearance_m, FINAL_BANK_DEG
            )
            bank_deg = inner_loop.compute_bank_deg(snapshot, error_deg, max_bank_deg)
            slowdown = map_to_unit(
                remaining_m - glide_path.constant_sink_m,
                glide_path.flare_m + SLOWDOWN_BEFORE_FLARE_M,
                SLOWDOWN_END_M,
            )
            target_mps = speed_mps + (touchdown_mps - speed_mps) * slowdown
            controls = self._compute_controls(v_up_mps, bank_deg, target_mps, 1.0, lead_deg)
            if snapshot.clearance_m < HOLD_OFF_HEIGHT_M:
                controls.throttle *= map_to_unit(remaining_m, -THROTTLE_CLOSED_M, 0.0)
                if remaining_m < 2 * glide_path.flare_m:
                    controls.yaw = inner_loop.hold_heading(snapshot, glide_path.heading_deg)
            yield controls
        yield from self.finish_landing_roll(glide_path)

    def compute_limited_controls(
        self, v_up_mps: float, bank_deg: float, speed_mps: float, flaps: float
    ) -> Controls:
        """Limit `v_up_mps`, so that airspeed takes priority over the climb rate."""
        snapshot, envelope = self.snapshot, self.envelope
        climb_speed_mps = envelope.get_climb_speed_mps(snapshot.alt_m)
        excess_mps = snapshot.airspeed_mps - min(speed_mps, climb_speed_mps)
        max_climb_deg = envelope.climb_angle_deg + CLIMB_DEG_PER_MPS * excess_mps
        max_climb_sine = math.sin(math.radians(clamp_value(max_climb_deg, *CLIMB_LIMITS_DEG)))
        v_up_mps = clamp_value(
            v_up_mps,
            -MAX_DIVE_GRADIENT * snapshot.airspeed_mps,
            max_climb_sine * snapshot.airspeed_mps,
        )
        return self._compute_controls(v_up_mps, bank_deg, speed_mps, flaps)

    def _track_glide_path(self, glide_path: GlidePath, remaining_m: float) -> tuple[float, float]:
        """Return the target vertical speed, and the pitch feedforward for the upcoming flare."""
        snapshot, gain_scale = self.snapshot, self.inner_loop.gain_scale
        closing_mps = compute_speed_along_mps(snapshot, glide_path.heading_deg)
        v_up_mps = -glide_path.compute_descent_gradient(remaining_m) * closing_mps
        lag_s = PATH_LAG_S[self.envelope.model] + PITCH_LAG_S / gain_scale**2
        predicted_m = remaining_m - closing_mps * lag_s
        lead_deg = compute_climb_deg(
            snapshot, -glide_path.compute_descent_gradient(predicted_m) * closing_mps - v_up_mps
        )
        short_final = map_to_unit(remaining_m, *SHORT_FINAL_M)
        gain_per_s = (SLOPE_GAIN_PER_S + SHORT_FINAL_GAIN_PER_S * short_final) * gain_scale
        v_up_mps += clamp_value(
            gain_per_s * (glide_path.compute_alt_m(remaining_m) - snapshot.wheels_alt_m),
            *SLOPE_CORRECTION_MPS,
        )
        # Limit the sink rate near the terrain, even if the aircraft is above the glide path.
        terrain_up_mps = glide_path.terrain_gradient * closing_mps
        predicted_clearance_m = (
            snapshot.clearance_m + (snapshot.v_up_mps - terrain_up_mps) * PITCH_LAG_S / gain_scale
        )
        min_v_up_mps = terrain_up_mps - TOUCHDOWN_SINK_MPS - SINK_MPS_PER_M * predicted_clearance_m
        return max(v_up_mps, min_v_up_mps), lead_deg

    def _compute_controls(
        self,
        v_up_mps: float,
        bank_deg: float,
        speed_mps: float,
        flaps: float,
        lead_deg: float = 0.0,
    ) -> Controls:
        snapshot, envelope, inner_loop = self.snapshot, self.envelope, self.inner_loop
        power = inner_loop.compute_power(snapshot, speed_mps, v_up_mps)
        max_aoa_deg = envelope.max_aoa_deg
        if limit := envelope.technique.rotation_limit:
            max_pitch_deg = limit.compute_max_pitch_deg(snapshot.agl_m)
            max_aoa_deg = min(max_aoa_deg, max_pitch_deg + TOUCHDOWN_PATH_DEG)
        return Controls(
            throttle=max(power, 0.0),
            pitch=inner_loop.hold_climb_rate(snapshot, v_up_mps, max_aoa_deg, lead_deg),
            roll=inner_loop.hold_bank(snapshot, bank_deg),
            yaw=inner_loop.compute_rudder(snapshot),
            air_brake=clamp_value(-power * AIR_BRAKE_GAIN, 0.0),
            flaps=flaps,
        )

    def _compute_climb_flaps(self) -> float:
        """Retract with height, or earlier with speed: flaps degrade a heavy aircraft's climb."""
        climb_speed_mps = self.envelope.get_climb_speed_mps(self.snapshot.alt_m)
        speed_factor = map_to_unit(
            self.snapshot.airspeed_mps / climb_speed_mps, *FLAP_RETRACTION_RATIOS
        )
        height_factor = map_to_unit(self.snapshot.clearance_m, *FLAP_RETRACTION_M)
        return TAKE_OFF_FLAPS * min(height_factor, speed_factor)

    def _compute_turn_speed_mps(self, path: FlightPath, along_m: float) -> float:
        """Return the speed limit for the greatest curvature within `CURVATURE_LOOKAHEAD_S`."""
        envelope, ground_mps = self.envelope, self.snapshot.ground_speed_mps
        curvature_per_m = max(
            abs(path.compute_curvature_per_m(along_m + ahead_s * ground_mps, CURVATURE_WINDOW_M))
            for ahead_s in CURVATURE_LOOKAHEAD_S
        )
        lateral_mps2 = GRAVITY_MPS2 * math.tan(math.radians(CRUISE_BANK_DEG))
        speed_mps = math.sqrt(lateral_mps2 / (curvature_per_m + 1e-6))
        min_mps = envelope.get_climb_speed_mps(self.snapshot.alt_m)
        return max(min(speed_mps, envelope.cruise_speed_mps), min_mps)
