"""Record a card's flight, and compute figures from the log. NaN means not measurable."""

import itertools
import math
import statistics
from collections.abc import Callable

from game.common.math_utils import clamp_value
from game.common.units import GRAVITY_MPS2
from game.gameplay.session import Session
from game.sim.snapshot import Snapshot

SAMPLE_INTERVAL_TICKS = 4
STOPPED_SPEED_MPS = 0.2

type FlightLog = list[Snapshot]


def record_flight(
    session: Session, is_complete: Callable[[Snapshot], bool] = lambda _: False
) -> FlightLog:
    """Run `session` until it finishes, or until a sample satisfies `is_complete`."""
    log = [session.simulation.snapshot]
    while not session.finished:
        session.step_tick()
        if session.simulation.tick_count % SAMPLE_INTERVAL_TICKS == 0:
            log.append(session.simulation.snapshot)
            if is_complete(log[-1]):
                break
    return log


def measure_stall_speed_mps(log: FlightLog) -> float:
    """Return the airspeed at which the flight's maximum lift coefficient supports the weight."""
    speeds_mps = []
    for previous, current in itertools.pairwise(log):
        dt_s = current.t - previous.t
        forward_mps2 = (current.ground_speed_mps - previous.ground_speed_mps) / dt_s
        upward_mps2 = (current.v_up_mps - previous.v_up_mps) / dt_s + GRAVITY_MPS2
        lift_mps2 = (
            upward_mps2 * current.ground_speed_mps - forward_mps2 * current.v_up_mps
        ) / current.airspeed_mps
        if current.stall and lift_mps2 > 0:
            speeds_mps.append(current.airspeed_mps * math.sqrt(GRAVITY_MPS2 / lift_mps2))
    return min(speeds_mps) if any(current.stall == 1 for current in log) else math.nan


def measure_top_speed_mps(log: FlightLog) -> float:
    return log[-1].airspeed_mps


def measure_climb_rate_mps(log: FlightLog) -> float:
    """Return the energy climb rate over the second half of `log`, including speed changes."""
    first, last = log[len(log) // 2], log[-1]
    kinetic_gain_m = (last.airspeed_mps**2 - first.airspeed_mps**2) / (2 * GRAVITY_MPS2)
    return (last.alt_m - first.alt_m + kinetic_gain_m) / (last.t - first.t)


def measure_take_off_roll_m(log: FlightLog) -> float:
    last = [snapshot for snapshot in log if snapshot.wheels_down][-1]
    return math.nan if last is log[-1] else math.dist(log[0].position[:2], last.position[:2])


def measure_landing_roll_m(log: FlightLog) -> float:
    first, last = next(snapshot for snapshot in log if snapshot.wheels_down), log[-1]
    has_stopped = (
        last.ground_speed_mps < STOPPED_SPEED_MPS and last.is_engine_running and not last.crashed
    )
    return math.dist(first.position[:2], last.position[:2]) if has_stopped else math.nan


def measure_path_angle_deg(log: FlightLog) -> float:
    """Return the constant-speed flight path angle over the second half of `log`; climb is > 0."""
    samples = log[len(log) // 2 :]
    airspeed_mps = statistics.fmean(snapshot.airspeed_mps for snapshot in samples)
    return math.degrees(math.asin(clamp_value(measure_climb_rate_mps(log) / airspeed_mps)))
