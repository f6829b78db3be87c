"""How a mission declares the attributes that a rewind saves and restores."""

import copy
from collections import deque
from functools import cache
from typing import Any, get_origin, get_type_hints

# Marks a class-level annotation, as in `passed_count: State[int]`. Type checkers see only `T`.
type State[T] = T

type SavedState = dict[str, Any]


class Stateful:
    """Each attribute that changes in flight must be annotated as `State`.

    A value is immutable, a list or deque of immutable items, or another `Stateful`.
    """

    def save_state(self) -> SavedState:
        owner: type = type(self)
        return {name: _copy_value(getattr(self, name)) for name in get_state_names(owner)}

    def restore_state(self, state: SavedState) -> None:
        """Values are copied, so that `state` can be restored again."""
        for name, value in state.items():
            setattr(self, name, _copy_value(value))


@cache
def get_state_names(owner: type) -> tuple[str, ...]:
    """The names that `owner` and its base classes annotate as `State`."""
    return tuple(name for name, hint in get_type_hints(owner).items() if get_origin(hint) is State)


def _copy_value(value: object) -> object:
    if isinstance(value, Stateful):
        duplicate = copy.copy(value)
        vars(duplicate).update(value.save_state())
        return duplicate
    return copy.copy(value) if isinstance(value, list | deque) else value
