"""The paint shop: choosing an aircraft's colours and registration, over a live preview."""

import string
from dataclasses import dataclass

from msgspec.structs import replace

from game.aircraft.aircraft_file import Aircraft
from game.app.app import App, SceneScreen
from game.app.presenter import SceneConfig
from game.common.errors import InputError
from game.common.livery import (
    COLOURS,
    MAX_REGISTRATION_LENGTH,
    SCHEMES,
    is_valid_registration,
)
from game.gameplay.parking import create_parked_snapshot
from game.input.player import InputFrame
from game.render.aircraft.paint import parse_hex_colour
from game.render.cameras.turntable import compute_turntable_pose
from game.screens.career.widgets import LeftAlignedPage
from game.ui import theme
from game.ui.buttons import Button, ListItem
from game.ui.canvas import Canvas
from game.ui.fields import Selector, Slider, TextField
from game.ui.labels import ErrorNotice, Text
from game.ui.layout import ScrollView
from game.ui.pages import Dialog, Page
from game.ui.rect import Rect
from game.ui.widget import NavAction, ScreenState, Widget
from game.world.environment import Environment
from game.world.strip import Strip
from game.world.sun import compute_darkness

_PANEL_WIDTH = 440.0
_SWATCH_SIZE = 20.0
_GAMEPAD_CHARACTERS = string.ascii_uppercase + string.digits + "- "
_COLOUR_NAMES = {"": "Factory"} | {code: name for name, code in COLOURS.items()}
_SCHEME_NAMES = {("", ""): "Factory"} | {
    (COLOURS[base], COLOURS[trim]): name for name, (base, trim) in SCHEMES.items()
}


def build_paint_row(app: App, aircraft: Aircraft, strip: Strip) -> Widget:
    """Return a row that opens the paint shop, with `aircraft` parked on `strip`."""

    def open_paint_shop() -> None:
        try:
            app.stack.push_screen(PaintShopScreen(app, aircraft, strip))
        except InputError as error:
            app.stack.push_screen(Dialog("The model cannot be read", str(error), [("Back", None)]))

    return ListItem(
        "Paint and registration", open_paint_shop, help_text="It is free, and only for looks."
    )


@dataclass
class _ColourSelector(Selector[str]):
    swatch: theme.Colour = theme.CREAM

    def _paint_value(self, state: ScreenState, canvas: Canvas, rect: Rect, focused: bool) -> None:
        super()._paint_value(state, canvas, rect, focused)
        left = rect.x - _SWATCH_SIZE - theme.GAP
        box = Rect(left, rect.centre_y - _SWATCH_SIZE / 2, _SWATCH_SIZE, _SWATCH_SIZE)
        canvas.draw_box(box.make_inset(-1, -1), theme.PALE_GREY)
        canvas.draw_box(box, self.swatch)


class _RegistrationField(TextField):
    def validate_character(self, character: str) -> str:
        is_valid = character == "\b" or is_valid_registration(character)
        return "" if is_valid else "Use A to Z, 0 to 9, hyphen and space."

    def apply_character(self, edit_text: str, character: str) -> str:
        return super().apply_character(edit_text, character.upper())

    def apply_nav(self, edit_text: str, nav: NavAction) -> str:
        if nav in ("up", "down") and edit_text:
            index = _GAMEPAD_CHARACTERS.find(edit_text[-1]) + (1 if nav == "up" else -1)
            return edit_text[:-1] + _GAMEPAD_CHARACTERS[index % len(_GAMEPAD_CHARACTERS)]
        return super().apply_nav(edit_text, nav)


