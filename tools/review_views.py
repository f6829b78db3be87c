"""Render the close-up views by which the graphics are judged: python -m tools.review_views -h"""

import argparse
import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from panda3d.core import LVector3d
from PIL import Image

from game.aircraft.aircraft_file import list_aircraft_names, load_aircraft
from game.common.controls import Controls
from game.common.enums import DEFAULT_AIRCRAFT
from game.render.cameras.camera_pose import CameraPose, compute_tan_half_fov, make_look_rotation
from game.render.quality import QUALITY_PRESETS, QualityPreset
from game.sim.initial_conditions import InitialConditions, make_runway_start
from game.sim.simulation import Simulation
from game.sim.snapshot import Snapshot
from game.storage.region_cache import open_region
from game.world.environment import Environment
from game.world.region import Region
from game.world.region_id import RegionId
from tools import review_sites as sites
from tools.pictures import SCREENSHOTS, WIND, prepare_scene
from tools.review_sites import Sightline
from tools.review_weather import WeatherStage

DAY_HOUR, DAWN_HOUR = 16.0, 6.3
FRAME_S, TICKS_PER_FRAME = 1 / 60, 2
LOADING_FRAME_COUNT = 60  # Scenery loads one chunk per frame.
PASS_SPEED_MPS = 1.5  # under a pixel per frame, so that flicker is aliasing and not motion
SHEET_COLUMN_COUNT = 3


class ReviewStage:
    """One region's scene, in which each method sets up a view."""

    def __init__(self, region: Region, quality: QualityPreset, size: tuple[int, int]) -> None:
        self._stage = WeatherStage(region, quality, size)
        self.region, self.renderer = region, self._stage.renderer
        self._aircraft = load_aircraft(DEFAULT_AIRCRAFT)
        self._scene = self._stage.set_environment(Environment(DAY_HOUR, WIND))

    def show_sightline(self, sightline: Sightline, hour: float = DAY_HOUR) -> None:
        self._reset_scene(hour)
        for _ in range(LOADING_FRAME_COUNT):
            self.move_camera(sightline)

    def move_camera(self, sightline: Sightline) -> None:
        """Advance one frame. The aircraft is out of sight, above the camera."""
        eye, target = sightline
        attitude = make_look_rotation(LVector3d(*target) - LVector3d(*eye))
        pose = CameraPose(eye, attitude, compute_tan_half_fov(75.0))
        snapshot = Snapshot(east_m=eye[0], north_m=eye[1], alt_m=eye[2] + 900, agl_m=900)
        self._scene.cameras.start_free_camera(pose, eye)
        self._scene.update_frame(FRAME_S, snapshot, (), ())

    def show_parked(self, name: str, in_cockpit: bool, right_deg: float, up_deg: float) -> None:
        self._reset_scene(DAY_HOUR, name)
        cameras = self._scene.cameras
        cameras.mode = "cockpit" if in_cockpit else "chase"
        snapshot = self._run_simulation(
            name, make_runway_start(sites.find_gravel_bar(self.region)), 1.0
        )
        cameras.rotate_view(right_deg, up_deg)
        cameras.adjust_zoom(-9 if in_cockpit else 4)
        self._scene.update_frame(0.0, snapshot, (), ())
        cameras.adjust_zoom(9 if in_cockpit else -4)

    def show_wreck(self) -> None:
        self._reset_scene(DAY_HOUR)
        trees = sites.find_birch_stand(self.region)
        east_m, north_m = float(trees.east_m.mean()), float(trees.north_m.min())
        start = InitialConditions(east_m, north_m, height_m=24, speed_mps=55, sink_mps=10)
        self._run_simulation(DEFAULT_AIRCRAFT, start, 9.0)

    def show_screenshot(self, name: str, hour: float) -> None:
        self._reset_scene(hour)
        spec = SCREENSHOTS[name]._replace(hours=(hour,), weather="clear")
        prepare_scene(self._stage, self.region, self._aircraft, spec)

    def _reset_scene(self, hour: float, aircraft_name: str = DEFAULT_AIRCRAFT) -> None:
        self._scene = self._stage.set_environment(Environment(hour, WIND))
        self._scene.set_aircraft(load_aircraft(aircraft_name))
        self._scene.reset_flight_state()
        self._scene.cameras.mode, self._scene.cameras.free_camera = "chase", None

    def _run_simulation(self, name: str, start: InitialConditions, duration_s: float) -> Snapshot:
        simulation = Simulation(load_aircraft(name), self.region, start)
        for _ in range(round(duration_s / FRAME_S)):
            events = [e for _ in range(TICKS_PER_FRAME) for e in simulation.step_tick(Controls())]
            self._scene.update_frame(FRAME_S, simulation.snapshot, events, ())
        return simulation.snapshot


