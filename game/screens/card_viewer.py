"""Shows a flight card in a window, in real time, and quits when it ends."""

from collections.abc import Callable, Mapping

from game.app.app import App, SceneScreen
from game.app.presenter import SceneConfig
from game.gameplay.card_session import CardSession
from game.input.player import InputFrame
from game.render.cameras.rig import CameraMode
from game.screens.flight_view import FlightStatus, FlightView
from game.screens.pause import PauseScreen


class CardViewerScreen(SceneScreen):
    def __init__(
        self, app: App, session: CardSession, camera: CameraMode = "chase", shows_hud: bool = True
    ) -> None:
        self._app, self._session, self._shows_hud = app, session, shows_hud
        box_m = session.card.body.size_m if session.card.body else None
        self._view = FlightView(app, self, lambda: FlightStatus(session.title))
        self._view.show_session(
            session, SceneConfig(session.terrain, session.aircraft, session.environment, box_m)
        )
        app.presenter.scene.cameras.mode = camera

    @property
    def is_flying(self) -> bool:
        return True

    def get_shortcuts(self) -> Mapping[str, Callable[[], object]]:
        return {**self._view.get_shortcuts(), "pause": self._pause_flight}

    def on_back(self) -> None:
        """Ignored: a second press in the frame that closed a menu must not close the flight."""

    def present_frame(self, dt_s: float, input_frame: InputFrame) -> bool:
        running = self.stack.top_screen is self
        events = self._session.advance_frame(dt_s) if running else []
        self._view.present_scene(dt_s * running, events, input_frame)
        self._view.update_overlays(dt_s, self._shows_hud)
        if not self._shows_hud:
            self._app.toasts.clear()
        if self._session.finished:
            self._app.request_quit()
        return running

    def on_close(self) -> None:
        self._view.destroy_overlays()

    def _pause_flight(self) -> None:
        view = self._view
        view.push_screen(PauseScreen(self._app, view.get_pause_items(), self._session.title))
