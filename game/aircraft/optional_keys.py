"""Complete a parsed aircraft file that omits its flaps or any [arcade] key.

These defaults are not the schema's, because a fingerprint omits each value that equals a schema
default: a file that states such a value would lose its records.
"""

from typing import Any

from game.aircraft.arcade_defaults import CONSTANT_VALUES
from game.common.toml_schema import normalize_name

DEFAULT_FLAPS_S = 2.0
# Valid values, which let the file be validated before the real ones are derived from it.
_PLACEHOLDERS: dict[str, Any] = {
    "thrust_n": 1.0,
    "lift_n_per_mps": 1.0,
    "drag_mps": 1.0,
    "wing_drag": 1.0,
    "fin_drag": 1.0,
    "flaps_lift": 1.0,
    "flaps_drag": 1.0,
    "torque_nm": (1.0, 1.0, 1.0),
    "rate_dps": (10.0, 10.0, 10.0),
    "ground_guard_nm_per_deg": 1.0,
}


def fill_optional_keys(document: dict[str, Any]) -> set[str]:
    """Add the omitted keys to `document`. Return the [arcade] keys that must then be derived."""
    omitted_travel = _fill_table(document, "travel", {"flaps_deg": 0, "flaps_s": DEFAULT_FLAPS_S})
    omitted_arcade = _fill_table(document, "arcade", CONSTANT_VALUES | _PLACEHOLDERS)
    # Without flaps_deg there are no flaps in either model, whatever [arcade] says.
    flap_keys = {"flaps_lift", "flaps_drag"} if "flaps_deg" in omitted_travel else set()
    return (omitted_arcade & _PLACEHOLDERS.keys()) | flap_keys


def _fill_table(document: dict[str, Any], name: str, defaults: dict[str, Any]) -> set[str]:
    """Add the `defaults` that table `name` lacks in any spelling, and return their keys."""
    spelling = next((key for key in document if normalize_name(key) == name), name)
    table = document.setdefault(spelling, {})
    if not isinstance(table, dict):  # The schema reports this.
        return set()
    omitted = defaults.keys() - set(map(normalize_name, table))
    table.update({key: defaults[key] for key in omitted})
    return omitted
