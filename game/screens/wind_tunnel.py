"""The wind tunnel screen: forces on a fixed subject, for a chosen airflow and controls."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from game.aircraft.aircraft_file import Aircraft, list_aircraft_names, load_aircraft
from game.aircraft.body_config import BodyConfig
from game.app.app import App, SceneScreen
from game.common.enums import DEFAULT_AIRCRAFT
from game.common.errors import InputError
from game.common.extra_suffixes import find_misnamed_aircraft
from game.common.math_utils import clamp_value
from game.common.units import GRAVITY_MPS2
from game.input.player import InputFrame
from game.render.wind_tunnel import TunnelView
from game.screens.aircraft_tools import CopyAircraftScreen, FlightTestScreen
from game.screens.flight_setup import load_all
from game.sim.wind_tunnel import TunnelSetting, WindTunnel
from game.ui import theme
from game.ui.aero_plot import AeroSample, paint_aero_plot
from game.ui.buttons import Button, ListItem
from game.ui.canvas import Canvas
from game.ui.fields import Selector, Slider, Toggle
from game.ui.forces import (
    ArrowKind,
    ArrowRenderer,
    ScreenProjection,
    compute_force_arrows,
    make_screen_projection,
    paint_legend,
    paint_ray,
)
from game.ui.labels import ErrorNotice, Heading
from game.ui.layout import ScrollView
from game.ui.pages import Page
from game.ui.rect import Rect
from game.ui.widget import ScreenState, Widget

# These keys contain a space, so they cannot collide with an aircraft's key.
BOXES = {
    "a crate": ("Crate", BodyConfig(60, (1.0, 1.0, 0.8))),
    "a jumper": ("Jumper's box", BodyConfig(90, (0.4, 1.6, 0.4))),
}
NORMAL_AOA_RANGE_DEG, FULL_AOA_RANGE_DEG = range(-20, 41), range(-180, 181, 3)
PANEL_FRACTION, PANEL_WIDTH = 0.5, 470.0
CURVES_FRACTION = 0.3
SUBJECT_ASPECT_RATIO = 1.7  # width over height
_NOTE = "The graph is lift and drag at each angle of attack."
_RAYS_HELP = "Air that strikes the body makes drag, at the dots."
_FULL_RANGE_HELP = "Lets the air come from any side, even from behind."
_HELP = {
    "aoa_deg": "How steeply the wing meets the air. Raise it to see a stall.",
    "slip_deg": "How far the air comes from one side.",
}


def _format_degrees(angle_deg: float) -> str:
    return f"{angle_deg:.0f}°".replace("-", "−")


@dataclass
class _SidePanelLayout(Widget):
    """Draws `panel` at the left, and calls `paint` for the rest of the screen."""

    panel: Widget
    paint: Callable[[Canvas, Rect, Rect], None]

    def draw_widget(self, state: ScreenState, canvas: Canvas, rect: Rect) -> None:
        width = min(PANEL_WIDTH, PANEL_FRACTION * rect.width)
        self.paint(canvas, rect, rect.slice_right(rect.width - width + theme.PADDING))
        self.panel.draw_widget(state, canvas.add_layer(), rect._replace(width=width))


class TunnelScreen(SceneScreen):
    def __init__(self, app: App, initial_aircraft: Aircraft | None = None) -> None:
        self._app = app
        self.setting = TunnelSetting()
        self._angles_deg, self._bearing_deg, self._shows_rays = NORMAL_AOA_RANGE_DEG, 305.0, True
        fleet, self.errors = load_all(list_aircraft_names(), load_aircraft)
        self.errors += find_misnamed_aircraft()
        if initial_aircraft:
            fleet[initial_aircraft.key] = initial_aircraft
        self._subjects: dict[str, tuple[str, Aircraft | BodyConfig]] = {
            key: (aircraft.name, aircraft) for key, aircraft in fleet.items()
        }
        self._subjects |= BOXES
        self._view: TunnelView | None = None
        self._framing = (0.0, 0.0), 1.0  # the subject's centre and size on the screen
        self._curve_cache: tuple[object, list[AeroSample]] = None, []
        app.presenter.detach_scene()
        self._set_subject(initial_aircraft.key if initial_aircraft else DEFAULT_AIRCRAFT)

    def build_widget(self) -> Widget:
        names = {key: name for key, (name, _) in self._subjects.items()}
        angles_deg, is_full_range = self._angles_deg, self._angles_deg is FULL_AOA_RANGE_DEG
        rows: list[Widget] = [
            *map(ErrorNotice, self.errors),
            Selector("Subject", names, self._key, self._set_subject),
            self._build_slider(
                "Airspeed", "speed_mps", 0, 80, 1, self._app.unit_formatter.speed.format_quantity
            ),
            self._build_slider(
                "Angle of attack",
                "aoa_deg",
                angles_deg[0],
                angles_deg[-1],
                angles_deg.step,
                _format_degrees,
            ),
            self._build_slider("Sideslip", "slip_deg", -90, 90, 5, _format_degrees),
        ]
        if isinstance(self.tunnel.subject, Aircraft):
            travel = self.tunnel.subject.travel
            flaps_slider = self._build_slider(
                "Flaps", "flaps", 0, 1, 0.25, lambda x: _format_degrees(x * travel.flaps_deg)
            )
            rows += [
                self._build_slider("Throttle", "throttle", 0, 1, 0.1, "{:.0%}".format),
                *[flaps_slider] * self.tunnel.subject.has_flaps,
                self._build_deflection_slider("Elevator", "pitch", travel.elevator_deg),
                self._build_deflection_slider("Ailerons", "roll", travel.aileron_deg),
                self._build_deflection_slider("Rudder", "yaw", travel.rudder_deg),
            ]
        rows += [
            Heading("View"),
            Slider("Seen from", self._bearing_deg, 0, 360, 5, self._set_bearing, _format_degrees),
            Toggle("Flow-drag rays", self._shows_rays, self._show_rays, help_text=_RAYS_HELP),
            Toggle(
                "Angles to 180°", is_full_range, self._set_full_range, help_text=_FULL_RANGE_HELP
            ),
        ]
        if isinstance(self.tunnel.subject, Aircraft):
            rows += self._build_file_rows(self.tunnel.subject)
        page = Page(
            "Wind tunnel",
            ScrollView(rows, gap=2),
            [Button("Back", self.on_back)],
            full_height=True,
            default_help=_NOTE,
        )
        return _SidePanelLayout(page, self._paint_overlay)

    def present_frame(self, dt_s: float, input_frame: InputFrame) -> bool:
        if self._view and self._view.window is not self._app.window.output:
            self._set_subject(self._key)
            self.request_rebuild()
        if self._view:
            self._view.update_frame(dt_s, self.reading.snapshot)
        return bool(self.reading.snapshot.rpm)

    def on_back(self) -> None:
        self.on_close()
        self._app.show_title()

    def on_close(self) -> None:
        if self._view:
            self._view.destroy_nodes()
        self._view = None

    def _build_file_rows(self, aircraft: Aircraft) -> list[Widget]:
        def open_test() -> None:
            self.stack.push_screen(FlightTestScreen(aircraft, self._app.unit_formatter))

        def open_copy() -> None:
            self.stack.push_screen(CopyAircraftScreen(aircraft, self._select_file))

        return [
            Heading("This aircraft"),
            ListItem(
                "Flight test", open_test, help_text="Flies its stall, speed, climb and rolls."
            ),
            ListItem("Make a copy", open_copy, help_text="Starts an aircraft of your own."),
        ]

    def _select_file(self, path: Path) -> None:
        aircraft = load_aircraft(path.stem)
        self._subjects[aircraft.key] = aircraft.name, aircraft
        self._set_subject(aircraft.key)
        if self._view:  # A dialog covers this screen, so _paint_overlay does not run.
            self._view.aim_camera(self._bearing_deg, *self._framing)

    def _build_slider(
        self,
        label: str,
        field: str,
        low: float,
        high: float,
        step: float,
        format_value: Callable[[float], str],
    ) -> Slider:
        value = getattr(self.setting, field)
        on_change, help_text = partial(self._set_field, field), _HELP.get(field, "")
        return Slider(label, value, low, high, step, on_change, format_value, help_text=help_text)

    def _build_deflection_slider(self, label: str, field: str, travel_deg: float) -> Slider:
        return self._build_slider(
            label, field, -1, 1, 0.1, lambda fraction: _format_degrees(fraction * travel_deg)
        )

    def _set_field(self, field: str, value: float) -> None:
        self.setting = replace(self.setting, **{field: value})
        self.reading = self.tunnel.measure_forces(self.setting)

    def _set_bearing(self, bearing_deg: float) -> None:
        self._bearing_deg = bearing_deg

    def _show_rays(self, visible: bool) -> None:
        self._shows_rays = visible

    def _set_full_range(self, is_full_range: bool) -> None:
        self._angles_deg = angles_deg = (
            FULL_AOA_RANGE_DEG if is_full_range else NORMAL_AOA_RANGE_DEG
        )
        self._set_field("aoa_deg", clamp_value(self.setting.aoa_deg, angles_deg[0], angles_deg[-1]))

    def _set_subject(self, key: str) -> None:
        """If the aircraft's model cannot be read, report the error and select a box."""
        if self._view:
            self.on_close()
        window, tunnel = self._app.window, WindTunnel(self._subjects[key][1])
        try:
            self._view = TunnelView(
                window.base.render,
                window.output,
                window.base.cam,
                tunnel,
                self._app.presenter.viewport.is_hdr,
            )
        except InputError as error:
            self.errors.append(str(error))
            del self._subjects[key]
            self._set_subject(next(iter(BOXES)))
            return
        self._key, self.tunnel, self.reading = key, tunnel, tunnel.measure_forces(self.setting)

    def _sample_forces(self, aoa_deg: float) -> AeroSample:
        _, forces, lift_n, drag_n = self.tunnel.measure_forces(
            replace(self.setting, aoa_deg=aoa_deg)
        )
        return AeroSample(aoa_deg, lift_n, drag_n, any(force.stalled for force in forces))

    def _paint_overlay(self, canvas: Canvas, screen: Rect, scene_area: Rect) -> None:
        if not self._view:
            return
        content_area = scene_area.make_inset(theme.PADDING, theme.PADDING + theme.SMALL_GAP)
        height = max(CURVES_FRACTION * content_area.height, 150)
        curves = content_area._replace(y=content_area.bottom - height, height=height)
        subject_area = scene_area._replace(height=curves.y)
        centre = (
            2 * subject_area.centre_x / screen.width - 1,
            1 - 2 * subject_area.centre_y / screen.height,
        )
        fraction = (
            min(subject_area.height, subject_area.width / SUBJECT_ASPECT_RATIO) / screen.height
        )
        self._framing = centre, fraction
        self._view.aim_camera(self._bearing_deg, *self._framing)

        project, (snapshot, forces, _, _) = (
            make_screen_projection(self._view.project_point, screen),
            self.reading,
        )
        if self._shows_rays:
            self._paint_rays(canvas, project)
        ArrowRenderer(canvas).show_arrows(
            compute_force_arrows(snapshot, forces, self.tunnel.size_m), project
        )
        kinds: list[ArrowKind] = ["Drag", "Weight", "Wind"]
        if isinstance(self.tunnel.subject, Aircraft):
            kinds = ["Surface", "Stalled", "Thrust", *kinds]
        top_layer = canvas.add_layer()
        paint_legend(top_layer, (content_area.x, content_area.y), kinds, self._shows_rays)

        curve_key = self._key, self._angles_deg, replace(self.setting, aoa_deg=0.0)
        if curve_key != self._curve_cache[0]:
            self._curve_cache = (
                curve_key,
                [self._sample_forces(aoa_deg) for aoa_deg in self._angles_deg],
            )
        current_sample = self._sample_forces(self.setting.aoa_deg)
        paint_aero_plot(
            top_layer, curves, self._curve_cache[1], current_sample, snapshot.mass_kg * GRAVITY_MPS2
        )

    def _paint_rays(self, canvas: Canvas, project: ScreenProjection) -> None:
        for ray in sorted(self.tunnel.cast_rays(self.setting), key=lambda ray: ray.is_hit):
            start, end = project(ray.start), project(ray.end)
            if start and end:
                paint_ray(canvas, start, end, ray.is_hit)
