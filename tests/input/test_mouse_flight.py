import random
from collections import deque
from types import SimpleNamespace

import pytest

from game.aircraft.aircraft_file import load_aircraft
from game.app.player_controller import PlayerController
from game.autopilot.flight_envelope import FlightEnvelope
from game.common.controls import Controls
from game.common.coordinates import convert_heading_to_vector, wrap_angle_deg
from game.common.math_utils import clamp_value
from game.gameplay.checkpoint_run import CheckpointRun
from game.render.cameras.rig import CameraRig
from game.sim.events import Touchdown
from game.sim.initial_conditions import InitialConditions
from game.sim.simulation import Simulation
from game.world.environment import Environment
from game.world.flat_terrain import FlatTerrain
from game.world.wind import Wind
from tests.input.input_harness import InputHarness
from tests.region_helpers import get_shared_region

ASPECT = 16 / 9
FRAME_TICKS, FRAME_S = 4, 1 / 30
LATENCY_FRAMES = 8  # a quarter of a second
POINTER_NOISE = 0.006  # in normalised device coordinates: about 3 pixels
STRIP_LENGTH_M, STRIP_WIDTH_M, AIM_POINT_M = 300, 16, 50  # The strip runs north from the origin.

both_models = pytest.mark.parametrize("model", ["arcade", "realistic"])


class SimulatedMousePlayer(InputHarness):
    """Aims the cursor at world positions through the real chase camera, with latency and noise."""

    def __init__(self, model, start, wind=None, seed=0, terrain=None):
        super().__init__(mouse_flight=True)
        self.aircraft, flight_terrain = load_aircraft("pipit"), terrain or FlatTerrain()
        self.simulation = Simulation(
            self.aircraft, flight_terrain, start, model, Environment(wind=wind or Wind())
        )
        self.cameras = CameraRig(flight_terrain, self.aircraft.span_m, (0, 0, 0.5))
        self.camera_pose = self.cameras.update_pose(0.0, self.snapshot, [])
        presenter = SimpleNamespace(scene=self, compute_steering_ray=self.compute_view_ray)
        self.pilot = PlayerController(self.player, self.simulation, presenter, start.controls)
        self.touchdowns = []
        self.on_tick = lambda snapshot, events: None
        self._rng = random.Random(seed)
        self._delayed_inputs = deque(maxlen=LATENCY_FRAMES)

    @property
    def snapshot(self):
        return self.simulation.snapshot

    @property
    def camera_position(self):
        return self.camera_pose.position

    def compute_view_ray(self, x, y):
        return self.camera_pose.compute_view_ray(x, y, ASPECT)

    def aim_at_position(self, position, keys=()):
        """Run one frame with the cursor on `position`, delayed by `LATENCY_FRAMES`."""
        self._delayed_inputs.append(
            (self.camera_pose.project_point(position, ASPECT)[:2], set(keys))
        )
        screen_point, keys = self._delayed_inputs[0]
        self.run_pointer_frame(*(v + self._rng.gauss(0, POINTER_NOISE) for v in screen_point), keys)

    def run_pointer_frame(self, x, y, keys=()):
        """Run one frame. A point outside the window is scaled back to the window's edge."""
        clamp_divisor = max(abs(x), abs(y), 1)
        self.player.pointer = x / clamp_divisor, y / clamp_divisor
        self.release_keys(*(name for _, name in set(self.player.buttons.held) if name not in keys))
        self.hold_keys(*keys)
        self.input_frame = self.player.poll_input(FRAME_S, flying=True)
        for _ in range(FRAME_TICKS):
            events = self.simulation.step_tick(self.pilot.compute_controls(self.snapshot))
            self.on_tick(self.snapshot, events)
            self.touchdowns += [event for event in events if isinstance(event, Touchdown)]
        self.camera_pose = self.cameras.update_pose(FRAME_S, self.snapshot, [])

    def choose_throttle_keys(self, speed_mps):
        """Return occasional key taps that move the throttle toward holding `speed_mps`."""
        throttle_error = (
            clamp_value(0.25 + 0.1 * (speed_mps - self.snapshot.airspeed_mps), 0)
            - self.snapshot.throttle
        )
        should_tap = abs(throttle_error) > 0.1 and self._rng.random() < 0.3
        return ["w" if throttle_error > 0 else "s"] * should_tap

    def hold_aim(self, position, duration_s, keys=()):
        for _ in range(round(duration_s / FRAME_S)):
            self.aim_at_position(position, keys)


def fly_landing(model, seed, crosswind_mps):
    """Land from a randomised final approach, without the pitch, roll or rudder keys."""
    rng = random.Random(seed)
    speed_mps = FlightEnvelope(load_aircraft("pipit"), model).get_approach_speed_mps(0.0)
    start = InitialConditions(
        east_m=rng.uniform(-60, 60),
        north_m=-700,
        heading_deg=rng.uniform(-20, 20),
        height_m=rng.uniform(50, 75),
        speed_mps=speed_mps + 4,
        controls=Controls(throttle=0.2, flaps=1.0),
    )
    user = SimulatedMousePlayer(model, start, Wind(from_deg=270, speed_mps=crosswind_mps), seed)
    while (
        (snapshot := user.snapshot).t < 70
        and not snapshot.crashed
        and snapshot.ground_speed_mps > 0.5
    ):
        if user.touchdowns:
            user.aim_at_position((0, snapshot.north_m + 150, 0), ["s", "space"])
            continue
        # Aim at the aim point, offset across the centreline until aligned, then along the strip.
        landing_point = -snapshot.east_m, max(AIM_POINT_M, snapshot.north_m + 50), 0
        user.aim_at_position(
            landing_point,
            user.choose_throttle_keys(speed_mps) if snapshot.north_m < AIM_POINT_M - 20 else ["s"],
        )
    return user


