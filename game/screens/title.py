"""The title screen: a menu over a flight that the autopilot is flying."""

from collections.abc import Callable
from functools import partial

from game.aircraft.aircraft_file import load_aircraft
from game.app.app import App, SceneScreen
from game.common.enums import DEFAULT_AIRCRAFT
from game.common.math_utils import clamp_value
from game.gameplay.checkpoint_run import create_checkpoint_config
from game.gameplay.flight_config import FlightConfig, FlightOptions
from game.gameplay.session import Session
from game.input.player import InputFrame
from game.screens.career.save_selection import get_career_items
from game.screens.challenges.menu import ChallengesScreen
from game.screens.flight_view import create_scene_config
from game.screens.free_flight import FreeFlightScreen
from game.screens.lessons.menu import SchoolScreen, WelcomeScreen
from game.screens.pause import MenuItem, get_option_items
from game.screens.replay_list import ReplaysScreen
from game.screens.wind_tunnel import TunnelScreen
from game.ui import theme
from game.ui.buttons import MENU_BUTTON_HEIGHT, MenuButton
from game.ui.focus import move_focus
from game.ui.labels import Prompt
from game.ui.layout import ScrollView
from game.ui.screen_stack import Screen
from game.ui.title_art import TitleLayout
from game.ui.widget import Widget
from game.world.region import Region
from game.world.region_id import RegionId

# Each value creates the mode's first screen from the app and the id of the selected region.
GAME_MODES: dict[str, Callable[[App, RegionId], Screen]] = {
    "School": SchoolScreen,
    "Challenges": ChallengesScreen,
    "Free flight": FreeFlightScreen,
    "Replays": lambda app, region_id: ReplaysScreen(app),
    "Wind tunnel": lambda app, region_id: TunnelScreen(app),
}

_ITEM_DESCRIPTIONS = {
    "Continue": "Back to your latest career",
    "Career": "Fly jobs, earn money, buy aircraft",
    "School": "Twelve short lessons: start here",
    "Challenges": "Six contests, with medals",
    "Free flight": "Any strip, aircraft, weather and hour",
    "Replays": "Watch your flights again",
    "Wind tunnel": "See what the air does to an aircraft",
}
# The buttons shrink in a small window, so that the menu does not scroll.
_HEIGHT_WITHOUT_MENU, _MIN_BUTTON_HEIGHT = 196.0, 30.0
_NEXT_FLIGHT_DELAY_S = 3.0  # after the autopilot has landed


class TitleScreen(SceneScreen):
    def __init__(self, app: App, region: Region, welcome: bool = False) -> None:
        """With `welcome`, the screen first offers the first lesson."""
        self._app, self._region, self._welcome = app, region, welcome
        self._start_flight(create_checkpoint_config(region, load_aircraft(DEFAULT_AIRCRAFT)))

    def on_open(self) -> None:
        # A menu may open this screen after `present_frame`, and the frame is still drawn.
        self._app.presenter.present_snapshot(0.0, self._session.frame_snapshot, ())
        if self._welcome:
            self._open_mode(WelcomeScreen)

    def build_widget(self) -> Widget:
        app = self._app
        mode_items = [
            MenuItem(name, partial(self._open_mode, create_screen))
            for name, create_screen in GAME_MODES.items()
        ]
        items = [
            *get_career_items(app),
            *mode_items,
            *get_option_items(app),
            MenuItem("Quit", app.request_quit),
        ]
        height = clamp_value(
            (app.overlay.rect.height - _HEIGHT_WITHOUT_MENU) / len(items),
            _MIN_BUTTON_HEIGHT,
            MENU_BUTTON_HEIGHT,
        )
        buttons = [MenuButton(item.label, item.on_select, height=height) for item in items]
        menu = ScrollView(buttons, gap=0)
        focused = items[min(max(self.stack.screen_state.focus_index, 0), len(items) - 1)]
        footer = "{accept} " + _ITEM_DESCRIPTIONS.get(focused.label, "Choose")
        if app.careers.unsaved_files:
            footer = "A career is not saved yet"
        return TitleLayout(menu, Prompt(footer, app.get_key_label, theme.SMALL, "centre"))

    def on_back(self) -> None:
        """No screen lies below this one, so Back moves the focus to Quit."""
        self.stack.screen_state.focus_index = 0
        move_focus(self.stack.screen_state, "up")  # The focus wraps to the last item.

    def present_frame(self, dt_s: float, input_frame: InputFrame) -> bool:
        dt_s *= not self._app.window.minimised
        self._ended_s += dt_s * bool(self._mission.result)
        if self._ended_s > _NEXT_FLIGHT_DELAY_S and self._config.create_next:
            self._start_flight(self._config.create_next())
        events = self._session.advance_frame(dt_s)
        self._app.presenter.present_snapshot(dt_s, self._session.frame_snapshot, events)
        return bool(dt_s)

    def _open_mode(self, create_screen: Callable[[App, RegionId], Screen]) -> None:
        # A career may have left an older generator's region loaded.
        self.stack.push_screen(create_screen(self._app, self._region.id.to_current_version()))

    def _start_flight(self, config: FlightConfig) -> None:
        presenter = self._app.presenter
        presenter.load_scene(create_scene_config(config), bake_in_background=True)
        presenter.scene.cameras.mode = "cinematic"
        self._config, self._mission, self._ended_s = config, config.create_mission("arcade"), 0.0
        simulation = config.create_simulation(self._mission, FlightOptions("arcade"))
        pilot = self._mission.create_autopilot()
        self._session = Session.from_mission(simulation, self._mission, pilot)
