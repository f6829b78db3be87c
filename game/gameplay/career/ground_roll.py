"""Take-off and landing distances, integrated from the flight model's forces."""

import math
from typing import NamedTuple

from game.aircraft.gear_config import NoseWheelConfig
from game.autopilot.autopilot import FLARE_S, LONG_STRIP_M, SHORT_STRIP_M
from game.autopilot.flight_envelope import FlightEnvelope
from game.autopilot.glide_path import compute_touchdown_mark_m, make_glide_path
from game.autopilot.ground_manoeuvres import TAKE_OFF_FLAPS
from game.autopilot.water_run import estimate_water_landing_m, estimate_water_take_off_m
from game.common.controls import Controls
from game.common.coordinates import convert_heading_to_vector
from game.common.math_utils import clamp_value, map_to_unit
from game.common.units import GRAVITY_MPS2
from game.gameplay.career.gear_resistance import GearResistance
from game.physics.gear.nose_wheel import compute_roughness_factor
from game.sim.initial_conditions import LINE_UP_OFFSET_M
from game.world.environment import Environment
from game.world.ground import get_strip_surface
from game.world.strip import Corridor, Strip
from game.world.surface_materials import SurfaceMaterial
from game.world.water import RIPPLE_WIND_RANGE_MPS
from game.world.wind import Wind

STEP_S = 0.1
MAX_RUN_M, MAX_RUN_S = 2000.0, 90.0
WING_HEIGHT_M = 1.5
SAFETY_FACTOR = 1.25  # a run is feasible if required_m times this factor is available

# Empirical corrections, fitted to the autopilot's flights.
PITCH_FACTOR = {"arcade": 0.76, "realistic": 0.8}  # achieved / target pitch: rotation lags
LIFTOFF_DELAY_S = {"arcade": 0.06, "realistic": 0.55}  # from lift = weight to clearing the bumps
ROTATION_DELAY_S = {"arcade": 0.25, "realistic": 0.1}  # extra, to raise a nose wheel
BUMP_DELAY_S_PER_M = 7.0  # extra lift-off delay per metre of bump height
CROSSWIND_PENALTY = {"arcade": 4.5, "realistic": 2.2}  # times (crosswind / airspeed) squared
TOUCHDOWN_SPEED_FACTOR = {"arcade": 0.96, "realistic": 1.04}  # achieved / target speed
AMPHIBIOUS_SPEED_FACTOR = {"arcade": 1.0, "realistic": 1.06}  # a flare misses the floats' target
UPSLOPE_SPEED_LOSS = 0.45  # fraction of speed lost in the flare, per unit of upslope gradient
UPSLOPE_FLOAT_S = 5.5  # from the mark to touchdown, per unit of upslope gradient
BRAKING_G = 0.12  # gentle braking
PEAK_STRESS_SPEED_RATIO = 0.75  # any faster, lift unloads the nose leg


class GroundRun(NamedTuple):
    required_m: float
    available_m: float
    # both wind components are of the reported wind, not the wind at wing height
    headwind_mps: float
    crosswind_mps: float
    airspeed_mps: float  # at lift-off or touchdown
    nose_stress: float = 0.0  # predicted peak load / limit load of a nose leg

    @property
    def is_feasible(self) -> bool:
        return self.required_m * SAFETY_FACTOR <= self.available_m


def compute_take_off_run(
    envelope: FlightEnvelope, strip: Strip, corridor: Corridor, environment: Environment
) -> GroundRun:
    """Return the take-off run toward `corridor`, with full flaps and full power."""
    heading_deg = corridor.landing_heading_deg + 180.0
    reported_wind_mps = environment.wind.compute_strip_components_mps(strip, heading_deg)
    available_m = strip.length_m - LINE_UP_OFFSET_M
    gradient = -make_glide_path(strip, corridor).terrain_gradient
    headwind_mps = _compute_wing_headwind_mps(strip, heading_deg, environment.wind)
    if strip.surface == "water":
        ripple = _estimate_ripple(strip, environment.wind)
        run_m, airspeed_mps = estimate_water_take_off_m(
            envelope, strip.elevation_m, headwind_mps, ripple
        )
        return GroundRun(run_m, available_m, *reported_wind_mps, airspeed_mps)
    performance = envelope.get_performance(strip.elevation_m)
    mass_kg = performance.mass_kg
    rotate_mps = envelope.get_rotation_speed_mps(strip.elevation_m)
    controls = Controls(1, flaps=TAKE_OFF_FLAPS)
    model, surface = envelope.model, get_strip_surface(strip, environment)
    resistance = GearResistance(envelope.aircraft, strip, surface)
    weight_n, speed_mps, run_m = mass_kg * GRAVITY_MPS2, 0.0, 0.0
    for _ in range(round(MAX_RUN_S / STEP_S)):
        airspeed_mps = speed_mps + headwind_mps
        pitch_deg = envelope.technique.compute_take_off_pitch_deg(airspeed_mps / rotate_mps)
        aoa_deg = pitch_deg * PITCH_FACTOR[model]
        lift_n, force_n, _ = performance.compute_ground_loads(
            airspeed_mps, speed_mps, aoa_deg, controls
        )
        if lift_n >= weight_n:
            delay_s = LIFTOFF_DELAY_S[model] + BUMP_DELAY_S_PER_M * surface.bump_height_m
            delay_s += ROTATION_DELAY_S[model] * envelope.is_tricycle
            run_m += speed_mps * delay_s
            break
        force_n -= resistance.compute_drag_n(weight_n - lift_n, speed_mps) + weight_n * gradient
        delta_mps = force_n / mass_kg * STEP_S
        run_m += (speed_mps + delta_mps / 2) * STEP_S
        speed_mps = max(speed_mps + delta_mps, 0.0)
    else:
        run_m = MAX_RUN_M
    run_m *= 1 + CROSSWIND_PENALTY[model] * (reported_wind_mps[1] / rotate_mps) ** 2
    nose_stress = _predict_nose_stress(envelope, strip, surface, speed_mps, 0.0)
    return GroundRun(
        min(run_m, MAX_RUN_M), available_m, *reported_wind_mps, airspeed_mps, nose_stress
    )


