import os
import sys

import pytest
from hypothesis import Phase, settings

from tests.builder_caches import install_builder_caches

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=30,
    phases=set(Phase) - {Phase.explain},
)
settings.load_profile("seeded")
# Hide the developer's controllers from every test, and from the processes that tests start.
os.environ["GRAVELBAR_VIRTUAL_DEVICES_ONLY"] = "1"
# Without cached bytecode, each process that a test starts would compile the whole game again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def pytest_addoption(parser):
    parser.addoption("--sweep", action="store_true", help="also run the long sweeps over seeds")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--sweep"):
        items[:] = [item for item in items if not item.get_closest_marker("sweep")]


@pytest.fixture(autouse=True, scope="session")
def cache_scene_builders():
    with pytest.MonkeyPatch.context() as patch:
        install_builder_caches(patch)
        yield


@pytest.fixture(autouse=True)
def player_home(tmp_path, monkeypatch):
    """An empty user data directory, so that no test reads or writes the real one."""
    home = tmp_path / "home"
    home.mkdir()
    monkeypatch.setenv("GRAVELBAR_HOME", str(home))
    return home


@pytest.fixture(autouse=True)
def unplug_virtual_devices():
    yield
    if virtual_device := sys.modules.get("tests.input.virtual_device"):
        virtual_device.unplug_all_devices()
