"""Why an aircraft cannot use a strip or a site, in words for the player."""

from game.common.enums import GearKind
from game.world.season import Season
from game.world.sites.availability import is_in_season, is_usable
from game.world.strip import Strip


def explain_unusable_site(gear_kind: GearKind, site: Strip, season: Season) -> str | None:
    """Return None if `gear_kind` suits `site` in `season`."""
    if is_usable(site, gear_kind, season):
        return None
    if not is_in_season(site, season):
        return f"{site.name} is {'frozen' if season == 'winter' else 'open water'} in {season}"
    if site.surface == "water":
        return f"{site.name} is water, which needs floats"
    if is_usable(site, "skis", season) and not is_usable(site, "wheels", season):
        return f"{site.name} is {'ice' if site.surface == 'ice' else 'snow'}, which needs skis"
    if gear_kind == "skis":
        return f"{site.name} has no snow in {season}, so it needs wheels or wheel-skis"
    return f"{site.name} is on land, which needs wheels or amphibious floats"
