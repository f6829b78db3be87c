import numpy as np
import pytest
from msgspec.structs import replace

from game.aircraft.aircraft_file import load_aircraft
from game.common.coordinates import ZERO, compute_bearing_deg, wrap_angle_deg
from game.physics.gear.contact import ContactSnapshot
from game.render.effects.effects import EffectSystem
from game.render.effects.particle_types import CHIMNEY_SMOKE, METAL_SHARD
from game.render.effects.particles import POOL_SIZE, ParticlePool
from game.render.effects.smoke import SmokeEmitter
from game.render.quality import LOW
from game.sim.events import Crash
from game.sim.snapshot import Snapshot
from game.world.environment import Environment
from game.world.flat_terrain import FlatTerrain
from game.world.wind import Wind
from tests.render.empty_scene import open_empty_scene

SIDE_PX = 160
FAR_FROM_ORIGIN_M = 20_000.0
LEVEL_PLANE = (0.0, 0.0, 0.0)
LOADED_GEAR = (
    ContactSnapshot("left", 2e3),
    ContactSnapshot("right", 2e3),
    ContactSnapshot("tail", 5e2),
)
STANDING = Snapshot(alt_m=1.5, agl_m=1.5, rpm=650, wheels_down=3, contacts=LOADED_GEAR)
ROLLING = replace(STANDING, v_north_mps=15, airspeed_mps=15, surface="gravel")
FLYING = replace(ROLLING, wheels_down=0, contacts=(), airspeed_mps=30)


@pytest.fixture
def renderer():
    with open_empty_scene((SIDE_PX, SIDE_PX)) as renderer:
        yield renderer


def compute_centroid_px(image):
    """Return the centroid of `image`, in pixels right of and above its centre."""
    rows, columns = np.indices(image.shape) - (SIDE_PX - 1) / 2
    return np.average(columns, weights=image), -np.average(rows, weights=image)


def run_effects(renderer, effects, snapshot, duration_s, events=()):
    frame = replace(renderer.aim_camera((25, 0, 4), (0, 0, 2), snapshot), dt_s=0.05)
    for index in range(round(duration_s / 0.05)):
        effects.update_emitters(frame, () if index else events)
    return renderer.measure_contrast().sum()


@pytest.fixture
def effects(renderer):
    return EffectSystem(renderer.root, FlatTerrain(), load_aircraft("pipit"), LOW, Environment())


@pytest.mark.parametrize("from_deg", [0, 110, 250])
def test_smoke_streams_downwind_from_the_first_frame(renderer, from_deg):
    source = (FAR_FROM_ORIGIN_M, 0.0, 1.0)
    smoke = SmokeEmitter(ParticlePool(renderer.root, LOW), FlatTerrain(), [source])
    smoke.emit_particles(
        renderer.aim_camera((FAR_FROM_ORIGIN_M, -0.01, 150), source), Wind(from_deg, 5)
    )
    assert (
        abs(
            wrap_angle_deg(
                compute_bearing_deg(*compute_centroid_px(renderer.measure_contrast()))
                - from_deg
                - 180
            )
        )
        < 5
    )


@pytest.mark.parametrize("speed_mps", [0, 2, 6])
def test_smoke_leans_as_far_as_the_wind_is_strong(renderer, speed_mps):
    source = (0.0, 0.0, 1.0)
    smoke = SmokeEmitter(ParticlePool(renderer.root, LOW), FlatTerrain(), [source])
    smoke.emit_particles(renderer.aim_camera((0, -100, 1), source), Wind(270, speed_mps))
    right, up = compute_centroid_px(renderer.measure_contrast())
    assert right / up == pytest.approx(speed_mps / CHIMNEY_SMOKE.rise_mps, rel=0.2, abs=0.12)


@pytest.mark.parametrize(
    ("snapshot", "expects_particles"),
    [
        (STANDING, False),
        (replace(STANDING, throttle=1, rpm=2500), True),
        (ROLLING, True),
        (replace(ROLLING, surface="snow"), True),
        (replace(FLYING, clearance_m=1), False),
        (replace(FLYING, clearance_m=1, surface="water"), True),
        (replace(FLYING, clearance_m=20, surface="water", throttle=1, rpm=2500), False),
    ],
)
def test_wheels_and_wash_raise_the_surface(renderer, effects, snapshot, expects_particles):
    contrast = run_effects(renderer, effects, snapshot, 1)
    assert contrast > 10 if expects_particles else contrast == 0


def test_dust_settles_and_gravel_gives_more_than_grass(renderer, effects):
    gravel = run_effects(renderer, effects, ROLLING, 2)
    assert run_effects(renderer, effects, STANDING, 5) == 0
    assert 0 < run_effects(renderer, effects, replace(ROLLING, surface="grass"), 2) < gravel / 2


def test_a_wreck_smokes_until_the_next_flight(renderer, effects):
    wreck = replace(STANDING, crashed=True)
    assert (
        run_effects(renderer, effects, wreck, 0.5, [Crash(0, (0, 0, 1), (0, 30, -9), "ground")])
        > 300
    )
    assert run_effects(renderer, effects, wreck, 20) > 30
    effects.clear()
    assert renderer.measure_contrast().sum() == 0


def test_debris_comes_to_rest_on_a_slope_and_outlasts_a_pool_full_of_smoke(renderer):
    particles = ParticlePool(renderer.root, LOW)
    large_shard = METAL_SHARD._replace(start_radius_m=0.36, end_radius_m=0.36, drag_time_s=0.8)
    particles.spawn_particle(large_shard, (0, 0, 2), (9, 0, 6), ZERO, (0.0, 0.5, 0.0))
    for _ in range(2 * POOL_SIZE):
        particles.spawn_particle(CHIMNEY_SMOKE, ZERO, ZERO, ZERO, LEVEL_PLANE)
    particles.advance_clock(20)
    renderer.aim_camera((0, -15, 0), ZERO)
    right, up = compute_centroid_px(renderer.measure_contrast())
    assert right > 10 and up / right == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize("frame_rate", [20, 144])
def test_a_source_is_as_dense_at_any_frame_rate(renderer, frame_rate):
    particles = ParticlePool(renderer.root, LOW)
    spawn_count = sum(
        len(particles.sample_spawn_ages_s(30, 1 / frame_rate)) for _ in range(100 * frame_rate)
    )
    assert spawn_count == pytest.approx(3000, rel=0.05)
