"""An instrumented `App`, and a flight card flown through the player's flight screen."""

import math
import time
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from game.app.app import App
from game.app.player_controller import create_player, get_flight_options
from game.autopilot.card_script import CardScript
from game.autopilot.flight_envelope import FlightEnvelope
from game.common.controls import Controls
from game.common.enums import FlightModelName
from game.gameplay.card_session import CardSession
from game.gameplay.flight import Flight
from game.gameplay.flight_config import FlightConfig
from game.gameplay.free_flight import FreeFlight
from game.gameplay.mission import Mission
from game.gameplay.mission_types import Pilot
from game.screens.flight import FlightMode, FlightScreen
from game.sim.card import WeatherTable, find_card, load_card
from game.sim.clock import MAX_FRAME_S
from game.sim.simulation import Simulation
from game.sim.snapshot import Snapshot

STEADY_FRAME_S = 1 / 60


class TimedApp(App):
    _frames_s: list[float] | None = None
    _remaining_s = 0.0

    def update_frame(self, dt_s: float) -> bool:
        changed = super().update_frame(dt_s)
        self._remaining_s -= dt_s
        self.running &= self._remaining_s > 0
        if self._frames_s is None:
            return changed
        self._frames_s.append(dt_s)
        return True  # Unchanged frames are drawn too, so that they can be timed.

    def time_frames(self, seconds: float) -> list[float]:
        """Run the main loop for `seconds`, and return each frame's duration in seconds."""
        self._frames_s = frames_s = list[float]()
        self.run_for(seconds)
        self._frames_s = None
        return frames_s

    def run_for(self, seconds: float) -> None:
        self._remaining_s, self.running = seconds, True
        self.run_main_loop()
        if self.window.closed or self._remaining_s > 0:
            raise KeyboardInterrupt

    def time_python(self, frame_count: int) -> list[float]:
        """Return each 60 Hz frame's update time. Each is drawn, so caches behave as in play."""
        return [self.render_frame(STEADY_FRAME_S) for _ in range(frame_count)]

    def time_response(self, action: Callable[[], object]) -> float:
        """Return the seconds from calling `action` to the end of the next frame."""
        self.render_frame(STEADY_FRAME_S)
        start_s = time.perf_counter()
        action()
        self.render_frame(STEADY_FRAME_S)
        return time.perf_counter() - start_s

    def render_frame(self, dt_s: float) -> float:
        """Update and draw one frame. Return the seconds spent before drawing."""
        start_s = time.perf_counter()
        self.window.poll_events()
        self.update_frame(dt_s)
        update_s = time.perf_counter() - start_s
        self.window.draw_frame()
        self.window.flip_buffers()
        if self.window.closed:
            raise KeyboardInterrupt
        self._last_frame_s = start_s
        return update_s

    def skip_time(self, seconds: float, frame_s: float = MAX_FRAME_S) -> None:
        """Advance `seconds` of game time at full speed, and draw only the last frame."""
        for _ in range(math.ceil(seconds / frame_s)):
            self.update_frame(frame_s)
        self.render_frame(0.0)


class _CardPilot:
    """Flies the card's script. It also reads the player's input, whose cost is part of play."""

    def __init__(self, script: CardScript, player: Pilot) -> None:
        self._script, self._player = script, player
        self.is_diving = False

    def compute_controls(self, snapshot: Snapshot) -> Controls:
        self._player.compute_controls(snapshot)
        if self.is_diving:
            return Controls(throttle=1.0, pitch=-0.5 * (snapshot.pitch_deg > -30))
        return self._script.compute_controls()


class CardMode(FlightMode):
    """Flies a shipped card over the region of `seed`, presented as a player's free flight."""

    pauses_on_interruption = False  # Switching to another window must not pause the timing.

    def __init__(self, app: App, name: str, seed: int, weather: WeatherTable) -> None:
        path = find_card(Path(name))
        card = load_card(path)
        self._app, self._card = (
            app,
            replace(card, world=replace(card.world, seed=seed), weather=weather),
        )
        source = CardSession(self._card, path, app.regions.switch_region)
        terrain, aircraft, environment = source.terrain, source.aircraft, source.environment

        def create_mission(model: FlightModelName) -> Mission:
            mission = FreeFlight(
                terrain, FlightEnvelope(aircraft, model), terrain.strips[0], environment
            )
            mission.start = source.make_start()
            mission.set_destination(terrain.strips[1])
            return mission

        config = FlightConfig(
            terrain, aircraft, create_mission, environment, model=card.model, allows_rewind=True
        )
        self.flight = Flight(config, get_flight_options(app), self._create_pilot)
        self.screen = FlightScreen(app, self.flight, self)

    def start_dive(self) -> None:
        self._pilot.is_diving = True

    def _create_pilot(self, simulation: Simulation, levers: Controls) -> Pilot:
        strips = simulation.terrain.strips
        script = CardScript(self._card, simulation, lambda index: strips[int(index)])
        self._pilot = _CardPilot(script, create_player(self._app, simulation, levers))
        return self._pilot
