"""The aircraft, flight model and region rows shared by the pages that start a flight."""

import random
from collections import Counter
from collections.abc import Callable, Iterable

from game.aircraft.aircraft_file import list_aircraft_names, load_aircraft
from game.app.app import App
from game.common.enums import DEFAULT_AIRCRAFT, MAX_SEED
from game.common.errors import InputError
from game.common.extra_suffixes import find_misnamed_aircraft
from game.ui.buttons import ListItem
from game.ui.fields import Selector, TextField
from game.ui.labels import ErrorNotice
from game.ui.screen_stack import Screen
from game.ui.widget import Widget
from game.world.region_id import RegionId

MODEL_LABELS = {"arcade": "Arcade", "realistic": "Realistic"}
_MODEL_HELP = {
    "arcade": "Forgiving: it cannot stall, and turns at any speed.",
    "realistic": "Real wings: it stalls, spins and needs its airspeed.",
}
_RANDOM_SEEDS = range(2, 100_000)


def build_model_row(app: App) -> Widget:
    settings = app.settings
    model = settings.current.model
    return Selector(
        "Flight model",
        MODEL_LABELS,
        model,
        lambda selected: settings.update_settings(model=selected),
        help_text=_MODEL_HELP[model],
    )


def load_all[Loaded](
    keys: Iterable[str], load: Callable[[str], Loaded]
) -> tuple[dict[str, Loaded], list[str]]:
    """Return the items that `load` can read, by key, and an error message for each other key."""
    loaded, errors = {}, []
    for key in keys:
        try:
            loaded[key] = load(key)
        except InputError as error:
            errors.append(str(error))
    return loaded, errors


class FlightSetup:
    def __init__(self, region_id: RegionId) -> None:
        self.region_id = region_id
        self._fleet, self._errors = load_all(list_aircraft_names(), load_aircraft)
        self._errors += find_misnamed_aircraft()
        self.aircraft = self._fleet[DEFAULT_AIRCRAFT]

    def build_aircraft_rows(self) -> list[Widget]:
        name_counts = Counter(aircraft.name for aircraft in self._fleet.values())
        names = {
            key: aircraft.name if name_counts[aircraft.name] == 1 else f"{aircraft.name} ({key})"
            for key, aircraft in self._fleet.items()
        }
        selected = self.aircraft
        row = Selector(
            "Aircraft", names, selected.key, self._choose_aircraft, help_text=selected.description
        )
        return [row, *map(ErrorNotice, self._errors)]

    def build_region_rows(self) -> list[Widget]:
        return [
            TextField(
                "Region",
                str(self.region_id.seed),
                self._choose_seed,
                max_length=len(str(MAX_SEED)),
                digits_only=True,
                help_text="Each number is a wilderness of its own, the same for everyone.",
            ),
            ListItem(
                "Somewhere new", self._choose_random_seed, help_text="Picks a region at random."
            ),
        ]

    def load_selected_region(self, app: App, screen: Screen) -> bool:
        """Load `region_id` if it is not loaded, and reopen `screen` over the title.

        Return whether the region changed.
        """
        has_changed = self.region_id != app.regions.region_id
        if has_changed:
            focus = app.stack.screen_state.focus_index
            app.regions.switch_region(self.region_id)
            app.show_title()
            app.stack.push_screen(screen)
            app.stack.screen_state.focus_index = focus
            app.stack.request_rebuild()
        return has_changed

    def _choose_aircraft(self, name: str) -> None:
        self.aircraft = self._fleet[name]

    def _choose_seed(self, digits: str) -> None:
        self.region_id = RegionId(min(int(digits or self.region_id.seed), MAX_SEED))

    def _choose_random_seed(self) -> None:
        self.region_id = RegionId(random.choice(_RANDOM_SEEDS))
