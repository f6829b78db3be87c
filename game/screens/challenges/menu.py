"""The list of challenges with the medals won, and each one's briefing."""

from functools import partial

from game.aircraft.aircraft_file import list_aircraft_names, load_aircraft
from game.app.app import App
from game.gameplay.challenges.registry import CHALLENGES
from game.gameplay.challenges.rules import ChallengeSetup
from game.screens.briefing import build_briefing_page, build_prompts
from game.screens.challenges.earlier_records import EarlierRecordsScreen
from game.screens.challenges.flight import start_challenge
from game.screens.challenges.medal_table import build_medal_table, format_score
from game.screens.flight import FlightMenu
from game.screens.flight_setup import MODEL_LABELS, FlightSetup, build_model_row, load_all
from game.storage.record_store import EarlierRecord, RecordStore, open_records
from game.storage.records import list_records
from game.ui import theme
from game.ui.buttons import Button, ListItem
from game.ui.labels import ErrorNotice, Label
from game.ui.layout import Divider, ScrollView, Spacer
from game.ui.medals import MedalIcon
from game.ui.pages import Page
from game.ui.screen_stack import Screen
from game.ui.widget import Widget
from game.world.region_id import RegionId


class ChallengesScreen(FlightMenu):
    return_label = "All challenges"

    def __init__(self, app: App, region_id: RegionId) -> None:
        self._app, self._flight_setup = app, FlightSetup(region_id)
        self._installed = list(load_all(list_aircraft_names(), load_aircraft)[0].values())
        self._last_opened = ""
        self._checked_region_id: RegionId | None = None

    def build_widget(self) -> Widget:
        app, flight_setup = self._app, self._flight_setup
        model, rows, stores = app.settings.current.model, list[Widget](), self._open_stores()
        for key, challenge in CHALLENGES.items():
            store = stores.get(key)
            value, medal = (store.best_value, store.best_medal) if store else (None, None)
            text = (
                "" if value is None else format_score(challenge.metric, value, app.unit_formatter)
            )
            trailing = [Label(text, theme.STRONG), MedalIcon(42, medal)]
            on_select = partial(self._open_briefing, key)
            was_last_opened = key == self._last_opened
            rows.append(
                ListItem(
                    challenge.name,
                    on_select,
                    trailing,
                    challenge.summary,
                    autofocus=was_last_opened,
                )
            )
        seed = flight_setup.region_id.seed
        setup_text = f"{flight_setup.aircraft.name}  ·  {MODEL_LABELS[model]}  ·  Region {seed}"
        setup_item = ListItem(
            "Aircraft, flight model and region",
            lambda: self.stack.push_screen(_SetupScreen(app, flight_setup)),
            [Label(setup_text, theme.STRONG)],
            help_text="Each choice has records of its own.",
        )
        errors = [error for store in stores.values() for error in store.errors]
        notices = [ErrorNotice(f"Left as it is: {error}") for error in errors]
        buttons = [Button("Back", self.on_back)]
        if earlier := [
            record
            for store in stores.values()
            for record in store.list_earlier_records(self._installed)
        ]:
            show_earlier = partial(self._show_earlier, earlier)
            buttons.insert(0, Button(f"Earlier records ({len(earlier)})", show_earlier))
        return Page(
            "Challenges",
            ScrollView([*rows, Spacer(theme.SMALL_GAP), setup_item, *notices]),
            buttons,
            default_help="A region's challenges are the same for everyone. "
            "Your best run flies as a ghost.",
        )

    def _open_stores(self) -> dict[str, RecordStore]:
        """Empty while the chosen region is not loaded, which implies that it has no records."""
        app, flight_setup = self._app, self._flight_setup
        if flight_setup.region_id != app.regions.region_id:
            return {}
        region, model = app.regions.current_region, app.settings.current.model
        return {
            key: open_records(ChallengeSetup(region, flight_setup.aircraft, key), model)
            for key in CHALLENGES
        }

    def on_frame(self, dt_s: float) -> None:
        """Records are checked against the terrain, so listing them requires their region."""
        region_id = self._flight_setup.region_id
        if region_id != self._checked_region_id:
            self._checked_region_id = region_id
            is_outdated = not self._app.regions.current_region.id.is_reproducible
            if is_outdated or any(list_records(region_id)):
                self._flight_setup.load_selected_region(self._app, self)

    def _show_earlier(self, records: list[EarlierRecord]) -> None:
        self.stack.push_screen(EarlierRecordsScreen(self._app, records))

    def _open_briefing(self, key: str) -> None:
        app, self._last_opened = self._app, key
        # The medal thresholds depend on the region.
        self._flight_setup.load_selected_region(app, self)
        setup = ChallengeSetup(app.regions.current_region, self._flight_setup.aircraft, key)
        app.stack.push_screen(ChallengeBriefing(app, setup))


class _SetupScreen(Screen):
    def __init__(self, app: App, flight_setup: FlightSetup) -> None:
        self._app, self._flight_setup = app, flight_setup

    def build_widget(self) -> Widget:
        rows = [
            *self._flight_setup.build_aircraft_rows(),
            build_model_row(self._app),
            *self._flight_setup.build_region_rows(),
        ]
        return Page("Challenges", ScrollView(rows), [Button("Done", self.on_back)], width=660)


class ChallengeBriefing(Screen):
    def __init__(self, app: App, setup: ChallengeSetup) -> None:
        self._app, self._setup, self._model = app, setup, app.settings.current.model
        self._thresholds = setup.compute_thresholds(self._model)
        self._best_value = open_records(setup, self._model).best_value

    def build_widget(self) -> Widget:
        app, setup = self._app, self._setup
        metric = setup.challenge.metric
        medal_table = build_medal_table(
            app.unit_formatter, metric, self._thresholds, self._best_value, "Your best"
        )
        body = [*build_prompts(app, setup.challenge.rules), Divider(), medal_table]
        aside = f"{setup.aircraft.name} · {MODEL_LABELS[self._model]}"
        return build_briefing_page(
            self, setup.challenge.name, aside, body, partial(start_challenge, app, setup)
        )
