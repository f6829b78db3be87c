"""Tests of the airspeed dial's markings and needle."""

import math

import msgspec
import numpy as np
import pytest
from pytest import approx

from game.aircraft.aircraft_file import load_aircraft
from game.aircraft.limits import get_limits
from game.aircraft.performance import get_performance
from game.common.units import KNOTS_PER_MPS
from game.render.aircraft import airspeed_indicator
from game.render.aircraft.airspeed_indicator import (
    FACE_RGB,
    GREEN_RGB,
    MARK_RGB,
    RED_RGB,
    YELLOW_RGB,
    AirspeedIndicator,
)
from game.render.aircraft.airspeed_markings import get_airspeed_markings
from game.render.aircraft.model import load_model
from game.sim.snapshot import Snapshot

COLOUR_ARC_RADIUS, WHITE_ARC_RADIUS = 0.92, 0.8


def get_needle_deg(model):
    return model.find("**/needle_airspeed").get_child(0).get_r()


def read_colour_at_needle(model, indicator, speed_mps, is_realistic, radius=COLOUR_ARC_RADIUS):
    """Return the median colour of the face's texture within 3° of the needle, to skip a tick."""
    indicator.update_reading(Snapshot(indicated_airspeed_mps=speed_mps, is_realistic=is_realistic))
    (texture,) = model.find("**/airspeed_face").find_all_textures()
    size_px = airspeed_indicator.SIZE_PX
    image = np.frombuffer(bytes(texture.get_ram_image_as("RGB")), np.uint8).reshape(size_px, -1, 3)
    angles = np.radians(get_needle_deg(model) + np.linspace(-3, 3, 13))
    rows, columns = (
        (1 + radius * np.array([np.cos(angles), np.sin(angles)])) * size_px / 2
    ).astype(int)
    return tuple(np.median(image[rows, columns], axis=0))


@pytest.mark.parametrize("name", ["pipit", "marten", "ibex", "jaeger"])
def test_the_needle_points_at_the_arc_for_its_speed(name):
    aircraft = load_aircraft(name)
    model, _ = load_model(aircraft.model_path)
    indicator, limits = AirspeedIndicator(model, aircraft), get_limits(aircraft)
    heavy = get_performance(aircraft, "realistic", aircraft.mass.gross_kg)
    stall_mps = heavy.get_stall_point().speed_mps
    for speed_mps, radius, expected_rgb in (
        (0.9 * stall_mps, COLOUR_ARC_RADIUS, FACE_RGB),
        (1.1 * stall_mps, COLOUR_ARC_RADIUS, GREEN_RGB),
        (0.95 * limits.flaps_mps, WHITE_ARC_RADIUS, MARK_RGB),
        (1.05 * limits.flaps_mps, WHITE_ARC_RADIUS, FACE_RGB),
        (0.9 * limits.never_exceed_mps, COLOUR_ARC_RADIUS, YELLOW_RGB),
        (limits.never_exceed_mps, COLOUR_ARC_RADIUS, RED_RGB),
    ):
        rgb = read_colour_at_needle(model, indicator, speed_mps, True, radius)
        assert rgb == approx(expected_rgb, abs=60), speed_mps
    top_mps = get_performance(aircraft, "arcade", aircraft.mass.with_pilot_kg).top_speed_mps
    assert read_colour_at_needle(model, indicator, 0.97 * top_mps, False) == approx(
        GREEN_RGB, abs=60
    )


@pytest.mark.parametrize("never_exceed_mps", [45, 90, 200])
def test_the_scale_follows_an_edited_limit(never_exceed_mps):
    pipit, replace = load_aircraft("pipit"), msgspec.structs.replace
    limits = replace(pipit.realistic.limits, never_exceed_mps=never_exceed_mps)
    aircraft = replace(pipit, realistic=replace(pipit.realistic, limits=limits))
    markings = get_airspeed_markings(aircraft, "realistic")
    assert 240 < markings.map_to_deg(never_exceed_mps * KNOTS_PER_MPS) < 300
    assert markings.map_to_deg(math.inf) < 360


@pytest.mark.parametrize(("knots", "expected_deg"), [(60, 120), (800, 332)])
def test_a_model_with_its_own_face_keeps_the_fixed_scale(knots, expected_deg):
    aircraft = load_aircraft("pipit")
    model, _ = load_model(aircraft.model_path)
    model.find("**/airspeed_face").remove_node()
    indicator = AirspeedIndicator(model, aircraft)
    indicator.update_reading(Snapshot(indicated_airspeed_mps=knots / KNOTS_PER_MPS))
    assert get_needle_deg(model) == approx(expected_deg)
