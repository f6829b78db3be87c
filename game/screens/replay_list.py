"""The list of replays: the last flight, and those in the player's directory."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from game.app.app import App
from game.common.errors import InputError
from game.screens.replay import ReplayScreen
from game.storage.replays.files import (
    Replay,
    delete_replay,
    get_replays_directory,
    list_replays,
    read_label,
    read_replay,
)
from game.ui import theme
from game.ui.buttons import Button, ListItem
from game.ui.labels import Label, Prompt, Text
from game.ui.layout import Column, Row, ScrollView
from game.ui.pages import Dialog, Page
from game.ui.screen_stack import Screen
from game.ui.unit_formatting import format_duration
from game.ui.widget import Widget

_EMPTY_LIST_HELP = (
    "In any flight, {replay} plays back what you have just flown. Save it there to keep it here."
)


class ReplaysScreen(Screen):
    def __init__(self, app: App) -> None:
        self._app = app
        self._items = {path: self._build_item(path) for path in list_replays()}

    def build_widget(self) -> Widget:
        app = self._app
        rows: list[Widget] = [
            Row([item, Button("Delete", partial(self._confirm_delete, path))], theme.SMALL_GAP)
            for path, item in self._items.items()
        ]
        if last_flight := app.regions.last_flight:
            detail = "Kept until the next flight, unless you save it"
            play_replay = partial(_play_replay, app, lambda: last_flight, None)
            rows = [ListItem("The last flight", play_replay, (), detail), *rows]
        directory_note = Text(f"A friend's replays go in {get_replays_directory()}", theme.SMALL)
        body = Column(
            [ScrollView(rows or [Prompt(_EMPTY_LIST_HELP, app.get_key_label)]), directory_note],
            theme.PADDING,
        )
        return Page("Replays", body, [Button("Back", self.on_back)])

    def _build_item(self, path: Path) -> ListItem:
        read = partial(read_replay, path, self._app.regions.read_replay_region)
        play_replay = partial(_play_replay, self._app, read, path)
        try:
            label = read_label(path)
        except InputError as error:
            cause = str(error).removeprefix(f"{path}: ")
            return ListItem(path.name, play_replay, (), cause[:1].upper() + cause[1:], grow=True)
        detail = "  ·  ".join(filter(None, (label.saved_at, label.aircraft, label.outcome)))
        return ListItem(
            label.title,
            play_replay,
            [Label(format_duration(label.duration_s), theme.STRONG)],
            detail,
            grow=True,
        )

    def _confirm_delete(self, path: Path) -> None:
        text = f"{self._items[path].label} will be gone for good.\n\n{path.name}"
        answers = [("Keep it", None), ("Delete it", partial(self._delete_replay, path))]
        self.stack.push_screen(Dialog("Delete this replay?", text, answers))

    def _delete_replay(self, path: Path) -> None:
        try:
            delete_replay(path)
            del self._items[path]
        except InputError as error:
            self.stack.push_screen(Dialog("Cannot delete it", str(error), [("Back", None)]))


def _play_replay(app: App, read: Callable[[], Replay], path: Path | None) -> None:
    on_exit = partial(_show_replay_list, app)
    try:
        app.replace_screen_stack(ReplayScreen(app, read(), on_exit=on_exit, path=path))
    except InputError as error:
        _show_replay_list(app)
        app.stack.push_screen(Dialog("Cannot play it", str(error), [("Back", None)]))


def _show_replay_list(app: App) -> None:
    app.toasts.clear()
    app.show_title()
    app.stack.push_screen(ReplaysScreen(app))
