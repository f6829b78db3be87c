"""Random flights, checked against invariants that hold for any control input."""

import math
import random
from collections import Counter

import msgspec

from game.aircraft.aircraft_file import load_aircraft
from game.aircraft.upgrades import apply_upgrades
from game.autopilot.aim_controller import AimController
from game.autopilot.assists import AssistController, Assists
from game.common.controls import Controls
from game.common.units import GRAVITY_MPS2, TICKS_PER_S
from game.sim.initial_conditions import InitialConditions, make_runway_start
from game.sim.simulation import Simulation
from game.world.environment import Environment
from game.world.grid import HALF_EXTENT_M
from game.world.wind import Wind

MAX_FLIGHT_S = 90
MAX_WRECK_S = 15
MAX_WRECK_DRAFT_M = 1.0
CHECK_INTERVAL_TICKS = 6
MAX_SPEED_MPS = 170.0  # above every aircraft's speed in a vertical dive at full power
MAX_ANGULAR_SPEED_DPS = 2500.0
MAX_WRECK_ENERGY_GAIN_M = 6.0  # as an energy height; strong wind can roll a wreck uphill
REST_SPEED_MPS = 0.2


def make_random_start(rng, region):
    if rng.random() < 0.3:
        return make_runway_start(rng.choice(region.strips), parking_brake=False)
    strip = rng.choice(region.strips)
    if rng.random() < 0.3:  # just before a touchdown, at any sink rate
        attitude = rng.uniform(-3, 12), rng.gauss(0, 4)
        pose = strip.east_m, strip.north_m, strip.heading_deg + rng.gauss(0, 8)
        return InitialConditions(*pose, 0.5, *attitude, rng.uniform(10, 30), rng.uniform(0, 7))
    east_m, north_m = rng.choice(
        [
            (strip.east_m + rng.gauss(0, 150), strip.north_m + rng.gauss(0, 150)),
            (rng.uniform(-1.1, 1.1) * HALF_EXTENT_M, rng.uniform(-1.1, 1.1) * HALF_EXTENT_M),
            (rng.uniform(-0.5, 0.5) * HALF_EXTENT_M, rng.uniform(-0.5, 0.5) * HALF_EXTENT_M),
        ]
    )
    if rng.random() < 0.1:  # on arbitrary terrain, including cliffs, forest and sea
        return InitialConditions(east_m, north_m, rng.uniform(0, 360))
    severity = rng.choice((0.03, 0.2, 1.0))
    return InitialConditions(
        east_m,
        north_m,
        rng.uniform(0, 360),
        height_m=rng.choice((1, 10, 40, 150, 600)),
        pitch_deg=rng.uniform(-90, 90) * severity,
        roll_deg=rng.uniform(-180, 180) * severity,
        speed_mps=rng.uniform(0, 75),
        sink_mps=rng.uniform(-10, 50) * severity,
    )


def make_random_simulation(rng, region):
    upgrades = rng.sample(("tyres", "short_field", "power"), rng.choice((0, 0, 1, 3)))
    aircraft = apply_upgrades(
        load_aircraft(rng.choice(("pipit", "marten", "ibex", "jaeger"))), upgrades
    )
    mass, wind_scale = aircraft.mass, rng.choice((0, 0.3, 0.3, 1))
    wind_arguments = (
        rng.uniform(0, 360),
        rng.uniform(0, 20) * wind_scale,
        rng.uniform(0, 10) * wind_scale,
    )
    return Simulation(
        aircraft,
        region,
        make_random_start(rng, region),
        rng.choice(("arcade", "realistic")),
        Environment(wind=Wind(*wind_arguments, terrain=region, seed=rng.randrange(1000))),
        rng.uniform(mass.with_pilot_kg + 20, mass.gross_kg * 1.2),
        fuel_kg=rng.choice((None, 20.0, 0.1)),
        propeller_torque=rng.random() < 0.5,
    )


