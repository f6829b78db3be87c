"""Job generation. A job is offered only if its load sheet has no warning."""

import bisect
import itertools
import math
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from game.autopilot.autopilot import compute_route_limits
from game.autopilot.flight_envelope import FlightEnvelope
from game.autopilot.glide_path import make_glide_path
from game.autopilot.route import choose_corridor
from game.common.coordinates import convert_heading_to_vector
from game.gameplay.career.career_config import FERRY, JobKind, load_career_config, load_job_kinds
from game.gameplay.career.career_context import CareerContext
from game.gameplay.career.drop_zones import (
    find_drop_zones,
    is_within_drop_height,
    raise_path_for_jump,
)
from game.gameplay.career.job import Job, compute_difficulty, compute_strip_distance_m
from game.gameplay.career.load_sheet import (
    LoadSheet,
    compute_fuel_kg,
    create_fuelled_sheet,
    plan_job_course,
)
from game.gameplay.career.off_airport_sites import find_clearings
from game.gameplay.course import Course
from game.gameplay.site_guide import is_site
from game.world.sites.availability import get_dock
from game.world.strip import Corridor, Strip

MAX_JOBS = 5
FLIGHT_TIME_RANGE_S = (180.0, 460.0)
MAX_KIND_ATTEMPTS, MAX_DESTINATIONS, MAX_CLEARINGS = 7, 6, 3
DIRECT_RANGE_FRACTION = 0.55  # straight-line distance / distance flown, with climbs and detours
UNVISITED_WEIGHT = SITE_WEIGHT = 3.0
LOAD_FRACTIONS = (1.0, 0.6)  # of the runway-limited load; the lower is tried if the route fails
SEARCH_OFFSET_M = (500.0, 1300.0)
MEDICAL_TIME_FACTOR = 1.08  # time limit / estimated duration at normal cruise
TIME_LIMIT_STEP_S = 5
SITE_MANOEUVRE_S, WATER_TAXI_MPS = 45.0, 3.0

JobIterator = Iterator[Job | None]  # None marks a point at which the caller may suspend planning


class JobBoard:
    """Plans jobs incrementally: about one second in total, in steps that fit between frames."""

    def __init__(self, context: CareerContext) -> None:
        self.jobs: tuple[Job, ...] = ()
        self.is_complete = False
        self._steps = _iter_board_steps(context)

    def advance_planning(self) -> None:
        """Run one planning step, which may add a job to `jobs`."""
        try:
            if job := next(self._steps):
                self.jobs = (*self.jobs, job)
        except StopIteration:
            self.is_complete = True


def generate_jobs(context: CareerContext) -> list[Job]:
    """Return the whole board, which is deterministic for a turn, aircraft and flight model."""
    return list(filter(None, _iter_board_steps(context)))


def _iter_board_steps(context: CareerContext) -> JobIterator:
    career, rng = context.career, context.make_rng("board")
    kinds = [
        kind
        for kind in load_job_kinds()
        if kind.min_reputation <= career.reputation
        and (not kind.aircraft or career.active_aircraft.key in kind.aircraft)
        and (kind.job_type != "search" or context.gear in ("wheels", "wheel_skis"))
    ]
    rng.shuffle(kinds)
    max_difficulty = load_career_config().get_rank(career.reputation).max_difficulty

    def get_random_priority(strip: Strip) -> float:
        weight = UNVISITED_WEIGHT if context.is_unvisited(strip) else 1.0
        return rng.random() / weight / (SITE_WEIGHT if is_site(strip) else 1.0)

    # Owning the gear qualifies a pilot for any water or snow site.
    strips = sorted(
        (
            s
            for s in find_reachable_strips(context)
            if is_site(s) or compute_difficulty(s) <= max_difficulty
        ),
        key=get_random_priority,
    )
    jobs: list[Job] = []
    for kind in (kinds * 2)[:MAX_KIND_ATTEMPTS]:
        used_destinations = [job.destination for job in jobs if job.kind is kind]
        if used_destinations and kind.job_type == "search":
            continue
        strips.sort(key=[job.destination for job in jobs].count)
        candidates = [strip for strip in strips if strip not in used_destinations]
        for job in _iter_kind_steps(context, kind, candidates):
            yield job
            if job:
                jobs.append(job)
                break
        if len(jobs) == MAX_JOBS:
            return


def find_reachable_strips(context: CareerContext) -> list[Strip]:
    cruise_speed_mps = context.make_envelope().cruise_speed_mps
    range_m = cruise_speed_mps * FLIGHT_TIME_RANGE_S[1] * DIRECT_RANGE_FRACTION
    return [
        strip
        for strip in context.sites
        if 0 < compute_strip_distance_m(strip, context.current_strip) < range_m
    ]


def find_job(context: CareerContext, kind: JobKind, strips: Iterable[Strip]) -> Job | None:
    """Return a job to the first feasible entry of `strips`. A search ignores `strips`."""
    return next(filter(None, _iter_kind_steps(context, kind, strips)), None)


def _iter_kind_steps(context: CareerContext, kind: JobKind, strips: Iterable[Strip]) -> JobIterator:
    max_attempts = MAX_DESTINATIONS
    if kind.job_type == "search":
        seed = context.make_rng("clearing").getrandbits(32)
        strips = find_clearings(context.region, context.current_strip, seed)
        max_attempts = MAX_CLEARINGS
    for strip in itertools.islice(strips, max_attempts):
        yield from _iter_offer_steps(context, kind, strip)
        yield None


def create_ferry_job(context: CareerContext, destination: Strip) -> Job:
    """Return an empty flight to `destination`, with no feasibility check."""
    return _create_empty_job(context, FERRY, destination)


