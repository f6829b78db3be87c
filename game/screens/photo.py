"""Photo mode: a frozen scene, a free camera, and a panel of image settings."""

import math
from collections.abc import Callable, Mapping
from functools import partial

from game.app.app import App, SceneScreen
from game.common.math_utils import clamp_value
from game.input import photo_input
from game.input.player import InputFrame
from game.render.cameras.free import FIELD_OF_VIEW_RANGE_DEG, MAX_RANGE_M
from game.sim.clock import MAX_FRAME_S
from game.sim.snapshot import Snapshot
from game.storage.bindings.binding import Binding
from game.ui.buttons import Button
from game.ui.fields import Slider
from game.ui.photo_panel import PhotoPanel
from game.ui.unit_formatting import format_hour
from game.ui.widget import Widget
from game.world.sun import HOUR_RANGE

EXPOSURE_RANGE_STOPS = (-2.0, 2.0)
TURN_RATE_DPS, ROLL_RATE_DPS = 60.0, 30.0
REFERENCE_FOV_DEG = 75.0  # Turn rates scale with the field of view, relative to this value.
ZOOM_STEP = 1.08


class PhotoScreen(SceneScreen):
    """Presents `snapshot` in place of the screen below, which is not advanced meanwhile."""

    is_in_screenshots = False

    def __init__(self, app: App, snapshot: Snapshot) -> None:
        self._app, self._snapshot = app, snapshot
        self._start_pose = app.presenter.scene.camera_pose
        self._start_hour = app.presenter.scene.lighting_hour
        self._is_panel_hidden = self._is_closing = False
        self._readout: object = None

    def on_open(self) -> None:
        self._app.toasts.clear()
        self._app.input.menu_input.stick_enabled = False
        self._reset_settings()

    def on_close(self) -> None:
        self._app.input.menu_input.stick_enabled = True
        self._set_hour(self._start_hour)
        self._set_exposure(0.0)
        self._app.presenter.scene.cameras.free_camera = None

    def on_back(self) -> None:
        """Show a hidden panel. Otherwise, close as soon as the original light is baked."""
        if self._is_panel_hidden:
            self._toggle_panel()
        else:
            self._request_close()

    @property
    def allows_free_look(self) -> bool:
        return not self.stack.is_dragging

    def get_shortcuts(self) -> Mapping[str, Callable[[], object]]:
        return {
            "photo_mode": self._request_close,
            "pause": self._request_close,
            "hide_hud": self._toggle_panel,
            "camera": self._toggle_panel,
        }

    def build_widget(self) -> Widget:
        app, camera = self._app, self.camera
        shutter = Button("Take photo", app.request_screenshot, grow=True)
        if self._is_panel_hidden or self._is_closing:
            caption = "Restoring the light…" if self._is_closing else ""
            return PhotoPanel(caption, [], [], [], shutter.on_press)
        set_fov, set_roll = (partial(setattr, camera, n) for n in ("field_of_view_deg", "roll_deg"))
        fov_deg, hour = camera.field_of_view_deg, app.presenter.scene.lighting_hour
        stops, format_angle = self._exposure_stops, "{:z.0f}°".format
        format_stops = "{:+z.1f}".format
        sliders = [
            Slider("Field of view", fov_deg, *FIELD_OF_VIEW_RANGE_DEG, 2, set_fov, format_angle),
            Slider("Roll", camera.roll_deg, -180, 180, 1, set_roll, format_angle),
            Slider("Exposure", stops, *EXPOSURE_RANGE_STOPS, 0.1, self._set_exposure, format_stops),
            Slider("Time of day", hour, *HOUR_RANGE, 0.25, self._set_hour, format_hour),
        ]
        buttons = [
            shutter,
            Button("Reset", self._reset_settings),
            Button("Back", self._request_close),
        ]
        caption = "Photo mode"
        if self._is_at_range_limit:
            caption = f"At the limit of {app.unit_formatter.length.format_quantity(MAX_RANGE_M)}"
        return PhotoPanel(caption, sliders, buttons, self._list_hints(), shutter.on_press)

    def present_frame(self, dt_s: float, input_frame: InputFrame) -> bool:
        presenter = self._app.presenter
        if self.stack.top_screen is self:
            self._move_camera(min(dt_s, MAX_FRAME_S), input_frame)
        presenter.present_snapshot(0.0, self._snapshot, ())
        if self._is_closing and self.stack.top_screen is self and not presenter.scene.is_baking:
            self.stack.pop_screen()
        return True  # Scenery keeps loading after the camera has stopped.

    @property
    def _is_at_range_limit(self) -> bool:
        return self.camera.distance_m > MAX_RANGE_M - 1

    def _move_camera(self, dt_s: float, input_frame: InputFrame) -> None:
        camera, controls = self.camera, self._app.input.get_photo_controls()
        gain = camera.field_of_view_deg / REFERENCE_FOV_DEG
        (right_deg, up_deg), (right, up, roll) = input_frame.look_delta_deg, controls.rotation
        camera.rotate_view(
            gain * (right_deg / 2 + right * TURN_RATE_DPS * dt_s),
            gain * (up_deg / 2 + up * TURN_RATE_DPS * dt_s),
            roll * ROLL_RATE_DPS * dt_s,
        )
        camera.update_position(dt_s, controls.movement)
        if input_frame.zoom_steps:
            fov_deg = camera.field_of_view_deg * math.pow(ZOOM_STEP, -input_frame.zoom_steps)
            camera.field_of_view_deg = clamp_value(fov_deg, *FIELD_OF_VIEW_RANGE_DEG)
        readout = round(camera.field_of_view_deg), round(camera.roll_deg), self._is_at_range_limit
        if readout != self._readout:
            self._readout = readout
            self.request_rebuild()

    def _list_hints(self) -> list[tuple[str, str]]:
        """Return (action, inputs) pairs for the active device."""
        app = self._app

        def join_labels(*names: str, is_pad: bool = False) -> str:
            get_label = app.input.labeller.get_binding_label
            return " ".join(
                get_label("gamepad", Binding(name))
                if is_pad
                else get_label("keyboard", Binding(f"at:{name}"))
                for name in names
            )

        if app.input.active_section == "gamepad":
            return [
                ("Move", "Left stick"),
                ("Look", "Right stick"),
                ("Down, up", "Triggers"),
                ("Roll", join_labels("left_shoulder", "right_shoulder", is_pad=True)),
                ("Hide panel", app.get_key_label("camera")),
                ("Take photo", app.get_key_label("accept")),
            ]
        return [
            ("Move", join_labels(*"wasd")),
            ("Look", "Drag, " + join_labels(*"ijkl")),
            ("Up, down", join_labels(*photo_input.UP_KEYS)),
            ("Roll", join_labels(*reversed(photo_input.ROLL_KEYS))),
            ("Faster", "Shift"),
            ("Hide panel", app.get_key_label("hide_hud")),
        ]

    def _reset_settings(self) -> None:
        cameras = self._app.presenter.scene.cameras
        self.camera = cameras.start_free_camera(self._start_pose, self._snapshot.position)
        self._set_hour(self._start_hour)
        self._set_exposure(0.0)

    def _set_hour(self, hour: float) -> None:
        self._app.presenter.scene.set_lighting_hour(hour)

    def _set_exposure(self, stops: float) -> None:
        self._exposure_stops = stops
        self._app.presenter.viewport.set_exposure_compensation(stops)

    def _toggle_panel(self) -> None:
        self._is_panel_hidden = not self._is_panel_hidden
        self.request_rebuild()

    def _request_close(self) -> None:
        self._is_closing = True
        self._set_hour(self._start_hour)
        self.request_rebuild()
