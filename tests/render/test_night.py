"""Rendered frames at night, and while time passes."""

import math
from contextlib import contextmanager

import numpy as np
import pytest
from msgspec.structs import replace
from panda3d.core import LVector3d

from game.aircraft.aircraft_file import list_aircraft_names, load_aircraft
from game.render.aircraft.model import extract_exterior_triangles, load_model
from game.render.cameras.camera_pose import CameraPose, compute_tan_half_fov, make_look_rotation
from game.render.night.aircraft_lamps import find_lamp_positions
from game.render.night.ground_lamps import iter_strip_lamps
from game.render.preset_adaptation import adapt_preset, lacks_night_shaders
from game.render.quality import HIGH, LOW, MEDIUM
from game.render.scene import Scene
from game.render.scenery.light_map import LightBaker
from game.sim.snapshot import Snapshot
from game.world.environment import Environment, create_environment
from game.world.flat_terrain import FlatTerrain
from game.world.sun import compute_key_light_direction, compute_moon_direction
from game.world.weather.config import WeatherConfig
from tests.app.app_driver import open_offscreen_app, start_run
from tests.region_helpers import get_shared_region
from tools.offscreen_renderer import OffscreenRenderer

NIGHT = Environment(23.5)
SIZE_PX = (240, 135)


class Stage:
    def __init__(self, terrain, environment, quality):
        self.renderer = renderer = OffscreenRenderer(SIZE_PX, quality)
        nodes = renderer.root, renderer.window, renderer.camera
        self.scene = Scene(*nodes, terrain, load_aircraft("pipit"), quality, environment)

    def render_view(self, eye, direction, t=0.0, snapshot=None):
        """Without `snapshot`, the aircraft is out of sight."""
        rotation = make_look_rotation(LVector3d(*direction))
        self.scene.cameras.start_free_camera(
            CameraPose(eye, rotation, compute_tan_half_fov(60)), eye
        )
        snapshot = snapshot or Snapshot(t, east_m=eye[0], north_m=eye[1], alt_m=-5000)
        self.scene.update_frame(0.0, snapshot, (), ())
        return np.asarray(self.renderer.render_image(), int)

    def get_pixel(self, image, position):
        """Return the brightest colour within one pixel of `position`."""
        x, y, _ = self.scene.project_point(position)
        column, row = int((1 + x) / 2 * SIZE_PX[0]), int((1 - y) / 2 * SIZE_PX[1])
        return image[row - 1 : row + 2, column - 1 : column + 2].max(axis=(0, 1))


@contextmanager
def open_stage(terrain, environment, quality=LOW):
    stage = Stage(terrain, environment, quality)
    yield stage
    stage.scene.destroy_nodes()
    stage.renderer.close()


@pytest.fixture(scope="module")
def region():
    return get_shared_region(1)


@pytest.mark.parametrize("name", list_aircraft_names())
def test_lamps_are_on_the_wing_tips_the_tail_and_the_fin(name):
    aircraft = load_aircraft(name)
    triangles = extract_exterior_triangles(load_model(aircraft.model_path)[0])
    lamps, half_span_m = find_lamp_positions(triangles), aircraft.span_m / 2
    assert (-lamps.port[0], lamps.starboard[0]) == pytest.approx((half_span_m,) * 2, rel=0.05)
    assert lamps.tail[1] == pytest.approx(triangles[..., 1].min(), abs=0.3)
    assert lamps.beacon[1] < -2 and lamps.beacon[2] > lamps.tail[2]
    assert abs(lamps.tail[0]) + abs(lamps.beacon[0]) < 0.1
    assert lamps.port[0] < lamps.landing[0] < -1 and lamps.landing[1] > lamps.port[1]


def test_a_model_of_one_triangle_has_lamps():
    lamps = find_lamp_positions(np.array([[(0, 0, 0), (0, 2, 0), (0, 0, 1.0)]]))
    assert np.isfinite(lamps).all()


def test_night_shaders_are_selected_ahead_of_dusk_and_added_to_a_longer_flight():
    evening = Environment(18.0)
    preset = adapt_preset(LOW, evening)
    assert not preset.night
    assert adapt_preset(LOW, Environment(19.5)).night
    assert adapt_preset(LOW, Environment(15.0, season="winter")).night
    assert not lacks_night_shaders(preset, evening, 2 * 3600)
    assert lacks_night_shaders(preset, evening, 3 * 3600)
    assert adapt_preset(LOW, evening, 3 * 3600).night


@pytest.mark.sweep
@pytest.mark.parametrize("quality", [LOW, MEDIUM, HIGH])
def test_the_landing_light_lights_only_the_ground_ahead(quality):
    snapshot = Snapshot(alt_m=8.0, agl_m=8.0, t=1.0)
    with open_stage(FlatTerrain(), NIGHT, quality) as stage:
        unlit, lit = (
            stage.render_view(
                (0, -60, 45), (0, 1, -0.6), snapshot=replace(snapshot, landing_light=on)
            )
            for on in (False, True)
        )
        ahead, beside = (
            stage.get_pixel(lit, point).sum() / stage.get_pixel(unlit, point).sum()
            for point in ((0, 45, 0), (35, 10, 0))
        )
    assert ahead > 2.5
    assert beside < 1.05


