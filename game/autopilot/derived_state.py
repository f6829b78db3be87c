"""Filtered and derived flight state for the assists, which one `Snapshot` does not contain."""

import math

from game.aircraft.aircraft_file import Aircraft
from game.autopilot.control_effectiveness import ControlEffectiveness
from game.autopilot.float_technique import FloatTechnique
from game.autopilot.ground_technique import GroundTechnique
from game.common.math_utils import map_to_unit
from game.common.units import GRAVITY_MPS2
from game.sim.snapshot import Snapshot

GRAVITY_DPS_MPS = math.degrees(GRAVITY_MPS2)  # divided by a speed, the path's turn rate at 1 g
RELEASE_LEAD_S = 0.12  # the held angle leads the current angle, so that it does not rebound
MAX_HOLD_DEG = 65.0
TAKE_OFF_THROTTLE = 0.4
SETTLED_LOAD_G = 0.75  # below this load, lowering the tail cannot cause another lift-off
TAXI_MPS = (3.0, 8.0)  # below this range, input steers the tail or nose wheel directly

MAX_STEP_S = 0.1
GROUNDED_FADE_S = 0.6
SPEED_FILTER_S = 0.2
SLOPE_FILTER_S = 0.3


class DerivedState:
    def __init__(self, aircraft: Aircraft) -> None:
        self.effectiveness = effectiveness = ControlEffectiveness(aircraft)
        self.technique = GroundTechnique(aircraft)
        floats = aircraft.fitted_floats
        self._float_technique = FloatTechnique(floats) if floats else None
        self.float_technique: FloatTechnique | None = None  # None unless on or just above water
        self.is_reset = True  # on the first call, and after a rewind or a handover
        self.step_s = 0.0
        self.ground_weight = 0.0  # 1 while a wheel touches, fading to 0 soon after
        self.slope_deg = 0.0  # terrain slope along the heading
        self.acceleration_mps2 = self.stall_mps = self.stall_deg = 0.0
        self._stalls = (
            effectiveness.performance.get_stall_point(0.0),
            effectiveness.performance.get_stall_point(1.0),
        )
        self._t = self._contact_t = -math.inf
        self._filtered_mps = self._elevation_m = 0.0

    def update_state(self, snapshot: Snapshot) -> None:
        self.step_s, self._t = snapshot.t - self._t, snapshot.t
        # The inertial speed, because gusts change the airspeed.
        speed_mps = math.hypot(snapshot.v_east_mps, snapshot.v_north_mps, snapshot.v_up_mps)
        self.is_reset = not 0 <= self.step_s <= MAX_STEP_S
        if self.is_reset:
            self.step_s, self._contact_t, self._filtered_mps = 0.0, -math.inf, speed_mps
        self.acceleration_mps2 = (speed_mps - self._filtered_mps) / SPEED_FILTER_S
        self._filtered_mps += self.acceleration_mps2 * self.step_s

        if snapshot.wheels_down:
            self._contact_t = snapshot.t
        self.ground_weight = map_to_unit(
            snapshot.t - self._contact_t, GROUNDED_FADE_S, GROUNDED_FADE_S / 2
        )
        elevation_m = snapshot.alt_m - snapshot.agl_m
        # A nose strut's stroke changes the pitch, so the path is the better measure at speed.
        is_fast = snapshot.ground_speed_mps > TAXI_MPS[0 if self.technique.is_tricycle else 1]
        self.float_technique = self._float_technique if snapshot.surface == "water" else None
        if self.float_technique:
            self.slope_deg = 0.0
        elif snapshot.is_on_all_wheels and not (is_fast and self.technique.is_tricycle):
            self.slope_deg = snapshot.pitch_deg - self.technique.standing_pitch_deg
        elif snapshot.wheels_down and is_fast:
            climb_deg = math.degrees(math.atan2(snapshot.v_up_mps, snapshot.ground_speed_mps))
            self.slope_deg += (climb_deg - self.slope_deg) * self.step_s
        elif self.technique.is_tricycle and is_fast and self.step_s:
            # The tail strike guard needs the slope of the ground before touchdown.
            rise_mps = (elevation_m - self._elevation_m) / self.step_s
            terrain_deg = math.degrees(math.atan2(rise_mps, snapshot.ground_speed_mps))
            self.slope_deg += (terrain_deg - self.slope_deg) * self.step_s / SLOPE_FILTER_S
        self._elevation_m = elevation_m

        effectiveness, (flaps_up, flaps_down) = self.effectiveness, self._stalls
        effectiveness.update_conditions(snapshot)
        reference_mps = (
            flaps_up.speed_mps + (flaps_down.speed_mps - flaps_up.speed_mps) * snapshot.flaps
        )
        self.stall_deg = flaps_up.aoa_deg + (flaps_down.aoa_deg - flaps_up.aoa_deg) * snapshot.flaps
        if snapshot.ice:
            iced = effectiveness.iced_performance.get_stall_point(snapshot.flaps)
            reference_mps += (iced.speed_mps - reference_mps) * snapshot.ice
            self.stall_deg += (iced.aoa_deg - self.stall_deg) * snapshot.ice
        self.stall_mps = reference_mps / math.sqrt(
            effectiveness.density_ratio * effectiveness.inverse_mass_ratio
        )
