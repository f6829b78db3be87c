"""The logbook screen, and the ending shown once every strip has been visited."""

from msgspec.structs import replace

from game.gameplay.career.career_config import load_career_config, load_job_kinds
from game.gameplay.career.state import Career, LogEntry
from game.screens.career.career_session import CareerSession
from game.screens.career.widgets import (
    MONEY_STYLE,
    MUTED_STYLE,
    LeftAlignedPage,
    build_statistic,
    format_flight_time,
    format_money,
)
from game.ui import theme
from game.ui.buttons import Button, Tabs
from game.ui.canvas import Canvas
from game.ui.image_widgets import CustomPaint
from game.ui.labels import Heading, Label, Text
from game.ui.layout import Column, Divider, Row, ScrollView
from game.ui.pages import Page
from game.ui.rect import Rect
from game.ui.screen_stack import Screen
from game.ui.title_art import paint_emblem
from game.ui.unit_formatting import format_duration
from game.ui.widget import Widget
from game.world.strip import Strip

_FLIGHTS_PER_PAGE = 40
_TABS = ("Flights", "Strips", "Reputation")
_ROW_STYLE = theme.Style(16)


def _build_totals(career: Career) -> list[Widget]:
    return [
        build_statistic("Flights", f"{career.flight_count:,}"),
        build_statistic("Flown", format_flight_time(career.flight_time_s)),
        build_statistic("Earned", format_money(career.earned), MONEY_STYLE),
    ]


def _build_check_mark(done: bool) -> Widget:
    def paint_mark(canvas: Canvas, rect: Rect) -> None:
        x, y = rect.centre_x, rect.centre_y
        canvas.draw_disc((x, y), 9, theme.TEAL if done else theme.NEAR_BLACK)
        if done:
            canvas.draw_line(
                [(x - 4.5, y), (x - 1, y + 3.5), (x + 4.5, y - 3.5)], theme.NEAR_BLACK, 2.2
            )

    return CustomPaint(22, paint_mark, width=22)


class LogbookScreen(Screen):
    def __init__(self, session: CareerSession) -> None:
        self._session, self._tab, self._page = session, 0, 0

    def build_widget(self) -> Widget:
        career = self._session.career
        rows = (self._build_flight_rows, self._build_strip_rows, self._build_reputation_rows)[
            self._tab
        ]()
        body = [
            Row([*_build_totals(career), build_statistic("Reputation", str(career.reputation))]),
            Tabs(_TABS, self._tab, self._open_tab),
            ScrollView(rows, key=f"{self._tab} {self._page}"),
        ]
        buttons = [Button("Back", self.on_back)]
        if self._tab == 0 and len(career.log) > _FLIGHTS_PER_PAGE:
            buttons.insert(0, Button("Turn the page", self._show_next_page))
        return Page(
            "Logbook", Column(body), buttons, full_height=True, subtitle=career.pilot, width=900
        )

    def _open_tab(self, tab: int) -> None:
        self._tab = tab

    def _show_next_page(self) -> None:
        has_next = (self._page + 1) * _FLIGHTS_PER_PAGE < len(self._session.career.log)
        self._page = self._page + 1 if has_next else 0

    def _build_flight_rows(self) -> list[Widget]:
        log = self._session.career.log[::-1][self._page * _FLIGHTS_PER_PAGE :][:_FLIGHTS_PER_PAGE]
        return [self._build_entry_row(entry) for entry in log] or [
            Text("The first page is blank.", MUTED_STYLE)
        ]

    def _build_entry_row(self, entry: LogEntry) -> Widget:
        route = f"{entry.origin} to {entry.destination}"
        if entry.incident:
            route = f"{entry.incident}, out of {entry.origin}"
        return Row(
            [
                Label(f"Day {entry.day}", theme.SMALL, width=58),
                Label(entry.job, theme.Style(16, "Semibold"), width=124),
                Label(
                    route,
                    _ROW_STYLE.apply_tint(theme.PALE_GREY if entry.incident else theme.CREAM),
                    grow=True,
                ),
                Label(entry.aircraft, theme.SMALL, width=60),
                Label(format_duration(entry.flight_time_s), theme.SMALL, "right", width=44),
                Label(entry.grade or "–", theme.STRONG, "centre", width=30),
                Label(
                    format_money(entry.pay), _ROW_STYLE.apply_tint(theme.GOLD), "right", width=64
                ),
            ]
        )

    def _build_strip_rows(self) -> list[Widget]:
        session, length = self._session, self._session.app.unit_formatter.length

        def build_row(strip: Strip) -> Widget:
            details = Label(
                f"{length.format_quantity(strip.length_m)} of {strip.surface}", theme.SMALL
            )
            name = Label(strip.name, theme.STRONG, grow=True)
            return Row([_build_check_mark(not session.context.is_unvisited(strip)), name, details])

        rows = [*map(build_row, session.region.strips)]
        half = (len(rows) + 1) // 2
        columns = [Column(part, theme.PADDING, grow=True) for part in (rows[:half], rows[half:])]
        return [Row(columns, 2 * theme.MARGIN, align_top=True)]

    def _build_reputation_rows(self) -> list[Widget]:
        reputation = self._session.career.reputation

        def build_row(name: str, description: str, min_reputation: int) -> Widget:
            cells = [
                Label(name, theme.STRONG, width=160),
                Label(description, theme.SMALL, grow=True),
            ]
            return Row(
                [
                    _build_check_mark(reputation >= min_reputation),
                    *cells,
                    Label(str(min_reputation), theme.STRONG),
                ]
            )

        return [
            Heading("Work"),
            *(
                build_row(kind.name, kind.description, kind.min_reputation)
                for kind in load_job_kinds()
            ),
            Heading("Each name that you earn opens harder strips"),
            *(build_row(rank.name, "", rank.min_reputation) for rank in load_career_config().ranks),
        ]


class EndingScreen(Screen):
    input_delay_s = 1.0

    def __init__(self, session: CareerSession) -> None:
        self._session = session

    def build_widget(self) -> Widget:
        career, region = self._session.career, self._session.region

        def draw_emblem(canvas: Canvas, rect: Rect) -> None:
            paint_emblem(canvas, (rect.centre_x, rect.centre_y), 52)

        story = (
            f"There are {len(region.strips)} places on {region.name} where an aircraft can be put "
            "down, and your tyre marks are on all of them. Tonight every radio on the island is "
            "passing it on. Tomorrow someone will need stove oil."
        )
        rows = [
            CustomPaint(112, draw_emblem),
            Label(career.pilot, theme.READOUT.apply_tint(theme.GOLD), "centre"),
            Text(story, theme.BODY, "centre"),
            Divider(),
            Row(_build_totals(career)),
        ]
        continue_button = Button("Fly on", self.on_back, primary=True)
        page = Page(
            "Every strip",
            ScrollView(rows, theme.GAP),
            [continue_button],
            subtitle=f"Day {career.day}",
            width=490,
        )
        return LeftAlignedPage(page)

    def on_back(self) -> None:
        self._session.save_career(replace(self._session.career, ending_seen=True))
        super().on_back()
