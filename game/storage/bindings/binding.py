"""The binding of one key, button or axis to an action, and the physical controls that it uses."""

from collections.abc import Mapping
from itertools import product
from typing import Annotated

import msgspec

from game.storage.actions import Section
from game.storage.bindings.input_names import (
    MODIFIERS,
    PHYSICAL_PREFIX,
    STICK_HALF_AXES,
    join_combination,
    split_combination,
)

MAX_DEAD_ZONE = 0.5

# Maps a key's label to the US-keyboard key at the same position. Empty means a US layout.
KeyboardLayout = Mapping[str, str]


class Binding(msgspec.Struct, frozen=True, omit_defaults=True):
    input: str
    device: str = ""  # a joystick's ID; empty matches any device
    invert: bool = False
    dead_zone: Annotated[float, msgspec.Meta(ge=0, le=MAX_DEAD_ZONE)] | None = None
    curve: Annotated[float, msgspec.Meta(ge=0, le=1)] | None = None  # None: the action's default

    def __str__(self) -> str:
        name = self.input.replace(",", "comma")  # Commas separate keys in a printed list.
        details = msgspec.to_builtins(self)
        del details["input"]
        formatted = "; ".join(f"{key} = {str(value).lower()}" for key, value in details.items())
        return f"{name} ({formatted})" if details else name


ActionBindings = dict[str, tuple[Binding, ...]]
Bindings = dict[Section, ActionBindings]


def get_physical_keys(key: str, layout: KeyboardLayout) -> tuple[str, ...]:
    """Return the physical keys that `key` refers to, named as on a US keyboard."""
    if key in MODIFIERS:
        return f"l{key}", f"r{key}"
    if key.startswith(PHYSICAL_PREFIX):
        return (key.removeprefix(PHYSICAL_PREFIX),)
    return (layout.get(key, key),)


def get_physical_controls(
    section: Section, binding: Binding, layout: KeyboardLayout
) -> set[tuple[str, str]]:
    """Return the (device, control) pairs of `binding`. Bindings conflict if they share one."""
    if section == "keyboard":
        modifiers, key = split_combination(binding.input)
        choices = product(*(get_physical_keys(name, layout) for name in (*modifiers, key)))
        parts = tuple(join_combination(keys[:-1], keys[-1]) for keys in choices)
    else:
        parts = STICK_HALF_AXES.get(binding.input, (binding.input,))
    return {(binding.device, part) for part in parts}
