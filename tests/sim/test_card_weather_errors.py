"""The errors for a clock time in `hour`, and for the menu's "changing" as a card's preset."""

import pytest

from game.common.errors import InputError
from game.sim.card import load_card


def load_card_text(tmp_path, text):
    path = tmp_path / "card.toml"
    path.write_text(f"seconds = 1\n{text}\n")
    return load_card(path)


@pytest.mark.parametrize(
    ("value", "expected_spelling"),
    [
        ("18:30", "hour = 18.5"),
        ('"18:30"', "hour = 18.5"),
        ("18:30:00", "hour = 18.5"),
        ("'6:30 PM'", "hour = 18.5"),
        ("12:15am", "hour = 0.25"),
        ("06:20  # dawn", "hour = 6.333"),
        ("25:70", "0 to 24, such as 18.5 for 18:30"),
    ],
)
def test_a_clock_time_error_has_the_line_and_the_spelling(tmp_path, value, expected_spelling):
    with pytest.raises(InputError, match=r"line 3: `hour = .*not a clock time") as error:
        load_card_text(tmp_path, f"[weather]\nhour = {value}")
    assert str(error.value).endswith(f"write {expected_spelling}")


def test_a_clock_time_in_an_inline_table_is_diagnosed(tmp_path):
    with pytest.raises(InputError, match=r"line 2: .*write hour = 18\.5"):
        load_card_text(tmp_path, "weather = { Hour = 18:30 }")


def test_a_clock_time_in_a_comment_is_valid(tmp_path):
    card = load_card_text(tmp_path, "[weather]\nhour = 18.5  # hour = 18:30")
    assert card.weather.hour == 18.5


@pytest.mark.parametrize("text", ['[weather]\npreset = "changing"', 'Weather.Preset = "Changing"'])
def test_the_changing_preset_error_names_the_front_table(tmp_path, text):
    with pytest.raises(InputError, match=r"\[weather\.front\]"):
        load_card_text(tmp_path, text)
