import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.common.errors import InputError
from game.common.toml_schema import read_struct
from game.sim.card import FlightCard

CANONICAL_TOML = (
    'seconds = 5\nmodel = "realistic"\n[start]\nheight_m = 30\n[[at]]\nt = 1\nair_brake = 0.5\n'
)


def read_card(directory, data):
    path = directory / "card.toml"
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return read_struct(path, FlightCard)


@pytest.mark.parametrize(
    "contents",
    [
        "\ufeff" + CANONICAL_TOML,
        CANONICAL_TOML.replace("\n", "\r\n"),
        CANONICAL_TOML.replace("\n", "\r"),
        CANONICAL_TOML.replace(" = ", "\u00a0=\u00a0"),
        CANONICAL_TOML.replace("\n", "  \n\t"),
        CANONICAL_TOML.upper(),
        CANONICAL_TOML.replace("air_brake", "Air-Brake").replace('"realistic"', '" Realistic "'),
    ],
)
def test_encoding_and_spelling_variants_are_equivalent_to_the_canonical_file(tmp_path, contents):
    assert read_card(tmp_path, contents) == read_card(tmp_path, CANONICAL_TOML)


@pytest.mark.parametrize(
    ("contents", "expected_phrases"),
    [
        ("", ["seconds", "missing"]),
        (
            CANONICAL_TOML.replace("height_m", "hieght_m"),
            ["start", "hieght_m", 'did you mean "height_m"'],
        ),
        (CANONICAL_TOML.replace("0.5", "5"), ["at[0].air_brake", "<= 1"]),
        (CANONICAL_TOML.replace("30", '"high"'), ["start.height_m", "expected a number"]),
        (CANONICAL_TOML.replace("30", "nan"), ["start.height_m", "finite"]),
        (CANONICAL_TOML.replace("realistic", "real"), ["model", "arcade, realistic"]),
        (CANONICAL_TOML.replace('"realistic"', "“realistic”"), ["line 2", "curly quotes"]),
        (CANONICAL_TOML.replace('"realistic"', '"realistic'), ["line 2", "quote", "missing"]),
        (CANONICAL_TOML.replace('"realistic"', "realistic"), ["line 2", "needs quotes"]),
        ("Seconds = 1\n" + CANONICAL_TOML, ["seconds", "twice"]),
        (CANONICAL_TOML + "pitch = 1\nhold_alt_m = 5", ["at[0]", "pitch or hold_alt_m"]),
        (CANONICAL_TOML.encode("utf-16"), ["UTF-16"]),
        (CANONICAL_TOML.encode("utf-16-le"), ["UTF-16"]),
        ("#" * 1_000_001, ["1 MB"]),
        ("a = " + "[" * 100_000, ["nested"]),
        ("a" + ".a" * 100_000 + " = 1", ["nested"]),
        ("seconds = " + "9" * 400, ["seconds"]),
    ],
    ids=lambda value: "-".join(value) if isinstance(value, list) else "",
)
def test_a_mistake_names_the_file_the_key_and_the_cause(tmp_path, contents, expected_phrases):
    with pytest.raises(InputError) as error:
        read_card(tmp_path, contents)
    for phrase in ["card.toml", *expected_phrases]:
        assert phrase in str(error.value)


@given(st.integers(0, len(CANONICAL_TOML)), st.integers(0, 8), st.text(max_size=6))
def test_any_small_edit_is_parsed_or_raises_input_error(
    tmp_path_factory, index, deleted_count, contents
):
    try:
        card = read_card(
            tmp_path_factory.getbasetemp(),
            CANONICAL_TOML[:index] + contents + CANONICAL_TOML[index + deleted_count :],
        )
    except InputError as error:
        assert "card.toml" in str(error)
    else:
        assert card.seconds >= 0
