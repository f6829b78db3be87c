"""Moving a load on the load sheet, by keys, a gamepad and the mouse."""

import pytest
from msgspec.structs import replace

from game.screens.career.load_sheet import LoadSheetScreen
from tests.app.app_driver import click_on, tap_keys
from tests.career_helpers import get_sample_load_sheet
from tests.input.virtual_device import make_gamepad
from tests.screens.test_career_screens import open_career, save_career
from tests.stress.monkey import disable_rendering

SEED = 1


@pytest.fixture
def screen(app, monkeypatch):
    disable_rendering(monkeypatch)
    app.settings.current = replace(app.settings.current, model="realistic")
    open_career(app, save_career())
    session = app.stack.top_screen.session
    job = replace(get_sample_load_sheet("freight").job, max_units=5)
    screen = LoadSheetScreen(session, job)
    app.stack.push_screen(screen)
    app.update_frame(0.0)
    return screen


def get_pixel(app, label):
    targets = app.stack.screen_state.targets
    rect = next(t.rect for t in targets if getattr(t.control, "label", "") == label)
    return rect.centre_x * app.overlay.font.scale, rect.centre_y * app.overlay.font.scale


def focus_station(app, label):
    for key in ("arrow_down",) * 8:
        tap_keys(app, key)
        if hasattr(app.stack.screen_state.focused_target.control, "capacity"):
            break
    for key in ("arrow_left",) * 2 + ("arrow_right",) * 2:
        if app.stack.screen_state.focused_target.control.label != label:
            tap_keys(app, key)


def test_the_stations_need_no_scrolling_in_a_small_window(app, screen):
    for size in ((960, 540), (854, 480)):
        app.overlay.set_size(*size)
        app.stack.request_rebuild()
        app.update_frame(0.0)
        assert [area.max_offset for area in app.stack.screen_state.scroll_areas] == [0], size
        assert app.overlay.rect.height * app.overlay.font.scale == pytest.approx(size[1])


def test_keys_move_units_aft_and_the_flight_is_allowed_with_a_warning(app, screen):
    assert screen.sheet.stowage.counts == (3, 2, 0) and not screen.sheet.balance_warning
    focus_station(app, "Forward bay")
    tap_keys(app, "enter", "arrow_right", "arrow_right", "enter", "enter")
    assert screen.sheet.stowage.counts == (1, 2, 2)
    assert screen.sheet.balance_warning.startswith("Tail-heavy")
    app.update_frame(0.02)
    target = app.stack.screen_state.focused_target
    assert target.rect.bottom <= target.scroll_state.rect.bottom + 1
    take_off, _ = screen.sheet.balance_points
    click_on(app, "Take off")
    app.update_frame(0.05)
    snapshot = app.stack.top_screen.flight.mission.snapshot
    assert (snapshot.mass_kg, snapshot.cg_forward_m) == pytest.approx(take_off[:2], rel=0.001)


@pytest.mark.sweep
def test_a_gamepad_moves_a_unit_and_its_back_button_first_clears_the_selection(app, screen):
    focus_station(app, "Forward bay")
    pad = make_gamepad()
    pad.plug_in(app.input.devices)
    for button in ("a", "dpad_right", "a", "b"):
        pad.tap_button(button)
        app.update_frame(0.02), app.update_frame(0.02)
    assert app.stack.top_screen is screen and screen.sheet.stowage.counts == (2, 3, 0)


@pytest.mark.sweep
def test_the_mouse_drags_a_unit_and_restow_returns_to_the_default(app, screen):
    focus_station(app, "Forward bay")  # scrolls the stations into view
    click_on(app, "Forward bay")
    for label in ("Rear seat", "Baggage"):
        app.stack.move_pointer(get_pixel(app, label), held=True)
    assert screen.sheet.stowage.counts == (2, 2, 1)
    click_on(app, "Restow")
    assert screen.sheet.stowage.counts == (3, 2, 0)
