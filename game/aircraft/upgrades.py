"""Aircraft upgrades. Each changes the parameters of both flight models."""

from collections.abc import Callable, Iterable
from typing import Literal

from msgspec.structs import replace

from game.aircraft.aircraft_file import Aircraft

Upgrade = Literal["tyres", "short_field", "power"]

TYRE_RADIUS_SCALE, TYRE_WIDTH_SCALE, TYRE_BRAKE_SCALE = 1.2, 1.4, 1.2
SLAT_AREA_SCALE, SLAT_LIFT_INCREMENT, SLAT_ARCADE_LIFT_SCALE = 1.1, 0.2, 1.3
POWER_SCALE, ARCADE_THRUST_SCALE, FUEL_BURN_SCALE = 1.28, 1.22, 1.15
UPGRADE_MASS_FRACTION = 0.008  # of empty_kg, per upgrade; gross_kg rises equally


def _apply_tyre_upgrade(aircraft: Aircraft) -> Aircraft:
    """Larger tyres raise a taildragger's standing pitch, and lower a nose leg's bump loads."""
    gear = aircraft.gear
    new_gear = replace(
        gear,
        wheel_radius_m=gear.wheel_radius_m * TYRE_RADIUS_SCALE,
        wheel_width_m=gear.wheel_width_m * TYRE_WIDTH_SCALE,
        brake_n=gear.brake_n * TYRE_BRAKE_SCALE,
    )
    if gear.nose_wheel_radius_m:
        nose_radius_m = gear.nose_wheel_radius_m * TYRE_RADIUS_SCALE
        new_gear = replace(new_gear, nose_wheel_radius_m=nose_radius_m)
    return replace(aircraft, gear=new_gear)


def _apply_short_field_upgrade(aircraft: Aircraft) -> Aircraft:
    surfaces = tuple(
        replace(
            surface,
            area_m2=surface.area_m2 * SLAT_AREA_SCALE,
            lift_max=surface.lift_max + SLAT_LIFT_INCREMENT,
        )
        if surface.kind == "wing"
        else surface
        for surface in aircraft.realistic.surface
    )
    lift_key = "flaps_lift" if aircraft.has_flaps else "lift_n_per_mps"
    lift = getattr(aircraft.arcade, lift_key) * SLAT_ARCADE_LIFT_SCALE
    return replace(
        aircraft,
        arcade=replace(aircraft.arcade, **{lift_key: lift}),
        realistic=replace(aircraft.realistic, surface=surfaces),
    )


def _apply_power_upgrade(aircraft: Aircraft) -> Aircraft:
    propeller, engine = aircraft.realistic.propeller, aircraft.engine
    new_propeller = replace(propeller, power_kw=propeller.power_kw * POWER_SCALE)
    return replace(
        aircraft,
        engine=replace(engine, burn_kg_per_h=engine.burn_kg_per_h * FUEL_BURN_SCALE),
        arcade=replace(aircraft.arcade, thrust_n=aircraft.arcade.thrust_n * ARCADE_THRUST_SCALE),
        realistic=replace(aircraft.realistic, propeller=new_propeller),
    )


_UPGRADE_FUNCTIONS: dict[Upgrade, Callable[[Aircraft], Aircraft]] = {
    "tyres": _apply_tyre_upgrade,
    "short_field": _apply_short_field_upgrade,
    "power": _apply_power_upgrade,
}


def apply_upgrades(aircraft: Aircraft, upgrades: Iterable[str]) -> Aircraft:
    """Return the stock `aircraft` with `upgrades` applied. Their order does not matter."""
    requested = set(upgrades)
    names = tuple(name for name in _UPGRADE_FUNCTIONS if name in requested)
    for name in names:
        aircraft = _UPGRADE_FUNCTIONS[name](aircraft)
    mass = aircraft.mass
    added_kg = round(UPGRADE_MASS_FRACTION * mass.empty_kg) * len(names)
    new_mass = replace(mass, empty_kg=mass.empty_kg + added_kg, gross_kg=mass.gross_kg + added_kg)
    return replace(aircraft, mass=new_mass, upgrades=names)
