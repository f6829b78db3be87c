"""Render the README's screenshots with the game's scene: python -m tools.pictures --help"""

import argparse
import math
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL.Image import Image, Resampling

from game.aircraft.aircraft_file import Aircraft, load_aircraft
from game.autopilot.aim_controller import AimController
from game.autopilot.autopilot import Autopilot
from game.autopilot.flight_envelope import FlightEnvelope
from game.autopilot.glide_path import make_glide_path
from game.common.controls import Controls
from game.common.coordinates import Vector, compute_bearing_deg
from game.common.units import TICKS_PER_S
from game.render.cameras.rig import CameraMode
from game.render.quality import QUALITY_PRESETS
from game.render.scene import Scene
from game.sim.initial_conditions import InitialConditions
from game.sim.simulation import Simulation
from game.storage.region_cache import open_region
from game.world.environment import create_environment
from game.world.region import Region
from game.world.region_id import RegionId
from game.world.season import DEFAULT_SEASON, Season
from game.world.strip import APPROACH_ANGLE_DEG, StripKind
from game.world.weather.config import WeatherConfig, WeatherPreset
from game.world.wind import Wind
from tools.review_weather import WeatherStage
from tools.viewpoints import ViewCriteria, Viewpoint, find_best_view

WIND = Wind(from_deg=250.0, speed_mps=4.0)
GOLDEN_HOURS = (7.7, 9.0, 17.0, 18.3)
FLIGHT_DURATION_S = 0.9
LANDING_DURATION_S = 30
CLIP_RANGE_S = (-4.5, 2.5)  # relative to the touchdown
CLIP_FPS, CLIP_SIZE_PX = 12, (640, 360)
FIELD_OF_VIEW_DEG = 68.0


class ScreenshotSpec(NamedTuple):
    iter_viewpoints: Callable[[Region], Iterator[Viewpoint]]
    criteria: ViewCriteria
    hours: tuple[float, ...] = GOLDEN_HOURS
    is_landing: bool = False
    turn_deg: float = 0.0  # commanded heading change, which produces a bank
    camera_mode: CameraMode = "chase"
    orbit_deg: tuple[float, float] = (0.0, 0.0)
    zoom_steps: float = -2.0
    weather: WeatherPreset = "clear"
    season: Season = DEFAULT_SEASON
    shown_hour: float | None = None  # if it is not the one for which the view is chosen


def make_approach_sampler(
    kind: StripKind, distance_m: float, height_offset_m: float
) -> Callable[[Region], Iterator[Viewpoint]]:
    """Sample `distance_m` before each threshold and `height_offset_m` above the glide path."""

    def iter_viewpoints(region: Region) -> Iterator[Viewpoint]:
        for strip in [s for s in region.strips if s.kind == kind] or region.strips:
            for corridor in strip.corridors:
                threshold, outer = np.array(corridor.points[:2])
                offset = (outer - threshold) * distance_m / math.dist(threshold, outer)
                east_m, north_m, alt_m = threshold + offset
                alt_m += height_offset_m
                yield Viewpoint(east_m, north_m, alt_m, corridor.landing_heading_deg)

    return iter_viewpoints


