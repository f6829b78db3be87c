"""Render each weather preset from below, inside and above: python -m tools.review_weather -h"""

import argparse
import math
from itertools import product
from pathlib import Path
from typing import get_args

import numpy as np
from panda3d.core import LVector3d
from PIL import Image, ImageDraw

from game.aircraft.aircraft_file import load_aircraft
from game.common.coordinates import convert_heading_to_vector
from game.common.enums import DEFAULT_AIRCRAFT
from game.render.cameras.camera_pose import (
    CameraPose,
    compute_tan_half_fov,
    make_look_rotation,
    make_rotation,
)
from game.render.quality import QUALITY_PRESETS, QualityPreset
from game.render.scene import Scene
from game.sim.snapshot import Snapshot
from game.storage.region_cache import open_region
from game.world.environment import Environment, create_environment
from game.world.region import Region
from game.world.region_id import RegionId
from game.world.season import DEFAULT_SEASON, Season
from game.world.sun import compute_sun_direction, compute_sun_elevation_deg
from game.world.terrain import Terrain
from game.world.weather.config import WeatherConfig, WeatherPreset
from game.world.weather.weather import Weather
from tools.offscreen_renderer import OffscreenRenderer
from tools.review_sites import Sightline, find_gravel_bar

TIMES = ("day", "dusk", "night")
POSITIONS = ("below", "inside", "above", "beside")
DAY_HOUR, FOG_HOUR, NIGHT_HOUR, DUSK_ELEVATION_DEG = 15.0, 8.6, 23.5, 3.5
SUN_OFFSET_DEG = 65.0  # between the view and the sun
AIRCRAFT_DISTANCE_M = 17.0
LOADING_FRAME_COUNT = 3
T_S = 0.9  # between the flashes of the strobes
SHOWER_EDGE = 0.18  # a precipitation that shows, and still leaves a view


class WeatherStage:
    """A scene that is rebuilt when an environment needs other shaders."""

    def __init__(self, terrain: Terrain, quality: QualityPreset, size: tuple[int, int]) -> None:
        self.renderer = OffscreenRenderer(size, quality)
        self._terrain, self._quality = terrain, quality
        self._scene: Scene | None = None

    def set_environment(self, environment: Environment) -> Scene:
        if self._scene and self._scene.supports_environment(environment):
            self._scene.set_environment(environment)
            return self._scene
        if self._scene:
            self._scene.destroy_nodes()
        nodes = self.renderer.root, self.renderer.window, self.renderer.camera
        aircraft = load_aircraft(DEFAULT_AIRCRAFT)
        self._scene = Scene(*nodes, self._terrain, aircraft, self._quality, environment)
        return self._scene

    def close(self) -> None:
        if self._scene:
            self._scene.destroy_nodes()
        self.renderer.close()


def show_sightline(
    scene: Scene,
    sightline: Sightline,
    t: float = T_S,
    shows_aircraft: bool = True,
    fov_deg: float = 75.0,
) -> None:
    """Advance one frame, with the aircraft flying away from the camera or out of sight."""
    eye, target = sightline
    forward = (LVector3d(*target) - LVector3d(*eye)).normalized()
    pose = CameraPose(eye, make_look_rotation(forward), compute_tan_half_fov(fov_deg))
    distance_m = AIRCRAFT_DISTANCE_M if shows_aircraft else -AIRCRAFT_DISTANCE_M
    east_m, north_m, alt_m = LVector3d(*eye) + forward * distance_m - LVector3d(0, 0, 3.5)
    heading_deg = math.degrees(math.atan2(forward.x, forward.y))
    w, x, y, z = make_rotation(heading_deg - 25)
    snapshot = Snapshot(
        t=t, east_m=east_m, north_m=north_m, alt_m=alt_m, agl_m=900, attitude=(w, x, y, z)
    )
    scene.cameras.start_free_camera(pose, eye)
    scene.update_frame(0.0, snapshot, (), ())


def find_hour(time: str, preset: WeatherPreset, season: Season) -> float:
    if time == "dusk":
        hours: list[float] = np.arange(12.0, 24.0, 0.05).tolist()
        return min(
            hours, key=lambda h: abs(compute_sun_elevation_deg(h, season) - DUSK_ELEVATION_DEG)
        )
    return NIGHT_HOUR if time == "night" else FOG_HOUR if preset == "valley_fog" else DAY_HOUR


