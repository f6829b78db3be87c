"""The HUD's corner panels: airspeed and controls, height and climb rate, and wind."""

import math
from functools import partial

from game.aircraft.limits import Limits
from game.common.coordinates import compute_bearing_deg
from game.common.enums import GearKind
from game.sim.snapshot import Snapshot
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.hud.cached_layer import CachedLayer, add_text_readout
from game.ui.hud.speed_scale import SpeedScale
from game.ui.hud.warnings import (
    list_gear_annunciators,
    list_ice_annunciators,
    list_structure_annunciators,
)
from game.ui.rect import Point, Rect
from game.ui.unit_formatting import UnitFormatter

PANEL_WIDTH = 196.0
PANEL_HEIGHT = 110.0
_ROW_HEIGHT = 22.0
_INSET = 12.0
_DIVIDER_OFFSET_Y = 45.0
_MIN_TREND_MPS = 0.25
_MIN_WIND_MPS = 0.3
_MIN_DISPLAYED_TRIM = 0.02
_VALUE_STYLE = theme.Style(16, "Semibold")
_ENGINE_ANNUNCIATORS = {
    "overspeed": "Engine overspeed",
    "overheat": "Engine hot",
    "sputter": "Fuel starvation",
    "rough": "Engine rough",
}


def add_arrow_layer(
    parent: Canvas,
    size: float,
    colour: theme.Colour,
    outline_colour: theme.Colour = theme.HUD_BACKGROUND,
) -> Canvas:
    """Return a layer with an upward arrowhead at its origin, to position with `set_transform`."""
    layer = parent.add_layer()
    outline = [(0, 0.45), (-0.62, 0.9), (0, -1.15), (0.62, 0.9)]
    points = [(x * size, y * size) for x, y in outline]
    layer.draw_line(points, outline_colour, 3, closed=True)
    layer.draw_polygon(points, colour)
    return layer


def _build_panel(
    canvas: Canvas, panel: Rect, caption: str, unit: str, row_labels: tuple[str, str]
) -> tuple[CachedLayer[str], list[Rect]]:
    """Draw a panel's static parts. Return its main readout and the rectangles of its two rows."""
    canvas.draw_box(panel, theme.HUD_BACKGROUND, corner=8)
    inner = panel.make_inset(_INSET, theme.GAP)
    canvas.draw_text(caption, inner.x, inner.y + 13, theme.CAPTION)
    canvas.draw_text(unit, inner.x, inner.y + 30, theme.SMALL)
    canvas.draw_box(
        Rect(inner.x, inner.y + _DIVIDER_OFFSET_Y, inner.width, 1),
        theme.apply_alpha(theme.PALE_GREY, 0.35),
        0,
    )
    row_rects = [
        Rect(inner.x, inner.bottom - _ROW_HEIGHT * row_offset, inner.width, _ROW_HEIGHT)
        for row_offset in (2, 1)
    ]
    for label, row_rect in zip(row_labels, row_rects, strict=True):
        canvas.draw_text_in_rect(label, row_rect, theme.SMALL)
    return add_text_readout(canvas, inner.right, inner.y + 22, theme.READOUT, "right"), row_rects


def _paint_percent_bar(row_rect: Rect, colour: theme.Colour, canvas: Canvas, percent: int) -> None:
    track = Rect(row_rect.x + 60, row_rect.centre_y - 3, row_rect.width - 104, 6)
    canvas.draw_box(track, theme.apply_alpha(theme.PALE_GREY, 0.3), corner=0)
    canvas.draw_box(track._replace(width=track.width * percent / 100), colour, corner=0)
    canvas.draw_text(f"{percent}%", row_rect.right, row_rect.centre_y, _VALUE_STYLE, "right")


class SpeedPanel:
    def __init__(
        self,
        canvas: Canvas,
        panel: Rect,
        unit_formatter: UnitFormatter,
        limits: Limits | None,
        has_flaps: bool,
        gear: GearKind,
    ) -> None:
        self._panel, self._unit, self._limits = panel, unit_formatter.speed, limits
        self._has_flaps, self._gear = has_flaps, gear
        self._speed, row_rects = _build_panel(
            canvas, panel, "Airspeed", self._unit.symbol, ("Throttle", "Flaps" if has_flaps else "")
        )
        inner = panel.make_inset(_INSET, theme.GAP)
        scale_rect = inner._replace(y=inner.y + _DIVIDER_OFFSET_Y - 2, height=5)
        self._scale = SpeedScale(canvas, scale_rect, limits, has_flaps) if limits else None
        self._throttle = CachedLayer[int](
            canvas, partial(_paint_percent_bar, row_rects[0], theme.GOLD)
        )
        self._flaps = CachedLayer[int](
            canvas, partial(_paint_percent_bar, row_rects[1], theme.TEAL)
        )
        self._annunciators = CachedLayer(canvas, self._paint_annunciators)

    def update_readouts(self, snapshot: Snapshot) -> None:
        self._speed.set_value(self._unit.format_number(snapshot.indicated_airspeed_mps))
        if self._scale:
            self._scale.update_pointer(snapshot.indicated_airspeed_mps)
        self._throttle.set_value(round(snapshot.throttle * 100))
        self._flaps.set_value(round(snapshot.flaps * 100) if self._has_flaps else None)
        trim_text = f"Trim {'up' if snapshot.trim > 0 else 'down'} {abs(snapshot.trim):.0%}"
        annunciators = {
            trim_text: abs(snapshot.trim) > _MIN_DISPLAYED_TRIM,
            "Air brake": snapshot.air_brake > 0.05,
            "Reverse": snapshot.reverse > 0.05,
            "Landing light": snapshot.landing_light,
            "Engine stopped": not snapshot.is_engine_running and not snapshot.crashed,
            "Starter": snapshot.is_cranking,
        }
        if snapshot.engine_warning != "none" and not snapshot.crashed:
            annunciators[_ENGINE_ANNUNCIATORS[snapshot.engine_warning]] = True
        self._annunciators.set_value(
            (
                *list_gear_annunciators(snapshot, self._gear),
                *(annunciator for annunciator, active in annunciators.items() if active),
                *list_structure_annunciators(snapshot, self._limits),
                *list_ice_annunciators(snapshot),
            )
        )

    def _paint_annunciators(self, canvas: Canvas, annunciators: tuple[str, ...]) -> None:
        style = theme.Style(15, "Bold", theme.GOLD)
        for index, annunciator in enumerate(annunciators, 1):
            width = canvas.font.measure_width(annunciator, style) + 2 * _INSET
            badge = Rect(self._panel.x, self._panel.y - 30 * index, width, 26)
            canvas.draw_box(badge, theme.HUD_BACKGROUND)
            canvas.draw_text_in_rect(annunciator, badge, style, "centre")


