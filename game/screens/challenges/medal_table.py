"""A challenge's score beside its medal thresholds."""

from game.gameplay.challenges.medals import MEDALS, MedalThresholds, Metric
from game.ui import theme
from game.ui.labels import Label
from game.ui.layout import Column, Row
from game.ui.medals import MEDAL_COLOURS, MedalIcon
from game.ui.unit_formatting import UnitFormatter
from game.ui.widget import Widget

_MIN_ROUNDED_LENGTH = 100  # feet or metres


def format_score(metric: Metric, value: float, unit_formatter: UnitFormatter) -> str:
    if metric == "metres":
        precise_unit = unit_formatter.length._replace(step=0.1, decimals=1)
        return (
            precise_unit
            if value * precise_unit.per_si < _MIN_ROUNDED_LENGTH
            else unit_formatter.length
        ).format_quantity(value)
    return f"{value:,.0f} points" if metric == "points" else f"{value:.1f} s"


def build_medal_table(
    unit_formatter: UnitFormatter,
    metric: Metric,
    thresholds: MedalThresholds,
    value: float | None,
    caption: str,
    remark: str = "",
) -> Widget:
    earned = thresholds.get_medal(metric, value)
    value_text = "No result" if value is None else format_score(metric, value, unit_formatter)
    default_colour = theme.LIGHT_SLATE if value is None else theme.CREAM
    labels: list[Widget] = [
        Label(caption, theme.CAPTION),
        Label(
            value_text,
            theme.READOUT.apply_tint(MEDAL_COLOURS[earned] if earned else default_colour),
        ),
    ]
    if remark:
        labels.append(Label(remark, theme.SMALL))
    threshold_rows = [
        Row(
            [
                MedalIcon(26, medal),
                Label(medal.capitalize(), style, grow=True),
                Label(format_score(metric, threshold, unit_formatter), style, "right"),
            ]
        )
        for medal, threshold in zip(MEDALS, thresholds, strict=True)
        for style in [theme.STRONG if medal == earned else theme.BODY.apply_tint(theme.PALE_GREY)]
    ]
    parts = [
        MedalIcon(84, earned),
        Column(labels, 0, grow=True),
        Column(threshold_rows, theme.SMALL_GAP, width=200),
    ]
    return Row(parts, theme.PADDING)
