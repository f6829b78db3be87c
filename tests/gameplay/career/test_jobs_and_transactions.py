"""The pay of each job type, and the effect of a settled mission on a career."""

import math

import pytest
from msgspec.structs import replace

from game.common.units import TICK_S
from game.gameplay.career import transactions
from game.gameplay.career.airdrop_missions import REACTION_TIME_S
from game.gameplay.career.career_config import load_career_config
from game.gameplay.career.career_context import CareerContext
from game.gameplay.career.dropped_payload import CRATE, JUMPER, DroppedPayload
from game.gameplay.career.job_board import generate_jobs
from game.gameplay.career.job_types import create_job_mission, fly_job
from game.gameplay.career.load_sheet import LoadSheet
from game.gameplay.career.release_point import predict_impact_point
from game.gameplay.career.state import OwnedAircraft
from game.physics.rigid_box import LAYER_COUNT
from game.sim.events import Crash, Damage, Touchdown
from game.sim.snapshot import Snapshot
from game.world.environment import Environment
from game.world.flat_terrain import FlatTerrain
from game.world.wind import Wind
from tests.career_helpers import get_sample_load_sheet, make_career_context
from tests.region_helpers import get_shared_region


def simulate_cruise(mission, duration_s, position=(0, 0, 3000), **state):
    for _ in range(round(duration_s / TICK_S)):
        airborne_state = {"agl_m": 500, "clearance_m": 500, "v_north_mps": 40, "rpm": 2000} | state
        mission.update_state(Snapshot(mission.snapshot.t + TICK_S, *position, **airborne_state), ())


def simulate_landing(mission, position, sink_mps=0.5, delay_s=0.0, events=(), **state):
    t = mission.snapshot.t + delay_s
    touchdown = Touchdown(t, position, sink_mps, 25, 0, "grass")
    mission.update_state(Snapshot(t, *position, wheels_down=3, **state), (touchdown, *events))
    return mission.result


def compute_adjustment_fraction(job_type, duration_s=1, sink_mps=0.5, delay_s=0.0, **state):
    """Return the bonus or penalty as a fraction of the fee."""
    mission = create_job_mission(get_sample_load_sheet(job_type))
    simulate_cruise(mission, duration_s, **state)
    result = simulate_landing(mission, mission.job.destination.get_position(0), sink_mps, delay_s)
    return result.score_rows[1][2] / mission.fee


def test_the_chart_route_ends_at_the_strip_and_is_hidden_for_a_search():
    job = get_sample_load_sheet("fragile").job
    assert job.destination.contains_point(*job.chart_points[-1][:2], 50)
    search = replace(job, search_area=(0.0, 0.0, 0.0))
    assert not search.chart_points and job.destination.name not in search.title


def test_each_job_type_applies_its_own_pay_adjustment():
    assert (
        compute_adjustment_fraction("fragile")
        == 0
        == compute_adjustment_fraction("fragile", 5, roll_deg=65)
    )
    assert (
        compute_adjustment_fraction("fragile", sink_mps=2.8) < -0.5
        and compute_adjustment_fraction("fragile", 5, load_g=4.5) < -0.2
    )
    assert compute_adjustment_fraction("passengers") > 0.2
    assert (
        compute_adjustment_fraction("passengers", 10, roll_deg=70) < 0
        and compute_adjustment_fraction("passengers", 10, load_g=3) < 0
    )
    assert compute_adjustment_fraction("passengers", sink_mps=3.4) < 0
    time_limit_s = get_sample_load_sheet("medical").job.time_limit_s
    assert compute_adjustment_fraction("medical", delay_s=0.8 * time_limit_s) > 0.2
    assert compute_adjustment_fraction("medical", delay_s=1.4 * time_limit_s) == -1
    assert compute_adjustment_fraction("airdrop") == -1 == compute_adjustment_fraction("jumpers")


def simulate_drop(config, wind, height_m):
    snapshot = Snapshot(alt_m=height_m, v_north_mps=35)
    payload = DroppedPayload(config, 60, FlatTerrain(), Environment(wind=wind), snapshot, (0, 0, 0))
    while payload.miss_m is None:
        DroppedPayload.step_payloads([payload])
    return payload


def test_a_crate_flies_on_and_drifts_and_a_jumper_steers_back():
    east_m, north_m, _ = simulate_drop(CRATE, Wind(), 100).prop.position
    assert abs(east_m) < 1 and 30 < north_m < 150
    assert simulate_drop(CRATE, Wind(270, 6), 100).prop.position[0] > 15
    jumper = simulate_drop(JUMPER, Wind(), 300)
    assert jumper.miss_m < 10 and jumper.body.t > 25


