from game.ui.pages import Dialog
from tests.player_directory import install_v1_player_directory
from tests.screens.test_controls_and_settings import MenuDriver


def test_settings_leads_to_a_check_that_lists_each_unreadable_file(player_home):
    menus = MenuDriver()
    install_v1_player_directory(player_home)
    (player_home / "replays" / "broken.replay").write_bytes(b"broken")
    menus.press_key("tab", "tab")
    menus.choose_item("Check stored files")
    screen = menus.stack.top_screen
    for _ in range(30):
        menus.step_frame()
    assert screen.is_complete and len(screen.reports) == 17
    assert [report.error for report in screen.reports if report.error] == ["not a Gravelbar replay"]
    menus.choose_item("broken.replay")
    assert isinstance(menus.stack.top_screen, Dialog)
