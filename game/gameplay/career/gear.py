"""Buying gear and changing it, which is done at home."""

from msgspec.structs import replace

from game.common.enums import GearKind
from game.gameplay.career.career_config import GearOffer, load_career_config
from game.gameplay.career.career_context import CareerContext
from game.gameplay.career.state import Career, OwnedAircraft


def compute_gear_price(owned: OwnedAircraft, offer: GearOffer) -> int:
    """Return 0 if `owned` already has the gear."""
    if offer.key in owned.owned_gear:
        return 0
    return round(
        round(offer.price * load_career_config().get_maintenance_multiplier(owned.key)), -1
    )


def can_move_to_gear(context: CareerContext, gear: GearKind) -> bool:
    """Whether the pilot can take over an aircraft on `gear` from the current site."""
    return context.is_at_home or context.is_usable(context.current_strip, gear)


def change_gear(context: CareerContext, offer: GearOffer) -> Career:
    """Fit `offer`, buying it if necessary. No change if unaffordable or away from home."""
    career, owned = context.career, context.career.active_aircraft
    price = compute_gear_price(owned, offer)
    if price > career.money or not context.is_at_home:
        return career
    owned_gear = tuple(dict.fromkeys((*owned.owned_gear, offer.key)))
    updated = career.activate_aircraft(replace(owned, gear=offer.key, owned_gear=owned_gear))
    return replace(updated, money=career.money - price, strip_index=0, site_name="")
