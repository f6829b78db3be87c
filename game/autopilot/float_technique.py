"""The pitch for each phase of a run on water, shared by the autopilot and the assists."""

import math

from game.aircraft.float_config import FloatsConfig
from game.common.math_utils import map_to_unit
from game.common.units import GRAVITY_MPS2

# Trim angles of the keel. Planing is stable, and has the least drag, near PLANING_TRIM_DEG.
PLOUGHING_TRIM_DEG, PLANING_TRIM_DEG, TOUCHDOWN_TRIM_DEG = 10.0, 5.5, 6.0
MIN_TRIM_DEG = 3.5  # any lower, the floats porpoise or dig in
# The range of the speed coefficient, V / sqrt(g * beam), over which the floats climb on the step.
STEP_SPEED_COEFFICIENTS = (2.6, 3.8)
ROTATION_SPEED_RATIOS = (0.8, 1.0)  # of the rotation speed


class FloatTechnique:
    """Every pitch is the fuselage's."""

    def __init__(self, floats: FloatsConfig) -> None:
        self.ploughing_pitch_deg = floats.rigging_deg + PLOUGHING_TRIM_DEG
        self.lift_off_pitch_deg = floats.lift_off_pitch_deg
        self.planing_pitch_deg = min(floats.rigging_deg + PLANING_TRIM_DEG, self.lift_off_pitch_deg)
        self.touchdown_pitch_deg = floats.rigging_deg + TOUCHDOWN_TRIM_DEG
        self.min_pitch_deg = floats.rigging_deg + MIN_TRIM_DEG
        wave_speed_mps = math.sqrt(GRAVITY_MPS2 * floats.beam_m)
        self.ploughing_mps, self.step_mps = (c * wave_speed_mps for c in STEP_SPEED_COEFFICIENTS)

    def compute_step_fraction(self, speed_mps: float) -> float:
        """Return 0 while the floats plough, and 1 on the step."""
        return map_to_unit(speed_mps, self.ploughing_mps, self.step_mps)

    def compute_run_pitch_deg(self, speed_mps: float, speed_ratio: float = 0.0) -> float:
        """`speed_ratio` is the airspeed over the rotation speed, or 0 for a landing run."""
        rotation = map_to_unit(speed_ratio, *ROTATION_SPEED_RATIOS)
        planing_deg = self.planing_pitch_deg
        planing_deg += (self.lift_off_pitch_deg - planing_deg) * rotation
        step_fraction = self.compute_step_fraction(speed_mps)
        return self.ploughing_pitch_deg + (planing_deg - self.ploughing_pitch_deg) * step_fraction
