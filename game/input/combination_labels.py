"""Display labels for key combinations and the number pad."""

from collections.abc import Callable

from game.storage.bindings.input_names import MAIN_KEY_BY_NUMPAD_KEY, split_combination


def format_compound_label(name: str, get_key_label: Callable[[str], str]) -> str | None:
    """Return the label of a combination or a number pad key, or None for any other `name`."""
    modifiers, key = split_combination(name)
    if modifiers:
        return "+".join(map(get_key_label, (*modifiers, key)))
    if key in MAIN_KEY_BY_NUMPAD_KEY:
        return f"Num {MAIN_KEY_BY_NUMPAD_KEY[key].capitalize()}"
    return None