def assert_stopped_on_the_strip(user):
    assert not user.snapshot.crashed and user.snapshot.ground_speed_mps <= 0.5
    for east_m, north_m, _ in (user.touchdowns[0].position, user.snapshot.position):
        assert abs(east_m) < STRIP_WIDTH_M / 2 and 0 < north_m < STRIP_LENGTH_M
    assert user.touchdowns[0].sink_mps < 1.5
    assert -10 < user.touchdowns[0].position[1] - AIM_POINT_M < 50


@pytest.mark.sweep
@both_models
@pytest.mark.parametrize("crosswind_mps", [0, 4])
def test_delayed_and_noisy_mouse_input_lands_and_stops_on_a_strip(model, crosswind_mps):
    assert_stopped_on_the_strip(fly_landing(model, crosswind_mps, crosswind_mps))


@pytest.mark.sweep
@both_models
@pytest.mark.parametrize("crosswind_mps", [0, 4])
@pytest.mark.parametrize("seed", range(10))
def test_it_lands_from_many_approaches(model, seed, crosswind_mps):
    assert_stopped_on_the_strip(fly_landing(model, seed, crosswind_mps))


@both_models
def test_it_takes_off_and_turns_to_where_the_cursor_points(model):
    user = SimulatedMousePlayer(model, InitialConditions())
    user.hold_aim((0, 20_000, 2500), 15, ["w"])
    assert user.snapshot.agl_m > 10 and abs(wrap_angle_deg(user.snapshot.heading_deg)) < 3
    user.hold_aim((20_000, 20_000, 1500), 12)
    assert abs(user.snapshot.heading_deg - 45) < 4 and abs(user.snapshot.roll_deg) < 8


@both_models
def test_a_cursor_resting_off_centre_leaves_the_take_off_straight(model):
    user = SimulatedMousePlayer(model, InitialConditions())
    while user.snapshot.clearance_m < 3:
        user.run_pointer_frame(0.25, 0.45, ["w"])
        assert abs(user.snapshot.east_m) < 4 and user.snapshot.t < 20


@pytest.mark.sweep
@both_models
def test_a_whole_checkpoint_run_by_pointing_at_each_marker(model):
    region = get_shared_region()
    run = CheckpointRun(region, load_aircraft("pipit"), model=model)
    user = SimulatedMousePlayer(model, run.start, terrain=region)
    user.on_tick = run.update_state
    landing_point = run.markers[-1]
    east, north = convert_heading_to_vector(landing_point.heading_deg)
    while not run.result:
        snapshot, rings = user.snapshot, [marker for marker in run.markers if marker.kind == "ring"]
        assert snapshot.t < 600
        if rings:
            user.aim_at_position(
                rings[0].position, user.choose_throttle_keys(40 if rings[1:] else 30)
            )
            continue
        spot_east_m, spot_north_m, _ = landing_point.position
        overshoot_m = (snapshot.east_m - spot_east_m) * east
        overshoot_m += (snapshot.north_m - spot_north_m) * north
        lookahead_m = max(overshoot_m + 50, 0)
        aim_point = spot_east_m + east * lookahead_m, spot_north_m + north * lookahead_m
        keys = user.choose_throttle_keys(24) if overshoot_m < -20 else ["s"]
        keys += ["space"] if snapshot.wheels_down else ["f"] * (snapshot.t % 1 < 0.2)
        user.aim_at_position((*aim_point, region.get_elevation_m(*aim_point)), keys)
    assert run.result.succeeded and not run.rings.missed_count


def make_cruising_player(model="arcade"):
    return SimulatedMousePlayer(
        model, InitialConditions(height_m=300, speed_mps=45, controls=Controls(throttle=0.4))
    )


@both_models
@pytest.mark.parametrize("corner", [(-1, -1), (1, -1), (-1, 1), (1, 0)])
def test_a_cursor_left_at_the_edge_turns_that_way_and_stays_upright(model, corner):
    user, turned_deg = make_cruising_player(model), 0.0
    for _ in range(round(6 / FRAME_S)):
        previous = user.snapshot
        user.run_pointer_frame(*corner)
        turned_deg += wrap_angle_deg(user.snapshot.heading_deg - previous.heading_deg)
        assert abs(user.snapshot.roll_deg) < 80 and user.snapshot.v_up_mps > -25
    assert turned_deg * corner[0] > 30


def test_keys_override_the_cursor():
    user = make_cruising_player()
    user.hold_aim((5000, 9000, 300), 0.8, ["arrow_left"])
    assert user.player.compute_controls(user.snapshot).roll == -1 and user.snapshot.roll_deg < -10


def test_one_key_turns_it_off_and_that_is_kept():
    user = make_cruising_player()
    user.hold_aim((5000, 9000, 300), 0.2)
    assert user.player.is_aiming and user.player.compute_controls(user.snapshot).roll > 0
    user.tap_keys("v")
    assert user.run_frame()[0].roll == 0 and not user.player.is_aiming
    assert "mouse_flight = false" in user.player.settings.path.read_text()


def test_a_camera_that_looks_back_does_not_turn_the_aircraft_round():
    user = make_cruising_player()
    user.hold_aim((0, 90_000, 300), 2)
    user.cameras.mode = "flyby"
    user.camera_pose = user.cameras.update_pose(0.0, user.snapshot, [])
    user.hold_aim(user.snapshot.position, 1.5)
    assert not user.player.is_aiming and abs(wrap_angle_deg(user.snapshot.heading_deg)) < 2