def find_sightline(
    region: Region, weather: Weather, position: str, heading_deg: float
) -> Sightline:
    """Search the land around the gravel bar for a viewpoint at `position` relative to the cloud."""
    centre = find_gravel_bar(region).get_position(0.0)
    offsets_m = np.linspace(-3000, 3000, 25)
    east_m, north_m = (axis.ravel() for axis in np.meshgrid(*(offsets_m + c for c in centre[:2])))
    base_m, top_m, fog_top_m, precipitation = weather.sample_columns(east_m, north_m, T_S)
    points = zip(east_m.tolist(), north_m.tolist(), strict=True)
    ground_m = np.array([region.get_elevation_m(*point) for point in points])
    if weather.has_fog:
        base_m, top_m = ground_m, fog_top_m
    penalties = ground_m + 0.1 * np.hypot(east_m - centre[0], north_m - centre[1])
    if position == "inside":
        index = int(np.argmax(top_m - np.maximum(base_m, ground_m)))
        alt_m, pitch_deg = (top_m[index] + max(base_m[index], ground_m[index])) / 2, -3.0
    elif position == "below":
        index = int(np.argmin(penalties + 3000 * abs(precipitation - SHOWER_EDGE)))
        alt_m, pitch_deg = ground_m[index] + (12 if weather.has_fog else 190), 7.0
    elif position == "above":
        index = int(np.argmin(penalties + np.maximum(top_m - np.percentile(top_m, 60), 0)))
        alt_m, pitch_deg = max(np.percentile(top_m, 75), top_m[index], ground_m[index]) + 520, -9.0
    else:
        index = int(np.argmin(penalties + 3 * (top_m - base_m)))
        alt_m, pitch_deg = max(base_m[index] + 230, top_m[index] + 130), 0.0
    east, north = convert_heading_to_vector(heading_deg)
    eye = float(east_m[index]), float(north_m[index]), float(alt_m)
    return Sightline(
        eye, (eye[0] + east, eye[1] + north, eye[2] + math.tan(math.radians(pitch_deg)))
    )


def find_heading_deg(hour: float, season: Season, sun_offset_deg: float) -> float:
    return math.degrees(math.atan2(*compute_sun_direction(hour, season)[:2])) + sun_offset_deg


def main() -> None:
    presets = get_args(WeatherPreset)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="the contact sheet to write")
    parser.add_argument("--presets", nargs="+", choices=presets, default=presets[1:])
    parser.add_argument("--times", nargs="+", choices=TIMES, default=TIMES)
    parser.add_argument("--positions", nargs="+", choices=POSITIONS, default=POSITIONS[:3])
    parser.add_argument("--season", choices=get_args(Season), default=DEFAULT_SEASON)
    parser.add_argument("--sun-offset", type=float, default=SUN_OFFSET_DEG, help="in degrees")
    parser.add_argument("--seed", type=int, default=7)
    parser.add_argument("--quality", choices=QUALITY_PRESETS, default="high")
    parser.add_argument("--width", type=int, default=480, help="of each view, in pixels")
    args = parser.parse_args()

    region, size = open_region(RegionId(args.seed)), (args.width, args.width * 9 // 16)
    stage = WeatherStage(region, QUALITY_PRESETS[args.quality], size)
    column_count = len(args.times) * len(args.positions)
    sheet = Image.new("RGB", (size[0] * column_count, size[1] * len(args.presets)))
    for (row, preset), (group, time) in product(enumerate(args.presets), enumerate(args.times)):
        hour = find_hour(time, preset, args.season)
        environment = create_environment(region, WeatherConfig(preset), args.season, hour)
        scene = stage.set_environment(environment)
        heading_deg = find_heading_deg(hour, args.season, args.sun_offset)
        for column, position in enumerate(args.positions, group * len(args.positions)):
            sightline = find_sightline(region, environment.weather, position, heading_deg)
            for _ in range(LOADING_FRAME_COUNT):
                show_sightline(scene, sightline)
            image = stage.renderer.render_image()
            ImageDraw.Draw(image).text((4, 2), f"{preset}, {time}, {position}")
            sheet.paste(image, (column * size[0], row * size[1]))
    sheet.save(args.output, quality=90)
    stage.close()


if __name__ == "__main__":
    main()
