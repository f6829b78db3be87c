"""Changes that a mission asks its `Session` to make to the simulation."""

from typing import NamedTuple


class ReleaseLoad(NamedTuple):
    """Release the last of `FlightConfig.loads` that is still aboard."""


type Command = ReleaseLoad
