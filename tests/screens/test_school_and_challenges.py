"""The school, the challenges and free flight, through their screens."""

import pytest

from game.aircraft.aircraft_file import list_aircraft_names, load_aircraft
from game.cli.main import main
from game.gameplay.challenges.rules import ChallengeSetup
from game.gameplay.challenges.short_field import ShortFieldContest
from game.gameplay.mission_types import MissionResult
from game.screens import title
from game.screens.challenges.flight import start_challenge
from game.screens.launch import DEFAULT_SEED
from game.screens.lessons.flight import start_lesson
from game.screens.pause import MenuItem
from game.screens.result import ResultScreen
from game.storage.record_store import open_records
from game.storage.records import has_passed, list_all_records
from game.ui.medals import MedalIcon
from game.world.region_id import RegionId
from tests.app.app_driver import choose_item, run_until, tap_keys
from tests.input.virtual_device import make_gamepad
from tests.record_setup import install_v1_record, install_with_thrust
from tests.region_helpers import store_shared_region

SEED = DEFAULT_SEED


def get_labels(app):
    return [getattr(target.control, "label", "") for target in app.stack.screen_state.targets]


def finish_flight(app):
    """Advance to the result screen, until it accepts input."""
    screen = app.stack.top_screen
    while not isinstance(app.stack.top_screen, ResultScreen):
        if not screen.flight.mission.result:
            screen.flight.session.step_tick()
        else:
            app.update_frame(0.25)
    run_until(app, lambda: app.stack.screen_state.age_s > 1)


@pytest.mark.sweep
def test_show_me_earns_nothing_and_then_hands_over(app, player_home):
    setup = ChallengeSetup(
        app.regions.load_region(RegionId(SEED)), load_aircraft("pipit"), "short_field"
    )
    start_challenge(app, setup, autopilot=True)
    contest = app.stack.top_screen
    finish_flight(app)
    assert (
        isinstance(contest.flight.mission, ShortFieldContest)
        and contest.flight.mission.result.value
    )
    choose_item(app, "My turn")
    assert contest.flight.piloted and contest.flight.session.simulation.snapshot.wheels_down == 3

    start_lesson(app, RegionId(SEED), "short-strip", autopilot=True)
    lesson = app.stack.top_screen
    finish_flight(app)
    assert lesson.flight.mission.result.succeeded and not has_passed("short-strip", "arcade")
    assert not (player_home / "records").exists()


@pytest.mark.sweep
def test_a_round_is_three_tries_of_which_the_best_is_kept(app):
    setup = ChallengeSetup(
        app.regions.load_region(RegionId(SEED)), load_aircraft("pipit"), "short_field"
    )
    start_challenge(app, setup, autopilot=False)
    contest = app.stack.top_screen
    for value, next_label in ((90.0, "Try 2 of 3"), (None, "Try 3 of 3"), (95.0, "Try again")):
        contest.flight.mission.take_off_m = 30.0
        tap_keys(app, "f5")
        app.update_frame(0.25)
        assert (
            contest.flight.mission.take_off_m == 30
            and not contest.flight.session.simulation.snapshot.wheels_down
        )
        app.update_frame(0.25)
        contest.flight.mission.result = MissionResult(bool(value), "Over", value=value)
        finish_flight(app)
        choose_item(app, next_label)
    (file,) = list_all_records().files
    assert file.record.value == 90 and contest.flight.config.ghost is not None
    assert len(file.list_ghost_paths()) == 2

    file.get_ghost_path(0).write_bytes(b"damaged")
    tap_keys(app, "r")
    assert contest.flight.config.ghost is None and open_records(setup, "arcade").best_value == 90


@pytest.mark.sweep
def test_the_fly_command_keeps_a_record_and_a_ghost_and_its_time_limit(app, monkeypatch):
    def launch_game(first_screen, *_):
        app.replace_screen_stack(first_screen(app))

    def end_run(score):
        app.update_frame(0.25)
        run.flight.mission.result = MissionResult(True, "Landed", score=score, value=score)
        finish_flight(app)

    monkeypatch.setattr("game.cli.fly.launch_game", launch_game)
    main(["fly", "--seconds", "20"])
    run = app.stack.top_screen
    setup = ChallengeSetup(run.flight.config.terrain, run.flight.config.aircraft, "checkpoint_run")
    end_run(700)
    tap_keys(app, "r")
    assert open_records(setup, "arcade").best_value == 700 and run.flight.config.ghost

    app.settings.update_settings(model="realistic")  # This applies at once, and voids the score.
    end_run(900)
    assert run.flight.session.simulation.model == "realistic"
    assert (
        open_records(setup, "arcade").best_value == 700
        and open_records(setup, "realistic").best_value is None
    )

    choose_item(app, "Next run")
    run_until(app, lambda: not app.running)
    assert 10 < app.stack.top_screen.flight.session.simulation.t < 16


