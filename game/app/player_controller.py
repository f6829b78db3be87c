"""Adapts the player's input and assists to the `Pilot` protocol."""

import math
from functools import partial

from game.app.app import App
from game.app.presenter import Presenter
from game.autopilot.assists import AssistController
from game.common.controls import Controls
from game.gameplay.flight import Flight, FlightRules
from game.gameplay.flight_config import FlightConfig, FlightOptions
from game.input.player import PlayerInput
from game.sim.simulation import Simulation
from game.sim.snapshot import Snapshot
from game.sim.telemetry import TelemetryWriter


class PlayerController:
    def __init__(
        self,
        player_input: PlayerInput,
        simulation: Simulation,
        presenter: Presenter,
        levers: Controls,
    ) -> None:
        self._input, self._simulation, self._presenter = player_input, simulation, presenter
        self._levers = levers
        self._bind_input()

    def compute_controls(self, snapshot: Snapshot) -> Controls:
        if self._simulation.model != self._model:
            self._bind_input()
        self._levers = self._input.compute_controls(snapshot)
        if not self._assist_controller:
            return self._levers
        self._assist_controller.assists = self._input.assists
        return self._assist_controller.apply_assists(self._levers, snapshot)

    def _bind_input(self) -> None:
        aircraft, self._model = self._simulation.aircraft, self._simulation.model
        # The callbacks look up the scene on each call, because a change of quality replaces it.
        presenter = self._presenter  # Capturing `self` would keep the region in memory.
        self._input.begin_flight(
            aircraft,
            self._model,
            presenter.compute_steering_ray,
            self._levers,
            lambda: presenter.scene.camera_position,
        )
        assists = self._input.assists
        self._assist_controller = (
            AssistController(aircraft, assists) if self._model == "realistic" else None
        )


def get_flight_options(app: App) -> FlightOptions:
    settings = app.settings.current
    return FlightOptions(settings.model, settings.propeller_torque)


def create_player(app: App, simulation: Simulation, levers: Controls) -> PlayerController:
    return PlayerController(app.input, simulation, app.presenter, levers)


def create_flight(
    app: App,
    config: FlightConfig,
    rules: FlightRules,
    telemetry: TelemetryWriter | None = None,
    time_limit_s: float = math.inf,
) -> Flight:
    """Return a flight that the player's input controls, unless `config.autopilot` is set."""
    options = get_flight_options(app)
    return Flight(config, options, partial(create_player, app), rules, telemetry, time_limit_s)
