"""Attenuation, Doppler shift and muffling between the aircraft and the listener."""

import math
from typing import NamedTuple

from game.common.coordinates import Vector
from game.common.math_utils import clamp_value, map_to_unit
from game.sim.snapshot import Snapshot

SPEED_OF_SOUND_MPS = 340.0
# No attenuation within this distance. It includes the chase camera, so a small zoom changes
# nothing.
REFERENCE_DISTANCE_M = 24.0
MUFFLING_START_M = 40.0
MUFFLING_END_M = 260.0


class Propagation(NamedTuple):
    gain: float
    doppler_factor: float  # multiplies the playback rate
    muffling: float  # 0..1, from the cabin wall or from air absorption
    in_cockpit: bool
    moves_with_aircraft: bool  # The listener is then in the aircraft's airflow.


def compute_propagation(
    snapshot: Snapshot, listener: Vector, is_stationary: bool, in_cockpit: bool
) -> Propagation:
    if in_cockpit:
        return Propagation(1.0, 1.0, 1.0, in_cockpit=True, moves_with_aircraft=True)
    distance_m = max(math.dist(snapshot.position, listener), 1.0)
    closing_mps = 0.0
    if is_stationary:
        velocity = snapshot.v_east_mps, snapshot.v_north_mps, snapshot.v_up_mps
        components = zip(velocity, listener, snapshot.position, strict=True)
        closing_mps = (
            sum(speed * (listener_m - source_m) for speed, listener_m, source_m in components)
            / distance_m
        )
    return Propagation(
        gain=min(1.0, REFERENCE_DISTANCE_M / distance_m) ** 0.8,
        doppler_factor=1.0 / (1.0 - clamp_value(closing_mps / SPEED_OF_SOUND_MPS, -0.5, 0.5)),
        muffling=map_to_unit(distance_m, MUFFLING_START_M, MUFFLING_END_M),
        in_cockpit=False,
        moves_with_aircraft=not is_stationary,
    )
