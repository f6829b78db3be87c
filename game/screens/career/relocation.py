"""The screen for leaving without a job: a ferry flight, waiting, or the barge."""

from functools import partial

from game.gameplay.career.job import compute_strip_distance_m
from game.gameplay.career.job_board import create_ferry_job
from game.gameplay.career.state import Career
from game.gameplay.career.transactions import compute_barge_fare, skip_turn, take_barge_home
from game.screens.career.career_session import CareerSession
from game.screens.career.load_sheet import LoadSheetScreen
from game.screens.career.widgets import MONEY_STYLE, build_career_chart, format_money
from game.ui import theme
from game.ui.buttons import Button, ListItem
from game.ui.chart import StripPicker, describe_strip
from game.ui.labels import Heading, Label
from game.ui.layout import Column, Row, ScrollView
from game.ui.pages import Dialog, Page
from game.ui.screen_stack import Screen
from game.ui.widget import Widget
from game.world.strip import Strip


def build_wait_item(session: CareerSession) -> Widget:
    return ListItem(
        "Wait two hours",
        lambda: _save_and_show_hub(session, skip_turn(session.career)),
        help_text="For another wind and other jobs.",
    )


def _save_and_show_hub(session: CareerSession, career: Career) -> None:
    session.save_career(career)
    session.show_hub()


class RelocationScreen(Screen):
    def __init__(self, session: CareerSession) -> None:
        self._session = session

    def build_widget(self) -> Widget:
        session, context = self._session, self._session.context
        rows: list[Widget] = [build_wait_item(session)]
        if not context.is_at_home:
            barge = ListItem(
                self._barge_title,
                self._confirm_barge,
                [Label(format_money(-compute_barge_fare(context)), MONEY_STYLE)],
                help_text="It takes a day, and never costs more than you have.",
            )
            rows.append(barge)
        _, *others = sorted(
            context.sites, key=partial(compute_strip_distance_m, context.current_strip)
        )
        rows += [Heading("Fly there empty"), *map(self._build_strip_item, others)]
        chart = build_career_chart(context, session.app.unit_formatter)
        picker = StripPicker(chart, others, self._get_focused_strip, self._plan_ferry, grow=True)
        body = Row([Column([ScrollView(rows)], grow=True), picker], theme.PADDING)
        return Page("Elsewhere", body, [Button("Back", self.on_back)], width=1020)

    @property
    def _barge_title(self) -> str:
        context = self._session.context
        return f"Barge to {context.find_base(context.gear).name}"

    def _confirm_barge(self) -> None:
        session, context = self._session, self._session.context
        text = f"It takes a day, and costs {format_money(compute_barge_fare(context))}."
        answers = [
            ("Take the barge", lambda: _save_and_show_hub(session, take_barge_home(context))),
            ("Not now", None),
        ]
        self.stack.push_screen(Dialog(self._barge_title, text, answers))

    def _build_strip_item(self, strip: Strip) -> Widget:
        context, unit_formatter = self._session.context, self._session.app.unit_formatter
        trailing = [
            Label(
                "New" if context.is_unvisited(strip) else "", theme.CAPTION.apply_tint(theme.GOLD)
            ),
            Label(
                unit_formatter.long_distance.format_quantity(
                    compute_strip_distance_m(context.current_strip, strip)
                ),
                theme.SMALL,
                "right",
                width=64,
            ),
        ]
        details = ". ".join(describe_strip(strip, unit_formatter))
        return ListItem(strip.name, partial(self._plan_ferry, strip), trailing, help_text=details)

    def _get_focused_strip(self) -> Strip:
        focused = self.stack.screen_state.focused_target
        label, context = getattr(focused and focused.control, "label", ""), self._session.context
        return next(
            (strip for strip in context.sites if strip.name == label), context.current_strip
        )

    def _plan_ferry(self, strip: Strip) -> None:
        self.stack.push_screen(
            LoadSheetScreen(self._session, create_ferry_job(self._session.context, strip))
        )
