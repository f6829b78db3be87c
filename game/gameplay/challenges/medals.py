"""Medals and their thresholds."""

from typing import Literal, NamedTuple, get_args

Medal = Literal["gold", "silver", "bronze"]
MEDALS: tuple[Medal, ...] = get_args(Medal)

Metric = Literal["points", "seconds", "metres"]


def compute_merit(metric: Metric, value: float) -> float:
    """Return a sort key for `value` for which greater is better, for any `metric`."""
    return value if metric == "points" else -value


class MedalThresholds(NamedTuple):
    gold: float
    silver: float
    bronze: float

    def get_medal(self, metric: Metric, value: float | None) -> Medal | None:
        if value is None:
            return None
        pairs = zip(MEDALS, self, strict=True)
        return next(
            (m for m, t in pairs if compute_merit(metric, value) >= compute_merit(metric, t)), None
        )