def make_river_sampler(
    height_m: float, lateral_offset_m: float
) -> Callable[[Region], Iterator[Viewpoint]]:
    """Sample `lateral_offset_m` beside each river, facing upstream and downstream."""

    def iter_viewpoints(region: Region) -> Iterator[Viewpoint]:
        for river in region.rivers:
            points = river[:: max(len(river) // 12, 1)].astype(float)
            for start, end in (*pairwise(points), *pairwise(points[::-1])):
                direction = (end - start) / max(math.dist(start, end), 1.0)
                east_m, north_m = start + lateral_offset_m * direction[::-1] * (1, -1)
                alt_m = region.get_elevation_m(east_m, north_m) + height_m
                yield Viewpoint(east_m, north_m, alt_m, compute_bearing_deg(*direction))

    return iter_viewpoints


SCREENSHOTS = {
    "gravel-bar": ScreenshotSpec(
        make_approach_sampler("gravel_bar", 130.0, 7.0),
        ViewCriteria(water_weight=3.0, skyline_deg=7.0),
        is_landing=True,
        orbit_deg=(17.0, 9.0),
    ),
    "ridge": ScreenshotSpec(
        make_approach_sampler("ridge_top", 170.0, 26.0),
        ViewCriteria(skyline_deg=5.0),
        is_landing=True,
        orbit_deg=(14.0, 5.0),
    ),
    "forest-valley": ScreenshotSpec(
        make_river_sampler(42.0, 230.0),
        ViewCriteria(water_weight=0.6, forest_weight=3.0),
        turn_deg=7.0,
        orbit_deg=(-24.0, 2.0),
    ),
    "cockpit": ScreenshotSpec(
        make_river_sampler(260.0, 0.0),
        ViewCriteria(water_weight=0.5, forest_weight=1.0, skyline_deg=6.0),
        turn_deg=-2.0,
        camera_mode="cockpit",
        zoom_steps=0.0,
    ),
    "dusk": ScreenshotSpec(
        make_river_sampler(1900.0, 0.0),
        ViewCriteria(water_weight=1.0, skyline_deg=-1.5, sun_offset_deg=5.0, sunlight_weight=1.0),
        hours=(20.0,),
        turn_deg=-6.0,
        orbit_deg=(20.0, 2.0),
        weather="fair",
    ),
    "valley-fog": ScreenshotSpec(
        make_river_sampler(620.0, 0.0),
        ViewCriteria(forest_weight=1.0, skyline_deg=5.0, sun_offset_deg=70.0),
        hours=(7.2,),
        turn_deg=5.0,
        orbit_deg=(-20.0, 4.0),
        weather="valley_fog",
    ),
    "cumulus": ScreenshotSpec(
        make_river_sampler(1500.0, 0.0),
        ViewCriteria(skyline_deg=3.0),
        hours=(20.2,),
        turn_deg=3.0,
        orbit_deg=(-25.0, 0.0),
        weather="fair",
        season="summer",
    ),
    "winter-night": ScreenshotSpec(
        make_approach_sampler("village_field", 70.0, 5.0),
        ViewCriteria(sunlight_weight=0.0, sun_offset_deg=180.0),
        hours=(13.0,),
        is_landing=True,
        orbit_deg=(12.0, 14.0),
        season="winter",
        shown_hour=23.0,
    ),
}


def start_simulation(
    stage: WeatherStage, region: Region, aircraft: Aircraft, spec: ScreenshotSpec
) -> tuple[Scene, Simulation, InitialConditions]:
    """Start a simulation at the best viewpoint for `spec`, and prepare a scene for it."""
    viewpoint, hour = find_best_view(
        region, list(spec.iter_viewpoints(region)), spec.hours, spec.criteria
    )
    speed_mps, climb_deg = (22.0, -APPROACH_ANGLE_DEG) if spec.is_landing else (38.0, 0.0)
    controls = Controls(throttle=0.15, flaps=1.0) if spec.is_landing else Controls(throttle=0.45)
    start = InitialConditions(
        viewpoint.east_m,
        viewpoint.north_m,
        viewpoint.heading_deg,
        height_m=viewpoint.alt_m - region.get_elevation_m(viewpoint.east_m, viewpoint.north_m),
        speed_mps=speed_mps,
        sink_mps=-speed_mps * math.tan(math.radians(climb_deg)),
        controls=controls,
    )
    config, hour = WeatherConfig(spec.weather), spec.shown_hour or hour
    environment = create_environment(region, config, spec.season, hour, WIND)._replace(wind=WIND)
    scene = stage.set_environment(environment)
    scene.reset_flight_state()
    scene.cameras.mode, scene.cameras.field_of_view_deg = spec.camera_mode, FIELD_OF_VIEW_DEG
    return scene, Simulation(aircraft, region, start, "arcade", environment), start


def prepare_scene(
    stage: WeatherStage, region: Region, aircraft: Aircraft, spec: ScreenshotSpec
) -> None:
    """Simulate `FLIGHT_DURATION_S` from the best viewpoint, then position the camera."""
    scene, simulation, start = start_simulation(stage, region, aircraft, spec)
    pilot, controls = AimController(aircraft, "arcade"), start.controls
    climb_deg = -math.degrees(math.atan2(start.sink_mps, start.speed_mps))
    for _ in range(round(FLIGHT_DURATION_S * TICKS_PER_S)):
        stick: Vector = pilot.compute_stick(
            simulation.snapshot, start.heading_deg + spec.turn_deg, climb_deg
        )
        controls.pitch, controls.roll, controls.yaw = stick
        events = simulation.step_tick(controls)
        scene.update_frame(1 / TICKS_PER_S, simulation.snapshot, events, ())
    scene.cameras.rotate_view(*spec.orbit_deg)
    scene.cameras.adjust_zoom(spec.zoom_steps)
    scene.update_frame(0.0, simulation.snapshot, (), ())
    scene.cameras.adjust_zoom(-spec.zoom_steps)


def record_landing(stage: WeatherStage, region: Region, aircraft: Aircraft) -> list[Image]:
    """Return the frames within `CLIP_RANGE_S` of an autopilot touchdown on the gravel bar."""
    spec = SCREENSHOTS["gravel-bar"]._replace(
        iter_viewpoints=make_approach_sampler("gravel_bar", 220.0, 2.0)
    )
    scene, simulation, start = start_simulation(stage, region, aircraft, spec)
    strip = min(
        region.strips,
        key=lambda s: math.dist(s.get_position(0)[:2], simulation.snapshot.position[:2]),
    )
    corridor = next(c for c in strip.corridors if c.landing_heading_deg == start.heading_deg)
    envelope = FlightEnvelope(aircraft, "arcade")
    speed_mps = envelope.get_approach_speed_mps(strip.elevation_m)
    pilot = Autopilot(
        envelope,
        lambda autopilot: autopilot.fly_landing(make_glide_path(strip, corridor), speed_mps),
    )
    history = []
    for _ in range(LANDING_DURATION_S * TICKS_PER_S):
        events = list(simulation.step_tick(pilot.compute_controls(simulation.snapshot)))
        history.append((simulation.snapshot, events))
    touchdown_tick = next(
        tick for tick, (snapshot, _) in enumerate(history) if snapshot.wheels_down
    )
    first_tick, end_tick = (
        touchdown_tick + round(offset_s * TICKS_PER_S) for offset_s in CLIP_RANGE_S
    )
    frames = []
    for tick, (snapshot, events) in enumerate(history[:end_tick]):
        scene.update_frame(1 / TICKS_PER_S, snapshot, events, ())
        if tick >= first_tick and tick % (TICKS_PER_S // CLIP_FPS) == 0:
            frames.append(stage.renderer.render_image().resize(CLIP_SIZE_PX, Resampling.LANCZOS))
    return frames


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--only", nargs="+", choices=[*SCREENSHOTS, "landing"], default=list(SCREENSHOTS)
    )
    parser.add_argument("--seed", type=int, default=7)
    parser.add_argument("--quality", choices=QUALITY_PRESETS, default="high")
    parser.add_argument(
        "--width", type=int, default=1600, help="in pixels; the aspect ratio is 16:9"
    )
    parser.add_argument("--out", type=Path, default=Path(__file__).parents[1] / "docs/pictures")
    args = parser.parse_args()

    region, aircraft = open_region(RegionId(args.seed)), load_aircraft("pipit")
    quality = QUALITY_PRESETS[args.quality]
    stage = WeatherStage(region, quality, (args.width, args.width * 9 // 16))
    args.out.mkdir(parents=True, exist_ok=True)
    for name in args.only:
        if name == "landing":
            first_frame, *other_frames = record_landing(stage, region, aircraft)
            path = args.out / "landing.webp"
            first_frame.save(
                path,
                save_all=True,
                append_images=other_frames,
                duration=1000 // CLIP_FPS,
                quality=52,
            )
        else:
            prepare_scene(stage, region, aircraft, SCREENSHOTS[name])
            path = args.out / f"{name}.jpg"
            stage.renderer.render_image().save(path, quality=88, subsampling=0, optimize=True)
        print(path)
    stage.close()


if __name__ == "__main__":
    main()
