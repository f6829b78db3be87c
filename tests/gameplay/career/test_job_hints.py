"""The hints that job missions show to a new player."""

import math

from game.gameplay.career.job_types import create_job_mission
from game.gameplay.career.search_mission import SEARCH_TIMEOUT_S
from game.sim.snapshot import Snapshot
from tests.career_helpers import get_sample_load_sheet


def test_a_long_search_is_led_to_the_smoke():
    search = create_job_mission(get_sample_load_sheet("search"))
    east_m, north_m, alt_m = area = search.job.search_area
    for t, position in (
        (100.0, area),
        (99 + SEARCH_TIMEOUT_S, area),
        (101 + SEARCH_TIMEOUT_S, None),
    ):
        search.update_state(Snapshot(t, east_m, north_m, alt_m + 900, 900, 900, rpm=2000), ())
        assert math.dist(search.objective.position, position or search.props[0].position) == 0
    assert len(search.notifications) == 1 and not search.is_found


def test_a_novice_is_told_of_the_chart_only_while_setting_off():
    mission = create_job_mission(get_sample_load_sheet("fragile"))
    east_m, north_m, alt_m = mission.job.course.departure.get_position(0)
    near, far = (
        Snapshot(9, east_m, north_m, alt_m + height_m, height_m, height_m, rpm=2000)
        for height_m in (100, 2000)
    )
    assert (
        "{chart}" in mission.evaluate_objective(near).hint
        and not mission.evaluate_objective(far).hint
    )


def test_jumpers_ask_for_height_from_far_away():
    jump = create_job_mission(get_sample_load_sheet("jumpers"))
    east_m, north_m, _ = jump.drop_zone.position
    low, high = (
        Snapshot(0, east_m + 5000, north_m, height_m, height_m, height_m, rpm=2000)
        for height_m in (100, 300)
    )
    assert (
        "[height]" in jump.evaluate_objective(low).hint and not jump.evaluate_objective(high).hint
    )
