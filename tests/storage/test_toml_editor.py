"""Editing keys.toml and settings.toml in randomly generated TOML spellings."""

import json
import random
import re
import tomllib

import pytest

from game.autopilot.assists import Assists
from game.storage.bindings.binding import Binding
from game.storage.bindings.layers import get_builtin_bindings
from game.storage.bindings.store import BindingStore
from game.storage.settings import SettingsStore

KEYS = {
    "keyboard": {"brake": "t", "camera": ["y", "#"]},
    "gamepad": {
        "pitch": {"input": "left_y", "invert": True},
        "roll": [{"input": "left_x", "curve": 0.3}],
    },
}


def generate_toml(data, rng):
    """Spell each table of `data` inline, with dotted keys or as a section, in a random order."""
    sections = {(): []}

    def format_key(key):
        return rng.choice([key, key.title(), f'"{key}"', f"'{key}'"])

    def format_inline(value):
        if isinstance(value, dict):
            pairs = (f"{format_key(key)} = {format_inline(item)}" for key, item in value.items())
            return "{" + ", ".join(pairs) + "}"
        if isinstance(value, list):
            separator = rng.choice([", ", f", # note {rng.random()} ]\n"])
            return "[" + separator.join(map(format_inline, value)) + "]"
        return json.dumps(value)

    def add_table(table, header, prefix):
        for key, value in table.items():
            path, style = (*prefix, format_key(key)), rng.choice(["inline", "dotted", "section"])
            name = ".".join(header + path)
            if isinstance(value, dict) and style == "dotted":
                add_table(value, header, path)
            elif isinstance(value, dict) and style == "section":
                sections[header + path] = [f"[{name}] # note {rng.random()}"]
                add_table(value, header + path, ())
            elif isinstance(value, list) and isinstance(value[0], dict) and style == "section":
                sections[header + path] = [f"[[{name}]]"]
                add_table(value[0], header + path, ())
            else:
                pair = f"{rng.choice(['.', ' . ']).join(path)} = {format_inline(value)}"
                sections[header].append(f"{pair}  # note {rng.random()}")

    add_table(data, (), ())
    while True:  # TOML forbids some orders of sections.
        root, *others = sections.values()
        rng.shuffle(others)
        text = "\n".join(line for section in [root, *others] for line in section)
        try:
            tomllib.loads(text)
        except tomllib.TOMLDecodeError:
            continue
        return text


def find_comments(text):
    return sorted(re.findall(r"# note \S+", text))


@pytest.mark.parametrize("seed", range(40))
def test_keys_can_be_edited_and_reset_in_any_spelling(player_home, seed):
    rng, path = random.Random(seed), player_home / "keys.toml"
    text = generate_toml(KEYS, rng)
    path.write_text(text)
    store = BindingStore()
    assert store.errors == []
    expected = {section: dict(actions) for section, actions in store.bindings.items()}
    edits = [
        ("keyboard", "brake", (Binding("8"), Binding("\\"))),
        ("keyboard", "chart", (Binding("7"),)),
        ("gamepad", "pitch", (Binding("left_y", dead_zone=0.2),)),
        ("gamepad", "roll", ()),
        ("joystick", "yaw", (Binding("axis_9", device='a "b"'),)),
    ]
    for section, action, bindings in rng.sample(edits, rng.randrange(4)):
        store.bind_action(section, action, bindings)
        expected[section][action] = bindings
        assert (store.bindings, store.errors) == (expected, [])
    for section in rng.sample(["keyboard", "gamepad", "joystick"], 3):
        store.reset_bindings(section)
        expected[section] = get_builtin_bindings()[section]
        assert (store.bindings, store.errors) == (expected, [])
    assert find_comments(path.read_text()) == find_comments(text)


@pytest.mark.parametrize("seed", range(20))
def test_settings_can_be_edited_in_any_spelling(player_home, seed):
    rng, path = random.Random(seed), player_home / "settings.toml"
    names = Assists.__struct_fields__
    data = {"assists": dict.fromkeys(names[:2], True), "vsync": False, "units": "metric"}
    text = generate_toml(dict(rng.sample(list(data.items()), rng.randint(1, 3))), rng)
    path.write_text(text)
    store = SettingsStore()
    store.update_settings(
        assists=Assists(**dict.fromkeys(names, False)), units="knots", sensitivity=1.25
    )
    reloaded = SettingsStore()
    assert store.errors == reloaded.errors == []
    assert reloaded.current == store.current
    assert reloaded.current.sensitivity == 1.25
    assert find_comments(path.read_text()) == find_comments(text)
