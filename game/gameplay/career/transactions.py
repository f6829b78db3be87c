"""Career state transitions. None of them can leave the player unable to fly."""

from typing import NamedTuple

from msgspec.structs import replace

from game.gameplay.career.career_config import (
    AircraftOffer,
    UpgradeOffer,
    load_career_config,
    load_job_kinds,
)
from game.gameplay.career.career_context import CareerContext
from game.gameplay.career.job import compute_difficulty, compute_strip_distance_m
from game.gameplay.career.job_mission import JobMission, PayLine
from game.gameplay.career.state import MAX_LOG_ENTRIES, MAX_STRIPS, Career, LogEntry, OwnedAircraft
from game.gameplay.landing import find_strip_at
from game.gameplay.overload_messages import list_worst_overloads, summarise_overload
from game.gameplay.site_guide import is_site
from game.sim.events import Damage

DAYLIGHT_H = (9.0, 19.6)  # Before 9:00 the valley floors are in shadow.
TURNAROUND_H, WAIT_H, BARGE_H, REBUILD_H = 1.1, 2.0, 24.0, 24.0
JOB_REPUTATION, MAX_DIFFICULTY_REPUTATION = 2, 2
FAILURE_REPUTATION, WRECK_REPUTATION = -1, -3


class Settlement(NamedTuple):
    career: Career
    pay_lines: tuple[PayLine, ...]  # the amounts sum to the change in money
    notifications: tuple[str, ...]


def settle_job(career: Career, mission: JobMission) -> Settlement:
    """Apply the pay, costs and reputation of `mission` to `career`.

    Raises ValueError unless `mission` has ended and was started from an equal `career`.
    """
    result, sheet, job = mission.result, mission.sheet, mission.job
    context, strips = sheet.context, sheet.context.region.strips
    if result is None or job.turn != career.turn or context.career != career:
        raise ValueError(
            f"cannot settle the job of turn {job.turn} in turn {career.turn}: "
            "a job is settled once, after its mission ends, for the career that started it"
        )
    crashed = mission.snapshot.crashed
    final_strip = find_strip_at(context.region, mission.snapshot.position, context.sites)
    if crashed or final_strip not in context.sites:
        final_strip = None
    if (
        result.landing
        and job.destination in context.sites
        and mission.has_arrived(mission.snapshot)
    ):
        final_strip = job.destination

    pay_lines = list(result.score_rows)
    if fuel_cost := context.compute_fuel_cost(sheet.fuel_kg):
        pay_lines.append(("Fuel", "Bought" if fuel_cost > 0 else "Drained and sold", -fuel_cost))
    needs_recovery = not (final_strip or result.succeeded)
    pay_lines += _compute_repair_lines(mission, needs_recovery)
    money = career.money + sum(change for _, _, change in pay_lines)
    if money < 0:
        pay_lines.append(("The co-op", "Stands what you cannot pay", -money))

    reputation_change = WRECK_REPUTATION if crashed else FAILURE_REPUTATION * bool(mission.fee)
    if result.succeeded:
        difficulty = compute_difficulty(job.destination)
        reputation_gain = JOB_REPUTATION + round(MAX_DIFFICULTY_REPUTATION * difficulty)
        reputation_change = reputation_gain * bool(mission.fee)
    landing_strips = [landing.strip for landing in mission.landings] + [final_strip]
    visited = [strips.index(strip) for strip in landing_strips if strip and strip in strips]
    site_names = [strip.name for strip in landing_strips if strip and is_site(strip)]
    location = final_strip or context.current_strip
    entry = LogEntry(
        career.day,
        job.kind.name,
        context.aircraft.name,
        context.current_strip.name,
        job.destination.name,
        round(mission.snapshot.t, 1),
        result.score,
        result.landing.grade if result.landing else None,
        "" if result.succeeded else result.headline,
    )
    fuel_kg = 0 if crashed else round(mission.fuel_kg, 1)
    updated = replace(
        career.activate_aircraft(replace(career.active_aircraft, fuel_kg=fuel_kg)),
        money=max(money, 0),
        strip_index=0 if is_site(location) else strips.index(location),
        site_name=location.name if is_site(location) else "",
        reputation=max(career.reputation + reputation_change, 0),
        visited_indexes=tuple(dict.fromkeys((*career.visited_indexes, *visited))),
        visited_site_names=tuple(dict.fromkeys((*career.visited_site_names, *site_names)))[
            -MAX_STRIPS:
        ],
        flight_count=career.flight_count + 1,
        flight_time_s=career.flight_time_s + entry.flight_time_s,
        earned=career.earned + result.score,
        log=(*career.log, entry)[-MAX_LOG_ENTRIES:],
    )
    updated = _advance_turn(updated, REBUILD_H if crashed else TURNAROUND_H)
    notifications = _build_notifications(context, updated)
    if not final_strip:
        prefix = "You fly them back to" if result.succeeded else "The aircraft is hauled back to"
        notifications.insert(0, f"{prefix} {context.current_strip.name}.")
    return Settlement(updated, tuple(pay_lines), tuple(notifications))


