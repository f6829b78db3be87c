import pytest
from pytest import approx

from game.common.math_utils import move_toward
from game.input.calibration import Calibration
from tests.input.setup_player import ALL_AXES, CENTRED_AXES, RandomLayout, SetupPlayer

FRAME_S = 1 / 60


class ManualDevice:
    def __init__(self, axis_names, *values):
        self.calibration, self.values = Calibration(axis_names), list(values)
        self.hold_position()

    def hold_position(self, duration_s=0.6):
        for _ in range(round(duration_s / FRAME_S)):
            self.calibration.read_axes(FRAME_S, self.values)

    def move_axis(self, index, *targets, hold_s=0.6):
        for target in targets:
            while self.values[index] != target:
                self.values[index] = move_toward(self.values[index], target, 0.07)
                self.calibration.read_axes(FRAME_S, self.values)
            self.hold_position(hold_s)

    def get_result(self, name):
        result = self.calibration.measurements[name]
        return approx((result.index, result.start, result.end), abs=0.03)


@pytest.mark.parametrize(
    "seed", [pytest.param(n, marks=[pytest.mark.sweep] * (n >= 8)) for n in range(200)]
)
def test_all_eight_axes_of_a_random_layout_are_learnt_at_human_pace(seed):
    layout, calibration = RandomLayout(seed), Calibration(ALL_AXES)
    player, dt_s, elapsed_s = SetupPlayer(layout), 1 / (12, 30, 60, 30)[seed % 4], 0.0
    while not calibration.is_finished:
        player.follow_prompt(dt_s, calibration.axis_name, calibration.stage)
        calibration.read_axes(dt_s, layout.read_raw_axes())
        elapsed_s += dt_s
        assert elapsed_s < 55, (calibration.axis_name, calibration.stage)
    for name, axis in layout.axes.items():
        result = calibration.measurements[name]
        expected = axis.index, axis.start, axis.end
        assert (result.index, result.start, result.end) == approx(expected, abs=0.04), name
        if name in CENTRED_AXES:
            assert result.rest == approx(axis.get_raw_value(axis.rest_fraction), abs=0.04)


def test_an_untouched_device_never_advances():
    layout, calibration = RandomLayout(1), Calibration(ALL_AXES)
    for _ in range(600):
        calibration.read_axes(FRAME_S, layout.read_raw_axes())
    assert (calibration.step_index, calibration.raw_index) == (0, None)


def test_the_first_report_of_an_axis_that_rests_at_an_end_is_not_a_movement():
    device = ManualDevice(["brake_left"], 0.0, 0.0)
    device.values[:] = -1.0, 1.0
    device.hold_position(2)
    assert device.calibration.raw_index is None
    device.move_axis(1, -1.0, 1.0)
    assert device.get_result("brake_left") == (1, 1, -1)


def test_a_lever_that_pauses_at_each_end_of_its_sweep_keeps_its_direction():
    device = ManualDevice(["throttle"], -1.0)
    device.move_axis(0, 1.0, -1.0)
    assert device.calibration.stage == "sweep"
    device.move_axis(0, 0.1, -1.0, 1.0)
    assert device.get_result("throttle") == (0, 1, -1)


def test_releasing_the_stick_is_not_the_opposite_deflection():
    device = ManualDevice(["pitch"], 0.02)
    device.move_axis(0, 1.0, -0.08)
    assert device.calibration.stage == "start"


def test_a_pause_short_of_a_limit_does_not_shorten_the_range():
    device = ManualDevice(["pitch"], 0.02)
    device.move_axis(0, 0.5, 1.0, -0.6, -1.0, 0.02)
    assert device.get_result("pitch") == (0, -1, 1)


def test_an_axis_released_after_a_skip_is_not_taken_for_the_next_one():
    device = ManualDevice(["pitch", "roll"], 0.02, 0.02)
    device.move_axis(0, 1.0)
    device.calibration.skip_step()
    device.move_axis(0, 0.02)
    assert device.calibration.raw_index is None and not device.calibration.measurements


def test_a_measured_axis_is_named_and_neither_it_nor_a_coupled_axis_is_taken():
    device = ManualDevice(["pitch", "roll"], 0.02, 0.02)
    device.move_axis(0, 1.0, -1.0, 0.02)
    device.move_axis(0, 1.0, hold_s=0)
    device.move_axis(1, 0.4, hold_s=2)
    assert device.calibration.conflicting_axis_name == "pitch"
    assert device.calibration.raw_index is None


def test_a_spike_does_not_become_a_limit():
    device = ManualDevice(["pitch"], 0.02)
    device.calibration.read_axes(FRAME_S, [1.0])
    device.move_axis(0, 0.6, -0.6, 0.02)
    assert device.get_result("pitch") == (0, -0.6, 0.6)


def test_a_restart_keeps_completed_steps_and_ignores_unreported_zeros():
    device = ManualDevice(["brake_left", "brake_right"], 0.2, 1.0)
    device.move_axis(0, 1.0, 0.2)
    device.move_axis(1, -1.0)
    device.calibration.restart_step()
    device.values[:] = 0.0, 1.0
    device.hold_position()
    device.move_axis(1, -1.0, 1.0)
    assert device.get_result("brake_left") == (0, 0.2, 1)
    assert device.get_result("brake_right") == (1, 1, -1)
