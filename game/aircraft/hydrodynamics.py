"""The water's force on one float: buoyancy at stations along the hull, and Savitsky's planing lift.

Savitsky's lift coefficient (1964) has a dynamic term and a hydrostatic one. The stations supply the
hydrostatic part at every speed, so there is no switch between displacement and planing. Vectors are
in the float's axes: right, forward along the keel, and up. Their origin is the keel at the step.
"""

import math
from typing import NamedTuple

from game.aircraft.float_config import (
    FLAT_FRACTION,
    WATER_DENSITY_KG_M3,
    FloatsConfig,
    compute_hull_shape,
)
from game.common.coordinates import Vector
from game.common.math_utils import clamp_value, map_to_unit
from game.common.units import GRAVITY_MPS2

HALF_DENSITY = WATER_DENSITY_KG_M3 / 2
SPECIFIC_WEIGHT_N_M3 = WATER_DENSITY_KG_M3 * GRAVITY_MPS2

# docs/floats.md says which of these constants are fitted.
MIN_TRIM_RAD, MAX_TRIM_DEG = 0.02, 20.0
MIN_DEADRISE_FACTOR = 0.55  # Savitsky's correction becomes negative at very small lift
DYNAMIC_PRESSURE_CENTRE = 0.75  # of the mean wetted length
MAX_PLANING_LENGTH_RATIO = 1.3  # to the straight part of the forebody
SKIN_FRICTION = 0.003  # turbulent, with an allowance for rivets

# Each range is of the speed coefficient, V / sqrt(g * beam).
SEPARATION_RANGE = (0.7, 2.8)  # the flow leaves the step, and a trough forms behind it
SUCTION_RANGE = (3.5, 6.5)
SEPARATED_BUOYANCY_LOSS = 0.35  # Savitsky's hydrostatic term against Archimedes' lift
SEPARATED_SIDE_LOSS, SEPARATED_DAMPING_LOSS = 0.7, 0.9  # of the wetted sides, and of wave making
TROUGH_BEAMS = 0.55  # the trough's length, for each unit of the speed coefficient
STERN_BEAM_FRACTION, STERN_UPWASH_RAD = 0.7, 0.03  # The wake rises behind the trough.

VENTILATION_MPS = (14.0, 19.0)  # air reaches the afterbody, which spray wets until then
GLASSY_VENTILATION = 0.92  # with no ripples to let air in
SPRAY_HEIGHT_FRACTION = 0.7  # of the depth, at which spray strikes
SPRAY_DEPTH_M = 0.04  # the step's immersion at which spray covers the afterbody

BOW_DRAG, BOW_LIFT, BURIED_BOW_DRAG = 0.06, 0.45, 0.5  # on the bow's immersed section
# At a negative trim the flow follows the convex forefoot, and pulls it down.
SUCTION_PER_RAD, MAX_SUCTION = 1.5, 0.15
WHEEL_DRAG_BEAMS2 = 0.12  # the drag area of two lowered wheels / beam²

HEAVE_DAMPING_NS_M3, SWAY_DAMPING_NS_M3, SURGE_DAMPING_NS_M3 = 1500.0, 250.0, 5.0  # wave making
CROSSFLOW_DRAG, SWAY_LIFT, FORGIVING_SWAY_FRACTION = 1.0, 0.45, 0.25
RUDDER_LIFT_PER_RAD, MAX_RUDDER_LIFT, MAX_RUDDER_RAD = 2.5, 1.0, math.radians(30.0)
RUDDER_DEPTH_M = 0.1  # below the keel at the stern
RUDDER_DOWN_MPS = (10.0, 6.0)  # At speed the flow lifts the sprung blade.


class StationLoads(NamedTuple):
    """The sums over a hull's stations. Moments are about the step."""

    vertical_n: float  # buoyancy and heave damping
    vertical_nm: float
    side_n: float
    yaw_nm: float
    bow_lift_n: float
    bow_lift_nm: float
    bow_drag_n: float
    bottom_m2: float  # wetted, excluding the planing area
    sides_m2: float
    dry_aft_m2: float


class HullLoads(NamedTuple):
    force_n: Vector
    torque_nm: Vector
    drag_n: float  # along the water's surface
    planing_fraction: float  # of the lift that is dynamic


