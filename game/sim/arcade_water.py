"""The forces that make water forgiving in Arcade, whose own formulas know only wheels."""

import math

from game.aircraft.float_config import FloatsConfig
from game.aircraft.forces import Airflow
from game.common.controls import Controls
from game.common.math_utils import map_to_unit
from game.physics.airframe import Airframe

# Each pair is the input at which an effect is 0, and the input at which it is 1.
WINDAGE_FADE_MPS, GUARD_FADE_MPS, SETTLING_FADE_MPS = (8.0, 3.0), (4.0, 12.0), (18.0, 28.0)
LANDING_THROTTLE = (0.6, 0.3)
WINDAGE_KG_M3, WINDAGE_ARM_LENGTHS = 0.1, 0.45  # The side area scales with the length².
GUARD_RATIO, GUARD_TRIM_DEG = 2.0, 2.5  # The ratio is to ArcadeConfig.ground_guard_nm_per_deg.
REBOUND_DAMPING_PER_S, LANDING_DECELERATION_MPS2 = 12.0, 1.5


def apply_arcade_forces(
    airframe: Airframe, floats: FloatsConfig, air: Airflow, controls: Controls, mass_kg: float
) -> None:
    """Keep the bows up, stop a landing from skipping, and let the wind move an idle aircraft."""
    aircraft, (east_mps, north_mps, up_mps) = airframe.aircraft, airframe.pose.velocity
    speed_mps = math.hypot(east_mps, north_mps)
    side_n = -WINDAGE_KG_M3 * aircraft.length_m**2 * air.s * abs(air.s)
    side_n *= map_to_unit(speed_mps, *WINDAGE_FADE_MPS)
    moving = map_to_unit(speed_mps, *GUARD_FADE_MPS) * air.grounded
    landing = map_to_unit(controls.throttle, *LANDING_THROTTLE) * moving
    error_deg = floats.rigging_deg + GUARD_TRIM_DEG - math.degrees(air.up[1])
    gain = moving if error_deg > 0 else landing * map_to_unit(speed_mps, *SETTLING_FADE_MPS)
    pitch_nm = GUARD_RATIO * aircraft.arcade.ground_guard_nm_per_deg * gain * error_deg
    drag_n = (
        landing * mass_kg * math.copysign(LANDING_DECELERATION_MPS2, air.ground_velocity_mps[1])
    )
    rebound_n = landing * mass_kg * REBOUND_DAMPING_PER_S * max(up_mps, 0.0)
    yaw_nm = side_n * WINDAGE_ARM_LENGTHS * aircraft.length_m
    airframe.apply_force((side_n, -drag_n, -rebound_n), (pitch_nm, 0.0, yaw_nm))
