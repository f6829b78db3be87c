"""Fit an aircraft with floats or skis in place of its wheels."""

from msgspec.structs import replace

from game.aircraft.aircraft_file import Aircraft
from game.aircraft.float_config import FloatsConfig, derive_floats
from game.aircraft.lifting_surface import LiftingSurfaceConfig
from game.aircraft.realistic import list_fuselage_boxes
from game.common.enums import GearKind
from game.common.errors import InputError

ARCADE_DRAG_N_PER_M2 = 0.25  # at 1 m/s
FLOAT_SIDE_AREA_FRACTION = 1.1  # of one float's length * depth; the other float is in its lee
# To the derived float's. Smaller floats sink, and the forces on larger ones diverge at TICK_S.
FLOAT_SIZE_RATIOS = {
    "length_m": (0.75, 1.25),
    "beam_m": (0.75, 1.25),
    "depth_m": (0.8, 1.5),
    "displacement_kg": (0.7, 1.4),
    "rudder_m2": (0.0, 2.5),
}
FLOAT_ASPECT_RATIO, FLOAT_MAX_LIFT = 0.12, 0.3


def fit_gear(aircraft: Aircraft, kind: GearKind) -> Aircraft:
    """`aircraft` must be on wheels. Gross mass is unchanged, so the gear costs payload."""
    if kind == "wheels":
        return aircraft
    if kind in ("floats", "amphibious"):
        return _fit_floats(aircraft, kind)
    return _fit_skis(replace(aircraft, gear_kind=kind))


def _fit_skis(aircraft: Aircraft) -> Aircraft:
    """In Realistic, the skis' drag is added to the fuselage's."""
    skis = aircraft.fitted_skis
    assert skis
    side, forward, up = aircraft.realistic.fuselage_drag_scale
    sizes_m = [size_m for _, size_m in list_fuselage_boxes(aircraft.hull)]
    forward += skis.drag_m2 / max((width * height for width, _, height in sizes_m), default=1.0)
    realistic = replace(aircraft.realistic, fuselage_drag_scale=(side, forward, up))
    fitted = replace(aircraft, realistic=realistic)
    return _add_mass_and_arcade_drag(fitted, skis.added_kg, skis.drag_m2)


def _fit_floats(aircraft: Aircraft, kind: GearKind) -> Aircraft:
    derived = derive_floats(aircraft.mass, aircraft.engine, aircraft.hull)
    floats = aircraft.floats or derived
    for key, ratios in FLOAT_SIZE_RATIOS.items():
        low, high = (ratio * getattr(derived, key) for ratio in ratios)
        if not low <= (value := getattr(floats, key)) <= high:
            raise InputError(
                f"{aircraft.file_path}: floats.{key}: must be {low:.2f} to {high:.2f} for this "
                f"gross_kg, found {value:g}; omit [floats] to get a pair that fits"
            )
    added_kg = floats.added_kg + (floats.wheels_kg if kind == "amphibious" else 0.0)
    surfaces = (*aircraft.realistic.surface, _create_float_surface(floats))
    fitted = replace(
        aircraft,
        gear_kind=kind,
        floats=floats,
        realistic=replace(aircraft.realistic, surface=surfaces),
    )
    return _add_mass_and_arcade_drag(fitted, added_kg, floats.drag_m2)


def _add_mass_and_arcade_drag(aircraft: Aircraft, added_kg: float, drag_m2: float) -> Aircraft:
    """An aircraft with less useful load than `added_kg` ends at its gross mass."""
    mass = aircraft.mass
    empty_kg = min(mass.empty_kg + added_kg, mass.gross_kg - mass.pilot_kg - 1e-6)
    drag_n = aircraft.arcade.drag_mps**-2 + ARCADE_DRAG_N_PER_M2 * drag_m2
    return replace(
        aircraft,
        mass=replace(mass, empty_kg=max(empty_kg, mass.empty_kg)),
        arcade=replace(aircraft.arcade, drag_mps=drag_n**-0.5),
    )


def _create_float_surface(floats: FloatsConfig) -> LiftingSurfaceConfig:
    """In the air the pair is a slender fin below the fuselage, whose drag lowers the nose."""
    _, step_forward_m, keel_m = floats.step_m
    area_m2 = FLOAT_SIDE_AREA_FRACTION * floats.length_m * floats.depth_m
    return LiftingSurfaceConfig(
        name="floats",
        kind="fin",
        at_m=(0.0, max(step_forward_m + 0.1 * floats.length_m, 0.0), keel_m + floats.depth_m),
        area_m2=area_m2,
        chord_m=floats.length_m,
        aspect_ratio=FLOAT_ASPECT_RATIO,
        lift_max=FLOAT_MAX_LIFT,
        drag=floats.drag_m2 / area_m2,
    )
