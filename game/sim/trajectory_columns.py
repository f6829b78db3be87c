"""The columns of a trajectory, and the conversion between a Snapshot and a StateRow."""

from collections.abc import Collection
from typing import Any, NamedTuple, get_args

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from game.aircraft.breakup_layout import PART_NAMES
from game.aircraft.engine import EngineState
from game.aircraft.engine_health import EngineWarning
from game.aircraft.structural_parts import PART_BITS
from game.common.units import TICK_S
from game.physics.gear.contact import ContactSnapshot
from game.sim.compressed_state_buffer import StateRow
from game.sim.part_poses import POSE_COLUMN_SUFFIXES, decode_part_poses, encode_part_poses
from game.sim.snapshot import Snapshot
from game.world.surface_materials import SurfaceName


class TrajectoryColumn(NamedTuple):
    name: str  # stored in replays and ghosts, so a released name never changes
    step: float  # a row holds round(value / step)
    max_magnitude: float
    attribute: str  # of Snapshot, or of ContactSnapshot if contact_name is set
    element_index: int | None = None  # if the attribute is a tuple
    contact_name: str | None = None


SURFACE_NAMES: tuple[SurfaceName, ...] = get_args(SurfaceName)
TIME_COLUMN = TrajectoryColumn("time_s", TICK_S, 1e6, "t")
SURFACE_COLUMN = TrajectoryColumn("surface", 1, len(SURFACE_NAMES) - 1, "surface")
# Files store indices into these, so only append to them.
ENGINE_STATES: tuple[EngineState, ...] = ("running", "starved", "failed", "damaged", "seized")
ENGINE_WARNINGS: tuple[EngineWarning, ...] = get_args(EngineWarning)
CONTACT_NAMES = ("left", "right", "tail", "nose")
ENGINE_COLUMN = TrajectoryColumn("engine_state", 1, len(ENGINE_STATES) - 1, "engine_state")
# The values of each Snapshot attribute that is stored as an index.
_ENUM_VALUES: dict[str, tuple[str, ...]] = {
    "surface": SURFACE_NAMES,
    "engine_state": ENGINE_STATES,
    "engine_warning": ENGINE_WARNINGS,
}

_POSITION, _HEIGHT, _SPEED = (0.002, 1e6), (0.02, 1e6), (0.02, 1e3)
_ANGLE, _ANGULAR_RATE, _DEFLECTION = (0.05, 360), (0.5, 1e4), (0.25, 90)
_PART_POSITION, _PART_ATTITUDE = (0.005, 1e6), (5e-4, 1.0)
_FRACTION, _FLAG = (0.005, 4), (1, 1)


def _list_contact_columns(
    attribute: str, step: float, max_magnitude: float, names: Collection[str] = CONTACT_NAMES
) -> list[TrajectoryColumn]:
    return [
        TrajectoryColumn(
            f"contact_{index}_{attribute}", step, max_magnitude, attribute, contact_name=name
        )
        for index, name in enumerate(CONTACT_NAMES)
        if name in names
    ]