def replace_corridors(
    context: CareerContext, job: Job, outbound: Corridor, inbound: Corridor
) -> Job:
    envelope = _make_envelope(context, job.max_units * job.kind.unit_kg)
    course = plan_job_course(context, envelope, outbound, job.destination, inbound)
    return replace(job, course=course)


def _make_envelope(context: CareerContext, load_kg: float) -> FlightEnvelope:
    fuel_kg = compute_fuel_kg(context, FLIGHT_TIME_RANGE_S[1])
    mass_kg = context.aircraft.mass.compute_total_kg(fuel_kg, load_kg)
    return context.make_envelope(mass_kg)


def _create_empty_job(context: CareerContext, kind: JobKind, destination: Strip) -> Job:
    """Return a job to `destination` with `max_units` of 0."""
    departure = context.current_strip
    if destination not in context.course_cache:
        context.course_cache[destination] = _plan_best_course(context, destination)
    texts = [
        entry.text
        for entry in kind.texts
        if not entry.strip_kinds or destination.kind in entry.strip_kinds
    ]
    text = context.make_rng(f"{kind.name} {destination.name}").choice(texts)
    text = text.replace("{from}", departure.name).replace("{to}", destination.name)
    return Job(context.career.turn, kind, text, context.course_cache[destination], max_units=0)


def _plan_best_course(context: CareerContext, destination: Strip) -> Course:
    departure, wind = context.current_strip, context.environment.wind
    wind_mps = wind.sample_strip_velocity(departure)
    outbound = choose_corridor(departure, destination.get_position(0.0), wind_mps, departing=True)
    wind_mps = wind.sample_strip_velocity(destination)
    inbound = choose_corridor(destination, outbound.points[-1], wind_mps, departing=False)
    return plan_job_course(context, _make_envelope(context, 0.0), outbound, destination, inbound)


def _iter_offer_steps(context: CareerContext, kind: JobKind, destination: Strip) -> JobIterator:
    empty_job, mass = _create_empty_job(context, kind, destination), context.aircraft.mass
    empty_sheet = LoadSheet(context, empty_job, 0, compute_fuel_kg(context, FLIGHT_TIME_RANGE_S[1]))
    if empty_sheet.runway_warning or empty_sheet.route_estimate.duration_s > FLIGHT_TIME_RANGE_S[1]:
        return
    yield None
    capacity_kg = (mass.gross_kg - empty_sheet.mass_kg) * kind.max_load_fraction
    unit_counts = range(1, min(max(int(capacity_kg / kind.unit_kg), 1), kind.max_units) + 1)

    def is_overloaded(unit_count: int) -> bool:
        return bool(LoadSheet(context, empty_job, unit_count, empty_sheet.fuel_kg).runway_warning)

    max_units = bisect.bisect(unit_counts, False, key=is_overloaded)
    candidate_counts = {int(max_units * fraction) for fraction in LOAD_FRACTIONS} - {0}
    outbound, inbound = empty_job.course.outbound, empty_job.course.inbound
    for count in sorted(candidate_counts, reverse=True):
        yield None
        loaded_job = replace_corridors(
            context, replace(empty_job, max_units=count), outbound, inbound
        )
        job = _assign_job_location(context, loaded_job)
        if not job:
            return
        yield None
        sheet = create_fuelled_sheet(context, job, count)
        duration_s = sheet.route_estimate.duration_s
        if duration_s < FLIGHT_TIME_RANGE_S[0]:
            return
        if not sheet.warning and duration_s <= FLIGHT_TIME_RANGE_S[1]:
            total_s = duration_s + _estimate_taxi_s(context, job.course)
            step_count = round(total_s * MEDICAL_TIME_FACTOR / TIME_LIMIT_STEP_S)
            time_limit_s = TIME_LIMIT_STEP_S * step_count
            yield replace(job, time_limit_s=time_limit_s) if kind.job_type == "medical" else job


def _estimate_taxi_s(context: CareerContext, course: Course) -> float:
    """Return the time to leave a site and to park at one. A strip needs none."""
    taxi_s = SITE_MANOEUVRE_S * (is_site(course.departure) + is_site(course.destination))
    if dock := get_dock(context.region, course.destination):
        mark = make_glide_path(course.destination, course.inbound).mark
        taxi_s += math.dist(mark, dock.berth_position) / WATER_TAXI_MPS
    return taxi_s


def _assign_job_location(context: CareerContext, job: Job) -> Job | None:
    """Return `job` with the drop zone or search area that it requires, or None if none exists."""
    course, job_type = job.course, job.kind.job_type
    path = course.route.path
    if job_type == "search":
        rng, (east_m, north_m, alt_m) = context.make_rng("area"), job.destination.get_position(0.0)
        east, north = convert_heading_to_vector(rng.uniform(0, 360))
        offset_m = rng.uniform(*SEARCH_OFFSET_M)
        east_m, north_m = east_m + east * offset_m, north_m + north * offset_m
        alt_m = max(alt_m, context.region.get_elevation_m(east_m, north_m))
        return replace(job, search_area=(east_m, north_m, alt_m))
    if job_type == "airdrop":
        for zone in find_drop_zones(context.region, path):
            if is_within_drop_height(path, zone):
                return replace(job, drop_zone=zone)
        return None
    if job_type == "jumpers":
        envelope = _make_envelope(context, job.max_units * job.kind.unit_kg)
        gradient = compute_route_limits(envelope).climb_gradient
        for zone in find_drop_zones(context.region, path):
            if raised_path := raise_path_for_jump(path, zone, gradient):
                route = replace(course.route, path=raised_path)
                return replace(job, course=replace(course, route=route), drop_zone=zone)
        return None
    return job
