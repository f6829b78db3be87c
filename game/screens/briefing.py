"""The briefing page and the autopilot demonstration, shared by lessons and challenges."""

from collections.abc import Callable, Sequence

from game.app.app import App
from game.screens.flight import FlightScreen
from game.screens.pause import MenuItem
from game.ui import theme
from game.ui.buttons import Button
from game.ui.labels import Prompt
from game.ui.layout import ScrollView
from game.ui.pages import Page
from game.ui.screen_stack import Screen
from game.ui.toasts import Toast
from game.ui.widget import Widget

_SHOW_ME_HELP = "The autopilot flies it while you watch."


def build_briefing_page(
    screen: Screen,
    title: str,
    aside: str,
    body: Sequence[Widget],
    on_start: Callable[[bool], object],
) -> Page:
    """`on_start` receives True for an autopilot demonstration, and False for a piloted flight."""
    buttons = [
        Button("Back", screen.on_back),
        Button("Show me", lambda: on_start(True), help_text=_SHOW_ME_HELP),
        Button("Fly", lambda: on_start(False), primary=True),
    ]
    return Page(title, ScrollView(body, theme.PADDING), buttons, subtitle=aside, width=760)


def build_prompts(app: App, paragraphs: Sequence[str]) -> list[Widget]:
    return [Prompt(paragraph, app.get_key_label) for paragraph in paragraphs]


def make_demonstration_item(screen: FlightScreen) -> MenuItem:
    return MenuItem("Show me", lambda: screen.restart_flight(autopilot=True))


def show_autopilot_notice(screen: FlightScreen) -> None:
    if not screen.flight.piloted:
        detail = f"Press {screen.app.get_key_label('restart')} when you want to try it yourself"
        screen.app.toasts.show_toast(Toast("The autopilot is flying", detail, 4.0))
