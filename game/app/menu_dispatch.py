"""Dispatches a frame's menu actions, typed text and pointer position to the top screen."""

from typing import cast, get_args

from game.app.window import Size
from game.input.player import InputFrame, PlayerInput
from game.ui.rect import Rect
from game.ui.screen_stack import ScreenStack
from game.ui.widget import NavAction

_SCROLL_STEPS = {"scroll_up": 1, "scroll_down": -1}


def dispatch_menu_input(
    stack: ScreenStack, player_input: PlayerInput, input_frame: InputFrame, window_px: Size
) -> None:
    pixel = Rect(0, 0, *window_px).from_ndc(*player_input.pointer) if player_input.pointer else None
    stack.move_pointer(pixel, player_input.is_pointer_down)
    for character in input_frame.typed_text:
        stack.type_character(character)
    for action in input_frame.menu_actions:
        if action in get_args(NavAction):
            stack.handle_nav(cast(NavAction, action))
        elif action == "click":
            stack.handle_click()
        else:
            stack.handle_scroll(_SCROLL_STEPS[action])


def dispatch_shortcuts(stack: ScreenStack, actions: list[str]) -> None:
    for action in actions:
        if shortcut := stack.top_screen.get_shortcuts().get(action):
            shortcut()
