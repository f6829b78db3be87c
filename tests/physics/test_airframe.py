import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.aircraft.aircraft_file import load_aircraft
from game.common.controls import Controls
from game.physics.gear.tyre import measure_ground_plane
from game.sim.events import Crash, Damage
from game.sim.initial_conditions import InitialConditions, make_runway_start
from game.sim.simulation import Simulation
from game.world.flat_terrain import FlatTerrain
from game.world.terrain import Obstacle
from tests.card_helpers import create_card_flight, filter_events, run_card
from tests.region_helpers import get_shared_region
from tests.wreck_helpers import measure_clearances_m

FAR_POSITION = "east_m=21300, north_m=-21300"  # 30 km from the origin
NEAR_AND_FAR = pytest.mark.parametrize("position", ["east_m=0", FAR_POSITION])


def list_leg_angles_deg(snapshots):
    return [
        snapshot.get_contact(name).compression_deg
        for snapshot in snapshots
        for name in ("left", "right")
    ]


def test_standing_the_legs_rest_between_their_stops():
    snapshots, events = run_card("seconds = 2")
    assert all(-4 < angle < 4 for angle in list_leg_angles_deg(snapshots))
    assert all(snapshot.wheels_down == 3 for snapshot in snapshots)
    assert math.dist(snapshots[0].position, snapshots[-1].position) < 0.005
    assert not events


@pytest.mark.parametrize("pitch_deg", [0, 6, 12])
def test_a_three_metre_a_second_drop_is_harmless_and_settles(pitch_deg):
    snapshots, events = run_card(
        f"seconds = 3\nstart = {{height_m=0, sink_mps=3, pitch_deg={pitch_deg}}}", interval_ticks=1
    )
    assert max(map(abs, list_leg_angles_deg(snapshots))) <= 6
    assert not filter_events(Damage | Crash, events)
    assert all(
        abs(snapshot.v_up_mps) < 0.05 and snapshot.wheels_down == 3
        for snapshot in snapshots
        if snapshot.t >= 2
    )


def test_a_hard_landing_bends_the_legs_and_a_harder_one_crashes():
    drop = "seconds = 2\nstart = {{height_m=0, sink_mps={}, pitch_deg=12}}"
    snapshots, events = run_card(drop.format(4.5))
    assert {damage.part for damage in filter_events(Damage, events)} == {"left_leg", "right_leg"}
    assert not snapshots[-1].crashed
    assert [crash.cause for crash in filter_events(Crash, run_card(drop.format(6.2))[1])] == [
        "hard_landing"
    ]


