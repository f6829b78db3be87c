"""A plot of lift and drag against angle of attack."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from game.common.math_utils import map_to_unit
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.forces import COLOURS
from game.ui.rect import Point, Rect

LIFT_COLOUR, DRAG_COLOUR = COLOURS["Surface"], COLOURS["Drag"]
_TICK_STYLE = theme.Style(13, colour=theme.PALE_GREY)
_MIN_RANGE_N = 10.0
_READOUT_WIDTH_EM = 7.2  # the longest readout plus a gap


class AeroSample(NamedTuple):
    aoa_deg: float
    lift_n: float
    drag_n: float
    stalled: bool


def format_force(force_n: float) -> str:
    text = f"{force_n / 1000:.1f} kN" if abs(force_n) >= 999.5 else f"{round(force_n)} N"
    return text.replace("-", "−")


def _compute_ticks(
    low: float, high: float, steps: Sequence[float], max_count: float
) -> list[float]:
    step = next((step for step in steps if (high - low) / step <= max_count), steps[-1])
    return [step * index for index in range(math.ceil(low / step), math.floor(high / step) + 1)]


def paint_aero_plot(
    canvas: Canvas, rect: Rect, samples: Sequence[AeroSample], current: AeroSample, weight_n: float
) -> None:
    canvas.draw_box(rect, theme.DARK_SLATE, corner=10)
    _paint_readouts(
        canvas, rect.make_inset(theme.PADDING, 0)._replace(height=44), current, weight_n
    )
    plot = Rect(rect.x + 68, rect.y + 46, rect.width - 68 - theme.MARGIN, rect.height - 76)
    forces_n = [weight_n, 0.0, *(n for sample in samples for n in (sample.lift_n, sample.drag_n))]
    min_n, max_n = 1.08 * min(forces_n), 1.08 * max(*forces_n, _MIN_RANGE_N)
    first_deg, last_deg = samples[0].aoa_deg, samples[-1].aoa_deg

    def to_screen(aoa_deg: float, force_n: float) -> Point:
        x = plot.x + plot.width * map_to_unit(aoa_deg, first_deg, last_deg)
        return x, plot.bottom - plot.height * map_to_unit(force_n, min_n, max_n)

    half_step_deg = (samples[1].aoa_deg - first_deg) / 2
    for sample in samples:
        if sample.stalled:
            left, right = (
                to_screen(sample.aoa_deg + offset_deg, 0)[0]
                for offset_deg in (-half_step_deg, half_step_deg)
            )
            canvas.draw_box(
                Rect(left, plot.bottom, right - left + 1, 3), COLOURS["Stalled"], corner=0
            )
    tick_steps = [digit * 10.0**power for power in range(12) for digit in (1, 2, 5)]
    for force_n in _compute_ticks(min_n, max_n, tick_steps, max(plot.height / 24, 2)):
        y = to_screen(0, force_n)[1]
        canvas.draw_box(
            Rect(plot.x, y, plot.width, 1), theme.SLATE if force_n else theme.LIGHT_SLATE, 0
        )
        canvas.draw_text(
            format_force(force_n).replace(".0", ""), plot.x - theme.GAP, y, _TICK_STYLE, "right"
        )
    for aoa_deg in _compute_ticks(first_deg, last_deg, (10, 20, 45, 90), plot.width / 60):
        x = to_screen(aoa_deg, 0)[0]
        canvas.draw_box(
            Rect(x, plot.y, 1, plot.height), theme.SLATE if aoa_deg else theme.LIGHT_SLATE, 0
        )
        canvas.draw_text(
            f"{aoa_deg:g}°".replace("-", "−"), x, plot.bottom + 16, _TICK_STYLE, "centre"
        )

    weight_y = to_screen(0, weight_n)[1]
    for x in range(round(plot.x), round(plot.right) - 5, 10):
        canvas.draw_box(Rect(x, weight_y, 5, 1), theme.CREAM, corner=0)
    canvas.draw_line(
        [to_screen(sample.aoa_deg, sample.drag_n) for sample in samples], DRAG_COLOUR, 1.6
    )
    canvas.draw_line(
        [to_screen(sample.aoa_deg, sample.lift_n) for sample in samples], LIFT_COLOUR, 3
    )
    canvas.draw_box(
        Rect(to_screen(current.aoa_deg, 0)[0], plot.y, 1, plot.height), theme.GOLD, corner=0
    )
    for force_n, colour in ((current.drag_n, DRAG_COLOUR), (current.lift_n, LIFT_COLOUR)):
        canvas.draw_disc(to_screen(current.aoa_deg, force_n), 6.5, theme.NEAR_BLACK)
        canvas.draw_disc(to_screen(current.aoa_deg, force_n), 4.5, colour)


def _paint_readouts(canvas: Canvas, rect: Rect, current: AeroSample, weight_n: float) -> None:
    readouts = (
        (f"Lift {format_force(current.lift_n)}", LIFT_COLOUR),
        (f"Drag {format_force(current.drag_n)}", DRAG_COLOUR),
        (f"Weight {format_force(weight_n)}", theme.CREAM),
        ("Stalled" if current.stalled else "", COLOURS["Stalled"]),
    )
    width = min(rect.width / 3.6, 150)
    style = theme.STRONG._replace(size=min(theme.STRONG.size, width // _READOUT_WIDTH_EM))
    for index, (text, colour) in enumerate(readouts):
        cell = rect._replace(x=rect.x + index * width, width=width)
        canvas.draw_text_in_rect(text, cell, style.apply_tint(colour))
