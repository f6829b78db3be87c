"""The hangar screen. The scene previews the focused aircraft or upgrade."""

from collections.abc import Callable
from functools import lru_cache, partial

from msgspec.structs import replace

from game.aircraft.aircraft_file import Aircraft
from game.autopilot.flight_envelope import FlightEnvelope
from game.common.enums import FlightModelName
from game.gameplay.career.career_config import (
    AircraftOffer,
    GearOffer,
    UpgradeOffer,
    load_career_config,
)
from game.gameplay.career.career_context import build_owned_aircraft
from game.gameplay.career.gear import can_move_to_gear, change_gear, compute_gear_price
from game.gameplay.career.ground_roll import compute_landing_run, compute_take_off_run
from game.gameplay.career.state import Career, OwnedAircraft
from game.gameplay.career.transactions import buy_upgrade, compute_upgrade_price, select_aircraft
from game.gameplay.site_messages import GEAR_LABELS
from game.screens.career.career_session import CareerSession
from game.screens.career.widgets import MONEY_STYLE, LeftAlignedPage, build_statistic, format_money
from game.screens.flight_setup import build_model_row
from game.screens.paint_shop import build_paint_row
from game.ui import theme
from game.ui.buttons import Button, ListItem
from game.ui.labels import Heading, Label
from game.ui.layout import Column, Row, ScrollView
from game.ui.pages import Dialog, Page
from game.ui.screen_stack import Screen
from game.ui.toasts import Toast
from game.ui.widget import Widget
from game.world.environment import Environment
from game.world.strip import Strip

_PREVIEW_DELAY_S = 0.25  # A model is slow to load, so rows that are only passed get no preview.


@lru_cache(maxsize=8)
def _compute_ground_runs_m(
    aircraft: Aircraft, model: FlightModelName, strip: Strip
) -> tuple[float, float]:
    """Return the take-off and landing runs at gross mass in calm air."""
    arguments = (
        FlightEnvelope(aircraft, model, aircraft.mass.gross_kg),
        strip,
        strip.corridors[0],
        Environment(),
    )
    return compute_take_off_run(*arguments).required_m, compute_landing_run(*arguments).required_m


