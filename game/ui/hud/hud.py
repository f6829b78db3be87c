"""The HUD's layout and update schedule."""

import math
from collections.abc import Sequence

from game.aircraft.limits import Limits
from game.common.coordinates import Vector, compute_bearing_deg
from game.common.enums import GearKind
from game.gameplay.mission_types import Marker, Objective
from game.sim.snapshot import Snapshot
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.hud import attitude, compass, minimap
from game.ui.hud.cached_layer import CachedLayer, add_text_readout
from game.ui.hud.gauges import PANEL_HEIGHT, PANEL_WIDTH, HeightPanel, SpeedPanel, WindPanel
from game.ui.hud.reticles import Projection, Reticles
from game.ui.hud.warnings import WarningBanner, select_warning
from game.ui.labels import KeyLabelLookup, Prompt
from game.ui.overlay import Overlay
from game.ui.rect import Point, Rect
from game.ui.unit_formatting import UnitFormatter, format_duration
from game.ui.widget import ScreenState
from game.world.season import DEFAULT_SEASON, Season
from game.world.terrain import Terrain

# Numbers that change every frame are unreadable. Panels update round-robin to spread the cost.
_READOUT_INTERVAL_S = 0.1
_MIN_WARNING_S = 0.7  # a load peak is too brief to read
_OBJECTIVE_SIZE = (252.0, 78.0)
_MAX_COMPASS_WIDTH = 380.0
_MAX_HINT_WIDTH = 680.0
_BANNER_OFFSET_Y = 66.0
_TITLE_STYLE = theme.Style(14, "Bold", theme.GOLD)


