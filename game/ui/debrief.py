"""The landing debrief: grade, score breakdown, side profile and one line of advice."""

from game.gameplay.landing import Landing, LandingFault
from game.gameplay.mission_types import MissionResult
from game.gameplay.overload_messages import (
    describe_cause,
    describe_overload,
    find_breakup,
    list_worst_overloads,
)
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.image_widgets import CustomPaint
from game.ui.labels import KeyLabelLookup, Label, Prompt, Text
from game.ui.landing_profile import LandingProfile
from game.ui.layout import Column, Row
from game.ui.overlay import Overlay
from game.ui.rect import Rect
from game.ui.unit_formatting import UnitFormatter
from game.ui.widget import ScreenState, Widget
from game.world.terrain import Terrain

_RUN_LABELS = {"land": "Roll", "water": "Run", "snow": "Slide"}
_BADGE_SIZE = 72.0
_BREAKDOWN_WIDTH = 232.0
_PROFILE_HEIGHT = 148.0
_OVERLAY_WIDTH = 800.0
_PENALTY_STYLE = theme.Style(15, "Bold", (1.0, 0.56, 0.42, 1.0))
_VALUE_STYLE = theme.Style(15, "Semibold")


def build_grade_badge(grade: str) -> Widget:
    def paint_badge(canvas: Canvas, rect: Rect) -> None:
        centre = rect.centre_x, rect.centre_y
        canvas.draw_disc(centre, _BADGE_SIZE / 2, theme.GOLD if grade in "AB" else theme.PALE_GREY)
        canvas.draw_ring(centre, _BADGE_SIZE / 2 - 5, theme.NEAR_BLACK, 1.5)
        canvas.draw_text(grade, *centre, theme.Style(48, "Black", theme.NEAR_BLACK), "centre")

    return CustomPaint(_BADGE_SIZE, paint_badge, width=_BADGE_SIZE)


def build_score_breakdown(
    landing: Landing, unit_formatter: UnitFormatter
) -> list[tuple[str, str, int]]:
    """Return (label, formatted value, penalty points) for each row."""
    penalties, overshoot_m = dict(landing.penalties), landing.past_mark_m
    sink = unit_formatter.climb.format_quantity(landing.touchdown.sink_mps)
    rows: list[tuple[str, str, LandingFault]] = [("Sink", sink, "firm")]
    if overshoot_m is not None:
        distance_fault: LandingFault = "long" if overshoot_m >= 0 else "short"
        distance_text = unit_formatter.length.format_quantity(abs(overshoot_m))
        rows.append(("Mark", f"{distance_text} {distance_fault}", distance_fault))
    rows += [
        ("Bounces", str(landing.bounce_count or "None"), "bounced"),
        ("Drift", unit_formatter.speed.format_quantity(landing.sideways_mps), "sideways"),
        (
            _RUN_LABELS[landing.surface],
            unit_formatter.length.format_quantity(landing.roll_m),
            "long_roll",
        ),
    ]
    incident_rows: list[tuple[str, str, LandingFault]] = [
        ("Touchdown", "Nose first", "nose_first"),
        ("Strip" if landing.surface == "land" else "Lane", "Left it", "off_strip"),
        ("Stop", "Facing uphill", "on_fall_line"),
        ("Aircraft", "Damaged", "damaged"),
    ]
    rows += [row for row in incident_rows if row[2] in penalties]
    return [(label, value_text, penalties.get(fault, 0)) for label, value_text, fault in rows]


def build_overload_rows(result: MissionResult, unit_formatter: UnitFormatter) -> list[Widget]:
    """Return a line for the break-up, if there was one, and otherwise for each overloaded part."""
    breakup = find_breakup(result.damage_events)
    style, format_speed = theme.BODY.apply_tint(theme.GOLD), unit_formatter.speed.format_quantity
    if breakup and not result.landing:  # The headline names the part.
        return [Text(f"At {describe_cause(breakup, format_speed)}.", style)]
    return [
        Text(f"{describe_overload(overload, format_speed)}.", style)
        for overload in list_worst_overloads(result.damage_events)
    ]


def build_debrief(landing: Landing, terrain: Terrain, unit_formatter: UnitFormatter) -> Widget:
    score = Label(f"{landing.score} of 100", _VALUE_STYLE, "centre")
    grade = Column(
        [build_grade_badge(landing.grade), score], theme.SMALL_GAP, width=_BADGE_SIZE + 8
    )
    rows = [
        Row(
            [
                Label(label, theme.SMALL, width=62),
                Label(value_text, _VALUE_STYLE, grow=True),
                Label(
                    f"−{penalty}" if penalty else "good",
                    _PENALTY_STYLE if penalty else _VALUE_STYLE.apply_tint(theme.TEAL),
                    "right",
                ),
            ]
        )
        for label, value_text, penalty in build_score_breakdown(landing, unit_formatter)
    ]
    breakdown = Column(rows, 1 if len(rows) > 5 else 6, width=_BREAKDOWN_WIDTH)
    profile = CustomPaint(
        _PROFILE_HEIGHT, LandingProfile(landing, terrain, unit_formatter).paint_profile, grow=True
    )
    advice = Text(landing.advice, theme.STRONG.apply_tint(theme.GOLD))
    return Column([Row([grade, breakdown, profile], theme.PADDING), advice])


def create_debrief_overlay(
    overlay: Overlay, body: Widget, prompt_text: str, get_key_label: KeyLabelLookup
) -> Canvas:
    """Draw `body` at the top of the screen during a flight. `prompt_text` is `Prompt` markup."""
    column = Column([body, Prompt(prompt_text, get_key_label, theme.SMALL)], theme.SMALL_GAP)
    bounds = overlay.rect.make_inset(theme.PADDING, theme.PADDING)
    width = min(_OVERLAY_WIDTH, bounds.width - 2 * theme.PADDING)
    height = column.measure_height(overlay.font, width)
    inner = bounds.make_centred(width, height)._replace(y=bounds.y + theme.PADDING)
    with Canvas(overlay.root, overlay.font, sort=1).begin_redraw() as canvas:
        panel = inner.make_inset(-theme.PADDING, -theme.PADDING)
        canvas.draw_box(
            panel._replace(height=panel.height - theme.SMALL_GAP), theme.DARK_SLATE, corner=10
        )
        column.draw_widget(ScreenState(), canvas, inner)
    canvas.flatten_text()
    return canvas
