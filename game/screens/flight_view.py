"""The scene, HUD and menus of any running `Session`: a player's flight or a flight card."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from game.aircraft.structural_parts import Overload
from game.app.app import App
from game.app.presenter import SceneConfig
from game.common.coordinates import Vector
from game.gameplay.flight_config import FlightConfig
from game.gameplay.free_flight import FreeFlight
from game.gameplay.gear_position import GearMonitor
from game.gameplay.mission_types import Marker, Objective
from game.gameplay.overload_messages import describe_cause, describe_outcome
from game.gameplay.session import Session
from game.input.player import InputFrame
from game.render.scene import VisualAids
from game.screens.chart import ChartScreen
from game.screens.help import HelpScreen
from game.screens.pause import MenuItem
from game.screens.photo import PhotoScreen
from game.sim.events import Damage, Event
from game.sim.snapshot import Snapshot
from game.ui.approach_guide import ApproachGuide
from game.ui.forces import ForceOverlay, compute_force_arrows
from game.ui.hud.hud import Hud
from game.ui.screen_stack import Screen
from game.ui.toasts import Toast
from game.world.sites.availability import list_usable_sites
from game.world.sun import compute_darkness

_BOX_ARROW_SCALE = 3.0  # in box lengths, so that the force arrows extend beyond a box
_ERROR_TOAST_S = 8.0
_DAMAGE_MESSAGES = {
    "left_leg": ("The left leg is bent", "It will lean and pull that way. Land more gently."),
    "right_leg": ("The right leg is bent", "It will lean and pull that way. Land more gently."),
    "nose_leg": ("The nose leg is bent", "Keep the stick back and go slowly, or it will fold."),
    "tail_skid": ("The tail scraped the ground", "Raise the nose less."),
    "propeller": ("The propeller struck the ground", "The engine has stopped."),
}


class FlightStatus(NamedTuple):
    """What a mission adds to the view. A flight card has only a title."""

    title: str
    piloted: bool = False
    objective: Objective | None = None
    markers: Sequence[Marker] = ()
    route: Sequence[Vector] = ()  # drawn on the charts
    navigator: FreeFlight | None = None  # the mission, if the player may choose its destination
    ghost: Snapshot | None = None


class FlightView:
    def __init__(self, app: App, owner: Screen, get_status: Callable[[], FlightStatus]) -> None:
        """The HUD shows only while `owner` is the top screen."""
        self._app, self._owner, self._get_status = app, owner, get_status
        self._hud: Hud | None = None
        self._hud_key: object = None
        self._force_overlay: ForceOverlay | None = None
        self._forces_enabled = self.guide_enabled = self._is_hud_hidden = False

    def show_session(self, session: Session, scene_config: SceneConfig) -> None:
        presenter, aircraft = self._app.presenter, scene_config.aircraft
        self._session, self._terrain = session, scene_config.terrain
        self._environment = scene_config.environment
        self._app.regions.prepare_chart(self._environment.season)
        self._size_m = (
            max(scene_config.box_m) * _BOX_ARROW_SCALE if scene_config.box_m else aircraft.span_m
        )
        self._has_flaps = aircraft.has_flaps
        burn_kg_per_s = aircraft.engine.burn_kg_per_h / 3600
        self._endurance_s = aircraft.mass.fuel_capacity_kg / burn_kg_per_s if burn_kg_per_s else 0.0
        self._gear, season = aircraft.gear_kind, self._environment.season
        self._gear_monitor = GearMonitor(self._terrain, self._gear, season)
        sites = list_usable_sites(self._terrain, self._gear, season)
        self.approach_guide = ApproachGuide(sites, scene_config.environment)
        presenter.load_scene(scene_config)
        if presenter.scene.cameras.mode == "cinematic":
            presenter.scene.cameras.mode = "chase"

    def get_shortcuts(self) -> Mapping[str, Callable[[], object]]:
        return {
            "help": lambda: self.push_screen(HelpScreen(self._app)),
            "camera": self._app.presenter.scene.cameras.cycle_mode,
            "mounted_camera": self._app.presenter.scene.cameras.cycle_mounted_mode,
            "photo_mode": lambda: self.push_screen(self.create_photo_screen()),
            "hide_hud": self._toggle_hud,
            "chart": self._open_chart,
            "guide": self._toggle_guide,
            "forces": self._toggle_forces,
        }

    def get_pause_items(self) -> list[MenuItem]:
        shortcuts = self.get_shortcuts()
        guide = f"{'Hide' if self.guide_enabled else 'Show'} the approach guide"
        photo = "Photo mode", "photo_mode"
        items = ("Chart", "chart"), (guide, "guide"), photo, ("Help", "help")
        return [MenuItem(label, shortcuts[action], action) for label, action in items]

    def create_photo_screen(self) -> Screen:
        return PhotoScreen(self._app, self._session.frame_snapshot)

    def push_screen(self, screen: Screen) -> None:
        """Hide the HUD and the toasts first, so that `screen` opens over the scene alone."""
        self._app.toasts.clear()
        if self._hud:
            self._hud.canvas.set_visible(False)
        self._destroy_force_overlay()
        self._app.stack.push_screen(screen)

    def present_scene(self, dt_s: float, events: Sequence[Event], input_frame: InputFrame) -> None:
        """A `dt_s` of 0 freezes the scene and silences the flight."""
        app, snapshot, status = self._app, self._session.frame_snapshot, self._get_status()
        if self._is_on_top:
            app.presenter.apply_free_look(input_frame)
            if error := app.presenter.head_tracker.drain_error():
                app.toasts.show_toast(Toast("No head tracking", error, _ERROR_TOAST_S))
        if self.guide_enabled:
            self.approach_guide.update_guide(snapshot, status.markers, app.unit_formatter)
        aids = VisualAids(
            status.ghost, self.approach_guide.slope_points if self.guide_enabled else ()
        )
        app.presenter.present_snapshot(dt_s, snapshot, events, status.markers, aids)
        for event in events:
            if isinstance(event, Damage):
                app.toasts.show_toast(Toast(*_DAMAGE_MESSAGES[event.part], 4.0))
            elif isinstance(event, Overload) and (event.is_breakup or not snapshot.is_broken_up):
                cause = describe_cause(event, app.unit_formatter.speed.format_quantity)
                app.toasts.show_toast(Toast(describe_outcome(event), f"At {cause}.", 4.0))

    def update_overlays(self, dt_s: float, hud_visible: bool = True) -> None:
        self._update_hud(dt_s, hud_visible and self._is_on_top and not self._is_hud_hidden)
        self._update_force_overlay()

    def destroy_overlays(self) -> None:
        if self._hud:
            self._hud.destroy_nodes()
        self._hud = None
        self._destroy_force_overlay()

    @property
    def _is_on_top(self) -> bool:
        return self._app.stack.top_screen is self._owner

    def _update_hud(self, dt_s: float, visible: bool) -> None:
        app, status = self._app, self._get_status()
        hud_key = (
            app.layout_key,
            status.title,
            self._session.limits,
            self._environment.season,
            self._gear,
        )
        if visible and (not self._hud or self._hud_key != hud_key):
            self.destroy_overlays()
            self._hud = Hud(
                app.overlay,
                status.title,
                app.unit_formatter,
                app.get_key_label,
                self._terrain if self._terrain.id else None,
                status.route,
                self._endurance_s,
                self._session.limits,
                self._has_flaps,
                self._environment.season,
                self._gear,
            )
            self._hud_key = hud_key
        if self._hud:
            self._hud.canvas.set_visible(visible)
        if self._hud and visible:
            hour = self._environment.get_hour(self._session.frame_snapshot.t)
            self._hud.update_hud(
                dt_s,
                self._session.frame_snapshot,
                status.objective,
                app.presenter.scene.project_point,
                app.input.pointer if app.input.is_aiming and status.piloted else None,
                status.markers,
                self.approach_guide.text if self.guide_enabled else "",
                compute_darkness(hour, self._environment.season),
                self._gear_monitor.get_warning(self._session.frame_snapshot),
            )

    def _update_force_overlay(self) -> None:
        scene, session = self._app.presenter.scene, self._session
        if self._forces_enabled and self._is_on_top:
            self._force_overlay = self._force_overlay or ForceOverlay(self._app.overlay)
            arrows = compute_force_arrows(session.frame_snapshot, session.forces, self._size_m)
            self._force_overlay.update_arrows(
                [] if scene.cameras.in_cockpit else arrows, scene.project_point
            )
        else:
            self._destroy_force_overlay()

    def _destroy_force_overlay(self) -> None:
        if self._force_overlay:
            self._force_overlay.destroy_nodes()
        self._force_overlay = None

    def _toggle_guide(self) -> None:
        self.guide_enabled = not self.guide_enabled
        self._app.stack.pop_to_screen(self._owner)

    def _toggle_hud(self) -> None:
        self._is_hud_hidden = not self._is_hud_hidden
        if self._is_hud_hidden:
            detail = f"{self._app.get_key_label('hide_hud')} shows it again."
            self._app.toasts.show_toast(Toast("HUD hidden", detail, 1.5))

    def _toggle_forces(self) -> None:
        self._forces_enabled = not self._forces_enabled

    def _open_chart(self) -> None:
        if not self._terrain.id:
            self._app.toasts.show_toast(Toast("The test field has no chart"))
            return
        status = self._get_status()
        self.push_screen(
            ChartScreen(
                self._app,
                self._terrain,
                self._session.frame_snapshot,
                status.markers,
                status.objective,
                status.navigator,
                status.route,
            )
        )


def create_scene_config(config: FlightConfig) -> SceneConfig:
    return SceneConfig(config.terrain, config.aircraft, config.environment)
