"""The widget base classes, and the state that persists between a screen's rebuilds."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from typing import Literal, NamedTuple

from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.font import Font
from game.ui.rect import Point, Rect

NavAction = Literal["up", "down", "left", "right", "accept", "back", "next_tab", "previous_tab"]
HORIZONTAL_STEPS = {"left": -1, "right": 1}


@dataclass
class Widget:
    """A stateless description of part of a screen. Widgets are rebuilt on every change."""

    _: KW_ONLY
    width: float | None = None  # used by a Row; None means `measure_width()`
    grow: bool = False  # Take an equal part of a Row's free width.

    @property
    def is_flexible(self) -> bool:
        """Whether the widget expands into a Column's free height, and shrinks on overflow."""
        return False

    def measure_width(self, font: Font) -> float:
        return 0.0

    def measure_height(self, font: Font, width: float) -> float:
        return theme.ROW_HEIGHT

    def draw_widget(self, state: ScreenState, canvas: Canvas, rect: Rect) -> None:
        raise NotImplementedError


@dataclass
class Control(Widget):
    """A focusable widget."""

    _: KW_ONLY
    help_text: str = ""
    enabled: bool = True
    autofocus: bool = False

    def draw_widget(self, state: ScreenState, canvas: Canvas, rect: Rect) -> None:
        focused = self.enabled and state.add_target(self, rect)
        if state.should_paint(rect):
            self.paint_control(state, canvas, rect, focused)

    def paint_control(self, state: ScreenState, canvas: Canvas, rect: Rect, focused: bool) -> None:
        raise NotImplementedError

    def handle_nav(self, nav: NavAction) -> bool:
        """Handle `nav` while focused. Return False to let it move the focus instead."""
        return False

    def on_click(self, rect: Rect, point: Point) -> None:
        self.handle_nav("accept")

    def on_drag(self, rect: Rect, point: Point) -> bool:
        """Handle pointer movement after a click. Return whether the screen needs a rebuild."""
        return False


@dataclass
class ScrollState:
    """A scroll view's position, which persists between rebuilds."""

    rect: Rect
    offset: float = 0.0
    max_offset: float = 0.0

    def scroll_by(self, delta: float) -> bool:
        previous_offset = self.offset
        self.offset = min(max(self.offset + delta, 0.0), self.max_offset)
        return self.offset != previous_offset


class FocusTarget(NamedTuple):
    control: Control
    rect: Rect
    scroll_state: ScrollState | None

    def contains_visible_point(self, point: Point) -> bool:
        return self.rect.contains_point(point) and (
            not self.scroll_state or self.scroll_state.rect.contains_point(point)
        )


@dataclass
class ScreenState:
    """One screen's focus, text editing and scroll state, and its controls' latest rectangles."""

    focus_index: int = -1
    age_s: float = 0.0
    edit_text: str | None = None  # the uncommitted text of the field being edited
    is_text_selected: bool = False  # `edit_text` is unmodified, and typing will replace it.
    input_error: str = ""  # why the last character was rejected
    layout_only: bool = False  # This pass collects `targets` and paints nothing.
    targets: list[FocusTarget] = field(default_factory=list)
    scroll_areas: list[ScrollState] = field(default_factory=list)
    scroll_states: dict[tuple[int, str], ScrollState] = field(default_factory=dict)
    active_scroll: ScrollState | None = None  # of the scroll view being drawn
    # Called every frame. Each returns whether it repainted.
    repaint_callbacks: list[Callable[[], bool]] = field(default_factory=list)

    @property
    def focused_target(self) -> FocusTarget | None:
        return self.targets[self.focus_index] if 0 <= self.focus_index < len(self.targets) else None

    def begin_pass(self, layout_only: bool) -> None:
        self.layout_only = layout_only
        self.targets, self.scroll_areas, self.repaint_callbacks = [], [], []

    def add_target(self, control: Control, rect: Rect) -> bool:
        """Register `control` as focusable, and return whether it has the focus."""
        self.targets.append(FocusTarget(control, rect, self.active_scroll))
        return self.focus_index == len(self.targets) - 1

    def should_paint(self, rect: Rect) -> bool:
        if self.layout_only:
            return False
        viewport = self.active_scroll.rect if self.active_scroll else None
        return not viewport or (rect.bottom > viewport.y and rect.y < viewport.bottom)