class HangarScreen(Screen):
    def __init__(self, session: CareerSession, show_aircraft: Callable[[Aircraft], None]) -> None:
        self._session, self._show_aircraft = session, show_aircraft
        self._get_aircraft = lru_cache(maxsize=None)(build_owned_aircraft)
        self._previews: list[OwnedAircraft] = []  # one for each row, in order
        self._preview, self._preview_age_s = session.career.active_aircraft, _PREVIEW_DELAY_S

    def on_frame(self, dt_s: float) -> None:
        focus = self.stack.screen_state.focus_index
        focused = self._session.career.active_aircraft
        if 0 <= focus < len(self._previews):
            focused = self._previews[focus]
        self._preview_age_s += dt_s
        if focused != self._preview:
            self._preview, self._preview_age_s = focused, 0.0
            self.request_rebuild()
        if self._preview_age_s >= _PREVIEW_DELAY_S:
            self._show_aircraft(self._get_aircraft(focused))

    def build_widget(self) -> Widget:
        session, career = self._session, self._session.career
        self._previews = []
        rows = [
            Heading("Aircraft"),
            *map(self._build_aircraft_row, load_career_config().aircraft),
            Heading(f"For the {session.context.aircraft.name}"),
            *map(self._build_upgrade_row, load_career_config().upgrades),
            Heading("Landing gear"),
            *map(self._build_gear_row, load_career_config().gear),
            build_paint_row(session.app, session.context.aircraft, session.context.current_strip),
            Heading("Flying"),
            build_model_row(session.app),
        ]
        page = Page(
            "Hangar",
            Column([self._build_statistics(), ScrollView([*session.build_notices(), *rows])]),
            [Button("Back", self.on_back)],
            subtitle=f"{format_money(career.money)} in hand",
            width=490,
        )
        return LeftAlignedPage(page)

    def on_close(self) -> None:
        self._session.app.toasts.clear()

    def _build_statistics(self) -> Widget:
        context, unit_formatter = self._session.context, self._session.app.unit_formatter
        aircraft = self._get_aircraft(self._preview)
        runs_m, current_runs_m = (
            _compute_ground_runs_m(item, context.model, context.find_base(item.gear_kind))
            for item in (aircraft, context.aircraft)
        )
        statistics = [
            build_statistic(
                label,
                unit_formatter.length.format_quantity(run_m),
                theme.LEAD.apply_tint(theme.TEAL) if run_m < current_m - 1 else theme.LEAD,
            )
            for label, run_m, current_m in zip(
                ("Laden take-off", "Laden landing"), runs_m, current_runs_m, strict=True
            )
        ]
        useful_load_kg = aircraft.mass.gross_kg - aircraft.mass.with_pilot_kg
        return Row(
            [
                *statistics,
                build_statistic(
                    "Fuel and load", unit_formatter.weight.format_quantity(useful_load_kg)
                ),
            ]
        )

    def _build_aircraft_row(self, offer: AircraftOffer) -> Widget:
        career = self._session.career
        owned = next((item for item in career.fleet if item.key == offer.key), None)
        self._previews.append(owned or OwnedAircraft(offer.key))
        aircraft, updated_career = (
            self._get_aircraft(self._previews[-1]),
            select_aircraft(career, offer),
        )
        if not can_move_to_gear(self._session.context, aircraft.gear_kind):
            state = "Yours" if owned else format_money(offer.price)
            return self._build_home_only_item(aircraft.name, aircraft.description, state)
        if not owned:
            return self._build_purchase_item(
                aircraft.name, aircraft.description, offer.price, updated_career
            )
        label = Label("In use" if owned is career.active_aircraft else "Yours", theme.CAPTION)
        on_select = partial(self._session.save_career, updated_career)
        return ListItem(aircraft.name, on_select, [label], help_text=aircraft.description)

    def _build_upgrade_row(self, offer: UpgradeOffer) -> Widget:
        career, owned = self._session.career, self._session.career.active_aircraft
        self._previews.append(replace(owned, upgrades=(*owned.upgrades, offer.key)))
        if offer.key in owned.upgrades:
            state = Label("Fitted", theme.CAPTION)
            return ListItem(offer.name, self.request_rebuild, [state], help_text=offer.description)
        price = compute_upgrade_price(owned, offer)
        return self._build_purchase_item(
            offer.name, offer.description, price, buy_upgrade(career, offer)
        )

    def _build_gear_row(self, offer: GearOffer) -> Widget:
        context, name = self._session.context, GEAR_LABELS[offer.key]
        owned = context.career.active_aircraft
        self._previews.append(replace(owned, gear=offer.key))
        price, updated_career = compute_gear_price(owned, offer), change_gear(context, offer)
        if offer.key == owned.gear:
            state = Label("Fitted", theme.CAPTION)
            return ListItem(name, self.request_rebuild, [state], help_text=offer.description)
        if not context.is_at_home:
            state_text = format_money(price) if price else "Yours"
            return self._build_home_only_item(name, offer.description, state_text)
        if price:
            return self._build_purchase_item(name, offer.description, price, updated_career)
        on_select = partial(self._session.save_career, updated_career)
        return ListItem(
            name, on_select, [Label("Yours", theme.CAPTION)], help_text=offer.description
        )

    def _build_home_only_item(self, name: str, description: str, state: str) -> Widget:
        context = self._session.context
        toast = Toast(
            f"That is done at {context.find_base(context.gear).name}",
            "Fly home, or take the barge from Elsewhere.",
            3.0,
        )
        on_select = partial(self._session.app.toasts.show_toast, toast)
        label = Label(f"{state}, at home", theme.CAPTION)
        return ListItem(name, on_select, [label], help_text=description)

    def _build_purchase_item(
        self, name: str, description: str, price: int, updated_career: Career
    ) -> Widget:
        session = self._session
        shortfall = price - session.career.money

        def complete_purchase() -> None:
            session.save_career(updated_career)
            session.app.presenter.play_cue("success")

        def confirm_purchase() -> None:
            if shortfall > 0:
                session.app.toasts.show_toast(Toast(f"You are {format_money(shortfall)} short"))
            else:
                cost, balance = format_money(price), format_money(-shortfall)
                text = f"{description}\nIt costs {cost}, which leaves {balance}."
                self.stack.push_screen(
                    Dialog(name, text, [("Buy", complete_purchase), ("Not now", None)])
                )

        style = theme.STRONG.apply_tint(theme.PALE_GREY if shortfall > 0 else MONEY_STYLE.colour)
        return ListItem(
            name, confirm_purchase, [Label(format_money(price), style)], help_text=description
        )
