import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.aircraft.limits import Limits
from game.gameplay.mission_types import Objective
from game.sim.snapshot import Snapshot
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.hud.compass import Compass
from game.ui.hud.hud import Hud
from game.ui.hud.reticles import clamp_marker_to_edge
from game.ui.overlay import Overlay
from game.ui.rect import Rect
from game.ui.unit_formatting import UNIT_FORMATTERS

CRUISING = Snapshot(
    t=65,
    alt_m=1000,
    clearance_m=100,
    v_up_mps=-2.54,
    heading_deg=359.8,
    airspeed_mps=52.5,
    indicated_airspeed_mps=50,
    wind_mps=(5, 0, 0),
    throttle=0.6,
    flaps=0.5,
    rpm=2000,
    trim=0.2,
    stall=0.5,
    air_brake=1,
)
OBJECTIVE = Objective("Checkpoint 2 of 6", (0, 3704, 1100), "Hold {brake}")


@pytest.fixture
def drawn_texts(monkeypatch):
    """Record every string passed to `Canvas.draw_text`."""
    texts, original_draw_text = [], Canvas.draw_text

    def record_text(canvas, text, *args):
        texts.append(text)
        original_draw_text(canvas, text, *args)

    monkeypatch.setattr(Canvas, "draw_text", record_text)
    return texts


def update_hud(hud, snapshot=CRUISING):
    hud.update_hud(1 / 60, snapshot, OBJECTIVE, lambda position: (0.1, 0.2, True))


@pytest.mark.parametrize(
    ("units", "expected_values"),
    [
        ("knots", ["97", "328", "3,281 ft", "−500 ft/min", "10 kt", "2.0 nm  ·  330 ft up"]),
        ("metric", ["180", "100", "1,000 m", "−2.5 m/s", "18 km/h", "3.7 km  ·  100 m up"]),
    ],
)
def test_the_first_frame_shows_the_whole_flight(drawn_texts, units, expected_values):
    update_hud(Hud(Overlay(), "A run", UNIT_FORMATTERS[units], str.upper))
    expected_texts = [
        "000°",
        "60%",
        "50%",
        "1:05",
        "Trim up 20%",
        "Air brake",
        "Stall warning",
        "BRAKE",
    ]
    assert {*expected_values, *expected_texts, OBJECTIVE.text} <= set(drawn_texts)


@pytest.mark.parametrize(
    ("engine_state", "rpm", "expected"), [("failed", 2000, True), ("running", 0, False)]
)
def test_the_engine_annunciator_follows_the_engine_state_and_not_rpm(
    drawn_texts, engine_state, rpm, expected
):
    hud = Hud(Overlay(), "A run", UNIT_FORMATTERS["knots"], str.upper)
    update_hud(hud, Snapshot(engine_state=engine_state, rpm=rpm))
    assert ("Engine stopped" in drawn_texts) == expected


def test_with_no_objective_the_panel_shows_the_aircraft_status(drawn_texts):
    hud = Hud(Overlay(), "A run", UNIT_FORMATTERS["knots"], str.upper)
    hud.update_hud(1 / 60, Snapshot(crashed=True), None, lambda position: (0.1, 0.2, True))
    assert "Crashed" in drawn_texts


@pytest.mark.parametrize(
    ("fuel_fraction", "expected_texts"),
    [(1.0, []), (0.11, ["Fuel for 5 min"]), (0.01, ["Fuel for under a minute"])],
)
def test_fuel_shows_only_on_a_flight_that_tracks_fuel(drawn_texts, fuel_fraction, expected_texts):
    hud = Hud(Overlay(), "A job", UNIT_FORMATTERS["knots"], str.upper, endurance_s=3000)
    update_hud(hud, Snapshot(fuel_fraction=fuel_fraction))
    assert [text for text in drawn_texts if text.startswith("Fuel")] == expected_texts


def test_nothing_is_drawn_again_while_nothing_changes(drawn_texts):
    hud = Hud(Overlay(), "A run", UNIT_FORMATTERS["knots"], str.upper)
    update_hud(hud)
    drawn_texts.clear()
    for _ in range(30):
        update_hud(hud)
    assert drawn_texts == []
    for _ in range(8):
        update_hud(hud, Snapshot(indicated_airspeed_mps=10))
    assert drawn_texts.count("19") == 1


@given(st.floats(-50, 50), st.floats(-50, 50), st.booleans())
def test_the_objective_is_always_marked_on_screen_and_on_its_own_side(x, y, in_front):
    marker_x, marker_y, at_edge = clamp_marker_to_edge(x, y, in_front)
    assert max(abs(marker_x), abs(marker_y)) < 0.9
    assert math.copysign(1, marker_x) == math.copysign(1, x)
    assert at_edge or (in_front and (marker_x, marker_y) == (x, y))


def test_weights_follow_the_units():
    texts = [formatter.weight.format_quantity(500) for formatter in UNIT_FORMATTERS.values()]
    assert texts == ["1,102 lb", "500 kg"]


def test_a_tiny_sink_does_not_read_as_minus_zero():
    assert UNIT_FORMATTERS["metric"].climb.format_quantity(-0.01) == "0.0 m/s"


@pytest.mark.parametrize(
    ("fields", "expected_text"),
    [
        ({"load_warning": 0.5}, "High load"),
        ({"load_warning": 0.5, "speed_warning": 1.2, "stall": 1}, "Overspeed"),
        ({"engine_warning": "overheat"}, "Engine hot"),
        ({"flap_warning": 1.2}, "Flap overspeed"),
        ({"damaged_parts": 1}, "Left wing damaged"),
        ({"damaged_parts": 4, "failed_parts": 4, "stall": 1}, "Structural failure"),
        ({"flaps": 0.3, "indicated_airspeed_mps": 46}, "Too fast for more flap"),
        ({"airspeed_mps": 58, "v_up_mps": -30}, "Dive too fast"),
    ],
)
def test_warnings_and_damage_are_shown(drawn_texts, fields, expected_text):
    limits = Limits(68.4, 38.0, 3.8, -1.5)
    hud = Hud(Overlay(), "A run", UNIT_FORMATTERS["knots"], str.upper, limits=limits)
    update_hud(hud, Snapshot(**fields))
    assert expected_text in drawn_texts


def test_the_heading_tape_never_shows_a_clipped_label(monkeypatch):
    labels, draw_text = [], Canvas.draw_text

    def record_label(canvas, text, x, centre_y, style, align):
        labels.append((canvas, x, canvas.font.measure_width(text, style)))
        draw_text(canvas, text, x, centre_y, style, align)

    monkeypatch.setattr(Canvas, "draw_text", record_label)
    overlay, panel = Overlay(), Rect(0, 0, 380, 34)
    compass = Compass(Canvas(overlay.root, overlay.font), panel)
    for heading_deg in range(360):
        compass.update_tape(heading_deg, None)
        extents = [
            abs(x + canvas.node.get_x(overlay.root) / overlay.font.scale - panel.centre_x)
            + width / 2
            for canvas, x, width in labels
            if not canvas.node.is_hidden()
        ]
        assert len(extents) >= 2 and max(extents) <= panel.width / 2 - theme.GAP + 1
