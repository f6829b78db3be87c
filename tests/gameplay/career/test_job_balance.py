"""The load sheet's balance points agree with the flown job."""

import pytest

from game.gameplay.career.career_config import load_job_kinds
from game.gameplay.career.job_types import create_job_mission, fly_job
from game.gameplay.career.sample_jobs import find_sample_sheet
from tests.region_helpers import get_shared_region


@pytest.mark.sweep
def test_jumpers_leave_and_the_centre_of_gravity_reaches_the_sheets_landing_point():
    kind = next(kind for kind in load_job_kinds() if kind.job_type == "jumpers")
    sheet = find_sample_sheet(get_shared_region(), "realistic", kind)
    take_off, landing = sheet.balance_points
    assert take_off.cg_forward_m < landing.cg_forward_m - 0.05 and not sheet.balance_warning
    mission = create_job_mission(sheet)
    assert fly_job(mission)[0].succeeded
    assert mission.snapshot.cg_forward_m == pytest.approx(landing.cg_forward_m, abs=0.002)
    empty_kg = sheet.context.aircraft.mass.with_pilot_kg
    assert mission.snapshot.mass_kg == pytest.approx(empty_kg + mission.snapshot.fuel_kg)
    assert empty_kg < landing.mass_kg <= mission.snapshot.mass_kg  # The sheet assumes full power.
