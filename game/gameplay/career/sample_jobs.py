"""One fully loaded job of each kind, generated as on the job board, for autopilot validation."""

import itertools
from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from game.common.enums import FlightModelName
from game.gameplay.career.career_config import JobKind, load_job_kinds
from game.gameplay.career.career_context import CareerContext
from game.gameplay.career.job import compute_strip_distance_m
from game.gameplay.career.job_board import find_job, find_reachable_strips
from game.gameplay.career.job_types import create_job_mission, fly_job
from game.gameplay.career.load_sheet import LoadSheet, create_fuelled_sheet
from game.gameplay.career.state import OwnedAircraft, create_career
from game.gameplay.mission_types import MissionResult
from game.world.region import Region

FIRST_TURN = 10  # the wind speed limit has reached its maximum by this turn
PASS_COUNT = 3
SHORT_FLIGHT_S, MAX_CANDIDATES = 230.0, 5


def find_sample_sheet(region: Region, model: FlightModelName, kind: JobKind) -> LoadSheet | None:
    """Return a load sheet for a job of `kind`, preferring a short flight to save run time."""
    sheets = []
    for sheet in itertools.islice(_iter_sheets(region, model, kind), MAX_CANDIDATES):
        sheets.append(sheet)
        if sheet.route_estimate.duration_s <= SHORT_FLIGHT_S:
            break
    return min(sheets, key=lambda sheet: sheet.route_estimate.duration_s, default=None)


def _iter_sheets(region: Region, model: FlightModelName, kind: JobKind) -> Iterator[LoadSheet]:
    """Yield jobs to nearby strips. The first departure strip and the wind vary with `kind`."""
    first_step, strip_count = load_job_kinds().index(kind), len(region.strips)
    for step in range(first_step, first_step + PASS_COUNT * strip_count):
        career = create_career("Survey", region, region.seed)
        career = replace(career, strip_index=step % strip_count, turn=FIRST_TURN + step)
        if kind.aircraft:
            career = career.activate_aircraft(OwnedAircraft(kind.aircraft[0]))
        context = CareerContext(region, career, model)
        nearest = sorted(
            find_reachable_strips(context),
            key=partial(compute_strip_distance_m, context.current_strip),
        )
        if job := find_job(context, kind, nearest):
            yield create_fuelled_sheet(context, job, job.max_units)


def fly_sample_jobs(region: Region, model: FlightModelName) -> Iterator[tuple[str, MissionResult]]:
    for kind in load_job_kinds():
        if sheet := find_sample_sheet(region, model, kind):
            yield kind.name, fly_job(create_job_mission(sheet))[0]
        else:
            yield kind.name, MissionResult(False, "No strip offers one")
