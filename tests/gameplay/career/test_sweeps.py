"""Whole jobs on ten regions, and a whole career. Run with -s to print the measurements."""

import pytest

from game.gameplay.career.career_config import load_career_config, load_job_kinds
from game.gameplay.career.career_context import CareerContext
from game.gameplay.career.job_board import generate_jobs
from game.gameplay.career.job_types import create_job_mission, fly_job
from game.gameplay.career.load_sheet import create_fuelled_sheet
from game.gameplay.career.sample_jobs import find_sample_sheet
from game.gameplay.career.transactions import (
    buy_upgrade,
    select_aircraft,
    settle_job,
    skip_turn,
    take_barge_home,
)
from tests.career_helpers import TakeOffRollMeter, make_career_context
from tests.region_helpers import get_shared_region

pytestmark = pytest.mark.sweep


@pytest.mark.parametrize("model", ["arcade", "realistic"])
@pytest.mark.parametrize("seed", range(1, 11))
def test_a_job_of_each_kind_flies_as_it_was_planned(seed, model):
    failures = []
    for kind in load_job_kinds():
        sheet = find_sample_sheet(get_shared_region(seed), model, kind)
        assert sheet, f"no job of kind {kind.name!r} is offered"
        mission = create_job_mission(sheet)
        monitor = TakeOffRollMeter(mission.create_autopilot(), mission.start)
        result, _ = fly_job(mission, lambda _, monitor=monitor: monitor)
        if not result.succeeded:
            failures.append(f"{kind.name}: {result.headline} after {mission.snapshot.t:.0f} s")
            continue
        run_ratios = (
            sheet.take_off_run.required_m / monitor.run_m,
            sheet.landing_run.required_m / result.landing.roll_m,
        )
        pay_ratio = result.score / mission.fee
        summary = (
            f"{kind.job_type} {mission.snapshot.t:.0f} s, "
            f"runs {run_ratios[0]:.2f} {run_ratios[1]:.2f}, paid {pay_ratio:.2f}"
        )
        print(seed, model, summary)
        matches_plan = (
            all(0.8 <= ratio <= 1.2 for ratio in run_ratios) and 170 < mission.snapshot.t < 490
        )
        if not matches_plan or mission.damage_events or pay_ratio < 0.7:
            failures.append(summary)
    assert not failures


def find_best_sheet(context):
    """Return a sheet for the best-paid job at full load, skipping turns that offer no job."""
    for _ in range(20):
        if jobs := generate_jobs(context):
            job = max(jobs, key=lambda job: job.compute_fee(job.max_units))
            return create_fuelled_sheet(context, job, job.max_units)
        context = CareerContext(
            context.region,
            skip_turn(context.career) if context.career.turn % 4 else take_barge_home(context),
            context.model,
        )
    raise AssertionError("no job was offered in 20 turns, including at the home strip")


def test_a_career_earns_an_upgrade_in_twenty_minutes_and_the_marten_in_two_to_three_hours():
    """The player buys each upgrade as soon as it is affordable, then saves for the Marten."""
    context, upgraded_s = make_career_context(), None
    while len(context.career.fleet) == 1 and context.career.flight_time_s < 4 * 3600:
        mission = create_job_mission(find_best_sheet(context))
        result, _ = fly_job(mission)
        career = settle_job(mission.sheet.context.career, mission).career
        print(career.log[-1], career.money, round(career.flight_time_s / 60), flush=True)
        assert result.succeeded
        for offer in load_career_config().upgrades:
            career = buy_upgrade(career, offer)
        if career.active_aircraft.upgrades and not upgraded_s:
            upgraded_s = career.flight_time_s
        context = CareerContext(
            context.region, select_aircraft(career, load_career_config().aircraft[2]), context.model
        )
    print(
        f"upgrade at {upgraded_s / 60:.0f} min, "
        f"Marten at {context.career.flight_time_s / 60:.0f} min"
    )
    assert upgraded_s < 20 * 60
    assert 2 * 3600 < context.career.flight_time_s < 3 * 3600
