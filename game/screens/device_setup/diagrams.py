"""The set-up's progress bar, and its diagram of the requested position."""

from game.input.calibration import Calibration, Stage
from game.screens.device_setup.prompts import AXIS_PROMPTS
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.rect import Point, Rect

_TARGET_FRACTIONS: dict[Stage, float] = {"start": 0.0, "sweep": 0.5, "rest": 0.5, "end": 1.0}
_DIRECTIONS = {"up": (0, -1, 0), "right": (1, 0, 90), "down": (0, 1, 180)}  # x, y, degrees
_SLOT_LENGTH = 104.0
_SLOT_WIDTH = 12.0


def paint_progress(calibration: Calibration, canvas: Canvas, rect: Rect) -> None:
    width = (rect.width + theme.SMALL_GAP) / len(calibration.axis_names)
    for index, name in enumerate(calibration.axis_names):
        bar = Rect(rect.x + index * width, rect.y, width - theme.SMALL_GAP, 5)
        colour, style = theme.SLATE, theme.SMALL
        if index == calibration.step_index:
            colour, style = theme.GOLD, theme.Style(15, "Bold", theme.GOLD)
        elif name in calibration.measurements:
            colour = theme.TEAL
        canvas.draw_box(bar, colour, corner=2)
        is_skipped = index < calibration.step_index and name not in calibration.measurements
        label = "Skipped" if is_skipped else AXIS_PROMPTS[name].label
        canvas.draw_text_in_rect(label, bar._replace(y=bar.bottom, height=26), style, "centre")


def paint_target(calibration: Calibration, canvas: Canvas, rect: Rect) -> None:
    """Draw the axis as a slot, with a ring at the requested position."""
    prompts, stage = AXIS_PROMPTS[calibration.axis_name], calibration.stage
    dx, dy, rotation_deg = _DIRECTIONS[prompts.end_direction]

    def get_point(fraction: float, lateral: float = 0.0) -> Point:
        offset = (fraction - 0.5) * _SLOT_LENGTH
        return (
            rect.centre_x + dx * offset + abs(dy) * lateral,
            rect.centre_y + dy * offset + dx * lateral,
        )

    canvas.draw_box(rect, theme.NEAR_BLACK)
    slot = rect.make_centred(_SLOT_WIDTH + dx * _SLOT_LENGTH, _SLOT_WIDTH + abs(dy) * _SLOT_LENGTH)
    canvas.draw_box(slot, theme.LIGHT_SLATE, corner=_SLOT_WIDTH)
    for fraction, label in ((0.0, prompts.start_label), (1.0, prompts.end_label)):
        x, y = get_point(fraction, 34) if dx else get_point(0.5 + (fraction - 0.5) * 1.6)
        canvas.draw_text(label, x, y, theme.CAPTION, "centre")
    target = _TARGET_FRACTIONS[stage]
    arrows = {
        "end": [(0.62, 0), (0.8, 0)],
        "start": [(0.38, 180), (0.2, 180)],
        "rest": [(0.25, 0), (0.75, 180)],
        "sweep": [(0.05, 180), (0.95, 0)],
    }[stage]
    for fraction, turn_deg in arrows:
        canvas.draw_triangle(get_point(fraction, -30), 8, rotation_deg + turn_deg, theme.GOLD)
    canvas.draw_ring(get_point(target), 16, theme.GOLD, 3)
    if (position := calibration.get_position_fraction()) is not None:
        canvas.draw_disc(get_point(position), 11, theme.CREAM)