class Hud:
    """The HUD. Recreate it when the screen size, the units or the key labels change."""

    def __init__(
        self,
        overlay: Overlay,
        title: str,
        unit_formatter: UnitFormatter,
        get_key_label: KeyLabelLookup,
        region: Terrain | None = None,
        planned_route: Sequence[Vector] = (),
        endurance_s: float = 0.0,
        limits: Limits | None = None,
        has_flaps: bool = True,
        season: Season = DEFAULT_SEASON,
        gear: GearKind = "wheels",
    ) -> None:
        """`endurance_s` is how long a full tank lasts at full power."""
        self._unit_formatter, self._get_key_label = unit_formatter, get_key_label
        self._bounds = bounds = overlay.rect.make_inset(theme.PADDING, theme.PADDING)
        self._objective: Objective | None = None
        self._warning_t = -math.inf
        bottom_row = Rect(bounds.x, bounds.bottom - PANEL_HEIGHT, bounds.width, PANEL_HEIGHT)
        wind_rect = Rect(bounds.right - WindPanel.SIZE[0], bounds.y, *WindPanel.SIZE)
        tape_width = min(bounds.width - 2 * (_OBJECTIVE_SIZE[0] + theme.GAP), _MAX_COMPASS_WIDTH)
        tape_rect = bounds._replace(height=compass.HEIGHT).make_centred(tape_width, compass.HEIGHT)
        title_width = max(
            overlay.font.measure_width(title, _TITLE_STYLE) + theme.MARGIN, _OBJECTIVE_SIZE[0]
        )
        self._objective_panel = bounds._replace(
            width=min(title_width, tape_rect.x - bounds.x - theme.GAP), height=_OBJECTIVE_SIZE[1]
        )

        self.canvas = Canvas(overlay.root, overlay.font, sort=0)
        with self.canvas.begin_redraw():
            self._reticles = Reticles(
                self.canvas.add_layer(), overlay.rect, region.strips if region else ()
            )
            panels = self.canvas.add_layer()
            self._compass = compass.Compass(panels, tape_rect)
            speed_rect = bottom_row._replace(width=PANEL_WIDTH)
            height_rect = bottom_row.slice_right(PANEL_WIDTH)
            self._readout_updaters = (
                SpeedPanel(
                    panels, speed_rect, unit_formatter, limits, has_flaps, gear
                ).update_readouts,
                HeightPanel(panels, height_rect, unit_formatter, endurance_s).update_readouts,
                WindPanel(panels, wind_rect, unit_formatter).update_readouts,
                self._update_objective,
            )
            self._build_objective_panel(panels, title)
            help_rect = self._paint_help_key(panels, wind_rect)
            attitude_rect = Rect(
                bounds.right - attitude.SIZE, help_rect.bottom + theme.GAP, *[attitude.SIZE] * 2
            )
            self._attitude = attitude.AttitudeIndicator(panels, attitude_rect)
            self._guide = CachedLayer(panels, self._paint_guide)
            minimap_rect = Rect(
                bounds.x, self._objective_panel.bottom + theme.GAP, *[minimap.SIZE] * 2
            )
            self._minimap = (
                minimap.Minimap(panels, minimap_rect, region, planned_route, season)
                if region
                else None
            )
            self._hint = CachedLayer(panels, self._paint_hint)
            self._warning = CachedLayer(panels, self._paint_warning)
        self.canvas.flatten_text()
        self._updates_done, self._updates_due = 0, float(len(self._readout_updaters))

    def update_hud(
        self,
        dt_s: float,
        snapshot: Snapshot,
        objective: Objective | None,
        project: Projection,
        aim_point: Point | None = None,
        markers: Sequence[Marker] = (),
        guide_text: str = "",
        darkness: float = 0.0,
        gear_warning: str = "",
    ) -> None:
        self._objective = objective
        position = objective.position if objective else None
        objective_bearing_deg = (
            compute_bearing_deg(position[0] - snapshot.east_m, position[1] - snapshot.north_m)
            if position
            else None
        )
        self._compass.update_tape(snapshot.heading_deg, objective_bearing_deg)
        self._reticles.update_markers(snapshot, project, position, aim_point, darkness)
        self._attitude.update_indicator(snapshot, darkness)
        if self._minimap:
            self._minimap.update_minimap(snapshot, position, markers, darkness)
        warning = select_warning(snapshot, gear_warning)
        if warning or snapshot.crashed or not 0 <= snapshot.t - self._warning_t < _MIN_WARNING_S:
            self._warning.set_value(warning)
            self._warning_t = snapshot.t if warning and warning.is_held else -math.inf
            self._guide.set_value(None if warning else guide_text or None)
        self._run_due_updates(dt_s, snapshot)

    def destroy_nodes(self) -> None:
        self.canvas.node.remove_node()

    def _run_due_updates(self, dt_s: float, snapshot: Snapshot) -> None:
        updater_count = len(self._readout_updaters)
        self._updates_due += updater_count * dt_s / _READOUT_INTERVAL_S
        first_index, self._updates_done = self._updates_done, int(self._updates_due)
        for index in range(first_index, self._updates_done)[-updater_count:]:
            self._readout_updaters[index % updater_count](snapshot)

    def _update_objective(self, snapshot: Snapshot) -> None:
        objective, distance_text, offset_text = self._objective, None, None
        if objective:
            east_m, north_m, alt_m = objective.position
            distance_m = math.hypot(east_m - snapshot.east_m, north_m - snapshot.north_m)
            distance_text = self._unit_formatter.format_distance(distance_m)
            height_offset_m = alt_m - snapshot.alt_m
            height_unit = self._unit_formatter.height._replace(step=10)
            height_text = height_unit.format_quantity(abs(height_offset_m))
            direction = "up" if height_offset_m > 0 else "down"
            offset_text = f"{distance_text}  ·  {height_text} {direction}"
            if height_unit.format_number(height_offset_m) == "0":
                offset_text = f"{distance_text} away"
        surface_text = "On the water" if snapshot.on_water else "On the ground"
        contact_text = surface_text if snapshot.wheels_down else "In the air"
        status_text = "Crashed" if snapshot.crashed else contact_text
        self._objective_text.set_value(objective.text if objective else status_text)
        self._offset_readout.set_value(offset_text)
        self._reticles.distance_readout.set_value(distance_text)
        self._hint.set_value(objective.hint or None if objective else None)
        self._time_readout.set_value(format_duration(snapshot.t))
        self._compass.update_readout(snapshot.heading_deg)

    def _build_objective_panel(self, canvas: Canvas, title: str) -> None:
        canvas.draw_box(self._objective_panel, theme.HUD_BACKGROUND, corner=8)
        inner = self._objective_panel.make_inset(12, 7)
        top_row = Rect(inner.x, inner.y, inner.width, 18)
        middle_row = top_row._replace(y=top_row.y + 22)
        bottom_row = top_row._replace(y=top_row.y + 45)
        canvas.draw_text_in_rect(title, top_row, _TITLE_STYLE)
        self._objective_text = CachedLayer[str](
            canvas, lambda layer, text: layer.draw_text_in_rect(text, middle_row, theme.STRONG)
        )
        self._offset_readout = add_text_readout(
            canvas, bottom_row.x, bottom_row.centre_y, theme.SMALL.apply_tint(theme.CREAM), "left"
        )
        self._time_readout = add_text_readout(
            canvas, bottom_row.right, bottom_row.centre_y, theme.SMALL, "right"
        )

    def _paint_help_key(self, canvas: Canvas, wind_rect: Rect) -> Rect:
        prompt = Prompt("{help} Help", self._get_key_label, theme.SMALL.apply_tint(theme.CREAM))
        width = prompt.measure_width(canvas.font) + 14
        panel = Rect(wind_rect.right - width, wind_rect.bottom + theme.SMALL_GAP, width, 36)
        canvas.draw_box(panel, theme.HUD_BACKGROUND, corner=8)
        prompt.draw_widget(ScreenState(), canvas, panel.make_inset(6, 3))
        return panel

    def _paint_hint(self, canvas: Canvas, hint: str) -> None:
        prompt = Prompt(hint, self._get_key_label, theme.LEAD, "centre")
        max_width = min(
            self._bounds.width - 2 * (PANEL_WIDTH + theme.GAP + theme.PADDING), _MAX_HINT_WIDTH
        )
        width = prompt.measure_wrapped_width(canvas.font, max_width)
        height = prompt.measure_height(canvas.font, max_width)
        text_rect = Rect(
            self._bounds.centre_x - width / 2,
            self._bounds.bottom - height - theme.GAP,
            width,
            height,
        )
        canvas.draw_box(
            text_rect.make_inset(-theme.PADDING, -theme.GAP),
            theme.apply_alpha(theme.NEAR_BLACK, 0.8),
            corner=8,
        )
        prompt.draw_widget(ScreenState(), canvas, text_rect)

    def _get_banner_rect(self, width: float, height: float) -> Rect:
        top = self._bounds.y + _BANNER_OFFSET_Y
        return self._bounds.make_centred(width, height)._replace(y=top)

    def _paint_guide(self, canvas: Canvas, text: str) -> None:
        style = theme.Style(16, "Bold", theme.TEAL)
        width = canvas.font.measure_width(text, style) + theme.MARGIN
        badge = self._get_banner_rect(width, 30)
        canvas.draw_box(badge, theme.HUD_BACKGROUND, corner=8)
        canvas.draw_text(text, badge.centre_x, badge.centre_y, style, "centre")

    def _paint_warning(self, canvas: Canvas, warning: WarningBanner) -> None:
        """Paint `warning` below the compass, not in the centre, because it appears in the flare."""
        style = theme.TITLE._replace(size=20, colour=warning.text_colour)
        width = canvas.font.measure_width(warning.text, style) + 2 * theme.MARGIN
        box = self._get_banner_rect(width, 36)
        canvas.draw_box(box, warning.colour, corner=8)
        canvas.draw_outline(box.make_inset(3, 3), style.colour, 2)
        canvas.draw_text_in_rect(warning.text, box, style, "centre")
