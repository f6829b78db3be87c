import numpy as np
import pytest
from msgspec.structs import replace
from panda3d.core import NodePath

from game.aircraft.aircraft_file import load_aircraft
from game.render.aircraft.view import AircraftView
from game.render.frame_context import FrameContext
from game.render.quality import LOW
from game.render.scenery.lighting import Lighting
from game.render.weather.precipitation import PrecipitationView, sample_precipitation
from game.render.weather.windscreen_drops import WindscreenDrops
from game.sim.snapshot import Snapshot
from game.world.environment import Environment
from game.world.flat_terrain import FlatTerrain
from game.world.weather.config import WeatherConfig
from game.world.weather.weather import Weather
from game.world.wind import Wind
from tools.offscreen_renderer import OffscreenRenderer

RAIN = Weather(WeatherConfig("rain"))
SLOPING_GLASS = np.array([[(-0.5, 0.9, 0.0), (0.5, 0.9, 0.0), (0.0, 0.5, 0.5)]])
PARKED, FLYING = Snapshot(), Snapshot(airspeed_mps=35)


def find_shower():
    east_m = np.arange(0.0, 40_000.0, 200.0)
    return float(east_m[RAIN.sample_columns(east_m, 0 * east_m, 0.0).precipitation.argmax()])


def advance_drops(drops, duration_s, snapshot, intensity, snow_fraction=0.0):
    for _ in range(round(duration_s * 10)):
        drops.advance_time(0.1, snapshot, intensity, snow_fraction)
    return drops.radii_m > 0


def test_precipitation_is_the_simulated_one_below_the_cloud_and_ends_at_its_top():
    east_m = find_shower()
    expected = RAIN.sample(east_m, 0, 100, 0).precipitation
    assert sample_precipitation(RAIN, (east_m, 0, 100), 0)[:2] == (expected, 0) and expected > 0.3
    top_m = RAIN.sample_column(east_m, 0, 0).top_m
    assert sample_precipitation(RAIN, (east_m, 0, top_m + 1), 0).intensity == 0


def test_drops_bead_when_parked_then_run_aft_and_up_and_clear_in_the_airflow():
    drops = WindscreenDrops(SLOPING_GLASS, (0, 0, 0.2), 200)
    is_wet = advance_drops(drops, 10, PARKED, 1.0)
    assert is_wet.sum() > 100 and (drops.runs_m[is_wet] == 0).mean() > 0.8
    assert (drops.velocities_mps[is_wet, 2] <= 0).all()
    advance_drops(drops, 0.2, FLYING, 0.0)
    velocities_mps = drops.velocities_mps[drops.radii_m > 0.001]  # Smaller drops adhere.
    assert len(velocities_mps) > 50
    assert (velocities_mps[:, 1] < 0).all() and (velocities_mps[:, 2] > 0).all()
    assert not advance_drops(drops, 8, FLYING, 0.0).any()


def test_flakes_stick_and_then_melt():
    drops, cold = WindscreenDrops(SLOPING_GLASS, (0, 0, 0.2), 200), Snapshot(temperature_c=-3)
    is_wet = advance_drops(drops, 1, cold, 1.0, snow_fraction=1.0)
    assert is_wet.any() and (drops.frozen_fractions[is_wet] > 0.7).all() and not drops.runs_m.any()
    is_wet = advance_drops(drops, 6, cold, 0.0)
    assert is_wet.any() and not drops.frozen_fractions.any()


def test_a_model_with_no_glass_gets_no_drops():
    drops = WindscreenDrops(np.zeros((0, 3, 3)), (0, 0, 0), 20)
    assert not advance_drops(drops, 2, FLYING, 1.0).any()


@pytest.fixture(scope="module")
def render_rain():
    """Return a function that renders only the rain in the air, for a camera that faces north."""
    renderer = OffscreenRenderer((320, 180))
    renderer.window.set_clear_color((0, 0, 0, 1))
    lighting = Lighting(renderer.root, renderer.window, LOW, 13.0, "autumn")
    aircraft = AircraftView(
        NodePath("hidden"), renderer.window, load_aircraft("pipit"), FlatTerrain(), LOW
    )
    view, east_m = PrecipitationView(renderer.root, aircraft, LOW), find_shower()

    def render_rain(wind, east_mps=0.0, paused_frame_count=0):
        view.reset_motion()
        for t, dt_s in [(0.0, 0.02), (0.02, 0.02), *[(0.02, 0.0)] * paused_frame_count]:
            eye = (east_m + east_mps * t, 0.0, 100.0)
            aimed = renderer.aim_camera(eye, (eye[0], 1.0, 100.0))
            snapshot, environment = (
                replace(aimed.snapshot, t=t),
                Environment(13.0, wind, weather=RAIN),
            )
            frame = FrameContext(dt_s, snapshot, eye, aimed.origin, environment=environment)
            lighting.update_uniforms(frame)
            view.update_frame(frame, in_cockpit=False, has_aircraft=False)
            if t:
                yield np.asarray(renderer.render_image().convert("L"), float)

    yield render_rain
    renderer.close()


def measure_slant_deg(image):
    """Return the streaks' angle from the vertical, positive if they fall toward the right."""
    down, right = np.gradient(image)
    return -np.degrees(np.arctan2(2 * (down * right).sum(), (right**2 - down**2).sum())) / 2


@pytest.mark.parametrize(
    ("wind", "east_mps", "expected_deg"),
    [(Wind(), 0, 0), (Wind(270, 7.5), 0, 45), (Wind(), 7.5, -45), (Wind(270, 7.5), 7.5, 0)],
)
def test_streaks_follow_the_velocity_relative_to_the_camera_and_a_pause_freezes_them(
    render_rain, wind, east_mps, expected_deg
):
    image, paused_image = render_rain(wind, east_mps, paused_frame_count=1)
    assert (image > 8).mean() > 0.005
    assert measure_slant_deg(image) == pytest.approx(expected_deg, abs=8)
    assert (image == paused_image).all()