def test_the_moon_stars_and_aurora_are_drawn_and_only_the_aurora_moves():
    eye = (0.0, 0.0, 9000.0)  # above the cumulus
    with open_stage(FlatTerrain(), NIGHT._replace(clock_rate=0)) as stage:
        moon_view = stage.render_view(eye, compute_moon_direction(NIGHT.hour))
        assert moon_view[66:69, 119:121].min() > 140
        aurora, later = (stage.render_view(eye, (0, 1, 0.3), t) for t in (0.0, 10.0))
        assert (aurora[..., 1] > aurora[..., 2] + 5).mean() > 0.03
        assert np.abs(later - aurora).mean() > 0.5
        # A star's light must not depend on where it falls between pixels.
        views = [stage.render_view(eye, (0.7 + 0.001 * step, -0.7, 0.8)) for step in range(6)]
    stars = views[0][10:-10, 10:-10, 2]
    row, column = np.add(np.unravel_index(stars.argmax(), stars.shape), 10)
    patches = [view[row - 4 : row + 5, column - 4 : column + 5, 2] for view in views]
    fluxes = [(patch - np.median(patch)).sum() for patch in patches]
    assert 40 < 0.85 * max(fluxes) < min(fluxes)


@pytest.mark.sweep
def test_an_overcast_hides_the_night_sky(region):
    east_m, north_m, alt_m = region.strips[0].get_position(0)
    weather = WeatherConfig("overcast", cloud_base_m=600, cloud_top_m=1400, cloud_cover=1.0)
    with open_stage(region, create_environment(region, weather, hour=NIGHT.hour)) as stage:
        for direction in (compute_moon_direction(NIGHT.hour), (0, 1, 0.3)):
            assert stage.render_view((east_m, north_m, alt_m + 200), direction).max() < 70


@pytest.mark.sweep
def test_the_change_from_sunlight_to_moonlight_is_invisible():
    with open_stage(FlatTerrain(), Environment(21.45)) as stage:
        frames, directions = [], []
        for t in range(0, 120, 2):
            snapshot = Snapshot(t, alt_m=3.0, agl_m=3.0, crashed=True)  # with no flashing lamps
            frames.append(stage.render_view((0, -20, 12), (0, 1, -0.4), snapshot=snapshot))
            directions.append(compute_key_light_direction(stage.scene.lighting_hour))
    assert directions[0][2] < 0 < directions[-1][2]
    assert (np.abs(np.diff(frames[1:], axis=0)) > 6).mean(axis=(1, 2, 3)).max() < 0.002


@pytest.mark.sweep
def test_a_flight_that_reaches_dusk_gets_night_shaders_and_keeps_them_after_a_rewind(player_home):
    with open_offscreen_app(player_home) as app:
        snapshot, presenter = start_run(app).flight.session.snapshot, app.presenter
        assert not presenter.scene.quality.night
        presenter.present_snapshot(0.1, replace(snapshot, t=5 * 3600.0), ())
        scene = presenter.scene
        assert scene.quality.night and scene.lighting_hour == 23
        presenter.load_scene(presenter.scene_config)
        assert presenter.scene is scene


def test_every_strip_is_outlined_by_lamps_outside_its_edges(region):
    for strip in region.strips:
        east_m, north_m, _ = np.transpose([g.position for g in iter_strip_lamps(strip, region)])
        along_m, right_m = strip.compute_offsets_m(east_m, north_m)
        assert np.abs(right_m).min() > strip.width_m / 2
        assert np.ptp(along_m) == pytest.approx(strip.length_m)
        assert np.diff(np.sort(along_m)).max() < 30.01


@pytest.mark.sweep
def test_a_strip_is_visible_from_five_kilometres_at_night_and_unlit_in_photo_mode_by_day(region):
    strip = region.strips[0]
    east_m, north_m, alt_m = centre = strip.get_position(0)
    eye = (east_m + 1000, north_m, alt_m + 4900)
    with open_stage(region, NIGHT) as stage:
        image = stage.render_view(eye, np.subtract(centre, eye))
        assert stage.get_pixel(image, centre)[0] > 4 * np.median(image[..., 0])
        stage.scene.set_lighting_hour(13.0)
        while stage.scene.is_baking:
            stage.render_view(eye, np.subtract(centre, eye))
        assert stage.renderer.root.find("night/after sunset").is_empty()


@pytest.mark.sweep
def test_passing_time_moves_the_shadows_with_rare_bakes_and_no_step(region, monkeypatch):
    bake_sunlight, directions = LightBaker.bake_sunlight, []

    def record_bake(baker, direction):
        directions.append(direction)
        return bake_sunlight(baker, direction)

    monkeypatch.setattr(LightBaker, "bake_sunlight", record_bake)
    view, environment = ((0.0, 0.0, 3000.0), (1, 1, -0.6)), Environment(20.0)
    with open_stage(region, environment) as stage:
        frames = [stage.render_view(*view, t=0.25 * index) for index in range(60)]
        assert 1 <= len(directions) <= 2
        assert (np.abs(np.diff(frames[10:], axis=0)) > 8).mean() < 1e-4

        # A seek to half an hour later shows what a flight that starts then shows.
        stage.scene.set_environment(environment)
        sought = stage.render_view(*view, t=1800.0)
        assert math.isclose(stage.scene.lighting_hour, 20.5)
        stage.scene.set_environment(Environment(20.5))
        expected = stage.render_view(*view)
    assert np.abs(sought - expected).mean() < 0.3 < 5 < np.abs(frames[-1] - expected).mean()
