"""The load sheet: a job's required and available performance for a given fuel and load."""

import math
from functools import cached_property

from game.aircraft.stowage import BalancePoint, Stowage, plan_stowage
from game.autopilot.autopilot import compute_route_limits
from game.autopilot.flight_envelope import FlightEnvelope
from game.autopilot.route import make_climb_out, plan_route
from game.gameplay.career.career_context import CareerContext
from game.gameplay.career.climb_performance import (
    ClimbGradients,
    RouteEstimate,
    compute_climb_gradients,
    estimate_route,
)
from game.gameplay.career.ground_roll import GroundRun, compute_landing_run, compute_take_off_run
from game.gameplay.career.job import Job
from game.gameplay.course import Course
from game.world.strip import Corridor, Strip

FUEL_RESERVE_S = 60.0
MAX_CROSSWIND_MPS, MAX_TAILWIND_MPS = 4.5, 2.5


def plan_job_course(
    context: CareerContext,
    envelope: FlightEnvelope,
    outbound: Corridor,
    destination: Strip,
    inbound: Corridor,
) -> Course:
    departure_points = make_climb_out(context.current_strip, outbound)
    route = plan_route(
        context.region, departure_points, inbound.points, compute_route_limits(envelope)
    )
    return Course(context.current_strip, outbound, destination, inbound, route)


def compute_fuel_kg(context: CareerContext, duration_s: float) -> int:
    """Return the fuel for `duration_s` plus FUEL_RESERVE_S at full power."""
    return math.ceil(context.aircraft.engine.burn_kg_per_h / 3600 * (duration_s + FUEL_RESERVE_S))


class LoadSheet:
    """Each estimate takes milliseconds, so it is computed lazily and cached."""

    def __init__(
        self,
        context: CareerContext,
        job: Job,
        unit_count: int,
        fuel_kg: float,
        station_counts: tuple[int, ...] | None = None,
    ) -> None:
        """`station_counts` replaces the default stowage, and must add up to `unit_count`."""
        self.station_counts = station_counts
        self.context, self.job, self.unit_count, self.fuel_kg = context, job, unit_count, fuel_kg
        aircraft, load_kg = context.aircraft, unit_count * job.kind.unit_kg
        self.mass_kg = aircraft.mass.compute_total_kg(fuel_kg, load_kg)
        self.envelope = context.make_envelope(self.mass_kg)
        self.arrival_envelope = self.envelope
        self.releases_load = job.kind.job_type in ("airdrop", "jumpers")
        if self.releases_load:
            self.arrival_envelope = context.make_envelope(self.mass_kg - load_kg)

    @cached_property
    def stowage(self) -> Stowage:
        kind = self.job.kind
        needs_seat = kind.job_type in ("passengers", "jumpers")
        empty = Stowage(self.context.aircraft, self.fuel_kg, kind.unit_kg, needs_seat)
        if self.station_counts:
            return empty._replace(counts=self.station_counts)
        return plan_stowage(empty, self.unit_count)

    @cached_property
    def balance_points(self) -> tuple[BalancePoint, BalancePoint]:
        """The mass and centre of gravity at take-off and at landing."""
        burnt_kg = (
            self.context.aircraft.engine.burn_kg_per_h / 3600 * self.route_estimate.duration_s
        )
        landing = self.stowage._replace(fuel_kg=max(self.fuel_kg - burnt_kg, 0.0))
        if self.releases_load:
            landing = landing._replace(counts=())
        return self.stowage.compute_point(), landing.compute_point()

    @property
    def balance_warning(self) -> str:
        """What an out-of-limits load will do, or "". It never forbids a flight."""
        excess_m = max((point.excess_m for point in self.balance_points), key=abs)
        if not excess_m:
            return ""
        if self.context.model == "arcade":
            return "Out of balance. Arcade ignores that; Realistic would not."
        if excess_m > 0:
            return (
                "Nose-heavy: the elevator may run out in the flare, and the nose wants to dig in."
            )
        return "Tail-heavy: it will be twitchy in pitch, and may not recover from a stall."

    @cached_property
    def take_off_run(self) -> GroundRun:
        course = self.job.course
        return compute_take_off_run(
            self.envelope, course.departure, course.outbound, self.context.steady_environment
        )

    @cached_property
    def climb(self) -> ClimbGradients:
        return compute_climb_gradients(
            self.envelope,
            self.job.course.outbound,
            self.take_off_run,
            self.context.steady_environment,
        )

    @cached_property
    def landing_run(self) -> GroundRun:
        course, environment = self.job.course, self.context.steady_environment
        return compute_landing_run(
            self.arrival_envelope, course.destination, course.inbound, environment
        )

    @cached_property
    def route_estimate(self) -> RouteEstimate:
        course = self.job.course
        points = course.outbound.points
        departure_length_m = course.departure.length_m + math.dist(points[0][:2], points[-1][:2])
        return estimate_route(
            self.envelope, course.route.path, departure_length_m, self.context.steady_environment
        )

    @property
    def required_fuel_kg(self) -> int:
        return compute_fuel_kg(self.context, self.route_estimate.duration_s)

    @property
    def is_overweight(self) -> bool:
        return self.mass_kg > self.context.aircraft.mass.gross_kg

    @property
    def runway_warning(self) -> str:
        if self.is_overweight:
            return "Too heavy to fly. Leave some fuel or load behind."
        if not self.take_off_run.is_feasible:
            return "The take-off run leaves too little to spare."
        if not self.climb.is_feasible:
            return "It may not out-climb the trees and hills beyond the strip."
        if not self.landing_run.is_feasible:
            return "The landing run leaves too little to spare."
        runs = (self.take_off_run, self.landing_run)
        if any(run.nose_stress > 1 for run in runs):
            return "The ground is too rough for the nose wheel at this weight."
        if any(-run.headwind_mps > MAX_TAILWIND_MPS for run in runs):
            return "A stiff tailwind at one end."
        has_strong_crosswind = any(run.crosswind_mps > MAX_CROSSWIND_MPS for run in runs)
        return "A stiff crosswind at one end." if has_strong_crosswind else ""

    @property
    def warning(self) -> str:
        """The most serious warning, or "" if the job is feasible with all margins."""
        if message := self.runway_warning:
            return message
        if self.fuel_kg < self.required_fuel_kg:
            return "That may not be fuel enough to get there."
        if not self.route_estimate.is_feasible:
            return "It will need to circle to clear the high ground."
        return ""


def add_required_fuel(sheet: LoadSheet) -> LoadSheet:
    """Return `sheet` with at least the required fuel, limited to the tank's capacity."""
    capacity_kg = sheet.context.aircraft.mass.fuel_capacity_kg
    # Added fuel is added mass, which lengthens the flight and raises the requirement.
    while sheet.fuel_kg < (required_kg := min(sheet.required_fuel_kg, capacity_kg)):
        sheet = LoadSheet(
            sheet.context, sheet.job, sheet.unit_count, required_kg, sheet.station_counts
        )
    return sheet


def create_fuelled_sheet(context: CareerContext, job: Job, unit_count: int) -> LoadSheet:
    """Return a sheet with the required fuel, or the fuel on board if more and still feasible."""
    sheet = add_required_fuel(LoadSheet(context, job, unit_count, 0.0))
    if context.fuel_kg > sheet.fuel_kg:
        current_fuel_sheet = LoadSheet(context, job, unit_count, context.fuel_kg)
        if not current_fuel_sheet.warning:
            return current_fuel_sheet
    return sheet