def skip_turn(career: Career) -> Career:
    """Advance by WAIT_H to the next turn, which has a new wind and new jobs."""
    return _advance_turn(career, WAIT_H)


def compute_barge_fare(context: CareerContext) -> int:
    distance_m = compute_strip_distance_m(context.current_strip, context.find_base(context.gear))
    fare = load_career_config().barge_per_km * distance_m / 1000
    return min(round(fare), context.career.money)


def take_barge_home(context: CareerContext) -> Career:
    """Move to the gear's base for a fare: the exit from a strip too short for take-off."""
    money = context.career.money - compute_barge_fare(context)
    return _advance_turn(replace(context.career, strip_index=0, site_name="", money=money), BARGE_H)


def compute_upgrade_price(owned: OwnedAircraft, offer: UpgradeOffer) -> int:
    multiplier = load_career_config().get_maintenance_multiplier(owned.key)
    return round(round(offer.price * multiplier), -1)


def buy_upgrade(career: Career, offer: UpgradeOffer) -> Career:
    """Fit `offer` to the active aircraft, unless it is already fitted or unaffordable."""
    owned, price = career.active_aircraft, compute_upgrade_price(career.active_aircraft, offer)
    if offer.key in owned.upgrades or price > career.money:
        return career
    upgraded = replace(owned, upgrades=(*owned.upgrades, offer.key))
    return replace(career.activate_aircraft(upgraded), money=career.money - price)


def select_aircraft(career: Career, offer: AircraftOffer) -> Career:
    """Activate the aircraft of `offer`, buying it if not owned. No change if unaffordable."""
    if owned := next((aircraft for aircraft in career.fleet if aircraft.key == offer.key), None):
        return career.activate_aircraft(owned)
    if offer.price > career.money:
        return career
    updated = career.activate_aircraft(OwnedAircraft(offer.key))
    return replace(updated, money=career.money - offer.price)


def has_landed_everywhere(context: CareerContext) -> bool:
    return set(context.career.visited_indexes) >= set(range(len(context.region.strips)))


def _advance_turn(career: Career, hours: float) -> Career:
    days, hour = divmod(career.hour + hours, 24)
    if hour > DAYLIGHT_H[1]:
        days, hour = days + 1, 0.0
    hour = round(max(hour, DAYLIGHT_H[0]), 2)
    return replace(career, turn=career.turn + 1, day=career.day + int(days), hour=hour)


def _compute_repair_lines(mission: JobMission, needs_recovery: bool) -> list[PayLine]:
    config = load_career_config()
    prices = config.repairs
    multiplier = config.get_maintenance_multiplier(mission.sheet.context.aircraft.key)
    if mission.snapshot.crashed:
        charges = [("Repairs", "Rebuilt, and hauled in", prices.wreck)]
    else:
        charges = [
            ("Repairs", event.part.replace("_", " ").capitalize(), price)
            for event in mission.damage_events
            if isinstance(event, Damage)
            for price in [prices.propeller if event.part == "propeller" else prices.leg]
        ]
        charges += [
            ("Repairs", summarise_overload(overload), prices.compute_overload_price(overload))
            for overload in list_worst_overloads(mission.damage_events)
        ]
        if mission.snapshot.engine_state == "seized":
            charges.append(("Repairs", "The engine seized", prices.engine_rebuild))
        elif mission.has_run_rough:
            charges.append(("Repairs", "The engine ran rough", prices.engine_repair))
        charges += [("Recovery", "Hauled in", prices.recovery)] * needs_recovery
    return [(label, detail, -round(price * multiplier)) for label, detail, price in charges]


def _build_notifications(context: CareerContext, updated: Career) -> list[str]:
    previous, strips = context.career, context.region.strips
    notifications = [
        f"First landing at {strips[index].name}: strip {count} of {len(strips)}."
        for count, index in enumerate(updated.visited_indexes, 1)
        if index not in previous.visited_indexes
    ]
    notifications += [
        f"First landing at {name}."
        for name in updated.visited_site_names
        if name not in previous.visited_site_names
    ]
    unlocked = range(previous.reputation + 1, updated.reputation + 1)
    notifications += [
        f"They call you “{rank.name}” now, and will send you to harder strips."
        for rank in load_career_config().ranks
        if rank.min_reputation in unlocked
    ]
    kinds = [kind.name.lower() for kind in load_job_kinds() if kind.min_reputation in unlocked]
    return notifications + [f"New work may turn up from now on: {kind}." for kind in kinds]