class PaintShopScreen(SceneScreen):
    """Replaces the scene of the screen below it, and restores that scene on closing."""

    def __init__(self, app: App, aircraft: Aircraft, strip: Strip) -> None:
        self._app, self._aircraft, presenter = app, aircraft, app.presenter
        self._previous_config = presenter.scene_config
        region = app.regions.current_region
        self._snapshot = create_parked_snapshot(aircraft, region, strip)
        self._bearing_deg = -50.0
        try:
            presenter.load_scene(SceneConfig(region, aircraft, self._choose_environment()))
        except InputError:
            self.on_close()
            raise

    def on_close(self) -> None:
        presenter = self._app.presenter
        presenter.scene.cameras.free_camera = None
        if self._previous_config:
            presenter.load_scene(self._previous_config, bake_in_background=True)

    def present_frame(self, dt_s: float, input_frame: InputFrame) -> bool:
        presenter, overlay = self._app.presenter, self._app.overlay
        self._snapshot = replace(self._snapshot, t=self._snapshot.t + dt_s)
        width_px, height_px = self._app.window.size
        panel_px = (_PANEL_WIDTH + theme.PADDING) * overlay.font.scale
        pose = compute_turntable_pose(
            self._app.regions.current_region,
            self._snapshot,
            self._aircraft.span_m,
            self._bearing_deg,
            min(panel_px / width_px, 0.6),
            width_px / height_px,
        )
        presenter.scene.cameras.start_free_camera(pose, self._snapshot.position)
        presenter.present_snapshot(dt_s, self._snapshot, ())
        return True

    def build_widget(self) -> Widget:
        presenter = self._app.presenter
        livery = presenter.liveries.get_livery(self._aircraft.key)
        painter = presenter.scene.painter
        painter.apply_livery(livery)
        rows: list[Widget] = [*map(ErrorNotice, presenter.liveries.errors)]
        if paint := painter.factory_paint:
            colours = livery.base.upper(), livery.trim.upper()
            rows += [
                Selector(
                    "Scheme",
                    _SCHEME_NAMES | {colours: _SCHEME_NAMES.get(colours, "Your own")},
                    colours,
                    lambda scheme: self._update_livery(base=scheme[0], trim=scheme[1]),
                ),
                self._build_colour_row("Base", "base", colours[0], paint.base),
                self._build_colour_row("Trim", "trim", colours[1], paint.trim),
            ]
        else:
            rows.append(Text("This aircraft's model has no colours that can be changed."))
        if painter.has_decals:
            rows.append(
                _RegistrationField(
                    "Registration",
                    livery.registration.upper() or painter.factory_registration,
                    self._set_registration,
                    MAX_REGISTRATION_LENGTH,
                    help_text=f"Up to {MAX_REGISTRATION_LENGTH} characters. Empty is the original.",
                )
            )
        rows.append(
            Slider(
                "Seen from", self._bearing_deg, -180, 180, 10, self._set_bearing, "{:.0f}°".format
            )
        )
        page = Page(
            "Paint shop",
            ScrollView(rows),
            [Button("Back", self.on_back)],
            subtitle=self._aircraft.name,
            default_help="Changes are saved as you make them.",
            width=_PANEL_WIDTH,
        )
        return LeftAlignedPage(page)

    def _choose_environment(self) -> Environment:
        """Keep the previous scene's if it is sunlit, because a change can rebuild the scene."""
        if not self._previous_config:
            return Environment()
        environment = self._previous_config.environment
        is_sunlit = environment.weather.config.preset in ("clear", "fair") and not compute_darkness(
            environment.hour, environment.season
        )
        return environment if is_sunlit else Environment()

    def _build_colour_row(
        self, label: str, field: str, code: str, factory_rgb: tuple[float, float, float]
    ) -> Widget:
        red, green, blue = parse_hex_colour(code) if code else factory_rgb
        return _ColourSelector(
            label,
            _COLOUR_NAMES,
            code,
            lambda selected: self._update_livery(**{field: selected}),
            (red, green, blue, 1.0),
        )

    def _update_livery(self, **fields: str) -> None:
        self._app.presenter.liveries.update_livery(self._aircraft.key, **fields)

    def _set_registration(self, text: str) -> None:
        is_factory = text.strip() == self._app.presenter.scene.painter.factory_registration
        self._update_livery(registration="" if is_factory else text.strip())

    def _set_bearing(self, bearing_deg: float) -> None:
        self._bearing_deg = bearing_deg
