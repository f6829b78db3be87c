"""The result screen of a mission: debrief, score and the next options."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from game.app.app import App
from game.gameplay.mission_types import MissionResult
from game.screens.pause import MenuItem
from game.ui import theme
from game.ui.buttons import Button, ListItem
from game.ui.debrief import build_debrief, build_overload_rows
from game.ui.labels import KeyCap, Label, Prompt, Text
from game.ui.layout import Column, Divider, Row, ScrollView
from game.ui.pages import Page
from game.ui.screen_stack import Screen
from game.ui.widget import Widget
from game.world.terrain import Terrain


def _build_shortcut_row(app: App, items: Sequence[MenuItem]) -> Widget:
    """Return `items` in a row, each with the label of its shortcut key."""
    list_items = [
        ListItem(
            label,
            on_select,
            [KeyCap(key_label) for key_label in app.input.get_action_labels(action)[:1]],
            grow=True,
        )
        for label, on_select, action in items
    ]
    return Row(list_items)


class ResultContent(NamedTuple):
    result: MissionResult
    next_items: Sequence[MenuItem] = ()  # the last is the default
    build_summary: Callable[[], Widget | None] = lambda: None  # replaces the score table


class ResultScreen(Screen):
    input_delay_s = 0.6  # The brake shares its button with "accept".

    def __init__(
        self,
        app: App,
        title: str,
        terrain: Terrain,
        content: ResultContent,
        on_restart: Callable[[], object],
        action_items: Sequence[MenuItem],
        exit_items: Sequence[MenuItem],
    ) -> None:
        self._app, self._title, self._terrain = app, title, terrain
        self.result, self._next_items, self._build_summary = content
        self._on_restart, self._action_items = on_restart, action_items
        self._exit_items = exit_items or [MenuItem("Title screen", self.on_back)]

    def build_widget(self) -> Widget:
        app, result, items = self._app, self.result, list(self._next_items)
        if not any(item.on_select == self._on_restart for item in items):
            items.insert(0, MenuItem("Fly it again", self._on_restart))
        items = [*self._exit_items, *items]
        buttons = [Button(item.label, item.on_select, primary=item is items[-1]) for item in items]
        landing, summary = result.landing, self._build_summary()
        rows: list[Widget] = [Text(result.headline, theme.LEAD)]
        rows += build_overload_rows(result, app.unit_formatter)
        if result.advice:
            rows.append(
                Prompt(result.advice, app.get_key_label, theme.BODY.apply_tint(theme.PALE_GREY))
            )
        if landing:
            rows.append(build_debrief(landing, self._terrain, app.unit_formatter))
        if score := summary or (self._build_score_table() if result.score_rows else None):
            rows += [Divider(), score]
        body = Column(
            [ScrollView(rows, theme.GAP), _build_shortcut_row(app, self._action_items)],
            theme.PADDING,
        )
        restart_note = f"{app.get_key_label('restart')} starts again, at any time."
        return Page(
            "Well flown" if result.succeeded else "Flight over",
            body,
            buttons,
            default_help=restart_note if app.input.get_action_labels("restart") else "",
            subtitle=self._title,
            align_top=not landing,
            width=880 if landing else 760,
        )

    def get_shortcuts(self) -> Mapping[str, Callable[[], object]]:
        return {"restart": self._on_restart} | {
            item.action: item.on_select for item in self._action_items
        }

    def on_back(self) -> None:
        self._app.show_title()

    def _build_score_table(self) -> Widget:
        rows = [
            Row(
                [
                    Label(label, theme.STRONG, width=170),
                    Label(detail, theme.BODY.apply_tint(theme.PALE_GREY), grow=True),
                    Label(f"{points:,}", theme.STRONG, "right", width=80),
                ]
            )
            for label, detail, points in self.result.score_rows
        ]
        score = [
            Label("Score", theme.CAPTION, "right"),
            Label(f"{self.result.score:,}", theme.DISPLAY, "right"),
        ]
        return Row([Column(rows, theme.SMALL_GAP, grow=True), Column(score, 0, width=200)])
