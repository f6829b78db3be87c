"""Replays, rewind, retry, the debrief and the chart, driven through player input."""

import gc
import math
import weakref

import pytest
from msgspec.structs import replace

from game.aircraft.aircraft_file import load_aircraft
from game.autopilot.autopilot import Autopilot
from game.autopilot.flight_envelope import FlightEnvelope
from game.gameplay.checkpoint_run import CheckpointRun, create_checkpoint_config
from game.gameplay.final_approach import FinalApproach
from game.gameplay.flight_config import FlightConfig
from game.gameplay.free_flight import FreeFlight
from game.render.ghost import MAX_OPACITY, compute_ghost_opacity
from game.screens.flight import start_flight
from game.screens.replay import ReplayScreen
from game.screens.replay_list import ReplaysScreen
from game.screens.result import ResultScreen
from game.sim.initial_conditions import InitialConditions
from game.storage.replays.files import get_replays_directory, list_replays
from game.world.environment import Environment
from game.world.region_id import RegionId
from game.world.wind import Wind
from tests.app.app_driver import run_until, tap_keys
from tests.input.virtual_device import make_gamepad

SEED = 1
PIPIT = load_aircraft("pipit")
ENVELOPE = FlightEnvelope(PIPIT, "arcade")


def set_start(mission, start):
    mission.start = start
    return mission


def fly_landing(app, screen, final):
    speed_mps, landed = ENVELOPE.get_approach_speed_mps(0), len(screen.flight.mission.landings)
    pilot = Autopilot(
        ENVELOPE, lambda f: f.fly_landing(final.glide_path.extend_flare(30), speed_mps)
    )
    session = screen.flight.session
    session.read_controls = lambda: pilot.compute_controls(session.snapshot)
    run_until(app, lambda: len(screen.flight.mission.landings) > landed)


def click_rect(app, rect, fraction=0.5):
    scale = app.overlay.font.scale
    app.stack.move_pointer(((rect.x + fraction * rect.width) * scale, rect.centre_y * scale))
    app.stack.handle_click()


def test_free_flight_from_a_landing_to_its_replay_a_retry_a_crash_and_a_rewind(app):
    region = app.regions.load_region(RegionId(SEED))
    final = FinalApproach(region.strips[0], region.strips[0].corridors[0])
    start = final.make_start(region, ENVELOPE, Wind())
    mission = set_start(FreeFlight(region, ENVELOPE, final.strip, Environment()), start)
    start_flight(app, FlightConfig(region, PIPIT, lambda _: mission, allows_rewind=True))
    screen = app.stack.top_screen
    tap_keys(app, "f3")
    assert screen.view.approach_guide.text == "On the slope"
    fly_landing(app, screen, final)
    assert app.stack.top_screen is screen and screen.is_debriefing

    tap_keys(app, "f4", "space")
    replay, flown_t = app.stack.top_screen, screen.flight.session.simulation.t
    paused_t = replay.t
    assert isinstance(replay, ReplayScreen) and replay.paused
    tap_keys(app, "arrow_left")
    assert replay.t == pytest.approx(paused_t - 0.25)
    click_rect(app, app.stack.screen_state.targets[0].rect)
    assert replay.t == pytest.approx(flown_t / 2, abs=0.2)
    cameras = set()
    for _ in range(4):
        tap_keys(app, "c")
        cameras.add(app.presenter.scene.cameras.mode)
    assert len(cameras) == 4
    tap_keys(app, "arrow_down", "enter", "arrow_right", "enter")
    before_t = replay.t
    app.update_frame(0.2)
    assert (
        replay.t - before_t == pytest.approx(0.1) and screen.flight.session.simulation.t == flown_t
    )
    tap_keys(app, "arrow_right", "arrow_right", "arrow_right", "enter", "escape")
    assert len(list_replays()) == 1 and app.presenter.scene.cameras.mode == "chase"

    tap_keys(app, "f5")
    assert (
        screen.flight.assisted
        and not mission.landings
        and screen.flight.session.frame_snapshot.clearance_m > 20
    )
    app.input.buttons.press_button("keyboard", "arrow_up")
    run_until(app, lambda: isinstance(app.stack.top_screen, ResultScreen))
    app.input.buttons.release_all()
    assert app.stack.top_screen.result.advice
    tap_keys(app, "backspace")
    assert app.stack.top_screen is screen and not (
        mission.result or screen.flight.session.frame_snapshot.crashed
    )
    assert not screen.flight.recording.build_trajectory().events

    tap_keys(app, "m", "arrow_down", "enter")
    assert mission.destination not in (None, final.strip)
    tap_keys(app, "m")
    spot = app.stack.screen_state.targets[5]
    click_rect(app, spot.rect)
    run_until(app, lambda: spot.control.label in screen.get_status().objective.text, timeout_s=2)

    (get_replays_directory() / "0.replay").write_text("rubbish")
    app.show_title()
    app.stack.push_screen(ReplaysScreen(app))
    tap_keys(app, "arrow_down", "enter")
    assert app.stack.top_screen.replay.track.end_t == pytest.approx(flown_t)
    screen_reference = weakref.ref(app.stack.top_screen)
    tap_keys(app, "escape")
    gc.unfreeze()
    gc.collect()
    assert screen_reference() is None
    tap_keys(app, "arrow_down", "arrow_down", "enter")
    assert "not a Gravelbar replay" in app.stack.top_screen.text


