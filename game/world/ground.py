"""The surface at a position, in a flight's season and weather."""

import math

from game.world.environment import Environment
from game.world.land_cover import COVER_THRESHOLD
from game.world.season import DEFAULT_SEASON, Season
from game.world.seasonal_cover import sample_layer
from game.world.strip import Strip
from game.world.surface_materials import SURFACE_MATERIALS, SurfaceMaterial, apply_wetness
from game.world.terrain import Terrain

# Snow is packed this far beyond a strip's edges, which leaves room to turn round.
PACKED_MARGIN_M = 7.0
MIN_BARE_ROCK_GRADIENT = 0.9  # snow slides off steeper rock

_ICE, _PACKED_SNOW, _POWDER = (SURFACE_MATERIALS[name] for name in ("ice", "packed_snow", "powder"))


class Ground:
    """The only source of surfaces in a flight. `Terrain` knows only those of a dry autumn."""

    def __init__(self, terrain: Terrain, season: Season = DEFAULT_SEASON) -> None:
        self.terrain, self.season = terrain, get_ground_season(terrain, season)
        self.wetness = 0.0  # the owner copies it from its latest WeatherSample
        # The layers are computed here, so that no tick does it.
        self._winter_cover = terrain.winter_cover if self.season == "winter" else None
        self._summer_snow = terrain.summer_snow if self.season == "summer" else None
        self._strip_reaches = [
            (strip, math.hypot(strip.length_m, strip.width_m) / 2 + 2 * PACKED_MARGIN_M)
            for strip in terrain.strips
        ]

    def get_surface(self, east_m: float, north_m: float) -> SurfaceMaterial:
        surface = self.terrain.get_surface(east_m, north_m)
        if cover := self._winter_cover:
            if surface.name in ("water", "ice"):
                is_frozen = sample_layer(cover.ice, east_m, north_m) > COVER_THRESHOLD
                return _ICE if is_frozen else surface
            if self._is_on_strip(east_m, north_m) or (
                sample_layer(cover.packed_snow, east_m, north_m) > COVER_THRESHOLD
            ):
                return _PACKED_SNOW
            _, *gradient = self.terrain.get_tangent_plane(east_m, north_m)
            is_bare = surface.name == "rock" and math.hypot(*gradient) > MIN_BARE_ROCK_GRADIENT
            return surface if is_bare else _POWDER
        if (
            self._summer_snow is not None
            and surface.name == "snow"
            and sample_layer(self._summer_snow, east_m, north_m) < COVER_THRESHOLD
            and not self._is_on_strip(east_m, north_m)
        ):
            surface = SURFACE_MATERIALS["rock"]
        return apply_wetness(surface, self.wetness) if self.wetness else surface

    def _is_on_strip(self, east_m: float, north_m: float) -> bool:
        for strip, reach_m in self._strip_reaches:
            is_near = -reach_m < east_m - strip.east_m < reach_m
            if is_near and strip.contains_point(east_m, north_m, PACKED_MARGIN_M):
                return True
        return False


def get_ground_season(terrain: Terrain, season: Season) -> Season:
    return terrain.forced_season or season


def get_strip_surface(strip: Strip, environment: Environment, t: float = 0.0) -> SurfaceMaterial:
    """Return what `Ground.get_surface` will give on `strip` at time `t`, for planning."""
    if environment.season == "winter" and strip.surface not in ("water", "ice"):
        return _POWDER if strip.kind == "snowfield" else _PACKED_SNOW
    wetness = environment.weather.sample(*strip.get_position(0.0), t).wetness
    return apply_wetness(SURFACE_MATERIALS[strip.surface], wetness)
