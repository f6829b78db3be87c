"""Glide to a landing with no engine power.

The slope is steeper than the aircraft's glide, which leaves an energy reserve. Pitch tracks the
slope, the air brake dissipates excess energy, and the flaps retract if energy is low.
"""

import msgspec

from game.autopilot.flight_envelope import FlightEnvelope
from game.autopilot.flight_path import FlightPath
from game.autopilot.glide_path import GlidePath
from game.autopilot.ground_manoeuvres import ControlSequence
from game.autopilot.manoeuvres import FlightController
from game.autopilot.path_tracker import PathTracker
from game.common.controls import Controls
from game.common.math_utils import clamp_value
from game.common.units import GRAVITY_MPS2

GLIDE_SPEED_RATIO = 1.22  # multiple of the approach speed; the flare has no power to use
GRADIENT_FACTOR = 1.15  # multiple of the glide gradient with full flaps
FLARE_M_PER_GRADIENT = 420.0
UNDERSHOOT_M_PER_GRADIENT = 2.5  # on a steep slope, the aircraft sinks below the flare curve
BASE_AIR_BRAKE, AIR_BRAKE_PER_MPS = 0.15, 0.3
FLAPS_UP_BELOW_MPS = -3.0


def replace_gradient(glide_path: GlidePath, gradient: float) -> GlidePath:
    flare_m = FLARE_M_PER_GRADIENT * gradient
    return msgspec.structs.replace(glide_path, flare_m=flare_m, gradient=gradient)


def get_glide_speed_mps(envelope: FlightEnvelope, alt_m: float) -> float:
    return GLIDE_SPEED_RATIO * envelope.get_approach_speed_mps(alt_m)


def make_power_off_path(glide_path: GlidePath, envelope: FlightEnvelope) -> GlidePath:
    """Return a glide path to the same mark that the aircraft can fly with no power."""
    speed_mps = get_glide_speed_mps(envelope, glide_path.mark[2])
    sink_mps = (
        -envelope.get_performance(glide_path.mark[2]).solve_trim(speed_mps, flaps=1.0).climb_mps
    )
    return replace_gradient(glide_path, GRADIENT_FACTOR * sink_mps / speed_mps)


def fly_forced_landing(
    controller: FlightController, path: FlightPath, glide_path: GlidePath
) -> ControlSequence:
    """Follow `path`, which ends on `glide_path`, then land and stop."""
    envelope, inner_loop = controller.envelope, controller.inner_loop
    tracker = PathTracker(controller, path)
    speed_mps = get_glide_speed_mps(envelope, glide_path.mark[2])

    def compute_excess_mps(above_m: float) -> float:
        """Return the excess energy as a speed, including the height error `above_m`."""
        return controller.snapshot.airspeed_mps - speed_mps + above_m * GRAVITY_MPS2 / speed_mps

    def compute_air_brake(excess_mps: float) -> float:
        return clamp_value(
            BASE_AIR_BRAKE + AIR_BRAKE_PER_MPS * inner_loop.gain_scale * excess_mps, 0.0
        )

    while tracker.along_m < path.length_m:
        snapshot, (v_up_mps, bank_deg) = controller.snapshot, tracker.compute_climb_and_bank()
        excess_mps = compute_excess_mps(tracker.above_m)
        yield Controls(
            pitch=inner_loop.hold_climb_rate(snapshot, v_up_mps, envelope.max_aoa_deg),
            roll=inner_loop.hold_bank(snapshot, bank_deg),
            yaw=inner_loop.compute_rudder(snapshot),
            air_brake=compute_air_brake(excess_mps),
            flaps=float(excess_mps > FLAPS_UP_BELOW_MPS),
        )
    east_m, north_m, alt_m = glide_path.mark
    gradient = glide_path.compute_descent_gradient(glide_path.flare_m)
    undershoot_m = UNDERSHOOT_M_PER_GRADIENT * gradient
    raised_path = msgspec.structs.replace(glide_path, mark=(east_m, north_m, alt_m + undershoot_m))
    for controls in controller.fly_landing(raised_path, speed_mps):
        if not (snapshot := controller.snapshot).wheels_down:
            remaining_m = glide_path.compute_offsets_m(snapshot.east_m, snapshot.north_m)[0]
            controls.air_brake = compute_air_brake(
                compute_excess_mps(snapshot.alt_m - glide_path.compute_alt_m(remaining_m))
            )
        yield controls
