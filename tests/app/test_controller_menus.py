"""Every control on every menu page can be focused with a controller's default buttons."""

from game.screens.career.hub import HubScreen
from game.screens.title import GAME_MODES
from game.ui.buttons import Tabs
from tests.app.app_driver import open_offscreen_app, run_until, start_run
from tests.app.controller_rigs import FRAME_S, parametrize_rigs
from tests.app.menu_walker import find_routes, focus_control


def check_pages(rig):
    """Assert that each tab of the top screen has no unreachable control."""
    stack = rig.app.stack
    controls = (target.control for target in stack.screen_state.targets)
    tabs = next((control for control in controls if isinstance(control, Tabs)), None)
    for _ in tabs.labels if tabs else [None]:
        routes = find_routes(rig)
        unreachable = [
            target.control
            for index, target in enumerate(stack.screen_state.targets)
            if index not in routes and getattr(target.control, "key_focusable", True)
        ]
        assert not unreachable, stack.top_screen
        if tabs:
            rig.hold_button("next_tab")  # The live view of devices ignores a tap.


def open_item(rig, label):
    parent = rig.app.stack.top_screen
    focus_control(rig, label)
    rig.press_buttons("accept")
    assert rig.app.stack.top_screen is not parent, label
    check_pages(rig)


def visit_items(rig, *labels):
    """Open each of `labels` from the previous one's screen, then go back."""
    parent = rig.app.stack.top_screen
    for label in labels:
        open_item(rig, label)
    rig.press_buttons(*["back"] * len(labels))
    assert type(rig.app.stack.top_screen) is type(parent), labels


@parametrize_rigs(None)
def test_every_menu_page_is_fully_reachable(player_home, create_rig):
    with open_offscreen_app(player_home, size=(640, 360)) as app:
        app.show_title()
        app.update_frame(FRAME_S)
        rig = create_rig(app)
        check_pages(rig)
        for label in GAME_MODES:
            visit_items(rig, label)
        visit_items(rig, "Settings")
        visit_items(rig, "Controls")

        open_item(rig, "Career")
        open_item(rig, "Begin")
        assert isinstance(app.stack.top_screen, HubScreen)
        for label in ("Logbook", "Elsewhere", "Hangar"):
            visit_items(rig, label)
        run_until(app, lambda: app.stack.top_screen.session.board.is_complete)
        visit_items(rig, app.stack.screen_state.targets[0].control.label)

        start_run(app)
        rig.press_buttons("pause")
        check_pages(rig)
