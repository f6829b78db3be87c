"""Which strips and sites an aircraft can use, by its gear and the season."""

from game.common.enums import GearKind
from game.world.season import Season
from game.world.sites.dock import Dock
from game.world.strip import Strip
from game.world.terrain import Terrain

WATER_GEAR: tuple[GearKind, ...] = ("floats", "amphibious")
SNOW_GEAR: tuple[GearKind, ...] = ("skis", "wheel_skis")


def is_in_season(site: Strip, season: Season) -> bool:
    """In winter a `frozen_lake` replaces each `lake`. Fjords and rivers stay open."""
    return site.kind != ("lake" if season == "winter" else "frozen_lake")


def is_usable(site: Strip, gear: GearKind, season: Season) -> bool:
    """Return whether `gear` suits `site`, which may also be a strip, in `season`."""
    if not is_in_season(site, season):
        return False
    if site.surface == "water":
        return gear in WATER_GEAR
    if site.kind in ("snowfield", "frozen_lake"):
        return gear in SNOW_GEAR
    return gear != "floats" and (gear != "skis" or season == "winter")


def list_usable_sites(terrain: Terrain, gear: GearKind, season: Season) -> list[Strip]:
    """Return the usable strips, then the usable sites. Wheels cause no site to be derived."""
    sites = [
        *terrain.strips,
        *(terrain.water_sites if gear in WATER_GEAR else ()),
        *(terrain.snow_sites if gear in SNOW_GEAR else ()),
    ]
    return [site for site in sites if is_usable(site, gear, season)]


def list_sites(terrain: Terrain, season: Season) -> list[Strip]:
    """Return the water sites, then the snow sites, that exist in `season`."""
    sites = *terrain.water_sites, *terrain.snow_sites
    return [site for site in sites if is_in_season(site, season)]


def get_dock(terrain: Terrain, site: Strip) -> Dock | None:
    """Return the dock of a water site, or None for any other site or strip."""
    docks = terrain.docks if site.surface == "water" else ()
    return next((dock for dock in docks if dock.site_name == site.name), None)


def get_small_lake(terrain: Terrain) -> Strip | None:
    """Return the water site with the least room."""
    lakes = (site for site in terrain.water_sites if site.kind == "lake")
    return min(lakes, key=lambda site: site.length_m, default=None)
