"""The pitch and braking that suit each gear layout, shared by the autopilot and the assists."""

from game.aircraft.aircraft_file import Aircraft
from game.common.math_utils import map_to_unit
from game.physics.gear.nose_wheel import WARNING_STRESS
from game.sim.snapshot import Snapshot

# Pitch ratios multiply the standing pitch, and speed ratios multiply the rotation speed.
RUN_PITCH_RATIO, ROLL_OUT_PITCH_RATIO, ROTATION_START_RATIO = 0.6, 0.4, 0.8
# In a crosswind, the tail wheel stays down longer for steering. The pitch is then lower than
# normal, so that lift-off has a speed margin.
CROSSWIND_MPS = (0.5, 3.0)
CROSSWIND_PITCH_RATIOS = (1.15, 0.3)
CROSSWIND_TAIL_UP_RATIOS = (0.4, 0.65)
CROSSWIND_SPEED_MARGIN = 0.25
TRICYCLE_CROSSWIND_MPS = (3.0, 9.0)  # A nose wheel needs no special technique in a light wind.

NOSE_LIGHT_DEG = 1.5  # above the standing pitch, where the nose strut is almost fully extended
BRAKE_RELEASE_STRESS = (WARNING_STRESS, 0.7)  # for no brake and for full brake
NOSE_UP_BRAKE = 0.35  # more would slam the nose wheel down


class GroundTechnique:
    """Every pitch is relative to the ground."""

    def __init__(self, aircraft: Aircraft) -> None:
        # On land, amphibious floats stand level on four wheels, and rotate as a tricycle does.
        self.is_tricycle = aircraft.rotation_limit is not None
        self._has_nose_wheel = aircraft.has_nose_wheel
        self.standing_pitch_deg = standing_deg = aircraft.standing_pitch_deg
        self.lift_off_pitch_deg = aircraft.lift_off_pitch_deg
        self.rotation_limit = aircraft.rotation_limit
        self.roll_out_pitch_deg = (
            standing_deg + NOSE_LIGHT_DEG
            if self.is_tricycle
            else standing_deg * ROLL_OUT_PITCH_RATIO
        )

    def compute_crosswind_factor(self, crosswind_mps: float) -> float:
        """Return 0 for the calm-air technique, and 1 for the full crosswind technique."""
        range_mps = TRICYCLE_CROSSWIND_MPS if self.is_tricycle else CROSSWIND_MPS
        return map_to_unit(abs(crosswind_mps), *range_mps)

    def compute_take_off_pitch_deg(
        self, speed_ratio: float, crosswind_factor: float = 0.0
    ) -> float:
        """`speed_ratio` is the airspeed over the calm-air rotation speed."""
        speed_ratio /= 1 + CROSSWIND_SPEED_MARGIN * crosswind_factor
        if self.is_tricycle:  # In a crosswind the nose wheel stays loaded for steering.
            run_deg = self.standing_pitch_deg + NOSE_LIGHT_DEG * (1 - crosswind_factor)
        else:
            initial_ratio, final_ratio = CROSSWIND_PITCH_RATIOS
            tail_up = map_to_unit(speed_ratio, *CROSSWIND_TAIL_UP_RATIOS)
            crosswind_ratio = initial_ratio + (final_ratio - initial_ratio) * tail_up
            run_ratio = RUN_PITCH_RATIO + (crosswind_ratio - RUN_PITCH_RATIO) * crosswind_factor
            run_deg = self.standing_pitch_deg * run_ratio
        rotation = map_to_unit(speed_ratio, ROTATION_START_RATIO, 1.0)
        return run_deg + (self.lift_off_pitch_deg - run_deg) * rotation

    def compute_tricycle_brake_limit(self, snapshot: Snapshot) -> float:
        """Return the brake input that does not overload the nose leg."""
        if not self._has_nose_wheel:
            return 1.0
        nose = snapshot.get_contact("nose")
        return map_to_unit(nose.stress, *BRAKE_RELEASE_STRESS) if nose.load_n else NOSE_UP_BRAKE
