import pytest

from tests.card_helpers import run_card


@pytest.mark.parametrize("slope_deg", [0, 3])
def test_the_tour_holds_its_heading_over_the_featureless_field(slope_deg):
    snapshots, _ = run_card(f"""
        seconds = 40
        world.slope_deg = {slope_deg}
        start = {{ height_m = 60, speed_mps = 40, heading_deg = 70 }}
        at = [{{ t = 0, autopilot = "tour" }}]
    """)
    assert snapshots[-1].heading_deg == pytest.approx(70, abs=2)