def test_crates_that_fall_together_share_a_world_and_each_ends_as_it_would_alone():
    region, environment = get_shared_region(), Environment(wind=Wind(270, 4))
    east_m, north_m, alt_m = region.strips[0].get_position(0)
    drops = [
        Snapshot(east_m=east_m + offset_m, north_m=north_m, alt_m=alt_m + height_m, v_north_mps=30)
        for offset_m, height_m in ((0, 12), (0, 12), (0.3, 13), (260, 70))
    ]

    def drop_crates(*drops):
        crates = []
        for snapshot in drops:
            crates.append(
                DroppedPayload(
                    CRATE, 60, region, environment, snapshot, snapshot.position, *crates[-1:]
                )
            )
        while moving := [crate for crate in crates if not crate.body.is_at_rest]:
            DroppedPayload.step_payloads(moving)
        assert len({crate.body._world for crate in crates}) == 1
        return [crate.prop.position for crate in crates]

    for snapshot, shared_position in zip(drops, drop_crates(*drops), strict=True):
        assert shared_position == pytest.approx(drop_crates(snapshot)[0], abs=0.05)


def test_a_drop_of_more_crates_than_a_world_holds_all_falls():
    snapshot, crates = Snapshot(alt_m=100), []
    for _ in range(LAYER_COUNT + 2):
        crates.append(
            DroppedPayload(
                CRATE, 60, FlatTerrain(), Environment(), snapshot, snapshot.position, *crates[-1:]
            )
        )
    for _ in range(30):
        DroppedPayload.step_payloads(crates)
    (position,) = {crate.prop.position for crate in crates}
    assert position[2] < 98.2


@pytest.mark.parametrize(
    ("config", "height_m", "climb_mps"),
    [(CRATE, 20, 0), (CRATE, 60, -6), (CRATE, 150, 4), (JUMPER._replace(glide_mps=0), 260, 0)],
)
def test_the_predicted_impact_point_matches_the_simulated_one(config, height_m, climb_mps):
    environment, attitude = Environment(wind=Wind(250, 6, 0.6)), (0.924, 0.0, 0.0, -0.383)
    snapshot = Snapshot(
        alt_m=height_m, v_east_mps=30, v_north_mps=30, v_up_mps=climb_mps, attitude=attitude
    )
    payload = DroppedPayload(
        config,
        60,
        FlatTerrain(),
        environment,
        snapshot,
        (*predict_impact_point(config, 60, environment, snapshot, 0.0), 0),
    )
    while payload.miss_m is None:
        DroppedPayload.step_payloads([payload])
    assert payload.miss_m < 2


@pytest.mark.parametrize("speed_mps", [30, 60])
def test_a_crate_dropped_on_the_cue_falls_in_the_circle(speed_mps):
    sheet = get_sample_load_sheet("airdrop")
    mission = create_job_mission(LoadSheet(sheet.context, sheet.job, 1, sheet.fuel_kg))
    east_m, north_m, alt_m = mission.drop_zone.position
    north_m, hints = north_m - 8 * speed_mps, []
    while not mission.objective.hint.startswith("Now"):
        north_m += speed_mps * TICK_S
        simulate_cruise(mission, TICK_S, (east_m, north_m, alt_m + 50), v_north_mps=speed_mps)
        hints.append(mission.objective.hint)
        if mission.markers[1].kind == "ring":
            east_m = mission.markers[1].position[0]
    assert [hint[-1] for hint in dict.fromkeys(hints) if "ready" in hint][-3:] == ["3", "2", "1"]
    position = (east_m, north_m + speed_mps * REACTION_TIME_S, alt_m + 50)
    assert math.dist(position, mission.markers[1].position) < mission.markers[1].radius_m
    simulate_cruise(mission, TICK_S, position, v_north_mps=speed_mps)
    mission.drop_payload()
    simulate_cruise(mission, 7)
    assert mission.notifications == [("Crate down", "In the circle!")]


def test_jumpers_will_not_go_low_or_fast():
    mission = create_job_mission(get_sample_load_sheet("jumpers"))
    for state, expected_count in (
        ({"agl_m": 100}, 0),
        ({"indicated_airspeed_mps": 90}, 0),
        ({"indicated_airspeed_mps": 40}, 1),
    ):
        simulate_cruise(mission, 0.1, **state)
        mission.drop_payload()
        assert len(mission.dropped) == expected_count


