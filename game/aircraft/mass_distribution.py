"""The centre of gravity and the inertia that follow from an aircraft's fuel and loads."""

from collections.abc import Sequence
from typing import NamedTuple

from game.aircraft.balance_config import BalanceConfig
from game.common.coordinates import ZERO, Vector


class Load(NamedTuple):
    mass_kg: float
    position_m: Vector = ZERO  # half of the mass is mirrored on the left


class MassDistribution(NamedTuple):
    """The difference from the same total mass centred on the aircraft file's origin."""

    cg_m: Vector = ZERO
    added_inertia_kg_m2: Vector = ZERO  # about cg_m, in pitch, roll and yaw


CENTRED = MassDistribution()


def list_fuel_loads(balance: BalanceConfig, fuel_kg: float) -> list[Load]:
    """Share `fuel_kg` among the tanks, which drain together."""
    weights = [(tank.max_kg or 1.0, tank.at_m) for tank in balance.tanks]
    total_weight = sum(weight for weight, _ in weights)
    return [Load(fuel_kg * weight / total_weight, position_m) for weight, position_m in weights]


def compute_mass_distribution(
    balance: BalanceConfig, mass_kg: float, fuel_kg: float, loads: Sequence[Load]
) -> MassDistribution:
    """`mass_kg` includes `fuel_kg` and `loads`. The rest of it is centred on the origin."""
    forward_kg_m = up_kg_m = xx = yy = zz = 0.0
    for load_kg, (x, y, z) in (*list_fuel_loads(balance, fuel_kg), *loads):
        forward_kg_m, up_kg_m = forward_kg_m + load_kg * y, up_kg_m + load_kg * z
        xx, yy, zz = xx + load_kg * x * x, yy + load_kg * y * y, zz + load_kg * z * z
    forward_m, up_m = forward_kg_m / mass_kg, up_kg_m / mass_kg
    # The parallel axis theorem moves the second moments from the origin to the centre of gravity.
    yy, zz = yy - forward_kg_m * forward_m, zz - up_kg_m * up_m
    return MassDistribution((0.0, forward_m, up_m), (yy + zz, xx + zz, xx + yy))