# Files list their own columns, so adding one, reordering or changing a step needs no new format
# version. Time stays first.
_FIELD_COLUMNS = (
    TIME_COLUMN,
    TrajectoryColumn("east_m", *_POSITION, "east_m"),
    TrajectoryColumn("north_m", *_POSITION, "north_m"),
    TrajectoryColumn("altitude_m", *_POSITION, "alt_m"),
    TrajectoryColumn("agl_m", *_HEIGHT, "agl_m"),
    TrajectoryColumn("clearance_m", *_HEIGHT, "clearance_m"),
    TrajectoryColumn("velocity_east_mps", *_SPEED, "v_east_mps"),
    TrajectoryColumn("velocity_north_mps", *_SPEED, "v_north_mps"),
    TrajectoryColumn("velocity_up_mps", *_SPEED, "v_up_mps"),
    TrajectoryColumn("airspeed_mps", *_SPEED, "airspeed_mps"),
    TrajectoryColumn("heading_deg", *_ANGLE, "heading_deg"),
    TrajectoryColumn("pitch_deg", *_ANGLE, "pitch_deg"),
    TrajectoryColumn("roll_deg", *_ANGLE, "roll_deg"),
    TrajectoryColumn("aoa_deg", *_ANGLE, "aoa_deg"),
    TrajectoryColumn("sideslip_deg", *_ANGLE, "slip_deg"),
    TrajectoryColumn("pitch_rate_dps", *_ANGULAR_RATE, "pitch_rate_dps"),
    TrajectoryColumn("roll_rate_dps", *_ANGULAR_RATE, "roll_rate_dps"),
    TrajectoryColumn("yaw_rate_dps", *_ANGULAR_RATE, "yaw_rate_dps"),
    TrajectoryColumn("stall", *_FRACTION, "stall"),
    TrajectoryColumn("throttle", *_FRACTION, "throttle"),
    TrajectoryColumn("reverse", *_FRACTION, "reverse"),
    TrajectoryColumn("flaps", *_FRACTION, "flaps"),
    TrajectoryColumn("air_brake", *_FRACTION, "air_brake"),
    TrajectoryColumn("brake", *_FRACTION, "brake"),
    TrajectoryColumn("trim", *_FRACTION, "trim"),
    TrajectoryColumn("fuel_fraction", *_FRACTION, "fuel_fraction"),
    TrajectoryColumn("aileron_deg", *_DEFLECTION, "aileron_deg"),
    TrajectoryColumn("elevator_deg", *_DEFLECTION, "elevator_deg"),
    TrajectoryColumn("rudder_deg", *_DEFLECTION, "rudder_deg"),
    TrajectoryColumn("flaps_deg", *_DEFLECTION, "flaps_deg"),
    TrajectoryColumn("steering_deg", 0.1, 180, "steer_deg", contact_name="tail"),
    *_list_contact_columns("steer_deg", 0.1, 180, ("nose",)),
    *_list_contact_columns("stress", 0.01, 100, ("nose",)),
    *_list_contact_columns("compression_deg", 0.1, 180, ("left", "right", "nose")),
    *_list_contact_columns("bend_deg", 0.1, 90, ("left", "right", "nose")),
    *_list_contact_columns("ski_pitch_deg", 0.25, 180),
    *_list_contact_columns("sinkage_m", 0.005, 10),
    *_list_contact_columns("spray", 0.02, 1),
    TrajectoryColumn("load_factor_g", 0.02, 200, "load_g"),
    TrajectoryColumn("mass_kg", 1, 1e6, "mass_kg"),
    TrajectoryColumn("rpm", 2, 1e6, "rpm"),
    TrajectoryColumn("loaded_contact_count", 1, len(CONTACT_NAMES), "wheels_down"),
    TrajectoryColumn("parking_brake", *_FLAG, "parking_brake"),
    TrajectoryColumn("crashed", *_FLAG, "crashed"),
    *(
        TrajectoryColumn(f"attitude_{axis}", 5e-5, 1, "attitude", index)
        for index, axis in enumerate("wxyz")
    ),
    TrajectoryColumn("wind_east_mps", 0.1, 200, "wind_mps", 0),
    TrajectoryColumn("wind_north_mps", 0.1, 200, "wind_mps", 1),
    TrajectoryColumn("wind_up_mps", 0.1, 200, "wind_mps", 2),
    *_list_contact_columns("rotation_deg", 2, 1e9),
    *_list_contact_columns("load_n", 100, 1e7),
    SURFACE_COLUMN,
    ENGINE_COLUMN,
    TrajectoryColumn("indicated_airspeed_mps", *_SPEED, "indicated_airspeed_mps"),
    TrajectoryColumn("damage", *_FRACTION, "damage"),
    *(
        TrajectoryColumn(name, 1, sum(PART_BITS.values()), name)
        for name in ("damaged_parts", "failed_parts")
    ),
    *(
        TrajectoryColumn(name, 0.02, 5, name)
        for name in ("load_warning", "speed_warning", "flap_warning")
    ),
    TrajectoryColumn("cg_forward_m", 0.002, 100, "cg_forward_m"),
    TrajectoryColumn("fuel_kg", 0.1, 1e6, "fuel_kg"),
    TrajectoryColumn("engine_spool", *_FRACTION, "engine_spool"),
    TrajectoryColumn("engine_power_loss", *_FRACTION, "engine_power_loss"),
    TrajectoryColumn("engine_warning", 1, len(ENGINE_WARNINGS) - 1, "engine_warning"),
    TrajectoryColumn("is_cranking", *_FLAG, "is_cranking"),
    TrajectoryColumn("is_realistic", *_FLAG, "is_realistic"),
    *(TrajectoryColumn(name, *_FRACTION, name) for name in ("mud", "dust")),
    *(TrajectoryColumn(name, *_FLAG, name) for name in ("in_cloud", "is_snowing", "landing_light")),
    *(TrajectoryColumn(name, *_FLAG, name) for name in ("on_water", "is_aground", "is_tied")),
    TrajectoryColumn("gear_down", *_FLAG, "gear_down"),
    *(TrajectoryColumn(name, *_FRACTION, name) for name in ("gear_extension", "planing", "paddle")),
    TrajectoryColumn("water_drag_n", 20, 1e7, "water_drag_n"),
    *(TrajectoryColumn(name, *_FRACTION, name) for name in ("precipitation", "wetness", "ice")),
    TrajectoryColumn("visibility_m", 10, 1e6, "visibility_m"),
    TrajectoryColumn("temperature_c", 0.25, 1e3, "temperature_c"),
    TrajectoryColumn("air_density_kg_m3", 0.005, 10, "air_density_kg_m3"),
)
COLUMNS = _FIELD_COLUMNS + tuple(
    TrajectoryColumn(
        f"part_{name}_{suffix}",
        *(_PART_POSITION if index < 3 else _PART_ATTITUDE),
        "detached_parts",
    )
    for name in PART_NAMES
    for index, suffix in enumerate(POSE_COLUMN_SUFFIXES)
)
COLUMN_INDICES = {column.name: index for index, column in enumerate(COLUMNS)}
QUANTIZATION_STEPS = np.array([column.step for column in COLUMNS], float)
MAX_STEP_COUNTS = np.rint([column.max_magnitude / column.step for column in COLUMNS])