def test_a_search_shows_no_mark_until_the_smoke_is_found():
    mission = create_job_mission(get_sample_load_sheet("search"))
    east_m, north_m, alt_m = mission.job.destination.get_position(0)
    simulate_cruise(mission, 0.2, (east_m + 1500, north_m, alt_m + 200))
    assert not mission.markers and [prop.kind for prop in mission.props] == ["camp"]
    simulate_cruise(mission, 0.2, (east_m + 300, north_m, alt_m + 200))
    assert mission.markers and simulate_landing(mission, (east_m, north_m, alt_m)).succeeded
    career = mission.sheet.context.career
    assert transactions.settle_job(career, mission).career.strip_index == career.strip_index


@pytest.mark.sweep
def test_a_flown_airdrop_pays_once_and_an_unflown_one_never():
    mission = create_job_mission(get_sample_load_sheet("airdrop"))
    context = mission.sheet.context
    # At the destination, but never airborne, so the mission has no result.
    simulate_landing(mission, mission.job.destination.get_position(0))
    with pytest.raises(ValueError, match="once"):
        transactions.settle_job(context.career, mission)

    mission = create_job_mission(get_sample_load_sheet("airdrop"))
    assert all(
        math.dist(mission.drop_zone.position, strip.get_position(0)) > 800
        for strip in context.region.strips
    )
    result, _ = fly_job(mission)
    assert result.succeeded and result.score > 0.8 * mission.fee
    assert mission.snapshot.mass_kg < context.aircraft.mass.with_pilot_kg + mission.sheet.fuel_kg
    updated, pay_lines, _ = transactions.settle_job(context.career, mission)
    assert (
        updated.money
        == context.career.money + sum(change for *_, change in pay_lines)
        > context.career.money
    )
    assert (
        context.region.strips[updated.strip_index] == mission.job.destination
        and updated.strip_index in updated.visited_indexes
    )
    assert (
        0 < updated.active_aircraft.fuel_kg < mission.sheet.fuel_kg
        and updated.hour > context.career.hour
    )
    for later_career in (updated, transactions.skip_turn(context.career)):
        with pytest.raises(ValueError, match="once"):
            transactions.settle_job(later_career, mission)


@pytest.mark.parametrize("incident", ["wrecked", "dry"])
def test_a_pilot_with_no_money_can_fly_on_after_a_crash_or_fuel_exhaustion(incident):
    context, job = (
        make_career_context(money=0),
        replace(get_sample_load_sheet("freight").job, turn=0),
    )
    mission = create_job_mission(LoadSheet(context, job, 1, 10))
    simulate_cruise(mission, 0.1)
    if incident == "wrecked":
        mission.update_state(Snapshot(1, crashed=True), (Crash(1, (0, 0, 0), (0, 0, 0), "tree"),))
    else:
        simulate_landing(
            mission,
            (0, 0, 3000),
            engine_state="starved",
            fuel_fraction=0.0,
            events=[Damage(1, "left_leg")],
        )
    updated, pay_lines, _ = transactions.settle_job(context.career, mission)
    assert not mission.result.succeeded and updated.log[-1].incident
    assert (
        updated.money == 0 == sum(change for *_, change in pay_lines) and updated.strip_index == 0
    )
    assert generate_jobs(CareerContext(context.region, updated, "arcade"))


def test_the_barge_takes_what_there_is_and_the_hangar_gives_no_credit():
    home = transactions.take_barge_home(make_career_context(money=3, strip_index=5))
    assert (home.strip_index, home.money) == (0, 0)
    tyres, marten = load_career_config().upgrades[0], load_career_config().aircraft[2]
    assert (
        transactions.buy_upgrade(home, tyres) == home == transactions.select_aircraft(home, marten)
    )
    rich = replace(home, money=marten.price + tyres.price)
    upgraded = transactions.buy_upgrade(transactions.buy_upgrade(rich, tyres), tyres)
    two_aircraft = transactions.select_aircraft(upgraded, marten)
    assert two_aircraft.money == 0 and two_aircraft.fleet == (
        OwnedAircraft("marten"),
        OwnedAircraft("pipit", ("tyres",)),
    )
    assert transactions.select_aircraft(
        two_aircraft, load_career_config().aircraft[0]
    ).active_aircraft.upgrades == ("tyres",)
