import pytest

from game.common.errors import InputError
from game.sim.card import load_card


@pytest.mark.parametrize(
    ("line", "cause", "correction"),
    [
        (r'aircraft = "C:\Users\me\a.toml"', "backslash", r"aircraft = 'C:\Users\me\a.toml'"),
        (r'aircraft = "planes\tern.toml"', "backslash", r"aircraft = 'planes\tern.toml'"),
        (r'brake = "\"', "backslash", r"brake = '\'"),
        (r"""brake = "it's\"""", "backslash", r'''brake = "it's\\"'''),
        ("mass_kg = 1,5  # 2,5", "decimal separator", "mass_kg = 1.5"),
        ("mass_kg = 1,500", "thousands", "mass_kg = 1.500, or 1500"),
        ('a = { b = "x=1,5", c = 0,15 }', "decimal separator", 'a = { b = "x=1,5", c = 0.15 }'),
        ("throttle = .5", "digit before", "throttle = 0.5"),
        ("throttle = 5.", "digit after", "throttle = 5.0"),
        ("from_deg = 090", "leading zero", "from_deg = 90"),
        ("pitch = −0.5", "minus sign", "pitch = -0.5"),
        ("size_m = [1, –.5]", "minus sign", "size_m = [1, -0.5]"),
        ("assists = True", "lower case", "assists = true"),
        ("model: arcade", "separated by =", 'model = "arcade"'),
        ("[at]\nt = 0", "double brackets", "[[at]]"),
        ("[at]\nt = 0\n[at]\nt = 1", "double brackets", "[[at]]"),
    ],
)
def test_error_names_line_cause_and_correct_spelling(tmp_path, line, cause, correction):
    path = tmp_path / "card.toml"
    path.write_text(f"seconds = 1\n\n{line}\n", "utf-8")
    with pytest.raises(InputError) as error:
        load_card(path)
    message = str(error.value)
    assert f"{path}: line 3: " in message
    assert cause in message
    assert f"write {correction}" in message


@pytest.mark.parametrize("value", [r"'planes\tern.toml'", r'"planes\\tern.toml"'])
def test_suggested_path_spellings_are_accepted(tmp_path, value):
    path = tmp_path / "card.toml"
    path.write_text(f'seconds = 1\naircraft = {value}  # not "planes\\tern.toml"')
    assert load_card(path).aircraft == r"planes\tern.toml"


@pytest.mark.parametrize("line_ending", ["\n", "\r\n", "\r"])
def test_windows_1252_error_names_line_and_utf8(tmp_path, line_ending):
    path = tmp_path / "card.toml"
    path.write_bytes(f"seconds = 1{line_ending}# Café{line_ending}".encode("cp1252"))
    with pytest.raises(InputError, match=r"line 2: .*0xE9.*save the file as UTF-8"):
        load_card(path)
