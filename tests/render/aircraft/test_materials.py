"""Tests of the aircraft's paint, dirt, cabin sunlight and propeller blur."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.aircraft.aircraft_file import load_aircraft
from game.common.livery import FACTORY_LIVERY, Livery
from game.render.aircraft.model import find_part
from game.render.aircraft.paint import draw_registration
from game.render.aircraft.propeller import (
    compute_blade_contrast,
    compute_drawn_step_deg,
    measure_blades,
)
from game.render.aircraft.view import AircraftView
from game.render.quality import LOW
from game.sim.snapshot import Snapshot
from game.world.flat_terrain import FlatTerrain

ALTITUDE_M = 500.0
SIDE_VIEW, BELLY_VIEW = ((-3, -2.15, 0), (0, -2.15, 0)), ((0, -3, -6), (0, -1, 0))


@pytest.fixture(scope="module")
def pipit(renderer):
    view = AircraftView(renderer.root, renderer.window, load_aircraft("pipit"), FlatTerrain(), LOW)
    yield view
    view.destroy_nodes()


def render_view(renderer, view, sightline, sun=(0, 0, 1), cockpit_view=False, **state):
    eye, target = ((x, y, z + ALTITUDE_M) for x, y, z in sightline)
    frame = renderer.aim_camera(eye, target, Snapshot(alt_m=ALTITUDE_M, agl_m=ALTITUDE_M, **state))
    renderer.lighting.update_uniforms(frame)
    view.update_pose(frame, sun, cockpit_view)
    return np.array(renderer.render_image(), int)


def count_changed_pixels(first, second):
    return int((abs(first - second).max(axis=2) > 25).sum())


def test_a_livery_changes_the_paint_and_the_factory_one_restores_it(renderer, pipit):
    factory = render_view(renderer, pipit, SIDE_VIEW)
    pipit.painter.apply_livery(Livery(base="#0D5FD6"))
    repainted = render_view(renderer, pipit, SIDE_VIEW)
    assert (repainted[..., 2] > repainted[..., 0] + 60).sum() > 1000
    pipit.painter.apply_livery(Livery(registration="N1"))
    assert 100 < count_changed_pixels(render_view(renderer, pipit, SIDE_VIEW), factory) < 2000
    pipit.painter.apply_livery(FACTORY_LIVERY)
    assert (render_view(renderer, pipit, SIDE_VIEW) == factory).all()


def test_the_registration_stays_legible_on_paint_of_its_own_colour(renderer, pipit):
    images = []
    for registration in ("-", "MMMMMM"):
        pipit.painter.apply_livery(Livery("#FFEAB8", "#FFEAB8", registration))
        images.append(render_view(renderer, pipit, SIDE_VIEW))
    pipit.painter.apply_livery(FACTORY_LIVERY)
    assert count_changed_pixels(*images) > 200


@pytest.mark.parametrize("text", ["I", "WWWWWWWW", "Q-J 9"])
def test_a_registration_fits_its_decal(text):
    coverage = draw_registration(text)
    assert coverage.shape == (128, 512)
    assert coverage.max() > 250
    assert not coverage[:, [0, -1]].any()


def test_mud_gathers_underneath_and_not_on_top(renderer, pipit):
    top_view = (3, -1, 2.5), (3, 0, 1)
    belly, top = (
        [render_view(renderer, pipit, sightline, mud=mud) for mud in (0.0, 0.3, 1.0)]
        for sightline in (BELLY_VIEW, top_view)
    )
    assert 50 < count_changed_pixels(*belly[:2]) < count_changed_pixels(belly[0], belly[2])
    assert count_changed_pixels(top[0], top[2]) < 50


def test_the_cabin_is_sunlit_only_through_its_windows(renderer, pipit):
    x, y, z = pipit.pilot_eye
    sightline = (x, y, z), (x, y + 1, z - 0.5)
    through_side, through_floor = (
        render_view(renderer, pipit, sightline, sun, cockpit_view=True).sum()
        for sun in ((-0.75, -0.64, 0.15), (0, 0, -1))
    )
    assert through_side > through_floor


def test_the_blade_count_is_measured_from_the_model(pipit):
    parts = (find_part(pipit.model, name) for name in ("propeller", "blades"))
    assert measure_blades(*parts)[0] == 2


@given(rpm=st.floats(0, 4000), dt_s=st.floats(0, 0.25), blade_count=st.integers(1, 8))
def test_the_propeller_never_aliases_and_blurs_with_rpm(rpm, dt_s, blade_count):
    assert 0 <= compute_drawn_step_deg(rpm, dt_s, blade_count) < 180 / blade_count
    faster, slower = (compute_blade_contrast(value, blade_count) for value in (rpm + 50, rpm))
    assert 0 < faster <= slower < 1


def test_a_wreck_darkens_gradually_in_the_shade(renderer, pipit):
    def measure_brightness(**state):
        return render_view(renderer, pipit, SIDE_VIEW, **state)[80:100, 140:180].mean()

    intact, just_crashed = measure_brightness(), measure_brightness(crashed=True)
    for _ in range(70):
        frame = renderer.aim_camera((0, 0, 0), (0, 1, 0), Snapshot(crashed=True))
        pipit.update_pose(frame, (0, 0, 1), False)
    assert measure_brightness(crashed=True) < just_crashed - 4 and just_crashed > intact - 1
    assert measure_brightness() == intact


@pytest.mark.parametrize(
    ("sightline", "cockpit_view"),
    [(((-2, 5, 0.8), (-2, 0, 0.8)), False), (((0, -0.3, 0.45), (0, 5, 0.45)), True)],
)
def test_ice_spreads_over_the_leading_edges_and_the_windscreen(
    renderer, pipit, sightline, cockpit_view
):
    clean, light, heavy, shed = (
        render_view(renderer, pipit, sightline, cockpit_view=cockpit_view, ice=ice)
        for ice in (0.0, 0.1, 1.0, 0.0)
    )
    assert 100 < count_changed_pixels(light, clean) < 0.8 * count_changed_pixels(heavy, clean)
    assert count_changed_pixels(heavy, clean) < 0.4 * clean[..., 0].size
    assert (shed == clean).all()
