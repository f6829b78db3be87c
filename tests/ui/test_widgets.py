"""Test the widgets through player input, without a window."""

from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.ui import theme
from game.ui.buttons import Button, ListItem, Tabs
from game.ui.fields import Selector, Slider, TextField, Toggle
from game.ui.font import Font
from game.ui.image_widgets import Meter
from game.ui.labels import Prompt, Text
from game.ui.layout import Column, ScrollView
from game.ui.overlay import Overlay
from game.ui.pages import Dialog, Page
from game.ui.screen_stack import Screen, ScreenStack

SIZES = [(1024, 600), (1280, 720), (2560, 1080), (3840, 2160), (200, 200)]
DEFAULT_CASES = ((1024, 600), 1.5), ((3840, 2160), 0.75)


class Form(Screen):
    def __init__(self):
        self.values = {"tab": 0, "on": False, "fruit": "a", "level": 0.5, "name": "Al"}
        self.pressed = []

    def build_widget(self):
        def bind_field(name):
            return self.values[name], lambda value: self.values.update({name: value})

        value, on_change = bind_field("level")
        rows = [
            Toggle("On", *bind_field("on")),
            Selector("Fruit", {"a": "Apple", "b": "Berry", "c": "Cherry"}, *bind_field("fruit")),
            Slider("Level", value, 0, 1, 0.1, on_change),
            TextField("Name", *bind_field("name"), max_length=6),
            ListItem("Locked", lambda: self.pressed.append("locked"), enabled=False),
            *(ListItem(f"Row {n}", lambda n=n: self.pressed.append(n)) for n in range(30)),
        ]
        body = Column([Tabs(["One", "Two"], *bind_field("tab")), ScrollView(rows)])
        return Page(
            "Form", body, [Button("Reset", self.pressed.clear), Button("Back", self.on_back)]
        )


def open_form(size=(1280, 720), interface_size=1.0):
    overlay, form = Overlay(), Form()
    overlay.set_size(*size, interface_size)
    stack = ScreenStack(overlay)
    stack.push_screen(Screen())
    stack.push_screen(form)
    return overlay, stack, form


def send_navs(stack, navs):
    for nav in navs.split():
        stack.handle_nav(nav)


def get_focused_label(stack):
    return getattr(stack.screen_state.focused_target.control, "label", "tabs")


def find_control_rect(stack, label):
    return next(
        t.rect for t in stack.screen_state.targets if getattr(t.control, "label", "") == label
    )


def click_at(stack, x, y):
    stack.move_pointer((0, 0))
    stack.move_pointer((x, y), held=True)
    stack.handle_click()


def test_a_list_opens_with_its_focused_row_visible():
    _, stack, _ = open_form()
    screen = Screen()
    rows = [ListItem(f"Row {n}", print, autofocus=n == 25) for n in range(30)]
    screen.build_widget = lambda: Page("List", ScrollView(rows))
    stack.push_screen(screen)
    row = stack.screen_state.focused_target
    assert row.control.label == "Row 25"
    assert row.contains_visible_point((row.rect.centre_x, row.rect.bottom - 1))


def test_keys_alone_change_every_kind_of_field():
    _, stack, form = open_form()
    send_navs(stack, "right down accept down left down right right")
    assert form.values == {"tab": 1, "on": True, "fruit": "c", "level": 0.7, "name": "Al"}
    send_navs(stack, "right " * 9 + "next_tab")
    assert (form.values["level"], form.values["tab"]) == (1.0, 0)


@pytest.mark.parametrize(
    ("size", "interface_size"),
    [
        pytest.param(*case, marks=() if case in DEFAULT_CASES else pytest.mark.sweep)
        for case in product(SIZES, (0.75, 1.5))
    ],
)
def test_down_scrolls_to_every_row_and_wraps_around(size, interface_size):
    overlay, stack, _ = open_form(size, interface_size)
    visited = []
    for _ in range(36):
        stack.handle_nav("down")
        target = stack.screen_state.focused_target
        for corner in ((target.rect.x, target.rect.y + 1), (target.rect.x, target.rect.bottom - 1)):
            assert target.contains_visible_point(corner) and overlay.rect.contains_point(corner)
        visited.append(get_focused_label(stack))
    rows = [f"Row {n}" for n in range(30)]
    assert visited == ["On", "Fruit", "Level", "Name", *rows, "Reset", "tabs"]


def test_the_mouse_alone_presses_drags_and_scrolls():
    _, stack, form = open_form()
    slider = find_control_rect(stack, "Level")
    click_at(stack, slider.x + 30, slider.centre_y)
    assert form.values["level"] == 0.5
    stack.move_pointer((slider.right + 200, 5), held=True)
    assert form.values["level"] == 1.0
    stack.move_pointer((slider.right - 310, slider.centre_y))
    assert form.values["level"] == 1.0

    stack.handle_scroll(-100)
    last = find_control_rect(stack, "Row 29")
    click_at(stack, last.centre_x, last.centre_y)
    hidden = find_control_rect(stack, "Row 16")
    click_at(stack, hidden.centre_x, hidden.centre_y)
    assert form.pressed == [29]


