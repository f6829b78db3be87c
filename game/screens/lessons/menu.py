"""The list of lessons, and the welcome screen of a first start."""

from functools import partial

from game.app.app import App
from game.gameplay.lessons.lesson_config import list_lesson_files, load_lesson
from game.screens.flight import FlightMenu
from game.screens.flight_setup import MODEL_LABELS, build_model_row, load_all
from game.screens.lessons.flight import LessonBriefing, start_lesson
from game.storage.records import has_passed
from game.ui import theme
from game.ui.buttons import Button, ListItem, MenuButton
from game.ui.labels import ErrorNotice, Label, Prompt, Text
from game.ui.layout import ScrollView, Spacer
from game.ui.medals import CheckMark
from game.ui.pages import Page
from game.ui.screen_stack import Screen
from game.ui.title_art import TitleLayout
from game.ui.widget import Widget
from game.world.region_id import RegionId


class SchoolScreen(FlightMenu):
    return_label = "All lessons"

    def __init__(self, app: App, region_id: RegionId) -> None:
        self._app, self._region_id = app, region_id
        self._lessons, self._errors = load_all(list_lesson_files(), load_lesson)

    def build_widget(self) -> Widget:
        model = self._app.settings.current.model
        remaining_keys = [key for key in self._lessons if not has_passed(key, model)]
        rows: list[Widget] = [
            ListItem(
                f"{number}.  {lesson.name}",
                partial(self._open_briefing, key),
                [Label(lesson.summary, theme.SMALL), CheckMark(28, key not in remaining_keys)],
                autofocus=[key] == remaining_keys[:1],
            )
            for number, (key, lesson) in enumerate(self._lessons.items(), start=1)
        ]
        passed_count = len(rows) - len(remaining_keys)
        return Page(
            "Flight school",
            ScrollView(
                [
                    *rows,
                    *map(ErrorNotice, self._errors),
                    Spacer(theme.SMALL_GAP),
                    build_model_row(self._app),
                ]
            ),
            [Button("Back", self.on_back)],
            subtitle=f"{passed_count} of {len(rows)} passed in {MODEL_LABELS[model]}",
            default_help="Each takes one to three minutes. Fly them in any order.",
        )

    def _open_briefing(self, key: str) -> None:
        on_start = partial(start_lesson, self._app, self._region_id, key)
        self.stack.push_screen(LessonBriefing(self._app, key, on_start))


class WelcomeScreen(Screen):
    """Offers the first lesson."""

    def __init__(self, app: App, region_id: RegionId) -> None:
        self._app, self._region_id = app, region_id

    def build_widget(self) -> Widget:
        offer = "The first lesson has you in the air in a minute, and tells you every key."
        rows = [
            Text(offer, theme.LEAD, "centre"),
            Spacer(theme.PADDING),
            MenuButton("Teach me to fly", self._start_first_lesson),
            MenuButton("Not now", self.on_back),
        ]
        footer = Prompt("{accept} Choose", self._app.get_key_label, theme.SMALL, "centre")
        return TitleLayout(ScrollView(rows), footer)

    def _start_first_lesson(self) -> None:
        # The lesson returns to this menu.
        self.stack.push_screen(SchoolScreen(self._app, self._region_id))
        start_lesson(self._app, self._region_id, next(iter(list_lesson_files())), autopilot=False)
