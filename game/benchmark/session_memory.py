"""Memory over a long play session: every game mode in turn, and then other regions.

It drives the menus by key presses, so that references held during input handling count too.
"""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from game.benchmark.harness import STEADY_FRAME_S, TimedApp
from game.benchmark.memory import read_memory_mb
from game.benchmark.scenes import Measurements
from game.common.enums import MAX_SEED
from game.gameplay.career.airdrop_missions import AirdropMission
from game.gameplay.career.career_config import load_career_config, load_job_kinds
from game.gameplay.career.job_board import find_job, find_reachable_strips
from game.gameplay.career.load_sheet import create_fuelled_sheet
from game.gameplay.career.state import OwnedAircraft
from game.gameplay.challenges.registry import CHALLENGES
from game.gameplay.lessons.lesson_config import list_lesson_files
from game.screens.career.hub import HubScreen
from game.screens.career.job_flight import start_job
from game.screens.flight import FlightScreen
from game.screens.launch import create_title_screen
from game.world.region_id import RegionId

_FLIGHT_S, _FALLING_S, _DWELL_S = 10.0, 30.0, 1.0


class ScriptedPlayer:
    """Holds no reference to a screen, because a screen keeps its region in memory."""

    def __init__(self, app: TimedApp) -> None:
        self._app = app

    def tap_keys(self, *keys: str) -> None:
        buttons = self._app.input.buttons
        for key in keys:
            for send_event in (buttons.press_button, buttons.release_button):
                send_event("keyboard", key)
                self._app.render_frame(STEADY_FRAME_S)

    def choose_items(self, *labels: str, keys: tuple[str, ...] = ("enter",)) -> None:
        """For each of `labels`, focus the control whose label starts with it and press `keys`."""
        for label in labels:
            self._focus_label(label)
            self.tap_keys(*keys)

    def fly_and_leave(self) -> None:
        self._app.skip_time(_FLIGHT_S)
        self._app.show_title()

    def fly_lessons(self) -> None:
        for number in range(1, len(list_lesson_files()) + 1):
            self.choose_items("School", f"{number}.", "Show me")
            self.fly_and_leave()

    def fly_challenges(self) -> None:
        for challenge in CHALLENGES.values():
            self.choose_items("Challenges", challenge.name, "Show me")
            self.fly_and_leave()

    def visit_wind_tunnel(self) -> None:
        self.choose_items("Wind tunnel")
        self.choose_items("Subject", keys=("arrow_right",) * 5)
        self._app.show_title()

    def fly_each_aircraft(self) -> None:
        """Fly a free flight in each aircraft, each at a different hour."""
        for step_count in range(len(load_career_config().aircraft)):
            self.choose_items("Free flight")
            for label in ("Aircraft", "Time"):
                self._app.stack.handle_nav("next_tab")
                self.choose_items(label, keys=("arrow_right",) * step_count)
            self.choose_items("Take off")
            self.fly_and_leave()

    def save_last_flight(self) -> None:
        self.choose_items("Replays", "The last flight", "Save", "Back", "Back")

    def start_career(self) -> None:
        self.choose_items("Career", "Begin")
        for _ in range(2):
            self._app.run_for(_DWELL_S)
            self.choose_items("Elsewhere", "Wait")

    def drop_jumpers(self) -> None:
        """Drop a full load from the largest aircraft, on the first turn that offers such a job."""
        hub, kind = (
            self._app.stack.top_screen,
            next(k for k in load_job_kinds() if k.job_type == "jumpers"),
        )
        assert isinstance(hub, HubScreen)
        session, largest = hub.session, OwnedAircraft(load_career_config().aircraft[-1].key)
        session.save_career(session.career.activate_aircraft(largest))
        while not (job := find_job(session.context, kind, find_reachable_strips(session.context))):
            strip = (session.career.strip_index + 1) % len(session.region.strips)
            session.save_career(
                replace(session.career, turn=session.career.turn + 1, strip_index=strip)
            )
        start_job(session, create_fuelled_sheet(session.context, job, job.max_units))
        screen = self._app.stack.top_screen
        assert isinstance(screen, FlightScreen)
        screen.start_config(replace(screen.flight.config, autopilot=True))
        mission = screen.flight.mission
        assert isinstance(mission, AirdropMission)
        while mission.units_aboard and not mission.result:
            self._app.skip_time(_FLIGHT_S)
        self._app.skip_time(_FALLING_S)
        self._app.show_title()

    def type_region(self, seed: int) -> None:
        self.choose_items("Region")
        for digit in str(seed):
            self._app.stack.type_character(digit)
        self.tap_keys("enter")

    def fly_in_region(self, seed: int) -> None:
        self.choose_items("Free flight")
        self.type_region(seed)
        self.choose_items("Take off")
        self.fly_and_leave()

    def open_challenge_in(self, seed: int) -> None:
        self.choose_items("Challenges", "Aircraft")
        self.type_region(seed)
        self.choose_items("Done", next(iter(CHALLENGES.values())).name)
        self._app.show_title()

    def start_career_in(self, seed: int) -> None:
        self.choose_items("Career", "New career")
        self.type_region(seed)
        self.choose_items("Begin", "Title screen")

    def play_replay(self, label: str) -> None:
        self.choose_items("Replays", label)
        self._app.run_for(_DWELL_S)
        self.tap_keys("escape", "escape")

    def open_first_career(self) -> None:
        self.choose_items("Career")
        self.tap_keys("arrow_down", "enter")
        self.choose_items("Title screen")

    def _focus_label(self, label: str) -> None:
        state = self._app.stack.screen_state
        labels = [getattr(target.control, "label", "") for target in state.targets]
        state.focus_index = next(
            index for index, candidate in enumerate(labels) if candidate.startswith(label)
        )


def measure_session_memory(app: TimedApp, seed: int) -> dict[str, Measurements]:
    """Return the memory after each step. It writes saves, so use a temporary player directory."""
    app.show_title = lambda: app.replace_screen_stack(create_title_screen(app))
    app.regions.load_region(RegionId(seed))
    player, other_seeds = (
        ScriptedPlayer(app),
        [(seed + step) % (MAX_SEED + 1) for step in (1, 2, 3)],
    )
    steps: dict[str, Callable[[], object]] = {
        "title": app.show_title,
        "school": player.fly_lessons,
        "challenges": player.fly_challenges,
        "wind_tunnel": player.visit_wind_tunnel,
        "free_flights": player.fly_each_aircraft,
        "saved_replay": player.save_last_flight,
        "new_career": player.start_career,
        "jumpers": player.drop_jumpers,
        "free_flight_afar": partial(player.fly_in_region, other_seeds[0]),
        "replay_from_afar": partial(player.play_replay, "Free flight"),
        "challenge_afar": partial(player.open_challenge_in, other_seeds[1]),
        "last_flight_afar": partial(player.play_replay, "The last flight"),
        "career_afar": partial(player.start_career_in, other_seeds[2]),
        "first_career": player.open_first_career,
    }
    results = {}
    for name, run_step in steps.items():
        run_step()
        app.run_for(_DWELL_S)
        results[name] = dict(zip(("now_mb", "peak_mb"), read_memory_mb(), strict=True))
    return results