def compute_landing_run(
    envelope: FlightEnvelope, strip: Strip, corridor: Corridor, environment: Environment
) -> GroundRun:
    """Return the roll from the touchdown mark, with flaps retracting and all brakes applied."""
    glide, alt_m = make_glide_path(strip, corridor), strip.elevation_m
    surface = get_strip_surface(strip, environment)
    headwind_mps = _compute_wing_headwind_mps(strip, glide.heading_deg, environment.wind)
    performance, model = envelope.get_performance(alt_m), envelope.model
    mass_kg = performance.mass_kg
    short_field_factor = map_to_unit(strip.length_m, LONG_STRIP_M, SHORT_STRIP_M)
    approach_mps = envelope.get_approach_speed_mps(alt_m, short_field_factor)
    touchdown_mps = min(approach_mps, envelope.get_touchdown_speed_mps(alt_m))
    upslope = max(glide.terrain_gradient, 0.0)
    touchdown_mps *= TOUCHDOWN_SPEED_FACTOR[model] * (1 - UPSLOPE_SPEED_LOSS * upslope)
    if envelope.float_technique and strip.surface != "water":
        touchdown_mps *= AMPHIBIOUS_SPEED_FACTOR[model]
    aoa_deg, weight_n = envelope.technique.roll_out_pitch_deg, mass_kg * GRAVITY_MPS2
    speed_mps = touchdown_mps - headwind_mps
    run_m = t = 0.0
    if strip.surface == "water":
        ripple = _estimate_ripple(strip, environment.wind)
        run_m = estimate_water_landing_m(envelope, alt_m, headwind_mps, touchdown_mps, ripple)
        speed_mps = 0.0
    resistance = GearResistance(envelope.aircraft, strip, surface)
    while speed_mps > 0 and run_m < MAX_RUN_M and t < MAX_RUN_S:
        flaps = clamp_value(1 - t / envelope.aircraft.travel.flaps_s, 0.0)
        controls = Controls(brake=1.0, air_brake=1.0, flaps=flaps, reverse=1.0)
        lift_n, force_n, brakes_n = performance.compute_ground_loads(
            speed_mps + headwind_mps, speed_mps, aoa_deg, controls
        )
        force_n -= resistance.compute_braking_n(max(weight_n - lift_n, 0.0), speed_mps, brakes_n)
        delta_mps = (force_n / mass_kg - GRAVITY_MPS2 * glide.terrain_gradient) * STEP_S
        run_m += max(speed_mps + delta_mps / 2, 0.0) * STEP_S
        speed_mps, t = speed_mps + delta_mps, t + STEP_S
    float_m = max(FLARE_S * approach_mps - glide.flare_m, 0.0) * (1 - short_field_factor) / 2
    float_m += UPSLOPE_FLOAT_S * upslope * (touchdown_mps - headwind_mps)
    available_m = strip.length_m - compute_touchdown_mark_m(strip) - float_m
    reported_wind_mps = environment.wind.compute_strip_components_mps(strip, glide.heading_deg)
    nose_stress = _predict_nose_stress(
        envelope, strip, surface, touchdown_mps - headwind_mps, BRAKING_G
    )
    return GroundRun(run_m, available_m, *reported_wind_mps, touchdown_mps, nose_stress)


def _estimate_ripple(site: Strip, wind: Wind) -> float:
    """Return 0 for glassy water, up to 1. A current always ripples a river."""
    wind_mps = math.hypot(*wind.compute_strip_components_mps(site, 0.0))
    return 1.0 if site.kind == "river_reach" else map_to_unit(wind_mps, *RIPPLE_WIND_RANGE_MPS)


def _predict_nose_stress(
    envelope: FlightEnvelope,
    strip: Strip,
    surface: SurfaceMaterial,
    max_speed_mps: float,
    braking_g: float,
) -> float:
    """Return the nose leg's peak stress with the stick neutral, or 0 if there is none."""
    gear = envelope.aircraft.gear
    nose = gear.steered_wheel
    if envelope.aircraft.fitted_floats or not isinstance(nose, NoseWheelConfig):
        return 0.0
    height_m = gear.wheel_radius_m - gear.wheel_m[2]
    arm_m = (braking_g + surface.rolling_resistance) * height_m - gear.wheel_m[1]
    weight_n = envelope.get_performance(strip.elevation_m).mass_kg * GRAVITY_MPS2
    roughness = compute_roughness_factor(
        surface, PEAK_STRESS_SPEED_RATIO * max_speed_mps, nose.radius_m
    )
    return weight_n * arm_m / -nose.wheelbase_m * roughness / nose.limit_load_n


def _compute_wing_headwind_mps(strip: Strip, heading_deg: float, wind: Wind) -> float:
    """Return the headwind at WING_HEIGHT_M, which is lower than the reported wind."""
    wing_alt_m = strip.elevation_m + WING_HEIGHT_M
    wind_mps = wind.sample_velocity(strip.east_m, strip.north_m, wing_alt_m, 0.0)
    east, north = convert_heading_to_vector(heading_deg)
    return -(wind_mps[0] * east + wind_mps[1] * north)
