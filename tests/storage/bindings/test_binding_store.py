import tomllib

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from game.common.errors import InputError
from game.storage.actions import ACTIONS, SECTIONS, list_actions
from game.storage.bindings import store as store_module
from game.storage.bindings.binding import Binding, get_physical_controls
from game.storage.bindings.layers import get_builtin_bindings, get_shipped_keys_path, load_bindings
from game.storage.bindings.store import BindingStore


@pytest.fixture
def path(player_home):
    return player_home / "keys.toml"


def get_input_names(store, action, section="keyboard"):
    return [binding.input for binding in store.bindings[section][action]]


def test_the_shipped_file_names_every_action_and_agrees_with_the_built_in_bindings():
    table = tomllib.loads(get_shipped_keys_path().read_text("utf-8"))
    assert {name for section in SECTIONS for name in table[section]} == set(ACTIONS)
    assert load_bindings([get_shipped_keys_path()], {}) == (get_builtin_bindings(), [])


@pytest.mark.parametrize("key", ["i", "at:i"])
def test_a_stored_binding_keeps_the_key_of_a_newer_action(path, key):
    path.write_text(f'version = 1\n[keyboard]\nbrake = "{key}"\n', "utf-8")
    bindings, errors = load_bindings([get_shipped_keys_path(), path], {})
    assert not errors
    assert (bindings["keyboard"]["brake"], bindings["keyboard"]["starter"]) == ((Binding(key),), ())


def test_defaults_bind_physical_keys_and_use_no_modifier():
    names = [b.input for bound in get_builtin_bindings()["keyboard"].values() for b in bound]
    assert all(len(name) > 1 for name in names)
    assert not [name for name in names if name.endswith(("shift", "control", "alt"))]


def test_the_players_file_holds_only_changes_and_never_hides_the_shipped_one(
    path, tmp_path, monkeypatch
):
    shipped = tmp_path / "shipped.toml"
    shipped.write_text(get_shipped_keys_path().read_text("utf-8"), "utf-8")
    monkeypatch.setattr(store_module, "get_shipped_keys_path", lambda: shipped)
    store = BindingStore()
    store.bind_action("keyboard", "brake", [Binding("at:w")])
    assert tomllib.loads(path.read_text()) == {"version": 1, "keyboard": {"brake": "at:w"}}
    shipped.write_text(shipped.read_text("utf-8").replace('"page_up"]', '"t"]'), "utf-8")
    assert store.reload_if_edited() and not store.reload_if_edited()
    assert get_input_names(store, "throttle_up") == ["t"]


def test_a_letter_binds_only_the_key_with_that_label(path):
    path.write_text('[keyboard]\nbrake = "w"')
    store = BindingStore()
    assert get_input_names(store, "throttle_up") == ["page_up"]
    store.set_layout({"w": "z", "z": "w"})
    assert get_input_names(store, "throttle_up") == ["at:w", "page_up"]
    assert get_input_names(store, "reverse") == []


def test_editing_keeps_comments_spelling_and_line_ends(path):
    text = '# mine\n[Keyboard]\nThrottle-Up = "T"  # thumb\nchart = "u"  # near\n# end\n'
    path.write_bytes(("\ufeff" + text.replace("\n", "\r\n")).encode())
    store = BindingStore()
    store.bind_action("keyboard", "throttle_up", [Binding("at:i")])
    store.reset_bindings("keyboard", "chart")
    saved = path.read_bytes().decode()
    assert 'Throttle-Up = "at:i"  # thumb\r\n' in saved
    assert all(comment in saved for comment in ("# mine", "# near", "# end"))
    assert (get_input_names(store, "chart"), store.errors) == (["at:m"], [])


@pytest.mark.parametrize(
    "text",
    [
        'keyboard.chart = "u"\nkeyboard.help = 1\n',
        'keyboard = { chart = "u", help = 1 }',
        '[keyboard]\nchart = "u"\nhelp = 1',
        '[keyboard]\nchart = "u"\nhelp = 1\n[gamepad.pitch]\ninput = "right_y"\n',
    ],
)
def test_every_way_of_writing_a_table_can_be_edited(path, text):
    path.write_text(text)
    store = BindingStore()
    store.bind_action("keyboard", "brake", [Binding("1")])
    store.bind_action("gamepad", "pitch", [Binding("left_y", invert=True)])
    store.reset_bindings("keyboard", "chart")
    assert store.errors == []
    assert [get_input_names(store, name) for name in ("brake", "help", "chart")] == [
        ["1"],
        [],
        ["at:m"],
    ]
    assert store.bindings["gamepad"]["pitch"] == (Binding("left_y", invert=True),)


def test_a_broken_file_gives_what_it_can_and_is_never_overwritten(path):
    text = '[keyboard]\nbrake = "spcae"\nchart = "t"\nhelp = "u"\ncamera = "u"\n'
    path.write_text(text)
    store = BindingStore()
    assert len(store.errors) == 2
    actual = [get_input_names(store, name) for name in ("brake", "chart", "camera")]
    assert actual == [["space"], ["t"], ["at:c"]]
    with pytest.raises(InputError, match="spcae"):
        store.bind_action("gamepad", "brake", [Binding("y")])
    with pytest.raises(InputError):
        store.reset_bindings("keyboard")
    assert path.read_text() == text


def test_a_broken_shipped_file_leaves_the_built_in_bindings(tmp_path):
    (tmp_path / "keys.toml").write_text("[keyboard]\nbrake = “t”", "utf-8")
    bindings, problems = load_bindings([tmp_path / "keys.toml"], {})
    assert bindings == get_builtin_bindings() and "curly" in problems[0]


_KEYS = st.sampled_from(["at:w", "w", "at:s", "space", "at:\\", "at:'", "é", "shift", "lshift"])
_EDITS = st.tuples(st.sampled_from(list_actions("keyboard")[:5]), st.none() | st.lists(_KEYS))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(edits=st.lists(_EDITS, max_size=5))
def test_no_run_of_edits_leaves_a_conflict_or_an_unreadable_file(path, edits):
    path.unlink(missing_ok=True)
    store = BindingStore()
    for action, keys in edits:
        if keys is None:
            store.reset_bindings("keyboard", action)
            assert store.bindings["keyboard"][action] == get_builtin_bindings()["keyboard"][action]
        else:
            store.bind_action("keyboard", action, map(Binding, keys))
            assert get_input_names(store, action) == list(dict.fromkeys(keys))
    assert store.errors == []
    owners = {}
    for action, bound in store.bindings["keyboard"].items():
        for control in (
            c for binding in bound for c in get_physical_controls("keyboard", binding, {})
        ):
            assert owners.setdefault(control, action) == action
    store.reset_bindings("keyboard")
    assert store.bindings == get_builtin_bindings()


def test_full_width_letters_are_read_as_plain_ones_but_a_single_key_is_itself(player_home):
    wide = "".join(chr(ord(letter) + 0xFEE0) for letter in "Enter")
    (player_home / "keys.toml").write_text(f'[keyboard]\nbrake = ["{wide}", "²"]', "utf-8")
    assert [key.input for key in BindingStore().bindings["keyboard"]["brake"]] == ["enter", "²"]
