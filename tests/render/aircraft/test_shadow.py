from dataclasses import replace

import msgspec
import numpy as np
import pytest
from pytest import approx

from game.aircraft.aircraft_file import load_aircraft
from game.render.aircraft.view import AircraftView
from game.render.cameras.camera_pose import make_rotation
from game.render.quality import LOW
from game.render.scenery.daylight import compute_daylight
from game.sim.snapshot import Snapshot
from game.world.flat_terrain import FlatTerrain

OPACITY = LOW.aircraft_shadow_opacity
CAMERA_HEIGHT_M = 12.0
PX_PER_M = 160 / (CAMERA_HEIGHT_M * np.tan(np.radians(75 / 2)))


def render_shadow(
    renderer, height_m, sun_direction=(0, 0, 1), slope_deg=0, quality=LOW, attitude=(1, 0, 0, 0)
):
    """Return how much the Pipit's shadow darkens a white background, from above with north up."""
    view = AircraftView(
        renderer.root, renderer.window, load_aircraft("pipit"), FlatTerrain(slope_deg), quality
    )
    snapshot = Snapshot(
        alt_m=height_m, agl_m=height_m, clearance_m=height_m - 1.6, attitude=attitude
    )
    frame = msgspec.structs.replace(
        renderer.aim_camera((0, -0.001, CAMERA_HEIGHT_M), (0, 0, 0)), snapshot=snapshot
    )
    renderer.window.set_clear_color((1, 1, 1, 1))
    renderer.lighting.update_uniforms(frame)
    view.update_pose(frame, sun_direction, cockpit_view=False)
    view.model.hide()
    red = np.asarray(renderer.render_image())[..., 0]
    view.destroy_nodes()
    return 1 - red / 255


@pytest.mark.parametrize("slope_deg", [0, 15])
def test_the_shadow_is_a_silhouette_that_never_doubles(renderer, slope_deg):
    darkness = render_shadow(renderer, 5, slope_deg=slope_deg)
    assert darkness.max() == approx(OPACITY, abs=0.01)
    widths_m = (darkness > OPACITY / 2).sum(axis=1) / PX_PER_M
    assert widths_m.max() == approx(10.73, abs=0.3)
    assert 0.3 < widths_m[90 + round(2.3 * PX_PER_M)] < 0.8  # the fuselage, behind the wing


@pytest.mark.parametrize("angles_deg", [(0, 0, 0), (30, 12, 50), (200, -70, 20), (100, 20, 170)])
def test_the_mesh_never_clips_the_shadow(renderer, angles_deg):
    attitude = tuple(make_rotation(*angles_deg))
    fitted, oversized = (
        render_shadow(renderer, 5, (0.4, 0.3, 0.87), quality=quality, attitude=attitude)
        for quality in (LOW, replace(LOW, aircraft_shadow_border_m=8.0))
    )
    assert fitted.max() > OPACITY / 2 and np.abs(fitted - oversized).max() < 0.05


def test_the_shadow_keeps_the_sky_light(renderer):
    """From behind, a darker shadow of the wing looks like a black streak on the ground."""
    sun_sine = renderer.lighting.sun_direction[2]
    palette = compute_daylight(sun_sine).palette
    sky_fraction = palette.sky_light[1] / (palette.sky_light[1] + palette.sun[1] * sun_sine)
    assert 1 - render_shadow(renderer, 5).max() == approx(sky_fraction**0.5, abs=0.08)


def test_a_low_sun_moves_the_shadow_away_but_keeps_it_near(renderer):
    columns = np.nonzero(render_shadow(renderer, 4, sun_direction=(-0.995, 0, 0.1)) > OPACITY / 2)[
        1
    ]
    assert 1 < (columns.mean() - 160) / PX_PER_M < 3


def test_the_shadow_fades_with_height(renderer):
    low, middle, high = (render_shadow(renderer, height_m).max() for height_m in (5, 80, 200))
    assert low > middle > high == 0
