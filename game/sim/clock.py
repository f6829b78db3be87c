"""Convert variable frame times to whole fixed-length ticks."""

from game.common.units import TICK_S

# Frame time beyond this is discarded, because catching up would delay the next frame too.
MAX_FRAME_S = 0.25


class TickClock:
    def __init__(self) -> None:
        self.tick_fraction = 0.0  # the remainder; interpolates between the last two Snapshots

    def advance_time(self, dt_s: float) -> int:
        """Add `dt_s`, and return the number of ticks to run in this frame."""
        elapsed_ticks = min(dt_s, MAX_FRAME_S) / TICK_S
        tick_count, self.tick_fraction = divmod(self.tick_fraction + elapsed_ticks, 1.0)
        return int(tick_count)
