"""The screen of a player's flight, and the interface through which a kind of play adapts it."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from game.app.app import App, SceneScreen
from game.app.player_controller import create_flight, get_flight_options
from game.app.replay_source import ReplaySource
from game.common.coordinates import Vector
from game.common.errors import InputError
from game.gameplay.flight import RESUME_DELAY_S, Flight, FlightRules
from game.gameplay.flight_config import FlightConfig
from game.gameplay.free_flight import FreeFlight
from game.gameplay.mission_types import MissionResult, Objective
from game.gameplay.visibility_hints import get_cloud_above_hint
from game.input.player import InputFrame
from game.input.rumble import RumbleController, compute_motor_strengths
from game.screens.checkpoint_notifications import CheckpointNotifications
from game.screens.flight_view import FlightStatus, FlightView, create_scene_config
from game.screens.landing_debrief_overlay import LandingDebriefOverlay
from game.screens.pause import MenuItem, PauseScreen
from game.screens.replay import ReplayScreen
from game.screens.result import ResultContent, ResultScreen
from game.sim.events import Event
from game.ui.pages import Dialog
from game.ui.screen_stack import Screen
from game.ui.toasts import Toast

RESULT_DELAY_S = 1.2  # time to see the stop or the crash before the result page covers it


class FlightMenu(Screen):
    """A page that starts flights. Their menus offer a return to it, with its state kept."""

    return_label: str


class FlightMode:
    """The presentation particular to a kind of play. These defaults suit a plain mission."""

    rules = FlightRules()
    route: Sequence[Vector] = ()  # drawn on the charts
    pauses_on_interruption = True

    def on_open(self) -> None:
        """Called when the screen is pushed."""

    def on_close(self) -> None:
        """Called when the screen is popped."""

    def on_mission_start(self, screen: FlightScreen) -> None:
        """Called at the first start, each restart and each new stage."""

    def on_frame(self, screen: FlightScreen) -> None:
        """Called after each frame in which the flight ran."""

    def format_objective(self, screen: FlightScreen, objective: Objective) -> Objective:
        return objective

    def get_action_items(self, screen: FlightScreen, items: list[MenuItem]) -> list[MenuItem]:
        """Adapt `items`: the replay, retry and rewind entries, each bound to its action's key."""
        return items

    def get_shortcuts(self, screen: FlightScreen) -> Mapping[str, Callable[[], object]]:
        return {}

    def get_pause_items(self, screen: FlightScreen, items: list[MenuItem]) -> list[MenuItem]:
        return items

    def create_result_screen(self, screen: FlightScreen, result: MissionResult) -> Screen:
        create_next, items = screen.flight.config.create_next, []
        if create_next and result.succeeded:
            items = [MenuItem("Next run", lambda: screen.start_config(create_next()))]
        return screen.create_result_screen(ResultContent(result, items))


