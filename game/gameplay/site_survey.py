"""The autopilot lands at a water or snow site, secures the aircraft, and leaves again."""

from game.aircraft.aircraft_file import Aircraft
from game.aircraft.gear_fitting import fit_gear
from game.autopilot.autopilot import Autopilot, fly_arrival
from game.autopilot.flight_envelope import FlightEnvelope
from game.autopilot.flight_path import FlightPath
from game.autopilot.glide_path import GLIDE_GRADIENT
from game.autopilot.ground_manoeuvres import ControlSequence
from game.autopilot.inner_loop import UPDATE_INTERVAL_TICKS
from game.autopilot.manoeuvres import FlightController
from game.autopilot.route import Route, choose_corridor, make_climb_out
from game.autopilot.site_manoeuvres import leave_site, park_at_site
from game.common.controls import Controls
from game.common.enums import FlightModelName
from game.gameplay.crash_messages import CRASH_HEADLINES
from game.sim.events import Damage, Event, Liftoff, Touchdown
from game.sim.initial_conditions import InitialConditions
from game.sim.simulation import Simulation
from game.sim.snapshot import Snapshot
from game.world.environment import Environment
from game.world.season import DEFAULT_SEASON
from game.world.sites.availability import get_dock
from game.world.strip import Strip
from game.world.terrain import MAX_OBSTACLE_HEIGHT_M, Terrain
from game.world.wind import Wind

APPROACH_M, CLIMB_OUT_M = 500.0, 450.0  # flown along the corridors, before and after the visit
TIMEOUT_S = 600.0
LANE_MARGIN_M = 5.0


class SiteVisit:
    """Starts on the first corridor. `fly_visit` returns the fault, or None if there is none."""

    def __init__(
        self,
        terrain: Terrain,
        site: Strip,
        aircraft: Aircraft,
        model: FlightModelName,
        wind: Wind | None = None,
    ) -> None:
        """`aircraft` is on wheels, and is fitted with floats or skis as `site` needs."""
        self._terrain, self._site, self._wind = terrain, site, wind or Wind()
        aircraft = fit_gear(aircraft, "floats" if site.surface == "water" else "skis")
        self._envelope = FlightEnvelope(aircraft, model)
        self._wind_mps = self._wind.sample_strip_velocity(site, 0.0)
        self._inbound = choose_corridor(
            site, site.corridors[0].points[-1], self._wind_mps, departing=False
        )
        self._path = FlightPath(self._inbound.points[::-1])
        self._along_m = self._path.length_m - APPROACH_M
        east_m, north_m, alt_m = self._path.get_position(self._along_m)
        start = InitialConditions(
            east_m,
            north_m,
            self._path.get_heading_deg(self._along_m),
            alt_m - terrain.get_elevation_m(east_m, north_m),
            speed_mps=self._envelope.get_approach_speed_mps(site.elevation_m),
            controls=Controls(throttle=0.25, flaps=1.0),
        )
        season = "winter" if site.kind == "frozen_lake" else DEFAULT_SEASON
        environment = Environment(wind=self._wind, season=season)
        self.simulation = Simulation(aircraft, terrain, start, model, environment)
        self.events: list[Event] = []
        self.parked: Snapshot | None = None

    def fly_visit(self) -> str | None:
        simulation, autopilot = self.simulation, Autopilot(self._envelope, self.run_program)
        while not (autopilot.done or simulation.crash) and simulation.t < TIMEOUT_S:
            controls = autopilot.compute_controls(simulation.snapshot)
            for _ in range(UPDATE_INTERVAL_TICKS):
                self.events += simulation.step_tick(controls)
        stage = "leaving" if self.parked else "arriving"
        if simulation.crash:
            return f"{CRASH_HEADLINES[simulation.crash.cause]} while {stage}"
        if not autopilot.done:
            return f"Still {stage} after {TIMEOUT_S:.0f} s"
        return self._find_fault()

    def run_program(self, controller: FlightController) -> ControlSequence:
        terrain, site, route = self._terrain, self._site, Route(self._path, 0)
        yield from fly_arrival(controller, route, site, self._inbound, self._along_m)
        yield from park_at_site(controller, terrain, site)
        self.parked = parked = controller.snapshot
        outbound = choose_corridor(
            site, parked.position, self._wind_mps, departing=True, facing_deg=parked.heading_deg
        )
        yield from leave_site(controller, terrain, site, outbound)
        path = FlightPath(make_climb_out(site, outbound))
        exit_m = path.length_m - site.length_m - CLIMB_OUT_M
        end_alt_m = outbound.points[0][2] + GLIDE_GRADIENT * CLIMB_OUT_M
        for controls in controller.follow_path(path, exit_m, self._envelope.cruise_speed_mps):
            snapshot = controller.snapshot
            if snapshot.alt_m > end_alt_m and snapshot.clearance_m > MAX_OBSTACLE_HEIGHT_M:
                return
            yield controls

    def _find_fault(self) -> str | None:
        site, parked = self._site, self.parked
        for event in self.events:
            if isinstance(event, Damage):
                return f"Damaged the {event.part.replace('_', ' ')}"
            if isinstance(event, Touchdown | Liftoff) and not site.contains_point(
                *event.position[:2], LANE_MARGIN_M
            ):
                return f"{type(event).__name__} outside the lane"
        assert parked
        if get_dock(self._terrain, site):
            return None if parked.is_tied else "Did not tie up"
        is_inside = site.contains_point(parked.east_m, parked.north_m, LANE_MARGIN_M)
        return None if is_inside else "Stopped outside the lane"
