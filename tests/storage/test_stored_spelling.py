"""Keys, tags and enumerated values that released files hold, whatever Python calls them."""

import json
import zlib
from pathlib import Path

import pytest

from game.storage.container_format import iter_sections, join_sections
from game.storage.region_file import REGION_FORMAT, encode_region, read_region
from game.storage.replays.files import REPLAY_FORMAT, encode_replay, read_replay

SAMPLES = Path(__file__).parents[1] / "samples"
SURFACES = ("grass", "gravel", "sand", "snow", "tundra", "rock", "water")


def read_sections(file_format, data):
    return [bytes(section) for section in iter_sections(file_format.extract_body(data, "test"))]


def assert_contains(actual, expected):
    """A later release may add keys."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_contains(actual[key], value)
    elif isinstance(expected, list):
        for pair in zip(actual, expected, strict=True):
            assert_contains(*pair)
    else:
        assert actual == expected


def expand_template(template, key, values):
    return [template | {key: value} for value in values]


@pytest.mark.parametrize("engine_kind", ["piston", "radial", "turboprop"])
def test_a_replay_keeps_every_released_key_tag_and_value(tmp_path, engine_kind):
    sections = read_sections(REPLAY_FORMAT, (SAMPLES / "v2.replay").read_bytes())
    label, metadata = json.loads(sections[0]), json.loads(zlib.decompress(sections[1]))
    touchdown, liftoff, damage, crash = metadata["events"]
    causes = ("water", "hard_landing", "wing_strike", "nose_over", "ground", "tree", "boulder")
    metadata["events"] = [
        *expand_template(touchdown, "surface", SURFACES),
        liftoff,
        *expand_template(damage, "part", ("left_leg", "right_leg", "propeller")),
        *expand_template(crash, "cause", (*causes, "building")),
    ]
    metadata["aircraft"]["engine"] |= {"kind": engine_kind, "reverse_n": 100}
    metadata["field_slope_deg"] = 3
    sections[1] = zlib.compress(json.dumps(metadata).encode())
    (path := tmp_path / "a.replay").write_bytes(REPLAY_FORMAT.add_header(join_sections(sections)))

    rewritten = read_sections(REPLAY_FORMAT, encode_replay(read_replay(path)))
    assert_contains(json.loads(zlib.decompress(rewritten[1])), metadata)
    assert_contains(json.loads(rewritten[0]) | {"saved": label["saved"]}, label)
    assert "saved" in json.loads(rewritten[0])


def test_a_region_keeps_every_released_key_and_value(tmp_path):
    sample = SAMPLES / "v1-player-directory" / "regions" / "0-v1.region"
    sections = read_sections(REGION_FORMAT, sample.read_bytes())
    header = json.loads(zlib.decompress(sections[0]))
    strip, prop = header["strips"][0], header["props"][0]
    strip_kinds = ("village_field", "gravel_bar", "beach", "forest_slot", "ridge_top", "uphill")
    prop_kinds = ("windsock", "marker", "cabin", "house", "hangar", "drums", "tent", "smoke")
    header["strips"] = [
        *expand_template(strip, "kind", strip_kinds),
        *expand_template(strip, "surface", SURFACES),
    ]
    header["props"] = expand_template(prop, "kind", prop_kinds)
    sections[0] = zlib.compress(json.dumps(header).encode())
    (path := tmp_path / "a.region").write_bytes(REGION_FORMAT.add_header(join_sections(sections)))

    rewritten = read_sections(REGION_FORMAT, encode_region(read_region(path)))
    assert_contains(json.loads(zlib.decompress(rewritten[0])), header)
