"""The load sheet's side view, with a control for each station that moves units between them."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from game.aircraft.stowage import Stowage
from game.common.math_utils import clamp_value
from game.ui import theme
from game.ui.aircraft_side_view import AircraftSideView
from game.ui.canvas import Canvas
from game.ui.font import Font
from game.ui.rect import Point, Rect
from game.ui.widget import Control, NavAction, ScreenState, Widget

_BUTTON_HEIGHT, _LEADER_HEIGHT = 46.0, 10.0
_NAME_STYLE = theme.Style(14, "Regular", theme.PALE_GREY)


@dataclass
class StationButton(Control):
    label: str
    count: int
    capacity: int
    is_source: bool
    on_press: Callable[[], object]
    on_drag_by: Callable[[int], bool]  # takes the pointer's offset, in stations

    def paint_control(self, state: ScreenState, canvas: Canvas, rect: Rect, focused: bool) -> None:
        background = theme.NEAR_BLACK if focused else theme.SLATE
        canvas.draw_box(rect, theme.GOLD if self.is_source else background)
        if focused:
            canvas.draw_outline(rect, theme.CREAM if self.is_source else theme.GOLD, 2)
        name_style = _NAME_STYLE
        count_style = theme.STRONG if self.count else theme.BODY.apply_tint(theme.PALE_GREY)
        if self.is_source:
            name_style = name_style.apply_tint(theme.NEAR_BLACK)
            count_style = count_style.apply_tint(theme.NEAR_BLACK)
        line = rect.make_inset(3, 4)._replace(height=18)
        canvas.draw_text_in_rect(self.label, line, name_style, "centre")
        text = f"{self.count} of {self.capacity}"
        canvas.draw_text_in_rect(text, line._replace(y=line.bottom + 1), count_style, "centre")

    def handle_nav(self, nav: NavAction) -> bool:
        if nav == "accept":
            self.on_press()
        return nav == "accept"

    def on_drag(self, rect: Rect, point: Point) -> bool:
        return self.on_drag_by(math.floor((point[0] - rect.x) / (rect.width + theme.SMALL_GAP)))


class StationSelection:
    """The editor's state between rebuilds: the station that units are taken from."""

    def __init__(self) -> None:
        self.source_index: int | None = None
        self.dragged_index: int | None = None  # where the unit under the pointer is now


@dataclass
class StationEditor(Widget):
    """Press a station to select it, then another for each unit to move there. Or drag a unit."""

    stowage: Stowage
    unit_name: str
    selection: StationSelection
    on_change: Callable[[tuple[int, ...]], object]
    height: float

    def measure_height(self, font: Font, width: float) -> float:
        return self.height

    def draw_widget(self, state: ScreenState, canvas: Canvas, rect: Rect) -> None:
        stowage, capacities = self.stowage, self.stowage.list_capacities()
        stations = stowage.aircraft.balance.load_stations
        indexes = [
            index for index in range(len(stations)) if capacities[index] or stowage.counts[index]
        ] or list(range(len(stations)))
        width = (rect.width + theme.SMALL_GAP) / len(indexes) - theme.SMALL_GAP
        top = rect.bottom - _BUTTON_HEIGHT
        button_rects = {
            index: Rect(rect.x + column * (width + theme.SMALL_GAP), top, width, _BUTTON_HEIGHT)
            for column, index in enumerate(indexes)
        }
        focused_column = state.focus_index - len(state.targets)
        if state.should_paint(rect):
            focused_index = indexes[focused_column] if 0 <= focused_column < len(indexes) else None
            picture = rect._replace(height=rect.height - _BUTTON_HEIGHT - _LEADER_HEIGHT)
            self._paint_picture(canvas, picture, button_rects, focused_index)
        for column, index in enumerate(indexes):
            self._build_button(indexes, column).draw_widget(state, canvas, button_rects[index])

    def _paint_picture(
        self, canvas: Canvas, rect: Rect, button_rects: dict[int, Rect], focused_index: int | None
    ) -> None:
        aircraft = self.stowage.aircraft
        view = AircraftSideView(aircraft, rect)
        view.paint_airframe(canvas)
        if focused_index is not None:
            button = button_rects[focused_index]
            x, y = view.project_point(*aircraft.balance.load_stations[focused_index].at_m[1:])
            points = [(x, y), (x, rect.bottom + 3), (button.centre_x, rect.bottom + 3)]
            if abs(x - button.centre_x) < button.width / 2 - theme.GAP:
                points = [(x, y), (x, button.y)]
            else:
                points.append((button.centre_x, button.y))
            canvas.draw_line(points, theme.GOLD, 1.5)
        view.paint_load(canvas, self.stowage, focused_index)

    def _build_button(self, indexes: list[int], column: int) -> StationButton:
        stowage, index = self.stowage, indexes[column]

        def drag_unit(offset: int) -> bool:
            return self._drag_unit(
                indexes[round(clamp_value(column + offset, 0, len(indexes) - 1))]
            )

        name = stowage.aircraft.balance.load_stations[index].name.replace("_", " ")
        return StationButton(
            name[0].upper() + name[1:],
            stowage.counts[index],
            stowage.list_capacities()[index],
            index == self.selection.source_index,
            lambda: self._press_station(index),
            drag_unit,
            help_text=self._describe_action(index),
        )

    def _describe_action(self, index: int) -> str:
        source = self.selection.source_index
        if source is None:
            if not self.stowage.counts[index]:
                return "Nothing here. Choose what to move first, then where it goes."
            return f"Choose this to move a {self.unit_name} from it, or drag one."
        if source == index:
            return "Now choose where it goes, or choose this again to leave it."
        if self.stowage.can_move_unit(source, index):
            return f"Each press moves one {self.unit_name} here."
        return "This is full. Choose it to move something out."

    def _press_station(self, index: int) -> None:
        selection, source = self.selection, self.selection.source_index
        selection.dragged_index = None
        if source is not None and self.stowage.can_move_unit(source, index):
            moved = self.stowage.move_unit(source, index)
            selection.source_index = source if moved.can_move_unit(source, index) else None
            self.on_change(moved.counts)
        elif source != index and self.stowage.counts[index]:
            selection.source_index = selection.dragged_index = index
        else:
            selection.source_index = None

    def _drag_unit(self, index: int) -> bool:
        selection, source = self.selection, self.selection.dragged_index
        if source is None or not self.stowage.can_move_unit(source, index):
            return False
        selection.source_index, selection.dragged_index = None, index
        self.on_change(self.stowage.move_unit(source, index).counts)
        return True