def iter_random_controls(rng, simulation):
    """Yield controls per tick: intervals of random, neutral or `AimController` input."""
    aim_controller = AimController(simulation.aircraft, simulation.model)
    while True:
        amplitude = rng.choice((0.0, 0.2, 1.0, 1.0))
        stick = [amplitude * rng.choice((-1, 0, 1, rng.uniform(-1, 1))) for _ in range(3)]
        levers = {
            name: rng.choice((0.0,) * 6 + (1.0, rng.random()))
            for name in ("brake", "air_brake", "flaps", "reverse")
        }
        controls = Controls(
            rng.choice((0.0, 1.0, 1.0, rng.random())),
            *stick,
            **levers,
            trim=amplitude * rng.uniform(-1, 1),
            park=rng.random() < 0.05,
        )
        if rng.random() < 0.8:
            yield from [controls] * rng.choice((1, 10, 60, 240))
            continue
        heading_deg = simulation.snapshot.heading_deg + rng.gauss(0, 40)
        climb_deg = rng.choice((-20, -3, 0, 8, 8))
        for _ in range(rng.randrange(8 * TICKS_PER_S)):
            steering = aim_controller.compute_stick(simulation.snapshot, heading_deg, climb_deg)
            controls.pitch, controls.roll, controls.yaw = steering
            yield controls


def assert_plausible(snapshot, min_agl_m=0.0):
    values = [v for v in msgspec.structs.astuple(snapshot) if isinstance(v, float)]
    values += [*snapshot.attitude, *snapshot.wheel_load_n]
    assert math.isfinite(sum(values)), snapshot
    assert snapshot.agl_m > min_agl_m, f"agl_m is not above {min_agl_m}: {snapshot}"
    assert compute_speed_mps(snapshot) < MAX_SPEED_MPS, (
        f"speed exceeds {MAX_SPEED_MPS} m/s: {snapshot}"
    )
    angular_speed_dps = math.hypot(
        snapshot.pitch_rate_dps, snapshot.roll_rate_dps, snapshot.yaw_rate_dps
    )
    assert angular_speed_dps < MAX_ANGULAR_SPEED_DPS, f"excessive angular speed: {snapshot}"


def compute_speed_mps(snapshot):
    return math.hypot(snapshot.ground_speed_mps, snapshot.v_up_mps)


def compute_energy_height_m(alt_m, speed_mps):
    return alt_m + speed_mps**2 / (2 * GRAVITY_MPS2)


def fly_random_flight(region, flight_index: int) -> Counter:
    """Simulate flight `flight_index` until it times out or its wreck stops. Return event counts."""
    rng = random.Random(f"{region.seed}/{flight_index}")
    simulation = make_random_simulation(rng, region)
    assists = Assists(*(rng.random() < 0.7 for _ in Assists.__struct_fields__))
    is_assisted = simulation.model == "realistic" and rng.random() < 0.6
    assistant = AssistController(simulation.aircraft, assists) if is_assisted else None
    counts = Counter(flights=1, assisted=int(is_assisted))
    for controls in iter_random_controls(rng, simulation):
        applied_controls = (
            assistant.apply_assists(controls, simulation.snapshot) if assistant else controls
        )
        counts.update(type(event).__name__ for event in simulation.step_tick(applied_controls))
        if simulation.crash or simulation.t > MAX_FLIGHT_S:
            break
        if simulation.tick_count % CHECK_INTERVAL_TICKS == 0:
            assert_plausible(simulation.snapshot)
    if simulation.crash:
        counts[simulation.crash.cause] += 1
        _simulate_wreck(simulation)
    counts.update(
        dict.fromkeys(("seconds", simulation.model, simulation.aircraft.key), simulation.t)
    )
    return counts


def _simulate_wreck(simulation):
    position, velocity_mps = simulation.crash.position, simulation.crash.velocity_mps
    max_energy_height_m = (
        compute_energy_height_m(position[2], math.hypot(*velocity_mps)) + MAX_WRECK_ENERGY_GAIN_M
    )
    for _ in range(MAX_WRECK_S * TICKS_PER_S // CHECK_INTERVAL_TICKS):
        for _ in range(CHECK_INTERVAL_TICKS):
            simulation.step_tick(Controls(throttle=1.0))
        snapshot = simulation.snapshot
        surface = simulation.terrain.get_surface(snapshot.east_m, snapshot.north_m)
        assert_plausible(snapshot, -MAX_WRECK_DRAFT_M if surface.name == "water" else 0.0)
        energy_height_m = compute_energy_height_m(snapshot.alt_m, compute_speed_mps(snapshot))
        assert energy_height_m < max_energy_height_m, f"the wreck gained energy: {snapshot}"
        if compute_speed_mps(snapshot) < REST_SPEED_MPS and snapshot.t > simulation.crash.t + 1:
            return
