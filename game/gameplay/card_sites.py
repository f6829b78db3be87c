"""Resolve the strips and sites that a flight card names, and its default start."""

from difflib import get_close_matches

from game.common.enums import GearKind
from game.common.errors import InputError
from game.common.toml_schema import format_suggestion, normalize_name
from game.sim.card import StripReference
from game.sim.initial_conditions import InitialConditions, make_runway_start
from game.world.season import Season
from game.world.sites.availability import get_dock, is_in_season, is_usable, list_sites
from game.world.sites.water_search import make_frozen_lake
from game.world.strip import Strip
from game.world.terrain import Terrain


def find_site(terrain: Terrain, reference: StripReference, season: Season) -> Strip:
    """A number selects a strip, and a name a strip or a site. In winter, a lake means its ice."""
    strips = terrain.strips
    if not strips:
        raise InputError("the field has no strips; give [world] a seed")
    if isinstance(reference, int):
        if reference >= len(strips):
            raise InputError(f"the strips are numbered 0 to {len(strips) - 1}")
        return strips[reference]
    key = normalize_name(reference)
    # The strips are searched first, so that naming one derives no water sites.
    for strip in strips:
        if normalize_name(strip.name) == key:
            return strip
    for site in (*terrain.water_sites, *terrain.snow_sites):
        if normalize_name(site.name) == key:
            if is_in_season(site, season):
                return site
            if site.kind == "lake":
                return make_frozen_lake(site)
            raise InputError(f'{site.name} exists only with season = "winter" in [weather]')
    # The sites are too many to list, so without a similar name only the strips are listed.
    all_names = [site.name for site in (*strips, *list_sites(terrain, season))]
    names = get_close_matches(reference[:60], all_names) or [strip.name for strip in strips]
    raise InputError(f"no strip is named {reference[:60]!r}; {format_suggestion(reference, names)}")


def get_default_site(terrain: Terrain, gear: GearKind, season: Season) -> Strip:
    """Return the first usable site for floats or skis, and otherwise the home strip."""
    sites = (
        terrain.water_sites if gear == "floats" else terrain.snowfields if gear == "skis" else ()
    )
    return next((site for site in sites if is_usable(site, gear, season)), terrain.strips[0])


def make_card_start(terrain: Terrain, site: Strip, is_idle: bool) -> InitialConditions:
    """Start lined up, or at the berth of a water site. `is_idle` ties the aircraft to the dock."""
    if dock := get_dock(terrain, site):
        east_m, north_m, _ = dock.berth_position
        return InitialConditions(east_m, north_m, dock.berth_heading_deg, parking_brake=is_idle)
    return make_runway_start(site, parking_brake=False)
