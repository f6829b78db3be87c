"""Which birds sing, for a surface, a season, an hour and the weather."""

import math

from game.sim.snapshot import Snapshot
from game.world.environment import Environment
from game.world.sun import compute_darkness
from game.world.surface_materials import SurfaceName

BIRD_SOUNDS: dict[SurfaceName, tuple[str, ...]] = {
    "grass": ("sparrow", "thrush"),
    "tundra": ("sparrow",),
    "gravel": ("sparrow", "thrush", "loon"),
    "sand": ("loon",),
    "water": ("loon",),
}
WINTER_BIRD_SURFACES = ("packed_snow", "powder")
NOCTURNAL_BIRDS = ("loon",)
MAX_DARKNESS, MAX_PRECIPITATION, MAX_WIND_MPS, MAX_TURBULENCE = 0.5, 0.08, 11.0, 0.5


def list_singing_birds(snapshot: Snapshot, environment: Environment) -> list[str]:
    air = environment.weather.sample_air_mass(snapshot.east_m, snapshot.north_m, snapshot.t)
    if (
        snapshot.precipitation > MAX_PRECIPITATION
        or math.hypot(*snapshot.wind_mps) > MAX_WIND_MPS
        or air.turbulence > MAX_TURBULENCE
    ):
        return []
    birds = BIRD_SOUNDS.get(snapshot.surface, ())
    if environment.season == "winter":
        birds = ("chickadee",) if snapshot.surface in WINTER_BIRD_SURFACES else ()
    is_night = compute_darkness(environment.get_hour(snapshot.t), environment.season) > MAX_DARKNESS
    return [bird for bird in birds if not is_night or bird in NOCTURNAL_BIRDS]
