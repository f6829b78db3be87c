"""The pause menu, and the items that it shares with the title screen."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from game.app.app import App
from game.input.device_description import needs_setup
from game.screens.controls.menu import ControlsScreen
from game.screens.device_setup.screens import open_device_setup
from game.screens.settings import SettingsScreen
from game.ui import theme
from game.ui.buttons import Button, ListItem
from game.ui.labels import ErrorNotice, KeyCap, Text
from game.ui.layout import Column, ScrollView
from game.ui.pages import Page
from game.ui.screen_stack import Screen
from game.ui.widget import Widget


class MenuItem(NamedTuple):
    label: str
    on_select: Callable[[], object]
    action: str = ""  # the input action that is this item's shortcut


class FileErrorsScreen(Screen):
    def __init__(self, app: App) -> None:
        self._app = app

    def build_widget(self) -> Widget:
        notices: list[Widget] = [ErrorNotice(error) for error in self._app.input.problems]
        return Page(
            "Problems in your files",
            ScrollView(notices or [Text("All mended.")], gap=theme.GAP),
            [Button("Back", self.on_back)],
            default_help="Defaults stand in for what could not be read. "
            "A mended file counts at once.",
        )


def get_option_items(app: App) -> list[MenuItem]:
    push = app.stack.push_screen
    items = [
        MenuItem("Settings", lambda: push(SettingsScreen(app.settings, app.input))),
        MenuItem("Controls", lambda: push(ControlsScreen(app.input))),
    ]
    if errors := app.input.problems:
        items.append(
            MenuItem(f"File problems ({len(errors)})", lambda: push(FileErrorsScreen(app)))
        )
    return items


class PauseScreen(Screen):
    def __init__(self, app: App, items: Sequence[MenuItem], reason: str) -> None:
        self._app, self._items, self._reason = app, items, reason

    def build_widget(self) -> Widget:
        app = self._app
        items = [
            MenuItem("Resume", self.on_back, "pause"),
            *self._items,
            *get_option_items(app),
            MenuItem("Leave for the title screen", app.show_title),
            MenuItem("Quit", app.request_quit),
        ]
        if devices := list(filter(needs_setup, app.input.devices.connected)):
            open_setup = partial(open_device_setup, self.stack, app.input, devices)
            items.insert(1, MenuItem("Set up a controller", open_setup))
        rows = [
            ListItem(
                label,
                on_select,
                [KeyCap(key_label) for key_label in app.input.get_action_labels(key)[:1]]
                if key
                else [],
            )
            for label, on_select, key in items
        ]
        return Page(
            "Paused", Column([Text(self._reason, theme.SMALL), ScrollView(rows, gap=2)]), width=420
        )

    def get_shortcuts(self) -> Mapping[str, Callable[[], object]]:
        return {"pause": self.on_back} | {item.action: item.on_select for item in self._items}
