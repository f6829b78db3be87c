"""Tests of paint.toml."""

import shutil
from pathlib import Path

import pytest

from game.common.livery import COLOURS, FACTORY_LIVERY, SCHEMES, Livery
from game.storage.liveries import LiveryStore

SAMPLE_PATH = Path(__file__).parents[1] / "samples" / "v1-paint.toml"


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setenv("GRAVELBAR_HOME", str(tmp_path))
    return LiveryStore()


def test_the_sample_opens_in_full(store):
    shutil.copyfile(SAMPLE_PATH, store.path)
    assert store.get_livery("pipit") == Livery("#14613A", "#FFEAB8", "N185GB")
    assert store.get_livery("jaeger") == Livery(trim="#0D5FD6")
    assert store.get_livery("Hot Pipit") == Livery(registration="C-GBAR")
    assert store.errors == []


@pytest.mark.parametrize("key", ["pipit", "Hot Pipit", 'odd."name"', "планёр"])
def test_a_livery_is_stored_for_one_aircraft(store, key):
    store.update_livery(key, base="#102030", registration="N1")
    store.update_livery(key, trim="#FFFFFF", registration="")
    assert LiveryStore().get_livery(key) == Livery("#102030", "#FFFFFF")
    assert LiveryStore().get_livery("marten") == FACTORY_LIVERY


@pytest.mark.parametrize(
    ("line", "expected_message"),
    [
        ('base = "red"', 'base: must be a colour like "#CC1814"'),
        ("base = 5", "base: expected text"),
        ('registration = "MUCH-TOO-LONG"', "at most 8 characters"),
        ('registration = "A\\u0001B"', "at most 8 characters"),
        ('bass = "#000000"', 'did you mean "base"'),
    ],
)
def test_an_invalid_entry_is_reported_and_kept(store, line, expected_message):
    store.path.write_text(f'[pipit]\n{line}\ntrim = "#010203"\n')
    assert store.get_livery("pipit") == Livery(trim="#010203")
    (error,) = store.errors
    assert "[pipit]" in error
    assert expected_message in error
    store.update_livery("pipit", trim="#040506")
    assert store.get_livery("pipit").trim == "#040506"
    assert line in store.path.read_text()


@pytest.mark.parametrize("text", ["[pipit\n", "pipit = 3\n"])
def test_a_file_that_cannot_be_edited_is_unchanged(store, text):
    store.path.write_text(text)
    store.update_livery("pipit", base="#102030")
    assert store.get_livery("pipit").base == "#102030"
    assert store.errors
    assert store.path.read_text() == text


def test_every_scheme_is_a_distinct_valid_livery():
    liveries = {Livery(COLOURS[base], COLOURS[trim]) for base, trim in SCHEMES.values()}
    assert len(liveries) == len(SCHEMES)
