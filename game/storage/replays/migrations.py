"""The migration steps of replays and ghosts. They describe released files, so they never change."""

import msgspec

from game.storage.container_format import join_sections, split_sections

# Version 1 stored no column table. Each entry is a step and the columns that use it, in file order.
_V1_COLUMNS = (
    (1 / 120, "time_s"),
    (0.002, "east_m north_m altitude_m"),
    (0.02, "agl_m clearance_m velocity_east_mps velocity_north_mps velocity_up_mps airspeed_mps"),
    (0.05, "heading_deg pitch_deg roll_deg aoa_deg sideslip_deg"),
    (0.5, "pitch_rate_dps roll_rate_dps yaw_rate_dps"),
    (0.005, "stall throttle reverse flaps air_brake brake trim fuel_fraction"),
    (0.25, "aileron_deg elevator_deg rudder_deg flaps_deg"),
    (0.1, "steering_deg contact_0_compression_deg contact_1_compression_deg"),
    (0.1, "contact_0_bend_deg contact_1_bend_deg"),
    (0.02, "load_factor_g"),
    (1, "mass_kg"),
    (2, "rpm"),
    (1, "loaded_contact_count parking_brake crashed"),
    (5e-5, "attitude_w attitude_x attitude_y attitude_z"),
    (0.1, "wind_east_mps wind_north_mps wind_up_mps"),
    (2, "contact_0_rotation_deg contact_1_rotation_deg contact_2_rotation_deg"),
    (100, "contact_0_load_n contact_1_load_n contact_2_load_n"),
    (1, "surface"),
)
_V1_SURFACES = ("grass", "gravel", "sand", "tundra", "rock", "snow", "water")


def migrate_replay_v1(body: memoryview) -> bytes:
    label, metadata, states, model, region = split_sections(body, 5)
    return join_sections([label, metadata, _prepend_v1_table(states), model, region])


def migrate_replay_v2(body: memoryview) -> bytes:
    """Version 3 adds optional keys for weather and gear, which an older reader must not ignore."""
    return bytes(body)


def migrate_ghost_v1(body: memoryview) -> bytes:
    return join_sections([_prepend_v1_table(split_sections(body, 1)[0])])


def _prepend_v1_table(states: memoryview) -> bytes:
    columns = [
        {"name": name, "step": step} for step, names in _V1_COLUMNS for name in names.split()
    ]
    return (
        join_sections([msgspec.json.encode({"columns": columns, "surfaces": _V1_SURFACES})])
        + states
    )
