import pytest
from pytest import approx

from game.common.controls import Controls
from tests.input.input_harness import InputHarness

FRENCH = {"q": "a", "a": "q", "w": "z", "z": "w", ";": "m", "m": ",", "2": "é"}
RUSSIAN = {"w": "ц", "t": "е", "a": "ф"}  # noqa: RUF001


def test_keys_ramp_in_over_a_fifth_of_a_second_and_the_throttle_over_one():
    harness = InputHarness()
    harness.hold_keys("arrow_down", "arrow_left", "w")
    early, late = harness.run_flight(0.1), harness.run_flight(0.4)
    assert (early.pitch, early.roll, early.throttle) == approx((0.5, -0.5, 0.1))
    assert (late.pitch, late.roll, late.throttle) == approx((1, -1, 0.5))
    harness.release_keys("arrow_down", "arrow_left", "w")
    assert harness.run_flight() == Controls(throttle=late.throttle)


def test_the_frame_rate_changes_nothing():
    def record_controls(ticks_per_frame):
        harness, recorded = InputHarness(), []
        for keys in (["w"], ["arrow_down", "f"], ["d", "space"], ["f"]):
            harness.hold_keys(*keys)
            recorded += [
                c for _ in range(36 // ticks_per_frame) for c in harness.run_frame(ticks_per_frame)
            ]
            harness.release_keys(*keys)
        return recorded

    assert record_controls(1) == record_controls(6) == record_controls(18)


def test_taps_within_one_slow_frame_all_count():
    harness = InputHarness()
    harness.tap_keys("arrow_right", "f", "f", "x", "c")
    ticks = harness.run_frame(30)
    assert max(controls.roll for controls in ticks) == approx(0.25)
    assert any(controls.park for controls in ticks)
    assert ticks[-1] == Controls(flaps=1.0)
    assert "camera" in harness.input_frame.actions


def test_a_tap_in_a_frame_too_short_for_a_tick_counts():
    harness = InputHarness()
    harness.tap_keys("f")
    harness.run_frame(0)
    assert harness.run_flight().flaps == 0.5


def test_a_key_that_the_system_repeats_is_one_press():
    harness = InputHarness()
    harness.hold_keys("f", "f", "f")
    assert harness.run_flight().flaps == 0.5


def test_losing_focus_pauses_and_releases_everything():
    harness = InputHarness()
    harness.hold_keys("w", "arrow_left", "space")
    throttle = harness.run_flight().throttle
    harness.player.set_focus(False)
    assert harness.run_frame() == [Controls(throttle=throttle)]
    assert "focus" in harness.input_frame.pause_reason
    harness.player.set_focus(True)
    assert harness.run_flight() == Controls(throttle=throttle)
    assert harness.input_frame.pause_reason is None


def test_presses_under_a_menu_never_reach_the_aircraft():
    harness = InputHarness()
    harness.tap_keys("f", "x", "w", "arrow_down", "enter")
    assert harness.poll_menu() == ["down", "accept"]
    assert harness.run_frame(20) == [Controls()] * 20


def test_a_held_arrow_repeats_in_menus_after_a_pause():
    harness = InputHarness()
    harness.hold_keys("arrow_down", "enter")
    actions = [harness.poll_menu(0.1) for _ in range(8)]
    assert actions[:4] == [["down", "accept"], [], [], []] and actions[5:] == [["down"]] * 3
    harness.release_keys("arrow_down")
    assert harness.poll_menu(0.1) == []


def test_space_is_text_while_typing():
    harness = InputHarness()
    harness.tap_keys("space", "p", "enter")
    harness.player.buttons.type_character(" ")
    input_frame = harness.player.poll_input(0.02, flying=False, typing=True)
    assert (input_frame.typed_text, input_frame.menu_actions, input_frame.actions) == (
        " ",
        ["accept"],
        [],
    )


def test_escape_pauses_and_goes_back_whatever_the_file_says(player_home):
    (player_home / "keys.toml").write_text("[keyboard]\npause = []")
    harness = InputHarness()
    harness.tap_keys("escape")
    assert (harness.poll_menu(), harness.input_frame.actions) == (["back"], ["pause"])


def test_an_edited_file_takes_effect_and_a_broken_one_is_shown(player_home):
    harness = InputHarness()
    (player_home / "keys.toml").write_text('[keyboard]\nbrake = "shift"')
    harness.hold_keys("space")
    assert harness.run_flight(1).brake == 0 and harness.input_frame.notices == ["Keys reloaded"]
    harness.hold_keys("rshift")
    assert harness.run_flight().brake == 1
    revision = harness.player.revision
    (player_home / "keys.toml").write_text('[keyboard]\nbrake = "shfit"')
    harness.release_keys("rshift")
    assert harness.run_flight(1).brake == 1
    assert "shfit" in harness.player.problems[0] and harness.player.revision > revision


@pytest.mark.parametrize(
    ("labels", "key", "raw_key", "expected_label", "throttle_label"),
    [
        (FRENCH, "m", ";", "M", "Z"),
        (FRENCH, "É", "2", "É", "Z"),
        (RUSSIAN, "t", "t", "Е", "Ц"),  # noqa: RUF001
        (RUSSIAN, "ф", "a", "Ф", "Ц"),
        ({"-": "ß"}, "ß", "-", "ß", "W"),
    ],
)
def test_a_letter_binds_the_key_labelled_with_that_letter(
    player_home, labels, key, raw_key, expected_label, throttle_label
):
    (player_home / "keys.toml").write_text(f'[keyboard]\nbrake = "{key}"', "utf-8")
    harness = InputHarness()
    harness.player.set_key_labels(labels)
    harness.hold_keys(raw_key, "w")
    controls = harness.run_flight()
    assert (controls.brake, controls.throttle) == approx((1, 0.5))
    assert harness.player.get_action_labels("brake") == (expected_label,)
    assert harness.player.get_action_labels("throttle_up") == (throttle_label, "Page Up")


def test_inverted_pitch_swaps_the_keys_and_the_prompts():
    harness = InputHarness(invert_pitch=True)
    harness.hold_keys("arrow_up")
    assert harness.run_flight().pitch == 1
    assert harness.player.get_action_labels("pitch_up") == ("↑",)


def test_low_sensitivity_softens_a_tap_but_keeps_the_full_travel():
    harness = InputHarness(sensitivity=0.5)
    harness.hold_keys("arrow_right")
    assert (harness.run_flight(0.1).roll, harness.run_flight().roll) == approx((0.25, 1))


def test_the_mouse_looks_round_while_a_button_is_held_and_its_wheel_zooms():
    harness = InputHarness()
    look_deltas = []
    for x in (0.0, 0.1, 0.2, 0.3):
        harness.player.pointer = x, x / 2
        if x == 0.2:
            harness.hold_keys("right", section="mouse")
        harness.run_frame()
        look_deltas.append(harness.input_frame.look_delta_deg)
    assert look_deltas == [(0, 0), (0, 0), (0, 0), approx((12, 3))]
    harness.tap_keys("wheel_up", "wheel_up", section="mouse")
    harness.run_frame()
    assert harness.input_frame.zoom_steps == 2
