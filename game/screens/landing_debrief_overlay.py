"""The debrief overlay for a landing that does not end the flight. The flight keeps running."""

from collections.abc import Callable, Sequence

from game.app.app import App
from game.gameplay.landing import MIN_FLIGHT_HEIGHT_M
from game.gameplay.mission import Mission
from game.screens.pause import MenuItem
from game.sim.snapshot import Snapshot
from game.ui.canvas import Canvas
from game.ui.debrief import build_debrief, create_debrief_overlay
from game.ui.toasts import Toast
from game.world.terrain import Terrain

MIN_SHOWN_S, MAX_SHOWN_S = 1.5, 30.0
DISMISS_SPEED_MPS = 2.0


class LandingDebriefOverlay:
    def __init__(self, app: App) -> None:
        self._app = app
        self.canvas: Canvas | None = None
        self._layout_key: object = None
        self._landing_count = 0
        self._age_s: float | None = None  # None while there is no landing to show

    def reset_overlay(self, mission: Mission) -> None:
        self.hide_overlay()
        self._landing_count, self._age_s = len(mission.landings), None

    def update_overlay(
        self,
        dt_s: float,
        snapshot: Snapshot,
        mission: Mission,
        terrain: Terrain,
        get_action_items: Callable[[], Sequence[MenuItem]],
    ) -> None:
        app = self._app
        if len(mission.landings) > self._landing_count:
            self.reset_overlay(mission)
            self._age_s = 0.0
            app.toasts.clear()
            app.presenter.play_cue("checkpoint")
            if (landing := mission.landings[-1]).surface == "water":
                app.toasts.show_toast(Toast(f"Landing {landing.grade}", landing.advice, 4.0))
        if self._age_s is None:
            return
        # The pilot needs the HUD to taxi, so on water the debrief waits until it is moored.
        if not self._age_s and mission.landings[-1].surface == "water":
            if snapshot.clearance_m > MIN_FLIGHT_HEIGHT_M:
                self.reset_overlay(mission)
            if not snapshot.parking_brake:
                return
        self._age_s += dt_s
        is_moving = self._age_s > MIN_SHOWN_S and snapshot.ground_speed_mps > DISMISS_SPEED_MPS
        if is_moving or self._age_s > MAX_SHOWN_S:
            self.reset_overlay(mission)
        elif not self.canvas or self._layout_key != app.layout_key:
            self.hide_overlay()
            bound_items = [
                item for item in get_action_items() if app.input.get_action_labels(item.action)
            ]
            key_hints = [f"{{{item.action}}} {item.label}" for item in bound_items]
            key_hints = key_hints or ["{pause} Replay, retry"]
            body = build_debrief(mission.landings[-1], terrain, app.unit_formatter)
            prompt = "      ".join([*key_hints, "{throttle_up} Fly on"])
            self.canvas, self._layout_key = (
                create_debrief_overlay(app.overlay, body, prompt, app.get_key_label),
                app.layout_key,
            )

    def hide_overlay(self) -> None:
        """Remove the overlay until the next `update_overlay`."""
        if self.canvas:
            self.canvas.node.remove_node()
        self.canvas = None
