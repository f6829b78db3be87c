"""Play a career with real key presses: `play_career SCREENSHOT_DIRECTORY begin|resume`.

The job's autopilot replaces the player's flight controls, and frames are drawn only for
screenshots. Prints the career's state at each stage as JSON.
"""

import sys
from pathlib import Path

import msgspec

from game.app import window
from game.gameplay.career.job_mission import JobMission
from game.screens.launch import open_app
from game.storage.settings import SettingsStore
from tests.window.harness import SMALL_WINDOW_SIZE
from tests.window.play_school import KeyboardDriver

LONG_FRAME_S = 0.25


def start_job(driver):
    driver.tap_key("enter")
    driver.save_screenshot("load-sheet")
    driver.activate_control("Take off")
    return driver.app.stack.top_screen


def play_new_career(driver):
    app = driver.app
    driver.activate_control("Career")
    driver.activate_control("Begin")
    driver.save_screenshot("hub")
    career_session = app.stack.top_screen.session
    stages = [career_session.career]
    screen = start_job(driver)
    with driver.suppress_rendering():
        while not screen.flight.mission.result:
            driver.run_frame(LONG_FRAME_S)
    driver.tap_key("r")  # The job is complete, so the restart key must be ignored.
    driver.advance_time(2.5)
    driver.save_screenshot("pay-off")
    driver.tap_key("r")
    driver.activate_control("Carry on")
    return [*stages, career_session.career], career_session


def play_saved_career(driver):
    driver.activate_control("Continue")
    career_session = driver.app.stack.top_screen.session
    stages = [career_session.career]
    screen = start_job(driver)
    while screen.flight.session.simulation.snapshot.clearance_m < 10:
        driver.run_frame(LONG_FRAME_S)
    driver.tap_key("escape")
    driver.activate_control("Quit")
    assert not driver.app.running
    return stages, career_session


def main(screenshot_directory, scenario, *size):
    window.IDLE_FRAME_S = 0.0
    JobMission.wrap_player = lambda job, _: job.create_autopilot()
    with open_app(SettingsStore(quality="low"), tuple(map(int, size)) or SMALL_WINDOW_SIZE) as app:
        app.show_title()
        play_scenario = {"begin": play_new_career, "resume": play_saved_career}[scenario]
        stages, career_session = play_scenario(KeyboardDriver(app, Path(screenshot_directory)))
        board = [(job.text, job.compute_fee(job.max_units)) for job in career_session.jobs]
        print(msgspec.json.encode({"stages": stages, "board": board}).decode())


if __name__ == "__main__":
    main(*sys.argv[1:])
