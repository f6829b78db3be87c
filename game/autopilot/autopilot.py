"""The autopilot: programs composed of manoeuvres. It outputs the same `Controls` as a player."""

import math
from collections.abc import Callable

from game.autopilot.flight_envelope import FlightEnvelope
from game.autopilot.flight_path import compute_offsets
from game.autopilot.glide_path import GLIDE_GRADIENT, GlidePath, make_glide_path
from game.autopilot.ground_manoeuvres import ControlSequence
from game.autopilot.inner_loop import UPDATE_DUE_S, compute_track_deg
from game.autopilot.manoeuvres import CRUISE_BANK_DEG, FlightController
from game.autopilot.route import (
    Route,
    RouteLimits,
)
from game.autopilot.structure_guard import limit_flaps
from game.common.controls import Controls
from game.common.coordinates import convert_heading_to_vector, wrap_angle_deg
from game.common.math_utils import clamp_value, map_to_unit
from game.common.units import GRAVITY_MPS2
from game.sim.initial_conditions import make_runway_start
from game.sim.snapshot import Snapshot
from game.world.ground import Ground
from game.world.season import DEFAULT_SEASON, Season
from game.world.strip import Corridor, Strip
from game.world.terrain import Terrain

FINAL_M = 450.0  # every corridor's straight segment is longer
SHORT_STRIP_M, LONG_STRIP_M = 140.0, 260.0
SUFFICIENT_RUN_M = 350.0  # with this much strip ahead, the aircraft does not taxi back
START_TOLERANCE_M, TURN_DIAMETER_M, TAXI_TOLERANCE_M, ALIGNED_DEG = 6.0, 8.0, 2.5, 10.0
LEVEL_DECELERATION_MPS2, LEVEL_BANK_DEG, PUSH_OVER_M = 1.25, 10.0, 30.0
SEARCH_STEP_M, MAX_SEARCH_M = 5.0, 50_000.0
TURN_RADII_M, CLIMB_GRADIENTS = (190.0, 320.0), (0.03, 0.16)
FLARE_S = 2.3
GLASSY_WIND_MPS, CONSTANT_SINK_M, MIN_WATER_LANE_M = 2.0, 160.0, 450.0
PLANNED_CLIMB_FRACTION = 0.65  # the remainder is a reserve for turns, downdraughts and tailwinds

AutopilotProgram = Callable[[FlightController], ControlSequence]


class Autopilot:
    """Runs `program` until it ends, and then holds the brakes."""

    def __init__(
        self, envelope: FlightEnvelope, program: AutopilotProgram, gain_scale: float = 1.0
    ) -> None:
        self._controller = FlightController(envelope, gain_scale)
        self._sequence = program(self._controller)
        self._controls = Controls()
        self._updated_t = -math.inf
        self.done = False

    def compute_controls(self, snapshot: Snapshot) -> Controls:
        if abs(snapshot.t - self._updated_t) > UPDATE_DUE_S:
            self._updated_t, self._controller.snapshot = snapshot.t, snapshot
            controls = next(self._sequence, None)
            self.done = controls is None
            self._controls = controls = controls or Controls(brake=1.0)
            controls.gear_down = self._controller.gear_down
            if limits := self._controller.envelope.limits:
                controls.flaps = limit_flaps(
                    limits, controls.flaps, snapshot.indicated_airspeed_mps
                )
        return self._controls


def take_off_ahead(controller: FlightController) -> ControlSequence:
    heading_deg = controller.snapshot.heading_deg
    if controller.snapshot.wheels_down:
        yield from controller.take_off(heading_deg, controller.snapshot.position[:2])
    yield from controller.fly_straight_climb(heading_deg)


