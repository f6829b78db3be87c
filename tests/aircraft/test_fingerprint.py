import msgspec
import pytest

from game.aircraft.aircraft_file import load_aircraft
from game.aircraft.component_config import ControlTravel
from game.aircraft.fingerprint import compute_fingerprint
from game.storage.record_store import V1_FINGERPRINTS
from tests.record_setup import install_aircraft

# If one of these changes, every stored record of that aircraft becomes an earlier record.
EXPECTED_FINGERPRINTS = {
    ("ibex", "arcade"): "7ec7ab5b5c8be7f2",
    ("ibex", "realistic"): "c1cae423e087e8be",
    ("jaeger", "arcade"): "835cbed4ef8ba092",
    ("jaeger", "realistic"): "074e259ed7bc1c19",
    ("marten", "arcade"): "9be8b56044c4cde2",
    ("marten", "realistic"): "7506720d01774705",
    ("pipit", "arcade"): "a206ec9e6bce01a1",
    ("pipit", "realistic"): "f80a85d8cb7dbd3b",
}


def list_changed_models(aircraft):
    models = ("arcade", "realistic")
    return [
        model
        for model in models
        if compute_fingerprint(aircraft, model) != EXPECTED_FINGERPRINTS["pipit", model]
    ]


def test_shipped_aircraft_keep_their_fingerprints():
    actual = {
        (key, model): compute_fingerprint(load_aircraft(key), model)
        for key, model in EXPECTED_FINGERPRINTS
    }
    assert actual == EXPECTED_FINGERPRINTS
    assert actual["pipit", "arcade"] == V1_FINGERPRINTS["pipit", "arcade"]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ('"Pipit"', '"Other"', []),
        ("Light and nimble", "Nimble", []),
        ("pipit.glb", "ibex.glb", []),
        ('"keel"', '"body"', []),
        ("# at full power", "# another comment", []),
        ("thrust_n = 5000", "Thrust-N = 5e3", []),
        ("reverse_n = 0", "", []),
        ("[0, 1.8, 0.05]", "[-0.0, 1.8, 0.05]", []),
        ("thrust_n = 5000", "thrust_n = 5001", ["arcade"]),
        ("chord_share = 0.55", "chord_share = 0.5", ["realistic"]),
        ("empty_kg = 422", "empty_kg = 421", ["arcade", "realistic"]),
        ("reverse_n = 0", "reverse_n = 1", ["arcade", "realistic"]),
        ("[0.8, 1.1, 0.7]", "[0.7, 1.1, 0.7]", ["arcade", "realistic"]),
    ],
)
def test_only_a_parameter_that_the_model_reads_changes_the_fingerprint(old, new, expected):
    assert list_changed_models(install_aircraft("edited", (old, new))) == expected


def test_renamed_attributes_and_new_optional_keys_do_not_change_the_fingerprint():
    pipit = load_aircraft("pipit")
    keys = [field.encode_name for field in msgspec.structs.fields(ControlTravel)]
    fields = [(f"renamed_{key}", float, msgspec.field(name=key)) for key in reversed(keys)]
    later_schema = msgspec.defstruct("Later", [*fields, ("spoiler_deg", float, 10.0)], frozen=True)
    table = msgspec.to_builtins(pipit.travel)

    def replace_travel(**extra_keys):
        travel = msgspec.convert(table | extra_keys, later_schema)
        return msgspec.structs.replace(pipit, travel=travel)

    assert list_changed_models(replace_travel()) == []
    assert list_changed_models(replace_travel(spoiler_deg=5)) == ["arcade", "realistic"]
