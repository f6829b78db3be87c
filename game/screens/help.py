"""The help screen: the current bindings of the active device."""

from collections.abc import Callable, Mapping

from game.app.app import App
from game.common.enums import GearKind
from game.input.device_description import describe_devices
from game.screens.controls.menu import ControlsScreen
from game.storage.actions import ACTIONS
from game.ui import theme
from game.ui.buttons import Button
from game.ui.labels import Heading, KeyCap, Text
from game.ui.layout import Column, Row, ScrollView
from game.ui.pages import Page
from game.ui.screen_stack import Screen
from game.ui.widget import Widget
from game.world.sites.availability import SNOW_GEAR, WATER_GEAR

_COLUMNS = (("Flying",), ("Landing", "Game"), ("View",))
# Few players have these axes, so they are listed only while a connected device provides them.
_GROUP_BY_OPTIONAL_AXIS = {
    "trim": "Flying",
    "flaps": "Landing",
    "brake_left": "Landing",
    "brake_right": "Landing",
}
_MAX_ROW_CHARACTERS = 26  # for a label and two keys
_WATER_ADVICE = (
    "Floats have no brakes. Land nose up, taxi at idle, and come alongside the dock at a slow "
    "walk to tie up. The parking brake casts off, or drops the anchor."
)
_SNOW_ADVICE = (
    "Skis have no brakes. On a slope, land uphill, keep power on to the top, and stop across it. "
    "Take off downhill."
)
_ADVICE: dict[GearKind, str] = {
    "wheels": "To land: throttle back, flaps down, and keep the winged circle on the "
    "near end of the strip. Raise the nose just above the ground, then brake.",
    **dict.fromkeys(WATER_GEAR, _WATER_ADVICE),
    **dict.fromkeys(SNOW_GEAR, _SNOW_ADVICE),
}


class HelpScreen(Screen):
    def __init__(self, app: App) -> None:
        self._app = app

    def build_widget(self) -> Widget:
        columns = [
            Column(
                [row for group in groups for row in self._build_group(group)],
                theme.SMALL_GAP,
                grow=True,
            )
            for groups in _COLUMNS
        ]
        scene_config = self._app.presenter.scene_config
        change_button = Button(
            "Change", lambda: self.stack.push_screen(ControlsScreen(self._app.input))
        )
        return Page(
            "Help",
            ScrollView([Row(columns, theme.MARGIN, align_top=True)]),
            [change_button, Button("Back", self.on_back, primary=True)],
            default_help=_ADVICE[scene_config.aircraft.gear_kind if scene_config else "wheels"],
            subtitle=self._app.input.active_section,
            width=960,
        )

    def get_shortcuts(self) -> Mapping[str, Callable[[], object]]:
        return {"help": self.on_back, "pause": self.on_back}

    def _build_group(self, group: str) -> list[Widget]:
        rows: list[Widget] = [Heading(group)]
        for name, action in ACTIONS.items():
            is_in_group = _GROUP_BY_OPTIONAL_AXIS.get(name, action.group) == group
            if is_in_group and (key_labels := self._get_input_labels(name)):
                label_count = (
                    2 if len("".join((action.label, *key_labels[:2]))) <= _MAX_ROW_CHARACTERS else 1
                )
                label = Text(action.label, theme.Style(16), grow=True)
                rows.append(Row([label, *map(KeyCap, key_labels[:label_count])], theme.SMALL_GAP))
        return rows

    def _get_input_labels(self, action: str) -> tuple[str, ...]:
        player_input = self._app.input
        if action not in _GROUP_BY_OPTIONAL_AXIS:
            return player_input.get_action_labels(action)
        device_labels = tuple(
            item.label
            for device in describe_devices(player_input)
            for item in (*device.axes, *device.buttons)
            if ACTIONS[action].label in item.action_labels
        )
        return device_labels + player_input.labeller.get_action_labels("keyboard", action)