def land_ahead(
    controller: FlightController, terrain: Terrain, season: Season = DEFAULT_SEASON
) -> ControlSequence:
    """Land where the glide slope from the current position intersects the terrain."""
    snapshot = controller.snapshot
    speed_mps = controller.envelope.get_approach_speed_mps(snapshot.alt_m - snapshot.agl_m)
    heading_deg = compute_track_deg(snapshot)
    east, north = convert_heading_to_vector(heading_deg)
    # Fly level first if the airspeed exceeds `speed_mps`.
    flare_m = FLARE_S * speed_mps
    excess_m2_s2 = max(snapshot.airspeed_mps**2 - speed_mps**2, 0.0)
    ahead_m = flare_m / 2 + excess_m2_s2 / (2 * LEVEL_DECELERATION_MPS2)
    wheels_alt_m, level_m = snapshot.wheels_alt_m, ahead_m
    while ahead_m < MAX_SEARCH_M:
        mark = snapshot.east_m + east * ahead_m, snapshot.north_m + north * ahead_m
        elevation_m, slope_east, slope_north = terrain.get_tangent_plane(*mark)
        if wheels_alt_m - (ahead_m - level_m) * GLIDE_GRADIENT <= elevation_m:
            break
        ahead_m += SEARCH_STEP_M
    glide_path = GlidePath(
        (*mark, elevation_m),
        heading_deg,
        slope_east * east + slope_north * north,
        flare_m,
        surface=Ground(terrain, season).get_surface(*mark).name,
    )
    glide_path = adapt_to_glassy_water(glide_path, snapshot)
    while not (snapshot := controller.snapshot).wheels_down:
        remaining_m, _ = glide_path.compute_offsets_m(snapshot.east_m, snapshot.north_m)
        if glide_path.compute_alt_m(remaining_m - PUSH_OVER_M) <= wheels_alt_m:
            break
        bank_deg = controller.inner_loop.compute_bank_deg(
            snapshot, heading_deg - compute_track_deg(snapshot), LEVEL_BANK_DEG
        )
        yield controller.compute_limited_controls(0.0, bank_deg, speed_mps, flaps=1.0)
    yield from controller.fly_landing(glide_path, speed_mps)


def fly_arrival(
    controller: FlightController,
    route: Route,
    strip: Strip,
    corridor: Corridor,
    along_m: float = 0.0,
) -> ControlSequence:
    """Fly `route`, which ends in `corridor`, then land and stop."""
    short_field = map_to_unit(strip.length_m, LONG_STRIP_M, SHORT_STRIP_M)
    speed_mps = controller.envelope.get_approach_speed_mps(strip.elevation_m, short_field)
    yield from controller.follow_path(route.path, FINAL_M, speed_mps, along_m)
    glide_path = make_glide_path(strip, corridor)
    # A fast aircraft needs a longer flare. The mark moves forward, so that the slope stays inside
    # the corridor.
    extra_flare_m = max(FLARE_S * speed_mps - glide_path.flare_m, 0.0) * (1 - short_field)
    glide_path = adapt_to_glassy_water(
        glide_path.extend_flare(extra_flare_m), controller.snapshot, strip.length_m
    )
    yield from controller.fly_landing(glide_path, speed_mps)


def fly_departure(
    controller: FlightController, strip: Strip, corridor: Corridor
) -> ControlSequence:
    """Taxi back if necessary, line up, and take off toward `corridor`."""
    controller.select_gear(strip.surface)
    start = make_runway_start(strip, corridor=corridor)
    east, north = convert_heading_to_vector(start.heading_deg)
    used_m, _ = compute_offsets(
        (start.east_m, start.north_m), start.heading_deg, controller.snapshot.position
    )
    # A turn into the wind is much tighter, because the fin weathervanes the aircraft.
    side = 1.0 if controller.compute_crosswind_mps(start.heading_deg + 180.0) > 0 else -1.0
    if used_m > START_TOLERANCE_M and strip.length_m - used_m < SUFFICIENT_RUN_M:
        offset_m = side * TURN_DIAMETER_M / 2
        yield from controller.taxi_to_point(
            start.east_m + north * offset_m, start.north_m - east * offset_m, TAXI_TOLERANCE_M
        )
    if abs(wrap_angle_deg(start.heading_deg - controller.snapshot.heading_deg)) > ALIGNED_DEG:
        yield from controller.turn_to_heading(start.heading_deg, side)
    yield from controller.take_off(start.heading_deg, (start.east_m, start.north_m))


def adapt_to_glassy_water(
    glide_path: GlidePath, snapshot: Snapshot, lane_length_m: float = math.inf
) -> GlidePath:
    """Height cannot be judged over calm water, so end with a powered sink if the lane has room."""
    if glide_path.surface != "water" or math.hypot(*snapshot.wind_mps[:2]) > GLASSY_WIND_MPS:
        return glide_path
    return glide_path.add_constant_sink(
        clamp_value(lane_length_m - MIN_WATER_LANE_M, 0.0, CONSTANT_SINK_M)
    )


def compute_route_limits(envelope: FlightEnvelope) -> RouteLimits:
    lateral_mps2 = GRAVITY_MPS2 * math.tan(math.radians(CRUISE_BANK_DEG))
    radius_m = envelope.climb_speed_mps**2 / lateral_mps2
    gradient = math.tan(math.radians(envelope.climb_angle_deg)) * PLANNED_CLIMB_FRACTION
    return RouteLimits(
        clamp_value(radius_m, *TURN_RADII_M), clamp_value(gradient, *CLIMB_GRADIENTS)
    )