def test_a_resting_pointer_leaves_the_focus_to_the_keys():
    _, stack, _ = open_form()
    row = find_control_rect(stack, "Row 1")
    stack.move_pointer((0, 0))
    stack.move_pointer((row.centre_x, row.centre_y))
    stack.handle_nav("down")
    stack.move_pointer((row.centre_x, row.centre_y))
    assert get_focused_label(stack) == "Row 2"


def test_text_editing_by_keyboard_by_gamepad_and_cancelled():
    _, stack, form = open_form()
    send_navs(stack, "down down down down accept")
    for character in "\bндж\x01-12345":
        stack.type_character(character)
    send_navs(stack, "accept")
    assert form.values["name"] == "Aндж-1"
    send_navs(stack, "accept left left right up accept")
    assert form.values["name"] == "AнджB"
    send_navs(stack, "accept left back")
    assert form.values["name"] == "AнджB" and stack.top_screen is form and not stack.is_typing


def test_a_letter_that_cannot_be_drawn_is_refused_with_the_reason_and_a_stored_one_is_kept():
    _, stack, form = open_form()
    form.values["name"] = "飛"
    send_navs(stack, "down down down down accept")
    stack.type_character("行")
    assert stack.screen_state.edit_text == "飛" and "Latin" in stack.screen_state.input_error
    send_navs(stack, "accept")
    assert form.values["name"] == "飛" and not stack.screen_state.input_error


def test_the_first_letter_typed_replaces_what_was_there():
    _, stack, form = open_form()
    send_navs(stack, "down down down down accept")
    for character in "Zoé":
        stack.type_character(character)
    send_navs(stack, "accept")
    assert form.values["name"] == "Zoé"


def test_back_closes_a_dialog_unanswered_and_the_focus_is_where_it_was():
    _, stack, form = open_form()
    send_navs(stack, "down down")
    dialog = Dialog("Sure?", "", [("No", None), ("Yes", lambda: form.pressed.append("yes"))])
    stack.push_screen(dialog)
    send_navs(stack, "right back")
    assert (stack.top_screen, form.pressed, get_focused_label(stack)) == (form, [], "Fruit")
    stack.push_screen(dialog)
    send_navs(stack, "right accept")
    assert (stack.top_screen, form.pressed) == (form, ["yes"])


def test_long_text_scrolls_by_keys():
    _, stack, _ = open_form()
    stack.push_screen(Dialog("Long", "word " * 700))
    send_navs(stack, "down")
    assert stack.screen_state.scroll_areas[0].offset > 0


def test_an_idle_screen_is_not_redrawn_until_its_meter_changes():
    reading = [0.0]

    class MeterScreen(Screen):
        def build_widget(self):
            return Meter(lambda: reading[0])

    _, stack, _ = open_form()
    stack.push_screen(MeterScreen())
    assert [stack.update_top_screen(0.1), stack.update_top_screen(0.1)] == [True, False]
    reading[0] = 0.5
    assert [stack.update_top_screen(0.1), stack.update_top_screen(0.1)] == [True, False]


def test_control_characters_are_not_markup():
    font = Font(1.0)
    with_controls = font.build_line_node("\x01slant\x01x\x02\x05g\x05", theme.BODY)
    with_spaces = font.build_line_node(" slant x  g ", theme.BODY)
    assert with_controls.get_tight_bounds() == with_spaces.get_tight_bounds()


@given(st.text(max_size=120), st.floats(60, 500), st.sampled_from([0.93, 1.0, 3.0]))
def test_any_text_wraps_within_its_width_and_loses_no_letter(text, width, scale):
    font = Font(scale)
    lines = font.wrap_text(text, theme.BODY, width)
    assert all(font.measure_width(line, theme.BODY) <= width + 1 for line in lines)
    assert "".join("".join(lines).split()) == "".join(text.split())
    truncated = font.truncate_text(text, theme.TITLE, width)
    assert font.measure_width(truncated, theme.TITLE) <= width + 4


def test_a_prompt_wraps_round_its_key_caps():
    font = Font(1.0)
    prompt = Prompt("Hold {throttle_up} to open the throttle, then {brake}", str.upper)
    assert prompt.measure_wrapped_width(font, 200) <= 201
    assert prompt.measure_height(font, 200) > prompt.measure_height(font, 900)
    assert Text("{brake}").measure_width(font) == font.measure_width("{brake}", theme.BODY)
