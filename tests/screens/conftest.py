import pytest

from game.input.player import PlayerInput
from game.storage.settings import SettingsStore
from game.world.region_id import RegionId
from tests.app.app_driver import open_offscreen_app


@pytest.fixture(scope="module")
def opened_app(request, tmp_path_factory):
    """Opening an app takes a second, so a module's tests share one, in the region `SEED`."""
    home, seed = tmp_path_factory.mktemp("home"), request.module.SEED
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRAVELBAR_HOME", str(home))
        with open_offscreen_app(home, (1024, 600), seed) as app:
            app.regions.load_region(RegionId(seed))
            yield app


@pytest.fixture
def app(opened_app, player_home):
    """The app on the title screen, with an empty player directory and no input or device."""
    app = opened_app
    app.settings = SettingsStore()
    app.input = PlayerInput(app.settings)
    app.running, app.layout_key, app.regions.last_flight = True, None, None
    app.toasts.clear()
    app.show_title()
    app.update_frame(0.0)
    return app
