"""The keys and mouse buttons that are held, and those pressed since the last frame."""

from itertools import combinations
from typing import Self

from game.storage.actions import Section
from game.storage.bindings.input_names import (
    MAIN_KEY_BY_NUMPAD_KEY,
    MODIFIER_KEYS,
    join_combination,
)

ButtonId = tuple[Section, str]  # A key is named by its position on a US keyboard.


class ButtonPress(tuple[Section, str]):
    """One press, with the modifiers that were held when it began.

    It equals the ButtonId of the main key, so menus and text entry ignore modifiers and treat the
    number pad as the main keys.
    """

    name: str  # distinguishes the number pad
    modifiers: tuple[str, ...]
    candidates: list[ButtonId]  # every input that the press can match, the most specific first
    is_released = False

    def __new__(cls, section: Section, name: str, modifiers: tuple[str, ...]) -> Self:
        press = super().__new__(cls, (section, MAIN_KEY_BY_NUMPAD_KEY.get(name, name)))
        press.name, press.modifiers = name, modifiers
        press.candidates = [
            (section, join_combination(subset, key))
            for key in dict.fromkeys((name, press[1]))
            for count in range(len(modifiers), -1, -1)
            for subset in combinations(modifiers, count)
        ]
        return press


class ButtonState:
    def __init__(self) -> None:
        self.held: dict[ButtonId, ButtonPress] = {}
        self._pressed: list[ButtonPress] = []
        self._typed_text = ""

    def press_button(self, section: Section, name: str) -> None:
        if (section, name) not in self.held:  # Ignore the system's auto-repeat.
            modifiers = tuple(key for key in MODIFIER_KEYS if (section, key) in self.held)
            press = self.held[section, name] = ButtonPress(section, name, modifiers)
            self._pressed.append(press)

    def release_button(self, section: Section, name: str) -> None:
        if press := self.held.pop((section, name), None):
            press.is_released = True

    def type_character(self, character: str) -> None:
        if character.isprintable() or character == "\b":
            self._typed_text += character

    def drain_typed_text(self) -> str:
        typed_text, self._typed_text = self._typed_text, ""
        return typed_text

    def release_all(self) -> None:
        self.held.clear()
        self._pressed.clear()

    def drain_presses(self) -> list[ButtonPress]:
        pressed, self._pressed = self._pressed, []
        return pressed