def list_views(stage: ReviewStage) -> dict[str, Callable[[], None]]:
    region, show = stage.region, stage.show_sightline
    views: dict[str, Callable[[], None]] = {
        "bar": lambda: show(sites.find_river_sightline(region)),
        "cliff": lambda: show(sites.find_cliff_sightline(region, DAY_HOUR)),
        "birches": lambda: show(sites.find_birch_sightline(region)),
        "village": lambda: show(sites.find_village_sightline(region, sites.EYE_HEIGHT_M, 20)),
        "village-above": lambda: show(sites.find_village_sightline(region, 45, 70)),
        "wreck": stage.show_wreck,
        "parked": partial(stage.show_parked, DEFAULT_AIRCRAFT, False, 140, 0),
        "bar-dawn": lambda: show(sites.find_river_sightline(region), DAWN_HOUR),
        "valley": partial(stage.show_screenshot, "forest-valley", 17.0),
        "dawn": partial(stage.show_screenshot, "dusk", DAWN_HOUR),
        "dusk": partial(stage.show_screenshot, "dusk", 20.0),
    }
    for name in list_aircraft_names():
        views[f"cabin-{name}"] = partial(stage.show_parked, name, True, -60, -22)
    return views


def iter_pass_frames(stage: ReviewStage, start: Sightline, count: int) -> Iterator[np.ndarray]:
    """Yield consecutive frames while the camera moves to its right."""
    forward = np.subtract(start.target, start.eye)
    step = np.array([forward[1], -forward[0], 0]) / math.hypot(*forward[:2])
    stage.show_sightline(start)
    for index in range(count):
        eye, target = np.array(start) + step * index * PASS_SPEED_MPS * FRAME_S
        stage.move_camera(Sightline(tuple(eye), tuple(target)))
        stage.renderer.viewport.advance_frame(FRAME_S, aircraft_distance_m=900)
        yield np.asarray(stage.renderer.render_image().convert("L"), np.float32)


def describe_motion(frames: Sequence[np.ndarray]) -> str:
    """A pop raises one frame's difference above its neighbours'. Crawl raises the flicker."""
    steps = np.diff(frames, axis=0)
    differences = np.abs(steps).mean(axis=(1, 2))
    pop_ratio = (2 * differences[1:-1] / (differences[:-2] + differences[2:])).max()
    # A pixel flickers if it changes by over 12 levels and then changes back.
    flicker = (steps[1:] * steps[:-1] < 0) & (abs(steps[1:]) > 12) & (abs(steps[:-1]) > 12)
    return (
        f"mean difference {differences.mean():.2f} of 255, worst frame {pop_ratio:.2f} times its "
        f"neighbours, {flicker.mean():.2%} of pixels flicker"
    )


def make_contact_sheet(images: Sequence[Image.Image]) -> Image.Image:
    (width, height), column_count = images[0].size, min(SHEET_COLUMN_COUNT, len(images))
    sheet = Image.new("RGB", (width * column_count, height * math.ceil(len(images) / column_count)))
    for index, image in enumerate(images):
        sheet.paste(image, (index % column_count * width, index // column_count * height))
    return sheet


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="the contact sheet to write")
    parser.add_argument("--only", nargs="+", metavar="VIEW", help="names, or prefixes like cabin")
    parser.add_argument("--seed", type=int, default=7)
    parser.add_argument("--quality", choices=QUALITY_PRESETS, default="high")
    parser.add_argument("--width", type=int, default=640, help="of each view, in pixels")
    parser.add_argument("--pass-frames", type=int, default=0, help="also measure two slow passes")
    args = parser.parse_args()

    region, size = open_region(RegionId(args.seed)), (args.width, args.width * 9 // 16)
    stage, images = ReviewStage(region, QUALITY_PRESETS[args.quality], size), []
    for name, show_view in list_views(stage).items():
        if name.startswith(tuple(args.only or [""])):
            show_view()
            images.append(stage.renderer.render_image())
    make_contact_sheet(images).save(args.output, quality=90)
    if args.pass_frames:
        (east_m, north_m, _), _ = sites.find_birch_sightline(region)
        forest = Sightline(
            sites.get_raised_point(region, east_m, north_m, 45),
            sites.get_raised_point(region, east_m, north_m + 120, 0),
        )
        passes = {"forest": forest, "rock": sites.find_cliff_sightline(region, DAY_HOUR)}
        for name, start in passes.items():
            frames = list(iter_pass_frames(stage, start, args.pass_frames))
            print(f"{name}: {describe_motion(frames)}")
    stage.renderer.close()


if __name__ == "__main__":
    main()
