"""The mud and dust that rolling wheels throw onto the airframe. They affect only the image."""

import math
from typing import NamedTuple

from game.common.units import TICK_S
from game.physics.pose import Pose
from game.world.ground import Ground
from game.world.surface_materials import SurfaceName

DIRT_INTERVAL_TICKS = 30
FULL_SPRAY_MPS = 14.0  # slower wheels throw proportionally less per metre
# Exponential rates of mud and dust, per km of rolling. Negative rates wash the airframe.
# The values are chosen for the image, and have no source.
RATES_PER_KM: dict[SurfaceName, tuple[float, float]] = {
    "grass": (1.6, 0.3),
    "gravel": (0.7, 2.2),
    "sand": (0.2, 3.5),
    "tundra": (4.0, 0.2),
    "rock": (0.0, 0.8),
    "snow": (-1.5, -4.0),
    "water": (-8.0, -20.0),
    "ice": (-0.2, -0.5),
    "packed_snow": (-1.0, -3.0),
    "powder": (-3.0, -8.0),
}
WET_MUD_GAIN, WET_DUST_RATE_PER_KM = 3.0, -4.0  # on saturated ground


class Dirt(NamedTuple):
    mud: float = 0.0  # 0 is clean, and 1 is the most that can adhere
    dust: float = 0.0


def accumulate_dirt(dirt: Dirt, ground: Ground, pose: Pose) -> Dirt:
    """Return `dirt` after rolling at `pose` for DIRT_INTERVAL_TICKS."""
    surface = ground.get_surface(pose.position[0], pose.position[1]).name
    speed_mps, dt_s = math.hypot(*pose.velocity), DIRT_INTERVAL_TICKS * TICK_S
    distance_km = speed_mps * dt_s / 1000 * min(speed_mps / FULL_SPRAY_MPS, 1.0)
    mud_rate, dust_rate = RATES_PER_KM[surface]
    mud_rate *= 1 + (WET_MUD_GAIN - 1) * ground.wetness
    dust_rate += (WET_DUST_RATE_PER_KM - dust_rate) * ground.wetness
    return Dirt(
        *(
            amount + (float(rate > 0) - amount) * -math.expm1(-abs(rate) * distance_km)
            for amount, rate in zip(dirt, (mud_rate, dust_rate), strict=True)
        )
    )
