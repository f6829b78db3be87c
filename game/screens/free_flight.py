"""Setting up a free flight, beside a live preview of its start."""

from dataclasses import dataclass
from typing import NamedTuple

from game.aircraft.aircraft_file import Aircraft
from game.aircraft.gear_fitting import fit_gear
from game.app.app import App, SceneScreen
from game.common.enums import GearKind
from game.common.errors import InputError
from game.gameplay.flight_config import FlightConfig
from game.gameplay.free_flight_loads import LoadPreset, list_load_presets
from game.gameplay.free_flight_plan import StartKind, create_free_flight_config, list_start_sites
from game.gameplay.site_guide import is_site
from game.gameplay.site_messages import GEAR_LABELS, describe_gear_sites
from game.gameplay.weather_choice import WeatherChoice
from game.input.player import InputFrame
from game.screens.career.widgets import LeftAlignedPage
from game.screens.flight import FlightMenu, start_flight
from game.screens.flight_preview import FlightPreview
from game.screens.flight_setup import FlightSetup, build_model_row
from game.screens.paint_shop import build_paint_row
from game.screens.weather_setup import build_weather_rows
from game.ui import theme
from game.ui.buttons import Button, Tabs
from game.ui.canvas import Canvas
from game.ui.chart import describe_strip
from game.ui.fields import Selector
from game.ui.font import Font
from game.ui.labels import ErrorNotice, Text
from game.ui.layout import Column, Divider, ScrollView, Spacer
from game.ui.pages import Page
from game.ui.rect import Rect
from game.ui.unit_formatting import format_hour
from game.ui.weather_chart import build_forecast_table
from game.ui.weather_text import WEATHER_LABELS, describe_conditions, describe_outlook
from game.ui.widget import ScreenState, Widget
from game.world.region_id import RegionId
from game.world.strip import Strip
from game.world.weather.forecast import Forecast

# Rebuilding the scene blocks, so the preview waits until the choices have been still this long.
PREVIEW_DELAY_S = 0.4
TAB_LABELS = ("Place", "Aircraft", "Weather")
_PANEL_WIDTH = 440.0
_BODY_HEIGHT, _HELP_HEIGHT, _FORECAST_HEIGHT = 358.0, 36.0, 116.0
_MIN_FORECAST_SCREEN_HEIGHT = 640.0
_LOAD_LABELS: dict[LoadPreset, str] = {
    "empty": "Pilot only",
    "half": "Half load",
    "full": "Full load",
    "forward": "Nose-heavy",
    "aft": "Tail-heavy",
}
_START_LABELS: dict[StartKind, str] = {
    "strip": "On the strip",
    "below_cloud": "In the air",
    "above_cloud": "Above the cloud",
}


def _describe_surface_start(strip: Strip) -> str:
    if strip.surface == "water":
        return "At the dock"
    return "On the snow" if is_site(strip) else _START_LABELS["strip"]


class _Choices(NamedTuple):
    aircraft: Aircraft
    load: LoadPreset
    strip: Strip
    start_kind: StartKind
    weather: WeatherChoice


class _SetupPage(Page):
    """Its footer is too narrow for the help, which is drawn above it."""

    def _paint_help(self, state: ScreenState, canvas: Canvas, rect: Rect) -> None:
        width = _PANEL_WIDTH - 2 * theme.MARGIN
        y = rect.y - _HELP_HEIGHT - theme.GAP
        super()._paint_help(state, canvas, rect._replace(y=y, width=width))


@dataclass
class _FixedColumn(Column):
    """Has one height for every tab, so that the tabs do not move."""

    height: float = 0.0

    def measure_height(self, font: Font, width: float) -> float:
        return self.height


