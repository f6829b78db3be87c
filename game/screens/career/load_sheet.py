"""The load sheet screen: fuel, load, stowage and runway ends, with the resulting margins."""

import math
from collections.abc import Callable

from game.common.math_utils import clamp_value
from game.gameplay.career.climb_performance import CLIMB_SAFETY_FACTOR
from game.gameplay.career.ground_roll import SAFETY_FACTOR, GroundRun
from game.gameplay.career.job import Job
from game.gameplay.career.job_board import replace_corridors
from game.gameplay.career.load_sheet import LoadSheet, add_required_fuel, create_fuelled_sheet
from game.gameplay.site_messages import GEAR_LABELS
from game.screens.career.career_session import CareerSession
from game.screens.career.job_flight import start_job
from game.screens.career.station_editor import StationEditor, StationSelection
from game.screens.career.widgets import (
    MONEY_STYLE,
    MUTED_STYLE,
    build_margin_bar,
    build_statistic,
    format_conditions,
    format_money,
)
from game.ui import theme
from game.ui.balance_envelope import BalanceEnvelope
from game.ui.buttons import Button
from game.ui.fields import Selector, Slider
from game.ui.focus import scroll_to_focus
from game.ui.labels import ErrorNotice, Heading, Text
from game.ui.layout import Column, Row, ScrollView, Spacer
from game.ui.pages import Page
from game.ui.screen_stack import Screen
from game.ui.unit_formatting import format_duration
from game.ui.widget import Widget
from game.world.strip import Corridor, Strip

_FUEL_STEPS = 50
_MIN_BALANCE_HEIGHT, _MAX_BALANCE_HEIGHT, _ENVELOPE_WIDTH = 104.0, 192.0, 280.0
# A screen below this height omits the job's text and the headings, so that the stations fit.
_FULL_LAYOUT_HEIGHT = 690.0
_COMPACT_HEIGHT_WITHOUT_BALANCE = 410.0


