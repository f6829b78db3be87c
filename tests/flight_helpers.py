"""Terrain, approaches and flight loops shared by several tests."""

import math

from game.autopilot.autopilot import fly_arrival, fly_departure
from game.autopilot.flight_path import FlightPath
from game.autopilot.route import Route, make_climb_out
from game.common.controls import Controls
from game.common.coordinates import convert_heading_to_vector
from game.gameplay.landing import LandingDetector
from game.sim.initial_conditions import InitialConditions
from game.world.flat_terrain import FlatTerrain
from game.world.strip import APPROACH_ANGLE_DEG, Corridor, Strip


def make_terrain_with_strip(length_m=300.0, width_m=18.0):
    """Return flat terrain with a north-south strip centred on the origin."""
    gradient = math.tan(math.radians(APPROACH_ANGLE_DEG))
    corridors = tuple(
        Corridor(
            heading,
            tuple(
                (0.0, sign * (length_m / 2 + distance_m), distance_m * gradient)
                for distance_m in range(0, 1600, 100)
            ),
        )
        for heading, sign in ((0.0, -1), (180.0, 1))
    )
    return FlatTerrain(
        strips=(
            Strip("Test", "village_field", 0, 0, 0, 0, length_m, width_m, 0, "grass", corridors),
        )
    )


def make_final_approach(
    terrain, corridor, speed_mps, distance_m=800.0, right_m=0.0, above_path_m=0.0
):
    """Return the route along `corridor`, the distance along it, and a start there."""
    path = FlightPath(corridor.points[::-1])
    along_m = path.length_m - distance_m
    east_m, north_m, alt_m = path.get_position(along_m)
    heading_deg = path.get_heading_deg(along_m)
    east, north = convert_heading_to_vector(heading_deg)
    east_m, north_m = east_m + north * right_m, north_m - east * right_m
    height_m = alt_m + above_path_m - terrain.get_elevation_m(east_m, north_m)
    controls = Controls(throttle=0.25, flaps=1.0)
    start = InitialConditions(
        east_m, north_m, heading_deg, height_m, speed_mps=speed_mps, controls=controls
    )
    return Route(path, 0), along_m, start


def make_land_and_depart_plan(strip, route, along_m, inbound, outbound):
    def run_plan(autopilot):
        yield from fly_arrival(autopilot, route, strip, inbound, along_m)
        yield from fly_departure(autopilot, strip, outbound)
        path = FlightPath(make_climb_out(strip, outbound))
        yield from autopilot.follow_path(
            path, path.length_m - strip.length_m - 800, autopilot.envelope.cruise_speed_mps
        )

    return run_plan


def fly_until_done(simulation, pilot, timeout_s=400):
    """Return the landings and the events."""
    monitor, landings, events = LandingDetector(simulation.terrain), [], []
    while not (pilot.done or simulation.crash) and simulation.t < timeout_s:
        tick_events = simulation.step_tick(pilot.compute_controls(simulation.snapshot))
        events += tick_events
        if landing := monitor.detect_landing(simulation.snapshot, tick_events):
            landings.append(landing)
    return landings, events


def fly_mission(mission, simulation, pilot=None, timeout_s=900):
    pilot = pilot or mission.create_autopilot()
    while not mission.result and simulation.t < timeout_s:
        events = simulation.step_tick(pilot.compute_controls(simulation.snapshot))
        mission.update_state(simulation.snapshot, events)
    return mission.result
