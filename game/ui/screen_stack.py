"""Screens, and the stack that draws the top screen and dispatches input to it."""

from collections.abc import Callable, Mapping
from typing import Literal

from game.ui.buttons import Tabs
from game.ui.canvas import Canvas
from game.ui.fields import TextField
from game.ui.focus import find_initial_focus, move_focus, scroll_to_focus
from game.ui.layout import SCROLL_STEP, Spacer
from game.ui.overlay import Overlay
from game.ui.rect import Point
from game.ui.widget import NavAction, ScreenState, Widget


class Screen:
    """A screen's `build_widget` is called again after every input and after `request_rebuild`."""

    stack: ScreenStack  # set by `push_screen`
    # Input is ignored for this long, for a screen that opens while the player is pressing keys.
    input_delay_s = 0.0
    is_in_screenshots = True

    def build_widget(self) -> Widget:
        return Spacer()

    def request_rebuild(self) -> None:
        self.stack.request_rebuild()

    def on_open(self) -> None:
        """Called after the screen is pushed."""

    def on_frame(self, dt_s: float) -> None:
        """Called every frame while the screen is on top."""

    def get_shortcuts(self) -> Mapping[str, Callable[[], object]]:
        """Return callbacks for the flight actions, such as "restart", that work on this screen."""
        return {}

    def on_back(self) -> None:
        self.stack.pop_screen()

    def on_close(self) -> None:
        """Called after the screen is popped."""


