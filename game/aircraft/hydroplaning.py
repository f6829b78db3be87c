"""The lift and drag of a tyre that planes on deep water."""

import math

from game.aircraft.float_config import WATER_DENSITY_KG_M3

# Savitsky's dynamic lift coefficient on the beam squared: 0.012 × trim_deg^1.1 × (length/beam)^0.5.
LIFT_FACTOR, TRIM_EXPONENT = 0.012, 1.1
ROUNDED_TREAD_LIFT_RATIO = 0.5  # to a flat plate of the tyre's width
SKIN_FRICTION = 0.006  # on the wetted area; it includes the spray


def compute_planing_loads(
    radius_m: float, width_m: float, immersion_m: float, speed_mps: float, sink_mps: float
) -> tuple[float, float]:
    """Return the lift in newtons, and the ratio of drag to lift.

    The wetted arc is treated as a flat plate along its chord. A deeper tyre has a steeper chord, so
    drag rises quickly as speed falls. `immersion_m` and `speed_mps` must be positive.
    """
    depth_m = min(immersion_m, radius_m)
    length_m = math.sqrt(depth_m * (2 * radius_m - depth_m))
    gradient = depth_m / length_m
    trim_deg = math.degrees(math.atan(gradient))
    coefficient = LIFT_FACTOR * math.pow(trim_deg, TRIM_EXPONENT) * math.sqrt(length_m / width_m)
    area_m2 = ROUNDED_TREAD_LIFT_RATIO * coefficient * width_m**2
    # Sinking adds to the angle of attack, which damps a bounce.
    incidence_ratio = max(1 + sink_mps / (speed_mps * gradient), 0.0)
    lift_n = WATER_DENSITY_KG_M3 / 2 * speed_mps**2 * area_m2 * incidence_ratio
    return lift_n, gradient + SKIN_FRICTION * length_m * width_m / area_m2