def test_the_title_fits_a_small_screen_and_free_flight_starts_as_chosen(app, monkeypatch):
    saved = [MenuItem("Continue", app.request_quit), MenuItem("Career", app.request_quit)]
    monkeypatch.setattr(title, "get_career_items", lambda app: saved)
    app.stack.request_rebuild()
    assert len(get_labels(app)) == 10 and not app.stack.screen_state.scroll_areas[0].max_offset
    choose_item(app, "Free flight")
    for tab_step, label in ((0, "Strip"), (1, "Aircraft"), (1, "Time"), (0, "Wind")):
        if tab_step:
            app.stack.handle_nav("next_tab")
        assert not app.stack.screen_state.scroll_areas[0].max_offset
        app.stack.screen_state.focus_index = get_labels(app).index(label)
        tap_keys(app, "arrow_right")
    tap_keys(app, "arrow_down", "arrow_down", "arrow_down", "enter")  # onto Take off, and not Back
    screen = app.stack.top_screen
    snapshot, config = screen.flight.session.simulation.snapshot, screen.flight.config
    assert config.terrain.strips[1].contains_point(snapshot.east_m, snapshot.north_m)
    assert (config.environment.hour, config.environment.wind.speed_mps) == (
        18.5,
        4,
    ) and config.aircraft.key != "pipit"

    tap_keys(app, "escape")
    choose_item(app, "Set up another flight")
    tap_keys(app, "enter")
    again = app.stack.top_screen.flight.config
    assert again is not config and (again.environment.hour, again.aircraft) == (
        18.5,
        config.aircraft,
    )


@pytest.mark.sweep
def test_a_result_leads_back_to_its_list_and_gamepad_b_to_the_title(app):
    def end_in_crash():
        app.stack.top_screen.flight.mission.result = MissionResult(False, "Flew into the ground")
        finish_flight(app)

    for label in ("Challenges", "Spot landing", "Fly"):
        choose_item(app, label)
    end_in_crash()
    choose_item(app, "All challenges")
    assert app.stack.screen_state.focused_target.control.label == "Spot landing"
    tap_keys(app, "enter", "enter")
    end_in_crash()
    pad = make_gamepad().plug_in(app.input.devices)
    pad.tap_button("b")
    app.update_frame(0.02)
    assert [type(screen) for screen in app.stack.screens] == [title.TitleScreen]


@pytest.mark.sweep
def test_a_race_that_ends_in_a_steep_bank_does_not_crash_behind_its_result(app):
    setup = ChallengeSetup(
        app.regions.load_region(RegionId(SEED)), load_aircraft("pipit"), "canyon_race"
    )
    start_challenge(app, setup, autopilot=False)
    race = app.stack.top_screen
    app.input.buttons.press_button("keyboard", "arrow_left")
    run_until(app, lambda: race.flight.session.simulation.snapshot.roll_deg < -45)
    race.flight.mission.result = MissionResult(True, "Through every gate", value=60.0)
    run_until(app, lambda: race.flight.session.simulation.t > 6)
    snapshot = race.flight.session.simulation.snapshot
    assert not snapshot.crashed and snapshot.v_up_mps > 5 and abs(snapshot.roll_deg) < 26


def get_listed_result(app, label):
    """The value's text and the medal in the challenge's row."""
    value, icon = app.stack.screen_state.targets[get_labels(app).index(label)].control.trailing
    return value.text, icon.medal


def list_shown(app):
    """Each text and each medal in the body of the top screen, in order."""

    def iter_contents(widget):
        if isinstance(widget, MedalIcon):
            yield widget.medal
        elif hasattr(widget, "text"):
            yield widget.text
        for child in getattr(widget, "children", ()):
            yield from iter_contents(child)

    return list(iter_contents(app.stack.top_screen.build_widget().body))


@pytest.mark.sweep
def test_after_an_edit_the_list_and_the_briefing_agree_and_the_record_is_listed_as_earlier(app):
    def open_list():
        app.show_title()
        choose_item(app, "Challenges")
        choose_item(app, "Aircraft, flight model and region")
        tap_keys(
            app,
            *["arrow_right"]
            * (len(list_aircraft_names()) - 1 - list_aircraft_names().index("pipit")),
        )
        choose_item(app, "Done")

    def get_briefed_result():
        choose_item(app, "Canyon race")
        shown = list_shown(app)
        index = shown.index("Your best")
        return shown[index + 1], shown[index - 1]

    install_with_thrust("mine", 3000)
    open_list()
    choose_item(app, "Canyon race")
    gold_s = ChallengeSetup(
        app.regions.current_region, load_aircraft("mine"), "canyon_race"
    ).compute_thresholds("arcade")[0]
    choose_item(app, "Fly")
    app.update_frame(0.25)
    app.stack.top_screen.flight.mission.result = MissionResult(
        True, "Through every gate", value=gold_s
    )
    finish_flight(app)
    choose_item(app, "All challenges")
    expected = (f"{gold_s:.1f} s", "gold")
    assert get_listed_result(app, "Canyon race") == expected == get_briefed_result()

    install_with_thrust("mine", 9000)
    open_list()
    assert get_listed_result(app, "Canyon race") == ("", None)
    assert get_briefed_result() == ("No result", None)
    choose_item(app, "Back")
    choose_item(app, "Earlier records (1)")
    reason = "The aircraft's parameters have changed since."
    assert list_shown(app) == ["Canyon race", "Mine", reason, *expected]


@pytest.mark.sweep
def test_choosing_a_region_with_records_loads_it_to_check_them(app, player_home):
    store_shared_region(player_home, 1)
    install_v1_record()
    install_v1_record(seed=1)  # Its ghost was flown in region 7.
    choose_item(app, "Challenges")
    assert get_listed_result(app, "Spot landing")[1] == "gold"
    choose_item(app, "Aircraft, flight model and region")
    app.stack.screen_state.targets[get_labels(app).index("Region")].control.on_change("1")
    choose_item(app, "Done")
    assert app.regions.region_id.seed == 1 and get_listed_result(app, "Spot landing") == ("", None)
    choose_item(app, "Earlier records (1)")
    assert "It was flown on a different course or terrain." in list_shown(app)
