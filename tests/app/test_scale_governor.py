"""The governor against simulated GPUs. Costs are in refresh periods, at a scale of 1."""

import itertools
import math
import random

import pytest

from game.app.scale_governor import MIN_SCALE, ScaleGovernor
from tests.sweep_helpers import mark_sweep_cases


class SimulatedMachine:
    """The GPU's time is 15% fixed and 85% proportional to the pixel count, with 4% noise."""

    def __init__(self, rate_hz, vsync, seed, max_scale=1.0):
        self.period_s, self._vsync, self._random = 1 / rate_hz, vsync, random.Random(seed)
        self.governor = ScaleGovernor(rate_hz, max_scale)

    def run_frames(self, duration_s, gpu_cost, update_cost=0.2, draw_cost=0.1, stall_rate_hz=0):
        """Return the scale and the duration in periods of each frame."""
        frames, elapsed_s = [], 0.0
        while elapsed_s < duration_s:
            scale = self.governor.scale
            cost = max(gpu_cost * (0.15 + 0.85 * scale**2), update_cost + draw_cost)
            cost *= self._random.gauss(1, 0.04)
            if self._random.random() < stall_rate_hz * self.period_s:
                cost += self._random.choice((0.02, 0.08, 0.2, 1.5)) / self.period_s
            cost = math.ceil(cost) if self._vsync else cost
            self.governor.record_frame(cost * self.period_s, update_cost * self.period_s)
            frames.append((scale, cost))
            elapsed_s += cost * self.period_s
        return frames


MACHINES = list(itertools.product((60, 144), (True, False), range(5)))
DEFAULT_MACHINES = [(60, True, 0), (60, False, 1), (144, True, 2), (144, False, 3)]


@pytest.fixture(params=mark_sweep_cases(MACHINES, DEFAULT_MACHINES), ids=str)
def machine(request):
    return SimulatedMachine(*request.param)


def count_scale_changes(frames):
    return sum(before[0] != after[0] for before, after in itertools.pairwise(frames))


def get_scales(frames):
    return {scale for scale, _ in frames}


@pytest.mark.parametrize("gpu_cost", [1.2, 1.6, 2.3])
def test_a_slow_gpu_reaches_the_refresh_rate_near_the_highest_possible_scale(machine, gpu_cost):
    machine.run_frames(6, gpu_cost)
    frames = machine.run_frames(60, gpu_cost)
    assert sum(cost for _, cost in frames) / len(frames) < 1.08
    ideal_scale = math.sqrt((1 / gpu_cost - 0.15) / 0.85)
    assert ideal_scale - 0.09 < frames[-1][0] < ideal_scale + 0.04


@pytest.mark.parametrize("gpu_cost", [1.15, 1.3, 1.45, 1.6, 2.0])
def test_a_steady_load_does_not_oscillate(machine, gpu_cost):
    machine.run_frames(60, gpu_cost)
    frames = machine.run_frames(300, gpu_cost)
    assert count_scale_changes(frames) <= 4  # at most two reverted trials
    assert max(get_scales(frames)) - min(get_scales(frames)) < 0.11


def test_the_scale_recovers_when_the_load_falls(machine):
    machine.run_frames(20, gpu_cost=2.0)
    assert machine.governor.scale < 0.7
    frames = machine.run_frames(70, gpu_cost=0.6)
    assert frames[-1][0] == 1 and frames == sorted(frames, key=lambda frame: frame[0])


def test_stalls_do_not_lower_the_scale(machine):
    assert get_scales(machine.run_frames(120, gpu_cost=0.7, stall_rate_hz=1)) == {1}


def test_a_short_burst_of_slow_frames_does_not_lower_the_scale(machine):
    for _ in range(10):
        assert get_scales(machine.run_frames(1, 2.0) + machine.run_frames(2, 0.7)) == {1}


def test_slow_frames_interrupted_by_menus_do_not_accumulate(machine):
    for _ in range(10):
        assert get_scales(machine.run_frames(1, gpu_cost=2.0)) == {1}
        machine.governor.discard_sample()


def test_a_slow_update_never_lowers_the_scale(machine):
    assert get_scales(machine.run_frames(60, gpu_cost=0.8, update_cost=1.4)) == {1}


def test_a_descent_is_reverted_if_draw_calls_are_the_bottleneck(machine):
    machine.run_frames(8, gpu_cost=0.8, draw_cost=1.3)
    assert get_scales(machine.run_frames(110, gpu_cost=0.8, draw_cost=1.3)) == {1}
    frames = machine.run_frames(400, gpu_cost=0.8, draw_cost=1.3)
    assert sum(scale < 1 for scale, _ in frames) < 0.01 * len(frames)


def test_a_descent_is_kept_only_as_far_as_it_helps(machine):
    machine.run_frames(10, gpu_cost=2.8, draw_cost=1.5)
    assert 0.65 <= machine.governor.scale <= 0.8


def test_a_very_slow_gpu_stays_at_the_minimum_scale(machine):
    machine.run_frames(15, gpu_cost=8)
    assert max(get_scales(machine.run_frames(60, gpu_cost=8))) <= MIN_SCALE + 0.05


@pytest.mark.parametrize("max_scale", [0.5, 0.73])
def test_the_players_scale_is_the_upper_limit(max_scale):
    machine = SimulatedMachine(60, False, 1, max_scale)
    frames = machine.run_frames(20, gpu_cost=4) + machine.run_frames(60, gpu_cost=0.3)
    assert min(get_scales(frames)) == MIN_SCALE
    assert max(get_scales(frames)) == frames[-1][0] == max_scale
