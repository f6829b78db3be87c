"""The Settings screen. It only updates the store; `App` applies the changes."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import msgspec

from game.input.player import PlayerInput
from game.screens.controls.menu import ControlsScreen
from game.screens.file_check import FileCheckScreen
from game.screens.flight_setup import MODEL_LABELS
from game.storage.settings import Settings, SettingsStore, get_setting_range
from game.ui.buttons import Button, ListItem, Tabs
from game.ui.fields import Selector, Slider, Toggle
from game.ui.labels import ErrorNotice, Heading
from game.ui.layout import Column, ScrollView
from game.ui.pages import Dialog, Page
from game.ui.screen_stack import Screen
from game.ui.widget import Widget

_ASSISTS = {
    "rudder": ("Rudder assist", "Keeps your turns clean."),
    "trim": ("Trim assist", "Holds the nose where you leave it."),
    "stall_guard": ("Stall guard", "Eases off before the wing stops flying."),
    "structure_guard": ("Structure guard", "Keeps within the load, speed and flap limits."),
    "ground": ("Ground assist", "Guards against ground loops and nose-overs."),
}
_HEAD_TRACKING_PORTS = range(4242, 4246)  # settings.toml accepts others


class SettingsScreen(Screen):
    def __init__(self, store: SettingsStore, player_input: PlayerInput) -> None:
        self._store = store
        self._input = player_input
        self._tabs = {
            "Flying": self._build_flying_tab,
            "Picture": self._build_graphics_tab,
            "Sound and interface": self._build_interface_tab,
        }
        self._tab_index = 0

    def build_widget(self) -> Widget:
        name = list(self._tabs)[self._tab_index]
        notices = [
            ErrorNotice(f"{problem}\nUntil it is mended, changes last only until you quit.")
            for problem in self._store.errors[:1]
        ]
        tabs = Tabs(list(self._tabs), self._tab_index, self._open_tab)
        footer = [
            Button("Controls", lambda: self.stack.push_screen(ControlsScreen(self._input))),
            Button("Reset", self._confirm_reset),
            Button("Back", self.on_back),
        ]
        body = Column([tabs, ScrollView([*notices, *self._tabs[name]()], key=name)])
        return Page(
            "Settings", body, footer, full_height=True, default_help="Changes apply at once."
        )

    def _build_flying_tab(self) -> list[Widget]:
        settings = self._store.current
        assists = [
            Toggle(
                label,
                getattr(settings.assists, name),
                partial(self._set_assist, name),
                help_text=help_text,
                enabled=settings.model == "realistic",
            )
            for name, (label, help_text) in _ASSISTS.items()
        ]
        return [
            self._build_selector(
                "Flight model", "model", MODEL_LABELS, "Arcade forgives. Realistic stalls."
            ),
            self._build_toggle(
                "Mouse flight", "mouse_flight", "Point where to go. Keys still override."
            ),
            self._build_toggle("Invert pitch", "invert_pitch", "Pushing forward raises the nose."),
            self._build_slider(
                "Sensitivity", "sensitivity", 0.1, "How much a small movement does."
            ),
            self._build_slider("Rumble", "rumble", 0.1, "From touchdowns, bumps and buffet."),
            Heading("In the Realistic model"),
            *assists,
            Toggle(
                "Propeller torque",
                settings.propeller_torque,
                partial(self._set_value, "propeller_torque"),
                help_text="Power swings the nose to the left.",
                enabled=settings.model == "realistic",
            ),
        ]

    def _build_graphics_tab(self) -> list[Widget]:
        qualities = {"low": "Low", "medium": "Medium", "high": "High"}
        displays = {False: "Window", True: "Full screen"}
        format_degrees = "{:.0f}°".format
        ports = sorted({*_HEAD_TRACKING_PORTS, self._store.current.head_tracking_port})
        return [
            self._build_selector("Quality", "quality", qualities, "Lower is faster."),
            self._build_slider(
                "Render scale", "render_scale", 0.05, "Lower is faster. Text stays sharp."
            ),
            self._build_toggle(
                "Automatic scale",
                "auto_render_scale",
                "Lowers the render scale when the frame rate drops.",
            ),
            self._build_selector(
                "Display", "fullscreen", displays, "Full screen is a borderless window."
            ),
            self._build_toggle(
                "Vsync", "vsync", "Keeps in step with the display, against tearing."
            ),
            Heading("Camera"),
            self._build_slider(
                "Field of view", "field_of_view_deg", 5, "From side to side.", format_degrees
            ),
            self._build_slider("Camera shake", "camera_shake", 0.1, "From bumps and rough air."),
            self._build_toggle("Head tracking", "head_tracking", "In the cockpit, from opentrack."),
            self._build_selector(
                "Head tracking port",
                "head_tracking_port",
                {port: str(port) for port in ports},
                "Set opentrack's UDP output to 127.0.0.1 and this port.",
            ),
        ]

    def _build_interface_tab(self) -> list[Widget]:
        units = {"knots": "Knots and feet", "metric": "Metric"}
        sizes = {size: f"{size:.0%}" for size in (0.75, 0.9, 1.0, 1.1, 1.25, 1.5)}
        size = self._store.current.interface_size
        return [
            self._build_slider("Master volume", "master_volume", 0.05, "Everything."),
            self._build_slider(
                "Engine volume", "engine_volume", 0.05, "The engine and the propeller."
            ),
            self._build_slider(
                "Effects volume", "effects_volume", 0.05, "Wind, tyres and signals."
            ),
            Heading("Interface"),
            # A slider would move away from the pointer as the interface is resized.
            self._build_selector(
                "Interface size",
                "interface_size",
                dict(sorted((sizes | {size: f"{size:.0%}"}).items())),
                "The menus and the instruments.",
            ),
            self._build_selector("Units", "units", units, "For speed, height and distance."),
            Heading("Stored files"),
            ListItem("Check stored files", lambda: self.stack.push_screen(FileCheckScreen())),
        ]

    def _build_toggle(self, label: str, name: str, help_text: str) -> Widget:
        return Toggle(
            label, self._get_value(name), partial(self._set_value, name), help_text=help_text
        )

    def _build_selector(
        self, label: str, name: str, options: Mapping[Any, str], help_text: str
    ) -> Widget:
        return Selector(
            label,
            options,
            self._get_value(name),
            partial(self._set_value, name),
            help_text=help_text,
        )

    def _build_slider(
        self,
        label: str,
        name: str,
        step: float,
        help_text: str,
        format_value: Callable[[float], str] = "{:.0%}".format,
    ) -> Widget:
        low, high = get_setting_range(name)
        on_change = partial(self._set_value, name)
        return Slider(
            label,
            self._get_value(name),
            low,
            high,
            step,
            on_change,
            format_value,
            help_text=help_text,
        )

    def _get_value(self, name: str) -> Any:
        return getattr(self._store.current, name)

    def _set_value(self, name: str, value: object) -> None:
        self._store.update_settings(**{name: value})

    def _set_assist(self, name: str, enabled: bool) -> None:
        self._set_value(
            "assists", msgspec.structs.replace(self._store.current.assists, **{name: enabled})
        )

    def _open_tab(self, index: int) -> None:
        self._tab_index = index

    def _confirm_reset(self) -> None:
        text = "Every setting but Quality goes back to its default. Your controls stay as they are."
        self.stack.push_screen(
            Dialog("Reset settings?", text, [("Cancel", None), ("Reset", self._reset_settings)])
        )

    def _reset_settings(self) -> None:
        defaults = msgspec.structs.asdict(Settings(quality=self._store.current.quality))
        self._store.update_settings(
            **{k: v for k, v in defaults.items() if v != self._get_value(k)}
        )
