import pytest

from game.autopilot.assists import Assists
from game.storage.settings import Settings, SettingsStore


@pytest.fixture
def path(player_home):
    return player_home / "settings.toml"


def test_changes_are_kept_for_the_next_launch():
    store = SettingsStore()
    assert store.current.quality is None
    store.update_settings(assists=Assists(trim=False))
    store.update_settings(quality="low", sensitivity=1.2)
    expected = Settings(assists=Assists(trim=False), quality="low", sensitivity=1.2)
    assert store.current == SettingsStore().current == expected


def test_launch_options_hold_for_that_launch_alone():
    store = SettingsStore(model="realistic", vsync=False, quality=None)
    store.update_settings(units="metric")
    assert store.current == Settings(model="realistic", vsync=False, units="metric")
    assert SettingsStore().current == Settings(units="metric")


def test_the_players_choice_beats_a_launch_option(path):
    store = SettingsStore(quality="low")
    store.update_settings(quality="high")
    path.write_text(path.read_text() + 'units = "metric"\n')
    assert store.reload_if_edited()
    assert store.current == Settings(quality="high", units="metric")


def test_saving_keeps_comments_and_an_edit_made_a_moment_before(path):
    store = SettingsStore()
    path.write_text('Invert-Pitch = true # mine\nUnits = "Metric"\n[Assists]\nTrim = false\n')
    store.update_settings(invert_pitch=False, vsync=False)
    assert "Invert-Pitch = false # mine" in path.read_text()
    expected = Settings(units="metric", vsync=False, assists=Assists(trim=False))
    assert store.current == SettingsStore().current == expected


@pytest.mark.parametrize(
    ("line", "expected_text"),
    [
        ("sensitivty = 1", 'mean "sensitivity"'),
        ("sensitivity = 0", "sensitivity"),
        ("render_scale = nan", "render_scale"),
        ('quality = "ultra"', "low, medium"),
        ("version = 2", "version"),
        ("assists = 3", "assists"),
        ("[assists]\ntrimm = false", 'mean "trim"'),
        ("[sound]\nvolume = 1", "sound"),
    ],
)
def test_one_bad_setting_costs_only_itself_and_the_file_is_never_overwritten(
    path, line, expected_text
):
    text = f'units = "metric"\n{line}\n'
    path.write_text(text)
    store = SettingsStore()
    store.update_settings(vsync=False)
    (error,) = store.errors
    assert str(path) in error and expected_text in error
    assert store.current == Settings(units="metric", vsync=False)
    assert path.read_text() == text


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("units = “metric”".encode(), "curly"),
        (b'units = "metric', "quote"),
        ("vsync = false".encode("utf-16"), "UTF-16"),
        pytest.param(b"#" * 1_100_000, "1 MB", id="large"),
    ],
)
def test_an_unreadable_file_gives_the_defaults_until_it_is_corrected(path, data, cause):
    path.write_bytes(data)
    store = SettingsStore()
    store.update_settings(quality="low")
    assert cause in store.errors[0]
    assert (store.current, path.read_bytes()) == (Settings(quality="low"), data)
    path.write_text('units = "metric"')
    store.reload_if_edited()
    assert (store.current, store.errors) == (Settings(quality="low", units="metric"), [])


def test_an_unwritable_directory_is_reported_and_the_change_still_holds(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("GRAVELBAR_HOME", str(tmp_path / "file" / "home"))
    store = SettingsStore()
    store.update_settings(units="metric")
    assert store.current.units == "metric" and "cannot be saved" in store.errors[0]