class FlightScreen(SceneScreen):
    """Presents `flight`, and quits at its time limit. A menu over it pauses it."""

    def __init__(
        self, app: App, flight: Flight, mode: FlightMode, menu: FlightMenu | None = None
    ) -> None:
        self.app, self.flight, self.mode, self._menu = app, flight, mode, menu
        self.view = FlightView(app, self, self.get_status)
        self.view.guide_enabled = flight.config.guide
        self._rumble = RumbleController()
        self._debrief = LandingDebriefOverlay(app)
        self._replay_source = self._create_replay_source()
        app.regions.last_flight = None
        self._show_session()

    @property
    def is_flying(self) -> bool:
        return True

    @property
    def is_debriefing(self) -> bool:
        """Whether a landing debrief has replaced the HUD."""
        return self._debrief.canvas is not None

    def get_status(self) -> FlightStatus:
        flight, mission = self.flight, self.flight.mission
        return FlightStatus(
            mission.title,
            flight.piloted,
            None if mission.result else self.mode.format_objective(self, mission.objective),
            mission.markers,
            self.mode.route,
            mission if isinstance(mission, FreeFlight) else None,
            flight.get_ghost_snapshot(),
        )

    def restart_flight(self, autopilot: bool = False) -> None:
        self.flight.restart_mission(autopilot)
        self._sync_session()

    def start_config(self, config: FlightConfig, mode: FlightMode | None = None) -> None:
        self.mode = mode or self.mode
        self.flight.start_config(config, self.mode.rules)
        self._sync_session()

    def open_replay(self) -> None:
        replay = self._replay_source.create_replay()
        self._push_screen(ReplayScreen(self.app, replay, start_near_end=True))

    def create_result_screen(self, content: ResultContent) -> Screen:
        flight = self.flight
        return ResultScreen(
            self.app,
            flight.mission.title,
            flight.config.terrain,
            content,
            self.restart_flight,
            self._get_action_items(),
            self._get_menu_items(),
        )

    def get_shortcuts(self) -> Mapping[str, Callable[[], object]]:
        retries = self.flight.piloted and self.flight.config.retry != "none"
        no_retry = "No approach to retry yet" if retries else "No retries on this flight"
        show_toast = self.app.toasts.show_toast
        return {
            **self.view.get_shortcuts(),
            "pause": self._pause_flight,
            "photo_mode": lambda: self._push_screen(self.view.create_photo_screen()),
            "restart": self.restart_flight,
            "rewind": partial(show_toast, Toast("Rewind is for free flight and school")),
            "retry_approach": partial(show_toast, Toast(no_retry)),
            **{item.action: item.on_select for item in self._get_action_items()},
            **self.mode.get_shortcuts(self),
        }

    def on_open(self) -> None:
        self.mode.on_open()
        self.mode.on_mission_start(self)

    def on_back(self) -> None:
        """Ignored: a second press in the frame that closed a menu must not close the flight."""

    def on_close(self) -> None:
        self._rumble.stop_motors()
        self.mode.on_close()
        self._debrief.hide_overlay()
        self.app.regions.last_flight = self._replay_source.create_replay()
        self.view.destroy_overlays()

    def present_frame(self, dt_s: float, input_frame: InputFrame) -> bool:
        flight, on_top = self.flight, self.stack.top_screen is self
        flight.set_options(get_flight_options(self.app))
        if (
            input_frame.pause_reason
            and flight.piloted
            and on_top
            and self.mode.pauses_on_interruption
        ):
            self._pause_flight(input_frame.pause_reason)
        if self.stack.top_screen is not self:
            self._debrief.hide_overlay()
        active = self.stack.top_screen is self or self._is_run_out_active()
        running = active and flight.resume_delay_s <= 0
        events = flight.advance_frame(dt_s) if active else ()
        self._sync_session()
        self.view.present_scene(dt_s * running, events, input_frame)
        if running:
            self.mode.on_frame(self)
            self._show_progress(dt_s)
        self._update_rumble(dt_s, events, running)
        self.view.update_overlays(dt_s, not self.is_debriefing)
        if flight.session.finished:
            self.app.request_quit()
        return active

    def _is_run_out_active(self) -> bool:
        """The flight continues behind its result screen, but pauses before it climbs into cloud."""
        snapshot, weather = self.flight.session.snapshot, self.flight.mission.environment.weather
        is_result_on_top = self.stack.top_screen is self._result_screen
        return is_result_on_top and not get_cloud_above_hint(snapshot, weather)

    def _update_rumble(self, dt_s: float, events: Sequence[Event], running: bool) -> None:
        app, flight = self.app, self.flight
        if running and flight.piloted and self.stack.top_screen is self:
            strengths = compute_motor_strengths(flight.session.frame_snapshot, events)
            scale = app.settings.current.rumble
            self._rumble.update_motors(dt_s, app.input.active_device, strengths, scale)
        else:
            self._rumble.stop_motors()

    def _sync_session(self) -> None:
        """Follow the flight if it has restarted, gone back or entered its next stage."""
        if self.flight.session is self._session:
            return
        self.stack.pop_to_screen(self)
        self.app.toasts.clear()
        self._show_session()
        if self.flight.recording is not self._replay_source.recording:
            self._replay_source = self._create_replay_source()
            self.mode.on_mission_start(self)

    def _create_replay_source(self) -> ReplaySource:
        livery = self.app.presenter.liveries.get_livery(self.flight.config.aircraft.key)
        return ReplaySource(self.flight, livery)

    def _show_session(self) -> None:
        flight = self.flight
        self._session = flight.session
        self._notifications = CheckpointNotifications(flight.mission)
        self._result_screen: Screen | None = None
        self._ended_s = 0.0
        self._debrief.reset_overlay(flight.mission)
        self.view.show_session(flight.session, create_scene_config(flight.config))

    def _show_progress(self, dt_s: float) -> None:
        app, flight = self.app, self.flight
        for toast, cue in self._notifications.iter_pending():
            app.toasts.show_toast(toast)
            app.presenter.play_cue(cue)
        if not flight.result:
            snapshot, terrain = flight.session.frame_snapshot, flight.config.terrain
            self._debrief.update_overlay(
                dt_s, snapshot, flight.mission, terrain, self._get_action_items
            )
        elif not self._result_screen:
            self._debrief.hide_overlay()
            self._ended_s += dt_s
            if self._ended_s >= RESULT_DELAY_S:
                app.presenter.play_cue("success" if flight.result.succeeded else "failure")
                self._result_screen = self.mode.create_result_screen(self, flight.result)
                self._push_screen(self._result_screen)

    def _get_action_items(self) -> list[MenuItem]:
        items = [MenuItem("Watch the replay", self.open_replay, "replay")]
        if self.flight.can_retry:
            items.append(MenuItem("Retry the approach", self._retry_approach, "retry_approach"))
        if self.flight.can_rewind:
            items.append(MenuItem("Rewind", self._rewind_flight, "rewind"))
        return self.mode.get_action_items(self, items)

    def _get_menu_items(self) -> list[MenuItem]:
        def open_menu(menu: Screen) -> None:
            self.app.show_title()
            self.app.stack.push_screen(menu)

        menu = self._menu
        return [MenuItem(menu.return_label, partial(open_menu, menu))] if menu else []

    def _pause_flight(self, reason: str = "") -> None:
        items = [
            MenuItem("Start again", self.restart_flight, "restart"),
            *self._get_action_items(),
            *self.view.get_pause_items(),
            *self._get_menu_items(),
        ]
        items = self.mode.get_pause_items(self, items)
        self._push_screen(PauseScreen(self.app, items, reason or self.flight.mission.title))

    def _push_screen(self, screen: Screen) -> None:
        self._rumble.stop_motors()  # Under a replay, `present_frame` is no longer called.
        self._debrief.hide_overlay()
        self.view.push_screen(screen)

    def _rewind_flight(self) -> None:
        self.flight.rewind_time()
        self._sync_session()
        self.app.toasts.show_toast(Toast("Rewound", remaining_s=RESUME_DELAY_S + 0.4))

    def _retry_approach(self) -> None:
        config = self.flight.config
        self.flight.retry_approach()
        self._sync_session()
        if config.retry == "practice":
            detail = "" if config.allows_rewind else "Practice: it earns no medal"
            self.app.toasts.show_toast(Toast("On final again", detail))


def start_flight(app: App, config: FlightConfig, mode: FlightMode | None = None) -> None:
    """Start a flight from a menu, or report why the player's aircraft cannot be shown."""
    menu = next((s for s in app.stack.screens if isinstance(s, FlightMenu)), None)
    mode = mode or FlightMode()
    app.stack.clear()
    try:
        app.replace_screen_stack(
            FlightScreen(app, create_flight(app, config, mode.rules), mode, menu)
        )
    except InputError as error:
        app.show_title()
        app.stack.push_screen(Dialog("Cannot fly it", str(error), [("Back", None)]))
