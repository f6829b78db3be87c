"""Free bodies and bluff-body drag."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.aircraft.bluff_body_drag import BluffBodyDrag, DragBox, compute_mach_drag_factor
from game.aircraft.body_config import BodyConfig
from game.common.coordinates import ZERO
from game.sim.events import Touchdown
from game.sim.free_body import FreeBody
from game.sim.initial_conditions import InitialConditions
from game.world.environment import Environment
from game.world.flat_terrain import FlatTerrain
from game.world.wind import Wind
from tests.simulation_helpers import run_simulation
from tools import handbook

JUMPER_SIZE_M = (0.4, 1.6, 0.4)


def release_body(config, slope_deg=0, wind=None, **start):
    return FreeBody.from_start(
        config, FlatTerrain(slope_deg), InitialConditions(**start), Environment(wind=wind or Wind())
    )


@pytest.mark.parametrize(
    ("pitch_deg", "drag_scale", "height_m", "expected_mps"),
    [(0, 1, 700, 50), (-90, 1, 1800, 90), (-90, 0.6, 2800, 120)],
)
def test_a_jumper_reaches_terminal_speed_without_tumbling(
    pitch_deg, drag_scale, height_m, expected_mps
):
    body = release_body(
        BodyConfig(90, JUMPER_SIZE_M, drag_scale), height_m=height_m, pitch_deg=pitch_deg
    )
    first = body.snapshot
    while body.snapshot.alt_m > 50:
        body.step_tick()
    assert body.snapshot.airspeed_mps == pytest.approx(expected_mps, rel=0.1)
    assert body.snapshot.attitude == pytest.approx(first.attitude, abs=1e-4)


def test_the_mach_rise_holds_a_rocket_below_the_speed_of_sound():
    config = BodyConfig(26_000, (12, 15, 4.5), 0.22, thrust_n=5.7 * 9.81 * 26_000)
    snapshot = run_simulation(release_body(config, height_m=700), None, 12)[-1]
    assert 320 <= snapshot.airspeed_mps <= 330
    drag_n = -config.create_drag_model().compute_force(0, 100, 0, ZERO, 1.225 / 2).force_n[1]
    assert 100 * math.sqrt(config.thrust_n / drag_n) == pytest.approx(445, rel=0.01)
    assert [compute_mach_drag_factor(340 * mach) for mach in (0.8, 0.9, 1, 2)] == pytest.approx(
        [1, 1.0625, 5, 5]
    )


@given(*[st.floats(-100, 100)] * 3)
def test_drag_on_one_box_opposes_motion_and_has_no_torque(s, u, w):
    drag = BodyConfig(1, (1, 2, 3)).create_drag_model().compute_force(s, u, w, ZERO, 0.6)
    assert drag.torque_nm == ZERO
    assert drag.force_n == pytest.approx((-3.6 * s * abs(s), -1.8 * u * abs(u), -1.2 * w * abs(w)))


def test_a_box_occludes_the_one_behind_it():
    front, behind = DragBox((0, 2, 0), (1, 1, 1)), DragBox((0, 0, 0), (1, 1, 1))
    pair = BluffBodyDrag("pair", [front, behind], (1, 1, 1))
    assert pair.compute_force(0, 10, 0, ZERO, 1).force_n[1] == pytest.approx(-100)
    assert pair.compute_force(10, 0, 0, ZERO, 1).force_n[0] == pytest.approx(-200)


def test_a_sheet_of_foam_drifts_down_with_the_wind():
    body = release_body(
        BodyConfig(0.01, (10, 10, 0.05)), wind=Wind(270, 5), height_m=50, sink_mps=80
    )
    snapshot = run_simulation(body, None, 2)[-1]
    assert (snapshot.v_east_mps, snapshot.v_up_mps) == pytest.approx((5, 0), abs=0.2)


@pytest.mark.parametrize("slope_deg", [0, 20])
def test_a_crate_lands_once_and_comes_to_rest(slope_deg):
    crate = BodyConfig(40, (0.8, 0.8, 0.6))
    body = release_body(crate, slope_deg, height_m=60, speed_mps=30, pitch_deg=20, roll_deg=30)
    (touchdown,) = [event for _ in range(1800) for event in body.step_tick()]
    assert isinstance(touchdown, Touchdown)
    assert touchdown.sink_mps > 15
    assert body.is_at_rest
    assert 0.25 < body.snapshot.agl_m < 0.45


def test_a_canopy_slows_the_descent():
    body = release_body(BodyConfig(90, JUMPER_SIZE_M), height_m=200, sink_mps=45)
    body.open_canopy(60)
    assert -7 < run_simulation(body, None, 5)[-1].v_up_mps < -5


def test_the_shipped_body_card_falls_at_a_jumpers_speed():
    snapshots = handbook.fly_card(handbook.load_handbook_card("jumper", "belly-down"))
    assert snapshots[-1].airspeed_mps == pytest.approx(50, rel=0.1)