class HeightPanel:
    """Height, climb rate and altitude, with the remaining fuel above if the flight tracks fuel."""

    def __init__(
        self, canvas: Canvas, panel: Rect, unit_formatter: UnitFormatter, endurance_s: float
    ) -> None:
        self._panel, self._unit_formatter, self._endurance_s = panel, unit_formatter, endurance_s
        self._height, (self._climb_row, row_rect) = _build_panel(
            canvas, panel, "Height", unit_formatter.height.symbol, ("Climb", "Above sea")
        )
        self._altitude = add_text_readout(
            canvas, row_rect.right, row_rect.centre_y, _VALUE_STYLE, "right"
        )
        self._climb = add_text_readout(
            canvas, row_rect.right, self._climb_row.centre_y, _VALUE_STYLE, "right"
        )
        self._trend = CachedLayer(canvas, self._paint_trend)
        self._fuel = CachedLayer(canvas, self._paint_fuel)

    def update_readouts(self, snapshot: Snapshot) -> None:
        self._height.set_value(self._unit_formatter.height.format_number(snapshot.clearance_m))
        self._altitude.set_value(self._unit_formatter.height.format_quantity(snapshot.alt_m))
        self._climb.set_value(self._unit_formatter.climb.format_quantity(snapshot.v_up_mps))
        self._trend.set_value(
            snapshot.v_up_mps > 0 if abs(snapshot.v_up_mps) > _MIN_TREND_MPS else None
        )
        tracks_fuel = 0 < snapshot.fuel_fraction < 1
        self._fuel.set_value(
            int(snapshot.fuel_fraction * self._endurance_s / 60) if tracks_fuel else None
        )

    def _paint_fuel(self, canvas: Canvas, minutes: int) -> None:
        text = f"Fuel for {minutes} min" if minutes else "Fuel for under a minute"
        badge = self._panel._replace(y=self._panel.y - 30, height=26)
        canvas.draw_box(badge, theme.HUD_BACKGROUND)
        style = _VALUE_STYLE if minutes else _VALUE_STYLE.apply_tint(theme.GOLD)
        canvas.draw_text_in_rect(text, badge, style, "centre")

    def _paint_trend(self, canvas: Canvas, climbing: bool) -> None:
        x, y = self._climb_row.x + 50, self._climb_row.centre_y
        if climbing:
            canvas.draw_triangle((x, y + 2), 7, 0, theme.TEAL)
        else:
            canvas.draw_triangle((x, y - 1), 7, 180, theme.GOLD)


class WindPanel:
    """Wind speed, and an arrow that points downwind relative to the aircraft's heading."""

    SIZE = (132.0, 52.0)

    def __init__(self, canvas: Canvas, panel: Rect, unit_formatter: UnitFormatter) -> None:
        self._unit = unit_formatter.speed
        self._dial_centre: Point = (panel.x + 27, panel.centre_y)
        canvas.draw_box(panel, theme.HUD_BACKGROUND, corner=8)
        canvas.draw_ring(self._dial_centre, 17, theme.apply_alpha(theme.PALE_GREY, 0.5), 1.5)
        canvas.draw_text("Wind", panel.x + 54, panel.y + 16, theme.CAPTION)
        self._speed = add_text_readout(canvas, panel.x + 54, panel.y + 35, theme.STRONG, "left")
        self._arrow = add_arrow_layer(canvas, 11, theme.TEAL)

    def update_readouts(self, snapshot: Snapshot) -> None:
        east_mps, north_mps, _ = snapshot.wind_mps
        speed_mps = math.hypot(east_mps, north_mps)
        has_wind = speed_mps > _MIN_WIND_MPS
        self._speed.set_value(self._unit.format_quantity(speed_mps) if has_wind else "Calm")
        self._arrow.set_visible(has_wind)
        self._arrow.set_transform(
            *self._dial_centre, compute_bearing_deg(east_mps, north_mps) - snapshot.heading_deg
        )