_INTEGRAL_TYPES = {
    field.name: field.type for field in structs.fields(Snapshot) if field.type in (int, bool)
}


def encode_state(snapshot: Snapshot) -> StateRow:
    """Values beyond a column's `max_magnitude` are clamped."""
    values = []
    for column in _FIELD_COLUMNS:
        source = snapshot.get_contact(column.contact_name) if column.contact_name else snapshot
        value = getattr(source, column.attribute)
        if column.attribute in _ENUM_VALUES:
            value = _ENUM_VALUES[column.attribute].index(value)
        values.append(value if column.element_index is None else value[column.element_index])
    values += encode_part_poses(snapshot.detached_parts)
    step_counts: NDArray[np.float64] = np.rint(np.array(values, float) / QUANTIZATION_STEPS)
    np.fmin(step_counts, MAX_STEP_COUNTS, out=step_counts)
    np.fmax(step_counts, -MAX_STEP_COUNTS, out=step_counts)
    return step_counts.astype(np.int32)


def decode_state(state: StateRow) -> Snapshot:
    """The columns of one tuple attribute must be listed in the order of their elements."""
    fields: dict[str, Any] = {}
    contact_fields: dict[str, dict[str, float]] = {name: {} for name in CONTACT_NAMES}
    row = (state * QUANTIZATION_STEPS).tolist()
    fields["detached_parts"] = decode_part_poses(row[len(_FIELD_COLUMNS) :])
    for column, value in zip(_FIELD_COLUMNS, row, strict=False):
        attribute = column.attribute
        if column.contact_name:
            contact_fields[column.contact_name][attribute] = value
        elif column.element_index is None:
            fields[attribute] = value
        else:
            fields[attribute] = (*fields.get(attribute, ()), value)
    for attribute, integral_type in _INTEGRAL_TYPES.items():
        fields[attribute] = integral_type(fields[attribute])
    for attribute, enum_values in _ENUM_VALUES.items():
        fields[attribute] = enum_values[int(fields[attribute])]
    # A contact that the aircraft lacks was stored as zeros.
    contacts = [
        ContactSnapshot(name, **values)
        for name, values in contact_fields.items()
        if any(values.values())
    ]
    return Snapshot(**fields, contacts=tuple(contacts))


def derive_missing_columns(columns: NDArray[np.float64], stored_names: Collection[str]) -> None:
    """Fill in `columns`, one row for each of COLUMNS, where a file predates a column.

    Version 1 has no engine state: it showed a stopped engine as zero rpm. Before there was an
    indicated airspeed, the dial showed the true one.
    """
    if "indicated_airspeed_mps" not in stored_names:
        columns[COLUMN_INDICES["indicated_airspeed_mps"]] = columns[COLUMN_INDICES["airspeed_mps"]]
    if "engine_spool" not in stored_names:
        columns[COLUMN_INDICES["engine_spool"]] = columns[COLUMN_INDICES["throttle"]]
    if ENGINE_COLUMN.name not in stored_names and "rpm" in stored_names:
        rpm, crashed, fuel = (
            columns[COLUMN_INDICES[name]] for name in ("rpm", "crashed", "fuel_fraction")
        )
        columns[COLUMN_INDICES[ENGINE_COLUMN.name]] = np.select(
            [crashed != 0, rpm != 0, fuel == 0],
            [ENGINE_STATES.index(state) for state in ("damaged", "running", "starved")],
            default=ENGINE_STATES.index("failed"),
        )
