"""The Controls screen: every action, with what it is bound to on each kind of device."""

from collections.abc import Callable
from functools import partial

from game.common.extra_suffixes import find_extra_suffixes
from game.input.device_description import needs_setup
from game.input.jitter_filter import JitterFilter
from game.input.player import PlayerInput
from game.input.response_curve import is_centred
from game.screens.controls.action import ActionScreen
from game.screens.controls.live_view import build_live_view
from game.screens.controls.rebind import Rebinder
from game.screens.device_setup.screens import open_device_setup
from game.storage.actions import ACTIONS, Section, list_actions
from game.ui import theme
from game.ui.buttons import Button, ListItem, Tabs
from game.ui.image_widgets import Meter
from game.ui.labels import ErrorNotice, Heading, KeyCap, Label, Text
from game.ui.layout import Column, Row, ScrollView
from game.ui.pages import Dialog, Page
from game.ui.screen_stack import Screen
from game.ui.widget import Widget

_TABS: dict[Section, str] = {
    "keyboard": "Keyboard and mouse",
    "gamepad": "Gamepad",
    "joystick": "Stick and pedals",
}
_LIVE_TAB_LABEL = "Devices"
_MAX_CAPS = 3
_METERED_ACTIONS = {"brake_left", "brake_right", *(n for n in ACTIONS if ACTIONS[n].is_axis)}
_HOLD_DURATION_S = 0.6  # for a controller's button to leave the live view


class ControlsScreen(Screen):
    def __init__(self, player_input: PlayerInput) -> None:
        self._input = player_input
        self._section = player_input.active_section
        self._is_live_view = False
        self._deferred_callback: Callable[[], object] | None = None
        self._deferred_buttons: set[str] = set()
        self._held_s = 0.0

    def on_frame(self, dt_s: float) -> None:
        self._input.menu_input.stick_enabled = not self._is_live_view
        callback, devices = self._deferred_callback, self._input.devices.connected
        self._held_s += dt_s
        if not callback or not any(self._deferred_buttons & device.held for device in devices):
            self._deferred_callback = None
        elif self._held_s > _HOLD_DURATION_S:
            self._deferred_callback = None
            callback()
            self.request_rebuild()

    def on_back(self) -> None:
        self._run_or_defer(self.stack.pop_screen)

    def on_close(self) -> None:
        self._input.menu_input.stick_enabled = True

    def build_widget(self) -> Widget:
        back_button = Button("Back", self.stack.pop_screen)
        setup_button = Button(
            "Set up",
            partial(open_device_setup, self.stack, self._input, self._input.devices.connected),
            enabled=any(device.raw_axes for device in self._input.devices.connected),
            help_text="Learn the axes of a stick, a throttle or pedals.",
        )
        if self._is_live_view:
            tab_index, footer = len(_TABS), [setup_button, back_button]
            rows = build_live_view(self._input)
            verb = "press" if self._input.active_section == "keyboard" else "hold"
            back_label = self._input.get_action_labels("back")[0]
            help_text = f"Move or press anything. To leave, {verb} {back_label}."
        else:
            tab_index = list(_TABS).index(self._section)
            footer = [Button("Reset all", self._confirm_reset), back_button]
            if self._section == "joystick":
                footer.insert(0, setup_button)
            rows, help_text = self._build_action_rows(), "Choose an action to change it."
        tabs = Tabs(
            [*_TABS.values(), _LIVE_TAB_LABEL],
            tab_index,
            lambda index: self._run_or_defer(partial(self._open_tab, index)),
        )
        body = Column([tabs, ScrollView(rows, key=str(tab_index))])
        return Page("Controls", body, footer, full_height=True, default_help=help_text, width=800)

    def _run_or_defer(self, callback: Callable[[], object]) -> None:
        """In the live view, a controller's button navigates only if held, so it can be tested."""
        buttons = {name for device in self._input.devices.connected for name in device.pressed}
        if self._is_live_view and buttons:
            self._deferred_callback, self._deferred_buttons, self._held_s = callback, buttons, 0.0
        else:
            self._deferred_callback = None
            callback()

    def _build_action_rows(self) -> list[Widget]:
        keys = self._input.bindings_store
        errors = keys.errors or find_extra_suffixes(keys.path.parent, keys.path.name)
        rows: list[Widget] = [ErrorNotice(error) for error in errors[:1]]
        if self._section != "keyboard":
            rows.append(Text(self._describe_devices(), theme.SMALL))
        group = ""
        for action in (ACTIONS[name] for name in list_actions(self._section)):
            if action.group != group:
                group = action.group
                rows.append(Heading(group))
            rows.append(self._build_row(action.name))
        return rows

    def _build_row(self, action: str) -> Widget:
        rebinder = self._create_rebinder()
        bound = rebinder.get_bindings(action)
        trailing: list[Widget] = [
            KeyCap(self._input.labeller.get_binding_label(*entry)) for entry in bound[:_MAX_CAPS]
        ]
        if len(bound) > _MAX_CAPS:
            trailing.append(Label(f"+{len(bound) - _MAX_CAPS}", theme.SMALL))
        if not bound:
            trailing.append(Label(self._describe_unbound(action), theme.SMALL))

        def open_details() -> None:
            self.stack.push_screen(ActionScreen(rebinder, action))

        label = ACTIONS[action].label
        if rebinder.get_axis_bindings(action) and action in _METERED_ACTIONS:
            level = JitterFilter(partial(rebinder.read_response, action))
            trailing.append(Meter(level, min_value=-1 if is_centred(action) else 0))
            hint = "Change the axis, or its dead zone, curve and direction."
            item = ListItem(label, open_details, trailing, grow=True, help_text=hint)
        else:
            hint = "Choose it, then press or move what you want for it."
            item = ListItem(
                label, partial(rebinder.start_capture, action), trailing, grow=True, help_text=hint
            )
        details_button = Button(
            "…", open_details, width=54, help_text="Add another, clear, or reset this action."
        )
        return Row([item, details_button], gap=theme.SMALL_GAP)

    def _describe_unbound(self, action: str) -> str:
        axis_labels = self._input.labeller.get_axis_labels(self._section, action)
        return "On an axis" if axis_labels else "Not set"

    def _describe_devices(self) -> str:
        sections = self._input.action_map.sections
        # Any device can be bound as a stick or pedals, whatever class it reports.
        names = [
            f"{device.name} (not set up)" if needs_setup(device) else device.name
            for device, section in sections.items()
            if self._section in (section, "joystick")
        ]
        if names:
            return f"Plugged in: {', '.join(names)}"
        return "None is plugged in. It will be found as soon as it is."

    def _create_rebinder(self) -> Rebinder:
        return Rebinder(self._input, self.stack, self._section)

    def _open_tab(self, index: int) -> None:
        self._is_live_view = index == len(_TABS)
        if not self._is_live_view:
            self._section = list(_TABS)[index]

    def _confirm_reset(self) -> None:
        text = f"Everything under {_TABS[self._section]} goes back to its default."
        answers = [("Cancel", None), ("Reset", self._create_rebinder().reset_bindings)]
        self.stack.push_screen(Dialog("Reset controls?", text, answers))