class FloatHull:
    def __init__(self, config: FloatsConfig) -> None:
        self._config, self.shape = config, compute_hull_shape(config)
        self._deadrise_slope = math.tan(math.radians(config.deadrise_deg))
        self._wave_speed_mps = math.sqrt(GRAVITY_MPS2 * config.beam_m)
        self._flat_m = FLAT_FRACTION * self.shape.forebody_m
        self._girth_ratio = 1 / math.cos(math.radians(config.deadrise_deg))

    def compute_loads(
        self,
        depths_m: Vector,
        up: Vector,
        velocity: Vector,
        angular_velocity: Vector,
        steering: float,
        ripple: float,
        gear_extension: float = 0.0,
        is_forgiving: bool = False,
    ) -> HullLoads:
        """`depths_m` are those of the keel's straight line, at the bow, the step and the stern.

        `velocity` is the step's, through the water. `ripple` is from 0 (glassy) to 1.
        With `is_forgiving`, the bow cannot dig in, a skid gives less side force, and no water is
        glassy.
        """
        config, shape = self._config, self.shape
        (bow_m, step_m, stern_m), (s, u, w) = depths_m, velocity
        pitch_rate, _, yaw_rate = angular_velocity
        fore_slope = (step_m - bow_m) / shape.forebody_m  # the trim against the local surface
        aft_slope = (stern_m - step_m) / shape.afterbody_m
        speed_coefficient = u / self._wave_speed_mps if u > 0 else 0.0
        separation = map_to_unit(speed_coefficient, *SEPARATION_RANGE)
        trough = (
            separation * max(step_m, 0.0),
            TROUGH_BEAMS * config.beam_m * speed_coefficient + 1e-6,
        )
        suction = 0.0
        if fore_slope < 0 and not is_forgiving:
            suction = -SUCTION_PER_RAD * fore_slope * map_to_unit(speed_coefficient, *SUCTION_RANGE)
        sums = self._sum_stations(
            (step_m, fore_slope, aft_slope),
            trough,
            (s, u, math.sumprod(velocity, up)),
            angular_velocity,
            separation,
            min(suction, MAX_SUCTION),
            SWAY_LIFT * FORGIVING_SWAY_FRACTION if is_forgiving else SWAY_LIFT,
        )
        vertical_n, vertical_nm, side_n, yaw_nm, normal_n, pitch_nm, *_ = sums

        planing_m2, heel_m = 0.0, stern_m - shape.stern_keel_m
        if step_m > 0:
            lift_n, centre_m, planing_m2 = self._compute_planing_lift(
                step_m,
                fore_slope,
                MAX_PLANING_LENGTH_RATIO * self._flat_m,
                config.beam_m,
                u,
                w,
                pitch_rate,
            )
            normal_n += lift_n
            pitch_nm += lift_n * centre_m
        if heel_m > 0:
            heel_depth_m = heel_m - trough[0] * math.exp(-((shape.afterbody_m / trough[1]) ** 2))
            lift_n, arm_m = self._compute_stern_lift(heel_depth_m, aft_slope, u, w, pitch_rate)
            normal_n += lift_n
            pitch_nm += lift_n * arm_m
        if heel_m > -RUDDER_DEPTH_M and (blade := map_to_unit(abs(u), *RUDDER_DOWN_MPS)):
            sway_mps = s + yaw_rate * shape.afterbody_m
            rudder_n = blade * self._compute_rudder_force(u, sway_mps, steering)
            side_n += rudder_n
            yaw_nm += rudder_n * shape.afterbody_m

        signed_pressure_pa = HALF_DENSITY * u * abs(u)
        spray_m2 = self._compute_spray_area_m2(
            sums.dry_aft_m2, step_m, u, 1.0 if is_forgiving else ripple
        )
        pitch_nm += (
            spray_m2 * signed_pressure_pa * SKIN_FRICTION * SPRAY_HEIGHT_FRACTION * config.depth_m
        )
        wetted_m2 = (planing_m2 + sums.bottom_m2) * self._girth_ratio + spray_m2
        wetted_m2 += sums.sides_m2 * (1 - SEPARATED_SIDE_LOSS * separation)
        drag_m2 = SKIN_FRICTION * wetted_m2 + WHEEL_DRAG_BEAMS2 * config.beam_m**2 * gear_extension
        drag_n = signed_pressure_pa * drag_m2 + sums.bow_drag_n
        drag_n += SURGE_DAMPING_NS_M3 * (1 - separation) * wetted_m2 * u
        if fore_slope > 0 and vertical_n > 0:
            # Once the flow separates, the hydrostatic pressure acts only on the inclined bottom.
            drag_n += separation * vertical_n * fore_slope
        return HullLoads(
            (
                side_n + vertical_n * up[0],
                vertical_n * up[1] - drag_n,
                normal_n + vertical_n * up[2],
            ),
            (pitch_nm + vertical_nm * up[2], 0.0, yaw_nm - vertical_nm * up[0]),
            normal_n * up[1] + drag_n * up[2],
            clamp_value(normal_n / (abs(vertical_n) + abs(normal_n) + 1.0), 0.0),
        )

    def _sum_stations(
        self,
        waterline: Vector,
        trough: tuple[float, float],
        velocity: Vector,
        angular_velocity: Vector,
        separation: float,
        suction: float,
        sway_lift: float,
    ) -> StationLoads:
        """`waterline` is the step's depth, and the slopes ahead of it and behind it.

        `trough` is a depth and a length. The last component of `velocity` is the vertical one.
        """
        (step_m, fore_slope, aft_slope), (trough_depth_m, trough_length_m) = waterline, trough
        (s, u, rise_mps), (pitch_rate, _, yaw_rate) = velocity, angular_velocity
        buoyancy_n_m3 = SPECIFIC_WEIGHT_N_M3 * (1 - SEPARATED_BUOYANCY_LOSS * separation)
        heave_damping = HEAVE_DAMPING_NS_M3 * (1 - SEPARATED_DAMPING_LOSS * separation)
        sway_damping = SWAY_DAMPING_NS_M3 + HALF_DENSITY * sway_lift * abs(u)
        crossflow_kg_m3, pressure_pa = HALF_DENSITY * CROSSFLOW_DRAG, HALF_DENSITY * u * u
        vertical_n = vertical_nm = side_n = yaw_nm = bow_lift_n = bow_lift_nm = bow_drag_n = 0.0
        bottom_m2 = sides_m2 = dry_aft_m2 = 0.0
        for forward_m, keel_m, height_m, chine_m, length_m, waterplane_m2 in self.shape.stations:
            if forward_m > 0:
                depth_m = step_m - fore_slope * forward_m - keel_m
            else:
                depth_m = step_m - aft_slope * forward_m - keel_m
                depth_m -= trough_depth_m * math.exp(-((forward_m / trough_length_m) ** 2))
                if depth_m < chine_m:
                    dry_aft_m2 += waterplane_m2 * (1 - depth_m / chine_m if depth_m > 0 else 1)
            if depth_m <= 0:
                continue
            is_buried = depth_m > height_m
            depth_m = height_m if is_buried else depth_m
            if depth_m < chine_m:
                wet_m2 = waterplane_m2 * depth_m / chine_m
                volume_m3 = wet_m2 * depth_m / 2
            else:
                wet_m2, volume_m3 = waterplane_m2, waterplane_m2 * (depth_m - chine_m / 2)
                sides_m2 += 2 * length_m * (depth_m - chine_m)
            if keel_m:  # The planing area covers the straight part of the forebody.
                bottom_m2 += wet_m2
            heave_mps, sway_mps = rise_mps + pitch_rate * forward_m, s - yaw_rate * forward_m
            lift_n = buoyancy_n_m3 * volume_m3
            lift_n -= (heave_damping + crossflow_kg_m3 * abs(heave_mps)) * wet_m2 * heave_mps
            vertical_n += lift_n
            vertical_nm += lift_n * forward_m
            sway_n = (
                -(sway_damping + crossflow_kg_m3 * abs(sway_mps)) * depth_m * length_m * sway_mps
            )
            side_n += sway_n
            yaw_nm -= sway_n * forward_m
            if forward_m > self._flat_m and u > 0:
                ram_n = pressure_pa * volume_m3 / length_m
                bow_drag_n += ram_n * (BURIED_BOW_DRAG if is_buried else BOW_DRAG)
                lift_n = (
                    ram_n * (-BOW_LIFT if is_buried else BOW_LIFT) - pressure_pa * wet_m2 * suction
                )
                bow_lift_n += lift_n
                bow_lift_nm += lift_n * forward_m
        return StationLoads(
            vertical_n,
            vertical_nm,
            side_n,
            yaw_nm,
            bow_lift_n,
            bow_lift_nm,
            bow_drag_n,
            bottom_m2,
            sides_m2,
            dry_aft_m2,
        )

    def _compute_spray_area_m2(
        self, dry_aft_m2: float, step_m: float, u: float, ripple: float
    ) -> float:
        """Return the area that the forebody's spray wets. Its friction makes the hump."""
        ventilation = map_to_unit(u, *VENTILATION_MPS)
        ventilation *= GLASSY_VENTILATION + (1 - GLASSY_VENTILATION) * ripple
        area_m2 = self._config.spray_ratio * dry_aft_m2 * self._girth_ratio
        return area_m2 * (1 - ventilation) * map_to_unit(step_m, 0.0, SPRAY_DEPTH_M)

    def _compute_stern_lift(
        self, depth_m: float, aft_slope: float, u: float, w: float, pitch_rate: float
    ) -> tuple[float, float]:
        """Return the afterbody's planing lift, and its distance ahead of the step (negative)."""
        if depth_m <= 0:
            return 0.0, 0.0
        length_m = self.shape.afterbody_m
        keel_slope = self.shape.stern_keel_m / length_m
        lift_n, centre_m, _ = self._compute_planing_lift(
            depth_m,
            aft_slope - keel_slope,
            length_m / 2,
            self._config.beam_m * STERN_BEAM_FRACTION,
            u,
            w - pitch_rate * length_m + u * (keel_slope - STERN_UPWASH_RAD),
            pitch_rate,
        )
        return lift_n, centre_m - length_m

    def _compute_planing_lift(
        self,
        depth_m: float,
        slope: float,
        max_length_m: float,
        beam_m: float,
        u: float,
        w: float,
        pitch_rate: float,
    ) -> tuple[float, float, float]:
        """Return the dynamic lift, its distance ahead of the trailing edge, and the wetted area."""
        slope = max(slope, MIN_TRIM_RAD)
        # The spray root climbs the V to pi/2 times the undisturbed waterline's width.
        chine_depth_m = beam_m * self._deadrise_slope / math.pi
        wet_beam_m = beam_m * min(depth_m / chine_depth_m, 1.0)
        keel_m = min(depth_m / slope, max_length_m)
        chine_m = clamp_value((depth_m - chine_depth_m) / slope, 0.0, max_length_m)
        length_m = (keel_m + chine_m) / 2
        centre_m = DYNAMIC_PRESSURE_CENTRE * length_m
        trim_deg = math.degrees(math.atan2(-w - pitch_rate * centre_m, u)) if u > 0 else 0.0
        if trim_deg <= 0:
            return 0.0, centre_m, length_m * wet_beam_m
        flat = min(trim_deg, MAX_TRIM_DEG) ** 1.1 * 0.012 * math.sqrt(length_m / wet_beam_m)
        coefficient = max(
            flat - 0.0065 * self._config.deadrise_deg * flat**0.6, MIN_DEADRISE_FACTOR * flat
        )
        lift_n = HALF_DENSITY * u * u * wet_beam_m**2 * coefficient
        return lift_n, centre_m, length_m * wet_beam_m

    def _compute_rudder_force(self, u: float, sway_mps: float, steering: float) -> float:
        """Return the force toward the right. Positive `steering` turns the bow to the right."""
        normal_mps = sway_mps + u * steering * MAX_RUDDER_RAD
        speed_mps = math.hypot(u, sway_mps)
        limit_mps = MAX_RUDDER_LIFT * speed_mps
        lift_mps = clamp_value(RUDDER_LIFT_PER_RAD * normal_mps, -limit_mps, limit_mps)
        return -HALF_DENSITY * self._config.rudder_m2 * speed_mps * lift_mps
