"""Leave a strip, a water site or a snow site, and secure the aircraft after landing at one."""

import math

from game.autopilot.autopilot import fly_departure
from game.autopilot.docking import cast_off, taxi_to_dock
from game.autopilot.flight_path import compute_offsets
from game.autopilot.ground_manoeuvres import ControlSequence
from game.autopilot.manoeuvres import FlightController
from game.autopilot.route import compute_tailwind_mps
from game.autopilot.water_manoeuvres import ALIGNED_DEG, TAXI_MPS
from game.autopilot.water_run import estimate_water_take_off_m
from game.autopilot.water_taxi import WaterTaxi, project_on_lane
from game.common.coordinates import ZERO, convert_heading_to_vector, wrap_angle_deg
from game.common.math_utils import clamp_value
from game.sim.initial_conditions import make_runway_start
from game.world.sites.availability import get_dock
from game.world.strip import Corridor, Strip
from game.world.terrain import Terrain

RUN_FACTOR, RUN_MARGIN_M = 1.5, 200.0  # with this much more lane ahead, no taxi back is needed
LINE_UP_LOOKAHEAD_M, MAX_INTERCEPT_DEG = 20.0, 70.0
OPEN_WATER_M, OPEN_WATER_STEP_M, TAILWIND_COST_M_PER_MPS = 1500, 25, 50.0
PLOUGH_M = 60.0
LINE_UP_WIDTH_FRACTION = 0.25  # of the lane's width, from its centreline


def leave_site(
    controller: FlightController, terrain: Terrain, site: Strip, corridor: Corridor
) -> ControlSequence:
    """Cast off or untie, taxi to the start, and take off toward `corridor`."""
    if site.surface != "water":
        yield from fly_departure(controller, site, corridor)
        return
    dock, start = get_dock(terrain, site), make_runway_start(site, corridor=corridor)
    origin, heading_deg = (start.east_m, start.north_m), start.heading_deg
    taxi = WaterTaxi(controller, terrain, dock)
    controller.select_gear(site.surface)
    if dock:
        yield from cast_off(taxi, dock)
    snapshot = controller.snapshot
    run_m = estimate_lane_run_m(controller, site, corridor)
    spare_m = max(site.length_m - RUN_FACTOR * run_m - RUN_MARGIN_M, 0.0)
    used_m, right_m = compute_offsets(origin, heading_deg, snapshot.position)
    east, north = convert_heading_to_vector(heading_deg)
    if used_m > spare_m + LINE_UP_LOOKAHEAD_M:
        # Pass to one side of the centreline, so that the reversal ends on it.
        offset_m = math.copysign(min(2 * taxi.turn_radius_m, site.width_m / 2), right_m)
        turn_point = (
            origin[0] + east * spare_m + north * offset_m,
            origin[1] + north * spare_m - east * offset_m,
        )
        yield from taxi.taxi_to_point(turn_point)
    elif not site.contains_point(snapshot.east_m, snapshot.north_m):
        yield from taxi.taxi_to_point(project_on_lane(site, snapshot.position), site.width_m / 2)
    while True:
        snapshot = controller.snapshot
        _, right_m = compute_offsets(origin, heading_deg, snapshot.position)
        velocity = snapshot.v_east_mps, snapshot.v_north_mps
        ahead_mps, right_mps = compute_offsets(ZERO, heading_deg, velocity)
        # The rudders correct little while the floats plough, so the track must stay in the lane.
        predicted_m = right_m + PLOUGH_M * right_mps / max(ahead_mps, 1.0)
        is_centred = max(abs(right_m), abs(predicted_m)) < LINE_UP_WIDTH_FRACTION * site.width_m
        if is_centred and abs(wrap_angle_deg(heading_deg - snapshot.heading_deg)) < 2 * ALIGNED_DEG:
            break
        intercept_deg = math.degrees(math.atan2(right_m, LINE_UP_LOOKAHEAD_M))
        intercept_deg = clamp_value(intercept_deg, -MAX_INTERCEPT_DEG, MAX_INTERCEPT_DEG)
        yield taxi.steer_course(heading_deg - intercept_deg, TAXI_MPS)
    yield from controller.take_off(heading_deg, origin)


def estimate_lane_run_m(controller: FlightController, site: Strip, corridor: Corridor) -> float:
    """Return the take-off run on the water site `site`, toward `corridor`, in the present wind."""
    tailwind_mps = compute_tailwind_mps(corridor, controller.snapshot.wind_mps, departing=True)
    return estimate_water_take_off_m(controller.envelope, site.elevation_m, -tailwind_mps)[0]


def turn_to_open_water(controller: FlightController, terrain: Terrain) -> ControlSequence:
    """Away from any site, face the direction with the most water ahead, favouring a headwind."""
    snapshot, taxi = controller.snapshot, WaterTaxi(controller, terrain, None)

    def compute_score_m(heading_deg: float) -> float:
        east, north = convert_heading_to_vector(heading_deg)
        open_m = next(
            (
                distance_m
                for distance_m in range(OPEN_WATER_STEP_M, OPEN_WATER_M, OPEN_WATER_STEP_M)
                if taxi.compute_margin_m(
                    snapshot.east_m + east * distance_m, snapshot.north_m + north * distance_m
                )
                < 0
            ),
            OPEN_WATER_M,
        )
        tailwind_mps, _ = compute_offsets(ZERO, heading_deg, snapshot.wind_mps)
        return open_m - TAILWIND_COST_M_PER_MPS * tailwind_mps

    # Of equal scores, the first is the smallest turn.
    turns_deg = sorted(range(-180, 180, 10), key=abs)
    heading_deg = max((snapshot.heading_deg + turn for turn in turns_deg), key=compute_score_m)
    if snapshot.parking_brake:
        yield from controller.press_park()
    while abs(wrap_angle_deg(heading_deg - controller.snapshot.heading_deg)) > ALIGNED_DEG or (
        controller.snapshot.is_aground
    ):
        yield taxi.steer_heading(heading_deg, TAXI_MPS)


def park_at_site(controller: FlightController, terrain: Terrain, site: Strip) -> ControlSequence:
    """After a landing on water, tie up at the dock or anchor. Elsewhere the aircraft is stopped."""
    if dock := get_dock(terrain, site):
        yield from taxi_to_dock(controller, terrain, dock)
    elif site.surface == "water":
        yield from controller.stop_taxiing()