class LoadSheetScreen(Screen):
    def __init__(self, session: CareerSession, job: Job) -> None:
        self._session = session
        self.sheet = create_fuelled_sheet(session.context, job, job.max_units)
        self._fuel_chosen = False  # Until then, the fuel follows the requirement.
        self._selection = StationSelection()
        self._notice = self._previous_notice = ""

    def on_frame(self, dt_s: float) -> None:
        # A notice shortens the scroll view, which may hide the focused control.
        if self._notice != self._previous_notice:
            self._previous_notice = self._notice
            scroll_to_focus(self.stack.screen_state)
            self.stack.request_rebuild()

    def on_back(self) -> None:
        if self._selection.source_index is None:
            super().on_back()
        self._selection.source_index = None

    def build_widget(self) -> Widget:
        sheet, formatter = self.sheet, self._session.app.unit_formatter
        job, context = sheet.job, sheet.context
        fuel_cost = context.compute_fuel_cost(sheet.fuel_kg)
        summary = [
            build_statistic("Fee", format_money(job.compute_fee(sheet.unit_count)), MONEY_STYLE),
            build_statistic(
                "Fuel sold" if fuel_cost < 0 else "Fuel to buy", format_money(abs(fuel_cost))
            ),
            build_statistic("Time allowed", format_duration(job.time_limit_s))
            if job.time_limit_s
            else build_statistic("About", f"{sheet.route_estimate.duration_s / 60:.0f} min"),
        ]
        fields = [Row(summary), Spacer(theme.SMALL_GAP), *self._build_fields()]
        bars, screen_height = self._build_bars(), self._session.app.overlay.rect.height
        if screen_height < _FULL_LAYOUT_HEIGHT:
            bars = [widget for widget in bars if not isinstance(widget, Heading)]
        else:
            fields = [Text(job.text, MUTED_STYLE), Spacer(theme.SMALL_GAP), *fields]
        columns = [Column(c, theme.SMALL_GAP, grow=True) for c in (fields, bars)]
        balance = self._build_balance(screen_height - _COMPACT_HEIGHT_WITHOUT_BALANCE)
        body: list[Widget] = [
            ScrollView([Row(columns, theme.MARGIN, align_top=True), *balance], theme.GAP)
        ]
        # The notice is outside the scroll view, so that it is visible at every interface size.
        self._notice = " ".join(filter(None, (sheet.warning, sheet.balance_warning)))
        if self._notice:
            body.append(ErrorNotice(self._notice))
        footer = [Button("Back", super().on_back)]
        if balance:
            restow = Button(
                "Restow",
                lambda: self._set_station_counts(None),
                enabled=sheet.station_counts is not None,
                help_text="Stow the load where it balances best.",
            )
            footer.insert(0, restow)
        take_off = Button(
            "Take off",
            lambda: start_job(self._session, self.sheet),
            primary=True,
            enabled=not sheet.is_overweight,
        )
        return Page(
            job.title,
            Column(body),
            [*footer, take_off],
            align_top=bool(balance),  # A notice must not move the stations during a drag.
            default_help=job.kind.description,
            subtitle=format_conditions(context, formatter),
            width=1020,
        )

    def _build_balance(self, free_height: float) -> list[Widget]:
        sheet = self.sheet
        height = clamp_value(free_height, _MIN_BALANCE_HEIGHT, _MAX_BALANCE_HEIGHT)
        aircraft, weight_unit = sheet.context.aircraft, self._session.app.unit_formatter.weight
        if not aircraft.balance.load_stations:
            return []
        unit_name = sheet.job.kind.unit_names[0]
        widgets: list[Widget] = [
            StationEditor(
                sheet.stowage,
                unit_name,
                self._selection,
                self._set_station_counts,
                height,
                grow=True,
            )
        ]
        if aircraft.balance.limits:
            points = sheet.balance_points
            widgets.append(
                BalanceEnvelope(aircraft, *points, weight_unit, height, width=_ENVELOPE_WIDTH)
            )
        return [Row(widgets, theme.MARGIN)]

    def _build_fields(self) -> list[Widget]:
        sheet, formatter = self.sheet, self._session.app.unit_formatter
        job, context, course = sheet.job, sheet.context, sheet.job.course
        rows: list[Widget] = []
        if job.max_units > 1:
            unit_weight = formatter.weight.format_quantity(job.kind.unit_kg)
            load = Slider(
                job.kind.unit_names[1].capitalize(),
                sheet.unit_count,
                1,
                job.max_units,
                1,
                lambda units: self._set_load(job, round(units)),
                "{:.0f}".format,
                help_text=f"{unit_weight} each. More pays more.",
            )
            rows.append(load)
        tank_kg = context.aircraft.mass.fuel_capacity_kg
        step_kg = math.ceil(tank_kg / _FUEL_STEPS)
        # The required fuel is always available, on credit if necessary.
        max_kg = max(context.affordable_fuel_kg, sheet.required_fuel_kg + step_kg, sheet.fuel_kg)
        price = "cheap here" if context.is_in_village else "dear here, cheap in villages"
        fuel = Slider(
            "Fuel",
            sheet.fuel_kg,
            step_kg,
            min(max_kg, tank_kg),
            step_kg,
            self._choose_fuel,
            formatter.weight.format_quantity,
            help_text=f"Fuel is {price}. What is left stays in the tank.",
        )
        return [
            *rows,
            fuel,
            self._build_corridor_selector(
                "Leave on",
                context.current_strip,
                course.outbound,
                lambda c: (c, course.inbound),
                180,
            ),
            self._build_corridor_selector(
                "Land on", job.destination, course.inbound, lambda c: (course.outbound, c), 0
            ),
        ]

    def _build_corridor_selector(
        self,
        label: str,
        strip: Strip,
        selected: Corridor,
        make_corridor_pair: Callable[[Corridor], tuple[Corridor, Corridor]],
        heading_offset_deg: float,
    ) -> Widget:
        """Disabled for a drop, whose target lies on the route between two fixed corridors."""
        sheet, speed = self.sheet, self._session.app.unit_formatter.speed
        wind = sheet.context.environment.wind

        def describe_corridor(corridor: Corridor) -> str:
            heading_deg = corridor.landing_heading_deg + heading_offset_deg
            headwind_mps, _ = wind.compute_strip_components_mps(strip, heading_deg)
            wind_label = "headwind" if headwind_mps >= 0 else "tailwind"
            wind_speed = speed.format_quantity(abs(headwind_mps))
            return f"{round(heading_deg) % 360:03}°, {wind_speed} {wind_label}"

        def select_corridor(corridor: Corridor) -> None:
            self._set_load(
                replace_corridors(sheet.context, sheet.job, *make_corridor_pair(corridor)),
                sheet.unit_count,
            )
            self.sheet = add_required_fuel(self.sheet)

        return Selector(
            label,
            {corridor: describe_corridor(corridor) for corridor in strip.corridors},
            selected,
            select_corridor,
            enabled=len(strip.corridors) > 1 and not sheet.job.drop_zone,
            help_text="The other end may be a shorter way, or a longer run.",
        )

    def _build_bars(self) -> list[Widget]:
        sheet, formatter = self.sheet, self._session.app.unit_formatter
        climb, gross_kg = sheet.climb, sheet.context.aircraft.mass.gross_kg
        needed_kg, fuel_kg = sheet.required_fuel_kg, sheet.fuel_kg

        def build_run_bar(label: str, run: GroundRun) -> Widget:
            text = f"{formatter.length.format_number(run.required_m)} of "
            text += formatter.length.format_quantity(run.available_m)
            return build_margin_bar(
                label, text, run.required_m / run.available_m, run.is_feasible, 1 / SAFETY_FACTOR
            )

        def build_weight_bar(label: str, value_kg: float, limit_kg: float) -> Widget:
            text = " of ".join(map(formatter.weight.format_quantity, (value_kg, limit_kg)))
            return build_margin_bar(label, text, value_kg / limit_kg, value_kg <= limit_kg)

        aircraft_bars = [build_weight_bar("Fuel, with a reserve", needed_kg, fuel_kg)]
        balance = sheet.context.aircraft.balance
        if not (balance.load_stations and balance.limits):  # Otherwise the envelope shows it.
            aircraft_bars.insert(0, build_weight_bar("Weight", sheet.mass_kg, gross_kg))
        gear = sheet.context.gear
        gear_text = "" if gear == "wheels" else f", on {GEAR_LABELS[gear].lower()}"
        climb_text = f"needs {climb.required:.0%}, can climb {climb.available:.0%}"
        climb_fraction = climb.required / max(climb.available, 0.001)
        return [
            Heading(f"Out of {sheet.context.current_strip.name}"),
            build_run_bar("Take-off run", sheet.take_off_run),
            build_margin_bar(
                "Climb out", climb_text, climb_fraction, climb.is_feasible, CLIMB_SAFETY_FACTOR
            ),
            Heading(f"In to {sheet.job.destination.name}"),
            build_run_bar("Landing run", sheet.landing_run),
            Heading(f"The {sheet.context.aircraft.name}{gear_text}"),
            *aircraft_bars,
        ]

    def _set_load(self, job: Job, units: int) -> None:
        """A new unit count returns to the default stowage."""
        previous = self.sheet
        if self._fuel_chosen:
            self.sheet = LoadSheet(previous.context, job, units, previous.fuel_kg)
        else:
            self.sheet = create_fuelled_sheet(previous.context, job, units)
        self._set_station_counts(previous.station_counts if units == previous.unit_count else None)

    def _set_station_counts(self, counts: tuple[int, ...] | None) -> None:
        sheet = self.sheet
        self.sheet = LoadSheet(sheet.context, sheet.job, sheet.unit_count, sheet.fuel_kg, counts)
        if counts is None:
            self._selection = StationSelection()

    def _choose_fuel(self, fuel_kg: float) -> None:
        sheet, self._fuel_chosen = self.sheet, True
        counts = sheet.station_counts
        self.sheet = LoadSheet(sheet.context, sheet.job, sheet.unit_count, fuel_kg, counts)
        self._selection = StationSelection()
