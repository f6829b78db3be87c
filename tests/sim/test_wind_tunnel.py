import math

import pytest

from game.aircraft.body_config import BodyConfig
from game.aircraft.performance import get_performance
from game.sim.wind_tunnel import TunnelSetting, WindTunnel
from game.ui.forces import compute_force_arrows
from tests.simulation_helpers import load_cached_aircraft

CUBE = BodyConfig(50, (1, 1, 1))


def test_a_reading_matches_the_set_angles_and_the_trimmed_lift():
    pipit = load_cached_aircraft("pipit")
    aoa_deg, pitch, _ = get_performance(pipit, "realistic", 794).solve_trim(30)
    reading = WindTunnel(pipit).measure_forces(TunnelSetting(30, aoa_deg, pitch=pitch))
    assert reading.lift_n == pytest.approx(794 * 9.81, rel=0.02)
    snapshot = WindTunnel(pipit).measure_forces(TunnelSetting(30, 12, slip_deg=20)).snapshot
    assert (snapshot.aoa_deg, snapshot.slip_deg) == pytest.approx((12, 20), abs=1e-3)


def test_a_box_square_to_the_flow_has_drag_and_no_lift():
    reading = WindTunnel(CUBE).measure_forces(TunnelSetting(20, 0))
    assert (reading.lift_n, reading.drag_n) == pytest.approx((0, 0.5 * 1.225 * 400))


def test_the_inner_rays_end_on_the_front_face_and_the_outer_ones_pass():
    rays = WindTunnel(CUBE).cast_rays(TunnelSetting(20, 0))
    assert [ray.end[1] for ray in rays if ray.is_hit] == pytest.approx([0.5] * 9)
    assert sum(ray.end[1] < -0.5 for ray in rays) == 16


@pytest.mark.parametrize(("aoa_deg", "stalled_count"), [(8, 0), (25, 4)])
def test_arrows_mark_stalled_wings_and_follow_the_force_directions(aoa_deg, stalled_count):
    snapshot, forces, _, _ = WindTunnel(load_cached_aircraft("pipit")).measure_forces(
        TunnelSetting(30, aoa_deg, throttle=1)
    )
    arrows = compute_force_arrows(snapshot, forces, 10)
    assert sum(arrow.kind == "Stalled" for arrow in arrows) == stalled_count
    directions = {
        kind: [b - a for a, b in zip(start, end, strict=True)] for kind, start, end in arrows
    }
    assert directions["Weight"] == pytest.approx([0, 0, -2.6])
    assert directions["Wind"][1] < 0
    assert math.degrees(
        math.atan2(directions["Thrust"][2], directions["Thrust"][1])
    ) == pytest.approx(aoa_deg)