class ScreenStack:
    def __init__(
        self,
        overlay: Overlay,
        play_cue: Callable[[Literal["move", "click"]], object] = lambda _: None,
    ) -> None:
        self.screens: list[Screen] = []
        self._screen_states: list[ScreenState] = []
        self._overlay = overlay
        self._play_cue = play_cue
        self._node = overlay.root.attach_new_node("screens", sort=1)
        self._dirty = self._redrawn = False
        self._pointer: Point | None = None
        self._drag_owner: ScreenState | None = None

    @property
    def top_screen(self) -> Screen:
        return self.screens[-1]

    @property
    def screen_state(self) -> ScreenState:
        """The top screen's state, rebuilt first if it is dirty."""
        if self._dirty:
            self._rebuild_screen()
        return self._screen_states[-1]

    @property
    def is_typing(self) -> bool:
        return bool(self._screen_states) and self._screen_states[-1].edit_text is not None

    @property
    def is_dragging(self) -> bool:
        return self._drag_owner is not None

    def push_screen(self, screen: Screen) -> None:
        screen.stack = self
        self.screens.append(screen)
        self._screen_states.append(ScreenState())
        self.request_rebuild()
        screen.on_open()

    def pop_screen(self) -> None:
        self._screen_states.pop()
        self.request_rebuild()
        self.screens.pop().on_close()

    def pop_to_screen(self, screen: Screen) -> None:
        while self.top_screen is not screen:
            self.pop_screen()

    def clear(self) -> None:
        while self.screens:
            self.pop_screen()

    def request_rebuild(self) -> None:
        self._dirty = True

    def update_top_screen(self, dt_s: float) -> bool:
        """Advance the top screen. Return whether anything was redrawn since the last call."""
        if self.screens:
            self._screen_states[-1].age_s += dt_s
            self.top_screen.on_frame(dt_s)
        callbacks = self.screen_state.repaint_callbacks if self.screens else []
        repainted = [callback() for callback in callbacks]
        redrawn, self._redrawn = self._redrawn, False
        return redrawn or any(repainted)

    def handle_nav(self, nav: NavAction) -> None:
        state = self.screen_state
        if state.age_s < self.top_screen.input_delay_s:
            return
        control = state.focused_target.control if state.focused_target else None
        if nav in ("next_tab", "previous_tab") and not self.is_typing:
            tab_indices = (
                i for i, target in enumerate(state.targets) if isinstance(target.control, Tabs)
            )
            state.focus_index = next(tab_indices, state.focus_index)
            control = state.focused_target.control if state.focused_target else None
        if isinstance(control, TextField) and (self.is_typing or nav == "accept"):
            self._handle_text_field_nav(control, nav)
        elif nav == "back":
            self.top_screen.on_back()
        elif not (control and control.handle_nav(nav)) and not move_focus(state, nav):
            return
        self._play_cue("click" if nav in ("accept", "back") else "move")
        self.request_rebuild()

    def type_character(self, character: str) -> None:
        state = self.screen_state
        field = state.focused_target.control if state.focused_target else None
        if state.edit_text is not None and isinstance(field, TextField):
            state.input_error = field.validate_character(character)
            if not state.input_error:
                base_text = "" if state.is_text_selected and character != "\b" else state.edit_text
                state.edit_text = field.apply_character(base_text, character)
                state.is_text_selected = False
            self.request_rebuild()

    def move_pointer(self, pixel: Point | None, held: bool = False) -> None:
        """Update the pointer position. A stationary pointer never takes the focus."""
        scale = self._overlay.font.scale
        point = (pixel[0] / scale, pixel[1] / scale) if pixel else None
        previous_point, self._pointer = self._pointer, point
        if not held:
            self._drag_owner = None
        if not point or not previous_point or point == previous_point or self.is_typing:
            return
        state = self.screen_state
        if self._drag_owner is state and state.focused_target:
            self._dirty |= state.focused_target.control.on_drag(state.focused_target.rect, point)
        elif (index := self._find_hovered_index()) is not None and index != state.focus_index:
            state.focus_index = index
            self.request_rebuild()

    def handle_click(self) -> None:
        if self.is_typing:
            self.handle_nav("accept")
        state, index = self.screen_state, self._find_hovered_index()
        if index is None or not self._pointer:
            return
        state.focus_index, self._drag_owner = index, state
        control, rect, _ = state.targets[index]
        if isinstance(control, TextField):
            self._handle_text_field_nav(control, "accept")
        else:
            control.on_click(rect, self._pointer)
        self._play_cue("click")
        self.request_rebuild()

    def handle_scroll(self, steps: float) -> None:
        """Scroll the view under the pointer, or else the first view. Positive `steps` is up."""
        scroll_areas = self.screen_state.scroll_areas
        hovered = [
            area
            for area in scroll_areas
            if self._pointer and area.rect.contains_point(self._pointer)
        ]
        for scroll_state in (hovered or scroll_areas)[:1]:
            self._dirty |= scroll_state.scroll_by(-steps * SCROLL_STEP)

    def _handle_text_field_nav(self, field: TextField, nav: NavAction) -> None:
        state = self._screen_states[-1]
        edit_text, state.edit_text, state.input_error = state.edit_text, None, ""
        state.is_text_selected = edit_text is None
        if edit_text is None:
            state.edit_text = field.value
        elif nav == "accept":
            field.on_change(edit_text)
        elif nav != "back":
            state.edit_text = field.apply_nav(edit_text, nav)

    def _find_hovered_index(self) -> int | None:
        for index, target in enumerate(self.screen_state.targets):
            if self._pointer and target.contains_visible_point(self._pointer):
                return index
        return None

    def _rebuild_screen(self) -> None:
        self._dirty, self._redrawn = False, True
        state, widget = self._screen_states[-1], self.top_screen.build_widget()
        if state.focus_index < 0:
            self._draw_root(state, widget, layout_only=True)
            state.focus_index = find_initial_focus(state)
            scroll_to_focus(state)
        self._draw_root(state, widget)
        if state.focus_index >= len(state.targets) > 0:
            state.focus_index = len(state.targets) - 1
            self._draw_root(state, widget)

    def _draw_root(self, state: ScreenState, widget: Widget, layout_only: bool = False) -> None:
        self._node.node().remove_all_children()
        state.begin_pass(layout_only)
        with Canvas(self._node, self._overlay.font).begin_redraw() as canvas:
            widget.draw_widget(state, canvas, self._overlay.rect)
