"""Starts the application, for the commands that open a window."""

from collections.abc import Callable
from pathlib import Path

from panda3d.core import Filename, MultiplexStream, Notify, NS_error

from game.app.app import App, SceneScreen
from game.app.window import Size
from game.common.log import get_log_path, log_native_crashes, write_log
from game.screens.device_setup.offer import SetupOffer
from game.screens.title import TitleScreen
from game.storage.settings import SettingsStore
from game.world.region_id import RegionId

DEFAULT_SEED = 7


def create_title_screen(app: App) -> SceneScreen:
    """Return a title screen over the most recently loaded region."""
    return TitleScreen(app, app.regions.get_backdrop(RegionId(DEFAULT_SEED)))


def open_app(settings: SettingsStore, size: Size | None = None, offscreen: bool = False) -> App:
    app = App(settings, size, offscreen)
    app.show_title = lambda: app.replace_screen_stack(create_title_screen(app))
    app.offer_device_setup = SetupOffer(app).offer_setup
    return app


def _log_engine_errors() -> None:
    """Send Panda3D's errors, such as a shader that fails to compile, to the log."""
    stream = MultiplexStream()
    stream.add_file(Filename.from_os_specific(str(get_log_path())))
    Notify.ptr().set_ostream_ptr(stream, True)
    Notify.ptr().get_top_category().set_severity(NS_error)


def launch_game(
    create_first_screen: Callable[[App], SceneScreen],
    settings: SettingsStore,
    size: Size | None = None,
    screenshot_path: Path | None = None,
) -> int:
    """Run until the player quits, and return the exit code."""
    with log_native_crashes(), open_app(settings, size) as app:
        if write_log(f"Opened a window: {app.window.driver}"):
            _log_engine_errors()
        app.replace_screen_stack(create_first_screen(app))
        app.run_main_loop(allows_auto_scale=not screenshot_path)
        if screenshot_path:
            app.window.save_screenshot(screenshot_path)
    return 0
