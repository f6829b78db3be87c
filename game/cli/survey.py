"""`gravelbar survey`: the autopilot flies a region's lessons, challenges, jobs and sites."""

import argparse
from collections.abc import Iterator

from game.aircraft.aircraft_file import load_aircraft
from game.autopilot.flight_envelope import FlightEnvelope
from game.common.enums import DEFAULT_AIRCRAFT, FlightModelName
from game.gameplay.career.sample_jobs import fly_sample_jobs
from game.gameplay.challenges.registry import CHALLENGES
from game.gameplay.exercise import run_exercise
from game.gameplay.lessons.lesson import Lesson
from game.gameplay.lessons.lesson_config import list_lesson_files, load_lesson
from game.gameplay.mission_types import MissionResult
from game.gameplay.site_survey import SiteVisit
from game.storage.region_cache import open_region
from game.world.region import Region
from game.world.region_id import RegionId

SurveyResults = Iterator[tuple[str, bool, str, MissionResult]]  # label, succeeded, details, result


def run_command(args: argparse.Namespace) -> int:
    region, failure_count = open_region(RegionId(args.seed)), 0
    categories = {
        "lessons": _fly_lessons,
        "challenges": _fly_challenges,
        "jobs": _fly_jobs,
        "sites": _fly_sites,
    }
    for name in [args.only] if args.only else categories:
        for label, succeeded, details, result in categories[name](region, args.model):
            parts = sorted({event.part.replace("_", " ") for event in result.damage_events})
            passed = succeeded and not parts
            if parts:
                details += f"; damage: {', '.join(parts)}"
            print(f"{'ok' if passed else 'FAILED':6} {label:38} {details}", flush=True)
            failure_count += not passed
    return 1 if failure_count else 0


def _fly_lessons(region: Region, model: FlightModelName) -> SurveyResults:
    for key in list_lesson_files():
        lesson = load_lesson(key)
        result, duration_s = run_exercise(Lesson(region, lesson, model))
        details = _describe_result(result)
        yield f"lesson: {lesson.name}", result.succeeded, f"{duration_s:.0f} s, {details}", result


def _fly_challenges(region: Region, model: FlightModelName) -> SurveyResults:
    """A challenge passes only with a medal."""
    envelope = FlightEnvelope(load_aircraft(DEFAULT_AIRCRAFT), model)
    for challenge in CHALLENGES.values():
        result, duration_s = run_exercise(challenge.create_exercise(region, envelope))
        thresholds = challenge.compute_thresholds(region, envelope)
        medal = thresholds.get_medal(challenge.metric, result.value)
        details = _describe_result(result)
        if result.value is not None:
            score_text = f"{result.value:g} {challenge.metric}"
            details = f"{medal or 'no medal'} with {score_text} (gold is {thresholds.gold:g})"
        yield (
            f"challenge: {challenge.name}",
            medal is not None,
            f"{duration_s:.0f} s, {details}",
            result,
        )


def _fly_jobs(region: Region, model: FlightModelName) -> SurveyResults:
    for kind, result in fly_sample_jobs(region, model):
        yield f"job: {kind}", result.succeeded, _describe_result(result), result


def _fly_sites(region: Region, model: FlightModelName) -> SurveyResults:
    aircraft = load_aircraft(DEFAULT_AIRCRAFT)
    for site in (*region.water_sites, *region.snow_sites):
        visit = SiteVisit(region, site, aircraft, model)
        fault = visit.fly_visit()
        details = f"{visit.simulation.t:.0f} s, {fault or 'landed and left'}"
        yield f"site: {site.name}", not fault, details, MissionResult(not fault, details)


def _describe_result(result: MissionResult) -> str:
    if not result.succeeded:
        return result.headline
    return f"landing {result.landing.grade}" if result.landing else "done"