def test_a_replay_is_deleted_only_when_confirmed(app):
    get_replays_directory().mkdir(parents=True, exist_ok=True)
    kept, deleted = (get_replays_directory() / name for name in ("9998.replay", "9999.replay"))
    for path in (kept, deleted):
        path.write_text("rubbish")
    app.regions.last_flight = None
    app.show_title()
    app.stack.push_screen(ReplaysScreen(app))
    tap_keys(app, "arrow_right", "enter", "enter")
    assert deleted.exists()
    tap_keys(app, "enter", "arrow_right", "enter")
    assert kept.exists() and not deleted.exists()
    assert deleted.name not in [target.control.label for target in app.stack.screen_state.targets]
    kept.unlink()


@pytest.mark.sweep
def test_rewinding_takes_a_ring_back_and_a_retried_run_earns_nothing(app):
    region = app.regions.load_region(RegionId(SEED))
    mission = CheckpointRun(region, PIPIT)
    ring, course = mission.markers[0], mission.course
    east_m, north_m, alt_m = course.route.path.get_position(500)
    height_m = alt_m - region.get_elevation_m(east_m, north_m)
    mission.start = InitialConditions(east_m, north_m, ring.heading_deg, height_m, speed_mps=45)
    config = replace(
        create_checkpoint_config(region, PIPIT),
        create_mission=lambda _: mission,
        allows_rewind=True,
    )
    start_flight(app, config)
    for _ in range(2):
        run_until(app, lambda: mission.rings.passed_count == 1, timeout_s=8)
        tap_keys(app, "backspace")
        assert mission.rings.passed_count == 0 and mission.markers[0] == ring

    final = FinalApproach(course.destination, course.inbound)
    mission = set_start(CheckpointRun(region, PIPIT), final.make_start(region, ENVELOPE, Wind()))
    mission.rings.passed_count, mission.rings.remaining = mission.rings.total_count, ()
    screen = app.stack.top_screen
    screen.start_config(replace(config, allows_rewind=False))
    tap_keys(app, "backspace")
    assert not screen.flight.assisted
    fly_landing(app, screen, final)
    assert mission.result.value > 0
    tap_keys(app, "f5")
    fly_landing(app, screen, final)
    assert mission.result.succeeded and mission.result.value is None


def test_the_ghost_waits_for_the_player_and_keeps_out_of_the_way(app):
    config = create_checkpoint_config(app.regions.load_region(RegionId(SEED)), PIPIT)
    start_flight(app, replace(config, autopilot=True))
    screen = app.stack.top_screen
    run_until(app, lambda: screen.flight.session.simulation.t > 4)
    screen.start_config(replace(config, ghost=screen.flight.recording.build_trajectory()))
    run_until(app, lambda: screen.flight.session.simulation.t > 3)
    assert (
        math.dist(
            screen.flight.get_ghost_snapshot().position,
            screen.flight.session.frame_snapshot.position,
        )
        < 1
    )
    app.input.buttons.press_button("keyboard", "w")
    run_until(app, lambda: screen.flight.session.simulation.t > 6)
    assert screen.flight.get_ghost_snapshot().ground_speed_mps > 10

    player, eye = (0, 0, 0), (0, -14, 3)
    assert (
        compute_ghost_opacity((0, -7, 1.5), player, eye, 10)
        == compute_ghost_opacity(player, player, eye, 10)
        == 0
    )
    assert compute_ghost_opacity((0, 30, 0), player, eye, 10) == MAX_OPACITY


def test_a_replay_on_a_gamepad_alone(app):
    start_flight(
        app,
        replace(
            create_checkpoint_config(app.regions.load_region(RegionId(SEED)), PIPIT), autopilot=True
        ),
    )
    screen, pad = app.stack.top_screen, make_gamepad()
    pad.plug_in(app.input.devices)
    run_until(app, lambda: screen.flight.session.simulation.t > 4)

    def press_buttons(*buttons):
        for button in buttons:
            pad.tap_button(button)
            app.update_frame(1 / 60)
            app.update_frame(1 / 60)

    press_buttons("start", "dpad_down", "dpad_down", "a", "dpad_right", "a", "y")
    replay = app.stack.top_screen
    assert replay.paused and 3 < replay.t < 3.2 and app.presenter.scene.cameras.mode == "chase"
    press_buttons("dpad_down", "dpad_right", "a", "b", "b")
    assert replay.playback_rate == 0.5 and app.stack.top_screen is screen
