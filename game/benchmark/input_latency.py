"""The latency from an input to its result. Each screen opens once: the first time is slowest."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from game.benchmark.harness import TimedApp
from game.benchmark.scenes import SCENES, Measurements, start_scene
from game.common.toml_schema import normalize_name
from game.gameplay.career.load_sheet import create_fuelled_sheet
from game.gameplay.career.state import DEFAULT_PILOT_NAME, create_career
from game.screens.career.career_session import CareerSession
from game.screens.career.hangar import HangarScreen
from game.screens.career.hub import HubScreen
from game.screens.career.job_flight import start_job
from game.screens.career.load_sheet import LoadSheetScreen
from game.screens.career.logbook import LogbookScreen
from game.screens.career.relocation import RelocationScreen
from game.screens.career.save_selection import get_career_items
from game.screens.launch import create_title_screen
from game.screens.pause import get_option_items
from game.screens.title import GAME_MODES
from game.storage.careers import CareerFile
from game.ui.screen_stack import Screen
from game.world.region_id import RegionId


class _LatencyRecorder:
    def __init__(self, app: TimedApp) -> None:
        self._app = app
        self.latencies_ms: Measurements = {}

    def time_action(self, name: str, action: Callable[[], object]) -> None:
        """Record the latency of `action` under `name`, then close any screen that it pushed."""
        stack = self._app.stack
        depth = len(stack.screens)
        self.latencies_ms[normalize_name(name)] = self._app.time_response(action) * 1000
        if len(stack.screens) > depth:
            stack.top_screen.on_back()

    def time_screen(self, name: str, create_screen: Callable[[], Screen]) -> None:
        self.time_action(name, lambda: self._app.stack.push_screen(create_screen()))


def measure_input_latency(app: TimedApp, seed: int) -> Measurements:
    """Return the latency of each action in milliseconds."""
    recorder, screen = _LatencyRecorder(app), start_scene(app, SCENES["forest"], seed).screen
    for action in ("pause", "help", "chart", "replay", "rewind", "restart"):
        recorder.time_action(action, screen.get_shortcuts()[action])
    for item in get_option_items(app):
        recorder.time_action(item.label, item.on_select)
    app.show_title = lambda: app.replace_screen_stack(create_title_screen(app))
    recorder.time_action("title", app.show_title)
    career = get_career_items(app)[-1]
    recorder.time_action(career.label, career.on_select)
    for name, create_screen in GAME_MODES.items():
        recorder.time_screen(name, partial(create_screen, app, RegionId(seed)))
    with tempfile.TemporaryDirectory() as directory:
        _time_career(app, recorder, seed, Path(directory))
        app.stack.clear()
    return recorder.latencies_ms


def _time_career(app: TimedApp, recorder: _LatencyRecorder, seed: int, directory: Path) -> None:
    region = app.regions.load_region(RegionId(seed))
    file = CareerFile(directory, create_career(DEFAULT_PILOT_NAME, region, seed), None)
    session = CareerSession(
        app, file, region, lambda session: app.replace_screen_stack(HubScreen(session))
    )
    recorder.time_action("job_board_new_hour", session.show_hub)
    recorder.time_action("job_board", session.show_hub)
    hub = app.stack.top_screen
    assert isinstance(hub, HubScreen)
    recorder.time_screen("hangar", partial(HangarScreen, session, hub.show_aircraft))
    recorder.time_screen("logbook", partial(LogbookScreen, session))
    recorder.time_screen("elsewhere", partial(RelocationScreen, session))
    for job in session.jobs[:1]:
        recorder.time_screen("load_sheet", partial(LoadSheetScreen, session, job))
        sheet = create_fuelled_sheet(session.context, job, job.max_units)
        recorder.time_action("take_off", partial(start_job, session, sheet))
