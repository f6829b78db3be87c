"""The screen equivalent of `gravelbar files`."""

from collections import Counter

from game.app.file_check import FileReport, check_files
from game.common.paths import get_user_data_directory
from game.ui import theme
from game.ui.buttons import Button, ListItem
from game.ui.labels import Label, Text
from game.ui.layout import Column, ScrollView
from game.ui.pages import Dialog, Page
from game.ui.screen_stack import Screen
from game.ui.widget import Widget


class FileCheckScreen(Screen):
    def __init__(self) -> None:
        self.reports: list[FileReport] = []
        self.is_complete = False
        self._pending_reports = check_files()

    def on_frame(self, dt_s: float) -> None:
        """One file per frame, so that the window stays responsive."""
        if self.is_complete:
            return
        if report := next(self._pending_reports, None):
            self.reports.append(report)
        else:
            self.is_complete = True
        self.request_rebuild()

    def build_widget(self) -> Widget:
        failures = [report for report in self.reports if report.error]
        status = f"{len(self.reports)} checked, {len(failures)} unreadable"
        counts = Counter(report.category for report in self.reports if not report.error)
        totals = ", ".join(f"{name.replace('_', ' ')}: {count}" for name, count in counts.items())
        body = Column(
            [
                Label(status if self.is_complete else f"{status} so far", theme.STRONG),
                Text(f"In {get_user_data_directory()}", theme.SMALL),
                Text(totals.capitalize(), theme.SMALL),
                ScrollView([self._build_failure_item(report) for report in failures]),
            ]
        )
        footer = [Button("Back", self.on_back)]
        return Page(
            "Check stored files", body, footer, full_height=True, default_help="No file is changed."
        )

    def _build_failure_item(self, report: FileReport) -> ListItem:
        def show_details() -> None:
            text = f"{report.path}\n\n{cause}"
            self.stack.push_screen(Dialog("This file cannot be read", text, [("Back", None)]))

        cause = str(report.error).splitlines()[0]
        return ListItem(report.path.name, show_details, (), cause)
