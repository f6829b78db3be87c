"""Build the terrain, initial conditions and simulation that a flight card describes."""

from collections.abc import Callable, Sequence
from pathlib import Path

import msgspec

from game.aircraft.aircraft_file import Aircraft, load_aircraft
from game.aircraft.gear_fitting import fit_gear
from game.autopilot.card_script import CardScript, FlyToOutcome, get_initial_controls
from game.autopilot.navigator import NavigationReport
from game.common.controls import Controls
from game.common.errors import InputError
from game.common.units import TICKS_PER_S
from game.gameplay.card_sites import find_site, get_default_site, make_card_start
from game.gameplay.session import Session
from game.sim.card import FlightCard, StripReference
from game.sim.card_loads import MAX_GROSS_MULTIPLE, resolve_loads
from game.sim.free_body import FreeBody
from game.sim.initial_conditions import InitialConditions
from game.sim.simulation import Simulation
from game.world.environment import Environment, create_environment
from game.world.flat_terrain import FlatTerrain
from game.world.region_id import RegionId
from game.world.strip import Strip
from game.world.terrain import Terrain
from game.world.wind import Wind


class CardSession(Session):
    """The session of a card. It finishes at `card.seconds`, or when its `fly_to` has an outcome."""

    def __init__(
        self,
        card: FlightCard,
        path: Path,
        open_region: Callable[[RegionId], Terrain],
        aircraft: Aircraft | None = None,
    ) -> None:
        """`path` is the card's file, for error messages and for resolving aircraft paths.

        `aircraft` replaces the one that the card names.
        """
        self.card, self._path = card, path
        aircraft, seed = aircraft or self._load_aircraft(), card.world.seed
        self.terrain = terrain = (
            FlatTerrain(card.world.slope_deg or 0.0, surface=card.world.surface or "grass")
            if seed is None
            else open_region(RegionId(seed))
        )
        self.aircraft, self.environment = aircraft, self._create_environment()
        for index, entry in enumerate(card.at):
            if entry.fly_to is not None:
                self._find_strip(entry.fly_to, f"at[{index}].fly_to")

        self._script: CardScript | None = None
        end_t = round(card.seconds * TICKS_PER_S) / TICKS_PER_S
        if card.body:
            self.title = "A loose box"
            body = FreeBody.from_start(card.body, terrain, self.make_start(), self.environment)
            super().__init__(body, Controls, end_t=end_t)
            return
        self.title = f"{aircraft.name}, {card.model}"
        try:
            loads = resolve_loads(aircraft, card.fuel_kg or 0.0, card.load)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        simulation = Simulation(
            aircraft,
            terrain,
            self.make_start(),
            card.model,
            self.environment,
            card.mass_kg,
            card.fuel_kg,
            card.propeller_torque,
            loads,
        )
        self._script = CardScript(card, simulation, lambda name: self._find_strip(name, "fly_to"))
        super().__init__(simulation, self._script.compute_controls, end_t=end_t)

    @property
    def outcome(self) -> FlyToOutcome | None:
        return self._script.outcome if self._script else None

    @property
    def reports(self) -> Sequence[NavigationReport]:
        """The autopilot's decisions about the weather."""
        return self._script.reports if self._script else ()

    @property
    def finished(self) -> bool:
        return super().finished or self.outcome is not None

    def _create_environment(self) -> Environment:
        card, terrain, wind = self.card, self.terrain, None
        if card.wind:
            wind_terrain, seed = terrain if terrain.id else None, card.world.seed or 0
            wind = Wind(**msgspec.structs.asdict(card.wind), terrain=wind_terrain, seed=seed)
        table = card.weather
        return create_environment(terrain, table, table.season, table.hour, wind)

    def _load_aircraft(self) -> Aircraft:
        card, path = self.card, self._path
        try:
            aircraft = fit_gear(load_aircraft(card.aircraft, path.parent), card.gear)
        except InputError as error:
            raise InputError(f"{path}: aircraft: {error}") from None
        min_kg, max_kg = aircraft.mass.empty_kg / 2, aircraft.mass.gross_kg * MAX_GROSS_MULTIPLE
        if card.mass_kg and not min_kg <= card.mass_kg <= max_kg:
            cause = f"must be {min_kg:g} to {max_kg:g} for the {aircraft.name}"
            raise InputError(f"{path}: mass_kg: {cause}")
        return aircraft

    def _find_strip(self, name: StripReference, key: str) -> Strip:
        try:
            return find_site(self.terrain, name, self.environment.season)
        except InputError as error:
            raise InputError(f"{self._path}: {key}: {error}") from None

    def make_start(self) -> InitialConditions:
        table, base, terrain = self.card.start, InitialConditions(), self.terrain
        controls = get_initial_controls(self.card.at)
        has_position = table.east_m is not None or table.north_m is not None
        if table.strip is not None or (terrain.strips and not has_position):
            site = (
                get_default_site(terrain, self.aircraft.gear_kind, self.environment.season)
                if table.strip is None
                else self._find_strip(table.strip, "start.strip")
            )
            base = make_card_start(terrain, site, not controls.throttle and table.height_m is None)
        overrides = {
            key: value for key, value in msgspec.structs.asdict(table).items() if value is not None
        }
        overrides.pop("strip", None)
        return msgspec.structs.replace(base, **overrides, controls=controls)
