"""Fly between two lakes with real key presses: `play_floats SCREENSHOT_DIRECTORY WIDTH HEIGHT`.

The keyboard pilot's keys pass through the X server, and frames are drawn only for screenshots.
Prints the stages that were reached, and the final state, as JSON.
"""

import contextlib
import itertools
import json
import sys
from functools import partial
from pathlib import Path

from game.app import window
from game.autopilot.autopilot import fly_arrival
from game.autopilot.route import RouteLimits, make_climb_out, plan_route
from game.autopilot.site_manoeuvres import leave_site, park_at_site
from game.gameplay.career.job import compute_strip_distance_m
from game.gameplay.course import Course
from game.screens.launch import open_app
from game.storage.settings import SettingsStore
from tests.key_pilot import KeyPilot
from tests.window.play_school import KEYS_BY_ACTION, TICKS_PER_FRAME, KeyboardDriver

FLIGHT_TIMEOUT_S = 900
SETTLING_FRAME_COUNT = 16  # for the HUD, the camera and the spray to catch up
# In order. Each stage has a screenshot, taken just after its condition is first true.
STAGES = {
    "cast-off": lambda snapshot: not snapshot.is_tied and snapshot.ground_speed_mps > 1.2,
    "hump": lambda snapshot: snapshot.ground_speed_mps > 6 and snapshot.throttle > 0.9,
    "on-the-step": lambda snapshot: snapshot.on_water and snapshot.ground_speed_mps > 18,
    "airborne": lambda snapshot: snapshot.clearance_m > 8,
    "cruise": lambda snapshot: snapshot.clearance_m > 60,
    "final": lambda snapshot: snapshot.clearance_m < 20 and snapshot.flaps > 0.9,
    "touchdown": lambda snapshot: snapshot.on_water and snapshot.ground_speed_mps < 25,
    "taxi": lambda snapshot: snapshot.ground_speed_mps < 3.5,
    "tied-up": lambda snapshot: snapshot.is_tied,
}


def focus_control(driver, label):
    for key in ("down",) * 24 + ("up",) * 24:
        if getattr(driver.app.stack.screen_state.focused_target.control, "label", "") == label:
            return
        driver.tap_key(key)
    raise AssertionError(f"the arrow keys did not reach the control {label!r}")


def start_at_lake(driver):
    """Start a free flight between the two lakes that are nearest each other, and return them."""
    app = driver.app
    driver.activate_control("Free flight")
    lakes = [site for site in app.regions.current_region.water_sites if site.kind == "lake"]
    origin, destination = min(
        itertools.combinations(lakes, 2), key=lambda pair: compute_strip_distance_m(*pair)
    )
    focus_control(driver, "Gear")
    driver.tap_key("right")
    focus_control(driver, "Site")
    for _ in range(app.regions.current_region.water_sites.index(origin)):
        driver.tap_key("right")
    driver.advance_time(1.0)
    driver.save_screenshot("menu")
    driver.activate_control("Take off")
    driver.advance_time(1.0)
    driver.save_screenshot("at-the-dock")
    driver.tap_key("m")
    driver.advance_time(0.5)
    focus_control(driver, destination.name)
    driver.tap_key("enter")
    return origin, destination


def fly_course(controller, terrain, course):
    yield from leave_site(controller, terrain, course.departure, course.outbound)
    yield from fly_arrival(controller, course.route, course.destination, course.inbound)
    yield from park_at_site(controller, terrain, course.destination)


def fly_to_lake(driver, origin, destination):
    flight = driver.app.stack.top_screen.flight
    terrain, stages = flight.config.terrain, list(STAGES.items())
    outbound, inbound = origin.corridors[-1], destination.corridors[0]
    route = plan_route(terrain, make_climb_out(origin, outbound), inbound.points, RouteLimits())
    course = Course(origin, outbound, destination, inbound, route)
    program = partial(fly_course, terrain=terrain, course=course)
    pilot, frame_count = KeyPilot(flight.config.aircraft, flight.model, program), 0
    while stages and not flight.mission.result:
        snapshot, (name, is_reached) = flight.session.snapshot, stages[0]
        if snapshot.t > FLIGHT_TIMEOUT_S:
            break
        for _ in range(TICKS_PER_FRAME):
            pilot.compute_controls(snapshot)
        driver.set_held_keys(*(KEYS_BY_ACTION[action] for action in pilot._held_keys))
        frame_count += bool(frame_count or is_reached(snapshot))
        with contextlib.nullcontext() if frame_count else driver.suppress_rendering():
            driver.run_frame()
        if frame_count == SETTLING_FRAME_COUNT:
            driver.save_screenshot(name)
            stages, frame_count = stages[1:], 0
    driver.set_held_keys()
    return flight


def main(screenshot_directory, *size):
    window.IDLE_FRAME_S = 0.0
    with open_app(SettingsStore(quality="low"), tuple(map(int, size))) as app:
        app.show_title()
        driver = KeyboardDriver(app, Path(screenshot_directory))
        origin, destination = start_at_lake(driver)
        flight = fly_to_lake(driver, origin, destination)
        report = {
            "stages": list(driver.screens),
            "destination": destination.name,
            "landed_at": [
                landing.strip and landing.strip.name for landing in flight.mission.landings
            ],
            "is_tied": flight.session.snapshot.is_tied,
            "failure": flight.mission.result and flight.mission.result.headline,
        }
        print(json.dumps(report))


if __name__ == "__main__":
    main(*sys.argv[1:])
