"""Layout widgets: rows, columns and scroll views."""

from collections.abc import Sequence
from dataclasses import dataclass

from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.font import Font
from game.ui.rect import Point, Rect
from game.ui.widget import Control, NavAction, ScreenState, ScrollState, Widget

SCROLL_STEP = 2 * theme.ROW_HEIGHT
_SCROLL_BAR_WIDTH = 5.0
_SCROLL_GUTTER_WIDTH = 14.0


@dataclass
class Spacer(Widget):
    """A gap of `height`, or with `grow` one that takes the free space."""

    height: float = 0.0

    @property
    def is_flexible(self) -> bool:
        return self.grow

    def measure_height(self, font: Font, width: float) -> float:
        return self.height

    def draw_widget(self, state: ScreenState, canvas: Canvas, rect: Rect) -> None:
        pass


@dataclass
class Divider(Widget):
    def measure_height(self, font: Font, width: float) -> float:
        return theme.GAP

    def draw_widget(self, state: ScreenState, canvas: Canvas, rect: Rect) -> None:
        canvas.draw_box(rect.make_centred(rect.width, 1), theme.LIGHT_SLATE, corner=0)


@dataclass
class Column(Widget):
    children: Sequence[Widget]
    gap: float = theme.GAP

    @property
    def is_flexible(self) -> bool:
        return any(child.is_flexible for child in self.children)

    def measure_width(self, font: Font) -> float:
        return max((child.width or child.measure_width(font) for child in self.children), default=0)

    def measure_height(self, font: Font, width: float) -> float:
        heights = [child.measure_height(font, width) for child in self.children]
        return sum(heights) + self.gap * max(len(heights) - 1, 0)

    def draw_widget(self, state: ScreenState, canvas: Canvas, rect: Rect) -> None:
        heights = [child.measure_height(canvas.font, rect.width) for child in self.children]
        free_height = rect.height - sum(heights) - self.gap * (len(heights) - 1)
        # Flexible children share free height equally, and shrink in proportion to their height.
        weights = [
            child.is_flexible * (1.0 if free_height >= 0 else height)
            for child, height in zip(self.children, heights, strict=True)
        ]
        y, total_weight = rect.y, sum(weights) or 1.0
        for child, natural_height, weight in zip(self.children, heights, weights, strict=True):
            height = max(natural_height + free_height * weight / total_weight, 0.0)
            child.draw_widget(state, canvas, Rect(rect.x, y, rect.width, height))
            y += height + self.gap


@dataclass
class Row(Widget):
    """A horizontal layout. Inflexible children are centred vertically unless `align_top`."""

    children: Sequence[Widget]
    gap: float = theme.GAP
    align_top: bool = False

    @property
    def is_flexible(self) -> bool:
        return any(child.is_flexible and not isinstance(child, Spacer) for child in self.children)

    def measure_width(self, font: Font) -> float:
        widths = [child.width or child.measure_width(font) for child in self.children]
        return sum(widths) + self.gap * max(len(widths) - 1, 0)

    def measure_height(self, font: Font, width: float) -> float:
        pairs = zip(self.children, self._compute_child_widths(font, width), strict=True)
        return max((child.measure_height(font, width) for child, width in pairs), default=0)

    def draw_widget(self, state: ScreenState, canvas: Canvas, rect: Rect) -> None:
        x = rect.x
        widths = self._compute_child_widths(canvas.font, rect.width)
        for child, width in zip(self.children, widths, strict=True):
            height = rect.height if child.is_flexible else child.measure_height(canvas.font, width)
            y = rect.y if self.align_top else rect.centre_y - height / 2
            child.draw_widget(state, canvas, Rect(x, y, width, height))
            x += width + self.gap

    def _compute_child_widths(self, font: Font, width: float) -> list[float]:
        available_width = width - self.gap * (len(self.children) - 1)
        fixed_widths = [0.0 if c.grow else c.width or c.measure_width(font) for c in self.children]
        if sum(fixed_widths) > max(available_width, 0):
            return [
                fixed_width * max(available_width, 0) / sum(fixed_widths)
                for fixed_width in fixed_widths
            ]
        grow_count = sum(child.grow for child in self.children)
        grow_width = (available_width - sum(fixed_widths)) / max(grow_count, 1)
        return [
            grow_width if c.grow else fixed_width
            for c, fixed_width in zip(self.children, fixed_widths, strict=True)
        ]


@dataclass
class ScrollView(Widget):
    """A column that scrolls when it overflows. Changing `key` starts a new scroll position."""

    children: Sequence[Widget]
    gap: float = theme.SMALL_GAP
    key: str = ""

    @property
    def is_flexible(self) -> bool:
        return True

    def measure_height(self, font: Font, width: float) -> float:
        return Column(self.children, self.gap).measure_height(font, width)

    def draw_widget(self, state: ScreenState, canvas: Canvas, rect: Rect) -> None:
        overflows = self.measure_height(canvas.font, rect.width) > rect.height + 1
        width = rect.width - overflows * _SCROLL_GUTTER_WIDTH
        height = self.measure_height(canvas.font, width)
        state_key = len(state.scroll_areas), self.key
        scroll_state = state.scroll_states.setdefault(state_key, ScrollState(rect))
        scroll_state.rect, scroll_state.max_offset = rect, (height - rect.height) * overflows
        scroll_state.scroll_by(0)
        state.scroll_areas.append(scroll_state)

        previous_target_count = len(state.targets)
        outer_scroll, state.active_scroll = state.active_scroll, scroll_state
        content = Rect(rect.x, rect.y - scroll_state.offset, width, height)
        clipped_layer = canvas.add_layer(rect.make_inset(-1, -1))
        Column(self.children, self.gap).draw_widget(state, clipped_layer, content)
        state.active_scroll = outer_scroll
        if overflows:
            bar = ScrollBar(scroll_state, key_focusable=len(state.targets) == previous_target_count)
            bar.draw_widget(state, canvas, rect.slice_right(_SCROLL_GUTTER_WIDTH))


@dataclass
class ScrollBar(Control):
    scroll_state: ScrollState
    key_focusable: bool  # True only if the view has no controls whose focus would scroll it

    def paint_control(self, state: ScreenState, canvas: Canvas, rect: Rect, focused: bool) -> None:
        track = rect.slice_right(_SCROLL_BAR_WIDTH)
        offset, max_offset = self.scroll_state.offset, self.scroll_state.max_offset
        thumb_height = max(rect.height**2 / (rect.height + max_offset), theme.MARGIN)
        top = rect.y + (rect.height - thumb_height) * offset / max_offset
        canvas.draw_box(track, theme.NEAR_BLACK)
        thumb = Rect(track.x, top, track.width, thumb_height).make_inset(-2 if focused else 0, 0)
        canvas.draw_box(thumb, theme.GOLD if focused else theme.PALE_GREY)

    def handle_nav(self, nav: NavAction) -> bool:
        return self.scroll_state.scroll_by({"up": -SCROLL_STEP, "down": SCROLL_STEP}.get(nav, 0))

    def on_click(self, rect: Rect, point: Point) -> None:
        self.on_drag(rect, point)

    def on_drag(self, rect: Rect, point: Point) -> bool:
        content_y = (point[1] - rect.y) / rect.height * (rect.height + self.scroll_state.max_offset)
        return self.scroll_state.scroll_by(content_y - rect.height / 2 - self.scroll_state.offset)
