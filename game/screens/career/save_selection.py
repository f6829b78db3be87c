"""Listing, starting and deleting careers."""

import random
from functools import partial
from pathlib import Path

from game.app.app import App
from game.common.errors import InputError
from game.gameplay.career.state import (
    DEFAULT_PILOT_NAME,
    MAX_NAME_LENGTH,
    Career,
    create_career,
    sanitize_pilot_name,
)
from game.screens.career.career_session import CareerSession
from game.screens.career.opening import open_career, show_hub
from game.screens.career.widgets import MONEY_STYLE, format_flight_time, format_money
from game.screens.flight_setup import FlightSetup, build_model_row
from game.screens.pause import MenuItem
from game.storage.careers import CareerFile, SaveStatus
from game.ui import theme
from game.ui.buttons import Button, ListItem
from game.ui.fields import TextField
from game.ui.labels import Label, Text
from game.ui.layout import Row, ScrollView, Spacer
from game.ui.pages import Dialog, Page
from game.ui.screen_stack import Screen
from game.ui.widget import Widget

_INTRODUCTION = (
    "One old Pipit, a few dollars, and an island full of people who need things. "
    "Fly their jobs, buy something bigger, and land at every strip."
)


def get_career_items(app: App) -> list[MenuItem]:
    """Return the title screen's Continue and Career items."""

    directories = app.careers.list_directories()

    def open_career_menu() -> None:
        app.stack.push_screen(CareersScreen(app) if directories else NewCareerScreen(app))

    continue_items = [
        MenuItem("Continue", partial(open_career, app, path)) for path in directories[:1]
    ]
    return [*continue_items, MenuItem("Career", open_career_menu)]


def _describe_deletion(status: SaveStatus) -> str:
    def describe_career(career: Career) -> str:
        return f"{career.pilot} (day {career.day}, {format_money(career.money)})"

    if status.career:
        return f"{describe_career(status.career)} will be gone for good."
    if status.is_newer_format:
        state = "It is not damaged: a newer Gravelbar can still play it."
    elif previous_save := status.previous_career:
        state = f"Its last good save, {describe_career(previous_save)}, can still be opened."
    else:
        state = "The game cannot read it, but it might be mended in a text editor."
    warning = "If you delete it, everything in its folder is gone for good."
    return f"{state} {warning}\n\n{status.directory}"


class CareersScreen(Screen):
    def __init__(self, app: App) -> None:
        self._app = app
        self._load_careers()

    def build_widget(self) -> Widget:
        new_button = Button(
            "New career", lambda: self.stack.push_screen(NewCareerScreen(self._app))
        )
        rows = ScrollView(
            [self._build_row(status) for status in self._saves] or [Text(_INTRODUCTION)]
        )
        note = "Each is saved after every flight and purchase."
        return Page(
            "Careers",
            rows,
            [Button("Back", self.on_back), new_button],
            default_help=note,
            width=700,
        )

    def _build_row(self, status: SaveStatus) -> Widget:
        on_select, career = partial(open_career, self._app, status.directory), status.career
        if career:
            detail_text = (
                f"Region {career.seed}  ·  day {career.day}  ·  "
                f"{format_flight_time(career.flight_time_s)} flown  ·  "
                f"{len(career.visited_indexes)} strip{'s' * (len(career.visited_indexes) != 1)}"
            )
            if self._app.careers.get_unsaved_file(status.directory):
                detail_text = f"Not saved yet  ·  {detail_text}"
            item = ListItem(
                career.pilot,
                on_select,
                [Label(format_money(career.money), MONEY_STYLE)],
                detail_text,
                grow=True,
            )
        else:
            previous_save = status.previous_career
            detail = (
                "Saved by a newer Gravelbar" if status.is_newer_format else "The save is damaged"
            )
            item = ListItem(
                previous_save.pilot if previous_save else "A career",
                on_select,
                detail=detail,
                grow=True,
            )
        return Row([item, Button("Delete", partial(self._confirm_delete, status))], theme.SMALL_GAP)

    def _confirm_delete(self, status: SaveStatus) -> None:
        answers = [("Keep it", None), ("Delete it", partial(self._delete_career, status.directory))]
        self.stack.push_screen(Dialog("Delete this career?", _describe_deletion(status), answers))

    def _delete_career(self, directory: Path) -> None:
        try:
            self._app.careers.delete_career(directory)
        except InputError as error:
            self.stack.push_screen(Dialog("Cannot delete the career", str(error), [("Back", None)]))
        self._load_careers()

    def _load_careers(self) -> None:
        careers = self._app.careers
        self._saves = [careers.inspect_career(path) for path in careers.list_directories()]


class NewCareerScreen(Screen):
    def __init__(self, app: App) -> None:
        self._app, self._pilot = app, DEFAULT_PILOT_NAME
        self._setup = FlightSetup(app.regions.current_region.id.to_current_version())

    def build_widget(self) -> Widget:
        rows = [
            Text(_INTRODUCTION),
            Spacer(theme.SMALL_GAP),
            TextField("Your name", self._pilot, self._set_pilot_name, max_length=MAX_NAME_LENGTH),
            build_model_row(self._app),
            *self._setup.build_region_rows(),
        ]
        buttons = [Button("Back", self.on_back), Button("Begin", self._start_career, primary=True)]
        return Page("New career", ScrollView(rows), buttons, width=700)

    def _set_pilot_name(self, text: str) -> None:
        self._pilot = sanitize_pilot_name(text)

    def _start_career(self) -> None:
        region = self._app.regions.switch_region(self._setup.region_id)
        career = create_career(self._pilot, region, random.getrandbits(32))
        show_hub(CareerSession(self._app, CareerFile.create_new(career, region), region, show_hub))