@NEAR_AND_FAR
def test_ground_roll_has_no_vertical_impulses(position):
    snapshots, _ = run_card(
        f"seconds = 12\nstart = {{{position}, heading_deg=33}}\n"
        "at = [{t=0, throttle=1}, {t=1.75, throttle=0.14}]",
        interval_ticks=1,
    )
    rolling = [snapshot for snapshot in snapshots if snapshot.t > 1]
    assert rolling[len(rolling) // 2].ground_speed_mps == pytest.approx(15, abs=2)
    assert max(abs(snapshot.v_up_mps) for snapshot in rolling) < 0.15
    assert snapshots[-1].heading_deg == pytest.approx(33, abs=0.5)


def assert_stationary_when_braked(table, position, heading_deg):
    snapshots, _ = run_card(
        f"seconds = 60\n{table}\nstart = {{{position}, heading_deg={heading_deg}}}\n"
        "at = [{t=0, brake=1}]",
        interval_ticks=60,
    )
    assert max(math.dist(snapshot.position, snapshots[0].position) for snapshot in snapshots) < 0.05


SLOPE, WIND = "world = {slope_deg=10}", "wind = {speed_mps=10}"


@pytest.mark.parametrize(("table", "heading_deg"), [(SLOPE, 200), (WIND, 70)])
def test_a_braked_aircraft_is_stationary(table, heading_deg):
    assert_stationary_when_braked(table, FAR_POSITION, heading_deg)


@pytest.mark.sweep
@NEAR_AND_FAR
@pytest.mark.parametrize("table", [SLOPE, WIND])
@pytest.mark.parametrize("heading_deg", range(0, 360, 45))
def test_a_braked_aircraft_is_stationary_at_any_heading(table, position, heading_deg):
    assert_stationary_when_braked(table, position, heading_deg)


@pytest.mark.parametrize("name", ["pipit", "marten", "ibex", "jaeger"])
def test_at_gross_mass_a_standing_wheel_is_within_5_cm_of_the_ground(name):
    region, aircraft = get_shared_region(), load_aircraft(name)
    for strip in {strip.kind: strip for strip in region.strips}.values():
        mass_kg = aircraft.mass.gross_kg
        airframe = Simulation(aircraft, region, make_runway_start(strip), mass_kg=mass_kg).airframe
        for leg in airframe.main_contacts:
            hub_m, _ = measure_ground_plane(region, airframe.space.get_position(leg.wheel))
            assert abs(hub_m - aircraft.gear.wheel_radius_m) < 0.05


def test_an_unbraked_aircraft_rolls_down_a_slope():
    snapshots, _ = run_card(f"seconds = 4\n{SLOPE}\nstart = {{heading_deg=180}}")
    assert snapshots[-1].north_m < -5


@settings(max_examples=15)
@given(
    st.lists(
        st.tuples(*[st.sampled_from([-1, 0, 1])] * 3, st.sampled_from([0, 1])),
        min_size=3,
        max_size=3,
    )
)
def test_no_input_overturns_a_parked_aircraft(keys):
    at = ",".join(
        f"{{t={t}, brake=1, pitch={pitch}, roll={roll}, yaw={yaw}, throttle={throttle}}}"
        for t, (pitch, roll, yaw, throttle) in enumerate(keys)
    )
    snapshots, events = run_card(f"seconds = 3\nstart = {{{FAR_POSITION}}}\nat = [{at}]")
    assert not filter_events(Damage | Crash, events)
    assert all(abs(snapshot.roll_deg) < 8 and snapshot.pitch_deg > -8 for snapshot in snapshots)


def test_opening_the_throttle_releases_the_parking_brake():
    simulation = Simulation(
        load_aircraft("pipit"),
        FlatTerrain(8),
        InitialConditions(heading_deg=180, parking_brake=True),
    )
    for _ in range(240):
        simulation.step_tick(Controls())
    assert simulation.snapshot.parking_brake
    assert simulation.snapshot.ground_speed_mps < 0.01
    for _ in range(240):
        simulation.step_tick(Controls(throttle=0.1))
    assert not simulation.snapshot.parking_brake
    assert simulation.snapshot.ground_speed_mps > 2


def simulate_dive(world, speed_mps, dive_deg, roll_deg, heading_deg):
    level_mps, sink_mps = (speed_mps * f(math.radians(dive_deg)) for f in (math.cos, math.sin))
    motion = f"height_m=3, speed_mps={level_mps}, sink_mps={sink_mps}"
    attitude = f"pitch_deg={-dive_deg}, roll_deg={roll_deg}, heading_deg={heading_deg}"
    flight = create_card_flight(
        f"seconds = 7\n{world[0]}\nstart = {{{world[1]}, {motion}, {attitude}}}"
    )
    while not flight.finished:
        flight.step_tick()
    assert flight.simulation.snapshot.crashed
    assert min(measure_clearances_m(flight.simulation, water_depth_m=1.0)) > -0.1
    return flight.simulation.snapshot


def test_a_wreck_on_a_curved_slope_comes_to_rest():
    wreck = simulate_dive(("world = {seed=1}", "east_m=0.0, north_m=0.0"), 54.0, 65, 0.0, 26.0)
    assert wreck.ground_speed_mps < 0.01


DIVE_STRATEGIES = (st.floats(30, 106), st.floats(20, 90), st.floats(-180, 180), st.floats(0, 360))


@pytest.mark.sweep
@settings(max_examples=10)
@given(st.sampled_from([0, 30]), *DIVE_STRATEGIES)
def test_no_dive_ends_under_flat_terrain(slope_deg, speed_mps, dive_deg, roll_deg, heading_deg):
    simulate_dive(
        (f"world = {{slope_deg={slope_deg}}}", FAR_POSITION),
        speed_mps,
        max(dive_deg, 2 * slope_deg),
        roll_deg,
        heading_deg,
    )


@settings(max_examples=10)
@given(st.floats(-15000, 15000), st.floats(-15000, 15000), *DIVE_STRATEGIES)
def test_no_dive_ends_under_a_mountain(east_m, north_m, speed_mps, dive_deg, roll_deg, heading_deg):
    simulate_dive(
        ("world = {seed=1}", f"east_m={east_m}, north_m={north_m}"),
        speed_mps,
        max(dive_deg, 65),
        roll_deg,
        heading_deg,
    )


def test_water_and_a_wing_in_the_ground_are_crashes():
    assert get_shared_region().get_surface(30_000, 0).name == "water"
    _, events = run_card(
        "seconds = 1\nworld = {seed=1}\n"
        "start = {east_m=30000, height_m=0.2, speed_mps=25, sink_mps=4}"
    )
    assert [crash.cause for crash in filter_events(Crash, events)] == ["water"]
    _, events = run_card("seconds = 2\nstart = {height_m=3, speed_mps=30, roll_deg=60, sink_mps=2}")
    assert [crash.cause for crash in filter_events(Crash, events)] == ["wing_strike"]


class SingleObstacleTerrain(FlatTerrain):
    def __init__(self, obstacle):
        super().__init__()
        self._obstacle = obstacle

    def find_obstacles(self, east_m, north_m, radius_m):
        return [self._obstacle]


@pytest.mark.parametrize("kind", ["tree", "boulder", "building"])
@pytest.mark.parametrize(
    ("east_m", "height_m", "expects_crash"),
    [(0, 5, True), (5, 5, True), (9, 5, False), (0, 13, False)],
)
def test_obstacles_are_solid_where_they_stand(kind, east_m, height_m, expects_crash):
    terrain = SingleObstacleTerrain(Obstacle(kind, east_m, 40.0, 0.0, 12.0, 2.0))
    simulation = Simulation(
        load_aircraft("pipit"), terrain, InitialConditions(height_m=height_m, speed_mps=100)
    )
    for _ in range(80):
        simulation.step_tick(Controls(throttle=1))
    assert (simulation.crash and simulation.crash.cause) == (kind if expects_crash else None)