class FreeFlightScreen(FlightMenu, SceneScreen):
    return_label = "Set up another flight"

    def __init__(self, app: App, region_id: RegionId) -> None:
        self._app, self._setup = app, FlightSetup(region_id)
        self._tab_index, self._strip_name = 0, ""
        self._gear: GearKind = "wheels"
        self._load: LoadPreset = "empty"
        self._start_kind: StartKind = "strip"
        self._weather = WeatherChoice(seed=region_id.seed)
        self._cached_config: tuple[_Choices, FlightConfig] | None = None
        self._preview: FlightPreview | None = None
        self._preview_wait_s: float | None = None  # None if the preview is up to date
        self._preview_error = ""

    def on_open(self) -> None:
        self._title_scene = self._app.presenter.scene_config
        self._update_preview()

    def on_back(self) -> None:
        title_scene = self._title_scene
        self.stack.pop_screen()
        if title_scene:
            self._app.presenter.load_scene(title_scene, bake_in_background=True)

    def on_close(self) -> None:
        # A flight keeps this screen, which must not keep a region in memory.
        self._cached_config = self._preview = self._title_scene = None
        if self._app.presenter.scene_config:
            self._app.presenter.scene.cameras.free_camera = None

    def present_frame(self, dt_s: float, input_frame: InputFrame) -> bool:
        if self._preview:
            panel_fraction = (_PANEL_WIDTH + theme.PADDING) / self._app.overlay.rect.width
            self._preview.present_frame(dt_s, panel_fraction)
        return True

    def on_frame(self, dt_s: float) -> None:
        # This runs after input, so that a click on Back cancels a typed seed.
        self._load_selected_region()
        self._get_config()
        if self._preview_wait_s is not None:
            self._preview_wait_s -= dt_s
            if self._preview_wait_s <= 0:
                self._update_preview()
                self._app.keep_menu_input()
                self.request_rebuild()

    def build_widget(self) -> Widget:
        build_rows = (self._build_place_rows, self._build_aircraft_rows, self._build_weather_rows)
        rows = build_rows[self._tab_index]()
        if self._preview_error:
            rows.insert(0, ErrorNotice(self._preview_error))
        tabs = Tabs(TAB_LABELS, self._tab_index, self._set_tab)
        children = [tabs, ScrollView(rows, key=TAB_LABELS[self._tab_index]), Spacer(_HELP_HEIGHT)]
        height = _BODY_HEIGHT
        if self._app.overlay.rect.height >= _MIN_FORECAST_SCREEN_HEIGHT:
            forecast = [Divider(), self._build_forecast()]
            children.insert(2, _FixedColumn(forecast, 0.0, _FORECAST_HEIGHT))
            height += _FORECAST_HEIGHT + theme.GAP
        weather = self._weather
        summary = (
            f"{WEATHER_LABELS[weather.name]}, {weather.season}, {format_hour(weather.get_hour())}."
        )
        page = _SetupPage(
            "Free flight",
            _FixedColumn(children, height=height),
            [Button("Back", self.on_back), Button("Take off", self._start_flight, primary=True)],
            default_help=f"{summary} Every landing is graded.",
            subtitle=self._app.regions.current_region.name,
            width=_PANEL_WIDTH,
        )
        return LeftAlignedPage(page)

    def _build_place_rows(self) -> list[Widget]:
        season = self._weather.season
        details = ". ".join(describe_strip(self._strip, self._app.unit_formatter, season)) + "."
        start_labels = _START_LABELS.copy()
        start_labels["strip"] = _describe_surface_start(self._strip)
        return [
            *self._setup.build_region_rows(),
            self._build_gear_row(),
            Selector(
                "Strip" if self._gear == "wheels" else "Site",
                {strip.name: strip.name for strip in self._list_sites()},
                self._strip.name,
                self._set_strip,
                help_text=describe_gear_sites(self._gear, season),
            ),
            Selector("Start", start_labels, self._start_kind, self._set_start_kind),
            Text(details, theme.SMALL),
        ]

    def _build_gear_row(self) -> Widget:
        help_text = describe_gear_sites(self._gear, self._weather.season)
        return Selector("Gear", GEAR_LABELS, self._gear, self._set_gear, help_text=help_text)

    def _build_aircraft_rows(self) -> list[Widget]:
        aircraft = self._setup.aircraft
        return [
            *self._setup.build_aircraft_rows(),
            build_paint_row(self._app, fit_gear(aircraft, self._gear), self._strip),
            build_model_row(self._app),
            Selector(
                "Load",
                {preset: _LOAD_LABELS[preset] for preset in list_load_presets(aircraft)},
                self._get_load(),
                self._set_load,
                help_text="Weight tells in both flight models, and balance in Realistic.",
            ),
        ]

    def _build_weather_rows(self) -> list[Widget]:
        environment, units = self._get_config().environment, self._app.unit_formatter
        return build_weather_rows(
            self._weather, environment.wind, self._strip, units, self._set_weather
        )

    def _build_forecast(self) -> Widget:
        environment, ground = self._get_config().environment, self._strip.get_position(0.0)
        forecast = Forecast(environment.weather, 0.0)
        conditions = describe_conditions(
            forecast.predict_local(ground, 0.0), self._app.unit_formatter
        )
        return build_forecast_table(
            [*conditions, describe_outlook(forecast, environment, ground, 0.0)[0]]
        )

    def _list_sites(self) -> list[Strip]:
        return list_start_sites(self._app.regions.current_region, self._gear, self._weather.season)

    @property
    def _strip(self) -> Strip:
        """The chosen site, or the first one if the gear cannot use it in this season."""
        sites = self._list_sites()
        return next((site for site in sites if site.name == self._strip_name), sites[0])

    def _get_config(self) -> FlightConfig:
        choices = _Choices(
            fit_gear(self._setup.aircraft, self._gear),
            self._get_load(),
            self._strip,
            self._start_kind,
            self._weather,
        )
        if not self._cached_config or self._cached_config[0] != choices:
            region = self._app.regions.current_region
            self._cached_config = choices, create_free_flight_config(region, *choices)
            self._preview_wait_s = PREVIEW_DELAY_S
        return self._cached_config[1]

    def _update_preview(self) -> None:
        config, previous = self._get_config(), self._preview
        self._preview_wait_s, self._preview_error = None, ""
        try:
            self._preview = FlightPreview(self._app, config)
        except InputError as error:
            self._preview_error = str(error)
            if previous:
                self._preview = FlightPreview(self._app, previous.config)
            elif self._title_scene:
                self._app.presenter.load_scene(self._title_scene)
        if self._preview:  # The new scene is drawn in this frame.
            self.present_frame(0.0, InputFrame())

    def _load_selected_region(self) -> None:
        """Load a newly selected region at once, because the strip selector lists its strips."""
        if self._setup.region_id != self._app.regions.region_id:
            self._strip_name = ""
            self._setup.load_selected_region(self._app, self)

    def _set_tab(self, index: int) -> None:
        self._tab_index = index

    def _set_strip(self, name: str) -> None:
        self._strip_name = name

    def _set_gear(self, gear: GearKind) -> None:
        self._gear = gear

    def _set_start_kind(self, kind: StartKind) -> None:
        self._start_kind = kind

    def _get_load(self) -> LoadPreset:
        return self._load if self._load in list_load_presets(self._setup.aircraft) else "full"

    def _set_load(self, preset: LoadPreset) -> None:
        self._load = preset

    def _set_weather(self, choice: WeatherChoice) -> None:
        self._weather = choice

    def _start_flight(self) -> None:
        self._load_selected_region()  # This click may also have committed a typed seed.
        start_flight(self._app, self._get_config())
